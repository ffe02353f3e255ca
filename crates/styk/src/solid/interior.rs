//! The preparation of a solid, from triangles as they come.

use std::iter::repeat_n;
use std::sync::OnceLock;

use super::boundary::Boundary;
use super::dipoles::Dipoles;
use super::lattice::LazyLattice;
use super::patches::Patches;
use super::rim::Rim;
use super::shells::Shells;
use super::{MeshReport, Rule};
use crate::math::Vec3;
use crate::mesh::Surface;
use crate::topology::{EdgeUse, Edges};

/// Up to this many edges, a sum over the rim is quicker than a walk over dipoles.
const SHORT_RIM: usize = 512;

pub(super) struct Interior {
    /// What the winding number gains from a triangle's front to its back. It is 0 if it bounds no material.
    pub weights: Vec<i8>,
    pub rim: Rim,
    /// If the rim is long: the open shells as dipoles, and the weights of the closed ones alone.
    pub estimate: Option<(Dipoles, Vec<i8>)>,
    pub report: MeshReport,
    /// The greatest of any shell that has an inside.
    pub openness: Option<f64>,
    pub rule: Rule,
    /// The patch of each triangle, if the mesh is closed and has several.
    pub patches: Option<Vec<u32>>,
    pub lattice: LazyLattice,
    /// Built by the first query for a volume.
    pub boundary: OnceLock<Boundary>,
}

impl Interior {
    pub fn new(surface: &Surface, rule: Rule) -> Self {
        let edges = Edges::new(&surface.vertices, &surface.triangles);
        let shells = Shells::new(surface, &edges, |_| 0, rule);
        let weights = shells.weights(|_| true);
        let unmatched = unmatched_edges(&shells.patches, &weights);
        let ends = |edge: &[u32; 2]| edge.map(|vertex| Vec3::from(surface.vertices[vertex as usize]));
        let rim = Rim::new(unmatched.iter().map(ends).collect());
        let estimate = (unmatched.len() > SHORT_RIM).then(|| {
            let open = shells.weights(|shell| !shell.is_closed);
            (Dipoles::new(surface, open), shells.weights(|shell| shell.is_closed))
        });
        let report = MeshReport::of(&edges, &shells, &weights, unmatched.first().copied());
        let openness = shells.list.iter().filter(|it| !it.is_sheet).map(|it| it.openness).reduce(f64::max);
        let patches = (report.closed && shells.patches.list.len() > 1).then_some(shells.patches.of);
        Self {
            weights,
            rim,
            estimate,
            report,
            openness,
            rule,
            patches,
            lattice: LazyLattice::default(),
            boundary: OnceLock::new(),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let estimate = self.estimate.as_ref().map_or(0, |(dipoles, own)| dipoles.memory_bytes() + own.len());
        let caches = self.lattice.memory_bytes() + self.boundary.get().map_or(0, Boundary::memory_bytes);
        let lists = self.weights.len() + self.patches.as_deref().map_or(0, size_of_val);
        size_of::<Self>() + lists + self.rim.memory_bytes() + estimate + caches
    }
}

fn unmatched_edges(patches: &Patches, weights: &[i8]) -> Vec<[u32; 2]> {
    let flow = |of: &EdgeUse| i32::from(of.sense * weights[of.triangle as usize]);
    let unmatched = patches.seams().flat_map(|seam| {
        let (flow, [a, b]) = (seam.iter().map(flow).sum::<i32>(), seam[0].ends);
        repeat_n(if flow > 0 { [a, b] } else { [b, a] }, flow.unsigned_abs() as usize)
    });
    unmatched.collect()
}
