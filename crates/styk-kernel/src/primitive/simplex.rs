//! The point of a simplex that is nearest to the origin, found one corner at a time.
//!
//! Let v be nearest on some corners. A further corner a either has a·v ≥ v·v and changes nothing,
//! or is part of the new answer. In that case the answer is also the nearest point of the cone
//! with apex a that the simplex spans, so only the Voronoi regions that touch a need a test: its
//! own, three edges, three faces and the inside. They are tested together, a lane for each older
//! corner, with no branch to mispredict.

use crate::math::simd::*;
use crate::math::{DoubleDouble, Real, Triple, Vec3, max};

/// Where the candidates stand in a row of [`Simplex::candidates`]. Edge `i` goes from the apex to the
/// corner in place `i`; face `i` lies between edge `i` and the next.
const FACES: usize = 0;
const EDGES: usize = 4;
const APEX: usize = 8;

/// For each candidate, a nibble with the places of the older corners that it keeps.
const KEPT: u64 = 0x0_0421_0563;

/// A cone whose squared volume is below this, for edges of length 1, is flat. It keeps the noise of
/// double-doubles from deciding what is inside.
const FLAT_SQUARED: f64 = 1e-44;

/// Up to four corners, each in one of four places, and the feature of them that is nearest.
#[derive(Clone)]
#[repr(C, align(32))]
pub struct Simplex {
    corners: [[f64; 4]; 3],
    /// By candidate: a multiple of its nearest point in three rows, then the sum of its corners'
    /// weights, the weight of its first older corner and that of its second.
    candidates: [[f64; 12]; 6],
    /// By face, the volume that it spans with the origin; in the last lane, the cone's own.
    volumes: [f64; 4],
    choice: usize,
    /// The place of the apex.
    newest: usize,
    /// The places of the nearest feature's corners.
    pub members: LaneSet,
}

impl Simplex {
    #[inline(always)]
    pub fn new() -> Self {
        let mut candidates = [[0.0; 12]; 6];
        candidates[3][APEX] = 1.0;
        Self {
            corners: [[0.0; 4]; 3],
            candidates,
            volumes: [0.0; 4],
            choice: APEX,
            newest: 0,
            members: LaneSet(0),
        }
    }

    #[inline(always)]
    pub fn corner(&self, place: usize) -> Vec3 {
        Vec3::new(self.corners[0][place % 4], self.corners[1][place % 4], self.corners[2][place % 4])
    }

    /// The corner that joined last, which is always one of the nearest feature's.
    #[inline(always)]
    pub fn apex(&self) -> Vec3 {
        self.corner(self.newest)
    }

    /// A positive multiple of the nearest point, or zero. It comes from cross products of the feature's
    /// edges, so it stays perpendicular to them when the point itself is lost in rounding.
    #[inline(always)]
    pub fn direction(&self) -> Vec3 {
        let choice = self.choice.min(APEX + 1);
        Vec3::new(self.candidates[0][choice], self.candidates[1][choice], self.candidates[2][choice])
    }

    /// A positive multiple of the nearest point's barycentric coordinates, by place.
    #[inline(always)]
    pub fn weights(&self) -> [f64; 4] {
        if self.choice > APEX {
            let [c, a, b, whole] = self.volumes;
            let (a, b, c) = (a.abs(), b.abs(), c.abs());
            return [a, b, c, max(whole.abs() - a - b - c, 0.0)];
        }
        let (sum, first, second) = (
            self.candidates[3][self.choice],
            self.candidates[4][self.choice],
            self.candidates[5][self.choice],
        );
        let (own, rest) = (self.choice % 4, max(sum - first - second, 0.0));
        let mut weights = [0.0; 4];
        weights[own] = first;
        weights[(own + 1) % 3] = second;
        weights[self.newest % 4] = rest;
        weights
    }

    /// The barycentric coordinates of the nearest point, by place.
    #[inline(always)]
    pub fn coordinates(&self) -> [f64; 4] {
        let [a, b, c, d] = self.weights();
        let sum = (a + b) + (c + d);
        [a / sum, b / sum, c / sum, d / sum]
    }

    /// The point that has these `coordinates` on a finite point for each place.
    #[inline(always)]
    pub fn blend(&self, [a, b, c, d]: [f64; 4], point: impl Fn(usize) -> Vec3) -> Vec3 {
        let base = point(self.newest % 4);
        base + (((point(0) - base) * a + (point(1) - base) * b)
            + ((point(2) - base) * c + (point(3) - base) * d))
    }

    /// Starts again from one corner, in place 0.
    #[inline(always)]
    pub fn restart<S: Simd>(&mut self, simd: S, corner: Vec3) {
        for axis in 0..3 {
            self.corners[axis] = *f64x4::splat(simd, corner[axis]);
            self.candidates[axis][APEX] = corner[axis];
        }
        (self.choice, self.newest, self.members) = (APEX, 0, LaneSet(1));
    }

    /// Takes in a corner that brings the simplex nearer, drops those that no longer count, and gives its place.
    #[inline(always)]
    pub fn push<S: Simd, T: Real<f64x4<S>>>(&mut self, simd: S, apex: Vec3) -> usize {
        debug_assert!(!self.members.contains(3), "the last place is free for the new corner");
        let kept = self.reduce::<S, T>(simd, apex, self.members.0);
        let place = (!kept).trailing_zeros() as usize % 4;
        self.put(place, apex);
        (self.newest, self.members) = (place, LaneSet(kept | 1 << place));
        place
    }

