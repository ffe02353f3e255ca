//! The support function of a polytope: a vector scan if it is small, hill climbing if it is large.

use std::sync::OnceLock;

use super::analytic::polygons::PolygonLanes;
use super::climb::VertexGraph;
use super::filter::HullF32;
use super::merged::MergedFaces;
use super::planes::FacePlanes;
use super::polytope::Polytope;
use crate::math::simd::*;
use crate::math::{Aabb, Mat3, Vec3};

/// Up to this many vertices all are looked at. Climbing gains little there, and takes twice the memory.
const MOST_TO_SCAN: usize = 128;

/// Up to this many a height is found by a scan even so. It is asked along the normal of an edge or a face, and a
/// climb is slow among level vertices.
const MOST_TO_SCAN_FOR_HEIGHT: usize = 384;

pub struct Hull {
    pub polytope: Polytope,
    /// Present for small polygons in 2D.
    pub(super) polygon: Option<Box<PolygonLanes>>,
    search: SupportSearch,
    /// These tables are made on first need. This one is present in 3D, but for the largest hulls.
    narrowed: OnceLock<Option<HullF32>>,
    merged: OnceLock<Option<Box<MergedFaces>>>,
    planes: OnceLock<Option<FacePlanes>>,
}

enum SupportSearch {
    /// The vertices, and the number of low bits that it takes to number them all.
    Scan { blocks: Vec<Block>, bits: u32 },
    /// Made on first need.
    Climb(OnceLock<Climb>),
}

struct Climb {
    graph: VertexGraph,
    /// The vertices again, if they are few enough to scan.
    points: Vec<[Quad; 2]>,
}

impl Climb {
    fn new(polytope: &Polytope) -> Self {
        let scanned = Some(polytope.vertices()).filter(|all| all.len() <= MOST_TO_SCAN_FOR_HEIGHT);
        let points = scanned.unwrap_or_default().chunks(8).map(Quad::pair).collect();
        Self { graph: VertexGraph::new(polytope), points }
    }
}

/// Up to eight vertices and their numbers. The last fills any lanes that are left.
struct Block {
    points: [Quad; 2],
    numbers: [u64; 8],
}

impl Block {
    #[inline(always)]
    fn highest<S: Simd>(&self, simd: S, direction: Vec3, mask: u64) -> f64x4<S> {
        let ([first, second], direction) = (&self.points, splat(simd, direction));
        let first =
            numbered(first.load(simd).dot(direction), u64x4::from_slice(simd, &self.numbers[..4]), mask);
        first.max(numbered(
            second.load(simd).dot(direction),
            u64x4::from_slice(simd, &self.numbers[4..]),
            mask,
        ))
    }
}

impl Hull {
    /// With the tables that speed up queries on pairs, in the plane or in space.
    pub fn new(points: &[Vec3], planar: bool) -> Self {
        let hull = Self::bare(points);
        match planar {
            true => Self { polygon: PolygonLanes::new(&hull.polytope), ..hull },
            false => Self { narrowed: OnceLock::new(), ..hull },
        }
    }

    /// With its support function alone.
    pub fn bare(points: &[Vec3]) -> Self {
        let polytope = Polytope::new(points);
        let vertices = polytope.vertices();
        let search = if vertices.len() > MOST_TO_SCAN {
            SupportSearch::Climb(OnceLock::new())
        } else {
            let block = |(index, points): (usize, &[Vec3])| Block {
                points: Quad::pair(points),
                numbers: std::array::from_fn(|lane| (8 * index + lane.min(points.len() - 1)) as u64),
            };
            SupportSearch::Scan {
                blocks: vertices.chunks(8).enumerate().map(block).collect(),
                bits: vertices.len().next_power_of_two().ilog2(),
            }
        };
        let (narrowed, merged, planes) = (None.into(), OnceLock::new(), OnceLock::new());
        Self { polytope, polygon: None, search, narrowed, merged, planes }
    }

    #[inline(always)]
    pub(super) fn narrowed(&self) -> Option<&HullF32> {
        self.narrowed.get_or_init(|| HullF32::new(&self.polytope)).as_ref()
    }

    /// `None` if it is flat, or has many faces.
    #[inline]
    pub fn planes(&self) -> Option<&FacePlanes> {
        self.planes.get_or_init(|| FacePlanes::new(&self.polytope)).as_ref()
    }

