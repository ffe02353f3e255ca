//! Walls inside a solid: where three or more open patches meet along an edge, only the outer ones count.
//!
//! Around each edge, the sides of patches that face each other belong to one cell. Of the cells of a
//! group of patches, the outer one has the greatest volume.
//!
//! Shells that overlap have no such cells, and angles cannot order triangles that coincide or have no area.
//! Such a group keeps its given [`Winding`] if that closes it, and otherwise stays open.

use super::patches::Patches;
use super::winding::{FLUSH, Winding, fills, sure_normal};
use crate::math::{Vec3, unit};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, EdgeUse, Edges};

/// Volumes that differ by less than this share of their terms may differ by rounding alone.
const TIED: f64 = 1e-9;

/// Makes one closed patch of the outside of each group that has no hole, and leaves its walls out.
pub(super) fn remove(surface: &Surface, edges: &Edges, patches: &mut Patches) {
    if edges.iter().all(|edge| edge.len() <= 2) {
        return;
    }
    let (mut groups, mut cells) = link(surface, edges, patches);
    let winding = Winding::new(edges, patches, &mut groups);
    let mut open = edges.kept.clone();
    open.retain(|&triangle| patches.is_open[patches.names[triangle as usize] as usize]);
    open.sort_by_cached_key(|&triangle| groups.find(triangle).0);
    let mut rest = &open[..];
    while let Some(&first) = rest.first() {
        let len = rest.partition_point(|&triangle| groups.find(triangle).0 == first);
        let (group, apex) = (&rest[..len], surface.triangle(first)[0]);
        rest = &rest[len..];
        let volumes = Vec::from_iter(group.iter().map(|&triangle| patches.volume(surface, triangle, apex)));
        let tie = TIED * volumes.iter().map(|volume| volume.abs()).sum::<f64>();
        let (enclosed, outside) = cells.outside(patches, group, &volumes, tie);
        let (seams, given) = (winding.seams[first as usize], winding.factors(patches, group));
        let factors = given.iter().flatten().zip(&volumes);
        let held = factors.map(|(&factor, volume)| f64::from(factor) * volume).sum::<f64>().abs();
        let is_better = match outside {
            Some(_) => !seams.leaks && held > enclosed + tie,
            None if !seams.leaks => held > tie && held >= enclosed - tie,
            None => seams.mostly_close() && given.iter().flatten().all(|factor| factor.abs() <= 1),
        };
        let factors =
            if is_better { given.filter(|given| fills(surface, patches, group, given)) } else { outside };
        for (&triangle, factor) in group.iter().zip(factors.into_iter().flatten()) {
            patches.weights[triangle as usize] *= factor;
            patches.names[triangle as usize] = first;
        }
    }
    patches.find_open(edges);
}

struct Cells {
    /// Of the sides of patches.
    sets: DisjointSets,
    /// By the name of a cell.
    volumes: Vec<f64>,
    /// By triangle, why its place round an edge may be wrong.
    doubts: Vec<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    None,
    /// It lies on another. Between two walls, that does no harm.
    Flush,
    Flat,
}

impl Cells {
    /// The volume of a group's outer cell and, unless it has a hole or is in doubt, the factors that leave just
    /// the triangles round that cell. `volumes` are those of the triangles.
    fn outside(
        &mut self,
        patches: &Patches,
        group: &[u32],
        volumes: &[f64],
        tie: f64,
    ) -> (f64, Option<Vec<i8>>) {
        let sides_of = |&triangle: &u32| {
            [true, false]
                .map(|front| self.sets.find(side(patches.names[triangle as usize], front)).0 as usize)
        };
        let sides = Vec::from_iter(group.iter().map(sides_of));
        for (&[front, back], volume) in sides.iter().zip(volumes) {
            self.volumes[front] += volume;
            self.volumes[back] -= volume;
        }
        let greater = |a: usize, b: &usize| if self.volumes[*b] >= self.volumes[a] { *b } else { a };
        let outer = sides.as_flattened().iter().fold(sides[0][0], greater);
        let factor = |(&triangle, &[front, back]): (&u32, &[usize; 2])| {
            let is_in_doubt = match self.doubts[triangle as usize] {
                Doubt::None => false,
                Doubt::Flush => front == outer || back == outer,
                Doubt::Flat => true,
            };
            // A hole joins inside to outside. That cell has no volume, and may tie with others that have none.
            let is_at_hole = front == back && self.volumes[front] >= self.volumes[outer] - tie;
            (!is_in_doubt && !is_at_hole).then_some(i8::from(front == outer) - i8::from(back == outer))
        };
        (self.volumes[outer], group.iter().zip(&sides).map(factor).collect())
    }
}

fn side(patch: u32, front: bool) -> u32 {
    2 * patch + u32::from(front)
}

/// The triangles of open patches in groups, and the sides of those patches in cells.
fn link(surface: &Surface, edges: &Edges, patches: &Patches) -> (DisjointSets, Cells) {
    let count = patches.names.len();
    let (mut groups, mut sets, mut doubts) =
        (DisjointSets::new(count), DisjointSets::new(2 * count), vec![Doubt::None; count]);
    let mut fan: Vec<&EdgeUse> = Vec::new();
    for edge in edges.iter() {
        fan.clear();
        fan.extend(edge.iter().filter(|u| patches.is_open[patches.name(u) as usize]));
        if fan.len() > 2 {
            fan.sort_by(|a, b| angle(surface, a).total_cmp(&angle(surface, b)));
        }
        for (a, b) in fan.iter().zip(fan.iter().cycle().skip(1)) {
            groups.join(a.triangle, b.triangle, 1);
            sets.join(
                side(patches.name(a), patches.flow(a) > 0),
                side(patches.name(b), patches.flow(b) < 0),
                1,
            );
            let found = if fan.len() > 2 { doubt(surface, a, b) } else { Doubt::None };
            for triangle in [a.triangle, b.triangle] {
                doubts[triangle as usize] = doubts[triangle as usize].max(found);
            }
        }
    }
    (groups, Cells { sets, volumes: vec![0.0; 2 * count], doubts })
}

fn doubt(surface: &Surface, a: &EdgeUse, b: &EdgeUse) -> Doubt {
    let normal = |of: &EdgeUse| Some(sure_normal(surface.triangle(of.triangle))? * f64::from(of.sense));
    match normal(a).zip(normal(b)) {
        Some((a, b)) if a.distance(b) < FLUSH => Doubt::Flush,
        Some(_) => Doubt::None,
        None => Doubt::Flat,
    }
}

/// The angle of a triangle about its edge. One that runs along the edge faces the way it grows.
fn angle(surface: &Surface, of: &EdgeUse) -> f64 {
    let [from, to] = of.ends.map(|vertex| Vec3::from(surface.vertices[vertex as usize]));
    let third = surface.triangle(of.triangle).into_iter().find(|&corner| corner != from && corner != to);
    let (axis, arm) = (unit(to - from).unwrap_or(Vec3::Z), third.unwrap_or(from) - from);
    let zero = axis.any_orthonormal_vector();
    libm::atan2(axis.cross(zero).dot(arm), zero.dot(arm))
}
