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
    #[inline(always)]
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
            let margin = if margin == 0.0 { 0.0 } else { margin * outwards.length() };
            self.clip(Plane::through(base[from], outwards).raised(margin))?;
        }
        self.clip(plane.raised(high))?;
        self.clip(plane.raised(low).flipped()).map(|()| self)
    }

    /// What lies behind up to five planes.
    pub fn behind(mut self, mut planes: impl Iterator<Item = Plane>) -> Option<Self> {
        planes.try_for_each(|plane| self.clip(plane)).map(|()| self)
    }

    /// One step of Sutherland and Hodgman's clipping. `None` if nothing is behind the plane.
    #[inline(always)]
    fn clip(&mut self, plane: Plane) -> Option<()> {
        let (mut heights, mut in_front) = ([0.0; MOST_CORNERS], 0);
        for (height, &corner) in heights.iter_mut().zip(self.corners()) {
            *height = plane.height(corner);
            in_front += usize::from(*height > 0.0);
        }
        if in_front == 0 || in_front == self.len {
            return (in_front == 0).then_some(());
        }
        self.cut(&heights);
        Some(())
    }

    /// In place: a convex polygon gains at most one corner, so each is read just before it can be overwritten.
    fn cut(&mut self, heights: &[f64; MOST_CORNERS]) {
        let (mut count, mut next) = (0, self.corners[0]);
        let mut from = (self.corners[self.len - 1], heights[self.len - 1]);
        for (at, &height) in heights[..self.len].iter().enumerate() {
            let corner = std::mem::replace(&mut next, self.corners[(at + 1) % MOST_CORNERS]);
            // Only rounding can make more corners than that, by bending a side.
            let mut push = |point: Vec3| {
                if count <= at + 1 && count < MOST_CORNERS {
                    self.corners[count] = point;
                    count += 1;
                }
            };
            if (from.1 > 0.0) != (height > 0.0) {
                push(from.0.lerp(corner, from.1 / (from.1 - height)));
            }
            if height <= 0.0 {
                push(corner);
            }
            from = (corner, height);
        }
        self.len = count;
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

    /// The triangles at its first corner.
    fn fan(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.corners()[1..].windows(2).map(|side| [self.corners[0], side[0], side[1]])
    }

    /// The integral of a function's positive part over the polygon's projection along `normal`.
    pub fn integral(&self, normal: Vec3, value: impl Fn(Vec3) -> f64) -> f64 {
        const HALVINGS: u32 = 4;
        let over = |corners @ [a, b, c]: [Vec3; 3]| {
            let area = 0.5 * (b - a).cross(c - a).dot(normal).abs();
            area * positive_mean(corners.map(|it| (it, value(it))), HALVINGS, &value)
        };
        self.fan().map(over).sum()
    }

    /// The same for a function that is positive and about linear.
    pub fn linear_integral(&self, normal: Vec3, value: impl Fn(Vec3) -> f64) -> f64 {
        let over = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(normal).abs() * value((a + b + c) / 3.0);
        0.5 * self.fan().map(over).sum::<f64>()
    }

    /// The corner at which a function is greatest, and its value there.
    pub fn highest_corner(&self, value: impl Fn(Vec3) -> f64) -> Sample {
        self.corners().iter().map(|&it| (it, value(it))).fold((Vec3::ZERO, f64::NEG_INFINITY), higher)
    }

    /// Where a function that is nearly quadratic is greatest, and its value there, to about `accuracy`.
    pub fn maximum(&self, accuracy: f64, value: impl Fn(Vec3) -> f64) -> Sample {
        const MOST_ROUNDS: usize = 64;
        let mut ends = [(Vec3::ZERO, 0.0); MOST_CORNERS];
        (0..self.len).for_each(|at| ends[at] = (self.corners[at], value(self.corners[at])));
        let ends = &ends[..self.len];
        let (mut best, mut is_domed) = (ends[0], false);
        for at in 0..self.len {
            let (top, bulges) = along(ends[at], ends[(at + 1) % self.len], accuracy, &value);
            (best, is_domed) = (higher(best, top), is_domed || bulges);
        }
        if !is_domed {
            return best;
        }
        // A dome, as of a ball on a plane, can have its top inside.
        best =
            ends[1..].windows(2).filter_map(|it| summit([ends[0], it[0], it[1]], &value)).fold(best, higher);
        for _ in 0..MOST_ROUNDS {
            let before = best.1;
            best = ends.iter().fold(best, |best, &end| higher(best, along(best, end, accuracy, &value).0));
            if best.1 <= before + accuracy / 64.0 {
                break;
            }
        }
        best
    }

    /// The middle of the ridge along which such a function is at least `least`, if that reaches the sides.
    pub fn ridge(&self, least: f64, accuracy: f64, value: impl Fn(Vec3) -> f64) -> Option<Vec3> {
        let top = |(from, to)| along((from, value(from)), (to, value(to)), accuracy, &value).0;
        let high = self.sides().map(top).filter(|top| top.1 >= least);
        let (sum, count) = high.fold((Vec3::ZERO, 0.0), |(sum, count), top| (sum + top.0, count + 1.0));
        (count > 1.0).then(|| sum / count)
    }
}

