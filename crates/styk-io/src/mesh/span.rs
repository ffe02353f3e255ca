//! Arrays of binary numbers, converted on their way from the file. A copy of the whole file in fresh memory would
//! take longer than converting it.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use rayon::prelude::*;

use super::relay::BYTES_WORTH_THREADS;
use super::scalar::Scalar;
use crate::source::Source;

/// A block stays in a core's cache.
const BLOCK_BYTES: usize = 64 << 10;

/// Records that are farther apart are read one by one, so that the work follows their count.
const LONGEST_STRIDE: usize = 512;

/// Some bytes, which may not have been read yet.
#[derive(Clone, Copy)]
pub(crate) enum Span<'a> {
    Memory(&'a [u8]),
    File { source: &'a Source, start: u64, length: usize },
}

impl<'a> Span<'a> {
    pub(crate) fn of(source: &'a Source) -> Self {
        Self::File { source, start: 0, length: source.length.try_into().unwrap_or(usize::MAX) }
    }

    pub(crate) fn len(self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File { length, .. } => length,
        }
    }

    pub(crate) fn get(self, offset: usize, length: usize) -> Option<Self> {
        let end = offset.checked_add(length).filter(|&end| end <= self.len())?;
        Some(match self {
            Self::Memory(bytes) => Self::Memory(&bytes[offset..end]),
            Self::File { source, start, .. } => Self::File { source, start: start + offset as u64, length },
        })
    }

    /// Empty beyond the end.
    pub(crate) fn after(self, offset: usize) -> Self {
        self.get(offset, self.len().saturating_sub(offset)).unwrap_or(Self::Memory(&[]))
    }

    pub(crate) fn load(self) -> io::Result<Cow<'a, [u8]>> {
        let mut buffer = Vec::new();
        match self {
            Self::Memory(bytes) => return Ok(bytes.into()),
            Self::File { length, .. } => self.read(0..length, &mut buffer)?,
        };
        Ok(buffer.into())
    }

    /// Where only padding is left.
    pub(crate) fn end_of_content(self) -> io::Result<usize> {
        let (mut end, mut buffer) = (self.len(), Vec::new());
        while end > 0 {
            let start = end.saturating_sub(4096);
            match self
                .read(start..end, &mut buffer)?
                .iter()
                .rposition(|&byte| !crate::text::is_padding(&[byte]))
            {
                Some(last) => return Ok(start + last + 1),
                None => end = start,
            }
        }
        Ok(0)
    }

    fn read<'b>(self, range: Range<usize>, buffer: &'b mut Vec<u8>) -> io::Result<&'b [u8]>
    where
        'a: 'b,
    {
        match self {
            Self::Memory(bytes) => Ok(&bytes[range]),
            Self::File { source, start, .. } => {
                buffer.resize(range.len(), 0);
                source.read_at(start + range.start as u64, buffer)?;
                Ok(buffer)
            }
        }
    }
}

/// Records of one size, which the span must hold.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    pub(crate) bytes: Span<'a>,
    pub(crate) count: usize,
    pub(crate) size: usize,
    pub(crate) stride: usize,
    pub(crate) is_big_endian: bool,
}

impl Records<'_> {
    /// The `N` numbers at this offset in each record.
    pub(crate) fn numbers<const N: usize>(self, offset: usize, scalar: Scalar) -> io::Result<Vec<[f64; N]>> {
        let mut rows = vec![[0.0; N]; self.count];
        self.fill(&mut rows, &|block, rows| {
            let (block, size) = (&block[offset..], scalar.bytes());
            match (scalar, self.is_big_endian) {
                (Scalar::Single, false) => {
                    convert(block, self.stride, rows, |it| f32::from_le_bytes(it).into())
                }
                (Scalar::Single, true) => {
                    convert(block, self.stride, rows, |it| f32::from_be_bytes(it).into())
                }
                (Scalar::Double, false) => convert(block, self.stride, rows, f64::from_le_bytes),
                _ => rows.iter_mut().zip(block.chunks(self.stride)).for_each(|(row, record)| {
                    *row = std::array::from_fn(|at| {
                        scalar.value(&record[at * size..][..size], self.is_big_endian)
                    });
                }),
            }
            true
        })?;
        Ok(rows)
    }

    /// The three corners at this offset in each record. `None` unless they are integers below `vertices`, and each
    /// record has the bytes that `fixed` lists with their offsets.
    pub(crate) fn triangles(
        self,
        offset: usize,
        scalar: Scalar,
        vertices: usize,
        fixed: &[(usize, u8)],
    ) -> io::Result<Option<Vec<[u32; 3]>>> {
        let (Scalar::Signed(size @ (2 | 4)) | Scalar::Unsigned(size @ (2 | 4))) = scalar else {
            return Ok(None);
        };
        // A negative number reads as one above the full scale.
        let limit = (vertices as f64).min(scalar.full_scale()) as u32;
        let mut rows = vec![[0; 3]; self.count];
        let is_plain = self.fill(&mut rows, &|block, rows| {
            let corners = &block[offset..];
            match (size, self.is_big_endian) {
                (4, false) => convert(corners, self.stride, rows, u32::from_le_bytes),
                (4, true) => convert(corners, self.stride, rows, u32::from_be_bytes),
                (_, false) => convert(corners, self.stride, rows, |it| u16::from_le_bytes(it).into()),
                (_, true) => convert(corners, self.stride, rows, |it| u16::from_be_bytes(it).into()),
            }
            let has = |&(at, byte): &(usize, u8)| {
                block[at..].iter().step_by(self.stride).fold(0, |differ, own| differ | own ^ byte) == 0
            };
            rows.as_flattened().iter().fold(true, |all, &corner| all & (corner < limit))
                && fixed.iter().all(has)
        })?;
        Ok(is_plain.then_some(rows))
    }

    /// Gives `convert` each block of records with its rows, for as long as it returns true.
    fn fill<T: Send>(
        self,
        rows: &mut [T],
        convert: &(dyn Fn(&[u8], &mut [T]) -> bool + Sync),
    ) -> io::Result<bool> {
        const BLOCKS_TO_A_SHARE: usize = 16;
        let per_block = if self.stride > LONGEST_STRIDE { 1 } else { BLOCK_BYTES / self.stride };
        let blocks = |first: usize, rows: &mut [T]| -> io::Result<bool> {
            let mut buffer = Vec::new();
            for (at, rows) in rows.chunks_mut(per_block).enumerate() {
                let start = (first + at * per_block) * self.stride;
                let end = start + (rows.len() - 1) * self.stride + self.size;
                if !convert(self.bytes.read(start..end, &mut buffer)?, rows) {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if (size_of_val(rows) as u64) < BYTES_WORTH_THREADS {
            return blocks(0, rows);
        }
        let per_share = per_block * BLOCKS_TO_A_SHARE;
        let shares =
            rows.par_chunks_mut(per_share).enumerate().map(|(at, rows)| blocks(at * per_share, rows));
        shares.find_first(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true))
    }
}

#[inline(always)]
fn convert<T, const N: usize, const SIZE: usize>(
    block: &[u8],
    stride: usize,
    rows: &mut [[T; N]],
    value: impl Fn([u8; SIZE]) -> T,
) {
    let fill = |values: &mut [T], bytes: &[u8]| {
        values.iter_mut().zip(bytes.as_chunks().0).for_each(|(place, &bytes)| *place = value(bytes));
    };
    if stride == N * SIZE {
        return fill(rows.as_flattened_mut(), block);
    }
    for (at, row) in rows.iter_mut().enumerate() {
        fill(row, &block[at * stride..][..N * SIZE]);
    }
}
