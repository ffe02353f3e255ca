//! A disk that is swept round sharp corners, which IFC mitres.
//!
//! The library puts one round ring at each corner. That pinches both legs over their whole length, and flattens a
//! short leg that follows a long one.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use crate::limits::Budget;
use crate::{Error, Mesh};

const SIDES: usize = 24;

/// In radians. The steps of the library's arcs are gentler.
const SHARP: f64 = 0.42;

/// The mitre of a sharper turn would reach over 8 radii beyond its corner.
const SHARPEST: f64 = 2.9;

/// It is `None` for any other item, and for a tube without such a corner.
pub(super) fn mitred(
    item: &DecodedEntity,
    decoder: &mut EntityDecoder,
    library: &ProfileProcessor,
    budget: &Budget,
) -> Result<Option<Mesh>, Error> {
    let Some((path, radius)) = path(item, decoder, library) else { return Ok(None) };
    let legs = Vec::from_iter(path.windows(2).map(|leg| (leg[1] - leg[0]).normalize()));
    let sharpest = legs.windows(2).map(|it| it[0].angle_between(it[1])).fold(0.0, f64::max);
    if sharpest < SHARP {
        return Ok(None);
    }
    if sharpest > SHARPEST {
        return Err(Error::invalid("its directrix doubles back"));
    }
    budget.spend((SIDES * path.len()) as u64)?;
    // A solid tube has a bore of no radius, whose collapsed triangles are dropped.
    let bore = item.get_float(2).filter(|&bore| bore > 0.0 && bore < radius).unwrap_or(0.0);
    let mut loop_of_rings = rings(&path, &legs, radius);
    loop_of_rings.extend(rings(&path, &legs, bore).into_iter().rev());
    loop_of_rings.push(loop_of_rings[0]);
    let triangles = loop_of_rings.windows(2).flat_map(|pair| {
        let (a, b) = (pair[0], pair[1]);
        let sides = (0..SIDES).map(|at| (at, (at + 1) % SIDES));
        sides.flat_map(move |(at, next)| [[a[at], a[next], b[next]], [a[at], b[next], b[at]]])
    });
    Ok(Some(Mesh::welded(triangles)))
}

/// The points of the directrix, no two alike in a row, and the radius.
fn path(
    item: &DecodedEntity,
    decoder: &mut EntityDecoder,
    library: &ProfileProcessor,
) -> Option<(Vec<DVec3>, f64)> {
    let radius = item.get_float(1).filter(|&it| it > 0.0 && item.ifc_type == IfcType::IfcSweptDiskSolid)?;
    let (curve, [start, end]) =
        (decoder.decode_by_id(item.get_ref(0)?).ok()?, [3, 4].map(|at| item.get_float(at)));
    let points =
        library.get_directrix_points(&curve, decoder, start, end, TessellationQuality::Medium).ok()?;
    let mut path = Vec::from_iter(points.iter().map(|point| DVec3::new(point.x, point.y, point.z)));
    // The segments of a composite curve meet only to the file's digits.
    path.dedup_by(|a, b| a.distance(*b) < 0.01 * radius);
    path.iter().all(|point| point.is_finite()).then_some((path, radius))
}

/// At each point, where the cylinder of the leg before it meets the plane that halves the corner.
fn rings(path: &[DVec3], legs: &[DVec3], radius: f64) -> Vec<[DVec3; SIDES]> {
    let mut across = legs[0].any_orthonormal_vector();
    let ring = |(number, &point): (usize, &DVec3)| {
        let [before, after] = [number.saturating_sub(1), number.min(legs.len() - 1)].map(|leg| legs[leg]);
        let ring = std::array::from_fn(|side| {
            let spoke = DQuat::from_axis_angle(before, TAU * side as f64 / SIDES as f64) * across * radius;
            point + spoke - before * spoke.dot(before + after) / before.dot(before + after)
        });
        across = DQuat::from_rotation_arc(before, after) * across;
        ring
    };
    path.iter().enumerate().map(ring).collect()
}
