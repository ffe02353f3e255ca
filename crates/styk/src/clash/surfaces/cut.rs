//! The facets at the rim of a surface that was cut after it was tessellated, as by a Boolean operation on meshes.
//!
//! What is left of such a facet has corners on its old chords, whose far ends are gone. Its plane is still that
//! of a facet like the others.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::adjacency::{Edge, LARGEST_STEP};
use super::faces::PARALLEL;
use super::patch::{Growth, LARGEST_DIAGONAL, Member, Patch};
use super::revolved::{Meridian, Revolved};
use crate::math::{Vec3, max, min};

/// A cut facet's chord error and tilt are at most this many times the largest of a whole one.
const LIKE: f64 = 1.5;

impl Growth<'_> {
    /// The cut facets that can be reached from the border of a patch.
    pub fn cut_facets(&self, Patch { surface, members, border, .. }: &Patch) -> Vec<Member> {
        let mesh = self.mesh;
        let deepest = LIKE * members.iter().map(|it| it.deviation).fold(0.0, max);
        let steepest = LazyCell::new(|| {
            let tilt = |it: &Member| self.tilt(surface, it.triangle, mesh.corners[it.triangle as usize][0]);
            LIKE * members.iter().map(tilt).fold(0.0, max)
        });
        let is_off = |vertex: &u32| surface.distance(mesh.place(*vertex)).abs() > self.tolerance;
        let (mut found, mut taken, mut rim) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        // Each with whether it is in the plane of a cut facet.
        let mut queue = Vec::from_iter(border.iter().map(|&triangle| (triangle, false)));
        while let Some((triangle, is_coplanar)) = queue.pop() {
            // Only on the saddle of a torus can a chord be outside.
            let is_on_chord = |vertex: u32, at: &Meridian| {
                at.distance.abs() <= deepest
                    && (at.distance < 0.0 || at.gradient.x < 0.0)
                    && self.tilt(surface, triangle, vertex) <= *steepest
                    && (is_coplanar || surface.is_ruled() || self.is_at_rim(surface, vertex, *steepest))
                    && !self.goes_on_at(surface, triangle, vertex)
            };
            let Some(member) = self.measured(surface, triangle, 0.0, is_on_chord) else { continue };
            let corners = mesh.corners[triangle as usize];
            let is_facet =
                |&vertex: &u32| !is_off(&vertex) && self.leaves_as_facet(surface, triangle, vertex);
            if member.divides_facet && (is_coplanar || corners.iter().any(is_facet)) && taken.insert(triangle)
            {
                found.push(member);
                rim.extend(corners.into_iter().filter(is_off));
                let edges = mesh.smooth_edges(triangle, LARGEST_STEP);
                let onwards = edges.filter(|edge| self.member(surface, edge.neighbour).is_none());
                queue.extend(onwards.map(|it| (it.neighbour, !mesh.is_bent(triangle, &it, self.tolerance))));
            }
        }
        // One vertex alone is a burr or a dent.
        if rim.len() > 1 { found } else { Vec::new() }
    }

    /// Whether a corner that is off a cylinder or a cone is no cut, since the mesh goes on from it in a facet like the triangle's.
    /// That is how an ellipse leaves its osculating circle.
    pub fn goes_on_at(&self, surface: &Revolved, triangle: u32, vertex: u32) -> bool {
        // The bend between two facets is twice the tilt of either.
        let (mesh, bend) = (self.mesh, 2.0 * LIKE * self.tilt(surface, triangle, vertex));
        let is_off = |&vertex: &u32| surface.distance(mesh.place(vertex)).abs() > self.tolerance;
        let is_alike = |other: u32| mesh.normal(other).distance(mesh.normal(triangle)) <= bend;
        let goes_on = |edge: Edge| {
            edge.vertices.contains(&vertex) && edge.vertices.iter().all(is_off) && is_alike(edge.neighbour)
        };
        surface.is_ruled()
            && mesh.around.row(vertex).iter().any(|&it| is_alike(it) && self.creases(it).any(goes_on))
    }

    /// About the angle between a triangle and the surface, at a vertex.
    fn tilt(&self, surface: &Revolved, triangle: u32, vertex: u32) -> f64 {
        self.mesh.normal(triangle).distance(surface.normal(self.mesh.place(vertex)))
    }

    /// Whether a triangle leaves the surface, at a vertex on it, as a secant does. On a cylinder or a cone that is
    /// at the angle of the facet before it, which tells it from a flat or a ridge.
    fn leaves_as_facet(&self, surface: &Revolved, triangle: u32, vertex: u32) -> bool {
        let tilt = self.tilt(surface, triangle, vertex);
        let width = |triangle: u32| {
            let [a, b, c] = self.mesh.surface.triangle(triangle);
            2.0 * self.mesh.area(triangle) / max(a.distance(b), max(b.distance(c), c.distance(a)))
        };
        let is_alike = |&other: &u32| {
            (tilt - self.tilt(surface, other, vertex)).abs() * min(width(triangle), width(other))
                <= 4.0 * self.tolerance
                && self.member(surface, other).is_some()
        };
        tilt > PARALLEL && (!surface.is_ruled() || self.mesh.around.row(vertex).iter().any(is_alike))
    }

    /// Whether the surface ends at a vertex, in a sharp edge or at a plane. The next ring of a fillet is neither.
    fn is_at_rim(&self, surface: &Revolved, vertex: u32, steepest: f64) -> bool {
        let own = surface.normal(self.mesh.place(vertex));
        let normals = self.mesh.around.row(vertex).iter().map(|&triangle| self.mesh.normal(triangle));
        let mut steep = normals.filter(|normal| normal.distance(own) > steepest);
        steep.clone().next().is_some_and(|first: Vec3| {
            steep.clone().any(|normal| normal.dot(own) < LARGEST_DIAGONAL)
                || steep.all(|normal| normal.distance(first) <= PARALLEL)
        })
    }
}
