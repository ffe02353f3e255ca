//! The preparation of a solid, from triangles as they come.

use std::sync::OnceLock;

use super::dipoles::Dipoles;
use super::lattice::Lattice;
use super::nesting::{Shell, hollow_out};
use super::patches::Patches;
use super::rim::Rim;
use super::{MeshReport, walls};
use crate::math::Vec3;
use crate::mesh::Surface;
use crate::topology::Edges;

/// Up to this many edges, a sum over the rim is quicker than a walk over dipoles.
const SHORT_RIM: usize = 128;

pub(super) struct Interior {
    /// 1 if a triangle faces away from the material, -1 if towards it, 0 if it bounds none.
    pub weights: Vec<i8>,
    pub rim: Rim,
    /// If the rim is long: the open patches as dipoles, and the weights of the closed ones alone.
    pub estimate: Option<(Dipoles, Vec<i8>)>,
    pub report: MeshReport,
    /// Built by the first query for a signed distance.
    pub lattice: OnceLock<Option<Lattice>>,
}

impl Interior {
    pub fn new(surface: &Surface) -> Self {
        let edges = Edges::new(&surface.vertices, &surface.triangles);
        let mut patches = Patches::new(&edges, surface.triangles.len());
        walls::remove(surface, &edges, &mut patches);
        let names = patches.names.clone();
        let mut counted = edges.kept.clone();
        counted.retain(|&triangle| patches.weights[triangle as usize] != 0);
        counted.sort_by_key(|&triangle| names[triangle as usize]);
        let same_patch = |&a: &u32, &b: &u32| names[a as usize] == names[b as usize];
        patches.face_outwards(surface, counted.chunk_by(same_patch));

        let unmatched = unmatched_edges(&edges, &patches);
        let ends = |edge: &[u32; 2]| edge.map(|vertex| Vec3::from(surface.vertices[vertex as usize]));
        let rim = Rim::new(unmatched.iter().map(ends).collect());
        let (open, closed): (Vec<u32>, Vec<u32>) =
            counted.iter().partition(|&&triangle| patches.is_open[names[triangle as usize] as usize]);
        let mut weights = patches.weights;
        let dipoles = (unmatched.len() > SHORT_RIM).then(|| Dipoles::new(surface, &open, &weights));

        let mut shells =
            Vec::from_iter(closed.chunk_by(same_patch).map(|all| Shell::new(surface, all, None)));
        let count = shells.len();
        shells.extend((!open.is_empty()).then(|| Shell::new(surface, &open, Some((&rim, dipoles.as_ref())))));
        let cavities = hollow_out(shells, surface, &mut weights);
        edges.share_out(&mut weights);

        let (closed, open_edge) = (unmatched.is_empty(), unmatched.first().copied());
        let report =
            MeshReport { closed, open_edge, shells: count, cavities, ..MeshReport::of(&edges, &weights) };
        let estimate = dipoles.map(|dipoles| (dipoles, without(&weights, &open)));
        Self { weights, rim, estimate, report, lattice: OnceLock::new() }
    }

    pub fn memory_bytes(&self) -> usize {
        let estimate = self.estimate.as_ref().map_or(0, |(dipoles, own)| dipoles.memory_bytes() + own.len());
        let lattice = self.lattice.get().and_then(Option::as_ref).map_or(0, Lattice::memory_bytes);
        size_of::<Self>() + self.weights.len() + self.rim.memory_bytes() + estimate + lattice
    }
}

fn unmatched_edges(edges: &Edges, patches: &Patches) -> Vec<[u32; 2]> {
    let unmatched = edges.iter().flat_map(|edge| {
        let (flow, [a, b]) = (edge.iter().map(|u| patches.flow(u)).sum::<i32>(), edge[0].ends);
        std::iter::repeat_n(if flow > 0 { [a, b] } else { [b, a] }, flow.unsigned_abs() as usize)
    });
    unmatched.collect()
}

fn without(weights: &[i8], triangles: &[u32]) -> Vec<i8> {
    let mut weights = weights.to_vec();
    triangles.iter().for_each(|&triangle| weights[triangle as usize] = 0);
    weights
}
