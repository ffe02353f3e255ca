//! Oriented boxes and lower bounds on the distances from them.
//!
//! Every bound is the gap along some axes. The nine edge-pair axes are left out: they cost more than
//! the pairs that they alone would part.

use super::fit::{fit_boxes, highest, refit_boxes, refit_over_boxes};
use super::{Block, Family, Frame, Precision, Runs, Test};
use crate::math::simd::*;
use crate::math::{Isometry, Mat3, Triple, Vec3};
use crate::primitive::triangle_lanes::{Triangles, span};

/// Eight boxes in memory.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct BoxLanes {
    pub center: PointLanes,
    pub axes: [PointLanes; 3],
    pub half: PointLanes,
}

impl BoxLanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes {
            center: self.center.load(simd),
            axes: PointLanes::load_three(&self.axes, simd),
            half: self.half.load(simd),
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, cuboid: &Cuboid) {
        self.center.set(lane, cuboid.center);
        self.half.set(lane, cuboid.half);
        self.axes.iter_mut().zip(cuboid.axes).for_each(|(axes, axis)| axes.set(lane, axis));
    }

    /// The pose and half extents of one box. Its axes are orthonormal only to single precision.
    pub fn get(&self, lane: usize) -> (Isometry, Vec3) {
        let [x, y, z] = [0, 1, 2].map(|axis| widen(self.axes[axis].get(lane)));
        let pose = Isometry { rotation: Mat3::from_cols(x, y, z), translation: widen(self.center.get(lane)) };
        (pose, widen(self.half.get(lane)))
    }
}

impl Block for BoxLanes {
    #[inline(always)]
    fn girth(&self, lane: usize) -> f32 {
        let [x, y, z] = self.half.get(lane);
        x + y + z
    }
}

impl Family for BoxLanes {
    const INLINES_LEAVES: bool = true;
    const REFITS_OVER_VOLUMES: bool = true;

    type View = Frame;

    fn fit(&mut self, runs: &Runs, per_scale: f32) {
        *self = vectorized!(wide simd => fit_boxes(simd, runs, per_scale));
    }

    fn refit(&mut self, runs: &Runs, _: f32) {
        vectorized!(wide simd => refit_boxes(simd, self, runs));
    }

    fn refit_over<'a>(
        &'a mut self,
        lane: usize,
        others: impl Iterator<Item = (&'a Self, LaneSet)>,
        per_scale: f32,
    ) {
        vectorized!(wide simd => refit_over_boxes(simd, self, lane, others, per_scale));
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], _: f32) {
        let half = vectorized!(simd => {
            let Boxes { center, axes, mut half } = self.cuboid(lane).splat(simd);
            for lanes in points {
                half = half.max((lanes.load(simd) - center).along(&axes).abs());
            }
            highest(half)
        });
        self.half.set(lane, half);
    }

    #[inline(always)]
    fn cuboid(&self, lane: usize) -> Cuboid {
        let [x, y, z] = &self.axes;
        let axes = [x.get(lane), y.get(lane), z.get(lane)];
        Cuboid { center: self.center.get(lane), axes, half: self.half.get(lane) }
    }

    /// A box that is not in use has no size.
    #[inline]
    fn area(&self, _: LaneSet) -> f64 {
        let mut sums = [0.0; LANES / 2];
        for lane in 0..LANES {
            sums[lane % (LANES / 2)] += self.cuboid(lane).area();
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        let projections = self.load(simd).project(&frame.apply_to_cuboid(simd, &other.cuboid(lane)));
        if DISTANCE { projections.distance_bound(test.precision) } else { projections.separation() }
    }
}

/// One box.
#[derive(Clone, Copy)]
pub struct Cuboid {
    pub center: [f32; 3],
    pub axes: [[f32; 3]; 3],
    pub half: [f32; 3],
}

impl Cuboid {
    pub const ALIGNED: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

    #[inline(always)]
    pub fn between([a, b, c]: [f32; 3], [x, y, z]: [f32; 3]) -> Self {
        Self {
            center: [0.5 * (x + a), 0.5 * (y + b), 0.5 * (z + c)],
            axes: Self::ALIGNED,
            half: [0.5 * (x - a), 0.5 * (y - b), 0.5 * (z - c)],
        }
    }

    /// The box in all lanes.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S) -> Boxes<S> {
        let [x, y, z] = self.axes;
        Boxes {
            center: Vec3x8::splat(simd, self.center),
            axes: [Vec3x8::splat(simd, x), Vec3x8::splat(simd, y), Vec3x8::splat(simd, z)],
            half: Vec3x8::splat(simd, self.half),
        }
    }

    /// Each is within 3ε of its distance from the origin and the box's size together.
    #[inline]
    pub fn corners(&self) -> PointLanes {
        let signed =
            |axis: usize, lane: usize| if lane >> axis & 1 == 1 { self.half[axis] } else { -self.half[axis] };
        let mut corners = PointLanes::default();
        for (axis, coordinates) in corners.0.iter_mut().enumerate() {
            for lane in 0..LANES {
                let step = |own: usize| self.axes[own][axis] * signed(own, lane);
                coordinates[lane] = self.center[axis] + (step(0) + step(1) + step(2));
            }
        }
        corners
    }

    /// An eighth of the surface area.
    #[inline(always)]
    pub fn area(&self) -> f64 {
        let Vec3 { x, y, z } = widen(self.half);
        x * y + z * (x + y)
    }
}

