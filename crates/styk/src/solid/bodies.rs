//! The bodies of a mesh, as lists of triangles.

use super::Rule;
use super::shells::{Shell, Shells};
use crate::mesh::Surface;
use crate::topology::Edges;

/// A shell with its voids, or all the sheets.
#[derive(Default)]
pub(crate) struct BodyTriangles {
    /// Each with whether it must be reversed to face away from the material.
    pub triangles: Vec<(u32, bool)>,
    /// One triangle of each void.
    pub voids: Vec<u32>,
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
        body.voids.extend(shell.holder.map(|_| own[0].0));
        body.is_in_doubt |= shell.is_in_doubt && !shell.is_sheet;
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

/// A holder that is smaller than its void may itself be a void.
fn outermost(shells: &[Shell], at: usize) -> usize {
    let holders = std::iter::successors(Some(at), |&at| shells[at].holder);
    holders.take(shells.len()).last().unwrap_or(at)
}
