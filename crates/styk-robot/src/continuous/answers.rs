//! The answers of queries on motions.

use std::sync::Arc;

/// What a motion or a path comes to.
#[derive(Clone, Debug, PartialEq)]
#[allow(
    clippy::exhaustive_enums,
    reason = "proven one way, proven the other, or neither: callers must heed each"
)]
pub enum Outcome {
    /// It is proven free.
    Free,
    /// It is proven free up to this contact.
    Contact(Contact),
    /// It is proven free before this time, where the [work limit](crate::Checker::set_max_steps) was reached.
    #[non_exhaustive]
    Undecided {
        /// The motion of a path, counted from 0.
        segment: usize,
        /// From 0 to 1 along that motion.
        time: f64,
        /// Whether this is on the [short way round](crate::Checker::set_wrap), and not on the motion as it is written.
        short_way: bool,
    },
}

impl Outcome {
    /// Whether it is proven free.
    pub fn is_free(&self) -> bool {
        *self == Self::Free
    }
}

/// Where a pair first touches, or comes within the required clearance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The motion of a path, counted from 0: that from configuration `segment` to the next.
    pub segment: usize,
    /// From 0 to 1 along that motion. It is never after the contact.
    pub time: f64,
    /// The names of the two. An obstacle comes second.
    pub between: [Arc<str>; 2],
    /// The point of each that is then nearest to the other, in the world.
    pub points: [[f64; 3]; 2],
    /// The unit direction from the first to the second.
    pub normal: [f64; 3],
    /// Their distance then: at most the required clearance plus the tolerance.
    pub distance: f64,
    /// Whether this is on the [short way round](crate::Checker::set_wrap), and not on the motion as it is written.
    pub short_way: bool,
}

/// Where a path comes nearest to a contact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeastClearance {
    /// The least distance that was found, or 0 if something touches.
    pub distance: f64,
    /// No tested pair is ever nearer than this. It is 0 if the work limit was reached.
    pub lower: f64,
    /// The motion on which `distance` is attained, counted from 0.
    pub segment: usize,
    /// From 0 to 1 along that motion.
    pub time: f64,
    /// The names of the two. An obstacle comes second.
    pub between: [Arc<str>; 2],
    /// The point of each that is then nearest to the other, in the world.
    pub points: [[f64; 3]; 2],
    /// Whether this is on the [short way round](crate::Checker::set_wrap), and not on the motion as it is written.
    pub short_way: bool,
}

/// The work that goes into one motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Effort {
    /// The spans of time that the motion is cut into.
    pub spans: usize,
    /// The volume of the spheres round all colliders, summed over the spans.
    pub volume: f64,
    /// The same for spheres that do not move.
    pub volume_at_rest: f64,
    /// The tested pairs of colliders, counted once for each span.
    pub pairs: usize,
    /// Those of them that the spheres do not cull.
    pub pairs_kept: usize,
    /// The steps of advancement up to the first contact.
    pub steps: u64,
}
