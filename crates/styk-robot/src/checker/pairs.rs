//! Which pairs are tested, and the clearance that each must keep.

use std::sync::Arc;

use glam::DVec3;

use super::{Checker, Mechanism, check_length};
use crate::error::check_values;
use crate::{Error, Result};

/// What the user has said of one pair. It overrules all defaults.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Allowed,
    Tested,
    Clearance(f64),
    /// The obstacle is moved by this much, for this pair alone.
    Resting(DVec3),
}

impl Checker {
    /// Lets two links, attached objects or obstacles touch: they are no longer tested against each other.
    #[doc(alias("allowed collision matrix", "ACM"))]
    pub fn allow(&mut self, a: &str, b: &str) -> Result<()> {
        self.set_rule(self.pair_named(a, b)?, Rule::Allowed);
        Ok(())
    }

    /// Has a pair tested, whatever [`Self::allow`], the robot's description or [`Self::set_self_collision`] say.
    /// Two obstacles are refused, since neither moves.
    pub fn forbid(&mut self, a: &str, b: &str) -> Result<()> {
        let pair = self.testable_pair(a, b)?;
        if !matches!(self.rules.get(&pair), Some(Rule::Clearance(_))) {
            self.set_rule(pair, Rule::Tested);
        }
        Ok(())
    }

    /// Lets a link or an attached object rest on an obstacle, but not pass through it.
    ///
    /// For this pair alone, the obstacle is moved by `sink` in the world and no clearance is required. So what is
    /// free is never deeper in the obstacle than the length of `sink`. `[0.0, 0.0, -0.001]` suits a table.
    #[doc(alias("support surface", "touch"))]
    pub fn allow_resting(&mut self, a: &str, b: &str, sink: impl Into<[f64; 3]>) -> Result<()> {
        let (pair, sink) = (self.testable_pair(a, b)?, sink.into());
        check_values(&sink, || "the depth of a resting pair".into())?;
        if !self.is_obstacle(a) && !self.is_obstacle(b) {
            return Err(Error::pair(
                a,
                b,
                "cannot rest on each other: one must be an obstacle that stands still",
            ));
        }
        self.set_rule(pair, Rule::Resting(sink.into()));
        Ok(())
    }

    /// Whether each robot, with what it carries, is tested against itself. It starts as `true`.
    #[doc(alias("self collision"))]
    pub fn set_self_collision(&mut self, is_tested: bool) {
        self.edit().self_collision = is_tested;
    }

    /// Makes a tested pair that is this near count as colliding, unless it has a
    /// [self clearance](Self::require_self_clearance) or [its own](Self::require_pair_clearance). It starts as 0.
    #[doc(alias("padding", "safety margin"))]
    pub fn require_clearance(&mut self, clearance: f64) -> Result<()> {
        self.clearance = check_length("clearance", clearance)?;
        self.update_greatest_clearance();
        Ok(())
    }

    /// The clearance within one robot and what it carries, in place of that of [`Self::require_clearance`].
    pub fn require_self_clearance(&mut self, clearance: f64) -> Result<()> {
        self.self_clearance = Some(check_length("self clearance", clearance)?);
        self.update_greatest_clearance();
        Ok(())
    }

    /// Has a pair tested, as [`Self::forbid`] does, with a clearance of its own.
    pub fn require_pair_clearance(&mut self, a: &str, b: &str, clearance: f64) -> Result<()> {
        self.set_rule(self.testable_pair(a, b)?, Rule::Clearance(check_length("clearance", clearance)?));
        Ok(())
    }

    /// The clearance that a pair must keep if it is tested.
    pub fn required_clearance(&self, a: &str, b: &str) -> Result<f64> {
        Ok(match (self.rules.get(&self.pair_named(a, b)?), self.self_clearance) {
            (Some(&Rule::Clearance(own)), _) => own,
            (Some(Rule::Resting(_)), _) => 0.0,
            (_, Some(within)) if !self.is_obstacle(a) && self.mechanism_of(a) == self.mechanism_of(b) => {
                within
            }
            _ => self.clearance,
        })
    }

    /// Drops the rules that name a body.
    pub(super) fn forget_rules(&mut self, name: &str) {
        self.rules.retain(|pair, _| pair.iter().all(|member| &**member != name));
        self.update_greatest_clearance();
    }

    fn set_rule(&mut self, pair: [Arc<str>; 2], rule: Rule) {
        let greatest = self.settings.clearance;
        match (self.edit().rules.insert(pair, rule), rule) {
            (Some(Rule::Clearance(old)), _) if old == greatest => self.update_greatest_clearance(),
            (_, Rule::Clearance(new)) => self.settings.clearance = greatest.max(new),
            _ => {}
        }
    }

    fn update_greatest_clearance(&mut self) {
        let own = |rule: &Rule| if let Rule::Clearance(own) = *rule { Some(own) } else { None };
        let all = self.rules.values().filter_map(own).chain(self.self_clearance);
        self.edit().settings.clearance = all.fold(self.clearance, f64::max);
    }

    /// `None` for an obstacle.
    fn mechanism_of(&self, name: &str) -> Option<Mechanism> {
        self.link_of(name).map(|link| self.mechanism(link))
    }

    fn is_obstacle(&self, name: &str) -> bool {
        self.link_of(name).is_none()
    }

    fn testable_pair(&self, a: &str, b: &str) -> Result<[Arc<str>; 2]> {
        let pair = self.pair_named(a, b)?;
        if a == b {
            Err(Error::pair(a, b, "are one body, which cannot be tested against itself"))
        } else if [a, b].iter().all(|name| self.is_obstacle(name) || self.is_moving_obstacle(name)) {
            Err(Error::pair(a, b, "are both obstacles, which are never tested against each other"))
        } else {
            Ok(pair)
        }
    }

    fn pair_named(&self, a: &str, b: &str) -> Result<[Arc<str>; 2]> {
        let known = |name: &str| match self.links.contains_key(name) || self.objects.contains_key(name) {
            true => Ok(Arc::from(name)),
            false => {
                let names = self.links.keys().chain(self.objects.keys()).map(|name| &**name);
                Err(Error::unknown("link or obstacle", name, names))
            }
        };
        Ok([known(a.min(b))?, known(a.max(b))?])
    }
}
