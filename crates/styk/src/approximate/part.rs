//! What a convex cell holds of a body.

use super::source::{Member, Scale, plane_of};
use crate::math::{Aabb, Plane, Vec3};
use crate::primitive::ConvexCell;

/// The body's boundary, clipped to a cell.
///
/// An extreme point of the body's share of the cell is on that boundary or is a corner of the cell, so the hull of
/// [`Self::points`] holds that share.
///
/// Each cut leaves out of both cells a slab of two snaps to either side, so that a face in the cut decides nothing.
/// The polygons lose nothing. A ball of radius R in the body loses at most 3·2 snap / R of its volume to a slab. So
/// after up to 4,096 cuts, every point of the body is within half a margin of some part's hull.
pub(super) struct Part<'a> {
    pub body: &'a Member,
    /// `None` if the slabs have left nothing.
    pub cell: Option<ConvexCell>,
    corners: Vec<Vec3>,
    /// Where each polygon's corners end, and its outward normal, as far as that is known.
    polygons: Vec<(usize, Vec3)>,
    snap: f64,
}

impl<'a> Part<'a> {
    pub fn whole(body: &'a Member, scale: Scale) -> Self {
        let mut part = Self { body, cell: None, corners: Vec::new(), polygons: Vec::new(), snap: scale.snap };
        let solid = body.mesh.is_solid.then(|| body.mesh.shared.prepared());
        for number in 0..body.mesh.triangles().len() as u32 {
            let triangle = body.triangle(number);
            let outwards = solid.map(|solid| body.pose.rotate(solid.outward_normal(number)));
            part.push(&triangle, outwards.or_else(|| Some(plane_of(triangle)?.normal)).unwrap_or(Vec3::Z));
        }
        for face in body.fringe.faces() {
            let face = face.map(|corner| body.pose.apply(corner));
            part.push(&face, (face[1] - face[0]).cross(face[2] - face[0]).normalize_or(Vec3::Z));
        }
        let bounds = Aabb::of(part.corners.iter().copied());
        part.cell = Some(ConvexCell::cuboid(bounds.center(), bounds.half() + scale.margin));
        part
    }

    fn push(&mut self, corners: &[Vec3], normal: Vec3) {
        self.corners.extend_from_slice(corners);
        self.polygons.push((self.corners.len(), normal));
    }

    pub fn polygons(&self) -> impl Iterator<Item = (&[Vec3], Vec3)> {
        let mut start = 0;
        self.polygons
            .iter()
            .map(move |&(end, normal)| (&self.corners[std::mem::replace(&mut start, end)..end], normal))
    }

    pub fn cell_behind(&self, plane: Plane) -> Option<ConvexCell> {
        self.cell.as_ref()?.behind(plane.raised(-2.0 * self.snap), self.snap / 4.0)
    }

    /// A polygon that lies in the plane goes to the side of its material.
    pub fn behind(&self, plane: Plane) -> Self {
        let (cell, snap) = (self.cell_behind(plane), self.snap);
        let mut part = Self { body: self.body, cell, corners: Vec::new(), polygons: Vec::new(), snap };
        for (corners, normal) in self.polygons() {
            let (low, high) = plane.span(corners);
            if high <= snap {
                if low < -snap || normal.dot(plane.normal) >= 0.0 {
                    part.push(corners, normal);
                }
            } else if low < -snap {
                let mut from = corners[corners.len() - 1];
                for &to in corners {
                    let (start, end) = (plane.height(from), plane.height(to));
                    if (start < 0.0) != (end < 0.0) {
                        part.corners.push(from.lerp(to, start / (start - end)));
                    }
                    part.corners.extend((end < 0.0).then_some(to));
                    from = to;
                }
                part.push(&[], normal);
            }
        }
        part
    }

    /// The corners of the cell that are in the body.
    pub fn inner_corners(&self) -> impl Iterator<Item = Vec3> {
        self.cell.iter().flat_map(|cell| &cell.region.corners).copied().filter(|&it| self.body.holds(it))
    }

    /// Empty if the cell holds nothing of the body.
    pub fn points(&self) -> Vec<Vec3> {
        self.corners.iter().copied().chain(self.inner_corners()).collect()
    }
}
