//! The one place where the classes of two shapes are matched. Each query on a pair takes a [`Route`] from
//! here, and the compiler makes it handle all of them.

use crate::convex::{Convex, DistanceParams};
use crate::mesh::Surface;
use crate::shape::{Class, Composite, HalfSpace, Placed};

/// The kind of routine that answers for two bodies.
pub(super) enum Route<'a> {
    Convex(&'a Convex, &'a Convex),
    /// The first body is this half-space. The second is convex or a half-space.
    HalfSpace(&'a HalfSpace),
    /// Two meshes without interiors.
    Meshes([&'a Surface; 2]),
    /// The first body is made of parts. The query is repeated on each that is near the second.
    Parts(Composite<'a>),
    /// Either body is a solid mesh or a field. The query is repeated on their [boundaries](Placed::boundary),
    /// and must add what lies wholly inside.
    Solids,
}

/// The bodies must be [`in_order`].
#[inline(always)]
pub(super) fn route<'a>(a: &Placed<'a>, b: &Placed<'a>) -> Route<'a> {
    match (a.class, b.class) {
        (Class::Convex(a), Class::Convex(b)) => Route::Convex(a, b),
        (Class::Convex(_), _) => unreachable!("convex shapes come last"),
        (Class::HalfSpace(half_space), _) => Route::HalfSpace(half_space),
        (Class::Compound(compound), _) => Route::Parts(Composite::Compound(compound)),
        (Class::Grid(grid), _) => Route::Parts(Composite::Grid(grid)),
        (Class::Solid(_) | Class::Sdf(_), _) | (_, Class::Solid(_) | Class::Sdf(_)) => Route::Solids,
        (Class::Surface(a), Class::Surface(b)) => Route::Meshes([a, b]),
        (Class::Surface(surface), _) => Route::Parts(Composite::Mesh(surface)),
    }
}

/// The two bodies in their fixed order, and whether that swaps them.
#[inline(always)]
pub(super) fn in_order<'r, 'a>(
    a: &'r Placed<'a>,
    b: &'r Placed<'a>,
) -> (&'r Placed<'a>, &'r Placed<'a>, bool) {
    let swapped = a.comes_after(b);
    let (first, second) = std::hint::select_unpredictable(swapped, (b, a), (a, b));
    (first, second, swapped)
}

/// What is asked of two bodies, or of their parts.
#[derive(Clone, Copy)]
pub(super) struct QueryParams {
    pub accuracy: Option<f64>,
    /// No greater distance is of interest.
    pub limit: f64,
    pub planar: bool,
    /// An overlap is wanted as a depth. The parts of a composite give 0 and a common point instead.
    pub signed: bool,
}

impl QueryParams {
    #[inline(always)]
    pub fn new<const D: usize>(DistanceParams { accuracy, limit }: DistanceParams) -> Self {
        Self { accuracy, limit, planar: D == 2, signed: true }
    }

    #[inline(always)]
    pub fn touching<const D: usize>() -> Self {
        Self::new::<D>(DistanceParams { limit: 0.0, ..DistanceParams::FULL })
    }

    #[inline(always)]
    pub fn of_parts(self, limit: f64) -> Self {
        Self { limit, signed: false, ..self }
    }

    #[inline(always)]
    pub fn convex(self) -> DistanceParams {
        DistanceParams { accuracy: self.accuracy, limit: self.limit }
    }
}
