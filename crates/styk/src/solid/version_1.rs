//! How open patches face under [`Rule::Nesting`](super::Rule::Nesting). A field file of version 1 leaves the cells
//! near its holes to the mesh, which must answer there as it did when the table was built.

use super::crossings::AxisRay;
use super::patches::Patches;
use super::point_in;
use super::shells::Shell;
use crate::bvh::BoxTree;
use crate::math::{Aabb, max_norm};
use crate::mesh::Surface;

/// How many triangles of a patch are asked which way it faces.
const VOTERS: usize = 32;

/// A free view to infinity says more than the parity of a count.
const FREE_VIEW_VOTES: f64 = 4.0;

/// A ray that crosses this many triangles abstains.
const MOST_CROSSINGS: usize = 32;

/// Turns each open patch by a vote of rays, unless it shares an edge with several others.
pub(super) fn face_open_patches(surface: &Surface, patches: &Patches, shells: &mut [Shell]) {
    if shells.iter().all(|shell| shell.is_closed) {
        return;
    }
    let mut is_on_fan = vec![false; patches.list.len()];
    patches
        .seams()
        .filter(|seam| seam.len() > 2)
        .flatten()
        .for_each(|of| is_on_fan[patches.patch(of)] = true);
    let all = BoxTree::new(patches.members.iter().flatten().map(|&it| (it, Aabb::of(surface.triangle(it)))));
    for shell in shells.iter_mut().filter(|shell| !shell.is_closed) {
        shell.holder = None;
        for (patch, sign) in shell.patches.iter_mut().filter(|it| !is_on_fan[it.0 as usize]) {
            let members = patches.members.row(*patch);
            let vote = |&voter: &u32| f64::from(patches.signs[voter as usize]) * vote(surface, &all, voter);
            let votes: f64 = members.iter().step_by(members.len().div_ceil(VOTERS)).map(vote).sum();
            *sign = if votes < 0.0 { -1 } else { 1 };
        }
    }
}

/// A ray from the outer side of a triangle crosses an even number of others (Takayama and others, "A Simple Method
/// for Correcting Facet Orientations in Polygon Meshes Based on Ray Casting", 2014). The given winding has half a vote.
fn vote(surface: &Surface, all: &BoxTree, voter: u32) -> f64 {
    let [a, b, c] = surface.triangle(voter);
    let (origin, normal) = (point_in([a, b, c]), (b - a).cross(c - a));
    let outside = |ray: AxisRay| {
        let bounds = ray.bounds();
        let others = all.find(|_, node| node.bounds.meets(&bounds)).filter(|&other| other != voter);
        let crossed = others.filter(|&other| ray.crossing(surface.triangle(other)).unwrap_or(0) != 0);
        match crossed.take(MOST_CROSSINGS).count() {
            0 => FREE_VIEW_VOTES,
            MOST_CROSSINGS => 0.5,
            count => f64::from(count % 2 == 0),
        }
    };
    let along = |axis: usize| {
        let [ahead, behind] = [1.0, -1.0].map(|sense| outside(AxisRay::new(origin, axis, sense)));
        normal[axis] * (ahead - behind) + 0.5 * normal[axis].abs()
    };
    (0..3).filter(|&axis| 2.0 * normal[axis].abs() > max_norm(normal)).map(along).sum()
}
