//! Rays against shapes that are cut out by slabs and quadrics.

use super::line::{Entry, Line, MOST_STEPS};
use crate::convex::{Convex, Core};
use crate::math::{PARALLEL, Vec3, max, max_norm, min, unit};

/// Stretching a flatter ellipsoid into a ball would magnify rounding too much.
const FLATTEST_ELLIPSOID: f64 = 1e-3;

/// `None` if the shape has no closed form. The entry may be before the line's start.
#[inline]
pub(super) fn enter(convex: &Convex, line: &Line) -> Option<Option<Entry>> {
    let (all, margin) = (Span::new(line), convex.radius);
    Some(match convex.core {
        Core::Point => all.in_round(Vec3::ZERO, Vec3::ONE, margin).and_then(Span::entry),
        Core::Cuboid(half) if margin == 0.0 => {
            (0..3).try_fold(all, |span, axis| span.in_slab(axis, half[axis])).and_then(Span::entry)
        }
        Core::Cuboid(half) if half.cmpgt(Vec3::ZERO).bitmask().count_ones() <= 1 => {
            let axis = half.max_position();
            let ends = [half, -half].map(|center| all.in_round(center, Vec3::ONE, margin)?.entry());
            let entries = ends.into_iter().chain([all.enter_cylinder(axis, margin, half[axis])]).flatten();
            entries.reduce(|first, other| if other.at < first.at { other } else { first })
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
    #[inline]
    fn new(line: &'a Line) -> Self {
        Self { line, enter: line.start, normal: -line.direction, loose: [line.start, f64::INFINITY] }
    }

    #[inline]
    fn entry(self) -> Option<Entry> {
        Some(Entry { at: min(self.enter, self.loose[1]), normal: unit(self.normal)? })
    }

    #[inline]
    fn cut(self, enter: f64, normal: Vec3, loose: [f64; 2]) -> Option<Self> {
        let loose = [max(self.loose[0], loose[0]), min(self.loose[1], loose[1])];
        let (enter, normal) = if enter > self.enter { (enter, normal) } else { (self.enter, self.normal) };
        (loose[0] <= loose[1]).then_some(Self { enter, normal, loose, ..self })
    }

    #[inline]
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
    #[inline]
    fn in_round(self, center: Vec3, stretch: Vec3, radius: f64) -> Option<Self> {
        let (anchor, direction) = ((self.line.anchor - center) * stretch, self.line.direction * stretch);
        let grown = radius + self.line.rounding;
        if max_norm(direction) <= PARALLEL {
            return (anchor.length() <= grown).then_some(self);
        }
        let speed_squared = direction.length_squared();
        let middle = -anchor.dot(direction) / speed_squared;
        let nearest = anchor + direction * middle;
        let miss = nearest.length();
        if miss > grown {
            return None;
        }
        let half_chord = |radius: f64| (max((radius - miss) * (radius + miss), 0.0) / speed_squared).sqrt();
        let (half, loose) = (half_chord(radius), half_chord(grown));
        let outwards = if radius > self.line.rounding { nearest - direction * half } else { -direction };
        self.cut(middle - half, outwards * stretch, [middle - loose, middle + loose])
    }

    #[inline]
    fn in_cylinder(self, axis: usize, radius: f64, half_height: f64) -> Option<Self> {
        self.in_round(Vec3::ZERO, Vec3::ONE - Vec3::AXES[axis], radius)?.in_slab(axis, half_height)
    }

    #[inline]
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
