//! Interval arithmetic and Taylor models: bounds on a quantity that hold whatever the rounding.
//!
//! An [`Interval`] forgets how its operands depend on each other. A [`Taylor`] model, a cubic in time
//! plus a remainder, keeps that. On [0, π/2], cos x + √3 sin x has the range [1, 2]:
//!
//! ```
//! use styk::enclosure::{Interval, Taylor};
//!
//! let x = Interval::new(0.0, std::f64::consts::FRAC_PI_2);
//! let root_of_3 = Interval::from(3.0).sqrt();
//!
//! let plain = x.cos() + root_of_3 * x.sin();
//! assert_eq!(format!("{:.2}", plain + 1e-9), "[0.00, 2.73]");
//!
//! let (sin, cos) = Taylor::variable(x).sin_cos();
//! let tight = (cos + Taylor::from(root_of_3) * sin).range();
//! assert_eq!(format!("{tight:.2}"), "[0.99, 2.00]");
//! ```
//!
//! Nothing here fails, panics or allocates. After an overflow, or from a NaN, the bounds are infinite.
//! Every operation widens its result by at least 1e-120, which keeps slow subnormal numbers out of the bounds.

mod interval;
mod linear;
mod taylor;
mod trigonometry;

pub use interval::Interval;
pub use linear::{TaylorMatrix, TaylorVector};
pub use taylor::Taylor;

/// More than any operation loses to underflow, and so large that its square times ε is a normal number.
const UNDERFLOW: f64 = 1e-120;

/// Two units of rounding: an operation errs by at most half of this, relative to its result.
const EPSILON: f64 = f64::EPSILON;

/// Gives a type the operators with a double on either side, by way of `From<f64>`.
macro_rules! with_doubles {
    ($type:ty: $($trait:ident $method:ident),*) => {$(
        impl $trait<f64> for $type {
            type Output = Self;
            #[inline]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::from(other))
            }
        }

        impl $trait<$type> for f64 {
            type Output = $type;
            #[inline]
            fn $method(self, other: $type) -> $type {
                <$type>::from(self).$method(other)
            }
        }
    )*};
}
use with_doubles;
