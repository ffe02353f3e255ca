//! Convex pieces, or spheres, that cover a shape and stand out from it by at most a proven distance.
//!
//! ```
//! use styk::approximate::Approximator;
//! use styk::{Pose, Shape};
//!
//! let (bar, post) = (Shape::cuboid([2.0, 0.5, 0.5])?, Shape::cuboid([0.5, 0.5, 2.0])?);
//! let cross = Shape::compound([(bar, Pose::IDENTITY), (post, Pose::IDENTITY)])?;
//! let cover = Approximator::new().tolerance(0.3).spheres(&cross)?;
//! assert!(cover.error <= 0.3 && styk::contains(&cover.to_shape()?, [2.0, 0.5, 0.5])?);
//! // One piece bridges the corners, and (1.25, 0, 1.25) is then 0.75 from the cross.
//! let hull = Approximator::new().at_most(1).convex(&cross)?;
//! assert!(hull.pieces.len() == 1 && (0.75..0.8).contains(&hull.error));
//! # Ok::<(), styk::Error>(())
//! ```

mod cut;
mod decompose;
mod fringe;
mod part;
mod piece;
mod power;
mod sites;
mod source;
mod spheres;
mod standoff;
mod wrap;

use std::fmt;

use crate::error::{self, Result, check_count, check_length};
use crate::math::{Pose, max, min};
use crate::shape::Shape;
use source::{Scale, Source};

/// The most pieces or spheres for one shape.
pub const MAX_PIECES: usize = 4096;

/// As fractions of the longest side: the default tolerance, the error that is small enough if only the number is
/// limited, and then also the tolerance that holes and curved shapes are resolved for.
const DEFAULT_TOLERANCE: f64 = 0.02;
const NEGLIGIBLE: f64 = 0.001;
const GRAIN: f64 = 0.01;

/// The finest tolerance, in margins.
const FINEST: f64 = 64.0;

/// Makes convex pieces or spheres that cover a shape.
///
/// A mesh counts as [solid](crate::Mesh::solid) unless it is [hollow](crate::Mesh::hollow), and a compound as the
/// union of its parts. The result is the same at every thread count.
#[derive(Clone, Copy)]
#[must_use]
pub struct Approximator<'a> {
    tolerance: Option<f64>,
    most: Option<usize>,
    progress: &'a (dyn Fn(f64) + Sync),
}

/// Convex pieces whose union holds a shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decomposition {
    /// Hulls in the shape's frame, each with some volume. They may overlap.
    pub pieces: Vec<Shape>,
    /// No point of a piece is farther than this from the shape.
    pub error: f64,
}

/// Spheres whose union holds a shape, its inside too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SphereCover {
    /// In the shape's frame, the largest first.
    pub spheres: Vec<Sphere>,
    /// No point of a sphere is farther than this from the shape.
    pub error: f64,
}

/// One sphere of a [`SphereCover`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, missing_docs, reason = "a sphere is no more than this")]
pub struct Sphere {
    pub center: [f64; 3],
    pub radius: f64,
}

/// When to stop.
#[derive(Clone, Copy)]
struct Goal<'a> {
    /// For the meshes of a [`Source`], so without its excess.
    tolerance: f64,
    most: Option<usize>,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl Default for Approximator<'_> {
    fn default() -> Self {
        Self { tolerance: None, most: None, progress: &|_| {} }
    }
}

impl<'a> Approximator<'a> {
    /// With a tolerance of 2 % of the longest side of the shape's box.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far the result may stand out from the shape.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Limits the number of pieces or spheres. The limit wins over a tolerance, so the error may then be larger.
    /// Without a tolerance, the error is made as small as the limit allows.
    pub fn at_most(self, count: usize) -> Self {
        Self { most: Some(count), ..self }
    }

    /// Reports an estimate of the fraction that is done. It may fall back a little.
    pub fn progress(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Covers the shape with convex pieces. It fails if the shape is unbounded, or the tolerance takes more than
    /// [`MAX_PIECES`].
    #[doc(alias("decompose", "vhacd", "coacd"))]
    pub fn convex(self, shape: &Shape) -> Result<Decomposition> {
        let (source, goal) = self.prepare(shape)?;
        let (pieces, error) = decompose::decompose(&source, goal)?;
        let pieces = pieces.iter().map(|piece| Shape::hull_of(&piece.cell.region.corners));
        (self.progress)(1.0);
        Ok(Decomposition { pieces: pieces.collect::<Result<_>>()?, error: error + source.allowance() })
    }

    /// Covers the shape with spheres. It fails as [`Self::convex`] does.
    pub fn spheres(self, shape: &Shape) -> Result<SphereCover> {
        let (source, goal) = self.prepare(shape)?;
        let (mut spheres, error) = spheres::cover(&source, goal)?;
        spheres.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        (self.progress)(1.0);
        Ok(SphereCover { spheres, error: error + source.allowance() })
    }

    fn prepare(self, shape: &Shape) -> Result<(Source, Goal<'a>)> {
        let Self { tolerance, most, progress } = self;
        let tolerance = tolerance.map(|it| check_length("tolerance", it)).transpose()?;
        most.map_or(Ok(()), |most| check_count("pieces", most, 1, MAX_PIECES))?;
        let scale = Scale::of(shape)?;
        let finest = FINEST * scale.margin;
        if tolerance.is_some_and(|it| it < finest) {
            let needs =
                "a tolerance of at least 1e-4 of the shape's size, and 1e-7 of its distance from the origin";
            return Err(error::wrong_shape("an approximation", needs));
        }
        let share = if most.is_some() { GRAIN } else { DEFAULT_TOLERANCE };
        // One piece or sphere is within twice the size, so a larger tolerance gains nothing.
        let grain = min(tolerance.unwrap_or(max(share * scale.size, finest)), max(2.0 * scale.size, finest));
        let source = Source::new(shape, scale, grain, most.is_some())?;
        let is_free = tolerance.is_none() && most.is_some() && source.is_exact();
        let tolerance = if is_free { max(NEGLIGIBLE * scale.size, finest) } else { grain };
        // The second margin keeps the sum of the error and the allowance from rounding past the tolerance.
        let tolerance = tolerance - source.allowance() - scale.margin;
        Ok((source, Goal { tolerance, most, progress }))
    }
}

impl fmt::Debug for Approximator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Approximator(to {:?} in at most {:?})", self.tolerance, self.most)
    }
}

impl Decomposition {
    /// The pieces as one compound.
    pub fn to_shape(&self) -> Result<Shape> {
        Shape::compound(self.pieces.iter().map(|piece| (piece.clone(), Pose::IDENTITY)))
    }
}

impl SphereCover {
    /// The spheres as one compound.
    pub fn to_shape(&self) -> Result<Shape> {
        let part = |it: &Sphere| Ok((Shape::ball(it.radius)?, Pose::at(it.center)?));
        Shape::compound(self.spheres.iter().map(part).collect::<Result<Vec<_>>>()?)
    }
}

fn too_many_pieces() -> error::Error {
    let what = "pieces or spheres for this tolerance (raise it, or limit their number)";
    error::too_many(what, MAX_PIECES + 1, MAX_PIECES)
}
