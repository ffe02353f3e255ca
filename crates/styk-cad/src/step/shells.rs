//! Tessellates the faces of a B-rep on shared edges, so that its shells are watertight.
//!
//! `stepmesh::read_step` has one tolerance for a whole file. This gives each face its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec3;
use rayon::prelude::*;
use stepmesh::Options;
use stepmesh::internals::{Brep, Curve, Edge, Face, FaceMesh, Loop, P3, Surface, VRef};
use stepmesh::internals::{discretize_edge, tessellate_face};

use super::tolerances::{self, EDGE_ANGLE, FACE_ANGLE};
use crate::limits::Budget;
use crate::{Error, Mesh, Surfaces, mesh};

type Polylines = HashMap<u64, Vec<P3>>;

/// How often the steps of an edge are halved, to part it from one that it crosses.
const MAX_HALVINGS: u32 = 6;

/// Fewer points than this do not show that an arc is one.
const FEWEST_ON_ARC: usize = 5;

const MAX_FACE_TRIANGLES: usize = 500_000;

/// The mesh of each shell. A solid's shells are closed, and its voids are wound inwards.
pub(crate) fn tessellate(
    brep: &Brep,
    is_solid: bool,
    budget: &Budget,
) -> Result<Vec<(Mesh, Surfaces)>, Error> {
    let faces = Vec::from_iter(brep.shells.iter().flat_map(|shell| &shell.faces));
    let mut mesher = Mesher::new(brep, faces, budget)?;
    let mut meshes = mesher.run()?.into_iter();
    let merged = merged_vertices(brep);
    let mut shells = Vec::new();
    for shell in &brep.shells {
        let merge = |point: DVec3| merged.get(&mesh::key(point)).copied().unwrap_or(point);
        let (mut triangles, mut surfaces) = (Vec::new(), Surfaces::new());
        for (face, mesh) in shell.faces.iter().zip(meshes.by_ref()) {
            let (start, all) = (triangles.len() as u32, corners(&mesh, &mesher.polylines));
            // Welding would drop the others, and so shift the runs.
            triangles.extend(all.map(|it| it.map(merge)).filter(|[a, b, c]| a != b && b != c && c != a));
            let run = start..triangles.len() as u32;
            match face.surface {
                Surface::Plane(_) => surfaces.push((run, None)),
                Surface::Cylinder { .. }
                | Surface::Cone { .. }
                | Surface::Sphere { .. }
                | Surface::Torus { .. } => {
                    surfaces.push((run, Some(face.surface.clone())));
                }
                _ => {}
            }
        }
        let mut mesh = Mesh::welded(triangles);
        if !mesh.is_closed() {
            mesh.wind_alike();
        }
        if is_solid && !(mesh.is_closed() && mesh.volume() != 0.0) {
            return Err(Error::unsupported(format_args!("shell #{} does not close", shell.id)));
        }
        // Exporters disagree on the flags of a void, but its role tells its sense.
        if mesh.is_closed() && (mesh.volume() < 0.0) != (is_solid && shell.void) {
            mesh.reverse();
        }
        shells.push((mesh, surfaces));
    }
    Ok(shells)
}

fn corners(face: &FaceMesh, polylines: &Polylines) -> impl Iterator<Item = [DVec3; 3]> {
    let point = |corner| match corner {
        VRef::Edge { edge, i } => DVec3::from(polylines[&edge][i]),
        VRef::Inner(i) => face.inner[i].into(),
    };
    face.tris.iter().map(move |triangle| triangle.map(point))
}

/// The library takes the two ends of an edge of no length for one point.
fn merged_vertices(brep: &Brep) -> HashMap<[u64; 3], DVec3> {
    let mut merged = HashMap::new();
    for edge in BTreeMap::from_iter(&brep.edges).into_values() {
        let [start, end] = [edge.start, edge.end].map(DVec3::from);
        if start != end && start.distance(end) <= 1e-9 * (1.0 + start.length()) {
            let kept = [start, end].iter().find_map(|&it| merged.get(&mesh::key(it)).copied());
            merged.extend([start, end].map(|it| (mesh::key(it), kept.unwrap_or(start))));
        }
    }
    merged
}

