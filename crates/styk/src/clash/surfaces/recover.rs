//! Finds the cylinders, cones, spheres and tori that a mesh's vertices lie on, by region growing.
//!
//! A seed is a strip of facets across the way that the surface bends, which stays on a cylinder even between
//! two fillets; or, for an irregular mesh, a disc of triangles. A torus or a sphere in rings is found as one
//! of its bands, which is a cone and gives the axis.

use std::collections::BTreeMap;

use super::adjacency::{Adjacency, Edge, LARGEST_STEP, NONE};
use super::fit::{guess_ruled, guess_scattered_torus, guess_sphere, guess_torus, mean, plane_normal};
use super::patch::{FLAT, Growth, LARGEST_DIAGONAL, Member, Patch};
use super::revolved::{Profile, Revolved};
use crate::math::{Plane, Vec2, Vec3, max, min};

/// A strip ends once it has turned by this many radians, which makes its fit well conditioned.
const STRIP_TURN: f64 = 0.5;

/// A short strip crosses this many creases, and a long one has at most so many triangles.
const SHORT_STRIP: usize = 5;
const LONGEST_STRIP: usize = 96;

/// The triangles of a disc, and of a torus on trial.
const DISC: usize = 24;
const TRIAL: usize = 80;

/// After so many seeds have failed, the next ones are spread much faster.
const PATIENCE: usize = 32;

/// Neighbours whose areas differ by more than this factor are likely to be on different surfaces.
const LIKE_AREA: f64 = 12.0;

/// The steps round an arc are equal to within this share.
const EVEN: f64 = 0.02;

/// A cone has six unknowns.
const FEWEST_POINTS: usize = 6;

/// The recovered surfaces, and for each triangle the number of its own, or [`NONE`], and how it lies on that.
pub(super) struct Recovered {
    pub surfaces: Vec<Revolved>,
    pub owners: Vec<u32>,
    pub members: Vec<Option<Member>>,
}

impl Recovered {
    /// The distance from a point near a triangle to the surface that this stands for, and the normal there.
    pub fn true_face(&self, mesh: &Adjacency, triangle: u32, point: Vec3) -> (f64, Vec3) {
        let Some(surface) = self.surfaces.get(self.owners[triangle as usize] as usize) else {
            return (0.0, mesh.normal(triangle));
        };
        let at = surface.meridian(point);
        (at.distance * surface.sign, surface.outward(&at))
    }

    /// How far a triangle's edges with other surfaces are from the curves in which the true ones meet. That is
    /// more than either's chord error, unless they meet at a right angle.
    pub fn edge_error(&self, mesh: &Adjacency, triangle: u32) -> f64 {
        /// Surfaces with a smaller sine between them are tangent, and meet in a line or a circle about the axis.
        const TANGENT: f64 = 0.05;
        let corners = mesh.surface.triangle(triangle);
        let error = |(at, &neighbour): (usize, &u32)| {
            self.owners.get(neighbour as usize).filter(|&&owner| owner != self.owners[triangle as usize])?;
            let (from, to) = (corners[at], corners[(at + 1) % 3]);
            let [own, other] = [triangle, neighbour].map(|it| self.true_face(mesh, it, from.midpoint(to)));
            let (sine, offset) = (own.1.cross(other.1).length(), other.1 * own.0 - own.1 * other.0);
            let surface = &self.surfaces[self.owners[triangle as usize] as usize];
            let about_axis =
                (surface.meridian(to).radial - surface.meridian(from).radial).dot(to - from) / 8.0;
            let error = if sine > TANGENT { offset.length() / sine } else { about_axis };
            Some(min(1.1 * error, from.distance(to) / 8.0))
        };
        mesh.neighbours[triangle as usize].iter().enumerate().filter_map(error).fold(0.0, max)
    }
}

