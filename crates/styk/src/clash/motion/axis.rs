//! The axis of a round part.

use super::pieces::design_of;
use crate::clash::Rounding;
use crate::clash::surfaces::{Design, Posed, Reading, Revolved};
use crate::math::{Pose, Vec3, lower};
use crate::shape::{Geometry, Shape};

/// Two axes are one if they are this close: in radians, and as a share of the part's radius.
const SAME_AXIS: f64 = 1e-3;

/// A line to turn about or to slide along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "a line has no more to it")]
pub struct Axis {
    /// A point of it.
    pub point: [f64; 3],
    /// Its unit direction.
    pub direction: [f64; 3],
}

impl Axis {
    /// That of a pin, a shaft or a bush: the axis that more than half of the area of its cylinders, cones and tori
    /// is about. The point is the nearest to the part's middle, and the direction's largest component is positive.
    pub fn of(shape: &Shape, pose: Pose, rounding: Rounding) -> Option<Self> {
        let design = match &shape.0 {
            Geometry::Convex(convex) => design_of(convex).ok()?,
            geometry => {
                let mesh = geometry.mesh()?;
                let length = rounding.length(mesh.vertices(), mesh.surface().extent.reach);
                Design::new(mesh, length, Reading::FreeForm)
            }
        };
        let (areas, extent) = (areas(&Posed::new(&design, pose.isometry())), &design.mesh.surface().extent);
        let middle = pose.isometry().apply(shape.0.class().bounds()?.center);
        let foot = |it: &Revolved| it.origin + it.axis * (middle - it.origin).dot(it.axis);
        let (largest, _) = areas.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let vote = |(other, area): &(Revolved, f64)| {
            let miss =
                other.axis.cross(largest.axis).length() + foot(other).distance(foot(largest)) / extent.radius;
            if miss <= SAME_AXIS { *area } else { -area }
        };
        let direction = largest.axis * largest.axis[largest.axis.abs().max_position()].signum();
        let axis = Self { point: lower(foot(largest)), direction: lower(direction) };
        (areas.iter().map(vote).sum::<f64>() > SAME_AXIS * areas.iter().map(|it| it.1).sum::<f64>())
            .then_some(axis)
    }
}

/// The surfaces that have an axis, each with twice its area.
fn areas(mesh: &Posed) -> Vec<(Revolved, f64)> {
    let faces = (0..mesh.design.mesh.triangles().len() as u32).filter_map(|triangle| mesh.face(triangle));
    let mut areas = Vec::from_iter(faces.filter_map(|face| {
        let [a, b, c]: [Vec3; 3] = face.corners;
        Some((face.curved.filter(|it| !it.is_sphere())?, (b - a).cross(c - a).length()))
    }));
    areas.sort_by_key(|it| it.0.key());
    areas
        .chunk_by(|a, b| a.0.key() == b.0.key())
        .map(|all| (all[0].0, all.iter().map(|it| it.1).sum()))
        .collect()
}
