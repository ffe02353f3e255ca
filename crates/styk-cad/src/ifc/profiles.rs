//! Stands in for the profiles that the library would draw wrongly.
//!
//! It thins smooth outlines by up to 10 mm, gives an indexed arc at most 16 steps however large it is, mirrors and
//! widens a Z section, leaves out some fillets and slopes, and lacks ellipses and trapezia. The stand-ins go into the
//! decoder's cache, under the numbers of the profiles.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec2, dvec2};
use hashbrown::HashSet;
use ifc_lite_core::AttributeValue::{self, EntityRef, Enum, Float, List, Null};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use super::sections::{Corner, section};

/// The library's bounds for its other arcs: the chord error in metres, the angle of a step, and their number.
pub(super) const CHORD_ERROR: f64 = 0.0005;
pub(super) const WIDEST_STEP: f64 = PI / 16.0;
pub(super) const MOST_STEPS: f64 = 128.0;

/// The library thins no outline with fewer points, or with a longer edge as a share of its box's diagonal.
const FEWEST_THINNED: usize = 24;
const LONGEST_THINNED: f64 = 0.11;

/// An outline is drawn this much larger and then scaled back, which is exact, and makes the 10 mm nothing.
const ENLARGEMENT: f64 = (1 << 24) as f64;

/// Added records are numbered down from here, where no file is likely to be.
const FIRST_NUMBER: u32 = u32::MAX - 16;

type Outline = Vec<DVec2>;

/// Replaces the profiles of an item until the decoder's cache is cleared.
pub(super) fn amend(item: &DecodedEntity, decoder: &mut EntityDecoder, library: &ProfileProcessor) {
    use IfcType::*;
    let holders = [IfcSweptAreaSolid, IfcBooleanResult, IfcCsgSolid, IfcProfileDef];
    let (mut pending, mut seen, mut added) = (vec![item.clone()], HashSet::new(), Added::default());
    while let Some(record) = pending.pop() {
        if !holders.iter().any(|class| record.ifc_type.is_subtype_of(class.clone())) {
            continue;
        }
        if let Some(outlines) = outlines(&record, decoder, library) {
            added.profile(record.id, &outlines);
            continue;
        }
        let ids = (0..record.attributes.len()).flat_map(|at| references(&record, at));
        pending.extend(ids.filter(|&id| seen.insert(id)).filter_map(|id| decoder.decode_by_id(id).ok()));
    }
    decoder.inject_shared_cache(&added.0.into_iter().map(|it| (it.id, Arc::new(it))).collect());
}

pub(super) fn references(record: &DecodedEntity, at: usize) -> Vec<u32> {
    record.get_ref(at).map(|one| vec![one]).or_else(|| record.get_refs(at)).unwrap_or_default()
}

/// The outer outline and then those of the voids. It is `None` for a profile that is left to the library.
fn outlines(
    profile: &DecodedEntity,
    decoder: &mut EntityDecoder,
    library: &ProfileProcessor,
) -> Option<Vec<Outline>> {
    let error = CHORD_ERROR / decoder.length_unit_scale();
    if !profile.ifc_type.is_subtype_of(IfcType::IfcArbitraryClosedProfileDef) {
        let outline = match profile.ifc_type {
            IfcType::IfcEllipseProfileDef => {
                ellipse(dvec2(profile.get_float(3)?, profile.get_float(4)?), error)?
            }
            _ => filleted(&section(profile, decoder.plane_angle_to_radians())?, error),
        };
        let (origin, x) = match profile.get_ref(2) {
            Some(id) => frame(&decoder.decode_by_id(id).ok()?, decoder)?,
            None => (DVec2::ZERO, DVec2::X),
        };
        return Some(vec![outline.into_iter().map(|point| origin + x.rotate(point)).collect()]);
    }
    let ids = [2, 3].into_iter().flat_map(|at| references(profile, at));
    let curves = ids.map(|id| decoder.decode_by_id(id).ok()).collect::<Option<Vec<_>>>()?;
    let is_short =
        |it: &DecodedEntity| it.ifc_type == IfcType::IfcPolyline && references(it, 0).len() < FEWEST_THINNED;
    if curves.iter().all(is_short) {
        return None;
    }
    let (mut outlines, mut has_arcs) = (Vec::new(), false);
    for curve in curves {
        let own = indexed_with_arcs(&curve, decoder, error);
        has_arcs |= own.is_some();
        outlines.push(own.or_else(|| {
            let points = library.get_curve_points(&curve, decoder, TessellationQuality::High).ok()?;
            Some(points.iter().map(|point| dvec2(point.x, point.y)).collect())
        })?);
    }
    (has_arcs || outlines.iter().any(|outline| may_be_thinned(outline))).then_some(outlines)
}

fn may_be_thinned(outline: &[DVec2]) -> bool {
    let (low, high) = crate::mesh::bounds(outline.iter().map(|point| point.extend(0.0)));
    let longest = LONGEST_THINNED * low.distance(high);
    outline.len() >= FEWEST_THINNED && outline.windows(2).all(|edge| edge[0].distance(edge[1]) <= longest)
}

fn pair(value: &AttributeValue) -> Option<DVec2> {
    let list = value.as_list()?;
    Some(dvec2(list.first()?.as_float()?, list.get(1)?.as_float()?))
}

/// The origin and the x axis of an `IfcAxis2Placement2D`.
fn frame(placement: &DecodedEntity, decoder: &mut EntityDecoder) -> Option<(DVec2, DVec2)> {
    let mut vector = |at| pair(decoder.decode_by_id(placement.get_ref(at)?).ok()?.get(0)?);
    Some((vector(0)?, vector(1).map_or(Some(DVec2::X), DVec2::try_normalize)?))
}

