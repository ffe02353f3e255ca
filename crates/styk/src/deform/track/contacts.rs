//! The pairs of triangles found in contact in one frame, and the flood fill from each over its neighbours.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use super::hierarchy::BOUNDARY;
use super::surface::Surface;
use crate::convex::{Convex, DistanceParams, Pair};
use crate::deform::neighbours::meet_beyond_shared;
use crate::math::simd::LaneSet;
use crate::math::{Vec3, max, min, prefetch};
use crate::primitive::{piercing_edges, triangles_meet};

const ALL_EDGES: u32 = 0b111_111;

/// A probe looks at no more triangles about a vertex, or the tips of two cones would cost their product.
pub(super) const MAX_VALENCE: usize = 16;

/// A set of keys that the tracker makes itself, so a quick hash will do.
pub(super) type Keys = HashSet<u64, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub(super) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        let product = u128::from(self.0 ^ key) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The two surfaces in one frame. For a surface's own contacts they are the same.
#[derive(Clone, Copy)]
pub(super) struct SurfacePair<'a> {
    pub surfaces: [Surface<'a>; 2],
    pub is_self: bool,
    pub thickness: f64,
}

/// Contacts in the order found, so those of one region are in a row.
#[derive(Clone, Default)]
pub(super) struct Regions {
    pub pairs: Vec<[u32; 2]>,
    starts: Vec<usize>,
}

impl Regions {
    pub fn iter(&self) -> impl Iterator<Item = &[[u32; 2]]> {
        let ends = self.starts.iter().skip(1).copied().chain([self.pairs.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.pairs[start..end])
    }
}

#[derive(Clone, Default)]
pub(super) struct Contacts {
    pub found: Regions,
    /// Whether each pair that was tested in this frame is in contact.
    tested: HashMap<u64, bool, BuildHasherDefault<KeyHasher>>,
    /// For each contact of the region that is being filled, the edges across which to go on, and the
    /// pair that led to it.
    exits: Vec<(u32, [u32; 2])>,
}

impl Contacts {
    /// Starts a frame, and leaves the last one's contacts in `last`.
    pub fn restart(&mut self, last: &mut Regions) {
        std::mem::swap(&mut self.found, last);
        self.found.pairs.clear();
        self.found.starts.clear();
        self.tested.clear();
    }

    /// Fills from a region of the last frame, and says whether any of it is left. Once some is, the rest
    /// matters only if the region has split, so a long one is sampled.
    pub fn refill(&mut self, both: &SurfacePair, region: &[[u32; 2]]) -> bool {
        const SHORT: usize = 16;
        const STRIDE: usize = 4;
        both.fetch(region);
        let Some(first) = region.iter().position(|&pair| self.flood_fill(both, pair)) else { return false };
        let stride = if region.len() > SHORT { STRIDE } else { 1 };
        region[first..].iter().step_by(stride).for_each(|&pair| _ = self.flood_fill(both, pair));
        true
    }

    /// Tries the triangles about a point of each surface. Says whether any are in contact.
    pub fn probe(&mut self, both: &SurfacePair, points: [u32; 2]) -> bool {
        let [own, other] = [0, 1].map(|side| {
            let ring = both.surfaces[side].mesh.one_rings.row(points[side]);
            &ring[..ring.len().min(MAX_VALENCE)]
        });
        let mut corners = [[Vec3::ZERO; 3]; MAX_VALENCE];
        corners.iter_mut().zip(other).for_each(|(corners, &j)| *corners = both.surfaces[1].triangle(j));
        own.iter().any(|&i| {
            let a = both.surfaces[0].triangle(i);
            let slab = Slab::new(&a, both.thickness);
            let mut near = other.iter().zip(&corners).filter(|(_, b)| slab.may_meet(b));
            near.any(|(&j, b)| Slab::new(b, both.thickness).may_meet(&a) && self.flood_fill(both, [i, j]))
        })
    }

    /// Says whether a pair is in contact. If it is a new one, it adds every contact that is connected to it through
    /// neighbouring triangles.
    pub fn flood_fill(&mut self, both: &SurfacePair, seed: [u32; 2]) -> bool {
        let start = self.found.pairs.len();
        self.exits.clear();
        let is_contact = self.test(both, seed, seed);
        self.found.starts.extend((!self.exits.is_empty()).then_some(start));
        // The two ends of a curve take turns, so that one's reads overlap the other's arithmetic.
        let mut at = 0;
        while let Some(&(exits, source)) = self.exits.get(at) {
            let pair = self.found.pairs[start + at];
            for edge in LaneSet(exits) {
                let (side, mut next) = (edge / 3, pair);
                next[side] = both.surfaces[side].mesh.across[pair[side] as usize][edge % 3];
                if next[side] != BOUNDARY && next != source {
                    self.test(both, next, pair);
                }
            }
            at += 1;
        }
        is_contact
    }

