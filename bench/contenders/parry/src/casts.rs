//! Shape casts.

use std::f64::consts::FRAC_PI_2;
use std::hint::black_box;

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::{self, NonlinearRigidMotion, ShapeCastOptions};
use parry3d_f64::shape::{HeightField, SharedShape};
use parry3d_f64::utils::Array2;
use protocol::{Arrays, serve_queries};

use crate::space::{build_mesh, convex, points};

pub fn serve(job: &Arrays) {
    let mesh = |name| Some(SharedShape::new(build_mesh(points(job, name).zip(job.indices("triangles"))?)));
    let turns = job.rows::<20>("casts").expect("casts")[0][17..] != [0.0; 3];
    let a = job
        .get("heights")
        .map(|heights| if turns { meshed_terrain(heights) } else { SharedShape::new(terrain(heights)) })
        .or_else(|| mesh("vertices"))
        .or_else(|| convex(job, "a"))
        .expect("a shape");
    let b = mesh("b.vertices").or_else(|| convex(job, "b")).expect("a shape");
    let pose = |row: &[f64], shape: &SharedShape| {
        // parry's cylinders and height fields have y up.
        let stands = shape.as_cylinder().is_some() || shape.as_heightfield().is_some();
        let upright = Rotation::from_rotation_x(if stands { FRAC_PI_2 } else { 0.0 });
        Pose::from_parts(Vector::from_slice(row), Rotation::from_slice(&row[3..]) * upright)
    };
    let cast = |row: &[f64; 20]| {
        (pose(row, &a), pose(&row[7..], &b), Vector::from_slice(&row[14..]), Vector::from_slice(&row[17..]))
    };
    let casts = Vec::from_iter(job.rows("casts").expect("casts").iter().map(cast));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    serve_queries(&casts, |&(p, q, by, turn)| {
        let hit = if turn == Vector::ZERO {
            query::cast_shapes(&p, Vector::ZERO, &*a.0, &q, by, &*b.0, options)
        } else {
            let (still, moving) = (
                NonlinearRigidMotion::constant_position(p),
                NonlinearRigidMotion::new(q, Vector::ZERO, by, turn),
            );
            query::cast_shapes_nonlinear(&still, &*a.0, &moving, &*b.0, 0.0, 1.0, true)
        };
        black_box(&hit).as_ref().map_or(f64::NAN, |hit| hit.map_or(1.0, |hit| hit.time_of_impact))
    });
}

/// Once it stands upright, its rows run against y, and its cells are cut as the job's are.
fn terrain(heights: &[f64]) -> HeightField {
    let side = heights.len().isqrt();
    let by_column = (0..side * side).map(|at| heights[(side - 1 - at % side) * side + at / side]);
    let width = 0.5 * (side - 1) as f64;
    HeightField::new(Array2::new(side, side, by_column.collect()), Vector::new(width, 1.0, width))
}

/// parry has no turning cast against a height field, so it gets the same triangles, upright, as a mesh.
fn meshed_terrain(heights: &[f64]) -> SharedShape {
    let (vertices, triangles) = terrain(heights).to_trimesh();
    let upright = vertices.into_iter().map(|at| Rotation::from_rotation_x(FRAC_PI_2) * at);
    SharedShape::new(build_mesh((upright.collect(), triangles)))
}
