//! Buffer views with `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use std::panic::catch_unwind;

use draco_gltf::meshopt::decode_buffer_view;
use draco_gltf::{GltfError, MeshoptFilter, MeshoptMode};

use super::schema::{Meshopt, Whole};
use crate::Cause;
use crate::limits::Budget;

/// The bytes of a view, from those that its extension points to.
pub(super) fn decode(view: &Meshopt, packed: &[u8], budget: &mut Budget) -> Result<Vec<u8>, Cause> {
    let (Whole(count), Whole(stride)) = (view.count, view.byte_stride);
    let length = count.saturating_mul(stride);
    budget.spend(length / size_of::<f64>())?;
    let decode = || -> Result<_, GltfError> {
        let mode = MeshoptMode::from_name(&view.mode)?;
        let filter = MeshoptFilter::from_name(view.filter.as_deref().unwrap_or("NONE"))?;
        let mut bytes = vec![0; length];
        decode_buffer_view(&mut bytes, packed, mode, filter, count, stride).map(|()| bytes)
    };
    let decoded = catch_unwind(decode).map_err(|_| Cause::invalid("its meshopt data cannot be decoded"))?;
    decoded.map_err(|error| {
        Cause::invalid(format_args!(
            "its meshopt data cannot be decoded: {:.160}",
            crate::text::printable(&error.to_string())
        ))
    })
}
