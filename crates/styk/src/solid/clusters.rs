//! Clusters: patches that share edges. One is believed if its given winding closes it. Otherwise it is the outside
//! of the cells between its patches.

use super::Rule;
use super::layers::{Layers, Plan};
use super::patches::{MOSTLY, Patches, net};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, EdgeUse};

/// Cells that hold less than this share of the volume as given have leaked, where faces cross near their edges.
const LEAKED: f64 = 0.25;

/// Faces that coincide may be put in an order that mixes up their bodies, so this many orders are tried.
const ORDERS: u64 = 16;

/// A cluster that is not believed.
struct Doubted<'a> {
    members: &'a [u32],
    least_volume: f64,
}

/// The layers of all clusters and, by patch, how often its whole cluster is given.
pub(super) fn layers(surface: &Surface, patches: &Patches, rule: Rule) -> (Layers, Vec<u32>) {
    let (count, (mut clusters, seams)) = (patches.list.len(), clusters(patches));
    let (mut plans, mut repeats, mut senses) = (vec![Plan::default(); count], vec![1; count], vec![0; count]);
    let (clusters, mut doubted) = (clusters.components(), Vec::new());
    for members in clusters.iter().filter(|members| !members.is_empty()) {
        let (times, volume) = plan_as_given(patches, members, &mut plans);
        let [whole, torn] =
            [0, 1].map(|k| members.iter().map(|&patch| seams[patch as usize][k]).sum::<u32>());
        let sense = if rule == Rule::Winding && whole > 3 * torn { volume.signum() as i32 } else { 0 };
        members.iter().for_each(|&patch| (repeats[patch as usize], senses[patch as usize]) = (times, sense));
        if torn > 0 || members.iter().all(|&patch| net(plans[patch as usize].copies) == 0) {
            doubted.push(Doubted { members, least_volume: LEAKED * volume.abs() });
        } else if rule == Rule::Nesting && members.len() > 1 {
            doubted.push(Doubted { members, least_volume: (1.0 - 1e-9) * volume.abs() });
        }
    }
    let outsides = plan_outsides(surface, patches, doubted, &senses, &mut plans);
    let mut layers = Layers::new(surface, patches, &plans, false);
    let mixed_up = patches_in_doubt(&mut layers, count);
    let mixed_up =
        Vec::from_iter(clusters.iter().filter(|members| members.iter().any(|&it| mixed_up[it as usize])));
    if !mixed_up.is_empty() {
        plan_orders(surface, patches, mixed_up, &mut plans);
        layers = Layers::new(surface, patches, &plans, false);
    }
    outsides.into_iter().for_each(|(members, is_flush)| layers.unite(members, is_flush));
    (layers, repeats)
}

/// Also counts, by their first patches, the seams of three faces or more that the given winding closes, and those
/// that it leaves open although no face is missing, or that it closes only by chance.
fn clusters(patches: &Patches) -> (DisjointSets, Vec<[u32; 2]>) {
    let (mut clusters, mut seams) = (DisjointSets::new(patches.list.len()), vec![[0; 2]; patches.list.len()]);
    for seam in patches.seams() {
        let first = patches.patch(&seam[0]);
        seam.iter().for_each(|of| clusters.join(first as u32, patches.patch(of) as u32, 1));
        let flow = |of: &EdgeUse| i32::from(patches.flow(of)) * net(patches.list[patches.patch(of)].copies);
        if seam.len() > 2 && !patches.is_at_boundary(&seam[0]) {
            let is_mixed = seam.iter().any(|of| patches.list[patches.patch(of)].is_mixed());
            seams[first][usize::from(is_mixed || seam.iter().map(flow).sum::<i32>() != 0)] += 1;
        }
    }
    (clusters, seams)
}

/// Copies of a whole cluster count once. Returns their number, and the signed volume of one.
fn plan_as_given(patches: &Patches, cluster: &[u32], plans: &mut [Plan]) -> (u32, f64) {
    let given = |patch: u32| patches.list[patch as usize].copies;
    if let &[patch] = cluster {
        plans[patch as usize].copies = [1, 0];
        return (given(patch)[0].max(given(patch)[1]), patches.list[patch as usize].moments.volume());
    }
    let times = cluster.iter().flat_map(|&patch| given(patch)).fold(0, common_divisor);
    let once = |patch: u32| given(patch).map(|copies| copies / times);
    let volume = patches.moments(cluster.iter().map(|&patch| (patch, net(once(patch))))).volume();
    for &patch in cluster {
        plans[patch as usize] = Plan { copies: once(patch), is_inside_out: volume < 0.0, order: 0 };
    }
    (times, volume)
}

