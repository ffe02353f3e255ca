//! Numbers that tell one geometry from another, so that what was found for one is not used for the next.

use std::sync::atomic::{AtomicU64, Ordering};

/// Equal only for equal geometry, but for a chance of about 2⁻⁶⁴. The default is one that nothing else has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64);

impl Default for Stamp {
    fn default() -> Self {
        static DRAWN: AtomicU64 = AtomicU64::new(1 << 8);
        Self(DRAWN.fetch_add(1, Ordering::Relaxed))
    }
}

impl Stamp {
    /// Of a kind of geometry that a few numbers define.
    #[inline(always)]
    pub const fn of_kind(kind: u8) -> Self {
        Self(kind as u64)
    }

    /// Of the same geometry with two more numbers: a folded 128-bit product, as in wyhash.
    #[inline(always)]
    #[must_use]
    pub fn with(self, first: f64, second: f64) -> Self {
        let own = self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let product = u128::from(first.to_bits() ^ own ^ 0xa076_1d64_78bd_642f)
            * u128::from(second.to_bits() ^ 0xe703_7ed1_a0b4_28db);
        Self(product as u64 ^ (product >> 64) as u64)
    }
}
