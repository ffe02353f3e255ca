//! Chooses the plane that splits a part. Nothing here bears on the guarantee.
//!
//! Planes are tried on a sketch of a few hundred points. A good one leaves two hulls of little volume, which have
//! drawn back from the points that were farthest from the shape.

use std::collections::HashMap;
use std::f64::consts::PI;

use rayon::prelude::*;

use super::part::Part;
use super::piece::Piece;
use super::wrap::face_area;
use crate::convex::polytope::Polytope;
use crate::math::{Plane, Random, Vec3, farthest_from, max, min, unit};

/// How many far points judge a cut, how many faces and turned planes are tried, and how often the best is nudged.
const WITNESSES: usize = 48;
const FACES: usize = 8;
const TURNS: u32 = 6;
const NUDGES: u32 = 3;

/// The clusters along each axis of a sketch.
const GRID: f64 = 8.0;

/// Beside the hulls' volume, the weights of their area, which makes flat parts count; of the distance that is left at
/// the witnesses; and of the difference in size, which breaks ties, as on a ring.
const AREA_WEIGHT: f64 = 0.1;
const WITNESS_WEIGHT: f64 = 0.05;
const BALANCE_WEIGHT: f64 = 0.01;

/// `None` if the part is a point.
pub(super) fn best_cut(part: &Part, piece: &Piece) -> Option<Plane> {
    let sketch = Sketch::new(part, piece)?;
    let best_of = |planes: Vec<Plane>| {
        let costs: Vec<_> = planes.into_par_iter().map(|plane| (sketch.cost(plane), plane)).collect();
        costs.into_iter().filter(|it| it.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut best = best_of(sketch.candidates(piece))?;
    for round in 0..NUDGES {
        let step = 0.25 / f64::from(1 << round);
        best = best_of(sketch.nudged(best.1, step)).filter(|it| it.0 < best.0).unwrap_or(best);
    }
    Some(best.1)
}

/// The plane across the middle of the piece's length.
pub(super) fn halving_cut(piece: &Piece) -> Option<Plane> {
    let [along, ..] = axes(piece.points())?;
    let (low, high) = Plane { normal: along, offset: 0.0 }.span(piece.points());
    Some(Plane { normal: along, offset: low.midpoint(high) })
}

/// Along the length, the width and the thickness.
fn axes(points: &[Vec3]) -> Option<[Vec3; 3]> {
    let longest = |points: &[Vec3]| {
        let one = farthest_from(points[0], points);
        unit(farthest_from(one, points) - one)
    };
    let first = longest(points)?;
    let flat = Vec::from_iter(points.iter().map(|&point| (point - points[0]).reject_from_normalized(first)));
    let third =
        longest(&flat).and_then(|second| unit(first.cross(second))).unwrap_or(first.any_orthonormal_vector());
    Some([first, third.cross(first), third])
}

struct Sketch<'a> {
    part: &'a Part<'a>,
    axes: [Vec3; 3],
    points: Vec<Vec3>,
    edges: Vec<[usize; 2]>,
    /// The farthest first.
    witnesses: Vec<(Vec3, f64)>,
    error: f64,
    /// That of the whole hull.
    area: f64,
}

impl<'a> Sketch<'a> {
    /// Clusters the corners on a grid. The outermost of each cluster stands for it.
    fn new(part: &'a Part<'a>, piece: &Piece) -> Option<Self> {
        let (axes, error) = (axes(piece.points())?, piece.standoff.bound);
        let spans = axes.map(|normal| Plane { normal, offset: 0.0 }.span(piece.points()));
        let place = |point: Vec3| {
            let share =
                |(axis, (low, high)): (Vec3, (f64, f64))| (axis.dot(point) - low) / max(high - low, error);
            Vec3::from_array([0, 1, 2].map(|at| share((axes[at], spans[at]))))
        };
        let (mut numbers, mut points, mut edges) = (HashMap::new(), Vec::<(Vec3, f64)>::new(), Vec::new());
        let mut number = |point: Vec3| {
            let place = place(point);
            let key = (place * GRID).to_array().map(|it| min(it, GRID - 0.5) as u8);
            let (number, reach) =
                (*numbers.entry(key).or_insert(points.len()), (place - 0.5).length_squared());
            points.extend((number == points.len()).then_some((point, reach)));
            if reach > points[number].1 {
                points[number] = (point, reach);
            }
            number
        };
        for (corners, _) in part.polygons() {
            let mut from = number(corners[corners.len() - 1]);
            for to in corners.iter().map(|&corner| number(corner)) {
                edges.extend((from != to).then_some([from.min(to), from.max(to)]));
                from = to;
            }
        }
        edges.sort_unstable();
        edges.dedup();
        let points = Vec::from_iter(points.into_iter().map(|it| it.0).chain(part.inner_corners()));
        let mut witnesses = piece.standoff.witnesses.clone();
        witnesses.retain(|it| it.1 > 0.5 * piece.standoff.found);
        witnesses.sort_by(|a, b| b.1.total_cmp(&a.1));
        let stride = witnesses.len().div_ceil(WITNESSES).max(1);
        let witnesses = witnesses.into_iter().step_by(stride).collect();
        let area = measures(&Polytope::new(&points), points[0]).1;
        Some(Self { part, axes, points, edges, witnesses, error, area })
    }

    fn candidates(&self, piece: &Piece) -> Vec<Plane> {
        let mut planes = self.faces();
        let worst = self.witnesses.first().map(|it| it.0);
        for normal in self.axes.into_iter().chain(Vec3::AXES) {
            let (low, high) = Plane { normal, offset: 0.0 }.span(&self.points);
            planes
                .extend([0.25, 0.5, 0.75].map(|share| Plane { normal, offset: low + share * (high - low) }));
            planes.extend(worst.map(|worst| Plane::through(worst, normal)));
        }
        // Planes that go straight in from the face over the worst point.
        if let Some(worst) = worst {
            let over =
                piece.cell.region.planes.iter().max_by(|a, b| a.height(worst).total_cmp(&b.height(worst)));
            let (u, v) = over.map_or(Vec3::Z, |it| it.normal).any_orthonormal_pair();
            let turns = (0..TURNS).map(|turn| libm::sincos(PI * f64::from(turn) / f64::from(TURNS)));
            planes.extend(turns.map(|(sin, cos)| Plane::through(worst, u * cos + v * sin)));
        }
        planes
    }

    /// The planes of the largest faces that are not on the hull. They cut a machined part exactly.
    fn faces(&self) -> Vec<Plane> {
        const TRIED: usize = 256;
        let area =
            |it: &[Vec3]| it.windows(2).map(|to| (to[0] - it[0]).cross(to[1] - it[0]).length()).sum::<f64>();
        let faces =
            self.part.polygons().map(|(corners, normal)| (area(corners), Plane::through(corners[0], normal)));
        let mut faces = Vec::from_iter(faces.filter(|it| it.0 > self.area / 4096.0));
        faces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut planes = Vec::<Plane>::new();
        for (_, plane) in faces.into_iter().take(TRIED) {
            let is_like = |it: &Plane| {
                it.normal.dot(plane.normal) > 0.99 && (it.offset - plane.offset).abs() < self.error / 4.0
            };
            if planes.len() < FACES
                && !planes.iter().any(is_like)
                && plane.span(&self.points).1 > self.error / 2.0
            {
                planes.push(plane);
            }
        }
        planes
    }

    /// The plane moved each way, and tilted each way about the middle of its section.
    fn nudged(&self, plane: Plane, step: f64) -> Vec<Plane> {
        let ((low, high), section) = (plane.span(&self.points), self.section(plane));
        let mut planes = Vec::from([0.4, -0.4].map(|way| plane.raised(way * step * (high - low))));
        if !section.is_empty() {
            let middle = section.iter().sum::<Vec3>() / section.len() as f64;
            let (u, v) = plane.normal.any_orthonormal_pair();
            planes.extend(
                [u, -u, v, -v]
                    .map(|way| Plane::through(middle, (plane.normal + way * 1.5 * step).normalize())),
            );
        }
        planes
    }

    /// Where the edges cross a plane.
    fn section(&self, plane: Plane) -> Vec<Vec3> {
        let crossing = |edge: &[usize; 2]| {
            let [from, to] = edge.map(|at| self.points[at]);
            let (start, end) = (plane.height(from), plane.height(to));
            ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)))
        };
        self.edges.iter().filter_map(crossing).collect()
    }

    /// Infinite if the cut takes off next to nothing.
    fn cost(&self, plane: Plane) -> f64 {
        let (low, high) = plane.span(&self.points);
        if min(-low, high) < min(self.error / 4.0, (high - low) / 8.0) {
            return f64::INFINITY;
        }
        // As in a part, a face that lies in the plane is on one side only.
        let hair = 1e-6 * self.error;
        let (mut bulks, mut left) = ([0.0; 2], vec![0.0; self.witnesses.len()]);
        for (side, bulk) in [plane, plane.flipped()].into_iter().zip(&mut bulks) {
            let side = side.raised(-hair);
            let corners = self.part.cell_behind(side).map(|cell| cell.region.corners).unwrap_or_default();
            let mut points = self.section(side);
            points.extend(
                corners
                    .into_iter()
                    .filter(|&it| side.height(it) > -self.error / 64.0 && self.part.body.holds(it)),
            );
            points.extend(self.points.iter().filter(|&&it| side.height(it) < 0.0));
            if points.is_empty() {
                return f64::INFINITY;
            }
            // Points in one plane would take exact arithmetic.
            let mut random = Random::new(1);
            points
                .iter_mut()
                .for_each(|it| *it += Vec3::from_array([(); 3].map(|()| random.below(1000) as f64)) * hair);
            let hull = Polytope::new(&points);
            let (volume, area) = measures(&hull, points[0]);
            *bulk = volume + AREA_WEIGHT * self.error * area;
            let faces = (0..hull.face_count() as u32).map(|face| {
                Plane::through(hull.vertices()[hull.face(face)[0] as usize], hull.face_normal(face))
            });
            let faces = Vec::from_iter(faces);
            for (left, &(point, distance)) in left.iter_mut().zip(&self.witnesses) {
                let gap = faces.iter().map(|face| face.height(point)).fold(0.0, max);
                *left = max(*left, (distance - gap) / self.error);
            }
        }
        let bulk = bulks[0] + bulks[1] + BALANCE_WEIGHT * (bulks[0] - bulks[1]).abs();
        let left = left.iter().map(|it| it * it).sum::<f64>() / left.len().max(1) as f64;
        bulk + WITNESS_WEIGHT * left * self.area * self.error
    }
}

/// The volume and the area.
fn measures(hull: &Polytope, inner: Vec3) -> (f64, f64) {
    (0..hull.face_count() as u32).fold((0.0, 0.0), |(volume, area), face| {
        let height = hull.face_normal(face).dot(hull.vertices()[hull.face(face)[0] as usize] - inner);
        let own = face_area(hull, face);
        (volume + own * height / 3.0, area + own)
    })
}
