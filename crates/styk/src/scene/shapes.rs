//! The bodies' shapes. Equal convex ones are mostly stored once, which keeps a pile of them small and in cache.

use std::sync::Arc;

use super::put;
use crate::Shape;
use crate::math::Stamp;
use crate::shape::Geometry;

/// How many of the last shapes are looked through for an equal one.
const RECENT: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Shapes<const D: usize> {
    /// By a handle's index.
    shapes: Vec<Option<Arc<Shape<D>>>>,
    /// The bodies that last got a convex shape of their own, with its stamp, in a ring.
    recent: [Option<(Stamp, usize)>; RECENT],
    next: usize,
}

impl<const D: usize> Shapes<D> {
    pub fn put(&mut self, body: usize, shape: Shape<D>) {
        let stamp = convex_stamp(&shape);
        let equal = self.recent.iter().flatten().filter(|it| Some(it.0) == stamp).find_map(|&(_, other)| {
            self.shapes[other].as_ref().filter(|other| convex_stamp(other) == stamp).cloned()
        });
        if let (Some(stamp), None) = (stamp, &equal) {
            (self.recent[self.next], self.next) = (Some((stamp, body)), (self.next + 1) % RECENT);
        }
        put(&mut self.shapes, body, Some(equal.unwrap_or_else(|| Arc::new(shape))));
    }

    pub fn take(&mut self, body: usize) -> Shape<D> {
        Arc::unwrap_or_clone(self.shapes[body].take().expect("a body has a shape"))
    }

    pub fn get_mut(&mut self, body: usize) -> &mut Shape<D> {
        Arc::make_mut(self.shapes[body].as_mut().expect("a body has a shape"))
    }

    #[inline]
    pub fn get(&self, body: usize) -> &Shape<D> {
        self.shapes[body].as_ref().expect("a body has a shape")
    }
}

fn convex_stamp<const D: usize>(shape: &Shape<D>) -> Option<Stamp> {
    if let Geometry::Convex(convex) = &shape.0 { Some(convex.stamp()) } else { None }
}
