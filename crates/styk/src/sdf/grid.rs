//! The regular grid: exact samples, interpolated trilinearly.
//!
//! The distance changes no faster than the point moves. So with weights w on the corners v, the error
//! at x is at most Σ w|x − v| ≤ √(Σ w|x − v|²) = h √(Σ t(1 − t)), where h is the step and t is x's
//! fraction along each axis. That is at most h√3/2.

use super::domain::Domain;
use super::records::LARGEST;
use crate::math::Vec3;

/// Stands for a sample near which the sign may jump. It is a NaN.
pub(super) const NEAR_HOLE: u32 = u32::MAX;

pub(super) const HALF_DIAGONAL: f64 = 0.866_025_403_784_438_7;

/// Samples are under 4 unit lengths, where single precision rounds by at most this.
const SAMPLE_ROUNDING: f64 = f32::EPSILON as f64;

/// The places of the samples, in unit coordinates. They are stored with x varying fastest.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    first: Vec3,
    pub step: f64,
    pub counts: [usize; 3],
}

impl Grid {
    /// The tolerance must be at least the domain's finest.
    pub fn new(domain: &Domain, tolerance: f64) -> Self {
        let step = (domain.allowance(tolerance) / HALF_DIAGONAL).min(1.0);
        let steps = (2.0 * domain.unit_half() / step).ceil().max(Vec3::ONE);
        Self { first: -0.5 * step * steps, step, counts: steps.to_array().map(|steps| steps as usize + 1) }
    }

    pub fn samples(&self) -> f64 {
        self.counts.iter().map(|&count| count as f64).product()
    }

    #[inline(always)]
    pub fn point(&self, [x, y, z]: [usize; 3]) -> Vec3 {
        self.first + Vec3::new(x as f64, y as f64, z as f64) * self.step
    }

    #[inline(always)]
    pub fn has(&self, [x, y, z]: [usize; 3]) -> bool {
        x < self.counts[0] && y < self.counts[1] && z < self.counts[2]
    }

    pub fn accepts(&self, words: &[u32]) -> bool {
        let is_sample = |&word: &u32| word == NEAR_HOLE || f32::from_bits(word).abs() <= LARGEST;
        words.len() as f64 == self.samples() && words.iter().all(is_sample)
    }

    /// The value, its slope and its error; `None` near a hole.
    #[inline]
    pub fn interpolate(&self, words: &[u32], unit: Vec3) -> Option<(f64, Vec3, f64)> {
        let [width, height, _] = self.counts;
        let steps = (unit - self.first) / self.step;
        let [x, y, z] = [0, 1, 2].map(|axis| (steps[axis] as usize).min(self.counts[axis] - 2));
        let t = (steps - Vec3::new(x as f64, y as f64, z as f64)).clamp(Vec3::ZERO, Vec3::ONE);
        let mix = |a: f64, b: f64, t: f64| a + (b - a) * t;
        let along_x = |dy: usize, dz: usize| {
            let at = x + width * (y + dy + height * (z + dz));
            let [a, b] = [words[at], words[at + 1]].map(|word| f64::from(f32::from_bits(word)));
            (mix(a, b, t.x), b - a)
        };
        let along_y = |dz: usize| {
            let ((a, rise_a), (b, rise_b)) = (along_x(0, dz), along_x(1, dz));
            Vec3::new(mix(rise_a, rise_b, t.y), b - a, mix(a, b, t.y))
        };
        let (below, above) = (along_y(0), along_y(1));
        let mixed = below.lerp(above, t.z);
        let error = self.step * t.dot(Vec3::ONE - t).sqrt() + SAMPLE_ROUNDING;
        (!mixed.z.is_nan()).then(|| (mixed.z, mixed.with_z(above.z - below.z), error))
    }
}
