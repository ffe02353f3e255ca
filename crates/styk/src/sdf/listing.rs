//! When a cube of a Voronoi field becomes a leaf, and what it lists.

use super::candidates::Candidates;
use super::cell::Cell;
use super::domain::Domain;
use super::features::Features;
use super::list::{self, MAX_LISTED, Side};
use super::records::MESH;
use super::subdivide::HOLE_SIZE;
use crate::primitive::Triangle;
use crate::solid::Solid;

/// A list that is read at once. Shorter ones lose more in waits for memory than they save in arithmetic.
const SHORT: usize = list::GROUP;

/// A cube is not split once its octants are this small, in unit lengths: about a triangle of an even mesh.
pub(super) fn finest_side(triangles: usize) -> f64 {
    2.6 / (triangles as f64).sqrt()
}

pub(super) struct Listing<'a> {
    pub solid: Solid<'a>,
    pub domain: &'a Domain,
    pub features: &'a Features,
    pub shapes: &'a [Triangle],
    pub allowance: f64,
}

impl Listing<'_> {
    /// The record of a cube, once its list is short or further splits would gain too little.
    pub fn leaf(
        &self,
        cube: &Cell,
        candidates: &Candidates,
        sign: Option<f64>,
        continuous: bool,
    ) -> Option<Vec<u32>> {
        let side = 2.0 * cube.corners[0].x.abs();
        let finest = self.allowance.max(finest_side(self.solid.surface.triangles.len()));
        if !continuous {
            return (side <= finest.max(HOLE_SIZE)).then(|| vec![MESH]);
        }
        let is_finest = 0.5 * side <= finest;
        match self.features.cover(candidates.numbers(), &[], if is_finest { MAX_LISTED } else { SHORT }) {
            Some(triangles) => Some(self.record(cube, candidates, triangles, sign)),
            None => is_finest.then(|| vec![MESH]),
        }
    }

    /// `triangles` cover the cube's candidates, and so those of each octant.
    fn record(&self, cube: &Cell, all: &Candidates, triangles: Vec<u32>, sign: Option<f64>) -> Vec<u32> {
        let mut listed = Vec::from_iter(triangles.iter().map(|&triangle| (triangle, 0)));
        let (mut sides, inherited) = ([Side::UNKNOWN; 8], self.features.by_octant(all.numbers(), cube));
        for (octant, cell) in cube.octants().iter().enumerate().filter(|(_, cell)| self.domain.meets(cell)) {
            let Some(own) = Candidates::among(&inherited[octant], self.shapes, cell, self.domain.slack)
            else {
                continue;
            };
            let cover = self.features.cover(own.numbers(), &triangles, usize::MAX).unwrap_or_default();
            listed.iter_mut().for_each(|entry| entry.1 |= u8::from(cover.contains(&entry.0)) << octant);
            sides[octant] = self.side(cell, &own, &cover, sign);
        }
        listed.retain(|entry| entry.1 != 0);
        list::record(cube.depth, sides, &listed)
    }

    fn side(&self, cell: &Cell, candidates: &Candidates, listed: &[u32], sign: Option<f64>) -> Side {
        let center = self.domain.in_mesh(cell.center);
        match sign {
            Some(sign) => Side::throughout(sign),
            None if candidates.clearance > cell.radius => Side::throughout(self.solid.sign(center)),
            // A lookup counts every listed triangle that it crosses, once.
            None if listed.iter().any(|&triangle| self.solid.weight(triangle).abs() != 1) => Side::UNKNOWN,
            None => self.solid.turns(center).map_or(Side::UNKNOWN, Side::of_turns),
        }
    }
}
