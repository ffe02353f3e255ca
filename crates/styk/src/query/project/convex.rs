//! The gap from a convex shape to a point, by a closed form where there is one.

use crate::convex::{Convex, Core, DistanceParams, Gap, Pair, cuboid_to_point};
use crate::math::{ABOVE_UNDERFLOW, Isometry, Vec3, max_norm, rounding, unit};

#[inline(always)]
pub(super) fn gap(convex: &Convex, pose: Isometry, point: Vec3, planar: bool) -> Gap {
    let local = pose.unapply(point);
    let gap = match convex.core {
        Core::Point => {
            Gap { point_a: pose.translation, ..cuboid_to_point(Vec3::ZERO, point - pose.translation, planar) }
        }
        Core::Cuboid(half) => cuboid_to_point(half, local, planar).moved(&pose),
        Core::Cylinder { radius, half_height } => {
            let meridian = Meridian::of(local);
            meridian
                .in_space(cuboid_to_point(Vec3::new(radius, half_height, 0.0), meridian.point, true))
                .moved(&pose)
        }
        Core::Cone { radius, half_height } => {
            let meridian = Meridian::of(local);
            meridian.in_space(cone(radius, half_height, meridian.point)).moved(&pose)
        }
        _ => by_support(convex, pose.unapply(point), planar).moved(&pose),
    };
    if convex.radius == 0.0 { gap } else { gap.shrunk(convex.radius, 0.0) }
}

/// Whether the shape holds a point, if a closed form tells that beyond rounding.
#[inline(always)]
pub(super) fn holds(convex: &Convex, pose: Isometry, point: Vec3) -> Option<bool> {
    let (local, doubt) =
        (pose.unapply(point), 2.0 * rounding(max_norm(point - pose.translation) + convex.reach));
    let (beyond, reach) =
        (((local - convex.center).abs() - convex.half).max(Vec3::ZERO), convex.radius + doubt);
    let is_clear = beyond.length_squared() > reach * reach;
    match &convex.core {
        Core::Point | Core::Cuboid(_) => {
            let is_inside = beyond.length_squared() <= convex.radius * convex.radius;
            (is_inside | is_clear).then_some(is_inside)
        }
        _ if is_clear => Some(false),
        Core::Hull(hull) => {
            let height = hull.planes()?.highest(local).1;
            ((height < -doubt) | (height > reach)).then_some(height < 0.0)
        }
        _ => None,
    }
}

/// From the core alone.
#[inline(never)]
fn by_support(convex: &Convex, point: Vec3, planar: bool) -> Gap {
    if let Core::Hull(hull) = &convex.core
        && (point - convex.center).abs().cmple(convex.half).all()
        && let Some((face, height)) = hull.planes().map(|it| it.highest(point)).filter(|it| it.1 <= 0.0)
    {
        let normal = hull.polytope.face_normal(face);
        return Gap::new(height, 0.0, point - normal * height, normal);
    }
    let (dot, place) = (Convex::point(), Isometry::shift(point));
    let accuracy = Some(super::ACCURACY * (max_norm(convex.half) + convex.radius));
    let gap = Pair::new(convex, &Isometry::IDENTITY, &dot, &place, planar)
        .gap(DistanceParams { accuracy, ..DistanceParams::FULL });
    gap.expect("no distance is beyond an infinite limit").shrunk(-convex.radius, 0.0)
}

/// The nearest point of a cylinder or a cone lies in the plane through the axis and the given point. There x is the
/// distance from the axis, and y the height.
struct Meridian {
    outwards: Vec3,
    point: Vec3,
}

impl Meridian {
    #[inline(always)]
    fn of(point: Vec3) -> Self {
        let (outwards, length) = direction_and_length(point.with_z(0.0), Vec3::X);
        Self { outwards, point: Vec3::new(length, point.z, 0.0) }
    }

    #[inline(always)]
    fn in_space(&self, gap @ Gap { point_a, normal, .. }: Gap) -> Gap {
        let (point_a, normal) =
            ((self.outwards * point_a.x).with_z(point_a.y), (self.outwards * normal.x).with_z(normal.y));
        Gap { point_a, normal, ..gap }
    }
}

#[inline(always)]
fn cone(radius: f64, half_height: f64, point: Vec3) -> Gap {
    let (rim, apex) = (Vec3::new(radius, -half_height, 0.0), Vec3::Y * half_height);
    let below = -half_height - point.y;
    let base = Gap::new(below, 0.0, point.with_y(-half_height), Vec3::NEG_Y);
    if below >= 0.0 && point.x <= radius {
        return base;
    }
    let up = direction_and_length(apex - rim, Vec3::Y).0;
    let normal = Vec3::new(up.y, -up.x, 0.0);
    let (along, height) = (up.dot(point - rim), normal.dot(point - rim));
    if along < 0.0 || up.dot(point - apex) > 0.0 {
        let corner = if along < 0.0 { rim } else { apex };
        return Gap { point_a: corner, ..cuboid_to_point(Vec3::ZERO, point - corner, true) };
    }
    if height >= below { Gap::new(height, 0.0, rim + up * along, normal) } else { base }
}

#[inline(always)]
fn direction_and_length(v: Vec3, if_zero: Vec3) -> (Vec3, f64) {
    let squared = v.length_squared();
    (if squared > ABOVE_UNDERFLOW { v / squared.sqrt() } else { unit(v).unwrap_or(if_zero) }, squared.sqrt())
}
