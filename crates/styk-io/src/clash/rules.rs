//! A file of rules: sets of parts, and what each pairing of them must keep to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wildmatch::WildMatch;

use super::comparison::unnumbered;
use super::filter::composed;
use super::parts::Origin;
use crate::json::ListOr;
use crate::text::{printable, quoted};
use crate::{Error, Length, Result, Unit};

const VERSION: u32 = 1;

/// The set of all parts, which needs no definition.
const ALL: &str = "*";

/// The rules of a TOML file. The last rule that names a pair's sets decides for it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(skip)]
    path: PathBuf,
    version: Option<u32>,
    #[serde(default)]
    others: Others,
    #[serde(default)]
    sets: BTreeMap<String, Set>,
    #[serde(default, rename = "rule")]
    rules: Vec<Rule>,
}

/// What becomes of the pairs that no rule names.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Others {
    #[default]
    Check,
    Ignore,
}

/// The parts that match one pattern of each key that is given.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with name, class, storey or file")]
struct Set {
    name: Option<ListOr<String>>,
    class: Option<ListOr<String>>,
    storey: Option<ListOr<String>>,
    file: Option<ListOr<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    between: Vec<String>,
    clearance: Option<Length>,
    tolerance: Option<Length>,
    press_fit: Option<Length>,
    allow_touch: Option<bool>,
    #[serde(default)]
    ignore: bool,
}

/// What a pair must keep to, in the report's unit.
#[derive(Clone, Debug, Default)]
pub(super) struct Limits {
    pub touch: Option<f64>,
    pub clearance: f64,
    pub allows_touch: bool,
    pub press_fit: Option<f64>,
    /// The two sets, if a rule has given these.
    pub rule: Option<String>,
}

impl Limits {
    pub fn forbids_touch(&self) -> bool {
        self.clearance > 0.0 && !self.allows_touch
    }
}

/// The limits of every pair of a check.
pub(super) struct Pairings {
    /// For each part, a number that those in the same sets share.
    pub groups: Vec<usize>,
    /// For each group and rule, whether it is in the first set and in the second.
    roles: Vec<Vec<[bool; 2]>>,
    /// For each rule, and last for the other pairs. `None` leaves them unchecked.
    limits: Vec<Option<Limits>>,
}

impl Pairings {
    pub fn uniform(count: usize, limits: Limits) -> Self {
        Self { groups: vec![0; count], roles: vec![Vec::new()], limits: vec![Some(limits)] }
    }

    /// The limits of two parts, unless they are not to be checked.
    pub fn of(&self, a: usize, b: usize) -> Option<&Limits> {
        self.limits[self.deciding_rule(a, b)].as_ref()
    }

    /// The greatest gap that any pair's limits concern.
    pub fn reach(&self) -> f64 {
        self.limits.iter().flatten().map(|it| it.clearance.max(it.touch.unwrap_or(0.0))).fold(0.0, f64::max)
    }

    pub fn has_clearance(&self) -> bool {
        self.limits.iter().flatten().any(|limits| limits.clearance > 0.0)
    }

    fn deciding_rule(&self, a: usize, b: usize) -> usize {
        let mut roles = self.roles[self.groups[a]].iter().zip(&self.roles[self.groups[b]]);
        roles.rposition(|(a, b)| a[0] && b[1] || a[1] && b[0]).unwrap_or(self.limits.len() - 1)
    }
}

