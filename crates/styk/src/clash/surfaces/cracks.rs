//! Closes hairline cracks, which exporters leave when they round each face's copy of a vertex on its own.

use crate::math::{Vec3, max, min};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, Edges, weld};

/// A crack is at most this share of the part's radius, and this share of the edges beside it.
const SHARE_OF_RADIUS: f64 = 1e-4;
const SHARE_OF_EDGE: f64 = 0.1;

/// A vertex is compared with at most this many that follow it in a sweep.
const MOST_COMPARED: usize = 256;

/// The vertices with those across each crack made one, and the widest crack. `None` if there is none.
pub(super) fn closed(surface: &Surface) -> Option<(Vec<[f64; 3]>, f64)> {
    let (place, widest) = (
        |vertex: u32| Vec3::from(surface.vertices[vertex as usize]),
        SHARE_OF_RADIUS * surface.extent.radius,
    );
    let mut limits = vec![f64::INFINITY; surface.vertices.len()];
    for edge in Edges::new(&surface.vertices, &surface.triangles).iter().filter(|uses| uses.len() == 1) {
        let [a, b] = edge[0].ends;
        let limit = min(widest, SHARE_OF_EDGE * place(a).distance(place(b)));
        [a, b].into_iter().for_each(|end| limits[end as usize] = min(limits[end as usize], limit));
    }
    // No face of a design is square to this direction.
    let sweep = Vec3::new(0.3719, 0.5843, 0.7213);
    let on_boundary = (0..limits.len() as u32).filter(|&vertex| limits[vertex as usize].is_finite());
    let mut order = Vec::from_iter(on_boundary.map(|vertex| (sweep.dot(place(vertex)), vertex)));
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut sets, mut width) = (DisjointSets::new(limits.len()), 0.0);
    for (at, &(height, own)) in order.iter().enumerate() {
        let limit = limits[own as usize];
        for &(_, other) in order[at + 1..].iter().take(MOST_COMPARED).take_while(|it| it.0 <= height + limit)
        {
            let distance = place(own).distance(place(other));
            if distance <= min(limit, limits[other as usize]) {
                sets.join(own, other, 1);
                width = max(width, distance);
            }
        }
    }
    let joined = |vertex: u32| surface.vertices[sets.find(vertex).0 as usize];
    (width > 0.0).then(|| (weld(&surface.vertices).into_iter().map(joined).collect(), width))
}
