//! The positions and faces of a COLLADA geometry.

use super::document::{Document, input};
use crate::assembly::Selector;
use crate::error::Fault;
use crate::mesh::builder::{Builder, corner, fan, strip};
use crate::text::Words;
use crate::xml::Element;
use crate::{Cause, MeshData};

pub(super) fn read<'a>(geometry: &'a Element, document: &mut Document<'a>) -> Result<MeshData, Fault> {
    let mesh = geometry.first("mesh").or(geometry.first("convex_mesh"));
    if geometry.first("brep").is_some() {
        return Err(geometry.fault(Cause::Unsupported("boundary representations (`brep`)")));
    }
    let Some(mesh) = mesh else { return Ok(MeshData::EMPTY) };
    if mesh.get("convex_hull_of")?.is_some() {
        return Err(mesh.fault(Cause::Unsupported("hulls given by `convex_hull_of`")));
    }
    let mut builder = Builder::default();
    for primitive in mesh.children.iter().filter(|child| is_surface(child.name())) {
        if builder.vertex_count() == 0 && primitive.children.iter().any(has_indices) {
            add_positions(mesh, &mut builder, document)?;
        }
        add_primitive(primitive, &mut builder)?;
    }
    let MeshData { vertices, triangles, .. } = builder.finish_even_if_empty()?;
    Ok(Selector::default().select(&vertices, triangles))
}

fn is_surface(name: &str) -> bool {
    matches!(name, "triangles" | "polylist" | "polygons" | "tristrips" | "trifans")
}

fn has_indices(element: &Element) -> bool {
    element.name() == "ph" || (element.name() == "p" && !element.words().is_empty())
}

/// The mesh's own source comes first, as some exporters use the same ids in every mesh.
fn position_source<'a>(mesh: &'a Element, document: &Document<'a>) -> Result<&'a Element<'a>, Fault> {
    let input = input(mesh.child("vertices")?, "POSITION")?;
    let url = input.get("source")?.unwrap_or_default();
    for source in mesh.all("source") {
        if source.get("id")?.as_deref() == url.strip_prefix('#') {
            return Ok(source);
        }
    }
    document.follow(input, "source", &["source"])
}

fn add_positions<'a>(
    mesh: &'a Element,
    builder: &mut Builder,
    document: &mut Document<'a>,
) -> Result<(), Fault> {
    let source = position_source(mesh, document)?;
    let accessor = source.child("technique_common")?.child("accessor")?;
    // An exporter may use one id for all its arrays, or none.
    let names = ["float_array", "int_array"];
    let named = accessor.get("source")?.and_then(|url| document.look_up(&url, &names).flatten());
    let array = named
        .or(source.first("float_array"))
        .map_or_else(|| document.follow(accessor, "source", &names), Ok)?;
    document.check_frame(source)?;
    document.check_frame(array)?;
    document.spend(if source.bytes > array.bytes { source } else { array })?;
    let numbers = document.commas.array(array)?;
    let (axes, stride) = (axes(accessor)?, accessor.count("stride")?.unwrap_or(3));
    if axes.len() < 2 || axes.iter().any(|&axis| axis >= stride) {
        return Err(accessor.invalid("needs the parameters X, Y and Z within its stride"));
    }
    let records = numbers.get(accessor.count("offset")?.unwrap_or(0)..).unwrap_or_default().chunks(stride);
    for record in records.take_while(|record| axes.iter().all(|&axis| axis < record.len())) {
        array.check(builder.vertex([0, 1, 2].map(|axis| axes.get(axis).map_or(0.0, |&at| record[at]))))?;
    }
    Ok(())
}

/// Where x, y and z are in a record. A parameter without a name is a gap.
fn axes(accessor: &Element) -> Result<Vec<usize>, Fault> {
    let (mut named, mut place) = (Vec::new(), 0);
    for parameter in accessor.all("param") {
        let end = place + width(&parameter.get("type")?.unwrap_or_default());
        if parameter.get("name")?.is_some() {
            named.extend((place..end).take(3 - named.len()));
        }
        place = end;
    }
    Ok(if named.len() < 2 { vec![0, 1, 2] } else { named })
}

