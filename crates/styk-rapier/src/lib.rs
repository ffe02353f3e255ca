//! styk as the narrow phase of the [Rapier](https://rapier.rs) physics engine.
//!
//! ```
//! use rapier3d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! world.narrow_phase.set_query_dispatcher(styk_rapier::Dispatcher::new());
//! ```
//!
//! Colliders keep Rapier's shapes. The feature `f32`, which is the default, is for `rapier3d`, and `f64` for `rapier3d-f64`.
#![forbid(unsafe_code)]
#![allow(clippy::duplicate_mod, reason = "one source serves both precisions")]

mod hulls;

#[cfg(feature = "f32")]
#[path = "glue"]
mod single {
    use parry3d as parry;

    mod dispatch;
    mod manifolds;
    mod patch;
    mod twin;
}

#[cfg(feature = "f64")]
#[path = "glue"]
#[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "single precision needs them")]
mod double {
    use parry3d_f64 as parry;

    mod dispatch;
    mod manifolds;
    mod patch;
    mod twin;
}

/// A `PersistentQueryDispatcher` that takes its contact manifolds from styk.
///
/// Parry still answers the other queries, and finds the contacts of polylines, soft bodies and custom shapes.
#[derive(Default)]
pub struct Dispatcher {
    hulls: hulls::Hulls,
}

impl Dispatcher {
    /// A dispatcher for one `NarrowPhase`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Dispatcher").finish_non_exhaustive()
    }
}
