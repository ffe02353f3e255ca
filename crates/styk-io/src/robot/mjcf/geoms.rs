//! The shape of a geom, as MuJoCo collides it.

use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine3, DVec3};
use styk::{Mesh, Shape};
use styk_robot::Geometry;

use super::defaults::{Attributes, Defaults, MAIN};
use super::{Settings, first_file, poses, within};
use crate::error::Fault;
use crate::limits::ROBOT_TRIANGLES;
use crate::robot::document::Document;
use crate::robot::element::Element;
use crate::robot::folder_of;
use crate::text::quoted;
use crate::{Cause, MeshData};

/// A link cannot be unbounded, so a plane is the top of a cube with this half-extent in metres.
pub(super) const PLANE_REACH: f64 = 1000.0;

pub(super) struct Geoms<'a> {
    document: &'a Document,
    settings: &'a Settings,
    defaults: &'a Defaults<'a>,
    assets: HashMap<String, Element<'a>>,
    hulls: HashMap<String, Vec<[f64; 3]>>,
    points: u64,
}

impl<'a> Geoms<'a> {
    pub fn new(
        root: Element<'a>,
        document: &'a Document,
        settings: &'a Settings,
        defaults: &'a Defaults<'a>,
    ) -> Result<Self, Fault> {
        let mut assets = HashMap::new();
        for mesh in within(root, "asset", "mesh") {
            let file = mesh.get("file")?.unwrap_or_default().replace('\\', "/");
            let name = mesh
                .get("name")?
                .unwrap_or_else(|| Path::new(&file).file_stem().unwrap_or_default().display().to_string());
            if assets.insert(name.clone(), mesh).is_some() {
                return Err(mesh.invalid(format_args!("repeats the name {}", quoted(name.as_bytes()))));
            }
        }
        Ok(Self { document, settings, defaults, assets, hulls: HashMap::new(), points: 0 })
    }

    /// With its pose in the element around it.
    pub fn shape(&mut self, geom: Element, attributes: &Attributes) -> Result<(Geometry, DAffine3), Fault> {
        let kind = attributes.get("type")?.unwrap_or("sphere".into());
        let (mut pose, mut size) = (poses::pose(attributes, self.settings)?, attributes.size);
        if let Some(ends) = attributes.numbers::<6>("fromto")? {
            let [from, to] = [&ends[..3], &ends[3..]].map(DVec3::from_slice);
            let half = 0.5 * from.distance(to);
            size = match &*kind {
                "capsule" | "cylinder" => [size[0], half, 0.0],
                "box" | "ellipsoid" => [size[0], size[0], half],
                _ => {
                    return Err(
                        geom.invalid("has `fromto`, which needs a capsule, cylinder, box or ellipsoid")
                    );
                }
            };
            pose = DAffine3::from_rotation_translation(poses::z_to(from - to), from.midpoint(to));
        }
        let [radius, half_height, _] = size;
        let (geometry, sizes) = match (&*kind, attributes.get("mesh")?.filter(|it| !it.is_empty())) {
            ("mesh", Some(name)) if self.settings.keeps_triangles => (self.solid(&name, geom)?, 0),
            ("mesh", Some(name)) => (Geometry::Hull { points: self.hull(&name, geom)? }, 0),
            ("mesh", None) => return Err(geom.lacks("attribute", "mesh")),
            (_, Some(_)) => {
                let advice = "give the geom its own size, or the type `mesh`";
                return Err(geom.fault(Cause::feature("fitting a shape to a mesh", advice)));
            }
            ("sphere", _) => (Geometry::Sphere { radius }, 1),
            ("capsule", _) => (Geometry::Capsule { radius, half_height }, 2),
            ("cylinder", _) => (Geometry::Cylinder { radius, half_height }, 2),
            ("box", _) => (Geometry::Box { half_extents: size }, 3),
            ("ellipsoid", _) => (Geometry::Ellipsoid { radii: size }, 3),
            ("plane", _) => {
                pose *= DAffine3::from_translation(DVec3::NEG_Z * PLANE_REACH);
                (Geometry::Box { half_extents: [PLANE_REACH; 3] }, 0)
            }
            _ => {
                let name = format!("a geom of the type {}", quoted(kind.as_bytes()));
                return Err(geom.fault(Cause::feature(name, "remove it, and add it as an obstacle")));
            }
        };
        match size[..sizes].iter().all(|&size| size > 0.0) {
            true => Ok((geometry, pose)),
            false => Err(geom.invalid(format_args!("needs {sizes} positive numbers as its `size`"))),
        }
    }

