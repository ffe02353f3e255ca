//! One surface in one frame, and the walks over it towards a point.

use super::hierarchy::{BOUNDARY, Control, Hierarchy};
use crate::math::Vec3;

/// A walk over triangles need not descend, so it is cut off after this many.
const MOST_TRIANGLE_STEPS: usize = 24;

/// A control point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub level: u32,
    pub number: u32,
}

impl Point {
    pub fn finest(number: u32) -> Self {
        Self { level: 0, number }
    }
}

/// The projection of a point on a surface, as a local walk finds it.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub triangle: u32,
    /// The point of the first level at the triangle's nearest corner.
    pub corner: u32,
    /// From the other point to this one.
    pub offset: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub mesh: &'a Hierarchy,
    pub vertices: &'a [[f64; 3]],
}

impl<'a> Surface<'a> {
    #[inline]
    pub fn control(&self, point: Point) -> &'a Control {
        &self.mesh.levels[point.level as usize].points[point.number as usize]
    }

    #[inline]
    pub fn place(&self, point: Point) -> Vec3 {
        self.vertices[self.control(point).vertex as usize].into()
    }

    #[inline]
    pub fn neighbours(&self, point: Point) -> &'a [u32] {
        self.mesh.levels[point.level as usize].neighbours.row(point.number)
    }

    #[inline]
    pub fn triangle(&self, number: u32) -> [Vec3; 3] {
        let [a, b, c] = self.mesh.triangles[number as usize];
        [self.vertices[a as usize].into(), self.vertices[b as usize].into(), self.vertices[c as usize].into()]
    }

    pub fn top(&self) -> u32 {
        self.mesh.levels.len() as u32 - 1
    }

    pub fn finer(&self, point: Point) -> Option<Point> {
        Some(Point { level: point.level.checked_sub(1)?, number: self.control(point).finer })
    }

    pub fn coarser(&self, point: Point) -> Option<Point> {
        (point.level < self.top())
            .then(|| Point { level: point.level + 1, number: self.control(point).coarser })
    }

    /// The point that represents this one on `level`, or as near to that as the levels go.
    pub fn on_level(&self, mut point: Point, level: u32) -> Point {
        while let Some(coarser) = self.coarser(point).filter(|_| point.level < level) {
            point = coarser;
        }
        point
    }

    /// The neighbour with the least score, if that is below `least`.
    #[inline]
    pub fn best_neighbour(
        &self,
        point: Point,
        mut least: f64,
        score: impl Fn(Vec3) -> f64,
    ) -> Option<(Point, f64)> {
        let (points, mut best) = (&self.mesh.levels[point.level as usize].points, point.number);
        for &number in self.neighbours(point) {
            let score = score(self.vertices[points[number as usize].vertex as usize].into());
            (best, least) = std::hint::select_unpredictable(score < least, (number, score), (best, least));
        }
        (best != point.number).then_some((Point { number: best, ..point }, least))
    }

    /// The neighbour that is nearest to `target`, if it is nearer than `point`.
    #[inline]
    pub fn step(&self, point: Point, target: Vec3) -> Option<Point> {
        let distance = |place: Vec3| place.distance_squared(target);
        Some(self.best_neighbour(point, distance(self.place(point)), distance)?.0)
    }

    /// Goes from a triangle across whichever edge `target` lies beyond, until it is above one or would turn back.
    pub fn projection(&self, mut triangle: u32, target: Vec3) -> Projection {
        let (mut previous, mut steps) = (BOUNDARY, 0);
        loop {
            let [a, b, c] = self.triangle(triangle).map(|corner| corner - target);
            let normal = (b - a).cross(c - a);
            let weights = Vec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
            let next = self.mesh.across[triangle as usize][(weights.min_position() + 1) % 3];
            let is_above = weights.min_element() >= 0.0 && weights.max_element() > 0.0;
            if is_above || next == BOUNDARY || next == previous || steps == MOST_TRIANGLE_STEPS {
                let offset = match is_above {
                    true => normal * (normal.dot(a) / normal.length_squared()),
                    false => nearest_on_segment([[b, c], [c, a], [a, b]][weights.min_position()]),
                };
                return Projection {
                    triangle,
                    corner: self.mesh.corners[triangle as usize][weights.max_position()],
                    offset,
                };
            }
            (previous, triangle, steps) = (triangle, next, steps + 1);
        }
    }
}

/// The point that is nearest to the origin.
fn nearest_on_segment([from, to]: [Vec3; 2]) -> Vec3 {
    let along = to - from;
    from + along * (-from.dot(along) / (along.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
