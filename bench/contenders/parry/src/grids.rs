//! Rays on a square height field or on voxels. A miss is -1.

use std::hint::black_box;

use parry3d_f64::math::{IVector, Pose, Vector};
use parry3d_f64::query::Ray;
use parry3d_f64::shape::{HeightField, HeightFieldCellStatus, SharedShape, Voxels};
use parry3d_f64::utils::Array2;
use protocol::{Arrays, serve_queries};

pub fn serve_rays(job: &Arrays) {
    let shape = job.get("heights").map_or_else(|| voxels(job), height_field);
    let rows = job.rows::<6>("rays").expect("rays");
    let rays = rows.iter().map(|&[x, y, z, towards @ ..]| Ray::new(Vector::new(x, y, z), towards.into()));
    serve_queries(&Vec::from_iter(rays), |ray| {
        let hit = shape.cast_ray_and_get_normal(black_box(&Pose::IDENTITY), ray, f64::MAX, true);
        black_box(&hit).map_or(-1.0, |hit| hit.time_of_impact)
    });
}

/// parry takes the heights column by column, and has the other diagonal by default.
fn height_field(heights: &[f64]) -> SharedShape {
    let side = heights.len().isqrt();
    let columns = Array2::new(side, side, (0..heights.len()).map(|at| heights[at % side * side + at / side]).collect());
    let mut field = HeightField::new(columns, Vector::new((side - 1) as f64, 1.0, (side - 1) as f64));
    for at in 0..(side - 1).pow(2) {
        field.set_cell_status(at % (side - 1), at / (side - 1), HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    }
    SharedShape::new(field)
}

fn voxels(job: &Arrays) -> SharedShape {
    let cells = job.rows::<3>("cells").expect("cells").iter().map(|it| IVector::from(it.map(|x| x as i64)));
    SharedShape::new(Voxels::new(Vector::ONE, &Vec::from_iter(cells)))
}
