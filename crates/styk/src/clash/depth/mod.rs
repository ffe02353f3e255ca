//! The largest sum of the distances to two surfaces, over the points inside both.
//!
//! Branch and bound over convex cells. A cell is dropped on one of three proofs:
//!
//! - No triangle of a part enters it, and its middle is outside that part.
//! - The distance to a surface is at most that to any one triangle. That is convex, so the sum for a
//!   triangle of each part is largest at a corner of the cell. A convex piece has its tangent planes instead.
//! - If the cell's projection on a plane is wholly outside a part, the distance from inside to the
//!   surface is at most that to the plane. This settles a shared face at once, however it is triangulated.

mod cuts;
mod facet;
mod pierce;
mod side;

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use pierce::piercing;
pub(super) use side::Side;

use crate::math::{Aabb, Isometry, Plane, Vec3, max, max_norm, min, rounding};
use crate::primitive::{ConvexCell, ConvexRegion};
use crate::shape::Placed;
use cuts::Cut;
use facet::Facet;
use side::Sample;

/// A cell is dropped unless it may beat the best by this factor, which keeps the depth within 5 %.
pub(super) const GAIN: f64 = 1.05;

/// As a fraction of the size, the least overlap that is told from a touch. It is well above the error of
/// a distance to a thin triangle.
const RESOLUTION: f64 = 1e-10;

/// A fraction of the depth to beat that is small beside what [`GAIN`] allows.
const SLIVER: f64 = 0.01;

/// Every so many cuts one halves the cell, so that cells shrink whatever the other cuts do.
pub(super) const HALVING_PERIOD: u32 = 8;

/// Between closed meshes the other cuts use up the faces in a cell, and halving mostly repeats work.
const HALVING_PERIOD_OF_SOLIDS: u32 = 32;

/// The most cells that are examined for one pair of parts.
pub(super) const MAX_CELLS: usize = 1 << 20;

/// The most that are once a depth just below an exact limit is known. Curved shapes could take all to settle that.
const CELLS_AT_THE_LIMIT: usize = 1 << 15;

/// A cell with this many planes is halved, since every test of it takes time for each.
const MANY_PLANES: usize = 32;

/// What a search is for.
pub(super) struct Limits {
    /// Only a greater depth is found.
    pub least: f64,
    /// Every greater depth is, and not only one that is greater by [`GAIN`].
    pub is_exact: bool,
    /// In the frame of the first piece, which must then be bounded.
    pub within: Option<Aabb>,
}

pub(super) struct Overlap {
    /// The depth and its place, if that is above the least.
    pub deepest: Option<(f64, Vec3)>,
    /// If the search gave up, a bound on the depth.
    pub unsettled: Option<f64>,
}

/// At most one of the pieces is a half-space.
pub(super) fn overlap([a, b]: [Placed; 2], limits: Limits, cancel: &AtomicBool) -> Overlap {
    let Limits { least, is_exact, within } = limits;
    let (a, b) = if a.class.bounds().is_some() { (a, b) } else { (b, a) };
    let pose = a.pose.relative(&b.pose);
    let scale = a.class.reach() + b.class.reach() + max_norm(pose.translation);
    // An overlap of exactly the limit is within it.
    let touch = if is_exact { least + RESOLUTION * scale } else { max(least, RESOLUTION * scale) };
    let sides = [Side::new(a.class, Isometry::IDENTITY), Side::new(b.class, pose)];
    // The margin gives the box of a flat piece a volume.
    let [own, other] = sides.each_ref().map(|side| side.cell(SLIVER * touch));
    let best = (if is_exact { touch / GAIN } else { touch }, Vec3::ZERO);
    let mut search = DepthSearch { sides, touch, rounding: rounding(scale), best, within, floor: best.0 };
    let walls = within.map(|it| ConvexCell::cuboid(it.center(), it.half() + SLIVER * touch));
    let planes = other.iter().flat_map(|cell| &cell.region.planes).map(|plane| plane.moved(&pose));
    let mut planes = planes.chain(walls.iter().flat_map(|cell| &cell.region.planes).copied());
    let common = own.and_then(|own| planes.try_fold(own, |cell, plane| cell.behind(plane, search.rounding)));
    let unsettled = common.and_then(|cell| search.run(cell, cancel));
    let (depth, point) = search.best;
    let deepest = (depth > touch).then(|| search.to_holes(depth, point));
    Overlap { deepest: deepest.map(|(depth, point)| (max(depth, touch), a.pose.apply(point))), unsettled }
}

