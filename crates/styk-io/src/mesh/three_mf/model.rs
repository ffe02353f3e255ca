//! One model part of a 3MF package, read as a stream: a tree of its vertices would take several times its size.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use glam::DAffine3;

use super::{Objects, ROOT};
use crate::Cause;
use crate::assembly::Node;
use crate::error::Fault;
use crate::mesh::builder::{Builder, corner};
use crate::text::{Words, quoted, whole_number};
use crate::xml::Element;

const UNITS: &[(&str, f64)] = &[
    ("micron", 1e-6),
    ("millimeter", 1e-3),
    ("centimeter", 1e-2),
    ("inch", 0.0254),
    ("foot", 0.3048),
    ("meter", 1.0),
];

/// Words in the addresses of the extensions that are read, or that leave the meshes as they are.
const HARMLESS_EXTENSIONS: &[&str] = &["/production/", "/material/", "/trianglesets/", "/core/"];

const AS_MESH: &str = "export the model as a plain triangle mesh";

/// The elements that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    File,
    Model,
    Resources,
    Object,
    Mesh,
    Vertices,
    Triangles,
    Components,
    Build,
    Other,
}

pub(super) struct Parser<'a> {
    objects: &'a mut Objects,
    part: usize,
    /// From this part's unit to the root's.
    scale: f64,
    /// The address of each prefix declared so far.
    namespaces: HashMap<String, String>,
    open: Vec<Within>,
    /// The node and the mesh of the open object.
    node: usize,
    mesh: Builder,
}

impl<'a> Parser<'a> {
    pub(super) fn new(objects: &'a mut Objects, part: usize) -> Self {
        Self {
            objects,
            part,
            scale: 1.0,
            namespaces: HashMap::new(),
            open: Vec::new(),
            node: 0,
            mesh: Builder::default(),
        }
    }

    pub(super) fn element(&mut self, tag: &Element, depth: usize) -> Result<(), Fault> {
        self.close_to(depth);
        let inner = self.open(self.open.last().copied().unwrap_or(Within::File), tag)?;
        self.open.push(inner);
        Ok(())
    }

    /// Closes the open elements of this depth and deeper.
    pub(super) fn close_to(&mut self, depth: usize) {
        if self.open.drain(depth..).any(|within| within == Within::Object) {
            let graph = &mut self.objects.graph;
            // Only faces of more than three corners can fail here, so an error says that there are none.
            let mesh = std::mem::take(&mut self.mesh).finish().ok();
            graph.nodes[self.node].geometry = mesh.map(|mesh| graph.add_geometry(mesh));
        }
    }

    fn open(&mut self, within: Within, tag: &Element) -> Result<Within, Fault> {
        let leaf = |()| Within::Other;
        // Plain vertices and triangles are nearly all of a file, and need no prefix.
        let is_plain = tag.prefix().is_none() && matches!(within, Within::Vertices | Within::Triangles);
        if !is_plain && within != Within::Other {
            self.declare_prefixes(tag)?;
        }
        match (within, tag.name()) {
            (
                Within::Object | Within::Mesh,
                name @ ("beamlattice" | "booleanshape" | "displacementmesh" | "levelset" | "mirrormesh"),
            ) => Err(Cause::feature(format!("3MF's `{name}`"), AS_MESH).into()),
            _ if self.is_of_extension(tag) => Ok(Within::Other),
            (Within::Vertices, "vertex") => self.vertex(tag).map(leaf),
            (Within::Triangles, "triangle") => self.triangle(tag).map(leaf),
            (Within::File, "model") => self.model(tag).map(|()| Within::Model),
            (Within::File, name) => Err(Cause::unexpected("`model`", Some(name.as_bytes())).into()),
            (Within::Model, "resources") => Ok(Within::Resources),
            (Within::Model, "build") if self.part == ROOT => Ok(Within::Build),
            (Within::Resources, "object") => self.open_object(tag).map(|()| Within::Object),
            (Within::Object | Within::Mesh, "mesh" | "vertices") if self.mesh.vertex_count() > 0 => {
                Err(Cause::invalid("the object has a second list of vertices").into())
            }
            (Within::Object, "mesh") => Ok(Within::Mesh),
            (Within::Object, "components") => Ok(Within::Components),
            (Within::Mesh, "vertices") => Ok(Within::Vertices),
            (Within::Mesh, "triangles") => Ok(Within::Triangles),
            (Within::Components, "component") | (Within::Build, "item") => {
                self.instance(within, tag).map(leaf)
            }
            _ => Ok(Within::Other),
        }
    }

