//! A shape as the pieces that its compounds unfold into, and as triangles to draw.

use std::f64::consts::{PI, TAU};

use super::compound::Members;
use super::{Geometry, HalfSpace, Mesh, Shape};
use crate::convex::Convex;
use crate::error::{Result, check_count, check_length};
use crate::math::{Isometry, Vec3};
use crate::mesh::MAX_TRIANGLES;

/// The steps round a curved piece: fine for the first pieces, and coarse for the rest of a point cloud.
const FINE_STEPS: u32 = 32;
const COARSE_STEPS: u32 = 4;
const FINE_TRIANGLES: usize = 1 << 18;

type Triangles = (Vec<[f64; 3]>, Vec<[u32; 3]>);

impl Geometry {
    /// Visits every piece that is not a compound or a grid, with its pose, until a visit fails.
    pub fn each_piece(
        &self,
        pose: &Isometry,
        visit: &mut dyn FnMut(&Geometry, &Isometry) -> Result<()>,
    ) -> Result<()> {
        let compound = match self {
            Self::Compound(compound) => compound,
            Self::Grid(grid) => return grid.each_piece(pose, visit),
            _ => return visit(self, pose),
        };
        let placed = |local: &Isometry| Isometry {
            rotation: pose.rotation * local.rotation,
            translation: pose.apply(local.translation),
        };
        match &compound.parts {
            Members::Listed(parts) => {
                parts.iter().try_for_each(|(part, local)| part.each_piece(&placed(local), visit))
            }
            Members::Copies(shape, places) => {
                let shape = Self::Convex(Convex::clone(shape));
                places.iter().try_for_each(|&place| visit(&shape, &placed(&Isometry::shift(place))))
            }
        }
    }
}

impl Shape<3> {
    /// Whether all its meshes are [closed](crate::MeshReport::closed). A shape without meshes is.
    pub fn is_closed(&self) -> bool {
        if let Geometry::Grid(grid) = &self.0 {
            return grid.is_solid();
        }
        let mut is_closed = true;
        let _ = self.0.each_piece(&Isometry::IDENTITY, &mut |piece, _| {
            is_closed &= piece.mesh().is_none_or(|mesh| mesh.report().closed);
            Ok(())
        });
        is_closed
    }

    /// Triangles to draw the shape with. Curved surfaces are approximated from the inside, to no stated
    /// accuracy, and a half-space is a square that goes `reach` to each side. A height field gives its surface.
    pub fn tessellated(&self, reach: f64) -> Result<Mesh> {
        let reach = check_length("reach", reach)?;
        if let Some(mesh) = self.0.mesh() {
            return Ok(mesh);
        }
        if let Some((vertices, triangles)) = self.as_height_field().map(|field| field.triangles(false)) {
            return Ok(Mesh::new(vertices, triangles)?.hollow());
        }
        let (mut vertices, mut triangles): Triangles = Default::default();
        self.0.each_piece(&Isometry::IDENTITY, &mut |piece, pose| {
            let steps = if triangles.len() < FINE_TRIANGLES { FINE_STEPS } else { COARSE_STEPS };
            let (points, faces) = match piece {
                Geometry::Convex(convex) => convex_triangles(convex, steps)?,
                Geometry::HalfSpace(half_space) => square(half_space, reach),
                _ => piece
                    .mesh()
                    .map(|it| (it.vertices().to_vec(), it.triangles().to_vec()))
                    .unwrap_or_default(),
            };
            triangles.extend(faces.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
            vertices.extend(points.iter().map(|&point| pose.apply(point.into()).to_array()));
            check_count("triangles", triangles.len(), 1, MAX_TRIANGLES)
        })?;
        Mesh::new(vertices, triangles)
    }
}

fn convex_triangles(convex: &Convex, steps: u32) -> Result<Triangles> {
    let points = super::polytope::corners(convex).filter(|_| convex.radius == 0.0).unwrap_or_else(|| {
        let support = |direction: Vec3| convex.core.farthest(direction).0 + direction * convex.radius;
        directions(steps).map(support).collect()
    });
    let hull = Shape::<3>::hull(points.iter().map(Vec3::to_array))?.polytope().expect("a hull has one");
    let fan = |face: &Vec<u32>| Vec::from_iter(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
    let mut triangles = Vec::from_iter(hull.faces.iter().flat_map(fan));
    if triangles.is_empty() {
        triangles.push([0, 0, hull.vertices.len() as u32 - 1]);
    }
    Ok((hull.vertices, triangles))
}

fn directions(steps: u32) -> impl Iterator<Item = Vec3> {
    let rings = steps / 2;
    (0..rings * steps).map(move |number| {
        let (across, z) = libm::sincos(PI * (f64::from(number / steps) + 0.5) / f64::from(rings));
        let (y, x) = libm::sincos(TAU * f64::from(number % steps) / f64::from(steps));
        Vec3::new(across * x, across * y, z)
    })
}

fn square(&HalfSpace { normal, offset }: &HalfSpace, reach: f64) -> Triangles {
    let u = normal.any_orthonormal_vector();
    let v = normal.cross(u);
    let corners = [u + v, v - u, -u - v, u - v].map(|corner| (normal * offset + corner * reach).to_array());
    (corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]])
}
