//! From the table of a path file to the trajectory that it means.

use styk_robot::{Robot, Trajectory};

use super::base::Base;
use super::columns::{Columns, Role};
use super::file::heading::{is_alike, split_unit};
use super::file::{Curve, TIME_FROM_START, Table};
use super::interpolation::{State, clock, long_step, unwrap};
use super::{Fixed, Interpolation, Options, Waypoints, Wrap, warnings};
use crate::{Error, Result};

/// The rows of a table, in the robot's variables.
#[derive(Clone)]
struct Rows {
    states: Vec<State>,
    places: Vec<String>,
    times: Option<Vec<f64>>,
    unchecked_before: Option<f64>,
}

/// `in_file` makes the error for a fault of the file.
pub(super) fn waypoints(
    table: &Table,
    robot: &Robot,
    options: &Options,
    in_file: &dyn Fn(String) -> Error,
) -> Result<Waypoints> {
    let robot = &on_its_base(table, robot, options).map_err(Error::invalid)?;
    let columns = Columns::new(table, robot, options.degrees).map_err(in_file)?;
    let bases = table.multi_dof.iter().map(|joint| Base::new(joint, robot));
    let bases = bases.collect::<Result<Vec<_>, _>>().map_err(in_file)?;
    let (held, start) = held_and_start(columns.given(), &bases, robot, options)?;
    let mut rows = Rows::new(table, &columns, robot, &held).map_err(in_file)?;
    let mut notes = Vec::from_iter(columns.others(table).filter_map(|(role, values)| match role {
        Role::Dependent(joint) => {
            warnings::about_dependent(&rows.states, &rows.places, robot, joint, &values)
        }
        _ => None,
    }));
    let path = match &table.curve {
        Curve::Waypoints => {
            match start {
                Some(start) => rows.start_from(start).map_err(in_file)?,
                None => notes.extend(rows.missing_start(table)),
            }
            rows.wrapped(&bases, robot, options)
        }
        _ if start.is_some() || options.interpolation != Interpolation::Ros => {
            Err("it gives its whole curve, so --start and --interpolation do not apply".into())
        }
        Curve::Polynomials { times } => of_curve(Trajectory::from_polynomials(times, &rows.pieces()), robot),
        Curve::BSpline { degree, knots } => {
            let points = Vec::from_iter(rows.states.iter().map(|state| &state[0]));
            of_curve(Trajectory::from_b_spline(*degree, knots, &points), robot)
        }
    };
    let mut path = path.map_err(in_file)?;
    path.wrapped.iter_mut().for_each(|other| other.warnings.extend_from_slice(&notes));
    path.warnings.extend(notes);
    path.stamp = table.stamp;
    Ok(path)
}

/// The robot, on its virtual joint if anything names that.
fn on_its_base(table: &Table, robot: &Robot, options: &Options) -> styk_robot::Result<Robot> {
    let in_file =
        table.headings.iter().chain(table.multi_dof.iter().map(|joint| &joint.name)).map(String::as_str);
    let given = options.fixed.iter().chain(&options.start).map(Fixed::joint);
    let mut names = in_file.chain(given.clone());
    if names.any(|name| robot.is_virtual(name)) { robot.on_virtual_joint() } else { robot.for_states(given) }
}

type Values = Vec<Option<f64>>;

/// The values of the variables that the file lacks, and the configuration at time 0 if there is one.
fn held_and_start(
    mut is_in_file: Vec<bool>,
    bases: &[Base],
    robot: &Robot,
    options: &Options,
) -> Result<(Values, Option<Vec<f64>>)> {
    for at in bases.iter().flat_map(|base| base.variables.clone()) {
        if std::mem::replace(&mut is_in_file[at], true) || !options.start.is_empty() {
            let name = &robot.variables()[at].name;
            return Err(Error::invalid(format_args!(
                "`{name}` has transforms, so it takes no other values; put its start in the file, as a point at time 0"
            )));
        }
    }
    let fixed = Fixed::resolve("--fixed", &options.fixed, robot, &is_in_file, options.degrees)?;
    let start = Fixed::resolve("--start", &options.start, robot, &vec![false; fixed.len()], options.degrees)?;
    // A base's own trajectory replaces its zeros.
    let held = Vec::from_iter(
        (0..fixed.len()).map(|at| if is_in_file[at] { Some(0.0) } else { fixed[at].or(start[at]) }),
    );
    if options.start.is_empty() {
        return Ok((held, None));
    }
    let value = |at: usize| if is_in_file[at] { start[at] } else { held[at] };
    let named = robot.variables().iter().enumerate().filter_map(|(at, it)| Some((&*it.name, value(at)?)));
    let start =
        robot.configuration(named).map_err(|error| Error::invalid(format_args!("--start: {error}")))?;
    Ok((held, Some(start)))
}

impl Rows {
    fn new(table: &Table, columns: &Columns, robot: &Robot, held: &[Option<f64>]) -> Result<Self, String> {
        let states =
            table.rows.iter().map(|row| columns.state(row, robot, held)).collect::<Result<_, _>>()?;
        let places = Vec::from_iter(table.rows.iter().map(|row| row.place.clone()));
        let times = columns.others(table).find(|(role, _)| *role == Role::Time).map(|(_, times)| times);
        match times.as_ref().and_then(|times| times.windows(2).position(|pair| pair[1] < pair[0])) {
            Some(at) => Err(format!("{}: the time goes back; put the rows in order", places[at + 1])),
            None => Ok(Self { states, places, times, unchecked_before: None }),
        }
    }