    fn declare_prefixes(&mut self, tag: &Element) -> Result<(), Fault> {
        for attribute in tag.attributes() {
            let (key, address) = attribute?;
            if let Some(prefix) = key.strip_prefix("xmlns:")
                && *self.namespaces.entry(prefix.into()).or_insert_with(|| address.to_string()) != address
            {
                return Err(Cause::Unsupported("prefixes that stand for two namespaces").into());
            }
        }
        Ok(())
    }

    /// An attribute of the production extension. Another extension's may have the same name.
    fn of_production<'t>(&self, tag: &'t Element, key: &str) -> Result<Option<Cow<'t, str>>, Fault> {
        let is_own = |prefix: &str| self.namespaces.get(prefix).is_none_or(|it| it.contains("/production/"));
        tag.find(|name| match name.split_once(':') {
            Some((prefix, name)) => name == key && prefix != "xmlns" && is_own(prefix),
            None => name == key,
        })
    }

    /// An extension's elements may have the names of the core's.
    fn is_of_extension(&self, tag: &Element) -> bool {
        let address = tag.prefix().and_then(|prefix| self.namespaces.get(prefix));
        address.is_some_and(|address| !address.contains("/core/"))
    }

    fn model(&mut self, tag: &Element) -> Result<(), Fault> {
        check_extensions(tag, &self.namespaces)?;
        let unit = tag.get("unit")?.unwrap_or("millimeter".into());
        let &(_, metres) =
            UNITS.iter().find(|(name, _)| unit.trim().eq_ignore_ascii_case(name)).ok_or_else(|| {
                Cause::unexpected("a unit such as `millimeter` or `inch`", Some(unit.as_bytes()))
            })?;
        if self.part == ROOT {
            self.objects.metres_per_unit = metres;
        }
        self.scale = metres / self.objects.metres_per_unit;
        Ok(())
    }

    fn open_object(&mut self, tag: &Element) -> Result<(), Fault> {
        let id = whole_number(tag.numbers(["id"])?[0])?;
        let resolution = self.of_production(tag, "modelresolution")?;
        let slot = self.objects.slot(self.part, id);
        slot.is_stand_in = resolution.is_some_and(|it| it.trim() != "fullres");
        if std::mem::replace(&mut slot.is_defined, true) {
            return Err(Cause::invalid(format_args!("object {id} is defined twice")).into());
        }
        self.node = slot.node;
        let name = tag.get("name")?.or(tag.get("partnumber")?);
        self.objects.graph.nodes[self.node] = Node::named(&name.unwrap_or_default());
        Ok(())
    }

    fn vertex(&mut self, tag: &Element) -> Result<(), Fault> {
        Ok(self.mesh.vertex(tag.numbers(["x", "y", "z"])?.map(|x| x * self.scale)).map(drop)?)
    }

    fn triangle(&mut self, tag: &Element) -> Result<(), Fault> {
        let count = self.mesh.vertex_count();
        let [a, b, c] = tag.numbers(["v1", "v2", "v3"])?.map(|index| corner(whole_number(index)?, count));
        Ok(self.mesh.face(&[a?, b?, c?])?)
    }

    fn instance(&mut self, within: Within, tag: &Element) -> Result<(), Fault> {
        let part = self.of_production(tag, "path")?.map_or(self.part, |path| self.objects.part_number(&path));
        let object = self.objects.slot(part, whole_number(tag.numbers(["objectid"])?[0])?);
        object.is_used = true;
        let mut node = Node::named(&tag.get("partnumber")?.unwrap_or_default());
        node.children.push(object.node);
        if let Some(numbers) = tag.get("transform")?.filter(|numbers| !numbers.trim().is_empty()) {
            node.transform = DAffine3::from_cols_array(&Words(numbers.as_bytes()).exactly()?);
            node.transform.translation *= self.scale;
        }
        let node = self.objects.graph.add_node(node);
        match within {
            Within::Build => self.objects.build.children.push(node),
            _ => self.objects.graph.nodes[self.node].children.push(node),
        }
        Ok(())
    }
}

fn check_extensions(model: &Element, namespaces: &HashMap<String, String>) -> Result<(), Fault> {
    let required = model.get("requiredextensions")?.unwrap_or_default();
    for prefix in BTreeSet::from_iter(required.split_whitespace()) {
        let address = namespaces.get(prefix).map_or(prefix, |address| address);
        if !HARMLESS_EXTENSIONS.iter().any(|word| address.contains(word)) {
            let name = address.rsplit("manufacturing/").next().unwrap_or(address);
            return Err(
                Cause::feature(format!("the 3MF extension {}", quoted(name.as_bytes())), AS_MESH).into()
            );
        }
    }
    Ok(())
}
