//! The leaf of a Voronoi field: the triangles that can be nearest in a cube, each with the octants of
//! the cube in which it can.
//!
//! Octants share most of their triangles. So this takes a third of the memory of eight lists, and
//! a lookup waits for memory once, not for a parent and then for its child.

use super::records::{LIST, MAX_LEVELS, OCTANTS, Place};
use crate::math::Vec3;
use crate::math::simd::*;

/// An entry has a triangle's number in these low bits, and above them a bit for each octant.
const NUMBER_BITS: u32 = 24;
pub(super) const MAX_TRIANGLES: usize = 1 << NUMBER_BITS;
const NUMBER: u32 = (1 << NUMBER_BITS) - 1;

pub(super) const MAX_LISTED: usize = 512;

/// The kind, the level and the count; then a byte for the side of each octant.
const HEAD_WORDS: usize = 3;

/// Entries are read so many at once, past the list's end if need be.
pub(super) const GROUP: usize = 32;

/// What is known of the sign in an octant.
#[derive(Clone, Copy)]
pub(super) struct Side(u8);

impl Side {
    pub const UNKNOWN: Self = Self(0);

    pub fn throughout(sign: f64) -> Self {
        Self(if sign > 0.0 { 1 } else { 2 })
    }

    /// From the winding number at the centre.
    pub fn of_turns(turns: i32) -> Self {
        if (-125..=127).contains(&turns) { Self((128 + turns) as u8) } else { Self::UNKNOWN }
    }

    #[inline(always)]
    pub fn turns(self) -> Option<i32> {
        (self.0 > 2).then_some(i32::from(self.0) - 128)
    }

    /// Whether all of the octant is inside, if it is on one side.
    #[inline(always)]
    pub fn is_inside(self) -> Option<bool> {
        (1..=2).contains(&self.0).then_some(self.0 == 2)
    }
}

/// The record of a cube, from its octants' sides, and its triangles with their sets of octants.
pub(super) fn record(level: u32, sides: [Side; 8], listed: &[(u32, u8)]) -> Vec<u32> {
    debug_assert!(level <= MAX_LEVELS && listed.len() <= MAX_LISTED, "they fit the first word");
    debug_assert!(listed.iter().all(|&(number, _)| number <= NUMBER), "a number leaves room for the octants");
    let sides = u64::from_le_bytes(sides.map(|side| side.0));
    let head = [LIST | level << 8 | (listed.len() as u32) << 16, sides as u32, (sides >> 32) as u32];
    let entries = listed.iter().map(|&(number, octants)| number | u32::from(octants) << NUMBER_BITS);
    head.into_iter().chain(entries).collect()
}

/// The length of the record that starts the words, if it is a sound list of that level.
pub(super) fn checked_length(words: &[u32], level: u32, triangles: usize) -> Option<usize> {
    let (head, count) = (words[0] & 0xffff, words[0] as usize >> 16);
    let exist =
        words.get(HEAD_WORDS..HEAD_WORDS + count)?.iter().all(|e| ((e & NUMBER) as usize) < triangles);
    let is_sound = head == LIST | level << 8 && level < MAX_LEVELS && count <= MAX_LISTED;
    (is_sound && exist).then_some(HEAD_WORDS + count)
}

/// Replaces each triangle's number in each list of a tree.
pub(super) fn renumber(words: &mut [u32], replace: impl Fn(u32) -> u32) {
    let mut at = 0;
    while at < words.len() {
        let (head, count) = match words[at] {
            OCTANTS => (8, 0),
            head if head & 0xff == LIST => (HEAD_WORDS, head as usize >> 16),
            _ => (1, 0),
        };
        for entry in &mut words[at + head..][..count] {
            *entry = *entry & !NUMBER | replace(*entry & NUMBER);
        }
        at += head + count;
    }
}

/// A list as seen from one octant.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    pub side: Side,
    pub center: Vec3,
    octant: u32,
    pub count: usize,
    /// At least a [`GROUP`] of words follows them.
    entries: &'a [u32],
}

impl<'a> List<'a> {
    /// `None` if the leaf leaves the point to the mesh.
    #[inline(always)]
    pub fn read(record: &'a [u32], place: Place) -> Option<Self> {
        let (&[head, low, high], entries) = record.split_first_chunk()?;
        let level = (head & 0xff == LIST).then_some(head >> 8 & 0xff)?;
        let octant = place.octant(level) as u32;
        let side = Side(((u64::from(high) << 32 | u64::from(low)) >> (8 * octant)) as u8);
        Some(Self { side, center: place.center(level + 1), octant, count: head as usize >> 16, entries })
    }

    /// The octant's triangles among the group of entries from `first` on.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, first: usize) -> impl Iterator<Item = u32> {
        let entries: &[u32; GROUP] = self.entries[first..].first_chunk().expect("the words are padded");
        let (flag, mut set) = (u32x8::splat(simd, 1 << (NUMBER_BITS + self.octant)), 0);
        for (at, lanes) in entries.as_chunks::<LANES>().0.iter().enumerate() {
            set |= (u32x8::simd_from(simd, *lanes) & flag).simd_eq(flag).to_bitmask() << (LANES * at);
        }
        set &= (1 << (self.count - first).min(GROUP)) - 1;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let at = (set != 0).then(|| set.trailing_zeros() as usize % GROUP)?;
                set &= set - 1;
                Some(entries[at] & NUMBER)
            },
        )
    }
}
