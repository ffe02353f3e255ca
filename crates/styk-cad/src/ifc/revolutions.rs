//! A profile that is revolved on a wide radius, as a curved beam or a rail is.
//!
//! The library takes steps of up to 15° however wide the radius is. At 10 m its chords are up to 86 mm off.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use ifc_lite_core::AttributeValue::{EntityRef, Float, List, Null};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};

use super::SHARE_OF_REACH;
use super::mitres::loft;
use super::profiles::{CHORD_ERROR, MOST_STEPS};
use crate::Mesh;

// Attributes of an `IfcRevolvedAreaSolid`.
const PROFILE: usize = 0;
const AXIS: usize = 2;
const ANGLE: usize = 3;

/// The library takes a greater angle for a full turn.
const FULL_TURN: f64 = 1.99 * PI;

pub(super) struct Revolution {
    origin: DVec3,
    axis: DVec3,
    angle: f64,
    steps: u32,
}

impl Revolution {
    /// `coarse` is the library's mesh. It is `None` if that is fine enough, or open.
    pub(super) fn of(item: &DecodedEntity, coarse: &Mesh, decoder: &mut EntityDecoder) -> Option<Self> {
        let placement = decoder.decode_by_id(item.get_ref(AXIS)?).ok()?;
        let origin = DVec3::from(decoder.point3(placement.get_ref(0)?).ok()?);
        let axis = DVec3::from(decoder.direction3(placement.get_ref(1)?).ok()?).try_normalize()?;
        let angle = item.get_float(ANGLE)? * decoder.plane_angle_to_radians();
        let angle = if angle.abs() >= FULL_TURN { TAU } else { angle };
        let radii = coarse.vertices.iter().map(|&it| axis.cross(DVec3::from(it) - origin).length());
        let step = (8.0 * CHORD_ERROR / decoder.length_unit_scale() / radii.fold(0.0, f64::max)).sqrt();
        let steps = (angle.abs() / step).ceil().min(MOST_STEPS);
        let is_finer = steps > (angle.abs() / PI * 12.0).ceil().max(8.0);
        (is_finer && coarse.is_closed()).then_some(Self { origin, axis, angle, steps: steps as u32 })
    }

    /// An extrusion of the item's profile. The library knows how to fill its ends.
    pub(super) fn stub(
        item: &DecodedEntity,
        length: f64,
        decoder: &mut EntityDecoder,
    ) -> Option<DecodedEntity> {
        let up = u32::MAX - 6;
        let ratios = List([0.0, 0.0, 1.0].map(Float).into());
        let direction = Arc::new(DecodedEntity::new(up, IfcType::IfcDirection, vec![ratios]));
        decoder.inject_shared_cache(&[(up, direction)].into_iter().collect());
        let attributes = vec![EntityRef(item.get_ref(PROFILE)?), Null, EntityRef(up), Float(length)];
        Some(DecodedEntity::new(item.id, IfcType::IfcExtrudedAreaSolid, attributes))
    }

    /// Revolves the first cap of a [`stub`](Self::stub). It is `None` if that crosses the axis.
    pub(super) fn sweep(&self, stub: &Mesh, length: f64) -> Option<Mesh> {
        let section = Mesh::welded(stub.corners().filter(|it| it.iter().all(|point| point.z < length / 2.0)));
        let points = Vec::from_iter(section.vertices.iter().map(|&it| DVec3::from(it)));
        let flat = SHARE_OF_REACH * section.reach();
        let side = |point: DVec3| self.axis.cross(point - self.origin).z;
        if points.iter().any(|&it| side(it) > flat) == points.iter().any(|&it| side(it) < -flat) {
            return None;
        }
        let is_full = self.angle == TAU;
        let ring = |step: u32| {
            let turn =
                DQuat::from_axis_angle(self.axis, self.angle * f64::from(step) / f64::from(self.steps));
            let is_first = step == 0 || (is_full && step == self.steps);
            let place = |&point: &DVec3| match is_first || side(point).abs() <= flat {
                true => point,
                false => self.origin + turn * (point - self.origin),
            };
            Vec::from_iter(points.iter().map(place))
        };
        let mut mesh = loft(&section, &Vec::from_iter((0..=self.steps).map(ring)), !is_full);
        if mesh.volume() < 0.0 {
            mesh.reverse();
        }
        Some(mesh).filter(Mesh::is_closed)
    }
}
