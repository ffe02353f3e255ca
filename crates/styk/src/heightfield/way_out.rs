//! The nearest point of the boundary, from inside the ground.
//!
//! What is not ground is above the surface, below the underside, over or under a hole, or off the grid.

use super::{HeightField, surface};
use crate::convex::Gap;
use crate::math::{Aabb, Vec2, Vec3, min, norm, rounding, triangle_normal, unit};
use crate::primitive::ClosestPoint;

impl HeightField {
    /// The point and the gap are in places.
    pub(super) fn out_of_ground(&self, place: Vec3) -> Option<Gap> {
        let (at, half) = (self.in_cells(place), self.middle() * self.spacing);
        let (cell, room) = (self.cell_at(at), half - place.truncate().abs());
        let below = surface(self.corner_heights(cell), at - Vec2::from(cell.map(|it| it as f64))) - place.z;
        if room.min_element() < 0.0 || self.is_hole(cell[1], cell[0]) || !(0.0..=self.depth).contains(&below)
        {
            return None;
        }
        let axis = room.min_position();
        let normal = Vec3::AXES[axis] * 1f64.copysign(place[axis]);
        let mut best = Gap::new(-room[axis], 0.0, place + normal * room[axis], normal);
        self.nearest_in(self.pyramid.top(), [0; 2], place, &mut best);
        Some(best)
    }

    fn nearest_in(&self, level: usize, at: [usize; 2], place: Vec3, best: &mut Gap) {
        let (block, [first, last]) =
            (self.block(level, at), self.ends(level, at).map(|end| self.crossing(end)));
        let beside = place.truncate().clamp(first, last).extend(place.z);
        let to_layer = |drop: f64| {
            let layer = Aabb { low: first.extend(block.low - drop), high: last.extend(block.high - drop) };
            norm(layer.gaps(&Aabb { low: place, high: place }))
        };
        let bound =
            if block.has_hole { norm(beside - place) } else { min(to_layer(0.0), to_layer(self.depth)) };
        if bound > -best.distance {
            return;
        }
        if level > 0 {
            let middle = self.crossing(at.map(|at| (2 * at + 1) << (level - 1)));
            let nearest = place.truncate().cmpge(middle).bitmask() as usize;
            for step in 0..4 {
                if let Some((_, at)) =
                    self.quarters(level, at).find(|(quarter, _)| *quarter == nearest ^ step)
                {
                    self.nearest_in(level - 1, at, place, best);
                }
            }
        } else if block.has_hole {
            let inwards = ((first.midpoint(last) - place.truncate()) / self.spacing).extend(0.0);
            let axis = inwards.abs().max_position();
            let normal = unit(beside - place).unwrap_or(Vec3::AXES[axis] * 1f64.copysign(inwards[axis]));
            *best = Gap::new(-bound, 0.0, beside, normal);
        } else {
            for (half, (drop, side)) in
                [0, 1].into_iter().flat_map(|it| [(it, (0.0, 1.0)), (it, (self.depth, -1.0))])
            {
                let corners @ [a, b, c] = self.triangle(at, half).map(|corner| corner.0 - Vec3::Z * drop);
                let found = ClosestPoint::on_triangle(place, corners);
                if found.distance < -best.distance {
                    // The face's normal keeps its digits however near the point is.
                    let face = triangle_normal(a, b, c).unwrap_or(Vec3::Z) * side;
                    let offset = found.point - place;
                    let is_square = norm(offset - face * found.distance) <= rounding(norm(a) + norm(c));
                    let normal = unit(offset).filter(|_| !is_square).unwrap_or(face);
                    *best = Gap::new(-found.distance, 0.0, found.point, normal);
                }
            }
        }
    }
}
