//! One pass over the records of a file.

use std::sync::Arc;

use ifc_lite_core::{DenseEntityIndex, EntityDecoder, EntityIndex, EntityScanner, IfcType};

use super::units;
use crate::Error;

/// A record's number and the range of its bytes.
pub(super) type Span = (u32, usize, usize);

pub(super) struct File<'a> {
    pub(super) text: &'a [u8],
    index: Index,
    pub(super) record_count: usize,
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

/// Where each record is.
enum Index {
    Dense(Arc<DenseEntityIndex>),
    Hashed(Arc<EntityIndex>),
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
            index: Index::Hashed(Arc::default()),
            record_count: 0,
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
        let mut spans = Vec::with_capacity(text.len() / 64);
        while let Some((id, keyword, start, end)) = scanner.next_entity() {
            spans.push((id, start, end));
            file.note(roles.entry(keyword).or_insert_with(|| Role::of(keyword)), (id, start, end));
        }
        (file.index, file.record_count) = (file.index_of(&spans)?, spans.len());
        let skipped = scanner.skipped_oversized_id_starts().first().copied();
        if let Some(start) = scanner.malformed_record_start().or(skipped) {
            return Err(file.fault_at(start, "this record is malformed"));
        }
        file.read_units().map(|()| file)
    }

    fn index_of(&self, spans: &[Span]) -> Result<Index, Error> {
        let column = |of: fn(&Span) -> u32| Vec::from_iter(spans.iter().map(of));
        let (ids, starts) = (column(|it| it.0), column(|it| it.1 as u32));
        let dense = DenseEntityIndex::try_from_columns(&ids, &starts, &column(|it| (it.2 - it.1) as u32));
        if let Some(dense) = dense.filter(|_| u32::try_from(self.text.len()).is_ok()) {
            return Ok(Index::Dense(Arc::new(dense)));
        }
        let mut index = EntityIndex::with_capacity_and_hasher(spans.len(), Default::default());
        match spans.iter().find(|&&(id, start, end)| index.insert(id, (start, end)).is_some()) {
            Some(&(id, start, _)) => Err(self.fault_at(start, &format!("#{id} is defined twice"))),
            None => Ok(Index::Hashed(Arc::new(index))),
        }
    }

    fn record(&self, id: u32) -> Option<&'a [u8]> {
        let (start, end) = match &self.index {
            Index::Dense(index) => index.lookup(id)?,
            Index::Hashed(index) => *index.get(&id)?,
        };
        Some(&self.text[start..end])
    }

    /// Whether a record is plainly written as one of just this class.
    pub(super) fn is_a(&self, id: u32, keyword: &[u8]) -> bool {
        let head = self.record(id).and_then(|it| it.split(|byte| b"=(".contains(byte)).nth(1));
        head.is_some_and(|it| it.trim_ascii() == keyword)
    }

    fn plain_decoder(&self) -> EntityDecoder<'a> {
        match &self.index {
            Index::Hashed(index) => EntityDecoder::with_arc_index(self.text, index.clone()),
            Index::Dense(index) => {
                let mut decoder = EntityDecoder::new(self.text);
                decoder.set_dense_index(index.clone());
                decoder
            }
        }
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
        let mut decoder = self.plain_decoder();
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
        let mut decoder = self.plain_decoder().with_strict_reals();
        decoder.seed_unit_scales(self.metres_per_unit, self.radians_per_unit);
        decoder
    }

    /// For an [`Unfolder`](crate::references::Unfolder): a `#` outside quotes is a reference.
    pub(super) fn measure(&self, id: u64, references: &mut Vec<u64>) -> Option<u64> {
        let record = &self.record(u32::try_from(id).ok()?)?[1..];
        let (mut at, mut is_quoted) = (memchr::memchr2(b'#', b'\'', record).unwrap_or(record.len()), false);
        while let Some(&byte) = record.get(at) {
            (at, is_quoted) = (at + 1, is_quoted ^ (byte == b'\''));
            if byte == b'#' && !is_quoted {
                let mut id = 0_u64;
                while let Some(digit @ b'0'..=b'9') = record.get(at) {
                    (id, at) = (id.wrapping_mul(10).wrapping_add((digit - b'0').into()), at + 1);
                }
                references.push(id);
            }
        }
        Some(record.len() as u64)
    }
}
