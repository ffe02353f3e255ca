//! The workloads. A new one is a file here and an entry in [`WORKLOADS`].

mod api;
mod broad_phase;
mod budget;
mod build;
mod c_calls;
mod casts;
mod clash;
mod clash_fits;
mod clash_ifc;
mod contacts;
mod convex;
mod convex_2d;
mod decompose;
mod deform;
mod field_build;
mod grids;
mod load;
mod mesh;
mod piles;
mod python;
mod refit;
mod robot;
mod robot_cell;
mod robot_distances;
mod signed_distance;
mod single;
mod warm_start;

use anyhow::Result;

use crate::session::{Outcome, Session};

pub const WORKLOADS: &[Workload] = &[
    convex::CONVEX,
    convex_2d::CONVEX_2D,
    warm_start::WARM_START,
    contacts::RESTING,
    contacts::MOVING,
    piles::FRAME,
    piles::STEP,
    casts::STRAIGHT,
    casts::TURNING,
    mesh::INTERSECT,
    mesh::PAIRS,
    mesh::DISTANCE,
    mesh::DEPTH,
    load::LOAD,
    budget::BUDGET,
    budget::UNLIMITED,
    build::BUILD,
    single::RAYS,
    single::RAYS_MESH,
    single::PROJECT,
    single::HULL,
    single::CONSTRUCT,
    single::MASS,
    single::SCALE,
    api::API,
    api::ALONE,
    grids::RAYS_ON_GRIDS,
    grids::BUILD,
    grids::EDITS,
    broad_phase::BROAD_PHASE,
    signed_distance::SIGNED_DISTANCE,
    signed_distance::FIELD,
    signed_distance::SIGNED_BATCH,
    signed_distance::FIELD_BATCH,
    field_build::FIELD_BUILD,
    clash::CLASH,
    clash_fits::CLASH_FITS,
    clash_ifc::CLASH_IFC,
    decompose::DECOMPOSE,
    refit::REFIT,
    robot::CONFIG,
    robot::MOTION,
    robot::SPLINE,
    robot::METHODS,
    robot_cell::CLOUD,
    robot_cell::EDIT,
    robot_distances::DISTANCES,
    deform::SELF_PAIRS,
    deform::CLOTH_STEP,
    python::CALL,
    python::BATCH,
    python::POINTS,
    python::FIELD,
    c_calls::CALL,
];

type Run = fn(&Session, &Workload) -> Result<Vec<Outcome>>;

pub struct Workload {
    pub name: &'static str,
    /// The contender whose speed is in question.
    pub styk: &'static str,
    pub peers: &'static [&'static str],
    /// The libraries that make its inputs, and so are always built.
    pub needs: &'static [&'static str],
    /// Makes the inputs of each wanted part and hands them to [`Session::run`].
    pub run: Run,
    /// The ratio that styk must reach, the one it aims for, and the one that no part may fall under.
    pub floor: Option<f64>,
    pub goal: Option<f64>,
    pub part_floor: Option<f64>,
    /// The bytes that styk may take for a triangle.
    pub most_bytes: Option<f64>,
    /// The nanoseconds that a query may take beyond the peer's.
    pub most_extra_ns: Option<f64>,
}

impl Workload {
    const fn new(name: &'static str, peers: &'static [&'static str], run: Run) -> Self {
        Self {
            name,
            styk: "styk",
            peers,
            needs: &[],
            run,
            floor: None,
            goal: None,
            part_floor: None,
            most_bytes: None,
            most_extra_ns: None,
        }
    }

    /// No part may be slower than its peer, unless the whole may.
    const fn floor_and_goal(self, floor: f64, goal: f64) -> Self {
        let part_floor = Some(if floor < 1.0 { floor } else { 1.0 });
        Self { floor: Some(floor), goal: Some(goal), part_floor, ..self }
    }

    /// styk first.
    pub fn contenders(&self) -> impl Iterator<Item = &'static str> {
        [self.styk].into_iter().chain(self.peers.iter().copied())
    }
}

pub fn names() -> String {
    Vec::from_iter(WORKLOADS.iter().map(|workload| workload.name)).join(", ")
}
