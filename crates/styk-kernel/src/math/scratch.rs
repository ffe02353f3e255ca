//! Working memory that each thread keeps between queries, so that they do not allocate.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

/// The idle buffers of one thread. There are several because queries on compounds nest.
pub type Pool<T> = RefCell<Vec<T>>;

/// A buffer on loan from a pool. It holds whatever its last user left in it.
pub struct Scratch<T: Default + 'static> {
    value: T,
    pool: &'static LocalKey<Pool<T>>,
}

impl<T: Default> Scratch<T> {
    #[inline]
    pub fn borrow(pool: &'static LocalKey<Pool<T>>) -> Self {
        let idle = pool.try_with(|pool| pool.borrow_mut().pop());
        Self { value: idle.ok().flatten().unwrap_or_default(), pool }
    }
}

impl<T: Default> Drop for Scratch<T> {
    #[inline]
    fn drop(&mut self) {
        // A thread that is ending has no pool to return to.
        let _ = self.pool.try_with(|pool| pool.borrow_mut().push(std::mem::take(&mut self.value)));
    }
}

impl<T: Default> Deref for Scratch<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Default> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
