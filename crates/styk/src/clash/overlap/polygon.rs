//! A triangle, clipped to the space over or under another.

use crate::math::{Aabb, Plane, Vec3};

/// Three corners, and one more for each of five planes.
const MOST_CORNERS: usize = 8;

/// A convex polygon in space.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec3; MOST_CORNERS],
    len: usize,
}

impl Polygon {
    pub fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        Self { corners: [a, b, c, a, a, a, a, a], len: 3 }
    }

    /// What lies in the prism on `base`, grown sideways by `margin`, between two heights above its `plane`.
    pub fn in_prism(
        mut self,
        base: &[Vec3; 3],
        plane: Plane,
        margin: f64,
        [low, high]: [f64; 2],
    ) -> Option<Self> {
        let turn = (base[1] - base[0]).cross(base[2] - base[0]).dot(plane.normal).signum();
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let outwards = (base[to] - base[from]).cross(plane.normal) * turn;
            let margin = if margin > 0.0 { margin * outwards.length() } else { 0.0 };
            self.clip(Plane::through(base[from], outwards).raised(margin))?;
        }
        self.clip(plane.raised(high))?;
        self.clip(plane.raised(low).flipped()).map(|()| self)
    }

    /// One step of Sutherland and Hodgman's clipping. `None` if nothing is behind the plane.
    #[inline]
    fn clip(&mut self, plane: Plane) -> Option<()> {
        let (mut heights, mut in_front) = ([0.0; MOST_CORNERS], 0);
        for (height, &corner) in heights.iter_mut().zip(self.corners()) {
            *height = plane.height(corner);
            in_front += usize::from(*height > 0.0);
        }
        if in_front == 0 || in_front == self.len {
            return (in_front == 0).then_some(());
        }
        let (Self { corners, len }, mut push) =
            (*self, |at: usize, corner| self.corners.get_mut(at).map(|it| *it = corner));
        let (mut count, mut from) = (0, len - 1);
        for to in 0..len {
            // Only rounding can make more corners than fit, by bending a side.
            if (heights[from] > 0.0) != (heights[to] > 0.0) {
                let crossing = corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to]));
                count += usize::from(push(count, crossing).is_some());
            }
            count += usize::from(heights[to] <= 0.0 && push(count, corners[to]).is_some());
            from = to;
        }
        self.len = count;
        Some(())
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.len]
    }

    pub fn sides(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        (0..self.len).map(|at| (self.corners[at], self.corners[(at + 1) % self.len]))
    }

    pub fn middle(&self) -> Vec3 {
        self.corners().iter().sum::<Vec3>() / self.len as f64
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.corners().iter().copied())
    }

    /// The integral of a function over the polygon's projection along `normal`; exact for a quadratic.
    pub fn integral(&self, normal: Vec3, value: impl Fn(Vec3) -> f64) -> f64 {
        let apex = self.corners[0];
        let over = |(from, to): (Vec3, Vec3)| {
            let samples = [apex.midpoint(from), from.midpoint(to), to.midpoint(apex)].map(&value);
            (from - apex).cross(to - apex).dot(normal).abs() * samples.iter().sum::<f64>() / 6.0
        };
        self.sides().skip(1).take(self.len.saturating_sub(2)).map(over).sum()
    }

    /// Where a function that is nearly quadratic is greatest, and its value there, to about `accuracy`.
    pub fn maximum(&self, accuracy: f64, value: impl Fn(Vec3) -> f64) -> (Vec3, f64) {
        const MOST_ROUNDS: usize = 64;
        let mut ends = [(Vec3::ZERO, 0.0); MOST_CORNERS];
        (0..self.len).for_each(|at| ends[at] = (self.corners[at], value(self.corners[at])));
        let ends = &ends[..self.len];
        let higher = |a: (Vec3, f64), b: (Vec3, f64)| if b.1 > a.1 { b } else { a };
        // The top of the parabola through the ends and the middle of a segment.
        let along = |from: (Vec3, f64), to: (Vec3, f64)| {
            let bulge = value(from.0.midpoint(to.0)) - 0.5 * (from.1 + to.1);
            let top = 0.5 + (to.1 - from.1) / (8.0 * bulge);
            let point = (bulge > accuracy / 64.0 && top > 0.0 && top < 1.0).then(|| from.0.lerp(to.0, top));
            (point.map_or(to, |point| higher(to, (point, value(point)))), bulge > accuracy)
        };
        let (mut best, mut is_domed) = (ends[0], false);
        for at in 0..self.len {
            let (top, bulges) = along(ends[at], ends[(at + 1) % self.len]);
            (best, is_domed) = (higher(best, top), is_domed || bulges);
        }
        // A dome, as of a ball on a plane, can have its top inside.
        for _ in 0..if is_domed { MOST_ROUNDS } else { 0 } {
            let before = best.1;
            best = ends.iter().fold(best, |best, &end| higher(best, along(best, end).0));
            if best.1 <= before + accuracy / 64.0 {
                break;
            }
        }
        best
    }
}
