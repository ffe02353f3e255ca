//! An order for a batch of points in which each finds in the cache what the one before it read.

use rayon::prelude::*;

use super::{Extent, PARALLEL_ITEMS};
use crate::error::Result;
use crate::math::{Vec3, check_point, lift};

/// Answers on all threads. `answer` gets a run of points, their order along a Morton curve, and blanks
/// to fill in. An error names the first point that is out of range.
pub fn in_space_order<const D: usize, T: Copy + Send + Sync>(
    points: &[[f64; D]],
    blank: T,
    answer: impl Fn(&[[f64; D]], &[usize], &mut [T]) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let all = points.par_iter().with_min_len(PARALLEL_ITEMS);
    let fault = |(at, &point): (usize, &[f64; D])| check_point(("point", at), point).err();
    all.clone().enumerate().find_map_first(fault).map_or(Ok(()), Err)?;
    let mut answers: Vec<T> = all.map(|_| blank).collect();
    let run = points.len().div_ceil(rayon::current_num_threads()).clamp(1, LONGEST_RUN);
    points.par_chunks(run).zip(answers.par_chunks_mut(run)).try_for_each(|(points, answers)| {
        let extent = Extent::of(points.iter().map(|&point| lift(point)));
        let key = |(at, &point): (usize, &[f64; D])| (morton(&extent, lift(point)) << 32) | at as u64;
        let mut keys = Vec::from_iter(points.iter().enumerate().map(key));
        keys.sort_unstable();
        answer(points, &Vec::from_iter(keys.into_iter().map(|key| key as u32 as usize)), answers)
    })?;
    Ok(answers)
}

/// Points are sorted in runs of at most this many, which bounds the extra memory.
const LONGEST_RUN: usize = 1 << 16;

/// Ten bits of each coordinate, interleaved.
fn morton(extent: &Extent, point: Vec3) -> u64 {
    let cell = (point - extent.center) * (511.0 / extent.half.max_element()) + 512.0;
    let [x, y, z] = cell.to_array().map(|steps| spread((steps as u32).into()));
    x | y << 1 | z << 2
}

/// Puts two zeros before each of 21 bits.
#[inline]
pub fn spread(bits: u64) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
