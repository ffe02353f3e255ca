//! Looks up records, and rewrites those that `stepmesh` would skip or refuse as ones that it reads.

use std::collections::BTreeSet;

use stepmesh::p21::{Exchange, Record, Value};

/// About what a value takes in a file.
const VALUE_BYTES: u64 = 8;

/// The records whose name is among `names`, in the order of their numbers.
pub(super) fn named<'a>(file: &'a Exchange, names: &[&str]) -> Vec<(u64, &'a Record)> {
    let found = file.entities.iter().filter_map(|(&id, entity)| {
        Some((id, entity.records.iter().find(|record| names.contains(&&*record.name))?))
    });
    let mut found = Vec::from_iter(found);
    found.sort_unstable_by_key(|&(id, _)| id);
    found
}

pub(super) fn first(file: &Exchange, id: u64) -> Option<&Record> {
    file.entities.get(&id)?.records.first()
}

pub(super) fn reference(record: &Record, index: usize) -> Option<u64> {
    if let Value::Ref(id) = record.params.get(index)? { Some(*id) } else { None }
}

/// The items of a representation, or the members of a set.
pub(super) fn items(file: &Exchange, id: u64) -> impl Iterator<Item = u64> {
    let list = first(file, id).and_then(|record| record.params.get(1));
    let values = if let Some(Value::List(values)) = list { &values[..] } else { &[] };
    values.iter().filter_map(|value| if let Value::Ref(id) = value { Some(*id) } else { None })
}

/// It is empty if there is none.
pub(super) fn text(record: &Record, index: usize) -> &str {
    if let Some(Value::Str(text)) = record.params.get(index) { text.trim() } else { "" }
}

/// For an [`Unfolder`](crate::references::Unfolder). An edge is read once however often it is named.
pub(super) fn measure(file: &Exchange, id: u64, references: &mut Vec<u64>) -> Option<u64> {
    fn count(value: &Value, references: &mut Vec<u64>) -> u64 {
        match value {
            Value::List(values) => return values.iter().map(|value| count(value, references)).sum(),
            Value::Ref(id) => references.push(*id),
            _ => {}
        }
        1
    }
    let records = file.entities.get(&id)?.records.iter().filter(|record| record.name != "EDGE_CURVE");
    let values = records.flat_map(|record| &record.params).map(|value| count(value, references));
    Some(VALUE_BYTES * (1 + values.sum::<u64>()))
}

/// Returns the numbers of the surface models, which now pass for solids.
pub(super) fn rewrite(file: &mut Exchange) -> BTreeSet<u64> {
    let mut surfaces = BTreeSet::new();
    for (&id, entity) in &mut file.entities {
        let [record] = &mut entity.records[..] else { continue };
        let name = match (&*record.name, &record.params[..]) {
            ("SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL", [name, Value::List(shells)])
                if !shells.is_empty() =>
            {
                record.params = vec![name.clone(), shells[0].clone(), Value::List(shells[1..].to_vec())];
                surfaces.insert(id);
                "BREP_WITH_VOIDS"
            }
            ("OPEN_SHELL" | "CONNECTED_FACE_SET", _) => "CLOSED_SHELL",
            ("ORIENTED_OPEN_SHELL", _) => "ORIENTED_CLOSED_SHELL",
            ("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS", _) => "PRODUCT_DEFINITION",
            // Only the outer part is parametrised as a torus is.
            ("DEGENERATE_TOROIDAL_SURFACE", [.., Value::Enum(outer)]) if outer == "T" => "TOROIDAL_SURFACE",
            _ => continue,
        };
        record.name = name.into();
    }
    surfaces
}
