//! What is refused, and what is only warned of.

use std::fmt;

/// The largest size of a joint value, a position, a length or a mimic joint's multiplier. It keeps every pose
/// of every link within [`styk::MAX_COORDINATE`].
pub const MAX_VALUE: f64 = 1e12;

/// The most links of one robot.
pub const MAX_LINKS: usize = 4096;

/// The most colliders in a [`Checker`](crate::Checker) that robots have or carry. Obstacles do not count.
pub const MAX_COLLIDERS: usize = 8192;

/// The result of anything that validates its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Error {
    /// A shape or a pose is invalid.
    #[error(transparent)]
    Geometry(#[from] styk::Error),
    /// A link's collider is invalid.
    #[error("link {}: {cause}", quoted(link))]
    #[non_exhaustive]
    Collider { link: String, cause: styk::Error },
    /// A number is NaN, infinite or beyond [`MAX_VALUE`].
    #[error("{place} has the value {value:e}, but must be finite and at most {MAX_VALUE:e} in size")]
    #[non_exhaustive]
    OutOfRange { place: String, value: f64 },
    /// A setting is out of its range.
    #[error("the {setting} must be {needs}, but is {value}")]
    #[non_exhaustive]
    Setting { setting: &'static str, needs: &'static str, value: f64 },
    /// A stated limit is passed.
    #[error("too many {what}: {count}, where the limit is {limit}")]
    #[non_exhaustive]
    TooMany { what: &'static str, count: usize, limit: usize },
    /// A description is empty.
    #[error("the robot has no links")]
    NoLinks,
    /// A name is given twice.
    #[error("the name {} is used for more than one {kind}; rename one", quoted(name))]
    #[non_exhaustive]
    Duplicate { kind: &'static str, name: String },
    /// A name stands for nothing.
    #[error("there is no {kind} named {}; there are {}", quoted(name), listed(known))]
    #[non_exhaustive]
    Unknown { kind: &'static str, name: String, known: Vec<String> },
    /// A joint cannot be used as it is described.
    #[error("joint {} {fault}", quoted(joint))]
    #[non_exhaustive]
    Joint { joint: String, fault: String },
    /// The joints form a loop.
    #[error(
        "the links must form a tree, but the joints {} close a loop; remove one of them, and use a mimic \
         joint for a linkage",
        listed(joints)
    )]
    #[non_exhaustive]
    Cycle { joints: Vec<String> },
    /// The joints do not hold all links together.
    #[error(
        "the links {} each have no parent; connect them with joints, so that one is the root",
        listed(links)
    )]
    #[non_exhaustive]
    SeveralRoots { links: Vec<String> },
    /// A value is given for a joint that takes none.
    #[error("joint {} takes no value: it {}", quoted(joint), why_no_value(leader))]
    #[non_exhaustive]
    TakesNoValue { joint: String, leader: Option<String> },
    /// No value is given for these joints.
    #[error("no value is given for {}; give each a value, fixed if it does not move", listed(joints))]
    #[non_exhaustive]
    MissingValues { joints: Vec<String> },
    /// A configuration has the wrong length.
    #[error("a configuration has {given} values, but needs {}: {}", joints.len(), listed(joints))]
    #[non_exhaustive]
    WrongLength { given: usize, joints: Vec<String> },
    /// A path has no configuration.
    #[error("the path is empty; it needs at least one configuration")]
    EmptyPath,
    /// The numbers make no trajectory.
    #[error("{fault}")]
    #[non_exhaustive]
    Trajectory { fault: String },
    /// The fault is in one of several configurations or motions, counted from 0.
    #[error("{what} {index}: {cause}")]
    #[non_exhaustive]
    At { what: &'static str, index: usize, cause: Box<Error> },
    /// A half-space cannot move with a link.
    #[error("{} is unbounded, so it cannot be attached; use a box", quoted(name))]
    #[non_exhaustive]
    Unbounded { name: String },
    /// A rule cannot apply to a pair.
    #[error("{} and {} {fault}", quoted(&names[0]), quoted(&names[1]))]
    #[non_exhaustive]
    Pair { names: [String; 2], fault: &'static str },
    /// No pair is tested, so "free" would say nothing.
    #[error(
        "no pair of bodies is tested, so nothing can be called free: add an obstacle, give the links collision \
         geometry, or allow fewer pairs"
    )]
    Untested,
    /// A query that has no way to be undecided reached the work limit.
    #[error(
        "the motion needs more than {steps} steps: shorten it, ask for a coarser accuracy, or raise the most steps"
    )]
    #[non_exhaustive]
    OutOfWork { steps: u64 },
}

