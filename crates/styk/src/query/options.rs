//! Queries with options.

use super::balls::Balls;
use super::distance::in_fixed_order;
use super::{
    ContactCache, Distance, LastingManifold, Manifold, QueryParams, contacts, in_order, intersect,
    penetration,
};
use crate::convex::{DistanceParams, WarmStart};
use crate::error::{Result, check_length};
use crate::shape::{Body, Placed};

/// One query with options. Its last step checks them, and fails if one is negative or NaN.
///
/// ```
/// use styk::{Pose, Query, Shape, WarmStart};
///
/// let (pipe, cube) = (Shape::cylinder(0.5, 2.0)?, Shape::cuboid([0.5; 3])?);
/// let mut warm = WarmStart::default();
/// for x in [9.0, 1.6, 1.5] {
///     let query = Query::new().accuracy(1e-3).max_distance(1.0).warm_start(&mut warm);
///     let gap = query.distance(&pipe, cube.at(Pose::at([x, 0.0, 0.0])?))?;
///     assert_eq!(gap.is_some(), x < 2.0);
/// }
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Query<'w> {
    accuracy: Option<f64>,
    max_distance: Option<f64>,
    is_signed: bool,
    warm_start: Option<&'w mut WarmStart>,
}

impl<'w> Query<'w> {
    /// A query with the defaults of [`distance`](crate::distance).
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the search stop once the distance is known to within this length. The bounds still hold.
    #[inline]
    pub fn accuracy(self, accuracy: f64) -> Self {
        Self { accuracy: Some(accuracy), ..self }
    }

    /// Lets [`Self::distance`] give `None` as soon as the distance is proven greater than this.
    #[inline]
    pub fn max_distance(self, max_distance: f64) -> Self {
        Self { max_distance: Some(max_distance), ..self }
    }

    /// Makes [`Self::distance`] negative wherever bodies of any kind overlap: minus the length of the shortest
    /// translation that parts them.
    ///
    /// Moving b by `-distance` along `normal` is proven to part them, and no move shorter than `-upper` does.
    ///
    /// ```
    /// use styk::{Pose, Query, Shape};
    ///
    /// let cube = Shape::cuboid([0.5; 3])?.tessellated(0.0)?.solid();
    /// let gap = Query::new().signed(true).distance(&cube, cube.at(Pose::at([0.0, 0.0, 0.75])?))?;
    /// assert!(gap.is_some_and(|gap| (gap.distance + 0.25).abs() < 1e-9));
    /// # Ok::<(), styk::Error>(())
    /// ```
    #[doc(alias = "penetration depth", alias = "minimum translation")]
    #[inline]
    pub fn signed(self, is_signed: bool) -> Self {
        Self { is_signed, ..self }
    }

    /// Starts from where the last query on this pair of convex shapes ended, and updates `warm_start`.
    #[inline]
    pub fn warm_start(self, warm_start: &'w mut WarmStart) -> Self {
        Self { warm_start: Some(warm_start), ..self }
    }

