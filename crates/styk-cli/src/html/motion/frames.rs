//! The moments of a path that its page can show.

use rayon::prelude::*;
use styk::Pose;
use styk_io::path::Report;
use styk_robot::Clearance;

use crate::error::{Error, Result};

/// About one for each two pixels of the plot.
const MOST_STEPS: usize = 400;

/// A robot of many links gets fewer steps, so that the page holds about this many poses.
const MOST_POSES: usize = 20_000;

pub struct Frame {
    pub segment: usize,
    pub fraction: f64,
    /// Its place on the plot's axis.
    pub along: f64,
    pub configuration: Vec<f64>,
    pub poses: Vec<Pose>,
    pub nearest: Option<Clearance>,
}

/// The times of the waypoints, if each has its own. Otherwise the axis counts waypoints.
pub fn distinct_times(report: &Report) -> Option<&[f64]> {
    let is_distinct = |times: &&[f64]| times.is_sorted_by(|a, b| a < b && (b - times[0]).is_finite());
    report.path.times.as_deref().filter(is_distinct)
}

/// Even steps, the waypoints if there are no more of them than of steps, and the moment of the verdict.
pub fn frames(report: &Report, moving_parts: usize) -> Result<Vec<Frame>> {
    let path = &report.path;
    let counted = || (1..=path.configurations.len()).map(|number| number as f64).collect();
    let axis: Vec<f64> = distinct_times(report).map_or_else(counted, <[f64]>::to_vec);
    let (start, end) = (axis[0], axis[axis.len() - 1]);
    let steps = if start < end { (MOST_POSES / moving_parts.max(1)).clamp(2, MOST_STEPS) } else { 0 };
    let span = |segment: usize| path.ends(segment).map(|end| axis[end]);
    let step = |step: usize| {
        let along = start + (end - start) * ((step + 1) as f64 / steps as f64);
        let segment = (axis.partition_point(|&it| it <= along) - 1).min(path.segments() - 1);
        let [from, to] = span(segment);
        (segment, ((along - from) / (to - from)).min(1.0))
    };
    let waypoints = if path.segments() <= steps { path.segments() } else { 1 };
    let waypoints = (0..waypoints).map(|segment| (segment, 0.0));
    let mut moments = Vec::from_iter((0..steps).map(step).chain(waypoints).chain(report.verdict.moment()));
    moments.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    moments.dedup();
    let frame = |&(segment, fraction): &(usize, f64)| {
        let ([from, to], configuration) = (span(segment), path.configuration(segment, fraction));
        let poses = report.robot.link_poses(&configuration).map_err(Error::new)?;
        let mut nearest = report.checker.clearance(&configuration).map_err(Error::new)?;
        // Several pairs can be equally near, and the page must show the one that the verdict names.
        let event = report.verdict.event().filter(|it| (it.segment, it.fraction) == (segment, fraction));
        if let Some((nearest, event)) = nearest.as_mut().zip(event) {
            (nearest.between, nearest.points, nearest.distance) =
                (event.between.clone(), event.points, event.distance);
        }
        Ok(Frame { segment, fraction, along: from + (to - from) * fraction, configuration, poses, nearest })
    };
    moments.par_iter().map(frame).collect()
}
