//! The curved surfaces that a mesh's file states. They need no search, however few triangles they have.

use std::ops::Range;

use super::adjacency::NONE;
use super::patch::{Growth, Patch};
use super::revolved::{Profile, Revolved};
use crate::math::{Vec2, Vec3};
use crate::mesh::TrueSurface;

/// A patch for each set of neighbouring faces on one surface. A face is left out unless most of it lies on that.
pub(super) fn patches(growth: &Growth, runs: &[(Range<u32>, TrueSurface)]) -> Vec<Patch> {
    let mesh = growth.mesh;
    // At the cusp of a horn torus the facets are no thicker than their chord error.
    let has_cusp = |(run, own): &(Range<u32>, Revolved)| {
        let mut corners = run.clone().flat_map(|it| mesh.surface.triangle(it));
        !own.is_ruled() && !own.is_sphere() && corners.any(|it| own.meridian(it).place.x <= growth.tolerance)
    };
    let faces = runs.iter().filter_map(|(run, it)| Some((run.clone(), revolved(it)?)));
    let faces = Vec::from_iter(faces.filter(|face| !has_cusp(face)));
    let mut face_of = vec![NONE; if faces.is_empty() { 0 } else { mesh.normals.len() }];
    for (number, (run, _)) in (0..).zip(&faces) {
        face_of[run.start as usize..run.end as usize].fill(number);
    }
    let middle = |triangle: u32| mesh.surface.triangle(triangle).iter().sum::<Vec3>() / 3.0;
    // The corners of a low boss can all be on the bore round it, but the points of its surface are not.
    let is_part_of = |whole: &Revolved, (run, own): &(Range<u32>, Revolved)| {
        let lifted = |point: Vec3| point - own.normal(point) * own.distance(point);
        let points = run.clone().flat_map(|it| mesh.surface.triangle(it).into_iter().chain([middle(it)]));
        own.is_ruled() == whole.is_ruled()
            && points.map(lifted).all(|point| whole.distance(point).abs() <= growth.tolerance / 16.0)
    };
    let (mut is_taken, mut patches) = (vec![false; faces.len()], Vec::new());
    let mut tried_by = vec![usize::MAX; faces.len()];
    for first in 0..faces.len() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let (run, mut surface) = faces[first].clone();
        let facing = |it: u32| mesh.area(it) * surface.normal(middle(it)).dot(mesh.normal(it));
        surface.sign = run.map(facing).sum::<f64>().signum();
        let (mut members, mut pending) = (Vec::new(), vec![first]);
        while let Some(face) = pending.pop() {
            let run = faces[face].0.clone();
            let own = Vec::from_iter(run.clone().filter_map(|it| growth.any_member(&surface, it)));
            let covered = own.iter().map(|it| mesh.area(it.triangle)).sum::<f64>();
            if 2.0 * covered <= run.clone().map(|it| mesh.area(it)).sum::<f64>() {
                continue;
            }
            members.extend(own);
            let beside = run.flat_map(|it| mesh.neighbours[it as usize]).filter(|&it| it != NONE);
            for next in beside.map(|it| face_of[it as usize]).filter(|&it| it != NONE).map(|it| it as usize) {
                let is_new = !is_taken[next] && std::mem::replace(&mut tried_by[next], first) != first;
                if is_new && is_part_of(&surface, &faces[next]) {
                    is_taken[next] = true;
                    pending.push(next);
                }
            }
        }
        if !members.is_empty() {
            patches.push(Patch { surface, members, border: Vec::new(), flats: Vec::new() });
        }
    }
    patches
}

fn revolved(surface: &TrueSurface) -> Option<Revolved> {
    let (origin, axis, profile) = match *surface {
        TrueSurface::Plane => return None,
        TrueSurface::Cone { origin, axis, radius, slope } => {
            let normal = Vec2::new(1.0, -slope).normalize();
            (origin, axis, Profile::Line { normal, offset: radius * normal.x })
        }
        TrueSurface::Torus { origin, axis, major, minor } => {
            (origin, axis, Profile::Circle { major, radius: minor })
        }
    };
    Some(Revolved { origin: origin.into(), axis: Vec3::from(axis).try_normalize()?, profile, sign: 1.0 })
}
