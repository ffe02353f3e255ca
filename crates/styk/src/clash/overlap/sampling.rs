//! Overlaps and gaps between true surfaces, measured on the pairs of facets that face each other.
//!
//! One triangle is clipped to the prism on the other, and lifted to its true surface. The point of it that is
//! farthest behind the other's true surface is a candidate. It counts once no neighbouring face cuts it off.

use std::cell::Cell;
use std::ops::Range;

use super::edges::Edges;
use super::polygon::Polygon;
use super::sites::{Sites, grown};
use super::{Outcome, Witness};
use crate::clash::surfaces::{Depth, Face, Posed};
use crate::math::{Vec3, max, min};

/// Facets face each other if the cosine between their normals is below this. A needle's tip still does.
const FACING: f64 = -0.02;

/// A candidate is looked at if it may be deeper than the best by this factor.
pub(super) const GAIN: f64 = 1.01;

/// Two curved or free-form facets with a cosine below this show the same from either side.
const ALIGNED: f64 = -0.99;

/// A facet is level with a surface if its distances to it differ by at most this share, or by half of `touch`.
const LEVEL: f64 = 0.005;

pub(super) struct Sampling<'a> {
    parts: [Posed<'a>; 2],
    /// The faces of each part that are in a pair.
    faces: [Vec<Face>; 2],
    /// For each of those, the hint for [`Posed::depth_behind`] at its points.
    hints: [Vec<Cell<Option<u32>>>; 2],
    entries: Vec<Entry>,
    lenses: Vec<[Vec3; 3]>,
    edges: Edges<'a>,
    reach: f64,
    touch: f64,
}

/// A [`Facing`] by the places of its faces, with a bound on [`Facing::behind`].
struct Entry {
    side: usize,
    faces: [u32; 2],
    /// The lens that takes the place of the target's triangle.
    lens: Option<u32>,
    bound: Cell<f64>,
    form: Form,
}

/// What is known of [`Facing::behind`] over a facet.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The surfaces are concentric, and it has this value.
    Level(f64),
    /// Both faces are plane.
    Linear,
    Quadratic,
}

/// The overlaps no deeper than about the reach.
#[derive(Default)]
pub(super) struct Shallow {
    pub deepest: Option<Witness>,
    /// The deepest of those that the chord error of a free-form surface can explain, and that error.
    pub doubtful: Option<(Witness, f64)>,
    pub sites: Sites,
    pub volume: f64,
    /// All faces that face each other are planes of the design.
    pub is_plane: bool,
}

/// Two facets that face each other. Points are taken on that of the part `side`.
struct Facing<'a> {
    side: usize,
    source: &'a Face,
    target: &'a Face,
    /// The source is clipped to the prism on this.
    base: &'a [Vec3; 3],
    hint: &'a Cell<Option<u32>>,
    form: Form,
}

/// The clipped facet, its best point, and how far that is behind the other surface.
struct Candidate {
    polygon: Polygon,
    point: Vec3,
    behind: f64,
}

