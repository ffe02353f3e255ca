//! The checker: its robots, obstacles, rules for pairs, and settings. Its queries are in `discrete` and `continuous`.

pub(crate) mod compiled;
mod method;
mod moving;
mod objects;
pub(crate) mod obstacles;
mod pairs;
mod rules;
pub(crate) mod single;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use styk::Pose;

use compiled::Model;
pub use method::{Bounds, Method};
use objects::Object;
use pairs::Rule;

use crate::error::{MAX_COLLIDERS, MAX_VALUE, check_count, check_values};
use crate::model::Placement;
use crate::{Error, Result, Robot, Variable, Wrap};

/// One or more robots, what they carry and the obstacles around them, ready for queries.
///
/// Links, attached objects and obstacles have unique names, by which pairs are allowed and reported. Any
/// number of threads can query one checker at once. The first query after an edit sorts the obstacles anew.
#[derive(Clone)]
#[doc(alias("planning scene", "collision checker"))]
pub struct Checker {
    robots: Vec<Mounted>,
    variables: Vec<Variable>,
    /// The robot of each link, and the link's number in it.
    links: BTreeMap<Arc<str>, [usize; 2]>,
    objects: BTreeMap<Arc<str>, Object>,
    /// Each pair is sorted.
    rules: BTreeMap<[Arc<str>; 2], Rule>,
    self_collision: bool,
    clearance: f64,
    self_clearance: Option<f64>,
    pub(crate) settings: Settings,
    pub(crate) wrap: Option<Wrap>,
    model: OnceLock<Arc<Model>>,
    /// How many configurations were tested before the approximations were built.
    pub(crate) early_queries: Arc<AtomicU32>,
}

#[derive(Clone)]
struct Mounted {
    robot: Robot,
    base: Pose,
    link_names: Vec<Arc<str>>,
    first_variable: usize,
    /// It only carries a moving obstacle.
    is_obstacle: bool,
}

/// What the self clearance holds within: a robot or, if that has a [world](crate::Link::is_world), the world or one
/// tree of links in it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mechanism {
    robot: usize,
    first_link: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The greatest that any pair must keep. [`Model::clearance`] gives a pair's own.
    pub clearance: f64,
    pub tolerance: f64,
    pub work_limit: u64,
    pub method: Method,
}

impl Settings {
    /// The accuracy of distance queries. It leaves room within the tolerance for stopping short of a contact.
    pub fn accuracy(&self) -> f64 {
        0.25 * self.tolerance
    }
}

impl Checker {
    /// The robot alone, with its root link at the origin.
    pub fn new(robot: &Robot) -> Self {
        let mut checker = Self {
            robots: Vec::new(),
            variables: Vec::new(),
            links: BTreeMap::new(),
            objects: BTreeMap::new(),
            rules: BTreeMap::new(),
            self_collision: true,
            clearance: 0.0,
            self_clearance: None,
            settings: Settings {
                clearance: 0.0,
                tolerance: 1e-6,
                work_limit: 1_000_000,
                method: Method::new(),
            },
            wrap: None,
            model: OnceLock::new(),
            early_queries: Arc::default(),
        };
        checker
            .add_robot("", robot, Pose::IDENTITY)
            .expect("a robot's names are unique, and it is within the limits");
        checker
    }

    /// Adds another robot, with its root link at `base`, and gives its number; the first robot's is 0.
    ///
    /// The names of its links and variables get the `prefix`, and its values follow the others in a
    /// configuration. All its links are tested against all those of the other robots.
    pub fn add_robot(&mut self, prefix: &str, robot: &Robot, base: Pose) -> Result<usize> {
        check_position(base)?;
        check_count("colliders", self.moving_colliders() + robot.0.colliders.len(), MAX_COLLIDERS)?;
        let links = &robot.description().links;
        let link_names = Vec::from_iter(links.iter().map(|link| Arc::from(prefix.to_owned() + &link.name)));
        link_names.iter().try_for_each(|name: &Arc<str>| self.check_unused(name))?;
        let renamed = |own: &Variable| Variable { name: prefix.to_owned() + &own.name, ..own.clone() };
        let variables = Vec::from_iter(robot.variables().iter().map(renamed));
        let taken = BTreeSet::from_iter(self.variables.iter().map(|variable| &variable.name));
        if let Some(twin) = variables.iter().find(|variable| taken.contains(&variable.name)) {
            return Err(Error::Duplicate { kind: "joint", name: twin.name.clone() });
        }
        let (number, first_variable) = (self.robots.len(), self.variables.len());
        self.links.extend(link_names.iter().enumerate().map(|(link, name)| (name.clone(), [number, link])));
        self.variables.extend(variables);
        self.edit().robots.push(Mounted {
            robot: robot.clone(),
            base,
            link_names,
            first_variable,
            is_obstacle: false,
        });
        Ok(number)
    }

