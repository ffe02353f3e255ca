//! Layers: the oriented copies of patches. Where several share an edge, each joins the one across the material behind it.

use std::iter::repeat_n;
use std::ops::Range;

use super::fans::{Blade, FLUSH, angle, arm, pair_up};
use super::patches::{Patch, Patches, unmatched};
use crate::math::{Random, Vec3};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, EdgeUse};

pub(super) struct Layer {
    pub patch: u32,
    /// 1 as the patch is wound, -1 in reverse, 0 for a wall between cells.
    pub sign: i8,
}

/// An edge at which a set of layers ends.
pub(super) struct LooseEdge {
    /// The way its layer runs.
    pub ends: [u32; 2],
    pub triangle: u32,
    pub layer: u32,
}

pub(super) struct Layers {
    pub list: Vec<Layer>,
    /// By patch.
    ranges: Vec<Range<u32>>,
    pub sets: DisjointSets,
    /// Layers whose bodies overlap. If one set has both, those bodies could not be told apart.
    pub flush: Vec<[u32; 2]>,
}

/// How a patch becomes layers.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    pub copies: [u32; 2],
    pub is_inside_out: bool,
    /// The seed of the order of faces that coincide.
    pub order: u64,
}

impl Layers {
    /// With `as_cells`, patches that coincide are moved apart whole, with their two sides back to back.
    pub fn new(surface: &Surface, patches: &Patches, plans: &[Plan], as_cells: bool) -> Self {
        let (mut list, mut ranges) = (Vec::new(), Vec::new());
        for (patch, &Plan { copies: [with, against], .. }) in (0..).zip(plans) {
            let (start, wall) = (list.len() as u32, (with + against == 0).then_some(0));
            let signs = repeat_n(1, with as usize).chain(repeat_n(-1, against as usize)).chain(wall);
            list.extend(signs.map(|sign| Layer { patch, sign }));
            ranges.push(start..list.len() as u32);
        }
        let mut layers = Self { sets: DisjointSets::new(list.len()), list, ranges, flush: Vec::new() };
        let is_shared =
            |seam: &&[EdgeUse]| seam.iter().any(|of| patches.patch(of) != patches.patch(&seam[0]));
        for seam in patches.seams().filter(is_shared) {
            let ends = seam[0].ends.map(|end| Vec3::from(surface.vertices[end as usize]));
            let blade = |(of, layer, flow): (&EdgeUse, u32, i8)| {
                let (patch, plan) = (patches.patch(of) as u64, plans[patches.patch(of)]);
                let height =
                    (Random::new(plan.order << 32 | patch).bits() >> 34 << 32 | u64::from(layer)) as i64;
                let runs_along = (flow > 0) != plan.is_inside_out;
                let rank = match as_cells {
                    true => {
                        let height = if plan.order == 0 {
                            inward_height(&patches.list[patch as usize])
                        } else {
                            // To either side, or two that face apart would never change places.
                            (height >> 32) - (1 << 29)
                        };
                        (i64::from(patches.flow(of)) * (height << 28 | patch as i64), (-flow).into())
                    }
                    false => Blade::rank(runs_along, height),
                };
                Blade { angle: angle(ends, arm(surface, of.triangle, ends)), runs_along, rank, item: layer }
            };
            let pairs = pair_up(layers.on(patches, seam).into_iter().map(blade).collect());
            pairs.joined.iter().for_each(|&[a, b]| layers.sets.join(a, b, 1));
            layers.flush.extend(pairs.flush);
        }
        layers
    }

    /// The sets that hold bodies which could not be told apart, some perhaps several times.
    pub fn in_doubt(&mut self) -> Vec<u32> {
        let sets = self.flush.iter().map(|pair| pair.map(|layer| self.sets.find(layer).0));
        sets.filter(|[a, b]| a == b).map(|[set, _]| set).collect()
    }

    /// Makes one set of patches that have one layer each.
    pub fn unite(&mut self, patches: &[u32], is_flush: bool) {
        let first = self.ranges[patches[0] as usize].start;
        patches.iter().for_each(|&patch| self.sets.join(first, self.ranges[patch as usize].start, 1));
        self.flush.extend(is_flush.then_some([first; 2]));
    }

    /// The layers on a seam, and which way each runs along it.
    fn on<'a>(&self, patches: &Patches, seam: &'a [EdgeUse]) -> Vec<(&'a EdgeUse, u32, i8)> {
        let layers = |of: &'a EdgeUse| {
            let with_flow = move |layer: u32| (of, layer, patches.flow(of) * self.list[layer as usize].sign);
            self.ranges[patches.patch(of)].clone().map(with_flow)
        };
        seam.iter().flat_map(layers).filter(|it| it.2 != 0).collect()
    }

    pub fn loose_edges(&mut self, patches: &Patches) -> Vec<LooseEdge> {
        let (mut loose, mut signed) = (Vec::new(), Vec::new());
        for seam in patches.seams() {
            signed.extend(self.on(patches, seam).into_iter().map(|(of, layer, flow)| {
                let ((set, sign), [a, b]) = (self.sets.find(layer), of.ends);
                let ends = if flow > 0 { [a, b] } else { [b, a] };
                (set, sign * flow, LooseEdge { ends, triangle: of.triangle, layer })
            }));
            loose.extend(unmatched(&mut signed));
        }
        loose
    }

    /// Each set, as its patches and their signs. Its first layer names it.
    pub fn by_set(&mut self) -> Vec<(u32, Vec<(u32, i32)>)> {
        let sets = self.sets.components();
        let mut signed = |layer: u32| {
            let Layer { patch, sign } = self.list[layer as usize];
            (patch, i32::from(sign * self.sets.find(layer).1))
        };
        let sets = sets.iter().filter(|set| !set.is_empty());
        sets.map(|set| (set[0], set.iter().map(|&layer| signed(layer)).collect())).collect()
    }
}

/// Moves a patch to its hollow side, and the farther the smaller it is, so that small bodies stay within large ones.
fn inward_height(patch: &Patch) -> i64 {
    let (area, volume) = (patch.moments.area, patch.moments.volume());
    let is_bent = volume.abs() > FLUSH * area * area.sqrt();
    i64::from(is_bent) * -(volume.signum() as i64) * i64::from(((1.0 / area) as f32).to_bits())
}
