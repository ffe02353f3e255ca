//! The nearest point of an empty cell, from inside a voxel set. Lengths are in cells.

use super::Voxels;
use super::brick::{BRICK_BITS, Brick};
use super::octree::{Branch, NO_CHILD};
use super::parts::cell_at;
use crate::convex::Gap;
use crate::math::{Vec3, cuboid_corner, norm, unit};

#[derive(Clone, Copy)]
enum Content<'a> {
    Nothing,
    Branch(&'a Branch),
    /// With the place in Morton order of the octant's first cell.
    Brick(&'a Brick, usize),
}

impl Voxels {
    pub(super) fn nearest_void(&self, point: Vec3) -> Option<Gap> {
        let (root, corner) = (self.tree.root(), Vec3::from(self.tree.corner.map(|at| at as f64)));
        let half = (1u64 << (root.level - 1)) as f64;
        let offset = point - (corner + half);
        let axis = offset.abs().max_position();
        let (room, normal) = (half - offset[axis].abs(), Vec3::AXES[axis] * 1f64.copysign(offset[axis]));
        // On a side of a cell, the cell on either side counts.
        let around = |at: u64| {
            cell_at(point + cuboid_corner(Vec3::splat(f64::EPSILON), at) * point.abs().max(Vec3::ONE))
        };
        let corners = if around(0) == around(7) { 1 } else { 8 };
        if room < 0.0 || !(0..corners).any(|at| self.contains(around(at))) {
            return None;
        }
        let mut best = Gap::new(-room, 0.0, point + normal * room, normal);
        self.nearest_in(Content::Branch(root), corner + half, root.level, point, &mut best);
        Some(best)
    }

    fn nearest_in(&self, content: Content, center: Vec3, level: u32, point: Vec3, best: &mut Gap) {
        let half = 0.5 * (1u64 << level) as f64;
        let nearest = point.clamp(center - half, center + half);
        let distance = norm(nearest - point);
        if distance > -best.distance {
            return;
        }
        if let Content::Nothing = content {
            let (inwards, is_beside) = (center - point, distance == 0.0);
            let axis = inwards.abs().max_position();
            let normal = unit(nearest - point).unwrap_or(Vec3::AXES[axis] * 1f64.copysign(inwards[axis]));
            // A cube that only an edge of the point's cell touches has no say in the normal.
            if distance < -best.distance
                || is_beside && inwards.abs().cmpge(Vec3::splat(half)).bitmask() == 1 << axis
            {
                *best = Gap::new(-distance, 0.0, nearest, normal);
            }
            return;
        }
        let own = point.cmpge(center).bitmask() as usize;
        for lane in (0..8).map(|step| own ^ step) {
            let child = match content {
                Content::Branch(branch) => match branch.children[lane] {
                    NO_CHILD => Content::Nothing,
                    child if level == BRICK_BITS + 1 => Content::Brick(&self.tree.bricks[child as usize], 0),
                    child => Content::Branch(&self.tree.branches[child as usize]),
                },
                Content::Brick(brick, first) => {
                    let first = first + (lane << (3 * (level - 1)));
                    match brick.octant(level - 1, first) {
                        [0, _] => Content::Nothing,
                        [bits, all] if bits == all => continue,
                        _ => Content::Brick(brick, first),
                    }
                }
                Content::Nothing => return,
            };
            let step = Vec3::from([0, 1, 2].map(|axis| [-0.5, 0.5][lane >> axis & 1]));
            self.nearest_in(child, center + step * half, level - 1, point, best);
        }
    }
}
