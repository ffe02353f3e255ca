//! Rays against shapes that are cut out by planes and quadrics.

use std::hint::select_unpredictable;

use super::line::{Entry, Line, MOST_STEPS, NEAR};
use super::{Cast, Hit};
use crate::convex::{Convex, Core};
use crate::math::{ABOVE_UNDERFLOW, PARALLEL, Vec3, max, max_norm, min, unit};

/// Stretching a flatter ellipsoid into a ball would magnify rounding too much.
const FLATTEST_ELLIPSOID: f64 = 1e-3;

/// Raising a hull's faces moves a corner by at most the ratio of its outer radius to its inner one times as much.
const THINNEST_HULL: f64 = 8.0;

/// The plain hit of a ball: from outside and near, and well short of a tangent. It needs no turn
/// into the ball's frame, and no care for rounding.
#[inline(always)]
pub(super) fn into_ball(cast: &Cast, center: Vec3, radius: f64) -> Option<Hit> {
    let (offset, speed_squared, squared) =
        (cast.origin - center, cast.direction.length_squared(), radius * radius);
    let (approach, far) = (-offset.dot(cast.direction), offset.length_squared());
    let room = squared * speed_squared - offset.cross(cast.direction).length_squared();
    let is_plain = (approach > 0.0)
        & (room > 1e-4 * squared + ABOVE_UNDERFLOW)
        & (far > 1.001 * squared)
        & (far < NEAR * NEAR * squared);
    let time = (approach - room.sqrt()) / speed_squared;
    let outwards = offset + cast.direction * time;
    (is_plain && time <= cast.end).then_some(Hit {
        time,
        point: center + outwards,
        normal: outwards / radius,
        part: None,
    })
}

/// `None` if the shape has no closed form. The entry may be before the line's start.
#[inline(always)]
pub(super) fn enter(convex: &Convex, line: &Line) -> Option<Option<Entry>> {
    let (all, margin) = (Span::new(line), convex.radius);
    Some(match convex.core {
        Core::Point => all.in_round(Vec3::ZERO, Vec3::ONE, margin).and_then(Span::entry),
        Core::Cuboid(half) if margin == 0.0 => all.enter_cuboid(half),
        Core::Cuboid(half) if convex.is_segment => all.enter_capsule(half, margin),
        Core::Hull(ref hull)
            if margin == 0.0
                && convex.inner_radius > 0.0
                && convex.half.length() <= THINNEST_HULL * convex.inner_radius =>
        {
            let (loose, face) = hull.planes()?.clip(line.anchor, line.direction, line.rounding / 2.0);
            let (polytope, normal) = (&hull.polytope, hull.polytope.face_normal(face));
            let height = normal.dot(line.anchor - polytope.vertices()[polytope.face(face)[0] as usize]);
            let enter = if loose[0] > line.start { height / -normal.dot(line.direction) } else { line.start };
            all.cut(enter, normal, loose).and_then(Span::entry)
        }
        Core::Cylinder { radius, half_height } if margin == 0.0 => all.enter_cylinder(2, radius, half_height),
        Core::Cone { radius, half_height } if margin == 0.0 => all.enter_cone(radius, half_height),
        Core::Ellipsoid { proportions, largest }
            if margin == 0.0 && proportions.min_element() >= FLATTEST_ELLIPSOID =>
        {
            all.in_round(Vec3::ZERO, proportions.recip(), largest).and_then(Span::entry)
        }
        _ => return None,
    })
}

/// The stretch of a line that is inside some convex sets.
#[derive(Clone, Copy)]
struct Span<'a> {
    line: &'a Line,
    enter: f64,
    /// Of any length.
    normal: Vec3,
    /// The stretch inside the sets grown by rounding. It decides whether there is a hit.
    loose: [f64; 2],
}

impl<'a> Span<'a> {
    #[inline(always)]
    fn new(line: &'a Line) -> Self {
        Self { line, enter: line.start, normal: -line.direction, loose: [line.start, f64::INFINITY] }
    }

    #[inline(always)]
    fn entry(self) -> Option<Entry> {
        let squared = self.normal.length_squared();
        let normal =
            if squared > ABOVE_UNDERFLOW { self.normal / squared.sqrt() } else { unit(self.normal)? };
        Some(Entry { at: min(self.enter, self.loose[1]), normal })
    }

