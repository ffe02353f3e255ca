//! A joint's value over one segment, as a polynomial in the fraction of that segment.

/// The highest degree of a [`Trajectory`](super::Trajectory)'s polynomials.
pub const MAX_DEGREE: usize = 7;

pub(crate) type Terms = [f64; MAX_DEGREE + 1];

/// The error of evaluating a polynomial or of changing its variable, in ε × the sum of its terms' sizes: two
/// roundings for each degree, and three of the variable that each count once for each degree.
const ROUNDING: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Polynomial {
    /// From the constant up. Those past `degree` are 0.
    pub terms: Terms,
    pub degree: usize,
    /// From 0 to 1, the computed value is this near the one that the user's numbers define.
    pub error: f64,
}

impl Polynomial {
    /// `error` bounds the sum of the errors of the terms.
    pub fn new(given: &[f64], error: f64) -> Self {
        let mut terms = Terms::default();
        terms[..given.len()].copy_from_slice(given);
        let exact = Self { terms, degree: given.iter().rposition(|&term| term != 0.0).unwrap_or(0), error };
        exact.widened(ROUNDING * f64::EPSILON * exact.size())
    }

    /// The chain's own bound on rounding covers that of a line.
    #[inline]
    pub fn line(from: f64, to: f64) -> Self {
        let mut terms = Terms::default();
        (terms[0], terms[1]) = (from, to - from);
        Self { terms, degree: 1, error: 0.0 }
    }

    pub fn widened(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    #[inline(always)]
    pub fn at(&self, fraction: f64) -> f64 {
        let higher = self.terms[1..=self.degree.max(1)].iter().rev();
        self.terms[0] + higher.fold(0.0, |sum, term| (sum + term) * fraction)
    }

    /// A bound on the value.
    pub fn size(&self) -> f64 {
        self.terms.iter().map(|term| term.abs()).sum()
    }

    /// The same values, while the fraction of this one goes from `from` to `to`.
    pub fn between(&self, from: f64, to: f64) -> Self {
        let (mut terms, length) = (self.terms, to - from);
        for lowest in 0..self.degree {
            for power in (lowest..self.degree).rev() {
                terms[power] += from * terms[power + 1];
            }
        }
        let (mut scale, mut growth) = (1.0, 1.0);
        for term in &mut terms[1..=self.degree] {
            (scale, growth) = (scale * length, growth * f64::max(1.0, from.abs() + length.abs()));
            *term *= scale;
        }
        Self::new(&terms, self.error + ROUNDING * f64::EPSILON * growth * self.size())
    }

    /// The ends, and the fractions between them at which it turns, in order.
    pub fn extrema(&self) -> Vec<f64> {
        let mut extrema = vec![0.0];
        if self.degree > 1 {
            // The slope is monotonic from each of its own extrema to the next.
            let slope = self.derivative();
            extrema.extend(slope.extrema().windows(2).filter_map(|ends| slope.root(ends[0], ends[1])));
        }
        extrema.push(1.0);
        extrema
    }

    fn derivative(&self) -> Self {
        Self::new(&std::array::from_fn::<_, MAX_DEGREE, _>(|at| (at + 1) as f64 * self.terms[at + 1]), 0.0)
    }

    /// By bisection, if the sign changes.
    fn root(&self, mut low: f64, mut high: f64) -> Option<f64> {
        let starts_negative = self.at(low) < 0.0;
        (starts_negative != (self.at(high) < 0.0)).then(|| {
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = low.midpoint(high);
                *(if (self.at(middle) < 0.0) == starts_negative { &mut low } else { &mut high }) = middle;
            }
            low
        })
    }
}