    /// The robot is at rest there at time 0.
    fn start_from(&mut self, start: Vec<f64>) -> Result<(), String> {
        if let Some(times) = &mut self.times {
            if times[0] <= 0.0 {
                return Err(format!(
                    "{} is not later than time 0, so --start does not apply",
                    self.places[0]
                ));
            }
            times.insert(0, 0.0);
        }
        let mut state = vec![vec![0.0; start.len()]; self.states[0].len()];
        state[0] = start;
        self.states.insert(0, state);
        self.places.insert(0, "the start".into());
        Ok(())
    }

    fn missing_start(&mut self, table: &Table) -> Option<String> {
        let first = self.times.as_ref()?[0];
        let is_from_start = |heading: &String| is_alike(split_unit(heading).0, TIME_FROM_START);
        (first > 0.0 && table.headings.iter().any(is_from_start)).then(|| {
            self.unchecked_before = Some(first);
            format!(
                "{} is at {first} s, so a controller first moves there from where the robot is. That move is not \
                 checked: it needs a start, as in --start JOINT=VALUE",
                self.places[0]
            )
        })
    }

    /// By piece, variable and power.
    fn pieces(&self) -> Vec<Vec<Vec<f64>>> {
        let terms = |state: &State, at: usize| state.iter().map(|of_power| of_power[at]).collect();
        self.states.iter().map(|state| (0..state[0].len()).map(|at| terms(state, at)).collect()).collect()
    }

    /// Unless the options settle it, a continuous joint that may wrap gives several readings.
    fn wrapped(self, bases: &[Base], robot: &Robot, options: &Options) -> Result<Waypoints, String> {
        let continuous = robot.variables().iter().enumerate().filter(|(_, it)| it.is_continuous());
        let long =
            Vec::from_iter(continuous.filter_map(|(at, it)| Some((at, it, long_step(&self.states, at)?))));
        let Some(&(variable, joint, row)) = long.first().filter(|_| options.wrap != Some(Wrap::Never)) else {
            return self.path(bases, robot, options);
        };
        let mut short_way = self.clone();
        long.iter().for_each(|&(at, ..)| unwrap(short_way.states.iter_mut(), at));
        if options.wrap.is_some() {
            return short_way.path(bases, robot, options);
        }
        let mut others = vec![(short_way, "the short way round")];
        // ROS's controller wraps only its move from the start.
        if !options.start.is_empty() && long.iter().any(|&(.., row)| row == 1) {
            let mut short_start = self.clone();
            long.iter().for_each(|&(at, ..)| unwrap(short_start.states[..2].iter_mut().rev(), at));
            others.insert(0, (short_start, "the short way round from the start"));
        }
        let [from, to] = [row - 1, row].map(|row| self.states[row][0][variable]);
        let warning = format!(
            "{}: joint `{}` goes from {from} to {to}, so the path is checked both as written and the short way \
             round; --wrap never or --wrap short says which is meant",
            self.places[row], joint.name
        );
        let mut written = self.path(bases, robot, options)?;
        for (rows, way) in others {
            let mut other = rows.path(bases, robot, options)?;
            other.warnings.extend([warning.clone(), format!("this verdict is for {way}")]);
            written.wrapped.push(other);
        }
        written.warnings.push(warning);
        Ok(written)
    }

    fn path(self, bases: &[Base], robot: &Robot, options: &Options) -> Result<Waypoints, String> {
        let Self { states, places, times, unchecked_before } = self;
        let (clock, interpolation) = (clock(times.as_deref(), states.len()), options.interpolation);
        let mut trajectory = interpolation.through(&states, times.as_deref(), &places)?;
        let mut configurations = Vec::from_iter(states.into_iter().map(|mut state| state.swap_remove(0)));
        for base in bases {
            let own = base.trajectory(interpolation, times.as_deref(), &places)?;
            for (configuration, &time) in configurations.iter_mut().zip(&clock) {
                configuration[base.variables.clone()].copy_from_slice(&own.at(time));
            }
            trajectory = trajectory.with_values(base.variables.start, &own);
        }
        if interpolation == Interpolation::Ros {
            for (ends, place) in configurations.windows(2).zip(&places[1..]) {
                robot.check_drives(&ends[0], &ends[1]).map_err(|error| format!("{place}: {error}"))?;
            }
        }
        let path = Waypoints {
            robot: robot.clone(),
            configurations,
            places,
            times,
            trajectory,
            clock,
            unchecked_before,
            stamp: None,
            warnings: Vec::new(),
            wrapped: Vec::new(),
        };
        Ok(Waypoints { warnings: warnings::about_limits(&path, robot), ..path })
    }
}

fn of_curve(trajectory: styk_robot::Result<Trajectory>, robot: &Robot) -> Result<Waypoints, String> {
    let trajectory = trajectory.map_err(|error| error.to_string())?;
    let clock = trajectory.times().to_vec();
    let path = Waypoints {
        robot: robot.clone(),
        configurations: clock.iter().map(|&time| trajectory.at(time)).collect(),
        places: clock.iter().map(|time| format!("time {time}")).collect(),
        times: Some(clock.clone()),
        trajectory,
        clock,
        unchecked_before: None,
        stamp: None,
        warnings: Vec::new(),
        wrapped: Vec::new(),
    };
    Ok(Waypoints { warnings: warnings::about_limits(&path, robot), ..path })
}
