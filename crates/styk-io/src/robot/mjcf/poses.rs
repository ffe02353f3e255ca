//! MJCF's ways to give a pose.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use styk::Pose;
use styk_robot::Origin;

use super::Settings;
use super::defaults::Attributes;
use crate::Cause;
use crate::error::Fault;
use crate::robot::element::Element;

/// Below this sine MuJoCo takes a direction to be along z.
const ALONG_Z: f64 = 1e-7;

/// A rotation that cannot be worked out is NaN, and [`origin`] refuses it.
pub(super) fn pose(attributes: &Attributes, settings: &Settings) -> Result<DAffine3, Fault> {
    let rotation = if let Some(angles) = attributes.numbers::<3>("euler")? {
        settings.euler_axes.bytes().zip(angles).fold(DQuat::IDENTITY, |so_far, (letter, angle)| {
            let turn = turn(
                DVec3::AXES[usize::from(letter.to_ascii_lowercase() - b'x')],
                angle * settings.angle_unit,
            );
            // Small letters are axes that move along.
            if letter.is_ascii_lowercase() { so_far * turn } else { turn * so_far }
        })
    } else if let Some([x, y, z, angle]) = attributes.numbers("axisangle")? {
        turn(DVec3::new(x, y, z), angle * settings.angle_unit)
    } else if let Some(axes) = attributes.numbers::<6>("xyaxes")? {
        let x = unit(DVec3::from_slice(&axes));
        let z = unit(x.cross(DVec3::from_slice(&axes[3..])));
        DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z))
    } else if let Some(axis) = attributes.numbers("zaxis")? {
        z_to(axis.into())
    } else {
        attributes.numbers("quat")?.map_or(DQuat::IDENTITY, quaternion)
    };
    Ok(DAffine3::from_rotation_translation(rotation, attributes.numbers("pos")?.unwrap_or_default().into()))
}

pub(super) fn quaternion([w, x, y, z]: [f64; 4]) -> DQuat {
    let quaternion = DQuat::from_xyzw(x, y, z, w);
    quaternion / quaternion.length()
}

pub(super) fn unit(vector: DVec3) -> DVec3 {
    vector / vector.length()
}

pub(super) fn turn(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((unit(axis) * sin).extend(cos))
}

/// The least rotation that takes z to this direction.
pub(super) fn z_to(direction: DVec3) -> DQuat {
    let direction = unit(direction);
    let axis = DVec3::Z.cross(direction);
    let (axis, sine) = if axis.length() < ALONG_Z { (DVec3::X, 0.0) } else { (axis, axis.length()) };
    turn(axis, libm::atan2(sine, direction.z))
}

pub(super) fn origin(pose: DAffine3, element: Element) -> Result<Origin, Fault> {
    if !pose.is_finite() {
        return Err(element.invalid("has an axis, a quaternion or a `fromto` of length zero"));
    }
    let pose = Pose::from_quaternion_xyzw(pose.translation, DQuat::from_mat3(&pose.matrix3));
    element.check(pose.map(Origin::of).map_err(Cause::invalid))
}
