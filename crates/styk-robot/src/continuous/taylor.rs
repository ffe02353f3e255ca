//! Taylor models of the frames, in single precision, for eight spans of time at once.
//!
//! In each span s goes from −1 to 1. A point moves as p + v s + ½ a s², give or take a sixth of a bound on its third
//! derivative. The joints' polynomials give p, v and a by the recursion for velocities and accelerations down a
//! chain. The remainder is one length and not a box, so turning it does not make it grow: if the joints above a
//! frame have first, second and third derivatives that add up to at most A, B and C, then those of its rotation are at
//! most A, A² + B and A³ + 3AB + C.

use glam::Vec3A;
use styk_kernel::math::simd::*;

use super::curve::{Curve, Expansion, Lanes};
use super::joint_motion::JointMotion;
use crate::kinematics::Drive;
use crate::kinematics::single::{Joint, sin_cos};

/// Rounding moves p by at most the error of the kinematics at rest, and v and a by this many times that, times the
/// bounds on the rotation's first and second derivative.
const ROUNDING_OF_RATES: f32 = 4.0;

/// A bound is grown by this factor, for its own rounding down the longest chain.
const SAFETY: f32 = 1.02;

/// The motion of an aligned frame. Derivatives are by s, at s = 0.
#[derive(Clone, Copy)]
pub(super) struct FrameModel<S: Simd> {
    pub axes: [Vec3x8<S>; 3],
    origin: PointModel<S>,
    pub angular_velocity: Vec3x8<S>,
    angular_acceleration: Vec3x8<S>,
    /// A, B and C.
    sums: [f32x8<S>; 3],
    /// A bound on the third derivative of the origin.
    jerk: f32x8<S>,
    /// A bound on the rounding of a point at rest.
    error: f32x8<S>,
}

#[derive(Clone, Copy)]
pub(super) struct PointModel<S: Simd> {
    pub position: Vec3x8<S>,
    pub velocity: Vec3x8<S>,
    pub acceleration: Vec3x8<S>,
}

/// A [`FrameModel`] in memory.
#[derive(Clone, Copy, Default)]
struct Stored {
    axes: [PointLanes; 3],
    origin: [PointLanes; 3],
    angular: [PointLanes; 2],
    sums: PointLanes,
    jerk: [f32; LANES],
    error: [f32; LANES],
}

/// By frame.
#[derive(Default)]
pub(super) struct TaylorModels(Vec<Stored>);

impl TaylorModels {
    /// For eight spans from `start` on, which each last twice `half`.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, motion: &JointMotion, start: f64, half: f64) {
        let chain = &motion.model.chain_f32;
        self.0.resize(chain.joints.len(), Stored::default());
        self.0[0].axes = [0, 1, 2].map(|axis| PointLanes::of([Vec3A::AXES[axis].into(); LANES]));
        self.0[0].error = [(chain.error_at_rest + motion.rounding) as f32; LANES];
        for (index, (joint, curve)) in chain.joints.iter().zip(motion.curves).enumerate().skip(1) {
            let mut model = self.frame(simd, joint.parent);
            model.shift(joint);
            match joint.drive {
                Drive::Fixed => {}
                Drive::Turn => model.turn(curve, start, half),
                Drive::Slide => model.slide(curve, start, half, joint.error_per_slide as f32),
            }
            model.store(&mut self.0[index]);
        }
    }

    #[inline(always)]
    pub fn frame<S: Simd>(&self, simd: S, frame: usize) -> FrameModel<S> {
        let it = &self.0[frame];
        let ([position, velocity, acceleration], sums) =
            (PointLanes::load_three(&it.origin, simd), it.sums.load(simd));
        FrameModel {
            axes: PointLanes::load_three(&it.axes, simd),
            origin: PointModel { position, velocity, acceleration },
            angular_velocity: it.angular[0].load(simd),
            angular_acceleration: it.angular[1].load(simd),
            sums: [sums.x, sums.y, sums.z],
            jerk: it.jerk.simd_into(simd),
            error: it.error.simd_into(simd),
        }
    }
}

impl<S: Simd> FrameModel<S> {
    /// A vector of the frame, in the world.
    #[inline(always)]
    pub fn turned(&self, local: Vec3A) -> Vec3x8<S> {
        Vec3x8::splat(self.jerk.simd, local.into()).combine(&self.axes)
    }

