//! Overlaps and gaps between true surfaces, measured on the pairs of facets that face each other.
//!
//! One triangle is clipped to the prism on the other, and lifted to its true surface. The point of it that is
//! farthest behind the other's true surface is a candidate. It counts once no neighbouring face cuts it off.

use super::polygon::Polygon;
use super::sites::{Sites, grown};
use super::{Outcome, Witness};
use crate::clash::surfaces::{Depth, Face, Posed};
use crate::math::{Vec3, max, min};

/// Facets face each other if the cosine between their normals is below this. A needle's tip still does.
const FACING: f64 = -0.02;

/// A candidate is looked at if it may be deeper than the best by this factor.
const GAIN: f64 = 1.01;

pub(super) struct Sampling<'a> {
    pub parts: [Posed<'a>; 2],
    /// The pairs of triangles that may be within `reach` of each other.
    pub pairs: &'a [[u32; 2]],
    pub reach: f64,
    pub touch: f64,
}

/// The overlaps no deeper than about the reach.
#[derive(Default)]
pub(super) struct Shallow {
    pub deepest: Option<Witness>,
    /// The deepest of those that the chord error of a free-form surface can explain, and that error.
    pub doubtful: Option<(Witness, f64)>,
    pub sites: Sites,
    pub volume: f64,
}

/// Two facets that face each other. Points are taken on that of the part `side`.
struct Facing {
    side: usize,
    source: Face,
    target: Face,
}

/// The clipped facet, its best point, and how far that is behind the other surface.
struct Candidate {
    polygon: Polygon,
    point: Vec3,
    behind: f64,
}

impl Facing {
    #[inline]
    fn behind(&self, point: Vec3) -> f64 {
        -self.target.distance(self.source.lift(point))
    }

    fn clipped(&self, margin: f64, heights: [f64; 2]) -> Option<Polygon> {
        Polygon::triangle(self.source.corners).in_prism(
            &self.target.corners,
            self.target.plane,
            margin,
            heights,
        )
    }

    /// At least [`Self::behind`] of any point.
    fn bound(&self) -> f64 {
        self.chord_error() - self.target.plane.span(&self.source.corners).0
    }

    fn chord_error(&self) -> f64 {
        [&self.source, &self.target].iter().filter(|it| it.curved.is_some()).map(|it| it.deviation).sum()
    }
}

