//! Stands in for the curves that the library would draw wrongly.
//!
//! It ignores the trims of anything but a line or a conic, and follows the segments of a composite curve as they are
//! listed and flagged, also where they then do not meet.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use hashbrown::HashSet;
use ifc_lite_core::AttributeValue::{self, EntityRef, Enum, Float, Integer, List, Null};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use super::mitres::PARAMETERS;
use super::profiles::{CHORD_ERROR, MOST_STEPS, WIDEST_STEP, references};
use crate::Error;

/// Added records are numbered up from here, where no file is likely to be.
const FIRST_NUMBER: u32 = 7 << 29;

/// Ends meet if they are this near, in metres.
const GAP: f64 = 1e-3;

/// A segment that follows on is looked for among so many.
const MOST_SOUGHT: usize = 256;

// Attributes of an `IfcTrimmedCurve`, and of an `IfcCompositeCurveSegment`.
const BASIS: usize = 0;
const TRIMS: [usize; 2] = [1, 2];
const SENSE_AGREEMENT: usize = 3;
const MASTER: usize = 4;
const SAME_SENSE: usize = 1;
const PARENT: usize = 2;

/// Replaces the curves of an item until the decoder's cache is cleared.
pub(super) fn amend(
    item: &DecodedEntity,
    decoder: &mut EntityDecoder,
    library: &ProfileProcessor,
) -> Result<(), Error> {
    Curves { decoder, library, seen: HashSet::new(), next_number: FIRST_NUMBER }.visit(item)
}

struct Curves<'a, 'b> {
    decoder: &'a mut EntityDecoder<'b>,
    library: &'a ProfileProcessor,
    seen: HashSet<u32>,
    next_number: u32,
}

/// A segment of a composite curve, with its ends in the order of travel.
struct Segment {
    record: DecodedEntity,
    ends: [DVec3; 2],
    is_turned: bool,
}

impl Segment {
    fn turn(&mut self) {
        self.ends.reverse();
        self.is_turned ^= true;
    }
}