    /// As three [slabs](Self::in_slab), with no branch among them.
    #[inline(always)]
    fn enter_cuboid(self, half: Vec3) -> Option<Entry> {
        let (speeds, sides) = (self.line.direction.abs(), Vec3::ONE.copysign(-self.line.direction));
        if speeds.cmple(Vec3::splat(PARALLEL)).any() {
            return (0..3).try_fold(self, |span, axis| span.in_slab(axis, half[axis]))?.entry();
        }
        let (middles, per_speed, grown) =
            (self.line.anchor * sides, speeds.recip(), half + self.line.rounding);
        let (enters, exits) = ((middles - grown) * per_speed, (middles + grown) * per_speed);
        let Vec3 { x, y, z } = (middles - half) * per_speed;
        let axis = select_unpredictable(z > max(x, y), 2, usize::from(y > x));
        let loose = [max(max(enters.x, enters.y), enters.z), min(min(exits.x, exits.y), exits.z)];
        let span = self.cut((middles[axis] - half[axis]) / speeds[axis], Vec3::AXES[axis] * sides, loose)?;
        let at = min(span.enter, span.loose[1]);
        if span.enter > self.enter { Some(Entry { at, normal: span.normal }) } else { span.entry() }
    }

    /// A line that enters the endless cylinder beyond an end can reach the rest only through the ball there.
    #[inline(always)]
    fn enter_capsule(self, half: Vec3, radius: f64) -> Option<Entry> {
        let axis = half.max_position();
        let tube = self.in_round(Vec3::ZERO, Vec3::ONE - Vec3::AXES[axis], radius)?;
        let height = self.line.at(min(tube.enter, tube.loose[1]))[axis];
        if height.abs() <= half[axis] {
            tube
        } else {
            self.in_round(half * height.signum(), Vec3::ONE, radius)?
        }
        .entry()
    }

    #[inline(always)]
    fn cut(self, enter: f64, normal: Vec3, loose: [f64; 2]) -> Option<Self> {
        let loose = [max(self.loose[0], loose[0]), min(self.loose[1], loose[1])];
        let (enter, normal) = if enter > self.enter { (enter, normal) } else { (self.enter, self.normal) };
        (loose[0] <= loose[1]).then_some(Self { enter, normal, loose, ..self })
    }

    #[inline(always)]
    fn in_slab(self, axis: usize, half: f64) -> Option<Self> {
        let (height, slope) = (self.line.anchor[axis], self.line.direction[axis]);
        let grown = half + self.line.rounding;
        if slope.abs() <= PARALLEL {
            return (height.abs() <= grown).then_some(self);
        }
        let (middle, speed) = (-height * slope.signum(), slope.abs());
        let loose = [(middle - grown) / speed, (middle + grown) / speed];
        self.cut((middle - half) / speed, Vec3::AXES[axis] * -slope.signum(), loose)
    }

    /// Inside |`stretch` × (x − `center`)| ≤ `radius`. Measuring the chord from its middle avoids the
    /// cancellation of the usual discriminant.
    #[inline(always)]
    fn in_round(self, center: Vec3, stretch: Vec3, radius: f64) -> Option<Self> {
        let (anchor, direction) = ((self.line.anchor - center) * stretch, self.line.direction * stretch);
        let grown = radius + self.line.rounding;
        if max_norm(direction) <= PARALLEL {
            return (anchor.length() <= grown).then_some(self);
        }
        let per_speed_squared = 1.0 / direction.length_squared();
        let middle = -anchor.dot(direction) / direction.length_squared();
        let nearest = anchor + direction * middle;
        let miss_squared = nearest.length_squared();
        if miss_squared > grown * grown {
            return None;
        }
        let half_chord = |radius: f64| (max(radius * radius - miss_squared, 0.0) * per_speed_squared).sqrt();
        let (half, loose) = (half_chord(radius), half_chord(grown));
        let outwards = if radius > self.line.rounding { nearest - direction * half } else { -direction };
        self.cut(middle - half, outwards * stretch, [middle - loose, middle + loose])
    }

    #[inline(always)]
    fn in_cylinder(self, axis: usize, radius: f64, half_height: f64) -> Option<Self> {
        self.in_round(Vec3::ZERO, Vec3::ONE - Vec3::AXES[axis], radius)?.in_slab(axis, half_height)
    }

    #[inline(always)]
    fn enter_cylinder(self, axis: usize, radius: f64, half_height: f64) -> Option<Entry> {
        self.in_cylinder(axis, radius, half_height)?.entry()
    }

    /// A cone's quadratic is ill-conditioned near the apex and along the side. So from the cylinder
    /// around it, the line advances to the tangent plane that faces it, again and again.
    fn enter_cone(self, radius: f64, half_height: f64) -> Option<Entry> {
        let (line, span) = (self.line, self.in_cylinder(2, radius, half_height)?);
        let (mut entry, side) =
            (span.entry()?, unit(Vec3::new(2.0 * half_height, 0.0, radius)).unwrap_or(Vec3::X));
        for _ in 0..MOST_STEPS {
            let from_apex = line.at(entry.at) - Vec3::Z * half_height;
            let normal = from_apex.with_z(0.0).normalize_or(Vec3::X) * side.x + Vec3::Z * side.z;
            let gap = normal.dot(from_apex);
            if gap <= line.rounding {
                break;
            }
            entry = entry.advanced(line, gap, normal).filter(|entry| entry.at <= span.loose[1])?;
        }
        Some(entry)
    }
}
