//! The corners of the overlap of two patches: found in lanes, and named only once they are chosen.

use super::choice::{Block, Units, choose};
use super::outline::Outline;
use super::patch::Patch;
use super::{ContactPoint, FEATURE_REACH, Tolerance, clip};
use crate::convex::Pair;
use crate::math::simd::*;
use crate::math::{Isometry, Mat3, Triple, Vec2, Vec3, max, min};

/// Up to four points of a's core, and how far b is from each. That is infinite in a lane that has none.
#[derive(Clone, Copy)]
pub(super) struct Corners {
    pub points: Quad,
    pub distances: [f64; 4],
}

pub(super) struct Overlap {
    /// Its z axis is the contact normal.
    pub frame: Isometry,
    pub outlines: [Outline; 2],
    pub corners: Vec<Corners>,
    pub count: usize,
    /// The least of their distances.
    pub least: f64,
    blocks: Vec<Block>,
}

impl Default for Overlap {
    fn default() -> Self {
        let (outlines, corners, blocks) = Default::default();
        Self { frame: Isometry::IDENTITY, outlines, corners, count: 0, least: f64::INFINITY, blocks }
    }
}

/// A frame whose z axis is the contact normal.
#[inline(always)]
pub(super) fn frame_of(normal: Vec3, planar: bool) -> Isometry {
    let (u, v) = if planar { (Vec3::Z.cross(normal), Vec3::Z) } else { normal.any_orthonormal_pair() };
    Isometry { rotation: Mat3::from_cols(u, v, normal), translation: Vec3::ZERO }
}

impl Overlap {
    /// Looks at the patches along a normal, and finds the corners that are within `limit`, if there is one.
    #[inline(never)]
    pub fn find(&mut self, pair: &Pair, patches: &[Patch; 2], normal: Vec3, limit: Option<f64>) {
        vectorized!(simd => {
            let frame = frame_of(normal, pair.planar);
            let poses = [Isometry { rotation: frame.rotation.transpose(), ..frame }, frame.relative(&pair.pose)];
            for side in 0..2 {
                self.outlines[side].project(simd, &patches[side], &poses[side]);
            }
            self.corners.clear();
            (self.frame, self.count, self.least) = (frame, 0, f64::INFINITY);
            if let Some(limit) = limit {
                self.clip(simd, pair, limit + pair.rounding);
            }
        })
    }

    #[inline(always)]
    fn clip<S: Simd>(&mut self, simd: S, pair: &Pair, limit: f64) {
        let ([a, b], radii) = (&self.outlines, [pair.a.radius, pair.b.radius]);
        if a.normal.is_none() & b.normal.is_none() {
            let (window, ends) = (usize::from(b.len > a.len), [a.ends(), b.ends()]);
            let sizes = [radii[window], radii[1 - window]];
            for end in clip::along_segment([ends[window], ends[1 - window]], pair.rounding, sizes) {
                let Some((place, heights)) = end else { continue };
                let distance = heights[1 - window] - heights[window] - pair.radii();
                if distance <= limit {
                    self.add(place.extend(heights[window]), distance);
                }
            }
            return;
        }
        let far = f64x4::splat(simd, f64::INFINITY);
        let mut least = far;
        for side in 0..2 {
            let (subject, window) = (&self.outlines[side], &self.outlines[1 - side]);
            let Some(normal) = window.normal else { continue };
            for block in 0..subject.sides.len() {
                let (points, is_inside) = clip::entries(simd, (subject, block), window, pair.rounding);
                let heights = clip::heights(points, subject, (window, normal));
                let [own, other] = if side == 0 { heights } else { [heights[1], heights[0]] };
                let distances = other - own - pair.radii();
                let is_contact = is_inside & distances.simd_le(limit);
                let distances = is_contact.select(distances, far);
                self.count += is_contact.to_bitmask().count_ones() as usize;
                least = least.min(distances);
                self.corners.push(Corners {
                    points: Quad::store(Triple { z: own, ..points }),
                    distances: *distances,
                });
            }
        }
        self.least = least.reduce_min();
    }

