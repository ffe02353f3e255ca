//! The names that slicers keep outside the model, and their volumes, which tell modifiers from solids.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::package::Package;
use super::{Objects, ROOT};
use crate::Cause;
use crate::assembly::{Graph, Node, Selector};
use crate::text::whole_number;
use crate::xml::{Event, Tag};

/// Of Bambu Studio and OrcaSlicer, and of PrusaSlicer.
const SETTINGS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];

/// An object, or a part or volume of one.
#[derive(Default)]
struct Entry {
    name: String,
    /// Such as `modifier_part` or `NegativeVolume`.
    kind: String,
    triangles: Option<RangeInclusive<usize>>,
}

impl Entry {
    fn node(&self) -> Node {
        match self.kind.as_str() {
            "" | "normal_part" | "ModelPart" => Node::named(&self.name),
            kind => Node::named(&format!("{} ({kind})", self.name)),
        }
    }
}

#[derive(Default)]
struct Settings {
    /// By id. The first entry is the object's own.
    objects: Vec<(usize, Vec<Entry>)>,
    depth: usize,
    in_object: bool,
}

pub(super) fn apply_names(package: &mut Package, objects: &mut Objects) -> Result<(), Cause> {
    let Some(name) = SETTINGS.into_iter().find(|name| package.has(name)) else { return Ok(()) };
    let mut settings = Settings::default();
    // Slicers have written unescaped names here. The geometry is complete without them.
    if package.read_xml(name, |event| settings.event(event)).is_err() {
        return Ok(());
    }
    let by_id: HashMap<_, _> = settings.objects.into_iter().collect();
    for (&(_, id), slot) in objects.slots.range((ROOT, 0)..(ROOT + 1, 0)) {
        if let Some((object, volumes)) = by_id.get(&id).and_then(|entries| entries.split_first()) {
            name_object(&mut objects.graph, slot.node, object, volumes);
        }
    }
    Ok(())
}

impl Settings {
    fn event(&mut self, event: Event) -> Result<(), Cause> {
        match event {
            Event::Open(tag) => {
                self.depth += 1;
                return self.open(&tag);
            }
            Event::Close => self.depth = self.depth.saturating_sub(1),
            Event::Text(_) => {}
        }
        Ok(())
    }

    fn open(&mut self, tag: &Tag) -> Result<(), Cause> {
        if self.depth == 2 {
            self.in_object = tag.name() == "object";
            if self.in_object {
                self.objects.push((whole_number(tag.numbers(["id"])?[0])?, vec![Entry::default()]));
            }
        }
        let Some((_, entries)) = self.objects.last_mut().filter(|_| self.in_object) else { return Ok(()) };
        match tag.name() {
            "part" => entries
                .push(Entry { kind: tag.get("subtype")?.unwrap_or_default().into(), ..Entry::default() }),
            "volume" => {
                let [first, last] = tag.numbers(["firstid", "lastid"])?.map(whole_number);
                entries.push(Entry { triangles: Some(first?..=last?), ..Entry::default() });
            }
            "metadata" => {
                let owner = if self.depth == 3 { 0 } else { entries.len() - 1 };
                match tag.get("key")?.as_deref() {
                    Some("name") => entries[owner].name = tag.require("value")?.into(),
                    Some("volume_type") => entries[owner].kind = tag.require("value")?.into(),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn name_object(graph: &mut Graph, node: usize, object: &Entry, volumes: &[Entry]) {
    if !object.name.is_empty() {
        graph.nodes[node].name = object.node().name;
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
                let named = graph.add_node(Node { geometry: *geometry, ..volume.node() });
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
            let child = graph.add_node(Node { geometry, ..volume.node() });
            graph.nodes[node].children.push(child);
        }
    })
}
