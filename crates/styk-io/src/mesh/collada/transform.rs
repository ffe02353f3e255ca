//! COLLADA's transform elements.

use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::commas::Commas;
use crate::Cause;
use crate::error::Fault;
use crate::mesh::transform::{affine, from_trs};
use crate::text::Words;
use crate::xml::Element;

/// The identity for an element that is no transform.
pub(super) fn read(element: &Element, commas: Commas) -> Result<DAffine3, Fault> {
    element.check(match element.name() {
        "matrix" | "bind_shape_matrix" => {
            affine(DMat4::from_cols_array(&numbers(element, commas)?).transpose())
        }
        "translate" => Ok(DAffine3::from_translation(numbers(element, commas)?.into())),
        "scale" => Ok(DAffine3::from_scale(numbers(element, commas)?.into())),
        "rotate" => rotate(numbers(element, commas)?),
        "lookat" => look_at(&numbers(element, commas)?),
        "skew" => skew(&numbers(element, commas)?),
        _ => Ok(DAffine3::IDENTITY),
    })
}

fn numbers<const N: usize>(element: &Element, commas: Commas) -> Result<[f64; N], Fault> {
    element.check(commas.to_points(element.words().0).and_then(|text| Words(&text).exactly()))
}

fn direction(vector: DVec3) -> Result<DVec3, Cause> {
    vector.try_normalize().ok_or_else(|| Cause::invalid("the axes of this transform are zero or parallel"))
}

fn rotate([x, y, z, degrees]: [f64; 4]) -> Result<DAffine3, Cause> {
    // Exporters give a rotation by 0 an axis of length 0.
    if degrees == 0.0 {
        return Ok(DAffine3::IDENTITY);
    }
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    from_trs([1.0; 3], (direction(DVec3::new(x, y, z))? * sin).extend(cos).to_array(), [0.0; 3])
}

/// From an eye, a point of interest and an up direction. The node looks along its −z.
fn look_at(numbers: &[f64; 9]) -> Result<DAffine3, Cause> {
    let [eye, interest, up] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
    let back = direction(eye - interest)?;
    let right = direction(up.cross(back))?;
    Ok(DAffine3::from_cols(right, back.cross(right), back, eye))
}

/// As in RenderMan: shifts points along the second axis so that the first turns by the angle.
fn skew(numbers: &[f64; 7]) -> Result<DAffine3, Cause> {
    let (turned, along) = (DVec3::from_slice(&numbers[1..]), direction(DVec3::from_slice(&numbers[4..]))?);
    let across = direction(turned.reject_from_normalized(along))?;
    let before = libm::atan2(turned.dot(along), turned.dot(across));
    let shift = along * (libm::tan(before + numbers[0].to_radians()) - libm::tan(before));
    let shear = DMat3::from_cols(shift * across.x, shift * across.y, shift * across.z);
    Ok(DAffine3::from_mat3(DMat3::IDENTITY + shear))
}
