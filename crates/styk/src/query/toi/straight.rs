//! The short way for two convex shapes that do not turn: no trees, no poses in time, and for balls a closed form.

use super::advance::Progress;
use super::moving::Path;
use super::ray::{DifferenceRay, direction};
use super::relative_motion::{Band, Margins, RelativeMotion};
use super::{Impact, Moving, Sweep, Swept};
use crate::convex::{Convex, Core, Gap, Pair};
use crate::math::{Vec3, lower, max, max_norm, min};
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
    let (band, drift) = band(options, [(own, a, paths[0]), (other, b, paths[1])], paths[0])?;
    let (pair, motion) = (&Pair::new(own, &a.pose, other, &b.pose, planar), RelativeMotion::new(paths));
    let velocity = a.pose.unrotate(motion.velocity);
    match (DifferenceRay { pair, velocity, drift, band, until }).cast(0.0) {
        Progress::Clear => Some(Swept::Free),
        Progress::Contact(time, gap) => {
            let gap = gap?.moved(&a.pose);
            Some(Swept::Hit((time, Gap { point_a: gap.point_a + paths[0].velocity * time, ..gap })))
        }
        Progress::Reached(_) | Progress::Stalled(_) => None,
    }
}

/// The same for two balls, in either order: swapping them changes only signs.
#[inline(always)]
pub(super) fn of_balls<const D: usize>(
    options: &Sweep,
    [a, b]: [&Moving<D>; 2],
    until: f64,
) -> Option<Swept<Impact<D>>> {
    let (
        Class::Convex(own @ Convex { core: Core::Point, .. }),
        Class::Convex(other @ Convex { core: Core::Point, .. }),
    ) = (a.body.class, b.body.class)
    else {
        return None;
    };
    let larger = |own: Vec3, other: Vec3| Vec3::splat(max(max_norm(own), max_norm(other)));
    let (pivot, velocity) = (larger(a.path.pivot, b.path.pivot), larger(a.path.velocity, b.path.velocity));
    let sides = [(own, &a.body, &a.path), (other, &b.body, &b.path)];
    let (band, _) = band(options, sides, &Path { pivot, velocity, spin: Vec3::ZERO })?;
    let (motion, radii) = (RelativeMotion::new([&a.path, &b.path]), own.radius + other.radius);
    let Some(time) = time_of_balls(&motion, radii, band)?.filter(|&time| time < until) else {
        return Some(Swept::Free);
    };
    let (normal, length) = direction(motion.pivot(1, time)).filter(|it| it.1 - radii <= band.touch)?;
    let point = |path: &Path, arm: Vec3| lower(path.pivot + path.velocity * time + arm);
    let (point_a, point_b) = (point(&a.path, normal * own.radius), point(&b.path, normal * -other.radius));
    let (distance, normal) = (length - radii, lower(normal));
    Some(Swept::Hit(Impact { time, distance, point_a, point_b, normal, part_a: None, part_b: None }))
}

/// The band and the drift, if the shapes go straight and the band stays the same. `first` sets the world's rounding.
#[inline(always)]
fn band(options: &Sweep, [a, b]: [(&Convex, &Placed, &Path); 2], first: &Path) -> Option<(Band, f64)> {
    let is_straight = |(convex, body, path): (&Convex, &Placed, &Path)| {
        path.spin == Vec3::ZERO || matches!(convex.core, Core::Point) && path.pivot == body.pose.translation
    };
    let size = min(a.0.size(), b.0.size());
    if !is_straight(a) || !is_straight(b) || size == 0.0 {
        return None;
    }
    let motion = RelativeMotion { spins: [Vec3::ZERO; 2], ..RelativeMotion::new([a.2, b.2]) };
    let margins = Margins::of_lengths(options, &motion, first, [a.0.reach + b.0.reach, size], true);
    (margins.tolerance(0.0) == margins.tolerance(1.0)).then(|| (margins.band(0.0), margins.drift))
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