    /// Whether the pair is in contact. A new contact is noted.
    #[inline]
    fn test(&mut self, both: &SurfacePair, pair: [u32; 2], source: [u32; 2]) -> bool {
        match self.tested.entry(both.key(pair)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                let exits = both.exits(pair);
                if let Some(exits) = exits {
                    self.found.pairs.push(pair);
                    self.exits.push((exits, source));
                }
                *unknown.insert(exits.is_some())
            }
        }
    }
}

impl SurfacePair<'_> {
    /// Starts to load what a fill near these pairs reads. The fill itself would wait for each in turn.
    pub fn fetch(&self, pairs: &[[u32; 2]]) {
        for (side, Surface { mesh, vertices }) in self.surfaces.into_iter().enumerate() {
            for pair in pairs {
                prefetch(&mesh.across[pair[side] as usize]);
                mesh.triangles[pair[side] as usize]
                    .iter()
                    .for_each(|&at| prefetch(&vertices[at as usize][1]));
            }
        }
    }

    /// As it is reported: of a surface's own triangles, the lower number comes first.
    #[inline]
    pub fn ordered(&self, [i, j]: [u32; 2]) -> [u32; 2] {
        if self.is_self { [i.min(j), i.max(j)] } else { [i, j] }
    }

    #[inline]
    fn key(&self, pair: [u32; 2]) -> u64 {
        let [i, j] = self.ordered(pair);
        u64::from(i) << 32 | u64::from(j)
    }

    /// If the triangles are in contact, the edges across which the contact may continue, as [`piercing_edges`]
    /// numbers them. Only this test reports a contact. An error in any other can only make the tracker miss one.
    #[inline(never)]
    fn exits(&self, [i, j]: [u32; 2]) -> Option<u32> {
        let (a, b) = (self.surfaces[0].triangle(i), self.surfaces[1].triangle(j));
        let (edges, is_certain) = piercing_edges(&a, &b);
        if self.is_self && !is_certain && only_share_a_corner(&a, &b, edges) {
            return None;
        }
        let edges = if self.thickness > 0.0 { ALL_EDGES } else { edges };
        (is_certain || edges != 0 && !(self.is_self && i == j) && self.touch(&a, &b)).then_some(edges)
    }

    fn touch(&self, a: &[Vec3; 3], b: &[Vec3; 3]) -> bool {
        if self.is_self && a.iter().any(|corner| b.contains(corner)) {
            return meet_beyond_shared(a, b);
        }
        if self.thickness == 0.0 {
            return triangles_meet(a, b);
        }
        let [own, other] = [a, b].map(|corners| Convex::triangle(corners.map(|corner| corner - a[0])));
        Pair::in_one_frame(&own, &other, false)
            .is_within(DistanceParams { limit: self.thickness, ..DistanceParams::FULL })
    }
}

/// Whether two triangles have one corner in common, and neither's edge opposite it is among `edges`.
#[inline]
fn only_share_a_corner(a: &[Vec3; 3], b: &[Vec3; 3], edges: u32) -> bool {
    let mut shared = (0..9).filter(|at| a[at / 3] == b[at % 3]);
    let opposite = |at: usize| 1 << ((at / 3 + 1) % 3) | 8 << ((at % 3 + 1) % 3);
    shared.next().is_some_and(|at| edges & opposite(at) == 0 && shared.next().is_none())
}

/// The points within a thickness of a triangle's plane.
struct Slab {
    origin: Vec3,
    normal: Vec3,
    half: f64,
}

impl Slab {
    #[inline]
    fn new(&[a, b, c]: &[Vec3; 3], thickness: f64) -> Self {
        let normal = (b - a).cross(c - a);
        Self { origin: a, normal, half: if thickness > 0.0 { thickness * normal.length() } else { 0.0 } }
    }

    #[inline]
    fn may_meet(&self, corners: &[Vec3; 3]) -> bool {
        let height = |corner: usize| (corners[corner] - self.origin).dot(self.normal);
        let (p, q, r) = (height(0), height(1), height(2));
        (min(min(p, q), r) <= self.half) & (max(max(p, q), r) >= -self.half)
    }
}
