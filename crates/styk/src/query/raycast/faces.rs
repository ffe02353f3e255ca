//! Rays that count only where they enter a body, or only where they leave it.

use super::line::{Entry, Line};
use super::{Cast, Hit, enter};
use crate::choice;
use crate::convex::Convex;
use crate::math::{Isometry, PARALLEL, Vec3, max, max_norm, rounding};
use crate::shape::{HalfSpace, Placed};

choice! {
    /// Which crossings of a body's boundary stop a ray.
    Faces {
        /// The first point in common with the body, which may be the ray's origin.
        #[default]
        Any = "any",
        /// Where it enters the body, or meets the front of a triangle. It passes out of a body that it starts in.
        Front = "front",
        /// Where it leaves the body, or meets the back of a triangle.
        Back = "back",
    }
}

/// Parts of a union within so many roundings of each other along the ray are joined.
const JOINED: f64 = 1024.0;

impl Faces {
    /// The sign of the product of the ray's direction and an outward normal that counts; 0 if both do.
    pub(super) fn sign(self) -> i8 {
        match self {
            Self::Any => 0,
            Self::Front => -1,
            Self::Back => 1,
        }
    }
}

impl Cast {
    /// The whole line enters the shape once; run backwards, it enters where the ray leaves.
    pub(super) fn crossing_convex(&self, convex: &Convex, pose: &Isometry) -> Option<Hit> {
        let (ray, way) = (Line::new(self, pose, convex.reach), -f64::from(self.faces.sign()));
        let (mut line, speed) =
            (Line { direction: ray.direction * way, end: f64::INFINITY, ..ray }, ray.direction.length());
        line.start = line.abreast_of(convex.center)
            - 2.0 * (convex.half.length() + convex.radius + ray.rounding) / speed;
        let Entry { at, normal } = enter(convex, &line, self.planar)?;
        let time = at * way - ray.start;
        let (point, normal) = (pose.apply(line.at(at)), pose.rotate(normal * way));
        (time * speed >= -ray.rounding).then_some(Hit { time: max(time, 0.0), point, normal, part: None })
    }

    pub(super) fn crossing_plane(&self, half_space: &HalfSpace, pose: &Isometry) -> Option<Hit> {
        let way = -f64::from(self.faces.sign());
        let facing = HalfSpace { normal: half_space.normal * way, offset: half_space.offset * way };
        let normal = pose.rotate(facing.normal);
        let is_ahead = normal.dot(self.origin - pose.translation) >= facing.offset
            && normal.dot(self.direction) < -PARALLEL * self.direction.length();
        Some(Hit { normal, ..self.on_half_space(&facing, pose).filter(|_| is_ahead)? })
    }

    /// The first crossing of the boundary of a union. That of a part is one only if no other part lies outside it.
    pub(super) fn crossing_union(&self, body: &Placed) -> Option<Hit> {
        let (mut rest, mut passed, mut step) = (*self, 0.0, 0.0);
        let speed = self.direction.length();
        loop {
            let hit = rest.on_parts(body)?;
            let scale = max_norm(hit.point) + max_norm(body.pose.translation) + body.class.reach();
            let least = max(JOINED * rounding(scale), f64::MIN_POSITIVE) / speed;
            // A ray that grazes a part may find the same crossing again.
            step = if hit.time <= step { max(least, 2.0 * step) } else { least };
            let beside = |way: f64| -> Vec3 { hit.point + self.direction * (step * way) };
            let outside =
                Cast { origin: beside(self.faces.sign().into()), end: 0.0, faces: Faces::Any, ..*self };
            if outside.on(*body, Some).is_none() {
                return Some(Hit { time: passed + hit.time, ..hit });
            }
            passed += hit.time + step;
            rest = Cast { origin: beside(1.0), end: self.end - passed, ..*self };
            if rest.end < 0.0 {
                return None;
            }
        }
    }
}
