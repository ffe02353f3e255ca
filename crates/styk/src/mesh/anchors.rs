//! One vertex of each connected piece of a surface. A piece that does not meet a solid's triangles lies
//! on the same side of them as its anchor.

use super::Surface;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3};
use crate::topology::{DisjointSets, weld};

/// Trying this many anchors costs less than finding the vertices that coincide.
const FEW: usize = 16;

/// Triangles, whose first corners are the anchors.
pub(crate) struct Anchors(BoxTree);

impl Anchors {
    pub fn new(surface: &Surface) -> Self {
        let mut sets = DisjointSets::new(surface.vertices.len());
        for &[a, b, c] in surface.triangles.iter() {
            sets.join(a, b, 1);
            sets.join(a, c, 1);
        }
        let mut firsts = first_triangles(surface, &mut sets);
        if firsts.len() > FEW {
            (0..).zip(weld(&surface.vertices)).for_each(|(vertex, twin)| sets.join(vertex, twin, 1));
            firsts = first_triangles(surface, &mut sets);
        }
        Self(BoxTree::new(firsts.into_iter().map(|first| (first, Aabb::of([surface.triangle(first)[0]])))))
    }

    pub fn count(&self) -> usize {
        self.0.find(|_, _| true).count()
    }

    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }

    /// At least those in a box.
    pub fn within(&self, center: Vec3, half: Vec3) -> impl Iterator<Item = u32> {
        let bounds = Aabb::around(center, half);
        self.0.find(move |_, node| node.bounds.meets(&bounds))
    }
}

fn first_triangles(surface: &Surface, sets: &mut DisjointSets) -> Vec<u32> {
    let mut is_seen = vec![false; surface.vertices.len()];
    let is_first = |&triangle: &u32| {
        let (piece, _) = sets.find(surface.triangles[triangle as usize][0]);
        !std::mem::replace(&mut is_seen[piece as usize], true)
    };
    (0..surface.triangles.len() as u32).filter(is_first).collect()
}
