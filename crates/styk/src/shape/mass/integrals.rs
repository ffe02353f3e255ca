//! The integrals of 1, x and x xᵀ over a region, and those of the simplest regions.

use crate::math::{Isometry, Mat3, Vec3};

#[derive(Clone, Copy)]
pub(super) struct Integrals {
    /// x is measured from here: a point near the region, so that its position costs no digits.
    pub origin: Vec3,
    pub volume: f64,
    pub first: Vec3,
    pub second: Mat3,
}

/// a bᵀ
#[inline]
pub(super) fn outer(a: Vec3, b: Vec3) -> Mat3 {
    Mat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// a bᵀ + b aᵀ
#[inline]
pub(super) fn both_ways(a: Vec3, b: Vec3) -> Mat3 {
    outer(a, b) + outer(b, a)
}

impl Integrals {
    /// Of nothing.
    pub fn about(origin: Vec3) -> Self {
        Self { origin, volume: 0.0, first: Vec3::ZERO, second: Mat3::ZERO }
    }

    /// Of a region that is symmetric about the axes, with these means of x², y² and z².
    pub fn aligned(volume: f64, squares: Vec3) -> Self {
        Self { volume, second: Mat3::from_diagonal(squares * volume), ..Self::about(Vec3::ZERO) }
    }

    pub fn segment(ends @ [a, b]: [Vec3; 2]) -> Self {
        Self::simplex(ends, a.distance(b))
    }

    pub fn triangle(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        Self::simplex(corners, 0.5 * (b - a).cross(c - a).length())
    }

    /// Negative if the last three corners run counter-clockwise as seen from the first.
    #[inline]
    pub fn tetrahedron(corners @ [a, b, c, d]: [Vec3; 4]) -> Self {
        Self::simplex(corners, (b - a).dot((c - b).cross(d - b)) / 6.0)
    }

    /// Over a simplex of N corners, the mean product of two barycentric coordinates is (1 + δ) / (N (N + 1)).
    #[inline(always)]
    fn simplex<const N: usize>(corners: [Vec3; N], volume: f64) -> Self {
        let offsets = corners.map(|corner| corner - corners[0]);
        let sum: Vec3 = offsets.iter().sum();
        let squares = offsets.iter().fold(outer(sum, sum), |all, &offset| all + outer(offset, offset));
        Self {
            origin: corners[0],
            volume,
            first: sum * (volume / N as f64),
            second: squares * (volume / (N * (N + 1)) as f64),
        }
    }

    /// Of the sector of a disc about zero that turns by `angle` from the unit vector `u` towards `v`.
    pub fn sector(u: Vec3, v: Vec3, angle: f64, radius: f64) -> Self {
        let ((sin, cos), square) = (libm::sincos(angle), radius * radius);
        let round = outer(u, u) * (angle + sin * cos)
            + outer(v, v) * (angle - sin * cos)
            + both_ways(u, v) * (sin * sin);
        Self {
            origin: Vec3::ZERO,
            volume: 0.5 * angle * square,
            first: (u * sin + v * (1.0 - cos)) * (square * radius / 3.0),
            second: round * (square * square / 8.0),
        }
    }

    /// Of the sums of the points of two regions that lie at right angles: a prism.
    pub fn swept(&self, other: &Self) -> Self {
        Self {
            origin: self.origin + other.origin,
            volume: self.volume * other.volume,
            first: self.first * other.volume + other.first * self.volume,
            second: self.second * other.volume
                + other.second * self.volume
                + both_ways(self.first, other.first),
        }
    }

    pub fn times(&self, factor: f64) -> Self {
        Self {
            volume: self.volume * factor,
            first: self.first * factor,
            second: self.second * factor,
            ..*self
        }
    }

    pub fn moved(&self, pose: &Isometry) -> Self {
        Self {
            origin: pose.apply(self.origin),
            volume: self.volume,
            first: pose.rotate(self.first),
            second: pose.rotation * self.second * pose.rotation.transpose(),
        }
    }

    /// By the parallel axis theorem.
    pub fn add(&mut self, other: &Self) {
        let shift = other.origin - self.origin;
        self.volume += other.volume;
        self.first += other.first + shift * other.volume;
        self.second += other.second + both_ways(other.first, shift) + outer(shift, shift) * other.volume;
    }

    /// The same from the centroid.
    pub fn centered(&self) -> Self {
        if self.volume <= 0.0 {
            return Self::about(self.origin);
        }
        let shift = self.first / self.volume;
        let second = self.second - outer(self.first, shift);
        Self { origin: self.origin + shift, volume: self.volume, first: Vec3::ZERO, second }
    }
}
