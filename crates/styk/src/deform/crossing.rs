//! The pairs of triangles that meet: within one mesh, beyond what they share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::body::{Body, Class};
use super::boxes::Boxes;
use super::fans::{Fans, proven_names};
use super::items::{Items, Rows, origin, rows};
use super::jobs::each_job;
use super::neighbours::meet_beyond_shared;
use super::search::{Search, Side};
use super::walls::{Faces, named_rows};
use crate::Mesh;
use crate::bvh::PARALLEL_ITEMS;
use crate::error::Result;
use crate::math::Vec3;
use crate::math::simd::*;
use crate::mesh::check_mesh;
use crate::primitive::triangles_meet;

/// What the first filter leaves waits until there is this much, so that the second has its lanes full.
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
        (Items::arranged(triangles, &rows), rows)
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
        let rows = named_rows(vertices, origin);
        Self { vertices, proven: proven_names(triangles, &rows), rows }
    }
}

pub(super) fn within(corners: Corners, faces: &Items, tree: Side, most_tests: u64) -> Option<Vec<[u32; 2]>> {
    let (Corners { vertices, rows, proven }, tests) = (corners, AtomicU64::new(0));
    let (fans, search) = (Fans::new(faces, &proven), Search::new([tree; 2], 0.0, true));
    let mut pairs = each_job(&search.jobs(), faces.len(), |&job| {
        let (mut found, mut waiting, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
        let mut settle = |waiting: &mut Vec<_>| {
            sift::<false>(faces, &rows, waiting, &mut doubtful);
            found.extend(doubtful.drain(..).filter_map(|seats| crossing(vertices, faces, seats)));
            waiting.clear();
        };
        let in_fans = search.at_start(job, Some(&fans), &mut |seats| {
            sift::<true>(faces, &rows, seats, &mut waiting);
            if waiting.len() >= SECOND_BATCH {
                settle(&mut waiting);
            }
            tests.fetch_add(seats.len() as u64, Relaxed) <= most_tests
        });
        tests.fetch_add(in_fans, Relaxed);
        settle(&mut waiting);
        found
    });
    (tests.into_inner() <= most_tests).then(|| {
        pairs.sort_unstable();
        pairs
    })
}

/// Adds the pairs of seats that the first or the second filter leaves in doubt.
fn sift<const FIRST: bool>(faces: &Items, rows: &Rows, seats: &[[u32; 2]], doubtful: &mut Vec<[u32; 2]>) {
    vectorized!(simd => for pairs in seats.chunks(LANES) {
        let mut vertices = [[[0; LANES]; 3]; 2];
        for (lane, seats) in pairs.iter().enumerate() {
            for side in 0..2 {
                let [a, b, c] = faces.triangle(seats[side]);
                (vertices[side][0][lane], vertices[side][1][lane], vertices[side][2][lane]) = (a, b, c);
            }
        }
        let (a, b) = (Faces::gather(simd, &vertices[0], rows), Faces::gather(simd, &vertices[1], rows));
        let apart = if FIRST { a.apart_by_own_walls(&b) } else { a.apart_otherwise(&b) };
        // Every pair is written and only the doubtful advance, which leaves no branch to mispredict.
        let (mut kept, mut count) = ([[0; 2]; LANES], 0);
        for (lane, &seats) in pairs.iter().enumerate() {
            (kept[count % LANES], count) = (seats, count + usize::from(!apart.contains(lane)));
        }
        doubtful.extend_from_slice(&kept);
        doubtful.truncate(doubtful.len() - LANES + count);
    })
}

fn crossing(vertices: &[[f64; 3]], faces: &Items, seats: [u32; 2]) -> Option<[u32; 2]> {
    let [a, b] = seats.map(|seat| faces.triangle(seat).map(|corner| vertices[corner as usize].into()));
    let [i, j] = seats.map(|seat| faces.numbers[seat as usize]);
    meet_beyond_shared(&a, &b).then_some([i.min(j), i.max(j)])
}

/// The pairs of faces of two bodies that meet.
pub(super) fn between(bodies: [&Body; 2]) -> Vec<[u32; 2]> {
    let search = Search::new(bodies.map(|body| body.at_rest().tree(Class::Faces)), 0.0, false);
    let faces = bodies.map(|body| body.items(Class::Faces));
    let corners = |side: usize, seat| {
        faces[side].triangle(seat).map(|at| bodies[side].frame.vertices[at as usize].into())
    };
    let mut pairs = each_job(&search.jobs(), faces[0].len() + faces[1].len(), |&job| {
        let mut found = Vec::new();
        search.at_start(job, None, &mut |seats| {
            let meeting = seats.iter().filter(|&&[a, b]| triangles_meet(&corners(0, a), &corners(1, b)));
            found.extend(meeting.map(|&[a, b]| [faces[0].numbers[a as usize], faces[1].numbers[b as usize]]));
            true
        });
        found
    });
    pairs.sort_unstable();
    pairs
}
