//! Rays on a square height field or on voxels. A miss is -1.

use std::hint::black_box;

use protocol::{Arrays, serve_queries};
use styk::{HeightField, Ray, Shape, Up};

pub fn serve_rays(job: &Arrays) {
    let shape = match job.get("heights") {
        Some(all) => HeightField::new(all, all.len().isqrt(), [1.0; 2]).map(|it| it.with_up(Up::Y).into()),
        None => Shape::voxels(job.rows::<3>("cells").expect("cells").iter().map(|it| it.map(|x| x as i32)), 1.0),
    };
    let (shape, rows) = (shape.expect("a valid grid"), job.rows::<6>("rays").expect("rays"));
    let rays = rows.iter().map(|&[x, y, z, towards @ ..]| Ray::new([x, y, z], towards).expect("a valid ray"));
    serve_queries(&Vec::from_iter(rays), |ray| black_box(&styk::raycast(&shape, ray)).map_or(-1.0, |hit| hit.time));
}
