//! The mass, centre and inertia of a shape of even density.

mod convex;
mod integrals;

use std::collections::HashMap;
use std::sync::Arc;

use super::compound::Members;
use super::inspect::Address;
use super::{Compound, Geometry, GridShape, Mesh, Shape};
use crate::error::{self, Result, check_length};
use crate::math::{Isometry, Mat3, Vec3, lower};
use integrals::Integrals;

/// What a rigid body's equations of motion need of its shape, in the shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties<const D: usize = 3> {
    /// The volume, or in 2D the area.
    pub volume: f64,
    /// The volume times the density.
    pub mass: f64,
    /// The centre of mass. Where there is no volume, it is the centre of the shape's box.
    pub center: [f64; D],
    /// The integral of x xᵀ over the mass, from the centre.
    spread: Mat3,
}

impl MassProperties<3> {
    /// The inertia tensor about the centre, along the shape's axes.
    pub fn inertia(&self) -> [[f64; 3]; 3] {
        let spread = self.spread.to_cols_array_2d();
        let own = |axis: usize| spread[axis % 3][axis % 3];
        let entry = |i: usize, j: usize| {
            if i == j { own(i + 1) + own(i + 2) } else { 0.0 - 0.5 * (spread[i][j] + spread[j][i]) }
        };
        [0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j)))
    }
}

impl MassProperties<2> {
    /// The moment of inertia about the centre.
    pub fn inertia(&self) -> f64 {
        self.spread.x_axis.x + self.spread.y_axis.y
    }
}

impl<const D: usize> Shape<D> {
    /// The mass, centre and inertia at an even `density`, margins included.
    ///
    /// They are right to rounding; for a support function or a grown ellipsoid, to about 1e-3. A mesh counts with
    /// what it [encloses](Mesh::volume). A compound adds up its parts, so where they overlap it is denser. It fails
    /// for a shape with no end, and for a mesh that is hollow or has holes.
    ///
    /// ```
    /// let plate = styk::Shape::cuboid([3.0, 1.5])?.mass_properties(2.0)?;
    /// assert_eq!((plate.mass, plate.center, plate.inertia()), (36.0, [0.0, 0.0], 135.0));
    /// # Ok::<(), styk::Error>(())
    /// ```
    #[doc(alias("inertia", "center of mass", "volume"))]
    pub fn mass_properties(&self, density: f64) -> Result<MassProperties<D>> {
        let density = check_length("density", density)?;
        let whole = match &self.0 {
            Geometry::Convex(convex) => convex::integrals(convex, D == 2),
            other => Weigher { planar: D == 2, known: HashMap::new() }.of(other)?,
        }
        .centered();
        Ok(MassProperties {
            volume: whole.volume,
            mass: whole.volume * density,
            center: lower(whole.origin),
            spread: whole.second * density,
        })
    }
}

struct Weigher {
    planar: bool,
    /// By [`Geometry::address`], so that what is shared is weighed once.
    known: HashMap<Address, Integrals>,
}

impl Weigher {
    fn of(&mut self, geometry: &Geometry) -> Result<Integrals> {
        let address = geometry.address();
        if let Some(known) = address.and_then(|address| self.known.get(&address)) {
            return Ok(*known);
        }
        let endless = || error::wrong_shape("a mass", "a shape that has an end on every side");
        let center = geometry.class().bounds().ok_or_else(endless)?.center;
        let found = match geometry {
            Geometry::Convex(convex) => convex::integrals(convex, self.planar),
            Geometry::Compound(compound) => self.of_parts(compound, center)?,
            Geometry::Grid(grid) => of_grid(grid, center),
            _ => self.of_mesh(&geometry.mesh().ok_or_else(endless)?, center)?,
        };
        self.known.extend(address.map(|address| (address, found)));
        Ok(found)
    }

    fn of_parts(&mut self, compound: &Arc<Compound>, center: Vec3) -> Result<Integrals> {
        let mut sum = Integrals::about(center);
        match &compound.parts {
            Members::Listed(parts) => {
                for (part, pose) in parts {
                    sum.add(&self.of(part)?.moved(pose));
                }
            }
            Members::Copies(shape, places) => {
                let each = convex::integrals(shape, self.planar);
                places.iter().for_each(|&place| sum.add(&each.moved(&Isometry::shift(place))));
            }
        }
        Ok(sum)
    }

    fn of_mesh(&self, mesh: &Mesh, center: Vec3) -> Result<Integrals> {
        let mut sum = Integrals::about(center);
        if self.planar {
            let triangles = 0..mesh.triangles().len() as u32;
            triangles.for_each(|number| sum.add(&Integrals::triangle(mesh.surface().triangle(number))));
            return Ok(sum);
        }
        if mesh.is_hollow() || !mesh.report().closed {
            return Err(error::wrong_shape("a mass", "a mesh that is closed and not hollow; try its hull"));
        }
        mesh.shared.prepared().each_boundary_piece(|piece, sign| {
            for edge in piece[1..].windows(2) {
                sum.add(&Integrals::tetrahedron([center, piece[0], edge[0], edge[1]]).times(sign.into()));
            }
        });
        Ok(sum.times(sum.volume.signum()))
    }
}

fn of_grid(grid: &GridShape, center: Vec3) -> Integrals {
    let mut sum = Integrals::about(center);
    match grid {
        GridShape::HeightField(field) => {
            for part in field.parts().filter(|_| grid.is_solid()) {
                for face in grid.exposed(part) {
                    let [a, b, c] = grid.face(part, face).0;
                    sum.add(&Integrals::tetrahedron([center, a, b, c]));
                }
            }
        }
        GridShape::Voxels(voxels) => {
            let cube = convex::integrals(&voxels.cube(), false);
            voxels.cells().for_each(|cell| sum.add(&Integrals { origin: voxels.center(cell), ..cube }));
        }
    }
    sum
}
