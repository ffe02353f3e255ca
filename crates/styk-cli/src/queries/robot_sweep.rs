//! Does a robot touch anything on its way from one configuration to another, or along a trajectory?

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use styk::Pose;
use styk_io::json::{self, Entries, Key, ListOr, Result, array, length, list, vector, whole};
use styk_io::path::{Fixed, Moving, Options, Waypoints, Wrap};
use styk_io::scene::{Bodies, Body, Files};
use styk_robot::{Checker, Contact, Error, JointKind, Outcome, Robot};

use super::Query;
use super::query::PairRule;
use crate::answer::Answer;

pub(super) const KEYS: &[&str] = &[
    "urdf",
    "srdf",
    "package_path",
    "xacro_args",
    "collada_unit",
    "gltf_up",
    "lock",
    "from_state",
    "to_state",
    "from",
    "to",
    "trajectory",
    "fixed",
    "interpolation",
    "wrap",
    "moving",
    "obstacles",
    "self_collision",
    "allow",
    "forbid",
    "resting",
    "attached",
    "all",
    "clearance",
    "self_clearance",
    "pair_clearances",
    "tolerance",
    "max_steps",
];

const SHORT_WAY: &str = "this answer is for continuous joints that go the short way round; as written, the motion is \
    free, and `wrap` says which is meant";

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let robot = robot(query, bodies.files)?;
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
    query.to_state.excludes(&query.fixed)?;
    query.moving.optional(|_| query.trajectory.get())?;
    query.to.excludes(&query.interpolation)?;
    query.to_state.excludes(&query.interpolation)?;
    check_free_bodies(query, robot)?;
    let zeros = vec![0.0; robot.variables().len()];
    let from = end(&query.from, &query.from_state, robot, zeros, warnings)?;
    let mut to = end(&query.to, &query.to_state, robot, from.clone(), warnings)?;
    let (mut checker, _) = checker(query, robot, bodies, warnings)?;
    let wrap = path_options(query)?.wrap.inspect(|&wrap| checker.set_wrap(wrap));
    let outcome = checker.first_contact(&from, &to)?;
    if let Outcome::Contact(Contact { short_way: true, .. }) | Outcome::Undecided { short_way: true, .. } =
        outcome
    {
        to = Wrap::short_end(robot.variables(), &from, &to).collect();
        warnings.extend(wrap.is_none().then(|| SHORT_WAY.into()));
    }
    put_outcome(&outcome, answer, |answer, _, time| answer.put("time", time));
    let at = |_, time: f64| from.iter().zip(&to).map(|(from, to)| from + (to - from) * time).collect();
    put_pairs(query, &checker, outcome, answer, at)
}

/// The values of MJCF's free joint are its body's pose in the world, so 0 is not where the file puts it.
fn check_free_bodies(query: &Query, robot: &Robot) -> Result<()> {
    let description = robot.description();
    if !description.links.iter().any(|link| link.is_world) {
        return Ok(());
    }
    let state = query.from_state.optional(|name| Ok(robot.state(name)?))?.unwrap_or_default();
    let named = query.from.value.iter().flat_map(|it| &it.entries).map(|(name, _)| name.as_str());
    let given = BTreeSet::from_iter(named.chain(state.iter().map(|&(name, _)| name)));
    let free = description.joints.iter().filter(|joint| joint.kind == JointKind::Floating);
    let mut names = free.flat_map(|it| it.kind.values().iter().map(|(suffix, _)| it.name.clone() + suffix));
    match names.find(|name| robot.variable(name).is_ok() && !given.contains(name.as_str())) {
        Some(name) => Err(json::Error::new(format!(
            "no value is given for `{name}`: a free body needs its pose in `from`, `from_state` or `lock`"
        ))),
        None => Ok(()),
    }
}

