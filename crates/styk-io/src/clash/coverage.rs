//! What a check covered, and what it should have covered and could not.

use super::filter::{Filter, describe};
use super::{Check, Finding, Outcome, Part, Parts, rounding};
use crate::text::{counted, figure};

/// As the fields of a [`Report`](super::Report).
pub(super) struct Coverage {
    pub scope: Vec<String>,
    pub unchecked: Vec<String>,
}

impl Coverage {
    pub fn new(check: &Check, parts: &Parts, filter: &Filter, motion: Option<&Outcome>) -> Self {
        let (count, mut scope) = (parts.list.len(), describe(check, parts.has_sides));
        let (checked, all) = (filter.count_pairs(count), count as u64 * count.saturating_sub(1) as u64 / 2);
        let some = checked.filter(|&checked| checked < all);
        scope.extend(some.map(|checked| format!("pairs checked: {checked} of {all}")));
        let cause = if count < 2 { "there are fewer than two parts" } else { "the options leave no pair" };
        let nothing = (checked == Some(0)).then(|| format!("nothing was checked: {cause}"));
        let mut unchecked = Vec::from_iter(nothing.into_iter().chain(defects(parts, filter)));
        if let Some((movement, outcome)) = check.movement.as_ref().zip(motion) {
            scope.push(outcome.describe(movement, parts.unit));
            if outcome.is_undecided() { &mut unchecked } else { &mut scope }
                .push(outcome.sentence(parts.unit));
        }
        Self { scope, unchecked }
    }
}

/// Those of the parts and failed elements that are in a pair to be checked.
fn defects(parts: &Parts, filter: &Filter) -> Vec<String> {
    let members = parts.members();
    let defective = (0..members.len()).filter(|&member| members[member].1.attributes.defect.is_some());
    let sentence = |member: usize| {
        let (name, attributes) = (members[member].0, &members[member].1.attributes);
        let labels = [&attributes.class, &attributes.global_id].into_iter().flatten();
        let labels = String::from_iter(labels.map(|label| format!(", {label}")));
        format!("{name}{labels}: {}", attributes.defect.as_deref().unwrap_or_default())
    };
    filter.concerned(defective).into_iter().map(sentence).collect()
}

/// Says why findings are unsettled, where their files are the cause.
pub(super) fn rounding_note(findings: &[Finding], parts: &[Part]) -> Option<String> {
    let too_coarse = |finding: &Finding| {
        let (bound, [a, b]) = (finding.unsettled?, finding.numbers);
        rounding::of_pair(&parts[a], &parts[b]).filter(|&rounding| rounding >= bound)
    };
    let roundings = Vec::from_iter(findings.iter().filter_map(too_coarse));
    let (most, pairs) =
        (figure(roundings.iter().copied().reduce(f64::max)?), counted(roundings.len(), "pair"));
    Some(format!(
        "the files may be rounded by {most}, too coarsely to judge {pairs}; export them with more digits or \
         nearer to the origin, or set --touch"
    ))
}
