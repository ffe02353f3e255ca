//! Shapes that are edited where they are.

use super::{BodyId, Scene};
use crate::Shape;
use crate::error::Result;

impl<const D: usize> Scene<D> {
    /// Lets `edit` change a body's shape, and gives what it returns. Otherwise it is as [`Self::set_shape`].
    ///
    /// A height field or a voxel set is not copied, unless a clone of the shape or of the scene shares it.
    ///
    /// ```
    /// use styk::{Pose, Scene, Shape};
    ///
    /// let mut scene = Scene::new();
    /// let wall = scene.insert(Shape::voxels([[5, 0, 0]], 1.0)?, Pose::IDENTITY)?;
    /// let ball = scene.insert(Shape::ball(0.5)?, Pose::IDENTITY)?;
    /// scene.edit_shape(wall, |shape| shape.as_voxels_mut().expect("they are").set([0, 0, 0], true))??;
    /// assert_eq!(scene.colliding_pairs(), [[wall, ball]]);
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn edit_shape<T>(&mut self, id: BodyId, edit: impl FnOnce(&mut Shape<D>) -> T) -> Result<T> {
        let index = self.index_of(id)?;
        let shape = self.shapes.get_mut(index);
        let (answer, edited) = (edit(shape), shape.clone());
        self.set_shape(id, edited).map(|()| answer)
    }
}
