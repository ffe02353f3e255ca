//! A patch as seen along the contact normal, four corners at a time. x and y lie across the normal, and z along it.

use std::hint::select_unpredictable;

use super::patch::{MOST_CORNERS, Patch};
use crate::convex::Feature;
use crate::math::simd::*;
use crate::math::{Isometry, Triple, Vec2, Vec3};

const _: () = assert!(MOST_CORNERS <= u64::BITS as usize);

/// Four corners, and the sides that end at them. The last corner fills any lanes that are left, with sides of no length.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub corners: Quad,
    pub before: Quad,
    /// The side turned inwards, and as z the sum of the sizes of its x and y.
    pub inward: Quad,
}

#[derive(Default)]
pub(super) struct Outline {
    pub sides: Vec<Sides>,
    pub len: usize,
    pub is_clockwise: bool,
    pub low: Vec2,
    pub high: Vec2,
    /// Infinite for a point.
    pub shortest_squared: f64,
    /// That of a polygon.
    pub normal: Option<Vec3>,
    /// The normal and a point of each exact face, if the polygon is a merged one.
    planes: Vec<[Vec3; 2]>,
}

/// A feature by its place in the outline: a corner, [`MOST_CORNERS`] more for the side that ends there, or the inside.
#[derive(Clone, Copy)]
pub(super) struct Spot(pub u32);

impl Spot {
    #[inline(always)]
    pub fn on(self, patch: &Patch) -> Feature {
        let (spot, numbers) = (self.0 as usize, &patch.numbers[..]);
        let at = spot % MOST_CORNERS;
        let (own, before) = (numbers[at], numbers[select_unpredictable(at == 0, numbers.len(), at) - 1]);
        let (dimension, face) = (spot / MOST_CORNERS, patch.face.map_or(0, |(number, _)| number));
        let extended = select_unpredictable(dimension == 1, own.min(before), face);
        Feature::of_dimension(
            dimension as u32,
            select_unpredictable(dimension == 0, own, extended),
            own.max(before),
        )
    }
}

/// Which of the four lanes from `first` on are among `len`.
#[inline(always)]
pub(super) fn in_use<S: Simd>(simd: S, first: usize, len: usize) -> mask64x4<S> {
    f64x4::simd_from(simd, [0.0, 1.0, 2.0, 3.0]).simd_lt((len - first) as u32 as f64)
}

