//! Which pairs of parts are checked.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

use super::Loaded;
use crate::error::{Error, Result};
use styk_io::Side;

/// Two sets of parts, as a flag for each part. It covers the pairs with one part in each.
struct Rule([Vec<bool>; 2]);

impl Rule {
    fn covers(&self, a: usize, b: usize) -> bool {
        let [first, second] = &self.0;
        first[a] && second[b] || first[b] && second[a]
    }
}

pub struct Filter {
    sides: Option<Vec<Side>>,
    only: Vec<Rule>,
    ignored: Vec<Rule>,
}

impl Filter {
    /// The patterns come in pairs. One of `--only` that matches no part would hide findings, so it is an error.
    pub fn new(loaded: &mut Loaded, has_sides: bool, only: &[String], ignored: &[String]) -> Result<Self> {
        let (only, unmatched) = rules(only, &loaded.names);
        if let Some(pattern) = unmatched.first() {
            return Err(Error::new(format_args!("--only: no part is named `{pattern}`")));
        }
        let (ignored, unmatched) = rules(ignored, &loaded.names);
        loaded
            .notes
            .extend(unmatched.iter().map(|pattern| format!("--ignore: no part is named `{pattern}`")));
        if has_sides && loaded.sides.iter().all(|&side| side == loaded.sides[0]) {
            return Err(Error::new("--against: each side needs a part that the other does not have"));
        }
        let filter = Self { sides: has_sides.then(|| loaded.sides.clone()), only, ignored };
        if !filter.accepts_any(loaded.names.len()) {
            loaded.notes.push("nothing was checked: --only and --ignore leave no pair".into());
        }
        Ok(filter)
    }

    /// Parts that are in the same sets are alike, so two of each kind stand for all.
    fn accepts_any(&self, parts: usize) -> bool {
        let sets = || self.only.iter().chain(&self.ignored).flat_map(|rule| &rule.0);
        let (mut counts, mut earlier) = (HashMap::new(), Vec::new());
        for part in 0..parts {
            let side = self.sides.as_ref().map(|sides| sides[part]);
            let count = counts.entry((side, Vec::from_iter(sets().map(|set| set[part])))).or_insert(0_usize);
            *count += 1;
            if *count > 2 {
                continue;
            }
            if earlier.iter().any(|&other| self.accepts(other, part)) {
                return true;
            }
            earlier.push(part);
        }
        false
    }

    pub fn accepts(&self, a: usize, b: usize) -> bool {
        let covers = |rules: &[Rule]| rules.iter().any(|rule| rule.covers(a, b));
        self.sides.as_ref().is_none_or(|sides| sides[a] != sides[b])
            && (self.only.is_empty() || covers(&self.only))
            && !covers(&self.ignored)
    }
}

/// A name in the form that is compared. macOS stores an accent apart from its letter, and keyboards do not.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The rules, and the patterns that match nothing.
fn rules<'a>(patterns: &'a [String], names: &[String]) -> (Vec<Rule>, Vec<&'a String>) {
    let mut unmatched = Vec::new();
    let mut flags = |pattern: &'a String| {
        let matcher = WildMatch::new(&composed(pattern));
        let flags = Vec::from_iter(names.iter().map(|name| matcher.matches(&composed(name))));
        unmatched.extend((!flags.contains(&true)).then_some(pattern));
        flags
    };
    let rules = patterns.as_chunks().0.iter().map(|[a, b]| Rule([flags(a), flags(b)])).collect();
    (rules, unmatched)
}
