//! A disk or a profile that is swept round sharp corners, which IFC mitres.
//!
//! The library puts the plain section at each corner. That pinches both legs over their whole length, and flattens a
//! short leg that follows a long one. It also ends a bend square to its last chord, and not to the curve.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use hashbrown::HashSet;
use ifc_lite_core::AttributeValue::{EntityRef, Float, List, Null};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use super::profiles::references;
use crate::limits::Budget;
use crate::{Error, Mesh};

const SIDES: u32 = 24;

/// In radians. The steps of the library's arcs are gentler.
const SHARP: f64 = 0.42;

/// The mitre of a sharper turn would reach over 8 radii beyond its corner.
const SHARPEST: f64 = 2.9;

/// In metres. The segments of a composite curve meet only to the file's digits.
const SHORTEST_LEG: f64 = 1e-4;

// Attributes of a swept profile. Those of the two parameters are a disk's too.
const DIRECTRIX: usize = 2;
pub(super) const PARAMETERS: [usize; 2] = [3, 4];

// Attributes of an `IfcSweptDiskSolid`.
pub(super) const RADIUS: usize = 1;
pub(super) const INNER_RADIUS: usize = 2;

/// A directrix.
pub(super) struct Path {
    points: Vec<DVec3>,
    /// The direction from each point to the next.
    legs: Vec<DVec3>,
    /// Whether it has arcs or other curves.
    may_bend: bool,
    /// It is a disk's, lies in a plane, and ends where it starts.
    is_ring: bool,
}

impl Path {
    /// It is `None` for an item that is no sweep, and for a smooth directrix that is no ring.
    pub(super) fn of(
        item: &DecodedEntity,
        decoder: &mut EntityDecoder,
        library: &ProfileProcessor,
    ) -> Option<Self> {
        Self::any(item, decoder, library).filter(|path| path.is_ring || path.sharpest_turn() > SHARP)
    }

    /// It is `None` for an item that is no sweep.
    pub(super) fn any(
        item: &DecodedEntity,
        decoder: &mut EntityDecoder,
        library: &ProfileProcessor,
    ) -> Option<Self> {
        let directrix = match item.ifc_type {
            IfcType::IfcSweptDiskSolid => 0,
            IfcType::IfcSurfaceCurveSweptAreaSolid | IfcType::IfcFixedReferenceSweptAreaSolid => DIRECTRIX,
            _ => return None,
        };
        let curve = decoder.decode_by_id(item.get_ref(directrix)?).ok()?;
        let [start, end] = PARAMETERS.map(|at| item.get_float(at));
        let points =
            library.get_directrix_points(&curve, decoder, start, end, TessellationQuality::Medium).ok()?;
        let mut points = Vec::from_iter(points.iter().map(|point| DVec3::new(point.x, point.y, point.z)));
        let shortest = SHORTEST_LEG / decoder.length_unit_scale();
        points.dedup_by(|a, b| a.distance(*b) < shortest);
        let legs: Vec<_> =
            points.windows(2).map(|leg| (leg[1] - leg[0]).try_normalize()).collect::<Option<_>>()?;
        let is_ring = item.ifc_type == IfcType::IfcSweptDiskSolid && is_ring(&points, &legs, shortest);
        Some(Self { points, legs, may_bend: may_bend(&curve, decoder), is_ring })
    }

    /// Whether the two have the same points, either way round.
    pub(super) fn coincides(&self, other: &Self, tolerance: f64) -> bool {
        let is_near = |(a, b): (&DVec3, &DVec3)| a.distance(*b) <= tolerance;
        let (own, other) = (&self.points, &other.points);
        own.len() == other.len()
            && (own.iter().zip(other).all(is_near) || own.iter().rev().zip(other).all(is_near))
    }

    fn sharpest_turn(&self) -> f64 {
        self.legs.windows(2).map(|it| it[0].angle_between(it[1])).fold(0.0, f64::max)
    }

