//! The short way for two convex shapes that do not turn: no trees, no poses in time, and for balls a closed form.

use super::advance::Progress;
use super::moving::Path;
use super::ray::{DifferenceRay, direction};
use super::relative_motion::{Band, Margins, RelativeMotion};
use super::{Sweep, Swept};
use crate::convex::{Convex, Core, Gap, Pair};
use crate::math::{Vec3, min};
use crate::shape::{Class, Placed};

/// `None` leaves the sweep to the general search.
#[inline(always)]
pub(super) fn cast(
    options: &Sweep,
    [a, b]: [&Placed; 2],
    paths: [&Path; 2],
    until: f64,
    planar: bool,
) -> Option<Swept<(f64, Gap)>> {
    let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { return None };
    let is_ball = |convex: &Convex| matches!(convex.core, Core::Point);
    let is_straight = |convex, body: &Placed, path: &Path| {
        path.spin == Vec3::ZERO || is_ball(convex) && path.pivot == body.pose.translation
    };
    let size = min(own.size(), other.size());
    if !is_straight(own, a, paths[0]) || !is_straight(other, b, paths[1]) || size == 0.0 {
        return None;
    }
    let motion = RelativeMotion { spins: [Vec3::ZERO; 2], ..RelativeMotion::new(paths) };
    let margins = Margins::of_lengths(options, &motion, paths[0], [own.reach + other.reach, size], true);
    let band = Some(margins.band(0.0)).filter(|_| margins.tolerance(0.0) == margins.tolerance(1.0))?;
    let (time, gap) = if is_ball(own) && is_ball(other) {
        let Some(time) =
            time_of_balls(&motion, own.radius + other.radius, band)?.filter(|&time| time < until)
        else {
            return Some(Swept::Free);
        };
        let (normal, distance) = direction(motion.pivot(1, time))?;
        let gap = Gap::new(distance, 0.0, a.pose.translation, normal).shrunk(own.radius, other.radius);
        Some((time, gap)).filter(|_| gap.distance <= band.touch)?
    } else {
        let (pair, velocity) =
            (&Pair::new(own, &a.pose, other, &b.pose, planar), a.pose.unrotate(motion.velocity));
        match (DifferenceRay { pair, velocity, drift: margins.drift, band, until }).cast(0.0) {
            Progress::Clear => return Some(Swept::Free),
            Progress::Contact(time, gap) => (time, gap?.moved(&a.pose)),
            Progress::Reached(_) | Progress::Stalled(_) => return None,
        }
    };
    Some(Swept::Hit((time, Gap { point_a: gap.point_a + paths[0].velocity * time, ..gap })))
}

/// When two balls reach the band, if they do. `None` if the squares of the lengths are out of range.
///
/// The chord is measured from its middle, which avoids the cancellation of the usual discriminant.
#[inline(always)]
fn time_of_balls(
    &RelativeMotion { offset, velocity, .. }: &RelativeMotion,
    radii: f64,
    band: Band,
) -> Option<Option<f64>> {
    let (squared, aim, touch) = (velocity.length_squared(), radii + band.aim, radii + band.touch);
    if min(squared, aim * aim) < 1e-200 {
        return None;
    }
    if offset.length_squared() <= touch * touch {
        return Some(Some(0.0));
    }
    let per_squared = 1.0 / squared;
    let middle = -offset.dot(velocity) * per_squared;
    let room = aim * aim - (offset + velocity * middle).length_squared();
    Some((middle > 0.0 && room > 0.0).then(|| (middle - (room * per_squared).sqrt()).max(0.0)))
}
