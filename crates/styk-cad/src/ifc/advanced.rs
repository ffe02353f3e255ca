//! An `IfcAdvancedBrep` is a STEP solid under other names. The STEP reader makes it watertight and in doubles,
//! and trims its splines, which `ifc-lite` does not.

use ifc_lite_core::{AttributeValue, DecodedEntity, EntityDecoder, IfcType};
use stepmesh::internals::{Units, decode_brep};
use stepmesh::p21::{Entity, Exchange, Record, Value};

use crate::Mesh;
use crate::limits::Budget;
use crate::step::shells;

/// It is `None` for any other item, and for one that the STEP reader cannot take.
pub(super) fn tessellate(item: &DecodedEntity, decoder: &mut EntityDecoder, budget: &Budget) -> Option<Mesh> {
    if !item.ifc_type.is_subtype_of(IfcType::IfcAdvancedBrep) {
        return None;
    }
    let (mut file, mut pending) = (Exchange::default(), vec![item.id]);
    while let Some(id) = pending.pop() {
        if let std::collections::hash_map::Entry::Vacant(entry) = file.entities.entry(id.into()) {
            let record = decoder.decode_by_id(id).ok()?;
            let values = record.attributes.iter().map(|attribute| value(attribute, &mut pending)).collect();
            entry.insert(Entity { records: records(&record.ifc_type, values)? });
        }
    }
    let units = Units { length_mm: 1.0, angle_rad: decoder.plane_angle_to_radians() };
    let shells = shells::tessellate(&decode_brep(&file, item.id.into(), units).ok()?, true, budget).ok()?;
    Some(Mesh::joined(&Vec::from_iter(shells.into_iter().map(|it| it.0))))
}

fn value(attribute: &AttributeValue, references: &mut Vec<u32>) -> Value {
    match attribute {
        &AttributeValue::EntityRef(id) => {
            references.push(id);
            Value::Ref(id.into())
        }
        &AttributeValue::Integer(number) => Value::Int(number),
        &AttributeValue::Float(number) => Value::Real(number),
        AttributeValue::Enum(word) => Value::Enum(word.to_uppercase()),
        AttributeValue::List(list) => Value::List(list.iter().map(|it| value(it, references)).collect()),
        _ => Value::Unset,
    }
}

fn records(class: &IfcType, values: Vec<Value>) -> Option<Vec<Record>> {
    use IfcType::*;
    let record = |name: &str, params: &[Value]| Record { name: name.into(), params: params.to_vec() };
    // STEP spreads a rational spline over three records.
    let rational = |kind: &str, knots: usize, weights: usize| {
        Some(vec![
            record(&format!("B_SPLINE_{kind}"), values.get(..knots)?),
            record(&format!("B_SPLINE_{kind}_WITH_KNOTS"), values.get(knots..weights)?),
            record(&format!("RATIONAL_B_SPLINE_{kind}"), values.get(weights..)?),
        ])
    };
    let (name, values) = match class {
        IfcRationalBSplineCurveWithKnots => return rational("CURVE", 5, 8),
        IfcRationalBSplineSurfaceWithKnots => return rational("SURFACE", 7, 12),
        IfcPolyline => {
            let [unset, points] = [Value::Unset, values.first()?.clone()];
            ("QUASI_UNIFORM_CURVE".into(), vec![Value::Int(1), points, unset.clone(), unset.clone(), unset])
        }
        IfcAdvancedBrep => ("MANIFOLD_SOLID_BREP".into(), values),
        IfcAdvancedBrepWithVoids => ("BREP_WITH_VOIDS".into(), values),
        IfcAxis2Placement3D => ("AXIS2_PLACEMENT_3D".into(), values),
        _ => (step_name(class.name()), values),
    };
    // STEP's records start with a label.
    Some(vec![Record { name, params: [Value::Unset].into_iter().chain(values).collect() }])
}

/// Such as `EDGE_CURVE` for `IfcEdgeCurve`.
fn step_name(class: &str) -> String {
    let spelled =
        |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_uppercase());
    String::from_iter(class.chars().flat_map(spelled)).trim_start_matches("_IFC_").into()
}
