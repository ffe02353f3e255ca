//! Stanford's polygon format, as text or binary of either byte order.
//!
//! `ply-rs-bw` is not used: it takes about twice as long, rounds a text file's `float` to single precision, and
//! refuses a comment that is not UTF-8, a remark without a keyword, and a normal of `-1.#IND`.

mod header;
mod plain;

use std::io::Read;

use header::{AXES, Element, Encoding, Header, Property, Role};

use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::builder::{Builder, corner, strip};
use crate::mesh::scalar::Scalar;
use crate::source::Source;
use crate::text::{self, Words, whole_number};
use crate::{Cause, Place};

/// Ends one triangle strip and starts the next.
const RESTART: f64 = -1.0;

const CUT_SHORT: Cause = Cause::Truncated("the last element that its header counts");

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    if let Some(mesh) = plain::read(&source) {
        return Ok(mesh.into());
    }
    let mut file = Vec::with_capacity(source.length as usize);
    text::decoding(source.bytes()).read_to_end(&mut file)?;
    text::check_start(&file)?;
    let header = Header::read(&file)?;
    let (vertices, Header { encoding, elements, bytes }) = (header.vertices(), header);
    let mut body = Body { encoding, rest: &file[bytes..], vertices, ..Body::default() };
    let line =
        |rest: &[u8]| (encoding == Encoding::Text).then(|| text::line_at(&file, file.len() - rest.len()));
    // Every record takes at least a byte, so a false count fails as soon as the file ends.
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        for number in 0..element.count as u64 {
            let item = Place::Item(element.name, number);
            body.record(element).map_err(|cause| cause.at(line(body.rest).unwrap_or(item)))?;
        }
    }
    if !text::is_padding(body.rest) {
        let cause = Cause::invalid("the file holds more than its header counts");
        return Err(line(body.rest.trim_ascii_start()).map_or(cause.clone().into(), |line| cause.at(line)));
    }
    body.mesh.finish().map(Model::from)
}

#[derive(Default)]
struct Body<'a> {
    encoding: Encoding,
    rest: &'a [u8],
    mesh: Builder,
    /// By the header, since the faces may come first.
    vertices: usize,
    corners: Vec<u32>,
}

impl<'a> Body<'a> {
    fn record(&mut self, element: &Element) -> Result<(), Cause> {
        let (mut point, mut is_polygon) = ([0.0; 3], false);
        for &Property { role, length, scalar } in &element.properties {
            for _ in 0..length.map_or(Ok(1), |scalar| whole_number(self.number(scalar)?))? {
                match role {
                    Role::Axis(axis) => point[axis] = self.number(scalar)?,
                    // Any word is passed over, as the normals of thin triangles may be `-1.#IND`.
                    Role::Skipped if self.encoding == Encoding::Text => _ = self.word(|it| Ok(it.next()))?,
                    Role::Skipped => _ = self.number(scalar)?,
                    Role::Face | Role::Strips => match self.number(scalar)? {
                        RESTART if role == Role::Strips => self.add_corners(role)?,
                        index => self.corners.push(corner(whole_number(index)?, self.vertices)?),
                    },
                }
            }
            is_polygon |= role == Role::Face && self.corners.len() >= 3;
            self.add_corners(role)?;
        }
        if element.roles == AXES {
            self.mesh.vertex(point)?;
        }
        if self.encoding == Encoding::Text { self.end_line(is_polygon) } else { Ok(()) }
    }

    /// Exporters put colours after a face without listing them, and its count tells where its corners end.
    /// Nothing tells which numbers of any other line the header has left out.
    fn end_line(&mut self, is_polygon: bool) -> Result<(), Cause> {
        if self.rest.starts_with(b"\n") {
            return Ok(());
        }
        let length = self.rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(length);
        if line.iter().all(|&byte| byte <= b' ') {
            return Ok(());
        }
        if !is_polygon || Words(line).list(Words::number).is_err() {
            return Err(Cause::unexpected("no more numbers than the header lists", Words(line).next()));
        }
        self.rest = rest;
        Ok(())
    }

    #[inline]
    fn add_corners(&mut self, role: Role) -> Result<(), Cause> {
        match role {
            Role::Strips => self.mesh.triangles(strip(&self.corners)),
            _ => self.mesh.face_or_line(&self.corners)?,
        }
        self.corners.clear();
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, scalar: Scalar) -> Result<f64, Cause> {
        if self.encoding == Encoding::Text {
            let text = self.rest.trim_ascii_start();
            if let Some((number, length)) = text::first_word_number(text) {
                self.rest = &text[length..];
                return Ok(number);
            }
            return self.word(Words::number);
        }
        let Some(bytes) = self.rest.split_off(..scalar.bytes()) else { return Err(CUT_SHORT) };
        Ok(scalar.value(bytes, self.encoding == Encoding::BigEndian))
    }

    fn word<T>(&mut self, read: impl Fn(&mut Words<'a>) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut words = Words(self.rest.trim_ascii_start());
        if words.0.is_empty() {
            return Err(CUT_SHORT);
        }
        let value = read(&mut words);
        self.rest = words.0;
        value
    }
}
