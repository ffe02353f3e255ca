//! Which shells are voids.

use std::cell::OnceCell;
use std::iter::once_with;

use super::patches::{MOSTLY, Patches};
use super::shell_tree::ShellTree;
use super::shells::Shell;
use super::{Rule, point_in};
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, max_norm, rounding, triangle_normal};
use crate::mesh::Surface;

/// In a mesh with shells of mixed winding a shell is believed only from this outwardness on, since a majority may then be chance.
const WHOLLY: f64 = 0.99;

/// So many triangles of a shell, and its six outermost, are asked what lies outside them.
const SAMPLES: usize = 16;

/// A void's wall is thicker than this share of its size, which is more than single precision can make of none.
const THINNEST_WALL: f64 = 1e-6;

/// The search for the shell that holds a point tries so many of the smallest that may, then so many of the largest.
const MOST_TRIED: usize = 32;

/// For each shell that is a void, the body that holds it. The largest shell comes first.
pub(super) fn find_voids(
    surface: &Surface,
    patches: &Patches,
    shells: &[Shell],
    rule: Rule,
) -> Vec<Option<usize>> {
    let solids = || (0..).zip(shells).filter(|(_, shell)| !shell.is_sheet);
    let is_clean = solids().all(|(_, shell)| shell.outwardness.abs() > MOSTLY);
    let least = if is_clean { MOSTLY } else { WHOLLY };
    let is_believed = |shell: &Shell| rule == Rule::Winding && shell.outwardness.abs() > least;
    let is_inwards = Vec::from_iter(shells.iter().map(|shell| is_believed(shell) && shell.outwardness < 0.0));
    let mut holders = vec![None; shells.len()];
    let is_like =
        |way: bool| solids().all(|(at, shell)| is_believed(shell) && is_inwards[at as usize] == way);
    if solids().count() < 2 || is_like(true) || is_like(false) {
        return holders;
    }
    let tree = BoxTree::new(solids().map(|(at, shell)| (at, shell.bounds)));
    let trees = shells.iter().map(|_| OnceCell::new()).collect();
    let nest = Nest { surface, patches, shells, is_inwards: &is_inwards, tree, trees };
    for (at, shell) in solids().map(|(at, shell)| (at as usize, shell)) {
        holders[at] = match is_believed(shell) {
            true => nest.holder_by_winding(at, &holders),
            false => nest.container(at, rule).filter(|&container| holders[container].is_none()),
        };
    }
    holders
}

struct Nest<'a> {
    surface: &'a Surface,
    patches: &'a Patches,
    shells: &'a [Shell],
    is_inwards: &'a [bool],
    tree: BoxTree,
    trees: Vec<OnceCell<ShellTree<'a>>>,
}

impl<'a> Nest<'a> {
    /// A shell is a void if all round it lie bodies that are wound against it, or voids that it crosses.
    fn holder_by_winding(&self, own: usize, holders: &[Option<usize>]) -> Option<usize> {
        let is_against = |other: usize| self.is_inwards[other] != self.is_inwards[own];
        let mut body = None;
        for point in self.samples(own) {
            let mut others = self.around(point).filter(|&other| other < own || is_against(other));
            let holder = others.find(|&other| self.holds(other, point))?;
            if is_against(holder) == holders[holder].is_some() {
                return None;
            }
            body = body.or(is_against(holder).then_some(holder));
            if self.is_clear_of(own, holder) {
                break;
            }
        }
        body
    }

    /// The smallest larger shell that holds all of this one. By the rule of winding, no smaller holds a part.
    fn container(&self, own: usize, rule: Rule) -> Option<usize> {
        let first = self.samples(own).next()?;
        let holds_all = |&other: &usize| {
            self.holds(other, first)
                && (self.is_clear_of(own, other) || self.samples(own).all(|point| self.holds(other, point)))
        };
        let container = self.around(first).filter(|&other| other < own).find(holds_all)?;
        let is_between = |point: Vec3| {
            self.around(point).any(|other| (container + 1..own).contains(&other) && self.holds(other, point))
        };
        (rule == Rule::Nesting || container + 1 == own || !self.samples(own).any(is_between))
            .then_some(container)
    }

    /// The shells that may hold a point, the smallest first.
    fn around(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let spot = Aabb { low: point, high: point };
        let smallest = self.tree.around(spot).take(MOST_TRIED).map(|shell| shell as usize);
        let largest = (0..self.shells.len().min(MOST_TRIED)).rev().filter(|&at| !self.shells[at].is_sheet);
        smallest.chain(largest).filter(move |&shell| self.shells[shell].bounds.surrounds(&spot))
    }

    /// Points just outside a shell.
    fn samples(&self, own: usize) -> impl Iterator<Item = Vec3> {
        let (bounds, all) = (self.shells[own].bounds, self.shells[own].triangles(self.patches));
        let step = THINNEST_WALL * bounds.girth() + rounding(max_norm(bounds.high.max(-bounds.low)));
        let outside = move |(triangle, sign): (u32, i8), corner: usize, inset: f64| {
            let corners @ [a, b, c] = self.surface.triangle(triangle);
            Some(
                corners[corner].lerp(point_in(corners), inset)
                    + triangle_normal(a, b, c)? * (step * f64::from(sign)),
            )
        };
        let spread = all.clone().step_by(all.clone().count().div_ceil(SAMPLES).max(1));
        let outermost = once_with(move || {
            let mut found = [None; 6];
            for (triangle, corner) in all.flat_map(|triangle| (0..3).map(move |corner| (triangle, corner))) {
                let point = self.surface.triangle(triangle.0)[corner];
                let sides = point.cmpeq(bounds.low).bitmask() << 3 | point.cmpeq(bounds.high).bitmask();
                (0..6)
                    .filter(|side| sides >> side & 1 == 1)
                    .for_each(|side| found[side] = Some((triangle, corner)));
            }
            found.into_iter().flatten().filter_map(move |(triangle, corner)| outside(triangle, corner, 1e-3))
        });
        spread.filter_map(move |triangle| outside(triangle, 0, 1.0)).chain(outermost.flatten())
    }

    fn tree_of(&self, shell: usize) -> &ShellTree<'a> {
        self.trees[shell].get_or_init(|| ShellTree::new(self.surface, self.patches, &self.shells[shell]))
    }

    fn is_clear_of(&self, own: usize, other: usize) -> bool {
        let bounds = self.shells[own].bounds;
        let grown = Aabb::around(bounds.center(), bounds.half() + THINNEST_WALL * bounds.girth());
        !self.tree_of(other).near(grown).any(|(corners, _)| Aabb::of(corners).meets(&grown))
    }

    /// A ray may leave an open shell by a hole, so two of three decide.
    fn holds(&self, shell: usize, point: Vec3) -> bool {
        let says_inside = |axis: usize| self.tree_of(shell).turns(point, axis) != 0;
        let first = says_inside(0);
        if self.shells[shell].is_closed || first == says_inside(1) { first } else { says_inside(2) }
    }
}
