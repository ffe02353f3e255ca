//! The pairs of elements within a distance, with their closest points.

use super::advance::{NOISE, corners, to_about_one};
use super::candidates::{Bodies, Stream, jobs};
use super::jobs::each_job;
use crate::convex::Feature;
use crate::math::{Vec3, lower, max, max_norm, triangle_normal, unit};
use crate::primitive::simplex::Simplex;

/// A vertex and a face, or two edges, and where they are closest. In a polyline, segments stand for faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearPair<const D: usize = 3> {
    /// One of each body, in the bodies' order. Within one body a vertex comes first, or the lower edge.
    pub elements: [Feature; 2],
    /// The barycentric coordinates of each closest point, by the element's corners and then zeros.
    pub weights: [[f64; 3]; 2],
    /// The closest point of each.
    pub points: [[f64; D]; 2],
    /// The unit vector from the first to the second. Where they touch it is perpendicular to both, on either side.
    pub normal: [f64; D],
    /// How far apart they are.
    pub distance: f64,
}

/// Sorted by elements.
pub(super) fn near(bodies: Bodies, is_planar: bool) -> Vec<NearPair> {
    let streams = bodies.streams(None);
    let mut pairs = each_job(&jobs(&streams), bodies.faces(), |&(stream, job)| {
        let mut found = Vec::new();
        stream.run(job, 0.0, &mut |slots, _| found.extend(measure(stream, slots, bodies.reach, is_planar)));
        found
    });
    pairs.sort_by_cached_key(|pair| pair.elements);
    pairs
}

impl NearPair {
    pub(super) fn lowered<const D: usize>(self) -> NearPair<D> {
        let Self { elements, weights, points, normal, distance } = self;
        NearPair {
            elements,
            weights,
            points: points.map(|point| lower(point.into())),
            normal: lower(normal.into()),
            distance,
        }
    }
}

fn measure(stream: &Stream, slots: [u32; 2], limit: f64, is_planar: bool) -> Option<NearPair> {
    let points @ [a, b, c, d] = stream.points(slots, 0);
    let polygon = corners(points, stream.are_edges);
    let reach = polygon.into_iter().map(max_norm).fold(0.0, max);
    let scale = to_about_one(reach);
    let polygon = polygon.map(|corner| corner * scale);
    let mut simplex = Simplex::new();
    simplex.fill_precisely(&polygon[..3 + usize::from(stream.are_edges)]);
    let coordinates @ [w, x, y, z] = simplex.coordinates();
    let distance = simplex.blend(coordinates, |place| polygon[place]).length() / scale;
    if distance > limit + NOISE * reach {
        return None;
    }
    let (weights, closest) = match stream.are_edges {
        true => ([[w + x, y + z, 0.0], [w + z, x + y, 0.0]], [a + (b - a) * (y + z), c + (d - c) * (x + y)]),
        false if c == d => ([[1.0, 0.0, 0.0], [w, x + y, 0.0]], [a, b + (c - b) * (x + y)]),
        false => ([[1.0, 0.0, 0.0], [w, x, y]], [a, b + ((c - b) * x + (d - b) * y)]),
    };
    let away = unit(simplex.direction()).unwrap_or_else(|| perpendicular(polygon, is_planar));
    Some(NearPair {
        elements: stream.as_asked(stream.elements(slots)),
        weights: stream.as_asked(weights),
        points: stream.as_asked(closest).map(Into::into),
        normal: stream.as_asked([-away, away])[0].into(),
        distance,
    })
}

fn perpendicular([a, b, c, d]: [Vec3; 4], is_planar: bool) -> Vec3 {
    triangle_normal(a, b, d).unwrap_or_else(|| {
        let along = unit(b - a).or(unit(c - a)).unwrap_or(Vec3::X);
        if is_planar { Vec3::Z.cross(along) } else { along.any_orthonormal_vector() }
    })
}
