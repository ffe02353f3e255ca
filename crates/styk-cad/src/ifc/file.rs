//! One pass over the records of a file.

use std::sync::Arc;

use ifc_lite_core::{EntityDecoder, EntityIndex, EntityScanner, IfcType};

use super::units;
use crate::Error;

/// A record's number and the range of its bytes.
pub(super) type Span = (u32, usize, usize);

pub(super) struct File<'a> {
    pub(super) text: &'a [u8],
    index: Arc<EntityIndex>,
    /// With the records of classes that no schema has.
    pub(super) products: Vec<u32>,
    pub(super) voids: Vec<Span>,
    pub(super) aggregates: Vec<Span>,
    pub(super) containments: Vec<Span>,
    /// The records that may place the model on a map.
    pub(super) georeferences: Vec<(u32, IfcType)>,
    projects: Vec<u32>,
    pub(super) metres_per_unit: f64,
    radians_per_unit: f64,
}

enum Role {
    Product,
    Void,
    Aggregate,
    Containment,
    Georeference(IfcType),
    PropertySet,
    Project,
    Other,
}

impl Role {
    fn of(keyword: &str) -> Self {
        use IfcType::*;
        match ifc_lite_core::ifc_type_from_keyword(keyword) {
            IfcRelVoidsElement => Self::Void,
            IfcRelAggregates => Self::Aggregate,
            IfcRelContainedInSpatialStructure => Self::Containment,
            IfcPropertySet => Self::PropertySet,
            IfcProject => Self::Project,
            class @ (IfcMapConversion | IfcMapConversionScaled | IfcRigidOperation | IfcProjectedCRS) => {
                Self::Georeference(class)
            }
            Unknown(_) => Self::Product,
            class if class.is_subtype_of(IfcProduct) => Self::Product,
            _ => Self::Other,
        }
    }
}

impl<'a> File<'a> {
    pub(super) fn scan(text: &'a [u8]) -> Result<Self, Error> {
        let mut file = Self {
            text,
            index: Arc::default(),
            products: Vec::new(),
            voids: Vec::new(),
            aggregates: Vec::new(),
            containments: Vec::new(),
            georeferences: Vec::new(),
            projects: Vec::new(),
            metres_per_unit: 1.0,
            radians_per_unit: 1.0,
        };
        let (mut scanner, mut roles) = (EntityScanner::new(text), hashbrown::HashMap::new());
        let mut index = EntityIndex::with_capacity_and_hasher(text.len() / 64, Default::default());
        while let Some((id, keyword, start, end)) = scanner.next_entity() {
            if index.insert(id, (start, end)).is_some() {
                return Err(file.fault_at(start, &format!("#{id} is defined twice")));
            }
            file.note(roles.entry(keyword).or_insert_with(|| Role::of(keyword)), (id, start, end));
        }
        let skipped = scanner.skipped_oversized_id_starts().first().copied();
        if let Some(start) = scanner.malformed_record_start().or(skipped) {
            return Err(file.fault_at(start, "this record is malformed"));
        }
        file.index = Arc::new(index);
        file.read_units().map(|()| file)
    }

    fn note(&mut self, role: &Role, span @ (id, start, end): Span) {
        match role {
            Role::Product => self.products.push(id),
            Role::Void => self.voids.push(span),
            Role::Aggregate => self.aggregates.push(span),
            Role::Containment => self.containments.push(span),
            Role::Georeference(class) => self.georeferences.push((id, class.clone())),
            Role::Project => {
                self.projects.push(id);
                self.georeferences.push((id, IfcType::IfcProject));
            }
            Role::PropertySet => {
                let mut starts = memchr::memchr_iter(b'\'', &self.text[start..end]).map(|at| start + at + 1);
                if starts
                    .any(|at| self.text.get(at..at + 6).is_some_and(|it| it.eq_ignore_ascii_case(b"ePSet_")))
                {
                    self.georeferences.push((id, IfcType::IfcPropertySet));
                }
            }
            Role::Other => {}
        }
    }

    fn fault_at(&self, offset: usize, cause: &str) -> Error {
        let line = 1 + memchr::memchr_iter(b'\n', &self.text[..offset]).count();
        Error::invalid(format_args!("line {line}: {cause}"))
    }

    fn read_units(&mut self) -> Result<(), Error> {
        let mut decoder = EntityDecoder::with_arc_index(self.text, self.index.clone());
        let mut all = self.projects.iter().map(|&project| {
            Ok((units::length(project, &mut decoder)?, units::angle(project, &mut decoder)?))
        });
        let first = all.next().ok_or_else(|| Error::invalid("it has no IfcProject to give its units"))??;
        if !all.all(|other: Result<_, Error>| other.is_ok_and(|other| other == first)) {
            return Err(Error::invalid("it has several projects, with different units"));
        }
        (self.metres_per_unit, self.radians_per_unit) = first;
        Ok(())
    }

    pub(super) fn decoder(&self) -> EntityDecoder<'a> {
        let mut decoder = EntityDecoder::with_arc_index(self.text, self.index.clone()).with_strict_reals();
        decoder.seed_unit_scales(self.metres_per_unit, self.radians_per_unit);
        decoder
    }

    /// For an [`Unfolder`](crate::references::Unfolder): a `#` outside quotes is a reference.
    pub(super) fn measure(&self, id: u64, references: &mut Vec<u64>) -> Option<u64> {
        let &(start, end) = self.index.get(&u32::try_from(id).ok()?)?;
        let (record, mut is_quoted) = (&self.text[start + 1..end], false);
        for at in memchr::memchr2_iter(b'#', b'\'', record) {
            is_quoted ^= record[at] == b'\'';
            if record[at] == b'#' && !is_quoted {
                let digits = record[at + 1..].iter().take_while(|byte| byte.is_ascii_digit());
                references
                    .push(digits.fold(0, |id: u64, it| id.wrapping_mul(10).wrapping_add((it - b'0').into())));
            }
        }
        Some(record.len() as u64)
    }
}
