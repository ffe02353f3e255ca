//! Whether a path is free, and where it is not.

use std::sync::Arc;

use styk_robot::{Checker, Clearance, Contact, LeastClearance, Outcome};

use super::Waypoints;

/// What the check of a path has shown. Only `Free` says that the path is safe.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// With the least clearance, and a length that it is proven not to fall below.
    Free(Event, f64),
    /// The first contact.
    Contact(Event),
    /// A pair comes within the required clearance.
    Near(Event),
    /// Free up to this segment and fraction, where the work ran out.
    Undecided(usize, f64),
    /// No pair of bodies is tested, so the check says nothing.
    Untested,
}

/// A moment of the path, and the pair that is then nearest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// Of the path's [trajectory](Waypoints::trajectory), counted from 0. [`Waypoints::moment`] gives the file's own.
    pub segment: usize,
    /// How far along the segment, from 0 to 1.
    pub fraction: f64,
    /// The names of two links, or of a link and an obstacle.
    pub between: [Arc<str>; 2],
    /// Their closest points.
    pub points: [[f64; 3]; 2],
    /// Their distance.
    pub distance: f64,
}

impl Event {
    /// The least clearance, and a length that it is proven not to fall below. `None` if no pair is tested.
    pub(super) fn least(
        checker: &Checker,
        path: &Waypoints,
        accuracy: f64,
    ) -> Result<Option<(Self, f64)>, styk_robot::Error> {
        Ok(checker.trajectory_clearance(&path.trajectory, accuracy)?.map(|least| {
            let LeastClearance { segment, time, between, points, distance, lower, .. } = least;
            (Self { segment, fraction: time, between, points, distance }, lower)
        }))
    }

    /// The least gap of the pairs that break their clearance, as this event's pair does. Others may be nearer.
    pub(super) fn least_too_near(
        &self,
        checker: &Checker,
        path: &Waypoints,
        accuracy: f64,
    ) -> Result<Option<Self>, styk_robot::Error> {
        let mut checker = checker.clone();
        while let Some((least, _)) = Self::least(&checker, path, accuracy)? {
            let [a, b] = &least.between;
            if least.between == self.between || least.distance <= checker.required_clearance(a, b)? {
                return Ok(Some(least));
            }
            checker.allow(a, b)?;
        }
        Ok(None)
    }
}

impl Verdict {
    /// The worst verdict on the readings of a path, with that reading: the first that is not free, or the nearest.
    pub(super) fn of_all(
        checker: &Checker,
        readings: Vec<Waypoints>,
        clearance: f64,
        accuracy: f64,
    ) -> Result<(Self, Waypoints), styk_robot::Error> {
        let mut nearest: Option<(Self, Waypoints)> = None;
        for path in readings {
            let verdict = Self::of(checker, &path, clearance, accuracy)?;
            nearest = Some(match (verdict, nearest) {
                (Self::Free(new, lower), Some((Self::Free(old, old_lower), old_path))) => {
                    let (event, path) =
                        if new.distance < old.distance { (new, path) } else { (old, old_path) };
                    (Self::Free(event, lower.min(old_lower)), path)
                }
                (verdict, _) if verdict.is_free() => (verdict, path),
                (verdict, _) => return Ok((verdict, path)),
            });
        }
        nearest.ok_or(styk_robot::Error::EmptyPath)
    }

    /// The checker must require at least `clearance` of every pair. The least clearance is found to within `accuracy`.
    fn of(
        checker: &Checker,
        path: &Waypoints,
        clearance: f64,
        accuracy: f64,
    ) -> Result<Self, styk_robot::Error> {
        let required = |[a, b]: &[Arc<str>; 2]| checker.required_clearance(a, b);
        let outcome = match checker.check_trajectory(&path.trajectory) {
            Err(styk_robot::Error::Untested) => return Ok(Self::Untested),
            outcome => outcome?,
        };
        Ok(match outcome {
            Outcome::Contact(Contact { segment, time, between, points, distance, .. }) => {
                let mut event = Event { segment, fraction: time, between, points, distance };
                // At the start many pairs may be too near, and the search stops at any of them.
                if (segment, time) == (0, 0.0)
                    && let Some(Clearance { between, points, distance, .. }) =
                        checker.clearance(&path.trajectory.configuration(0, 0.0))?
                    && distance <= required(&between)?
                {
                    event = Event { between, points, distance, ..event };
                }
                if required(&event.between)? > 0.0 && event.distance > 0.0 {
                    Self::Near(event)
                } else {
                    Self::Contact(event)
                }
            }
            Outcome::Undecided { segment, time, .. } => Self::Undecided(segment, time),
            Outcome::Free => match Event::least(checker, path, accuracy)? {
                Some((event, lower)) => Self::Free(event, lower.max(clearance)),
                None => Self::Untested,
            },
        })
    }

    /// As the JSON report has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Free(..) => "free",
            Self::Contact(_) => "contact",
            Self::Near(_) => "near",
            Self::Undecided(..) => "undecided",
            Self::Untested => "untested",
        }
    }

    /// Whether all of the path is proven free.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Free(..))
    }

    /// The first contact, or the least clearance of a free path.
    pub fn event(&self) -> Option<&Event> {
        match self {
            Self::Free(event, _) | Self::Contact(event) | Self::Near(event) => Some(event),
            Self::Undecided(..) | Self::Untested => None,
        }
    }

    /// The segment and the fraction of the event, or of where the work ran out.
    pub fn moment(&self) -> Option<(usize, f64)> {
        match *self {
            Self::Undecided(segment, fraction) => Some((segment, fraction)),
            _ => self.event().map(|event| (event.segment, event.fraction)),
        }
    }
}
