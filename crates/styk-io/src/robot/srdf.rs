//! The pairs of links that an SRDF lets touch. Its groups, states and virtual joints are left to a planner.

use std::collections::BTreeSet;

use styk_robot::Link;

use super::element::Element;
use crate::error::Fault;
use crate::limits::PAIRED_NAMES;

pub(super) fn allowed_pairs(robot: Element, links: &[Link]) -> Result<Vec<[String; 2]>, Fault> {
    if let Some(link) = robot.all("link")?.next() {
        return Err(link.invalid("shows that this is a URDF, where an SRDF is expected"));
    }
    let (enabled, listed) = (pairs(robot, "enable_collisions")?, pairs(robot, "disable_collisions")?);
    let [enabled, mut listed] = [&enabled, &listed].map(|all| BTreeSet::from_iter(all.iter().map(sorted)));
    let exempt = robot.all("disable_default_collisions")?.map(|element| element.require("link"));
    let exempt = exempt.collect::<Result<BTreeSet<_>, _>>()?;
    let names = BTreeSet::from_iter(links.iter().map(|link| &*link.name));
    // A name that the robot lacks goes into a pair, which does nothing but raise the warning.
    let mentioned = exempt.iter().map(String::as_str).chain(enabled.iter().flatten().copied());
    listed.extend(mentioned.filter(|name| !names.contains(*name)).map(|name| [name; 2]));

    let marked = Vec::from_iter(names.iter().map(|&name| (name, exempt.contains(name))));
    let defaults = || (0..marked.len()).flat_map(|first| exempt_pairs(marked[first], &marked[first + 1..]));
    PAIRED_NAMES.check(defaults().map(|[a, b]| (a.len() + b.len()) as u64).sum())?;
    // Enabling only makes exceptions to the defaults.
    let kept = defaults().filter(|pair| !enabled.contains(pair) && !listed.contains(pair));
    Ok(kept.chain(listed.iter().copied()).map(|pair| pair.map(Into::into)).collect())
}

/// A link's name, and whether it is exempt.
type Marked<'a> = (&'a str, bool);

fn exempt_pairs<'a>(link: Marked<'a>, later: &[Marked<'a>]) -> impl Iterator<Item = [&'a str; 2]> {
    later.iter().filter(move |other| link.1 || other.1).map(move |other| [link.0, other.0])
}

fn pairs(robot: Element, name: &'static str) -> Result<Vec<[String; 2]>, Fault> {
    robot.all(name)?.map(|pair| Ok([pair.require("link1")?, pair.require("link2")?])).collect()
}

fn sorted([a, b]: &[String; 2]) -> [&str; 2] {
    [a.min(b), a.max(b)]
}
