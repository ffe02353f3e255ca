//! How finely faces are tessellated.
//!
//! The clash check is told the cylinders, cones, spheres and tori, so these need no small steps.
//! A free-form face is known only by its triangles, so they are fine enough to show its [relief].

use glam::DVec3;
use stepmesh::internals::{Face, Surface};

use super::relief;
use crate::mesh;

/// The step along an edge: 10°, and a little more so that a quarter circle takes nine.
pub(super) const EDGE_ANGLE: f64 = 10.001_f64.to_radians();

/// The most that the normals of a triangle's corners differ. It allows the diagonal of two steps.
pub(super) const FACE_ANGLE: f64 = 15.0_f64.to_radians();

/// The sagitta of [`FACE_ANGLE`] on a unit circle: 1 − cos 7.5°.
const SAGITTA: f64 = 0.008_555;

/// The library skips its test of angles on triangles under ten deflections long. So a thin torus needs a
/// deflection of at most this share of its minor radius.
const SHARE_OF_TUBE: f64 = 0.03;

/// The greatest deflection of any face, and that of a free-form face, as shares of the solid's diagonal.
const ANALYTIC_SHARE: f64 = 3e-3;
const FREE_FORM_SHARE: f64 = 2e-4;

/// How far the triangles of a face may be from its surface. `boundary` has points on its edges.
pub(super) fn deflection(face: &Face, boundary: impl Iterator<Item = DVec3>, diagonal: f64) -> f64 {
    let own = match face.surface {
        Surface::Plane(_) => f64::INFINITY,
        Surface::Cylinder { r, .. } | Surface::Sphere { r, .. } => SAGITTA * r,
        Surface::Cone { ref frame, .. } => {
            let radius = |point: DVec3| (point - DVec3::from(frame.origin)).cross(frame.z.into()).length();
            SAGITTA * boundary.map(radius).fold(0.0, f64::max)
        }
        Surface::Torus { major, minor, .. } => (SAGITTA * (major.abs() + minor)).min(SHARE_OF_TUBE * minor),
        _ => relief::deflection(&face.surface, mesh::bounds(boundary), FREE_FORM_SHARE * diagonal),
    };
    own.min(ANALYTIC_SHARE * diagonal).max(f64::EPSILON.sqrt() * diagonal)
}

/// Exporters leave gaps between a face and its edges. One wider than this is a fault.
pub(super) fn widest_gap(diagonal: f64) -> f64 {
    ANALYTIC_SHARE * diagonal
}
