//! Shapes for serde: the arguments of their constructors, which check them again on the way in.
//!
//! A shape is a list, with each part before its compounds and the whole last. So what is shared is saved once, and
//! no input can make reading recurse. Formats may number variants, so new ones go at the end.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::inspect::Address;
use super::{Field, Geometry, GridShape, Kind, Mesh, Shape};
use crate::bvh::Layout;
use crate::error::{self, Result, check_count};
use crate::math::{Pose, lift, lower};
use crate::{HeightField, Voxels};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
struct Saved<'a, const D: usize> {
    version: Version,
    dimension: usize,
    shapes: Vec<Entry<'a, D>>,
}

/// It comes first, and refuses a newer list before that is misread.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal =
            || format!("the shape has format version {version}, but this styk reads up to {VERSION}");
        (1..=VERSION).contains(&version).then_some(Self(version)).ok_or_else(refusal)
    }
}

type Point = Vec<f64>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Entry<'a, const D: usize> {
    Ball {
        radius: f64,
    },
    Capsule {
        radius: f64,
        half_height: f64,
    },
    Triangle {
        points: [Point; 3],
        margin: f64,
    },
    Cuboid {
        half_extents: Point,
        margin: f64,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
        margin: f64,
    },
    Cone {
        radius: f64,
        half_height: f64,
        margin: f64,
    },
    Ellipsoid {
        radii: [f64; 3],
        margin: f64,
    },
    HalfSpace {
        normal: Point,
        margin: f64,
    },
    Hull {
        points: Vec<Point>,
        margin: f64,
    },
    Mesh {
        vertices: Cow<'a, [[f64; 3]]>,
        triangles: Cow<'a, [[u32; 3]]>,
        sides: Sides,
        layout: [String; 3],
    },
    Polygon {
        points: Vec<[f64; 2]>,
    },
    /// A mirrored one has its segments `reversed`.
    Polyline {
        points: Vec<[f64; 2]>,
        one_sided: bool,
        reversed: bool,
    },
    Field {
        bytes: Vec<u8>,
    },
    /// Each part is the number of an earlier entry.
    Compound {
        parts: Vec<(usize, Pose<D>)>,
    },
    PointCloud {
        points: Vec<[f64; 3]>,
        radius: f64,
    },
    /// The cells that were `emptied` are among the `cells`, so that all keep their numbers.
    Voxels {
        cells: Vec<[i32; 3]>,
        size: f64,
        emptied: Vec<[i32; 3]>,
    },
    HeightField {
        heights: Cow<'a, [f64]>,
        columns: usize,
        spacing: [f64; 2],
        depth: f64,
        up: String,
        holes: Vec<[usize; 2]>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Sides {
    Surface,
    Solid,
    Hollow,
    OneSided,
}

impl<const D: usize> Serialize for Shape<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut writer = Writer::<D>::default();
        writer.add(&self.0).map_err(ser::Error::custom)?;
        Saved { version: Version(VERSION), dimension: D, shapes: writer.entries }.serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for Shape<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        let (saved, mut built) = (Saved::<D>::deserialize(deserializer)?, Vec::new());
        if saved.dimension != D {
            let found = saved.dimension;
            return Err(de::Error::custom(format_args!(
                "the shape has {found} dimensions, where {D} are needed"
            )));
        }
        for (number, entry) in saved.shapes.into_iter().enumerate() {
            let shape = entry.build(&built);
            built.push(shape.map_err(|cause| de::Error::custom(format_args!("shape {number}: {cause}")))?);
        }
        built.pop().ok_or_else(|| de::Error::custom(error::too_few("shapes", 0, 1)))
    }
}

impl Serialize for Mesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Shape::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mesh {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        let shape = Shape::<3>::deserialize(deserializer)?;
        shape.as_mesh().cloned().ok_or_else(|| de::Error::custom("the shape is not a mesh"))
    }
}

#[derive(Default)]
struct Writer<'a, const D: usize> {
    entries: Vec<Entry<'a, D>>,
    /// By [`Geometry::address`].
    numbers: HashMap<Address, usize>,
}

