//! The moments of a path that its page can show.

use rayon::prelude::*;
use styk::Pose;
use styk_io::path::{Moment, Report};
use styk_robot::Clearance;

use crate::error::{Error, Result};
use crate::path_text::epoch;

/// The even steps: about one for each two pixels of the plot.
const MOST_STEPS: usize = 400;

/// A robot of many links gets fewer steps, so that the page holds about this many poses.
const MOST_POSES: usize = 20_000;

/// For a plot that is zoomed, there are more frames on each side of an event, each this much nearer than the last,
const CLOSER: f64 = 0.9;
/// up to this share of the steps.
const CLOSE_SHARE: usize = 6;

/// The first of those is so many steps away.
const CLOSE_STEPS: f64 = 10.0;

/// A segment of the trajectory, and a fraction of it.
type Place = (usize, f64);

pub struct Frame {
    pub place: Place,
    pub moment: Moment,
    /// Its place on the plot's axis: seconds, or the number of a waypoint.
    pub along: f64,
    pub configuration: Vec<f64>,
    pub poses: Vec<Pose>,
    pub nearest: Option<Clearance>,
    /// The clearance that the nearest pair must keep.
    pub required: Option<f64>,
}

pub fn frames(report: &Report, moving_parts: usize) -> Result<Vec<Frame>> {
    let steps = (MOST_POSES / moving_parts.max(1)).clamp(2, MOST_STEPS);
    let origin = if report.path.is_timed() { epoch(report).unwrap_or(0.0) } else { -1.0 };
    places(report, steps).par_iter().map(|&place| frame(report, place, origin)).collect()
}

/// Even steps, the waypoints if there are no more of them than of steps, and the events with closer steps round them.
fn places(report: &Report, steps: usize) -> Vec<Place> {
    // Counted from the start, since times since 1970 are too coarse for close steps.
    let times = report.path.trajectory.times();
    let times = Vec::from_iter(times.iter().map(|time| time - times[0]));
    let (last, end) = (times.len() - 2, times[times.len() - 1]);
    let place = |time: f64| {
        let segment = times[1..=last].partition_point(|&start| start <= time);
        (segment, ((time - times[segment]) / (times[segment + 1] - times[segment])).clamp(0.0, 1.0))
    };
    let least = report.least.as_ref().map(|event| (event.segment, event.fraction));
    let events = Vec::from_iter(report.verdict.moment().into_iter().chain(least));
    let mut places = [&events[..], &[(0, 0.0)]].concat();
    if end > 0.0 {
        places.extend((1..=steps).map(|step| place(end * (step as f64 / steps as f64))));
        for (segment, fraction) in events {
            let time = times[segment] + fraction * (times[segment + 1] - times[segment]);
            let offsets =
                (0..steps / CLOSE_SHARE).map(|at| CLOSE_STEPS * end / steps as f64 * CLOSER.powi(at as i32));
            places.extend(offsets.flat_map(|offset| [time - offset, time + offset]).map(place));
        }
    }
    if report.path.segments() <= steps {
        let is_waypoint = |&(segment, _): &Place| {
            let moment = report.path.moment(segment, 0.0);
            moment.fraction == 0.0 && moment.segment > 0
        };
        places.extend((0..=last).map(|segment| (segment, 0.0)).filter(is_waypoint));
    }
    places.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    places.dedup();
    places
}

fn frame(report: &Report, place @ (segment, fraction): Place, origin: f64) -> Result<Frame> {
    let trajectory = &report.path.trajectory;
    let configuration = trajectory.configuration(segment, fraction);
    let (own, others) = configuration.split_at(report.robot.variables().len());
    let mut poses = report.robot.link_poses(own).map_err(Error::new)?;
    poses.extend(report.obstacles.moving.poses(others).map_err(Error::new)?);
    let mut nearest = report.checker.clearance(&configuration).map_err(Error::new)?;
    // Several pairs can be equally near, and the page must show the one that the report names.
    let mut events = report.verdict.event().into_iter().chain(&report.least);
    if let Some((nearest, event)) = nearest.as_mut().zip(events.find(|it| (it.segment, it.fraction) == place))
    {
        (nearest.between, nearest.points, nearest.distance) =
            (event.between.clone(), event.points, event.distance);
    }
    let [from, to] = [segment, segment + 1].map(|at| trajectory.times()[at] - origin);
    let (moment, along) = (report.path.moment(segment, fraction), from + (to - from) * fraction);
    let required =
        nearest.as_ref().map(|it| report.checker.required_clearance(&it.between[0], &it.between[1]));
    let required = required.transpose().map_err(Error::new)?;
    Ok(Frame { place, moment, along, configuration, poses, nearest, required })
}
