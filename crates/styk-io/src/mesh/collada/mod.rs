//! COLLADA 1.4 and 1.5. As in ROS, the unit is applied and the up-axis is not.

mod document;
mod frame;
mod geometry;
mod transform;

use std::collections::HashMap;

use document::{Document, Element};
use frame::Frame;
use glam::{DAffine3, DVec3};

use crate::assembly::{Assembly, Graph, Model, Node};
use crate::error::Fault;
use crate::format::Source;
use crate::limits::{self, Budget};
use crate::mesh::builder::check_point;
use crate::text::{self, Words};
use crate::{Cause, MeshData};

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let budget = Budget::for_values(source.length);
    let text = text::decode_string(source.into_vec()?)?;
    let document = Document::parse(&text)?;
    let top = document.elements().next().filter(|top| top.name() == "COLLADA");
    let top = top.ok_or_else(|| Cause::invalid("the file has no `COLLADA` element"))?;
    let mut scene = Scene {
        graph: Graph::default(),
        frame: Frame::of(top)?,
        budget,
        nodes: HashMap::new(),
        pending: Vec::new(),
        shapes: HashMap::new(),
    };
    let children = scene.roots(top, &document)?;
    while let Some((element, node)) = scene.pending.pop() {
        scene.graph.nodes[node] = scene.read_node(element)?;
    }
    let transform = DAffine3::from_scale(DVec3::splat(scene.frame.metres));
    let assembly = scene.graph.unfold(Node { transform, children, ..Node::default() }, 1.0)?;
    Ok(Model::Placed(Assembly { applied_scale: scene.frame.metres, ..assembly }))
}

struct Scene<'a> {
    graph: Graph,
    frame: Frame<'a>,
    budget: Budget,
    /// The graph's node for each element met so far, and those that are still to be read.
    nodes: HashMap<usize, usize>,
    pending: Vec<(Element<'a>, usize)>,
    /// The graph's geometry for each list of geometries and controllers, and the name of the first.
    shapes: HashMap<Vec<usize>, (usize, String)>,
}

impl<'a> Scene<'a> {
    /// The chosen scene, or else the first, or else every geometry.
    fn roots(&mut self, top: Element<'a>, document: &'a Document) -> Result<Vec<usize>, Fault> {
        let named = |name| document.elements().filter(move |element| element.name() == name);
        let scene = match top.first("scene").and_then(|scene| scene.first("instance_visual_scene")) {
            Some(instance) => Some(instance.follow("url", &["visual_scene"])?),
            None => named("visual_scene").next(),
        };
        let Some(scene) = scene else {
            return Ok(named("geometry").map(|geometry| self.node_for(geometry)).collect());
        };
        self.frame.check(scene)?;
        Ok(scene.all("node").map(|node| self.node_for(node)).collect())
    }

    fn node_for(&mut self, element: Element<'a>) -> usize {
        *self.nodes.entry(element.index).or_insert_with(|| {
            let node = self.graph.add_node(Node::default());
            self.pending.push((element, node));
            node
        })
    }

    /// All the geometries of a node are one part, since exporters split a solid by its materials.
    fn read_node(&mut self, element: Element<'a>) -> Result<Node, Fault> {
        self.frame.check(element)?;
        let mut node = Node::named(&element.get("name")?.unwrap_or_default());
        let mut shapes = if element.name() == "geometry" { vec![element] } else { Vec::new() };
        for child in element.children() {
            match child.name() {
                "node" => node.children.push(self.node_for(child)),
                "instance_node" => node.children.push(self.node_for(child.follow("url", &["node"])?)),
                "instance_geometry" => shapes.push(child.follow("url", &["geometry"])?),
                "instance_controller" => shapes.push(child.follow("url", &["controller"])?),
                name => {
                    node.transform *= child.check(transform::read(name, child.words()))?.unwrap_or_default()
                }
            }
        }
        if !shapes.is_empty() {
            let (geometry, name) = self.shape_for(&shapes)?;
            node.geometry = Some(geometry);
            if node.name.is_empty() {
                node.name = if name.is_empty() {
                    Node::named(&element.get("id")?.unwrap_or_default()).name
                } else {
                    name
                };
            }
        }
        Ok(node)
    }

    fn shape_for(&mut self, shapes: &[Element]) -> Result<(usize, String), Fault> {
        let key: Vec<_> = shapes.iter().map(|shape| shape.index).collect();
        if let Some(found) = self.shapes.get(&key) {
            return Ok(found.clone());
        }
        let mut whole = MeshData::EMPTY;
        for &shape in shapes {
            let (geometry, bind_shape) = undeformed(shape, &mut self.frame, &mut self.budget)?;
            self.frame.check(geometry)?;
            geometry.check(self.budget.spend(geometry.bytes()))?;
            whole.append(&geometry::read(geometry, &mut self.frame, &mut self.budget)?, bind_shape);
        }
        shapes[0].check(whole.vertices.iter().try_for_each(|&vertex| check_point(vertex).map(drop)))?;
        let name = Node::named(&shapes[0].get("name")?.unwrap_or_default()).name;
        Ok(self.shapes.entry(key).or_insert((self.graph.add_geometry(whole), name)).clone())
    }
}

/// The geometry under any controllers, and the transform into the pose in which it was skinned.
fn undeformed<'a>(
    mut shape: Element<'a>,
    frame: &mut Frame,
    budget: &mut Budget,
) -> Result<(Element<'a>, DAffine3), Fault> {
    let (mut bind_shape, mut depth) = (DAffine3::IDENTITY, 0);
    while shape.name() == "controller" {
        depth += 1;
        frame.check(shape)?;
        shape.check(limits::DEPTH.check(depth).and(budget.spend(shape.bytes())))?;
        let control = shape.first("skin").map_or_else(|| shape.child("morph"), Ok)?;
        if let Some(matrix) = control.first("bind_shape_matrix") {
            bind_shape *= matrix.check(transform::read(matrix.name(), matrix.words()))?.unwrap_or_default();
        }
        if let Some(targets) = control.first("targets") {
            let weights =
                targets.input("MORPH_WEIGHT")?.follow("source", &["source"])?.child("float_array")?;
            weights.check(budget.spend(weights.bytes()))?;
            if weights.list(Words::number)?.iter().any(|&weight| weight != 0.0) {
                let advice = "apply the shape keys before exporting, or export as glTF";
                return Err(weights.fault(Cause::feature("a morph with weights other than 0", advice)));
            }
        }
        shape = control.follow("source", &["geometry", "controller"])?;
    }
    Ok((shape, bind_shape))
}
