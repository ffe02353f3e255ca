//! The triangles that can be nearest to some point of a cell.
//!
//! The distance to one triangle is convex. So in a cell it lies above its tangent at the centre, and
//! it exceeds any linear function most at a corner. A triangle whose tangent is above the distance
//! to another triangle at every corner is therefore nearest nowhere in the cell.

use super::cell::Cell;
use crate::math::{Vec3, max, min};
use crate::primitive::Triangle;

/// The distance to a triangle is at least `height + slope`·(offset from the cell's centre).
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    pub triangle: u32,
    pub height: f64,
    pub slope: Vec3,
}

impl Tangent {
    #[inline(always)]
    fn at(&self, offset: Vec3) -> f64 {
        self.height + self.slope.dot(offset)
    }
}

/// Drops the triangles that are farther than the reference all over the cell.
fn drop_behind(tangents: &mut Vec<Tangent>, reference: &Triangle, cell: &Cell, slack: f64) {
    let upper_bound = |&corner: &Vec3| (corner, reference.distance(cell.center + corner) + 2.0 * slack);
    let upper_bounds: Vec<(Vec3, f64)> = cell.corners.iter().map(upper_bound).collect();
    tangents.retain(|tangent| upper_bounds.iter().any(|&(corner, top)| tangent.at(corner) <= top));
}

pub(super) struct Candidates {
    pub tangents: Vec<Tangent>,
    /// That of the triangle nearest to the centre.
    pub nearest: Tangent,
    /// No triangle is nearer to the centre than this.
    pub clearance: f64,
}

impl Candidates {
    /// `numbers` must hold all candidates of the cell, and keep their order. `None` if there are none.
    pub fn among(numbers: &[u32], triangles: &[Triangle], cell: &Cell, slack: f64) -> Option<Self> {
        /// So many candidates are not worth thinning further.
        const FEW: usize = 16;
        /// Below this a squared length has lost digits, and gives no direction.
        const LEAST_DISTANCE: f64 = 1e-100;
        let (mut tangents, mut nearest) = (Vec::with_capacity(numbers.len()), (f64::INFINITY, 0));
        for &number in numbers {
            let triangle = &triangles[number as usize];
            let offset = triangle.offset_to(cell.center);
            let distance = offset.length();
            if distance < nearest.0 {
                nearest = (distance, tangents.len());
            }
            let slope = offset * (1.0 / max(distance, LEAST_DISTANCE));
            tangents.push(Tangent {
                triangle: number,
                height: triangle.clearance(cell.center, slope),
                slope,
            });
        }
        let (beyond, nearest) = (nearest.0 + 2.0 * (cell.radius + slack), *tangents.get(nearest.1)?);
        tangents.retain(|tangent| tangent.height <= beyond);
        let mut references = vec![nearest.triangle];
        let drop_behind = |tangents: &mut Vec<Tangent>, reference: u32| {
            drop_behind(tangents, &triangles[reference as usize], cell, slack);
        };
        drop_behind(&mut tangents, nearest.triangle);
        // Across a crease no one triangle rules out the rest, so the nearest to each corner is tried too.
        for &corner in &cell.corners {
            if tangents.len() <= FEW {
                break;
            }
            let heights = tangents.iter().map(|tangent| (tangent.at(corner), tangent.triangle));
            let lowest =
                heights.fold((f64::INFINITY, 0), |low, next| if next.0 < low.0 { next } else { low });
            if !references.contains(&lowest.1) {
                references.push(lowest.1);
                drop_behind(&mut tangents, lowest.1);
            }
        }
        let clearance = tangents.iter().map(|tangent| tangent.height).fold(f64::INFINITY, min) - slack;
        Some(Self { tangents, nearest, clearance })
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.tangents.iter().map(|tangent| tangent.triangle)
    }
}
