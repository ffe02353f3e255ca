//! The bodies of a mesh, as lists of triangles.

use super::patches::Patches;
use super::shell_tree::ShellTree;
use super::shells::{Shell, Shells};
use super::{Rule, point_in};
use crate::mesh::Surface;
use crate::topology::Edges;

/// A shell with its voids, or all the sheets.
#[derive(Default)]
pub(crate) struct BodyTriangles {
    /// Each with whether it must be reversed to face away from the material.
    pub triangles: Vec<(u32, bool)>,
    /// Those of each void.
    pub voids: Vec<Vec<u32>>,
    pub is_in_doubt: bool,
}

/// In the order of their first triangles. Faces that several groups have count once for each.
pub(crate) fn bodies(surface: &Surface, group: impl Fn(u32) -> u32 + Copy) -> Vec<BodyTriangles> {
    let edges = Edges::in_groups(&surface.vertices, &surface.triangles, group);
    let Shells { patches, list, .. } = Shells::new(surface, &edges, group, Rule::Winding);
    let triangles = |shell: &Shell| {
        let turn = if shell.is_sheet { 0 } else { shell.sign() };
        let of_patch = |&(patch, sign): &(u32, i32)| {
            let (members, signs) = (patches.members.row(patch), &patches.signs);
            members.iter().map(move |&it| (it, turn * sign * i32::from(signs[it as usize]) < 0))
        };
        Vec::from_iter(shell.patches.iter().flat_map(of_patch))
    };
    // A mesh that lists all its triangles twice has each body once.
    let once = list.iter().map(|shell| shell.repeats).min().unwrap_or(1);
    let (mut bodies, mut copies) =
        (Vec::from_iter((0..=list.len()).map(|_| BodyTriangles::default())), Vec::new());
    for (at, shell) in list.iter().enumerate() {
        let own = triangles(shell);
        let body = &mut bodies[if shell.is_sheet { list.len() } else { outermost(&list, at) }];
        body.voids.extend(shell.holder.map(|_| own.iter().map(|it| it.0).collect()));
        let is_pieced = shell.patches.len() > 1 || group(own[0].0) != group(own[own.len() - 1].0);
        body.is_in_doubt |=
            !shell.is_sheet && (shell.is_in_doubt || is_pieced && overlaps_itself(surface, &patches, shell));
        body.triangles.extend(own);
        copies.extend(
            (1..shell.repeats / once).filter(|_| !shell.is_sheet && shell.holder.is_none()).map(|_| at),
        );
    }
    for at in copies {
        bodies.push(BodyTriangles { triangles: bodies[at].triangles.clone(), ..BodyTriangles::default() });
    }
    bodies.retain(|body| !body.triangles.is_empty());
    bodies.iter_mut().for_each(|body| body.triangles.sort_unstable());
    bodies.sort_by_key(|body| body.triangles[0].0);
    bodies
}

/// Whether it winds twice about a point just behind one of its triangles. Where T-junctions hide that more faces
/// meet, those of two bodies can be joined.
fn overlaps_itself(surface: &Surface, patches: &Patches, shell: &Shell) -> bool {
    const SAMPLES: usize = 128;
    /// As a share of the triangle's size.
    const BEHIND: f64 = 1e-3;
    let (tree, triangles) = (ShellTree::new(surface, patches, shell), shell.triangles(patches));
    triangles.clone().step_by(triangles.count().div_ceil(SAMPLES)).any(|(triangle, sign)| {
        let corners @ [a, b, c] = surface.triangle(triangle);
        let normal = (b - a).cross(c - a) * f64::from(sign);
        let point = point_in(corners) - normal.normalize_or_zero() * (BEHIND * normal.length().sqrt());
        (0..3).all(|axis| tree.turns(point, axis) > 1)
    })
}

/// A holder that is smaller than its void may itself be a void.
fn outermost(shells: &[Shell], at: usize) -> usize {
    let holders = std::iter::successors(Some(at), |&at| shells[at].holder);
    holders.take(shells.len()).last().unwrap_or(at)
}