impl Facing<'_> {
    #[inline]
    fn behind(&self, point: Vec3) -> f64 {
        -self.target.distance(self.source.lift(point))
    }

    fn is_curved(&self) -> bool {
        self.source.curved.is_some() && self.target.curved.is_some()
    }

    /// The share of its volume that counts. A curved face is behind each of the planes of an edge or a corner that
    /// enters it, and each of those would count all of the overlap.
    fn share(&self) -> f64 {
        let cosine = self.source.plane.normal.dot(self.target.plane.normal);
        if self.source.curved.is_some() && self.target.curved.is_none() { cosine * cosine } else { 1.0 }
    }

    /// Whether the other side would show the same. A tip or a rim shows only from its own.
    fn is_symmetric(&self) -> bool {
        let Self { source, target, .. } = self;
        let is_free_form = |face: &Face| face.curved.is_none() && face.bending.error > 0.0;
        matches!(self.form, Form::Level(_))
            || (self.is_curved() || is_free_form(source) && is_free_form(target))
                && source.plane.normal.dot(target.plane.normal) < ALIGNED
    }

    /// The least and the greatest of [`Self::behind`] on the whole source, if it hardly varies.
    fn level(&self, touch: f64) -> Option<[f64; 2]> {
        let [a, b, c] = self.source.corners;
        let mut range @ [first, _] = [self.behind(a); 2];
        for point in [b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
            let behind = self.behind(point);
            range = [min(range[0], behind), max(range[1], behind)];
            (range[1] - range[0] <= max(touch / 2.0, LEVEL * first.abs())).then_some(())?;
        }
        Some(range)
    }

    #[inline(always)]
    fn clipped(&self, margin: f64, heights: [f64; 2]) -> Option<Polygon> {
        Polygon::triangle(self.source.corners).in_prism(self.base, self.target.plane, margin, heights)
    }

    /// Whether lifting has taken a point out of the prism on a plane target, whose plane then says nothing about it.
    /// The target's edge is measured from its own side.
    fn misses_plane(&self, point: Vec3, tolerance: f64) -> bool {
        let Self { source, target, .. } = self;
        source.curved.is_some() && target.curved.is_none() && !target.is_over(point, tolerance)
    }

    /// At least [`Self::behind`] of any point.
    fn bound(&self) -> f64 {
        self.chord_error() - self.target.plane.span(&self.source.corners).0
    }

    fn chord_error(&self) -> f64 {
        let error = |face: &Face| if face.curved.is_some() { face.deviation } else { 0.0 };
        error(self.source) + error(self.target)
    }
}

