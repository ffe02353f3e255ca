//! The types of body: their keys, and the shape that each makes.

use styk::Shape;

use super::{Bodies, Body, FieldOptions, mesh};
use crate::json::{Error, Key, Result, array, length, list, vector, whole};

#[derive(Debug)]
pub(super) struct Kind<const D: usize> {
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub build: fn(&Body, &Bodies<D>) -> Result<Shape<D>>,
}

const AXIAL_KEYS: &[&str] = &["radius", "half_height"];

impl<const D: usize> Kind<D> {
    pub const COMMON: &'static [Self] = &[
        Kind { name: "point", keys: &[], build: |_, _| Ok(Shape::point()) },
        Kind { name: "segment", keys: &["points"], build: segment },
        Kind { name: "triangle", keys: &["points"], build: triangle },
        Kind { name: "box", keys: &["half_extents"], build: |it, _| sized(&it.half_extents, Shape::cuboid) },
        Kind { name: "capsule", keys: AXIAL_KEYS, build: |it, _| axial(it, Shape::capsule) },
        Kind { name: "halfspace", keys: &["normal"], build: |it, _| sized(&it.normal, Shape::half_space) },
        Kind { name: "compound", keys: &["parts"], build: compound },
    ];
}

pub(super) const IN_2D: &[Kind<2>] = &[
    Kind { name: "circle", keys: &["radius"], build: ball },
    Kind { name: "hull", keys: &["points"], build: |it, _| from_points(it, Shape::hull) },
    Kind { name: "polygon", keys: &["points"], build: |it, _| from_points(it, Shape::<2>::polygon) },
    Kind { name: "polyline", keys: &["points", "one_sided"], build: polyline },
];

pub(super) const IN_3D: &[Kind<3>] = &[
    Kind { name: "sphere", keys: &["radius"], build: ball },
    Kind { name: "cylinder", keys: AXIAL_KEYS, build: |it, _| axial(it, Shape::<3>::cylinder) },
    Kind { name: "cone", keys: AXIAL_KEYS, build: |it, _| axial(it, Shape::<3>::cone) },
    Kind { name: "field", keys: &["file", "layout", "tolerance"], build: field },
    Kind { name: "ellipsoid", keys: &["radii"], build: |it, _| sized(&it.radii, Shape::<3>::ellipsoid) },
    Kind { name: "hull", keys: &["points", "file"], build: hull_in_space },
    Kind { name: "mesh", keys: mesh::KEYS, build: |it, bodies| bodies.mesh_of(it).map(Shape::from) },
    Kind { name: "heightfield", keys: &["heights", "spacing", "holes", "depth", "up"], build: height_field },
    Kind { name: "pointcloud", keys: &["points", "radius"], build: point_cloud },
    Kind { name: "voxels", keys: &["cells", "size"], build: voxels },
];

fn segment<const D: usize>(body: &Body, _: &Bodies<D>) -> Result<Shape<D>> {
    let [a, b] = body.points.read(|points| array(points, "points", vector::<D>))?;
    Ok(Shape::segment(a, b)?)
}

fn triangle<const D: usize>(body: &Body, _: &Bodies<D>) -> Result<Shape<D>> {
    let [a, b, c] = body.points.read(|points| array(points, "points", vector::<D>))?;
    Ok(Shape::triangle(a, b, c)?)
}

fn ball<const D: usize>(body: &Body, _: &Bodies<D>) -> Result<Shape<D>> {
    body.radius.check(Shape::ball(body.radius.read(length)?))
}

fn sized<const D: usize>(
    key: &Key<Vec<f64>>,
    new: fn([f64; D]) -> styk::Result<Shape<D>>,
) -> Result<Shape<D>> {
    key.check(new(key.read(vector)?))
}

fn axial<const D: usize>(body: &Body, new: fn(f64, f64) -> styk::Result<Shape<D>>) -> Result<Shape<D>> {
    Ok(new(body.radius.read(length)?, body.half_height.read(length)?)?)
}

fn from_points<const D: usize>(
    body: &Body,
    new: fn(Vec<[f64; D]>) -> styk::Result<Shape<D>>,
) -> Result<Shape<D>> {
    body.points.check(new(body.points.read(|points| list(points, vector))?))
}

fn hull_in_space(body: &Body, bodies: &Bodies<3>) -> Result<Shape<3>> {
    body.points.excludes(&body.file)?;
    body.file.optional(|file| bodies.files.hull(file))?.map_or_else(|| from_points(body, Shape::hull), Ok)
}

fn compound<const D: usize>(body: &Body, bodies: &Bodies<D>) -> Result<Shape<D>> {
    let parts = body.parts.read(|parts| list(parts, |part| bodies.build(part, &[])))?;
    body.parts.check(Shape::compound(parts.into_iter().map(|part| (part.shape, part.pose))))
}

fn field(body: &Body, bodies: &Bodies<3>) -> Result<Shape<3>> {
    let options =
        FieldOptions::new(body.layout.optional(|name| Ok(name.parse()?))?, body.tolerance.optional(length)?);
    body.file.read(|file| bodies.files.field(file, options)).map(Shape::from)
}

fn height_field(body: &Body, _: &Bodies<3>) -> Result<Shape<3>> {
    let rows = body.heights.get()?;
    let columns = rows.first().map_or(0, Vec::len);
    body.heights.check(list(rows, |row| match row.len() {
        count if count == columns => Ok(()),
        count => Err(Error::new(format_args!("has {count} heights, but the first row has {columns}"))),
    }))?;
    let spacing: [f64; 2] = body.spacing.read(|sides| array(sides, "numbers", |&side| Ok(side)))?;
    let up = body.up.optional(|name| Ok(name.parse()?))?.unwrap_or_default();
    let mut field = styk::HeightField::new(&rows.concat(), columns, spacing)?.with_up(up);
    body.holes.optional(|holes| {
        list(holes, |cell| {
            let [row, column]: [u32; 2] = array(cell, "whole numbers", whole)?;
            Ok(field.set_hole(row as usize, column as usize, true)?)
        })
    })?;
    let depth = body.depth.optional(length)?.unwrap_or(field.depth());
    Ok(field.with_depth(depth)?.into())
}

fn point_cloud(body: &Body, _: &Bodies<3>) -> Result<Shape<3>> {
    Ok(Shape::point_cloud(body.points.read(|points| list(points, vector::<3>))?, body.radius.read(length)?)?)
}

fn polyline(body: &Body, _: &Bodies<2>) -> Result<Shape<2>> {
    let shape = from_points(body, Shape::<2>::polyline)?;
    if body.one_sided.value == Some(true) { body.one_sided.check(shape.one_sided()) } else { Ok(shape) }
}

fn voxels(body: &Body, _: &Bodies<3>) -> Result<Shape<3>> {
    let cells: Vec<[i32; 3]> =
        body.cells.read(|cells| list(cells, |cell| array(cell, "whole numbers", whole)))?;
    Ok(Shape::voxels(cells, body.size.read(length)?)?)
}
