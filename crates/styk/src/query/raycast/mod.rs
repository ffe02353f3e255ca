//! Where a ray first meets a body.

mod closed_form;
mod faces;
mod grid;
mod line;
mod packet;
mod support;
mod thick;
mod tree;
mod triangle;

use crate::convex::{Convex, Core};
use crate::error::{self, Result, check_length};
use crate::math::simd::vectorized;
use crate::math::{Isometry, PARALLEL, Vec3, check_point, lower, max_norm, rounding};
use crate::mesh::Surface;
use crate::shape::{Body, Class, Composite, HalfSpace, Placed};
pub use faces::Faces;
use line::{Entry, Line};
pub(crate) use packet::{PACKET, Packet};

/// The points `origin + time × direction`, from time 0 on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<const D: usize = 3> {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) max_time: f64,
    pub(crate) faces: Faces,
}

impl<const D: usize> Ray<D> {
    /// A ray with no end. The direction may have any length but zero, and is the unit of time.
    pub fn new(origin: impl Into<[f64; D]>, direction: impl Into<[f64; D]>) -> Result<Self> {
        let origin = check_point("origin", origin.into())?;
        match check_point("direction", direction.into())? {
            Vec3::ZERO => Err(error::zero("direction")),
            direction => Ok(Self { origin, direction, max_time: f64::INFINITY, faces: Faces::Any }),
        }
    }

    /// The ray up to and including `max_time`, which may be infinite but not negative or NaN.
    pub fn max_time(self, max_time: f64) -> Result<Self> {
        let max_time = if max_time > 0.0 { max_time } else { check_length("max_time", max_time)? };
        Ok(Self { max_time, ..self })
    }

    /// The ray that stops only where it enters a body, or only where it leaves one.
    ///
    /// ```
    /// use styk::{Faces, Ray, Shape};
    ///
    /// let (room, ray) = (Shape::cuboid([4.0, 3.0])?, Ray::new([1.0, 0.0], [1.0, 0.0])?);
    /// let time = |faces| styk::raycast(&room, &ray.faces(faces)).map(|hit| hit.time);
    /// assert_eq!([Faces::Any, Faces::Front, Faces::Back].map(time), [Some(0.0), None, Some(3.0)]);
    /// # Ok::<(), styk::Error>(())
    /// ```
    #[must_use]
    #[doc(alias("back-face culling", "exit"))]
    pub fn faces(self, faces: Faces) -> Self {
        Self { faces, ..self }
    }

    /// The power of two that brings the direction's largest coordinate to between 1/2 and 2.
    #[inline(always)]
    fn exponent(&self) -> i32 {
        match max_norm(self.direction) {
            0.5..2.0 => 0,
            largest @ f64::MIN_POSITIVE.. => (largest.to_bits() >> 52) as i32 - 1023,
            largest => libm::ilogb(largest),
        }
    }

    /// The hit of its [`Cast`], unless that is too late.
    #[inline(always)]
    fn hit(&self, Hit { time, point, normal, part }: Hit) -> Option<RayHit<D>> {
        let time = scaled(time, -self.exponent());
        (time <= self.max_time).then(|| RayHit { time, point: lower(point), normal: lower(normal), part })
    }
}

/// The first point that a ray has in common with a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<const D: usize = 3> {
    /// The hit is at `origin + time × direction`. It is 0 if the ray starts in or on the body.
    pub time: f64,
    /// The point. It keeps its accuracy when the origin is so far away that `time` cannot.
    pub point: [f64; D],
    /// The unit normal there, on the ray's side. At time 0 it is opposite to the direction.
    pub normal: [f64; D],
    /// The triangle of a mesh, the segment of a polyline or the part of a compound; the lowest of equals.
    pub part: Option<u32>,
}

/// Where a ray first meets a body, if it does.
///
/// With a mesh, hit or miss is exact on the vertices as [`Pose::transform`](crate::Pose::transform)
/// gives them. A convex shape may also be hit by a ray that passes within rounding of it.
///
/// ```
/// use styk::{Pose, Ray, Shape};
///
/// let ball = Shape::ball(1.0)?;
/// let ray = Ray::new([0.0, 0.0], [2.0, 0.0])?;
/// let body = ball.at(Pose::at([5.0, 0.0])?);
/// assert_eq!(styk::raycast(body, &ray).map(|hit| (hit.time, hit.normal)), Some((2.0, [-1.0, 0.0])));
/// assert_eq!(styk::raycast(body, &ray.max_time(1.9)?), None);
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias = "ray cast", alias = "cast_ray")]
#[inline]
pub fn raycast<'a, const D: usize>(body: impl Into<Body<'a, D>>, ray: &Ray<D>) -> Option<RayHit<D>> {
    Cast::new(ray).on(
        body.into().0,
        #[inline(always)]
        |hit| ray.hit(hit),
    )
}

/// As `scalbn`, with no call where the power of two is a double.
#[inline(always)]
fn scaled(x: f64, exponent: i32) -> f64 {
    match exponent {
        0 => x,
        -1022..=1023 => x * f64::from_bits(((exponent + 1023) as u64) << 52),
        _ => libm::scalbn(x, exponent),
    }
}

/// A ray in the world, its direction scaled by a power of two to a largest coordinate from 1/2 to 2.
#[derive(Clone, Copy)]
struct Cast {
    origin: Vec3,
    direction: Vec3,
    end: f64,
    planar: bool,
    faces: Faces,
}

/// A hit in the world, timed by the scaled direction.
#[derive(Clone, Copy)]
struct Hit {
    time: f64,
    point: Vec3,
    normal: Vec3,
    part: Option<u32>,
}

