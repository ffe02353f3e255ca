//! Patches: sets of triangles that hang together by edges that just two of them share, each wound one way.

use super::OBLIQUE;
use super::fans::FLUSH;
use super::moments::Moments;
use crate::math::{Aabb, Random, Vec3, unit};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, EdgeUse, Edges, Rows};

/// A winding is believed if the share of the area that has it exceeds the rest by this. A cube may have one side reversed.
pub(super) const MOSTLY: f64 = 0.66;

/// Triangles whose normals have a cosine below this lie back to back, as do the two sides of a twisted quad.
const FOLDED: f64 = -0.7;

/// No larger patch is taken for a copy of another: it is more than one polygon of a file.
const LARGEST_FACE: usize = 1024;

pub(super) struct Patch {
    /// How often the whole patch is given as its signs wind it, and how often in reverse. Not both are 0.
    pub copies: [u32; 2],
    /// The area that is given as the signs wind it, less that in reverse. It is not negative.
    pub agreement: f64,
    pub moments: Moments,
    pub bounds: Aabb,
}

impl Patch {
    /// Whether too much of it is wound against the rest to believe either.
    pub fn is_mixed(&self) -> bool {
        net(self.copies) != 0 && self.agreement < MOSTLY * self.moments.area
    }
}

pub(super) struct Patches {
    pub list: Vec<Patch>,
    /// The triangles of each patch.
    pub members: Rows,
    /// The patch of each triangle.
    pub of: Vec<u32>,
    /// 1 or -1, so that neighbours agree; 0 for a collapsed triangle or a copy.
    pub signs: Vec<i8>,
    /// The uses of edges at which their patches end, sorted by edge.
    loose: Vec<EdgeUse>,
    /// By vertex, whether an edge of a hole or of a T-junction ends there.
    is_on_boundary: Vec<bool>,
}

impl Patches {
    /// Triangles of one `group` are joined to each other first.
    pub fn new(surface: &Surface, edges: &Edges, group: impl Fn(u32) -> u32) -> Self {
        let mut joiner = Joiner::new(surface, edges);
        let has_fans = edges.iter().any(|edge| edge.len() > 2);
        let is_manifold = edges.iter().all(|edge| edge.len() == 2);
        for edge in edges.iter() {
            for own in edge.chunk_by(|a, b| group(a.triangle) == group(b.triangle)) {
                match own {
                    [a, b] if is_manifold => joiner.join(a, b),
                    [a, b] if joiner.agree(a, b) && !(has_fans && joiner.is_folded(a, b, FOLDED)) => {
                        joiner.join(a, b)
                    }
                    _ => joiner.loose.extend(own),
                }
            }
        }
        // Where the winding is mixed throughout, edges disagree without any T-junction.
        let disagreeing = joiner.seams().filter(|seam| matches!(seam, [a, b] if !joiner.agree(a, b))).count();
        if (has_fans || disagreeing > 0)
            && 5 * disagreeing < edges.iter().filter(|edge| edge.len() == 2).count()
        {
            joiner.mark_t_junctions();
        }
        if has_fans {
            joiner.join_pairs(|joiner, a, b| !joiner.is_folded(a, b, FOLDED));
            joiner.merge_copies(&edges.welded, group);
        }
        // Faces that coincide and are wound alike are those of two bodies.
        let are_of_one_body = |joiner: &Joiner, a: &EdgeUse, b: &EdgeUse| {
            joiner.agree(a, b) || !joiner.is_folded(a, b, FLUSH * FLUSH / 2.0 - 1.0)
        };
        // Each round may close a patch, which leaves just two on an edge that it shared.
        (0..2).for_each(|_| joiner.join_pairs(are_of_one_body));
        joiner.patches()
    }

    /// For each edge at which patches end, their uses of it.
    pub fn seams(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.loose.chunk_by(|a, b| a.ends == b.ends)
    }

    pub fn patch(&self, of: &EdgeUse) -> usize {
        self.of[of.triangle as usize] as usize
    }

    /// 1 if the patch runs from the edge's first end to its second, else -1.
    pub fn flow(&self, of: &EdgeUse) -> i8 {
        of.sense * self.signs[of.triangle as usize]
    }

    /// Whether a face may be missing from the edge, as at a hole or a T-junction.
    pub fn is_at_boundary(&self, of: &EdgeUse) -> bool {
        of.ends.iter().any(|&end| self.is_on_boundary[end as usize])
    }

    /// Of patches, each with a weight.
    pub fn moments(&self, weighted: impl Iterator<Item = (u32, i32)>) -> Moments {
        Moments::sum(weighted.map(|(patch, weight)| (&self.list[patch as usize].moments, weight)))
    }
}

