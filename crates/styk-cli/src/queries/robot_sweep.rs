//! Does a robot touch anything on its way from one configuration to another?

use styk_io::json::{Entries, ListOr, Result, array, length, list, whole};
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
    let zeros = vec![0.0; robot.variables().len()];
    let from = query.from.read(|named| configuration(named, &robot, zeros, &mut warnings))?;
    let to = query.to.read(|named| configuration(named, &robot, from.clone(), &mut warnings))?;
    let outcome = checker(query, &robot, &bodies.only_in_space()?)?.first_contact(&from, &to)?;
    answer.put("hit", !outcome.is_free());
    match outcome {
        Outcome::Free => {}
        Outcome::Contact(contact) => {
            answer.put("time", contact.time);
            answer.put("between", [&*contact.between[0], &*contact.between[1]]);
            answer.put_points(contact.points);
            answer.put_vector("normal", contact.normal);
        }
        Outcome::Undecided { time, .. } => {
            answer.put("time", time);
            answer.put("certain", false);
        }
    }
    if !warnings.is_empty() {
        answer.put("warnings", warnings);
    }
    Ok(())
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
