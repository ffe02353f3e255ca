//! The patches of a piece. A convex piece is tessellated for them.

use super::patch::Patch;
use super::{rims, section};
use crate::clash::pieces::Piece;
use crate::clash::surfaces::{Design, Posed, Reading};
use crate::convex::{Convex, Core};
use crate::error::{self, Result};
use crate::math::{Isometry, MAX_COORDINATE, Vec3, max, min};
use crate::shape::{Class, Geometry, HalfSpace, Shape};

/// They are `depth` behind its true surface, or as little as `least` where the piece is too thin for that. A
/// half-space is cut off at `reach` from the origin of the frame in which `pose` places it.
pub(super) fn patches(
    piece: &Piece,
    pose: Isometry,
    [least, depth]: [f64; 2],
    reach: f64,
) -> Result<Vec<Patch>> {
    let all = |design: &Design| {
        let mesh = Posed::new(design, pose);
        let depths =
            Vec::from_iter((0..design.mesh.vertices().len()).map(|it| within_wall(&mesh, it, least, depth)));
        let mut patches = Vec::from_iter(
            (0..design.mesh.triangles().len() as u32).map(|triangle| Patch::of(&mesh, triangle, &depths)),
        );
        section::trim(&mut patches, &mesh);
        rims::cap(&mut patches, &mesh);
        patches
    };
    match (piece.design.as_deref(), piece.placed().class) {
        (Some(design), _) => Ok(all(design)),
        (_, Class::Convex(convex)) => {
            let design = design_of(convex)?;
            let (mut patches, mesh) = (all(&design), Posed::new(&design, Isometry::IDENTITY));
            for (triangle, patch) in (0..).zip(&mut patches).filter(|(_, patch)| !patch.is_curved()) {
                patch.margin = shortfall(convex, &mesh, triangle);
            }
            Ok(patches)
        }
        (_, Class::HalfSpace(&HalfSpace { normal, offset })) => {
            let (center, (u, v)) = (pose.unapply(Vec3::ZERO), normal.any_orthonormal_pair());
            let (middle, reach) =
                (center + normal * (offset - depth - normal.dot(center)), min(reach, MAX_COORDINATE / 4.0));
            Ok(vec![Patch::plane(
                [u + v, u - v, -u - v, v - u].map(|corner| pose.apply(middle + corner * reach)).to_vec(),
            )])
        }
        _ => Err(error::wrong_shape("a check of a motion", "meshes, convex shapes and half-spaces")),
    }
}

/// About as much of `depth` as takes a vertex to the middle of its wall. More would turn the wall inside out.
fn within_wall(mesh: &Posed, vertex: usize, least: f64, depth: f64) -> f64 {
    let fits = |&depth: &f64| {
        [2.0, 1.0, 0.5].iter().all(|share| mesh.contains(mesh.eroded_vertex(vertex, share * depth)))
    };
    let depths = std::iter::successors(Some(depth), |it| Some(0.75 * it)).take(16);
    depths.take_while(|&it| it > least).find(fits).unwrap_or(least)
}

/// Only a cylinder, a cone and a ball are what their vertices say.
pub(super) fn design_of(convex: &Convex) -> Result<Design> {
    let is_revolved = match convex.core {
        Core::Cylinder { .. } | Core::Cone { .. } => convex.radius == 0.0,
        Core::Point => true,
        _ => false,
    };
    let mesh = Shape::<3>(Geometry::Convex(convex.clone())).tessellated(0.0)?;
    Ok(Design::new(mesh, 0.0, if is_revolved { Reading::FreeForm } else { Reading::Facets }))
}

/// How far a convex shape may stand out from a flat triangle of its tessellation: twice its height above the plane,
/// since the nearest point may be on an edge.
fn shortfall(convex: &Convex, mesh: &Posed, triangle: u32) -> f64 {
    let Some(face) = mesh.face(triangle) else { return convex.radius };
    2.0 * max(face.plane.height(convex.core.farthest(face.plane.normal).0) + convex.radius, 0.0)
}
