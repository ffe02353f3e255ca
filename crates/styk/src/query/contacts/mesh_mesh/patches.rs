//! The points of two meshes along the chosen normals, grouped into patches.

use std::ops::Range;

use super::planes::{Planes, SAME_WAY};
use super::{MeshMesh, as_convex, widened};
use crate::convex::{ContactPoint, ManifoldBuilder, Tolerance};
use crate::math::{Aabb, Isometry, Vec3, max, min};
use crate::query::contacts::boundary::{Piece, is_same};
use crate::query::contacts::{Collector, Context, Manifold};

/// A face whose normal has less than this cosine with the contact's is seen edge-on.
const EDGE_ON: f64 = 0.05;

/// What is clipped against what.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Faces,
    /// A face and the edge of one that is seen edge-on. That is the rim of a sheet, or else the side of a body whose
    /// bottom has the true points.
    Rim,
    /// The gap of some planes. Clipping finds no point between two rims or two vertices.
    Gap,
}

/// The points of one pair along one normal: the corners of a convex polygon.
struct Cell {
    kind: Kind,
    /// The first planes that have its normal.
    planes: usize,
    points: Range<usize>,
    /// Those of the polygon's part within the margin, as seen along the normal.
    bounds: Aabb,
    /// A cell of the same patch that comes no later.
    leader: usize,
}

#[derive(Default)]
pub(super) struct Lists {
    /// In place of a triangle, each has its pair.
    points: Vec<ContactPoint>,
    cells: Vec<Cell>,
    /// For each of the planes, the first that have their normal.
    firsts: Vec<usize>,
    open: Vec<usize>,
}