    #[inline(always)]
    fn climb<'a>(&self, climb: &'a OnceLock<Climb>) -> &'a Climb {
        climb.get_or_init(|| Climb::new(&self.polytope))
    }

    #[inline]
    pub(super) fn merged_faces(&self) -> Option<&MergedFaces> {
        self.merged.get_or_init(|| MergedFaces::new(&self.polytope)).as_deref()
    }

    /// The least aligned box round the turned hull, rounding aside.
    pub fn turned_aabb(&self, rotation: &Mat3) -> Aabb {
        let mut aabb = Aabb::EMPTY;
        vectorized!(simd => for axis in 0..3 {
            let direction = rotation.row(axis);
            (aabb.low[axis], aabb.high[axis]) = match &self.search {
                SupportSearch::Scan { blocks, .. } => range(simd, blocks, direction),
                SupportSearch::Climb(..) => {
                    (self.support(simd, -direction).0.dot(direction), self.support(simd, direction).0.dot(direction))
                }
            };
        });
        aabb
    }

    /// How much lower than the highest a support point can be, in units of ε × reach, beyond the
    /// rounding of a height.
    pub fn support_error(&self) -> f64 {
        match self.search {
            SupportSearch::Scan { bits, .. } => f64::from((1 << bits) - 1),
            SupportSearch::Climb(..) => 0.0,
        }
    }

    /// The radius of a ball about `center` that is surely inside, or minus infinity.
    pub fn inner_radius(&self, center: Vec3) -> f64 {
        /// Far more than the error of a face's normal.
        const DOUBT: f64 = 1e-9;
        let polytope = &self.polytope;
        let room = |face: u32| {
            let offset = polytope.vertices()[polytope.face(face)[0] as usize] - center;
            polytope.face_normal(face).dot(offset) - DOUBT * offset.abs().element_sum()
        };
        let least = (0..polytope.face_count() as u32).map(room).reduce(f64::min);
        least.filter(|&room| room > 0.0 && polytope.dimension() == 3).unwrap_or(f64::NEG_INFINITY)
    }

    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, direction: Vec3) -> (Vec3, u32) {
        let vertices = self.polytope.vertices();
        let vertex = match &self.search {
            SupportSearch::Scan { blocks, bits } => scan(simd, blocks, (1 << bits) - 1, direction),
            SupportSearch::Climb(climb) => self.climb(climb).graph.highest(simd, vertices, direction),
        };
        (vertices[vertex], vertex as u32)
    }

    /// The value of the support function.
    #[inline(always)]
    pub fn height<S: Simd>(&self, simd: S, direction: Vec3) -> f64 {
        match &self.search {
            SupportSearch::Scan { blocks, .. } => {
                greatest(simd, blocks.iter().map(|it| &it.points), direction)
            }
            SupportSearch::Climb(climb) if !self.climb(climb).points.is_empty() => {
                greatest(simd, self.climb(climb).points.iter(), direction)
            }
            SupportSearch::Climb(..) => self.support(simd, direction).0.dot(direction),
        }
    }
}

#[inline(always)]
fn scan<S: Simd>(simd: S, blocks: &[Block], mask: u64, direction: Vec3) -> usize {
    let mut highest = blocks[0].highest(simd, direction, mask);
    for block in &blocks[1..] {
        highest = highest.max(block.highest(simd, direction, mask));
    }
    (highest.reduce_max().to_bits() & mask) as usize
}

#[inline(always)]
fn greatest<'a, S: Simd>(simd: S, points: impl Iterator<Item = &'a [Quad; 2]>, direction: Vec3) -> f64 {
    let (direction, mut high) = (splat(simd, direction), f64x4::splat(simd, f64::NEG_INFINITY));
    for [first, second] in points {
        high = high.max(first.load(simd).dot(direction).max(second.load(simd).dot(direction)));
    }
    // The greater of two zeros depends on the instruction set.
    high.reduce_max() + 0.0
}

/// The least and the greatest height.
#[inline(always)]
fn range<S: Simd>(simd: S, blocks: &[Block], direction: Vec3) -> (f64, f64) {
    let direction = splat(simd, direction);
    let (mut low, mut high) = (f64x4::splat(simd, f64::INFINITY), f64x4::splat(simd, f64::NEG_INFINITY));
    for Block { points: [first, second], .. } in blocks {
        let (first, second) = (first.load(simd).dot(direction), second.load(simd).dot(direction));
        (low, high) = (low.min(first.min(second)), high.max(first.max(second)));
    }
    (low.reduce_min(), high.reduce_max())
}
