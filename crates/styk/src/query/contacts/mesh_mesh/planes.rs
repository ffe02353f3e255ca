//! Chooses the normals: as few and as shallow as stand for all pairs of triangles that meet or are within the margin.

use super::proposals::{Proposal, depth_by_faces, propose};
use super::{GROWTH, Lists, MeshMesh, NearPair, as_convex, widened, within};
use crate::convex::Gap;
use crate::math::{Aabb, Isometry, Vec3, max, max_norm, min};
use crate::query::contacts::boundary::Piece;

/// A surface that rises from a plane by less than this slope is behind it. That is about the error of a small
/// triangle's normal in single precision.
const FLAT: f64 = 1e-5;

/// Normals with a greater cosine than this lead the same way.
pub(super) const SAME_WAY: f64 = 0.9;

/// With more normals than this, an overlap is too tangled to follow.
const MOST_PLANES: usize = 1024;

/// How often the planes are chosen anew without those that are blocked.
const MOST_TRIES: usize = 4;

/// The two tangent planes at the ends of a gap.
#[derive(Clone, Copy)]
pub(super) struct Planes {
    pub gap: Gap,
    /// The pair that they come from.
    pub pair: usize,
    /// Both points of the gap are on that pair's triangles.
    pub is_on_both: bool,
}

impl Planes {
    pub fn new(gap: &Gap, pair: usize, is_on_both: bool) -> Self {
        Self { gap: *gap, pair, is_on_both }
    }

    /// Whether each piece is behind its body's plane. To part the planes is then to part the pieces.
    #[inline]
    pub fn stand_for(&self, [own, other]: [&Piece; 2], seam: f64) -> bool {
        let is_behind = |piece: &Piece, point: Vec3, normal: Vec3| {
            let is_low = |offset: Vec3| offset.dot(normal) <= seam + FLAT * max_norm(offset);
            piece.corners.iter().all(|&corner| is_low(corner - point))
        };
        is_behind(own, self.gap.point_a, self.gap.normal)
            && is_behind(other, self.gap.point_b(), -self.gap.normal)
    }

    /// Whether their normals are nearly equal or opposite.
    fn is_across(&self, other: &Self) -> bool {
        self.gap.normal.dot(other.gap.normal).abs() > SAME_WAY
    }

    /// What is this near to them is at their place.
    fn thickness(&self, seam: f64) -> f64 {
        GROWTH * (max(-self.gap.distance, 0.0) + seam)
    }

    /// Whether an overlap from a point of a reaches the space between the planes.
    pub fn are_level_with(&self, point_a: Vec3, distance: f64) -> bool {
        let height = (point_a - self.gap.point_a).dot(self.gap.normal);
        height >= self.gap.distance && height + distance <= 0.0
    }
}