struct Joiner<'a> {
    surface: &'a Surface,
    sets: DisjointSets,
    /// How often each triangle is given with its own winding and in reverse. Those of a copy are 0.
    copies: Vec<[u32; 2]>,
    loose: Vec<EdgeUse>,
    is_on_boundary: Vec<bool>,
    is_at_t_junction: Vec<bool>,
}

impl<'a> Joiner<'a> {
    fn new(surface: &'a Surface, edges: &Edges) -> Self {
        let (count, mut is_on_boundary) = (surface.triangles.len(), vec![false; surface.vertices.len()]);
        let ends = edges.iter().filter(|edge| edge.len() == 1).flat_map(|edge| edge[0].ends);
        ends.for_each(|end| is_on_boundary[end as usize] = true);
        let (sets, copies) = (DisjointSets::new(count), edges.copies(count));
        Self {
            surface,
            sets,
            copies,
            loose: Vec::new(),
            is_at_t_junction: vec![false; is_on_boundary.len()],
            is_on_boundary,
        }
    }

    /// How often the triangle is given as running from the edge's first end to its second, less how often back.
    #[inline]
    fn given_flow(&self, of: &EdgeUse) -> i32 {
        net(self.copies[of.triangle as usize]) * i32::from(of.sense)
    }

    #[inline]
    fn agree(&self, a: &EdgeUse, b: &EdgeUse) -> bool {
        self.given_flow(a) == -self.given_flow(b)
    }

    fn is_folded(&self, a: &EdgeUse, b: &EdgeUse, cosine: f64) -> bool {
        let [a, b] = [a, b].map(|of| {
            let [a, b, c] = self.surface.triangle(of.triangle);
            (b - a).cross(c - a) * f64::from(of.sense)
        });
        -a.dot(b) < cosine * a.length() * b.length()
    }

    #[inline]
    fn join(&mut self, a: &EdgeUse, b: &EdgeUse) {
        self.sets.join(a.triangle, b.triangle, -a.sense * b.sense);
    }

    /// Joins the patches that are the only two to end at an edge. If they disagree, and the edge's true partner
    /// may be split by a T-junction, it is left to the search for cracks.
    fn join_pairs(&mut self, may_join: impl Fn(&Self, &EdgeUse, &EdgeUse) -> bool) {
        self.drop_matched();
        let loose = std::mem::take(&mut self.loose);
        for seam in loose.chunk_by(|a, b| a.ends == b.ends) {
            let [a, b] = seam else { continue };
            let may_be_split = a.ends.iter().all(|&end| self.is_at_t_junction[end as usize]);
            if (self.agree(a, b) || !may_be_split) && may_join(self, a, b) {
                self.join(a, b);
            }
        }
        self.loose = loose;
    }