    /// Adds a point of a's core, in the frame of the contact.
    #[inline(always)]
    pub fn add(&mut self, point: Vec3, distance: f64) {
        let distances = [distance, f64::INFINITY, f64::INFINITY, f64::INFINITY];
        self.corners.push(Corners { points: Quad::filled(point), distances });
        (self.count, self.least) = (self.count + 1, min(self.least, distance));
    }

    /// The first corner whose distance is at most `limit`, which some must be.
    #[inline(always)]
    pub fn first_within<S: Simd>(&self, simd: S, limit: f64) -> Vec3 {
        for Corners { points, distances } in &self.corners {
            if let Some(lane) = LaneSet::of(f64x4::simd_from(simd, *distances).simd_le(limit)).next() {
                return points.get(lane);
            }
        }
        Vec3::ZERO
    }

    /// Adds the corners to a list, in a's frame. Of over four it takes those that stand for all, if it has a `tolerance`.
    /// Tells whether there are then at most four, all with different features.
    #[inline(never)]
    pub fn list(
        &mut self,
        pair: &Pair,
        patches: &[Patch; 2],
        tolerance: Option<Tolerance>,
        points: &mut Vec<ContactPoint>,
    ) -> bool {
        vectorized!(simd => {
            let mut chosen = None;
            if let Some(tolerance) = tolerance.filter(|_| self.count > 4) {
                chosen = Some(self.choose(simd, pair, tolerance));
            }
            let [a, b] = &self.outlines;
            let shortest = min(a.shortest_squared, b.shortest_squared);
            let near_squared = max(FEATURE_REACH * FEATURE_REACH * shortest, pair.rounding * pair.rounding);
            let count = chosen.map_or(self.count, |(_, len)| len);
            let (mut seen, mut are_distinct) = (u32x4::splat(simd, u32::MAX), count <= 4);
            let (mut next, mut left) = (0, LaneSet(0));
            for number in 0..count {
                let at = if let Some((chosen, _)) = &chosen {
                    chosen[number % 4]
                } else {
                    while left.is_empty() {
                        left = LaneSet::of(f64x4::simd_from(simd, self.corners[next].distances).simd_le(f64::MAX));
                        next += 1;
                    }
                    4 * (next - 1) + left.next().unwrap_or(0)
                };
                let (point, distance) = (self.corners[at / 4].points.get(at), self.corners[at / 4].distances[at % 4]);
                let spots = [a.spot(simd, point.truncate(), near_squared), b.spot(simd, point.truncate(), near_squared)];
                let code = spots[0].0 << 16 | spots[1].0;
                are_distinct &= seen.simd_eq(code).all_false();
                seen = seen.shift_elements_left::<1>(code);
                points.push(ContactPoint {
                    point: self.frame.rotate(point.with_z(point.z + pair.a.radius)),
                    distance,
                    features: [spots[0].on(&patches[0]), spots[1].on(&patches[1])],
                    triangle: None,
                });
            }
            are_distinct
        })
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, pair: &Pair, tolerance: Tolerance) -> ([usize; 4], usize) {
        let origin: Vec2 = self.first_within(simd, self.least).truncate();
        let units = Units::new(min(pair.a.size(), pair.b.size()), self.least, tolerance);
        self.blocks.clear();
        for both in self.corners.chunks(2) {
            let mut block = Block::EMPTY;
            for half in 0..2 {
                let Some(Corners { points, distances }) = both.get(half) else { break };
                let (points, distances) = (points.load(simd), f64x4::simd_from(simd, *distances));
                let (is_used, zero) = (distances.simd_le(f64::MAX), f64x4::splat(simd, 0.0));
                let x = is_used.select(points.x - origin.x, zero);
                let y = is_used.select(points.y - origin.y, zero);
                for lane in 0..4 {
                    block.set(4 * half + lane, &units, Vec2::new(x[lane], y[lane]), distances[lane]);
                }
            }
            self.blocks.push(block);
        }
        choose(&self.blocks, &units, pair.planar)
    }
}
