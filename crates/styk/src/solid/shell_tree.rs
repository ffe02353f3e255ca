//! One shell's triangles, wound outwards, under a tree of their own.

use super::crossings::AxisRay;
use super::patches::Patches;
use super::shells::Shell;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3};
use crate::mesh::Surface;

pub(super) struct ShellTree<'a> {
    surface: &'a Surface,
    triangles: Vec<(u32, i8)>,
    tree: BoxTree,
}

impl<'a> ShellTree<'a> {
    pub fn new(surface: &'a Surface, patches: &Patches, shell: &Shell) -> Self {
        let triangles = Vec::from_iter(shell.triangles(patches));
        let tree = BoxTree::new((0..).zip(triangles.iter().map(|it| Aabb::of(surface.triangle(it.0)))));
        Self { surface, triangles, tree }
    }

    /// At least the triangles that meet a box, each with its outward sign.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = ([Vec3; 3], i8)> {
        let near = self.tree.find(move |_, node| node.bounds.meets(&bounds));
        near.map(|at| self.triangles[at as usize])
            .map(|(triangle, sign)| (self.surface.triangle(triangle), sign))
    }

    /// The winding number about a point, unless the ray along this axis passes through a hole.
    pub fn turns(&self, point: Vec3, axis: usize) -> i32 {
        let ray = AxisRay::new(point, axis, 1.0);
        self.near(ray.bounds())
            .map(|(corners, sign)| i32::from(ray.crossing(corners).unwrap_or(0) * sign))
            .sum()
    }
}
