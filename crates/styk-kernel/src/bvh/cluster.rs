//! The bottom-up build (Meister and Bittner, "Parallel Locally-Ordered Clustering for Bounding Volume
//! Hierarchy Construction", 2018). Clusters lie along a Morton curve, and in each round those that
//! are each other's best partner nearby merge.

use super::cut::area;
use super::split::{BinaryNode, Item, Recipe};
use crate::math::simd::*;

/// How far along the curve a cluster looks for its partner.
const WINDOW: usize = 8;

/// A round that would merge fewer pairs than one for this many clusters pairs off neighbours instead.
/// So the rounds, and the depth, are logarithmic on any input.
const CLUSTERS_PER_MERGE: usize = 8;

/// Its number is that of an item, or the count of items plus that of a merge.
#[derive(Clone, Copy)]
struct Cluster {
    bounds: [f32; 8],
    number: u32,
    items: u32,
}

struct Merge {
    children: [u32; 2],
    items: u32,
    area: f32,
}

/// Fills `nodes`, and gives the items in the order of the leaves.
pub(super) fn build(mut items: Vec<Item>, recipe: Recipe, nodes: &mut Vec<BinaryNode>) -> Vec<Item> {
    sort_along_curve(&mut items);
    let single = |(item, number): (&Item, u32)| Cluster { bounds: item.0, number, items: 1 };
    let mut clusters: Vec<Cluster> = items.iter().zip(0..).map(single).collect();
    let mut merges = Vec::with_capacity(items.len());
    while clusters.len() > 1 {
        vectorized!(simd => merge_round(simd, &mut clusters, &mut merges, items.len()));
    }
    let ordered = Vec::with_capacity(items.len());
    let mut output = Output { items: &items, merges: &merges, nodes, ordered };
    output.subtree(clusters[0].number, 1 << recipe.leaf_bits);
    output.ordered
}

fn sort_along_curve(items: &mut [Item]) {
    const BITS: u32 = 21;
    let middle = |item: &Item| widen([0, 1, 2].map(|axis| item.middle_along(axis)));
    let extent = super::Extent::of(items.iter().map(middle));
    let (low, cells) = (extent.center - extent.half, f64::from((1u32 << BITS) - 1));
    let per_length = cells / (2.0 * extent.half.max_element() + 1e-30);
    items.sort_by_cached_key(|item| {
        let [x, y, z] = ((middle(item) - low) * per_length).to_array().map(|cell| super::spread(cell as u64));
        x << 2 | y << 1 | z
    });
}

#[inline(always)]
fn union<S: Simd>(simd: S, a: &Cluster, b: &Cluster) -> f32x8<S> {
    f32x8::simd_from(simd, a.bounds).min(f32x8::simd_from(simd, b.bounds))
}

/// For each cluster, the one in its window that makes the least area with it. Ties go to the nearer.
#[inline(always)]
fn partners<S: Simd>(simd: S, clusters: &[Cluster]) -> Vec<usize> {
    let mut best = vec![u64::MAX; clusters.len()];
    for own in 0..clusters.len() {
        for other in own + 1..clusters.len().min(own + 1 + WINDOW) {
            let area = area(union(simd, &clusters[own], &clusters[other])).abs();
            // Both see the same key but for its last bit. Among equals, 0 pairs with 1 and 2 with 3.
            let key = u64::from(area.to_bits()) << 32 | ((other - own) << 2 | (own % 2) << 1) as u64;
            (best[own], best[other]) = (best[own].min(key | 1), best[other].min(key));
        }
    }
    let partner = |(own, key): (usize, u64)| match (key as u32 >> 2) as usize {
        step if key & 1 == 1 => own + step,
        step => own - step,
    };
    best.into_iter().enumerate().map(partner).collect()
}

#[inline(always)]
fn merge_round<S: Simd>(simd: S, clusters: &mut Vec<Cluster>, merges: &mut Vec<Merge>, item_count: usize) {
    let (mut partners, len) = (partners(simd, clusters), clusters.len());
    let pairs = (0..len).filter(|&own| partners[partners[own]] == own).count() / 2;
    if pairs * CLUSTERS_PER_MERGE < len {
        partners = (0..len).map(|own| (own ^ 1).min(len - 1)).collect();
    }
    let mut kept = 0;
    for (own, &other) in partners.iter().enumerate() {
        let (mut cluster, mutual) = (clusters[own], partners[other] == own);
        if mutual && other < own {
            continue;
        }
        if mutual && other > own {
            let (bounds, items) =
                (union(simd, &cluster, &clusters[other]), cluster.items + clusters[other].items);
            merges.push(Merge {
                children: [cluster.number, clusters[other].number],
                items,
                area: area(bounds),
            });
            cluster = Cluster { bounds: *bounds, number: (item_count + merges.len() - 1) as u32, items };
        }
        clusters[kept] = cluster;
        kept += 1;
    }
    clusters.truncate(kept);
}

struct Output<'a> {
    items: &'a [Item],
    merges: &'a [Merge],
    nodes: &'a mut Vec<BinaryNode>,
    ordered: Vec<Item>,
}

impl<'a> Output<'a> {
    fn merge(&self, cluster: u32) -> Option<&'a Merge> {
        Some(&self.merges[(cluster as usize).checked_sub(self.items.len())?])
    }

    fn subtree(&mut self, cluster: u32, leaf_items: u32) {
        let (own, merge) = (self.nodes.len(), self.merge(cluster));
        let (area, items) = merge.map_or((0.0, 1), |merge| (merge.area, merge.items));
        self.nodes.push(BinaryNode { area, leaves: 1, items });
        let Some(merge) = merge.filter(|_| items > leaf_items) else { return self.leaf(cluster) };
        merge.children.into_iter().for_each(|child| self.subtree(child, leaf_items));
        self.nodes[own].leaves = (self.nodes.len() - own).div_ceil(2) as u32;
    }

    fn leaf(&mut self, cluster: u32) {
        match self.merge(cluster) {
            Some(merge) => merge.children.into_iter().for_each(|child| self.leaf(child)),
            None => self.ordered.push(self.items[cluster as usize]),
        }
    }
}
