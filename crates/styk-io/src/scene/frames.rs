//! Whether two files are frames of one mesh, so that their vertices can be matched by number.

use std::collections::BTreeSet;

/// A simulator may write a frame's faces in any order, and a face of more corners is cut along other
/// diagonals as it bends. Other faces than that mean other vertex numbers.
pub(super) fn have_same_faces(start: &[[u32; 3]], end: &[[u32; 3]]) -> bool {
    start.len() == end.len() && (differ_by_diagonals(start, end) || sorted(start) == sorted(end))
}

/// Whether both lists fall into the same runs, each of n − 2 triangles in one outline of n corners.
fn differ_by_diagonals(start: &[[u32; 3]], end: &[[u32; 3]]) -> bool {
    let (mut unmatched_edges, mut corners, mut triangles) = (BTreeSet::new(), BTreeSet::new(), 0);
    for (own, other) in start.iter().zip(end) {
        if triangles == 0 && own == other {
            continue;
        }
        for &[a, b, c] in [own, other] {
            corners.extend([a, b, c]);
            for edge in [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to))) {
                if !unmatched_edges.remove(&edge) {
                    unmatched_edges.insert(edge);
                }
            }
        }
        triangles += 1;
        if unmatched_edges.is_empty() {
            // Any two closed surfaces have the same outline, none, but they have fewer corners.
            if corners.len() < triangles + 2 {
                return false;
            }
            (corners, triangles) = (BTreeSet::new(), 0);
        }
    }
    triangles == 0
}

fn sorted(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let mut faces = triangles.to_vec();
    faces.iter_mut().for_each(|face| face.sort_unstable());
    faces.sort_unstable();
    faces
}
