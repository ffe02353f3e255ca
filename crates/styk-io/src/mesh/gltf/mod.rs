//! glTF 2.0, as JSON or GLB: the default scene, before any animation.
//!
//! The `gltf` crate is not used because it holds transforms in single precision.

mod container;
mod data;
mod draco;
mod mesh;
mod meshopt;
mod schema;
mod source;

use std::path::Path;

use data::Data;
use glam::{DAffine3, DMat4};
use mesh::{Deformation, Meshes, read_exactly};
use schema::{Attributes, Document, Whole};

use crate::assembly::{Assembly, Graph, Model, Node, Up};
use crate::error::{Fault, entry};
use crate::mesh::transform::{affine, from_trs};
use crate::source::Source;
use crate::{Cause, limits};

const NO_ROTATION: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let (mut document, binary) = container::open(&source)?;
    if document.nodes.is_empty() && document.scenes.is_empty() {
        let holder = |mesh| schema::Node { mesh: Some(Whole(mesh)), ..Default::default() };
        document.nodes = (0..document.meshes.len()).map(holder).collect();
    }
    let scene = Scene {
        document: &document,
        data: Data::new(&document, binary, source.path.parent().unwrap_or(Path::new("")), source.length),
        graph: Graph { nodes: vec![Node::default(); document.nodes.len()], ..Graph::default() },
        meshes: Meshes::default(),
        parents: parents(&document)?,
        root: Node::default(),
    };
    Ok(Model::Placed(Assembly { single_precision: true, ..scene.read()? }))
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>, Fault> {
    let mut parents = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        for &Whole(child) in &node.children {
            entry(&parents, "node", child).map_err(|cause| cause.at_item("node", index))?;
            parents[child] = Some(index);
        }
    }
    Ok(parents)
}

fn local_transform(node: &schema::Node) -> Result<DAffine3, Cause> {
    let by_parts = from_trs(
        node.scale.unwrap_or([1.0; 3]),
        node.rotation.unwrap_or(NO_ROTATION),
        node.translation.unwrap_or_default(),
    );
    // A node should have one or the other, but some exporters add an identity matrix.
    let matrix =
        node.matrix.as_deref().map(DMat4::from_cols_array).filter(|&matrix| matrix != DMat4::IDENTITY);
    matrix.map_or(by_parts, affine)
}

/// The first nodes of the graph are those of the document, by the same numbers.
struct Scene<'a> {
    document: &'a Document,
    data: Data<'a>,
    graph: Graph,
    meshes: Meshes,
    parents: Vec<Option<usize>>,
    root: Node,
}

