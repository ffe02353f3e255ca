//! A total order on posed shapes. Queries take their two bodies in this order, so swapping the
//! arguments cannot change a single bit, and each pair of classes needs one routine.

use std::cmp::Ordering;

use super::{Class, GridShape, Placed};
use crate::convex::Core;

impl Placed<'_> {
    #[inline(always)]
    pub fn comes_after(&self, other: &Placed) -> bool {
        let (rank, other_rank) = (self.class.rank(), other.class.rank());
        let (x, other_x) = (self.pose.translation.x, other.pose.translation.x);
        if (rank == other_rank) & (x == other_x) {
            return compare(self, other) == Ordering::Greater;
        }
        (rank > other_rank) | ((rank == other_rank) & (x > other_x))
    }
}

impl Class<'_> {
    /// Composites come first; then the convex shapes whose frames are best to work in.
    #[inline(always)]
    pub fn rank(&self) -> i8 {
        match self {
            Self::Compound(_) => -2,
            Self::Grid(GridShape::Voxels(_)) => -1,
            Self::Grid(GridShape::HeightField(_)) => 0,
            Self::Surface(_) | Self::Solid(_) | Self::Sdf(_) => 1,
            Self::HalfSpace(_) => 2,
            Self::Convex(convex) => match convex.core {
                Core::Cuboid(_) if convex.is_segment => 9,
                Core::Cuboid(_) => 3,
                Core::Hull(_) => 4,
                Core::Cylinder { .. } => 5,
                Core::Cone { .. } => 6,
                Core::Ellipsoid { .. } => 7,
                Core::Custom(_) => 8,
                Core::Triangle(_) | Core::Prism { .. } => 9,
                Core::Point => 10,
            },
        }
    }
}

fn compare(a: &Placed, b: &Placed) -> Ordering {
    let pose = |placed: &Placed| (placed.pose.translation.to_array(), placed.pose.rotation.to_cols_array());
    order((a.class.rank(), pose(a)), (b.class.rank(), pose(b))).then_with(|| compare_shapes(a.class, b.class))
}

fn compare_shapes(a: Class, b: Class) -> Ordering {
    match (a, b) {
        (Class::Compound(a), Class::Compound(b)) if !std::ptr::eq(a, b) => {
            let parts = (0..a.parts.len().min(b.parts.len()) as u32)
                .map(|part| compare(&a.part(part), &b.part(part)));
            parts
                .chain([a.parts.len().cmp(&b.parts.len())])
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal)
        }
        (Class::Grid(a), Class::Grid(b)) => a.compare(b),
        (Class::HalfSpace(a), Class::HalfSpace(b)) => {
            order((a.normal.to_array(), a.offset), (b.normal.to_array(), b.offset))
        }
        (Class::Convex(a), Class::Convex(b)) => {
            let [own, other] =
                [a, b].map(|convex| (convex.half.to_array(), convex.center.to_array(), convex.radius));
            order(own, other).then_with(|| {
                let [own, other] = [a, b].map(|convex| (0..).map_while(|at| listed_vertex(&convex.core, at)));
                own.partial_cmp(other).unwrap_or(Ordering::Equal)
            })
        }
        _ => order(a.solid().is_some(), b.solid().is_some()).then_with(|| match (a.surface(), b.surface()) {
            (Some(a), Some(b)) if !std::ptr::eq(a, b) => {
                order((&a.vertices, &a.triangles), (&b.vertices, &b.triangles))
            }
            _ => Ordering::Equal,
        }),
    }
}

/// The vertices that the core's box does not already determine.
fn listed_vertex(core: &Core, number: u32) -> Option<[f64; 3]> {
    matches!(core, Core::Triangle(_) | Core::Prism { .. } | Core::Hull(_))
        .then(|| core.vertex(number))?
        .map(Into::into)
}

/// No number in a shape or a pose is NaN.
fn order<T: PartialOrd>(a: T, b: T) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}