impl<'a> Sampling<'a> {
    /// The `pairs` are all whose triangles may be within `reach` of each other.
    pub fn new(parts: [Posed<'a>; 2], pairs: &[[u32; 2]], reach: f64, touch: f64) -> Self {
        let mut sampling = Self {
            parts,
            faces: Default::default(),
            hints: Default::default(),
            entries: Vec::new(),
            lenses: Vec::new(),
            edges: Edges::new(parts, reach, touch),
            reach,
            touch,
        };
        // One more than the place of each triangle's face, or 0 if it is not yet known.
        let mut places = parts.map(|part| vec![0; part.solid.surface.triangles.len()]);
        // The last source and surface whose level was sought, that level, and the last value of any.
        let (mut sought, mut level, mut value) = (None, None, 0.0_f64);
        for pair in pairs {
            let a = sampling.place(0, pair[0], &mut places[0]);
            let (Some(a), Some(b)) = (a, sampling.place(1, pair[1], &mut places[1])) else { continue };
            let [own, other] = [&sampling.faces[0][a as usize], &sampling.faces[1][b as usize]];
            // Parallel strips were designed as planes.
            let are_planes = || (own.is_flank || other.is_flank) && own.is_parallel(other);
            if own.plane.normal.dot(other.plane.normal) >= FACING || are_planes() {
                continue;
            }
            let form =
                if own.curved.is_none() && other.curved.is_none() { Form::Linear } else { Form::Quadratic };
            let (base, hint) = (&other.corners, &Cell::new(None));
            let mut facing = Facing { side: 0, source: own, target: other, base, hint, form };
            let mut entry =
                Entry { side: 0, faces: [a, b], lens: None, bound: Cell::new(facing.bound()), form };
            if let Some(surface) = own.surface.and(other.surface) {
                if sought.replace((a, surface)) != Some((a, surface)) {
                    level = facing.level(touch);
                }
                if let Some([low, high]) = level {
                    // Equal values keep neighbours together when they are sorted.
                    value = if (high - value).abs() <= LEVEL * high.abs() { value } else { high };
                    entry.form = Form::Level(value);
                    entry.bound.set(min(entry.bound.get(), high + (high - low) / 4.0));
                }
            }
            facing.form = entry.form;
            sampling.entries.push(entry);
            if !facing.is_symmetric() {
                let bound = Cell::new(Facing { side: 1, source: other, target: own, ..facing }.bound());
                sampling.entries.push(Entry { side: 1, faces: [a, b], lens: None, bound, form });
            }
        }
        if parts.iter().any(|part| part.design.deviation > 0.0) {
            let faces = &sampling.faces;
            let place =
                |side: usize, triangle: u32| (places[side][triangle as usize] as usize).checked_sub(1);
            sampling.edges.add(pairs, |side, triangle| Some(&faces[side][place(side, triangle)?]));
            sampling.add_lenses();
        }
        sampling
    }

    /// Adds as targets the lenses between chords and their rims. A tip or a ball can enter there alone.
    fn add_lenses(&mut self) {
        let mut known = self.faces.each_ref().map(|faces| vec![None::<Range<u32>>; faces.len()]);
        for at in 0..self.entries.len() {
            let Entry { side: 0, faces, form, .. } = self.entries[at] else { continue };
            for (side, other) in [(0, 1), (1, 0)] {
                let source = &self.faces[side][faces[side] as usize];
                let target = &self.faces[other][faces[other] as usize];
                let may_peak = source.curved.as_ref().map_or(source.bending.is_bent, |it| !it.is_cylinder());
                if !may_peak || matches!(form, Form::Level(_)) {
                    continue;
                }
                let lenses = known[other][faces[other] as usize].get_or_insert_with(|| {
                    let first = self.lenses.len() as u32;
                    self.lenses.extend(self.parts[other].rims(target).filter_map(|it| it.lens(self.touch)));
                    first..self.lenses.len() as u32
                });
                for lens in lenses.clone() {
                    let entry = Entry { side, faces, lens: Some(lens), bound: Cell::new(0.0), form };
                    entry.bound.set(self.facing(&entry).bound());
                    self.entries.push(entry);
                }
            }
        }
    }

    /// The place of a triangle's face, which is added if `places` does not have it.
    #[inline(always)]
    fn place(&mut self, side: usize, triangle: u32, places: &mut [u32]) -> Option<u32> {
        let known = &mut places[triangle as usize];
        if *known == 0 {
            *known = self.add_face(side, triangle)?;
        }
        Some(*known - 1)
    }

    /// Gives the number of faces that the part then has.
    #[inline(never)]
    fn add_face(&mut self, side: usize, triangle: u32) -> Option<u32> {
        self.faces[side].push(self.parts[side].face(triangle)?);
        self.hints[side].push(Cell::new(None));
        Some(self.faces[side].len() as u32)
    }

    pub fn overlaps(&self) -> Shallow {
        let mut candidates = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.bound.get() > self.touch) {
            let facing = self.facing(entry);
            // Between curved surfaces one measurement serves for the gap too.
            let is_final = facing.is_curved() && facing.form == Form::Quadratic;
            let candidate = self.candidate(&facing, if is_final { self.reach } else { facing.chord_error() });
            if is_final {
                entry.bound.set(candidate.as_ref().map_or(f64::NEG_INFINITY, |it| it.behind));
            }
            candidates.extend(candidate.filter(|it| it.behind > self.touch).map(|it| (facing, it)));
        }
        let mut order = Vec::from_iter(&candidates);
        order.sort_by(|a, b| b.1.behind.total_cmp(&a.1.behind));
        let is_plane = self
            .entries
            .iter()
            .map(|entry| self.facing(entry))
            .all(|it| it.form == Form::Linear && it.source.doubt == 0.0 && it.target.doubt == 0.0);
        let mut found = Shallow { is_plane, ..Shallow::default() };
        // Each part's facets cover the overlap once, but may show less of it than the other's.
        let mut volumes = [0.0; 2];
        for (facing, candidate) in order {
            let volume = self.take(facing, candidate, &mut found).unwrap_or(0.0) * facing.share();
            volumes[facing.side] += volume;
            volumes[1] += if facing.is_symmetric() { volume } else { 0.0 };
        }
        found.volume = max(volumes[0], volumes[1]);
        self.edges.deepen(&mut found);
        found
    }

