//! Meshes whose inside counts.

use super::Mesh;
use crate::solid::MeshReport;

impl Mesh {
    /// The mesh together with what it encloses.
    ///
    /// Seams need not be welded, winding may be mixed, and shells may overlap. A shell wholly inside
    /// another is a cavity. Where there are holes, a point is inside if the triangles surround it by
    /// more than half.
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
        self.shared.prepared();
        Self { is_solid: true, is_hollow: false, ..self }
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

    /// The volume of a closed mesh, however it is wound, without its cavities. Where shells overlap,
    /// each counts. It need not be solid.
    pub fn volume(&self) -> Option<f64> {
        self.shared.prepared().volume()
    }
}