#[inline(never)]
fn enter(convex: &Convex, line: &Line, planar: bool) -> Option<Entry> {
    closed_form::enter(convex, line).unwrap_or_else(|| support::enter(convex, line, planar))
}

impl Cast {
    #[inline(always)]
    fn new<const D: usize>(ray: &Ray<D>) -> Self {
        let (direction, end) = match ray.exponent() {
            0 => (ray.direction, ray.max_time),
            // One step further, since a time that underflows is rounded.
            exponent => {
                (ray.direction.map(|x| scaled(x, -exponent)), scaled(ray.max_time.next_up(), exponent))
            }
        };
        Self { origin: ray.origin, direction, end, planar: D == 2, faces: ray.faces }
    }

    /// A one-sided surface stops it only from the front.
    #[inline(always)]
    fn facing(self, class: Class) -> Self {
        let is_one_sided = matches!(class, Class::Surface(surface) if surface.is_one_sided);
        Self {
            faces: if is_one_sided && self.faces == Faces::Any { Faces::Front } else { self.faces },
            ..self
        }
    }

    /// Each path ends in its own copy of `finish`, so that a simple shape's hit stays in registers.
    #[inline(always)]
    fn on<T>(&self, Placed { class, pose }: Placed, finish: impl Fn(Hit) -> Option<T>) -> Option<T> {
        match class {
            Class::Convex(convex) if self.faces == Faces::Any => {
                self.passes_within(convex.reach, pose.translation).then_some(())?;
                let mut pose = pose;
                if matches!(convex.core, Core::Point) {
                    if let Some(hit) = closed_form::into_ball(self, pose.translation, convex.radius) {
                        return finish(hit);
                    }
                    // Its rotation would only add rounding.
                    pose = Isometry::shift(pose.translation);
                }
                let line = Line::new(self, &pose, convex.reach);
                let Entry { at, normal } = enter(convex, &line, self.planar)?;
                // An origin on the surface can have been rounded off it.
                if at <= line.start + line.rounding / 4.0 {
                    return finish(self.at_origin());
                }
                let (time, point, normal) = (at - line.start, pose.apply(line.at(at)), pose.rotate(normal));
                if time <= self.end { finish(Hit { time, point, normal, part: None }) } else { None }
            }
            Class::Surface(surface) if !self.planar && !surface.is_one_sided => {
                finish(self.on_triangles(surface, &Placed { class, pose: pose.unpacked() })?)
            }
            _ => finish(self.on_other(&Placed { class, pose: pose.unpacked() })?),
        }
    }

    /// Whether its line may come so near to a point.
    #[inline(always)]
    fn passes_within(&self, reach: f64, center: Vec3) -> bool {
        let offset = self.origin - center;
        let reach = reach + 4.0 * rounding(reach + max_norm(offset));
        offset.cross(self.direction).length_squared() <= reach * reach * self.direction.length_squared()
    }

    #[inline(never)]
    fn on_other(&self, body: &Placed) -> Option<Hit> {
        let hit = match body.class {
            Class::Convex(convex) => self.crossing_convex(convex, &body.pose)?,
            Class::HalfSpace(plane) if self.faces != Faces::Any => self.crossing_plane(plane, &body.pose)?,
            Class::Surface(surface) if surface.is_one_sided && self.faces == Faces::Any => {
                self.facing(body.class).on_parts(body)?
            }
            Class::Surface(_) if !self.planar => self.on_parts(body)?,
            Class::Grid(grid) if self.faces != Faces::Any => grid::first_crossing(self, grid, &body.pose)?,
            _ if self.faces != Faces::Any => self.crossing_union(body)?,
            Class::HalfSpace(half_space) => self.on_half_space(half_space, &body.pose)?,
            Class::Grid(grid) => grid::first_hit(self, grid, &body.pose)?,
            class if class.solid().is_some_and(|solid| solid.contains(&body.pose, self.origin)) => {
                self.at_origin()
            }
            Class::Surface(_) | Class::Solid(_) | Class::Sdf(_) | Class::Compound(_) => {
                self.on_parts(body)?
            }
        };
        (hit.time <= self.end).then_some(hit)
    }

    fn on_parts(&self, body: &Placed) -> Option<Hit> {
        match body.class.composite()? {
            Composite::Mesh(surface) => self.on_triangles(surface, body),
            Composite::Compound(compound) => vectorized!(simd => tree::on_parts(simd, self, compound, body)),
            Composite::Grid(_) => unreachable!("a grid has no tree"),
        }
    }

    #[inline(never)]
    fn on_triangles(&self, surface: &Surface, body: &Placed) -> Option<Hit> {
        vectorized!(simd => {
            let mut hits = [None];
            tree::on_triangles(simd, (std::array::from_ref(self), false), (surface, body), &mut hits);
            hits[0]
        })
    }

    fn on_half_space(&self, half_space: &HalfSpace, pose: &Isometry) -> Option<Hit> {
        let normal = pose.rotate(half_space.normal);
        let height = normal.dot(self.origin - pose.translation) - half_space.offset;
        if height <= 0.0 {
            return Some(self.at_origin());
        }
        let slope = normal.dot(self.direction);
        let time = height / -slope;
        let point = self.origin + self.direction * time;
        let point = point - normal * (normal.dot(point - pose.translation) - half_space.offset);
        (slope < -PARALLEL * self.direction.length() && point.is_finite()).then_some(Hit {
            time,
            point,
            normal,
            part: None,
        })
    }

    #[inline(always)]
    fn at_origin(&self) -> Hit {
        Hit { time: 0.0, point: self.origin, normal: -self.direction.normalize(), part: None }
    }
}
