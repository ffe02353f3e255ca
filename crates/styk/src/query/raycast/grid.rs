//! A ray on a height field or a voxel set. Where its march is unsure, the parts on its way are asked one by one.

use std::ops::ControlFlow;

use super::line::Line;
use super::{Cast, Hit, triangle};
use crate::grid::{March, Track, Walker, grown, walk};
use crate::math::{Aabb, Isometry, Vec3, min, triangle_normal};
use crate::shape::{GridShape, Placed};

#[inline(always)]
fn track(cast: &Cast, grid: &GridShape, pose: &Isometry) -> Track {
    let Line { anchor, direction, start, end, rounding } = Line::new(cast, pose, grid.reach());
    Track { anchor, direction, start, end, error: 2.0 * rounding }
}

pub(super) fn first_hit(cast: &Cast, grid: &GridShape, pose: &Isometry) -> Option<Hit> {
    let track = track(cast, grid, pose);
    let start = track.start;
    match grid.march(&track) {
        March::Miss => None,
        March::Hit { at, part, .. } if at <= start => Some(Hit { part: Some(part), ..cast.at_origin() }),
        March::Hit { at, normal, part } => {
            let (point, normal) = (pose.apply(track.at(at)), pose.rotate(normal));
            Some(Hit { time: at - start, point, normal, part: Some(part) })
        }
        March::Unsure => by_parts(cast, grid, pose, &track),
    }
}

#[inline(never)]
fn by_parts(cast: &Cast, grid: &GridShape, pose: &Isometry, track: &Track) -> Option<Hit> {
    let tie = 4.0 * track.error / track.direction.length();
    let mut first = FirstPart { cast, grid, pose, track, tie, least: f64::INFINITY, best: None, face: None };
    let _ = walk(&**grid, None, &mut first);
    let (hit, _) = first.best?;
    if first.least <= track.start {
        return Some(Hit { part: hit.part, ..cast.at_origin() });
    }
    Some(Hit { normal: first.face.map_or(hit.normal, |(normal, _)| pose.rotate(normal)), ..hit })
}

struct FirstPart<'a> {
    cast: &'a Cast,
    grid: &'a GridShape,
    pose: &'a Isometry,
    track: &'a Track,
    /// Places on the track this close may be one place rounded in two ways.
    tie: f64,
    least: f64,
    best: Option<(Hit, f64)>,
    /// Of a face of the boundary that holds the first point, and that point's place.
    face: Option<(Vec3, f64)>,
}

impl FirstPart<'_> {
    fn span(&self, aabb: &Aabb) -> Option<[f64; 2]> {
        self.track.within(&grown(aabb, Vec3::splat(self.track.error)))
    }

    /// On a seam, a part's own normal may be that of a face that its neighbour covers.
    fn face_at(&self, part: u32, point: Vec3) -> Option<Vec3> {
        self.grid.exposed(part).find_map(|face| {
            let [a, b, c] = self.grid.face(part, face).0;
            let normal = triangle_normal(a, b, c)?;
            let slope = normal.dot(self.track.direction);
            let is_met = normal.dot(point - a).abs() <= 4.0 * self.track.error;
            (is_met && (slope < 0.0 || slope > 0.0 && !self.grid.is_solid()))
                .then(|| normal * -slope.signum())
        })
    }
}

impl Walker for FirstPart<'_> {
    fn limit(&self) -> f64 {
        min(self.least + self.tie, f64::MAX)
    }

    fn bound(&mut self, aabb: &Aabb) -> f64 {
        self.span(aabb).map_or(f64::INFINITY, |span| span[0])
    }

    fn visit(&mut self, number: u32, aabb: &Aabb, first: f64) -> ControlFlow<()> {
        let last = self.span(aabb).map_or(first, |span| span[1]);
        let floor = self.track.at(first).min(self.track.at(last)) - self.track.error;
        let (track, pose) = (self.track, self.pose);
        // In the grid's frame, where the parts' shared faces are the same numbers.
        let start = (first - self.tie).max(track.start);
        let local = Cast {
            origin: track.at(start),
            direction: track.direction,
            end: track.end - start,
            ..*self.cast
        };
        let Some(found) = self.grid.with_part(number, floor, |part: &Placed| local.on(*part, Some)) else {
            return ControlFlow::Continue(());
        };
        let at = start + found.time;
        self.least = min(self.least, at);
        let ties_up_to = self.least + self.tie;
        if at <= ties_up_to {
            if self.face.is_none_or(|(_, place)| place > ties_up_to) {
                self.face = self.face_at(number, found.point).map(|normal| (normal, at));
            }
            if self.best.is_none_or(|(best, place)| place > ties_up_to || Some(number) < best.part) {
                let (point, normal) = (pose.apply(found.point), pose.rotate(found.normal));
                self.best = Some((Hit { time: at - track.start, point, normal, part: Some(number) }, at));
            }
        }
        ControlFlow::Continue(())
    }
}

/// The first of the boundary's triangles that the ray meets from the side that it asks for.
pub(super) fn first_crossing(cast: &Cast, grid: &GridShape, pose: &Isometry) -> Option<Hit> {
    let mut first = FirstFace { cast, grid, pose, track: track(cast, grid, pose), best: None };
    let _ = walk(&**grid, None, &mut first);
    first.best
}

struct FirstFace<'a> {
    cast: &'a Cast,
    grid: &'a GridShape,
    pose: &'a Isometry,
    track: Track,
    best: Option<Hit>,
}

impl Walker for FirstFace<'_> {
    fn limit(&self) -> f64 {
        self.best.map_or(f64::MAX, |hit| self.track.start + hit.time)
    }

    fn bound(&mut self, aabb: &Aabb) -> f64 {
        self.track.within(&grown(aabb, Vec3::splat(self.track.error))).map_or(f64::INFINITY, |span| span[0])
    }

    fn visit(&mut self, number: u32, _: &Aabb, _: f64) -> ControlFlow<()> {
        for face in self.grid.exposed(number) {
            let corners = self.grid.face(number, face).0.map(|corner| self.pose.apply(corner));
            if let Some(hit) = triangle::hit(self.cast, corners, self.track.error)
                && self.best.is_none_or(|best| (hit.time, Some(number)) < (best.time, best.part))
            {
                self.best = Some(Hit { part: Some(number), ..hit });
            }
        }
        ControlFlow::Continue(())
    }
}