    /// Starts again from one to four corners, each in the place of its index.
    #[inline(always)]
    pub fn fill<S: Simd, T: Real<f64x4<S>>>(&mut self, simd: S, corners: &[Vec3]) {
        self.restart(simd, corners[0]);
        for place in 1..corners.len() {
            // A corner must do better than rounding can feign, or its cone may hold a false answer.
            let (step, direction) = (corners[place] - corners[self.newest], self.direction());
            if step.dot(direction) < -4.0 * f64::EPSILON * step.abs().dot(direction.abs()) {
                let kept = self.reduce::<S, T>(simd, corners[place], (1 << place) - 1);
                (self.newest, self.members) = (place, LaneSet(kept | 1 << place));
            }
            self.put(place, corners[place]);
        }
    }

    /// Frees place 3, which [`Self::push`] cannot read, if [`Self::fill`] left the apex there with room
    /// elsewhere. Gives the apex's new place.
    pub fn vacate_last_place(&mut self) -> Option<usize> {
        if self.newest < 3 || self.choice > APEX {
            return None;
        }
        let place = (!self.members.0).trailing_zeros() as usize % 4;
        for row in &mut self.corners {
            row[place] = row[3];
        }
        (self.newest, self.members) = (place, LaneSet(self.members.0 & 7 | 1 << place));
        Some(place)
    }

    /// [`Self::fill`] in double-doubles.
    pub fn fill_precisely(&mut self, corners: &[Vec3]) {
        vectorized!(simd => self.fill::<_, DoubleDouble<f64x4<_>>>(simd, corners))
    }

    #[inline(always)]
    fn put(&mut self, place: usize, corner: Vec3) {
        for axis in 0..3 {
            self.corners[axis][place % 4] = corner[axis];
        }
    }

    /// Chooses the nearest feature of the cone from `apex` through the corners in the places `older`.
    /// Gives the places that it keeps.
    ///
    /// In a face, a corner's weight is the area that the origin's projection spans with the opposite
    /// edge. The origin is in a face's region if it sees the face and both older corners have weight;
    /// in an edge's region if it is ahead of the apex and neither face gives its other corner weight.
    #[inline(always)]
    fn reduce<S: Simd, T: Real<f64x4<S>>>(&mut self, simd: S, apex: Vec3, older: u32) -> u32 {
        let [x, y, z] = self.corners;
        let own = Triple::<f64x4<S>>::new(x.simd_into(simd), y.simd_into(simd), z.simd_into(simd));
        let next = rotated(own);
        let a = exact::<S, T>(splat(simd, apex));
        let (e, f, g) = (exact::<S, T>(own) - a, exact::<S, T>(next) - a, exact::<S, T>(rotated(next)) - a);
        let (normal, moment) = (e.cross(f), a.cross(e));
        let (first, second) = (normal.dot(f.cross(a)).rounded(), normal.dot(moment).rounded());
        let (ahead, length) = (-a.dot(e).rounded(), e.dot(e).rounded());
        let (height, volume) = (normal.dot(a).rounded(), normal.dot(g).rounded());

        let mut hidden = LaneSet::of((height * volume).simd_lt(0.0)).0;
        if T::PRECISE && volume[0] * volume[0] <= FLAT_SQUARED * length[0] * length[1] * length[2] {
            hidden = 0;
        }
        let hidden = std::hint::select_unpredictable(older == 7, hidden & 7, 0);
        let spanned = older & (older >> 1 | older << 2) & 7;
        let (has_first, has_second) =
            (spanned & LaneSet::of(first.simd_gt(0.0)).0, spanned & LaneSet::of(second.simd_gt(0.0)).0);
        let faces = has_first & has_second & !hidden;
        let edges =
            older & LaneSet::of(ahead.simd_gt(0.0)).0 & !(has_second | has_first << 1 | has_first >> 2);

        let side = f64x4::splat(simd, 1.0).copysign(height);
        let to_edge = e.cross(moment);
        let rows = [
            (normal.x.rounded() * side, to_edge.x.rounded()),
            (normal.y.rounded() * side, to_edge.y.rounded()),
            (normal.z.rounded() * side, to_edge.z.rounded()),
            (normal.dot(normal).rounded(), length),
            (first, ahead),
        ];
        for row in 0..rows.len() {
            rows[row].0.store_slice(&mut self.candidates[row][FACES..FACES + 4]);
            rows[row].1.store_slice(&mut self.candidates[row][EDGES..EDGES + 4]);
        }
        second.store_slice(&mut self.candidates[5][FACES..FACES + 4]);
        (self.candidates[0][APEX], self.candidates[1][APEX], self.candidates[2][APEX]) = apex.into();
        if hidden == 7 {
            (self.volumes, self.choice) = ([height[0], height[1], height[2], volume[0]], APEX + 1);
            return 7;
        }
        self.choice = (faces << FACES | edges << EDGES | 1 << APEX).trailing_zeros() as usize;
        (KEPT >> (4 * self.choice)) as u32 & 7
    }
}

#[inline(always)]
fn rotated<S: Simd>(points: Triple<f64x4<S>>) -> Triple<f64x4<S>> {
    let Triple { x, y, z } = points;
    Triple::new(
        [x[1], x[2], x[0], x[3]].simd_into(x.simd),
        [y[1], y[2], y[0], y[3]].simd_into(x.simd),
        [z[1], z[2], z[0], z[3]].simd_into(x.simd),
    )
}

#[inline(always)]
fn exact<S: Simd, T: Real<f64x4<S>>>(points: Triple<f64x4<S>>) -> Triple<T> {
    Triple::new(T::exactly(points.x), T::exactly(points.y), T::exactly(points.z))
}
