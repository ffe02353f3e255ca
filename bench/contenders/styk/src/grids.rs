//! A square height field or voxels. A ray that misses gives -1, and an edit 0.

use std::hint::black_box;

use protocol::{Arrays, serve_queries};
use styk::{HeightField, Ray, Shape, Up};

pub fn serve(task: &str, job: &Arrays) {
    let cells =
        |name| Vec::from_iter(job.rows::<3>(name).unwrap_or_default().iter().map(|it| it.map(|x| x as i32)));
    let filled = cells("cells");
    let build = || {
        let shape = match job.get("heights") {
            Some(all) => {
                HeightField::new(all, all.len().isqrt(), [1.0; 2]).map(|it| it.with_up(Up::Y).into())
            }
            None => Shape::voxels(filled.iter().copied(), 1.0),
        };
        shape.expect("a valid grid")
    };
    let rows = job.rows::<6>("rays").unwrap_or_default().iter();
    let rays = Vec::from_iter(
        rows.map(|&[x, y, z, towards @ ..]| Ray::new([x, y, z], towards).expect("a valid ray")),
    );
    let cast = |shape: &Shape, ray: &Ray| black_box(&styk::raycast(shape, ray)).map_or(-1.0, |hit| hit.time);
    match (task, build()) {
        ("grid-rays", shape) => serve_queries(&rays, |ray| cast(&shape, ray)),
        ("grid-build", _) => serve_queries(&rays, |ray| cast(&build(), ray)),
        (_, mut shape) => match shape.as_voxels_mut() {
            Some(voxels) => serve_edits(&cells("dug"), |cell, is_done| voxels.set(cell, !is_done)),
            None => edit_ground(shape.as_height_field_mut().expect("a height field"), job),
        },
    }
}

fn edit_ground(field: &mut HeightField, job: &Arrays) {
    let places = |name| Some(Vec::from_iter(job.rows::<2>(name)?.iter().map(|it| it.map(|x| x as usize))));
    match places("holes") {
        Some(holes) => serve_edits(&holes, |[row, column], is_done| field.set_hole(row, column, is_done)),
        None => serve_edits(&places("raised").expect("places"), |[row, column], is_done| {
            let height = field.heights()[row * field.columns() + column];
            field.set_height(row, column, height + if is_done { 1.0 } else { -1.0 })
        }),
    }
}

fn serve_edits<T: Copy>(places: &[T], mut edit: impl FnMut(T, bool) -> styk::Result<()>) {
    serve_queries(places, |&place| edit(place, true).and(edit(place, false)).map_or(f64::NAN, |()| 0.0));
}
