//! Units. The library takes every foot for the international one, follows no unit that is defined by
//! another, and takes what it cannot read for the metre.

use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType, unit_labels};

use crate::Error;

// Attributes of an `IfcProject`, and of the subclasses of `IfcNamedUnit`.
const UNITS_IN_CONTEXT: usize = 8;
const UNIT_TYPE: usize = 1;
const PREFIX_OR_NAME: usize = 2;
const CONVERSION_FACTOR: usize = 3;

/// A longer chain of units is a cycle.
const MAX_CONVERSIONS: usize = 8;

/// A survey foot is longer than a foot by 2 millionths. A factor that is farther off its name is a slip.
const SURVEY_EXCESS: std::ops::Range<f64> = 1e-6..3e-6;

/// In metres, which is also the unit of a project that names none.
pub(super) fn length(project: u32, decoder: &mut EntityDecoder) -> Result<f64, Error> {
    let Some(assignment) = decode(project, decoder)?.get_ref(UNITS_IN_CONTEXT) else { return Ok(1.0) };
    let mut found = Ok(1.0);
    for id in decode(assignment, decoder)?.get_refs(0).unwrap_or_default() {
        match decode(id, decoder) {
            Ok(unit) if word(&unit, UNIT_TYPE) == Some("LENGTHUNIT") => return metres(id, decoder),
            Ok(_) => {}
            Err(error) => found = Err(error),
        }
    }
    found
}

/// In radians. Exporters round the degree to as few as four digits.
pub(super) fn angle(project: u32, decoder: &mut EntityDecoder) -> Result<f64, Error> {
    let (stated, degree) =
        (ifc_lite_core::extract_plane_angle_to_radians(decoder, project), 1_f64.to_radians());
    let stated = stated.map_err(|error| Error::invalid(format_args!("its units: {error}")))?;
    Ok(if (stated / degree - 1.0).abs() < 1e-3 { degree } else { stated })
}

pub(super) fn metres(unit: u32, decoder: &mut EntityDecoder) -> Result<f64, Error> {
    let size = size(Some(unit), decoder, MAX_CONVERSIONS).filter(|it| it.is_normal() && *it > 0.0);
    size.ok_or_else(|| Error::invalid(format_args!("its units: #{unit} gives no length in metres")))
}

fn size(unit: Option<u32>, decoder: &mut EntityDecoder, conversions: usize) -> Option<f64> {
    let unit = decoder.decode_by_id(unit?).ok()?;
    if unit.ifc_type == IfcType::IfcSIUnit {
        return word(&unit, PREFIX_OR_NAME).map_or(Some(1.0), unit_labels::try_si_prefix_multiplier);
    }
    let mut convert = || {
        let measure = decoder.decode_by_id(unit.get_ref(CONVERSION_FACTOR)?).ok()?;
        Some(measure.get_float(0)? * size(measure.get_ref(1), decoder, conversions.checked_sub(1)?)?)
    };
    let named = unit.get_string(PREFIX_OR_NAME).and_then(unit_labels::get_conversion_based_unit_factor);
    convert().filter(|size| named.is_none_or(|it| SURVEY_EXCESS.contains(&(size / it - 1.0)))).or(named)
}

fn word(record: &DecodedEntity, attribute: usize) -> Option<&str> {
    record.get(attribute)?.as_enum()
}

fn decode(id: u32, decoder: &mut EntityDecoder) -> Result<DecodedEntity, Error> {
    decoder.decode_by_id(id).map_err(|_| Error::invalid(format_args!("its units: #{id} cannot be read")))
}