    /// Puts the root link of the robot with this number somewhere else. For a base that moves during a motion,
    /// see [`Description::on_moving_base`](crate::Description::on_moving_base).
    pub fn set_base(&mut self, robot: usize, base: Pose) -> Result<()> {
        check_position(base)?;
        let known = 0..self.robots.len();
        let unknown = || Error::Unknown {
            kind: "robot",
            name: robot.to_string(),
            known: known.map(|at| at.to_string()).collect(),
        };
        self.edit().robots.get_mut(robot).ok_or_else(unknown)?.base = base;
        Ok(())
    }

    /// [`Robot::check_drives`] for each robot.
    pub(crate) fn check_drives(&self, from: &[f64], to: &[f64]) -> Result<()> {
        self.robots.iter().try_for_each(|Mounted { robot, first_variable, .. }| {
            let own = *first_variable..first_variable + robot.variables().len();
            robot.check_drives(&from[own.clone()], &to[own])
        })
    }

    /// What each value of a configuration stands for.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// How wide the gap may be at the time reported for a contact. A pass nearer than this may count as
    /// one. It starts as 1e-6.
    pub fn set_tolerance(&mut self, tolerance: f64) -> Result<()> {
        self.settings.tolerance = check_accuracy("tolerance", tolerance)?;
        Ok(())
    }

    /// The most steps of advancement for one motion, after which it is undecided. It starts as a million.
    pub fn set_max_steps(&mut self, steps: u64) {
        self.settings.work_limit = steps;
    }

    /// How a [continuous](Variable::is_continuous) joint takes a step of more than half a turn. Until this is said,
    /// a motion is free only if it is so both as written and the short way round.
    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.wrap = Some(wrap);
    }

    /// How motions are checked. It changes the cost, and the answers only within the tolerance.
    pub fn set_method(&mut self, method: Method) {
        self.settings.method = method;
    }

    #[inline]
    pub(crate) fn model(&self) -> &Model {
        self.model.get_or_init(|| Arc::new(Model::new(self)))
    }

    /// The model, for a query that may answer "free".
    #[inline]
    pub(crate) fn tested_model(&self) -> Result<&Model> {
        let model = self.model();
        if model.tests_any_pair { Ok(model) } else { Err(Error::Untested) }
    }

    /// The robot and the link that have this name, or carry the object that has.
    fn link_of(&self, name: &str) -> Option<[usize; 2]> {
        self.links.get(name).copied().or_else(|| self.objects.get(name)?.link)
    }

    fn mechanism(&self, [robot, link]: [usize; 2]) -> Mechanism {
        Mechanism { robot, first_link: self.robots[robot].robot.0.first_links[link] }
    }

    /// Where a link or an attached object is in the model's chain.
    pub(crate) fn placement(&self, name: &str) -> Result<Placement> {
        let Some(link) = self.link_of(name) else {
            let known = self.links.keys().chain(self.objects.keys()).map(|name| &**name);
            let known = known.filter(|name| self.link_of(name).is_some());
            return Err(Error::unknown("link or attached object", name, known));
        };
        let placement = self.model().placement(self, link);
        Ok(self.objects.get(name).map_or(placement, |object| placement.moved(object.pose.into())))
    }

    fn edit(&mut self) -> &mut Self {
        self.model.take();
        self
    }

    fn check_unused(&self, name: &str) -> Result<()> {
        match self.links.contains_key(name) || self.objects.contains_key(name) {
            true => Err(Error::Duplicate { kind: "link or obstacle", name: name.into() }),
            false => Ok(()),
        }
    }

    fn moving_colliders(&self) -> usize {
        let own = self.robots.iter().map(|mounted| mounted.robot.0.colliders.len());
        let carried = self.objects.values().filter(|object| object.link.is_some());
        own.chain(carried.map(|object| object.parts.len())).sum()
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checker({} robots, {} objects)", self.robots.len(), self.objects.len())
    }
}

fn check_position(pose: Pose) -> Result<()> {
    check_values(&pose.position(), || "a position".into())
}

pub(crate) fn check_accuracy(setting: &'static str, value: f64) -> Result<f64> {
    check_setting(setting, 1.0 / MAX_VALUE, "from 1e-12 to 1e12", value)
}

pub(crate) fn check_length(setting: &'static str, value: f64) -> Result<f64> {
    check_setting(setting, 0.0, "from 0 to 1e12", value)
}

fn check_setting(setting: &'static str, least: f64, needs: &'static str, value: f64) -> Result<f64> {
    if (least..=MAX_VALUE).contains(&value) {
        Ok(value)
    } else {
        Err(Error::Setting { setting, needs, value })
    }
}

/// The answers in order, or the first error with its place.
pub(crate) fn in_parallel<Q: Sync, A: Send>(
    what: &'static str,
    questions: &[Q],
    ask: impl Fn(&Q) -> Result<A> + Sync,
) -> Result<Vec<A>> {
    let answer = |(index, question)| ask(question).map_err(|error| Box::new(error.at(what, index)));
    let answers: Vec<_> = questions.par_iter().with_max_len(32).enumerate().map(answer).collect();
    answers.into_iter().map(|answer| answer.map_err(|error| *error)).collect()
}