    /// The triangles of a mesh's file. A mesh that is a list of vertices is its hull.
    fn solid(&mut self, name: &str, geom: Element) -> Result<Geometry, Fault> {
        let points = self.hull(name, geom)?;
        let (vertices, triangles) = self.vertices(self.assets[name])?;
        if triangles.is_empty() {
            return Ok(Geometry::Hull { points });
        }
        let mesh = Mesh::new(vertices.iter().map(DVec3::to_array).collect(), triangles);
        geom.check(mesh.map(Geometry::Mesh).map_err(Cause::invalid))
    }

    /// MuJoCo collides the convex hull of a mesh.
    fn hull(&mut self, name: &str, geom: Element) -> Result<Vec<[f64; 3]>, Fault> {
        if !self.hulls.contains_key(name) {
            let unknown =
                || geom.invalid(format_args!("has the mesh {}, which is no asset", quoted(name.as_bytes())));
            let mesh = *self.assets.get(name).ok_or_else(unknown)?;
            let (vertices, _) = self.vertices(mesh)?;
            self.points += vertices.len() as u64;
            let hull = mesh.check(Shape::hull(vertices).map_err(Cause::invalid))?;
            self.hulls.insert(name.into(), hull.polytope().map(|it| it.vertices).unwrap_or_default());
        }
        self.points += self.hulls[name].len() as u64;
        geom.check(ROBOT_TRIANGLES.check(self.points))?;
        Ok(self.hulls[name].clone())
    }

    /// With the triangles, if it has a file.
    fn vertices(&self, mesh: Element<'a>) -> Result<(Vec<DVec3>, Vec<[u32; 3]>), Fault> {
        if let Some(plugin) = mesh.children().next() {
            return Err(super::unsupported(plugin));
        }
        let scale = DVec3::from(self.defaults.of(mesh, MAIN)?.numbers("scale")?.unwrap_or([1.0; 3]));
        let shift = DVec3::from(mesh.numbers("refpos")?.unwrap_or_default());
        let turn = poses::quaternion(mesh.numbers("refquat")?.unwrap_or([1.0, 0.0, 0.0, 0.0])).conjugate();
        let (vertices, triangles) = match mesh.get("file")? {
            Some(file) => mesh
                .check(self.read_file(&file.replace('\\', "/"), mesh))
                .map(|it| (it.vertices, it.triangles))?,
            None => match mesh.list("vertex")?.as_chunks() {
                (vertices, []) => (vertices.to_vec(), Vec::new()),
                _ => return Err(mesh.invalid("needs three numbers for each `vertex`")),
            },
        };
        Ok((
            vertices.into_iter().map(|vertex| turn * (DVec3::from(vertex) - shift) * scale).collect(),
            triangles,
        ))
    }

    fn read_file(&self, name: &str, mesh: Element) -> Result<MeshData, Cause> {
        let name = name.rsplit('/').next().filter(|_| self.settings.strips_paths).unwrap_or(name);
        let usual = folder_of(&self.document.path).join(&self.settings.mesh_folder);
        let path = first_file(
            name,
            [&usual, folder_of(self.document.file_of(mesh))].map(|folder| folder.join(name)),
        )?;
        crate::read_mesh(path).map_err(|error| Cause::Included(Box::new(error)))
    }
}
