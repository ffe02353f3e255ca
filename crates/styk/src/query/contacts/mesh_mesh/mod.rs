//! Two meshes in space: a manifold for each patch of contact.
//!
//! A pair of triangles alone says little, since its shortest way out mostly leads into a neighbour. So the near
//! pairs only propose normals (`proposals`), and one counts if both surfaces have it there. Its two tangent planes
//! then stand for every pair that they hold apart or between them (`planes`). Last, the pairs are clipped along
//! the normals that remain, and the points are grouped by place (`patches`).

mod patches;
mod planes;
mod proposals;

use std::cell::RefCell;

use super::boundary::{MeshBoundary, Piece};
use super::triangle_pairs::{each_near_pair, nearest_pair};
use super::triangles::Triangles;
use super::{Collector, Context};
use crate::convex::{Convex, DistanceParams, Gap, ManifoldBuilder, Pair};
use crate::math::{Aabb, Isometry, Pool, Scratch, Vec3, max, max_norm, min};
use crate::query::{QueryParams, penetration};
use crate::shape::Placed;
use planes::Planes;
use proposals::Proposal;

/// The first search reaches at least this share of a typical triangle, so that it finds a resting body's depth.
const FIRST_REACH: f64 = 0.05;

/// The factor by which a search that reached too little, or too much, is changed.
const GROWTH: f64 = 4.0;

/// The most pairs that a search may find. A margin that takes in more is narrowed.
const MOST_PAIRS: usize = 1 << 19;

/// An overlap is not followed deeper than where it takes this many pairs more.
const MOST_DEEPER_PAIRS: usize = 1 << 16;

/// A triangle of each mesh.
#[derive(Clone, Copy)]
struct NearPair {
    /// Their numbers during a search, and then their places in the lists of pieces.
    pieces: [u32; 2],
    /// At most their distance.
    bound: f64,
    /// They cross or touch.
    meets: bool,
    /// How many of the chosen planes stand for it.
    cover: u32,
    /// Planes no deeper than this may be chosen for its sake. Negative if it needs none.
    need: f64,
}

#[derive(Default)]
struct Lists {
    pairs: Vec<NearPair>,
    /// The places of the pairs that meet.
    meeting: Vec<usize>,
    numbers: Vec<u32>,
    /// In a's frame.
    pieces: [Vec<Piece>; 2],
    proposals: Vec<Proposal>,
    planes: Vec<Planes>,
    /// Planes that are no way out.
    blocked: Vec<Planes>,
    patches: patches::Lists,
}

thread_local! {
    static LISTS: Pool<Lists> = const { RefCell::new(Vec::new()) };
}

/// Two meshes, in the frame of the first.
struct MeshMesh<'v> {
    meshes: [&'v dyn Triangles; 2],
    boundaries: [MeshBoundary<'v>; 2],
    pose: Isometry,
    /// The frame of the smaller body, in which the boxes of patches fit best.
    axes: Isometry,
    /// Heights that differ by less are level.
    seam: f64,
    limit: f64,
    /// All pairs this near are listed.
    reach: f64,
    lists: &'v mut Lists,
}

impl<const D: usize> Collector<'_, D> {
    pub(super) fn mesh_and_mesh(
        &mut self,
        meshes: [&dyn Triangles; 2],
        [a, b]: [&Placed; 2],
        context: &Context,
    ) {
        let sizes = meshes.map(|mesh| mesh.class().bounds().map_or(0.0, |it| 2.0 * max_norm(it.half)));
        let size = min(sizes[0], sizes[1]);
        let boundaries = meshes.map(|mesh| MeshBoundary::new(mesh, false, size));
        let (pose, seam) = (a.pose.relative(&b.pose), boundaries[0].seam + boundaries[1].seam);
        let (limit, lists) = (self.params.limit, &mut *Scratch::borrow(&LISTS));
        let axes = if sizes[1] < sizes[0] { pose } else { Isometry::IDENTITY };
        let mut both = MeshMesh { meshes, boundaries, pose, axes, seam, limit, reach: 0.0, lists };
        let first_reach = max(FIRST_REACH * min(meshes[0].detail(), meshes[1].detail()), 4.0 * seam);
        if both.follow_surfaces(first_reach, size, self.builder)
            || both.follow_gap(first_reach, self.builder).is_some()
        {
            both.emit(self, &context.inside(&a.pose));
        }
    }
}

