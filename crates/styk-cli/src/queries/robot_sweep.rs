//! Does a robot touch anything on its way from one configuration to another, or along a trajectory?

use std::str::FromStr;

use styk_io::json::{self, Entries, Key, ListOr, Result, array, length, list, whole};
use styk_io::path::{Fixed, Options, Waypoints};
use styk_io::scene::Bodies;
use styk_robot::{Checker, Error, Outcome, Robot};

use super::Query;
use crate::answer::Answer;

pub(super) const KEYS: &[&str] = &[
    "urdf",
    "srdf",
    "package_path",
    "from",
    "to",
    "trajectory",
    "fixed",
    "interpolation",
    "wrap",
    "obstacles",
    "self_collision",
    "allow",
    "clearance",
    "tolerance",
    "max_steps",
];

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let packages = match &query.package_path.value {
        Some(ListOr::List(folders)) => folders.as_slice(),
        Some(ListOr::One(folder)) => std::slice::from_ref(folder),
        None => &[],
    };
    let robot = bodies.files.robot(query.urdf.get()?, query.srdf.value.as_deref(), packages)?;
    let mut warnings = Vec::from_iter(robot.warnings().iter().map(ToString::to_string));
    let space = bodies.only_in_space()?;
    match query.trajectory.value {
        Some(_) => along_trajectory(query, &robot, &space, &mut warnings, answer)?,
        None => straight(query, &robot, &space, &mut warnings, answer)?,
    }
    if !warnings.is_empty() {
        answer.put("warnings", warnings);
    }
    Ok(())
}

fn straight(
    query: &Query,
    robot: &Robot,
    bodies: &Bodies<3>,
    warnings: &mut Vec<String>,
    answer: &mut Answer,
) -> Result<()> {
    query.to.excludes(&query.fixed)?;
    [&query.interpolation, &query.wrap].into_iter().try_for_each(|key| query.to.excludes(key))?;
    let zeros = vec![0.0; robot.variables().len()];
    let from = query.from.read(|named| configuration(named, robot, zeros, warnings))?;
    let to = query.to.read(|named| configuration(named, robot, from.clone(), warnings))?;
    let outcome = checker(query, robot, bodies)?.first_contact(&from, &to)?;
    put_outcome(outcome, answer, |answer, _, time| answer.put("time", time));
    Ok(())
}

fn along_trajectory(
    query: &Query,
    robot: &Robot,
    bodies: &Bodies<3>,
    warnings: &mut Vec<String>,
    answer: &mut Answer,
) -> Result<()> {
    query.trajectory.excludes(&query.to)?;
    let options = path_options(query)?;
    let path = query.trajectory.read(|given| {
        let read = match serde_json::from_str::<String>(given.get()) {
            Ok(file) => Waypoints::read(&bodies.files.resolve(file.as_ref()), robot, &options),
            Err(_) => Waypoints::from_json(given.get(), robot, &options),
        };
        read.map_err(json::Error::new)
    })?;
    let (checker, readings) = (checker(query, robot, bodies)?, path.readings());
    let mut found = (Outcome::Free, &readings[0]);
    for path in &readings {
        let outcome = checker.check_trajectory(&path.trajectory)?;
        if !outcome.is_free() {
            found = (outcome, path);
            break;
        }
    }
    let (outcome, path) = found;
    warnings.extend_from_slice(&path.warnings);
    put_outcome(outcome, answer, |answer, segment, fraction| {
        let moment = path.moment(segment, fraction);
        answer.put("time", moment.time.unwrap_or(path.trajectory.time(segment, fraction)));
        answer.put("segment", moment.segment);
        answer.put("fraction", moment.fraction);
    });
    Ok(())
}

fn path_options(query: &Query) -> Result<Options> {
    fn parsed<T: FromStr<Err = &'static str>>(key: &Key<String>) -> Result<Option<T>> {
        key.optional(|name| name.parse().map_err(json::Error::new))
    }
    let values = |key: &Key<Entries<f64>>| {
        key.value.iter().flat_map(|it| &it.entries).map(|(joint, value)| Fixed::new(joint, *value)).collect()
    };
    let mut options = Options::default();
    (options.start, options.fixed) = (values(&query.from), values(&query.fixed));
    (options.interpolation, options.wrap) =
        (parsed(&query.interpolation)?.unwrap_or_default(), parsed(&query.wrap)?);
    Ok(options)
}

/// `put_moment` gets the segment, and the time from 0 to 1 along it.
fn put_outcome(outcome: Outcome, answer: &mut Answer, put_moment: impl Fn(&mut Answer, usize, f64)) {
    answer.put("hit", !outcome.is_free());
    match outcome {
        Outcome::Free => {}
        Outcome::Contact(contact) => {
            put_moment(answer, contact.segment, contact.time);
            answer.put("between", [&*contact.between[0], &*contact.between[1]]);
            answer.put_points(contact.points);
            answer.put_vector("normal", contact.normal);
        }
        Outcome::Undecided { segment, time, .. } => {
            put_moment(answer, segment, time);
            answer.put("certain", false);
        }
    }
}

/// The configuration, with the named values in place of those it had.
fn configuration(
    named: &Entries<f64>,
    robot: &Robot,
    mut values: Vec<f64>,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    let mut found = Vec::new();
    for (name, value) in &named.entries {
        match robot.variable(name) {
            // A robot's published state often lists such joints too.
            Err(error @ Error::TakesNoValue { .. }) => found.push(error.to_string()),
            variable => values[variable?] = *value,
        }
    }
    found.extend(robot.limit_warnings(&values)?.iter().map(ToString::to_string));
    found.retain(|warning| !warnings.contains(warning));
    warnings.extend(found);
    Ok(values)
}

fn checker(query: &Query, robot: &Robot, bodies: &Bodies<3>) -> Result<Checker> {
    let mut checker = Checker::new(robot);
    let obstacles = query.obstacles.optional(|all| list(all, |body| bodies.build(body, &[])))?;
    for (number, body) in obstacles.into_iter().flatten().enumerate() {
        query.obstacles.check(checker.add_obstacle(&format!("obstacle:{number}"), body.shape, body.pose))?;
    }
    let allowed =
        query.allow.optional(|all| list(all, |pair| array(pair, "names", |name| Ok(name.clone()))))?;
    for [a, b] in allowed.into_iter().flatten() {
        query.allow.check(checker.allow(&a, &b))?;
    }
    checker.set_self_collision(query.self_collision.value != Some(false));
    query.clearance.optional(|clearance| Ok(checker.require_clearance(length(clearance)?)?))?;
    query.tolerance.optional(|tolerance| Ok(checker.set_tolerance(length(tolerance)?)?))?;
    if let Some(steps) = query.max_steps.optional(whole)? {
        checker.set_max_steps(steps);
    }
    Ok(checker)
}
