//! Shapes and their constructors.

use styk::{Body, Field, Mesh, Moving, Pose, Shape};

use crate::handles::{Handle, Kind, Object};
use crate::input::{array, given, numbers, triples};
use crate::output::handle;
use crate::pose::{Checked, styk_pose};
use crate::status::{Error, Result, call, styk_status};

/// The handle of a shape, which never changes. Compounds, scenes and checkers keep their own reference, so it
/// may be freed once it is added.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_shape {
    pub id: u64,
}

/// A shape at a pose: what queries take.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_body {
    pub shape: styk_shape,
    pub pose: styk_pose,
}

/// What counts of a mesh: STYK_MESH_SURFACE, STYK_MESH_SOLID or STYK_MESH_HOLLOW.
pub type styk_mesh_kind = u32;
/// Its triangles. To a checker or a clash check, a closed mesh is solid all the same.
pub const STYK_MESH_SURFACE: styk_mesh_kind = 0;
/// Its triangles, and what they enclose.
pub const STYK_MESH_SOLID: styk_mesh_kind = 1;
/// Its triangles, also to a checker: for a room round a robot.
pub const STYK_MESH_HOLLOW: styk_mesh_kind = 2;

pub(crate) struct Stored {
    pub shape: Shape,
    pub field: Option<Field>,
}

// SAFETY: it is the one type of this kind.
unsafe impl Object for Stored {
    const KIND: Kind = Kind::Shape;
}

impl styk_shape {
    #[inline(always)]
    pub(crate) fn handle(self, name: &'static str) -> Handle<Stored> {
        Handle::new(name, self.id)
    }

    #[inline(always)]
    pub(crate) fn cloned(self, name: &'static str) -> Result<Shape> {
        self.handle(name).read(|it| Ok(it.shape.clone()))
    }
}

/// A body that outlives its handle.
pub(crate) fn owned(name: &'static str, body: Option<&styk_body>) -> Result<(Shape, Pose)> {
    let body = given(name, body)?;
    Ok((body.shape.cloned(name)?, body.pose.get(name)?))
}

pub(crate) unsafe fn all_owned(bodies: *const styk_body, count: usize) -> Result<Vec<(Shape, Pose)>> {
    let bodies = unsafe { array("bodies", bodies, count) }?.iter().enumerate();
    bodies.map(|(index, body)| owned("bodies", Some(body)).map_err(|error| error.at("item", index))).collect()
}

/// What becomes a [`Body`] within a query, where that is needed.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a>(pub &'a Shape, pub Checked<'a>);

impl<'a> From<Posed<'a>> for Body<'a> {
    #[inline(always)]
    fn from(Posed(shape, pose): Posed<'a>) -> Self {
        shape.at(pose.pose())
    }
}

impl<'a> Posed<'a> {
    /// Whether `end` is the body's own pose, and not only an equal one.
    #[inline(always)]
    pub fn stands_at(self, end: Checked) -> bool {
        self.1.is(end)
    }

    #[inline(always)]
    pub fn moving_to(self, end: Checked) -> Moving<'a> {
        Body::from(self).moving_to(end.pose())
    }

    #[inline(always)]
    pub fn ending_at(self, end: Checked) -> Moving<'a> {
        if self.stands_at(end) { Body::from(self).into() } else { self.moving_to(end) }
    }
}

#[inline(always)]
pub(crate) fn with_body<R>(body: Option<&styk_body>, work: impl FnOnce(Posed) -> Result<R>) -> Result<R> {
    let (body, mut spare) = (given("body", body)?, None);
    let pose = body.pose.checked("body", &mut spare)?;
    body.shape.handle("body").read(
        #[inline(always)]
        |it| work(Posed(&it.shape, pose)),
    )
}

#[inline(always)]
pub(crate) fn with_bodies<R>(
    a: Option<&styk_body>,
    b: Option<&styk_body>,
    work: impl for<'a> FnOnce(Posed<'a>, Posed<'a>) -> Result<R>,
) -> Result<R> {
    let (a, b) = (given("a", a)?, given("b", b)?);
    let (spare_a, spare_b) = (&mut None, &mut None);
    let poses = (a.pose.checked("a", spare_a)?, b.pose.checked("b", spare_b)?);
    a.shape.handle("a").read_with(
        b.shape.handle("b"),
        #[inline(always)]
        |p, q| work(Posed(&p.shape, poses.0), Posed(&q.shape, poses.1)),
    )
}