/// Vertices within `tolerance` of a surface lie on it.
pub(super) fn recover(mesh: &Adjacency, tolerance: f64) -> Recovered {
    let count = mesh.normals.len();
    let found = Recovered { surfaces: Vec::new(), owners: vec![NONE; count], members: vec![None; count] };
    let mut search = Recovery {
        growth: Growth::new(mesh, tolerance),
        found,
        sizes: Vec::new(),
        flats: Vec::new(),
        arcs: BTreeMap::new(),
    };
    for patch in super::stated::patches(&search.growth, mesh.stated) {
        search.claim(patch);
    }
    // No surface that is found takes a triangle from those.
    search.sizes.fill(usize::MAX);
    let (mut is_tried, mut failures) = (vec![false; count], 0_usize);
    for seed in 0..count as u32 {
        if is_tried[seed as usize] || search.found.owners[seed as usize] != NONE {
            continue;
        }
        let creases = Vec::from_iter(search.growth.creases(seed));
        if creases.is_empty() {
            continue;
        }
        match search.largest_patch(seed, &creases) {
            Some(patch) => {
                search.claim(patch);
                failures /= 2;
            }
            // On a free-form surface every seed fails, so they are taken farther and farther apart.
            None => {
                failures += 1;
                let near =
                    search.disc(seed, (failures / 2 + 6 * failures.saturating_sub(PATIENCE)).min(16 * DISC));
                near.into_iter().for_each(|triangle| is_tried[triangle as usize] = true);
            }
        }
    }
    // These come last, since each sector of a fillet is such an arc too.
    for creases in std::mem::take(&mut search.arcs).into_values() {
        if let Some(patch) = search.short_arc(creases) {
            search.claim(patch);
        }
    }
    for (apex, fan) in (0..).zip(mesh.around.iter()) {
        if let Some(patch) = search.drill_point(apex, fan) {
            search.claim(patch);
        }
    }
    search.claim_displaced();
    for (triangle, size) in search.flats {
        let owner = &mut search.found.owners[triangle as usize];
        if search.sizes.get(*owner as usize).is_some_and(|&other| other < size) {
            (*owner, search.found.members[triangle as usize]) = (NONE, None);
        }
    }
    search.found
}

/// Triangles in a row, across the way that the surface bends.
struct Strip {
    triangles: Vec<u32>,
    /// How many of them make a short strip.
    short: usize,
    /// The creases that it crosses, in their order, each with the triangle that it is an edge of.
    creases: Vec<(u32, Edge)>,
}

struct Recovery<'a> {
    growth: Growth<'a>,
    found: Recovered,
    /// The triangles of each surface, when it was found.
    sizes: Vec<usize>,
    /// The [flats](Patch::flats) of each patch, with its size. No smaller one may have them.
    flats: Vec<(u32, usize)>,
    /// Even creases of strips that fit nothing, by the triangles at the middle one. An arc can be too short for a
    /// strip, which then runs on into the faces beside it.
    arcs: BTreeMap<[u32; 2], [(u32, Edge); 3]>,
}

