//! A hull's vertices in single precision, about its box's centre and in units of its longest half extent.
//!
//! The signs of a direction's coordinates and the order of their sizes put it in one of 48 sectors. A large
//! hull lists for each sector the vertices that can be highest in it, and only that list is scanned. The
//! sizes are weighted by the box's proportions, which evens out the lists of a long or flat hull.

use super::lanes::{Point, lane_numbers, next, number_of_highest, point_of, wide};
use crate::convex::polytope::Polytope;
use crate::math::simd::*;
use crate::math::{Aabb, Triple, Vec3, max_norm};

/// A hull of up to this many vertices has one list of them all.
const MOST_IN_ONE_LIST: usize = LONGEST_LIST;

/// A scanned height carries its place in the list in its low bits, which limits a list to this.
const LONGEST_LIST: usize = 128;

/// A hull with more vertices surely has a longer list.
const MOST_VERTICES: usize = 48 * LONGEST_LIST;

/// Keeps the sectors of a flat hull from being slivers.
const LEAST_WEIGHT: f64 = 1.0 / 16.0;

/// The axes from the largest coordinate down, by the bits |x| > |y|, |y| > |z| and |z| > |x|.
const ORDERS: [[usize; 3]; 7] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [0, 1, 2], [2, 1, 0], [2, 0, 1], [1, 2, 0]];

pub struct HullF32 {
    /// The lists, end to end. The last vertex of each pads it to the same length.
    blocks: Vec<Block>,
    blocks_per_list: usize,
    place_bits: u32,
    /// Of x, y, z and x again.
    weights: [f32; 4],
}

#[repr(align(64))]
struct Block {
    points: PointLanes,
    vertices: [u32; LANES],
}

impl HullF32 {
    /// `None` for a point, and for a hull with too long a list.
    pub fn new(polytope: &Polytope) -> Option<Self> {
        let vertices = polytope.vertices();
        let aabb = Aabb::of(vertices.iter().copied());
        let (center, unit) = (aabb.center(), max_norm(aabb.half()));
        if vertices.len() > MOST_VERTICES || unit == 0.0 {
            return None;
        }
        let points: Vec<Vec3> = vertices.iter().map(|&vertex| (vertex - center) / unit).collect();
        let weights = (aabb.half() / unit).max(Vec3::splat(LEAST_WEIGHT));
        let lists = if points.len() <= MOST_IN_ONE_LIST {
            vec![(0..points.len() as u32).collect()]
        } else {
            (0..8 * ORDERS.len()).map(|sector| candidates(polytope, &points, weights, sector)).collect()
        };
        let longest = lists.iter().map(Vec::len).max().filter(|&longest| longest <= LONGEST_LIST)?;
        let blocks_per_list = longest.div_ceil(LANES);
        let block = |list: &[u32], index: usize| {
            let vertices = std::array::from_fn(|lane| list[(LANES * index + lane).min(list.len() - 1)]);
            Block { points: PointLanes::of(vertices.map(|vertex| narrow(points[vertex as usize]))), vertices }
        };
        Some(Self {
            blocks: lists
                .iter()
                .flat_map(|list| (0..blocks_per_list).map(|index| block(list, index)))
                .collect(),
            blocks_per_list,
            weights: [0, 1, 2, 0].map(|axis| weights[axis] as f32),
            place_bits: (LANES * blocks_per_list).next_power_of_two() as u32 - 1,
        })
    }

    /// The highest vertex along `direction`, rounding aside, and its number.
    #[inline(always)]
    pub fn highest<S: Simd>(&self, direction: Point<S>) -> (Point<S>, u32) {
        let (simd, lanes, mut list) = (direction.x.simd, wide(direction), &self.blocks[..]);
        if list.len() > self.blocks_per_list {
            list = &list[self.sector(direction) * self.blocks_per_list..][..self.blocks_per_list];
        }
        let mut places = lane_numbers(simd);
        let mut highest = self.keys(&list[0], lanes, places);
        for block in &list[1..] {
            places += LANES as u32;
            highest = highest.max(self.keys(block, lanes, places));
        }
        debug_assert!((self.place_bits as usize) < LONGEST_LIST, "SUPPORT_ERROR allows for no more bits");
        let place = (number_of_highest(highest) & self.place_bits) as usize;
        let block = &list[place / LANES];
        (point_of(simd, block.points.get(place)), block.vertices[place % LANES])
    }

    #[inline(always)]
    fn keys<S: Simd>(&self, block: &Block, direction: Vec3x8<S>, places: u32x8<S>) -> f32x8<S> {
        f32x8::from_bits(block.points.load(places.simd).dot(direction).to_bits() & !self.place_bits | places)
    }

    /// The signs in the low three bits, and above them the place in [`ORDERS`].
    #[inline(always)]
    fn sector<S: Simd>(&self, Triple { x, y, z }: Point<S>) -> usize {
        let direction = f32x4::simd_from(x.simd, [x[0], y[1], z[2], x[3]]);
        let sizes = direction.abs() * f32x4::simd_from(x.simd, self.weights);
        (LaneSet::of(direction.is_sign_negative()).0 & 7
            | (LaneSet::of(sizes.simd_gt(next(sizes))).0 & 7) << 3) as usize
    }
}

/// A vertex is left out if another is as high along each of the sector's three edges, and so throughout it.
/// Its neighbours are tried, and the highest along the sector's middle and edges.
fn candidates(polytope: &Polytope, points: &[Vec3], weights: Vec3, sector: usize) -> Vec<u32> {
    let along_edges = |&point: &Vec3| {
        let point = point / weights;
        let [a, b, c] =
            ORDERS[sector / 8].map(|axis| if sector >> axis & 1 == 1 { -point[axis] } else { point[axis] });
        Vec3::new(a, a + b, a + b + c)
    };
    let heights: Vec<Vec3> = points.iter().map(along_edges).collect();
    let top = |shares: Vec3| {
        let heights = heights.iter().map(|&heights| (heights.dot(shares), heights));
        heights.reduce(|top, next| if next.0 > top.0 { next } else { top }).map_or(Vec3::ZERO, |top| top.1)
    };
    let tops = [Vec3::ONE, Vec3::X, Vec3::Y, Vec3::Z].map(top);
    let is_outdone = |own: u32| {
        let neighbours = polytope.neighbours(own).iter().map(|&other| heights[other as usize]);
        let own = heights[own as usize];
        tops.into_iter().chain(neighbours).any(|other| own.cmple(other).all() && own != other)
    };
    (0..points.len() as u32).filter(|&own| !is_outdone(own)).collect()
}
