//! A job's shapes and poses in space, for parry and for Rapier.

use std::f32::consts::FRAC_PI_2;

use parry3d::math::{IVector, Pose, Rotation, Vector};
use parry3d::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags, SharedShape, TriMeshFlags};
use parry3d::utils::Array2;
use protocol::Arrays;

/// The shape, and the turn that goes before each of its poses: parry's cylinder lies along y, and the job's along z.
pub fn shape(job: &Arrays, body: &str) -> (SharedShape, Rotation) {
    let numbers = |kind| Some(Vec::from_iter(job.get(&format!("{body}.{kind}"))?.iter().map(|&x| x as f32)));
    let points = |kind| Some(Vec::from_iter(numbers(kind)?.chunks(3).map(Vector::from_slice)));
    let shape = if let Some(&[x, y, z]) = numbers("box").as_deref() {
        SharedShape::cuboid(x, y, z)
    } else if let Some(&[radius]) = numbers("ball").as_deref() {
        SharedShape::ball(radius)
    } else if let Some(&[radius, half_height]) = numbers("capsule").as_deref() {
        SharedShape::capsule_z(half_height, radius)
    } else if let Some(&[radius, half_height]) = numbers("cylinder").as_deref() {
        return (SharedShape::cylinder(half_height, radius), Rotation::from_rotation_x(FRAC_PI_2));
    } else if let Some(&[radius, half_height]) = numbers("cone").as_deref() {
        return (SharedShape::cone(half_height, radius), Rotation::from_rotation_x(FRAC_PI_2));
    } else if let Some(boxes) = points("boxes") {
        let part =
            |it: &[Vector]| (Pose::from_translation(it[1]), SharedShape::cuboid(it[0].x, it[0].y, it[0].z));
        SharedShape::compound(boxes.chunks(2).map(part).collect())
    } else if let Some(heights) = numbers("heights") {
        terrain(&heights)
    } else if let Some(cells) = points("cells") {
        let cells = Vec::<IVector>::from_iter(cells.iter().map(|cell| cell.as_ivec3()));
        SharedShape::voxels(Vector::splat(0.5), &cells)
    } else if let Some((vertices, triangles)) = points("vertices").zip(job.indices("triangles")) {
        SharedShape::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)
            .expect("a mesh")
    } else {
        SharedShape::convex_hull(&points("hull").expect("a shape")).expect("a solid hull")
    };
    (shape, Rotation::IDENTITY)
}

/// parry takes the heights column by column, and has the other diagonal by default.
fn terrain(heights: &[f32]) -> SharedShape {
    let side = heights.len().isqrt();
    let columns = (0..heights.len()).map(|at| heights[at % side * side + at / side]).collect();
    let (width, flags) = (0.5 * (side - 1) as f32, HeightFieldFlags::FIX_INTERNAL_EDGES);
    let mut field =
        HeightField::with_flags(Array2::new(side, side, columns), Vector::new(width, 1.0, width), flags);
    for at in 0..(side - 1).pow(2) {
        field.set_cell_status(at % (side - 1), at / (side - 1), HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    }
    SharedShape::new(field)
}

pub fn pose(row: &[f64; 7], turn: Rotation) -> Pose {
    let row = row.map(|x| x as f32);
    Pose::from_parts(Vector::from_slice(&row), Rotation::from_slice(&row[3..]) * turn)
}
