//! Which pairs of parts are checked.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

use super::{Check, Parts};
use crate::{Error, Result, Side};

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
    fn text(&self) -> &str {
        let (Self::Pattern(text) | Self::Name(text)) = self;
        text
    }
}

pub(super) struct Filter<'a> {
    /// For each part, its side if one set is checked against another, and the selectors that match it.
    classes: Vec<(Option<Side>, Vec<&'a Selector>)>,
    only: HashSet<[&'a Selector; 2]>,
    ignored: HashSet<[&'a Selector; 2]>,
}

impl<'a> Filter<'a> {
    /// Adds its warnings to the parts' notes.
    pub(super) fn new(check: &'a Check, parts: &mut Parts) -> Result<Self> {
        let Parts { list, notes, has_sides, .. } = parts;
        let mut numbers = HashMap::new();
        for (number, part) in list.iter().enumerate() {
            if numbers.insert(&part.name, number).is_some() {
                return Err(Error::invalid(format_args!(
                    "two parts would be named `{}`; rename one",
                    part.name
                )));
            }
        }
        let names = Vec::from_iter(list.iter().map(|part| composed(&part.name)));
        let mut classes =
            Vec::from_iter(list.iter().map(|part| (has_sides.then_some(part.side), Vec::new())));
        let mut is_matched = HashMap::new();
        let mut is_unmatched = |selector: &&'a Selector| {
            !*is_matched.entry(*selector).or_insert_with(|| {
                let members = match selector {
                    Selector::Name(name) => Vec::from_iter(numbers.get(name).copied()),
                    Selector::Pattern(pattern) => matching(pattern, &names),
                };
                members.iter().for_each(|&part| classes[part].1.push(*selector));
                !members.is_empty()
            })
        };
        // A mistyped `only` would hide findings, and a mistyped `ignore` cannot.
        if let Some(selector) = check.only.iter().flatten().find(&mut is_unmatched) {
            return Err(Error::invalid(format_args!("--only: no part is named `{}`", selector.text())));
        }
        let unmatched = check.ignore.iter().flatten().filter(is_unmatched);
        notes.extend(unmatched.map(|selector| format!("--ignore: no part is named `{}`", selector.text())));
        if *has_sides && list.iter().all(|part| part.side == list[0].side) {
            return Err(Error::invalid("--against: each side needs a part that the other does not have"));
        }
        let [only, ignored] =
            [&check.only, &check.ignore].map(|pairs| pairs.iter().map(|it| it.each_ref()).collect());
        let filter = Self { classes, only, ignored };
        if list.len() > 1 && !filter.accepts_any() {
            notes.push("nothing was checked: --only and --ignore leave no pair".into());
        }
        Ok(filter)
    }

    pub(super) fn accepts(&self, a: usize, b: usize) -> bool {
        let ((side_a, of_a), (side_b, of_b)) = (&self.classes[a], &self.classes[b]);
        let is_in = |pairs: &HashSet<[&Selector; 2]>| {
            of_a.iter().any(|&a| of_b.iter().any(|&b| pairs.contains(&[a, b]) || pairs.contains(&[b, a])))
        };
        (side_a.is_none() || side_a != side_b)
            && (self.only.is_empty() || is_in(&self.only))
            && !is_in(&self.ignored)
    }

    /// Parts of one class are treated alike, so two of each stand for all.
    fn accepts_any(&self) -> bool {
        let mut counts = HashMap::<_, usize>::new();
        let samples = Vec::from_iter((0..self.classes.len()).filter(|&part| {
            *counts.entry(&self.classes[part]).and_modify(|count| *count += 1).or_insert(1) <= 2
        }));
        (0..samples.len()).any(|last| samples[..last].iter().any(|&part| self.accepts(part, samples[last])))
    }
}

/// What was left out, for a reader of the report who has not seen the options.
pub(super) fn describe(check: &Check, has_sides: bool) -> Vec<String> {
    let line = |what, [a, b]: &[Selector; 2]| format!("{what}: {} with {}", a.text(), b.text());
    let sides = has_sides.then(|| "one set was checked against another, and neither in itself".into());
    let only = check.only.iter().map(|pair| line("checked only", pair));
    sides.into_iter().chain(only).chain(check.ignore.iter().map(|pair| line("not checked", pair))).collect()
}

/// A name in the form that is compared, NFC. macOS stores an accent apart from its letter, and keyboards do not.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

fn matching(pattern: &str, names: &[String]) -> Vec<usize> {
    let matcher = WildMatch::new(&composed(pattern));
    (0..names.len()).filter(|&part| matcher.matches(&names[part])).collect()
}
