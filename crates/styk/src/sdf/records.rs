//! A tree of cells as 32-bit words, as a file holds them.
//!
//! Records are in preorder, and the lowest byte of each is its kind. A split's first child follows
//! it; for each other child it holds how many words after the split's start that child begins.

use super::FieldLayout;
use super::cell::MAX_CUTS;
use super::list;
use super::piece::Piece;
use crate::math::{Plane, Vec3, max, min};

/// Ask the mesh: one word.
pub(super) const MESH: u32 = 0;
/// Eight octants: the kind and seven offsets.
pub(super) const OCTANTS: u32 = 1;
/// Two halves, the lower first: the kind, one offset and a plane.
const HALVES: u32 = 2;
/// A linear piece: the kind, a plane whose height is the value, and the error.
const PIECE: u32 = 3;
/// Candidates: see [`list`].
pub(super) const LIST: u32 = 4;

pub(super) const MAX_LEVELS: u32 = 24;

/// No number in unit lengths is larger.
pub(super) const LARGEST: f32 = 64.0;

/// The words of a split, before its offsets are known.
pub(super) fn split(plane: Option<Plane>) -> Vec<u32> {
    match plane {
        Some(plane) => [HALVES, 0].into_iter().chain(plane.to_f32().map(f32::to_bits)).collect(),
        None => vec![OCTANTS, 0, 0, 0, 0, 0, 0, 0],
    }
}

pub(super) fn piece(Piece { plane, error }: Piece) -> Vec<u32> {
    [PIECE].into_iter().chain(plane.to_f32().map(f32::to_bits)).chain([error.to_bits()]).collect()
}

#[inline(always)]
fn read_plane(words: &[u32]) -> Plane {
    Plane::from_f32([words[0], words[1], words[2], words[3]].map(f32::from_bits))
}

/// The value, the slope and the error of a leaf, if it is a piece.
#[inline(always)]
pub(super) fn evaluate(record: &[u32], unit: Vec3) -> Option<(f64, Vec3, f64)> {
    let plane = (record[0] == PIECE).then(|| read_plane(&record[1..]))?;
    Some((plane.height(unit), plane.normal, f32::from_bits(record[5]).into()))
}

/// Where a point is in an octree: the bits of its coordinates plus 3. From 2 to 4 the bits of a
/// double's fraction are those of the way down from the root.
#[derive(Clone, Copy)]
pub(super) struct Place([u64; 3]);

impl Place {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

    #[inline(always)]
    pub fn of(unit: Vec3) -> Self {
        let bits = |x: f64| min(max(x + 3.0, 2.0), 4f64.next_down()).to_bits();
        Self([bits(unit.x), bits(unit.y), bits(unit.z)])
    }

    /// The coordinates of its cube among those of a level.
    #[inline(always)]
    pub fn steps(self, level: u32) -> [usize; 3] {
        let step = |bits: u64| (bits >> (Self::FRACTION_BITS - level) & ((1 << level) - 1)) as usize;
        [step(self.0[0]), step(self.0[1]), step(self.0[2])]
    }

    /// Which eighth of its cube of a level it is in.
    #[inline(always)]
    pub fn octant(self, level: u32) -> usize {
        let ([x, y, z], bit) = (self.0, Self::FRACTION_BITS - 1 - level);
        (x >> bit & 1 | (y >> bit & 1) << 1 | (z >> bit & 1) << 2) as usize
    }

    /// The centre of its cube of a level.
    #[inline(always)]
    pub fn center(self, level: u32) -> Vec3 {
        let half = 1u64 << (Self::FRACTION_BITS - 1 - level);
        let middle = |bits: u64| f64::from_bits(bits & half.wrapping_neg() | half) - 3.0;
        Vec3::new(middle(self.0[0]), middle(self.0[1]), middle(self.0[2]))
    }
}

/// The words from the leaf of a BSP tree that holds a point on.
#[inline]
pub(super) fn bsp_leaf(mut words: &[u32], unit: Vec3) -> &[u32] {
    while words[0] == HALVES {
        words = &words[if read_plane(&words[2..]).height(unit) > 0.0 { words[1] as usize } else { 6 }..];
    }
    words
}

/// The length of the subtree that starts the words; `None` unless every lookup in it is safe.
pub(super) fn checked_length(
    words: &[u32],
    layout: FieldLayout,
    triangles: usize,
    depth: u32,
) -> Option<usize> {
    let in_range = |numbers: &[u32]| numbers.iter().all(|&bits| f32::from_bits(bits).abs() <= LARGEST);
    let head = *words.first()?;
    let (mut length, children) = match (head, layout) {
        (MESH, _) => return Some(1),
        (PIECE, FieldLayout::Octree | FieldLayout::Bsp) => {
            return (in_range(words.get(1..6)?) && f32::from_bits(words[5]) >= 0.0).then_some(6);
        }
        (OCTANTS, FieldLayout::Octree | FieldLayout::Voronoi) if depth < MAX_LEVELS => (8, 8),
        (HALVES, FieldLayout::Bsp) if depth < MAX_CUTS && in_range(words.get(2..6)?) => (6, 2),
        (_, FieldLayout::Voronoi) => return list::checked_length(words, depth, triangles),
        _ => return None,
    };
    for child in 0..children {
        if child > 0 && words[child] as usize != length {
            return None;
        }
        length += checked_length(words.get(length..)?, layout, triangles, depth + 1)?;
    }
    Some(length)
}
