//! From an element's representations to a list of placed items.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DMat4};
use hashbrown::HashMap;
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::{GeometryRouter, meshed_representations};

use super::Reason;

use super::file::File;
use crate::Error;
use crate::limits::Budget;
use crate::references::{Unfolded, Unfolder};

// Attributes of an `IfcProduct`.
const OBJECT_PLACEMENT: usize = 5;
pub(super) const REPRESENTATION: usize = 6;

/// Identifiers of representations that may be solids, but are not the element's matter.
const NOT_BODIES: &[&str] =
    &["Axis", "FootPrint", "Box", "Annotation", "Profile", "Clearance", "Lighting", "CoG"];

/// Types of representations whose items may have area, but are no matter.
const DRAWINGS: &[&str] =
    &["Annotation2D", "BoundingBox", "FillArea", "GeometricCurveSet", "GeometricSet", "Surface2D", "Text"];

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) item: u32,
    pub(super) transform: DAffine3,
}

#[derive(Clone)]
pub(super) struct Shape {
    /// Instances of one map share the list.
    pub(super) items: Arc<[Placed]>,
    /// The items to subtract, in the same frame.
    pub(super) openings: Vec<Placed>,
    /// From that frame to the model's.
    pub(super) transform: DAffine3,
}

impl Shape {
    pub(super) fn all_items(&self) -> impl Iterator<Item = &Placed> {
        self.items.iter().chain(&self.openings)
    }
}

pub(super) enum Fault {
    /// The other elements can still be read.
    Element(Reason),
    File(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

fn failed(reason: impl ToString) -> Fault {
    Fault::Element(crate::model::short_name(&reason.to_string()))
}

/// Items, and the transform that places them all.
type Instance = (Arc<[Placed]>, DAffine3);

type Measure<'a> = Box<dyn Fn(u64, &mut Vec<u64>) -> Option<u64> + 'a>;

pub(super) struct Bodies<'a> {
    decoder: EntityDecoder<'a>,
    router: GeometryRouter,
    unfolder: Unfolder<Measure<'a>>,
    /// The items of each representation that has been mapped.
    maps: HashMap<u32, Arc<[Placed]>>,
    items: BTreeSet<u32>,
    item_budget: Budget,
    record_budget: Budget,
}

impl<'a> Bodies<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self {
            decoder: file.decoder(),
            router: GeometryRouter::new(),
            unfolder: Unfolder::new(
                file.record_count,
                Box::new(|id, references| file.measure(id, references)),
            ),
            maps: HashMap::new(),
            items: BTreeSet::new(),
            item_budget: Budget::for_items(file.text),
            record_budget: Budget::for_records(file.text),
        }
    }

    pub(super) fn into_items(self) -> Vec<u32> {
        self.items.into_iter().collect()
    }

    /// It is `None` if the element has no body. One that `has_parts` needs none.
    pub(super) fn shape(
        &mut self,
        element: &DecodedEntity,
        openings: impl Iterator<Item = u32>,
        has_parts: bool,
    ) -> Result<Option<Shape>, Fault> {
        let representations = self.representations(element)?;
        let Some((items, transform)) = self.body(element, &representations)? else {
            let is_box = !has_parts && representations.iter().any(|it| is_called(it, "Box"));
            return if is_box { Err(failed("it has a bounding box but no body")) } else { Ok(None) };
        };
        let (mut cutters, inverse) = (Vec::new(), transform.inverse());
        for opening in openings {
            self.item_budget.spend(1)?;
            let opening = self.decode(Some(opening))?;
            let mut representations = self.representations(&opening)?;
            // This only shows a hole that the body already has.
            representations.retain(|it| !is_called(it, "Reference"));
            if let Some((items, placement)) = self.body(&opening, &representations)? {
                self.append(&mut cutters, &items, inverse * placement)?;
            }
        }
        Ok(Some(Shape { items, openings: cutters, transform }))
    }

    fn decode(&mut self, id: Option<u32>) -> Result<DecodedEntity, Fault> {
        self.decoder.decode_by_id(id.ok_or_else(|| failed("a reference is unset"))?).map_err(failed)
    }

    fn decode_all(&mut self, record: &DecodedEntity, attribute: usize) -> Result<Vec<DecodedEntity>, Fault> {
        let list =
            record.get(attribute).ok_or_else(|| failed(format_args!("#{} is too short", record.id)))?;
        self.item_budget.spend(list.as_list().map_or(0, |list| list.len() as u64))?;
        self.decoder.resolve_ref_list(list).map_err(failed)
    }

    /// Nothing below the record is missing or cyclic once this has passed.
    fn measure(&mut self, id: u32) -> Result<Unfolded, Fault> {
        let unfolded = self.unfolder.measure(id.into())?;
        unfolded.missing.map_or(Ok(unfolded), |id| Err(failed(format_args!("the file lacks #{id}"))))
    }

    fn representations(&mut self, product: &DecodedEntity) -> Result<Vec<DecodedEntity>, Fault> {
        let Some(shape) = product.get_ref(REPRESENTATION) else { return Ok(Vec::new()) };
        let shape = self.decode(Some(shape))?;
        self.decode_all(&shape, 2)
    }

    /// The items of a product's body, and the transform from their frame to the model's.
    fn body(
        &mut self,
        product: &DecodedEntity,
        representations: &[DecodedEntity],
    ) -> Result<Option<Instance>, Fault> {
        let mut records = Vec::new();
        for choice in bodies_among(product, representations) {
            for representation in choice {
                self.measure(representation.id)?;
                records.extend(self.decode_all(representation, 3)?);
            }
            if !records.iter().all(|record| has_no_area(&record.ifc_type)) {
                break;
            }
        }
        let (items, mapping) = match &records[..] {
            [only] if only.ifc_type == IfcType::IfcMappedItem => self.mapped(only)?,
            _ => (self.unfold(&records)?, DAffine3::IDENTITY),
        };
        if items.is_empty() {
            return Ok(None);
        }
        product.get_ref(OBJECT_PLACEMENT).map(|placement| self.measure(placement)).transpose()?;
        let placement = self.router.resolve_scaled_placement_strict(product, &mut self.decoder);
        Ok(Some((items, affine(placement.map_err(failed)?)? * mapping)))
    }

    fn unfold(&mut self, records: &[DecodedEntity]) -> Result<Arc<[Placed]>, Fault> {
        let mut placed = Vec::new();
        for record in records.iter().filter(|record| !has_no_area(&record.ifc_type)) {
            let (items, transform) = match record.ifc_type {
                IfcType::IfcMappedItem => self.mapped(record)?,
                IfcType::IfcGeometricSet => {
                    let members = self.decode_all(record, 0)?;
                    (self.unfold(&members)?, DAffine3::IDENTITY)
                }
                _ => (self.leaf(record.id)?, DAffine3::IDENTITY),
            };
            self.append(&mut placed, &items, transform)?;
        }
        Ok(placed.into())
    }

    fn leaf(&mut self, item: u32) -> Result<Arc<[Placed]>, Fault> {
        if self.items.insert(item) {
            let bytes = self.measure(item)?.bytes;
            self.record_budget.spend(bytes)?;
        }
        Ok([Placed { item, transform: DAffine3::IDENTITY }].into())
    }

    fn mapped(&mut self, item: &DecodedEntity) -> Result<Instance, Fault> {
        let map = self.decode(item.get_ref(0))?;
        let transform = self.router.resolve_scaled_mapped_item_transform(item, &map, &mut self.decoder);
        let transform = transform.map_err(failed)?.map_or(Ok(DAffine3::IDENTITY), affine)?;
        let representation = self.decode(map.get_ref(1))?;
        if !self.maps.contains_key(&representation.id) {
            let records = self.decode_all(&representation, 3)?;
            let items = self.unfold(&records)?;
            self.maps.insert(representation.id, items);
        }
        Ok((self.maps[&representation.id].clone(), transform))
    }

    fn append(&self, list: &mut Vec<Placed>, items: &[Placed], transform: DAffine3) -> Result<(), Error> {
        self.item_budget.spend(items.len() as u64)?;
        list.extend(items.iter().map(|it| Placed { transform: transform * it.transform, ..*it }));
        Ok(())
    }
}

