//! Binary STL: 80 free bytes, a count, and for each triangle a normal, three corners and two spare bytes.

use std::io::{BufReader, Read};

use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::builder::Builder;
use crate::source::Source;
use crate::{Cause, Place, limits};

const HEADER_BYTES: usize = 84;
const RECORD_BYTES: usize = 50;

const SHIFTED: &str = "the file is longer than its triangles, and the extra bytes may be among them, \
    as when a binary file is copied as text";

pub(super) fn length_matches_header(source: &Source) -> bool {
    claimed_count(source)
        .is_some_and(|count| source.length == HEADER_BYTES as u64 + count * RECORD_BYTES as u64)
}

pub(super) fn read(source: Source) -> Result<Model, Fault> {
    let claimed =
        claimed_count(&source).ok_or(Cause::Truncated("the end of the 84-byte header of binary STL"))?;
    // Some exporters add a few bytes at the end. Room for a whole triangle might be a lost one.
    let held = source.length.saturating_sub(HEADER_BYTES as u64) / RECORD_BYTES as u64;
    if held != claimed {
        return Err(Cause::WrongCount { claimed, held }.into());
    }
    limits::MESH_TRIANGLES.check(held)?;
    let is_padded = !length_matches_header(&source);
    let mut bytes = BufReader::with_capacity(1 << 16, source.bytes());
    bytes.read_exact(&mut [0; HEADER_BYTES])?;
    let mut mesh = Builder::for_welding(held as usize);
    let (mut record, mut first_spare) = ([0; RECORD_BYTES], None);
    for triangle in 0..held {
        bytes.read_exact(&mut record)?;
        // Were the extra bytes among the triangles, parts of numbers would be in the place of the spare ones.
        let spare = [record[RECORD_BYTES - 2], record[RECORD_BYTES - 1]];
        if is_padded && *first_spare.get_or_insert(spare) != spare {
            return Err(Cause::invalid(SHIFTED).at(Place::Triangle(triangle)));
        }
        add_triangle(&mut mesh, &record).map_err(|cause| cause.at(Place::Triangle(triangle)))?;
    }
    mesh.finish().map(Model::from)
}

fn claimed_count(source: &Source) -> Option<u64> {
    let count = source.head.get(..HEADER_BYTES)?.last_chunk()?;
    Some(u32::from_le_bytes(*count).into())
}

fn add_triangle(mesh: &mut Builder, record: &[u8; RECORD_BYTES]) -> Result<(), Cause> {
    let (numbers, _) = record.as_chunks();
    let mut corner = |first: usize| {
        mesh.welded_vertex([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis]).into()))
    };
    let corners = [corner(3)?, corner(6)?, corner(9)?];
    mesh.face(&corners)
}
