//! `styk._native`: what the Python package in `python/styk` is built on.
//!
//! That package checks and broadcasts the arguments, and names the columns of the answers. This crate takes
//! [stacks](input::Stack) of rows and gives [tables](batch::table). `python/styk/_native.pyi` declares it.

// Each module uses only those above it.
mod error;

mod threads;

mod input;

mod output;

mod batch;

#[macro_use]
mod either;

mod shape;

mod plain;

mod form;

mod approximate;
mod budget;
mod character;
mod clash;
mod deform;
mod distance;
mod field;
mod files;
mod grids;
mod mesh;
mod points;
mod poses;
mod primitives;
mod properties;
mod queries;
mod sweeps;
mod tune;

mod single;

mod scene;

mod robot;
mod trajectory;

mod checker;
mod path;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the `styk` command, and gives its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> Option<u8> {
    let status = py.detach(|| styk_cli::main(arguments));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status)
}

/// The vector instructions in use on this machine.
#[pyfunction]
fn simd_level() -> String {
    styk::simd_level().to_string()
}

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        approximate::{approximate_file, cover_with_spheres, decompose},
        budget::{DistanceSearch, HitSearch},
        checker::Checker,
        clash::{clash_files, clash_shapes},
        command,
        deform::{Deformable, Tracker, element_impacts},
        distance::Distance,
        field::{build_field, field_bytes, field_facts, field_from_bytes, lookup},
        files::{load_assembly, load_field, load_mesh, save_field, set_step_converter},
        form::Form,
        grids::{height_field, height_field_facts, voxel_facts, voxels},
        mesh::{
            mesh, mesh_arrays, mesh_facts, mesh_is_convex, mesh_report, moved_mesh, self_pairs, solid_mesh,
            true_surfaces, with_true_surfaces,
        },
        path::{check_path, load_scene},
        points::{contains, project, raycast, support},
        poses::{pose, rotations},
        primitives::{Capsule, Cone, Cuboid, Cylinder, Sphere},
        properties::{mass_properties, one_sided, scaled, shape_kind, world_bounds},
        queries::{are_within, contacts, crossing_pairs, deepest_points, distances, separating_axes},
        robot::{Robot, read_urdf},
        scene::{Probe, Scene},
        shape::{Shape, compound, grown, minkowski, shape},
        simd_level,
        single::{
            distance, intersects, plain_contacts, plain_contains, plain_lookup, plain_project, plain_raycast,
            plain_sweep, within,
        },
        sweeps::sweep,
        threads::after_fork,
        trajectory::Trajectory,
        tune::tune,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