    /// At a T-junction, two edges that the given winding leaves open meet in one line.
    fn mark_t_junctions(&mut self) {
        let (mut ends, place) =
            (Vec::new(), |vertex: u32| Vec3::from(self.surface.vertices[vertex as usize]));
        for seam in self.seams().filter(|seam| seam.iter().map(|of| self.given_flow(of)).sum::<i32>() != 0) {
            let [a, b] = seam[0].ends;
            let line = unit(place(b) - place(a)).map_or(Vec3::Z, |way| way * way.dot(OBLIQUE).signum());
            ends.extend([(a, line, b), (b, line, a)]);
        }
        ends.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.dot(OBLIQUE).total_cmp(&b.1.dot(OBLIQUE))));
        for pair in ends.windows(2).filter(|it| it[0].0 == it[1].0 && it[0].1.distance(it[1].1) < FLUSH) {
            for vertex in [pair[0].0, pair[0].2, pair[1].2].map(|vertex| vertex as usize) {
                (self.is_at_t_junction[vertex], self.is_on_boundary[vertex]) = (true, true);
            }
        }
    }

    fn seams(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.loose.chunk_by(|a, b| a.ends == b.ends)
    }

    fn drop_matched(&mut self) {
        let mut uses = std::mem::take(&mut self.loose);
        uses.retain(|of| self.copies[of.triangle as usize] != [0, 0]);
        let mut signed = Vec::new();
        for seam in uses.chunk_by(|a, b| a.ends == b.ends) {
            signed.extend(seam.iter().map(|&of| {
                let (set, sign) = self.sets.find(of.triangle);
                (set, sign * of.sense, of)
            }));
            self.loose.extend(unmatched(&mut signed));
        }
    }

    /// Faces with the same corners and outline are copies of one, however each is cut into triangles.
    fn merge_copies(&mut self, welded: &[u32], group: impl Fn(u32) -> u32) {
        /// Copies of a twisted face enclose less than this share of its area to the power 3/2.
        const FLAT: f64 = 0.06;
        let (patches, mut corners) = (self.patches(), Vec::new());
        let keyed = |(patch, face): (usize, &[u32])| {
            let all = face.iter().flat_map(|&triangle| self.surface.triangles[triangle as usize]);
            corners.extend(all.map(|corner| u64::from(welded[corner as usize])));
            corners.sort_unstable();
            corners.dedup();
            (
                (group(face[0]), corners.drain(..).fold(0, |hash, corner| Random::new(hash ^ corner).bits())),
                patch,
            )
        };
        let faces = patches.members.iter().enumerate().filter(|(_, face)| face.len() <= LARGEST_FACE);
        let mut faces = Vec::from_iter(faces.map(keyed));
        faces.sort_unstable();
        let alike = faces.chunk_by(|a, b| a.0 == b.0);
        for (first, copy) in alike.flat_map(|alike| alike[1..].iter().map(|copy| (alike[0].1, copy.1))) {
            let (own, other) = (&patches.list[first].moments, &patches.list[copy].moments);
            let sign = if own.normal.dot(other.normal) < 0.0 { -1 } else { 1 };
            let between = Moments::sum([(own, 1), (other, -i32::from(sign))].into_iter());
            let is_copy = between.normal.length() < 1e-6 * own.normal.length()
                && between.volume().abs() < FLAT * own.area * own.area.sqrt();
            if is_copy {
                for &triangle in patches.members.row(first as u32) {
                    let more = turned(patches.list[copy].copies, sign * patches.signs[triangle as usize]);
                    let copies = &mut self.copies[triangle as usize];
                    *copies = [copies[0] + more[0], copies[1] + more[1]];
                }
                patches
                    .members
                    .row(copy as u32)
                    .iter()
                    .for_each(|&triangle| self.copies[triangle as usize] = [0, 0]);
            }
        }
    }

    fn patches(&mut self) -> Patches {
        self.drop_matched();
        let (count, copies) = (self.copies.len(), &self.copies);
        let (mut of, mut signs, mut len) = (vec![0; count], vec![0; count], 0);
        let kept = (0..count as u32).filter(|&triangle| copies[triangle as usize] != [0, 0]);
        for triangle in kept.clone() {
            let (first, sign) = self.sets.find(triangle);
            len += u32::from(first == triangle);
            of[triangle as usize] = if first == triangle { len - 1 } else { of[first as usize] };
            signs[triangle as usize] = sign;
        }
        let members = Rows::grouped(len as usize, kept.map(|triangle| (of[triangle as usize], triangle)));
        let list = members.iter().map(|triangles| self.measure(triangles, &mut signs)).collect();
        let (loose, is_on_boundary) = (self.loose.clone(), self.is_on_boundary.clone());
        Patches { list, members, of, signs, loose, is_on_boundary }
    }

    /// Also turns the signs to the winding of most of the area.
    fn measure(&self, triangles: &[u32], signs: &mut [i8]) -> Patch {
        let origin: Vec3 = self.surface.triangle(triangles[0])[0];
        let (mut moments, mut bounds) = (Moments::about(origin), Aabb::EMPTY);
        let (mut copies, mut agreement) = ([u32::MAX; 2], 0.0);
        for &triangle in triangles {
            let (corners, sign) = (self.surface.triangle(triangle), signs[triangle as usize]);
            let given = turned(self.copies[triangle as usize], sign);
            agreement += moments.add(corners, sign) * f64::from(net(given).signum());
            bounds = bounds.union(Aabb::of_triangle(&corners));
            copies = [copies[0].min(given[0]), copies[1].min(given[1])];
        }
        let sign = if agreement < 0.0 { -1 } else { 1 };
        triangles.iter().for_each(|&triangle| signs[triangle as usize] *= sign);
        Patch {
            copies: if copies == [0, 0] { [1, 0] } else { turned(copies, sign) },
            agreement: agreement.abs(),
            moments: Moments::sum([(&moments, sign.into())].into_iter()),
            bounds,
        }
    }
}

pub(super) fn net([with, against]: [u32; 2]) -> i32 {
    with as i32 - against as i32
}

fn turned([with, against]: [u32; 2], sign: i8) -> [u32; 2] {
    if sign < 0 { [against, with] } else { [with, against] }
}

/// Takes the uses of one edge, each with its set and its direction, and gives those that no other of their set cancels.
pub(super) fn unmatched<T>(uses: &mut Vec<(u32, i8, T)>) -> impl Iterator<Item = T> {
    uses.sort_by_key(|of| of.0);
    let mut kept = 0;
    for at in 0..uses.len() {
        if kept > 0 && (uses[kept - 1].0, -uses[kept - 1].1) == (uses[at].0, uses[at].1) {
            kept -= 1;
        } else {
            uses.swap(kept, at);
            kept += 1;
        }
    }
    uses.drain(..).take(kept).map(|of| of.2)
}
