//! Gives units the form that `stepmesh` reads. It takes one that does not name its kind for the millimetre.

use stepmesh::p21::{Exchange, Record, Value};

use super::records::{first, named, reference};
use crate::Error;

/// A longer chain of units is a cycle.
const MAX_CONVERSIONS: usize = 8;

pub(super) fn rewrite(file: &mut Exchange) -> Result<(), Error> {
    let records = file.entities.values_mut().flat_map(|entity| &mut entity.records);
    for record in records.filter(|record| record.name == "SI_UNIT") {
        // A simple record starts with its dimensions, and some exporters leave out an unset prefix.
        record.params.insert(0, Value::Unset);
        record.params.drain(..record.params.len().saturating_sub(2));
    }
    let lists = named(file, &["GLOBAL_UNIT_ASSIGNED_CONTEXT"]).into_iter().flat_map(|it| it.1.params.clone());
    let units = lists.flat_map(|list| if let Value::List(units) = list { units } else { Vec::new() });
    for unit in Vec::from_iter(units) {
        let Value::Ref(id) = unit else { continue };
        let mut records = file.entities.get(&id).into_iter().flat_map(|entity| &entity.records);
        if records.any(|it| ["LENGTH_UNIT", "PLANE_ANGLE_UNIT", "SOLID_ANGLE_UNIT"].contains(&&*it.name)) {
            continue;
        }
        let kind = match base(file, id, MAX_CONVERSIONS) {
            Some("METRE") => "LENGTH_UNIT",
            Some("RADIAN") => "PLANE_ANGLE_UNIT",
            Some(_) => continue,
            None if is_other_kind(file, id) => continue,
            None => return Err(Error::invalid(format_args!("unit #{id} does not say what it measures"))),
        };
        let kind = Record { name: kind.into(), params: Vec::new() };
        file.entities.entry(id).and_modify(|unit| unit.records.push(kind));
    }
    Ok(())
}

/// The name of the SI unit that a unit is a multiple of.
fn base(file: &Exchange, id: u64, conversions: usize) -> Option<&str> {
    let find = |name: &str| file.entities.get(&id)?.records.iter().find(|record| record.name == name);
    if let Some(Value::Enum(name)) = find("SI_UNIT").and_then(|unit| unit.params.get(1)) {
        return Some(name.as_str()).filter(|&name| name == "METRE" || !name.contains("MET"));
    }
    let factor = find("CONVERSION_BASED_UNIT").and_then(|unit| reference(unit, 1))?;
    base(file, reference(first(file, factor)?, 1)?, conversions.checked_sub(1)?)
}

/// Such as a `DERIVED_UNIT` or a `RATIO_UNIT`.
fn is_other_kind(file: &Exchange, id: u64) -> bool {
    let general = ["NAMED_UNIT", "SI_UNIT", "CONVERSION_BASED_UNIT"];
    let mut records = file.entities.get(&id).into_iter().flat_map(|entity| &entity.records);
    records.any(|record| !general.contains(&&*record.name))
}
