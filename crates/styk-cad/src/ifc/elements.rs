//! Which products are parts, and what they are called.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};

use super::Reason;
use super::bodies::{Bodies, Fault, REPRESENTATION, Shape};
use super::file::{File, Span};
use crate::model::short_name;
use crate::{Error, Label};

// Attributes of an `IfcProduct`.
const GLOBAL_ID: usize = 0;
const NAME: usize = 2;

/// From a part of an assembly in a space to its storey takes a handful.
const MAX_PARENTS: usize = 64;

pub(super) struct Element {
    pub(super) label: Label,
    pub(super) shape: Result<Shape, Reason>,
}

/// The elements that have a body, and the numbers of all their items.
pub(super) fn list(file: &File) -> Result<(Vec<Element>, Vec<u32>), Error> {
    let mut decoder = file.decoder();
    let mut parents = HashMap::new();
    for (whole, parts) in relations(&file.aggregates, [4, 5], &mut decoder)? {
        parents.extend(parts.into_iter().map(|part| (part, whole)));
    }
    let wholes = HashSet::<u32>::from_iter(parents.values().copied());
    let mut openings = HashMap::<u32, Vec<u32>>::new();
    for (host, opening) in relations(&file.voids, [4, 5], &mut decoder)? {
        openings.entry(host).or_default().extend(opening);
    }
    let mut containers = parents.clone();
    for (container, contents) in relations(&file.containments, [5, 4], &mut decoder)? {
        containers.extend(contents.into_iter().map(|element| (element, container)));
    }
    let (mut bodies, mut elements) = (Bodies::new(file), Vec::new());
    for &id in &file.products {
        let product = decoder.decode_by_id(id).map_err(|error| unreadable(id, error))?;
        if !is_part(&product, &mut decoder) {
            continue;
        }
        // An opening in a whole goes through its parts.
        let openings = lineage(id, &parents).filter_map(|it| openings.get(&it)).flatten().copied();
        let shape = match bodies.shape(&product, openings, wholes.contains(&id)) {
            Ok(None) => continue,
            Ok(Some(shape)) => Ok(shape),
            Err(Fault::Element(reason)) => Err(reason),
            Err(Fault::File(error)) => return Err(error),
        };
        let line = Vec::from_iter(lineage(id, &parents).filter_map(|id| decoder.decode_by_id(id).ok()));
        let with_body = line.iter().skip(1).filter(|it| it.get_ref(REPRESENTATION).is_some());
        let wholes = with_body.filter_map(|it| it.get_string(GLOBAL_ID).map(short_name)).collect();
        let label = Label { kinds: kinds(&line), wholes, ..label(&product, &containers, &mut decoder) };
        elements.push(Element { label, shape });
    }
    Ok((elements, bodies.into_items()))
}

fn unreadable(id: u32, error: ifc_lite_core::Error) -> Error {
    Error::invalid(format_args!("#{id} is malformed: {}", short_name(&error.to_string())))
}

/// The relating record and the related ones of each relationship.
fn relations(
    spans: &[Span],
    [relating, related]: [usize; 2],
    decoder: &mut EntityDecoder,
) -> Result<Vec<(u32, Vec<u32>)>, Error> {
    let mut relations = Vec::new();
    for &(id, start, end) in spans {
        let record = decoder.decode_at_uncached(start, end).map_err(|error| unreadable(id, error))?;
        let related = record.get_ref(related).map(|one| vec![one]).or_else(|| record.get_refs(related));
        relations.extend(record.get_ref(relating).zip(related));
    }
    Ok(relations)
}

fn lineage(id: u32, parents: &HashMap<u32, u32>) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(id), |it| parents.get(it).copied()).take(MAX_PARENTS)
}

/// Whether it is matter: not a space, a site, an opening, a port, a grid or an annotation.
fn is_part(product: &DecodedEntity, decoder: &mut EntityDecoder) -> bool {
    use IfcType::*;
    let is = |class| product.ifc_type.is_subtype_of(class);
    let Some(shape) = product.get_ref(REPRESENTATION) else { return false };
    match product.ifc_type {
        Unknown(_) => decoder.decode_by_id(shape).is_ok_and(|it| it.ifc_type == IfcProductDefinitionShape),
        _ => (is(IfcElement) || is(IfcProxy)) && !is(IfcFeatureElementSubtraction) && !is(IfcVirtualElement),
    }
}

/// The classes of the products, each with its superclasses up to `IfcElement`.
fn kinds(products: &[DecodedEntity]) -> Vec<String> {
    let classes =
        products.iter().flat_map(|it| std::iter::successors(Some(it.ifc_type.clone()), IfcType::parent));
    let mut kinds = BTreeSet::new();
    for class in classes.filter(|class| class.is_subtype_of(IfcType::IfcElement)) {
        // Its name before IFC4X3.
        kinds.extend((class == IfcType::IfcBuiltElement).then(|| "IfcBuildingElement".into()));
        kinds.insert(class.name().into());
    }
    kinds.into_iter().collect()
}

fn label(product: &DecodedEntity, containers: &HashMap<u32, u32>, decoder: &mut EntityDecoder) -> Label {
    let text = |record: &DecodedEntity, at| record.get_string(at).map(short_name).filter(|it| !it.is_empty());
    let mut above = lineage(product.id, containers).filter_map(|id| decoder.decode_by_id(id).ok());
    let storey = above.find(|it| it.ifc_type == IfcType::IfcBuildingStorey);
    let class = short_name(product.ifc_type.name());
    Label {
        name: text(product, NAME).unwrap_or_else(|| class.clone()),
        class: Some(class),
        kinds: Vec::new(),
        wholes: Vec::new(),
        global_id: text(product, GLOBAL_ID),
        storey: storey.and_then(|storey| text(&storey, NAME)),
    }
}
