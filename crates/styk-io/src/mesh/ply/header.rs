//! The header of a PLY file: its encoding, and the layout of each element.

use crate::Cause;
use crate::error::Fault;
use crate::mesh::scalar::Scalar;
use crate::text::{Words, line_at, quoted};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    #[default]
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Axis(usize),
    Face,
    Strips,
    Skipped,
}

pub(super) struct Property {
    pub(super) role: Role,
    /// The type of a list's length.
    pub(super) length: Option<Scalar>,
    pub(super) scalar: Scalar,
}

pub(super) struct Element {
    /// What a message calls one record.
    pub(super) name: &'static str,
    /// The roles that its properties must fill, once each.
    pub(super) roles: &'static [Role],
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

pub(super) const AXES: &[Role] = &[Role::Axis(0), Role::Axis(1), Role::Axis(2)];

#[derive(Default)]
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
        let mut header = Self::default();
        // After a header whose lines end in CR, a byte that looks like LF is data.
        let uses_lf =
            memchr::memchr(b'\r', file).is_none_or(|at| file.iter().take(at + 2).any(|&it| it == b'\n'));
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

    pub(super) fn vertices(&self) -> usize {
        let counts =
            self.elements.iter().filter(|element| element.roles == AXES).map(|element| element.count);
        counts.fold(0, usize::saturating_add)
    }

    fn line(&mut self, mut words: Words) -> Result<(), Cause> {
        let Some(word) = words.next() else { return Ok(()) };
        match word.split(|byte| !byte.is_ascii()).next().unwrap_or(word) {
            // A no-break space, say, has joined the keyword to what follows it.
            b"format" | b"element" | b"property" | b"end_header" if !word.is_ascii() => {
                return Err(Cause::unexpected("a keyword and a plain space", Some(word)));
            }
            b"format" => self.encoding = encoding(words.next())?,
            b"element" => self.elements.push(Element::new(words)?),
            b"property" => {
                let element = self.elements.last_mut().ok_or(Cause::unexpected("`element`", Some(word)))?;
                element.add_property(words)?;
            }
            [b'0'..=b'9' | b'-', ..] => return Err(Cause::unexpected("`end_header`", Some(word))),
            // Besides `comment` and `obj_info`, some exporters write remarks with no keyword.
            _ => {}
        }
        Ok(())
    }
}

impl Element {
    fn new(mut words: Words) -> Result<Self, Cause> {
        let (name, roles): (_, &[_]) = match words.next().unwrap_or_default() {
            b"vertex" => ("vertex", AXES),
            b"face" => ("face", &[Role::Face]),
            b"tristrips" => ("strip", &[Role::Strips]),
            name @ (b"range_grid" | b"tetra" | b"cell" | b"patch") => {
                let advice = "export the model's surface as faces";
                return Err(Cause::feature(format!("the element {}", quoted(name)), advice));
            }
            name if name.is_ascii() => ("record", &[]),
            name => return Err(Cause::unexpected("an element's name in ASCII", Some(name))),
        };
        Ok(Self { name, roles, count: words.index()?, properties: Vec::new() })
    }

    fn add_property(&mut self, mut words: Words) -> Result<(), Cause> {
        let (length, scalar) = match words.next() {
            Some(b"list") => (Some(scalar(words.next())?), scalar(words.next())?),
            word => (None, scalar(word)?),
        };
        let role = match (self.roles, length, words.next()) {
            (AXES, None, Some(&[axis @ b'x'..=b'z'])) => Role::Axis((axis - b'x').into()),
            (&[role], Some(_), Some(b"vertex_indices" | b"vertex_index")) => role,
            _ => Role::Skipped,
        };
        self.properties.push(Property { role, length, scalar });
        Ok(())
    }

    fn check(&self) -> Result<(), Cause> {
        self.roles.iter().try_for_each(|&role| {
            Err(Cause::invalid(match (self.properties.iter().filter(|it| it.role == role).count(), role) {
                (2.., _) => "an element has a coordinate or its list of vertices twice",
                (0, Role::Axis(_)) if self.count > 0 => {
                    "the vertices lack one of the properties `x`, `y` and `z`"
                }
                (0, _) if self.count > 0 => "the faces lack the list `vertex_indices`",
                _ => return Ok(()),
            }))
        })
    }
}

fn encoding(word: Option<&[u8]>) -> Result<Encoding, Cause> {
    match word {
        Some(b"ascii") => Ok(Encoding::Text),
        Some(b"binary_little_endian") => Ok(Encoding::LittleEndian),
        Some(b"binary_big_endian") => Ok(Encoding::BigEndian),
        _ => Err(Cause::unexpected("`ascii`, `binary_little_endian` or `binary_big_endian`", word)),
    }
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
