//! A convex cell, known by its corners, in unit coordinates.

use crate::math::{Vec3, max, min};

/// The points x with `normal`·x = `offset`, in single precision as they are stored.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub [f32; 4]);

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self([normal.x, normal.y, normal.z, normal.dot(point)].map(|x| x as f32))
    }

    #[inline(always)]
    pub fn normal(&self) -> Vec3 {
        Vec3::new(self.0[0].into(), self.0[1].into(), self.0[2].into())
    }

    #[inline(always)]
    pub fn height(&self, point: Vec3) -> f64 {
        self.normal().dot(point) - f64::from(self.0[3])
    }
}

/// Each half of a cut cell reaches this far past the plane, which is far more than all the cuts
/// above it round. So a point that a lookup sends to a cell is in the hull of its corners.
const OVERLAP: f64 = 1e-11;

/// A cell has a bit for each of the box's six sides and for each cut.
pub(super) const MAX_CUTS: u32 = u128::BITS - 6;

pub(super) struct Cell {
    pub center: Vec3,
    /// From the centre to each corner.
    pub spokes: Vec<Vec3>,
    pub radius: f64,
    pub depth: u32,
    /// For each corner, the planes that it lies on. Empty in an octree.
    planes: Vec<u128>,
}

impl Cell {
    /// Bit `axis` of a corner's number is set on the upper side.
    pub fn cuboid(half: Vec3) -> Self {
        let upper = |corner: usize, axis: usize| corner >> axis & 1;
        let spoke = |corner| half * Vec3::from([0, 1, 2].map(|axis| [-1.0, 1.0][upper(corner, axis)]));
        let planes = |corner| (0..3).map(|axis| 1 << (2 * axis + upper(corner, axis))).sum::<u128>();
        let (spokes, planes) = ((0..8).map(spoke).collect(), (0..8).map(planes).collect());
        Self { center: Vec3::ZERO, spokes, radius: half.length(), depth: 0, planes }
    }

    /// The eighths of a cuboid, in the order of its corners.
    pub fn octants(&self) -> Vec<Self> {
        let spokes: Vec<Vec3> = self.spokes.iter().map(|&spoke| spoke * 0.5).collect();
        let octant = |&spoke: &Vec3| Self {
            center: self.center + spoke,
            spokes: spokes.clone(),
            radius: 0.5 * self.radius,
            depth: self.depth + 1,
            planes: Vec::new(),
        };
        spokes.iter().map(octant).collect()
    }

    /// The parts below and above a plane; `None` unless each has a corner.
    pub fn halves(&self, plane: Plane) -> Option<Vec<Self>> {
        Some(vec![self.clipped(plane, 1.0)?, self.clipped(plane, -1.0)?])
    }

    /// Two corners that share two planes span an edge, as in the double description method.
    fn clipped(&self, plane: Plane, sign: f64) -> Option<Self> {
        let heights = self.spokes.iter().map(|&spoke| sign * plane.height(self.center + spoke) - OVERLAP);
        let heights: Vec<f64> = heights.collect();
        let (mut spokes, mut planes) = (Vec::new(), Vec::new());
        for kept in (0..heights.len()).filter(|&corner| heights[corner] <= 0.0) {
            spokes.push(self.spokes[kept]);
            planes.push(self.planes[kept]);
            for lost in (0..heights.len()).filter(|&corner| heights[corner] > 0.0) {
                let shared = self.planes[kept] & self.planes[lost];
                if shared.count_ones() >= 2 {
                    let along = heights[kept] / (heights[kept] - heights[lost]);
                    spokes.push(self.spokes[kept].lerp(self.spokes[lost], along));
                    planes.push(shared | 1 << (6 + self.depth));
                }
            }
        }
        let mean = spokes.iter().copied().reduce(|a, b| a + b)? / spokes.len() as f64;
        spokes.iter_mut().for_each(|spoke| *spoke -= mean);
        let radius = spokes.iter().map(|spoke| spoke.length_squared()).fold(0.0, max).sqrt();
        Some(Self { center: self.center + mean, spokes, radius, depth: self.depth + 1, planes })
    }

    /// The plane that halves the longest side of the cell's box.
    pub fn bisector(&self) -> Plane {
        let spans = Vec3::AXES.map(|axis| self.span(axis));
        let axis = Vec3::from(spans.map(|(low, high)| high - low)).max_position();
        Plane::through(self.center + 0.5 * (spans[axis].0 + spans[axis].1), Vec3::AXES[axis])
    }

    /// The least and the greatest of `direction`·spoke.
    #[inline]
    pub fn span(&self, direction: Vec3) -> (f64, f64) {
        let heights = self.spokes.iter().map(|spoke| spoke.dot(direction));
        heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), h| (min(low, h), max(high, h)))
    }

    /// The greatest value in the cell of a convex function of the offset from the centre.
    #[inline]
    pub fn greatest(&self, convex: impl Fn(Vec3) -> f64) -> f64 {
        self.spokes.iter().map(|&spoke| convex(spoke)).fold(f64::NEG_INFINITY, max)
    }
}