    #[inline(always)]
    pub fn point(&self, local: Vec3A) -> PointModel<S> {
        self.at_arm(self.turned(local))
    }

    /// How far any point within `reach` of the origin can be from its quadratic, all rounding included.
    #[inline(always)]
    pub fn remainder(&self, reach: f32) -> f32x8<S> {
        let [first, second, third] = self.rotation_bounds();
        let rounding = self.error * ((first + second) * ROUNDING_OF_RATES + 1.0);
        ((self.jerk + third * reach) * (1.0 / 6.0) + rounding) * SAFETY
    }

    /// What the remainder grows by for each unit of reach.
    #[inline(always)]
    pub fn remainder_gradient(&self) -> f32x8<S> {
        self.rotation_bounds()[2] * (SAFETY / 6.0)
    }

    /// The most that the accelerations of two points differ by, for each unit of their distance.
    #[inline(always)]
    pub fn acceleration_gradient(&self) -> f32x8<S> {
        length(self.angular_acceleration) + self.angular_velocity.dot(self.angular_velocity)
    }

    #[inline(always)]
    fn at_arm(&self, arm: Vec3x8<S>) -> PointModel<S> {
        let (PointModel { position, velocity, acceleration }, spin) = (self.origin, self.angular_velocity);
        let circling = spin.cross(arm);
        PointModel {
            position: position + arm,
            velocity: velocity + circling,
            acceleration: acceleration + self.angular_acceleration.cross(arm) + spin.cross(circling),
        }
    }

    /// On the first three derivatives of the rotation.
    #[inline(always)]
    fn rotation_bounds(&self) -> [f32x8<S>; 3] {
        let [a, b, c] = self.sums;
        [a, a * a + b, a * (a * a + b * 3.0) + c]
    }

    /// Goes to where the child's joint is at 0.
    #[inline(always)]
    fn shift(&mut self, Joint { origin, .. }: &Joint) {
        if origin.translation != Vec3A::ZERO {
            self.origin = self.point(origin.translation);
            self.jerk += self.rotation_bounds()[2] * origin.translation.length();
        }
        let axes = origin.matrix3;
        self.axes = [self.turned(axes.x_axis), self.turned(axes.y_axis), self.turned(axes.z_axis)];
    }

    #[inline(always)]
    fn turn(&mut self, curve: &Curve, start: f64, half: f64) {
        let (simd, [x, y, z]) = (self.jerk.simd, self.axes);
        let Expansion { derivatives, bounds } = Expansion::new(&curve.polynomial, start, half);
        let (mut sin, mut cos) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            (sin[lane], cos[lane]) = sin_cos(derivatives[0][lane]);
        }
        let (sin, cos) = (f32x8::simd_from(simd, sin), f32x8::simd_from(simd, cos));
        self.axes = [x * cos + y * sin, y * cos - x * sin, z];
        let spin = z * narrowed(simd, &derivatives[1]);
        self.angular_acceleration = self.angular_acceleration
            + z * narrowed(simd, &derivatives[2])
            + self.angular_velocity.cross(spin);
        self.angular_velocity = self.angular_velocity + spin;
        for order in 0..3 {
            self.sums[order] += narrowed(simd, &bounds[order + 1]);
        }
    }

    #[inline(always)]
    fn slide(&mut self, curve: &Curve, start: f64, half: f64, error_per_slide: f32) {
        let (simd, axis) = (self.jerk.simd, self.axes[2]);
        let Expansion { derivatives, bounds } = Expansion::new(&curve.polynomial, start, half);
        let (value, sliding) = (narrowed(simd, &derivatives[0]), axis * narrowed(simd, &derivatives[1]));
        let (moved, coriolis) = (self.at_arm(axis * value), self.angular_velocity.cross(sliding + sliding));
        let acceleration = moved.acceleration + coriolis + axis * narrowed(simd, &derivatives[2]);
        self.origin = PointModel { velocity: moved.velocity + sliding, acceleration, ..moved };
        // Leibniz's rule, for the product of the rotation and the slide.
        let ([first, second, third], extent) =
            (self.rotation_bounds(), value.abs() + narrowed(simd, &bounds[0]));
        let (speed, bend) = (narrowed(simd, &bounds[1]), narrowed(simd, &bounds[2]));
        self.jerk += third * extent + (second * speed + first * bend) * 3.0 + narrowed(simd, &bounds[3]);
        self.error += (extent + speed + bend) * error_per_slide;
    }

    #[inline(always)]
    fn store(&self, to: &mut Stored) {
        let ([x, y, z], PointModel { position, velocity, acceleration }) = (self.axes, self.origin);
        to.axes = [PointLanes::store(x), PointLanes::store(y), PointLanes::store(z)];
        to.origin =
            [PointLanes::store(position), PointLanes::store(velocity), PointLanes::store(acceleration)];
        to.angular = [PointLanes::store(self.angular_velocity), PointLanes::store(self.angular_acceleration)];
        to.sums = PointLanes([*self.sums[0], *self.sums[1], *self.sums[2]]);
        (to.jerk, to.error) = (*self.jerk, *self.error);
    }
}

