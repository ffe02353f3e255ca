//! The 3D Manufacturing Format: its core, and the production extension's models in several parts.

mod model;
mod package;
mod slicer;

use std::collections::{BTreeMap, HashMap};

use package::{Package, canonical};

use crate::assembly::{Graph, Model, Node};
use crate::error::Fault;
use crate::source::Source;
use crate::text::quoted;
use crate::{Cause, xml};

/// The number of the model part that holds the build.
const ROOT: usize = 0;

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let mut package = Package::open(source)?;
    let mut objects = Objects::default();
    objects.part_number(&package.root()?);
    let mut part = ROOT;
    while let Some(name) = objects.part_names.get(part).cloned() {
        let mut parser = model::Parser::new(&mut objects, part);
        package.read_text(&name, |text, _| xml::stream(text, |tag, depth| parser.element(tag, depth)))?;
        parser.close_to(0);
        part += 1;
    }
    objects.check_used()?;
    slicer::apply_names(&mut package, &mut objects);
    let Objects { mut graph, build, metres_per_unit, .. } = objects;
    if build.children.is_empty() {
        return Err(Cause::invalid("the model's build lists no items").into());
    }
    graph.always_qualify = true;
    Ok(Model::Placed(graph.unfold(build, metres_per_unit)?))
}

/// The objects of all model parts.
#[derive(Default)]
struct Objects {
    graph: Graph,
    build: Node,
    /// Of the root part.
    metres_per_unit: f64,
    part_names: Vec<String>,
    part_numbers: HashMap<String, usize>,
    /// By part and id.
    slots: BTreeMap<(usize, usize), Slot>,
}

/// An object has its node from its first mention, which may come before its definition.
#[derive(Default)]
struct Slot {
    node: usize,
    is_defined: bool,
    is_used: bool,
    /// Its mesh is a coarse or disguised one, in the terms of the production extension's alternatives.
    is_stand_in: bool,
}

impl Objects {
    fn part_number(&mut self, name: &str) -> usize {
        *self.part_numbers.entry(canonical(name)).or_insert_with(|| {
            self.part_names.push(name.into());
            self.part_names.len() - 1
        })
    }

    fn slot(&mut self, part: usize, id: usize) -> &mut Slot {
        let new = || Slot { node: self.graph.add_node(Node::default()), ..Slot::default() };
        self.slots.entry((part, id)).or_insert_with(new)
    }

    fn check_used(&self) -> Result<(), Cause> {
        for (&(part, id), slot) in self.slots.iter().filter(|(_, slot)| slot.is_used) {
            if !slot.is_defined {
                let part = quoted(self.part_names[part].as_bytes());
                return Err(Cause::invalid(format_args!(
                    "object {id} is used, but {part} does not define it"
                )));
            } else if slot.is_stand_in {
                let name = format!("a stand-in for the true mesh of object {id}");
                return Err(Cause::feature(name, "export the model at full resolution"));
            }
        }
        Ok(())
    }
}
