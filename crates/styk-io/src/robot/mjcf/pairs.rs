//! The pairs of links that MuJoCo does not test against each other.

use std::collections::HashSet;

use super::bodies::{Model, Part};
use super::{Settings, within};
use crate::error::Fault;
use crate::limits::PAIRED_NAMES;
use crate::robot::element::Element;
use crate::text::quoted;

pub(super) fn allowed(root: Element, model: &Model, settings: &Settings) -> Result<Vec<[String; 2]>, Fault> {
    let bodies = model.bodies.iter().map(|body| &*body.name).collect();
    let geoms = model.parts.iter().filter_map(|part| part.filter.paired.as_deref()).collect();
    let excluded = named_pairs(within(root, "contact", "exclude"), ["body1", "body2"], &bodies)?;
    let explicit = named_pairs(within(root, "contact", "pair"), ["geom1", "geom2"], &geoms)?;
    let is_allowed = |[a, b]: &[&Part; 2]| {
        let (first, second) = (&model.bodies[a.body], &model.bodies[b.body]);
        let is_explicit = a
            .filter
            .paired
            .as_deref()
            .zip(b.filter.paired.as_deref())
            .is_some_and(|it| explicit.contains(&it));
        // A body is tested against a parent that is fixed to the world.
        let are_kin = (first.parent_weld == second.weld || second.parent_weld == first.weld)
            && first.weld.min(second.weld) > 0;
        let masks_meet =
            a.filter.contype & b.filter.conaffinity != 0 || b.filter.contype & a.filter.conaffinity != 0;
        let is_filtered = !masks_meet
            || (are_kin && settings.filters_parents)
            || excluded.contains(&(&*first.name, &*second.name));
        is_filtered && !is_explicit && first.weld != second.weld
    };
    let parts = &model.parts;
    let pairs =
        || (0..parts.len()).flat_map(|b| (0..b).map(move |a| [&parts[a], &parts[b]])).filter(is_allowed);
    let names = |pair: [&Part; 2]| pair.map(|part| &model.description.links[part.link].name);
    PAIRED_NAMES.check(pairs().flat_map(names).map(|name| name.len() as u64).sum())?;
    Ok(pairs().map(|pair| names(pair).map(Clone::clone)).collect())
}

/// Each pair is there in both orders.
fn named_pairs<'a, 'b>(
    elements: impl Iterator<Item = Element<'b>>,
    keys: [&str; 2],
    known: &HashSet<&'a str>,
) -> Result<HashSet<(&'a str, &'a str)>, Fault> {
    let mut pairs = HashSet::new();
    for element in elements {
        let name = |key| {
            let name = element.require(key)?;
            let unknown =
                || element.invalid(format_args!("names {}, which the model lacks", quoted(name.as_bytes())));
            known.get(&*name).copied().ok_or_else(unknown)
        };
        let (a, b) = (name(keys[0])?, name(keys[1])?);
        pairs.extend([(a, b), (b, a)]);
    }
    Ok(pairs)
}
