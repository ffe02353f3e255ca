//! The numbers of a glTF file: accessors into views of buffers, which are loaded when first needed.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::draco::Decoded;
use super::meshopt;
use super::schema::{Accessor, Document, Draco, Sparse, Whole};
use crate::Cause;
use crate::error::{Fault, entry};
use crate::limits::{self, Budget};
use crate::mesh::scalar::Scalar;
use crate::mesh::span::{Records, Span};
use crate::source::Source;
use crate::text::{quoted, whole_number};

pub(super) struct Data<'a> {
    pub(super) document: &'a Document,
    pub(super) budget: Budget,
    folder: &'a Path,
    /// The first buffer, if it is the chunk of a GLB file.
    binary: Option<Span<'a>>,
    buffers: HashMap<usize, Vec<u8>>,
    /// The views that were compressed.
    unpacked: HashMap<usize, Vec<u8>>,
    loaded_bytes: u64,
}

impl<'a> Data<'a> {
    pub(super) fn new(
        document: &'a Document,
        binary: Option<Span<'a>>,
        folder: &'a Path,
        bytes: u64,
    ) -> Self {
        let binary = binary.filter(|_| document.buffers.first().is_some_and(|first| first.uri.is_none()));
        Self {
            document,
            budget: Budget::for_values(bytes),
            folder,
            binary,
            buffers: HashMap::new(),
            unpacked: HashMap::new(),
            loaded_bytes: 0,
        }
    }

    /// The elements of an accessor, each of `N` numbers.
    pub(super) fn read<const N: usize>(&mut self, accessor: Whole) -> Result<Vec<[f64; N]>, Cause> {
        self.read_from(accessor, None)
    }

    /// The same, or else those of the attribute of this id in a Draco primitive.
    pub(super) fn read_from<const N: usize>(
        &mut self,
        Whole(index): Whole,
        draco: Option<(&Decoded, usize)>,
    ) -> Result<Vec<[f64; N]>, Cause> {
        let accessor = entry(&self.document.accessors, "accessor", index)?;
        self.decode(accessor, draco).map_err(|cause| match cause {
            Cause::Invalid(_) | Cause::NoSuch { .. } => {
                Cause::invalid(format_args!("accessor {index}: {cause}"))
            }
            cause => cause,
        })
    }

    pub(super) fn decompress(&mut self, draco: &Draco) -> Result<Decoded, Cause> {
        let (bytes, budget) = self.view(draco.buffer_view.0)?;
        budget.spend(bytes.len())?;
        Decoded::new(&bytes.load().map_err(Cause::io)?, budget)
    }

    /// The triangles of an accessor that is a packed array of valid corners. Any other must be [`read`](Self::read).
    pub(super) fn plain_triangles(&mut self, Whole(index): Whole, vertices: usize) -> Option<Vec<[u32; 3]>> {
        let accessor = self.document.accessors.get(index)?;
        let (scalar, Whole(count)) = (scalar(accessor.component_type).ok()?, accessor.count);
        let is_plain = accessor.shape == "SCALAR" && accessor.sparse.is_none() && !accessor.normalized;
        let view = accessor.buffer_view.filter(|_| is_plain && count % 3 == 0)?;
        let (corners, budget) = self.records(view, accessor.byte_offset, count, scalar.bytes()).ok()?;
        (corners.stride == corners.size && count as u64 <= budget.left()).then_some(())?;
        let records =
            Records { count: count / 3, size: 3 * corners.size, stride: 3 * corners.size, ..corners };
        let triangles = records.triangles(0, scalar, vertices, &[]).ok()??;
        budget.spend(count).ok().map(|()| triangles)
    }

    /// The step between the values that an accessor can hold, or 0 if it holds floats.
    pub(super) fn step(&self, Whole(index): Whole) -> Result<f64, Cause> {
        let accessor = entry(&self.document.accessors, "accessor", index)?;
        Ok(match scalar(accessor.component_type)? {
            Scalar::Single => 0.0,
            scalar if accessor.normalized => 1.0 / scalar.full_scale(),
            _ => 1.0,
        })
    }

    fn decode<const N: usize>(
        &mut self,
        accessor: &Accessor,
        draco: Option<(&Decoded, usize)>,
    ) -> Result<Vec<[f64; N]>, Cause> {
        if !matches!((N, &*accessor.shape), (1, "SCALAR") | (3, "VEC3") | (4, "VEC4") | (16, "MAT4")) {
            return Err(Cause::invalid(format_args!(
                "{} is the wrong type",
                quoted(accessor.shape.as_bytes())
            )));
        }
        let (scalar, Whole(count)) = (scalar(accessor.component_type)?, accessor.count);
        let mut elements = match (draco, accessor.buffer_view) {
            (Some((decoded, id)), _) => decoded.attribute(id, &mut self.budget)?,
            (None, Some(view)) => self.array(view, accessor.byte_offset, count, scalar)?,
            (None, None) => self.budget.spend(count.saturating_mul(N)).map(|()| vec![[0.0; N]; count])?,
        };
        if let Some(sparse) = &accessor.sparse {
            self.replace(&mut elements, sparse, scalar)?;
        }
        if accessor.normalized && scalar != Scalar::Single {
            elements.as_flattened_mut().iter_mut().for_each(|x| *x = (*x / scalar.full_scale()).max(-1.0));
        }
        Ok(elements)
    }

