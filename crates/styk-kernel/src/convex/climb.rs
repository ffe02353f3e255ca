//! Hill climbing along the edges of a large polytope.

use super::polytope::Polytope;
use crate::math::simd::*;
use crate::math::{Triple, Vec3, max, max_norm};

/// How many vertices of nearly equal height a climb explores before it looks at all instead.
const LARGEST_PLATEAU: usize = 16;

/// Up to eight neighbours of a vertex. Block `v` is the first of vertex `v`.
struct NeighbourBlock {
    points: [Quad; 2],
    /// The neighbours, then the vertex itself.
    vertices: [u32; 9],
    used: LaneSet,
    /// The block with the vertex's further neighbours, or 0.
    next: u32,
}

impl NeighbourBlock {
    #[inline(always)]
    fn heights<S: Simd>(&self, direction: Triple<f64x4<S>>) -> [f64x4<S>; 2] {
        [
            self.points[0].load(direction.x.simd).dot(direction),
            self.points[1].load(direction.x.simd).dot(direction),
        ]
    }

    #[inline(always)]
    fn at_least<S: Simd>(&self, [first, second]: [f64x4<S>; 2], height: f64) -> LaneSet {
        LaneSet(
            self.used.0 & (LaneSet::of(first.simd_ge(height)).0 | LaneSet::of(second.simd_ge(height)).0 << 4),
        )
    }
}

/// The edges of a polytope, and a good vertex to start from for each cell of a cube of directions.
pub(super) struct VertexGraph {
    blocks: Vec<NeighbourBlock>,
    starts: Vec<u32>,
    cells_per_side: usize,
    /// Times the largest coordinate of a direction, twice the rounding of a height along it.
    doubt: f64,
}

impl VertexGraph {
    pub fn new(polytope: &Polytope) -> Self {
        let vertices = polytope.vertices();
        let reach = vertices.iter().map(|v| v.abs().element_sum()).fold(0.0, f64::max);
        let mut graph = Self {
            blocks: blocks_of(polytope),
            starts: Vec::new(),
            cells_per_side: (3 * vertices.len()).isqrt().min(32),
            doubt: 4.0 * f64::EPSILON * reach,
        };
        let mut vertex = 0;
        for cell in 0..6 * graph.cells_per_side * graph.cells_per_side {
            let (Ok(top) | Err(top)) = graph.climb(vertices, graph.middle_of(cell), vertex);
            graph.starts.push(top);
            vertex = top;
        }
        graph
    }

    /// One step from the cell's start nearly always reaches the top, so it is taken without a branch.
    #[inline(always)]
    pub fn highest<S: Simd>(&self, simd: S, vertices: &[Vec3], direction: Vec3) -> usize {
        let (start, lanes) = (self.start(direction) as usize, splat(simd, direction));
        let (block, numbers) = (&self.blocks[start], u64x4::simd_from(simd, [0, 1, 2, 3]));
        let [first, second] = block.heights(lanes);
        let own = f64::from_bits(vertices[start].dot(direction).to_bits() & !15 | 8);
        let best = max(numbered(first, numbers, 15).max(numbered(second, numbers + 4, 15)).reduce_max(), own);
        let vertex = block.vertices[(best.to_bits() as usize & 15).min(8)];

        let (block, height) = (&self.blocks[vertex as usize], vertices[vertex as usize].dot(direction));
        let rivals = block.at_least(block.heights(lanes), height - self.doubt * max_norm(direction));
        if rivals.0 | block.next == 0 {
            vertex as usize
        } else {
            self.highest_from(vertices, direction.x, direction.y, direction.z, vertex)
        }
    }

    /// The direction comes in registers, so that the caller need not store it on every step.
    #[cold]
    #[inline(never)]
    fn highest_from(&self, vertices: &[Vec3], x: f64, y: f64, z: f64, start: u32) -> usize {
        let direction = Vec3::new(x, y, z);
        let higher = |top: (usize, f64), (vertex, point): (usize, &Vec3)| match point.dot(direction) {
            height if height > top.1 => (vertex, height),
            _ => top,
        };
        match self.climb(vertices, direction, start) {
            Ok(top) => top as usize,
            Err(_) => vertices.iter().enumerate().fold((0, f64::NEG_INFINITY), higher).0,
        }
    }