struct DepthSearch<'a> {
    pub sides: [Side<'a>; 2],
    pub touch: f64,
    pub rounding: f64,
    /// The greatest depth so far, or `floor`, and where it is.
    best: (f64, Vec3),
    floor: f64,
    within: Option<Aabb>,
}

/// What the triangles nearest to a cell's middle tell.
struct CellSample<'a> {
    pub region: &'a ConvexRegion,
    pub center: Vec3,
    pub samples: &'a [Sample; 2],
    pub facets: [&'a Facet; 2],
    /// The corner at which the bound is reached.
    pub worst: Vec3,
}

impl DepthSearch<'_> {
    /// Takes the cell with the highest bound first, and the newest of equals. Returns that bound if it gives up.
    fn run(&mut self, root: ConvexCell, cancel: &AtomicBool) -> Option<f64> {
        // The bits of doubles that are not negative are in their order.
        let mut queue = BinaryHeap::from([(f64::INFINITY.to_bits(), 0, 0)]);
        let (mut cells, mut vacant) = (vec![(root, 1)], Vec::new());
        let (mut examined, mut abandoned, mut cell) = (0, 0.0, ConvexCell::default());
        let mut at_limit = 0;
        let period = if self.are_closed() { HALVING_PERIOD_OF_SOLIDS } else { HALVING_PERIOD };
        while let Some((bits, _, place)) = queue.pop() {
            let (inherited, level) = (f64::from_bits(bits), cells[place].1);
            at_limit += usize::from(self.floor < self.best.0 && self.best.0 <= self.touch);
            let is_spent = examined == MAX_CELLS || at_limit == CELLS_AT_THE_LIMIT;
            if inherited <= self.depth_to_beat() || is_spent || cancel.load(Ordering::Relaxed) {
                abandoned = max(abandoned, inherited);
                break;
            }
            examined += 1;
            std::mem::swap(&mut cell, &mut cells[place].0);
            vacant.push(place);
            let Some((bound, cut)) = self.examine(&cell.region) else { continue };
            let bound = min(bound, inherited);
            let cut = cut
                .filter(|_| level % period != 0 && !has_many_planes(&cell.region))
                .or_else(|| cell.region.bisector().map(Cut::from));
            let Some(cut) = cut else {
                abandoned = max(abandoned, bound);
                continue;
            };
            for (half, plane) in [cut.plane, cut.plane.flipped()].into_iter().enumerate() {
                let place = vacant.pop().unwrap_or(cells.len());
                cells.resize_with(cells.len().max(place + 1), Default::default);
                let (child, child_level) = &mut cells[place];
                *child_level = level + 1;
                if cell.cut_into(child, plane, self.rounding)
                    && !(half == 1 && self.is_trimmed(&child.region, &cut))
                {
                    debug_assert!(bound.is_sign_positive(), "its bits are compared as an integer");
                    queue.push((bound.to_bits(), 2 * examined + half, place));
                } else {
                    vacant.push(place);
                }
            }
        }
        (abandoned > self.depth_to_beat()).then_some(abandoned)
    }

    /// The search measures to triangles, but an open part also ends across its holes. Where that matters, the
    /// deepest point is elsewhere, so some round it are tried. They keep away from the triangles, near which the
    /// distance to a hole is overstated.
    fn to_holes(&self, depth: f64, point: Vec3) -> (f64, Vec3) {
        const STEPS: [f64; 2] = [0.25, 0.05];
        let overstated = |point| self.sides.iter().map(|side| side.overstated_depth(point)).sum::<f64>();
        let mut best = (depth - overstated(point), point);
        if GAIN * best.0 >= depth {
            return best;
        }
        for step in STEPS {
            for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let point = point + axis * (step * depth);
                let [own, other] = self.sides.each_ref().map(|side| side.sample(point).depth);
                let found = if own >= 0.0 && other >= 0.0 { own + other - overstated(point) } else { 0.0 };
                best = if found > best.0 { (found, point) } else { best };
            }
        }
        best
    }

    /// The first proof, for what a cut separates from a closed mesh. It takes no nearest triangle.
    fn is_trimmed(&self, front: &ConvexRegion, cut: &Cut) -> bool {
        let Some(side) = cut.trims.filter(|&side| self.sides[side].is_closed()) else { return false };
        let holds = |point| front.planes.iter().all(|plane| plane.height(point) < -4.0 * self.rounding);
        self.entering(side, front, None).is_none()
            && (cut.outside.is_some_and(holds) || !self.sides[side].reaches(front.center()))
    }

    pub fn are_closed(&self) -> bool {
        self.sides.iter().all(Side::is_closed)
    }

    pub fn depth_to_beat(&self) -> f64 {
        if self.floor < self.touch && self.best.0 <= self.touch { self.touch } else { GAIN * self.best.0 }
    }

    /// A bound on the depth in a cell and a good cut, or `None` if the cell cannot beat the best depth.
    fn examine(&mut self, region: &ConvexRegion) -> Option<(f64, Option<Cut>)> {
        let center = region.center();
        let samples = &self.sample(center);
        let facets = [&samples[0].facet, &samples[1].facet];
        let (worst, bound) =
            region.highest(|corner| facets[0].depth_bound(corner) + facets[1].depth_bound(corner));
        if bound <= self.depth_to_beat() {
            return None;
        }
        let cell = CellSample { region, center, samples, facets, worst };
        let mut trim = None;
        for side in outsides(samples) {
            let face = self.entering(side, region, Some(facets[side]))?;
            trim = trim.or_else(|| self.trim(side, region, face, Some(center)));
        }
        let cut = match self.try_projections(&cell) {
            Projections::Hold => return None,
            Projections::Blocked(cut) => cut.or_else(|| self.cut_overhang(&cell)),
            Projections::TooFar => None,
        };
        let cut = cut.map(Cut::from).or(trim).or_else(|| self.cut_towards_worst(&cell));
        (bound > self.depth_to_beat()).then_some((bound, cut))
    }

    /// Measures a point, and keeps it if it is the best. If it is outside a part, the closest point of that
    /// part is tried.
    pub fn sample(&mut self, point: Vec3) -> [Sample; 2] {
        let mut samples = [self.sides[0].sample(point), self.sides[1].sample(point)];
        for side in [0, 1] {
            samples[side].depth =
                self.counted_depth(side, point, samples[side].depth, samples[1 - side].depth);
        }
        let sum = samples[0].depth + samples[1].depth;
        let found = match outsides(&samples).next() {
            None => (sum, point),
            Some(side) if sum > self.best.0 => {
                let closest = samples[side].closest;
                (
                    self.counted_depth(1 - side, closest, self.sides[1 - side].sample(closest).depth, 0.0),
                    closest,
                )
            }
            Some(_) => return samples,
        };
        if found.0 > self.best.0 && self.within.is_none_or(|it| it.meets(&Aabb::of([found.1]))) {
            self.best = found;
        }
        samples
    }

    /// The middle of a hole is far from any triangle, yet what lies flat over it only touches the part. So a
    /// point there counts as outside if it is barely in the `other` part, or may be at a hole of that too.
    fn counted_depth(&self, side: usize, point: Vec3, own: f64, other: f64) -> f64 {
        let may_mislead = self.sides[1 - side].is_open() && own + other > self.best.0;
        let is_in_doubt = other >= 0.0 && (other <= self.touch || may_mislead);
        if is_in_doubt && self.sides[side].is_at_hole(point, own, self.touch) { -own } else { own }
    }

    /// A triangle that enters the cell. One that only lies on its boundary counts if the part is open,
    /// since it may then have material on neither side.
    pub fn entering(&self, side: usize, region: &ConvexRegion, near: Option<&Facet>) -> Option<Plane> {
        let margin = if self.sides[side].is_closed() { -2.0 } else { 2.0 } * self.rounding;
        self.sides[side].piercing(region, margin, near)
    }

    fn try_projections(&self, CellSample { region, facets, .. }: &CellSample) -> Projections {
        let planes = [facets[0].plane, facets[1].plane];
        let (_, bound) = region.highest(|c| planes[0].height(c).abs() + planes[1].height(c).abs());
        let lift = (self.depth_to_beat() - bound) / 2.0;
        if lift <= 0.0 {
            return Projections::TooFar;
        }
        for (side, part) in self.sides.iter().enumerate() {
            let projection = region.projected(planes[side].raised(lift));
            if let Some(face) = part.piercing(&projection, self.rounding, Some(facets[side])) {
                return Projections::Blocked(self.cut_in_front(region, face));
            }
            if part.reaches(projection.center()) {
                return Projections::Blocked(None);
            }
        }
        Projections::Hold
    }
}

pub(super) fn has_many_planes(region: &ConvexRegion) -> bool {
    region.planes.len() >= MANY_PLANES
}

enum Projections {
    Hold,
    /// A part reaches through its projection. The cut separates the cell from that.
    Blocked(Option<Plane>),
    TooFar,
}

fn outsides(samples: &[Sample; 2]) -> impl Iterator<Item = usize> + use<> {
    let depths = [samples[0].depth, samples[1].depth];
    let first = usize::from(depths[1] < depths[0]);
    [first, 1 - first].into_iter().filter(move |&side| depths[side] < 0.0)
}