fn along_trajectory(
    query: &Query,
    robot: &Robot,
    bodies: &Bodies<3>,
    warnings: &mut Vec<String>,
    answer: &mut Answer,
) -> Result<()> {
    query.trajectory.excludes(&query.to)?;
    [&query.from_state, &query.to_state].into_iter().try_for_each(|key| query.trajectory.excludes(key))?;
    let options = path_options(query)?;
    let path = query.trajectory.read(|given| Waypoints::from_value(given, bodies.files, robot, &options))?;
    let (checker, moving) = checker(query, &path.robot, bodies, warnings)?;
    let readings = query.trajectory.check(moving.readings(path).map_err(json::Error::new))?;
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
    put_outcome(&outcome, answer, |answer, segment, fraction| {
        let moment = path.moment(segment, fraction);
        answer.put("time", moment.time.unwrap_or(path.trajectory.time(segment, fraction)));
        answer.put("segment", moment.segment);
        answer.put("fraction", moment.fraction);
    });
    if let Some(time) = path.unchecked_before {
        answer.put("unchecked_before", time);
    }
    put_pairs(query, &checker, outcome, answer, |segment, time| path.trajectory.configuration(segment, time))
}

fn path_options(query: &Query) -> Result<Options> {
    fn parsed<T: FromStr<Err = &'static str>>(key: &Key<String>) -> Result<Option<T>> {
        key.optional(|name| name.parse().map_err(json::Error::new))
    }
    let mut options = Options::default();
    (options.start, options.fixed) = (Fixed::all(&query.from), Fixed::all(&query.fixed));
    (options.interpolation, options.wrap) =
        (parsed(&query.interpolation)?.unwrap_or_default(), parsed(&query.wrap)?);
    Ok(options)
}

/// `put_moment` gets the segment, and the time from 0 to 1 along it.
fn put_outcome(outcome: &Outcome, answer: &mut Answer, put_moment: impl Fn(&mut Answer, usize, f64)) {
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
            put_moment(answer, *segment, *time);
            answer.put("certain", false);
        }
    }
}

/// All pairs that collide at a contact, if they are asked for. `at` gives the configuration of a segment and a time.
fn put_pairs(
    query: &Query,
    checker: &Checker,
    outcome: Outcome,
    answer: &mut Answer,
    at: impl Fn(usize, f64) -> Vec<f64>,
) -> Result<()> {
    if let (Some(true), Outcome::Contact(contact)) = (query.all.value, outcome) {
        let others = checker.colliding_pairs(&at(contact.segment, contact.time))?;
        let pairs = BTreeSet::from_iter(others.into_iter().chain([contact.between]));
        answer.put("pairs", Vec::from_iter(pairs.iter().map(|[a, b]| [&**a, &**b])));
    }
    Ok(())
}

/// The robot is on its virtual joint if the query gives that a value.
fn robot(query: &Query, files: &Files) -> Result<Robot> {
    let packages = match &query.package_path.value {
        Some(ListOr::List(folders)) => folders.as_slice(),
        Some(ListOr::One(folder)) => std::slice::from_ref(folder),
        None => &[],
    };
    let urdf = files.robot_files(query.urdf.get()?, query.srdf.value.as_deref(), packages);
    let robot = files.robot(urdf, &query.xacro_args, [&query.collada_unit, &query.gltf_up], &query.lock)?;
    let mut named = [&query.from, &query.to].into_iter().flat_map(|it| &it.value).flat_map(|it| &it.entries);
    let states = [&query.from_state, &query.to_state].into_iter().flat_map(|it| &it.value);
    if named.any(|(name, _)| robot.is_virtual(name)) {
        return Ok(robot.on_virtual_joint()?);
    }
    Ok(robot.for_states(states.map(String::as_str))?)
}

/// One end of the motion: `values`, then those of the named state, then those that are given.
fn end(
    named: &Key<Entries<f64>>,
    state: &Key<String>,
    robot: &Robot,
    mut values: Vec<f64>,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    for (name, value) in state.optional(|name| Ok(robot.state(name)?))?.into_iter().flatten() {
        values[robot.variable(name)?] = value;
    }
    match (&named.value, &state.value) {
        (None, Some(_)) => configuration(&[], robot, values, warnings),
        _ => named.read(|named| configuration(&named.entries, robot, values, warnings)),
    }
}