impl MeshMesh<'_> {
    /// Finds the planes and their points. `false` if the meshes are too deep in each other, or too far apart,
    /// for the size of their triangles.
    fn follow_surfaces(&mut self, first_reach: f64, size: f64, builder: &mut ManifoldBuilder) -> bool {
        self.reach = max(min(self.limit, GROWTH * size) + self.seam, first_reach);
        while !self.search(Vec3::ZERO, if self.reach > first_reach { MOST_PAIRS } else { usize::MAX }) {
            self.reach = max(self.reach / GROWTH, first_reach);
        }
        let (first_count, is_narrowed) = (self.lists.pairs.len(), self.reach < self.limit);
        loop {
            if self.choose_planes() && self.clip(builder) {
                return !(is_narrowed && self.lists.planes.is_empty());
            }
            self.reach *= GROWTH;
            if self.reach > GROWTH * size || !self.search(Vec3::ZERO, first_count + MOST_DEEPER_PAIRS) {
                return false;
            }
        }
    }

    /// Finds the points along the shortest move of b that parts the meshes, or brings them to touch.
    fn follow_gap(&mut self, reach: f64, builder: &mut ManifoldBuilder) -> Option<()> {
        let [a, b] = [(self.meshes[0], Isometry::IDENTITY), (self.meshes[1], self.pose)]
            .map(|(mesh, pose)| Placed { class: mesh.class(), pose });
        let whole = penetration::signed::<3>(&a, &b, QueryParams::new::<3>(within(self.limit)), None)?;
        let (normal, distance) = (Vec3::from(whole.normal), whole.distance);
        // Just clear of each other, the nearest points are those that touch.
        let clear = normal * (self.seam - distance);
        let (touch, triangles) = nearest_pair(self.meshes, &self.moved(clear))?;
        let gap = &Gap::new(distance, self.seam, touch.point_a, normal);
        self.reach = reach;
        self.search(clear, usize::MAX);
        let pieces = [0, 1].map(|side| {
            let piece = self.piece(side, triangles[side]);
            self.lists.pieces[side].push(piece);
            self.lists.pieces[side].len() as u32 - 1
        });
        let Lists { pairs, planes, .. } = self.lists;
        planes.clear();
        planes.push(Planes::new(gap, pairs.len(), true));
        pairs.push(NearPair { pieces, bound: 0.0, meets: false, cover: 0, need: -1.0 });
        self.reach = f64::INFINITY;
        self.clip(builder);
        Some(())
    }

    fn moved(&self, shift: Vec3) -> Isometry {
        Isometry { translation: self.pose.translation + shift, ..self.pose }
    }

    /// Lists the pairs that are within reach once b is shifted. `false` if there are more than `most`.
    fn search(&mut self, shift: Vec3, most: usize) -> bool {
        let pose = self.moved(shift);
        let pairs = &mut self.lists.pairs;
        pairs.clear();
        let is_complete = each_near_pair(self.meshes, &pose, self.reach, &mut |pieces, bound| {
            pairs.push(NearPair { pieces, bound, meets: false, cover: 0, need: -1.0 });
            pairs.len() <= most
        });
        if is_complete {
            // The answer must not depend on the trees.
            pairs.sort_unstable_by_key(|pair| u64::from(pair.pieces[0]) << 32 | u64::from(pair.pieces[1]));
            (0..2).for_each(|side| self.list_pieces(side));
        }
        is_complete
    }

    fn list_pieces(&mut self, side: usize) {
        let Lists { pairs, numbers, pieces, .. } = self.lists;
        numbers.clear();
        numbers.extend(pairs.iter().map(|pair| pair.pieces[side]));
        numbers.sort_unstable();
        numbers.dedup();
        for pair in pairs {
            pair.pieces[side] = numbers.partition_point(|&number| number < pair.pieces[side]) as u32;
        }
        pieces[side].clear();
        for at in 0..numbers.len() {
            let piece = self.piece(side, self.lists.numbers[at]);
            self.lists.pieces[side].push(piece);
        }
    }

    /// In a's frame.
    fn piece(&self, side: usize, triangle: u32) -> Piece {
        let piece = self.boundaries[side].in_space(triangle);
        if side == 0 { piece } else { piece.moved(&self.pose) }
    }
}

impl Lists {
    #[inline]
    fn pieces_of(&self, pair: usize) -> [&Piece; 2] {
        let [own, other] = self.pairs[pair].pieces;
        [&self.pieces[0][own as usize], &self.pieces[1][other as usize]]
    }
}

/// Calls `query` with two pieces as convex shapes.
#[inline]
fn as_convex<T>([own, other]: [&Piece; 2], query: impl FnOnce(&Pair) -> T) -> T {
    query(&Pair::in_one_frame(&Convex::triangle(own.corners), &Convex::triangle(other.corners), false))
}

fn within(limit: f64) -> DistanceParams {
    DistanceParams { limit, ..DistanceParams::FULL }
}

fn widened(Aabb { low, high }: Aabb, by: f64) -> Aabb {
    Aabb { low: low - by, high: high + by }
}
