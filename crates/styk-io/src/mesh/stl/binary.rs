//! Binary STL: 80 free bytes, a count, and for each triangle a normal, three corners and two spare bytes.

use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::relay::relay;
use crate::mesh::weld::{Mark, Patch, Welded};
use crate::source::Source;
use crate::{Cause, Place, limits};

const HEADER_BYTES: usize = 84;
const RECORD_BYTES: usize = 50;

/// A piece, its table and its mesh stay in a core's cache.
const TRIANGLES_TO_A_PIECE: u64 = 4096;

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
    // Were the extra bytes among the triangles, parts of numbers would be in the place of the spare ones.
    let spare = source.head.get(..HEADER_BYTES + RECORD_BYTES).and_then(<[u8]>::last_chunk).copied();
    let spare = spare.filter(|_| !length_matches_header(&source));
    let (mut whole, mut firsts) =
        (Welded::for_triangles(held as usize), (0..held).step_by(TRIANGLES_TO_A_PIECE as usize));
    let mut fetch = |piece: &mut Piece| {
        let Some(first) = firsts.next() else { return Ok(false) };
        piece.first = first;
        piece.records.resize((held - first).min(TRIANGLES_TO_A_PIECE) as usize, [0; RECORD_BYTES]);
        let offset = HEADER_BYTES as u64 + first * RECORD_BYTES as u64;
        source.read_at(offset, piece.records.as_flattened_mut()).map(|()| true)
    };
    let mut join = |Piece { patch, fault, .. }: &mut Piece| {
        fault.take().map_or(Ok(()), Err)?;
        let all = Mark::default()..patch.mark();
        Ok(whole.join(patch, all)?)
    };
    relay(source.length, &mut fetch, &|piece| piece.fault = piece.weld(spare).err(), &mut join)?;
    whole.mesh.finish().map(Model::from)
}

fn claimed_count(source: &Source) -> Option<u64> {
    let count = source.head.get(..HEADER_BYTES)?.last_chunk()?;
    Some(u32::from_le_bytes(*count).into())
}

#[derive(Default)]
struct Piece {
    /// The number of its first triangle.
    first: u64,
    records: Vec<[u8; RECORD_BYTES]>,
    patch: Patch,
    fault: Option<Fault>,
}

impl Piece {
    fn weld(&mut self, spare: Option<[u8; 2]>) -> Result<(), Fault> {
        self.patch.empty_for(self.records.len());
        for (triangle, record) in (self.first..).zip(&self.records) {
            let (numbers, own_spare) = record.as_chunks();
            if spare.is_some_and(|spare| spare != own_spare) {
                return Err(Cause::invalid(SHIFTED).at(Place::Triangle(triangle)));
            }
            let number = |at: usize| f32::from_le_bytes(numbers[at]).into();
            let corner = |first| [number(first), number(first + 1), number(first + 2)];
            let corners = [corner(3), corner(6), corner(9)];
            limits::check_points(&corners).map_err(|cause| cause.at(Place::Triangle(triangle)))?;
            self.patch.triangle(corners);
        }
        Ok(())
    }
}
