//! Bumps, dents and crowns of a free-form face that are too low for its triangles to show.
//!
//! The surface is sampled along a grid that follows its knots. Each line of the grid is cut at its inflections, and the
//! *relief* of an arc is its height over its chord.

use glam::DVec3;
use stepmesh::internals::Surface;

/// The fewest and the most steps of the grid, each way. A knot span gets up to four.
const FEWEST_STEPS: usize = 16;
const MOST_STEPS: usize = 256;

/// As shares of the usual deflection: a relief below the first is no more than a touch, and one above the second shows.
const LOWEST: f64 = 5e-3;
const HIGHEST: f64 = 2.0;

/// A bend below this share of the lowest relief is none.
const STRAIGHT: f64 = 1e-3;

/// A relief gets a deflection of this share of itself. It is not worth one of more than half.
const SHARE_OF_RELIEF: f64 = 1.0 / 16.0;

/// About the most triangles that a face gets for its relief.
const MOST_TRIANGLES: f64 = 8192.0;

#[derive(Clone, Copy)]
struct Sample {
    point: DVec3,
    normal: DVec3,
}

impl Sample {
    fn height_over(&self, from: DVec3, to: DVec3) -> f64 {
        let along = (to - from).normalize_or_zero();
        self.normal.dot((self.point - from).reject_from_normalized(along))
    }
}

/// At most `usual`. `bounds` is the box of the face's edges.
pub(super) fn deflection(surface: &Surface, (low, high): (DVec3, DVec3), usual: f64) -> f64 {
    let (ranges, breaks) = (surface.param_bounds(), surface.breaks());
    let [us, vs] = [0, 1].map(|way| stations(ranges[way], &breaks[way]));
    let sample = |u: f64, v: f64| {
        let (point, along_u, along_v) = surface.derivs(u, v);
        Sample { point: point.into(), normal: DVec3::from(along_u).cross(along_v.into()).normalize_or_zero() }
    };
    let rows = Vec::from_iter(us.iter().map(|&u| Vec::from_iter(vs.iter().map(|&v| sample(u, v)))));
    let columns = Vec::from_iter((0..vs.len()).map(|at| Vec::from_iter(rows.iter().map(|row| row[at]))));
    // A surface may reach far beyond its face. One that is swept without end is sampled across its sweep only.
    let (middle, reach) = (low.midpoint(high), low.distance(high));
    let is_endless = us.len().min(vs.len()) == 1;
    let is_near = |sample: &Sample| is_endless || sample.point.distance(middle) <= reach;
    let summits = [&rows, &columns].into_iter().flat_map(|lines| summits(lines, STRAIGHT * LOWEST * usual));
    let hidden =
        summits.filter(|(at, relief)| is_near(at) && (LOWEST * usual..HIGHEST * usual).contains(relief));
    let reliefs = Vec::from_iter(hidden.map(|it| it.1));
    if reliefs.is_empty() {
        return usual;
    }
    let finest = demand([&rows, &columns], reach, is_near) / MOST_TRIANGLES;
    let worthwhile = reliefs.into_iter().filter(|&relief| finest <= 0.5 * relief);
    worthwhile.map(|relief| finest.max(SHARE_OF_RELIEF * relief)).fold(usual, f64::min)
}

fn stations((start, end): (f64, f64), breaks: &[f64]) -> Vec<f64> {
    if (end - start).abs() > 1e100 {
        return vec![0.0];
    }
    let inner = breaks.iter().copied().step_by(breaks.len() / MOST_STEPS + 1);
    let knots = Vec::from_iter([start].into_iter().chain(inner).chain([end]));
    let spans = knots.len() - 1;
    let steps = (MOST_STEPS / spans).clamp(1, 4).max(FEWEST_STEPS.div_ceil(spans));
    let within = |span: &[f64]| {
        let [from, to] = [span[0], span[1]];
        (0..steps).map(move |step| from + (to - from) * step as f64 / steps as f64)
    };
    knots.windows(2).flat_map(within).chain([end]).collect()
}

/// The height of each inner sample over the chord of its neighbours.
fn bends(line: &[Sample]) -> impl Iterator<Item = f64> {
    line.windows(3).map(|it| it[1].height_over(it[0].point, it[2].point))
}

/// The top and the relief of each arc that is no lower than those beside it.
fn summits(lines: &[Vec<Sample>], straight: f64) -> Vec<(Sample, f64)> {
    let (mut arcs, mut reliefs) = (Vec::new(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        let signs =
            Vec::from_iter(bends(line).map(|bend| i8::from(bend > straight) - i8::from(bend < -straight)));
        let (mut own, mut first) = (vec![0.0; line.len()], 1);
        for run in signs.chunk_by(|a, b| a == b) {
            let (span, from, to) =
                (first..first + run.len(), line[first - 1].point, line[first + run.len()].point);
            let heights = span.clone().map(|at| (at, line[at].height_over(from, to).abs()));
            if let Some((top, relief)) = heights.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| run[0] != 0) {
                own[span].fill(relief);
                arcs.push((number, top, relief));
            }
            first += run.len();
        }
        reliefs.push(own);
    }
    let is_summit = |&(number, top, relief): &(usize, usize, f64)| {
        reliefs[number.saturating_sub(1)..lines.len().min(number + 2)].iter().all(|own| own[top] <= relief)
    };
    arcs.into_iter().filter(is_summit).map(|(number, top, relief)| (lines[number][top], relief)).collect()
}

/// About the number of triangles times their deflection: half the integral of the curvature over the area. `reach` is
/// the width of a grid of one line.
fn demand(grids: [&[Vec<Sample>]; 2], reach: f64, is_near: impl Fn(&Sample) -> bool) -> f64 {
    let mut sum = 0.0;
    for lines in grids {
        for (number, line) in lines.iter().enumerate() {
            let beside = &lines[if number == 0 { lines.len().min(2) - 1 } else { number - 1 }];
            for (at, bend) in (1..).zip(bends(line)).filter(|it| is_near(&line[it.0])) {
                let step = 0.5 * line[at - 1].point.distance(line[at + 1].point);
                let width = if lines.len() == 1 { reach } else { line[at].point.distance(beside[at].point) };
                sum += if step > 0.0 { bend.abs() * width / step } else { 0.0 };
            }
        }
    }
    sum
}
