//! EPA in single precision, eight faces at a time.
//!
//! Its proof does not need the polytope to be convex, so no test need be exact. The polytope is closed and
//! starts around the origin. A step swaps faces for a cone from a vertex that is above each of them, which
//! sweeps only space above their planes, so it stays around the origin. Every ray from the origin then meets
//! a face, and the depth is at least the least height of any.

use crate::convex::filter::lanes::{Point, lane_numbers, number_of_highest, point_of, wide};
use crate::convex::filter::minkowski::{MinkowskiF32, POINT_ERROR, Support};
use crate::convex::gjk::f32::End;
use crate::math::simd::*;
use crate::math::{Pool, Triple};

/// A set of vertices is one word.
const MOST_VERTICES: usize = 32;

/// A height carries its face's number in its low bits while the lowest is sought.
const MOST_FACES: usize = 256;

/// A face's true corners are at most this much lower than its height.
pub const HEIGHT_ERROR: f32 = 2.0 * POINT_ERROR;

/// A vertex must be this far above a face to replace it.
const LEAST_RISE: f32 = 1e-6;

/// The height of a face that is gone, or never was.
const GONE: f32 = 1e9;

thread_local! {
    pub static POLYTOPES: Pool<Option<Box<PolytopeF32>>> = const { Pool::new(Vec::new()) };
}

/// The faces that one step adds.
#[derive(Clone, Copy, Default)]
struct FaceBlock {
    /// The unit normals, towards the origin.
    inwards: PointLanes,
    /// No corner is nearer than these along them.
    heights: [f32; LANES],
    corners: [[u8; LANES]; 3],
}

pub struct PolytopeF32 {
    blocks: [FaceBlock; MOST_FACES / LANES],
    len: usize,
    /// The upper half stays at the origin, and stands for the lowest member of an empty set.
    points: [[f32; 4]; 2 * MOST_VERTICES],
    features: [u32; MOST_VERTICES],
    /// By vertex, among the faces being removed: where their edges from it lead, and in the high half where
    /// those to it come from.
    links: [u64; 2 * MOST_VERTICES],
}

impl Default for PolytopeF32 {
    fn default() -> Self {
        Self {
            blocks: Default::default(),
            len: 0,
            points: [[0.0; 4]; 2 * MOST_VERTICES],
            features: [0; MOST_VERTICES],
            links: [0; 2 * MOST_VERTICES],
        }
    }
}

impl PolytopeF32 {
    /// Grows a tetrahedron that holds the origin until its lowest face seems within `tolerance` of the
    /// boundary. Gives that face's height, or `None` if rounding or the lack of room stops it.
    #[inline(always)]
    pub fn expand<S: Simd>(
        &mut self,
        difference: &MinkowskiF32<S>,
        start: &End<S>,
        tolerance: f32,
    ) -> Option<f32> {
        const { assert!(MOST_VERTICES <= u32::BITS as usize && MOST_FACES.is_power_of_two()) };
        let (mut least, tolerance) = (self.reset(start), tolerance.max(2.0 * LEAST_RISE));
        for apex in 4..MOST_VERTICES {
            let face = number_of_highest(-least) as usize % MOST_FACES;
            let (block, simd) = (&self.blocks[face / LANES], least.simd);
            let (inwards, height) = (point_of(simd, block.inwards.get(face)), block.heights[face % LANES]);
            let corner = difference.lowest(inwards);
            if height <= HEIGHT_ERROR {
                return None;
            }
            if -inwards.dot(corner.point)[0] <= height + tolerance {
                return Some(height);
            }
            self.put(apex, corner);
            let (kept, horizon) = self.remove_visible(corner.point);
            least = kept.min(self.close(horizon, apex, corner.point)?);
        }
        None
    }

    /// The faces no higher than `height`, as sets of 64.
    #[inline(always)]
    pub fn up_to<S: Simd>(&self, simd: S, height: f32, group: usize) -> u64 {
        let mut faces = 0;
        for (index, block) in self.blocks[..self.len].iter().skip(8 * group).take(8).enumerate() {
            faces |= f32x8::simd_from(simd, block.heights).simd_le(height).to_bitmask() << (LANES * index);
        }
        faces
    }

    #[inline(always)]
    pub fn groups(&self) -> usize {
        self.len.div_ceil(8)
    }

    #[inline(always)]
    pub fn features(&self, face: usize) -> [u32; 3] {
        let [a, b, c] = self.corners(face);
        [self.features[a], self.features[b], self.features[c]]
    }

    #[inline(always)]
    fn corners(&self, face: usize) -> [usize; 3] {
        let ([a, b, c], lane) = (&self.blocks[face % MOST_FACES / LANES].corners, face % LANES);
        [
            usize::from(a[lane]) % MOST_VERTICES,
            usize::from(b[lane]) % MOST_VERTICES,
            usize::from(c[lane]) % MOST_VERTICES,
        ]
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, vertex: usize, corner: Support<S>) {
        (self.points[vertex], self.features[vertex]) =
            ([corner.point.x[0], corner.point.y[0], corner.point.z[0], 0.0], corner.features);
    }

