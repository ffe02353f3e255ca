//! A convex piece, with its distance from the shape.

use super::source::Source;
use super::standoff::{Precision, Standoff};
use super::wrap::{Wrap, polytope_of};
use crate::math::{Aabb, Vec3};
use crate::primitive::ConvexCell;
use crate::shape::Shape;

pub(super) struct Piece {
    /// The hull of what it must cover.
    hull: Shape,
    pub bounds: Aabb,
    /// The piece itself: it holds the hull, and is within `slack` of it.
    pub cell: ConvexCell,
    pub slack: f64,
    pub standoff: Standoff,
}

impl Piece {
    /// `None` if there are no points.
    pub fn around(source: &Source, points: &[Vec3], slack: f64, precision: Precision) -> Option<Self> {
        let hull = Shape::hull_of(points).ok()?;
        let cell = Wrap::new(&hull, source.scale, slack).cell;
        let standoff = Standoff::of(source, &cell, precision);
        Some(Self { bounds: Aabb::of(points.iter().copied()), hull, cell, slack, standoff })
    }

    /// The extreme points of what it must cover.
    pub fn points(&self) -> &[Vec3] {
        polytope_of(&self.hull).expect("it is a hull").vertices()
    }
}
