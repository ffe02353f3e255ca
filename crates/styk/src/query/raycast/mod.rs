//! Where a ray first meets a body.

mod closed_form;
mod faces;
mod grid;
mod line;
mod support;
mod tree;
mod triangle;

use crate::convex::{Convex, Core};
use crate::error::{self, Result, check_length};
use crate::math::simd::vectorized;
use crate::math::{Isometry, PARALLEL, Vec3, check_point, lower, max_norm, rounding};
use crate::shape::{Body, Class, HalfSpace, Placed};
pub use faces::Faces;
use line::{Entry, Line};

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
    let exponent = exponent_of(max_norm(ray.direction));
    let cast = Cast {
        origin: ray.origin,
        direction: ray.direction.map(|x| scaled(x, -exponent)),
        // One step further, since a time that underflows is rounded.
        end: scaled(ray.max_time.next_up(), exponent),
        planar: D == 2,
        faces: ray.faces,
    };
    let hit = cast.on(body.into().0)?;
    let time = scaled(hit.time, -exponent);
    (time <= ray.max_time).then(|| RayHit {
        time,
        point: lower(hit.point),
        normal: lower(hit.normal),
        part: hit.part,
    })
}

/// As `ilogb`, for a positive number.
#[inline(always)]
fn exponent_of(x: f64) -> i32 {
    if x >= f64::MIN_POSITIVE { (x.to_bits() >> 52) as i32 - 1023 } else { libm::ilogb(x) }
}

/// As `scalbn`, with no call where the power of two is a double.
#[inline(always)]
fn scaled(x: f64, exponent: i32) -> f64 {
    match exponent {
        -1022..=1023 => x * f64::from_bits(((exponent + 1023) as u64) << 52),
        _ => libm::scalbn(x, exponent),
    }
}

/// A ray in the world, its direction scaled by a power of two to a largest coordinate from 1 to 2.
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

#[inline(always)]
fn enter(convex: &Convex, line: &Line, planar: bool) -> Option<Entry> {
    closed_form::enter(convex, line).unwrap_or_else(|| support::enter(convex, line, planar))
}

impl Cast {
    /// The pose goes on by value: a reference to it would force a copy of the body before a miss is known.
    #[inline(always)]
    fn on(&self, Placed { class, pose }: Placed) -> Option<Hit> {
        match class {
            Class::Convex(convex) if self.faces == Faces::Any => {
                self.passes_within(convex.reach, pose.translation).then_some(())?;
                match convex.core {
                    Core::Point => self.on_ball(convex, pose.translation),
                    _ => self.on_convex(convex, pose),
                }
            }
            _ => self.on_other(class, pose),
        }
    }

    /// Whether its line may come so near to a point.
    #[inline(always)]
    fn passes_within(&self, reach: f64, center: Vec3) -> bool {
        let offset = self.origin - center;
        let reach = reach + 4.0 * rounding(reach + max_norm(offset));
        offset.cross(self.direction).length_squared() <= reach * reach * self.direction.length_squared()
    }

    /// A ball needs no turn into its frame.
    #[inline(always)]
    fn on_ball(&self, ball: &Convex, center: Vec3) -> Option<Hit> {
        let line = Line::about(self, center, ball.reach);
        let entry = closed_form::enter_ball(ball.radius, &line)?;
        self.hit_at(&line, entry, |point, normal| (center + point, normal))
    }

    #[inline(never)]
    fn on_convex(&self, convex: &Convex, pose: Isometry) -> Option<Hit> {
        let line = Line::new(self, &pose, convex.reach);
        let entry = enter(convex, &line, self.planar)?;
        self.hit_at(&line, entry, |point, normal| (pose.apply(point), pose.rotate(normal)))
    }

    #[inline(always)]
    fn hit_at(
        &self,
        line: &Line,
        entry: Entry,
        in_world: impl Fn(Vec3, Vec3) -> (Vec3, Vec3),
    ) -> Option<Hit> {
        if entry.at <= line.start {
            return Some(self.at_origin());
        }
        let ((point, normal), time) = (in_world(line.at(entry.at), entry.normal), entry.at - line.start);
        (time <= self.end).then_some(Hit { time, point, normal, part: None })
    }

    #[inline(never)]
    fn on_other(&self, class: Class, pose: Isometry) -> Option<Hit> {
        let body = &Placed { class, pose };
        let hit = match body.class {
            Class::Convex(convex) => self.crossing_convex(convex, &body.pose)?,
            Class::HalfSpace(plane) if self.faces != Faces::Any => self.crossing_plane(plane, &body.pose)?,
            Class::Surface(surface) if surface.is_one_sided && self.faces == Faces::Any => {
                Self { faces: Faces::Front, ..*self }.on_parts(body)?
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
        let composite = body.class.composite()?;
        vectorized!(simd => tree::first_hit(simd, self, composite, body))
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

    fn at_origin(&self) -> Hit {
        Hit { time: 0.0, point: self.origin, normal: -self.direction.normalize(), part: None }
    }
}
