//! Where patches are in the half-plane of the radius and the height about an upright line. A turn about that line
//! changes neither, and a slide along it only the height. So round parts on one axis meet only if their profiles do.
//!
//! A patch reaches past a round rim by about its chord error. Its section ends at the rim.

use std::collections::HashMap;
use std::rc::Rc;

use super::Motion;
use super::patch::Patch;
use super::patch::vertex_key;
use crate::clash::surfaces::{PARALLEL, Posed, Revolved};
use crate::math::{Vec2, Vec3, max, min, min_max};
use crate::primitive::ClosestPoint;

/// The radius within a facet falls short of its corners' by at most this many times as much as at a chord's middle.
const DIP: f64 = 3.0;

/// The cosine of the widest arc that has a section: 120°.
const WIDEST_ARC: f64 = -0.5;

/// What is known of the rims of a patch's face.
#[derive(Clone, Default)]
pub(super) enum Trim {
    #[default]
    Unknown,
    Zone(Rc<Zone>),
    /// A level face stays outside this circle.
    Bore {
        center: Vec2,
        radius: f64,
    },
}

/// The stretch of a profile that holds all patches of one upright surface.
pub(super) struct Zone {
    surface: Revolved,
    /// The mean of the profile's normals, and one of its points.
    middle: Vec2,
    base: Vec2,
    band: Band,
    /// The ends of its axis seen from above, and its largest radius.
    feet: [Vec2; 2],
    radius: f64,
}

/// A stretch of a profile, between two heights over it.
#[derive(Clone, Copy, Default)]
struct Band {
    ends: [Station; 2],
    levels: [f64; 2],
}

/// A point of a profile, and its rank along that.
#[derive(Clone, Copy, Default)]
struct Station {
    rank: f64,
    place: Vec2,
    normal: Vec2,
}

/// A convex polygon, grown by `margin` in each coordinate. `normals` has those of its sides.
struct Section {
    corners: [Vec2; 6],
    normals: [Vec2; 5],
    margin: Vec2,
    /// The band that it holds if that is curved, and how far its tip is from its chord.
    arc: Option<Band>,
    bulge: f64,
}

