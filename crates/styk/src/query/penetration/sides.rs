//! The sides of a sheet at one of its points: the cells into which its facets cut a small ball about that point.
//!
//! Facet `i` has the faces `2 i` behind it and `2 i + 1` in front. Faces that look at each other round an edge are in
//! one cell. So a facet at the sheet's rim has both its faces in one.

use std::ops::Range;

use super::facets::{Facet, Facets, Plane, turn};
use crate::math::{Vec3, unit};

/// A unit direction from the point, and the angle by which rounding may have turned it.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub direction: Vec3,
    pub slack: f64,
}

/// What there is of a facet near the point.
struct Sector {
    plane: Plane,
    /// Its edges through the point.
    borders: Range<usize>,
}

/// A half-plane in the fan about a ray.
#[derive(Clone, Copy)]
struct Blade {
    turn: f64,
    slack: f64,
    /// The face that looks towards greater turns.
    ahead: usize,
}

#[derive(Default)]
pub(super) struct Sides {
    sectors: Vec<Sector>,
    borders: Vec<Plane>,
    /// The edges that leave the point, each with its facet.
    edges: Vec<(Ray, usize)>,
    fan: Vec<Blade>,
    /// By face, the lowest face of its cell.
    cells: Vec<usize>,
    /// By facet, the lowest facet of its part. Parts meet only at the point, and each has cells of its own.
    parts: Vec<usize>,
}

impl Sides {
    pub fn clear(&mut self) {
        self.sectors.clear();
        self.borders.clear();
        self.edges.clear();
    }

    /// Takes in a polygon through the point.
    pub fn add(&mut self, facets: &Facets, facet: &Facet, point: Vec3) {
        let Some(plane) = facet.plane else { return };
        let (first, number) = (self.borders.len(), self.sectors.len());
        let near = facets.borders(facet).filter(|(origin, it)| it.normal.dot(point - *origin) <= facets.seam);
        self.borders.extend(near.map(|it| it.1));
        self.sectors.push(Sector { plane, borders: first..self.borders.len() });
        for border in &self.borders[first..] {
            for sign in [1.0, -1.0] {
                let ray = Ray { direction: border.normal.cross(plane.normal) * sign, slack: border.slack };
                if self.is_on(number, ray) {
                    self.edges.push((ray, number));
                }
            }
        }
    }

    /// Finds the cells, once all facets are in.
    pub fn divide(&mut self) {
        self.cells.clear();
        self.cells.extend(0..2 * self.sectors.len());
        self.parts.clear();
        self.parts.extend(0..self.sectors.len());
        for edge in 0..self.edges.len() {
            let axis = self.edges[edge].0;
            self.open_fan(axis, axis.direction.any_orthonormal_vector());
            for (at, blade) in self.fan.iter().enumerate() {
                let wrapped = || Blade { turn: self.fan[0].turn + 4.0, ..self.fan[0] };
                let next = self.fan.get(at + 1).copied().unwrap_or_else(wrapped);
                if next.turn - blade.turn <= blade.slack + next.slack {
                    // A wall that is there twice is one wall.
                    merge(&mut self.cells, blade.ahead, next.ahead);
                    merge(&mut self.cells, blade.ahead ^ 1, next.ahead ^ 1);
                } else {
                    merge(&mut self.cells, blade.ahead, next.ahead ^ 1);
                }
                merge(&mut self.parts, blade.ahead / 2, next.ahead / 2);
            }
        }
    }

    /// The cells behind and in front of a facet, unless they are one.
    pub fn of_facet(&self, facet: usize) -> Option<[usize; 2]> {
        Some([0, 1].map(|face| self.cells[2 * facet + face])).filter(|it| it[0] != it[1])
    }

    /// Visits each part, with its cell that a ray leads into. A ray along the sheet leads into none.
    pub fn each_cell_of(&mut self, ray: Ray, mut visit: impl FnMut(usize, usize)) {
        if (0..self.sectors.len()).any(|facet| self.is_on(facet, ray)) {
            return;
        }
        for part in 0..self.parts.len() {
            if self.parts[part] == part
                && let Some(face) = self.nearest_face(part, ray.direction)
            {
                visit(part, self.cells[face]);
            }
        }
    }

    /// Nothing lies between a direction and what is nearest to it.
    fn nearest_face(&mut self, part: usize, direction: Vec3) -> Option<usize> {
        let (mut least, mut face, mut edge) = (f64::INFINITY, None, None);
        for (facet, sector) in self.sectors.iter().enumerate().filter(|it| self.parts[it.0] == part) {
            let sine = sector.plane.normal.dot(direction);
            let is_over =
                self.borders[sector.borders.clone()].iter().all(|it| it.normal.dot(direction) > it.slack);
            let angle = turn([sector.plane.normal.cross(direction).length(), sine.abs()]);
            if is_over && angle < least {
                (least, face) = (angle, Some(2 * facet + usize::from(sine > 0.0)));
            }
        }
        for &(ray, _) in self.edges.iter().filter(|it| self.parts[it.1] == part) {
            let angle = turn([ray.direction.dot(direction), ray.direction.cross(direction).length()]);
            if angle < least {
                (least, edge) = (angle, Some(ray));
            }
        }
        let Some(axis) = edge else { return face };
        self.open_fan(axis, unit(axis.direction.cross(direction).cross(axis.direction))?);
        self.fan.last().map(|it| it.ahead)
    }

    fn is_on(&self, facet: usize, ray: Ray) -> bool {
        let Sector { plane, borders } = &self.sectors[facet];
        plane.normal.dot(ray.direction).abs() <= plane.slack + ray.slack
            && self.borders[borders.clone()]
                .iter()
                .all(|it| it.normal.dot(ray.direction) >= -it.slack - ray.slack)
    }

    /// Sorts the half-planes about a ray by their turn from `zero`.
    fn open_fan(&mut self, axis: Ray, zero: Vec3) {
        self.fan.clear();
        let frame = [zero, axis.direction.cross(zero)];
        for (facet, Sector { plane, borders }) in self.sectors.iter().enumerate() {
            if !self.is_on(facet, axis) {
                continue;
            }
            for (face, sign) in [(1, 1.0), (0, -1.0)] {
                let outwards = plane.normal.cross(axis.direction) * sign;
                let ends_here = |border: &Plane| {
                    border.normal.dot(axis.direction) <= border.slack + axis.slack
                        && border.normal.dot(outwards) < 0.0
                };
                if !self.borders[borders.clone()].iter().any(ends_here) {
                    let turn = turn(frame.map(|it| it.dot(outwards)));
                    self.fan.push(Blade { turn, slack: plane.slack, ahead: 2 * facet + face });
                }
            }
        }
        self.fan.sort_unstable_by(|a, b| a.turn.total_cmp(&b.turn));
    }
}

fn merge(labels: &mut [usize], a: usize, b: usize) {
    let (low, high) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
    if low != high {
        labels.iter_mut().filter(|it| **it == high).for_each(|it| *it = low);
    }
}
