//! Where the search for a depth cuts a cell.
//!
//! Cells are cut along the parts' own planes and midway between them. The bounds are then exact on flush
//! faces and in thin walls, where cubes would have to shrink to the size of the tolerance.

use super::{CellSample, DepthSearch, SLIVER, outsides};
use crate::math::{Plane, Vec3, max, min, unit};
use crate::primitive::ConvexRegion;

/// How far in front of a face a first cut goes, as a fraction of `touch`, to clear its neighbours too,
/// which rounding has tilted.
const STANDOFF: f64 = 0.125;

pub(super) struct Cut {
    pub plane: Plane,
    /// The side of a piece that is likely to have nothing in front of the plane.
    pub trims: Option<usize>,
    /// A point that is known to be outside that piece.
    pub outside: Option<Vec3>,
}

impl From<Plane> for Cut {
    fn from(plane: Plane) -> Self {
        Self { plane, trims: None, outside: None }
    }
}

impl DepthSearch<'_> {
    pub fn trim(
        &self,
        side: usize,
        region: &ConvexRegion,
        face: Plane,
        outside: Option<Vec3>,
    ) -> Option<Cut> {
        Some(Cut { plane: self.cut_along(side, region, face)?, trims: Some(side), outside })
    }

    pub fn cut_in_front(&self, region: &ConvexRegion, face: Plane) -> Option<Plane> {
        let standoff = max(STANDOFF * self.touch, SLIVER * self.depth_to_beat());
        let (low, high) = face.span(&region.corners);
        (high > 2.0 * standoff && low < standoff / 2.0).then(|| face.raised(standoff))
    }

    /// Cuts off the part of the cell that is in front of a face. The face of an open part is left in a sliver.
    fn cut_along(&self, side: usize, region: &ConvexRegion, face: Plane) -> Option<Plane> {
        self.cut_in_front(region, face).or_else(|| {
            if self.sides[side].is_closed() {
                return splitting(region, face, self.rounding);
            }
            let sliver = SLIVER * self.depth_to_beat() / 2.0;
            [sliver, -sliver].into_iter().find_map(|by| splitting(region, face.raised(by), sliver / 2.0))
        })
    }

    /// Looks just inside the worst corner, and cuts away what makes the bound too high there. Between closed
    /// meshes, the planes and edges of the triangles at hand are tried first, since they take no search.
    pub fn cut_towards_worst(&mut self, cell: &CellSample) -> Option<Cut> {
        let CellSample { region, center, samples, facets, worst } = cell;
        let probe = worst.lerp(*center, SLIVER);
        if self.are_closed() {
            let mut faced = (0..2).filter(|&side| facets[side].plane.height(probe) > 0.0);
            let trim = faced.find_map(|side| self.trim(side, region, facets[side].plane, None));
            if let Some(cut) = trim.or_else(|| self.cut_overhang(cell).map(Cut::from)) {
                return Some(cut);
            }
        }
        let probed = self.sample(probe);
        let trim = |side: usize| {
            self.trim(side, region, self.entering(side, region, Some(&probed[side].facet))?, Some(probe))
        };
        outsides(&probed).find_map(trim).or_else(|| {
            let excess = [0, 1].map(|side| facets[side].depth_bound(probe) - probed[side].depth);
            let side = usize::from(excess[1] > excess[0]);
            let (own, other) = (samples[side].tangent, probed[side].tangent);
            let is_other_face = other.height(probe) - own.height(probe) > excess[side] / 2.0;
            let midway = midway(own, other).filter(|_| is_other_face);
            midway
                .and_then(|plane| self.worthwhile(region, plane))
                .or_else(|| self.cut_overhang(cell))
                .map(Cut::from)
        })
    }

    /// Cuts along the edge of the triangle that the worst corner lies further outside, or else along that of
    /// the other. That of an open part is left in a sliver, since it would still enter a cell that it only
    /// borders.
    pub fn cut_overhang(&self, CellSample { region, facets, worst, .. }: &CellSample) -> Option<Plane> {
        let [a, b] = [0, 1].map(|side| {
            let closest = facets[side].closest(*worst);
            let sliver = if self.sides[side].is_open() { 2.0 * SLIVER * self.depth_to_beat() } else { 0.0 };
            (closest, (*worst - closest).reject_from_normalized(facets[side].plane.normal), sliver)
        });
        let edges = if a.1.length_squared() >= b.1.length_squared() { [a, b] } else { [b, a] };
        let mut edges = edges.into_iter().filter(|(_, beside, _)| beside.length() > self.rounding);
        edges.find_map(|(closest, beside, sliver)| {
            self.worthwhile(region, Plane::through(closest, unit(beside)?).raised(sliver))
        })
    }

    fn worthwhile(&self, region: &ConvexRegion, cut: Plane) -> Option<Plane> {
        splitting(region, cut, SLIVER * self.depth_to_beat())
    }
}

/// The plane, if the region reaches more than `least` to either side of it.
fn splitting(region: &ConvexRegion, plane: Plane, least: f64) -> Option<Plane> {
    let (low, high) = plane.span(&region.corners);
    (min(-low, high) > least).then_some(plane)
}

/// The points at the same height over two planes.
fn midway(a: Plane, b: Plane) -> Option<Plane> {
    let normal = unit(a.normal - b.normal)?;
    Some(Plane { normal, offset: (a.offset - b.offset) / normal.dot(a.normal - b.normal) })
}
