//! The one-ring filter: proves for all the triangles around a vertex at once that they meet only in what they
//! share.
//!
//! Project them along some axis. Suppose that every triangle turns strictly left about the vertex, and ends on the
//! neighbour at which exactly one other starts. If their winding number is 1, their sectors only touch, along
//! shared edges. That settles most pairs whose boxes overlap. It fails at a boundary, a sharp fold or a high
//! valence.

use fearless_simd::mask32x8;

use super::adjacency::{ERROR, UNDERFLOW, id_of};
use super::items::{Items, Rows};
use super::jobs::each_job;
use crate::math::simd::*;
use crate::mesh::transposed;

/// The most triangles in a one-ring that is tried.
const MAX_VALENCE: usize = 8;

/// No vertex has this number, nor the one below.
const UNPROVEN: u32 = u32::MAX;

/// The one-rings of eight vertices: for each triangle, the neighbours at which it starts and ends.
type Wedges = [[[u32; LANES]; 2]; MAX_VALENCE];

/// Groups of eight vertices are handed to threads this many at a time.
const JOB: usize = 256;

/// For each vertex, its welded id if its one-ring is proven. `rows` hold the ids.
pub(super) fn proven_ids(triangles: &[[u32; 3]], rows: &Rows) -> Vec<u32> {
    debug_assert!(rows.len() < UNPROVEN as usize);
    let groups = rows.len().div_ceil(LANES);
    let (mut wedges, mut counts) = (vec![Wedges::default(); groups], vec![[0_u32; LANES]; groups]);
    let id = |vertex: u32| id_of(&rows[vertex as usize]);
    for &[a, b, c] in triangles {
        let (a, b, c) = (id(a), id(b), id(c));
        for (center, start, end) in [(a, b, c), (b, c, a), (c, a, b)] {
            let (group, lane) = (center as usize / LANES, center as usize % LANES);
            let wedge = &mut wedges[group][counts[group][lane] as usize % MAX_VALENCE];
            (wedge[0][lane], wedge[1][lane]) = (start, end);
            counts[group][lane] += 1;
        }
    }
    let proven = each_job(&Vec::from_iter((0..groups).step_by(JOB)), triangles.len(), |&first| {
        let mut proven = Vec::with_capacity(JOB);
        vectorized!(simd => for group in first..groups.min(first + JOB) {
            proven.push(prove(simd, group, &wedges[group], counts[group].simd_into(simd), rows));
        });
        proven
    });
    let is_proven = |id: u32| proven[id as usize / LANES].contains(id as usize % LANES);
    rows.iter().map(id_of).map(|id| if is_proven(id) { id } else { UNPROVEN }).collect()
}

/// The [`proven_ids`] at each corner of each leaf.
pub(super) struct OneRings(Vec<[[u32; LANES]; 3]>);

impl OneRings {
    pub fn new(faces: &Items, ids: &[u32]) -> Self {
        let mut leaves = vec![[[0; LANES]; 3]; faces.len().div_ceil(LANES)];
        for (leaf, corners) in leaves.iter_mut().enumerate() {
            for (corner, lanes) in corners.iter_mut().enumerate() {
                for (id, &vertex) in lanes.iter_mut().zip(faces.lanes(leaf, corner)) {
                    *id = ids[vertex as usize];
                }
            }
        }
        Self(leaves)
    }

    /// For each lane of one leaf, the lanes of another that are in a proven one-ring with it.
    #[inline(always)]
    pub fn shared<S: Simd>(&self, simd: S, [a, b]: [u32; 2]) -> [mask32x8<S>; LANES] {
        let (own, mut shared) = (&self.0[a as usize], [mask32x8::splat(simd, false); LANES]);
        for ids in &self.0[b as usize] {
            // Two unproven vertices must not be equal.
            let ids = u32x8::simd_from(simd, *ids).min(UNPROVEN - 1);
            for lane in 0..LANES {
                shared[lane] |=
                    ids.simd_eq(own[0][lane]) | ids.simd_eq(own[1][lane]) | ids.simd_eq(own[2][lane]);
            }
        }
        shared
    }
}

