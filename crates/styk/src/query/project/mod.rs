//! The point of a body that is nearest to a given point.

mod compound;
mod convex;

use std::ops::ControlFlow;

use super::parts::Parts;
use super::{Distance, interior, options};
use crate::convex::{DistanceParams, Gap};
use crate::error::Result;
use crate::math::{Isometry, Vec3, check_point, lift, lower, max_norm, norm, rounding, unit};
use crate::mesh::Surface;
use crate::shape::{Body, Class, Composite, Placed, Shape};

/// The accuracy of the distance as a fraction of the size. On a curved surface the point is only as
/// accurate as its square root, so it is tighter than that of other distances.
const ACCURACY: f64 = 1e-12;

/// Where a point lands on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection<const D: usize = 3> {
    /// The nearest point of the body's boundary. Inside a compound it is the given point itself.
    pub point: [f64; D],
    /// The distance to `point`: negative inside a convex shape, a half-space, a polygon, a solid mesh, the
    /// ground or a voxel set.
    pub distance: f64,
    /// Whether the given point is in or on the body, which is when `distance` is not positive.
    pub inside: bool,
    /// The outward unit normal. The given point is `point + distance × normal`.
    pub normal: [f64; D],
    /// The triangle of a mesh, the segment of a polyline or the part of a compound that holds `point`.
    pub part: Option<u32>,
}

impl<const D: usize> Projection<D> {
    #[inline]
    fn new(gap: Gap, part: Option<u32>) -> Self {
        let (point, normal) = (lower(gap.point_a), lower(gap.normal));
        Self { point, distance: gap.distance + 0.0, inside: gap.distance <= 0.0, normal, part }
    }
}

/// The point of a body's boundary that is nearest to `point`. It fails if `point` is out of range.
///
/// ```
/// let square = styk::Shape::cuboid([1.0, 1.0])?;
/// let projection = styk::project(&square, [0.75, 0.0])?;
/// assert_eq!((projection.point, projection.distance, projection.inside), ([1.0, 0.0], -0.25, true));
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias = "closest point", alias = "signed distance")]
#[inline]
pub fn project<'a, const D: usize>(
    body: impl Into<Body<'a, D>>,
    point: impl Into<[f64; D]>,
) -> Result<Projection<D>> {
    Ok(project_point(body.into(), check_point("point", point.into())?))
}

#[inline(always)]
pub(crate) fn project_point<const D: usize>(
    Body(Placed { class, pose }): Body<'_, D>,
    point: Vec3,
) -> Projection<D> {
    match class {
        Class::Convex(convex) => Projection::new(convex::gap(convex, pose, point, D == 2), None),
        _ => to_other(&Placed { class, pose: pose.unpacked() }, point),
    }
}

#[inline(never)]
fn to_other<const D: usize>(body: &Placed, point: Vec3) -> Projection<D> {
    let (gap, part) = to_parts(body, point, D == 2)
        .map_or_else(|| by_distance::<D>(*body, point), |(gap, part)| (gap, Some(part)));
    Projection::new(gap, part)
}

/// The gap from a solid, or from a surface or a compound that the point is clear of.
fn to_parts(body: &Placed, point: Vec3, planar: bool) -> Option<(Gap, u32)> {
    if let Some(solid) = body.class.solid() {
        return Some(interior::to_point(solid, &body.pose, point));
    }
    let local = body.pose.unapply(point);
    let (gap, part) = match body.class {
        Class::Surface(surface) => {
            let (foot, triangle) = crate::solid::nearest(surface, local, f64::INFINITY);
            let normal = foot.direction(local, surface.triangle(triangle))?;
            (Gap::new(foot.distance, 0.0, foot.point, normal), triangle)
        }
        Class::Compound(compound) => compound::nearest(compound, local, planar)?,
        _ => return None,
    };
    (gap.distance > rounding(max_norm(local) + body.class.reach())).then(|| (gap.moved(&body.pose), part))
}

