//! Forward kinematics in single precision, with a bound on their error. That decides most queries.

use std::f64::consts::TAU;

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat3A, Vec3A};
use styk_kernel::math::simd::LANES;

use crate::kinematics::{Chain, Drive, ROOT, Rigid, nearest_integer};

/// What one frame adds to the error of a rotation, in ε: 1 for the origin's matrix, 5 for the product, 12 for
/// sine and cosine and 3 for the turn, with room to spare.
const ROUNDING_PER_STEP: f64 = 32.0;

/// Posing a sphere or a direction, and then testing it, errs as much as this many more frames do,
const LAST_STEPS: f64 = 4.0;
/// and by this many ε of the distance from the world's origin.
const ROUNDING_OF_TEST: f64 = 32.0;

/// The square of a shorter length would underflow.
pub(crate) const SHORTEST: f64 = 1e-15;

/// A chain in *aligned* frames, which are rotated so that each joint's axis is z.
#[derive(Default)]
pub(crate) struct ChainF32 {
    pub joints: Vec<Joint>,
    /// By frame, the rotation from the true one to the aligned one.
    alignments: Vec<DQuat>,
    pub error_at_rest: f64,
}

pub(crate) struct Joint {
    pub origin: Affine3A,
    pub parent: usize,
    pub drive: Drive,
    pub error_per_slide: f64,
}

impl ChainF32 {
    pub fn new(chain: &Chain) -> Self {
        let (mut chain_f32, mut depths) = (Self::default(), vec![0.0; chain.frames.len()]);
        for (index, frame) in chain.frames.iter().enumerate().skip(1) {
            depths[index] = depths[frame.parent] + 1.0;
        }
        // Each frame also rounds its position once.
        let deepest = depths.iter().copied().fold(0.0, f64::max);
        let per_length =
            |depth: f64| f64::from(f32::EPSILON) * (ROUNDING_PER_STEP * depth + deepest + ROUNDING_OF_TEST);
        for (frame, depth) in chain.frames.iter().zip(depths) {
            let (x, y) = frame.axis.any_orthonormal_pair();
            let axes = DQuat::from_mat3(&DMat3::from_cols(x, y, frame.axis)).normalize();
            chain_f32.alignments.push(axes.conjugate());
            let origin = frame.origin * Rigid { rotation: axes, translation: DVec3::ZERO };
            chain_f32.joints.push(Joint {
                origin: chain_f32.aligned(frame.parent, &origin),
                parent: frame.parent,
                drive: frame.drive,
                error_per_slide: per_length(depth),
            });
        }
        chain_f32.error_at_rest =
            per_length(deepest + LAST_STEPS) * chain.reach + per_length(0.0) * chain.base_distance + SHORTEST;
        chain_f32
    }

    /// Converts a pose in a frame to the aligned frame.
    pub fn aligned(&self, frame: usize, pose: &Rigid) -> Affine3A {
        let seen = Rigid { rotation: self.alignments[frame], translation: DVec3::ZERO } * *pose;
        let matrix3 = DMat3::from_quat(seen.rotation).as_mat3().into();
        Affine3A { matrix3, translation: seen.translation.as_vec3a() }
    }

    /// Poses the aligned frames for a value of each. Gives a bound on the error that single precision adds to the
    /// gap between two pieces.
    #[inline(always)]
    pub fn place(&self, values: &[f64], poses: &mut [Affine3A]) -> f64 {
        let mut error = self.error_at_rest;
        let mut pose = Affine3A::IDENTITY;
        poses[ROOT] = pose;
        let (mut sines, mut cosines, mut first) = ([0.0; LANES], [0.0; LANES], None::<usize>);
        for (index, (joint, &value)) in self.joints.iter().zip(values).enumerate().skip(1) {
            // The joint is applied first, so that only one product waits for the parent.
            let mut local = joint.origin;
            let Mat3A { x_axis, y_axis, z_axis } = local.matrix3;
            if joint.drive == Drive::Turn {
                let lane = first.map(|first| index - first).filter(|&lane| lane < LANES).unwrap_or(0);
                if lane == 0 {
                    ((sines, cosines), first) = (sines_and_cosines(&values[index..]), Some(index));
                }
                let (sin, cos) = (sines[lane], cosines[lane]);
                local.matrix3.x_axis = x_axis * cos + y_axis * sin;
                local.matrix3.y_axis = y_axis * cos - x_axis * sin;
            } else {
                local.translation += z_axis * value as f32;
                error += joint.error_per_slide * value.abs();
            }
            if joint.parent + 1 != index {
                pose = poses[joint.parent];
            }
            let turned = |column: Vec3A| pose.matrix3 * column;
            let Mat3A { x_axis, y_axis, z_axis } = local.matrix3;
            pose = Affine3A {
                matrix3: Mat3A::from_cols(turned(x_axis), turned(y_axis), turned(z_axis)),
                translation: pose.translation + turned(local.translation),
            };
            poses[index] = pose;
        }
        2.0 * error
    }
}

