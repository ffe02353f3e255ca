//! Stanford's polygon format, as text or binary of either byte order.

mod body;
mod header;

use body::Body;
use header::{Element, Encoding, Header, Kind, Property, Role};

use crate::assembly::Model;
use crate::error::Fault;
use crate::format::Source;
use crate::mesh::builder::{Builder, corner, strip};
use crate::text::{self, whole_number};
use crate::{Cause, Place};

/// Ends one triangle strip and starts the next.
const RESTART: f64 = -1.0;

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let file = text::decode(source.into_vec()?)?;
    let Header { encoding, elements, bytes } = Header::read(&file)?;
    let vertices = elements.iter().filter(|element| element.kind == Kind::Vertex);
    let mut parser = Parser {
        body: Body { encoding, rest: &file[bytes..] },
        mesh: Builder::default(),
        vertices: vertices.fold(0, |sum: usize, element| sum.saturating_add(element.count)),
        corners: Vec::new(),
    };
    let place = |body: &Body, in_binary: Option<Place>, cause: Cause| match (encoding, in_binary) {
        (Encoding::Text, _) => cause.at(text::line_at(&file, file.len() - body.rest.len())),
        (_, Some(place)) => cause.at(place),
        (_, None) => cause.into(),
    };
    // Every record takes at least a byte, so a false count fails as soon as the file ends.
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        for number in 0..element.count as u64 {
            let item = Place::Item(name(element.kind), number);
            parser.record(element).map_err(|cause| place(&parser.body, Some(item), cause))?;
        }
    }
    parser.body.end().map_err(|cause| place(&parser.body, None, cause))?;
    parser.mesh.finish().map(Model::from)
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Vertex => "vertex",
        Kind::Face => "face",
        Kind::Strips => "strip",
        Kind::Other => "record",
    }
}

struct Parser<'a> {
    body: Body<'a>,
    mesh: Builder,
    /// By the header, since the faces may come first.
    vertices: usize,
    corners: Vec<u32>,
}

impl Parser<'_> {
    fn record(&mut self, element: &Element) -> Result<(), Cause> {
        let mut point = [0.0; 3];
        for property in &element.properties {
            match property.role {
                Role::Axis(axis) => point[axis] = self.body.number(property.scalar)?,
                Role::Corners => self.corners(element.kind, property)?,
                Role::Skipped => {
                    (0..self.length(property)?).try_for_each(|_| self.body.skip(property.scalar))?
                }
            }
        }
        if element.kind == Kind::Vertex {
            self.mesh.vertex(point)?;
        }
        self.body.end_record()
    }

    fn length(&mut self, property: &Property) -> Result<usize, Cause> {
        property.length.map_or(Ok(1), |scalar| whole_number(self.body.number(scalar)?))
    }

    fn corners(&mut self, kind: Kind, property: &Property) -> Result<(), Cause> {
        for _ in 0..self.length(property)? {
            match self.body.number(property.scalar)? {
                RESTART if kind == Kind::Strips => self.add_corners(kind)?,
                index => self.corners.push(corner(whole_number(index)?, self.vertices)?),
            }
        }
        self.add_corners(kind)
    }

    fn add_corners(&mut self, kind: Kind) -> Result<(), Cause> {
        match kind {
            Kind::Strips => self.mesh.triangles(strip(&self.corners)),
            _ => self.mesh.face_or_line(&self.corners)?,
        }
        self.corners.clear();
        Ok(())
    }
}
