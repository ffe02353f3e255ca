//! Node transforms, from the numbers that files give.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use crate::Cause;

/// Exporters that invert a matrix in single precision leave this much noise in its last row.
const LAST_ROW_NOISE: f64 = 1e-5;

pub(crate) fn affine(matrix: DMat4) -> Result<DAffine3, Cause> {
    if matrix.row(3).abs_diff_eq(DVec4::W, LAST_ROW_NOISE) {
        Ok(DAffine3::from_mat4(matrix))
    } else {
        Err(Cause::invalid("the last row of a matrix is not 0 0 0 1"))
    }
}

/// Scales, then rotates by a quaternion (x, y, z, w) of any length, then translates.
pub(crate) fn from_trs(
    scale: [f64; 3],
    rotation: [f64; 4],
    translation: [f64; 3],
) -> Result<DAffine3, Cause> {
    let rotation =
        DVec4::from(rotation).try_normalize().ok_or_else(|| Cause::invalid("a rotation has length 0"))?;
    Ok(DAffine3::from_scale_rotation_translation(
        DVec3::from(scale),
        DQuat::from_vec4(rotation),
        translation.into(),
    ))
}
