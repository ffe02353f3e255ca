//! The sine and cosine of half a joint's angle, without the branches of `libm`, which random angles mispredict.

use std::f64::consts::{FRAC_1_PI, PI};

use glam::DVec2;

use super::nearest_integer;

/// The leading 33 bits of π, whose product with a count below 2²⁰ is exact, and the rest.
const PI_HEAD: f64 = f64::from_bits(PI.to_bits() & !0xf_ffff);
const PI_TAIL: f64 = (PI - PI_HEAD) + 1.224_646_799_147_353_2e-16;

/// Greater angles are left to `libm`.
const GREATEST: f64 = 1e6;

/// The Taylor coefficients of sine and cosine, from those of x³ and x² up. The next are below 2e-17 at π/2.
const TERMS: [DVec2; 10] = {
    let (mut terms, mut last, mut at) = ([DVec2::ZERO; 10], 1.0, 0);
    while at < terms.len() {
        let cosine = -last / (2 * at + 2) as f64;
        last = cosine / (2 * at + 3) as f64;
        terms[at] = DVec2::new(last, cosine);
        at += 1;
    }
    terms
};

/// Within 2 ε of both or of both their negatives, which make a quaternion of the same rotation.
#[inline(always)]
pub(super) fn sin_cos(angle: f64) -> (f64, f64) {
    if angle.abs() > GREATEST {
        return libm::sincos(0.5 * angle);
    }
    let turns = angle * (0.5 * FRAC_1_PI);
    let turns = turns - nearest_integer::excess(turns);
    let half = (0.5 * angle - turns * PI_HEAD) - turns * PI_TAIL;
    let square = half * half;
    // Two terms a step halve the wait.
    let two = |at: usize| TERMS[at] + TERMS[at + 1] * square;
    let series = [6, 4, 2, 0].into_iter().fold(two(8), |sum, at| two(at) + sum * (square * square)) * square;
    (half + half * series.x, 1.0 + series.y)
}

#[cfg(test)]
mod tests {
    use styk_oracle::Rng;

    use super::*;

    #[test]
    fn it_is_as_near_as_stated() {
        let rng = &mut Rng::new(1);
        for step in -100_000..100_000 {
            let reach = rng.pick(&[0.0, 1e-9, 4.0, 2e6]);
            let angle = f64::from(step % 20) * 0.5 * PI + rng.between(-reach, reach);
            let [found, exact] = [sin_cos(angle), (0.5 * angle).sin_cos()].map(DVec2::from);
            let error = (found - exact * found.dot(exact).signum()).abs().max_element();
            assert!(error <= 2.0 * f64::EPSILON, "{angle}: {error}");
        }
        assert_eq!(sin_cos(0.0), (0.0, 1.0));
    }
}