    fn middle_of(&self, cell: usize) -> Vec3 {
        let side = self.cells_per_side;
        let across = |index: usize| (2 * (index % side) + 1) as f64 / side as f64 - 1.0;
        let face = cell / (side * side);
        let mut direction = Vec3::ZERO;
        direction[face / 2] = if face % 2 == 1 { -1.0 } else { 1.0 };
        direction[(face / 2 + 1) % 3] = across(cell / side);
        direction[(face / 2 + 2) % 3] = across(cell);
        direction
    }

    #[inline(always)]
    fn start(&self, direction: Vec3) -> u32 {
        /// Adding it leaves the nearest whole number in the low bits.
        const WHOLE: f64 = (3u64 << 51) as f64;
        let (size, side, largest) = (direction.abs(), self.cells_per_side, max_norm(direction));
        let axis = std::hint::select_unpredictable(size.x == largest, 0, 2 - usize::from(size.y == largest));
        let face = 2 * axis + (direction.is_negative_bitmask() >> axis & 1) as usize;
        let cyclic = [direction.y, direction.z, direction.x, direction.y];
        let (scale, middle) = (0.499 * side as f64 / largest, 0.5 * (side - 1) as f64);
        let row = (cyclic[axis] * scale + middle + WHOLE).to_bits() as u8;
        let column = (cyclic[axis + 1] * scale + middle + WHOLE).to_bits() as u8;
        self.starts.get((face * side + usize::from(row)) * side + usize::from(column)).copied().unwrap_or(0)
    }

    /// The highest vertex, or `Err` with a high one if too many are level with it.
    ///
    /// On a convex polytope a path that truly rises leads from any vertex to the top. Rounding can
    /// hide a rise, but not make it look like a fall of more than `doubt`; so the climb also visits
    /// every neighbour that is level to within that.
    fn climb(&self, vertices: &[Vec3], direction: Vec3, start: u32) -> Result<u32, u32> {
        let doubt = self.doubt * max_norm(direction);
        let (mut top, mut height) = (start, vertices[start as usize].dot(direction));
        let mut plateau = [start; LARGEST_PLATEAU];
        let (mut visited, mut found) = (0, 1);
        vectorized!(simd => {
            while visited < found {
                let mut block = &self.blocks[plateau[visited % LARGEST_PLATEAU] as usize];
                visited += 1;
                loop {
                    let heights = block.heights(splat(simd, direction));
                    for lane in block.at_least(heights, height - doubt) {
                        let (vertex, own) = (block.vertices[lane], heights[lane / 4][lane % 4]);
                        if own > height + doubt {
                            (plateau, visited, found) = ([vertex; LARGEST_PLATEAU], 0, 1);
                        } else if own >= height - 2.0 * doubt && !plateau.contains(&vertex) {
                            *plateau.get_mut(found).ok_or(top)? = vertex;
                            found += 1;
                        }
                        top = std::hint::select_unpredictable(own > height, vertex, top);
                        height = max(own, height);
                    }
                    if block.next == 0 {
                        break;
                    }
                    block = &self.blocks[block.next as usize];
                }
            }
            Ok(top)
        })
    }
}

fn blocks_of(polytope: &Polytope) -> Vec<NeighbourBlock> {
    let vertices = polytope.vertices();
    let (mut firsts, mut further) = (Vec::with_capacity(vertices.len()), Vec::new());
    for own in 0..vertices.len() as u32 {
        let block = |neighbours: &[u32], next: usize| {
            let numbers: [u32; 9] = std::array::from_fn(|lane| neighbours.get(lane).copied().unwrap_or(own));
            let points = Quad::pair(&numbers.map(|vertex| vertices[vertex as usize])[..8]);
            NeighbourBlock {
                points,
                vertices: numbers,
                used: LaneSet::first(neighbours.len()),
                next: next as u32,
            }
        };
        let neighbours = polytope.neighbours(own);
        let (first, rest) = neighbours.split_at(neighbours.len().min(8));
        let next = rest.chunks(8).fold(0, |next, chunk| {
            further.push(block(chunk, next));
            vertices.len() + further.len() - 1
        });
        firsts.push(block(first, next));
    }
    firsts.append(&mut further);
    firsts
}
