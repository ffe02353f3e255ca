//! One of two pieces, as the search for their depth sees it.

use super::facet::Facet;
use super::pierce::piercing;
use crate::math::{Isometry, Plane, Vec3, lift, min};
use crate::primitive::{ConvexCell, ConvexRegion};
use crate::shape::{Body, Class, Placed};
use crate::solid::{Solid, SolidMesh};

/// A mesh, a convex shape or a half-space in the frame of the search.
pub(in crate::clash) struct Side<'a> {
    piece: Placed<'a>,
    /// Only a mesh has this.
    solid: Option<Solid<'a>>,
    inverse: Isometry,
}

/// A piece as seen from a point.
#[derive(Clone, Copy)]
pub(in crate::clash) struct Sample {
    /// The distance to the surface, negative outside.
    pub depth: f64,
    /// The tangent plane at the nearest point, with the outside in front. A convex piece is wholly behind it.
    pub tangent: Plane,
    pub closest: Vec3,
    pub facet: Facet,
}

impl<'a> Side<'a> {
    pub fn new(class: Class<'a>, pose: Isometry) -> Self {
        let solid = class.solid().map(SolidMesh::prepared);
        Self { piece: Placed { class, pose }, solid, inverse: pose.inverse() }
    }

    /// Whether every point of its surface is known to have material beside it.
    pub fn is_closed(&self) -> bool {
        self.solid.is_some_and(|solid| solid.is_closed())
    }

    /// Whether it is a mesh with holes.
    pub fn is_open(&self) -> bool {
        self.solid.is_some_and(|solid| !solid.is_closed())
    }

    /// Its box in its own frame, grown by `margin`, unless it is a half-space.
    pub fn cell(&self, margin: f64) -> Option<ConvexCell> {
        let bounds = self.piece.class.bounds()?;
        Some(ConvexCell::cuboid(bounds.center, bounds.half + bounds.radius + margin))
    }

    pub fn sample(&self, point: Vec3) -> Sample {
        let (pose, local) = (&self.piece.pose, self.inverse.apply(point));
        let Some(solid) = self.solid else { return self.sample_convex(local) };
        let found = solid.signed_distance(local);
        let closest = pose.apply(found.closest);
        let tangent = Plane::through(closest, pose.rotate(found.gradient));
        let facet = self.triangle(solid, found.triangle);
        Sample { depth: -found.distance, tangent, closest, facet }
    }

    /// Whether a point inside, at this `depth`, is within about `touch` of where an open part ends across a hole.
    pub fn is_at_hole(&self, point: Vec3, depth: f64, touch: f64) -> bool {
        let step = min(touch, depth / 2.0);
        let is_outside = |axis: &Vec3| [step, -step].iter().any(|&by| !self.reaches(point + *axis * by));
        self.is_open() && depth > touch / 2.0 && Vec3::AXES.iter().any(is_outside)
    }

    /// By how much a point inside an open part is nearer to a hole than to a triangle.
    pub fn overstated_depth(&self, point: Vec3) -> f64 {
        let Some(solid) = self.solid.filter(|solid| !solid.is_closed()) else { return 0.0 };
        let depth = self.sample(point).depth;
        let to_hole =
            (depth > 0.0).then(|| solid.distance_to_hole(self.inverse.apply(point), depth)).flatten();
        to_hole.map_or(0.0, |to_hole| depth - to_hole)
    }

    /// The plane comes from the support function, so that it bounds the piece even if the normal is off.
    fn sample_convex(&self, local: Vec3) -> Sample {
        let Placed { class, pose } = self.piece;
        let found = crate::query::project_point(Body::<3>(Placed { class, pose: Isometry::IDENTITY }), local);
        let (closest, normal) = (lift(found.point), lift(found.normal));
        let tangent = match class {
            Class::Convex(convex) => {
                Plane::through(convex.core.farthest(normal).0, normal).raised(convex.radius)
            }
            _ => Plane::through(closest, normal),
        };
        let (tangent, closest) = (tangent.moved(&pose), pose.apply(closest));
        Sample { depth: -found.distance, tangent, closest, facet: Facet::tangent(tangent) }
    }

    fn triangle(&self, solid: Solid, number: u32) -> Facet {
        let ([a, b, c], pose) = (solid.surface.triangle(number), &self.piece.pose);
        Facet::triangle(
            [pose.apply(a), pose.apply(b), pose.apply(c)],
            pose.rotate(solid.outward_normal(number)),
        )
    }

    /// Whether it holds a point in front of its nearest facet. A convex piece never does.
    pub fn reaches(&self, point: Vec3) -> bool {
        self.solid.is_some_and(|solid| solid.contains(self.inverse.apply(point)))
    }

    /// The plane of a facet that meets the region grown by `margin`: that of `near`, if it does.
    pub fn piercing(&self, region: &ConvexRegion, margin: f64, near: Option<&Facet>) -> Option<Plane> {
        if let Some(near) = near.filter(|near| near.meets(region, margin)) {
            return Some(near.plane);
        }
        let (solid, pose) = (self.solid?, &self.piece.pose);
        let number = piercing(solid.surface, [pose, &self.inverse], region, margin)?;
        let corner = pose.apply(solid.surface.triangle(number)[0]);
        Some(Plane::through(corner, pose.rotate(solid.outward_normal(number))))
    }
}
