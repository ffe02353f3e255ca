//! COLLADA 1.4 and 1.5. As in ROS, the unit is applied and the up-axis is not.

mod commas;
mod document;
mod geometry;
mod transform;

use std::collections::HashMap;

use document::{Document, input};
use glam::{DAffine3, DVec3};

use crate::assembly::{Assembly, Graph, Model, Node, Up};
use crate::error::Fault;
use crate::limits::check_point;
use crate::limits::{self, Budget};
use crate::source::Source;
use crate::xml::{self, Element};
use crate::{Cause, MeshData};

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let budget = Budget::for_values(source.length);
    let bytes = source.into_vec()?;
    let text = xml::decode(&bytes)?;
    let root = xml::tree(&text)?;
    if root.name() != "COLLADA" {
        return Err(Cause::invalid("the file has no `COLLADA` element").into());
    }
    let mut scene = Scene {
        graph: Graph::default(),
        document: Document::new(&root, budget)?,
        nodes: HashMap::new(),
        pending: Vec::new(),
        shapes: HashMap::new(),
    };
    let children = scene.roots(&root)?;
    while let Some((element, node)) = scene.pending.pop() {
        scene.graph.nodes[node] = scene.read_node(element)?;
    }
    let transform = DAffine3::from_scale(DVec3::splat(scene.document.metres));
    let assembly = scene.graph.unfold(Node { transform, children, ..Node::default() }, 1.0)?;
    let up = match scene.document.up_axis {
        b"X_UP" => Up::X,
        b"Z_UP" => Up::Z,
        _ => Up::Y,
    };
    Ok(Model::Placed(Assembly { applied_scale: scene.document.metres, up: Some(up), ..assembly }))
}

struct Scene<'a> {
    graph: Graph,
    document: Document<'a>,
    /// The graph's node for each element met so far, and those that are still to be read.
    nodes: HashMap<usize, usize>,
    pending: Vec<(&'a Element<'a>, usize)>,
    /// The graph's geometry for each list of geometries and controllers, and the name of the first.
    shapes: HashMap<Vec<usize>, (usize, String)>,
}

impl<'a> Scene<'a> {
    /// The chosen scene, or else the first, or else every geometry.
    fn roots(&mut self, root: &'a Element) -> Result<Vec<usize>, Fault> {
        let named = |name| root.descendants().filter(move |element| element.name() == name);
        let scene = match root.first("scene").and_then(|scene| scene.first("instance_visual_scene")) {
            Some(instance) => Some(self.document.follow(instance, "url", &["visual_scene"])?),
            None => named("visual_scene").next(),
        };
        let Some(scene) = scene else {
            return Ok(named("geometry").map(|geometry| self.node_for(geometry)).collect());
        };
        self.document.check_frame(scene)?;
        Ok(scene.all("node").map(|node| self.node_for(node)).collect())
    }

    fn node_for(&mut self, element: &'a Element) -> usize {
        *self.nodes.entry(element.offset).or_insert_with(|| {
            let node = self.graph.add_node(Node::default());
            self.pending.push((element, node));
            node
        })
    }

    /// All the geometries of a node are one part, since exporters split a solid by its materials.
    fn read_node(&mut self, element: &'a Element) -> Result<Node, Fault> {
        self.document.check_frame(element)?;
        let mut node = Node::named(&element.get("name")?.unwrap_or_default());
        let mut shapes = if element.name() == "geometry" { vec![element] } else { Vec::new() };
        for child in &element.children {
            match child.name() {
                "node" => node.children.push(self.node_for(child)),
                "instance_node" => {
                    node.children.push(self.node_for(self.document.follow(child, "url", &["node"])?))
                }
                "instance_geometry" => shapes.push(self.document.follow(child, "url", &["geometry"])?),
                "instance_controller" => shapes.push(self.document.follow(child, "url", &["controller"])?),
                _ => node.transform *= transform::read(child, self.document.commas)?,
            }
        }
        if !shapes.is_empty() {
            let (geometry, name) = self.shape_for(&shapes)?;
            node.geometry = Some(geometry);
            let id = Node::named(&element.get("id")?.unwrap_or_default()).name;
            node.name = [node.name, name].into_iter().find(|name| !name.is_empty()).unwrap_or(id);
        }
        Ok(node)
    }

    fn shape_for(&mut self, shapes: &[&'a Element]) -> Result<(usize, String), Fault> {
        let key: Vec<_> = shapes.iter().map(|shape| shape.offset).collect();
        if let Some(found) = self.shapes.get(&key) {
            return Ok(found.clone());
        }
        let mut whole = MeshData::EMPTY;
        for &shape in shapes {
            let (geometry, bind_shape) = undeformed(shape, &mut self.document)?;
            self.document.check_frame(geometry)?;
            self.document.spend(geometry)?;
            whole.append(&geometry::read(geometry, &mut self.document)?, bind_shape);
        }
        shapes[0].check(whole.vertices.iter().try_for_each(|&vertex| check_point(vertex).map(drop)))?;
        let name = Node::named(&shapes[0].get("name")?.unwrap_or_default()).name;
        Ok(self.shapes.entry(key).or_insert((self.graph.add_geometry(whole), name)).clone())
    }
}

/// The geometry under any controllers, and the transform into the pose in which it was skinned.
fn undeformed<'a>(
    mut shape: &'a Element<'a>,
    document: &mut Document<'a>,
) -> Result<(&'a Element<'a>, DAffine3), Fault> {
    let (mut bind_shape, mut depth) = (DAffine3::IDENTITY, 0);
    while shape.name() == "controller" {
        depth += 1;
        document.check_frame(shape)?;
        shape.check(limits::DEPTH.check(depth))?;
        document.spend(shape)?;
        let control = shape.first("skin").map_or_else(|| shape.child("morph"), Ok)?;
        if let Some(matrix) = control.first("bind_shape_matrix") {
            bind_shape *= transform::read(matrix, document.commas)?;
        }
        if let Some(targets) = control.first("targets") {
            let weights = document
                .follow(input(targets, "MORPH_WEIGHT")?, "source", &["source"])?
                .child("float_array")?;
            document.spend(weights)?;
            if document.commas.array(weights)?.iter().any(|&weight| weight != 0.0) {
                let advice = "apply the shape keys before exporting, or export as glTF";
                return Err(weights.fault(Cause::feature("a morph with weights other than 0", advice)));
            }
        }
        shape = document.follow(control, "source", &["geometry", "controller"])?;
    }
    Ok((shape, bind_shape))
}
