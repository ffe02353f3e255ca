//! Collision checking for robots: configurations, clearances, and motions that are proven free.
//!
//! ```
//! use styk::{Pose, Shape};
//! use styk_robot::{Checker, Description, Geometry, Joint, JointKind, Link, Origin, Outcome, Robot};
//!
//! // `styk_io::Urdf` reads this from a file.
//! let rod = Geometry::Box { half_extents: [0.5, 0.01, 0.01] };
//! let mut arm = Description::new("arm");
//! arm.links = vec![Link::new("base"), Link::new("rod").with(rod, Origin::at([0.5, 0.0, 0.0]))];
//! arm.joints = vec![Joint::new("turn", JointKind::Revolute, "base", "rod").with_axis([0.0, 0.0, 1.0])];
//!
//! let mut checker = Checker::new(&Robot::new(arm)?);
//! checker.add_obstacle("wire", Shape::capsule(0.001, 1.0)?, Pose::at([0.0, 0.8, 0.0])?)?;
//! assert!(!checker.collides(&[0.0])? && !checker.collides(&[3.0])?);
//! assert!(!checker.is_motion_free(&[0.0], &[3.0])?);
//! let Outcome::Contact(contact) = checker.first_contact(&[0.0], &[3.0])? else { unreachable!() };
//! assert_eq!(format!("{:.3} {:?}", contact.time, contact.between), r#"0.519 ["rod", "wire"]"#);
//! # Ok::<(), styk_robot::Error>(())
//! ```
//!
//! A [`Description`] is plain data. A [`Robot`] is one that has been validated and prepared. A [`Checker`]
//! holds robots, what they carry and their obstacles, and answers the queries. A *configuration* is a value
//! for each of [`Checker::variables`], in that order, and in a *motion* every value changes at a constant rate.
//! In a [`Trajectory`] the values follow splines.
#![forbid(unsafe_code)]
// What is public must be able to grow.
#![warn(
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    missing_debug_implementations,
    unnameable_types
)]

// Each module uses only those before it.
mod error;

mod description;

mod kinematics;

mod proxy;

mod model;

mod survey;

mod trajectory;

mod checker;

mod discrete;

mod continuous;

pub use checker::{Bounds, Checker, Method};
pub use continuous::{Contact, Effort, LeastClearance, Outcome};
pub use description::{Collider, Description, Geometry, Group, Joint, JointKind, Link, Mimic, Origin, State};
pub use discrete::{Clearance, Distances, PairDistance};
pub use error::{Error, MAX_COLLIDERS, MAX_LINKS, MAX_VALUE, Result, Warning};
pub use model::{Robot, Variable};
pub use survey::{Relation, SurveyedPair};
pub use trajectory::{MAX_DEGREE, SplineEnds, Trajectory, Waypoint, Wrap};