    /// Enters a candidate, and gives the volume at its facet if it counts.
    fn take(&self, facing: &Facing, candidate: &Candidate, found: &mut Shallow) -> Option<f64> {
        let beats = |best: Option<Witness>| best.is_none_or(|best| candidate.behind > GAIN * best.depth);
        let doubts = self.doubts(facing);
        let is_doubtful = candidate.behind <= self.touch + doubts[0] + doubts[1];
        if is_doubtful && (found.deepest.is_some() || !beats(found.doubtful.map(|it| it.0))) {
            return None;
        }
        let (bounds, mut point, mut depth) =
            (grown(candidate.polygon.bounds(), self.reach), candidate.point, 0.0);
        let site = found.sites.meeting(&bounds);
        if site.is_none_or(|depth| candidate.behind > GAIN * depth) {
            let matters = |Depth { measured, certain }| match found.deepest {
                Some(_) => certain > self.touch && site.is_none_or(|depth| measured > depth),
                None => certain > self.touch || measured > found.doubtful.map_or(self.touch, |it| it.0.depth),
            };
            match self.confirmed(facing, candidate, matters) {
                Some((Depth { measured, certain }, place)) if certain <= self.touch => {
                    found.doubtful = Some((Witness { depth: measured, point: place }, measured - certain));
                    return None;
                }
                Some((Depth { measured, .. }, place)) => {
                    let measured = facing.source.depth_against(facing.target, measured, self.touch);
                    let measured = facing.target.depth_against(facing.source, measured, self.touch);
                    let witness = Witness { depth: measured, point: place };
                    found.deepest =
                        Some(found.deepest.filter(|best| best.depth >= measured).unwrap_or(witness));
                    (point, depth) = (place, measured);
                }
                None if site.is_none() => return None,
                None => {}
            }
        }
        found.sites.add(bounds, point, depth);
        let (deepest, normal) = (found.deepest?.depth, facing.target.plane.normal);
        let thickness = |point| min(facing.behind(point), deepest);
        Some(match facing.form {
            Form::Level(level) => candidate.polygon.linear_integral(normal, |_| min(level, deepest)),
            Form::Linear => candidate.polygon.linear_integral(normal, thickness),
            Form::Quadratic => {
                facing.clipped(0.0, [-self.reach, facing.chord_error()])?.integral(normal, thickness)
            }
        })
    }

    /// Those of the source and of the target.
    fn doubts(&self, &Facing { source, target, .. }: &Facing) -> [f64; 2] {
        [source.doubt_against(target, self.touch), target.doubt_against(source, self.touch)]
    }

    /// The narrowest gap between facing surfaces, if one is below `limit`. It stops at one that is a touch.
    pub fn gap(&self, limit: f64) -> Option<Outcome> {
        let (mut order, mut best, mut least) = (Vec::from_iter(&self.entries), None, limit);
        order.retain(|entry| -entry.bound.get() < limit);
        order.sort_by(|a, b| min(b.bound.get(), 0.0).total_cmp(&min(a.bound.get(), 0.0)));
        for entry in order {
            if least <= self.touch || -entry.bound.get() >= least - self.touch / 4.0 {
                break;
            }
            let facing = self.facing(entry);
            let narrower = |it: &Candidate| -it.behind < least - self.touch / 4.0;
            let Some(candidate) = self.candidate(&facing, least + facing.chord_error()).filter(narrower)
            else {
                continue;
            };
            if let Some((depth, point)) =
                self.confirmed(&facing, &candidate, |_| true).filter(|it| -it.0.measured < least)
            {
                least = max(-depth.measured, 0.0);
                let mut points = [point, if least > 0.0 { facing.target.closest(point) } else { point }];
                points.swap(0, facing.side);
                best = Some(Outcome::Apart { distance: least, points });
            }
        }
        self.edges.gap(least).or(best)
    }

