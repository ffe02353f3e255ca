//! What a sweep answers.

/// How a motion ends. Only [`Free`](Self::Free) says that all of it is safe.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[allow(
    clippy::exhaustive_enums,
    reason = "proven one way, proven the other, or neither: callers must heed each"
)]
pub enum Swept<H> {
    /// The first contact.
    Hit(H),
    /// The whole motion is proven free.
    Free,
    /// The work ran out. The motion is proven free before this time, and nothing is known from then on.
    FreeUntil(f64),
}

impl<H> Swept<H> {
    /// Whether the whole motion is proven free.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Free)
    }

    /// The contact, if one was found. `None` does not prove the motion free.
    pub fn hit(self) -> Option<H> {
        if let Self::Hit(hit) = self { Some(hit) } else { None }
    }

    /// The same outcome with its hit changed by `change`.
    pub fn map<G>(self, change: impl FnOnce(H) -> G) -> Swept<G> {
        match self {
            Self::Hit(hit) => Swept::Hit(change(hit)),
            Self::Free => Swept::Free,
            Self::FreeUntil(time) => Swept::FreeUntil(time),
        }
    }

    pub(super) fn time_or(&self, end: f64, time_of: impl FnOnce(&H) -> f64) -> f64 {
        match self {
            Self::Hit(hit) => time_of(hit),
            Self::Free => end,
            Self::FreeUntil(time) => *time,
        }
    }
}

impl<const D: usize> Swept<Impact<D>> {
    /// The time before which the motion is proven free: 1 if all of it is.
    pub fn safe_time(&self) -> f64 {
        self.time_or(1.0, |impact| impact.time)
    }
}

/// Where and when two moving bodies first meet. Points and normal are in the world, at that time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<const D: usize = 3> {
    /// From 0 to 1, and never after the true contact.
    pub time: f64,
    /// The gap between the points: at most the clearance plus the tolerance, and negative in an overlap.
    pub distance: f64,
    /// The point of a.
    pub point_a: [f64; D],
    /// The point of b: `point_a + distance × normal`.
    pub point_b: [f64; D],
    /// The unit direction from a to b.
    pub normal: [f64; D],
    /// The triangle of a mesh, the segment of a polyline or the part of a compound that holds `point_a`.
    pub part_a: Option<u32>,
    /// The same for `point_b`.
    pub part_b: Option<u32>,
}
