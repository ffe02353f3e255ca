//! When a cube of a Voronoi field becomes a leaf, and what it lists.

use super::candidates::{Candidates, Marked, Octants};
use super::cell::Cell;
use super::domain::Domain;
use super::features::Features;
use super::list::{self, MAX_LISTED, Side};
use super::records::MESH;
use super::subdivide::HOLE_SIZE;
use crate::math::Vec3;
use crate::solid::Solid;

/// Shorter lists lose more in waits for memory than they save in arithmetic.
const SHORT: usize = 22;

/// A cube is not split once its octants are this small, in unit lengths: about a triangle of an even mesh.
pub(super) fn finest_side(triangles: usize) -> f64 {
    2.6 / (triangles as f64).sqrt()
}

pub(super) struct Listing<'a> {
    pub solid: Solid<'a>,
    pub domain: &'a Domain,
    pub features: &'a Features,
    pub allowance: f64,
}

impl Listing<'_> {
    /// The record of a cube, once its list is short or further splits would gain too little. Until then, the
    /// candidates of its octants. `numbers` holds the cube's.
    pub fn leaf(
        &self,
        cube: &Cell,
        numbers: &[u32],
        sign: Option<f64>,
        continuous: bool,
    ) -> Result<Vec<u32>, Candidates> {
        let half = 0.5 * cube.corners[0].x.abs();
        let finest = self.allowance.max(finest_side(self.solid.surface.triangles.len()));
        if !continuous && 4.0 * half <= finest.max(HOLE_SIZE) {
            return Ok(vec![MESH]);
        }
        let (octants, is_finest) =
            (Octants { center: cube.center, offset: half, half }, 2.0 * half <= finest);
        let candidates = Candidates::among(numbers, self.features, octants, self.domain.slack);
        let most = if is_finest { MAX_LISTED } else { SHORT };
        match continuous.then(|| candidates.cover(self.features, most)) {
            Some(Some(listed)) => Ok(self.record(cube.depth, octants, &candidates, listed, sign)),
            Some(None) if is_finest => Ok(vec![MESH]),
            _ => Err(candidates),
        }
    }

    fn record(
        &self,
        level: u32,
        octants: Octants,
        candidates: &Candidates,
        mut listed: Vec<Marked>,
        sign: Option<f64>,
    ) -> Vec<u32> {
        let (mut sides, mut used) = ([Side::UNKNOWN; 8], 0);
        // A lookup counts every listed triangle that it crosses, once.
        let is_uneven = |entry: &&Marked| sign.is_none() && self.solid.weight(entry.0).abs() != 1;
        let uncounted = listed.iter().filter(is_uneven).fold(0, |set, entry| set | entry.1);
        for octant in 0..8 {
            let center = octants.center_of(octant);
            if !self.domain.meets(center, octants.half) {
                continue;
            }
            let is_free = candidates.clearances[octant] > Vec3::splat(octants.half).length();
            let center = self.domain.in_mesh(center);
            sides[octant] = match sign {
                Some(sign) => Side::throughout(sign),
                None if is_free => Side::throughout(self.solid.sign(center)),
                None if uncounted >> octant & 1 == 1 => Side::UNKNOWN,
                None => self.solid.turns(center).map_or(Side::UNKNOWN, Side::of_turns),
            };
            used |= 1 << octant;
        }
        listed.iter_mut().for_each(|entry| entry.1 &= used);
        listed.retain(|entry| entry.1 != 0);
        list::record(level, sides, &listed)
    }
}
