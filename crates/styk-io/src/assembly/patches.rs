//! Joins open parts into the bodies whose faces they are. Exporters split a solid by its faces or its materials, and
//! such patches enclose nothing on their own.

use std::collections::HashSet;

use rayon::prelude::*;
use styk::{Mesh, MeshBody, MeshReport, Pose};

use super::Assembly;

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
    /// The open parts that are faces of bodies that overlap, where it cannot be told whose faces are whose. They are
    /// left as they are, so a check may miss a clash between those bodies.
    pub unjoined: Vec<String>,
}

impl Assembly {
    /// As [`Self::meshes`], but each body that several open parts make together is one part, in the place of the first.
    ///
    /// Instances are left apart, since their copies could dwarf the file. So are the elements of an IFC file.
    pub fn joined(&self, scale: f64) -> Result<Joined, styk::Error> {
        let (meshes, mut uses) = (self.meshes(scale)?, vec![0_usize; self.geometries.len()]);
        self.parts.iter().for_each(|part| uses[part.geometry] += 1);
        let may_join = |&part: &usize| {
            let is_loose = uses[self.parts[part].geometry] == 1 && self.parts[part].class.is_none();
            meshes.len() > 1 && is_loose && may_be_faces(&meshes[part].0)
        };
        let members = Vec::from_par_iter((0..meshes.len()).into_par_iter().filter(may_join));
        let names = self.parts.iter().map(|part| part.name.clone()).collect();
        let parts = Joined {
            names,
            parts: (0..meshes.len()).collect(),
            meshes,
            voids: Vec::new(),
            unjoined: Vec::new(),
        };
        if members.len() < 2 || members.iter().all(|&part| parts.meshes[part].0.report().closed) {
            return Ok(parts);
        }
        Faces::new(&parts, members)?.join(parts)
    }
}

/// Whether it has holes, or is wound inwards as a void is. A part that is only cracked is a solid already.
fn may_be_faces(mesh: &Mesh) -> bool {
    let report = mesh.report();
    let unwound = report.collapsed_triangles + report.repeated_triangles;
    !is_sealed(report) || report.reversed_triangles + unwound == mesh.triangles().len()
}

fn is_sealed(report: MeshReport) -> bool {
    report.hole_edges == 0 && report.sheet_triangles == 0
}

/// The parts that may be faces, in place and as one mesh.
struct Faces {
    mesh: Mesh,
    parts: Vec<usize>,
    /// The first triangle of each.
    starts: Vec<u32>,
}

impl Faces {
    fn new(all: &Joined, parts: Vec<usize>) -> Result<Self, styk::Error> {
        let (mut vertices, mut triangles, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        let mut runs = Vec::new();
        for (mesh, pose) in parts.iter().map(|&part| &all.meshes[part]) {
            let (first, start) = (vertices.len() as u32, triangles.len() as u32);
            starts.push(start);
            for (run, surface) in mesh.true_surfaces() {
                runs.push((
                    start + run.start..start + run.end,
                    surface.moved(&|point| pose.transform(point)),
                ));
            }
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| first + corner)));
            vertices.extend(mesh.vertices().iter().map(|&vertex| pose.transform(vertex)));
        }
        Ok(Self { mesh: Mesh::new(vertices, triangles)?.with_true_surfaces(runs)?, parts, starts })
    }

    fn part_of(&self, triangle: u32) -> usize {
        self.parts[self.starts.partition_point(|&start| start <= triangle) - 1]
    }

    /// In order.
    fn parts_of(&self, triangles: &[u32]) -> Vec<usize> {
        let mut parts = Vec::from_iter(triangles.iter().map(|&triangle| self.part_of(triangle)));
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// The first part and the name of a body's outer shell, and the names of its voids that are parts of their own.
    fn names_of(&self, body: &MeshBody, names: &[String]) -> (usize, String, Vec<String>) {
        let name = |parts: &[usize]| match parts.len() - 1 {
            0 => names[parts[0]].clone(),
            more => format!("{} and {more} more", names[parts[0]]),
        };
        let hollow = HashSet::<_>::from_iter(body.voids.iter().flatten());
        let outer =
            self.parts_of(&Vec::from_iter(body.triangles.iter().copied().filter(|it| !hollow.contains(it))));
        let outer = if outer.is_empty() { self.parts_of(&body.triangles) } else { outer };
        let voids = body.voids.iter().map(|void| self.parts_of(void));
        let voids = voids.filter(|void| outer.binary_search(&void[0]).is_err());
        (outer[0], name(&outer), voids.map(|void| name(&void)).collect())
    }

    /// A part keeps its name for those of its triangles that are in no joined body.
    fn join(&self, given: Joined) -> Result<Joined, styk::Error> {
        let Joined { names, meshes, mut voids, mut unjoined, .. } = given;
        let (mut bodies, mut rests) = (Vec::new(), vec![Vec::new(); names.len()]);
        let (mut is_drawn_on, mut is_in_doubt) = (vec![false; names.len()], vec![false; names.len()]);
        let mut taken = HashSet::<_>::from_iter(names.iter().cloned());
        for body in self.mesh.bodies_of_groups(&self.starts)? {
            let parts = self.parts_of(&body.triangles);
            parts.iter().for_each(|&part| is_in_doubt[part] |= body.is_in_doubt && parts.len() > 1);
            if parts.len() > 1 && is_worth_joining(&body, parts.iter().map(|&part| &meshes[part].0)) {
                let (first, mut name, own_voids) = self.names_of(&body, &names);
                while !taken.insert(name.clone()) {
                    name.push('+');
                }
                parts.iter().for_each(|&part| is_drawn_on[part] = true);
                voids.extend(own_voids);
                bodies.push((first, name, (body.mesh, Pose::IDENTITY)));
            } else {
                body.triangles.iter().for_each(|&it| rests[self.part_of(it)].push((it, false)));
            }
        }

        for (part, ((name, whole), rest)) in names.into_iter().zip(meshes).zip(rests).enumerate() {
            unjoined.extend(is_in_doubt[part].then(|| name.clone()));
            if !is_drawn_on[part] {
                bodies.push((part, name, whole));
            } else if !rest.is_empty() {
                bodies.push((part, name, (self.mesh.selected(&rest)?, Pose::IDENTITY)));
            }
        }
        bodies.sort_by_key(|body| body.0);
        let parts = bodies.iter().map(|body| body.0).collect();
        let (names, meshes) = bodies.into_iter().map(|(_, name, body)| (name, body)).unzip();
        Ok(Joined { names, meshes, parts, voids, unjoined })
    }
}

/// Whether joining closes the parts' holes, or gives a sheet an inside. Pipes that are laid end to end stay apart.
fn is_worth_joining<'a>(body: &MeshBody, mut parts: impl Iterator<Item = &'a Mesh>) -> bool {
    let report = body.mesh.report();
    let is_solid = !body.is_in_doubt && report.sheet_triangles == 0;
    is_solid && (is_sealed(report) || parts.any(|part| part.report().sheet_triangles > 0))
}