/// Something that is allowed, but may make an answer mean less than it seems to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Warning {
    /// No link has a collider.
    NoGeometry,
    /// These links have something to draw, but no collider.
    #[non_exhaustive]
    OnlyVisual { links: Vec<String> },
    /// Allowed pairs name these links, which the robot lacks.
    #[non_exhaustive]
    UnknownInAllowed { links: Vec<String> },
    /// These obstacles or attached objects are meshes with large holes, and so enclose nothing.
    #[non_exhaustive]
    OpenMeshes { obstacles: Vec<String> },
    /// One of the description's [notes](crate::Description::notes).
    Note(String),
    /// A joint is past its limits.
    #[non_exhaustive]
    BeyondLimits { joint: String, value: f64, limits: [f64; 2] },
    /// A trajectory takes a joint past its limits. It is farthest at this time, in this segment.
    #[non_exhaustive]
    Overshoot { joint: String, value: f64, limits: [f64; 2], segment: usize, time: f64 },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGeometry => f.write_str(
                "the robot has no collision geometry, so nothing can touch it; give its links `collision` elements",
            ),
            Self::OnlyVisual { links } => {
                write!(f, "these links have no collision geometry, so nothing can touch them: {}", listed(links))
            }
            Self::UnknownInAllowed { links } => {
                write!(f, "the pairs that may touch name links that the robot lacks: {}", listed(links))
            }
            Self::OpenMeshes { obstacles } => {
                let verb = if obstacles.len() == 1 { "is" } else { "are" };
                write!(f, "{} {verb} not closed, so a body that is wholly inside counts as free", listed(obstacles))
            }
            Self::Note(note) => f.write_str(note),
            Self::BeyondLimits { joint, value, limits: [lower, upper] } => {
                write!(f, "joint {} is at {value}, beyond its limits of {lower} to {upper}", quoted(joint))
            }
            Self::Overshoot { joint, value, limits: [lower, upper], time, .. } => write!(
                f,
                "joint {} overshoots to {value:.6} at time {time:.4}, beyond its limits of {lower} to {upper}",
                quoted(joint)
            ),
        }
    }
}

impl Error {
    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::Unknown { kind, name: name.into(), known: known.map(Into::into).collect() }
    }

    pub(crate) fn joint(joint: &str, fault: impl fmt::Display) -> Self {
        Self::Joint { joint: joint.into(), fault: fault.to_string() }
    }

    pub(crate) fn pair(a: &str, b: &str, fault: &'static str) -> Self {
        Self::Pair { names: [a.into(), b.into()], fault }
    }

    pub(crate) fn at(self, what: &'static str, index: usize) -> Self {
        Self::At { what, index, cause: Box::new(self) }
    }
}

pub(crate) fn check_values(values: &[f64], place: impl FnOnce() -> String) -> Result<()> {
    match values.iter().find(|value| !is_in_range(**value)) {
        Some(&value) => Err(Error::OutOfRange { place: place(), value }),
        None => Ok(()),
    }
}

#[inline]
pub(crate) fn is_in_range(value: f64) -> bool {
    value.abs() <= MAX_VALUE
}

pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::TooMany { what, count, limit }) }
}

/// The start of a name in backticks, with nothing in it that could drive a terminal.
pub(crate) fn quoted(name: &str) -> String {
    const SHOWN_CHARACTERS: usize = 80;
    let shown: String = name.chars().take(SHOWN_CHARACTERS).collect();
    format!("`{}{}`", shown.escape_debug(), if shown.len() < name.len() { "…" } else { "" })
}

fn listed(names: &[String]) -> String {
    const SHOWN_NAMES: usize = 24;
    let shown = Vec::from_iter(names.iter().take(SHOWN_NAMES).map(|name| quoted(name))).join(", ");
    match names.len() {
        0 => "none".into(),
        1..=SHOWN_NAMES => shown,
        count => format!("{shown} and {} more", count - SHOWN_NAMES),
    }
}

fn why_no_value(leader: &Option<String>) -> String {
    leader.as_ref().map_or("is fixed".into(), |leader| format!("follows {}", quoted(leader)))
}
