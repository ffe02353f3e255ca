//! What constructors and query options refuse, and the checks that find it.

use std::fmt;

/// The largest size of any coordinate or length.
///
/// Sixth powers of lengths occur in double precision, and lengths themselves in single. For the same
/// reason, lengths below 1e-40 count as rounding: only the test between two meshes tells them from 0.
pub const MAX_COORDINATE: f64 = 1e30;

/// The result of anything that validates its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Error {
    /// A number is NaN, infinite or beyond [`MAX_COORDINATE`].
    #[error(
        "{place} has the value {value:e}, but numbers must be finite and at most {MAX_COORDINATE:e} in size"
    )]
    #[non_exhaustive]
    OutOfRange { place: Place, value: f64 },
    /// A size or a distance is negative.
    #[error("{place} must not be negative, but is {value}")]
    #[non_exhaustive]
    Negative { place: Place, value: f64 },
    /// A probability is not from 0 to 1.
    #[error("{place} must be a probability from 0 to 1, but is {value}")]
    #[non_exhaustive]
    NotProbability { place: Place, value: f64 },
    /// A quaternion, normal or direction is zero.
    #[error("{place} is zero, so it has no direction")]
    #[non_exhaustive]
    Zero { place: Place },
    /// A matrix scales, shears, mirrors or projects.
    #[error("the matrix is not a rigid motion: {cause}")]
    #[non_exhaustive]
    NotRigid { cause: &'static str },
    /// A shape has too few points, triangles or parts.
    #[error("too few {what}: {count}, where at least {least} must be given")]
    #[non_exhaustive]
    TooFew { what: &'static str, count: usize, least: usize },
    /// A stated limit is passed.
    #[error("too many {what}: {count}, where the limit is {limit}")]
    #[non_exhaustive]
    TooMany { what: &'static str, count: usize, limit: usize },
    /// A triangle names a vertex that does not exist.
    #[error(
        "triangle {triangle} uses vertex {vertex}, but there are only {vertices} vertices, numbered from 0"
    )]
    #[non_exhaustive]
    IndexOutOfRange { triangle: usize, vertex: u32, vertices: usize },
    /// An update names a vertex that does not exist.
    #[error("there is no vertex {vertex}: the mesh has {vertices} vertices, numbered from 0")]
    #[non_exhaustive]
    NoSuchVertex { vertex: u32, vertices: usize },
    /// An edit names a height or a cell that a height field does not have.
    #[error("there is no {what} in row {} and column {}: they are in {} rows of {}, numbered from 0", at[0], at[1], counts[0], counts[1])]
    #[non_exhaustive]
    OffGrid { what: &'static str, at: [usize; 2], counts: [usize; 2] },
    /// A polygon's outline crosses or touches itself.
    #[error("the outline crosses or touches itself at the edge that starts at point {edge}")]
    #[non_exhaustive]
    NotSimple { edge: usize },
    /// A polygon's outline encloses nothing.
    #[error("the outline encloses no area; use a polyline or a hull for that")]
    NoArea,
    /// A handle names no body of the scene.
    #[error("body {index} is not in this scene: it was removed, or its handle is from another scene")]
    #[non_exhaustive]
    UnknownBody { index: usize },
    /// A field's cells would pass the memory limit.
    #[error(
        "a tolerance of {tolerance} needs about {:.3} MB, where the limit is {:.3} MB; {fits} would fit",
        bytes / 1e6,
        *limit as f64 / 1e6
    )]
    #[non_exhaustive]
    FieldTooLarge { tolerance: f64, bytes: f64, limit: usize, fits: f64 },
    /// A field's tolerance is too near to what rounding does at the mesh's size and place.
    #[error("a tolerance of {tolerance:e} is finer than a field of this mesh can hold; {fits:e} would fit")]
    #[non_exhaustive]
    ToleranceTooFine { tolerance: f64, fits: f64 },
    /// A name is not that of a choice, such as a `Volume`.
    #[error("expected one of {}", names.join(", "))]
    #[non_exhaustive]
    UnknownChoice { names: &'static [&'static str] },
    /// Bytes are not a saved field.
    #[error(transparent)]
    FieldFile(FieldFault),
    /// The caller asked for the work to stop.
    #[error("it was cancelled")]
    Cancelled,
    /// An operation got a kind of shape that it is not defined for.
    #[error("{operation} needs {needs}")]
    #[non_exhaustive]
    WrongShape { operation: &'static str, needs: &'static str },
}

