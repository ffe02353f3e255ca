//! Vectors and matrices of Taylor models.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use super::{EPSILON, Interval, Taylor};
use crate::math::{Vec3, unit};

/// A moving point: a [`Taylor`] model for each coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "it is its entries")]
pub struct TaylorVector<const D: usize = 3>(pub [Taylor; D]);

/// A changing matrix, by rows of [`Taylor`] models. Arrays of doubles multiply it as constants.
///
/// ```
/// use styk::enclosure::{Taylor, TaylorMatrix};
///
/// // The box swept by the tip of an arm with two links, while both joints turn.
/// let shoulder = TaylorMatrix::about_axis([0.0, 0.0, 1.0], Taylor::linear(0.0, 0.5));
/// let elbow = shoulder * TaylorMatrix::about_axis([0.0, 0.0, 1.0], Taylor::linear(0.0, -0.5));
/// let [x, y, _] = (shoulder * [1.0, 0.0, 0.0] + elbow * [1.0, 0.0, 0.0]).range();
/// assert!(x.contains(2.0) && x.width() < 0.123 && y.contains(0.5_f64.sin()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "it is its entries")]
pub struct TaylorMatrix<const D: usize = 3>(pub [[Taylor; D]; D]);

impl<const D: usize> TaylorVector<D> {
    /// The point that goes at a constant velocity from `from`, at s = -1, to `to`, at s = 1.
    #[inline]
    pub fn linear(from: impl Into<[f64; D]>, to: impl Into<[f64; D]>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self(from_fn(|i| Taylor::linear(from[i], to[i])))
    }

    /// The scalar product with another moving vector.
    #[inline]
    pub fn dot(self, other: Self) -> Taylor {
        Taylor::sum_of_products(self.0, other.0)
    }

    /// The scalar product with a constant vector.
    #[inline]
    pub fn along(self, direction: impl Into<[f64; D]>) -> Taylor {
        Taylor::weighted_sum(self.0, direction.into())
    }

    /// A box that holds the point at `s`.
    #[inline]
    pub fn at(self, s: f64) -> [Interval; D] {
        from_fn(|i| self.0[i].at(s))
    }

    /// A box that holds the whole path.
    #[inline]
    pub fn range(self) -> [Interval; D] {
        from_fn(|i| self.0[i].range())
    }
}

impl TaylorVector<3> {
    /// The cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self(from_fn(|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            Taylor::sum_of_products([self.0[j], -self.0[k]], [other.0[k], other.0[j]])
        }))
    }
}

impl<const D: usize> TaylorMatrix<D> {
    /// The matrix that changes nothing.
    #[inline]
    pub fn identity() -> Self {
        Self(from_fn(|i| from_fn(|j| f64::from(i == j).into())))
    }

    /// The transpose, which for a rotation is its inverse.
    #[inline]
    pub fn transpose(self) -> Self {
        Self(from_fn(|j| self.column(j).0))
    }

    /// Column `j`, from 0: where a rotation takes that axis. It panics unless `j < D`.
    #[inline]
    pub fn column(&self, j: usize) -> TaylorVector<D> {
        TaylorVector(from_fn(|i| self.0[i][j]))
    }
}

impl TaylorMatrix<2> {
    /// The counter-clockwise turn by `angle`.
    #[inline]
    pub fn from_angle(angle: Taylor) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self([[cos, -sin], [sin, cos]])
    }
}

impl TaylorMatrix<3> {
    /// The turn by `angle` about an axis of any length. An axis of zero, or not finite, gives no bounds.
    #[inline]
    pub fn about_axis(axis: impl Into<[f64; 3]>, angle: Taylor) -> Self {
        /// A coordinate of the unit axis is off by 3 ε, a product of two by 7, and an entry has three terms.
        const AXIS_ERROR: f64 = 20.0 * EPSILON;
        let axis = unit(Vec3::from(axis.into())).unwrap_or(Vec3::NAN);
        let across = [Vec3::X.cross(axis), Vec3::Y.cross(axis), Vec3::Z.cross(axis)];
        let (sin, cos) = angle.sin_cos();
        // Rodrigues: aaᵀ + cos θ (1 − aaᵀ) + sin θ [a]×.
        Self(from_fn(|i| {
            from_fn(|j| {
                let along = axis[i] * axis[j];
                let weights = [along, f64::from(i == j) - along, across[i][j]];
                Taylor::weighted_sum([1.0.into(), cos, sin], weights).widened(AXIS_ERROR)
            })
        }))
    }
}

impl<const D: usize> From<[f64; D]> for TaylorVector<D> {
    #[inline]
    fn from(constant: [f64; D]) -> Self {
        Self(from_fn(|i| constant[i].into()))
    }
}

impl<const D: usize> From<[[f64; D]; D]> for TaylorMatrix<D> {
    #[inline]
    fn from(rows: [[f64; D]; D]) -> Self {
        Self(from_fn(|i| TaylorVector::from(rows[i]).0))
    }
}

impl<const D: usize> Neg for TaylorVector<D> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(from_fn(|i| -self.0[i]))
    }
}

/// Implements an operator from the expression for entry `i` of its result.
macro_rules! by_entries {
    ($($left:ty, $trait:ident $method:ident, $right:ty => $output:ident: |$a:ident, $b:ident, $i:ident| $entry:expr;)*) => {$(
        impl<const D: usize> $trait<$right> for $left {
            type Output = $output<D>;
            #[inline]
            fn $method(self, $b: $right) -> $output<D> {
                let $a = self;
                $output(from_fn(|$i| $entry))
            }
        }
    )*};
}

by_entries! {
    TaylorVector<D>, Add add, Self => TaylorVector: |a, b, i| a.0[i] + b.0[i];
    TaylorVector<D>, Sub sub, Self => TaylorVector: |a, b, i| a.0[i] - b.0[i];
    TaylorVector<D>, Add add, [f64; D] => TaylorVector: |a, b, i| a.0[i] + b[i];
    TaylorVector<D>, Sub sub, [f64; D] => TaylorVector: |a, b, i| a.0[i] - b[i];
    TaylorVector<D>, Mul mul, Taylor => TaylorVector: |a, b, i| a.0[i] * b;
    TaylorVector<D>, Mul mul, f64 => TaylorVector: |a, b, i| a.0[i] * b;
    TaylorMatrix<D>, Mul mul, TaylorVector<D> => TaylorVector: |a, b, i| TaylorVector(a.0[i]).dot(b);
    TaylorMatrix<D>, Mul mul, [f64; D] => TaylorVector: |a, b, i| TaylorVector(a.0[i]).along(b);
    TaylorMatrix<D>, Add add, Self => TaylorMatrix: |a, b, i| from_fn(|j| a.0[i][j] + b.0[i][j]);
    TaylorMatrix<D>, Sub sub, Self => TaylorMatrix: |a, b, i| from_fn(|j| a.0[i][j] - b.0[i][j]);
    TaylorMatrix<D>, Mul mul, Self => TaylorMatrix: |a, b, i| from_fn(|j| TaylorVector(a.0[i]).dot(b.column(j)));
    TaylorMatrix<D>, Mul mul, [[f64; D]; D] => TaylorMatrix:
        |a, b, i| from_fn(|j| Taylor::weighted_sum(a.0[i], from_fn(|k| b[k][j])));
}
