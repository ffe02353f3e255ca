//! A field as bytes. docs/fields.md describes them.

use std::borrow::Cow;
use std::sync::Arc;

use super::domain::Domain;
use super::grid::Grid;
use super::list::GROUP;
use super::records::checked_length;
use super::{FieldLayout, Index, Sdf, Table, check_size};
use crate::bvh::Layout;
use crate::error::{self, Error, FIELD_VERSION, FieldFault, Result, check_length, field_damaged};
use crate::math::{Vec3, check_point};
use crate::mesh::Surface;
use crate::solid::{Rule, SolidMesh};

/// The first bytes of a saved field. A transfer that treats the file as text changes them.
pub const FIELD_MAGIC: [u8; 8] = *b"\x89STYKF\r\n";

/// The versions differ only in the rule for the inside that their tables follow.
const RULES: [Rule; FIELD_VERSION as usize] = [Rule::Nesting, Rule::Winding];

const HEADER_BYTES: u64 = 96;
const CHECKSUM_BYTES: u64 = 4;

impl Table {
    pub fn to_bytes(&self, mesh: &SolidMesh) -> Vec<u8> {
        let (domain, surface) = (&self.domain, &mesh.surface);
        let version = 1 + RULES.iter().take_while(|&&rule| rule != mesh.rule).count() as u32;
        let words: Cow<[u32]> = match &self.index {
            Index::Voronoi(_, corners) => corners.numbered(&self.words[..self.words.len() - GROUP]).into(),
            _ => (&self.words).into(),
        };
        let counts = [surface.vertices.len(), surface.triangles.len(), words.len()].map(|n| n as u64);
        let mut bytes = Vec::with_capacity(file_length(counts) as usize);
        bytes.extend(FIELD_MAGIC);
        bytes.extend([version, self.layout as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend(counts.map(u64::to_le_bytes).as_flattened());
        let numbers =
            [&[self.tolerance], &domain.center.to_array()[..], &domain.half.to_array()[..]].concat();
        bytes.extend(numbers.iter().chain(surface.vertices.as_flattened()).flat_map(|x| x.to_le_bytes()));
        for words in [surface.triangles.as_flattened(), &words] {
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl Sdf {
    /// Nothing is allocated before the counts are known to match the length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (rule, layout, [vertices, triangles, words], mut rest) = checked_header(bytes)?;
        let tolerance = check_length("tolerance", rest.one(f64::from_le_bytes)).map_err(field_damaged)?;
        let mut point = |name| check_point(name, [(); 3].map(|()| rest.one(f64::from_le_bytes)));
        let (center, half) =
            (point("the box's centre").map_err(field_damaged)?, rest.many(3, f64::from_le_bytes));
        let domain = Domain::new(center, Vec3::from_slice(&half));
        let vertices = rest.many(3 * vertices, f64::from_le_bytes).as_chunks().0.to_vec();
        let triangles = rest.many(3 * triangles, u32::from_le_bytes).as_chunks().0.to_vec();
        let surface = Surface::new(vertices, triangles, Layout::new()).map_err(field_damaged)?;
        check_size(&surface, layout).map_err(field_damaged)?;
        if !(domain.suits(&surface.extent) && tolerance >= domain.finest_tolerance(layout)) {
            return Err(field_damaged("its box or its tolerance does not suit its mesh"));
        }
        let words = rest.many(words, u32::from_le_bytes);
        let is_sound = match layout {
            FieldLayout::Grid => Grid::new(&domain, tolerance).accepts(&words),
            _ => checked_length(&words, layout, surface.triangles.len(), 0) == Some(words.len()),
        };
        if !is_sound || u32::try_from(words.len()).is_err() {
            return Err(field_damaged("its cells are not those of its layout"));
        }
        let mesh = Arc::new(SolidMesh::new(surface, rule));
        Ok(Self { table: Table::new(&mesh, layout, tolerance, domain, words), mesh })
    }
}

fn file_length([vertices, triangles, words]: [u64; 3]) -> u64 {
    let parts = [vertices.saturating_mul(24), triangles.saturating_mul(12), words.saturating_mul(4)];
    parts.into_iter().fold(HEADER_BYTES + CHECKSUM_BYTES, u64::saturating_add)
}

/// The rule, the layout, the counts and what follows them, if the length and the checksum are right.
fn checked_header(bytes: &[u8]) -> Result<(Rule, FieldLayout, [u64; 3], Reader<'_>)> {
    let length = bytes.len() as u64;
    let truncated = |expected| error::field_truncated(length, expected);
    if bytes.is_empty() || bytes.iter().zip(FIELD_MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(Error::FieldFile(FieldFault::NotAField));
    }
    let mut rest = Reader(bytes.get(FIELD_MAGIC.len()..).unwrap_or_default());
    let [version, layout] = [(); 2].map(|()| rest.one(u32::from_le_bytes));
    if version > FIELD_VERSION {
        return Err(error::field_newer(version));
    }
    let counts = [(); 3].map(|()| rest.one(u64::from_le_bytes));
    let (contents, checksum) = match bytes.split_last_chunk() {
        Some(parts) if length >= file_length(counts) => parts,
        _ => return Err(truncated(file_length(counts))),
    };
    if length > file_length(counts) {
        return Err(field_damaged("it is longer than its header says"));
    }
    if crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
        return Err(field_damaged("its checksum does not match"));
    }
    match RULES.get(version.wrapping_sub(1) as usize).zip(FieldLayout::ALL.get(layout as usize)) {
        Some((&rule, &layout)) => Ok((rule, layout, counts, rest)),
        _ => Err(field_damaged("its version or its layout does not exist")),
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Zero past the end.
    fn one<const N: usize, T>(&mut self, read: impl Fn([u8; N]) -> T) -> T {
        let (&first, rest) = self.0.split_first_chunk().unwrap_or((&[0; N], &[]));
        self.0 = rest;
        read(first)
    }

    fn many<const N: usize, T>(&mut self, count: u64, read: impl Fn([u8; N]) -> T + Copy) -> Vec<T> {
        (0..count as usize).map(|_| self.one(read)).collect()
    }
}
