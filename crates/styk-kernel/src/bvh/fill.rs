//! The area of surface under each slot and the size of its parent, from which a search estimates a hit's odds.

use super::{Child, Tree};
use crate::bvh::volume::{Family, padded_volume};
use crate::math::simd::*;

/// By block and lane, in units of the tree's radius.
#[derive(Clone)]
pub struct Fill {
    /// The area of the surface under each slot.
    pub(super) areas: Vec<[f32; LANES]>,
    /// The cube root of the volume of the parent's box. The root is its own parent.
    pub(super) parent_sides: Vec<[f32; LANES]>,
}

impl Fill {
    /// `triangles` has the corners in each leaf. Where it has none, the surface is taken to be half the box's.
    pub fn new(tree: &Tree, triangles: &[[PointLanes; 3]]) -> Self {
        let (per_radius, blank) = (tree.extent.per_radius(), vec![[0.0; LANES]; tree.blocks.len()]);
        let (mut areas, mut parent_sides) = (blank.clone(), blank);
        for number in (0..tree.blocks.len() * LANES).rev() {
            let slot = tree.slot(number as u32);
            if slot.child() == Child::NONE {
                continue;
            }
            let half @ [x, y, z] = slot.block.volumes.cuboid(slot.lane).half.map(|half| half * per_radius);
            areas[number / LANES][slot.lane] = if slot.child().is_leaf() {
                let (leaf, lanes) = slot.leaf();
                triangles
                    .get(leaf)
                    .map_or(4.0 * (x * y + y * z + z * x), |corners| area(corners, lanes, per_radius))
            } else {
                let (block, lanes) = tree.node(slot.child());
                let side = libm::cbrtf(padded_volume(half));
                lanes.for_each(|lane| parent_sides[block][lane] = side);
                lanes.map(|lane| areas[block][lane]).sum()
            };
            if number == 0 {
                parent_sides[0][0] = libm::cbrtf(padded_volume(half));
            }
        }
        Self { areas, parent_sides }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.areas[..]) + size_of_val(&self.parent_sides[..])
    }
}

fn area([a, b, c]: &[PointLanes; 3], lanes: LaneSet, per_radius: f32) -> f32 {
    let doubled = vectorized!(simd => {
        let (a, scale) = (a.load(simd), f32x8::splat(simd, per_radius));
        let normal = ((b.load(simd) - a) * scale).cross((c.load(simd) - a) * scale);
        *normal.dot(normal).sqrt()
    });
    0.5 * lanes.map(|lane| doubled[lane]).sum::<f32>()
}
