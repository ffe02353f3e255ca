//! The shortest translation that is beyond some planes: a quadratic program in three unknowns, solved as
//! planes are added (Seidel, 1991).

use crate::convex::Gap;
use crate::math::{Mat3, Vec3, max, unit};

const MOST_PLANES: usize = 48;

/// Normals whose sine is below the root of this are parallel.
const PARALLEL_SQUARED: f64 = 1e-18;

/// Two pieces are apart once the translation's dot product with `normal` is `offset`.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraint {
    pub normal: Vec3,
    pub offset: f64,
    /// Where they then touch.
    pub point: Vec3,
    pub parts: [Option<u32>; 2],
}

/// A translation of the second body, and the planes that keep it from being shorter.
#[derive(Clone, Copy, Default)]
pub(super) struct Solution {
    pub translation: Vec3,
    active: [Constraint; 3],
    count: usize,
}

pub(super) struct Program {
    planes: [Constraint; MOST_PLANES],
    count: usize,
    /// By how much a plane may be missed.
    slack: f64,
    pub solution: Solution,
}

impl Program {
    pub fn new(slack: f64) -> Self {
        Self { planes: [Constraint::default(); MOST_PLANES], count: 0, slack, solution: Solution::default() }
    }

    pub fn is_violated(&self, plane: &Constraint) -> bool {
        plane.normal.dot(self.solution.translation) < plane.offset - self.slack
    }

    /// Adds a plane that is violated. `None` if no translation is beyond all.
    pub fn add(&mut self, plane: Constraint) -> Option<()> {
        if self.count == MOST_PLANES {
            self.planes[..3].copy_from_slice(&self.solution.active);
            self.count = self.solution.count;
        }
        self.solve(self.count, Solution::default().on(plane)?)?;
        self.planes[self.count] = plane;
        self.count += 1;
        Some(())
    }

    /// The optimum of the first `count` planes, among the translations on the planes of `fixed`.
    fn solve(&mut self, count: usize, fixed: Solution) -> Option<()> {
        self.solution = fixed;
        for number in 0..count {
            if self.is_violated(&self.planes[number]) {
                self.solve(number, fixed.on(self.planes[number])?)?;
            }
        }
        Some(())
    }
}

impl Solution {
    /// A translation that is only known to part the bodies.
    pub fn unrefined(translation: Vec3, point: Vec3, parts: [Option<u32>; 2]) -> Self {
        let normal = unit(translation).unwrap_or(Vec3::X);
        let active = [Constraint { normal, offset: normal.dot(translation), point, parts }; 3];
        Self { translation, active, count: 1 }
    }

    pub fn length(&self) -> f64 {
        self.translation.length()
    }

    /// The shortest translation on the active planes and one more.
    fn on(mut self, plane: Constraint) -> Option<Self> {
        let [first, second, _] = self.active.map(|it| it.normal);
        let along = match self.count {
            0 => plane.normal,
            1 => first.cross(plane.normal).cross(first),
            2 => plane.normal.project_onto(first.cross(second)),
            _ => return None,
        };
        if along.length_squared() < PARALLEL_SQUARED {
            return None;
        }
        self.translation +=
            along * ((plane.offset - plane.normal.dot(self.translation)) / along.dot(plane.normal));
        self.active[self.count] = plane;
        self.count += 1;
        Some(self)
    }

    /// The Lagrange multipliers: the weights with which the active normals add up to `direction`.
    fn weights(&self, direction: Vec3) -> [f64; 3] {
        let [first, second, third] = self.active.map(|it| it.normal);
        if self.count < 2 {
            return [1.0, 0.0, 0.0];
        }
        let third = if self.count == 2 { first.cross(second) } else { third };
        let weights = Mat3::from_cols(first, second, third).inverse() * direction;
        [0, 1, 2].map(|at| if at < self.count { max(weights[at], 0.0) } else { 0.0 })
    }

    /// The contact that bears the most.
    pub fn main_contact(&self) -> Constraint {
        let weights = self.weights(unit(self.translation).unwrap_or(Vec3::X));
        let heavier = |best: usize, next: usize| if weights[next] > weights[best] { next } else { best };
        self.active[(1..self.count).fold(0, heavier)]
    }

    /// The depth's gradient is the sum of the contacts' weighted normals, each at its point. As a wrench, that is a
    /// unit force through one point, and a moment about its line: the twist.
    pub fn resultant(&self) -> (Gap, f64) {
        let normal = unit(self.translation).unwrap_or(Vec3::X);
        let (weights, origin) = (self.weights(normal), self.active[0].point);
        let arms = [0, 1, 2].map(|at| (self.active[at].point - origin) * weights[at]);
        let total = max(weights.iter().sum(), 1.0);
        let middle = arms.iter().sum::<Vec3>() / total;
        let moment = (0..self.count).map(|at| arms[at].cross(self.active[at].normal)).sum::<Vec3>()
            - middle.cross(normal);
        let point = origin + middle + normal.cross(moment);
        (Gap::new(-self.length(), 0.0, point, normal), normal.dot(moment))
    }
}
