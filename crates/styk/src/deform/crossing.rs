//! Self-intersection of a mesh, and the intersecting triangles of two bodies.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::adjacency::{Faces, rows_with_ids};
use super::body::{Body, Class};
use super::boxes::Boxes;
use super::items::{Items, Rows, origin, rows};
use super::jobs::each_job;
use super::neighbours::meet_beyond_shared;
use super::one_ring::{OneRings, proven_ids};
use super::search::{PairSearch, Side};
use crate::Mesh;
use crate::bvh::PARALLEL_ITEMS;
use crate::error::Result;
use crate::math::Vec3;
use crate::math::simd::*;
use crate::mesh::check_mesh;
use crate::primitive::triangles_meet;

/// The pairs that pass the first filter are buffered up to this many, so that the second has its lanes full.
const SECOND_BATCH: usize = 128;

/// Every pair `[i, j]`, i < j, of triangles that meet anywhere but in a vertex or an edge that the two
/// share. The list is sorted and exact.
///
/// Vertices with equal coordinates are one vertex, and a repeated triangle meets its twin. The input is
/// checked as by [`Mesh::new`], whose tree is not needed.
///
/// ```
/// // Two triangles share an edge, and are folded flat onto each other.
/// let vertices = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
/// assert_eq!(styk::deform::self_pairs(&vertices, &[[0, 1, 2], [1, 0, 3]])?, [[0, 1]]);
/// assert!(styk::deform::self_pairs(&vertices, &[[0, 1, 2], [2, 1, 3]])?.is_empty());
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias("self intersection", "self collision"))]
pub fn self_pairs(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Vec<[u32; 2]>> {
    Ok(try_self_pairs(vertices, triangles, u64::MAX)?.unwrap_or_default())
}

/// As [`self_pairs`], or `None` if the boxes of more than `most_tests` pairs of triangles overlap.
///
/// That bounds the time and the memory. An ordinary mesh has about 7 such pairs for each triangle, but n
/// triangles in a heap, or round one vertex, have n²/2.
pub fn try_self_pairs(
    vertices: &[[f64; 3]],
    triangles: &[[u32; 3]],
    most_tests: u64,
) -> Result<Option<Vec<[u32; 2]>>> {
    check_mesh(vertices, triangles)?;
    Ok(under_new_tree(vertices, triangles, most_tests))
}

impl Mesh {
    /// The pairs of its own triangles that meet: see [`deform::self_pairs`](self_pairs).
    pub fn self_pairs(&self) -> Vec<[u32; 2]> {
        under_new_tree(self.vertices(), self.triangles(), u64::MAX).unwrap_or_default()
    }
}

fn under_new_tree(vertices: &[[f64; 3]], triangles: &[[u32; 3]], most_tests: u64) -> Option<Vec<[u32; 2]>> {
    let origin = origin(vertices, triangles);
    let tree = || {
        let rows = rows(vertices, origin);
        (Items::in_median_order(triangles, &rows), rows)
    };
    let corners = || Corners::new(vertices, triangles, origin);
    let ((faces, rows), corners) = if triangles.len() >= PARALLEL_ITEMS && rayon::current_num_threads() > 1 {
        rayon::join(tree, corners)
    } else {
        (tree(), corners())
    };
    let boxes = Boxes::over(&faces, &rows);
    within(corners, &faces, Side { boxes: [&boxes; 2], origin }, most_tests)
}

/// What the tests need of the vertices. It does not depend on the tree.
pub(super) struct Corners<'a> {
    vertices: &'a [[f64; 3]],
    rows: Vec<[f32; 4]>,
    proven: Vec<u32>,
}

impl<'a> Corners<'a> {
    pub fn new(vertices: &'a [[f64; 3]], triangles: &[[u32; 3]], origin: Vec3) -> Self {
        let rows = rows_with_ids(vertices, origin);
        Self { vertices, proven: proven_ids(triangles, &rows), rows }
    }
}