/// A fillet that does not fit on half of each of its edges is made smaller.
fn filleted(corners: &[Corner], error: f64) -> Outline {
    let (count, mut outline) = (corners.len(), Vec::new());
    for (number, &(point, radius)) in corners.iter().enumerate() {
        let [before, after] = [count - 1, 1].map(|step| corners[(number + step) % count]);
        let room = |(other, radius): Corner| point.distance(other) * if radius > 0.0 { 0.5 } else { 1.0 };
        let (inward, onward) =
            ((point - before.0).normalize_or_zero(), (after.0 - point).normalize_or_zero());
        let turn = inward.perp_dot(onward).atan2(inward.dot(onward));
        let reach = (radius * (turn / 2.0).tan().abs()).min(room(before)).min(room(after));
        let start = point - inward * reach;
        outline.push(start);
        if reach > 0.0 {
            let centre = start + inward.perp() * reach / (turn / 2.0).tan();
            outline.extend(arc(centre, start, turn, error).chain([point + onward * reach]));
        }
    }
    outline.dedup_by(|a, b| a.distance(*b) < 1e-6 * error);
    outline
}

/// Squeezing a circle makes no chord error larger.
fn ellipse(radii: DVec2, error: f64) -> Option<Outline> {
    let radius = Some(radii.max_element()).filter(|_| radii.min_element() > 0.0)?;
    let starts = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|axis| axis * radius);
    let quarter = |start| std::iter::once(start).chain(arc(DVec2::ZERO, start, PI / 2.0, error));
    Some(starts.into_iter().flat_map(quarter).map(|point| point * radii / radius).collect())
}

/// The points between the ends of an arc.
fn arc(centre: DVec2, start: DVec2, turn: f64, error: f64) -> impl Iterator<Item = DVec2> {
    let step = (8.0 * error / start.distance(centre)).sqrt().min(WIDEST_STEP);
    // A quarter or a half of a circle must not gain a step by rounding.
    let steps = (turn.abs() / step - 1e-6).ceil().clamp(4.0, MOST_STEPS);
    (1..steps as u32)
        .map(move |at| centre + DVec2::from_angle(turn * f64::from(at) / steps).rotate(start - centre))
}

/// It is `None` unless the curve is a sound `IfcIndexedPolyCurve` with an arc.
fn indexed_with_arcs(curve: &DecodedEntity, decoder: &mut EntityDecoder, error: f64) -> Option<Outline> {
    let segments = curve.get(1).filter(|_| curve.ifc_type == IfcType::IfcIndexedPolyCurve)?.as_list()?;
    let list = decoder.decode_by_id(curve.get_ref(0)?).ok()?;
    let point = |index: &AttributeValue| {
        pair(list.get(0)?.as_list()?.get((index.as_float()? as usize).checked_sub(1)?)?)
    };
    let (mut outline, mut has_arc) = (Vec::new(), false);
    for segment in segments {
        let AttributeValue::Typed { name, value } = segment else { return None };
        let points = value.as_list()?.iter().map(point).collect::<Option<Vec<_>>>()?;
        let is_arc = name.eq_ignore_ascii_case("IfcArcIndex");
        match points[..] {
            [start, middle, end] if is_arc && is_bent(middle - start, end - start) => {
                let (u, v) = (middle - start, end - start);
                let centre =
                    start + (v * u.length_squared() - u * v.length_squared()).perp() / (-2.0 * u.perp_dot(v));
                let sense = u.perp_dot(v).signum();
                let (from, to) = (start - centre, end - centre);
                let turn = sense * (sense * from.perp_dot(to).atan2(from.dot(to))).rem_euclid(TAU);
                outline.extend([start].into_iter().chain(arc(centre, start, turn, error)).chain([end]));
                has_arc = true;
            }
            _ => outline.extend(points),
        }
    }
    outline.dedup();
    has_arc.then_some(outline)
}

fn is_bent(u: DVec2, v: DVec2) -> bool {
    u.perp_dot(v).abs() > 1e-9 * u.length() * v.length()
}

#[derive(Default)]
struct Added(Vec<DecodedEntity>);

impl Added {
    fn record(&mut self, class: IfcType, attributes: Vec<AttributeValue>) -> AttributeValue {
        let id = FIRST_NUMBER - self.0.len() as u32;
        self.0.push(DecodedEntity::new(id, class, attributes));
        EntityRef(id)
    }

    fn profile(&mut self, id: u32, outlines: &[Outline]) {
        use IfcType::*;
        let mut curves = Vec::new();
        for outline in outlines {
            let points = outline.iter().map(|&it| List((it * ENLARGEMENT).to_array().map(Float).into()));
            let list = self.record(IfcCartesianPointList2D, vec![List(points.collect())]);
            curves.push(self.record(IfcIndexedPolyCurve, vec![list, Null, Null]));
        }
        let (area, outer) = (Enum("AREA".into()), curves.remove(0));
        let large =
            self.record(IfcArbitraryProfileDefWithVoids, vec![area.clone(), Null, outer, List(curves)]);
        let origin = self.record(IfcCartesianPoint, vec![List(vec![Float(0.0), Float(0.0)])]);
        let back = self
            .record(IfcCartesianTransformationOperator2D, vec![Null, Null, origin, Float(1.0 / ENLARGEMENT)]);
        self.0.push(DecodedEntity::new(id, IfcDerivedProfileDef, vec![area, Null, large, back, Null]));
    }
}
