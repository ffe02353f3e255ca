//! The common layouts of PLY, read on several threads: binary triangles, and text with a record to a line.
//!
//! Any other file gives `None`, valid or not, and is then read record by record.

use std::io;

use super::Body;
use super::header::{AXES, Element, Encoding, Header, Role};
use crate::limits::are_in_range;
use crate::mesh::builder::{Builder, Mark};
use crate::mesh::pieces::{Cutter, Text};
use crate::mesh::relay::relay;
use crate::mesh::span::{Records, Span};
use crate::source::Source;
use crate::{Cause, MeshData, text};

const LONGEST_HEADER: usize = 16 << 10;

pub(super) fn read(source: &Source) -> Option<MeshData> {
    let file = Span::of(source);
    let head = file.get(0, file.len().min(LONGEST_HEADER))?.load().ok()?;
    let header = Header::read(&head).ok().filter(|header| header.bytes < head.len())?;
    let body = file.after(header.bytes);
    if header.encoding == Encoding::Text { lines(&header, source) } else { binary(&header, body) }
}

fn binary(header: &Header, mut rest: Span) -> Option<MeshData> {
    let (mut mesh, is_big_endian) = (MeshData::EMPTY, header.encoding == Encoding::BigEndian);
    for element in header.elements.iter().filter(|it| it.count > 0 && !it.properties.is_empty()) {
        let Layout { offsets, lengths, size } = Layout::of_first(element, rest, is_big_endian)?;
        let bytes = rest.get(0, element.count.checked_mul(size)?)?;
        let records = Records { bytes, count: element.count, size, stride: size, is_big_endian };
        let place = |role| {
            let at = element.properties.iter().position(|it| it.role == role)?;
            Some((offsets[at], element.properties[at].scalar))
        };
        match element.roles {
            AXES if lengths.is_empty() && mesh.vertices.is_empty() => {
                let (offset, scalar) = place(AXES[0])?;
                let follows =
                    |axis: usize| place(AXES[axis]) == Some((offset + axis * scalar.bytes(), scalar));
                (follows(1) && follows(2)).then_some(())?;
                mesh.vertices = records.numbers(offset, scalar).ok()?;
            }
            [Role::Face] if mesh.triangles.is_empty() => {
                let (offset, scalar) = place(Role::Face)?;
                mesh.triangles = records.triangles(offset, scalar, header.vertices(), &lengths).ok()??;
            }
            [] if lengths.is_empty() => {}
            _ => return None,
        }
        rest = rest.after(bytes.len());
    }
    (!mesh.triangles.is_empty() && rest.end_of_content().ok()? == 0 && are_in_range(&mesh.vertices))
        .then_some(mesh)
}

/// That of a binary record.
struct Layout {
    /// Of each property's first value.
    offsets: Vec<usize>,
    /// The offset and value of each byte that gives a list's length. Records that agree in these have one layout.
    lengths: Vec<(usize, u8)>,
    size: usize,
}

impl Layout {
    /// `None` if it is a face but no triangle.
    fn of_first(element: &Element, bytes: Span, is_big_endian: bool) -> Option<Self> {
        let mut layout = Self { offsets: Vec::new(), lengths: Vec::new(), size: 0 };
        for property in &element.properties {
            let mut count = 1;
            if let Some(scalar) = property.length {
                let length = bytes.get(layout.size, scalar.bytes())?.load().ok()?;
                count = text::whole_number(scalar.value(&length, is_big_endian)).ok()?;
                layout.lengths.extend((layout.size..).zip(length.iter().copied()));
                layout.size += length.len();
            }
            (property.role != Role::Face || count == 3).then_some(())?;
            layout.offsets.push(layout.size);
            layout.size = count.checked_mul(property.scalar.bytes())?.checked_add(layout.size)?;
        }
        Some(layout)
    }
}

#[derive(Default)]
struct Piece {
    text: Text,
    /// Its lines among those of the body.
    lines: std::ops::Range<usize>,
    /// `None` unless it holds just the records that have the numbers of its lines.
    mesh: Option<Builder>,
}

/// If each piece holds as many records as lines, it starts at the record that was assumed.
fn lines(header: &Header, source: &Source) -> Option<MeshData> {
    let elements = || header.elements.iter().filter(|it| !it.properties.is_empty());
    let (mut cutter, mut count) = (Cutter::new(source.bytes_from(header.bytes as u64), source.length), 0);
    let mut fetch = |piece: &mut Piece| -> io::Result<bool> {
        let has_text = cutter.cut(&mut piece.text)?;
        let text = piece.text.bytes();
        let is_open = text.last().is_some_and(|&last| last != b'\n');
        piece.lines = count..count + memchr::memchr_iter(b'\n', text).count() + usize::from(is_open);
        count = piece.lines.end;
        // A piece that ends within a line may end within a number.
        if text.len() > text::MAX_LINE_BYTES { Err(io::ErrorKind::InvalidData.into()) } else { Ok(has_text) }
    };
    let prepare = |piece: &mut Piece| {
        let mut mesh = piece.mesh.take().unwrap_or_default();
        mesh.clear();
        let mut body =
            Body { rest: piece.text.bytes(), mesh, vertices: header.vertices(), ..Body::default() };
        let mut end = 0_usize;
        let is_read = elements().all(|element| {
            let first = end.max(piece.lines.start);
            end = end.saturating_add(element.count);
            (first..end.min(piece.lines.end)).all(|_| body.record(element).is_ok())
        });
        // Only blanks may be left among the records. The end of the file may have any padding.
        let is_last = piece.lines.end >= end;
        let is_whole =
            if is_last { text::is_padding(body.rest) } else { body.rest.trim_ascii_start().is_empty() };
        piece.mesh = (is_read && is_whole).then_some(body.mesh);
    };
    let mut whole = Builder::default();
    let mut join = |piece: &mut Piece| {
        let mesh = piece.mesh.as_ref().ok_or(Cause::NoFaces)?;
        Ok(whole.append(mesh, Mark::default()..mesh.mark())?)
    };
    relay(source.length, &mut fetch, &prepare, &mut join).ok()?;
    (count >= elements().map(|it| it.count).fold(0, usize::saturating_add)).then(|| whole.finish().ok())?
}