/// The lanes whose one-rings are proven.
#[inline(always)]
fn prove<S: Simd>(simd: S, group: usize, wedges: &Wedges, counts: u32x8<S>, rows: &Rows) -> LaneSet {
    let (zero, used) = (Vec3x8::splat(simd, [0.0; 3]), (counts.reduce_max() as usize).min(MAX_VALENCE));
    let centers = (u32x8::simd_from(simd, LANE_NUMBERS) + (group * LANES) as u32).min(rows.len() as u32 - 1);
    let center = transposed(simd, &centers, rows);
    let (mut edges, mut normal, mut size) = ([[zero; 2]; MAX_VALENCE], zero, zero.x);
    for wedge in 0..used {
        // A lane with fewer triangles gets edges of no length.
        let is_there = counts.simd_gt(wedge as u32);
        let start = is_there.select(u32x8::simd_from(simd, wedges[wedge][0]), centers);
        let end = is_there.select(u32x8::simd_from(simd, wedges[wedge][1]), centers);
        let (start, end) = (transposed(simd, &start, rows) - center, transposed(simd, &end, rows) - center);
        (edges[wedge], normal, size) =
            ([start, end], normal + start.cross(end), size.max(start.abs().largest()));
    }
    // Any two axes give a valid view. As each has a 1-norm of at most 1, a coordinate is off by under
    // ε (M + 3R), and a turn by under 4R times that and 2εR² more: less than the adjacency filter's bound.
    let (is_level, magnitude) = (normal.x.abs().simd_gt(normal.z.abs()), center.abs().largest() + size);
    let across = Vec3x8::new(
        is_level.select(-normal.y, zero.x),
        is_level.select(normal.x, -normal.z),
        is_level.select(zero.x, normal.y),
    );
    let across = shrunk(across);
    let up = shrunk(normal.cross(across));
    let reach = size + magnitude * (2.0 * f32::EPSILON);
    let error = reach * (magnitude + reach) * ERROR + UNDERFLOW;

    // Every turn exceeds its error bound, so rounding does not change the winding number.
    let (mut sound, mut windings) = (counts.simd_le(MAX_VALENCE as u32), u32x8::splat(simd, 0));
    for wedge in 0..used {
        let [start, end] = edges[wedge];
        let (from, to) = (start.dot(up), end.dot(up));
        sound &=
            counts.simd_le(wedge as u32) | (start.dot(across) * to - end.dot(across) * from).simd_gt(error);
        windings = (from.simd_lt(0.0) & to.simd_ge(0.0)).select(windings + 1, windings);
    }
    LaneSet::of(sound & windings.simd_eq(1) & are_closed(simd, wedges, counts))
}

#[inline(always)]
fn shrunk<S: Simd>(v: Vec3x8<S>) -> Vec3x8<S> {
    v * (f32x8::splat(v.x.simd, 1.0) / (v.x.abs() + v.y.abs() + v.z.abs() + UNDERFLOW))
}

/// Whether the starts all differ, and each is an end. Then the ends are the starts in another order.
#[inline(always)]
fn are_closed<S: Simd>(simd: S, wedges: &Wedges, counts: u32x8<S>) -> mask32x8<S> {
    let mut ends = [u32x8::splat(simd, UNPROVEN); MAX_VALENCE];
    for wedge in 0..MAX_VALENCE {
        ends[wedge] = counts.simd_gt(wedge as u32).select(wedges[wedge][1].simd_into(simd), ends[wedge]);
    }
    let mut closed = mask32x8::splat(simd, true);
    for wedge in 0..MAX_VALENCE {
        let (start, mut fits) = (u32x8::simd_from(simd, wedges[wedge][0]), mask32x8::splat(simd, false));
        for end in ends {
            fits |= start.simd_eq(end);
        }
        for earlier in &wedges[..wedge] {
            fits &= !start.simd_eq(u32x8::simd_from(simd, earlier[0]));
        }
        closed &= fits | counts.simd_le(wedge as u32);
    }
    closed
}
