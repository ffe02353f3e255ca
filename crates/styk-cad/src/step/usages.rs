//! Rewrites the ways to place a component that `stepmesh` would take for no placement, or for the inverse one.

use hashbrown::{HashMap, HashSet};
use stepmesh::p21::{Entity, Exchange, Record, Value};

use super::records::{first, items, named, reference};
use crate::Error;

pub(super) const USAGE: &str = "NEXT_ASSEMBLY_USAGE_OCCURRENCE";

/// They have the attributes of a [`USAGE`], and may have more.
const OTHER_USAGES: &[&str] =
    &["ASSEMBLY_COMPONENT_USAGE", "QUANTIFIED_ASSEMBLY_COMPONENT_USAGE", "PROMISSORY_USAGE_OCCURRENCE"];

const PLACEMENT: &str = "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION";
const SHAPE: &str = "SHAPE_DEFINITION_REPRESENTATION";
const RELATION: &str = "REPRESENTATION_RELATIONSHIP";
const MOTION: &str = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";
const FRAMES: &str = "ITEM_DEFINED_TRANSFORMATION";

pub(super) fn rewrite(file: &mut Exchange) -> Result<(), Error> {
    let mut placed = HashSet::new();
    let placements = named(file, &[PLACEMENT]).into_iter();
    let placements = placements.filter_map(|(_, it)| reference(it, 0).zip(defined_by(file, it, 1)));
    let mut listed = HashMap::new();
    for (relation, usage) in Vec::from_iter(placements) {
        placed.insert(usage);
        order_frames(file, relation, &mut listed);
        let is_moved = part(file, relation, MOTION).is_some();
        let Some([record]) = file.entities.get_mut(&usage).map(|it| &mut it.records[..]) else { continue };
        if OTHER_USAGES.contains(&&*record.name) {
            record.name = USAGE.into();
        } else if is_moved && record.name == "SPECIFIED_HIGHER_USAGE_OCCURRENCE" {
            return Err(Error::invalid(format_args!(
                "#{usage} moves a part within one instance of a subassembly; export with the subassembly rigid"
            )));
        }
    }
    let added = mapped_usages(file, &placed);
    file.entities.extend(added);
    Ok(())
}

/// One record of a complex instance.
fn part<'a>(file: &'a Exchange, id: u64, name: &str) -> Option<&'a Record> {
    file.entities.get(&id)?.records.iter().find(|record| record.name == name)
}

/// The product or the usage whose shape the record names at `index`.
fn defined_by(file: &Exchange, record: &Record, index: usize) -> Option<u64> {
    reference(first(file, reference(record, index)?)?, 2)
}

/// Some exporters give the two frames in the opposite order to the representations that list them.
fn order_frames(file: &mut Exchange, relation: u64, listed: &mut HashMap<u64, HashSet<u64>>) -> Option<()> {
    let (pair, id) = (part(file, relation, RELATION)?, reference(part(file, relation, MOTION)?, 0)?);
    let both = |record| Some([reference(record, 2)?, reference(record, 3)?]);
    let (shapes, frames) = (both(pair)?, both(part(file, id, FRAMES)?)?);
    let mut count = |frames: [u64; 2]| {
        let mut lists = |shape, frame| {
            listed.entry(shape).or_insert_with(|| items(file, shape).collect()).contains(&frame)
        };
        usize::from(lists(shapes[0], frames[0])) + usize::from(lists(shapes[1], frames[1]))
    };
    if count([frames[1], frames[0]]) == 2 && count(frames) < 2 {
        file.entities.get_mut(&id)?.records.iter_mut().find(|it| it.name == FRAMES)?.params.swap(2, 3);
    }
    Some(())
}

/// New records for the usages that are placed by a mapped item, and not by a transformation.
fn mapped_usages(file: &Exchange, placed: &HashSet<u64>) -> Vec<(u64, Entity)> {
    let mut shapes = HashMap::new();
    for (_, it) in named(file, &[SHAPE]).into_iter().rev() {
        shapes.extend(defined_by(file, it, 0).zip(reference(it, 0).zip(reference(it, 1))));
    }
    let owned = HashSet::<u64>::from_iter(shapes.values().map(|it| it.1));
    let maps = named(file, &["REPRESENTATION_MAP"]).into_iter().filter_map(|(_, it)| reference(it, 1));
    let mapped = HashSet::<u64>::from_iter(maps.filter(|shape| !owned.contains(shape)));
    let mut aliases = HashMap::new();
    for (_, link) in named(file, &["SHAPE_REPRESENTATION_RELATIONSHIP"]) {
        let Some((a, b)) = reference(link, 2).zip(reference(link, 3)) else { continue };
        aliases.extend([(a, b), (b, a)].into_iter().filter(|(_, alias)| mapped.contains(alias)));
    }
    let mut added = Added { last: file.entities.keys().copied().max().unwrap_or(0), entities: Vec::new() };
    for (usage, record) in named(file, &[USAGE]).into_iter().filter(|(id, _)| !placed.contains(id)) {
        // The library would place a map of the component's solids, and the component again at the origin.
        if let Some(&(definition, shape)) = reference(record, 4).and_then(|child| shapes.get(&child))
            && let Some(alias) = aliases.remove(&shape)
        {
            added.add([(SHAPE, 0, vec![definition, alias])]);
        }
        if let Some(&(definition, shape)) = shapes.get(&usage) {
            items(file, shape).find_map(|item| added.place(file, definition, shape, item));
        }
    }
    added.entities
}

struct Added {
    last: u64,
    entities: Vec<(u64, Entity)>,
}

impl Added {
    /// Each record has a name, a number of unset attributes, and then references.
    fn add<const N: usize>(&mut self, records: [(&str, usize, Vec<u64>); N]) -> u64 {
        let record = |(name, unset, ids): (&str, usize, Vec<u64>)| Record {
            name: name.into(),
            params: std::iter::repeat_n(Value::Unset, unset).chain(ids.into_iter().map(Value::Ref)).collect(),
        };
        self.last = self.last.wrapping_add(1);
        self.entities.push((self.last, Entity { records: records.map(record).into() }));
        self.last
    }

    /// The transformation that does as a mapped `item` in the `shape` of a usage.
    fn place(&mut self, file: &Exchange, definition: u64, shape: u64, item: u64) -> Option<u64> {
        let item = part(file, item, "MAPPED_ITEM")?;
        let map = first(file, reference(item, 1)?)?;
        let frames = self.add([(FRAMES, 2, vec![reference(map, 0)?, reference(item, 2)?])]);
        let relation = self.add([(RELATION, 2, vec![reference(map, 1)?, shape]), (MOTION, 0, vec![frames])]);
        Some(self.add([(PLACEMENT, 0, vec![relation, definition])]))
    }
}
