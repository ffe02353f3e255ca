//! One frame's work on the pairs of control points: walk, refine, coarsen, drop, and sample new ones.

use super::contacts::{Contacts, Keys, SurfacePair};
use super::surface::{Point, Projection, Surface};
use crate::math::{Random, Vec3};

/// A pair is refined within its summed reaches, and coarsened beyond this many. Reaches more than
/// double from level to level, so a pair does not go to and fro.
const FAR: f64 = 3.0;

/// A walk towards a vertex goes on to finer levels within this many reaches. It is over 1, as the surface may have stretched.
const NEAR: f64 = 1.5;

/// Triangles are tried where a vertex comes within this share of its reach of the other surface.
const PROBE: f64 = 0.5;

/// A pair sleeps until its points have moved against each other by this share of their gap, or for so many frames.
const WAKING: f64 = 0.33;
const LONGEST_SLEEP: u32 = 8;

/// So many contacts count as one pair: in a region that is lost, and as places to sample near.
const CONTACTS_PER_PAIR: usize = 32;

/// Of a new pair's second point, the nearest of this many draws is taken.
const DRAWS: usize = 3;

/// A walk cannot leave its connected component. So if the other surface has more than this many points on its
/// coarsest level, there are as many draws as points, up to a limit.
const MANY_COMPONENTS: usize = 40;
const MOST_DRAWS: usize = 1024;

/// A control point of the surface `side`, and one of the other.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    side: usize,
    points: [Point; 2],
    /// How far apart the surfaces were there.
    pub gap: f64,
    /// From the first point to the second, when it was last walked, and the frames since.
    offset: Vec3,
    age: u32,
}

impl Tracked {
    fn new(side: usize, points: [Point; 2], gap: f64) -> Self {
        Self { side, points, gap, offset: Vec3::ZERO, age: 0 }
    }
}

pub(super) struct Frame<'a> {
    pub both: SurfacePair<'a>,
    pub contacts: &'a mut Contacts,
    /// The minima that walks have reached. A second walk that ends at one is dropped.
    pub reached: &'a mut Keys,
    pub kept: &'a mut Vec<Tracked>,
    pub random: &'a mut Random,
}

impl<'a> Frame<'a> {
    /// Walks the last frame's pairs, but for those that sleep.
    pub fn advance(&mut self, pairs: &mut Vec<Tracked>) {
        pairs.retain(|&tracked| {
            let leeway = WAKING * (tracked.gap - self.both.thickness);
            let sleeps =
                tracked.age < LONGEST_SLEEP && self.offset(&tracked).distance(tracked.offset) < leeway;
            if sleeps && self.is_first_at(tracked.side, tracked.points) {
                self.kept.push(Tracked { age: tracked.age + 1, ..tracked });
            }
            !sleeps
        });
        pairs.drain(..).for_each(|tracked| self.follow(tracked.side, tracked.points));
    }

    /// Walks a pair to a local minimum of distance, on the levels that suit that distance.
    fn follow(&mut self, side: usize, mut points: [Point; 2]) {
        let surfaces = self.surfaces(side);
        while points[0].level + points[1].level > 0 {
            let Some(minimum) =
                self.walk(surfaces, points).filter(|&minimum| self.is_first_at(side, minimum))
            else {
                return;
            };
            let gap = surfaces[0].place(minimum[0]).distance(surfaces[1].place(minimum[1]));
            if gap > reach(surfaces, minimum) + self.both.thickness {
                return self.keep(Tracked::new(side, minimum, gap));
            }
            points = self.changed(surfaces, minimum, Surface::finer, 1.0).unwrap_or(minimum);
        }
        self.settle(side, points.map(|point| point.number));
    }

