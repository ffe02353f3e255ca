//! Moving the vertices of a mesh, and keeping its tree in shape.

use std::mem::take;
use std::sync::Arc;

use super::hierarchy::{Hierarchy, with_tree};
use super::vertices::{checked_extent, extent_of, local_rows};
use super::{Caches, Surface, detail};
use crate::bvh::{Extent, Fit, PARALLEL_ITEMS};
use crate::error::{self, Result, check_count};
use crate::math::check_point;
use crate::math::simd::{LANES, PointLanes};

/// A tree has decayed once the summed area of its volumes, measured in typical triangles, has grown by
/// this factor since it was built. The cost of a search grows roughly as that area does.
const DECAY: f64 = 1.5;

/// A tree is also rebuilt once the mesh's radius, measured in typical triangles, has shrunk by this factor:
/// it was built round an outlier, which blurred the rest in single precision and hides any later decay.
const COLLAPSE: f64 = 4.0;

/// Tolerances come from the extent, so moves may leave it at most this many times the mesh's true one.
const LOOSEST_EXTENT: f64 = 2.0;

/// Moving one vertex in this many along their paths costs more than a full pass does.
const VERTICES_PER_MOVE: usize = 16;

/// What updates need to know.
#[derive(Clone)]
pub(super) struct Upkeep {
    /// Whether each vertex is the corner of a triangle.
    pub used: Arc<[bool]>,
    /// The summed area of the tree's volumes.
    pub area: f64,
    built: Measures,
    /// The vertices moved since the last full pass; `None` if none has ever moved.
    moves: Option<usize>,
    /// The lowest and highest vertex along each axis after the last full pass, once a move needs them.
    extremes: Option<[[u32; 2]; 3]>,
    /// The vertex at each corner of each leaf, and each pair of a vertex and its leaf, sorted. Each
    /// is empty until an update needs it.
    corners: Arc<[[[u32; LANES]; 3]]>,
    leaves_at: Arc<[[u32; 2]]>,
}

/// A new tree's summed area, and the radius of its mesh and the size of a typical triangle then.
#[derive(Clone, Copy)]
pub(super) struct Measures {
    pub area: f64,
    pub radius: f64,
    pub detail: f64,
}

impl Upkeep {
    pub fn new(used: Arc<[bool]>, built: Measures) -> Self {
        Self {
            used,
            area: built.area,
            built,
            moves: None,
            extremes: None,
            corners: Arc::default(),
            leaves_at: Arc::default(),
        }
    }

    pub fn has_deformed(&self) -> bool {
        self.moves.is_some()
    }

    pub fn memory_bytes(&self) -> usize {
        self.used.len() + size_of_val(&self.corners[..]) + size_of_val(&self.leaves_at[..])
    }
}

impl Surface {
    pub fn check_vertices(&self, vertices: &[[f64; 3]]) -> Result<Extent> {
        check_count("vertices", vertices.len(), self.vertices.len(), self.vertices.len())?;
        checked_extent(vertices, &self.upkeep.used)
    }

    pub fn check_moves(&self, moves: &[(u32, [f64; 3])]) -> Result<()> {
        for &(vertex, place) in moves {
            if vertex as usize >= self.vertices.len() {
                return Err(error::no_such_vertex(vertex, self.vertices.len()));
            }
            check_point(("vertex", vertex as usize), place)?;
        }
        Ok(())
    }

    /// `extent` comes from [`Self::check_vertices`].
    pub fn set_vertices(&mut self, vertices: &[[f64; 3]], extent: Extent) {
        self.vertices.copy_from_slice(vertices);
        self.full_pass(extent, true);
    }

    /// A copy with other valid vertices, made on this thread alone. If they are mirrored, the triangles keep their fronts.
    pub fn with_vertices(&self, vertices: Vec<[f64; 3]>, is_mirrored: bool) -> Self {
        let (extent, used) = (extent_of(&vertices, &self.upkeep.used), self.upkeep.used.clone());
        if is_mirrored {
            let lists = (vertices, self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect());
            return Self {
                is_one_sided: self.is_one_sided,
                ..Self::build(lists, used, extent, self.layout, false)
            };
        }
        let mut copy = Self { vertices, ..self.clone() };
        copy.full_pass(extent, false);
        // Few copies are ever updated.
        copy.upkeep.corners = Arc::default();
        copy
    }

    fn full_pass(&mut self, extent: Extent, may_thread: bool) {
        (self.extent, self.upkeep.moves, self.upkeep.extremes) = (extent, Some(0), None);
        self.refit(may_thread);
    }

