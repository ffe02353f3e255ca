//! How the parts of a mesh hang together: welded vertices, edges, adjacency and connected components.

mod edges;
mod rows;

pub use edges::{EdgeUse, Edges, inner_vertices};
pub use rows::Rows;
pub(crate) use rows::{numbers_of_kept, sorted_by_rows};

/// For each vertex, the first one with exactly the same coordinates.
pub fn weld(vertices: &[[f64; 3]]) -> Vec<u32> {
    debug_assert!(vertices.len() as u64 <= 1 << 32, "a key holds its vertex in 32 bits");
    let place = |key: u64| vertices[key as u32 as usize].map(|x| (x + 0.0).to_bits());
    // Sorting a hash beside the number brings equal places together, at a fraction of the cost of sorting places.
    let mix =
        |hash: u64, bits: u64| ((hash ^ bits).rotate_left(32) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let key = |vertex: u64| place(vertex).into_iter().fold(0, mix) >> 32 << 32 | vertex;
    let mut keys = Vec::from_iter((0..vertices.len() as u64).map(key));
    keys.sort_unstable();
    let mut first = Vec::from_iter(0..vertices.len() as u32);
    for alike in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() > 1) {
        alike.sort_by_key(|&key| place(key));
        for same in alike.chunk_by(|&a, &b| place(a) == place(b)) {
            same.iter().for_each(|&key| first[key as u32 as usize] = same[0] as u32);
        }
    }
    first
}

/// Union-find. Each set is named by its lowest member, and a member has a sign relative to that one, such as
/// whether two triangles are wound alike.
pub struct DisjointSets(Vec<(u32, i8)>);

impl DisjointSets {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).map(|member| (member, 1)).collect())
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> (u32, i8) {
        let mut sign = 1;
        while self.0[member as usize].0 != member {
            let (parent, own) = self.0[member as usize];
            let (grandparent, parents) = self.0[parent as usize];
            self.0[member as usize] = (grandparent, own * parents);
            (member, sign) = (grandparent, sign * own * parents);
        }
        (member, sign)
    }

    /// If the two are in different sets, makes them one in which their signs multiply to `product`.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, product: i8) {
        let ((a, sign_a), (b, sign_b)) = (self.find(a), self.find(b));
        if a != b {
            self.0[a.max(b) as usize] = (a.min(b), sign_a * sign_b * product);
        }
    }

    /// The connected components: the members of each set, in ascending order. Row `i` is empty unless `i`
    /// names a set.
    pub fn components(&mut self) -> Rows {
        let names = Vec::from_iter((0..self.0.len() as u32).map(|member| self.find(member).0));
        Rows::grouped(names.len(), names.iter().copied().zip(0..))
    }
}
