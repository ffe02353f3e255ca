//! The names that slicers keep outside the model, and their volumes, which tell modifiers from solids.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::package::Package;
use super::{Objects, ROOT};
use crate::assembly::{Graph, Node, Selector};
use crate::error::Fault;
use crate::text::whole_number;
use crate::xml::Element;

/// Of Bambu Studio and OrcaSlicer, and of PrusaSlicer.
const SETTINGS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];

/// An object, or a part or volume of one.
struct Entry {
    name: String,
    triangles: Option<RangeInclusive<usize>>,
}

impl Entry {
    fn read(element: &Element) -> Result<Self, Fault> {
        // The kind is, say, `modifier_part` or `NegativeVolume`.
        let (mut name, mut kind) = ("".into(), element.get("subtype")?.unwrap_or_default());
        for metadata in element.all("metadata") {
            match metadata.get("key")?.as_deref() {
                Some("name") => name = metadata.require("value")?,
                Some("volume_type") => kind = metadata.require("value")?,
                _ => {}
            }
        }
        let name = match &*kind {
            "" | "normal_part" | "ModelPart" => name.into(),
            kind => format!("{name} ({kind})"),
        };
        let triangles =
            element.count("firstid")?.zip(element.count("lastid")?).map(|(first, last)| first..=last);
        Ok(Self { name, triangles })
    }
}

pub(super) fn apply_names(package: &mut Package, objects: &mut Objects) {
    let Some(name) = SETTINGS.into_iter().find(|name| package.has(name)) else { return };
    // Slicers have written unescaped names here. The geometry is complete without them.
    let by_id = package.read_tree(name, |root| root.all("object").map(read_object).collect());
    let by_id: HashMap<_, _> = by_id.unwrap_or_default();
    for (&(_, id), slot) in objects.slots.range((ROOT, 0)..(ROOT + 1, 0)) {
        if let Some((object, volumes)) = by_id.get(&id) {
            name_object(&mut objects.graph, slot.node, object, volumes);
        }
    }
}

/// Its id, its own entry, and those of its volumes.
fn read_object(object: &Element) -> Result<(usize, (Entry, Vec<Entry>)), Fault> {
    let volumes = object.children.iter().filter(|child| matches!(child.name(), "part" | "volume"));
    let entries = (Entry::read(object)?, volumes.map(Entry::read).collect::<Result<_, _>>()?);
    Ok((whole_number(object.numbers(["id"])?[0])?, entries))
}

fn name_object(graph: &mut Graph, node: usize, object: &Entry, volumes: &[Entry]) {
    if !object.name.is_empty() {
        graph.nodes[node].name = Node::named(&object.name).name;
    }
    if volumes.len() < 2 {
        return;
    }
    let components = graph.nodes[node].children.clone();
    if components.len() == volumes.len() {
        // Components may share an object, so the name goes on a copy of its node.
        for (component, volume) in components.into_iter().zip(volumes) {
            let Node { geometry, children, .. } = &graph.nodes[graph.nodes[component].children[0]];
            if children.is_empty() {
                let named = graph.add_node(Node { geometry: *geometry, ..Node::named(&volume.name) });
                graph.nodes[component].children = vec![named];
            }
        }
    } else {
        split_into_volumes(graph, node, volumes);
    }
}

/// Leaves the mesh whole unless the volumes hold each of its triangles once.
fn split_into_volumes(graph: &mut Graph, node: usize, volumes: &[Entry]) -> Option<()> {
    let mesh = &graph.geometries[graph.nodes[node].geometry?];
    let (mut pieces, mut next, mut selector) = (Vec::new(), 0, Selector::default());
    for volume in volumes {
        let range = volume.triangles.clone().filter(|range| *range.start() == next)?;
        let triangles = mesh.triangles.get(range)?;
        next += triangles.len();
        pieces.push(selector.select(&mesh.vertices, triangles.to_vec()));
    }
    (next == mesh.triangles.len()).then(|| {
        graph.nodes[node].geometry = None;
        for (piece, volume) in pieces.into_iter().zip(volumes) {
            let geometry = Some(graph.add_geometry(piece));
            let child = graph.add_node(Node { geometry, ..Node::named(&volume.name) });
            graph.nodes[node].children.push(child);
        }
    })
}
