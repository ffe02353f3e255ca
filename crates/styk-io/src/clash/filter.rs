//! Which pairs of parts are checked.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use styk::clash::PairLengths;
use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

use super::rules::{Limits, Pairings};
use super::{Check, Part, Parts, Rules, rounding};
use crate::{Error, Result, Side};

/// Counting takes the square of the number of groups of parts that are treated alike.
const MOST_COUNTED_GROUPS: usize = 1000;

/// A set of parts. Text converts to a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Selector {
    /// The parts whose whole name matches, with `*` for any text and `?` for any character.
    Pattern(String),
    /// The part of exactly this name.
    Name(String),
}

impl From<&str> for Selector {
    fn from(pattern: &str) -> Self {
        Self::Pattern(pattern.into())
    }
}

impl Selector {
    pub(super) fn text(&self) -> &str {
        let (Self::Pattern(text) | Self::Name(text)) = self;
        text
    }
}

impl Check {
    /// Makes each pattern that is the name of a part select only that part. A program passes the names that it
    /// has, and one such as `M8*20` must not match `M8*120` too.
    pub fn prefer_names(&mut self, parts: &Parts) {
        let names = HashSet::<_>::from_iter(parts.list.iter().map(|part| part.name.as_str()));
        let moving = self.movement.iter_mut().flat_map(|movement| &mut movement.parts);
        for selector in self.only.iter_mut().chain(&mut self.ignore).flatten().chain(moving) {
            if names.contains(selector.text()) {
                *selector = Selector::Name(selector.text().into());
            }
        }
    }
}