    /// As [`distance`](crate::distance); `None` if it is proven greater than [`Self::max_distance`].
    #[inline]
    pub fn distance<'a, const D: usize>(
        self,
        a: impl Into<Body<'a, D>>,
        b: impl Into<Body<'a, D>>,
    ) -> Result<Option<Distance<D>>> {
        let params = self.params("max_distance", self.max_distance.unwrap_or(f64::INFINITY))?;
        let (a, b) = (&a.into().0, &b.into().0);
        Ok(match self.is_signed {
            true => penetration::signed(
                &a.unpacked(),
                &b.unpacked(),
                QueryParams::new::<D>(params),
                self.warm_start,
            ),
            false => distance(a, b, params, self.warm_start),
        })
    }

    /// As [`intersects`](crate::intersects).
    #[inline]
    pub fn intersects<'a, const D: usize>(
        self,
        a: impl Into<Body<'a, D>>,
        b: impl Into<Body<'a, D>>,
    ) -> Result<bool> {
        self.within(a, b, 0.0)
    }

    /// As [`within`](crate::within).
    #[inline]
    pub fn within<'a, const D: usize>(
        self,
        a: impl Into<Body<'a, D>>,
        b: impl Into<Body<'a, D>>,
        distance: f64,
    ) -> Result<bool> {
        let params = QueryParams::new::<D>(self.params("distance", distance)?);
        Ok(is_within(&a.into().0, &b.into().0, params, self.warm_start))
    }

    /// As [`contacts`](crate::contacts), with every point up to [`Self::max_distance`] apart, into a
    /// list that is cleared first, so that its memory is used again.
    ///
    /// Points whose depths differ by less than [`Self::accuracy`] count as equally deep.
    #[inline]
    pub fn contacts_into<'a, const D: usize>(
        self,
        a: impl Into<Body<'a, D>>,
        b: impl Into<Body<'a, D>>,
        manifolds: &mut Vec<Manifold<D>>,
    ) -> Result<()> {
        manifolds.clear();
        let params = self.contact_params()?;
        contacts::list(&a.into().0, &b.into().0, params, self.warm_start, manifolds);
        Ok(())
    }

    /// For `styk-rapier`, and not stable: [`Self::contacts_into`] for two convex bodies, from the normal and the number
    /// of points that they had `before`. When points are chosen, a gap of up to `touching` counts as none.
    #[doc(hidden)]
    #[inline]
    pub fn contacts_for_solver(
        self,
        [a, b]: [&Body<3>; 2],
        touching: f64,
        before: Option<([f64; 3], usize)>,
        manifolds: &mut Vec<Manifold<3>>,
    ) -> Result<()> {
        manifolds.clear();
        let before = before.map(|(normal, points)| (normal.into(), points));
        contacts::list_for_solver([&a.0, &b.0], self.contact_params()?, (touching, before), manifolds);
        Ok(())
    }

    /// As [`Self::contacts_into`], for a pair that is asked in every frame.
    ///
    /// The cache's manifolds move with the bodies, and are found anew only when the bodies' relative motion could
    /// put them off by the [`Self::accuracy`]. So set that to about your solver's slop. Points up to that much
    /// beyond [`Self::max_distance`] may be listed too. The cache has a warm start of its own.
    #[inline]
    pub fn update_contacts<'a, 'c, const D: usize>(
        self,
        a: impl Into<Body<'a, D>>,
        b: impl Into<Body<'a, D>>,
        cache: &'c mut ContactCache<D>,
    ) -> Result<&'c mut [LastingManifold<D>]> {
        cache.update(&a.into().0, &b.into().0, self.contact_params()?);
        Ok(cache.manifolds_mut())
    }

    #[inline]
    pub(crate) fn contact_params(&self) -> Result<DistanceParams> {
        self.params("max_distance", self.max_distance.unwrap_or(0.0))
    }

    #[inline]
    pub(super) fn params(&self, name: &'static str, limit: f64) -> Result<DistanceParams> {
        let accuracy = self.accuracy.map(|accuracy| check_length("accuracy", accuracy)).transpose()?;
        Ok(DistanceParams { accuracy, limit: if limit > 0.0 { limit } else { check_length(name, limit)? } })
    }
}

#[inline(always)]
pub(super) fn distance<const D: usize>(
    a: &Placed,
    b: &Placed,
    params: DistanceParams,
    warm: Option<&mut WarmStart>,
) -> Option<Distance<D>> {
    if let Some(balls) = Balls::of(a, b)
        && let Some(found) = balls.distance()
    {
        return (found.lower <= params.limit).then_some(found);
    }
    let (a, b) = (&a.unpacked(), &b.unpacked());
    let (first, second, swapped) = in_order(a, b);
    let Some(found) = in_fixed_order(first, second, QueryParams::new::<D>(params), warm) else {
        return (params.limit == f64::INFINITY).then(|| Distance::of_nothing(a, b));
    };
    debug_assert!(found.gap.lower <= found.gap.upper, "the bounds of a distance cross");
    Some(Distance::new(found, swapped))
}

#[inline(always)]
pub(super) fn is_within(a: &Placed, b: &Placed, params: QueryParams, warm: Option<&mut WarmStart>) -> bool {
    if let Some(balls) = Balls::of(a, b)
        && let Some(verdict) = balls.are_within(params.limit)
    {
        return verdict;
    }
    intersect::is_within(&a.unpacked(), &b.unpacked(), params, warm)
}
