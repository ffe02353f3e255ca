//! What is found between two parts.

use std::cmp::Ordering;
use std::fmt;

use crate::math::{Vec3, lower};

/// How two parts stand to each other. A pair has the first kind that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// One lies wholly in the other's material, and the surfaces are more than `touch` apart.
    Contained,
    /// They overlap deeper than `touch`.
    Clash,
    /// A free-form surface may overlap deeper than `touch`, but its chord error there can explain that.
    Tessellation,
    /// They overlap, or are apart, by at most `touch`.
    Touch,
    /// They are apart by more than `touch` and less than `clearance`.
    Near,
}

impl Kind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Contained => "contained",
            Self::Clash => "clash",
            Self::Tessellation => "tessellation",
            Self::Touch => "touch",
            Self::Near => "near",
        }
    }

    /// Whether it needs mending, which a touch and an overlap of the tessellation do not.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Touch | Self::Tessellation)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Two parts that overlap, touch or come near. Points are in the frame that the parts are posed in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub kind: Kind,
    /// The numbers of the parts: a contained part before its holder, otherwise the lower first.
    pub parts: [usize; 2],
    /// Where a clash has its depth, a point of a contained part, or the middle of the narrowest gap.
    pub location: [f64; 3],
    /// For a clash, the sum of the distances from `location`, which is in both parts, to their surfaces.
    /// It is within 5 % of the largest such sum, and no shorter translation can part them. For open meshes
    /// that cross but share no inside, it is the translation that parts their two most entangled triangles.
    pub depth: Option<f64>,
    /// For [`Kind::Tessellation`], how much of the `depth` the facets can explain.
    pub chord_error: Option<f64>,
    /// For a clash or a contained part, the volume that is in both parts. `None` where there is none to
    /// measure, as with a sheet.
    pub volume: Option<f64>,
    /// For a clash or a contained part, the separate places where they overlap.
    pub sites: Vec<Site>,
    /// If [asked for](super::Check::gaps), the separate places where they are within the clearance.
    pub gaps: Vec<Site>,
    /// The `touch` of this pair: as given, or else worked out from the two parts' own numbers.
    pub touch: f64,
    /// For parts that are near, the distance between them.
    pub distance: Option<f64>,
    /// For parts that are near, the point of each that is nearest to the other.
    pub points: Option<[[f64; 3]; 2]>,
    /// If the search for the depth gave up at its limit of work, a length that the depth does not exceed; or
    /// the parts' rounding, if that is too coarse to tell. A clash may then be deeper than `depth` says, and a
    /// touch may be a clash.
    pub unsettled: Option<f64>,
}

/// One connected place where two parts overlap, or are within the clearance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// A point of the overlap.
    pub location: [f64; 3],
    /// The middle of where the surfaces cross. For a ring, such as a press fit, it is on the axis.
    pub center: [f64; 3],
    /// About how far from `center` they cross. It is 0 between two convex shapes, whose `center` is `location`.
    pub radius: f64,
    /// For a site of a clash, the depth there.
    pub depth: Option<f64>,
    /// For a [gap](Finding::gaps), the least distance there.
    pub distance: Option<f64>,
}

impl Finding {
    pub(super) fn new(kind: Kind, parts: [usize; 2], location: Vec3, touch: f64) -> Self {
        Self {
            kind,
            parts,
            location: lower(location),
            depth: None,
            chord_error: None,
            volume: None,
            sites: Vec::new(),
            gaps: Vec::new(),
            touch,
            distance: None,
            points: None,
            unsettled: None,
        }
    }

    pub(super) fn worst_first(&self, other: &Self) -> Ordering {
        let group = |finding: &Self| (!finding.kind.is_fault(), finding.kind);
        let gap = |finding: &Self| finding.distance.unwrap_or(0.0) - finding.depth.unwrap_or(0.0);
        group(self)
            .cmp(&group(other))
            .then(gap(self).total_cmp(&gap(other)))
            .then(self.parts.cmp(&other.parts))
    }
}
