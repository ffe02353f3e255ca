//! A tree that takes edits cheaply, and is brought up to date by the first query after them.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::Tree;
use crate::scene::bounds::Placements;

/// The tree is in one of the two places. Reading a current one takes no lock.
pub(in crate::scene) struct LazyTree<const D: usize> {
    current: OnceLock<Box<Tree<D>>>,
    edited: Mutex<Option<Box<Tree<D>>>>,
}

impl<const D: usize> LazyTree<D> {
    #[inline]
    pub fn edit(&mut self) -> &mut Tree<D> {
        let edited = self.edited.get_mut().unwrap_or_else(PoisonError::into_inner);
        edited.get_or_insert_with(|| Self::withdraw(&mut self.current))
    }

    /// Out of line, so that an edit is small enough to inline.
    #[cold]
    fn withdraw(current: &mut OnceLock<Box<Tree<D>>>) -> Box<Tree<D>> {
        current.take().unwrap_or_default()
    }

    /// The update keeps off rayon, whose threads may all be waiting here.
    #[inline]
    pub fn get(&self, bodies: &Placements<D>) -> &Tree<D> {
        self.current.get_or_init(|| {
            let mut tree = self.lock().take().unwrap_or_default();
            tree.update(bodies, false);
            tree
        })
    }

    /// Reads what edits have set, without causing an update.
    pub fn peek<T>(&self, read: impl Fn(&Tree<D>) -> T) -> T {
        let edited = self.lock().as_deref().map(&read);
        edited.unwrap_or_else(|| read(self.current.wait()))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Box<Tree<D>>>> {
        self.edited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new(tree: Tree<D>) -> Self {
        Self { current: OnceLock::new(), edited: Mutex::new(Some(Box::new(tree))) }
    }
}

impl<const D: usize> Default for LazyTree<D> {
    fn default() -> Self {
        Self::new(Tree::default())
    }
}

impl<const D: usize> Clone for LazyTree<D> {
    fn clone(&self) -> Self {
        Self::new(self.peek(Tree::clone))
    }
}