/// Eight boxes in registers.
#[derive(Clone, Copy)]
pub struct Boxes<S: Simd> {
    pub center: Vec3x8<S>,
    pub axes: [Vec3x8<S>; 3],
    pub half: Vec3x8<S>,
}

/// Two sets of boxes along the axes of each.
pub(super) struct Projections<S: Simd> {
    offset: Vec3x8<S>,
    /// The sizes of the offset's coordinates, in own axes and in the other's.
    offsets: [Vec3x8<S>; 2],
    halves: [Vec3x8<S>; 2],
    gaps: [Vec3x8<S>; 2],
}

impl<S: Simd> Projections<S> {
    /// `cosines` are the sizes of the coordinates of the other's axes along the own.
    #[inline(always)]
    pub fn new(
        offset: Vec3x8<S>,
        offsets: [Vec3x8<S>; 2],
        cosines: &[Vec3x8<S>; 3],
        halves @ [own, other]: [Vec3x8<S>; 2],
    ) -> Self {
        let gaps = [offsets[0] - own - other.combine(cosines), offsets[1] - other - own.along(cosines)];
        Self { offset, offsets, halves, gaps }
    }

    /// The greatest gap along a face normal. It is negative if they overlap along all six.
    #[inline(always)]
    pub fn separation(&self) -> f32x8<S> {
        self.gaps[0].max(self.gaps[1]).largest()
    }

    /// A tighter bound for boxes that are apart. The line between the centres makes its error shrink
    /// with the square of the boxes' size, so a search keeps few pairs on each level.
    #[inline(always)]
    pub fn distance_bound(&self, precision: &Precision) -> f32x8<S> {
        let Self { offset, offsets, halves, gaps } = *self;
        let per_scale = f32x8::splat(offset.x.simd, precision.per_scale);
        let length = ((offset * per_scale).dot(offset * per_scale) + 1e-30).sqrt();
        let reach = (halves[0] * per_scale).dot(offsets[0]) + (halves[1] * per_scale).dot(offsets[1]);
        let along_centers = length * precision.scale - reach / length;
        let squared = (gaps[0] * per_scale).positive_squared().max((gaps[1] * per_scale).positive_squared());
        along_centers.max(squared.sqrt() * precision.scale)
    }
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    fn project(&self, other: &Self) -> Projections<S> {
        let offset = other.center - self.center;
        let [x, y, z] = other.axes;
        let cosines = [x.along(&self.axes).abs(), y.along(&self.axes).abs(), z.along(&self.axes).abs()];
        let offsets = [offset.along(&self.axes).abs(), offset.along(&other.axes).abs()];
        Projections::new(offset, offsets, &cosines, [self.half, other.half])
    }

    /// As [`Projections::distance_bound`].
    #[inline(always)]
    pub fn distance_bound(&self, other: &Self, precision: &Precision) -> f32x8<S> {
        self.project(other).distance_bound(precision)
    }

    /// The least and greatest heights along a direction.
    #[inline(always)]
    pub fn span(&self, direction: Vec3x8<S>) -> (f32x8<S>, f32x8<S>) {
        let (middle, reach) = (self.center.dot(direction), direction.along(&self.axes).abs().dot(self.half));
        (middle - reach, middle + reach)
    }

    /// The gaps to triangles along the boxes' own axes.
    #[inline(always)]
    pub fn gaps_to(&self, [a, b, c]: &[Vec3x8<S>; 3]) -> Vec3x8<S> {
        let [x, y, z] = self.axes;
        let (x, y, z) = (span(&[*a, *b, *c], x), span(&[*a, *b, *c], y), span(&[*a, *b, *c], z));
        let center = self.center.along(&self.axes);
        (Triple::new(x.0, y.0, z.0) - center).max(center - Triple::new(x.1, y.1, z.1)) - self.half
    }

    /// A lower bound on the distances to triangles, from the axes, the normals and the line of centres.
    #[inline(always)]
    pub fn distance_bound_to(&self, triangles: &Triangles<S>) -> f32x8<S> {
        let along_axes = self.gaps_to(&triangles.corners).positive_squared().sqrt();
        let along_normals = triangles.gap_to_heights(self.span(triangles.normal()));
        let centroid = triangles.corner_sum() * f32x8::splat(along_axes.simd, 1.0 / 3.0);
        let local = (centroid - self.center).along(&self.axes);
        let towards = (local - local.min(self.half).max(self.half * f32x8::splat(along_axes.simd, -1.0)))
            .combine(&self.axes);
        let gap = span(&triangles.corners, towards).0 - self.span(towards).1;
        along_axes.max(along_normals).max(gap / (towards.dot(towards) + 1e-30).sqrt())
    }

    #[inline(always)]
    pub fn scaled(&self, factor: f32x8<S>) -> Self {
        Self { center: self.center * factor, half: self.half * factor, axes: self.axes }
    }
}