/// One patch, or all of a zone.
#[derive(Clone, Copy)]
pub(super) enum Portion<'a> {
    Patch(&'a Patch),
    Zone(&'a Zone),
}

/// A time before which the first, which moves, is apart from the second. Arcs are followed to within `accuracy`, as
/// long as the time is not past `until`.
pub(super) fn first_meeting(pair: [Portion; 2], motion: &Motion, accuracy: f64, until: f64) -> f64 {
    let center = |zone: &Zone| {
        let center = if motion.is_turn() { Vec2::ZERO } else { zone.feet[0].midpoint(zone.feet[1]) };
        zone.offset(center).map(|_| center)
    };
    let center = pair.iter().filter_map(|it| it.zone()).find_map(center);
    match center.map(|center| pair.map(|it| it.section(center))) {
        Some([Some(moving), Some(fixed)]) => refined([&moving, &fixed], motion.rise(), accuracy, until),
        _ => 0.0,
    }
}

/// Halves the more curved of two sections for as long as they meet.
fn refined(pair: [&Section; 2], rise: f64, accuracy: f64, until: f64) -> f64 {
    let (time, side) = (pair[0].first_meeting(pair[1], rise), usize::from(pair[1].bulge > pair[0].bulge));
    let Some(arc) = pair[side].arc.filter(|_| time <= until && pair[side].bulge > accuracy) else {
        return time;
    };
    let mut first = f64::INFINITY;
    for half in arc.halves() {
        let Some(half) = half.section(pair[side].margin) else { return time };
        let pair = if side == 0 { [&half, pair[1]] } else { [pair[0], &half] };
        first = min(first, refined(pair, rise, accuracy, min(until, first)));
        if first <= time {
            return time;
        }
    }
    first
}

/// `patches` has one for each triangle.
pub(super) fn trim(patches: &mut [Patch], mesh: &Posed) {
    let key = |patch: &Patch| patch.surface.map(|it| it.key());
    let mut curved = Vec::from_iter(patches.iter_mut().filter(|it| it.is_curved()));
    curved.sort_by_key(|it| key(it));
    for some in curved.chunk_by_mut(|a, b| key(a) == key(b)) {
        if let Some(zone) = Zone::of(some).map(Rc::new) {
            some.iter_mut().for_each(|patch| patch.trim = Trim::Zone(zone.clone()));
        }
    }
    trim_at_bores(patches, mesh);
}

/// A level triangle with a corner between two chords of a bore enters its circle only beside those chords.
fn trim_at_bores(patches: &mut [Patch], mesh: &Posed) {
    let turns = |[a, b, c]: [Vec3; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let (mut chords, mut level) = (HashMap::new(), Vec::new());
    for (triangle, patch) in patches.iter().enumerate() {
        let Some(face) = mesh.face(triangle as u32) else { continue };
        if let Trim::Zone(zone) = &patch.trim {
            chords.extend(turns(face.corners).map(|[a, b, _]| ([b, a].map(vertex_key), zone.clone())));
        } else if !patch.is_curved() && face.doubt == 0.0 && face.plane.normal.truncate().length() <= PARALLEL
        {
            level.push((triangle, face.corners));
        }
    }
    let mut rims = HashMap::<_, Vec<&Zone>>::new();
    for [a, b, c] in level.iter().flat_map(|it| turns(it.1)) {
        let Some(zone) = chords.get(&[a, b].map(vertex_key)) else { continue };
        let side = |point: Vec2| (b - a).truncate().perp_dot(point - a.truncate());
        if side(c.truncate()) * side(zone.foot(a).truncate()) < 0.0 {
            [a, b].into_iter().for_each(|end| rims.entry(vertex_key(end)).or_default().push(zone));
        }
    }
    for (triangle, corners) in level {
        let bore = corners.into_iter().find_map(|corner| {
            let [zone, other] = rims.get(&vertex_key(corner))?[..] else { return None };
            let center = zone.foot(corner).truncate();
            std::ptr::eq(zone, other)
                .then(|| Trim::Bore { center, radius: center.distance(corner.truncate()) })
        });
        patches[triangle].trim = bore.unwrap_or_default();
    }
}

impl<'a> Portion<'a> {
    fn zone(self) -> Option<&'a Zone> {
        match self {
            Self::Patch(patch) => patch.zone(),
            Self::Zone(zone) => Some(zone),
        }
    }

    fn section(self, center: Vec2) -> Option<Section> {
        let on_axis = self.zone().and_then(|zone| Some((zone, zone.offset(center)?)));
        match (self, on_axis) {
            (Self::Patch(patch), Some((zone, offset))) => zone.band_of(patch).section(offset),
            (Self::Zone(zone), Some((_, offset))) => zone.band.section(offset),
            (Self::Patch(patch), None) => Some(Section::boxed(patch, center)),
            (Self::Zone(_), None) => None,
        }
    }
}

impl Zone {
    fn of(patches: &[&mut Patch]) -> Option<Self> {
        let surface = patches[0].surface?;
        let surface = if surface.is_sphere() { Revolved { axis: Vec3::Z, ..surface } } else { surface };
        (surface.axis.truncate().length() <= PARALLEL).then_some(())?;
        let mut zone = Self {
            surface,
            middle: Vec2::X,
            base: Vec2::ZERO,
            band: Band::default(),
            feet: [Vec2::ZERO; 2],
            radius: 0.0,
        };
        let corners = Vec::from_iter(patches.iter().flat_map(|patch| patch.corners()).copied());
        let mut places = Vec::from_iter(corners.iter().map(|&corner| zone.place(corner)));
        let widest = places.iter().copied().max_by(|a, b| a.x.total_cmp(&b.x))?;
        (zone.base, zone.middle) = zone.on_profile(widest);
        if !surface.is_ruled() {
            zone.middle = places.iter().map(|&it| zone.on_profile(it).1).sum::<Vec2>().normalize_or(Vec2::X);
        }
        // A pole may be within a facet.
        places.extend(patches.iter().flat_map(|patch| zone.places(patch)).filter(|it| it.x == 0.0));
        let (bottom, top) = min_max(corners.iter().map(|it| it.z));
        zone.feet = [bottom, top].map(|z| zone.point(Vec2::Y * z).truncate());
        Some(Self { band: zone.band(&places, &corners), radius: widest.x, ..zone })
    }

    /// How far a point's radius and height about a line may be from those about its own axis, if that is little.
    fn offset(&self, center: Vec2) -> Option<Vec2> {
        let apart = max(self.feet[0].distance(center), self.feet[1].distance(center));
        (apart <= PARALLEL * self.radius)
            .then(|| Vec2::new(apart, self.radius * self.surface.axis.truncate().length()))
    }

    fn foot(&self, point: Vec3) -> Vec3 {
        self.surface.origin + self.surface.axis * (point - self.surface.origin).dot(self.surface.axis)
    }

    fn place(&self, point: Vec3) -> Vec2 {
        let foot = self.foot(point);
        Vec2::new(point.distance(foot), foot.z)
    }

    fn point(&self, place: Vec2) -> Vec3 {
        let Revolved { origin, axis, .. } = self.surface;
        origin + axis * ((place.y - origin.z) / axis.z) + axis.any_orthonormal_vector() * place.x
    }

    /// The nearest point of the profile, and the normal there.
    fn on_profile(&self, place: Vec2) -> (Vec2, Vec2) {
        let (point, axis) = (self.point(place), self.surface.axis);
        let normal = self.surface.normal(point);
        let normal = Vec2::new(normal.dot(axis.any_orthonormal_vector()), normal.dot(axis) * axis.z.signum());
        (place - normal * self.surface.distance(point), normal)
    }

    fn station(&self, place: Vec2) -> Station {
        if self.surface.is_ruled() {
            let rank = self.middle.perp_dot(place - self.base);
            return Station { rank, place: self.base + self.middle.perp() * rank, normal: self.middle };
        }
        let (place, normal) = self.on_profile(place);
        Station { rank: libm::atan2(self.middle.perp_dot(normal), self.middle.dot(normal)), place, normal }
    }

    /// Their hull holds the places of the patch's facet.
    fn places(&self, patch: &Patch) -> Vec<Vec2> {
        let corners = patch.corners();
        let mut places = Vec::from_iter(corners.iter().map(|&corner| self.place(corner)));
        let dip = |[from, to]: [usize; 2]| {
            places[from].x.midpoint(places[to].x) - self.place(corners[from].midpoint(corners[to])).x
        };
        let dip = DIP * patch.pairs().map(dip).fold(0.0, max);
        places.extend_from_within(..);
        places[..corners.len()].iter_mut().for_each(|place| place.x = max(place.x - dip, 0.0));
        places
    }

    fn band(&self, places: &[Vec2], corners: &[Vec3]) -> Band {
        let mut ends = [self.station(places[0]); 2];
        for station in places[1..].iter().map(|&place| self.station(place)) {
            ends[0] = if station.rank < ends[0].rank { station } else { ends[0] };
            ends[1] = if station.rank > ends[1].rank { station } else { ends[1] };
        }
        Band { ends, levels: min_max(corners.iter().map(|&corner| self.surface.distance(corner))).into() }
    }

    fn band_of(&self, patch: &Patch) -> Band {
        let (band, [first, last]) = (self.band(&self.places(patch), patch.corners()), self.band.ends);
        // The profile of a whole torus has no ends.
        if !self.surface.is_ruled() && last.rank - first.rank > 1.5 * std::f64::consts::PI {
            return band;
        }
        let within = |end: Station| match end.rank {
            rank if rank < first.rank => first,
            rank if rank > last.rank => last,
            _ => end,
        };
        Band { ends: band.ends.map(within), ..band }
    }
}

impl Band {
    fn halves(&self) -> [Self; 2] {
        let [from, to] = self.ends;
        let (normal, chord) = ((from.normal + to.normal).normalize(), to.place - from.place);
        let tangent_of_quarter = from.normal.perp_dot(normal) / (1.0 + from.normal.dot(normal));
        let place = from.place.midpoint(to.place) - chord.perp() * (tangent_of_quarter / 2.0);
        let middle = Station { rank: from.rank.midpoint(to.rank), place, normal };
        [[from, middle], [middle, to]].map(|ends| Self { ends, ..*self })
    }

    /// An arc lies between its chord and the tangents at its ends.
    fn section(&self, margin: Vec2) -> Option<Section> {
        let [from, to] = self.ends;
        let is_straight = from.normal == to.normal;
        (is_straight
            || to.rank - from.rank < std::f64::consts::PI && from.normal.dot(to.normal) > WIDEST_ARC)
            .then_some(())?;
        let (middle, tangent) = ((from.normal + to.normal).normalize(), from.normal.perp());
        let corners = self.levels.map(|level| {
            let [a, b] = [from, to].map(|end| end.place + end.normal * level);
            [a, b, a + tangent * ((b - a).dot(middle.perp()) / (2.0 * middle.dot(from.normal)))]
        });
        let bulge = corners[0][2].distance(corners[0][0].midpoint(corners[0][1]));
        Some(Section {
            corners: corners.as_flattened().try_into().ok()?,
            arc: (!is_straight).then_some(*self),
            bulge,
            normals: [from.normal, to.normal, middle, tangent, to.normal.perp()],
            margin,
        })
    }
}

impl Section {
    fn boxed(patch: &Patch, center: Vec2) -> Self {
        let points = Vec::from_iter(patch.points().into_iter().map(|it| it - center.extend(0.0)));
        let nearest = ClosestPoint::on_triangle(Vec3::ZERO, [0, 1, 2].map(|at| points[at].with_z(0.0))).point;
        let outwards = nearest.normalize_or(Vec3::X);
        let mut least = max(min_max(points.iter().map(|it| it.dot(outwards))).0, 0.0);
        let most = min_max(points.iter().map(|it| it.truncate().length())).1;
        if let Trim::Bore { center: own, radius } = patch.trim {
            least = min(max(least, radius - own.distance(center)), most);
        }
        let (bottom, top) = min_max(points.iter().map(|it| it.z));
        let [low, high] = [Vec2::new(least, bottom), Vec2::new(most, top)];
        Self {
            corners: [low, high, low.with_x(most), high.with_x(least), low, low],
            normals: [Vec2::X, Vec2::Y, Vec2::X, Vec2::X, Vec2::X],
            margin: Vec2::splat(patch.margin),
            arc: None,
            bulge: 0.0,
        }
    }

    /// By separating axes, while this one goes up by `rise`. It is infinite if they never meet.
    fn first_meeting(&self, fixed: &Self, rise: f64) -> f64 {
        let (mut entry, mut exit, margin) = (0.0, f64::INFINITY, self.margin + fixed.margin);
        for &normal in self.normals.iter().chain(&fixed.normals) {
            let normal = if normal.y < 0.0 { -normal } else { normal };
            let margin = margin.dot(normal.abs());
            let [own, other] =
                [self, fixed].map(|it| min_max(it.corners.iter().map(|corner| corner.dot(normal))));
            let (ahead, behind, speed) =
                (other.0 - own.1 - margin, own.0 - other.1 - margin, rise * normal.y);
            if behind > 0.0 || ahead > speed {
                return f64::INFINITY;
            } else if speed > 0.0 {
                (entry, exit) = (max(entry, ahead / speed), min(exit, -behind / speed));
            }
        }
        if entry > exit { f64::INFINITY } else { entry }
    }
}