impl MeshMesh<'_> {
    /// Clips each pair along the normal that suits it best. `false` if the search must reach farther.
    pub(super) fn clip(&mut self, builder: &mut ManifoldBuilder) -> bool {
        let mut found = std::mem::take(&mut self.lists.patches);
        let is_complete = self.clip_into(&mut found, builder);
        self.lists.patches = found;
        is_complete
    }

    fn clip_into(&self, found: &mut Lists, builder: &mut ManifoldBuilder) -> bool {
        let (lists, all) = (&*self.lists, &self.lists.planes);
        found.points.clear();
        found.cells.clear();
        found.firsts.clear();
        for (index, planes) in all.iter().enumerate() {
            let is_first = |&first: &usize| is_same(all[first].gap.normal, planes.gap.normal);
            found.firsts.push(found.firsts.iter().copied().find(is_first).unwrap_or(index));
        }
        for pair in 0..lists.pairs.len() {
            let pieces = lists.pieces_of(pair);
            let Some((index, is_served)) = self.best_planes(pieces) else { continue };
            let (planes, first) = (&all[index], found.firsts[index]);
            let normal = all[first].gap.normal;
            let kind = match pieces.map(|piece| piece.normal.is_some_and(|it| it.dot(normal).abs() > EDGE_ON))
            {
                [true, true] => Kind::Faces,
                [false, false] => continue,
                _ => Kind::Rim,
            };
            as_convex(pieces, |it| builder.along(it, normal, f64::INFINITY));
            if !is_served {
                let is_deeper = |it: &ContactPoint| it.distance < planes.gap.distance - self.seam;
                let may_go_on = |it: &ContactPoint| {
                    is_deeper(it)
                        && it.distance < -0.5 * self.reach
                        && planes.are_level_with(it.point, it.distance)
                };
                if builder.points.iter().any(may_go_on) {
                    return false;
                }
                builder.points.retain(|it| !is_deeper(it));
            }
            self.add_cell(found, kind, first, pair, &builder.points);
        }
        for (index, &Planes { gap, pair, is_on_both }) in all.iter().enumerate() {
            if is_on_both {
                let features = as_convex(lists.pieces_of(pair), |it| builder.features_of(it, &gap));
                let point =
                    ContactPoint { point: gap.point_a, distance: gap.distance, features, triangle: None };
                self.add_cell(found, Kind::Gap, found.firsts[index], pair, &[point]);
            }
        }
        let crosses = || all.iter().any(|planes| planes.gap.distance < -self.seam);
        found.points.iter().any(|it| it.distance <= self.seam) || !crosses()
    }

    /// Takes the corners of a polygon, in order, that are within the margin.
    fn add_cell(&self, found: &mut Lists, kind: Kind, planes: usize, pair: usize, corners: &[ContactPoint]) {
        let (Some(mut from), gap) = (corners.last(), &self.lists.planes[planes].gap) else { return };
        let (pieces, start, limit) = (self.lists.pieces_of(pair), found.points.len(), self.limit + self.seam);
        let mut bounds = Aabb::EMPTY;
        let mut take_in = |point: Vec3| {
            let flat = self.axes.unapply(point - gap.normal * (point - gap.point_a).dot(gap.normal));
            bounds = bounds.union(Aabb::of([flat]));
        };
        for to in corners {
            if min(from.distance, to.distance) <= limit && max(from.distance, to.distance) > limit {
                take_in(from.point.lerp(to.point, (limit - from.distance) / (to.distance - from.distance)));
            }
            if to.distance <= limit {
                take_in(to.point);
                let features = [0, 1].map(|side| pieces[side].name(to.features[side]));
                found.points.push(ContactPoint { features, triangle: Some(pair as u32), ..*to });
            }
            from = to;
        }
        if found.points.len() > start {
            // A wall may lean out over the face that it stands on.
            let rise = found.points[start..].iter().map(|it| it.distance - gap.distance).fold(0.0, max);
            let lean = if kind == Kind::Rim { EDGE_ON * rise } else { 0.0 };
            let (points, bounds) = (start..found.points.len(), widened(bounds, self.seam + lean));
            found.cells.push(Cell { kind, planes, points, bounds, leader: 0 });
        }
    }

    /// Planes that stand for a pair go first, then those that lie most nearly along one of its faces. Also tells
    /// whether they do stand for it.
    fn best_planes(&self, pieces: [&Piece; 2]) -> Option<(usize, bool)> {
        let (mut best, mut highest) = (None, SAME_WAY);
        for (index, planes) in self.lists.planes.iter().enumerate() {
            let normal = planes.gap.normal;
            if !(pieces[0].may_face(normal) && pieces[1].may_face(-normal)) {
                continue;
            }
            let cosine = pieces
                .iter()
                .filter_map(|piece| piece.normal)
                .fold(0.0, |most, it| max(most, it.dot(normal).abs()));
            if cosine + 2.0 > highest {
                let is_served = planes.stand_for(pieces, self.seam);
                let score = if is_served { cosine + 2.0 } else { cosine };
                if score > highest {
                    (best, highest) = (Some((index, is_served)), score);
                }
            }
        }
        best
    }

    /// One manifold for each patch. `context` is inside a's frame.
    pub(super) fn emit<const D: usize>(&mut self, to: &mut Collector<D>, context: &Context) {
        self.lists.patches.join_cells();
        let (lists, frame) = (&*self.lists, context.in_world(&Isometry::IDENTITY));
        let depths = max(self.seam, to.params.accuracy.unwrap_or(0.0));
        let has = |cells: &[Cell], kind: Kind| cells.iter().any(|cell| cell.kind == kind);
        let has_any_faces = has(&lists.patches.cells, Kind::Faces);
        for patch in lists.patches.cells.chunk_by(|a, b| a.leader == b.leader) {
            let (gap, points) = (lists.planes[patch[0].planes].gap, &mut to.builder.points);
            let (normal, has_faces) = (gap.normal, has(patch, Kind::Faces));
            points.clear();
            for cell in patch.iter().filter(|cell| !has_faces || cell.kind != Kind::Rim) {
                points.extend_from_slice(&lists.patches.points[cell.points.clone()]);
            }
            let is_distant = |it: &ContactPoint| it.distance > max(gap.distance, 0.0) + depths;
            if has_any_faces && !has_faces && !has(patch, Kind::Gap) && points.iter().all(is_distant) {
                continue;
            }
            to.builder.reduce(normal, false, Tolerance::new(depths, self.seam));
            let Some(mut manifold) = Manifold::new(&to.builder.points, normal, &frame, context.parts) else {
                continue;
            };
            for (contact, point) in manifold.contacts_mut().iter_mut().zip(&to.builder.points) {
                let triangles =
                    point.triangle.map(|pair| lists.pieces_of(pair as usize).map(|piece| piece.triangle));
                [contact.id.part_a, contact.id.part_b] =
                    [0, 1].map(|side| context.parts[side].or(triangles.map(|triangles| triangles[side])));
            }
            to.manifolds.push(manifold);
        }
    }
}

impl Lists {
    /// Cells of one normal whose boxes meet are one patch. Sorts them by patch.
    fn join_cells(&mut self) {
        let Self { cells, open, .. } = self;
        let half = cells.iter().fold(Aabb::EMPTY, |all, cell| all.union(cell.bounds)).half();
        let axis = half.max_position();
        cells.sort_unstable_by(|a, b| {
            a.planes.cmp(&b.planes).then(a.bounds.low[axis].total_cmp(&b.bounds.low[axis]))
        });
        open.clear();
        for index in 0..cells.len() {
            let Cell { planes, bounds, .. } = cells[index];
            cells[index].leader = index;
            open.retain(|&other| {
                cells[other].planes == planes && cells[other].bounds.high[axis] >= bounds.low[axis]
            });
            for &other in open.iter() {
                if cells[other].bounds.meets(&bounds) {
                    let (own, other) = (leader(cells, index), leader(cells, other));
                    cells[own.max(other)].leader = own.min(other);
                }
            }
            open.push(index);
        }
        (0..cells.len()).for_each(|index| cells[index].leader = leader(cells, index));
        cells.sort_unstable_by_key(|cell| (cell.leader, cell.points.start));
    }
}

/// The first cell of a patch. It halves the path there.
fn leader(cells: &mut [Cell], mut index: usize) -> usize {
    while cells[index].leader != index {
        cells[index].leader = cells[cells[index].leader].leader;
        index = cells[index].leader;
    }
    index
}
