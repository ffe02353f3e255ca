//! Trajectories from polynomial pieces and from B-splines.

use super::polynomial::Terms;
use super::{MAX_DEGREE, Polynomial, Trajectory, check_length, clock, fault};
use crate::Result;
use crate::error::check_values;

/// A jump of up to so many radians or metres between two pieces is taken for the rounding of their coefficients.
const LONGEST_JUMP: f64 = 1e-5;

impl Trajectory {
    /// From a piece between each time and the next. `pieces[piece][variable]` has the coefficients of 1, τ, τ² and
    /// so on, where τ is the time since the piece began.
    ///
    /// Each piece must start within 1e-5 of where the last one ends. The proof covers such a jump.
    pub fn from_polynomials(times: &[f64], pieces: &[Vec<Vec<f64>>]) -> Result<Self> {
        let width = pieces.first().ok_or(crate::Error::EmptyPath)?.len();
        check_length("times, one more than there are pieces", times.len(), pieces.len() + 1)?;
        let (times, mut polynomials) = (clock("time", times.iter().copied())?, Vec::new());
        for (index, (piece, ends)) in pieces.iter().zip(times.windows(2)).enumerate() {
            let in_piece = |error: crate::Error| error.at("piece", index);
            check_length("polynomials", piece.len(), width).map_err(in_piece)?;
            for coefficients in piece {
                polynomials.push(in_fraction(coefficients, ends[1] - ends[0]).map_err(in_piece)?);
            }
        }
        Self::of_polynomials(times, width, polynomials)?.bridged()
    }

    /// From a B-spline whose knots are times, with as many knots as control points plus `degree` + 1.
    ///
    /// It runs from `knots[degree]` to `knots[control_points.len()]`, as SciPy's `BSpline` does.
    pub fn from_b_spline(degree: usize, knots: &[f64], control_points: &[impl AsRef<[f64]>]) -> Result<Self> {
        let (points, count) =
            (Vec::from_iter(control_points.iter().map(AsRef::as_ref)), control_points.len());
        check_degree(degree)?;
        check_length("knots, the control points plus the degree plus 1", knots.len(), count + degree + 1)?;
        if !knots.iter().all(|knot| (4.0 * knot).is_finite()) || !knots.is_sorted() {
            return Err(fault("the knots must be finite, and never decrease"));
        }
        let spans = Vec::from_iter((degree..count).filter(|&span| knots[span] < knots[span + 1]));
        if spans.is_empty() {
            return Err(fault("the B-spline has no duration; it needs more control points than its degree"));
        }
        let width = points[0].len();
        for (index, point) in points.iter().enumerate() {
            let checked = check_length("values", point.len(), width).and(check_values(point, || "it".into()));
            checked.map_err(|error| error.at("control point", index))?;
        }
        let mut polynomials = Vec::new();
        for &span in &spans {
            let (knots, points) = (&knots[span - degree..], &points[span - degree..=span]);
            polynomials.extend((0..width).map(|variable| de_boor(knots, points, variable)));
        }
        let times = spans.iter().map(|&span| knots[span]).chain([knots[count]]).collect();
        Self::of_polynomials(times, width, polynomials)?.bridged()
    }

    /// Counts each jump between segments as an error of the later one.
    fn bridged(mut self) -> Result<Self> {
        for at in self.width..self.polynomials.len() {
            let (from, to) = (self.polynomials[at - self.width].at(1.0), self.polynomials[at].at(0.0));
            if (to - from).abs() > LONGEST_JUMP {
                let (variable, time) = (at % self.width, self.times[at / self.width]);
                return Err(fault(format_args!(
                    "value {variable} jumps from {from} to {to} at time {time}; each piece must start where the \
                     last one ends"
                )));
            }
            self.polynomials[at] = self.polynomials[at].widened((to - from).abs());
        }
        Ok(self)
    }
}

fn check_degree(degree: usize) -> Result<()> {
    match degree <= MAX_DEGREE {
        true => Ok(()),
        false => Err(fault(format_args!("the degree is {degree}, but must be at most {MAX_DEGREE}"))),
    }
}

fn in_fraction(coefficients: &[f64], duration: f64) -> Result<Polynomial> {
    check_degree(coefficients.len().checked_sub(1).ok_or_else(|| fault("a polynomial has no coefficient"))?)?;
    let (mut terms, mut scale) = (Terms::default(), 1.0);
    for (term, coefficient) in terms.iter_mut().zip(coefficients) {
        (*term, scale) = (coefficient * scale, scale * duration);
    }
    // Each term is rounded at most 15 times, by half an ε.
    Ok(Polynomial::new(&terms, 8.0 * f64::EPSILON * terms.iter().map(|term| term.abs()).sum::<f64>()))
}

/// De Boor's algorithm on polynomials, for the span that these control points shape. `knots` start with theirs.
fn de_boor(knots: &[f64], points: &[&[f64]], variable: usize) -> Polynomial {
    let degree = points.len() - 1;
    let (mut rows, mut size) = ([Terms::default(); MAX_DEGREE + 1], 0.0);
    for (row, point) in rows.iter_mut().zip(points) {
        (row[0], size) = (point[variable], point[variable].abs().max(size));
    }
    for level in 1..=degree {
        for at in (level..=degree).rev() {
            // The weight of the later row is `first` + `rate` × the fraction.
            let length = knots[at + degree + 1 - level] - knots[at];
            let (first, rate) =
                ((knots[degree] - knots[at]) / length, (knots[degree + 1] - knots[degree]) / length);
            let step = |power: usize| rows[at][power] - rows[at - 1][power];
            let raised = |power: usize| power.checked_sub(1).map_or(0.0, step);
            rows[at] =
                std::array::from_fn(|power| rows[at - 1][power] + first * step(power) + rate * raised(power));
        }
        // A level at most triples both the terms and their errors.
        size *= 3.0;
    }
    Polynomial::new(&rows[degree], 4.0 * degree as f64 * f64::EPSILON * size)
}
