//! The ground as a [`Grid`]: a prism under each triangle.

use super::pyramid::Block;
use super::{HeightField, Up};
use crate::convex::{Convex, Gap};
use crate::grid::{Children, FEW_PARTS, FaceSet, Grid, March, Node, ROOT, Track, VisitFace};
use crate::math::{Aabb, Vec3, max, min};

/// A node is its lane and its parent's column in its first number, and the parent's row and level in its second.
const LEVEL_SHIFT: u32 = 27;

/// The corners of a cell's two triangles, as steps in column and row.
const CORNERS: [[[usize; 2]; 3]; 2] = [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]];

/// The edges of each that are sides of the cell, and the steps to the cells beyond them.
const SIDES: [[(usize, [isize; 2]); 2]; 2] = [[(0, [0, -1]), (1, [1, 0])], [(1, [0, 1]), (2, [-1, 0])]];

/// A prism's top, its bottom, and two triangles under each edge. Corners 3 to 5 are below 0 to 2.
const FACES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 5, 4], [0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2], [2, 5, 3], [2, 3, 0]];

type Triangles = (Vec<[f64; 3]>, Vec<[u32; 3]>);

impl HeightField {
    /// A triangle's cell, and which half of it it is.
    #[inline]
    fn cell_of(&self, part: u32) -> ([usize; 2], usize) {
        let (cell, width) = (part / 2, self.cells[0] as u32);
        ([(cell % width) as usize, (cell / width) as usize], part as usize % 2)
    }

    /// The places of a triangle's corners, and the numbers of their heights.
    #[inline]
    pub(super) fn triangle(&self, cell: [usize; 2], half: usize) -> [(Vec3, usize); 3] {
        let [a, b, c] = CORNERS[half];
        [self.corner(cell, a), self.corner(cell, b), self.corner(cell, c)]
    }

    #[inline(always)]
    fn corner(&self, cell: [usize; 2], step: [usize; 2]) -> (Vec3, usize) {
        let (column, row) = (cell[0] + step[0], cell[1] + step[1]);
        let at = row * self.columns() + column;
        (self.crossing([column, row]).extend(self.heights[at]), at)
    }

    /// A face in the shape's frame, from the places and the numbers of its corners.
    #[inline(always)]
    fn placed(&self, [a, b, c]: [(Vec3, usize); 3]) -> ([Vec3; 3], [u32; 3]) {
        // Swapping two axes is a mirroring.
        let (b, c) = if self.up == Up::Y { (c, b) } else { (b, c) };
        ([self.turned(a.0), self.turned(b.0), self.turned(c.0)], [a.1 as u32, b.1 as u32, c.1 as u32])
    }

    /// The first and the last cell of a region, unless it has room for more parts than `most`.
    #[inline]
    fn cells_in(&self, region: &Aabb, most: usize) -> Option<[[usize; 2]; 2]> {
        let (low, high) = (self.in_cells(self.turned(region.low)), self.in_cells(self.turned(region.high)));
        let (first, last) = (self.cell_at(low), self.cell_at(high));
        ((high - low).is_finite() && 2 * (last[0] + 1 - first[0]) * (last[1] + 1 - first[1]) <= most)
            .then_some([first, last])
    }

    #[inline]
    fn ground_box(&self, [first, last]: [[usize; 2]; 2], low: f64, high: f64) -> Aabb {
        let (low, high) = (self.crossing(first).extend(low - self.depth), self.crossing(last).extend(high));
        Aabb { low: self.turned(low), high: self.turned(high) }
    }

    #[inline]
    fn block_box(&self, level: usize, at: [usize; 2], block: Block) -> Option<Aabb> {
        (!block.is_empty()).then(|| self.ground_box(self.ends(level, at), block.low, block.high))
    }

    /// The boxes of a cell's two prisms, if it has them.
    #[inline]
    fn prism_boxes(&self, cell: [usize; 2]) -> Option<[Aabb; 2]> {
        let ([h00, h10, h01, h11], ends) = (self.corner_heights(cell), [cell, [cell[0] + 1, cell[1] + 1]]);
        let with = |third| self.ground_box(ends, min(min(h00, h11), third), max(max(h00, h11), third));
        (!self.is_hole(cell[1], cell[0])).then(|| [with(h10), with(h01)])
    }

    /// The numbers of the triangles that are not in holes, in order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = u32> {
        (0..(2 * self.cells[0] * self.cells[1]) as u32).filter(|&part| {
            let ([column, row], _) = self.cell_of(part);
            !self.is_hole(row, column)
        })
    }

    /// The surface as a mesh; with `is_closed`, also the walls and the underside.
    pub(crate) fn triangles(&self, is_closed: bool) -> Triangles {
        let (layers, wanted) = if is_closed { (2, u32::MAX) } else { (1, 1) };
        let (mut vertices, mut triangles) = (vec![[0.0; 3]; layers * self.heights.len()], Vec::new());
        for part in self.parts() {
            for face in FaceSet(self.exposed(part).0 & wanted) {
                let (corners, numbers) = self.face(part, face);
                (0..3).for_each(|at| vertices[numbers[at] as usize] = corners[at].into());
                triangles.push(numbers);
            }
        }
        (vertices, triangles)
    }
}

