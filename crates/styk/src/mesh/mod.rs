//! Triangle meshes: the surface, its tree, and the queries between two of them.

mod anchors;
#[cfg(test)]
mod calibration;
mod crossing;
mod hierarchy;
mod leaves;
mod near;
mod nearest;
mod pair;
mod precise;
mod resume;
pub(crate) mod true_surface;
mod update;
mod vertices;
mod walk;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub(crate) use leaves::{Leaves, transposed};
pub(crate) use pair::MeshPair;
pub(crate) use resume::DistanceState;
pub use true_surface::TrueSurface;
pub(crate) use vertices::{check_coordinates, check_mesh};

use crate::bvh::volume::AlignedLanes;
use crate::bvh::{Extent, Fill, Fit, Item, Layout, MAX_ITEMS, PARALLEL_ITEMS, Recipe, Topology, Tree};
use crate::error::Result;
use crate::math::simd::LANES;
use crate::math::{Stamp, Vec3, max_norm};
use crate::topology::inner_vertices;
use anchors::Anchors;
use hierarchy::{Hierarchy, with_tree};
use precise::PreciseTree;
use update::{Measures, Upkeep};
use vertices::{extent_of, local_rows};

/// The most triangles in one mesh: 2²⁷, or 134,217,728.
pub const MAX_TRIANGLES: usize = MAX_ITEMS;

/// How many triangles stand for a mesh where only a typical one matters.
const SAMPLE: usize = 63;

/// Triangles with a tree over them. A polygon is its triangulation; a polyline is triangles of no area.
#[derive(Clone)]
pub(crate) struct Surface {
    pub vertices: Vec<[f64; 3]>,
    /// Shared with its scaled and deformed copies.
    pub triangles: Arc<[[u32; 3]]>,
    /// Rays and contacts pass through its triangles from behind.
    pub is_one_sided: bool,
    pub layout: Layout,
    pub extent: Extent,
    pub leaves: Leaves,
    hierarchy: Hierarchy,
    /// The size of a typical triangle.
    pub detail: f64,
    upkeep: Upkeep,
    inner_vertices: OnceLock<Arc<[bool]>>,
    caches: Caches,
}

/// Trees made on first need, and dropped when a vertex moves. Other threads wait while one is made,
/// so that never involves rayon.
#[derive(Clone, Default)]
struct Caches {
    stamp: Stamp,
    boxes: OnceLock<Tree>,
    aligned: OnceLock<Option<Tree<AlignedLanes>>>,
    fill: OnceLock<Fill>,
    precise: OnceLock<Arc<PreciseTree>>,
    standard: OnceLock<Arc<Surface>>,
    anchors: OnceLock<Arc<Anchors>>,
}

impl Surface {
    pub fn new(mut vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>, layout: Layout) -> Result<Self> {
        let used = check_mesh(&vertices, &triangles)?;
        let extent = extent_of(&vertices, &used);
        vertices.shrink_to_fit();
        Ok(Self::build((vertices, triangles.into()), used, extent, layout, true))
    }

