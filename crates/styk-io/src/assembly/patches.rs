//! Joins open parts that close each other. Exporters split a solid by its faces or its materials, and
//! such patches enclose nothing on their own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::repeat_n;

use rayon::prelude::*;
use styk::{Mesh, Pose, Scene, Shape};
use styk_kernel::topology::DisjointSets;

use super::{Assembly, Part};

/// The bits of the world coordinates of its two ends, sorted.
type Edge = [[u64; 3]; 2];

/// A part with its name, or `None` once it has been joined to another.
type Named = Option<(String, (Mesh, Pose))>;

/// The parts of an assembly, ready for a [clash check](styk::clash).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Joined {
    /// Unique. A joined part is named after its first patch, as `top and 5 more`.
    pub names: Vec<String>,
    /// One for each name.
    pub meshes: Vec<(Mesh, Pose)>,
    /// For each name, the index in [`Assembly::parts`] of its part, or of its first patch.
    pub parts: Vec<usize>,
    /// The shells that are wound inwards, and were taken for voids of the joined parts around them.
    pub voids: Vec<String>,
}

impl Assembly {
    /// As [`Self::meshes`], but open parts that close each other become one, in the place of the first.
    ///
    /// Instances are left apart, since their copies could dwarf the file. So are the elements of an IFC file.
    pub fn joined(&self, scale: f64) -> Result<Joined, styk::Error> {
        let (meshes, mut uses) = (self.meshes(scale)?, vec![0_usize; self.geometries.len()]);
        self.parts.iter().for_each(|part| uses[part.geometry] += 1);
        let is_loose = |part: &Part| uses[part.geometry] == 1 && part.class.is_none();
        let boundaries = self.parts.par_iter().zip(&meshes).map(|(part, (mesh, pose))| {
            let may_join = meshes.len() > 1 && is_loose(part) && !mesh.report().closed;
            if may_join { boundary_edges(mesh, pose) } else { Vec::new() }
        });
        let mut boundaries: Vec<_> = boundaries.collect();
        let mut names = HashSet::<_>::from_iter(self.parts.iter().map(|part| part.name.clone()));
        let named =
            self.parts.iter().zip(&meshes).map(|(part, mesh)| Some((part.name.clone(), mesh.clone())));
        let (mut parts, mut solids) = (Vec::from_iter(named), Vec::new());
        for linking in [Linking::Manifold, Linking::NonManifold] {
            for members in connected_components(&boundaries, linking) {
                let whole = union(members.iter().map(|&member| &meshes[member]))?;
                if is_one_solid(&whole, members.iter().map(|&member| &meshes[member].0))? {
                    solids.push(members[0]);
                    members
                        .iter()
                        .for_each(|&member| (parts[member], boundaries[member]) = (None, Vec::new()));
                    let mut name = format!("{} and {} more", self.parts[members[0]].name, members.len() - 1);
                    while !names.insert(name.clone()) {
                        name.push('+');
                    }
                    parts[members[0]] = Some((name, (whole, Pose::IDENTITY)));
                }
            }
        }
        let voids = attach_voids(&mut parts, &solids, |part| is_loose(&self.parts[part]))?;
        let kept = (0..parts.len()).filter(|&part| parts[part].is_some()).collect();
        let (names, meshes) = parts.into_iter().flatten().unzip();
        Ok(Joined { names, meshes, parts: kept, voids })
    }
}

/// Which boundary edges link the parts that share them. The safer rule is tried first.
#[derive(Clone, Copy)]
enum Linking {
    /// Those that exactly two parts share.
    Manifold,
    /// Also those that more parts share, where solids touch. A file lists one solid's patches together, so an
    /// even number of parts is paired in order. An odd number means a face common to two solids, and all are linked.
    NonManifold,
}

impl Linking {
    fn linked(self, owners: &[usize]) -> std::slice::Chunks<'_, usize> {
        owners.chunks(match (self, owners.len()) {
            (Self::Manifold, 3..) => 1,
            (Self::NonManifold, count) if count % 2 == 1 => count,
            _ => 2,
        })
    }
}

/// The sets of two or more linked parts, each in order.
fn connected_components(boundaries: &[Vec<Edge>], linking: Linking) -> Vec<Vec<usize>> {
    let mut owners = BTreeMap::<Edge, Vec<usize>>::new();
    for (part, edges) in boundaries.iter().enumerate() {
        edges.iter().for_each(|&edge| owners.entry(edge).or_default().push(part));
    }
    let mut sets = DisjointSets::new(boundaries.len());
    for pair in owners.values().flat_map(|owners| linking.linked(owners)).flat_map(|parts| parts.windows(2)) {
        sets.join(pair[0] as u32, pair[1] as u32, 1);
    }
    let members = |set: &[u32]| set.iter().map(|&part| part as usize).collect();
    sets.components().iter().filter(|set| set.len() > 1).map(members).collect()
}