impl Scene<'_> {
    fn read(mut self) -> Result<Assembly, Fault> {
        self.root.children = self.roots()?;
        let (mut pending, mut is_read) = (self.root.children.clone(), vec![false; self.parents.len()]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_read[index], true) {
                let node = &self.document.nodes[index];
                self.graph.nodes[index] = self.node(index).map_err(|cause| cause.at_item("node", index))?;
                pending.extend(node.children.iter().map(|child| child.0));
            }
        }
        if let Some(index) =
            is_read.iter().position(|&read| !read).filter(|_| self.document.scenes.is_empty())
        {
            return Err(Cause::invalid("the nodes above it form a cycle").at_item("node", index));
        }
        Ok(Assembly { up: Some(Up::Y), ..self.graph.unfold(self.root, 1.0)? })
    }

    /// Those of the default scene, or else of the first, or else all nodes without a parent.
    fn roots(&self) -> Result<Vec<usize>, Cause> {
        if self.document.scenes.is_empty() {
            return Ok((0..self.parents.len()).filter(|&node| self.parents[node].is_none()).collect());
        }
        let scene = entry(&self.document.scenes, "scene", self.document.scene.unwrap_or_default().0)?;
        scene.nodes.iter().map(|&Whole(node)| entry(&self.parents, "node", node).map(|_| node)).collect()
    }

    fn node(&mut self, index: usize) -> Result<Node, Cause> {
        let source = &self.document.nodes[index];
        if source.external_asset.is_some() {
            return Err(Cause::feature(
                "a node that holds another glTF file",
                "export the model as one file",
            ));
        }
        let mesh = source.mesh.map(|Whole(mesh)| entry(&self.document.meshes, "mesh", mesh)).transpose()?;
        let name = source.name.as_deref().filter(|name| !name.is_empty());
        let mut node = Node::named(name.or(mesh.and_then(|mesh| mesh.name.as_deref())).unwrap_or_default());
        node.transform = local_transform(source)?;
        node.children = source.children.iter().map(|child| child.0).collect();
        let Some(mesh) = mesh else { return Ok(node) };
        let joints = source.skin.map(|skin| self.joints(skin)).transpose()?;
        let unskinned = if joints.is_some() { self.world_transform(index)? } else { DAffine3::IDENTITY };
        let weights = source.weights.as_ref().unwrap_or(&mesh.weights);
        let deformation = Deformation { weights, joints: joints.as_deref(), unskinned };
        let (geometry, grid_step) =
            self.meshes.geometry(mesh, deformation, &mut self.data, &mut self.graph)?;
        let geometry = Some(geometry);
        match (source.extensions.as_ref().and_then(|all| all.instancing.as_ref()), joints) {
            (None, None) => (node.geometry, node.grid_step) = (geometry, grid_step),
            // A skinned mesh is in place already.
            (None, Some(_)) => {
                self.root.children.push(self.graph.add_node(Node { geometry, ..Node::named(&node.name) }))
            }
            (Some(instancing), None) => {
                for transform in self.instances(&instancing.attributes)? {
                    node.children.push(self.graph.add_node(Node {
                        transform,
                        geometry,
                        grid_step,
                        ..Node::default()
                    }));
                }
            }
            (Some(_), Some(_)) => return Err(Cause::Unsupported("GPU instances of a skinned mesh")),
        }
        Ok(node)
    }

    /// The transforms of `EXT_mesh_gpu_instancing`.
    fn instances(&mut self, attributes: &Attributes) -> Result<Vec<DAffine3>, Cause> {
        let any =
            attributes.values().next().ok_or_else(|| Cause::invalid("its instances have no attributes"))?;
        let Whole(count) = entry(&self.document.accessors, "accessor", any.0)?.count;
        let earlier = self.graph.nodes.len() - self.document.nodes.len();
        limits::PARTS.check(count.saturating_add(earlier) as u64)?;
        let scales = self.attribute(attributes.get("SCALE"), count, [1.0; 3])?;
        let rotations = self.attribute(attributes.get("ROTATION"), count, NO_ROTATION)?;
        let translations = self.attribute(attributes.get("TRANSLATION"), count, [0.0; 3])?;
        (0..count).map(|n| from_trs(scales[n], rotations[n], translations[n])).collect()
    }

    fn attribute<const N: usize>(
        &mut self,
        accessor: Option<&Whole>,
        count: usize,
        default: [f64; N],
    ) -> Result<Vec<[f64; N]>, Cause> {
        accessor.map_or_else(
            || Ok(vec![default; count]),
            |&accessor| read_exactly(accessor, count, &mut self.data),
        )
    }

    /// For each joint of a skin, the transform from the mesh's frame to the world.
    fn joints(&mut self, Whole(skin): Whole) -> Result<Vec<DAffine3>, Cause> {
        let skin = entry(&self.document.skins, "skin", skin)?;
        let inverses =
            skin.inverse_bind_matrices.map(|accessor| self.data.read::<16>(accessor)).transpose()?;
        let joint = |(number, &Whole(node)): (usize, &Whole)| {
            let inverse =
                inverses.as_ref().map(|all| entry(all, "inverse bind matrix", number)).transpose()?;
            let inverse = inverse.map_or(Ok(DAffine3::IDENTITY), |it| affine(DMat4::from_cols_array(it)))?;
            Ok(self.world_transform(node)? * inverse)
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn world_transform(&mut self, node: usize) -> Result<DAffine3, Cause> {
        entry(&self.parents, "node", node)?;
        let mut transform = DAffine3::IDENTITY;
        for (depth, node) in (0..).zip(std::iter::successors(Some(node), |&node| self.parents[node])) {
            limits::DEPTH.check(depth)?;
            self.data.budget.spend(1)?;
            transform = local_transform(&self.document.nodes[node])? * transform;
        }
        Ok(transform)
    }
}