impl Recovery<'_> {
    fn largest_patch(&mut self, seed: u32, creases: &[Edge]) -> Option<Patch> {
        let mut best = None::<Patch>;
        for crease in creases {
            // A patch that goes on across this edge has nothing more to give in that direction.
            let is_covered = |patch: &Patch| patch.members.iter().any(|it| it.triangle == crease.neighbour);
            if best.as_ref().is_some_and(is_covered) {
                continue;
            }
            let Strip { triangles: strip, short, creases: its_creases } = self.strip(seed, crease);
            let Some(band) =
                self.ruled(&strip).or_else(|| (short < strip.len()).then(|| self.ruled(&strip[..short]))?)
            else {
                let triples = its_creases.windows(3).map(|it| [it[0], it[1], it[2]]);
                let even = triples.filter(|it| are_even(self.growth.mesh, it));
                self.arcs.extend(even.map(|it| ([it[1].0, it[1].1.neighbour], it)));
                continue;
            };
            let torus = self.torus(&band.surface, seed, creases);
            best = [torus, Some(band), best].into_iter().flatten().max_by_key(|patch| patch.members.len());
        }
        best.or_else(|| {
            let disc = Some(self.disc(seed, DISC)).filter(|disc| disc.len() >= DISC / 2)?;
            let points = self.curved_points(&disc)?;
            self.ruled_through(&points, &disc)
                .or_else(|| self.fitted(guess_sphere(&points)?, &points, seed))
                .or_else(|| {
                    // Any smooth surface follows some torus for a few triangles.
                    let patch = self.fitted(guess_scattered_torus(&points)?, &points, seed)?;
                    (patch.members.len() >= TRIAL).then_some(patch)
                })
                .or_else(|| self.small_cap(seed))
        })
    }

    /// The sphere through a triangle and its neighbours, for a cap on which every disc reaches a cut rim. So few
    /// points lie near a sphere on any smooth surface, so the patch must fit far better than it has to.
    fn small_cap(&mut self, seed: u32) -> Option<Patch> {
        let (mesh, tolerance) = (self.growth.mesh, self.growth.tolerance);
        let beside = mesh.smooth_edges(seed, LARGEST_DIAGONAL).map(|edge| edge.neighbour);
        let mut vertices = Vec::from_iter(beside.flat_map(|it| mesh.corners[it as usize]));
        vertices.sort_unstable();
        vertices.dedup();
        vertices.get(FEWEST_POINTS - 1)?;
        let points = Vec::from_iter(vertices.into_iter().map(|it| mesh.place(it)));
        let patch = self.fitted(guess_sphere(&points)?, &points, seed)?;
        let mut whole = patch.members.iter().filter(|it| !it.divides_facet);
        whole.all(|it| it.residual <= tolerance / 4.0).then_some(patch)
    }

    /// A cone that is one fan of triangles with a sharp rim. Its points do not hold a fit's axis to the apex.
    fn drill_point(&self, apex: u32, fan: &[u32]) -> Option<Patch> {
        const FEWEST_SIDES: usize = 13;
        let mesh = self.growth.mesh;
        let is_sector = |&triangle: &u32| {
            mesh.smooth_edges(triangle, LARGEST_STEP).count() == 2
                && self.growth.creases(triangle).count() >= 2
        };
        (fan.len() >= FEWEST_SIDES && fan.iter().all(is_sector)).then_some(())?;
        let origin = mesh.place(apex);
        let rim = fan.iter().flat_map(|&it| mesh.corners[it as usize]).filter(|&it| it != apex);
        let rulings = Vec::from_iter(rim.map(|it| (mesh.place(it) - origin).normalize()));
        let middle = mean(&rulings);
        let normal = plane_normal(&rulings, middle)?;
        let (axis, cosine) = (normal * normal.dot(middle).signum(), normal.dot(middle).abs());
        let profile =
            Profile::Line { normal: Vec2::new(cosine, -(1.0 - cosine * cosine).sqrt()), offset: 0.0 };
        let surface = Revolved { origin, axis, profile, sign: -mesh.normal(fan[0]).dot(axis).signum() };
        let members = fan.iter().map(|&it| self.growth.member(&surface, it)).collect::<Option<Vec<_>>>()?;
        Some(Patch { surface, members, border: Vec::new(), flats: Vec::new() })
    }

    /// A triangle takes the largest patch that it lies on.
    fn claim(&mut self, Patch { surface, members, flats, .. }: Patch) {
        self.flats.extend(flats.into_iter().map(|triangle| (triangle, members.len())));
        let Recovered { surfaces, owners, members: places } = &mut self.found;
        for member in &members {
            let owner = &mut owners[member.triangle as usize];
            if *owner == NONE || self.sizes[*owner as usize] < members.len() {
                (*owner, places[member.triangle as usize]) = (surfaces.len() as u32, Some(*member));
            }
        }
        surfaces.push(surface);
        self.sizes.push(members.len());
    }

    /// Adds the facets round a burr or a dent. Taken as plane, their chords would hide or fake a larger one.
    fn claim_displaced(&mut self) {
        /// In chord errors. Beside a higher burr the chords do not matter.
        const HIGHEST: f64 = 8.0;
        const RINGS: usize = 2;
        let (mesh, Recovered { surfaces, owners, members }) = (self.growth.mesh, &mut self.found);
        for _ in 0..RINGS {
            let joining = |triangle: u32| {
                mesh.smooth_edges(triangle, LARGEST_STEP).find_map(|Edge { neighbour, .. }| {
                    let (owner, beside) =
                        (owners[neighbour as usize], members[neighbour as usize]?.deviation);
                    let member = self.growth.displaced_member(
                        &surfaces[owner as usize],
                        triangle,
                        HIGHEST * beside,
                    )?;
                    (member.is_displaced && member.deviation <= FLAT * beside).then_some((owner, member))
                })
            };
            let free = (0..owners.len() as u32).filter(|&triangle| owners[triangle as usize] == NONE);
            for (owner, member) in Vec::from_iter(free.filter_map(joining)) {
                (owners[member.triangle as usize], members[member.triangle as usize]) = (owner, Some(member));
            }
        }
    }

    /// Walks both ways from the seed, each time across the edge that is most nearly parallel to the last crease.
    fn strip(&mut self, seed: u32, crease: &Edge) -> Strip {
        let (mesh, mut strip) = (self.growth.mesh, vec![seed]);
        let (mut creases, mut short, mut largest) = (Vec::new(), 0, mesh.area(seed));
        let has_turned = |last| mesh.normal(last).distance(mesh.normal(seed)) > STRIP_TURN;
        self.growth.begin_walk(seed);
        for _ in 0..2 {
            creases.reverse();
            let (mut last, mut ruling, mut previous) =
                (seed, crease.vector().normalize(), strip.get(1).copied());
            while strip.len() < LONGEST_STRIP && (creases.len() < SHORT_STRIP || !has_turned(last)) {
                let alignment = |edge: &Edge| edge.vector().dot(ruling).abs() / edge.vector().length();
                let onwards =
                    mesh.smooth_edges(last, LARGEST_STEP).filter(|edge| Some(edge.neighbour) != previous);
                let Some(edge) = onwards.max_by(|a, b| alignment(a).total_cmp(&alignment(b))) else { break };
                let is_crease = mesh.is_bent(last, &edge, self.growth.tolerance);
                if is_crease && mesh.area(edge.neighbour) > LIKE_AREA * largest
                    || !self.growth.is_new(edge.neighbour)
                {
                    break;
                }
                strip.push(edge.neighbour);
                short = if creases.len() < SHORT_STRIP { strip.len() } else { short };
                if is_crease {
                    ruling = edge.vector().normalize();
                    creases.push((last, edge));
                }
                (previous, last, largest) =
                    (Some(last), edge.neighbour, max(largest, mesh.area(edge.neighbour)));
            }
        }
        Strip { triangles: strip, short, creases }
    }

    /// Up to `size` triangles round the seed.
    fn disc(&mut self, seed: u32, size: usize) -> Vec<u32> {
        let (mesh, mut disc, mut done) = (self.growth.mesh, vec![seed], 0);
        self.growth.begin_walk(seed);
        while done < disc.len() && disc.len() < size {
            let area = mesh.area(disc[done]);
            let is_alike = |other: f64| max(area, other) <= LIKE_AREA * min(area, other);
            let neighbours = mesh.smooth_edges(disc[done], LARGEST_DIAGONAL).map(|edge| edge.neighbour);
            disc.extend(neighbours.filter(|&next| is_alike(mesh.area(next)) && self.growth.is_new(next)));
            done += 1;
        }
        disc
    }

    /// `None` if they lie in a plane, as a large enough cylinder does too.
    fn curved_points(&self, triangles: &[u32]) -> Option<Vec<Vec3>> {
        let points = self.growth.true_points(triangles.iter().copied());
        points.get(FEWEST_POINTS - 1)?;
        let middle = mean(&points);
        let (low, high) = Plane::through(middle, plane_normal(&points, middle)?).span(&points);
        (high - low > 4.0 * self.growth.tolerance).then_some(points)
    }

    fn ruled(&mut self, triangles: &[u32]) -> Option<Patch> {
        self.ruled_through(&self.curved_points(triangles)?, triangles)
    }

    /// The surface through three creases at equal steps.
    fn short_arc(&mut self, creases: [(u32, Edge); 3]) -> Option<Patch> {
        let sides = [1, 0, 2].map(|at| [creases[at].0, creases[at].1.neighbour]);
        sides[0].iter().all(|&it| self.found.owners[it as usize] == NONE).then_some(())?;
        self.ruled_through(creases.map(|it| it.1.ends).as_flattened(), sides.as_flattened())
    }

    /// It grows from the first of the triangles.
    fn ruled_through(&mut self, points: &[Vec3], triangles: &[u32]) -> Option<Patch> {
        let normals = Vec::from_iter(triangles.iter().map(|&triangle| self.growth.mesh.normal(triangle)));
        let fit = |is_tapered| self.fitted(guess_ruled(points, &normals, is_tapered)?, points, triangles[0]);
        [false, true].into_iter().find_map(fit)
    }

    /// The torus or sphere of which the seed's band is one, if the bands beside it go on in a circle.
    fn torus(&mut self, band: &Revolved, seed: u32, creases: &[Edge]) -> Option<Patch> {
        let (mesh, tolerance) = (self.growth.mesh, self.growth.tolerance);
        let mut corners = mesh.surface.triangle(seed);
        let along = |point: &Vec3| band.meridian(*point).place.perp_dot(band.meridian(*point).gradient);
        corners.sort_by(|a, b| along(a).total_cmp(&along(b)));
        // The seed is beside one of those bands, and the other half of its quadrilateral beside the other.
        let halves = mesh.smooth_edges(seed, LARGEST_STEP).map(|edge| edge.neighbour);
        let beyond = halves.flat_map(|half| mesh.smooth_edges(half, LARGEST_DIAGONAL));
        let off_band = creases.iter().copied().chain(beyond).filter_map(|edge| {
            mesh.surface.triangle(edge.neighbour).into_iter().find(|&it| band.distance(it).abs() > tolerance)
        });
        Vec::from_iter(off_band).into_iter().find_map(|third| {
            let trial = self.growth.grow(guess_torus(band, [corners[0], corners[2], third])?, seed, TRIAL)?;
            trial.is_overdetermined(&self.growth).then(|| self.grown(trial.surface, seed))?
        })
    }

    fn fitted(&mut self, guess: Revolved, points: &[Vec3], seed: u32) -> Option<Patch> {
        let (surface, residual) = guess.refined(points, self.growth.tolerance / 32.0);
        (residual <= self.growth.tolerance).then(|| self.grown(surface, seed))?
    }

    /// Whether a triangle lies on a sphere or a torus beside it, which has left it out as a flat. Growing that again
    /// from each such triangle would take quadratic time.
    fn is_dropped(&self, triangle: u32) -> bool {
        let (mesh, Recovered { surfaces, owners, .. }) = (self.growth.mesh, &self.found);
        let beside = mesh.corners[triangle as usize].iter().flat_map(|&vertex| mesh.around.row(vertex));
        let mut known = beside.filter_map(|&it| surfaces.get(owners[it as usize] as usize));
        known.any(|surface| !surface.is_ruled() && self.growth.member(surface, triangle).is_some())
    }

    fn grown(&mut self, surface: Revolved, seed: u32) -> Option<Patch> {
        (surface.is_ruled() || !self.is_dropped(seed)).then_some(())?;
        let mut patch = self.growth.grow(surface, seed, usize::MAX)?;
        (!patch.is_band_and_disc(&self.growth)).then_some(())?;
        patch.drop_cuts(&mut self.growth);
        patch.drop_discs(&self.growth);
        patch.members.first()?;
        patch.drop_flats(&self.growth);
        patch.members.extend(self.growth.cut_facets(&patch));
        patch.is_overdetermined(&self.growth).then_some(patch)
    }
}

/// Whether three creases in a row bend alike and are as far apart, as those of an arc are.
fn are_even(mesh: &Adjacency, creases: &[(u32, Edge); 3]) -> bool {
    let are_equal = |a: f64, b: f64| (a - b).abs() <= EVEN * a;
    let [a, b, c] = creases.map(|(own, edge)| mesh.normal(own).distance(mesh.normal(edge.neighbour)));
    let step = |edge: &Edge| (creases[1].1.ends[0] - edge.ends[0]).reject_from(edge.vector()).length();
    are_equal(b, a) && are_equal(b, c) && are_equal(step(&creases[0].1), step(&creases[2].1))
}