impl Rules {
    /// Reads and checks the file. Whether its sets have parts shows when a check is run.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, text) = (path.as_ref(), crate::text::read_to_string(path.as_ref())?);
        let rules: Self = toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let number = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let line = quoted(text.lines().nth(number).unwrap_or_default().as_bytes());
            let cause = printable(error.message().trim());
            Error::invalid_file(path, format_args!("line {}: {cause}, in {line}", number + 1))
        })?;
        rules.validate().map_err(|cause| Error::invalid_file(path, cause))?;
        Ok(Self { path: path.into(), ..rules })
    }

    fn validate(&self) -> Result<(), String> {
        if self.version.is_some_and(|version| version > VERSION) {
            return Err(format!("this styk reads only up to version {VERSION}; get a newer one"));
        }
        if self.rules.is_empty() {
            return Err("there is no [[rule]]".into());
        }
        if let Some((name, _)) = self.sets.iter().find(|(_, set)| set.keys().next().is_none()) {
            return Err(format!("set {} needs a name, class, storey or file", quoted(name.as_bytes())));
        }
        for (number, rule) in (1..).zip(&self.rules) {
            if rule.between.len() != 2 {
                return Err(format!("rule {number}: `between` takes two sets, which may be the same"));
            }
            if let Some(name) = rule.between.iter().find(|it| *it != ALL && !self.sets.contains_key(*it)) {
                return Err(format!("rule {number}: [sets] has no {}", quoted(name.as_bytes())));
            }
            let has_limit =
                [rule.clearance, rule.tolerance, rule.press_fit] != [None; 3] || rule.allow_touch.is_some();
            // Without a limit, a rule can only have pairs checked that would not be.
            let is_exception =
                self.others == Others::Ignore || self.rules[..number - 1].iter().any(|it| it.ignore);
            if !has_limit && !rule.ignore && !is_exception {
                return Err(format!("rule {number} needs a clearance, a tolerance, a press_fit or `ignore`"));
            }
            if rule.ignore && has_limit {
                return Err(format!("rule {number}: pairs that are ignored can have no other key"));
            }
        }
        Ok(())
    }

    /// What a rule leaves open is as in `general`. A pattern that matches nothing adds to the `notes`.
    pub(super) fn apply(
        &self,
        members: &[(&str, &Origin)],
        general: &Limits,
        unit: Option<Unit>,
        notes: &mut Vec<String>,
    ) -> Result<Pairings, String> {
        let mut sets = HashMap::from([(ALL, vec![true; members.len()])]);
        for (name, set) in &self.sets {
            sets.insert(name.as_str(), set.members(name, members, notes)?);
        }
        let (mut numbers, mut roles) = (HashMap::new(), Vec::new());
        let group = |member: usize| {
            let role = |rule: &Rule| [0, 1].map(|side| sets[rule.between[side].as_str()][member]);
            *numbers.entry(Vec::from_iter(self.rules.iter().map(role))).or_insert_with_key(|own| {
                roles.push(own.clone());
                roles.len() - 1
            })
        };
        let groups = (0..members.len()).map(group).collect();
        let of_rule = |(number, rule): (usize, &Rule)| {
            rule.limits(general, unit).map_err(|cause| format!("rule {number}: {cause}"))
        };
        let mut limits = (1..).zip(&self.rules).map(of_rule).collect::<Result<Vec<_>, _>>()?;
        limits.push((self.others == Others::Check).then(|| general.clone()));
        Ok(Pairings { groups, roles, limits })
    }

    /// Each rule must decide for one of the `pairs`.
    pub(super) fn check_used(
        &self,
        pairings: &Pairings,
        pairs: impl Iterator<Item = [usize; 2]>,
    ) -> Result<(), String> {
        let mut is_used = vec![false; pairings.limits.len()];
        pairs.for_each(|[a, b]| is_used[pairings.deciding_rule(a, b)] = true);
        match (1..).zip(&self.rules).zip(is_used).find(|(_, is_used)| !is_used) {
            Some(((number, rule), _)) => Err(format!(
                "rule {number} ({}) matches no pair, or only pairs that later rules decide",
                printable(&rule.name())
            )),
            None => Ok(()),
        }
    }

    pub(super) fn error(&self, cause: String) -> Error {
        Error::invalid_file(&self.path, cause)
    }

    /// What was left out, for a reader of the report who has not seen the file.
    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        let line = |rule: &Rule| match (rule.ignore, self.others) {
            (true, _) => Some(format!("not checked: {}", rule.name())),
            (false, Others::Ignore) => Some(format!("checked only: {}", rule.name())),
            (false, Others::Check) => None,
        };
        [format!("by the rules of {}", self.path.display())]
            .into_iter()
            .chain(self.rules.iter().filter_map(line))
    }
}