    /// Starts a pair at a random vertex.
    pub fn sample(&mut self) {
        let side = self.random.below(2);
        let [own, other] = self.surfaces(side);
        let vertex = Point::finest(self.random.below(own.mesh.levels[0].points.len()) as u32);
        let (level, target) = (other.top(), own.place(vertex));
        let count = other.mesh.levels[level as usize].points.len();
        let draws = if count > MANY_COMPONENTS && !self.both.is_self { count.min(MOST_DRAWS) } else { DRAWS };
        let draws = (0..draws).map(|_| Point { level, number: self.random.below(count) as u32 });
        let distance = |&point: &Point| other.place(point).distance_squared(target);
        if let Some(start) = draws.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.approach(side, [vertex, start]);
        }
    }

    /// Starts a pair near a kept one or a contact, since one minimum of a coarse level can hide many of a fine one.
    pub fn sample_near(&mut self) {
        let contacts = &self.contacts.found.pairs;
        let at = self.random.below(self.kept.len() + contacts.len().div_ceil(CONTACTS_PER_PAIR));
        let tracked = match at.checked_sub(self.kept.len()) {
            None => self.kept[at],
            Some(_) if contacts.is_empty() => return self.sample(),
            Some(_) => {
                let contact = contacts[self.random.below(contacts.len())];
                Tracked::new(0, self.points_at(0, contact), 0.0)
            }
        };
        let (turn, lift) = (self.random.below(2), self.random.below(3) as u32);
        let (side, level) = (tracked.side ^ turn, |at: usize| tracked.points[at].level + lift);
        let [own, other] = self.surfaces(side);
        let mut point = own.on_level(tracked.points[turn], level(turn));
        loop {
            let neighbours = own.neighbours(point);
            point.number = *neighbours.get(self.random.below(neighbours.len() + 1)).unwrap_or(&point.number);
            let Some(finer) = own.finer(point) else { break };
            point = finer;
        }
        self.approach(side, [point, other.on_level(tracked.points[1 - turn], level(1 - turn))]);
    }

    /// Walks from some contacts of a region that is lost, to find it again however it has moved.
    pub fn pursue(&mut self, region: &[[u32; 2]]) {
        for (&contact, side) in region.iter().step_by(CONTACTS_PER_PAIR).zip([0, 1].into_iter().cycle()) {
            self.follow(side, self.points_at(side, contact));
        }
    }

    fn points_at(&self, side: usize, contact: [u32; 2]) -> [Point; 2] {
        [side, 1 - side]
            .map(|side| Point::finest(self.both.surfaces[side].mesh.corners[contact[side] as usize][0]))
    }

    fn offset(&self, &Tracked { side, points: [a, b], .. }: &Tracked) -> Vec3 {
        self.both.surfaces[1 - side].place(b) - self.both.surfaces[side].place(a)
    }

    /// Walks the second point towards a fixed vertex, and refines it while the surface that it represents may be
    /// near.
    fn approach(&mut self, side: usize, [vertex, mut point]: [Point; 2]) {
        let [own, other] = self.surfaces(side);
        let target = own.place(vertex);
        let near = own.control(vertex).reach + self.both.thickness;
        loop {
            // On its own surface the walk keeps clear of the vertex, where every walk would end.
            let fixed = own.on_level(vertex, if self.both.is_self { point.level } else { 0 });
            while let Some(next) =
                other.step(point, target).filter(|&next| !self.are_neighbours([fixed, next]))
            {
                point = next;
            }
            let is_far = other.place(point).distance(target) > NEAR * other.control(point).reach + near;
            let is_blocked = self.both.is_self && other.step(point, target).is_some();
            match other.finer(point) {
                Some(finer) if !is_far || is_blocked => point = finer,
                _ if is_blocked => return,
                _ => {
                    return self.follow(side, [own.on_level(vertex, point.level), point]);
                }
            }
        }
    }

    /// `None` if the points meet on their own surface.
    fn walk(&self, surfaces: [Surface; 2], [mut a, mut b]: [Point; 2]) -> Option<[Point; 2]> {
        while !self.are_neighbours([a, b]) {
            let next_a = surfaces[0].step(a, surfaces[1].place(b));
            a = next_a.unwrap_or(a);
            let next_b = surfaces[1].step(b, surfaces[0].place(a));
            b = next_b.unwrap_or(b);
            if next_a.or(next_b).is_none() {
                return Some([a, b]);
            }
        }
        None
    }

    /// On the finest level a vertex descends on its distance to the other surface's triangles. Between
    /// vertices alone, every two that happen to face each other would be a minimum.
    fn settle(&mut self, side: usize, [vertex, corner]: [u32; 2]) {
        let ([own, other], mut vertex) = (self.surfaces(side), Point::finest(vertex));
        let mut projection = other.projection(other.mesh.one_rings.row(corner)[0], own.place(vertex));
        loop {
            if self.both.is_self && other.mesh.corners[projection.triangle as usize].contains(&vertex.number)
            {
                return;
            }
            let (place, gap) = (own.place(vertex), projection.offset.length_squared());
            let Some((next, advance)) =
                own.best_neighbour(vertex, 0.0, |next| (place - next).dot(projection.offset))
            else {
                break;
            };
            let next_projection = other.projection(projection.triangle, own.place(next));
            let has_crossed = -advance >= gap && next_projection.offset.dot(projection.offset) <= 0.0;
            if has_crossed && self.probe_edge(side, [vertex, next], [projection, next_projection]) {
                return;
            }
            if next_projection.offset.length_squared() >= gap || next_projection.offset.is_nan() {
                break;
            }
            (vertex, projection) = (next, next_projection);
        }
        let (points, gap) = ([vertex, Point::finest(projection.corner)], projection.offset.length());
        let is_near = gap <= PROBE * own.control(vertex).reach + self.both.thickness;
        if !self.are_neighbours(points)
            && self.is_first_at(side, points)
            && !(is_near && self.probe(side, points))
        {
            self.keep(Tracked::new(side, points, gap));
        }
    }

    /// Looks for the contact where an edge passes through the other surface.
    fn probe_edge(&mut self, side: usize, ends: [Point; 2], projections: [Projection; 2]) -> bool {
        let nearer =
            usize::from(projections[1].offset.length_squared() < projections[0].offset.length_squared());
        let points = [ends[nearer], Point::finest(projections[nearer].corner)];
        !self.are_neighbours(points) && self.probe(side, points)
    }

    fn probe(&mut self, side: usize, points: [Point; 2]) -> bool {
        self.contacts.probe(&self.both, [points[side].number, points[1 - side].number])
    }

    /// Keeps a pair for the next frame: coarser if it has parted, and not at all if it cannot be.
    fn keep(&mut self, mut tracked: Tracked) {
        let surfaces = self.surfaces(tracked.side);
        while tracked.gap > FAR * reach(surfaces, tracked.points) + self.both.thickness {
            let Some(points) = self.changed(surfaces, tracked.points, Surface::coarser, -1.0) else { return };
            tracked.points = points;
        }
        self.kept.push(Tracked { offset: self.offset(&tracked), ..tracked });
    }

    /// Changes the level of the point whose reach times `sign` is greater, or else the other's. Points
    /// of one surface stay on one level.
    fn changed(
        &self,
        surfaces: [Surface<'a>; 2],
        [a, b]: [Point; 2],
        change: fn(&Surface<'a>, Point) -> Option<Point>,
        sign: f64,
    ) -> Option<[Point; 2]> {
        let (new_a, new_b) = (change(&surfaces[0], a), change(&surfaces[1], b));
        if self.both.is_self {
            return Some([new_a?, new_b?]);
        }
        let (first, second) = (new_a.map(|a| [a, b]), new_b.map(|b| [a, b]));
        if sign * (surfaces[0].control(a).reach - surfaces[1].control(b).reach) > 0.0 {
            first.or(second)
        } else {
            second.or(first)
        }
    }

    fn is_first_at(&mut self, side: usize, [a, b]: [Point; 2]) -> bool {
        let key = |point: Point| u64::from(point.number) << 3 ^ u64::from(point.level);
        self.reached.insert((key(a) << 32 ^ key(b)) << 1 | (side as u64 & u64::from(!self.both.is_self)))
    }

    #[inline]
    fn are_neighbours(&self, [a, b]: [Point; 2]) -> bool {
        self.both.is_self && (a == b || self.both.surfaces[0].neighbours(a).contains(&b.number))
    }

    fn surfaces(&self, side: usize) -> [Surface<'a>; 2] {
        [self.both.surfaces[side], self.both.surfaces[1 - side]]
    }
}

fn reach(surfaces: [Surface; 2], [a, b]: [Point; 2]) -> f64 {
    surfaces[0].control(a).reach + surfaces[1].control(b).reach
}