pub(super) fn edges_of(face: &Face) -> impl Iterator<Item = u64> {
    let loops =
        face.loops.iter().filter_map(|it| if let Loop::Edges(edges) = &it.0 { Some(edges) } else { None });
    loops.flatten().map(|&(edge, _)| edge)
}

/// A face of a torus lies within a loop that has a seam. If its flags say otherwise, as OpenCASCADE's do on a rounded
/// bore, the library takes the loop for a hole unless it is called the outer one.
fn as_outer(face: &Face) -> Option<Face> {
    let has_seam = BTreeSet::from_iter(edges_of(face)).len() < edges_of(face).count();
    (matches!(face.surface, Surface::Torus { .. }) && face.loops.len() == 1 && has_seam)
        .then(|| Face { outer: Some(0), ..face.clone() })
}

struct Mesher<'a> {
    brep: &'a Brep,
    faces: Vec<&'a Face>,
    budget: &'a Budget,
    diagonal: f64,
    /// For each face.
    deflections: Vec<f64>,
    /// For each edge, its deflection and how often its steps have been halved.
    steps: BTreeMap<u64, (f64, u32)>,
    polylines: Polylines,
}

impl<'a> Mesher<'a> {
    /// A first, coarse sample of the edges gives the sizes.
    fn new(brep: &'a Brep, faces: Vec<&'a Face>, budget: &'a Budget) -> Result<Self, Error> {
        let mut polylines = Polylines::new();
        for (&id, edge) in BTreeMap::from_iter(&brep.edges) {
            polylines.insert(id, sample(id, edge, f64::MAX, FACE_ANGLE * 3.0, budget)?);
        }
        let diagonal = diagonal(&faces, &polylines);
        if !(diagonal > 0.0 && diagonal.is_finite()) {
            return Err(Error::unsupported("it has no edge that gives its size"));
        }
        let deflections = Vec::from_par_iter(faces.par_iter().map(|face| {
            let boundary = edges_of(face).flat_map(|edge| &polylines[&edge]).map(|&point| point.into());
            tolerances::deflection(face, boundary, diagonal)
        }));
        let mut steps = BTreeMap::new();
        for (face, deflection) in faces.iter().zip(&deflections) {
            // A face cannot refine its edges, so they leave it half of its deflection.
            for edge in edges_of(face) {
                let (least, _) = steps.entry(edge).or_insert((f64::INFINITY, 0));
                *least = (deflection / 2.0).min(*least);
            }
        }
        Ok(Self { brep, faces, budget, diagonal, deflections, steps, polylines })
    }

    /// Where the chords of two close edges cross, the edges are sampled more finely and their faces meshed again.
    fn run(&mut self) -> Result<Vec<FaceMesh>, Error> {
        let mut meshes = vec![FaceMesh::default(); self.faces.len()];
        let mut changed = BTreeSet::from_iter(self.steps.keys().copied());
        let mut pending = Vec::from_iter(0..self.faces.len());
        while !pending.is_empty() {
            self.sample_edges(&std::mem::take(&mut changed))?;
            let results = Vec::from_par_iter(pending.par_iter().map(|&face| self.mesh_face(face)));
            for (&face, result) in pending.iter().zip(results) {
                match result? {
                    Some(mesh) => meshes[face] = mesh,
                    None => changed.extend(edges_of(self.faces[face])),
                }
            }
            self.steps.iter_mut().filter(|(id, _)| changed.contains(id)).for_each(|(_, step)| step.1 += 1);
            let is_changed = |&face: &usize| edges_of(self.faces[face]).any(|edge| changed.contains(&edge));
            pending = (0..self.faces.len()).filter(is_changed).collect();
        }
        Ok(meshes)
    }

