//! The outcome of a check, which every output is made from.

use rayon::prelude::*;
use serde::Serialize;
use styk::Mesh;
use styk::clash::Kind;
use styk_kernel::math::Aabb;

use super::Part;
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
    /// Worst first: contained, clashes from the deepest, near from the closest, touches.
    pub findings: Vec<Finding>,
    /// The unit of all lengths, if it is known.
    pub unit: Option<Unit>,
    /// The greatest overlap or gap that counted as a touch.
    pub touch: f64,
    /// The least gap that was allowed.
    pub clearance: f64,
    /// Whether the findings were compared with a baseline.
    pub has_baseline: bool,
    /// The [warnings](Self::warnings) about the files and the options.
    pub notes: Vec<String>,
    /// Sentences that say which pairs were checked, unless all were.
    pub scope: Vec<String>,
}

/// A [`styk::clash::Finding`] with the names of its parts. It serializes as in the JSON report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    #[serde(serialize_with = "super::formats::kind_name")]
    pub kind: Kind,
    /// The two names. A contained part is the first.
    pub parts: [String; 2],
    /// Their places in [`Report::parts`].
    #[serde(skip)]
    pub numbers: [usize; 2],
    /// For a clash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// For parts that are near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// If the search for the depth gave up, a length that the depth does not exceed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<f64>,
    /// Where a clash has its depth, a point of a contained part, or the middle of the gap.
    pub location: [f64; 3],
    /// For parts that are near, the ends of the gap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[[f64; 3]; 2]>,
    /// With a baseline, whether that lacks the finding or has a milder one.
    #[serde(rename = "new", skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
}

impl Finding {
    pub(super) fn new(found: styk::clash::Finding, parts: &[Part]) -> Self {
        let styk::clash::Finding { kind, parts: numbers, depth, distance, unsettled, .. } = found;
        let without_negative_zero = |point: [f64; 3]| point.map(|x| x + 0.0);
        let location = without_negative_zero(found.location);
        let points = found.points.map(|points| points.map(without_negative_zero));
        let parts = numbers.map(|number| parts[number].name.clone());
        Self { kind, parts, numbers, depth, distance, unsettled, location, points, is_new: None }
    }

    /// Whether it is a fault that no baseline has. A touch that could not be told from a clash is one.
    pub fn fails(&self) -> bool {
        self.is_new != Some(false) && (self.kind.is_fault() || self.unsettled.is_some())
    }
}

impl Report {
    /// The verdict: how many findings [fail](Finding::fails). The check has passed if none does.
    pub fn failures(&self) -> usize {
        self.findings.iter().filter(|finding| finding.fails()).count()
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
