//! Where a primitive's numbers come from: its accessors, or its Draco data.

use super::data::Data;
use super::draco::Decoded;
use super::schema::{Draco, Primitive, Whole};
use crate::Cause;
use crate::error::entry;
use crate::mesh::builder::corner;
use crate::text::whole_number;

pub(super) struct Source<'a> {
    pub(super) primitive: &'a Primitive,
    pub(super) draco: Option<(&'a Draco, Decoded)>,
}

pub(super) fn draco_of(primitive: &Primitive) -> Option<&Draco> {
    primitive.extensions.as_ref()?.draco.as_ref()
}

impl<'a> Source<'a> {
    /// An uncompressed fallback comes first, as compression loses digits.
    pub(super) fn new(primitive: &'a Primitive, positions: Whole, data: &mut Data) -> Result<Self, Cause> {
        let has_fallback = entry(&data.document.accessors, "accessor", positions.0)?.buffer_view.is_some();
        let draco = match draco_of(primitive).filter(|_| !has_fallback) {
            Some(draco) if draco.attributes.contains_key("POSITION") => {
                Some((draco, data.decompress(draco)?))
            }
            Some(_) => return Err(Cause::invalid("its Draco data has no POSITION")),
            None => None,
        };
        Ok(Self { primitive, draco })
    }

    pub(super) fn attribute<const N: usize>(
        &self,
        name: &str,
        data: &mut Data,
    ) -> Result<Option<Vec<[f64; N]>>, Cause> {
        let draco =
            self.draco.as_ref().and_then(|(draco, decoded)| Some((decoded, draco.attributes.get(name)?.0)));
        self.primitive.attributes.get(name).map(|&accessor| data.read_from(accessor, draco)).transpose()
    }

    pub(super) fn plain_triangles(&self, vertices: usize, data: &mut Data) -> Option<Vec<[u32; 3]>> {
        data.plain_triangles(self.primitive.indices.filter(|_| self.draco.is_none())?, vertices)
    }

    pub(super) fn corners(&self, vertices: usize, data: &mut Data) -> Result<Vec<u32>, Cause> {
        let checked = |index| corner(index, vertices);
        match (&self.draco, self.primitive.indices) {
            (Some((_, decoded)), _) => decoded.corners().map(checked).collect(),
            (None, Some(indices)) => {
                data.read(indices)?.into_iter().map(|[it]| checked(whole_number(it)?)).collect()
            }
            (None, None) => data.budget.spend(vertices).and_then(|()| (0..vertices).map(checked).collect()),
        }
    }
}
