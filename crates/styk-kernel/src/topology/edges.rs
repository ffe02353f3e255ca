//! Which triangles share which edges, once vertices with equal coordinates are one.

use super::{sorted_by_rows, weld};
use crate::math::Random;

/// A triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeUse {
    /// The lower vertex first.
    pub ends: [u32; 2],
    pub triangle: u32,
    /// 1 if the triangle runs from the first end to the second, else -1.
    pub sense: i8,
}

/// A triangle with the corners of an earlier one.
struct Repeat {
    original: u32,
    is_reversed: bool,
}

pub struct Edges {
    /// The triangles that have three distinct corners, less those that repeat an earlier one.
    pub kept: Vec<u32>,
    /// As [`weld`] gives them.
    pub welded: Vec<u32>,
    /// How many triangles lack three distinct corners.
    pub collapsed: usize,
    repeats: Vec<Repeat>,
    uses: Vec<EdgeUse>,
}

impl Edges {
    pub fn new(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Self {
        Self::in_groups(vertices, triangles, |_| 0)
    }

    /// A triangle repeats only one of its own group. The triangles of a group come together.
    pub fn in_groups(vertices: &[[f64; 3]], triangles: &[[u32; 3]], group: impl Fn(u32) -> u32) -> Self {
        let welded = weld(vertices);
        let corners = |triangle: u32| triangles[triangle as usize].map(|v| welded[v as usize]);
        let sorted = |[a, b, c]: [u32; 3]| [a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c)];
        let mut distinct = Vec::from_iter((0..triangles.len() as u32).map(|t| (sorted(corners(t)), t)));
        distinct.retain(|&([a, b, c], _)| a != b && b != c);
        let collapsed = triangles.len() - distinct.len();
        let mut distinct = sorted_by_rows(&distinct, vertices.len(), |it| it.0[0]);
        let (rises, mut repeats) = (|[a, b, c]: [u32; 3]| (a < b) ^ (b < c) ^ (c < a), Vec::new());
        distinct.dedup_by(|&mut (later, triangle), &mut (earlier, original)| {
            let is_repeat = later == earlier && group(triangle) == group(original);
            if is_repeat {
                let is_reversed = rises(corners(triangle)) != rises(corners(original));
                repeats.push(Repeat { original, is_reversed });
            }
            is_repeat
        });
        let mut is_kept = vec![false; triangles.len()];
        distinct.into_iter().for_each(|(_, triangle)| is_kept[triangle as usize] = true);
        let kept = Vec::from_iter((0..triangles.len() as u32).filter(|&triangle| is_kept[triangle as usize]));
        let mut uses = Vec::with_capacity(3 * kept.len());
        for &triangle in &kept {
            let [a, b, c] = corners(triangle);
            uses.extend([(a, b), (b, c), (c, a)].map(|(from, to)| EdgeUse {
                ends: [from.min(to), from.max(to)],
                triangle,
                sense: if from < to { 1 } else { -1 },
            }));
        }
        let uses = sorted_by_rows(&uses, vertices.len(), |it| it.ends[0]);
        Self { kept, welded, collapsed, repeats, uses }
    }

    /// How often each kept triangle is given with its own winding, and how often in reverse. The others have 0.
    pub fn copies(&self, triangles: usize) -> Vec<[u32; 2]> {
        let mut copies = vec![[0, 0]; triangles];
        self.kept.iter().for_each(|&triangle| copies[triangle as usize][0] = 1);
        self.repeats.iter().for_each(|it| copies[it.original as usize][usize::from(it.is_reversed)] += 1);
        copies
    }

    /// The uses of each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.uses.chunk_by(|a, b| a.ends == b.ends)
    }
}

/// By vertex, whether the edges that leave it are those that reach it. Sums of hashes stand for the two sets.
pub fn inner_vertices<T: FromIterator<bool>>(vertices: usize, triangles: &[[u32; 3]]) -> T {
    let (mut sums, hash) = (vec![0u64; vertices], |vertex: u32| Random::new(vertex.into()).bits());
    for &[a, b, c] in triangles {
        for [own, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
            let sum = &mut sums[own as usize];
            *sum = sum.wrapping_add(hash(next)).wrapping_sub(hash(last));
        }
    }
    sums.into_iter().map(|sum| sum == 0).collect()
}