/// Of the first eight angles, in one loop that the compiler vectorises.
#[inline(always)]
fn sines_and_cosines(angles: &[f64]) -> ([f32; LANES], [f32; LANES]) {
    let (mut padded, mut sines, mut cosines) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        padded[lane] = angles[lane.min(angles.len() - 1)];
    }
    for lane in 0..LANES {
        (sines[lane], cosines[lane]) = sin_cos(padded[lane]);
    }
    (sines, cosines)
}

/// Within 8 ε of single precision, for an angle that is off by at most 2 ε of double precision times itself.
#[inline(always)]
pub(crate) fn sin_cos(angle: f64) -> (f32, f32) {
    let half = (nearest_integer::excess(angle * (1.0 / TAU)).clamp(-0.5, 0.5) * (0.5 * TAU)) as f32;
    let square = half * half;
    let series =
        |terms: [f32; 5]| square * terms.into_iter().reduce(|sum, term| sum * square + term).unwrap_or(0.0);
    let sin =
        half + half * series([-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0]);
    let cos = 1.0 - 0.5 * square
        + square
            * series([1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0]);
    (2.0 * sin * cos, (cos - sin) * (cos + sin))
}

#[cfg(test)]
mod tests {
    use styk_oracle::Rng;

    use super::*;
    use crate::kinematics::{Frame, Source};

    #[test]
    fn sines_and_cosines_are_as_near_as_stated() {
        for angle in (-200_000..200_000).map(|step| f64::from(step) * 1e-4) {
            let (sin, cos) = sin_cos(angle);
            let error = f64::hypot(f64::from(sin) - angle.sin(), f64::from(cos) - angle.cos());
            assert!(error < 8.0 * f64::from(f32::EPSILON), "{angle}: {error}");
        }
    }

    #[test]
    fn points_are_within_the_bound_of_where_doubles_put_them() {
        let rng = &mut Rng::new(1);
        for _ in 0..500 {
            let (mut chain, far) = (Chain::default(), rng.pick(&[1.0, 1e4]));
            let mut origin = |reach: f64| Rigid {
                rotation: DQuat::from_array(rng.direction::<4>()),
                translation: DVec3::from(rng.direction::<3>()) * reach,
            };
            chain.frames.push(Frame::fixed(origin(far)));
            for parent in 1..12 {
                let drive = if parent % 4 == 0 { Drive::Slide } else { Drive::Turn };
                let axis = if parent == 5 { DVec3::NEG_Z } else { origin(1.0).translation };
                chain.frames.push(Frame::new(parent, origin(1.0), drive, axis, Source::of(0)));
            }
            let (tip, mut values) = (origin(1.0), vec![0.0; 2]);
            (chain.reach, chain.base_distance) = (12.0, far);
            let spread = rng.pick(&[3.0, 1e3]);
            values.extend((1..12).map(|_| rng.between(-spread, spread)));
            let (chain_f32, mut rough, mut exact) = (ChainF32::new(&chain), [Affine3A::ZERO; 13], Vec::new());
            let bound = chain_f32.place(&values, &mut rough);
            chain.place(|index, _| values[index], &mut exact);
            let found = rough[12].transform_point3a(chain_f32.aligned(12, &tip).translation);
            assert!(found.as_dvec3().distance(exact[12].apply(tip.translation)) < bound / 4.0);
        }
    }
}
