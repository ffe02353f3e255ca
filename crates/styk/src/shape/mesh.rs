//! The public triangle mesh.

use std::fmt;
use std::ops::Range;

use super::{Body, Class, Placed};
use crate::bvh::Layout;
use crate::error::{Result, wrong_shape};
use crate::math::Pose;
use crate::mesh::{Surface, TrueSurface};
use crate::solid::{SharedMesh, SolidMesh};

/// A surface of triangles, with a tree over them.
///
/// Any triangles will do: they need not close up, agree in winding or have area. A mesh is its
/// surface alone, so what lies wholly inside does not touch it, unless it is made [`solid`](Self::solid).
/// Cloning is cheap and shares the geometry.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) shared: SharedMesh,
    pub(crate) is_solid: bool,
    /// The user has said that it is a surface. It is never set with `is_solid`.
    pub(crate) is_hollow: bool,
}

impl Mesh {
    /// Validates the mesh and builds its tree, on rayon's threads if it is large.
    ///
    /// It needs from 1 to [`MAX_TRIANGLES`](crate::MAX_TRIANGLES) triangles.
    pub fn new(vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        Self::with_layout(vertices, triangles, Layout::new())
    }

    /// As [`Self::new`], with another kind of tree.
    pub fn with_layout(vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>, layout: Layout) -> Result<Self> {
        let shared = SharedMesh::new(Surface::new(vertices, triangles, layout)?.into());
        Ok(Self { shared, is_solid: false, is_hollow: false })
    }

    /// The same triangles under a new tree.
    #[must_use]
    pub fn rebuilt(&self, layout: Layout) -> Self {
        let mut shared = SolidMesh::new(self.surface().rebuilt(layout, true), self.shared.rule);
        shared.true_surfaces.clone_from(&self.shared.true_surfaces);
        Self { shared: SharedMesh::new(shared), ..*self }
    }

    /// Tells a [clash check](crate::clash) which surface of a CAD model each run of triangles stands for, as the STEP
    /// reader does. The runs must be in ascending order and apart. Other queries see only the triangles.
    ///
    /// A curved surface counts only where the vertices lie on it. Moving a vertex drops them all.
    pub fn with_true_surfaces(mut self, runs: Vec<(Range<u32>, TrueSurface)>) -> Result<Self> {
        let ends = runs.iter().flat_map(|(run, _)| [run.start, run.end]);
        if !ends.chain([self.triangles().len() as u32]).is_sorted() {
            let needs = "runs of the mesh's triangles that are in ascending order and apart";
            return Err(wrong_shape("with_true_surfaces", needs));
        }
        if runs != self.shared.true_surfaces {
            self.shared.make_mut().true_surfaces = runs;
        }
        Ok(self)
    }

    /// What [`Self::with_true_surfaces`] was given.
    pub fn true_surfaces(&self) -> &[(Range<u32>, TrueSurface)] {
        &self.shared.true_surfaces
    }

    /// The kind of tree that the mesh has.
    pub fn layout(&self) -> Layout {
        self.surface().layout
    }

    /// Gives every vertex a new place, and refits the tree in one pass, on rayon's threads if it is large.
    ///
    /// A tree that no longer suits the triangles is rebuilt. Clones keep the old vertices, and so does
    /// this mesh if the new ones are invalid or not as many. Rigid motion needs only a [`Pose`].
    ///
    /// ```
    /// let mut flag = styk::Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]])?;
    /// let ball = styk::Shape::ball(0.5)?;
    /// flag.set_vertices(&[[0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0]])?;
    /// assert!(!styk::intersects(&flag, &ball));
    /// flag.move_vertices(&[(0, [0.0, 0.0, 0.25])])?;
    /// assert!(styk::intersects(&flag, &ball));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn set_vertices(&mut self, vertices: &[[f64; 3]]) -> Result<()> {
        let extent = self.surface().check_vertices(vertices)?;
        self.shared.make_mut().surface_mut().set_vertices(vertices, extent);
        Ok(())
    }

    /// Moves the vertices with these numbers, and updates only the paths from their triangles to the root.
    ///
    /// The last place given for a vertex counts. Otherwise it is as [`Self::set_vertices`], whose full
    /// pass it runs whenever the moves since the last one add up to a sixteenth of the vertices.
    pub fn move_vertices(&mut self, moves: &[(u32, [f64; 3])]) -> Result<()> {
        self.surface().check_moves(moves)?;
        self.shared.make_mut().surface_mut().move_vertices(moves);
        Ok(())
    }

    /// The mesh at a pose, ready for a query. It touches no vertex and no node.
    #[inline]
    pub fn at(&self, pose: Pose<3>) -> Body<'_, 3> {
        Body(Placed { class: self.class(), pose: pose.isometry() })
    }

    /// The vertices, as given or as last moved.
    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.surface().vertices
    }

    /// The triangles, as given. Answers number them in this order, from 0.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.surface().triangles
    }

    /// All the memory that the mesh holds: vertices, triangles and tree. An [instance](Self::scaled) that nothing
    /// has needed yet holds none of those.
    pub fn memory_bytes(&self) -> usize {
        self.shared.memory_bytes()
    }

    #[inline(always)]
    pub(crate) fn surface(&self) -> &Surface {
        &self.shared.surface
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> Class<'_> {
        if self.is_solid { Class::Solid(&self.shared) } else { Class::Surface(self.surface()) }
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} vertices, {} triangles)", self.vertices().len(), self.triangles().len())
    }
}
