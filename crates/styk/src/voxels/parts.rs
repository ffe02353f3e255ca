//! A voxel set as a [`Grid`] of cubes.

use super::brick::Range;
use super::{Cell, Voxels, stepped};
use crate::convex::{Convex, Gap};
use crate::grid::{Children, FEW_PARTS, FaceSet, Grid, March, Node, ROOT, Track};
use crate::math::{Aabb, Vec3};

/// A node's second number is twice that of a branch, or one more than twice that of a brick. Its first is a 1 and then
/// the octants from there down, in octal: one from a branch, and up to three from a brick.
const CELL_PATH: u32 = 0o1000;

#[inline]
pub(super) fn as_point(cell: Cell) -> Vec3 {
    Vec3::new(cell[0].into(), cell[1].into(), cell[2].into())
}

/// The nearest cell that there are numbers for. It is `floor` without a call.
#[inline]
pub(super) fn cell_at(point: Vec3) -> Cell {
    let floor = |at: f64| (at as i32).saturating_sub(i32::from(f64::from(at as i32) > at));
    [floor(point.x), floor(point.y), floor(point.z)]
}

impl Voxels {
    #[inline]
    pub(crate) fn center(&self, cell: Cell) -> Vec3 {
        (as_point(cell) + 0.5) * self.size
    }

    pub(crate) fn cube(&self) -> Convex {
        Convex::cuboid(Vec3::splat(0.5 * self.size))
    }

    #[inline]
    fn box_of(&self, range: Range) -> Option<Aabb> {
        let (low, high) = (as_point(range.low) * self.size, (as_point(range.high) + 1.0) * self.size);
        (!range.is_empty()).then_some(Aabb { low, high })
    }

    fn open_branch(&self, at: u32, children: &mut Children) {
        children.start([0o10, 2 * at]);
        for lane in 0..8 {
            if let Some(aabb) = self.box_of(self.tree.child_range(&self.tree.branches[at as usize], lane)) {
                children.put(lane, aabb);
            }
        }
    }

    fn open_brick(&self, at: u32, path: u32, children: &mut Children) -> Option<u32> {
        let brick = &self.tree.bricks[at as usize];
        if path >= CELL_PATH {
            return Some(brick.number(brick.cell_at((path - CELL_PATH) as usize), self.axis));
        }
        let level = 2 - path.ilog2() / 3;
        children.start([8 * path, 2 * at + 1]);
        for lane in 0..8 {
            let first = ((8 * path as usize + lane) << (3 * level)) - CELL_PATH as usize;
            if brick.octant(level, first)[0] != 0 {
                let corner = brick.cell_at(first);
                let low = [0, 1, 2].map(|axis| corner[axis].max(brick.range.low[axis]));
                let high =
                    [0, 1, 2].map(|axis| (corner[axis] + ((1 << level) - 1)).min(brick.range.high[axis]));
                self.box_of(Range { low, high }).into_iter().for_each(|aabb| children.put(lane, aabb));
            }
        }
        None
    }
}

impl Grid for Voxels {
    #[inline]
    fn aabb(&self) -> Option<Aabb> {
        self.box_of(self.tree.root().range)
    }

    fn open(&self, node @ [path, owner]: Node, children: &mut Children) -> Option<u32> {
        if owner % 2 == 1 {
            return self.open_brick(owner / 2, path, children);
        }
        let parent = &self.tree.branches[owner as usize / 2];
        match parent.children[path as usize % 8] {
            _ if node == ROOT => self.open_branch(0, children),
            brick if parent.holds_bricks() => return self.open_brick(brick, 1, children),
            branch => self.open_branch(branch, children),
        }
        None
    }

    fn each_in(&self, region: &Aabb, visit: &mut dyn FnMut(u32, &Aabb)) -> bool {
        let (low, high, all) = (region.low / self.size, region.high / self.size, self.tree.root().range);
        let first = as_point(cell_at(low)).max(as_point(all.low));
        let last = as_point(cell_at(high)).min(as_point(all.high));
        if !(high - low).is_finite()
            || (last - first + 1.0).max(Vec3::ZERO).element_product() > FEW_PARTS as f64
        {
            return false;
        }
        if first.cmpgt(last).any() {
            return true;
        }
        let [xs, ys, zs] = [0, 1, 2].map(|axis| first[axis] as i32..=last[axis] as i32);
        for z in zs {
            for y in ys.clone() {
                for cell in xs.clone().map(|x| [x, y, z]) {
                    if let Some((part, aabb)) =
                        self.part_at(cell).zip(self.box_of(Range { low: cell, high: cell }))
                    {
                        visit(part, &aabb);
                    }
                }
            }
        }
        true
    }

    fn part(&self, part: u32, _: Vec3) -> (Convex, Vec3) {
        (self.cube(), self.center(self.cell_of(part)))
    }

    /// Triangle `4 × axis + 2 × side + half`, where side 1 is the higher.
    fn exposed(&self, part: u32) -> FaceSet {
        let cell = self.cell_of(part);
        let is_open =
            |&side: &usize| !stepped(cell, side / 2, [-1, 1][side % 2]).is_some_and(|it| self.contains(it));
        FaceSet((0..6).filter(is_open).map(|side| 0b11 << (2 * side)).sum())
    }

    /// The corners' numbers repeat every 1024 cells.
    fn face(&self, part: u32, face: usize) -> ([Vec3; 3], [u32; 3]) {
        let (cell, axis, side) = (self.cell_of(part), face / 4, face / 2 % 2);
        let [a, b, c] = [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]][face % 2];
        let corner = |[u, v]: [i64; 2]| {
            let steps = [side as i64, u, v];
            let along = |own: usize| i64::from(cell[own]) + steps[(own + 3 - axis) % 3];
            let (x, y, z) = (along(0), along(1), along(2));
            (
                Vec3::new(x as f64, y as f64, z as f64) * self.size,
                (x & 1023 | (y & 1023) << 10 | (z & 1023) << 20) as u32,
            )
        };
        let (a, b, c) =
            if side == 1 { (corner(a), corner(b), corner(c)) } else { (corner(a), corner(c), corner(b)) };
        ([a.0, b.0, c.0], [a.1, b.1, c.1])
    }

    fn is_solid(&self) -> bool {
        true
    }

    fn way_out(&self, point: Vec3) -> Option<Gap> {
        let gap = self.nearest_void(Some(point / self.size).filter(|at| at.is_finite())?)?;
        Some(Gap::new(gap.distance * self.size, 0.0, gap.point_a * self.size, gap.normal))
    }

    fn march(&self, track: &Track) -> March {
        self.march_through(track)
    }
}
