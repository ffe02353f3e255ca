//! From triangles to plane faces, and back.

use glam::DVec3;
use hashbrown::HashMap;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::face::{Face, Plane, cancel};

/// Each face grows from its largest triangle, over neighbours that are within `flat` of that one's plane.
pub(super) fn faces(points: &[DVec3], triangles: &[[u32; 3]], flat: f64) -> Vec<Face> {
    let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
    let corners = |number: usize| triangles[number].map(|at| points[at as usize]);
    let normals = Vec::from_iter((0..triangles.len()).map(corners).map(|[a, b, c]| (b - a).cross(c - a)));
    let owners: HashMap<_, _> =
        triangles.iter().enumerate().flat_map(|(number, &it)| sides(it).map(|side| (side, number))).collect();
    let mut order = Vec::from_iter(0..triangles.len());
    order.sort_by(|&a, &b| normals[b].length_squared().total_cmp(&normals[a].length_squared()));
    let (mut faces, mut is_taken) = (Vec::new(), vec![false; triangles.len()]);
    for seed in order {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let plane = Plane::through(corners(seed)[0], normals[seed].normalize_or(DVec3::Z));
        let (mut face, mut pending) = (Face::new(plane, Vec::new()), vec![seed]);
        while let Some(number) = pending.pop() {
            face.triangles.push(triangles[number]);
            for [a, b] in sides(triangles[number]) {
                face.edges.push([a, b]);
                if let Some(&next) = owners.get(&[b, a])
                    && !is_taken[next]
                    && corners(next).iter().all(|&it| plane.height(it).abs() <= flat)
                {
                    is_taken[next] = true;
                    pending.push(next);
                }
            }
        }
        cancel(&mut face.edges);
        faces.push(face);
    }
    faces
}

/// Triangles on all the corners of a face. It is `None` if its edges cross, or bound no region.
pub(super) fn fill(face: &Face, points: &[DVec3]) -> Option<Vec<[u32; 3]>> {
    let axis = face.plane.normal.abs().max_position();
    let [x, y] = if face.plane.normal[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|step| (axis + step) % 3);
    let (mut mesh, mut corners) = (ConstrainedDelaunayTriangulation::<Point2<f64>>::new(), Vec::new());
    let mut edges = Vec::new();
    for edge in &face.edges {
        let mut insert = |corner: u32| {
            let point = points[corner as usize];
            let vertex = mesh.insert(spade::mitigate_underflow(Point2::new(point[x], point[y]))).ok()?;
            corners.extend((vertex.index() == corners.len()).then_some(corner));
            (corners[vertex.index()] == corner).then_some(vertex)
        };
        edges.push([insert(edge[0])?, insert(edge[1])?]);
    }
    for &[a, b] in &edges {
        mesh.can_add_constraint(a, b).then(|| mesh.add_constraint(a, b))?;
    }
    let left = |&[a, b]: &[_; 2]| mesh.get_edge_from_neighbors(a, b).map(|edge| edge.face());
    let mut pending = edges.iter().map(left).collect::<Option<Vec<_>>>()?;
    let (mut triangles, mut is_filled) = (Vec::new(), vec![false; mesh.num_all_faces()]);
    while let Some(triangle) = pending.pop() {
        let triangle = triangle.as_inner()?;
        if !std::mem::replace(&mut is_filled[triangle.index()], true) {
            triangles.push(triangle.vertices().map(|vertex| corners[vertex.index()]));
            let inner = triangle.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            pending.extend(inner.map(|edge| edge.rev().face()));
        }
    }
    Some(triangles)
}