fn by_distance<const D: usize>(body: Placed, point: Vec3) -> (Gap, Option<u32>) {
    let dot = Shape::<D>::point();
    let probe = Placed { class: dot.0.class(), pose: Isometry::shift(point) };
    let size = body.class.bounds().map_or(0.0, |bounds| max_norm(bounds.half) + bounds.radius);
    let params = DistanceParams { accuracy: Some(ACCURACY * size), ..DistanceParams::FULL };
    let Distance { distance, point_a, normal, part_a, .. } =
        options::distance::<D>(&body, &probe, params, None).expect("no distance is beyond an infinite limit");
    match body.class {
        Class::Surface(surface) if D == 2 && distance == 0.0 => to_outline(surface, &body, &probe),
        _ => None,
    }
    .unwrap_or((Gap::new(distance, 0.0, lift(point_a), lift(normal)), part_a))
}

/// Whether a point is in or on a body. It fails if `point` is out of range.
///
/// With a closed solid mesh that is exact, on the vertices as [`Pose::transform`](crate::Pose::transform)
/// gives them. Otherwise it is as [`intersects`](crate::intersects).
#[inline]
pub fn contains<'a, const D: usize>(
    body: impl Into<Body<'a, D>>,
    point: impl Into<[f64; D]>,
) -> Result<bool> {
    let (Body(Placed { class, pose }), point) = (body.into(), check_point("point", point.into())?);
    if let Class::Convex(convex) = class
        && let Some(is_inside) = convex::holds(convex, pose, point)
    {
        return Ok(is_inside);
    }
    Ok(holds::<D>(&Placed { class, pose: pose.unpacked() }, point))
}

#[inline(never)]
fn holds<const D: usize>(body: &Placed, point: Vec3) -> bool {
    match body.class.solid() {
        Some(solid) => solid.contains(&body.pose, point),
        None => super::intersects(Body::<D>(*body), Shape::point().at(Isometry::shift(point).to_pose())),
    }
}

/// From a point in a polygon to its outline. `None` for a polyline, whose triangles repeat a vertex.
fn to_outline(surface: &Surface, body: &Placed, probe: &Placed) -> Option<(Gap, Option<u32>)> {
    if surface.triangles[0][1] == surface.triangles[0][2] {
        return None;
    }
    let parts = Parts::new(Composite::Mesh(surface), &body.pose, probe, true);
    let mut best = None::<(Gap, u32)>;
    let _ = parts.each_near(f64::INFINITY, &mut |number, _| {
        let [a, b, c] = surface.triangles[number as usize];
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if follows(surface, from, to) || follows(surface, to, from) {
                let ends = [from, to].map(|vertex| surface.vertices[vertex as usize].into());
                let gap = behind_edge(ends, parts.other.pose.translation);
                if best.is_none_or(|(best, part)| (-gap.distance, number) < (-best.distance, part)) {
                    best = Some((gap, number));
                }
            }
        }
        ControlFlow::Continue(best.map_or(f64::INFINITY, |(gap, _)| parts.rounding - gap.distance))
    });
    best.map(|(gap, number)| (gap.moved(&body.pose), Some(number)))
}

/// Whether `to` is the next distinct point after `from`. A polygon's vertices are its outline, in order.
fn follows(polygon: &Surface, from: u32, to: u32) -> bool {
    let (before, after) = polygon.vertices.split_at(from as usize);
    after.iter().chain(before).find(|&vertex| *vertex != after[0]) == Some(&polygon.vertices[to as usize])
}

/// The gap from an edge of a counter-clockwise outline to a point inside it.
fn behind_edge([from, to]: [Vec3; 2], point: Vec3) -> Gap {
    let along = unit(to - from).unwrap_or(Vec3::X);
    let (outwards, ahead) = (along.cross(Vec3::Z), along.dot(point - from));
    if ahead > 0.0 && along.dot(to - point) > 0.0 {
        return Gap::new(-outwards.dot(from - point).abs(), 0.0, from + along * ahead, outwards);
    }
    let corner = if ahead > 0.0 { to } else { from };
    Gap::new(-norm(corner - point), 0.0, corner, unit(corner - point).unwrap_or(outwards))
}