impl MeshMesh<'_> {
    /// `false` if the search must reach farther.
    pub(super) fn choose_planes(&mut self) -> bool {
        self.lists.planes.clear();
        if self.find_meeting() {
            self.propose();
            self.lists.blocked.clear();
            for _ in 0..MOST_TRIES {
                self.choose_overlapping();
                self.choose_single();
                if self.lists.planes.len() >= MOST_PLANES {
                    return false;
                }
                self.drop_needless();
                if !self.note_blocked() {
                    break;
                }
            }
            let Lists { pairs, meeting, .. } = &self.lists;
            if meeting.iter().any(|&pair| pairs[pair].need > self.reach) {
                return false;
            }
            self.choose_deeper();
        }
        self.choose_apart();
        true
    }

    fn find_meeting(&mut self) -> bool {
        let (lists, seam) = (&mut *self.lists, self.seam);
        lists.meeting.clear();
        for pair in 0..lists.pairs.len() {
            if lists.pairs[pair].bound <= seam
                && as_convex(lists.pieces_of(pair), |it| it.is_within(within(seam)))
            {
                lists.pairs[pair].meets = true;
                lists.meeting.push(pair);
            }
        }
        !lists.meeting.is_empty()
    }

    fn propose(&mut self) {
        let (seam, mut proposals) = (self.seam, std::mem::take(&mut self.lists.proposals));
        proposals.clear();
        for (index, pair) in self.lists.pairs.iter().enumerate() {
            propose(
                self.lists.pieces_of(index),
                (index, pair.meets),
                &(-self.reach..=seam),
                seam,
                &mut proposals,
            );
        }
        proposals.sort_unstable_by(|a, b| a.cost(seam).total_cmp(&b.cost(seam)).then(a.pair.cmp(&b.pair)));
        self.lists.proposals = proposals;
    }

    /// Takes the proposals from the shallowest on, as long as one stands for a pair in need.
    fn choose_overlapping(&mut self) {
        let (seam, proposals) = (self.seam, std::mem::take(&mut self.lists.proposals));
        self.lists.planes.clear();
        for pair in &mut self.lists.pairs {
            (pair.cover, pair.need) = (0, if pair.meets { f64::INFINITY } else { -1.0 });
        }
        let mut greatest_need = f64::INFINITY;
        for proposal in &proposals {
            let (planes, depth) = (proposal.planes(), max(-proposal.gap.distance, 0.0));
            if depth > greatest_need || self.lists.planes.len() >= MOST_PLANES {
                break;
            }
            let lists = &*self.lists;
            let is_served = |&pair: &usize| {
                lists.pairs[pair].need >= depth && planes.stand_for(lists.pieces_of(pair), seam)
            };
            let is_like = |blocked: &Planes| planes.is_across(blocked) && depth <= blocked.thickness(seam);
            if lists.pairs[proposal.pair].cover == 0
                && !lists.blocked.iter().any(is_like)
                && self.is_of_both_surfaces(proposal)
                && lists.meeting.iter().any(is_served)
            {
                self.choose(planes);
                greatest_need = self.lessen_needs(&planes);
            }
        }
        self.lists.proposals = proposals;
    }

    /// Walls that are nearly in line give slivers that lead sideways. Planes that stand for all pairs, and are not
    /// much deeper than those chosen, make them needless.
    fn choose_single(&mut self) {
        let (lists, seam) = (&*self.lists, self.seam);
        if lists.planes.iter().all(|it| it.gap.normal.dot(lists.planes[0].gap.normal) > SAME_WAY) {
            return;
        }
        let deepest = lists.planes.iter().map(|it| it.thickness(seam)).fold(0.0, max);
        let single = lists.proposals.iter().take_while(|it| -it.gap.distance <= deepest).find(|it| {
            lists.meeting.iter().all(|&pair| it.planes().stand_for(lists.pieces_of(pair), seam))
                && self.is_of_both_surfaces(it)
        });
        if let Some(planes) = single.map(Proposal::planes) {
            self.choose(planes);
        }
    }

    /// Where a surface is hollow, some pairs of an overlap lie outside its planes. They must not call for a way
    /// out that is far deeper than they are. Gives the greatest need that is left.
    fn lessen_needs(&mut self, planes: &Planes) -> f64 {
        let (lists, seam) = (&mut *self.lists, self.seam);
        let place = |pieces: [&Piece; 2]| {
            let [own, other] = pieces.map(|piece| widened(Aabb::of_triangle(&piece.corners), seam));
            Aabb { low: own.low.max(other.low), high: own.high.min(other.high) }
        };
        let served = lists.meeting.iter().map(|&pair| lists.pieces_of(pair));
        let overlap =
            served.filter(|&pieces| planes.stand_for(pieces, seam)).map(place).fold(Aabb::EMPTY, Aabb::union);
        let mut greatest = -1.0;
        for &pair in &lists.meeting {
            let (pieces, mut need) = (lists.pieces_of(pair), lists.pairs[pair].need);
            if need >= 0.0 && place(pieces).meets(&overlap) {
                need = min(need, GROWTH * max(max(depth_by_faces(pieces), -planes.gap.distance), seam));
            }
            (lists.pairs[pair].need, greatest) = (need, max(greatest, need));
        }
        greatest
    }

    /// Two hollow boxes of one size, one a little in the other, seem free if their walls pass through each other. But
    /// each wall is then stopped by the other's rim, at the same place. Notes such planes, and tells if there are any.
    fn note_blocked(&mut self) -> bool {
        let (seam, count) = (self.seam, self.lists.blocked.len());
        for index in 0..self.lists.planes.len() {
            let (lists, planes) = (&*self.lists, self.lists.planes[index]);
            let shift = Isometry::shift(planes.gap.normal * (2.0 * seam - planes.gap.distance));
            let is_here = |point: Vec3| {
                (point - planes.gap.point_a).dot(planes.gap.normal).abs() <= planes.thickness(seam)
            };
            let blocks = |(pair, it): (usize, &NearPair)| {
                let pieces @ [own, other] = lists.pieces_of(pair);
                let parts_them = |other: &Planes| {
                    planes.gap.normal.dot(other.gap.normal) >= -SAME_WAY && other.stand_for(pieces, seam)
                };
                it.bound <= planes.thickness(seam)
                    && (it.cover > 0 || !it.meets)
                    && !planes.stand_for(pieces, seam)
                    && !lists.planes.iter().any(parts_them)
                    && as_convex([own, &other.moved(&shift)], |it| it.gap(within(0.0)))
                        .is_some_and(|it| is_here(it.point_a))
            };
            let is_hollow = lists.pieces_of(planes.pair).iter().any(|piece| !piece.one_sided);
            if is_hollow && lists.pairs.iter().enumerate().any(blocks) {
                self.lists.blocked.push(planes);
            }
        }
        self.lists.blocked.len() > count
    }

    /// Drops the planes whose meeting pairs all have others too, such as those of a face inside a seam.
    fn drop_needless(&mut self) {
        let mut index = 0;
        while self.lists.planes.len() > 1 && index < self.lists.planes.len() {
            let (planes, lists) = (self.lists.planes[index], &mut *self.lists);
            let is_served = |lists: &Lists, pair: usize| planes.stand_for(lists.pieces_of(pair), self.seam);
            if lists.meeting.iter().any(|&pair| lists.pairs[pair].cover == 1 && is_served(lists, pair)) {
                index += 1;
                continue;
            }
            lists.planes.remove(index);
            for pair in 0..lists.pairs.len() {
                lists.pairs[pair].cover -= u32::from(is_served(lists, pair));
            }
        }
    }

    /// Small triangles meet only at the rim of an overlap, and its deepest point may be elsewhere than the chosen.
    fn choose_deeper(&mut self) {
        for index in 0..self.lists.proposals.len() {
            let (proposal, lists) = (self.lists.proposals[index], &*self.lists);
            let Gap { point_a, normal, distance, .. } = proposal.gap;
            let leads = |planes: &Planes| {
                planes.gap.normal.dot(normal) > SAME_WAY
                    && distance < planes.gap.distance
                    && planes.are_level_with(point_a, distance)
            };
            if lists.pairs[proposal.pair].cover == 0
                && proposal.is_on_both
                && lists.planes.len() < MOST_PLANES
                && lists.planes.iter().any(leads)
                && self.is_of_both_surfaces(&proposal)
            {
                self.choose(proposal.planes());
            }
        }
    }

    /// The places where the distance between the surfaces is least of all around.
    fn choose_apart(&mut self) {
        let (limit, mut order) = (self.limit, std::mem::take(&mut self.lists.numbers));
        let pairs = &self.lists.pairs;
        let is_wanted = |pair: &NearPair| pair.cover == 0 && !pair.meets && pair.bound <= limit;
        order.clear();
        order.extend((0..).zip(pairs).filter(|(_, pair)| is_wanted(pair)).map(|(index, _)| index));
        order.sort_unstable_by(|&a, &b| {
            pairs[a as usize].bound.total_cmp(&pairs[b as usize].bound).then(a.cmp(&b))
        });
        for pair in order.iter().map(|&pair| pair as usize) {
            if self.lists.pairs[pair].cover > 0 || self.lists.planes.len() >= MOST_PLANES {
                continue;
            }
            let pieces = self.lists.pieces_of(pair);
            let Some(gap) = as_convex(pieces, |it| it.gap(within(limit))) else { continue };
            // A face's own normal is exact, where that of a short gap is not.
            let normals = pieces.map(|piece| piece.normal);
            let mut faces = normals.into_iter().flatten().flat_map(|normal| [normal, -normal]);
            let is_found = |face: &Vec3| face.distance(gap.normal) * gap.distance <= gap.upper - gap.lower;
            let gap = Gap { normal: faces.find(is_found).unwrap_or(gap.normal), ..gap };
            let proposal = Proposal { gap, pair, face: None, is_on_both: true };
            if pieces[0].may_face(gap.normal)
                && pieces[1].may_face(-gap.normal)
                && self.is_of_both_surfaces(&proposal)
            {
                self.choose(proposal.planes());
            }
        }
        self.lists.numbers = order;
    }

    fn choose(&mut self, planes: Planes) {
        let lists = &mut *self.lists;
        lists.planes.push(planes);
        for pair in 0..lists.pairs.len() {
            if planes.stand_for(lists.pieces_of(pair), self.seam) {
                lists.pairs[pair].cover += 1;
                lists.pairs[pair].need = -1.0;
            }
        }
    }

    /// Whether neither surface rises towards the other from its point of the gap.
    fn is_of_both_surfaces(&self, &Proposal { gap, pair, face, .. }: &Proposal) -> bool {
        let [own, other] = self.lists.pieces_of(pair);
        let other_rises = || {
            let back = self.pose.inverse();
            self.boundaries[1].rises_into(&other.moved(&back), &gap.flipped().moved(&back))
        };
        (face == Some(0) || !self.boundaries[0].rises_into(own, &gap)) && (face == Some(1) || !other_rises())
    }
}

impl Proposal {
    fn planes(&self) -> Planes {
        Planes::new(&self.gap, self.pair, self.is_on_both)
    }
}
