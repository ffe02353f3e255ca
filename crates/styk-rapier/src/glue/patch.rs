//! The parts of a mesh, a height field, a voxel set or a compound that are near one other body, as a shape of styk's.
//!
//! A pair keeps its patch until the body leaves it. So no large shape is stored twice, and none can go stale: Rapier
//! drops what a pair keeps when a shape is edited.

use styk::{Mesh, Shape};

use super::parry::bounding_volume::{Aabb, BoundingVolume};
use super::parry::math::{Pose, Real, Vector};
use super::parry::shape::{Compound, Shape as ParryShape, TriMeshFlags, Triangle, TypedShape, Voxels};
use super::twin::{Twin, widened};
use crate::hulls::Hulls;

/// A patch goes this far beyond what it must hold, as a fraction of that box's longest side.
const ROOM: Real = 0.5;

/// A compound of up to so many parts is one patch.
const FEW_PARTS: usize = 16;

#[derive(Clone)]
pub(super) struct Patch {
    /// It has every part that meets this box. `None` if it is the whole shape.
    region: Option<Aabb>,
    /// `None` if there is no such part.
    pub twin: Option<Twin>,
    /// Parry's number for each part, if they are listed.
    numbers: Vec<u32>,
}

pub(super) fn has_parts(shape: &dyn ParryShape) -> bool {
    match shape.as_typed_shape() {
        // A soft body moves its vertices unannounced, and needs a manifold for each triangle.
        TypedShape::TriMesh(mesh) => !mesh.flags().contains(TriMeshFlags::DEFORMABLE),
        TypedShape::HeightField(_) | TypedShape::Voxels(_) | TypedShape::Compound(_) => true,
        _ => false,
    }
}

impl Patch {
    /// Makes `kept` a patch of `shape` that has all within `prediction` of `other`, which is at `pose` in its frame.
    pub fn renew(
        kept: &mut Option<Self>,
        shape: &dyn ParryShape,
        (other, pose): (&dyn ParryShape, &Pose),
        prediction: Real,
        hulls: &Hulls,
    ) -> Option<()> {
        if kept.as_ref().is_some_and(|patch| patch.region.is_none()) {
            return Some(());
        }
        let is_small = shape.as_compound().is_some_and(|compound| compound.shapes().len() <= FEW_PARTS);
        let needed = (has_parts(shape) && !is_small && other.as_halfspace().is_none())
            .then(|| other.compute_aabb(pose).loosened(prediction));
        let holds = |region: Aabb| needed.is_some_and(|needed| region.contains(&needed));
        if !kept.as_ref().and_then(|patch| patch.region).is_some_and(holds) {
            let region = needed.map(|needed| needed.loosened(ROOM * needed.extents().max_element()));
            *kept = Some(Self::new(shape, region, hulls)?);
        }
        Some(())
    }

    fn new(shape: &dyn ParryShape, region: Option<Aabb>, hulls: &Hulls) -> Option<Self> {
        if !has_parts(shape) {
            return Some(Self { region: None, twin: Some(Twin::new(shape, hulls)?), numbers: Vec::new() });
        }
        let whole = shape.compute_local_aabb();
        let region = region.filter(|region| !region.contains(&whole));
        let mut patch = Self { region, twin: None, numbers: Vec::new() };
        // A grid of a flat height field, or of voxels, finds no cell in a box without depth.
        let whole = whole.loosened(ROOM * whole.extents().max_element().max(0.0));
        let Some(near) = region.map_or(Some(whole), |region| region.intersection(&whole)) else {
            return Some(patch);
        };
        let mut triangles = Vec::new();
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                triangles
                    .extend(mesh.bvh().intersect_aabb(&near).map(|number| (number, mesh.triangle(number))));
            }
            TypedShape::HeightField(field) => {
                field.map_elements_in_local_aabb(&near, &mut |number, triangle| {
                    triangles.push((number, *triangle))
                });
            }
            TypedShape::Voxels(voxels) => patch.take_voxels(voxels, &near)?,
            TypedShape::Compound(compound) => patch.take_parts(compound, &near, hulls)?,
            _ => return None,
        }
        patch.take_triangles(&triangles)?;
        Some(patch)
    }

    fn take_triangles(&mut self, triangles: &[(u32, Triangle)]) -> Option<()> {
        if triangles.is_empty() {
            return Some(());
        }
        let corners =
            |triangle: &Triangle| triangle.vertices().map(|corner| widened(corner).map(f64::to_bits));
        let mut welded = Vec::from_iter(triangles.iter().flat_map(|(_, triangle)| corners(triangle)));
        welded.sort_unstable();
        welded.dedup();
        let number = |corner| welded.partition_point(|&other| other < corner) as u32;
        let indices = triangles.iter().map(|(_, triangle)| corners(triangle).map(number)).collect();
        let mesh =
            Mesh::new(welded.iter().map(|corner| corner.map(f64::from_bits)).collect(), indices).ok()?;
        self.numbers = triangles.iter().map(|it| it.0).collect();
        self.twin = Some(Shape::from(mesh).into());
        Some(())
    }

    fn take_voxels(&mut self, voxels: &Voxels, near: &Aabb) -> Option<()> {
        let filled = voxels.voxels_intersecting_local_aabb(near).filter(|voxel| !voxel.state.is_empty());
        let cells = Vec::from_iter(filled.map(|voxel| voxel.grid_coords.to_array()));
        let size = widened(voxels.voxel_size());
        let shape = if cells.is_empty() {
            return Some(());
        } else if size == [size[0]; 3] {
            // In double precision they have 64 bits.
            let narrow = |cell: &[_; 3]| {
                let [x, y, z] = cell.map(|at| i32::try_from(i64::from(at)).ok());
                Some([x?, y?, z?])
            };
            Shape::voxels(cells.iter().map(narrow).collect::<Option<Vec<_>>>()?, size[0])
        } else {
            let cuboid = Shape::cuboid(size.map(|side| 0.5 * side)).ok()?;
            let center = |cell: &[_; 3]| [0, 1, 2].map(|axis| (cell[axis] as f64 + 0.5) * size[axis]);
            let parts = cells.iter().map(|cell| Some((cuboid.clone(), styk::Pose::at(center(cell)).ok()?)));
            Shape::compound(parts.collect::<Option<Vec<_>>>()?)
        };
        self.twin = Some(shape.ok()?.into());
        Some(())
    }

    fn take_parts(&mut self, compound: &Compound, near: &Aabb, hulls: &Hulls) -> Option<()> {
        self.numbers.extend(compound.bvh().intersect_aabb(near));
        let part = |&number: &u32| {
            let (pose, shape) = &compound.shapes()[number as usize];
            let twin = Self::new(&**shape, None, hulls)?.twin?;
            twin.pose(pose).map(|pose| (twin.shape, pose))
        };
        if !self.numbers.is_empty() {
            let parts = self.numbers.iter().map(part).collect::<Option<Vec<_>>>()?;
            self.twin = Some(Shape::compound(parts).ok()?.into());
        }
        Some(())
    }

    /// Parry's number for the part that has a contact. `inside` is a point just behind that.
    pub fn subshape(
        &self,
        shape: &dyn ParryShape,
        part: Option<u32>,
        inside: impl Fn(Real) -> Vector,
    ) -> u32 {
        let found = match shape.as_voxels() {
            Some(voxels) => voxels
                .linear_index(voxels.voxel_at_point(inside(1e-2 * voxels.voxel_size().min_element())))
                .map(|index| index.flat_id() as u32),
            None => part.and_then(|part| self.numbers.get(part as usize).copied()),
        };
        found.unwrap_or(0)
    }
}