/// How many values a type such as `float`, `float3` or `float4x4` takes.
fn width(kind: &str) -> usize {
    let side = |digit: u8| usize::from(digit - b'0');
    match *kind.trim().trim_start_matches(char::is_alphabetic).as_bytes() {
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => side(rows) * side(columns),
        [length @ b'1'..=b'4'] => side(length),
        _ => 1,
    }
}

/// Each corner has an index for every distinct offset of the inputs, and one of those is the vertex.
struct Layout {
    offset: usize,
    stride: usize,
    vertices: usize,
}

impl Layout {
    fn of(primitive: &Element, vertices: usize) -> Result<Self, Fault> {
        let mut stride = 1;
        for input in primitive.all("input") {
            stride = input.count("offset")?.unwrap_or(0).saturating_add(1).max(stride);
        }
        Ok(Self { offset: input(primitive, "VERTEX")?.count("offset")?.unwrap_or(0), stride, vertices })
    }

    fn corners(&self, list: &Element) -> Result<Vec<u32>, Fault> {
        // Other indices may be -1, for a corner without a texture coordinate.
        let indices = list.check(list.words().list(Words::number))?;
        if !indices.len().is_multiple_of(self.stride) {
            return Err(list.fault(Cause::invalid("the indices end within a corner")));
        }
        let vertex = |all: &[f64]| corner(crate::text::whole_number(all[self.offset])?, self.vertices);
        list.check(indices.chunks(self.stride).map(vertex).collect())
    }

    fn lists(&self, parent: &Element, name: &str) -> Result<Vec<Vec<u32>>, Fault> {
        parent.all(name).map(|list| self.corners(list)).collect()
    }
}

fn add_primitive(primitive: &Element, builder: &mut Builder) -> Result<(), Fault> {
    let held = match primitive.children.iter().any(has_indices) {
        true => add_faces(primitive, &Layout::of(primitive, builder.vertex_count())?, builder)?,
        false => 0,
    };
    // Some exporters count the triangles of strips and fans, so only the other counts can be checked.
    let claimed = primitive
        .count("count")?
        .filter(|_| held == 0 || !matches!(primitive.name(), "tristrips" | "trifans"));
    match claimed.filter(|&claimed| claimed > held) {
        Some(claimed) => Err(primitive.invalid(format_args!("claims {claimed} faces but holds {held}"))),
        None => Ok(()),
    }
}

/// Returns the number of faces, strips or fans.
fn add_faces(primitive: &Element, layout: &Layout, builder: &mut Builder) -> Result<usize, Fault> {
    match primitive.name() {
        "polygons" => add_polygons(primitive, layout, builder),
        "triangles" => {
            let corners = layout.lists(primitive, "p")?.concat();
            primitive.check(add_runs(&corners, &vec![3; corners.len() / 3], builder))
        }
        "polylist" => {
            let vcount = primitive.child("vcount")?;
            let lengths = vcount.check(vcount.words().list(Words::index))?;
            primitive.check(add_runs(&layout.lists(primitive, "p")?.concat(), &lengths, builder))
        }
        name => {
            let lists = layout.lists(primitive, "p")?;
            for corners in &lists {
                if name == "tristrips" {
                    builder.triangles(strip(corners))
                } else {
                    builder.triangles(fan(corners))
                }
            }
            Ok(lists.len())
        }
    }
}

fn add_runs(mut corners: &[u32], lengths: &[usize], builder: &mut Builder) -> Result<usize, Cause> {
    let mismatch = || Cause::invalid("the number of indices does not match the corners of the faces");
    for &length in lengths {
        builder.face_or_line(corners.split_off(..length).ok_or_else(mismatch)?)?;
    }
    if corners.is_empty() { Ok(lengths.len()) } else { Err(mismatch()) }
}

fn add_polygons(primitive: &Element, layout: &Layout, builder: &mut Builder) -> Result<usize, Fault> {
    let mut count = 0;
    for polygon in &primitive.children {
        polygon.check(match polygon.name() {
            "p" => builder.face_or_line(&layout.corners(polygon)?),
            "ph" => {
                builder.face_with_holes(layout.corners(polygon.child("p")?)?, layout.lists(polygon, "h")?)
            }
            _ => continue,
        })?;
        count += 1;
    }
    Ok(count)
}