    /// The section of an `IfcSweptDiskSolid`, about the origin and facing backwards.
    pub(super) fn disk(&self, item: &DecodedEntity) -> Result<Mesh, Error> {
        let radius = item
            .get_float(RADIUS)
            .filter(|&it| it > 0.0)
            .ok_or_else(|| Error::invalid("it has no radius"))?;
        // A solid disk has a bore of no radius, whose collapsed triangles are dropped.
        let bore = item.get_float(INNER_RADIUS).filter(|&bore| bore > 0.0 && bore < radius).unwrap_or(0.0);
        let (axis, across) = (self.legs[0], self.legs[0].any_orthonormal_vector());
        let spoke = |side: u32| {
            DQuat::from_axis_angle(axis, TAU * f64::from(side % SIDES) / f64::from(SIDES)) * across
        };
        let sector = |side| {
            let (a, b) = (spoke(side), spoke(side + 1));
            [[a * bore, b * radius, a * radius], [a * bore, b * bore, b * radius]]
        };
        Ok(Mesh::welded((0..SIDES).flat_map(sector)))
    }

    /// The sweep of a profile from the start, straight on for `length`. The library knows how to turn it there.
    pub(super) fn stub(
        &self,
        item: &DecodedEntity,
        length: f64,
        decoder: &mut EntityDecoder,
    ) -> DecodedEntity {
        let ([list, line], mut stub) = ([4, 5].map(|n| u32::MAX - n), item.clone());
        let ends =
            [0.0, length].map(|it| List((self.points[0] + self.legs[0] * it).to_array().map(Float).into()));
        let added = [
            DecodedEntity::new(list, IfcType::IfcCartesianPointList3D, vec![List(ends.into())]),
            DecodedEntity::new(line, IfcType::IfcIndexedPolyCurve, vec![EntityRef(list), Null, Null]),
        ];
        decoder.inject_shared_cache(&added.into_iter().map(|it| (it.id, Arc::new(it))).collect());
        for (at, value) in Arc::make_mut(&mut stub.attributes).iter_mut().enumerate() {
            match at {
                DIRECTRIX => *value = EntityRef(line),
                _ if PARAMETERS.contains(&at) => *value = Null,
                _ => {}
            }
        }
        stub
    }

    /// The first cap of the mesh of a [`stub`](Self::stub), about the origin.
    pub(super) fn cap(&self, stub: &Mesh, length: f64) -> Mesh {
        let triangles = stub.corners().map(|corners| corners.map(|point| point - self.points[0]));
        let cap = triangles.filter(|corners| corners.iter().all(|it| it.dot(self.legs[0]) < length / 2.0));
        Mesh::welded(cap.map(|corners| corners.map(|it| it.reject_from_normalized(self.legs[0]))))
    }

    /// At each corner, the section is cast along its leg onto the plane that halves the corner.
    pub(super) fn sweep(&self, section: &Mesh, budget: &Budget) -> Result<Mesh, Error> {
        if self.sharpest_turn() > SHARPEST {
            return Err(Error::invalid("its directrix doubles back"));
        }
        budget.spend((section.vertices.len() * self.points.len()) as u64)?;
        let (mut turn, mut rings, last) = (DQuat::IDENTITY, Vec::new(), self.legs.len() - 1);
        for (number, &point) in self.points.iter().enumerate() {
            let [before, after] = [number.saturating_sub(1), number.min(last)].map(|leg| self.legs[leg]);
            let mitre = before + if self.is_ring && number == 0 { self.legs[last] } else { after };
            let cast = |spoke: DVec3| point + spoke - before * spoke.dot(mitre) / before.dot(mitre);
            rings.push(Vec::from_iter(section.vertices.iter().map(|&it| cast(turn * DVec3::from(it)))));
            turn = DQuat::from_rotation_arc(before, after) * turn;
        }
        if self.is_ring {
            rings[last + 1] = rings[0].clone();
        }
        Ok(loft(section, &rings, !self.is_ring))
    }
}