fn affine(columns: [f64; 16]) -> Result<DAffine3, Fault> {
    let transform = DAffine3::from_mat4(DMat4::from_cols_array(&columns));
    let is_regular = transform.is_finite() && transform.inverse().is_finite();
    if is_regular { Ok(transform) } else { Err(failed("its placement is degenerate")) }
}

fn is_called(representation: &DecodedEntity, identifier: &str) -> bool {
    representation.get_string(1).is_some_and(|it| it.trim().eq_ignore_ascii_case(identifier))
}

/// By preference: those that are called `Body`, those whose type is that of a solid or a surface, and those of any
/// type that is not known to have no matter.
fn bodies_among<'a>(product: &'a DecodedEntity, all: &'a [DecodedEntity]) -> [Vec<&'a DecodedEntity>; 3] {
    let bodies = Vec::from_iter(all.iter().filter(|it| is_called(it, "Body")));
    let is_matter = |it: &&DecodedEntity| !NOT_BODIES.iter().any(|name| is_called(it, name));
    let is_drawing = |it: &DecodedEntity| {
        it.get_string(2)
            .is_some_and(|kind| DRAWINGS.iter().any(|name| kind.trim().eq_ignore_ascii_case(name)))
    };
    let shapes = all.iter().filter(|it| it.ifc_type == IfcType::IfcShapeRepresentation && !is_drawing(it));
    let typed = meshed_representations(product, all).filter(is_matter).collect();
    [bodies, typed, shapes.filter(is_matter).collect()]
}

fn has_no_area(class: &IfcType) -> bool {
    use IfcType::*;
    let classes = [
        IfcCurve,
        IfcPoint,
        IfcCartesianPointList,
        IfcGeometricCurveSet,
        IfcPlacement,
        IfcTextLiteral,
        IfcStyledItem,
        IfcLightSource,
    ];
    std::iter::successors(Some(class.clone()), IfcType::parent).any(|it| classes.contains(&it))
}
