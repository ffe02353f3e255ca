//! Many bodies that move, and queries on all of them.

mod against;
mod bounds;
mod broad_phase;
mod edit;
mod handle;
mod pairs;
mod rays;
mod shapes;
mod step;
mod sweeps;
mod view;

use std::collections::BTreeSet;
use std::fmt;

pub use against::Against;
pub use handle::{BodyId, Groups, MAX_BODIES};
pub use step::Step;
pub use view::View;

use crate::error::{self, Result, check_count};
use crate::{Body, Pose, Shape};
use bounds::Placements;
use broad_phase::{LazyTree, Tree};
use shapes::Shapes;
use step::History;

/// Bodies in `D` dimensions, 2 or 3, with a tree over them.
///
/// ```
/// use styk::{Pose, Scene, Shape};
///
/// let mut scene = Scene::new();
/// let floor = scene.insert(Shape::half_space([0.0, 0.0, 1.0])?, Pose::IDENTITY)?;
/// let ball = scene.insert(Shape::ball(0.5)?, Pose::at([0.0, 0.0, 2.0])?)?;
/// scene.set_pose(ball, Pose::at([0.0, 0.0, 0.4])?)?;
/// assert_eq!(scene.colliding_pairs(), [[floor, ball]]);
/// # Ok::<(), styk::Error>(())
/// ```
///
/// Queries see every edit, and any number of threads can make them at once. Lists are sorted by handle, as
/// is each pair. A method that takes a handle fails with [`UnknownBody`](crate::Error::UnknownBody) if the body was
/// removed or is in another scene. A clone takes the handles of the bodies that it was cloned with.
#[derive(Clone, Default)]
#[doc(alias("broad phase", "broadphase", "collision world", "collision manager"))]
pub struct Scene<const D: usize = 3> {
    // These four go by a handle's index.
    ids: Vec<BodyId>,
    shapes: Shapes<D>,
    placements: Placements<D>,
    /// Whether the pose or the shape was set since the last step.
    is_edited: Vec<bool>,
    vacant: Vec<usize>,
    /// Holds each pair in both orders.
    ignored: BTreeSet<[BodyId; 2]>,
    tree: LazyTree<D>,
    history: History<D>,
}

impl<const D: usize> Scene<D> {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many bodies there are.
    pub fn len(&self) -> usize {
        self.ids.len() - self.vacant.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle names a body of this scene.
    #[inline]
    pub fn contains(&self, id: BodyId) -> bool {
        self.ids.get(id.index()) == Some(&id)
    }

    /// Every body with its handle, in order.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, Body<'_, D>)> {
        self.ids.iter().filter(|&&id| id != BodyId::VACANT).map(|&id| (id, self.body_at(id.index())))
    }

    /// Adds a body. Clones of one shape share its geometry. It fails past [`MAX_BODIES`].
    pub fn insert(&mut self, shape: impl Into<Shape<D>>, pose: Pose<D>) -> Result<BodyId> {
        check_count("bodies", self.len() + 1, 0, MAX_BODIES)?;
        let (shape, index) = (shape.into(), self.vacant.pop().unwrap_or(self.ids.len()));
        self.placements.put(index, &shape.0, pose);
        put(&mut self.is_edited, index, true);
        put(&mut self.ids, index, BodyId::new(index));
        self.shapes.put(index, shape);
        self.tree.edit().insert(index, &self.placements);
        Ok(self.ids[index])
    }

    /// Takes a body out, and gives its shape back. The next step reports that its pairs ended.
    pub fn remove(&mut self, id: BodyId) -> Result<Shape<D>> {
        let index = self.index_of(id)?;
        while let Some(&[_, other]) = self.ignored.range([id, BodyId::LEAST]..).next().filter(|p| p[0] == id)
        {
            self.set_ignored(id, other, false)?;
        }
        self.tree.edit().remove(index);
        self.ids[index] = BodyId::VACANT;
        self.vacant.push(index);
        self.placements.remove(index);
        Ok(self.shapes.take(index))
    }

    /// Moves a body.
    // Out of line, the pose goes through memory, which takes longer than all the rest.
    #[inline(always)]
    pub fn set_pose(&mut self, id: BodyId, pose: Pose<D>) -> Result<()> {
        let index = self.index_of(id)?;
        let aabb = self.placements.set_pose(index, pose);
        self.is_edited[index] = true;
        self.tree.edit().set_box(index, &aabb);
        Ok(())
    }

    /// Gives a body another shape. Its handle, pose, groups and ignored pairs stay.
    pub fn set_shape(&mut self, id: BodyId, shape: impl Into<Shape<D>>) -> Result<()> {
        let (index, shape) = (self.index_of(id)?, shape.into());
        self.placements.put(index, &shape.0, self.placements.poses[index]);
        self.is_edited[index] = true;
        self.shapes.put(index, shape);
        self.tree.edit().reinsert(index, &self.placements);
        Ok(())
    }

    /// Sets the groups that a body is in, and those that it meets.
    pub fn set_groups(&mut self, id: BodyId, groups: Groups) -> Result<()> {
        let index = self.index_of(id)?;
        self.tree.edit().set_groups(index, groups);
        Ok(())
    }

    /// Leaves the pair out of every list of pairs, or lets it in again.
    pub fn set_ignored(&mut self, a: BodyId, b: BodyId, ignored: bool) -> Result<()> {
        self.index_of(a).and(self.index_of(b))?;
        for pair in [[a, b], [b, a]] {
            if ignored {
                self.ignored.insert(pair);
            } else {
                self.ignored.remove(&pair);
            }
        }
        Ok(())
    }

    /// Every ignored pair.
    pub fn ignored_pairs(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.ignored.iter().copied().filter(|[a, b]| a < b)
    }

    /// A body's shape at its pose, for any query on two bodies.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<Body<'_, D>> {
        Ok(self.body_at(self.index_of(id)?))
    }

    /// A body's shape.
    pub fn shape(&self, id: BodyId) -> Result<&Shape<D>> {
        Ok(self.shape_at(self.index_of(id)?))
    }

    /// A body's groups.
    pub fn groups(&self, id: BodyId) -> Result<Groups> {
        let index = self.index_of(id)?;
        Ok(self.tree.peek(|tree| tree.groups(index)))
    }

    /// Brings the tree up to date now, on rayon's threads. Otherwise the next query does, on its own thread.
    pub fn refresh(&mut self) {
        self.tree.edit().update(&self.placements, true);
    }

    #[inline]
    fn tree(&self) -> &Tree<D> {
        self.tree.get(&self.placements)
    }

    #[inline]
    fn index_of(&self, id: BodyId) -> Result<usize> {
        if self.contains(id) { Ok(id.index()) } else { Err(error::unknown_body(id.index())) }
    }

    #[inline]
    fn shape_at(&self, index: usize) -> &Shape<D> {
        self.shapes.get(index)
    }

    #[inline]
    fn body_at(&self, index: usize) -> Body<'_, D> {
        self.shape_at(index).at(self.placements.poses[index])
    }
}

impl<const D: usize> fmt::Debug for Scene<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene<{D}>({} bodies)", self.len())
    }
}

/// Overwrites an element, or adds one at the end. A full list grows by an eighth, since doubling wastes much.
fn put<T>(list: &mut Vec<T>, index: usize, value: T) {
    if index == list.capacity() {
        list.reserve_exact(index / 8 + 8);
    }
    match list.get_mut(index) {
        Some(element) => *element = value,
        None => list.push(value),
    }
}
