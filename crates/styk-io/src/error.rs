//! What can be wrong with a file, and where.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use styk::MAX_COORDINATE;

use crate::wording::printable;

/// Why a file was refused.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The file, as the caller named it. It is empty if no one file is at fault.
    pub path: PathBuf,
    /// Where in the file, unless the whole file is at fault.
    pub place: Option<Place>,
    /// What is wrong there.
    pub cause: Cause,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of a text file, counted from 1.
    Line(u64),
    /// A triangle, counted from 0.
    Triangle(u64),
    /// An entry of one of the file's lists, such as a `"face"` or a `"node"`, counted from 0.
    Item(&'static str, u64),
}

/// What is wrong with a file. Text taken from the file is shortened and safe to print.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file is missing, or reading it failed.
    #[error("cannot read the file: {0}")]
    Io(Arc<io::Error>),
    /// Writing the file failed.
    #[error("cannot write the file: {0}")]
    Write(Arc<io::Error>),
    /// The extension is not that of a format that can be read.
    #[error("{0}")]
    UnknownFormat(String),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file only stands for one that Git LFS has not fetched.
    #[error("this is a Git LFS pointer, not a mesh; run `git lfs pull`")]
    LfsPointer,
    /// The file is well formed but has no surface.
    #[error("the file has no faces")]
    NoFaces,
    /// The file stops before the thing named.
    #[error("the file is cut short: it ends before {0}")]
    Truncated(&'static str),
    /// The length of a binary file contradicts its header.
    #[error("the header claims {claimed} triangles but the file holds {held}: it is cut short or damaged")]
    #[non_exhaustive]
    WrongCount {
        /// The count in the header.
        claimed: u64,
        /// The count that the file has room for.
        held: u64,
    },
    /// The text does not follow the format.
    #[error("expected {expected}, found {found}")]
    #[non_exhaustive]
    Unexpected {
        /// What the format allows here.
        expected: &'static str,
        /// What the file has.
        found: String,
    },
    /// A number is written with a comma.
    #[error("{0} has a comma; write numbers with a decimal point and separate them with spaces")]
    DecimalComma(String),
    /// A coordinate is NaN, infinite or beyond [`styk::MAX_COORDINATE`].
    #[error("coordinate {0:e} is not a finite number within ±{MAX_COORDINATE:e}")]
    Coordinate(f64),
    /// A face names a vertex that does not exist.
    #[error("vertex index {index} is out of range: there are {vertices} vertices, numbered from 1")]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The index as written.
        index: i64,
        /// How many vertices it could refer to.
        vertices: usize,
    },
    /// A face has fewer than three corners.
    #[error("a face needs at least 3 corners, but this one has {0}")]
    TooFewCorners(usize),
    /// A face of this many corners would take far longer to triangulate than its size warrants.
    #[error("this face of {0} corners is too tangled to split; export the model as triangles")]
    TangledFace(usize),
    /// There are more vertices or triangles than 32 bits can number.
    #[error("the file has more than {} vertices or triangles", u32::MAX)]
    TooLarge,
    /// The file holds geometry of a kind that cannot be read.
    #[error("{0} are not supported; export the model as a polygon mesh")]
    Unsupported(&'static str),
    /// The file uses a format or a feature that cannot be read.
    #[error("{name} is not supported; {advice}")]
    #[non_exhaustive]
    Feature {
        /// What it is called.
        name: String,
        /// What to do instead.
        advice: &'static str,
    },
    /// The file refers to an entry of a list that is not that long.
    #[error("{kind} {index} does not exist: there are {count}, numbered from 0")]
    #[non_exhaustive]
    NoSuch {
        /// What the list holds.
        kind: &'static str,
        /// The index as written.
        index: u64,
        /// The length of the list.
        count: usize,
    },
    /// The file breaks a rule of its format.
    #[error("{0}")]
    Invalid(String),
    /// The file goes beyond a limit that keeps time and memory in bounds.
    #[error("the file exceeds the limit of {limit} {what}")]
    #[non_exhaustive]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// The fault is in a file that this one names or contains.
    #[error("{0}")]
    Included(Box<Error>),
    /// [`styk::Mesh::new`] refused the geometry, [`styk::Field::from_bytes`] the field, or
    /// [`styk_robot::Robot::new`] the robot.
    #[error("{0}")]
    Rejected(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.as_os_str().is_empty() {
            write!(f, "{}: ", printable(&self.path.to_string_lossy()))?;
        }
        match self.place {
            Some(Place::Line(line)) => write!(f, "line {line}: ")?,
            Some(Place::Triangle(triangle)) => write!(f, "triangle {triangle}: ")?,
            Some(Place::Item(kind, number)) => write!(f, "{kind} {number}: ")?,
            None => {}
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

impl Error {
    /// A fault of an option, or of several files together.
    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::invalid_file(Path::new(""), message)
    }

    pub(crate) fn invalid_file(path: &Path, message: impl fmt::Display) -> Self {
        Fault::from(Cause::invalid(message)).in_file(path)
    }
}

/// An error of a reader, which does not know its file's name.
#[derive(Debug)]
pub(crate) struct Fault(Option<Place>, Cause);

impl Fault {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error { path: path.to_owned(), place: self.0, cause: self.1 }
    }

    /// Gives it a place if it has none.
    pub(crate) fn or_at(self, place: Place) -> Self {
        Self(self.0.or(Some(place)), self.1)
    }

    pub(crate) fn in_included(self, path: impl AsRef<Path>) -> Cause {
        Cause::Included(Box::new(self.in_file(path.as_ref())))
    }
}

impl Cause {
    pub(crate) fn at(self, place: Place) -> Fault {
        Fault(Some(place), self)
    }

    pub(crate) fn at_item(self, kind: &'static str, number: usize) -> Fault {
        self.at(Place::Item(kind, number as u64))
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::Invalid(printable(&message.to_string()))
    }

    pub(crate) fn io(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }

    pub(crate) fn feature(name: impl Into<String>, advice: &'static str) -> Self {
        Self::Feature { name: name.into(), advice }
    }

    /// `found` is `None` at the end of a line.
    pub(crate) fn unexpected(expected: &'static str, found: Option<&[u8]>) -> Self {
        let found = found.map_or_else(|| "the end of the line".into(), crate::wording::quoted);
        Self::Unexpected { expected, found }
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self(None, cause)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Cause::io(error).into()
    }
}

/// An entry of a list, by an index from the file.
pub(crate) fn entry<'a, T>(list: &'a [T], kind: &'static str, index: usize) -> Result<&'a T, Cause> {
    list.get(index).ok_or(Cause::NoSuch { kind, index: index as u64, count: list.len() })
}
