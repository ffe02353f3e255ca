//! Body handles and collision groups.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

/// The most bodies that one scene holds at a time.
pub const MAX_BODIES: usize = 1 << (u64::BITS - SERIAL_BITS);

const SERIAL_BITS: u32 = 38;
const LAST_SERIAL: u64 = (1 << SERIAL_BITS) - 1;

/// The handle of a body in a [`Scene`](super::Scene). Handles are ordered by [`Self::index`].
///
/// It holds a serial number that is drawn for the whole process and repeats only after 2³⁸ insertions.
/// So a scene refuses the handle of a removed body, and one from another scene.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(u64);

impl BodyId {
    /// Equal to no handle that was given out.
    pub(super) const VACANT: Self = Self(LAST_SERIAL);
    pub(super) const LEAST: Self = Self(0);

    pub(super) fn new(index: usize) -> Self {
        static INSERTIONS: AtomicU64 = AtomicU64::new(0);
        debug_assert!(index < MAX_BODIES);
        Self(((index as u64) << SERIAL_BITS) | (INSERTIONS.fetch_add(1, Ordering::Relaxed) % LAST_SERIAL))
    }

    /// A small number for tables of your own. Bodies are numbered from 0 as they are inserted, and the
    /// number of a removed body is used again.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> SERIAL_BITS) as usize
    }
}

impl fmt::Debug for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BodyId({})", self.index())
    }
}

/// The groups that a body is in, and those that it meets, a bit for each of 32.
///
/// Two bodies form a pair only if each is in a group of the other's mask. No query sees a body in no group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("collision filter", "collision layer"))]
pub struct Groups {
    /// The groups that the body is in.
    pub member_of: u32,
    /// The groups that it meets.
    pub mask: u32,
}

impl Groups {
    /// In every group, and meeting every group. A new body has this.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// In no group, which hides a body from every query.
    pub const NONE: Self = Self::new(0, 0);

    /// In the groups of `member_of`, and meeting those of `mask`.
    pub const fn new(member_of: u32, mask: u32) -> Self {
        Self { member_of, mask }
    }
}