#[inline(always)]
pub(super) fn length<S: Simd>(vector: Vec3x8<S>) -> f32x8<S> {
    vector.dot(vector).sqrt()
}

#[inline(always)]
fn narrowed<S: Simd>(simd: S, values: &Lanes) -> f32x8<S> {
    let mut single = [0.0; LANES];
    for lane in 0..LANES {
        single[lane] = values[lane] as f32;
    }
    single.simd_into(simd)
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use styk_oracle::Rng;

    use super::super::joint_motion::{Curves, Segment};
    use super::*;
    use crate::trajectory::Polynomial;
    use crate::{Checker, Description, Geometry, Joint, JointKind, Link, Origin, Robot};

    fn random_arm(rng: &mut Rng, joints: usize) -> Checker {
        let mut arm = Description::new("arm");
        arm.links.push(Link::new("0"));
        for number in 1..=joints {
            let (name, kind) =
                (number.to_string(), [JointKind::Prismatic, JointKind::Revolute][rng.below(4).min(1)]);
            let [own, origin] = [(); 2].map(|()| Origin { xyz: rng.point(0.4), rpy: rng.point(3.0) });
            arm.links.push(Link::new(&name).with(Geometry::Sphere { radius: 0.1 }, own));
            let joint = Joint::new(&name, kind, &(number - 1).to_string(), &name);
            arm.joints.push(joint.with_axis(rng.direction::<3>()).with_origin(origin));
        }
        Checker::new(&Robot::new(arm).unwrap())
    }

    #[test]
    fn points_stay_within_the_remainder_of_their_quadratics() {
        let (rng, mut frames, mut tightest) = (&mut Rng::new(4), Vec::new(), 0.0_f64);
        for round in 0..300 {
            let (joints, degree) = (1 + round % 6, rng.pick(&[1, 2, 3, 5, 7]));
            let (checker, mut curves, mut taylor) =
                (random_arm(rng, joints), Curves::default(), TaylorModels::default());
            let values =
                Vec::from_iter((0..joints).map(|_| Polynomial::new(&rng.point::<8>(2.0)[..=degree], 0.0)));
            let (model, half) = (checker.model(), rng.pick(&[1.0 / 16.0, 1.0 / 64.0, 1e-4]));
            let motion = JointMotion::new(model, Segment::Curved(&values), &mut curves);
            let (piece, proxy) = (&model.pieces[joints - 1], &model.proxies_f32()[joints - 1]);
            let (terms, remainder) = vectorized!(simd => {
                taylor.place(simd, &motion, 0.0, half);
                let frame = taylor.frame(simd, proxy.frame);
                let PointModel { position, velocity, acceleration } = frame.point(proxy.center);
                ([position, velocity, acceleration].map(PointLanes::store), *frame.remainder(proxy.center.length()))
            });
            for (lane, s) in (0..LANES).flat_map(|lane| [-1.0, -0.4, 0.0, 0.7, 1.0].map(|s| (lane, s))) {
                let time = (2.0 * lane as f64 + 1.0 + s) * half;
                model.chain.place(|index, _| motion.curves[index].at(time), &mut frames);
                let [p, v, a]: [DVec3; 3] = terms.map(|term| widen(term.get(lane)));
                let error =
                    frames[piece.frame].apply(piece.sphere.center).distance(p + v * s + a * (0.5 * s * s));
                tightest = tightest.max(error / f64::from(remainder[lane]));
            }
        }
        assert!((0.5..1.0).contains(&tightest), "{tightest}");
    }
}