    #[inline(always)]
    fn reset<S: Simd>(&mut self, End { triangle, support, .. }: &End<S>) -> f32x8<S> {
        let (Triple { x, y, z }, simd) = (triangle.points, support.point.x.simd);
        for lane in 0..3 {
            let point = point_of(simd, [x[lane], y[lane], z[lane]]);
            self.put(lane, Support { point, features: triangle.features[lane] });
        }
        self.put(3, *support);
        self.len = 0;
        let corners = [[0, 1, 2, 0, 0, 1, 2, 0], [1, 2, 0, 2, 1, 2, 0, 2], [3, 3, 3, 1, 3, 3, 3, 1]];
        self.blocks[0].corners = corners;
        self.add(
            [self.gather(simd, corners[0]), self.gather(simd, corners[1]), self.gather(simd, corners[2])],
            4,
        )
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, vertices: [u8; LANES]) -> Vec3x8<S> {
        Vec3x8::of_rows(
            simd,
            #[inline(always)]
            |lane| self.points[usize::from(vertices[lane]) % (2 * MOST_VERTICES)],
        )
    }

    /// Fills the next block with the first `count` of these triangles, and gives their keys.
    #[inline(always)]
    fn add<S: Simd>(&mut self, [a, b, c]: [Vec3x8<S>; 3], count: u32) -> f32x8<S> {
        let (normals, simd) = ((a - c).cross(b - c), a.x.simd);
        let (squared, heights) =
            (normals.dot(normals) + 1e-30, [normals.dot(a), normals.dot(b), normals.dot(c)]);
        let (size, sign) = (squared.sqrt() * squared.recip(), f32x8::splat(simd, 1.0).copysign(heights[2]));
        let lowest = (heights[0] * sign).min(heights[1] * sign).min(heights[2].abs());
        let heights = lane_numbers(simd).simd_lt(count).select(lowest * size, f32x8::splat(simd, GONE));
        let block = &mut self.blocks[self.len % (MOST_FACES / LANES)];
        (block.inwards, block.heights) = (PointLanes::store(normals * -sign * size), *heights);
        self.len += 1;
        keys(heights, lane_numbers(simd) + (LANES * (self.len - 1)) as u32)
    }

    /// Removes the faces that `point` is above and notes their edges. Gives the least keys of the
    /// others, and the corners of the removed.
    #[inline(always)]
    fn remove_visible<S: Simd>(&mut self, point: Point<S>) -> (f32x8<S>, u32) {
        let (simd, mut corners) = (point.x.simd, 0);
        let (point, gone) = (wide(point), f32x8::splat(simd, GONE));
        let (mut least, mut numbers) = (gone, lane_numbers(simd));
        for first in (0..self.len).step_by(8) {
            let mut seen = 0;
            for (index, block) in self.blocks[first..self.len.min(first + 8)].iter_mut().enumerate() {
                let heights = f32x8::simd_from(simd, block.heights);
                let sees = (block.inwards.load(simd).dot(point) + heights).simd_lt(-LEAST_RISE);
                // A selection would compile to a masked store, which is very slow on some processors.
                let heights =
                    heights.max(f32x8::from_bits(sees.to_vector().cast_unsigned() & gone.to_bits()));
                (block.heights, least) = (*heights, least.min(keys(heights, numbers)));
                seen |= sees.to_bitmask() << (LANES * index);
                numbers += LANES as u32;
            }
            while seen != 0 {
                let [a, b, c] = self.corners(LANES * first + seen.trailing_zeros() as usize);
                seen &= seen - 1;
                self.links[a] |= 1 << b | 1 << (c + 32);
                self.links[b] |= 1 << c | 1 << (a + 32);
                self.links[c] |= 1 << a | 1 << (b + 32);
                corners |= 1 << a | 1 << b | 1 << c;
            }
        }
        (least, corners)
    }

    /// Joins `apex` to the noted edges whose reverses are not noted, and gives the new faces' least keys.
    /// Each corner must start just one, which keeps every directed edge in just one face. Counts can miss a
    /// corner with none beside one with two. Its face then has the origin for a corner, and ends the search.
    #[inline(always)]
    fn close<S: Simd>(&mut self, mut corners: u32, apex: usize, point: Point<S>) -> Option<f32x8<S>> {
        let simd = point.x.simd;
        let (mut least, mut is_loop) = (f32x8::splat(simd, GONE), true);
        while corners != 0 {
            let (count, mut from, mut to, mut edges) =
                (corners.count_ones().min(8), [0; LANES], [0; LANES], 0);
            let mut ends = 0;
            for lane in 0..LANES {
                from[lane] = corners.trailing_zeros() as u8;
                corners &= corners.wrapping_sub(1);
                let links = self.links[usize::from(from[lane])];
                let onwards = (links & !(links >> 32)) as u32;
                to[lane] = onwards.trailing_zeros() as u8;
                (edges, ends) = (edges + onwards.count_ones(), ends | onwards);
            }
            is_loop &= (edges == count) & (ends.count_ones() == count) & (self.len < self.blocks.len());
            self.blocks[self.len % (MOST_FACES / LANES)].corners = [from, to, [apex as u8; LANES]];
            let triangles = [self.gather(simd, from), self.gather(simd, to), wide(point)];
            least = least.min(self.add(triangles, count));
        }
        self.links[..MOST_VERTICES].fill(0);
        is_loop.then_some(least)
    }
}

#[inline(always)]
fn keys<S: Simd>(heights: f32x8<S>, numbers: u32x8<S>) -> f32x8<S> {
    f32x8::from_bits(heights.to_bits() & !(MOST_FACES as u32 - 1) | numbers)
}
