//! A binary tree of boxes in a motion's coordinates, and the pairs of two such trees that meet in time.

use super::Motion;
use crate::math::{Aabb, Vec3};

pub(super) struct Tree(Vec<Node>);

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    /// For a leaf, the number of its box. Otherwise the place of the second child; the first follows the node.
    link: usize,
    is_leaf: bool,
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Aabb>, motion: &Motion) -> Self {
        let mut leaves =
            Vec::from_iter(boxes.enumerate().map(|(link, bounds)| Node { bounds, link, is_leaf: true }));
        let mut tree = Self(Vec::with_capacity(2 * leaves.len()));
        tree.add(&mut leaves, motion);
        tree
    }

    fn add(&mut self, leaves: &mut [Node], motion: &Motion) {
        if leaves.len() <= 1 {
            return self.0.extend_from_slice(leaves);
        }
        let (place, centers) = (self.0.len(), Aabb::of(leaves.iter().map(|leaf| leaf.bounds.center())));
        let bounds = leaves.iter().fold(Aabb::EMPTY, |all, leaf| all.union(leaf.bounds));
        let (axis, half) = (sides(&centers, motion).max_position(), leaves.len() / 2);
        leaves
            .select_nth_unstable_by(half, |a, b| a.bounds.center()[axis].total_cmp(&b.bounds.center()[axis]));
        self.0.push(Node { bounds, link: 0, is_leaf: false });
        self.add(&mut leaves[..half], motion);
        self.0[place].link = self.0.len();
        self.add(&mut leaves[half..], motion);
    }

    /// Visits the pairs of a moving and a fixed box that may meet by time 1, the earlier branch first. A visit gets
    /// their numbers and a time before which they are apart. It returns the time from which pairs are not wanted.
    pub fn each_pair(trees: [&Self; 2], motion: &Motion, mut visit: impl FnMut([usize; 2], f64) -> f64) {
        let nodes = |places: [usize; 2]| [0, 1].map(|side| &trees[side].0[places[side]]);
        let timed =
            |places| (motion.first_meeting(&nodes(places)[0].bounds, &nodes(places)[1].bounds), places);
        let mut stack = Vec::from_iter(trees.iter().all(|tree| !tree.0.is_empty()).then(|| timed([0, 0])));
        let mut until = f64::INFINITY;
        while let Some((time, places)) = stack.pop() {
            let pair @ [a, b] = nodes(places);
            if time > 1.0 || time >= until {
                continue;
            } else if a.is_leaf && b.is_leaf {
                until = visit([a.link, b.link], time);
                continue;
            }
            let size =
                |node: &Node| if node.is_leaf { -1.0 } else { sides(&node.bounds, motion).element_sum() };
            let side = usize::from(size(b) > size(a));
            let [first, second] = [places[side] + 1, pair[side].link]
                .map(|child| timed(if side == 0 { [child, places[1]] } else { [places[0], child] }));
            stack.extend(if first.0 <= second.0 { [second, first] } else { [first, second] });
        }
    }
}

/// Half of a box's sides, as lengths.
fn sides(bounds: &Aabb, motion: &Motion) -> Vec3 {
    bounds.half().with_z(bounds.half().z * motion.arm(bounds.high.x))
}
