//! The convex shapes of the workloads.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::DVec3;
use protocol::Arrays;

use crate::poses::random_direction;

/// Capsules and cylinders lie along z, and polygons in the plane z = 0. All hold the origin.
pub enum Solid {
    Hull(Vec<DVec3>),
    Polygon(Vec<DVec3>),
    Ball(f64),
    Box(DVec3),
    Capsule { radius: f64, half_height: f64 },
    Cylinder { radius: f64, half_height: f64 },
}

impl Solid {
    /// Random points on an ellipsoid, drawn again until they surround its centre.
    pub fn random_hull(count: usize, radii: DVec3, random: &mut Rng) -> Self {
        loop {
            let points: Vec<_> = (0..count).map(|_| random_direction(random) * radii).collect();
            if faces(&points).iter().all(|&[a, b, c]| points[a].dot(points[b].cross(points[c])) > 0.0) {
                return Self::Hull(points);
            }
        }
    }

    /// Corners on an ellipse, one in the first half of each of `count` equal sectors.
    pub fn random_polygon(count: usize, radii: [f64; 2], random: &mut Rng) -> Self {
        let angles = (0..count).map(|sector| TAU * (sector as f64 + random.f64() / 2.0) / count as f64);
        Self::Polygon(angles.map(|t| DVec3::new(radii[0] * t.cos(), radii[1] * t.sin(), 0.0)).collect())
    }

    pub fn is_planar(&self) -> bool {
        matches!(self, Self::Polygon(_))
    }

    /// The distance from the origin to the furthest point.
    pub fn radius(&self) -> f64 {
        match *self {
            Self::Hull(ref points) | Self::Polygon(ref points) => crate::poses::radius(points),
            Self::Ball(radius) => radius,
            Self::Box(half_extents) => half_extents.length(),
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } => radius.hypot(half_height),
        }
    }

    /// The furthest point along a unit direction.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let end = |half_height: f64| DVec3::Z * half_height.copysign(direction.z);
        match *self {
            Self::Hull(ref points) | Self::Polygon(ref points) => {
                let heights = points.iter().map(|&point| (point.dot(direction), point));
                heights.reduce(|best, next| if next.0 > best.0 { next } else { best }).expect("a point").1
            }
            Self::Ball(radius) => direction * radius,
            Self::Box(half_extents) => half_extents.copysign(direction),
            Self::Capsule { radius, half_height } => end(half_height) + direction * radius,
            Self::Cylinder { radius, half_height } => {
                end(half_height) + direction.with_z(0.0).normalize_or_zero() * radius
            }
        }
    }

    /// The middle of a side that it can rest on, and the normal there.
    pub fn random_side(&self, is_planar: bool, random: &mut Rng) -> [DVec3; 2] {
        let along = |normal: DVec3, height: f64| [normal * height, normal];
        match *self {
            Self::Hull(ref points) => {
                let [a, b, c] = random.choice(faces(points)).expect("a face").map(|corner| points[corner]);
                [(a + b + c) / 3.0, (b - a).cross(c - a).normalize()]
            }
            Self::Polygon(ref points) => {
                let at = random.usize(..points.len());
                let (a, b) = (points[at], points[(at + 1) % points.len()]);
                [0.5 * (a + b), (b - a).cross(DVec3::Z).normalize()]
            }
            Self::Box(half_extents) => {
                let axis = random.usize(..3 - usize::from(is_planar));
                along(DVec3::AXES[axis], half_extents[axis])
            }
            Self::Cylinder { half_height, .. } if random.bool() => along(DVec3::Z, half_height),
            Self::Ball(radius) | Self::Capsule { radius, .. } | Self::Cylinder { radius, .. } => {
                along(DVec3::X, radius)
            }
        }
    }

    /// Adds the solid to a job as `body`, which is "a" or "b".
    pub fn add_to(&self, job: Arrays, body: &str) -> Arrays {
        let name = |kind| format!("{body}.{kind}");
        match *self {
            Self::Hull(ref points) => job
                .with(&name("hull"), points.iter().flat_map(DVec3::to_array))
                .with(&name("faces"), faces(points).into_iter().flatten().map(|corner| corner as f64)),
            Self::Polygon(ref points) => job.with(&name("polygon"), points.iter().flat_map(|p| [p.x, p.y])),
            Self::Ball(radius) => job.with(&name("ball"), [radius]),
            Self::Box(half_extents) => job.with(&name("box"), half_extents.to_array()),
            Self::Capsule { radius, half_height } => job.with(&name("capsule"), [radius, half_height]),
            Self::Cylinder { radius, half_height } => job.with(&name("cylinder"), [radius, half_height]),
        }
    }
}

/// The outward faces of the hull of points in general position, by brute force.
fn faces(points: &[DVec3]) -> Vec<[usize; 3]> {
    let count = points.len();
    let is_face = |face @ &[a, b, c]: &[usize; 3]| {
        let normal = (points[b] - points[a]).cross(points[c] - points[a]);
        b != c && (0..count).all(|other| normal.dot(points[other] - points[a]) < 0.0 || face.contains(&other))
    };
    let from = |a| (a + 1..count).flat_map(move |b| (a + 1..count).map(move |c| [a, b, c]));
    (0..count).flat_map(from).filter(is_face).collect()
}
