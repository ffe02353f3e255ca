//! The outcome of a check, which every output is made from.

use rayon::prelude::*;
use styk::Mesh;
use styk_kernel::math::Aabb;

use super::{Finding, Known, Outcome, Part};
use crate::text::printable;
use crate::{Error, Result, Unit};

/// How many open parts a warning names.
const NAMED_OPEN_PARTS: usize = 10;

/// The findings of a check, and what it was run on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The files and folders, as the user named them.
    pub sources: Vec<String>,
    /// All parts, also those without a finding.
    pub parts: Vec<Part>,
    /// Worst first: contained, clashes from the deepest, near from the closest, tessellation, touches.
    pub findings: Vec<Finding>,
    /// With a baseline, its faults that were sought and are gone, in this report's unit.
    pub fixed: Vec<Known>,
    /// A sentence for each thing that should have been checked and could not be. Each fails the check.
    pub unchecked: Vec<String>,
    /// The unit of all lengths, if it is known.
    pub unit: Option<Unit>,
    /// The overlap or gap that counted as a touch: as given, or else the greatest of any finding.
    pub touch: f64,
    /// The least gap that was allowed, where no rule gave another.
    pub clearance: f64,
    /// Whether parts that touch kept that clearance.
    pub allow_touch: bool,
    /// Whether the findings were compared with a baseline.
    pub has_baseline: bool,
    /// The [warnings](Self::warnings) about the files and the options.
    pub notes: Vec<String>,
    /// Sentences that say which pairs were checked, unless all were.
    pub scope: Vec<String>,
    /// With a [`Movement`](super::Movement), how far it got. The parts and the findings are at that place.
    pub motion: Option<Outcome>,
}

impl Report {
    /// The verdict: how many findings [fail](Finding::fails), and how many things are
    /// [`unchecked`](Self::unchecked). The check has passed if this is 0.
    pub fn failures(&self) -> usize {
        self.findings.iter().filter(|finding| finding.fails()).count() + self.unchecked.len()
    }

    /// All that the user should know beside the findings.
    pub fn warnings(&self) -> Vec<String> {
        self.notes
            .iter()
            .map(|note| printable(note))
            .chain(self.open_parts_warning(NAMED_OPEN_PARTS))
            .collect()
    }

    /// The names of the parts that are not closed.
    pub fn open_parts(&self) -> Vec<&str> {
        self.parts.iter().filter(|part| !part.closed).map(|part| part.name.as_str()).collect()
    }

    /// The warning about those, which names at most `most`.
    pub fn open_parts_warning(&self, most: usize) -> Option<String> {
        let open = self.open_parts();
        (!open.is_empty()).then(|| {
            format!("not closed, so their insides are estimates: {}", crate::text::listed(&open, most))
        })
    }

    /// What to draw for each part, in its own frame. A body that is no mesh is approximated.
    pub fn meshes(&self) -> Result<Vec<Mesh>> {
        let corners = self.parts.iter().flat_map(|part| {
            part.shape.local_bounds().unwrap_or_default().map(|corner| part.pose.transform(corner).into())
        });
        let reach = (2.0 * Aabb::of(corners).girth()).clamp(0.0, styk::MAX_COORDINATE / 4.0);
        self.parts.par_iter().map(|part| part.shape.tessellated(reach).map_err(Error::invalid)).collect()
    }
}