    /// It changes when a vertex moves, or a side is taken away.
    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.caches.stamp.with(self.is_one_sided.into(), 1.0)
    }

    pub fn rebuilt(&self, layout: Layout, threaded: bool) -> Self {
        let (lists, used) = ((self.vertices.clone(), self.triangles.clone()), self.upkeep.used.clone());
        let extent = extent_of(&self.vertices, &used);
        Self { is_one_sided: self.is_one_sided, ..Self::build(lists, used, extent, layout, threaded) }
    }

    fn build(
        (vertices, triangles): (Vec<[f64; 3]>, Arc<[[u32; 3]]>),
        used: Arc<[bool]>,
        extent: Extent,
        layout: Layout,
        threaded: bool,
    ) -> Self {
        let threaded = threaded && triangles.len() >= PARALLEL_ITEMS;
        let (local, per_radius) = (local_rows(&vertices, &extent), extent.per_radius());
        let items = map_range(triangles.len(), threaded, |number| {
            let [a, b, c] = triangles[number];
            Item::of_rows(number, [local[a as usize], local[b as usize], local[c as usize]], per_radius)
        });
        let topology =
            Topology::new(items, Recipe { build: layout.build, leaf_bits: LANES.ilog2(), threaded });
        let (mut hierarchy, numbers) =
            (Hierarchy::unfitted(&topology, layout, extent), topology.leaf_lanes());
        // It is as large as the leaves, which can now have its memory.
        drop(topology);
        let leaves = Leaves::new(numbers, &triangles, &local, threaded);
        let area = with_tree!(&mut hierarchy, tree => tree.fit(leaves.points(), Fit::Fresh, threaded));
        let detail = detail(&vertices, &triangles);
        let (upkeep, caches) =
            (Upkeep::new(used, Measures { area, radius: extent.radius, detail }), Caches::default());
        Self {
            vertices,
            triangles,
            is_one_sided: false,
            layout,
            extent,
            leaves,
            hierarchy,
            detail,
            upkeep,
            inner_vertices: OnceLock::new(),
            caches,
        }
    }

    /// The tree of oriented boxes over [`Self::leaves`], whatever the layout.
    #[inline]
    pub fn tree(&self) -> &Tree {
        if let Hierarchy::Obb(tree) = &self.hierarchy { tree } else { self.cached_boxes() }
    }

    #[inline(never)]
    fn cached_boxes(&self) -> &Tree {
        self.caches.boxes.get_or_init(|| {
            let mut boxes: Tree = with_tree!(&self.hierarchy, tree => tree.recast());
            boxes.fit(self.leaves.points(), Fit::Fresh, false);
            boxes
        })
    }

    /// Aligned boxes on the same nodes, if they serve a ray better. A mesh that deforms would fit them anew for
    /// every frame, so it has none.
    #[inline]
    pub fn aligned_tree(&self) -> Option<&Tree<AlignedLanes>> {
        /// A ray meets boxes in proportion to their area, and is tested against an aligned one in half the time.
        const MOST_AREA: f64 = 2.0;
        match &self.hierarchy {
            Hierarchy::Aabb(tree) => Some(tree),
            Hierarchy::Obb(tree) if !self.upkeep.has_deformed() => {
                let fit = || {
                    let mut aligned: Tree<AlignedLanes> = tree.recast();
                    let area = aligned.fit(self.leaves.points(), Fit::Fresh, false);
                    (area <= MOST_AREA * self.upkeep.area).then_some(aligned)
                };
                self.caches.aligned.get_or_init(fit).as_ref()
            }
            _ => None,
        }
    }

    /// Its tree then depends on where its vertices have been.
    pub fn has_deformed(&self) -> bool {
        self.upkeep.has_deformed()
    }

    /// The surface under the default tree, unless it has deformed: it would be built for every frame.
    #[inline]
    pub fn standard(&self) -> &Self {
        if self.layout == Layout::new() || self.upkeep.has_deformed() {
            return self;
        }
        self.caches.standard.get_or_init(|| Arc::new(self.rebuilt(Layout::new(), false)))
    }

    /// How the triangles fill the boxes of [`Self::tree`].
    pub fn fill(&self) -> &Fill {
        self.caches.fill.get_or_init(|| Fill::new(self.tree(), &self.leaves.corners))
    }

    pub fn anchors(&self) -> &Anchors {
        self.caches.anchors.get_or_init(|| Arc::new(Anchors::new(self)))
    }

    /// By vertex, whether each edge at it is used as often in one direction as in the other. So it is on no rim.
    #[inline]
    pub fn inner_vertices(&self) -> &[bool] {
        self.inner_vertices.get_or_init(|| inner_vertices(self.vertices.len(), &self.triangles))
    }

    fn precise(&self) -> &PreciseTree {
        self.caches.precise.get_or_init(|| Arc::new(PreciseTree::new(self)))
    }

    #[inline(always)]
    pub fn triangle(&self, number: u32) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[number as usize];
        [self.vertices[a as usize].into(), self.vertices[b as usize].into(), self.vertices[c as usize].into()]
    }

    pub fn memory_bytes(&self) -> usize {
        let Caches { boxes, aligned, fill, precise, standard, anchors, .. } = &self.caches;
        let caches = boxes.get().map_or(0, Tree::memory_bytes)
            + aligned.get().and_then(Option::as_ref).map_or(0, Tree::memory_bytes)
            + fill.get().map_or(0, Fill::memory_bytes)
            + precise.get().map_or(0, |tree| tree.memory_bytes())
            + anchors.get().map_or(0, |anchors| anchors.memory_bytes())
            + standard.get().map_or(0, |surface| surface.memory_bytes());
        let lists = size_of_val(&self.vertices[..])
            + size_of_val(&self.triangles[..])
            + self.inner_vertices.get().map_or(0, |it| it.len());
        let tree = with_tree!(&self.hierarchy, tree => tree.memory_bytes()) + self.leaves.memory_bytes();
        size_of::<Self>() + lists + tree + self.upkeep.memory_bytes() + caches
    }
}

/// The median of a function over a sample of the triangles.
fn typical(vertices: &[[f64; 3]], triangles: &[[u32; 3]], f: impl Fn([Vec3; 3]) -> f64) -> f64 {
    let (mut values, count) = ([0.0; SAMPLE], triangles.len().min(SAMPLE));
    for (at, value) in values[..count].iter_mut().enumerate() {
        let number = if count < SAMPLE {
            at as u64
        } else {
            (2 * at as u64 + 1) * triangles.len() as u64 / (2 * SAMPLE as u64)
        };
        *value = f(triangles[number as usize].map(|vertex| vertices[vertex as usize].into()));
    }
    *values[..count].select_nth_unstable_by(count / 2, f64::total_cmp).1
}

fn detail(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> f64 {
    typical(vertices, triangles, |[a, b, c]| max_norm(a.max(b).max(c) - a.min(b).min(c)))
}

/// `f` of 0 to `len`.
fn map_range<T: Send>(len: usize, threaded: bool, f: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if threaded { (0..len).into_par_iter().map(f).collect() } else { (0..len).map(f).collect() }
}
