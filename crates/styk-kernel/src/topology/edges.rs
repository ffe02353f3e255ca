//! Which triangles share which edges, once vertices with equal coordinates are one.

use super::weld;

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
pub struct Repeat {
    pub original: u32,
    pub triangle: u32,
    /// 1 if the two are wound alike, else -1.
    pub sense: i8,
}

pub struct Edges {
    /// The triangles that have three distinct corners, less those that repeat an earlier one.
    pub kept: Vec<u32>,
    /// Those of one original come together.
    pub repeats: Vec<Repeat>,
    /// How many triangles lack three distinct corners.
    pub collapsed: usize,
    uses: Vec<EdgeUse>,
}

impl Edges {
    pub fn new(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Self {
        let welded = weld(vertices);
        let corners = |triangle: u32| triangles[triangle as usize].map(|v| welded[v as usize]);
        let sorted = |mut corners: [u32; 3]| {
            corners.sort_unstable();
            corners
        };
        let mut distinct = Vec::from_iter((0..triangles.len() as u32).map(|t| (sorted(corners(t)), t)));
        distinct.retain(|&([a, b, c], _)| a != b && b != c);
        let collapsed = triangles.len() - distinct.len();
        distinct.sort_unstable();
        let (rises, mut repeats) = (|[a, b, c]: [u32; 3]| (a < b) ^ (b < c) ^ (c < a), Vec::new());
        distinct.dedup_by(|&mut (later, triangle), &mut (earlier, original)| {
            if later == earlier {
                let sense = if rises(corners(triangle)) == rises(corners(original)) { 1 } else { -1 };
                repeats.push(Repeat { original, triangle, sense });
            }
            later == earlier
        });
        let mut kept = Vec::from_iter(distinct.into_iter().map(|(_, triangle)| triangle));
        kept.sort_unstable();
        let mut uses = Vec::with_capacity(3 * kept.len());
        for &triangle in &kept {
            let [a, b, c] = corners(triangle);
            uses.extend([(a, b), (b, c), (c, a)].map(|(from, to)| EdgeUse {
                ends: [from.min(to), from.max(to)],
                triangle,
                sense: if from < to { 1 } else { -1 },
            }));
        }
        uses.sort_unstable_by_key(|u| (u64::from(u.ends[0]) << 32 | u64::from(u.ends[1]), u.triangle));
        Self { kept, repeats, collapsed, uses }
    }

    /// How often each kept triangle is given with its own winding, less how often with the other.
    pub fn multiplicities(&self, triangles: usize) -> Vec<i32> {
        let mut counts = vec![1; triangles];
        self.repeats.iter().for_each(|repeat| counts[repeat.original as usize] += i32::from(repeat.sense));
        counts
    }

    /// Hands what a weight has beyond 1 or -1 to the triangle's repeats.
    pub fn share_out(&self, weights: &mut [i8]) {
        for &Repeat { original, triangle, sense } in &self.repeats {
            let weight = weights[original as usize];
            if weight.abs() > 1 {
                weights[original as usize] -= weight.signum();
                weights[triangle as usize] = weight.signum() * sense;
            }
        }
    }

    /// The uses of each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.uses.chunk_by(|a, b| a.ends == b.ends)
    }
}
