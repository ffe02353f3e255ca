//! Primitives with `KHR_draco_mesh_compression`.

use std::panic::catch_unwind;

use draco_core::{DecodeLimits, DecoderBuffer, DracoError, ErrorKind, Mesh, MeshDecoder};
use glam::DVec3;

use crate::Cause;
use crate::limits::Budget;

/// The numbers of bits that exporters give a coordinate. With more, single precision rounds about as much.
const BITS: std::ops::RangeInclusive<u32> = 8..=18;

/// A decoded coordinate is off its grid by at most this share of the largest: three roundings.
const OFF_GRID: f64 = 2e-7;

pub(super) struct Decoded(Mesh);

impl Decoded {
    pub(super) fn new(bytes: &[u8], budget: &mut Budget) -> Result<Self, Cause> {
        let left = budget.left();
        let limits = DecodeLimits::default()
            .with_max_faces(left / 3)
            .with_max_decoded_bytes(left.saturating_mul(size_of::<f64>() as u64));
        let decode = || -> Result<_, DracoError> {
            let mut mesh = Mesh::new();
            MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)?;
            Ok(mesh)
        };
        match catch_unwind(decode) {
            Ok(Ok(mesh)) => budget.spend(3 * mesh.num_faces()).map(|()| Self(mesh)),
            Ok(Err(error)) if error.kind() == ErrorKind::LimitExceeded => Err(budget.exceeded()),
            Ok(Err(error)) => Err(Cause::invalid(format_args!("its Draco data cannot be decoded: {error}"))),
            Err(_) => Err(Cause::invalid("its Draco data cannot be decoded")),
        }
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = usize> {
        self.0.faces().as_flattened().iter().map(|point| point.0 as usize)
    }

    /// The values of an attribute, `N` for each point.
    pub(super) fn attribute<const N: usize>(
        &self,
        id: usize,
        budget: &mut Budget,
    ) -> Result<Vec<[f64; N]>, Cause> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.filter(|it| usize::from(it.num_components()) == N).ok_or_else(|| {
            Cause::invalid(format_args!("its Draco data has no attribute {id} of {N} components"))
        })?;
        let points = self.0.num_points();
        budget.spend(points.saturating_mul(N))?;
        // The library would give zeros for these.
        let has_value =
            |point| (attribute.mapped_index(draco_core::PointIndex(point)).0 as usize) < attribute.size();
        if !(0..points as u32).all(has_value) {
            return Err(Cause::invalid("its Draco data has points without a value"));
        }
        Ok(attribute.read_f32s(points, N).as_chunks().0.iter().map(|values| values.map(f64::from)).collect())
    }
}

/// The step of the grid that Draco rounded these positions to, or 0 if they show none. The decoder does not tell
/// it. The grid starts at the low corner of their box, and its longest side has 2ⁿ − 1 steps.
pub(super) fn grid_step(positions: &[[f64; 3]]) -> f64 {
    let (points, [low, high]) = (positions.iter().copied().map(DVec3::from), corners_of_box(positions));
    let (side, tolerance) = ((high - low).max_element(), OFF_GRID * low.abs().max(high.abs()).max_element());
    let fits = |step: &f64| {
        let error =
            |point: DVec3| (point - low - ((point - low) / *step).round() * *step).abs().max_element();
        *step > 8.0 * tolerance && points.clone().all(|point| error(point) <= 2.0 * tolerance)
    };
    // The corners of a cube are on every grid.
    let step = BITS.map(|bits| side / f64::from((1 << bits) - 1)).find(fits);
    step.filter(|_| !fits(&side)).unwrap_or(0.0)
}

pub(super) fn corners_of_box(points: &[[f64; 3]]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max]
        .map(|pick| points.iter().copied().map(DVec3::from).reduce(pick).unwrap_or_default())
}