impl Grid for HeightField {
    #[inline]
    fn aabb(&self) -> Option<Aabb> {
        self.block_box(self.pyramid.top(), [0; 2], self.pyramid.root())
    }

    fn open(&self, node: Node, children: &mut Children) -> Option<u32> {
        let (above, lane) = ((node[1] >> LEVEL_SHIFT) as usize, node[0] as usize % 8);
        let quarter = if above == 1 { lane / 2 } else { lane };
        let parent = [node[0] as usize / 8, node[1] as usize % (1 << LEVEL_SHIFT)];
        let at = [2 * parent[0] + (quarter & 1), 2 * parent[1] + (quarter >> 1)];
        if above == 1 {
            return Some(self.number(at, lane % 2));
        }
        let level = if node == ROOT { self.pyramid.top() } else { above - 1 };
        children.start([8 * at[0] as u32, at[1] as u32 | (level as u32) << LEVEL_SHIFT]);
        for (quarter, at) in self.quarters(level, at) {
            if level == 1 {
                let halves = self.prism_boxes(at).into_iter().flatten().enumerate();
                halves.for_each(|(half, aabb)| children.put(2 * quarter + half, aabb));
            } else if let Some(aabb) = self.block_box(level - 1, at, self.block(level - 1, at)) {
                children.put(quarter, aabb);
            }
        }
        None
    }

    fn each_in(&self, region: &Aabb, visit: &mut dyn FnMut(u32, &Aabb)) -> bool {
        let Some([first, last]) = self.cells_in(region, FEW_PARTS) else { return false };
        for row in first[1]..last[1] + 1 {
            for column in first[0]..last[0] + 1 {
                if let Some(halves) = self.prism_boxes([column, row]) {
                    (0..2).for_each(|half| visit(self.number([column, row], half), &halves[half]));
                }
            }
        }
        true
    }

    /// What is nearest to a point is on the top, or no lower than the point. A short prism is measured more
    /// accurately, and it goes twice as far as it must so that its bottom is never the shortest way out.
    fn part(&self, part: u32, floor: Vec3) -> (Convex, Vec3) {
        let (cell, half) = self.cell_of(part);
        let [a, b, c] = self.triangle(cell, half).map(|corner| corner.0);
        let depth = min(self.depth, 2.0 * (max(max(a.z, b.z), c.z) - self.turned(floor).z));
        let top = [self.turned(a), self.turned(b), self.turned(c)];
        let axis = if self.up == Up::Y { 1 } else { 2 };
        (if depth > 0.0 { Convex::prism(top, axis, depth) } else { Convex::triangle(top) }, Vec3::ZERO)
    }

    fn exposed(&self, part: u32) -> FaceSet {
        let ([column, row], half) = self.cell_of(part);
        let wall = |(edge, step): (usize, [isize; 2])| {
            let is_open = self.is_hole(row.wrapping_add_signed(step[1]), column.wrapping_add_signed(step[0]));
            u32::from(is_open) * (0b1100 << (2 * edge))
        };
        FaceSet(if self.is_solid() { 0b11 | wall(SIDES[half][0]) | wall(SIDES[half][1]) } else { 1 })
    }

    fn face(&self, part: u32, face: usize) -> ([Vec3; 3], [u32; 3]) {
        let (cell, half) = self.cell_of(part);
        let (top, [a, b, c]) = (self.triangle(cell, half), FACES[face]);
        let corner = |at: usize| match top[at % 3] {
            (place, number) if at >= 3 => (place - Vec3::Z * self.depth, number + self.heights.len()),
            own => own,
        };
        self.placed([corner(a), corner(b), corner(c)])
    }

    fn each_face_in(&self, region: &Aabb, visit: &mut VisitFace) -> bool {
        let Some([first, last]) = self.cells_in(region, 4 * FEW_PARTS) else { return false };
        let (floor, ceiling) = (self.turned(region.low).z, self.turned(region.high).z);
        let is_inland = (0..2).all(|axis| first[axis] > 0 && last[axis] + 1 < self.cells[axis]);
        for row in first[1]..last[1] + 1 {
            for column in (first[0]..last[0] + 1).filter(|&column| !self.is_hole(row, column)) {
                for half in 0..2 {
                    let (part, top @ [a, b, c]) =
                        (self.number([column, row], half), self.triangle([column, row], half));
                    let highest = max(max(a.0.z, b.0.z), c.0.z);
                    if highest < floor {
                        continue;
                    }
                    let is_top_alone = is_inland && self.holes.is_empty() || self.exposed(part).0 < 4;
                    if !is_top_alone || highest - self.depth >= floor {
                        self.each_face_of(part, region, visit);
                    } else if min(min(a.0.z, b.0.z), c.0.z) <= ceiling {
                        visit(part, 0, &self.placed(top));
                    }
                }
            }
        }
        true
    }

    fn is_solid(&self) -> bool {
        self.depth > 0.0
    }

    fn way_out(&self, point: Vec3) -> Option<Gap> {
        let gap = self.out_of_ground(self.turned(point))?;
        Some(Gap { point_a: self.turned(gap.point_a), normal: self.turned(gap.normal), ..gap })
    }

    fn march(&self, track: &Track) -> March {
        self.march_from_above(track)
    }
}