    fn replace<const N: usize>(
        &mut self,
        all: &mut [[f64; N]],
        sparse: &Sparse,
        kind: Scalar,
    ) -> Result<(), Cause> {
        let Sparse { count: Whole(count), indices, values } = sparse;
        let indices =
            self.array(indices.buffer_view, indices.byte_offset, *count, scalar(indices.component_type)?)?;
        let values = self.array(values.buffer_view, values.byte_offset, *count, kind)?;
        for ([index], value) in indices.into_iter().zip(values) {
            let index = whole_number(index)?;
            entry(all, "element", index)?;
            all[index] = value;
        }
        Ok(())
    }

    fn array<const N: usize>(
        &mut self,
        view: Whole,
        offset: Whole,
        count: usize,
        scalar: Scalar,
    ) -> Result<Vec<[f64; N]>, Cause> {
        let (records, budget) = self.records(view, offset, count, N * scalar.bytes())?;
        budget.spend(count * N)?;
        records.numbers(0, scalar).map_err(Cause::io)
    }

    fn records(
        &mut self,
        Whole(view): Whole,
        Whole(offset): Whole,
        count: usize,
        size: usize,
    ) -> Result<(Records<'_>, &mut Budget), Cause> {
        let Whole(stride) = entry(&self.document.buffer_views, "buffer view", view)?.byte_stride;
        let (bytes, budget) = self.view(view)?;
        let (bytes, stride) = (bytes.after(offset), if stride == 0 { size } else { stride });
        if stride < size {
            return Err(Cause::invalid("the stride of its view is shorter than an element"));
        }
        let held = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if held < count {
            return Err(Cause::invalid(format_args!("it claims {count} elements but holds {held}")));
        }
        Ok((Records { bytes, count, size, stride, is_big_endian: false }, budget))
    }

    /// The bytes of a view, and the budget, which is needed while they are borrowed.
    fn view(&mut self, index: usize) -> Result<(Span<'_>, &mut Budget), Cause> {
        let view = entry(&self.document.buffer_views, "buffer view", index)?;
        let Some(packed) = view.extensions.as_ref().and_then(|all| all.meshopt.as_ref()) else {
            return self.range(view.buffer, view.byte_offset, view.byte_length);
        };
        if !self.unpacked.contains_key(&index) {
            let (bytes, budget) = self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
            let bytes = meshopt::decode(packed, &bytes.load().map_err(Cause::io)?, budget)?;
            self.unpacked.insert(index, bytes);
        }
        Ok((Span::Memory(&self.unpacked[&index]), &mut self.budget))
    }

    fn range(
        &mut self,
        Whole(buffer): Whole,
        offset: Whole,
        length: Whole,
    ) -> Result<(Span<'_>, &mut Budget), Cause> {
        let bytes = match self.binary.filter(|_| buffer == 0) {
            Some(binary) => binary,
            None => {
                self.load(buffer)?;
                Span::Memory(&self.buffers[&buffer])
            }
        };
        match bytes.get(offset.0, length.0) {
            Some(bytes) => Ok((bytes, &mut self.budget)),
            None => Err(Cause::invalid("its view runs past the end of the buffer, which may be cut short")),
        }
    }

    fn load(&mut self, index: usize) -> Result<(), Cause> {
        if self.buffers.contains_key(&index) {
            return Ok(());
        }
        let uri = entry(&self.document.buffers, "buffer", index)?.uri.as_deref();
        let uri = uri.ok_or_else(|| Cause::invalid(format_args!("buffer {index} has no data")))?;
        let bytes = match uri.strip_prefix("data:") {
            Some(data) => embedded(data)?,
            None => self.external(uri)?,
        };
        self.buffers.insert(index, bytes);
        Ok(())
    }

    fn external(&mut self, uri: &str) -> Result<Vec<u8>, Cause> {
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if relative.starts_with('/') || relative.split('/').next().is_some_and(|first| first.contains(':')) {
            let name = format!("the buffer address {}", quoted(uri.as_bytes()));
            return Err(Cause::feature(name, "give a path relative to the file, or export as GLB"));
        }
        // Some exporters leave a `%` in a name as it is.
        let (decoded, literal) = (self.folder.join(&relative), self.folder.join(uri));
        let path =
            if !decoded.exists() && !relative.contains("..") && literal.exists() { literal } else { decoded };
        let mut read = || -> Result<_, Fault> {
            let source = Source::open(&path)?;
            self.loaded_bytes = self.loaded_bytes.saturating_add(source.length);
            limits::LOADED_BYTES.check(self.loaded_bytes)?;
            self.budget.add_bytes(source.length);
            source.into_vec()
        };
        read().map_err(|fault| fault.in_included(&relative))
    }
}

fn embedded(data: &str) -> Result<Vec<u8>, Cause> {
    let (kind, content) = data.split_once(',').ok_or_else(|| Cause::invalid("a data URI lacks its comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(content).collect();
    if !kind.ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD_PAD_INDIFFERENT
        .decode(bytes)
        .map_err(|error| Cause::invalid(format_args!("bad base64: {error}")))
}

fn scalar(Whole(code): Whole) -> Result<Scalar, Cause> {
    Ok(match code {
        5120 => Scalar::Signed(1),
        5121 => Scalar::Unsigned(1),
        5122 => Scalar::Signed(2),
        5123 => Scalar::Unsigned(2),
        5124 => Scalar::Signed(4),
        5125 => Scalar::Unsigned(4),
        5126 => Scalar::Single,
        _ => return Err(Cause::invalid(format_args!("there is no component type {code}"))),
    })
}