fn patches_in_doubt(layers: &mut Layers, count: usize) -> Vec<bool> {
    let mut is_in_doubt = vec![false; count];
    layers
        .in_doubt()
        .into_iter()
        .for_each(|set| is_in_doubt[layers.list[set as usize].patch as usize] = true);
    is_in_doubt
}

/// Gives each cluster the first order that keeps its bodies apart, or else that in which they cancel least.
fn plan_orders(surface: &Surface, patches: &Patches, clusters: Vec<&[u32]>, plans: &mut [Plan]) {
    let mut clusters = Vec::from_iter(clusters.into_iter().map(|members| (members, 0.0)));
    for order in 0..ORDERS {
        if clusters.is_empty() {
            break;
        }
        let (mut trial, mut volumes) = (vec![Plan::default(); plans.len()], vec![0.0; plans.len()]);
        for patch in clusters.iter().flat_map(|it| it.0).map(|&patch| patch as usize) {
            trial[patch] = Plan { order, ..plans[patch] };
        }
        let mut layers = Layers::new(surface, patches, &trial, false);
        for (_, shell) in layers.by_set() {
            volumes[shell[0].0 as usize] += patches.moments(shell.iter().copied()).volume().abs();
        }
        let is_in_doubt = patches_in_doubt(&mut layers, plans.len());
        clusters.retain_mut(|(members, best)| {
            let volume: f64 = members.iter().map(|&patch| volumes[patch as usize]).sum();
            let is_mixed_up = members.iter().any(|&patch| is_in_doubt[patch as usize]);
            if !is_mixed_up || volume > *best {
                members.iter().for_each(|&patch| plans[patch as usize].order = order);
                *best = volume;
            }
            is_mixed_up
        });
    }
}

/// Plans the outside of each cluster's cells, unless they leak. Returns those clusters, each with whether some of its
/// faces coincide.
fn plan_outsides<'a>(
    surface: &Surface,
    patches: &Patches,
    mut doubted: Vec<Doubted<'a>>,
    senses: &[i32],
    plans: &mut [Plan],
) -> Vec<(&'a [u32], bool)> {
    let mut planned = Vec::new();
    for order in 0..ORDERS {
        if doubted.is_empty() {
            break;
        }
        let (signs, is_flush) = outside_of_cells(surface, patches, &doubted, senses, order);
        doubted.retain_mut(|Doubted { members, least_volume }| {
            let signed = members.iter().map(|&patch| (patch, signs[patch as usize]));
            let volume = patches.moments(signed.clone()).volume();
            let is_flush = members.iter().any(|&patch| is_flush[patch as usize]);
            if volume >= *least_volume {
                for (patch, sign) in signed {
                    plans[patch as usize] =
                        Plan { copies: [sign > 0, sign < 0].map(u32::from), ..Plan::default() };
                }
                *least_volume = volume * (1.0 + 1e-9);
                planned.push((*members, is_flush));
            }
            is_flush
        });
    }
    planned
}

/// By patch, its sign on the outside of the cells, and whether it lies on another.
///
/// With a layer for either side of each patch, the sets of layers are the cells. Each wound outwards, and the outer
/// one included, they add up to twice the outside. A cell is a void if its walls are wound into it, in a cluster whose
/// winding has a sense because it nearly closes.
fn outside_of_cells(
    surface: &Surface,
    patches: &Patches,
    clusters: &[Doubted],
    senses: &[i32],
    order: u64,
) -> (Vec<i32>, Vec<bool>) {
    let count = patches.list.len();
    let (mut plans, mut sums) = (vec![Plan::default(); count], vec![0; count]);
    let both_sides = Plan { copies: [1, 1], is_inside_out: false, order };
    clusters.iter().flat_map(|it| it.members).for_each(|&patch| plans[patch as usize] = both_sides);
    let mut layers = Layers::new(surface, patches, &plans, true);
    for (_, cell) in layers.by_set() {
        let (moments, sense) = (patches.moments(cell.iter().copied()), senses[cell[0].0 as usize]);
        let given =
            |&(patch, sign): &(u32, i32)| f64::from(sign * sense) * patches.list[patch as usize].agreement;
        let is_void = cell.iter().map(given).sum::<f64>() < -MOSTLY * moments.area;
        let turn = match moments.volume() {
            0.0 => cell[0].1,
            volume => 1 - 2 * i32::from(volume < 0.0 || is_void),
        };
        cell.iter().for_each(|&(patch, sign)| sums[patch as usize] += sign * turn);
    }
    let mut is_flush = vec![false; count];
    layers.flush.iter().for_each(|pair| is_flush[layers.list[pair[0] as usize].patch as usize] = true);
    (sums.into_iter().map(|sum: i32| sum / 2).collect(), is_flush)
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