impl Sampling<'_> {
    pub fn overlaps(&self) -> Shallow {
        let mut candidates = Vec::new();
        for (pair, facing) in self.facing().filter(|(_, facing)| facing.bound() > self.touch) {
            let candidate = self.candidate(&facing, facing.chord_error());
            candidates
                .extend(candidate.filter(|it| it.behind > self.touch).map(|it| (pair, facing.side, it)));
        }
        candidates.sort_by(|a, b| b.2.behind.total_cmp(&a.2.behind));
        let mut found = Shallow::default();
        for (pair, side, candidate) in &candidates {
            if let Some(facing) = self.faces(*pair, *side) {
                self.take(&facing, candidate, &mut found);
            }
        }
        found
    }

    fn take(&self, facing: &Facing, candidate: &Candidate, found: &mut Shallow) {
        let beats = |best: Option<Witness>| best.is_none_or(|best| candidate.behind > GAIN * best.depth);
        let is_doubtful = candidate.behind <= self.touch + facing.source.doubt + facing.target.doubt;
        if is_doubtful && (found.deepest.is_some() || !beats(found.doubtful.map(|it| it.0))) {
            return;
        }
        let (bounds, mut point) = (grown(candidate.polygon.bounds(), self.reach), candidate.point);
        if beats(found.deepest) || !found.sites.meets(&bounds) {
            let Some((Depth { measured, certain }, place)) = self.confirmed(facing, candidate) else {
                return;
            };
            let witness = Witness { depth: measured, point: place };
            if certain <= self.touch {
                if measured > found.doubtful.map_or(self.touch, |it| it.0.depth) {
                    found.doubtful = Some((witness, measured - certain));
                }
                return;
            }
            found.deepest = Some(found.deepest.filter(|best| best.depth >= measured).unwrap_or(witness));
            point = place;
        }
        found.sites.add(bounds, point);
        if let Some(deepest) = found.deepest.filter(|_| facing.side == 0) {
            let thickness = |point| facing.behind(point).clamp(0.0, deepest.depth);
            let polygon = facing.clipped(0.0, [-self.reach, facing.chord_error()]);
            found.volume += polygon.map_or(0.0, |it| it.integral(facing.target.plane.normal, thickness));
        }
    }

    /// The narrowest gap between facing surfaces, if one is below `limit`. It stops at one that is a touch.
    pub fn gap(&self, limit: f64) -> Option<Outcome> {
        let bounds = self.facing().map(|(pair, facing)| (facing.bound(), pair, facing.side));
        let (mut order, mut best, mut least) = (Vec::new(), None, limit);
        for (bound, pair, side) in bounds.filter(|it| -it.0 < limit) {
            order.push((min(bound, 0.0), pair, side));
        }
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (bound, pair, side) in order {
            if least <= self.touch || -bound >= least {
                break;
            }
            let Some(facing) = self.faces(pair, side) else { continue };
            let narrower = |it: &Candidate| -it.behind < least - self.touch / 4.0;
            let Some(candidate) = self.candidate(&facing, least + facing.chord_error()).filter(narrower)
            else {
                continue;
            };
            if let Some((depth, point)) =
                self.confirmed(&facing, &candidate).filter(|it| -it.0.measured < least)
            {
                least = max(-depth.measured, 0.0);
                let mut points = [point, if least > 0.0 { facing.target.closest(point) } else { point }];
                points.swap(0, side);
                best = Some(Outcome::Apart { distance: least, points });
            }
        }
        best
    }

    /// Each pair both ways round, since a tip shows only from its own side. Two curved surfaces have none.
    fn facing(&self) -> impl Iterator<Item = ([u32; 2], Facing)> {
        self.pairs.iter().filter_map(|&pair| Some((pair, self.faces(pair, 0)?))).flat_map(|(pair, facing)| {
            let Facing { source, target, .. } = facing;
            let has_tips = source.curved.is_none() || target.curved.is_none();
            let reversed = has_tips.then_some((pair, Facing { side: 1, source: target, target: source }));
            std::iter::once((pair, facing)).chain(reversed)
        })
    }

    #[inline]
    fn faces(&self, pair: [u32; 2], side: usize) -> Option<Facing> {
        let (source, target) =
            (self.parts[side].face(pair[side])?, self.parts[1 - side].face(pair[1 - side])?);
        (source.plane.normal.dot(target.plane.normal) < FACING).then_some(Facing { side, source, target })
    }

    /// The best point of those at most `height` above the other facet.
    fn candidate(&self, facing: &Facing, height: f64) -> Option<Candidate> {
        // The prisms on a curved surface leave wedges between them.
        let margin = if facing.target.curved.is_some() { facing.target.deviation / 4.0 } else { 0.0 };
        let polygon = facing.clipped(margin, [-self.reach, height])?;
        let (point, behind) = polygon.maximum(self.touch / 8.0, |point| facing.behind(point));
        Some(Candidate { polygon, point, behind })
    }

    /// The depth at the candidate's point. That may be on the edge of a part, so points nearer the middle are
    /// tried too, for as long as they promise more.
    fn confirmed(&self, facing: &Facing, candidate: &Candidate) -> Option<(Depth, Vec3)> {
        let (own, other) = (&self.parts[facing.side], &self.parts[1 - facing.side]);
        let (middle, mut best) = (candidate.polygon.middle(), None::<(Depth, Vec3)>);
        for share in [0.0, 1.0, 0.2, 0.02] {
            let point = facing.source.lift(candidate.point.lerp(middle, share));
            let behind = -facing.target.distance(point);
            let is_hopeless =
                candidate.behind > self.touch && best.is_none_or(|it| it.0.measured <= self.touch / 4.0);
            if share < 1.0 && share > 0.0 && is_hopeless {
                break;
            }
            if best.is_some_and(|it| it.0.measured >= behind - 0.01 * behind.abs()) {
                continue;
            }
            let Some(in_own) = own.depth_on(point, &facing.source, self.touch / 2.0) else { continue };
            let in_other = match behind > self.touch {
                true => other.depth_behind(point, &facing.target),
                false => other
                    .depth_on(facing.target.closest(point), &facing.target, self.touch / 2.0)
                    .map(|_| Depth::exact(behind)),
            };
            let depth = in_other.map(|depth| depth.plus(in_own));
            best = depth
                .filter(|depth| best.is_none_or(|it| depth.measured > it.0.measured))
                .map(|it| (it, point))
                .or(best);
        }
        best
    }
}
