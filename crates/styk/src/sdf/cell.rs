//! A cell of an octree or a BSP tree, known by its corners, in unit coordinates.

use crate::math::{Plane, Vec3, max, min_max};
use crate::primitive::{Clip, Incidences};

/// Each half of a cut cell reaches this far past the plane, which is far more than all the cuts
/// above it round. So a point that a lookup sends to a cell is in the hull of its corners.
const OVERLAP: f64 = 1e-11;

/// The depth of a BSP tree, to which its file is held too.
pub(super) const MAX_CUTS: u32 = 122;

pub(super) struct Cell {
    pub center: Vec3,
    /// As offsets from the centre.
    pub corners: Vec<Vec3>,
    pub radius: f64,
    pub depth: u32,
    pub is_cuboid: bool,
    /// Empty in an octree.
    incidences: Incidences,
}

impl Cell {
    /// Bit `axis` of a corner's number is set on the upper side.
    pub fn cuboid(half: Vec3) -> Self {
        let (corners, incidences) = Incidences::cuboid(half);
        Self { center: Vec3::ZERO, corners, radius: half.length(), depth: 0, is_cuboid: true, incidences }
    }

    /// The eighths of a cuboid, in the order of its corners.
    pub fn octants(&self) -> Vec<Self> {
        let corners: Vec<Vec3> = self.corners.iter().map(|&corner| corner * 0.5).collect();
        let octant = |&corner: &Vec3| Self {
            center: self.center + corner,
            corners: corners.clone(),
            radius: 0.5 * self.radius,
            depth: self.depth + 1,
            is_cuboid: true,
            incidences: Incidences::default(),
        };
        corners.iter().map(octant).collect()
    }

    /// The parts below and above a plane; `None` unless each has a corner.
    pub fn halves(&self, plane: Plane) -> Option<Vec<Self>> {
        Some(vec![self.clipped(plane, 1.0)?, self.clipped(plane, -1.0)?])
    }

    fn clipped(&self, plane: Plane, sign: f64) -> Option<Self> {
        debug_assert!(self.depth < MAX_CUTS, "OVERLAP covers the rounding of so many cuts");
        let height = |corner| sign * plane.height(self.center + corner) - OVERLAP;
        let (mut corners, mut incidences) =
            (Vec::with_capacity(self.corners.len() + 4), Incidences::default());
        let cut = Clip { number: 6 + self.depth, height, rounding: 0.0 };
        self.incidences.clip(&self.corners, cut, &mut corners, &mut incidences);
        let mean = corners.iter().copied().reduce(|a, b| a + b)? / corners.len() as f64;
        corners.iter_mut().for_each(|corner| *corner -= mean);
        let radius = corners.iter().map(|corner| corner.length_squared()).fold(0.0, max).sqrt();
        Some(Self {
            center: self.center + mean,
            corners,
            radius,
            depth: self.depth + 1,
            is_cuboid: false,
            incidences,
        })
    }

    /// The plane that halves the longest side of the cell's box.
    pub fn bisector(&self) -> Plane {
        let spans = Vec3::AXES.map(|axis| self.span(axis));
        let axis = Vec3::from(spans.map(|(low, high)| high - low)).max_position();
        Plane::through(self.center + 0.5 * (spans[axis].0 + spans[axis].1), Vec3::AXES[axis])
    }

    /// The least and the greatest of `direction`·corner.
    #[inline]
    pub fn span(&self, direction: Vec3) -> (f64, f64) {
        if self.is_cuboid {
            let reach = direction.abs().dot(self.corners[7]);
            return (-reach, reach);
        }
        min_max(self.corners.iter().map(|corner| corner.dot(direction)))
    }

    /// The greatest value in the cell of a convex function of the offset from the centre.
    #[inline]
    pub fn greatest(&self, convex: impl Fn(Vec3) -> f64) -> f64 {
        self.corners.iter().map(|&corner| convex(corner)).fold(f64::NEG_INFINITY, max)
    }
}