impl<'a, const D: usize> Writer<'a, D> {
    fn add(&mut self, geometry: &'a Geometry) -> Result<usize> {
        if let Some(&number) = geometry.address().and_then(|address| self.numbers.get(&address)) {
            return Ok(number);
        }
        let entry = self.entry(geometry)?;
        self.numbers.extend(geometry.address().map(|address| (address, self.entries.len())));
        self.entries.push(entry);
        Ok(self.entries.len() - 1)
    }

    fn entry(&mut self, geometry: &'a Geometry) -> Result<Entry<'a, D>> {
        let (shape, spatial) = (Shape::<D>(geometry.clone()), Shape::<3>(geometry.clone()));
        let outline = |mesh: &Mesh| mesh.vertices().iter().map(|&[x, y, _]| [x, y]).collect();
        Ok(match (shape.kind(), geometry) {
            (Kind::Point, _) => Entry::Ball { radius: 0.0 },
            (Kind::Ball { radius }, _) => Entry::Ball { radius },
            (Kind::Capsule { radius, half_height }, _) => Entry::Capsule { radius, half_height },
            (Kind::Segment { points: [a, b], margin }, _) => {
                Entry::Triangle { points: [a, b, b].map(Vec::from), margin }
            }
            (Kind::Triangle { points, margin }, _) => {
                Entry::Triangle { points: points.map(Vec::from), margin }
            }
            (Kind::Cuboid { half_extents, margin }, _) => {
                Entry::Cuboid { half_extents: half_extents.into(), margin }
            }
            (Kind::Cylinder { radius, half_height, margin }, _) => {
                Entry::Cylinder { radius, half_height, margin }
            }
            (Kind::Cone { radius, half_height, margin }, _) => Entry::Cone { radius, half_height, margin },
            (Kind::Ellipsoid { radii, margin }, _) => Entry::Ellipsoid { radii: lower(lift(radii)), margin },
            (Kind::HalfSpace { normal, margin }, _) => Entry::HalfSpace { normal: normal.into(), margin },
            (Kind::Hull { margin }, _) => {
                let vertices = shape.polytope().into_iter().flat_map(|hull| hull.vertices);
                Entry::Hull { points: vertices.map(Vec::from).collect(), margin }
            }
            (Kind::Mesh, Geometry::Mesh(mesh)) => mesh_entry(mesh),
            (Kind::Polygon, Geometry::Mesh(mesh)) => Entry::Polygon { points: outline(mesh) },
            (Kind::Polyline, Geometry::Mesh(mesh)) => Entry::Polyline {
                points: outline(mesh),
                one_sided: mesh.is_one_sided(),
                reversed: mesh.triangles()[0][0] != 0,
            },
            (_, Geometry::Field(field)) => Entry::Field { bytes: field.to_bytes() },
            (Kind::PointCloud { radius }, _) => Entry::PointCloud {
                points: spatial.cloud_points().into_iter().flat_map(|it| it.0).collect(),
                radius,
            },
            (_, Geometry::Grid(grid)) => grid_entry(grid),
            (Kind::Compound, _) => {
                let parts = geometry.listed_parts().into_iter().flatten();
                let parts = parts.map(|(part, pose)| Ok((self.add(part)?, pose.to_pose())));
                Entry::Compound { parts: parts.collect::<Result<_>>()? }
            }
            _ => return Err(error::wrong_shape("saving", "a shape that is not a support function")),
        })
    }
}

fn grid_entry<const D: usize>(grid: &GridShape) -> Entry<'_, D> {
    match grid {
        GridShape::HeightField(field) => Entry::HeightField {
            heights: field.heights().into(),
            columns: field.columns(),
            spacing: field.spacing(),
            depth: field.depth(),
            up: field.up().name().into(),
            holes: field.holes().collect(),
        },
        GridShape::Voxels(voxels) => {
            let cells = Vec::from_iter((0..).map_while(|part| voxels.cell(part)));
            let emptied = cells.iter().copied().filter(|&cell| !voxels.contains(cell)).collect();
            Entry::Voxels { cells, size: voxels.size(), emptied }
        }
    }
}

