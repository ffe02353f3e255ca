//! Which shells are cavities.

use std::cell::OnceCell;

use super::crossings::AxisRay;
use super::dipoles::{Dipoles, SAFE_MARGIN};
use super::patches::tree_over;
use super::rim::Rim;
use crate::bvh::BoxTree;
use crate::math::Aabb;
use crate::mesh::Surface;
use crate::primitive::triangles_meet;

type Holes<'a> = (&'a Rim, Option<&'a Dipoles>);

/// A closed patch, or all the open ones together.
pub(super) struct Shell<'a> {
    triangles: &'a [u32],
    holes: Option<Holes<'a>>,
    bounds: Aabb,
    tree: OnceCell<BoxTree>,
}

impl<'a> Shell<'a> {
    pub fn new(surface: &Surface, triangles: &'a [u32], holes: Option<Holes<'a>>) -> Self {
        let bounds = Aabb::of(triangles.iter().flat_map(|&triangle| surface.triangle(triangle)));
        Self { triangles, holes, bounds, tree: OnceCell::new() }
    }

    /// This shell's winding number about another, if that lies wholly inside it and does not touch it.
    fn winding_about(&self, inner: &Shell, surface: &Surface, weights: &[i8]) -> Option<f64> {
        if !self.bounds.surrounds(&inner.bounds) {
            return None;
        }
        let tree = self.tree.get_or_init(|| tree_over(surface, self.triangles.iter().copied()));
        let near = |bounds: Aabb| tree.find(move |_, node| node.bounds.meets(&bounds));
        let ray = AxisRay::new(surface.triangle(inner.triangles[0])[0], 0, 1.0);
        let crossing = |t: u32| Some(f64::from(ray.crossing(surface.triangle(t))? * weights[t as usize]));
        let exact = || {
            let crossings = near(ray.bounds()).map(crossing).sum::<Option<f64>>()?;
            Some(crossings + self.holes.map_or(0.0, |(rim, _)| rim.winding(&ray)))
        };
        let estimate =
            self.holes.and_then(|(_, dipoles)| Some(dipoles?.winding(surface, weights, ray.origin)));
        let winding = estimate.filter(|winding| (winding.abs() - 0.5).abs() > SAFE_MARGIN).or_else(exact)?;
        let touches = |&triangle: &u32| {
            let corners = surface.triangle(triangle);
            near(Aabb::of(corners)).any(|own| triangles_meet(&corners, &surface.triangle(own)))
        };
        (winding.abs() > 0.5 && !inner.triangles.iter().any(touches)).then_some(winding)
    }
}

/// Turns over each closed shell whose smallest container holds material, and counts them.
pub(super) fn hollow_out(mut shells: Vec<Shell>, surface: &Surface, weights: &mut [i8]) -> usize {
    shells.sort_by(|a, b| b.bounds.girth().total_cmp(&a.bounds.girth()));
    let tree = BoxTree::new((0..).zip(shells.iter().map(|shell| shell.bounds)));
    let mut cavities = 0;
    for shell in shells.iter().filter(|shell| shell.holes.is_none()) {
        let mut outer = tree.around(shell.bounds).map(|number| &shells[number as usize]);
        if outer.find_map(|outer| outer.winding_about(shell, surface, weights)).is_some_and(|w| w > 0.0) {
            shell.triangles.iter().for_each(|&triangle| weights[triangle as usize] *= -1);
            cavities += 1;
        }
    }
    cavities
}