    fn sample_edges(&mut self, edges: &BTreeSet<u64>) -> Result<(), Error> {
        for &id in edges {
            let ((deflection, halvings), edge) = (self.steps[&id], &self.brep.edges[&id]);
            let fineness = f64::from(1 << halvings);
            let angle = EDGE_ANGLE.min(widest_step(edge)) / fineness;
            self.polylines
                .insert(id, sample(id, edge, deflection / (fineness * fineness), angle, self.budget)?);
        }
        Ok(())
    }

    /// It gives `None` if finer edges may help. A face whose edges lie off it is given a greater deflection.
    fn mesh_face(&self, number: usize) -> Result<Option<FaceMesh>, Error> {
        let (face, widest) = (self.faces[number], tolerances::widest_gap(self.diagonal));
        let outer = as_outer(face);
        let mut options = Options {
            linear_deflection: self.deflections[number],
            angular_deflection: FACE_ANGLE,
            max_triangles: Some(MAX_FACE_TRIANGLES),
        };
        loop {
            self.budget.spend(0)?;
            match tessellate_face(outer.as_ref().unwrap_or(face), &self.polylines, &options) {
                Ok(mesh) => return self.budget.spend(mesh.tris.len() as u64).map(|()| Some(mesh)),
                Err(stepmesh::Error::Projection { reason, .. }) if reason.contains("crosses") => {
                    let halvings = edges_of(face).map(|edge| self.steps[&edge].1).max();
                    let error = || Error::unsupported(format_args!("face #{}: {reason}", face.id));
                    return halvings.filter(|&most| most < MAX_HALVINGS).map(|_| None).ok_or_else(error);
                }
                Err(stepmesh::Error::Projection { .. }) if options.linear_deflection < widest => {
                    options.linear_deflection = widest.min(3.0 * options.linear_deflection);
                }
                Err(error) => {
                    if matches!(error, stepmesh::Error::TriangleLimit { .. }) {
                        self.budget.spend(MAX_FACE_TRIANGLES as u64)?;
                    }
                    return Err(Error::unsupported(error));
                }
            }
        }
    }
}

fn sample(id: u64, edge: &Edge, deflection: f64, angle: f64, budget: &Budget) -> Result<Vec<P3>, Error> {
    let options = Options { linear_deflection: deflection, angular_deflection: angle, max_triangles: None };
    let points = discretize_edge(edge, &options);
    let points = points.map_err(|error| Error::unsupported(format_args!("edge #{id}: {error}")))?;
    budget.spend(points.len() as u64).map(|()| points)
}

/// The angle that gives a short arc enough points.
fn widest_step(edge: &Edge) -> f64 {
    let Curve::Circle { frame, r } = &edge.curve else { return f64::INFINITY };
    let [start, end, centre, axis] = [edge.start, edge.end, frame.origin, frame.z].map(DVec3::from);
    let is_short_way = ((start - centre).cross(end - centre).dot(axis) > 0.0) == edge.same_sense;
    // The chord is a little shorter than the arc, whose angle need not be exact here.
    let angle = start.distance(end) / r;
    if is_short_way && angle > 1e-4 { angle / (FEWEST_ON_ARC as f64 - 1.5) } else { f64::INFINITY }
}

/// Of the box of the edges. A whole sphere or torus may have none.
fn diagonal(faces: &[&Face], polylines: &Polylines) -> f64 {
    let (low, high) = mesh::bounds(polylines.values().flatten().map(|&point| point.into()));
    let whole = faces.iter().filter(|face| edges_of(face).next().is_none()).map(|face| match face.surface {
        Surface::Sphere { r, .. } => 2.0 * r,
        Surface::Torus { major, minor, .. } => 2.0 * (major + minor),
        _ => 0.0,
    });
    whole.fold((high - low).max(DVec3::ZERO).length(), f64::max)
}