/// Patches of two bodies that overlap can close each other too, and their clash would then go unseen. They
/// would not make a manifold, consistently wound shell, and some of their triangles would cross.
fn is_one_solid<'a>(
    whole: &Mesh,
    patches: impl Iterator<Item = &'a Mesh> + Clone,
) -> Result<bool, styk::Error> {
    let report = whole.report();
    let own_repeats: usize = patches.clone().map(|mesh| mesh.report().repeated_triangles).sum();
    let is_manifold = report.non_manifold_edges == 0 && report.repeated_triangles == own_repeats;
    if !report.closed || is_manifold && (report.reversed_triangles == 0 || is_void(whole)) {
        return Ok(report.closed);
    }
    let owners = patches.enumerate().flat_map(|(patch, mesh)| repeat_n(patch, mesh.triangles().len()));
    let (owners, pairs) = (Vec::from_iter(owners), super::self_pairs(whole.vertices(), whole.triangles())?);
    Ok(pairs.is_some_and(|pairs| pairs.iter().all(|&[a, b]| owners[a as usize] == owners[b as usize])))
}

/// Whether it is closed and wound inwards.
fn is_void(mesh: &Mesh) -> bool {
    let report = mesh.report();
    let unwound = report.collapsed_triangles + report.repeated_triangles;
    report.closed && report.reversed_triangles + unwound == mesh.triangles().len()
}

/// The faces round a void share no edge with the rest of their solid. They go to the smallest of the joined
/// `solids` that contains them. Returns the names of those voids.
fn attach_voids(
    parts: &mut [Named],
    solids: &[usize],
    may_join: impl Fn(usize) -> bool,
) -> Result<Vec<String>, styk::Error> {
    let body = |part: usize| parts[part].as_ref().map(|(_, body)| body);
    let (mut scene, mut holders, point) = (Scene::new(), Vec::new(), Shape::point());
    for (part, (mesh, pose)) in solids.iter().filter_map(|&part| Some((part, body(part)?))) {
        if let Some(volume) = mesh.volume().filter(|_| !is_void(mesh)) {
            scene.insert(mesh.clone().solid(), *pose)?;
            holders.push((volume, part));
        }
    }
    let mut voids = BTreeMap::<usize, Vec<usize>>::new();
    for part in (0..parts.len()).filter(|&part| !holders.is_empty() && may_join(part)) {
        let Some((mesh, pose)) = body(part).filter(|(mesh, _)| is_void(mesh)) else { continue };
        let corner = Pose::at(pose.transform(mesh.vertices()[mesh.triangles()[0][0] as usize]))?;
        let around = scene.intersecting(point.at(corner)).into_iter().map(|id| holders[id.index()]);
        if let Some((_, holder)) = around.min_by(|a, b| a.0.total_cmp(&b.0)) {
            voids.entry(holder).or_default().push(part);
        }
    }
    let mut names = Vec::new();
    for (holder, voids) in voids {
        let bodies = [holder].into_iter().chain(voids.iter().copied());
        let whole = union(bodies.filter_map(|part| parts[part].as_ref().map(|(_, body)| body)))?;
        if let Some((_, body)) = parts[holder].as_mut().filter(|_| whole.report().cavities == voids.len()) {
            *body = (whole, Pose::IDENTITY);
            names.extend(voids.into_iter().filter_map(|part| Some(parts[part].take()?.0)));
        }
    }
    Ok(names)
}

fn union<'a>(patches: impl Iterator<Item = &'a (Mesh, Pose)>) -> Result<Mesh, styk::Error> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, pose) in patches {
        let first = vertices.len() as u32;
        triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| first + corner)));
        vertices.extend(mesh.vertices().iter().map(|&vertex| pose.transform(vertex)));
    }
    Mesh::new(vertices, triangles)
}

/// The edges that only one triangle uses, in any order.
fn boundary_edges(mesh: &Mesh, pose: &Pose) -> Vec<Edge> {
    let place = |corner: u32| pose.transform(mesh.vertices()[corner as usize]).map(|x| (x + 0.0).to_bits());
    let mut uses = HashMap::<Edge, usize>::new();
    for [a, b, c] in mesh.triangles().iter().map(|corners| corners.map(place)) {
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            *uses.entry([from.min(to), from.max(to)]).or_default() += 1;
        }
    }
    uses.into_iter().filter_map(|(edge, count)| (count == 1).then_some(edge)).collect()
}
