//! How much a file's numbers were rounded, judging by their digits.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};

use super::{Assembly, Part};
use crate::MeshData;

/// The relative error of a position in single precision: two roundings, for each of two surfaces.
const SHARE_OF_REACH: f64 = 2.5e-7;

/// Two faces whose corners are rounded to a grid can be √3 steps out of line.
const STEPS_APART: f64 = 2.0;

/// One program writes all numbers of a file alike, so a sample is enough.
const SAMPLED_TRIANGLES: usize = 512;

/// Numbers shorter than this are taken as exact. A length counts as the file's precision only if several
/// different numbers have it.
const FEWEST_DECIMALS: i32 = 3;
const FEWEST_DIGITS: i32 = 6;
const FEWEST_LONGEST: usize = 4;

/// The shortest decimal form of a number.
struct Digits {
    significant: i32,
    /// The power of ten of the first.
    exponent: i32,
}

impl Digits {
    fn of(x: f64) -> Self {
        let text = format!("{x:e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let significant = digits.bytes().filter(u8::is_ascii_digit).count() as i32;
        Self { significant, exponent: exponent.parse().unwrap_or(0) }
    }

    fn decimals(&self) -> i32 {
        self.significant - 1 - self.exponent
    }
}

/// The rounding error of a node's translation.
pub(super) fn of_shift(shift: DVec3) -> f64 {
    if shift.to_array().into_iter().all(may_be_single) { SHARE_OF_REACH * shift.length() } else { 0.0 }
}

/// The rounding error of vertices on a grid, once they are in place.
pub(super) fn of_grid(step: f64, transform: &DAffine3) -> f64 {
    STEPS_APART * step * stretch(transform)
}

/// The rounding error of the vertices, once they are in place.
pub(super) fn of_vertices(assembly: &Assembly) -> f64 {
    let sample = sample(&assembly.geometries);
    let share = if coordinates(&sample).all(may_be_single) { SHARE_OF_REACH } else { 0.0 };
    // Flush faces that are square to an axis are rounded alike, and their places are often chosen by hand.
    let is_slanted = |[a, b, c]: &[DVec3; 3]| !(a.cmpeq(*b) & a.cmpeq(*c)).any();
    let slanted = Vec::from_iter(sample.into_iter().filter(is_slanted));
    let sizes: HashSet<_> = coordinates(&slanted).map(|x| x.abs().to_bits()).collect();
    let numbers = Vec::from_iter(sizes.into_iter().map(|bits| Digits::of(f64::from_bits(bits))));
    let decimals = longest(numbers.iter().map(Digits::decimals), FEWEST_DECIMALS);
    let significant = longest(numbers.iter().map(|it| it.significant), FEWEST_DIGITS);
    let highest = numbers.iter().map(|it| it.exponent).max().unwrap_or(0);
    let own = |mesh: &MeshData| {
        let reach = mesh.vertices.iter().fold(0.0, |far, &it| DVec3::from(it).length().max(far));
        let at_reach = significant.map(|count| count - 1 - Digits::of(reach).exponent.min(highest));
        (share * reach).max(STEPS_APART * decimals.into_iter().chain(at_reach).min().map_or(0.0, step))
    };
    let owns = Vec::from_iter(assembly.geometries.iter().map(own));
    let placed = |part: &Part| owns[part.geometry] * stretch(&part.affine());
    assembly.parts.iter().map(placed).fold(0.0, f64::max)
}

/// The length of the longest image of an axis.
pub(super) fn stretch(transform: &DAffine3) -> f64 {
    (0..3).map(|axis| transform.matrix3.col(axis).length()).fold(0.0, f64::max)
}

fn sample(geometries: &[MeshData]) -> Vec<[DVec3; 3]> {
    let count: usize = geometries.iter().map(|mesh| mesh.triangles.len()).sum();
    let all = geometries.iter().flat_map(|mesh| mesh.triangles.iter().map(move |corners| (mesh, corners)));
    let some = all.step_by(1 + count / SAMPLED_TRIANGLES);
    some.map(|(mesh, corners)| corners.map(|at| mesh.vertices[at as usize].into())).collect()
}

fn coordinates(triangles: &[[DVec3; 3]]) -> impl Iterator<Item = f64> {
    triangles.as_flattened().iter().flat_map(DVec3::to_array)
}

/// Whether it is a single-precision number, or one rounded to fewer digits, with a tenth of one to spare for ties.
fn may_be_single(x: f64) -> bool {
    let error = (f64::from(x as f32) - x).abs();
    error == 0.0 || error <= 0.6 * step(Digits::of(x).decimals())
}

/// The greatest length, if it shows where the numbers were cut.
fn longest(lengths: impl Iterator<Item = i32> + Clone, fewest: i32) -> Option<i32> {
    let most = lengths.clone().max().filter(|&most| most >= fewest)?;
    (lengths.filter(|&length| length == most).count() >= FEWEST_LONGEST).then_some(most)
}

fn step(decimals: i32) -> f64 {
    libm::exp10((-decimals).into())
}