impl Rule {
    fn name(&self) -> String {
        self.between.join(" with ")
    }

    fn limits(&self, general: &Limits, unit: Option<Unit>) -> Result<Option<Limits>, String> {
        // The report's unit changes with the files, and the rules outlast those.
        let convert = |length: Length| match (length.unit, unit) {
            (None, Some(unit)) if length.value > 0.0 => {
                Err(format!("{0} needs its unit, as in \"{0}{1}\"", length.value, unit.symbol))
            }
            _ => length.in_unit(unit).map_err(|error| error.to_string()),
        };
        let [clearance, touch, press_fit] =
            [self.clearance, self.tolerance, self.press_fit].map(|length| length.map(convert).transpose());
        let limits = Limits {
            touch: touch?.or(general.touch),
            clearance: clearance?.unwrap_or(general.clearance),
            allows_touch: self.allow_touch.unwrap_or(general.allows_touch || self.press_fit.is_some()),
            press_fit: press_fit?,
            rule: Some(self.name()),
        };
        Ok((!self.ignore).then_some(limits))
    }
}

impl Set {
    fn keys(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let all =
            [("name", &self.name), ("class", &self.class), ("storey", &self.storey), ("file", &self.file)];
        all.into_iter().filter_map(|(key, patterns)| Some((key, patterns.as_ref()?.as_slice())))
    }

    /// For each part, whether it is one.
    fn members(
        &self,
        name: &str,
        all: &[(&str, &Origin)],
        notes: &mut Vec<String>,
    ) -> Result<Vec<bool>, String> {
        let (name, mut is_member) = (quoted(name.as_bytes()), vec![true; all.len()]);
        for (key, patterns) in self.keys() {
            let texts = Vec::from_iter(all.iter().map(|&(name, origin)| texts_of(key, name, origin)));
            let mut is_matched = vec![false; all.len()];
            for pattern in patterns {
                let matcher = match key {
                    "class" | "file" => {
                        WildMatch::new_case_insensitive(&composed(&pattern.replace('\\', "/")))
                    }
                    _ => WildMatch::new(&composed(pattern)),
                };
                // Only a whole name takes subclasses: `IfcBuildingElement*` must not take all walls.
                let is_kind = |kind: &String| key == "class" && kind.eq_ignore_ascii_case(pattern);
                let matches = |&part: &usize| {
                    texts[part].iter().any(|text| matcher.matches(text))
                        || all[part].1.attributes.kinds.iter().any(is_kind)
                };
                let found = Vec::from_iter((0..all.len()).filter(matches));
                notes.extend(
                    found.is_empty().then(|| format!("set {name}: no part has the {key} `{pattern}`")),
                );
                found.into_iter().for_each(|part| is_matched[part] = true);
            }
            is_member.iter_mut().zip(&is_matched).for_each(|(member, matched)| *member &= matched);
            if !is_member.contains(&true) {
                return Err(format!("set {name} matches no part, by its `{key}`"));
            }
        }
        Ok(is_member)
    }
}

/// What the patterns of a key are matched with. A name counts also without its file's, which it has only where
/// there are several files, and without the numbers that tell namesakes apart.
fn texts_of(key: &str, name: &str, origin: &Origin) -> Vec<String> {
    let file = origin.file.as_deref();
    let texts: Vec<String> = match key {
        "name" => {
            let names = [Some(name), name.get(origin.label_length..)].into_iter().flatten();
            names.flat_map(|name| [name.into(), unnumbered(name)]).collect()
        }
        "class" => origin.attributes.class.iter().cloned().collect(),
        "storey" => origin.attributes.storey.iter().cloned().collect(),
        _ => (file.map(Path::as_os_str).into_iter().chain(file.and_then(Path::file_name)))
            .map(|path| path.to_string_lossy().replace('\\', "/"))
            .collect(),
    };
    texts.iter().map(|text| composed(text)).collect()
}