fn mesh_entry<const D: usize>(mesh: &Mesh) -> Entry<'_, D> {
    let sides = match mesh {
        _ if mesh.is_one_sided() => Sides::OneSided,
        _ if mesh.is_solid() => Sides::Solid,
        _ if mesh.is_hollow() => Sides::Hollow,
        _ => Sides::Surface,
    };
    let Layout { volume, arity, build, .. } = mesh.layout();
    let layout = [volume.name(), arity.name(), build.name()].map(String::from);
    Entry::Mesh { vertices: mesh.vertices().into(), triangles: mesh.triangles().into(), sides, layout }
}

impl<const D: usize> Entry<'_, D> {
    fn build(self, earlier: &[Shape<D>]) -> Result<Shape<D>> {
        let point = |point: Point| {
            check_count("coordinates", point.len(), D, D)
                .map(|()| std::array::from_fn::<_, D, _>(|axis| point[axis]))
        };
        match self {
            Self::Ball { radius } => Shape::ball(radius),
            Self::Capsule { radius, half_height } => Shape::capsule(radius, half_height),
            Self::Triangle { points: [a, b, c], margin } => {
                Shape::triangle(point(a)?, point(b)?, point(c)?)?.with_margin(margin)
            }
            Self::Cuboid { half_extents, margin } => Shape::cuboid(point(half_extents)?)?.with_margin(margin),
            Self::Cylinder { radius, half_height, margin } => {
                only(Shape::cylinder(radius, half_height)?.with_margin(margin)?)
            }
            Self::Cone { radius, half_height, margin } => {
                only(Shape::cone(radius, half_height)?.with_margin(margin)?)
            }
            Self::Ellipsoid { radii, margin } => only(Shape::ellipsoid(radii)?.with_margin(margin)?),
            Self::HalfSpace { normal, margin } => Shape::half_space(point(normal)?)?.with_margin(margin),
            Self::Hull { points, margin } => {
                Shape::hull(points.into_iter().map(point).collect::<Result<Vec<_>>>()?)?.with_margin(margin)
            }
            Self::Mesh { vertices, triangles, sides, layout: [volume, arity, build] } => {
                let layout =
                    Layout::new().volume(volume.parse()?).arity(arity.parse()?).build(build.parse()?);
                let mesh = Mesh::with_layout(vertices.into(), triangles.into(), layout)?;
                only(Shape::from(match sides {
                    Sides::Surface => mesh,
                    Sides::Solid => mesh.solid(),
                    Sides::Hollow => mesh.hollow(),
                    Sides::OneSided => mesh.one_sided(),
                }))
            }
            Self::Polygon { points } => only(Shape::polygon(points)?),
            Self::Polyline { points, one_sided, reversed } => {
                let mirror = if reversed { -1.0 } else { 1.0 };
                let line =
                    Shape::polyline(points.iter().map(|&[x, y]| [mirror * x, y]))?.scaled([mirror, 1.0])?;
                only(if one_sided { line.one_sided()? } else { line })
            }
            Self::Field { bytes } => only(Shape::from(Field::from_bytes(&bytes)?)),
            Self::Compound { parts } => {
                let missing = || error::wrong_shape("a compound", "parts that are listed before it");
                let part =
                    |(number, pose): (usize, _)| Ok((earlier.get(number).ok_or_else(missing)?.clone(), pose));
                Shape::compound(parts.into_iter().map(part).collect::<Result<Vec<_>>>()?)
            }
            Self::PointCloud { points, radius } => only(Shape::point_cloud(points, radius)?),
            Self::Voxels { cells, size, emptied } => {
                let mut voxels = Voxels::new(cells, size)?;
                emptied.into_iter().try_for_each(|cell| voxels.set(cell, false))?;
                only(Shape::from(voxels))
            }
            Self::HeightField { heights, columns, spacing, depth, up, holes } => {
                let mut field =
                    HeightField::new(&heights, columns, spacing)?.with_up(up.parse()?).with_depth(depth)?;
                holes.into_iter().try_for_each(|[row, column]| field.set_hole(row, column, true))?;
                only(Shape::from(field))
            }
        }
    }
}

/// A kind of shape that only one dimension has.
fn only<const OWN: usize, const D: usize>(shape: Shape<OWN>) -> Result<Shape<D>> {
    let needs = if OWN == 2 { "2 dimensions" } else { "3 dimensions" };
    if OWN == D { Ok(Shape(shape.0)) } else { Err(error::wrong_shape("this kind of shape", needs)) }
}
