//! A square height field or voxels. A ray that misses gives -1, and an edit 0.

use std::hint::black_box;

use parry3d_f64::math::{IVector, Pose, Vector};
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::{HeightField, HeightFieldCellStatus, Voxels};
use parry3d_f64::utils::Array2;
use protocol::{Arrays, serve_queries};

pub fn serve(task: &str, job: &Arrays) {
    let rows = job.rows::<6>("rays").unwrap_or_default().iter();
    let rays =
        Vec::from_iter(rows.map(|&[x, y, z, towards @ ..]| Ray::new(Vector::new(x, y, z), towards.into())));
    match job.get("heights") {
        Some(heights) => serve_ground(task, job, heights, &rays),
        None => serve_voxels(task, job, &rays),
    }
}

fn cast(shape: &impl RayCast, ray: &Ray) -> f64 {
    let hit = shape.cast_ray_and_get_normal(black_box(&Pose::IDENTITY), ray, f64::MAX, true);
    black_box(&hit).map_or(-1.0, |hit| hit.time_of_impact)
}

/// parry takes the heights column by column, and has the other diagonal by default. Neither change is timed.
fn serve_ground(task: &str, job: &Arrays, heights: &[f64], rays: &[Ray]) {
    let side = heights.len().isqrt();
    let mut columns = Vec::from_iter((0..heights.len()).map(|at| heights[at % side * side + at / side]));
    let scale = Vector::new((side - 1) as f64, 1.0, (side - 1) as f64);
    let build = |columns: &[f64]| HeightField::new(Array2::new(side, side, columns.to_vec()), scale);
    let (mut field, cut) = (build(&columns), HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    (0..(side - 1).pow(2)).for_each(|at| field.set_cell_status(at % (side - 1), at / (side - 1), cut));
    match (task, job.rows::<2>("holes")) {
        ("grid-rays", _) => serve_queries(rays, |ray| cast(&field, ray)),
        ("grid-build", _) => serve_queries(rays, |ray| cast(&build(&columns), ray)),
        (_, Some(holes)) => serve_queries(holes, |&[row, column]| {
            for status in [HeightFieldCellStatus::CELL_REMOVED, cut] {
                black_box(&mut field).set_cell_status(row as usize, column as usize, status);
            }
            0.0
        }),
        _ => serve_queries(job.rows::<2>("raised").expect("places"), |&[row, column]| {
            for change in [1.0, -1.0] {
                columns[column as usize * side + row as usize] += change;
                black_box(build(&columns));
            }
            0.0
        }),
    }
}

fn serve_voxels(task: &str, job: &Arrays, rays: &[Ray]) {
    let cells = |name| {
        Vec::from_iter(
            job.rows::<3>(name).expect("cells").iter().map(|it| IVector::from(it.map(|x| x as i64))),
        )
    };
    let filled = cells("cells");
    let mut voxels = Voxels::new(Vector::ONE, &filled);
    match task {
        "grid-rays" => serve_queries(rays, |ray| cast(&voxels, ray)),
        "grid-build" => serve_queries(rays, |ray| cast(&Voxels::new(Vector::ONE, &filled), ray)),
        _ => serve_queries(&cells("dug"), |&cell| {
            for is_filled in [false, true] {
                voxels.set_voxel(cell, is_filled);
            }
            0.0
        }),
    }
}