pub(crate) unsafe fn new_shape(out: *mut styk_shape, make: impl FnOnce() -> Result<Shape>) -> styk_status {
    unsafe { handle(out, || Ok(Stored { shape: make()?, field: None })) }
}

pub(crate) fn of_kind(kind: styk_mesh_kind, make: impl FnOnce() -> Result<Mesh>) -> Result<Shape> {
    Ok(Shape::from(match kind {
        STYK_MESH_SURFACE => make()?,
        STYK_MESH_SOLID => make()?.solid(),
        STYK_MESH_HOLLOW => make()?.hollow(),
        _ => return Err(Error::argument("kind", format_args!("{kind} is no STYK_MESH_ constant"))),
    }))
}

/// A solid sphere. With a radius of 0 it is a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_ball(radius: f64, shape: *mut styk_shape) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::ball(radius)?)) }
}

/// A solid box that reaches so far each way along x, y and z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_cuboid(
    half_x: f64,
    half_y: f64,
    half_z: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::cuboid([half_x, half_y, half_z])?)) }
}

/// All points within `radius` of a segment that reaches `half_height` each way along z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_capsule(
    radius: f64,
    half_height: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::capsule(radius, half_height)?)) }
}

/// A solid cylinder that reaches `half_height` each way along z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_cylinder(
    radius: f64,
    half_height: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::cylinder(radius, half_height)?)) }
}

/// A solid cone with its base at z = -half_height and its apex at z = half_height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_cone(
    radius: f64,
    half_height: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::cone(radius, half_height)?)) }
}

/// A solid ellipsoid with these radii.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_ellipsoid(x: f64, y: f64, z: f64, shape: *mut styk_shape) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::ellipsoid([x, y, z])?)) }
}

/// The points on or behind the plane through the origin that has `normal[3]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_half_space(normal: *const f64, shape: *mut styk_shape) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::half_space(numbers::<3>("normal", normal)?)?)) }
}

/// The convex hull of `points[3 * count]`, which may be flat or on a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_hull(
    points: *const f64,
    count: usize,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::hull(triples("points", points, count)?.iter().copied())?)) }
}

/// A mesh of `vertices[3 * vertex_count]` and `triangles[3 * triangle_count]`. It need not be closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_mesh(
    vertices: *const f64,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    kind: styk_mesh_kind,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe {
        new_shape(shape, || {
            let vertices = triples("vertices", vertices, vertex_count)?;
            let triangles = triples("triangles", triangles, triangle_count)?;
            of_kind(kind, || Ok(Mesh::new(vertices.to_vec(), triangles.to_vec())?))
        })
    }
}

/// The union of `bodies[count]`. Answers number them as parts, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_compound(
    bodies: *const styk_body,
    count: usize,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::compound(all_owned(bodies, count)?)?)) }
}

/// A ball on each of `points[3 * count]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_point_cloud(
    points: *const f64,
    count: usize,
    radius: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe {
        new_shape(shape, || {
            Ok(Shape::point_cloud(triples("points", points, count)?.iter().copied(), radius)?)
        })
    }
}

/// Solid ground under `heights[rows * columns]`. The grid is centred on the z axis, and a row runs along x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_height_field(
    heights: *const f64,
    rows: usize,
    columns: usize,
    spacing_x: f64,
    spacing_y: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe {
        new_shape(shape, || {
            let heights = array("heights", heights, rows.saturating_mul(columns))?;
            Ok(Shape::height_field(heights, columns, [spacing_x, spacing_y])?)
        })
    }
}

/// Solid cubes in `cells[3 * count]`. Along each axis, cell i reaches from i * size to (i + 1) * size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_voxels(
    cells: *const i32,
    count: usize,
    size: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(Shape::voxels(triples("cells", cells, count)?.iter().copied(), size)?)) }
}

/// A convex shape or a half-space, grown by a ball of radius `margin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_with_margin(
    source: styk_shape,
    margin: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(source.cloned("source")?.with_margin(margin)?)) }
}

/// A shape that is stretched along its axes. A negative factor mirrors it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_scaled(
    source: styk_shape,
    x: f64,
    y: f64,
    z: f64,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || Ok(source.cloned("source")?.scaled([x, y, z])?)) }
}

/// Frees a shape, once the calls that are using it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn styk_shape_free(shape: styk_shape) -> styk_status {
    call(|| shape.handle("shape").free())
}
