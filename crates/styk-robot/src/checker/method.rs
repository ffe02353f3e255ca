//! The options for checking motions.

/// How the path of a link is bounded over a span of time, to cull pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bounds {
    /// The straight line between the span's ends, and a bound on the acceleration.
    Chord,
    /// Taylor models, carried down the chain for eight spans at once. It is the fastest. A motion of thousands of
    /// radians gets [`Self::Chord`] instead.
    #[default]
    Taylor,
    /// Plain intervals, carried down the chain.
    Intervals,
    /// The place at the span's middle, and a bound on the speed.
    Speed,
}

/// How motions are checked. The default is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Method {
    pub(crate) bounds: Bounds,
    pub(crate) temporal_culling: bool,
}

impl Method {
    /// The default.
    pub fn new() -> Self {
        Self { bounds: Bounds::default(), temporal_culling: true }
    }

    /// With these bounds on the links' paths.
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// Without temporal culling, every pair is followed to its own first contact, and the earliest is taken.
    pub fn temporal_culling(self, temporal_culling: bool) -> Self {
        Self { temporal_culling, ..self }
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::new()
    }
}
