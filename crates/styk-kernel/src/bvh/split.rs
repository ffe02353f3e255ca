//! Binary topologies, and their top-down builds.

use fearless_simd::f32x4;

use super::{Build, PARALLEL_ITEMS, cluster, cut};
use crate::math::simd::*;

/// From this depth on, splits are at the median, which bounds the depth on any input.
const DEEPEST_BY_COST: usize = 40;

/// Set in an item's number so that its bits are an ordinary float.
const NUMBER_TAG: u32 = 1 << 30;

/// The aligned box of one thing to bound: its low corner, its number, and its high corner negated, so
/// that one minimum merges two boxes.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Item(pub(super) [f32; 8]);

impl Item {
    /// The hull of `points` times `per_scale`, which brings them to about 1.
    #[inline(always)]
    pub fn new<const N: usize>(number: usize, points: [[f32; 3]; N], per_scale: f32) -> Self {
        Self::of_rows(number, points.map(|[x, y, z]| [x, y, z, 0.0]), per_scale)
    }

    /// The same, for points with a lane of padding.
    #[inline(always)]
    pub fn of_rows<const N: usize>(number: usize, rows: [[f32; 4]; N], per_scale: f32) -> Self {
        debug_assert!(number < NUMBER_TAG as usize / 2, "the tagged number is a finite float");
        let (mut low, mut high) = (glam::Vec4::from(rows[0]), glam::Vec4::from(rows[0]));
        for row in rows {
            (low, high) = (low.min(row.into()), high.max(row.into()));
        }
        let [a, b, c, d] = (low * per_scale).with_w(f32::from_bits(number as u32 | NUMBER_TAG)).to_array();
        let [x, y, z, w] = (high * -per_scale).to_array();
        Self([a, b, c, d, x, y, z, w])
    }

    #[inline(always)]
    pub fn number(&self) -> u32 {
        self.0[3].to_bits() & !NUMBER_TAG
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        self.0.simd_into(simd)
    }

    /// Twice the centre.
    #[inline(always)]
    pub(super) fn middle<S: Simd>(&self, simd: S) -> f32x4<S> {
        let (low, negated_high) = self.load(simd).split();
        low - negated_high
    }

    #[inline(always)]
    pub(super) fn middle_along(&self, axis: usize) -> f32 {
        self.0[axis % 4] - self.0[axis % 4 + 4]
    }
}

/// A node of the binary tree. Its left child is the next node; its right child follows the left subtree.
#[derive(Clone, Copy)]
pub(super) struct BinaryNode {
    /// Of no account in a leaf.
    pub area: f32,
    pub leaves: u32,
    pub items: u32,
}

/// How to build a topology.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub build: Build,
    /// A leaf takes up to 2^`leaf_bits` items, and costs the same however many it has.
    pub leaf_bits: u32,
    /// Work that others may be waiting for must keep off rayon, whose threads run other jobs meanwhile.
    pub threaded: bool,
}

/// A binary tree, and the items in the order of its leaves.
pub struct Topology {
    pub(super) nodes: Vec<BinaryNode>,
    items: Vec<Item>,
}

impl Topology {
    pub fn new(mut items: Vec<Item>, recipe: Recipe) -> Self {
        let mut nodes = Vec::with_capacity((3 * items.len()) >> recipe.leaf_bits);
        if recipe.build == Build::BottomUp {
            items = cluster::build(items, recipe, &mut nodes);
        } else {
            build(&mut items, recipe, 0, &mut nodes);
        }
        Self { nodes, items }
    }

    /// The numbers of each leaf's items, up to eight. Lanes that are left over repeat the last.
    pub fn leaf_lanes(&self) -> Vec<[u32; LANES]> {
        let lanes = |items: &[Item]| std::array::from_fn(|lane| items[lane.min(items.len() - 1)].number());
        self.leaves().into_iter().map(lanes).collect()
    }

    /// The items of each leaf.
    pub fn leaves(&self) -> Vec<&[Item]> {
        let mut rest = &self.items[..];
        let leaves = self.nodes.iter().filter(|node| node.leaves == 1);
        leaves.filter_map(|leaf| rest.split_off(..leaf.items as usize)).collect()
    }

    /// The numbers of all the items, leaf by leaf.
    pub fn order(&self) -> impl Iterator<Item = u32> {
        self.items.iter().map(Item::number)
    }
}

fn build(items: &mut [Item], mut recipe: Recipe, depth: usize, nodes: &mut Vec<BinaryNode>) {
    debug_assert!(depth <= DEEPEST_BY_COST + u32::BITS as usize, "median splits bound the depth");
    let (own, count) = (nodes.len(), items.len());
    nodes.push(BinaryNode { area: 0.0, leaves: 1, items: count as u32 });
    if count <= 1 << recipe.leaf_bits {
        return;
    }
    if depth == DEEPEST_BY_COST {
        recipe.build = Build::Median;
    }
    let (middle, area) = vectorized!(wide simd => cut::split(simd, items, recipe));
    debug_assert!(0 < middle && middle < count, "each child has an item");
    let (left, right) = items.split_at_mut(middle);
    if recipe.threaded && count >= PARALLEL_ITEMS {
        let mut right_nodes = Vec::new();
        rayon::join(
            || build(left, recipe, depth + 1, nodes),
            || build(right, recipe, depth + 1, &mut right_nodes),
        );
        nodes.append(&mut right_nodes);
    } else {
        build(left, recipe, depth + 1, nodes);
        build(right, recipe, depth + 1, nodes);
    }
    (nodes[own].area, nodes[own].leaves) = (area, (nodes.len() - own).div_ceil(2) as u32);
}
