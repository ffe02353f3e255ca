//! Mends what a cut leaves where faces nearly coincide: cracks, and flaps that have no thickness.

use std::collections::BTreeMap;

use glam::DVec3;
use hashbrown::HashMap;

use crate::Mesh;

/// Two triangles at an edge lie back to back if the cosine between their normals is below this.
const FOLDED: f64 = -1.0 + 1e-9;

fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The edges that no other runs against: the ends of those that start at each vertex.
struct Rim(BTreeMap<u32, Vec<u32>>);

impl Rim {
    fn add(&mut self, [from, to]: [u32; 2]) {
        if from != to && !self.remove([to, from]) {
            self.0.entry(from).or_default().push(to);
        }
    }

    fn remove(&mut self, [from, to]: [u32; 2]) -> bool {
        let Some(ends) = self.0.get_mut(&from) else { return false };
        let found = ends.iter().position(|&end| end == to).map(|at| ends.swap_remove(at));
        if ends.is_empty() {
            self.0.remove(&from);
        }
        found.is_some()
    }

    fn ends(&self, from: u32) -> impl Iterator<Item = u32> {
        self.0.get(&from).into_iter().flatten().copied()
    }
}

impl Mesh {
    /// Fills its cracks with slivers, the thinnest first. It is `None` if a gap is wider than `width`.
    pub(crate) fn sealed(mut self, width: f64) -> Option<Self> {
        if self.is_closed() {
            return Some(self);
        }
        let mut rim = Rim(BTreeMap::new());
        self.triangles.iter().flat_map(|&it| sides(it)).for_each(|edge| rim.add(edge));
        for limit in [1.0 / 512.0, 1.0 / 64.0, 1.0 / 8.0, 1.0].map(|share| share * width) {
            let is_sliver = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|at| DVec3::from(self.vertices[at as usize]));
                (b - a).cross(c - a).length() <= limit * a.distance(b).max(b.distance(c)).max(c.distance(a))
            };
            // Each sliver takes at least one edge from the rim.
            loop {
                let count = self.triangles.len();
                for a in Vec::from_iter(rim.0.keys().copied()) {
                    let ear = rim.ends(a).flat_map(|b| rim.ends(b).map(move |c| [c, b, a])).find(is_sliver);
                    ear.into_iter().flat_map(sides).for_each(|edge| rim.add(edge));
                    self.triangles.extend(ear);
                }
                if self.triangles.len() == count {
                    break;
                }
            }
        }
        rim.0.is_empty().then_some(self)
    }

    /// Drops the triangles that lie back to back, unless `source`, which it was cut from, is drawn with such sheets.
    pub(crate) fn without_flaps(self, source: &Self) -> Self {
        let key = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
        let mut counts = HashMap::<_, u32>::with_capacity(self.triangles.len());
        self.triangles.iter().for_each(|&it| *counts.entry(key(it)).or_default() += 1);
        let mut has_twin = |&[a, b, c]: &[u32; 3]| {
            counts.get_mut(&key([a, c, b])).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        let kept = Vec::from_iter(self.triangles.iter().copied().filter(|it| !has_twin(it)));
        if kept.len() == self.triangles.len() || source.has_sheets() {
            return self;
        }
        Self::joined(&[Self { triangles: kept, ..self }])
    }

    /// Whether it is folded flat at some edge. Slivers, whose normals mean nothing, are left out.
    fn has_sheets(&self) -> bool {
        let normal = |[a, b, c]: [DVec3; 3]| {
            let (normal, longest) =
                ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
            if normal.length() > 1e-4 * longest * longest { normal.normalize() } else { DVec3::ZERO }
        };
        let mut normals = HashMap::new();
        self.triangles.iter().zip(self.corners().map(normal)).any(|(&triangle, own)| {
            sides(triangle).into_iter().any(|[a, b]| {
                normals.insert([a, b], own);
                normals.get(&[b, a]).is_some_and(|other| other.dot(own) < FOLDED)
            })
        })
    }
}