/// The newest version of the field file.
pub const FIELD_VERSION: u32 = 2;

/// Why bytes are not a field that can be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum FieldFault {
    /// The magic number is missing.
    #[error("this is not a saved field")]
    NotAField,
    /// A later release wrote it.
    #[error("the field has format version {version}, but this styk reads up to {FIELD_VERSION}; update styk")]
    #[non_exhaustive]
    Newer { version: u32 },
    /// There are fewer bytes than the header promises.
    #[error("the field is cut short: it has {length} bytes of {expected}")]
    #[non_exhaustive]
    Truncated { length: u64, expected: u64 },
    /// The checksum is wrong, or the contents make no field.
    #[error("the field is damaged: {cause}")]
    #[non_exhaustive]
    Damaged { cause: String },
}

/// The argument, or the element of one, that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// What the value is, such as `radius` or `vertex`.
    pub name: &'static str,
    /// Its number in a list, from 0.
    pub index: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.index.map_or(Ok(()), |index| write!(f, " {index}"))
    }
}

impl From<&'static str> for Place {
    #[inline]
    fn from(name: &'static str) -> Self {
        Self { name, index: None }
    }
}

impl From<(&'static str, usize)> for Place {
    #[inline]
    fn from((name, index): (&'static str, usize)) -> Self {
        Self { name, index: Some(index) }
    }
}

#[inline]
pub fn check_number(place: impl Into<Place>, value: f64) -> Result<f64> {
    if value.abs() <= MAX_COORDINATE {
        Ok(value)
    } else {
        Err(Error::OutOfRange { place: place.into(), value })
    }
}

#[inline]
pub fn check_length(place: impl Into<Place> + Copy, value: f64) -> Result<f64> {
    if check_number(place, value)? < 0.0 {
        return Err(Error::Negative { place: place.into(), value });
    }
    Ok(value.abs())
}

pub fn check_count(what: &'static str, count: usize, least: usize, limit: usize) -> Result<()> {
    match count {
        _ if count < least => Err(Error::TooFew { what, count, least }),
        _ if count > limit => Err(Error::TooMany { what, count, limit }),
        _ => Ok(()),
    }
}

/// Defines a function for each variant, since other crates cannot write out one that is `non_exhaustive`.
macro_rules! constructors {
    ($($name:ident($($argument:ident: $type:ty),*) => $error:expr;)*) => {$(
        #[cold]
        pub fn $name($($argument: $type),*) -> Error {
            $error
        }
    )*};
}

constructors! {
    not_probability(place: &'static str, value: f64) => Error::NotProbability { place: place.into(), value };
    zero(place: &'static str) => Error::Zero { place: place.into() };
    too_few(what: &'static str, count: usize, least: usize) => Error::TooFew { what, count, least };
    too_many(what: &'static str, count: usize, limit: usize) => Error::TooMany { what, count, limit };
    index_out_of_range(triangle: usize, vertex: u32, vertices: usize) =>
        Error::IndexOutOfRange { triangle, vertex, vertices };
    no_such_vertex(vertex: u32, vertices: usize) => Error::NoSuchVertex { vertex, vertices };
    off_grid(what: &'static str, at: [usize; 2], counts: [usize; 2]) => Error::OffGrid { what, at, counts };
    not_simple(edge: usize) => Error::NotSimple { edge };
    unknown_body(index: usize) => Error::UnknownBody { index };
    unknown_choice(names: &'static [&'static str]) => Error::UnknownChoice { names };
    wrong_shape(operation: &'static str, needs: &'static str) => Error::WrongShape { operation, needs };
    field_too_large(tolerance: f64, bytes: f64, limit: usize, fits: f64) =>
        Error::FieldTooLarge { tolerance, bytes, limit, fits };
    tolerance_too_fine(tolerance: f64, fits: f64) => Error::ToleranceTooFine { tolerance, fits };
    field_newer(version: u32) => Error::FieldFile(FieldFault::Newer { version });
    field_truncated(length: u64, expected: u64) => Error::FieldFile(FieldFault::Truncated { length, expected });
    field_damaged(cause: impl ToString) => Error::FieldFile(FieldFault::Damaged { cause: cause.to_string() });
}
