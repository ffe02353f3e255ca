//! The header of a PLY file: its encoding, and the layout of each element.

use crate::Cause;
use crate::error::Fault;
use crate::mesh::scalar::Scalar;
use crate::text::{Words, line_at, quoted};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Text,
    Binary { big_endian: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Vertex,
    Face,
    Strips,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Axis(usize),
    Corners,
    Skipped,
}

pub(super) struct Property {
    pub(super) role: Role,
    /// The type of a list's length.
    pub(super) length: Option<Scalar>,
    pub(super) scalar: Scalar,
}

pub(super) struct Element {
    pub(super) kind: Kind,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

pub(super) struct Header {
    pub(super) encoding: Encoding,
    pub(super) elements: Vec<Element>,
    pub(super) bytes: usize,
}

impl Header {
    pub(super) fn read(file: &[u8]) -> Result<Self, Fault> {
        let magic = Words(file).next();
        if !magic.is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
            return Err(Cause::unexpected("`ply`", magic).at(line_at(file, 0)));
        }
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), bytes: 0 };
        // After a header whose lines end in CR, a byte that looks like LF is data.
        let uses_lf =
            memchr::memchr(b'\r', file).is_none_or(|at| file[..(at + 2).min(file.len())].contains(&b'\n'));
        loop {
            let (start, rest) = (header.bytes, &file[header.bytes..]);
            let length = memchr::memchr2(b'\n', b'\r', rest).ok_or(Cause::Truncated("`end_header`"))?;
            header.bytes += length + 1 + usize::from(uses_lf && rest[length..].starts_with(b"\r\n"));
            let line = rest[..length].to_ascii_lowercase();
            if line.trim_ascii() == b"end_header" {
                header.elements.iter().try_for_each(Element::check)?;
                return Ok(header);
            }
            header.line(Words(&line)).map_err(|cause| cause.at(line_at(file, start)))?;
        }
    }

    fn line(&mut self, mut words: Words) -> Result<(), Cause> {
        match words.next() {
            Some(b"format") => self.encoding = encoding(words.next())?,
            Some(b"element") => {
                let kind = kind(words.next())?;
                self.elements.push(Element { kind, count: words.index()?, properties: Vec::new() });
            }
            Some(b"property") => {
                let element =
                    self.elements.last_mut().ok_or(Cause::unexpected("`element`", Some(b"property")))?;
                element.properties.push(property(element.kind, words)?);
            }
            Some(word) if word[0].is_ascii_digit() || word[0] == b'-' => {
                return Err(Cause::unexpected("`end_header`", Some(word)));
            }
            // A no-break space, say, has joined the keyword to what follows it.
            Some(word) if word.split(|byte| !byte.is_ascii()).next().is_some_and(is_keyword) => {
                return Err(Cause::unexpected("a keyword and a plain space", Some(word)));
            }
            // Besides `comment` and `obj_info`, some exporters write remarks with no keyword.
            _ => {}
        }
        Ok(())
    }
}

impl Element {
    fn check(&self) -> Result<(), Cause> {
        let count = |role| self.properties.iter().filter(|property| property.role == role).count();
        let has = |role| self.count == 0 || count(role) > 0;
        if (0..3).map(Role::Axis).chain([Role::Corners]).any(|role| count(role) > 1) {
            return Err(Cause::invalid("an element has a coordinate or its list of vertices twice"));
        }
        match self.kind {
            Kind::Vertex if !(0..3).map(Role::Axis).all(has) => {
                Err(Cause::invalid("the vertices lack one of the properties `x`, `y` and `z`"))
            }
            Kind::Face | Kind::Strips if !has(Role::Corners) => {
                Err(Cause::invalid("the faces lack the list `vertex_indices`"))
            }
            _ => Ok(()),
        }
    }
}

fn is_keyword(word: &[u8]) -> bool {
    matches!(word, b"format" | b"element" | b"property" | b"end_header")
}

fn encoding(word: Option<&[u8]>) -> Result<Encoding, Cause> {
    match word {
        Some(b"ascii") => Ok(Encoding::Text),
        Some(b"binary_little_endian") => Ok(Encoding::Binary { big_endian: false }),
        Some(b"binary_big_endian") => Ok(Encoding::Binary { big_endian: true }),
        _ => Err(Cause::unexpected("`ascii`, `binary_little_endian` or `binary_big_endian`", word)),
    }
}

fn kind(word: Option<&[u8]>) -> Result<Kind, Cause> {
    match word {
        Some(name) if !name.is_ascii() => Err(Cause::unexpected("an element's name in ASCII", word)),
        Some(b"vertex") => Ok(Kind::Vertex),
        Some(b"face") => Ok(Kind::Face),
        Some(b"tristrips") => Ok(Kind::Strips),
        Some(name @ (b"range_grid" | b"tetra" | b"cell" | b"patch")) => Err(Cause::feature(
            format!("the element {}", quoted(name)),
            "export the model's surface as faces",
        )),
        _ => Ok(Kind::Other),
    }
}

fn property(kind: Kind, mut words: Words) -> Result<Property, Cause> {
    let (length, scalar) = match words.next() {
        Some(b"list") => (Some(scalar(words.next())?), scalar(words.next())?),
        word => (None, scalar(word)?),
    };
    let role = match (kind, length, words.next()) {
        (Kind::Vertex, None, Some(&[axis @ b'x'..=b'z'])) => Role::Axis((axis - b'x').into()),
        (Kind::Face | Kind::Strips, Some(_), Some(b"vertex_indices" | b"vertex_index")) => Role::Corners,
        _ => Role::Skipped,
    };
    Ok(Property { role, length, scalar })
}

fn scalar(word: Option<&[u8]>) -> Result<Scalar, Cause> {
    Ok(match word.unwrap_or_default() {
        b"char" | b"int8" => Scalar::Signed(1),
        b"uchar" | b"uint8" => Scalar::Unsigned(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"ushort" | b"uint16" => Scalar::Unsigned(2),
        b"int" | b"int32" => Scalar::Signed(4),
        b"uint" | b"uint32" => Scalar::Unsigned(4),
        b"int64" => Scalar::Signed(8),
        b"uint64" => Scalar::Unsigned(8),
        b"float" | b"float32" => Scalar::Single,
        b"double" | b"float64" => Scalar::Double,
        _ => return Err(Cause::unexpected("a type such as `float` or `int`", word)),
    })
}