    fn facing(&self, &Entry { side, faces, lens, form, .. }: &Entry) -> Facing<'_> {
        let face = |side: usize| &self.faces[side][faces[side] as usize];
        let (source, target) = (face(side), face(1 - side));
        let base = lens.map_or(&target.corners, |lens| &self.lenses[lens as usize]);
        Facing { side, source, target, base, hint: &self.hints[side][faces[side] as usize], form }
    }

    /// The best point of those at most `height` above the other facet.
    fn candidate(&self, facing: &Facing, height: f64) -> Option<Candidate> {
        // The prisms on a curved surface leave wedges between them.
        let has_wedges = facing.target.curved.is_some() && facing.form == Form::Quadratic;
        let margin = if has_wedges { facing.target.deviation / 4.0 } else { 0.0 };
        let polygon = facing.clipped(margin, [-self.reach, height])?;
        let (point, behind) = match facing.form {
            Form::Level(level) => (polygon.middle(), level),
            Form::Linear => polygon.highest_corner(|point| facing.behind(point)),
            Form::Quadratic => polygon.maximum(self.touch / 8.0, |point| facing.behind(point)),
        };
        Some(Candidate { polygon, point, behind })
    }

    /// The depth at the candidate's point. That may be on the edge of a part, so the middle of its ridge and
    /// points nearer the polygon's middle are tried too, for as long as they promise more.
    /// Only a depth that `matters` is given; a less one than that must not matter either.
    fn confirmed(
        &self,
        facing: &Facing,
        candidate: &Candidate,
        matters: impl Fn(Depth) -> bool,
    ) -> Option<(Depth, Vec3)> {
        let (own, other) = (&self.parts[facing.side], &self.parts[1 - facing.side]);
        let (middle, mut best) = (candidate.polygon.middle(), None::<(Depth, Vec3)>);
        let doubts = self.doubts(facing);
        // Where one face has shown the other to be a plane, its neighbours are no excuse either.
        let are_planes = [facing.source, facing.target]
            .iter()
            .zip(doubts)
            .any(|(it, doubt)| doubt == it.residual && doubt < it.doubt);
        let doubt = |face: &Face, other: &Face| {
            if are_planes { face.residual } else { face.doubt_against(other, self.touch) }
        };
        let doubts = [doubt(facing.source, facing.target), doubt(facing.target, facing.source)];
        let (own_doubt, other_doubt) =
            (|it: &Face| doubt(it, facing.target), |it: &Face| doubt(it, facing.source));
        let ridge = std::iter::once_with(|| {
            let least = candidate.behind - 0.01 * candidate.behind.abs();
            candidate.polygon.ridge(least, self.touch / 8.0, |point| facing.behind(point))
        });
        let inwards = [1.0, 0.2, 0.02].map(|share| candidate.point.lerp(middle, share));
        for point in [candidate.point].into_iter().chain(ridge.flatten()).chain(inwards) {
            let point = facing.source.lift(point);
            let behind = -facing.target.distance(point);
            let at_most = Depth { measured: behind, certain: behind - doubts[0] - doubts[1] };
            // A free-form neighbour's doubt ends where that face does.
            let promises = |known: Depth| {
                let is_surer = known.certain <= self.touch && at_most.certain > self.touch;
                is_surer || known.measured < behind - 0.01 * behind.abs()
            };
            if !matters(at_most)
                || best.is_some_and(|it| !promises(it.0))
                || facing.misses_plane(point, self.touch / 2.0)
            {
                continue;
            }
            let may_matter = |depth: Depth| matters(Depth { certain: depth.certain - doubts[0], ..depth });
            let in_other = match behind > self.touch {
                true => other.depth_behind(point, facing.target, facing.hint, other_doubt, may_matter),
                false => other
                    .depth_on(facing.target.closest(point), facing.target, self.touch / 2.0, other_doubt)
                    .map(|_| Depth::exact(behind)),
            };
            let depth = in_other
                .and_then(|depth| {
                    Some(depth.plus(own.depth_on(point, facing.source, self.touch / 2.0, own_doubt)?))
                })
                .filter(|&depth| matters(depth));
            best = depth
                .filter(|depth| best.is_none_or(|it| depth.rank(self.touch) > it.0.rank(self.touch)))
                .map(|it| (it, point))
                .or(best);
        }
        best
    }
}
