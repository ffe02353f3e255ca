//! The value of one joint over a motion, with bounds on its derivatives.

use styk_kernel::math::simd::LANES;

use crate::kinematics::{Drive, Frame};
use crate::trajectory::{MAX_DEGREE, Polynomial};

/// Bounds are grown by this share of the polynomial's changing terms, which is far more than their rounding.
const SAFETY: f64 = 1e-12;

pub(super) type Lanes = [f64; LANES];

/// Time goes from 0 to 1, and the bounds hold throughout.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    pub polynomial: Polynomial,
    pub speed: f64,
    pub acceleration: f64,
    /// The value stays within `excursion` of `middle`.
    pub middle: f64,
    pub excursion: f64,
    /// About how far it goes, back and forth.
    pub travel: f64,
}

impl Curve {
    #[inline]
    pub fn line(from: f64, to: f64) -> Self {
        Self::steady(Polynomial::line(from, to))
    }

    /// For the frame's joint, from the polynomial of each variable.
    pub fn of(frame: &Frame, variables: &[Polynomial]) -> Self {
        if frame.drive == Drive::Fixed {
            return Self::line(0.0, 0.0);
        }
        let (source, own) = (frame.source, &variables[frame.source.variable]);
        let mut terms = own.terms.map(|term| term * source.multiplier);
        terms[0] += source.offset;
        let polynomial = Polynomial { terms, degree: own.degree, error: own.error * source.multiplier.abs() };
        match polynomial.degree {
            0 | 1 => Self::steady(polynomial),
            _ => Self::bounded(polynomial),
        }
    }

    #[inline]
    fn steady(polynomial: Polynomial) -> Self {
        let (start, speed) = (polynomial.terms[0], polynomial.terms[1].abs());
        let (middle, excursion) = (start + 0.5 * polynomial.terms[1], 0.5 * speed);
        Self { polynomial, speed, acceleration: 0.0, middle, excursion, travel: speed }
    }

    /// Bounds each eighth of the motion by itself, which comes within about a tenth of the true bounds.
    fn bounded(polynomial: Polynomial) -> Self {
        const HALF: f64 = 0.5 / LANES as f64;
        let Expansion { derivatives: [values, slopes, _], bounds } = Expansion::new(&polynomial, 0.0, HALF);
        let slack = SAFETY * polynomial.terms[1..].iter().map(|term| term.abs()).sum::<f64>();
        let (mut low, mut high, mut speed, mut acceleration, mut travel) =
            (values[0], values[0], 0.0, 0.0, 0.0);
        for lane in 0..LANES {
            (low, high) = (low.min(values[lane] - bounds[0][lane]), high.max(values[lane] + bounds[0][lane]));
            (speed, acceleration) = (bounds[1][lane].max(speed), bounds[2][lane].max(acceleration));
            travel += 2.0 * slopes[lane].abs();
        }
        Self {
            polynomial,
            speed: speed / HALF + slack,
            acceleration: acceleration / (HALF * HALF) + slack,
            middle: low.midpoint(high),
            excursion: 0.5 * (high - low) + slack,
            travel,
        }
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> f64 {
        let Polynomial { terms, degree, .. } = &self.polynomial;
        if *degree <= 1 { terms[0] + terms[1] * time } else { self.polynomial.at(time) }
    }
}

/// A polynomial over eight consecutive spans of time. In each, a variable s goes from −1 to 1.
pub(super) struct Expansion {
    /// The value and its first two derivatives by s, at s = 0.
    pub derivatives: [Lanes; 3],
    /// Bounds on the change of the value from there, and on its first three derivatives.
    pub bounds: [Lanes; 4],
}

impl Expansion {
    /// The first span begins at `start`, and each lasts twice `half`.
    #[inline(always)]
    pub fn new(polynomial: &Polynomial, start: f64, half: f64) -> Self {
        let (degree, mut middles) = (polynomial.degree.min(MAX_DEGREE), [0.0; LANES]);
        for lane in 0..LANES {
            middles[lane] = start + (2 * lane + 1) as f64 * half;
        }
        if degree <= 1 {
            let ([first, rate, ..], mut values) = (polynomial.terms, [0.0; LANES]);
            for lane in 0..LANES {
                values[lane] = first + rate * middles[lane];
            }
            let (slope, size, none) = ([rate * half; LANES], [rate.abs() * half; LANES], [0.0; LANES]);
            return Self { derivatives: [values, slope, none], bounds: [size, size, none, none] };
        }
        let mut terms = [[0.0; LANES]; MAX_DEGREE + 1];
        for power in 0..=degree {
            terms[power] = [polynomial.terms[power]; LANES];
        }
        // Horner's rule, repeated, gives the terms about each middle.
        for lowest in 0..degree {
            let mut above = terms[degree];
            for power in (lowest..degree).rev() {
                for lane in 0..LANES {
                    above[lane] = terms[power][lane] + middles[lane] * above[lane];
                }
                terms[power] = above;
            }
        }
        Self::of_terms(&terms[..=degree], half)
    }

    #[inline(always)]
    fn of_terms(terms: &[Lanes], half: f64) -> Self {
        let (mut derivatives, mut bounds, mut scale) = ([terms[0]; 3], [[0.0; LANES]; 4], 1.0);
        for lane in 0..LANES {
            derivatives[1][lane] = terms[1][lane] * half;
            derivatives[2][lane] = terms[2][lane] * (2.0 * half * half);
        }
        for power in 1..terms.len() {
            scale *= half;
            let k = power as f64;
            let weights = [scale, scale * k, scale * k * (k - 1.0), scale * k * (k - 1.0) * (k - 2.0)];
            for order in 0..4 {
                for lane in 0..LANES {
                    bounds[order][lane] += weights[order] * terms[power][lane].abs();
                }
            }
        }
        Self { derivatives, bounds }
    }
}