    /// The moves must have passed [`Self::check_moves`]. The extent never depends on the layout, since
    /// the answers' allowance for rounding comes from it.
    pub fn move_vertices(&mut self, moves: &[(u32, [f64; 3])]) {
        for &(vertex, place) in moves {
            self.vertices[vertex as usize] = place;
        }
        for &(vertex, _) in moves.iter().filter(|&&(vertex, _)| self.upkeep.used[vertex as usize]) {
            self.extent = self.extent.including(self.vertices[vertex as usize].into());
        }
        let total = self.upkeep.moves.unwrap_or(0) + moves.len();
        if total * VERTICES_PER_MOVE > self.vertices.len() || self.may_be_loose() {
            return self.full_pass(extent_of(&self.vertices, &self.upkeep.used), true);
        }
        self.upkeep.moves = Some(total);
        self.grow_paths(moves);
        if self.has_decayed() {
            self.refit(true);
        }
    }

    /// The box of any few vertices is within the true one, and that of the old extremes is seldom much less.
    fn may_be_loose(&mut self) -> bool {
        let Upkeep { extremes, used, .. } = &mut self.upkeep;
        let extremes = extremes.get_or_insert_with(|| extreme_vertices(&self.vertices, used));
        let least = Extent::of(extremes.as_flattened().iter().map(|&at| self.vertices[at as usize].into()));
        self.extent.radius > LOOSEST_EXTENT * least.radius
    }

    /// Makes ready for new vertices.
    fn begin_update(&mut self) {
        (self.caches, self.detail) = (Caches::default(), detail(&self.vertices, &self.triangles));
        with_tree!(&mut self.hierarchy, tree => tree.extent = self.extent);
        if self.upkeep.corners.is_empty() {
            self.upkeep.corners = self.leaves.corner_vertices(&self.triangles).collect();
        }
    }

    /// The cheapest remedy that works: new sizes for the volumes, new axes too, or a new tree.
    fn refit(&mut self, may_thread: bool) {
        self.begin_update();
        let threaded =
            may_thread && self.triangles.len() >= PARALLEL_ITEMS && rayon::current_num_threads() > 1;
        self.leaves.gather(&self.upkeep.corners, &local_rows(&self.vertices, &self.extent), threaded);
        for fit in [Fit::Quick, Fit::Fresh] {
            self.upkeep.area =
                with_tree!(&mut self.hierarchy, tree => tree.fit(self.leaves.points(), fit, threaded));
            with_tree!(&self.hierarchy, tree => tree.record_full_pass());
            if !self.has_decayed() {
                return;
            }
        }
        let (lists, moves) = ((take(&mut self.vertices), take(&mut self.triangles)), self.upkeep.moves);
        let built = Self::build(lists, self.upkeep.used.clone(), self.extent, self.layout, may_thread);
        *self = Self { is_one_sided: self.is_one_sided, ..built };
        self.upkeep.moves = moves;
        with_tree!(&self.hierarchy, tree => tree.record_full_pass());
    }

    fn has_decayed(&self) -> bool {
        let built = self.upkeep.built;
        let growth = if built.detail > 0.0 && self.detail > 0.0 { self.detail / built.detail } else { 1.0 };
        self.upkeep.area > DECAY * built.area * growth * growth
            || COLLAPSE * self.extent.radius < built.radius * growth
    }

    fn grow_paths(&mut self, moves: &[(u32, [f64; 3])]) {
        self.begin_update();
        if self.upkeep.leaves_at.is_empty() {
            self.upkeep.leaves_at = leaves_at(&self.upkeep.corners);
        }
        let Upkeep { leaves_at, corners, area, .. } = &mut self.upkeep;
        let mut touched = Vec::new();
        for &(vertex, _) in moves {
            let own = &leaves_at[leaves_at.partition_point(|&[at, _]| at < vertex)..];
            touched.extend(own.iter().take_while(|&&[at, _]| at == vertex).map(|&[_, leaf]| leaf));
        }
        touched.sort_unstable();
        touched.dedup();
        for leaf in touched {
            let local = |vertex: u32| self.extent.local(self.vertices[vertex as usize].into());
            let points = corners[leaf as usize].map(|vertices| PointLanes::of(vertices.map(local)));
            self.leaves.corners[leaf as usize] = points;
            *area += with_tree!(&mut self.hierarchy, tree => tree.grow_path(leaf, &points));
        }
    }
}

fn extreme_vertices(vertices: &[[f64; 3]], used: &[bool]) -> [[u32; 2]; 3] {
    std::array::from_fn(|axis| {
        let candidates = || (0..vertices.len()).filter(|&at| used[at]);
        let order = |&a: &usize, &b: &usize| vertices[a][axis].total_cmp(&vertices[b][axis]);
        [candidates().min_by(order), candidates().max_by(order)].map(|at| at.unwrap_or(0) as u32)
    })
}

fn leaves_at(corners: &[[[u32; LANES]; 3]]) -> Arc<[[u32; 2]]> {
    let mut pairs = Vec::new();
    for (vertices, leaf) in corners.iter().zip(0..) {
        let vertices = vertices.as_flattened();
        let distinct = (0..vertices.len()).filter(|&at| !vertices[..at].contains(&vertices[at]));
        pairs.extend(distinct.map(|at| [vertices[at], leaf]));
    }
    pairs.sort_unstable();
    pairs.into()
}
