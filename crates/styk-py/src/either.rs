//! Python learns the dimension at run time, where the library has it in the type.

use std::any::Any;

use crate::error::{Error, Result};

/// A value of the library's in two dimensions or in three.
pub enum Either<A, B> {
    Plane(A),
    Space(B),
}

/// Compiles an expression for both dimensions.
macro_rules! either {
    ($value:expr, $name:pat => $body:expr) => {
        match $value {
            $crate::either::Either::Plane($name) => $body,
            $crate::either::Either::Space($name) => $body,
        }
    };
}

impl<A: Any, B: Any> Either<A, B> {
    /// From an `A` or a `B`, in code that is generic over the dimension.
    #[inline]
    pub fn of<T: Any>(value: T) -> Self {
        let value: &mut dyn Any = &mut Some(value);
        let plane = value.downcast_mut().and_then(Option::take).map(Self::Plane);
        plane
            .or_else(|| value.downcast_mut().and_then(Option::take).map(Self::Space))
            .expect("one of the two types")
    }

    /// The argument called `name`, in the dimension that another has set.
    #[inline]
    pub fn get<T: Any>(&self, name: &str) -> Result<&T> {
        either!(self, value => (value as &dyn Any).downcast_ref()).ok_or_else(|| {
            let own = self.dimension();
            Error::value(format_args!("{name} is in {own} dimensions, where {} are needed", 5 - own))
        })
    }

    pub fn dimension(&self) -> usize {
        if matches!(self, Self::Plane(_)) { 2 } else { 3 }
    }
}