/// The configuration, with the named values in place of those it had.
fn configuration(
    named: &[(String, f64)],
    robot: &Robot,
    mut values: Vec<f64>,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    let mut found = Vec::new();
    for (name, value) in named {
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

fn checker(
    query: &Query,
    robot: &Robot,
    bodies: &Bodies<3>,
    warnings: &mut Vec<String>,
) -> Result<(Checker, Moving)> {
    let (mut checker, mut obstacles, mut loads) = (Checker::new(robot), Vec::new(), 0);
    query.obstacles.optional(|all| {
        list(all, |body| {
            obstacles.push(format!("obstacle:{}", obstacles.len()));
            add_obstacle(&mut checker, &obstacles[obstacles.len() - 1], body, bodies)
        })
    })?;
    query.attached.optional(|all| {
        list(all, |body| {
            let (name, placed) = (format!("attached:{loads}"), bodies.build(body, &["link"])?);
            loads += 1;
            body.link.read(|link| checker.attach(&name, link, placed.shape, placed.pose))
        })
    })?;
    let objects = Vec::from_iter(obstacles.into_iter().chain((0..loads).map(|at| format!("attached:{at}"))));
    warnings.extend(checker.obstacle_warning(objects.iter().map(String::as_str)).map(|it| it.to_string()));
    let moving = add_moving(&mut checker, query, bodies)?;
    warnings.extend_from_slice(&moving.warnings);
    add_rules(&mut checker, query)?;
    checker.set_self_collision(query.self_collision.value != Some(false));
    query.clearance.optional(|clearance| Ok(checker.require_clearance(length(clearance)?)?))?;
    query.self_clearance.optional(|clearance| Ok(checker.require_self_clearance(length(clearance)?)?))?;
    query.tolerance.optional(|tolerance| Ok(checker.set_tolerance(length(tolerance)?)?))?;
    if let Some(steps) = query.max_steps.optional(whole)? {
        checker.set_max_steps(steps);
    }
    Ok((checker, moving))
}

fn add_moving(checker: &mut Checker, query: &Query, bodies: &Bodies<3>) -> Result<Moving> {
    let obstacle = |name: &str| {
        let number: usize = name.strip_prefix("obstacle:")?.parse().ok()?;
        let placed = bodies.build(query.obstacles.value.as_ref()?.get(number)?, &[]).ok()?;
        Some((placed.shape, placed.pose))
    };
    let options = path_options(query)?;
    let moving =
        query.moving.optional(|it| Moving::from_json(it.get(), bodies.files, &options, checker, &obstacle));
    Ok(moving?.unwrap_or_default())
}

fn add_obstacle(checker: &mut Checker, name: &str, body: &Body, bodies: &Bodies<3>) -> Result<()> {
    match bodies.build_unless_empty(body, &[])? {
        Some(placed) => checker.add_obstacle(name, placed.shape, placed.pose)?,
        None => checker.set_points(name, &[], 0.0, Pose::IDENTITY)?,
    }
    Ok(())
}

/// Of several rules for a pair, the stricter comes later and so wins.
fn add_rules(checker: &mut Checker, query: &Query) -> Result<()> {
    let names = |pair: &Vec<String>| array::<_, _, 2>(pair, "names", |name| Ok(name.clone()));
    let between =
        |rule: &PairRule, key| rule.allow_keys(&[&["between", key]]).and_then(|()| rule.between.read(names));
    query
        .allow
        .optional(|all| list(all, |pair| names(pair).and_then(|[a, b]| Ok(checker.allow(&a, &b)?))))?;
    let sorted = |a: &String, b: &String| [a.min(b).clone(), a.max(b).clone()];
    let (mut sinks, mut gaps) = (BTreeMap::new(), BTreeMap::new());
    query.resting.optional(|all| {
        list(all, |rule| {
            let [a, b] = between(rule, "sink")?;
            let sink: [f64; 3] = rule.sink.read(vector::<3>)?;
            let depth = |sink: &[f64; 3]| sink.iter().map(|it| it * it).sum::<f64>();
            let least = sinks.entry(sorted(&a, &b)).or_insert(sink);
            if depth(&sink) < depth(least) {
                *least = sink;
            }
            Ok(checker.allow_resting(&a, &b, *least)?)
        })
    })?;
    query
        .forbid
        .optional(|all| list(all, |pair| names(pair).and_then(|[a, b]| Ok(checker.forbid(&a, &b)?))))?;
    query.pair_clearances.optional(|all| {
        list(all, |rule| {
            let [a, b] = between(rule, "clearance")?;
            let gap: f64 = rule.clearance.read(length)?;
            let greatest = gaps.entry(sorted(&a, &b)).or_insert(gap);
            *greatest = gap.max(*greatest);
            Ok(checker.require_pair_clearance(&a, &b, *greatest)?)
        })
    })?;
    Ok(())
}
