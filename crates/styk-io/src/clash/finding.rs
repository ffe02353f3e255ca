//! A finding with the names of its parts, and whether it is a fault.

use serde::{Deserialize, Serialize};
use styk::clash::Kind;

use super::Part;
use super::rules::Limits;
use crate::text::figure;

/// A text for each of the two parts, where it has one.
pub(super) type Labels = [Option<String>; 2];

/// A [`styk::clash::Finding`] with the names of its parts. It serializes as in the JSON report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    #[serde(serialize_with = "super::formats::kind_name")]
    pub kind: Kind,
    /// The two names. A contained part is the first.
    pub parts: [String; 2],
    /// Their places in [`Report::parts`](super::Report::parts).
    #[serde(skip)]
    pub numbers: [usize; 2],
    /// Whether it needs mending. A touch does if it breaks a clearance or is `unsettled`, and a clash does not if
    /// a rule allows it as a press fit.
    #[serde(rename = "fault")]
    pub is_fault: bool,
    /// For a clash, and for an overlap of the tessellation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// For an overlap of the tessellation, how much of the `depth` the facets can explain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chord_error: Option<f64>,
    /// For parts that are near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// If the search for the depth gave up, or the rounding is too coarse to tell: how deep they may overlap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<f64>,
    /// For a clash or a contained part, the volume that is in both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume: Option<f64>,
    /// The overlap or gap that counted as a touch for this pair.
    pub touch: f64,
    /// Where a clash has its depth, a point of a contained part, or the middle of the gap.
    pub location: [f64; 3],
    /// For parts that are near, the ends of the gap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[[f64; 3]; 2]>,
    /// For a clash or a contained part, the separate places where they overlap.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<Site>,
    /// For a fault under a clearance, the separate places where the parts are within that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Site>,
    /// The `GlobalId` of each part that is an IFC element.
    #[serde(skip_serializing_if = "is_blank")]
    pub global_ids: [Option<String>; 2],
    /// The class of each.
    #[serde(skip_serializing_if = "is_blank")]
    pub classes: [Option<String>; 2],
    /// The storey of each.
    #[serde(skip_serializing_if = "is_blank")]
    pub storeys: [Option<String>; 2],
    /// The two sets of the rule that it was judged by, as `pipes with beams`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// With a baseline, whether that lacks the finding or has a milder one.
    #[serde(rename = "new", skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
}

/// A [`styk::clash::Site`], as reports have it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// A point of the overlap.
    pub location: [f64; 3],
    /// The middle of where the surfaces cross.
    pub center: [f64; 3],
    /// About how far from `center` they cross.
    pub radius: f64,
    /// For a site of a clash, the depth there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// For a gap, the least distance there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// With a baseline that has the pair and its sites, whether it lacks this one.
    #[serde(rename = "new", skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
}

impl Finding {
    pub(super) fn new(found: styk::clash::Finding, parts: &[Part], limits: &Limits) -> Self {
        let without_negative_zero = |point: [f64; 3]| point.map(|x| x + 0.0);
        let site = |it: &styk::clash::Site| {
            let [location, center] = [it.location, it.center].map(without_negative_zero);
            Site { location, center, radius: it.radius, depth: it.depth, distance: it.distance, is_new: None }
        };
        let pair = found.parts.map(|number| &parts[number]);
        let labels = |label: fn(&Part) -> Option<&str>| pair.map(|part| label(part).map(Into::into));
        let is_fault = is_fault(&found, limits);
        Self {
            kind: found.kind,
            parts: pair.map(|part| part.name.clone()),
            numbers: found.parts,
            is_fault,
            depth: found.depth,
            chord_error: found.chord_error,
            distance: found.distance,
            unsettled: found.unsettled,
            volume: found.volume,
            touch: found.touch,
            location: without_negative_zero(found.location),
            points: found.points.map(|points| points.map(without_negative_zero)),
            sites: found.sites.iter().map(site).collect(),
            gaps: found.gaps.iter().filter(|_| is_fault).map(site).collect(),
            global_ids: labels(Part::global_id),
            classes: labels(Part::class),
            storeys: labels(Part::storey),
            rule: limits.rule.clone(),
            is_new: None,
        }
    }

    /// Whether it is a fault that no baseline has.
    pub fn fails(&self) -> bool {
        self.is_fault && self.is_new != Some(false)
    }

    /// Its depth or distance in words, such as `0.6 deep`. It is empty if it has neither.
    pub fn size(&self) -> String {
        match (self.depth.map(figure), self.distance, self.unsettled) {
            (depth, _, Some(bound)) => format!("{} to {} deep", depth.unwrap_or("0".into()), figure(bound)),
            (Some(depth), ..) => match self.chord_error {
                Some(error) => format!("{depth} deep, chord error {}", figure(error)),
                None => format!("{depth} deep"),
            },
            (_, Some(distance), _) => format!("{} apart", figure(distance)),
            _ if self.kind == Kind::Touch && self.is_fault => "0 apart".into(),
            _ => String::new(),
        }
    }
}

fn is_fault(found: &styk::clash::Finding, limits: &Limits) -> bool {
    let deepest = found.unsettled.or(found.depth).unwrap_or(0.0);
    let is_press_fit = limits.press_fit.is_some_and(|most| deepest <= most + found.touch);
    match found.kind {
        Kind::Clash => !is_press_fit,
        Kind::Touch | Kind::Tessellation => {
            limits.forbids_touch() || found.unsettled.is_some() && !is_press_fit
        }
        _ => true,
    }
}

pub(super) fn is_blank(labels: &Labels) -> bool {
    labels.iter().all(Option::is_none)
}