impl Outline {
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, patch: &Patch, pose: &Isometry) {
        let (corners, turn) = (&patch.corners[..], &pose.rotation);
        let (last, axes) = (
            corners.len() - 1,
            [splat(simd, turn.x_axis), splat(simd, turn.y_axis), splat(simd, turn.z_axis)],
        );
        let (origin, far) = (pose.apply(corners[last]), f64x4::splat(simd, f64::INFINITY));
        let (mut previous, mut area, mut shortest) = (origin, f64x4::splat(simd, 0.0), far);
        let (mut low, mut high) = ([far; 2], [-far; 2]);
        self.sides.clear();
        for block in 0..corners.len().div_ceil(4) {
            let corner = |lane: usize| corners[(4 * block + lane).min(last)];
            let own = gathered(simd, [corner(0), corner(1), corner(2), corner(3)]).combine(&axes)
                + splat(simd, pose.translation);
            let lane = |lane: usize| Vec3::new(own.x[lane], own.y[lane], own.z[lane]);
            let before = gathered(simd, [previous, lane(0), lane(1), lane(2)]);
            let (x, y) = (own.x - before.x, own.y - before.y);
            area += (own.x - origin.x) * y - (own.y - origin.y) * x;
            shortest = shortest.min(in_use(simd, 4 * block, corners.len()).select(x * x + y * y, far));
            (low, high) = ([low[0].min(own.x), low[1].min(own.y)], [high[0].max(own.x), high[1].max(own.y)]);
            let inward = Quad::store(Triple::new(-y, x, x.abs() + y.abs()));
            self.sides.push(Sides { corners: Quad::store(own), before: Quad::store(before), inward });
            previous = lane(3);
        }
        let area = sum(area);
        for Sides { inward, .. } in &mut self.sides {
            let (Triple { x, y, z }, sign) = (inward.load(simd), 1f64.copysign(area));
            *inward = Quad::store(Triple::new(x * sign, y * sign, z));
        }
        (self.len, self.is_clockwise) = (corners.len(), area.is_sign_negative());
        self.low = Vec2::new(low[0].reduce_min(), low[1].reduce_min());
        self.high = Vec2::new(high[0].reduce_max(), high[1].reduce_max());
        self.shortest_squared = if last == 0 { f64::INFINITY } else { shortest.reduce_min() };
        self.normal = patch.face.map(|(_, normal)| pose.rotate(normal));
        self.planes.clear();
        for &[normal, point] in &patch.planes {
            self.planes.push([pose.rotate(normal), pose.apply(point)]);
        }
    }

    #[inline(always)]
    pub fn corner(&self, at: usize) -> Vec3 {
        self.sides[at / 4].corners.get(at)
    }

    /// The first corner and the last.
    #[inline(always)]
    pub fn ends(&self) -> [Vec3; 2] {
        [self.corner(0), self.corner(self.len - 1)]
    }

    /// The heights of the core over points of the polygon. They differ from those of the points only on a merged face.
    #[inline(always)]
    pub fn exact_heights<S: Simd>(&self, points: Triple<f64x4<S>>) -> f64x4<S> {
        let Some([first, _]) = self.planes.first() else { return points.z };
        let (up, mut least) = (first.z.signum(), f64x4::splat(points.x.simd, f64::INFINITY));
        for &[normal, point] in &self.planes {
            least = least.min(on_plane(normal, point, points) * up);
        }
        least * up + 0.0
    }

    /// The least height of a corner along a direction.
    #[inline(always)]
    pub fn lowest<S: Simd>(&self, simd: S, direction: Vec3) -> f64 {
        let mut least = f64x4::splat(simd, f64::INFINITY);
        for sides in &self.sides {
            least = least.min(sides.corners.load(simd).dot(splat(simd, direction)));
        }
        least.reduce_min()
    }

    /// The feature of fewest corners that is near a point.
    #[inline(always)]
    pub fn spot<S: Simd>(&self, simd: S, point: Vec2, near_squared: f64) -> Spot {
        let (mut corners, mut sides) = (0u64, 0u64);
        for block in self.sides.iter().rev() {
            let (own, inward) = (block.corners.load(simd), block.inward.load(simd));
            let (x, y) = (own.x - point.x, own.y - point.y);
            let area = inward.x * x + inward.y * y;
            corners = corners << 4 | (x * x + y * y).simd_le(near_squared).to_bitmask();
            let reach = (inward.x * inward.x + inward.y * inward.y) * near_squared;
            sides = sides << 4 | (area * area).simd_lt(reach).to_bitmask();
        }
        if self.normal.is_none() {
            (corners, sides) = (corners | u64::from(self.len == 1), 1);
        } else if (corners == 0) & (sides & sides.wrapping_sub(1) != 0) {
            sides = 1 << self.nearest_side(simd, point).0;
        }
        // With no side near, that is the inside.
        let extended = MOST_CORNERS as u32 + sides.trailing_zeros().min(MOST_CORNERS as u32);
        Spot(select_unpredictable(corners != 0, corners.trailing_zeros(), extended))
    }

    /// The side whose line is nearest to a point, and its squared distance.
    #[inline(always)]
    pub fn nearest_side<S: Simd>(&self, simd: S, point: Vec2) -> (usize, f64) {
        let mut least = f64x4::splat(simd, f64::MAX);
        for (block, sides) in self.sides.iter().enumerate() {
            let (own, inward) = (sides.corners.load(simd), sides.inward.load(simd));
            let area = inward.x * (own.x - point.x) + inward.y * (own.y - point.y);
            let squared = area * area / (inward.x * inward.x + inward.y * inward.y).max(f64::MIN_POSITIVE);
            let numbers = u64x4::simd_from(simd, [0, 1, 2, 3]) + 4 * block as u64;
            let keys = numbered(squared, numbers, MOST_CORNERS as u64 - 1);
            least = in_use(simd, 4 * block, self.len).select(least.min(keys), least);
        }
        let least = least.reduce_min();
        ((least.to_bits() as usize % MOST_CORNERS).min(self.len - 1), least)
    }

    /// The side that ends at a corner, as a vector.
    #[inline(always)]
    pub fn side(&self, at: usize) -> Vec3 {
        self.corner(at) - self.sides[at / 4].before.get(at)
    }
}

/// The heights of a plane over the points.
#[inline(always)]
pub(super) fn on_plane<S: Simd>(normal: Vec3, origin: Vec3, points: Triple<f64x4<S>>) -> f64x4<S> {
    let slope = normal.truncate() / -normal.z;
    (points.x - origin.x) * slope.x + (points.y - origin.y) * slope.y + origin.z
}
