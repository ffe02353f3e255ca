//! Boxes over the places where a solid with holes ends away from its triangles.
//!
//! Across a hole the solid ends on a level set of the winding number, which has no closed form. An octree drops
//! the boxes that the level set provably misses, and keeps the others once a point of the solid is near. The solid
//! together with these boxes is bounded by triangles and faces of boxes alone.

use std::cell::Cell;
use std::sync::Arc;

use rayon::prelude::*;

use crate::bvh::BoxTree;
use crate::error::{self, Result};
use crate::math::{Aabb, Vec3, min};
use crate::query::project_point;
use crate::shape::Mesh;
use crate::solid::Solid;

/// The most boxes on one level, and the most before a reach that may grow is doubled.
const MOST_BOXES: usize = 1 << 20;
const ENOUGH_BOXES: usize = 1 << 15;

/// A box that is this much smaller than the reach, and still in doubt, is where the winding number lingers at a half.
const SMALLEST: f64 = 1.0 / 64.0;

/// In the mesh's frame.
#[derive(Clone, Default)]
pub(super) struct Fringe(Option<Arc<(Vec<Aabb>, BoxTree)>>);

enum Verdict {
    Missed,
    /// With a point of the solid, unless a triangle is near enough.
    Kept(Option<Vec3>),
    Open,
}

impl Fringe {
    /// Also gives points of the solid. Every point of a box is within `reach` of one of them, or of a triangle.
    pub fn new(mesh: &Mesh, mut reach: f64, may_grow: bool) -> Result<(Self, Vec<[f64; 3]>)> {
        if !mesh.is_solid || mesh.report().closed {
            return Ok(Default::default());
        }
        while may_grow && reach < mesh.surface().extent.half.max_element() {
            match Self::within(mesh, reach, ENOUGH_BOXES) {
                Ok(found) => return Ok(found),
                Err(_) => reach *= 2.0,
            }
        }
        Self::within(mesh, reach, MOST_BOXES)
    }

    fn within(mesh: &Mesh, reach: f64, most_boxes: usize) -> Result<(Self, Vec<[f64; 3]>)> {
        let (solid, extent) = (mesh.shared.prepared(), &mesh.surface().extent);
        // On one level the boxes are just small enough.
        let mut half = 0.57 * reach;
        while half < 1.01 * extent.half.max_element() {
            half *= 2.0;
        }
        let (mut centers, mut boxes, mut anchors) = (vec![extent.center], Vec::new(), Vec::new());
        while !centers.is_empty() {
            if centers.len() > most_boxes || half < SMALLEST * reach {
                let needs = "a larger tolerance, or a mesh with fewer holes or marked as hollow: where its inside ends \
                             across the holes cannot be settled";
                return Err(error::wrong_shape("an approximation", needs));
            }
            let radius = Vec3::splat(half).length();
            let verdicts: Vec<_> =
                centers.par_iter().map(|&at| judge(mesh, solid, at, radius, reach)).collect();
            for (center, verdict) in std::mem::take(&mut centers).into_iter().zip(verdicts) {
                match verdict {
                    Verdict::Missed => {}
                    Verdict::Kept(anchor) => {
                        boxes.push(Aabb::around(center, Vec3::splat(half)));
                        anchors.extend(anchor.map(|it| it.to_array()));
                    }
                    Verdict::Open => {
                        let octants = Aabb::around(center, Vec3::splat(half / 2.0));
                        centers.extend((0..8).map(|number| corner(&octants, number)));
                    }
                }
            }
            half /= 2.0;
        }
        let tree = (!boxes.is_empty()).then(|| BoxTree::new((0..).zip(boxes.iter().copied())));
        Ok((Self(tree.map(|tree| Arc::new((boxes, tree)))), anchors))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 4]> {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let boxes = self.0.iter().flat_map(|it| &it.0);
        boxes.flat_map(|bounds| FACES.map(|face| face.map(|number| corner(bounds, number))))
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.clearance(point, f64::MIN_POSITIVE) == 0.0
    }

    /// The distance to the nearest box, but at most `limit`.
    pub fn clearance(&self, point: Vec3, limit: f64) -> f64 {
        let Some((boxes, tree)) = self.0.as_deref() else { return limit };
        let (best, gap) = (Cell::new(limit), |it: &Aabb| it.gaps(&Aabb { low: point, high: point }).length());
        for number in tree.find(|_, node| gap(&node.bounds) < best.get()) {
            best.set(min(best.get(), gap(&boxes[number as usize])));
        }
        best.get()
    }
}

fn corner(bounds: &Aabb, number: u32) -> Vec3 {
    Vec3::from_array(
        [0, 1, 2].map(|axis| if number >> axis & 1 == 1 { bounds.high[axis] } else { bounds.low[axis] }),
    )
}

fn judge(mesh: &Mesh, solid: Solid, center: Vec3, radius: f64, reach: f64) -> Verdict {
    let room = reach - radius;
    if solid.is_continuous(center, radius) {
        return Verdict::Missed;
    } else if room < 0.0 {
        return Verdict::Open;
    }
    let distance = project_point::<3>(mesh.into(), center).distance;
    if distance <= room {
        return Verdict::Kept((distance < -room).then_some(center));
    }
    let probes = Vec3::AXES.into_iter().flat_map(|axis| [center + axis * room, center - axis * room]);
    let anchor = probes.filter(|_| room > radius / 2.0).find(|&probe| solid.contains(probe));
    anchor.map_or(Verdict::Open, |anchor| Verdict::Kept(Some(anchor)))
}
