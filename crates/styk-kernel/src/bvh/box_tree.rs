//! A binary tree of aligned boxes in doubles, stored in depth-first order.
//!
//! Unlike the wide [`Tree`](super::Tree) it compares exactly, and costs next to nothing to build for a few items.

use std::collections::BinaryHeap;
use std::ops::Range;

use crate::math::Aabb;

const LEAF_ITEMS: usize = 4;

/// Its first child is the next node.
pub struct BoxNode {
    pub bounds: Aabb,
    pub items: Range<u32>,
    /// The first node that is not under this one.
    pub end: u32,
    highest_item: u32,
}

impl BoxNode {
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.items.len() <= LEAF_ITEMS
    }
}

pub struct BoxTree {
    pub nodes: Vec<BoxNode>,
    items: Vec<u32>,
}

impl BoxTree {
    pub fn new(items: impl Iterator<Item = (u32, Aabb)>) -> Self {
        let (mut items, mut nodes) = (Vec::from_iter(items), Vec::new());
        split(&mut items, 0, &mut nodes);
        Self { nodes, items: items.iter().map(|item| item.0).collect() }
    }

    pub fn memory_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<BoxNode>() + size_of_val(&self.items[..])
    }

    #[inline]
    pub fn items(&self, node: &BoxNode) -> &[u32] {
        &self.items[node.items.start as usize..node.items.end as usize]
    }

    /// The items of the leaves that are reached by opening just the nodes that `opens` accepts.
    pub fn find(&self, mut opens: impl FnMut(usize, &BoxNode) -> bool) -> impl Iterator<Item = u32> {
        let mut next = 0;
        let leaves = std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let is_open = opens(next, node);
                next = if is_open { next + 1 } else { node.end as usize };
                if is_open && node.is_leaf() {
                    return Some(self.items(node));
                }
            }
        });
        leaves.flatten().copied()
    }

    /// The items whose boxes may surround `inner`, from the highest number down.
    pub fn around(&self, inner: Aabb) -> impl Iterator<Item = u32> {
        let mut heap = BinaryHeap::from([(u32::MAX, Some(0))]);
        std::iter::from_fn(move || {
            loop {
                let (item, number) = heap.pop()?;
                let Some(number) = number else { return Some(item) };
                let node: &BoxNode = &self.nodes[number];
                if node.bounds.surrounds(&inner) && node.is_leaf() {
                    heap.extend(self.items(node).iter().map(|&item| (item, None)));
                } else if node.bounds.surrounds(&inner) {
                    let children = [number + 1, self.nodes[number + 1].end as usize];
                    heap.extend(children.map(|child| (self.nodes[child].highest_item, Some(child))));
                }
            }
        })
    }
}

/// Halves the items by the most varied of their six coordinates, which also sorts concentric boxes.
fn split(items: &mut [(u32, Aabb)], first: u32, nodes: &mut Vec<BoxNode>) {
    let (lows, highs) = (Aabb::of(items.iter().map(|i| i.1.low)), Aabb::of(items.iter().map(|i| i.1.high)));
    let (at, highest_item) = (nodes.len(), items.iter().fold(0, |highest, item| item.0.max(highest)));
    let bounds = Aabb { low: lows.low, high: highs.high };
    nodes.push(BoxNode { bounds, items: first..first + items.len() as u32, end: 0, highest_item });
    if items.len() > LEAF_ITEMS {
        let spreads = [lows.high - lows.low, highs.high - highs.low];
        let side = usize::from(spreads[1].max_element() > spreads[0].max_element());
        let (axis, middle) = (spreads[side].max_position(), items.len() / 2);
        let key = |bounds: &Aabb| if side == 0 { bounds.low[axis] } else { bounds.high[axis] };
        items.select_nth_unstable_by(middle, |a, b| key(&a.1).total_cmp(&key(&b.1)).then(a.0.cmp(&b.0)));
        split(&mut items[..middle], first, nodes);
        split(&mut items[middle..], first + middle as u32, nodes);
    }
    nodes[at].end = nodes.len() as u32;
}