impl Curves<'_, '_> {
    fn visit(&mut self, record: &DecodedEntity) -> Result<(), Error> {
        use IfcType::*;
        let is = |class| record.ifc_type.is_subtype_of(class);
        let attributes = match record.ifc_type {
            IfcPolyline | IfcRectangleProfileDef | IfcFacetedBrep => 0..0,
            IfcExtrudedAreaSolid | IfcCompositeCurve | IfcTrimmedCurve => 0..1,
            IfcCompositeCurveSegment => PARENT..PARENT + 1,
            IfcPolygonalBoundedHalfSpace => 3..4,
            IfcBooleanResult | IfcBooleanClippingResult | IfcCsgSolid | IfcSweptDiskSolid => 0..3,
            _ if is(IfcSweptAreaSolid) => 0..3,
            _ if is(IfcProfileDef) => 2..4,
            _ => 0..0,
        };
        for id in attributes.flat_map(|at| references(record, at)) {
            if let (true, Ok(below)) = (self.seen.insert(id), self.decoder.decode_by_id(id)) {
                self.visit(&below)?;
                // A profile has a stand-in of its own.
                if is(IfcSolidModel) || is(IfcHalfSpaceSolid) || is(IfcCompositeCurveSegment) {
                    _ = self.split_arcs(&below);
                }
                let is_conic = matches!(below.ifc_type, IfcCircle | IfcEllipse);
                if is_conic && is(IfcSolidModel) {
                    _ = self.ring(&below, PARAMETERS.map(|at| record.get_float(at)) != [None; 2]);
                } else if is_conic && is(IfcCompositeCurveSegment) {
                    _ = self.ring(&below, false);
                }
            }
        }
        match record.ifc_type {
            IfcCompositeCurve => _ = self.chain(record),
            IfcTrimmedCurve => {
                let cause =
                    || Error::invalid(format_args!("the trims of curve #{} cannot be followed", record.id));
                self.trim(record).ok_or_else(cause)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn points(&mut self, curve: &DecodedEntity) -> Option<Vec<DVec3>> {
        let points = self.library.get_curve_points(curve, self.decoder, TessellationQuality::Medium).ok()?;
        Some(points.iter().map(|point| DVec3::new(point.x, point.y, point.z)).collect())
    }

    fn put(&mut self, id: u32, class: IfcType, attributes: Vec<AttributeValue>) -> AttributeValue {
        let record = Arc::new(DecodedEntity::new(id, class, attributes));
        self.decoder.inject_shared_cache(&[(id, record)].into_iter().collect());
        EntityRef(id)
    }

    fn add(&mut self, class: IfcType, attributes: Vec<AttributeValue>) -> AttributeValue {
        self.next_number += 1;
        self.put(self.next_number, class, attributes)
    }

    fn gap(&mut self) -> f64 {
        GAP / self.decoder.length_unit_scale()
    }

    /// Turns and orders the segments so that they meet. Those that meet as given stay so.
    fn chain(&mut self, curve: &DecodedEntity) -> Option<()> {
        let (mut segments, gap) = (Vec::new(), self.gap());
        for id in references(curve, 0) {
            let record = self.decoder.decode_by_id(id).ok()?;
            record.ifc_type.is_subtype_of(IfcType::IfcCompositeCurveSegment).then_some(())?;
            let parent = self.decoder.decode_by_id(record.get_ref(PARENT)?).ok()?;
            let points = self.points(&parent)?;
            let [first, last] = [*points.first()?, *points.last()?];
            let ends = if record.get_bool(SAME_SENSE)? { [first, last] } else { [last, first] };
            segments.push(Segment { record, ends, is_turned: false });
        }
        let meets = |segment: &Segment, end: DVec3| segment.ends.iter().any(|it| it.distance(end) <= gap);
        let ([start, end], second) = (segments.first()?.ends, segments.get(1)?);
        if !meets(second, end) && meets(second, start) {
            segments[0].turn();
        }
        let mut is_changed = false;
        for at in 1..segments.len() {
            let end = segments[at - 1].ends[1];
            let (start, sought) = (segments[0].ends[0], &segments[at..segments.len().min(at + MOST_SOUGHT)]);
            let (ahead, behind) =
                (sought.iter().position(|it| meets(it, end)), sought.iter().rposition(|it| meets(it, start)));
            // The first that is listed may be in the middle of an open curve.
            if let (None, Some(behind), true) = (ahead, behind, at <= MOST_SOUGHT) {
                segments[..=at + behind].rotate_right(1);
                let [turned, given] = segments[0].ends.map(|it| it.distance(start));
                if given > gap && turned <= gap {
                    segments[0].turn();
                }
                is_changed = true;
                continue;
            }
            let ahead = ahead.unwrap_or(0);
            segments[at..=at + ahead].rotate_right(1);
            let [given, turned] = segments[at].ends.map(|it| it.distance(end));
            if given > gap && turned <= gap {
                segments[at].turn();
            }
            is_changed |= ahead > 0;
        }
        (is_changed || segments.iter().any(|it| it.is_turned)).then_some(())?;
        let stand_in = |Segment { record, is_turned, .. }: Segment| {
            let mut attributes = record.attributes.to_vec();
            let is_same = record.get_bool(SAME_SENSE) == Some(!is_turned);
            attributes[SAME_SENSE] = Enum(if is_same { "T" } else { "F" }.into());
            self.add(record.ifc_type, attributes)
        };
        let list = List(segments.into_iter().map(stand_in).collect());
        self.put(curve.id, IfcType::IfcCompositeCurve, vec![list, Null]);
        Some(())
    }

    /// As a directrix, a whole circle gets 24 steps however large it is, and a whole ellipse is laid flat. The arc of
    /// an ellipse is drawn well. A sweep that has parameters trims its directrix itself.
    fn ring(&mut self, conic: &DecodedEntity, is_trimmed: bool) -> Option<()> {
        let second_radius = if conic.ifc_type == IfcType::IfcCircle { 1 } else { 2 };
        let ellipse = vec![conic.get(0)?.clone(), conic.get(1)?.clone(), conic.get(second_radius)?.clone()];
        if is_trimmed {
            self.put(conic.id, IfcType::IfcEllipse, ellipse);
        } else {
            let (basis, whole) = (self.add(IfcType::IfcEllipse, ellipse), || List(Vec::new()));
            let arc = vec![basis, whole(), whole(), Enum("T".into()), Enum("PARAMETER".into())];
            self.put(conic.id, IfcType::IfcTrimmedCurve, arc);
        }
        Some(())
    }

    /// The library gives an arc of an `IfcIndexedPolyCurve` 4 to 16 steps however large it is, so this splits it.
    fn split_arcs(&mut self, curve: &DecodedEntity) -> Option<()> {
        let segments = curve.get(1).filter(|_| curve.ifc_type == IfcType::IfcIndexedPolyCurve)?.as_list()?;
        let list = self.decoder.decode_by_id(curve.get_ref(0)?).ok()?;
        let (given, error) = (list.get(0)?.as_list()?, CHORD_ERROR / self.decoder.length_unit_scale());
        let dimensions = given.first()?.as_list()?.len().min(3);
        let point = |index: &AttributeValue| -> Option<DVec3> {
            let row = given.get((index.as_float()? as usize).checked_sub(1)?)?.as_list()?;
            let z = row.get(2).map_or(Some(0.0), AttributeValue::as_float)?;
            Some(DVec3::new(row.first()?.as_float()?, row.get(1)?.as_float()?, z))
        };
        let (mut rows, mut split) = (given.to_vec(), Vec::new());
        for segment in segments {
            let indices = segment.typed_value("IFCARCINDEX").and_then(AttributeValue::as_list);
            let Some([start, middle, end]) = indices else {
                split.push(segment.clone());
                continue;
            };
            let mut stops = vec![start.clone()];
            for stop in stops_of_arc([point(start)?, point(middle)?, point(end)?], error) {
                rows.push(List(stop.to_array()[..dimensions].iter().copied().map(Float).collect()));
                stops.push(Integer(rows.len() as i64));
            }
            if stops.len() == 1 {
                stops.push(middle.clone());
            }
            stops.push(end.clone());
            split.extend(stops.windows(3).step_by(2).map(|arc| AttributeValue::Typed {
                name: "IFCARCINDEX".into(),
                value: Box::new(List(arc.to_vec())),
            }));
        }
        (rows.len() > given.len()).then_some(())?;
        let list = self.add(list.ifc_type.clone(), vec![List(rows)]);
        self.put(curve.id, IfcType::IfcIndexedPolyCurve, vec![list, List(split), Null]);
        Some(())
    }

    /// Points trim any curve, and parameters only a polyline: they count its segments.
    fn trim(&mut self, curve: &DecodedEntity) -> Option<()> {
        use IfcType::*;
        let basis = self.decoder.decode_by_id(curve.get_ref(BASIS)?).ok()?;
        if matches!(basis.ifc_type, IfcLine | IfcCircle | IfcEllipse) {
            return Some(());
        }
        let (points, gap) = (self.points(&basis).filter(|it| it.len() > 1)?, self.gap());
        let (last, is_forward) = ((points.len() - 1) as f64, curve.get_bool(SENSE_AGREEMENT)?);
        let by_parameter = curve.get(MASTER).and_then(AttributeValue::as_enum) == Some("PARAMETER");
        let mut place = |at: usize| {
            let trims = curve.get(at)?.as_list()?;
            let given = trims.iter().find_map(|it| it.typed_value("IFCPARAMETERVALUE")?.as_float());
            let given = given.filter(|it| basis.ifc_type == IfcPolyline && (0.0..=last).contains(it));
            let point = trims.iter().find_map(|it| self.decoder.point3(it.as_entity_ref()?).ok());
            let found = point.and_then(|point| parameter_of(point.into(), &points, gap));
            if by_parameter { given.or(found) } else { found.or(given) }
        };
        let (first, second) = (place(TRIMS[0])?, place(TRIMS[1])?);
        let (from, mut to) = if is_forward { (first, second) } else { (second, first) };
        if to <= from {
            // It passes the start of a closed curve.
            to += Some(last).filter(|_| points[0].distance(points[points.len() - 1]) <= gap)?;
        }
        let point = |place: f64| {
            let place = if place > last { place - last } else { place };
            let number = (place as usize).min(points.len() - 2);
            points[number].lerp(points[number + 1], place - number as f64)
        };
        let between = (from as usize + 1..to.ceil() as usize).map(|it| it as f64);
        let mut kept = Vec::from_iter([from].into_iter().chain(between).chain([to]).map(point));
        kept.dedup();
        if !is_forward {
            kept.reverse();
        }
        let rows = kept.iter().map(|it| List(it.to_array().map(Float).into())).collect();
        let list = self.add(IfcCartesianPointList3D, vec![List(rows)]);
        self.put(curve.id, IfcIndexedPolyCurve, vec![list, Null, Null]);
        Some(())
    }
}

/// The middles of the pieces of an arc, and the points between them. There are none if it needs no splitting.
fn stops_of_arc([start, middle, end]: [DVec3; 3], error: f64) -> Vec<DVec3> {
    let (u, v) = (middle - start, end - start);
    let normal = u.cross(v);
    if normal.length() <= 1e-9 * u.length() * v.length() {
        return Vec::new();
    }
    let spoke = (u.cross(normal) * v.length_squared() + normal.cross(v) * u.length_squared())
        / (2.0 * normal.length_squared());
    let (axis, last) = (normal.normalize(), spoke + v);
    let turn = axis.dot(spoke.cross(last)).atan2(spoke.dot(last)).rem_euclid(TAU);
    let steps = (turn / (8.0 * error / spoke.length()).sqrt()).min(MOST_STEPS);
    let is_coarse = steps > (turn / WIDEST_STEP).ceil().clamp(4.0, 16.0);
    let halves = if is_coarse { 2 * (steps / 4.0).ceil() as u32 } else { 0 };
    let turned = |at: u32| DQuat::from_axis_angle(axis, turn * f64::from(at) / f64::from(halves)) * spoke;
    (1..halves).map(|at| start - spoke + turned(at)).collect()
}

/// Where a polyline comes nearest to a point, if that is within `gap`.
fn parameter_of(point: DVec3, polyline: &[DVec3], gap: f64) -> Option<f64> {
    let feet = polyline.windows(2).enumerate().filter(|(_, leg)| leg[0] != leg[1]).map(|(number, leg)| {
        let step = leg[1] - leg[0];
        let share = ((point - leg[0]).dot(step) / step.length_squared()).clamp(0.0, 1.0);
        (point.distance(leg[0] + step * share), number as f64 + share)
    });
    feet.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 <= gap).map(|it| it.1)
}
