//! Meshes whose inside counts.

use std::collections::HashMap;

use super::Mesh;
use crate::error::Result;
use crate::mesh::true_surface;
use crate::solid::{MeshReport, bodies};

/// One body of a mesh, with its voids.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshBody {
    /// Its triangles, wound away from the material, and only their vertices.
    pub mesh: Mesh,
    /// The number of each of those triangles in the whole mesh, in ascending order.
    pub triangles: Vec<u32>,
    /// Those numbers for the triangles of each void.
    pub voids: Vec<Vec<u32>>,
    /// Whether it is really several bodies that overlap, whose faces could not be told apart.
    pub is_in_doubt: bool,
}

impl Mesh {
    /// The mesh together with what it encloses.
    ///
    /// Seams need not be welded, winding may be mixed, and shells may overlap. A shell inside another that is
    /// wound against it is a cavity. Where there are holes, a point is inside if the triangles surround it by
    /// more than half; but a sheet, whose holes are about as large as itself, has no inside.
    ///
    /// ```
    /// let corners = vec![[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]];
    /// let solid = styk::Mesh::new(corners, vec![[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]])?.solid();
    /// assert!(solid.report().closed);
    /// let inside = styk::project(&solid, [1.0, 1.0, 0.25])?;
    /// assert_eq!((inside.distance, inside.normal), (-0.25, [0.0, 0.0, -1.0]));
    /// # Ok::<(), styk::Error>(())
    /// ```
    #[must_use]
    pub fn solid(self) -> Self {
        if let Some(mesh) = self.shared.if_built() {
            mesh.prepared();
        }
        Self { is_solid: true, is_hollow: false, ..self.with_one_side(false) }
    }

    /// The triangles alone, even as a robot's obstacle, where a closed mesh otherwise counts as solid.
    #[must_use]
    #[doc(alias("surface"))]
    pub fn hollow(self) -> Self {
        Self { is_solid: false, is_hollow: true, ..self }
    }

    /// Whether it was made [`hollow`](Self::hollow).
    pub fn is_hollow(&self) -> bool {
        self.is_hollow
    }

    /// Whether the mesh's inside counts.
    pub fn is_solid(&self) -> bool {
        self.is_solid
    }

    /// Whether the mesh is closed, and what is wrong with it. It need not be solid.
    pub fn report(&self) -> MeshReport {
        self.shared.prepared().report()
    }

    /// Whether the mesh is closed and encloses its convex hull, but for dents of 1e-6 of its size. It need not be solid.
    pub fn is_convex(&self) -> bool {
        self.shared.own_hull().is_some()
    }

    /// The volume of a closed mesh: that of the union of its bodies, without their cavities. It need not be solid.
    pub fn volume(&self) -> Option<f64> {
        self.shared.prepared().volume()
    }

    /// The bodies of the mesh, in the order of their first triangles. A void stays with its body, and all sheets
    /// together are one. Collapsed triangles and stray repeats are left out.
    pub fn bodies(&self) -> Result<Vec<MeshBody>> {
        self.bodies_of_groups(&[])
    }

    /// As [`Self::bodies`], for triangles that come in groups, such as faces. The triangles of a group are joined to
    /// each other first. `starts` has the first triangle of each group, in ascending order.
    pub fn bodies_of_groups(&self, starts: &[u32]) -> Result<Vec<MeshBody>> {
        let group = |triangle: u32| starts.partition_point(|&start| start <= triangle) as u32;
        let bodies = bodies(self.surface(), group).into_iter().map(|body| {
            let mesh = Self { shared: self.selected(&body.triangles)?.shared, ..*self };
            let triangles = body.triangles.iter().map(|it| it.0).collect();
            Ok(MeshBody { mesh, triangles, voids: body.voids, is_in_doubt: body.is_in_doubt })
        });
        bodies.collect()
    }

    /// These triangles, each perhaps reversed, with their true surfaces.
    // For `styk-io`. It is no part of the API.
    #[doc(hidden)]
    pub fn selected(&self, triangles: &[(u32, bool)]) -> Result<Self> {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                vertices.push(self.vertices()[vertex as usize]);
                vertices.len() as u32 - 1
            })
        };
        let corners = |&(triangle, is_reversed): &(u32, bool)| {
            let [a, b, c] = self.triangles()[triangle as usize].map(&mut number);
            if is_reversed { [a, c, b] } else { [a, b, c] }
        };
        let runs = true_surface::selected(&self.shared.true_surfaces, triangles.iter().map(|it| it.0));
        let triangles = triangles.iter().map(corners).collect();
        Self::with_layout(vertices, triangles, self.layout())?.with_true_surfaces(runs)
    }
}
