//! Collapses a binary tree into nodes of two, four or eight, with the least summed area (Ylitie, Karras and
//! Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017).

use super::split::BinaryNode;
use super::{Child, Span, Topology};
use crate::math::simd::LANES;

/// The best ways to hold one binary subtree in 1 to 8 lanes.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// Entry `k` is the summed area of the wide nodes needed with `k + 1` lanes.
    costs: [f32; LANES],
    /// How many of those lanes go to the left child.
    left_lanes: [u8; LANES],
}

/// What each slot leads to, and the leaves under it. Node `n` has the slots from `n × arity` on.
pub(super) fn collapse(topology: &Topology, arity: usize) -> Vec<(Child, Span)> {
    let binary = &topology.nodes;
    let slots = Vec::with_capacity(binary.len() + 2 * LANES);
    let mut collapse = Collapse { binary, plans: plans(binary, arity), arity, slots, leaves: 0 };
    let mut root = collapse.add_node();
    collapse.place(0, 1, &mut root);
    collapse.slots.resize(collapse.slots.len().next_multiple_of(LANES), UNUSED);
    collapse.slots
}

const UNUSED: (Child, Span) = (Child::NONE, Span { first: 0, end: 0 });

fn children(binary: &[BinaryNode], node: usize) -> (usize, usize) {
    (node + 1, node + 2 * binary[node + 1].leaves as usize)
}

fn plans(binary: &[BinaryNode], arity: usize) -> Vec<Plan> {
    let mut plans = vec![Plan::default(); binary.len()];
    for node in (0..binary.len()).rev().filter(|&node| binary[node].leaves > 1) {
        let (left, right) = children(binary, node);
        let (left, right) = (plans[left].costs, plans[right].costs);
        let (mut costs, mut left_lanes) = ([f32::INFINITY; LANES], [1_u32; LANES]);
        for taken in 0..LANES - 1 {
            for k in 0..LANES {
                let cost = left[taken] + if k > taken { right[k - 1 - taken] } else { f32::INFINITY };
                let is_better = cost < costs[k];
                left_lanes[k] = std::hint::select_unpredictable(is_better, taken as u32 + 1, left_lanes[k]);
                costs[k] = if is_better { cost } else { costs[k] };
            }
        }
        let mut plan = Plan { costs, left_lanes: left_lanes.map(|lanes| lanes as u8) };
        // A floor on each node's cost keeps the nodes full where areas vanish.
        plan.costs[0] = binary[node].area + plan.costs[arity - 1] + binary[0].area / binary.len() as f32;
        plans[node] = plan;
    }
    plans
}

struct Collapse<'a> {
    binary: &'a [BinaryNode],
    plans: Vec<Plan>,
    arity: usize,
    slots: Vec<(Child, Span)>,
    /// How many leaves have been placed.
    leaves: u32,
}

impl Collapse<'_> {
    /// Gives the node's first slot.
    fn add_node(&mut self) -> usize {
        self.slots.resize(self.slots.len() + self.arity, UNUSED);
        self.slots.len() - self.arity
    }

    /// Puts a binary subtree into at most `lanes` slots from `next` on, and moves `next` past them.
    fn place(&mut self, node: usize, lanes: usize, next: &mut usize) {
        let (BinaryNode { leaves, items, .. }, first) = (self.binary[node], self.leaves);
        let child = if leaves == 1 {
            self.leaves += 1;
            Child::leaf(first, items)
        } else if lanes == 1 || self.plans[node].costs[0] < self.plans[node].costs[lanes - 1] {
            let own = self.add_node();
            self.place_children(node, self.arity, &mut { own });
            Child(own as u32)
        } else {
            return self.place_children(node, lanes, next);
        };
        self.slots[*next] = (child, Span { first, end: first + leaves });
        *next += 1;
    }

    fn place_children(&mut self, node: usize, lanes: usize, next: &mut usize) {
        let ((left, right), left_lanes) =
            (children(self.binary, node), usize::from(self.plans[node].left_lanes[lanes - 1]));
        self.place(left, left_lanes, next);
        self.place(right, lanes - left_lanes, next);
    }
}
