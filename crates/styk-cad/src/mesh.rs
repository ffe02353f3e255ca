//! Triangles on shared vertices.

use glam::DVec3;
use hashbrown::HashMap;

/// Triangles that are counter-clockwise seen from outside. Equal points are one vertex.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The points.
    pub vertices: Vec<[f64; 3]>,
    /// Indices of three different vertices.
    pub triangles: Vec<[u32; 3]>,
}

/// Equal points have equal keys.
pub(crate) fn key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

impl Mesh {
    /// Merges equal corners, and drops the triangles that this collapses.
    pub(crate) fn welded(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let (mut mesh, mut numbers) = (Self::default(), HashMap::new());
        for corners in triangles.into_iter().filter(|[a, b, c]| a != b && b != c && c != a) {
            let triangle = corners.map(|point| {
                *numbers.entry(key(point)).or_insert_with(|| {
                    mesh.vertices.push(point.to_array());
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }

    /// The same for the triangles of several meshes, whose equal points need not be one vertex.
    pub(crate) fn joined(meshes: &[Self]) -> Self {
        let count = meshes.iter().map(|it| it.vertices.len()).sum();
        let (mut whole, mut numbers) = (Self::default(), HashMap::with_capacity(count));
        for mesh in meshes {
            let mut known = vec![None; mesh.vertices.len()];
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|at| &mesh.vertices[at as usize]);
                if a == b || b == c || c == a {
                    continue;
                }
                let mut number = |point: [f64; 3]| {
                    *numbers.entry(key(point.into())).or_insert_with(|| {
                        whole.vertices.push(point);
                        whole.vertices.len() as u32 - 1
                    })
                };
                let corner =
                    |at| *known[at as usize].get_or_insert_with(|| number(mesh.vertices[at as usize]));
                whole.triangles.push(triangle.map(corner));
            }
        }
        whole
    }

    /// Merges each vertex with an earlier one in its own or a neighbouring cell of a grid.
    pub(crate) fn stitched(&self, cell: f64) -> Self {
        let mut kept = HashMap::new();
        let merge = |&point: &[f64; 3]| {
            let own = (DVec3::from(point) / cell).floor();
            let mut around =
                (0..27).map(|at| own + DVec3::from([at % 3, at / 3 % 3, at / 9].map(f64::from)) - 1.0);
            let found = around.find_map(|it| kept.get(&key(it)).copied());
            found.unwrap_or_else(|| *kept.entry(key(own)).or_insert(point))
        };
        let vertices = self.vertices.iter().map(merge).collect();
        Self::welded(Self { vertices, triangles: self.triangles.clone() }.corners())
    }

    /// Its shells if each is a solid of its own, and else the whole.
    pub(crate) fn into_solids(self) -> Vec<Self> {
        fn root(parents: &mut [u32], mut at: u32) -> u32 {
            while parents[at as usize] != at {
                parents[at as usize] = parents[parents[at as usize] as usize];
                at = parents[at as usize];
            }
            at
        }
        let mut parents = Vec::from_iter(0..self.vertices.len() as u32);
        for (a, b) in self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (a, c)]) {
            let [a, b] = [a, b].map(|it| root(&mut parents, it));
            parents[b as usize] = a;
        }
        let mut shells = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (triangle, corners) in self.triangles.iter().zip(self.corners()) {
            shells.entry(root(&mut parents, triangle[0])).or_default().push(corners);
        }
        let shells = Vec::from_iter(shells.into_values().map(Self::welded));
        let are_solids = shells.len() > 1 && shells.iter().all(|it| it.is_closed() && it.volume() > 0.0);
        if are_solids { shells } else { vec![self] }
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|at| self.vertices[at as usize].into()))
    }

    /// Whether each edge is run through as often one way as the other.
    pub(crate) fn is_closed(&self) -> bool {
        let mut balances = HashMap::<_, i32>::with_capacity(2 * self.triangles.len());
        for (from, to) in self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *balances.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
        balances.values().all(|&balance| balance == 0)
    }

    /// It is negative if the mesh is wound inwards.
    pub(crate) fn volume(&self) -> f64 {
        let apex = DVec3::from(self.vertices.first().copied().unwrap_or_default());
        self.corners().map(|[a, b, c]| (a - apex).dot((b - apex).cross(c - apex))).sum::<f64>() / 6.0
    }

    /// The greatest size of a coordinate.
    pub(crate) fn reach(&self) -> f64 {
        self.vertices.as_flattened().iter().fold(0.0, |far, x| x.abs().max(far))
    }

    /// The least and the greatest coordinates.
    pub(crate) fn bounds(&self) -> (DVec3, DVec3) {
        bounds(self.vertices.iter().map(|&point| point.into()))
    }

    /// The middle of its box.
    pub(crate) fn centre(&self) -> DVec3 {
        let (low, high) = self.bounds();
        if self.vertices.is_empty() { DVec3::ZERO } else { low.midpoint(high) }
    }

    /// Winds each triangle as its neighbours across edges that only two share.
    pub(crate) fn wind_alike(&mut self) {
        let sides = |[a, b, c]: [u32; 3]| [(a, b), (b, c), (c, a)];
        let mut owners = HashMap::<_, Vec<usize>>::new();
        for (number, &triangle) in self.triangles.iter().enumerate() {
            sides(triangle)
                .iter()
                .for_each(|&(a, b)| owners.entry((a.min(b), a.max(b))).or_default().push(number));
        }
        let mut is_wound = vec![false; self.triangles.len()];
        let mut pending = Vec::from_iter(0..self.triangles.len());
        while let Some(number) = pending.pop() {
            is_wound[number] = true;
            for (a, b) in sides(self.triangles[number]) {
                let [first, second] = owners[&(a.min(b), a.max(b))][..] else { continue };
                let other = first + second - number;
                if !std::mem::replace(&mut is_wound[other], true) {
                    if sides(self.triangles[other]).contains(&(a, b)) {
                        self.triangles[other].swap(1, 2);
                    }
                    pending.push(other);
                }
            }
        }
    }

    pub(crate) fn reverse(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// The least and the greatest coordinates.
pub(crate) fn bounds(points: impl IntoIterator<Item = DVec3>) -> (DVec3, DVec3) {
    let none = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    points.into_iter().fold(none, |(low, high), point| (low.min(point), high.max(point)))
}