pub(super) fn within(corners: Corners, faces: &Items, tree: Side, most_tests: u64) -> Option<Vec<[u32; 2]>> {
    let (Corners { vertices, rows, proven }, tests) = (corners, AtomicU64::new(0));
    let (rings, search) = (OneRings::new(faces, &proven), PairSearch::new([tree; 2], 0.0, true));
    let mut pairs = each_job(&search.jobs(), faces.len(), |&job| {
        let (mut found, mut waiting, mut unproven) = (Vec::new(), Vec::new(), Vec::new());
        let mut settle = |waiting: &mut Vec<_>| {
            filter::<false>(faces, &rows, waiting, &mut unproven);
            found.extend(unproven.drain(..).filter_map(|slots| crossing(vertices, faces, slots)));
            waiting.clear();
        };
        let in_rings = search.at_start(job, Some(&rings), &mut |slots| {
            filter::<true>(faces, &rows, slots, &mut waiting);
            if waiting.len() >= SECOND_BATCH {
                settle(&mut waiting);
            }
            tests.fetch_add(slots.len() as u64, Relaxed) <= most_tests
        });
        tests.fetch_add(in_rings, Relaxed);
        settle(&mut waiting);
        found
    });
    (tests.into_inner() <= most_tests).then(|| {
        pairs.sort_unstable();
        pairs
    })
}

/// Adds the pairs of slots that the first or the second adjacency filter cannot prove apart.
fn filter<const FIRST: bool>(faces: &Items, rows: &Rows, slots: &[[u32; 2]], unproven: &mut Vec<[u32; 2]>) {
    vectorized!(simd => for pairs in slots.chunks(LANES) {
        let mut vertices = [[[0; LANES]; 3]; 2];
        for (lane, slots) in pairs.iter().enumerate() {
            for side in 0..2 {
                let [a, b, c] = faces.triangle(slots[side]);
                (vertices[side][0][lane], vertices[side][1][lane], vertices[side][2][lane]) = (a, b, c);
            }
        }
        let (a, b) = (Faces::gather(simd, &vertices[0], rows), Faces::gather(simd, &vertices[1], rows));
        let apart = if FIRST { a.apart_by_edge_planes(&b) } else { a.apart_otherwise(&b) };
        // Every pair is written and only the unproven ones are counted, which leaves no branch to mispredict.
        let (mut kept, mut count) = ([[0; 2]; LANES], 0);
        for (lane, &slots) in pairs.iter().enumerate() {
            (kept[count % LANES], count) = (slots, count + usize::from(!apart.contains(lane)));
        }
        unproven.extend_from_slice(&kept);
        unproven.truncate(unproven.len() - LANES + count);
    })
}

fn crossing(vertices: &[[f64; 3]], faces: &Items, slots: [u32; 2]) -> Option<[u32; 2]> {
    let [a, b] = slots.map(|slot| faces.triangle(slot).map(|corner| vertices[corner as usize].into()));
    let [i, j] = slots.map(|slot| faces.numbers[slot as usize]);
    meet_beyond_shared(&a, &b).then_some([i.min(j), i.max(j)])
}

/// The pairs of faces of two bodies that meet.
pub(super) fn between(bodies: [&Body; 2]) -> Vec<[u32; 2]> {
    let search = PairSearch::new(bodies.map(|body| body.at_rest().tree(Class::Faces)), 0.0, false);
    let faces = bodies.map(|body| body.items(Class::Faces));
    let corners = |side: usize, slot| {
        faces[side].triangle(slot).map(|at| bodies[side].frame.vertices[at as usize].into())
    };
    let mut pairs = each_job(&search.jobs(), faces[0].len() + faces[1].len(), |&job| {
        let mut found = Vec::new();
        search.at_start(job, None, &mut |slots| {
            let meeting = slots.iter().filter(|&&[a, b]| triangles_meet(&corners(0, a), &corners(1, b)));
            found.extend(meeting.map(|&[a, b]| [faces[0].numbers[a as usize], faces[1].numbers[b as usize]]));
            true
        });
        found
    });
    pairs.sort_unstable();
    pairs
}
