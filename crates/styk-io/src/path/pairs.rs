//! The options that name pairs of bodies by patterns.

use std::cmp::Reverse;

use styk_robot::Checker;
use wildmatch::WildMatch;

use super::Options;
use crate::{Error, Length, Result, Unit};

/// Lengths are in metres.
#[derive(Clone, Copy)]
enum Rule {
    Allow,
    Resting(f64),
    Forbid,
    Clearance(f64),
}

impl Rule {
    fn option(self) -> &'static str {
        match self {
            Self::Allow => "--allow",
            Self::Resting(_) => "--resting",
            Self::Forbid => "--forbid",
            Self::Clearance(_) => "--pair-clearance",
        }
    }

    fn set(self, checker: &mut Checker, a: &str, b: &str) -> styk_robot::Result<()> {
        match self {
            Self::Allow => checker.allow(a, b),
            Self::Resting(depth) => checker.allow_resting(a, b, [0.0, 0.0, -depth]),
            Self::Forbid => checker.forbid(a, b),
            Self::Clearance(clearance) => checker.require_pair_clearance(a, b, clearance),
        }
    }

    /// Patterns may also match pairs that the rule cannot apply to, such as a link and itself, but not only those.
    fn set_all(self, checker: &mut Checker, [firsts, seconds]: &[Vec<&String>; 2]) -> styk_robot::Result<()> {
        let (mut is_used, mut refusal) = (false, Ok(()));
        for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            match self.set(checker, a, b) {
                Ok(()) => is_used = true,
                error @ Err(styk_robot::Error::Pair { .. }) => refusal = error,
                error => return error,
            }
        }
        if is_used { Ok(()) } else { refusal }
    }
}

/// Sets the self clearance and the rules. Where several match a pair, that which matches the fewest wins, and of
/// equals the strictest. Each pattern must match one of the `names`.
pub(super) fn apply(checker: &mut Checker, names: &[&String], options: &Options) -> Result<()> {
    if let Some(length) = options.self_clearance {
        checker.require_self_clearance(metres(length)?).map_err(Error::invalid)?;
    }
    let mut rules = Vec::from_iter(options.allowed.iter().map(|pair| (pair, Rule::Allow)));
    rules.extend(
        by_length(&options.resting)?.into_iter().rev().map(|(pair, depth)| (pair, Rule::Resting(depth))),
    );
    rules.extend(options.forbidden.iter().map(|pair| (pair, Rule::Forbid)));
    rules.extend(
        by_length(&options.pair_clearances)?.into_iter().map(|(pair, gap)| (pair, Rule::Clearance(gap))),
    );
    let matched = rules.into_iter().map(|(pair, rule)| (pair.each_ref().map(|it| matches(it, names)), rule));
    let mut matched = Vec::from_iter(matched);
    matched.sort_by_key(|([firsts, seconds], _)| Reverse(firsts.len() * seconds.len()));
    matched.into_iter().try_for_each(|(sides, rule)| {
        rule.set_all(checker, &sides)
            .map_err(|error| Error::invalid(format_args!("{}: {error}", rule.option())))
    })
}

/// A gap that every tested pair keeps if it keeps its own clearance. `clearance` is the general one.
pub(super) fn least_clearance(options: &Options, clearance: f64) -> Result<f64> {
    let mut own = options.pair_clearances.iter().map(|&(_, length)| length).chain(options.self_clearance);
    let start = if options.resting.is_empty() { clearance } else { 0.0 };
    own.try_fold(start, |least, length| Ok(least.min(metres(length)?)))
}

pub(super) fn metres(length: Length) -> Result<f64> {
    length.in_unit(Some(Unit::METRE))
}

/// In metres, the shortest first.
fn by_length(pairs: &[([String; 2], Length)]) -> Result<Vec<(&[String; 2], f64)>> {
    let mut pairs =
        pairs.iter().map(|(pair, length)| Ok((pair, metres(*length)?))).collect::<Result<Vec<_>>>()?;
    pairs.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(pairs)
}

/// A pattern that matches nothing goes on as a name, so that the checker lists the right ones.
fn matches<'a>(pattern: &'a String, names: &[&'a String]) -> Vec<&'a String> {
    let matcher = WildMatch::new(pattern);
    let found = Vec::from_iter(names.iter().copied().filter(|name| matcher.matches(name)));
    if found.is_empty() { vec![pattern] } else { found }
}