/// Where in an interval a function with one maximum has that, to within `accuracy`, by golden sections.
pub(super) fn crest([mut start, mut end]: [f64; 2], accuracy: f64, value: impl Fn(f64) -> f64) -> f64 {
    const SECTION: f64 = 0.381_966_011_250_105;
    const MOST_STEPS: usize = 64;
    let mut best = (start + SECTION * (end - start), value(start + SECTION * (end - start)));
    // `end` is always the farther from the best place.
    for _ in 0..MOST_STEPS {
        if (end - start).abs() <= accuracy {
            break;
        }
        let next = best.0 + SECTION * (end - best.0);
        match value(next) {
            higher if higher > best.1 => (start, best) = (best.0, (next, higher)),
            _ => (start, end) = (next, start),
        }
    }
    best.0
}

/// A point, and a function's value there.
type Sample = (Vec3, f64);

fn higher(a: Sample, b: Sample) -> Sample {
    if b.1 > a.1 { b } else { a }
}

/// The top of the parabola through the ends and the middle of a segment, or else `to`; and whether it bulges.
#[inline]
fn along(from: Sample, to: Sample, accuracy: f64, value: &impl Fn(Vec3) -> f64) -> (Sample, bool) {
    let bulge = value(from.0.midpoint(to.0)) - 0.5 * (from.1 + to.1);
    let top = 0.5 + (to.1 - from.1) / (8.0 * bulge);
    let point = (bulge > accuracy / 64.0 && top > 0.0 && top < 1.0).then(|| from.0.lerp(to.0, top));
    (point.map_or(to, |point| higher(to, (point, value(point)))), bulge > accuracy)
}

/// The top of the quadratic through a triangle's corners and the middles of its sides, if it is inside.
fn summit([a, b, c]: [Sample; 3], value: &impl Fn(Vec3) -> f64) -> Option<Sample> {
    let [ab, bc, ca] =
        [(a, b), (b, c), (c, a)].map(|(p, q)| 4.0 * value(p.0.midpoint(q.0)) - 2.0 * (p.1 + q.1));
    // At a + s(b − a) + t(c − a) it has risen by us + vt − ab·s² − mixed·st − ca·t².
    let (u, v, mixed) = (b.1 - a.1 + ab, c.1 - a.1 + ca, ab + ca - bc);
    let determinant = 4.0 * ab * ca - mixed * mixed;
    let (s, t) = ((2.0 * ca * u - mixed * v) / determinant, (2.0 * ab * v - mixed * u) / determinant);
    let point = a.0 + (b.0 - a.0) * s + (c.0 - a.0) * t;
    (s >= 0.0 && t >= 0.0 && s + t <= 1.0).then(|| (point, value(point)))
}

/// The mean of a function's positive part over a triangle. The rule of the sides' middles is exact for a quadratic,
/// so the triangle is quartered only if the Bézier coefficients of that differ in sign.
fn positive_mean([a, b, c]: [Sample; 3], halvings: u32, value: &impl Fn(Vec3) -> f64) -> f64 {
    let sides = [(a, b), (b, c), (c, a)];
    let middles @ [ab, bc, ca] = sides.map(|(p, q)| p.0.midpoint(q.0)).map(|it| (it, value(it)));
    let coefficients = (0..3).map(|at| 2.0 * middles[at].1 - 0.5 * (sides[at].0.1 + sides[at].1.1));
    let positive = coefficients.chain([a.1, b.1, c.1]).filter(|&it| it > 0.0).count();
    if halvings == 0 || positive == 0 || positive == 6 {
        return middles.iter().map(|it| it.1.max(0.0)).sum::<f64>() / 3.0;
    }
    let quarters = [[a, ab, ca], [ab, b, bc], [ca, bc, c], middles];
    quarters.into_iter().map(|it| positive_mean(it, halvings - 1, value)).sum::<f64>() / 4.0
}