/// Round a plane loop, a section comes back as it started. The library would give it two caps that cross.
fn is_ring(points: &[DVec3], legs: &[DVec3], tolerance: f64) -> bool {
    let ([first, .., last], [start, _, .., end]) = (points, legs) else { return false };
    let area: DVec3 = points.windows(2).map(|it| (it[0] - first).cross(it[1] - first)).sum();
    let is_plane = |normal: DVec3| points.iter().all(|it| normal.dot(it - first).abs() < tolerance);
    first.distance(*last) < tolerance
        && start.angle_between(*end) <= SHARPEST
        && area.try_normalize().is_some_and(is_plane)
}

/// Joins the rings, each of which has a place for every vertex of a section that faces backwards.
pub(super) fn loft(section: &Mesh, rings: &[Vec<DVec3>], has_caps: bool) -> Mesh {
    let edges = || section.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let all = HashSet::<_>::from_iter(edges());
    let rim = Vec::from_iter(
        edges().filter(|&(a, b)| !all.contains(&(b, a))).map(|(a, b)| (a as usize, b as usize)),
    );
    let sides = rings.windows(2).flat_map(|pair| {
        let (near, far) = (&pair[0], &pair[1]);
        rim.iter().flat_map(move |&(a, b)| [[near[b], near[a], far[a]], [near[b], far[a], far[b]]])
    });
    let (first, last) = (&rings[0], &rings[rings.len() - 1]);
    let caps = section.triangles.iter().filter(|_| has_caps).flat_map(|triangle| {
        let [a, b, c] = triangle.map(|at| at as usize);
        [[first[a], first[b], first[c]], [last[a], last[c], last[b]]]
    });
    Mesh::welded(sides.chain(caps))
}

/// The depth of curves is bounded, as they have been drawn.
fn may_bend(curve: &DecodedEntity, decoder: &mut EntityDecoder) -> bool {
    let below = match curve.ifc_type {
        IfcType::IfcPolyline | IfcType::IfcLine => return false,
        IfcType::IfcIndexedPolyCurve => {
            let mut segments = curve.get(1).and_then(|it| it.as_list()).into_iter().flatten();
            return segments.any(|it| it.typed_value("IFCARCINDEX").is_some());
        }
        IfcType::IfcCompositeCurve | IfcType::IfcTrimmedCurve => references(curve, 0),
        IfcType::IfcCompositeCurveSegment => references(curve, 2),
        _ => return true,
    };
    below.into_iter().any(|id| decoder.decode_by_id(id).is_ok_and(|it| may_bend(&it, decoder)))
}

/// Turns each cap that ends an arc by half a step. The mesh has its origin at `origin`.
pub(super) fn square_ends(mesh: &mut Mesh, path: &Path, origin: DVec3) {
    let (points, count) = (&path.points, path.points.len());
    if !path.may_bend || path.is_ring || count < 3 {
        return;
    }
    let ends = [[0, 1, 2], [count - 1, count - 2, count - 3]].map(|it| it.map(|at| points[at] - origin));
    let flat = 16.0 * super::SHARE_OF_REACH * mesh.reach();
    for ([end, second, third], [other_end, ..]) in [(ends[0], ends[1]), (ends[1], ends[0])] {
        let (chord, next) = (second - end, third - second);
        // The steps of an arc are equal, and those of an ellipse nearly so.
        let is_arc = (chord.length() / next.length() - 1.0).abs() < 0.05 && chord.angle_between(next) < SHARP;
        if !is_arc || end.distance(other_end) <= flat {
            continue;
        }
        let (chord, next) = (chord.normalize(), next.normalize());
        let is_on_cap = |&at: &u32| {
            let point = DVec3::from(mesh.vertices[at as usize]);
            (point - end).dot(chord).abs() <= flat
        };
        let caps = mesh.triangles.iter().filter(|triangle| triangle.iter().all(is_on_cap));
        let turn = DQuat::from_rotation_arc((chord + next).normalize(), chord);
        for at in HashSet::<u32>::from_iter(caps.flatten().copied()) {
            let vertex = &mut mesh.vertices[at as usize];
            *vertex = (end + turn * (DVec3::from(*vertex) - end)).to_array();
        }
    }
}