pub(super) struct Filter<'a> {
    /// For each part and failed element, its side if one set is checked against another, and the selectors that
    /// match it.
    classes: Vec<(Option<Side>, Vec<&'a Selector>)>,
    only: HashSet<[&'a Selector; 2]>,
    ignored: HashSet<[&'a Selector; 2]>,
    /// Those of the parts that move, if any do.
    moving: Option<&'a [Selector]>,
    pub pairings: Pairings,
}

impl<'a> Filter<'a> {
    /// `general` holds for the pairs without a rule. Warnings are added to the `notes`.
    pub fn new(check: &'a Check, parts: &Parts, general: Limits, notes: &mut Vec<String>) -> Result<Self> {
        let (members, list) = (parts.members(), &parts.list);
        check_encoding(check, parts, notes)?;
        let selectors = selectors_of_each(check, parts, notes)?;
        if parts.has_sides && list.iter().all(|part| part.origin.side == list[0].origin.side) {
            return Err(Error::invalid("--against: each side needs a part that the other does not have"));
        }
        let sides = members.iter().map(|(_, origin)| parts.has_sides.then_some(origin.side));
        let [only, ignored] =
            [&check.only, &check.ignore].map(|pairs| pairs.iter().map(|it| it.each_ref()).collect());
        let pairings = match &check.rules {
            Some(rules) => {
                rules.apply(&members, &general, parts.unit, notes).map_err(|it| rules.error(it))?
            }
            None => Pairings::uniform(members.len(), general),
        };
        let moving = check.movement.as_ref().map(|movement| &movement.parts[..]);
        let filter = Self { moving, classes: sides.zip(selectors).collect(), only, ignored, pairings };
        if let Some(rules) = &check.rules {
            let groups =
                grouped(members.len(), |part| (filter.classes[part].0, filter.pairings.groups[part]));
            let pairs = pairs_of(&groups).map(|(pair, _)| pair).filter(|&[a, b]| filter.are_across(a, b));
            rules.check_used(&filter.pairings, pairs).map_err(|it| rules.error(it))?;
        }
        Ok(filter)
    }

    pub fn accepts(&self, a: usize, b: usize) -> bool {
        let (of_a, of_b) = (&self.classes[a].1, &self.classes[b].1);
        let is_in = |pairs: &HashSet<[&Selector; 2]>| {
            of_a.iter().any(|&a| of_b.iter().any(|&b| pairs.contains(&[a, b]) || pairs.contains(&[b, a])))
        };
        self.are_across(a, b)
            && (self.only.is_empty() || is_in(&self.only))
            && !is_in(&self.ignored)
            && (self.moving.is_none() || self.is_moving(a) != self.is_moving(b))
            && self.pairings.of(a, b).is_some()
    }

    pub fn is_moving(&self, part: usize) -> bool {
        self.classes[part].1.iter().any(|selector| self.moving.unwrap_or_default().contains(selector))
    }

    /// Enters the lengths of a pair.
    pub fn adjust(&self, [a, b]: [usize; 2], parts: &[Part], lengths: &mut PairLengths) {
        let limits = self.pairings.of(a, b);
        (lengths.touch, lengths.clearance) = limits.map_or((None, 0.0), |it| (it.touch, it.clearance));
        lengths.press_fit = limits.and_then(|it| it.press_fit).unwrap_or(0.0);
        lengths.rounding = rounding::of_pair(&parts[a], &parts[b]);
    }

    /// How many pairs of the first `count` parts it accepts, or `None` if they are some but too costly to count.
    pub fn count_pairs(&self, count: usize) -> Option<u64> {
        let groups = self.alike(count);
        let mut accepted =
            pairs_of(&groups).filter(|&([a, b], _)| self.accepts(a, b)).map(|(_, pairs)| pairs);
        if groups.len() <= MOST_COUNTED_GROUPS {
            Some(accepted.sum())
        } else {
            accepted.next().is_none().then_some(0)
        }
    }

    /// Those of the `members` that are in an accepted pair.
    pub fn concerned(&self, members: impl Iterator<Item = usize>) -> Vec<usize> {
        let groups = self.alike(self.classes.len());
        let samples = || groups.iter().flat_map(|group| group.iter().take(2));
        members
            .filter(|&member| samples().any(|&other| other != member && self.accepts(member, other)))
            .collect()
    }

    fn are_across(&self, a: usize, b: usize) -> bool {
        self.classes[a].0.is_none() || self.classes[a].0 != self.classes[b].0
    }

    /// The first `count` parts, in groups that are treated alike.
    fn alike(&self, count: usize) -> Vec<Vec<usize>> {
        grouped(count, |part| (&self.classes[part], self.pairings.groups[part]))
    }
}

fn grouped<K: Hash + Eq>(count: usize, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    (0..count).for_each(|part| groups.entry(key(part)).or_default().push(part));
    groups.into_values().collect()
}

/// One pair of parts for each pair of groups, a group with itself too, and how many pairs it stands for.
fn pairs_of(groups: &[Vec<usize>]) -> impl Iterator<Item = ([usize; 2], u64)> {
    groups.iter().enumerate().flat_map(|(number, group)| {
        let size = group.len() as u64;
        let within = group.get(1).map(|&second| ([group[0], second], size * (size - 1) / 2));
        let across =
            groups[..number].iter().map(move |other| ([other[0], group[0]], size * other.len() as u64));
        within.into_iter().chain(across)
    })
}

/// A name that lost a letter in decoding could be left out of the check, or pass for another part's.
fn check_encoding(check: &Check, parts: &Parts, notes: &mut Vec<String>) -> Result<()> {
    let Some(part) = parts.list.iter().find(|part| part.name.contains(char::REPLACEMENT_CHARACTER)) else {
        return Ok(());
    };
    let cause = format!("the name `{}` is not valid UTF-8; save its file as UTF-8", part.name);
    if !check.only.is_empty() || check.rules.is_some() || check.baseline.is_some() {
        return Err(Error::invalid(format_args!(
            "{cause}, so that --only, rules and baselines can match it"
        )));
    }
    notes.push(cause);
    Ok(())
}

/// For each part and failed element, the selectors that match it.
fn selectors_of_each<'a>(
    check: &'a Check,
    parts: &Parts,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<&'a Selector>>> {
    let mut numbers = HashMap::new();
    for (number, part) in parts.list.iter().enumerate() {
        if numbers.insert(&part.name, number).is_some() {
            return Err(Error::invalid(format_args!("two parts would be named `{}`; rename one", part.name)));
        }
    }
    let names = Vec::from_iter(parts.members().iter().map(|(name, _)| composed(name)));
    let (mut selectors, mut is_matched) = (vec![Vec::new(); names.len()], HashMap::new());
    let mut is_unmatched = |selector: &&'a Selector| {
        !*is_matched.entry(*selector).or_insert_with(|| {
            let members = match selector {
                Selector::Name(name) => Vec::from_iter(numbers.get(name).copied()),
                Selector::Pattern(pattern) => matching(pattern, &names),
            };
            members.iter().for_each(|&part| selectors[part].push(*selector));
            !members.is_empty()
        })
    };
    // A mistyped `only` would hide findings, and a mistyped `ignore` cannot.
    if let Some(selector) = check.only.iter().flatten().find(&mut is_unmatched) {
        return Err(Error::invalid(format_args!("--only: no part is named `{}`", selector.text())));
    }
    if let Some(selector) = check.movement.iter().flat_map(|it| &it.parts).find(&mut is_unmatched) {
        return Err(Error::invalid(format_args!("--move: no part is named `{}`", selector.text())));
    }
    let unmatched = check.ignore.iter().flatten().filter(is_unmatched);
    notes.extend(unmatched.map(|selector| format!("--ignore: no part is named `{}`", selector.text())));
    Ok(selectors)
}

/// What was left out, for a reader of the report who has not seen the options.
pub(super) fn describe(check: &Check, has_sides: bool) -> Vec<String> {
    let line = |what, [a, b]: &[Selector; 2]| format!("{what}: {} with {}", a.text(), b.text());
    let sides = has_sides.then(|| "one set was checked against another, and neither in itself".into());
    let only = check.only.iter().map(|pair| line("checked only", pair));
    let ignored = check.ignore.iter().map(|pair| line("not checked", pair));
    sides.into_iter().chain(only).chain(ignored).chain(check.rules.iter().flat_map(Rules::describe)).collect()
}

/// A name in the form that is compared, NFC. macOS stores an accent apart from its letter, and keyboards do not.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

fn matching(pattern: &str, names: &[String]) -> Vec<usize> {
    let matcher = WildMatch::new(&composed(pattern));
    (0..names.len()).filter(|&part| matcher.matches(&names[part])).collect()
}
