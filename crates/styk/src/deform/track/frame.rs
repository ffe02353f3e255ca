//! One frame's work on the pairs of control points: walk, refine, coarsen, drop, and sow new ones.

use super::contacts::{Contacts, Keys, Scene};
use super::sheet::{Foot, Point, Sheet};
use crate::math::Random;

/// A pair is refined within its summed reaches, and coarsened beyond this many. Reaches more than
/// double from level to level, so a pair does not go to and fro.
const FAR: f64 = 3.0;

/// A walk towards a vertex goes on to finer levels within this many reaches. It is over 1, as the surface may have stretched.
const NEAR: f64 = 1.5;

/// Triangles are tried where a vertex comes within this share of its reach of the other surface.
const PROBE: f64 = 0.5;

/// One contact in this many becomes a pair for the next frame.
const CONTACTS_PER_PAIR: usize = 32;

/// Of a new pair's second point, the nearest of this many draws is taken.
const DRAWS: usize = 3;

/// No walk leads from piece to piece. So where another surface keeps more than this many points on its
/// coarsest level, it gets a draw for each, up to a limit.
const MANY_PIECES: usize = 40;
const MOST_DRAWS: usize = 1024;

/// A control point of the surface `side`, and one of the other.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    side: usize,
    points: [Point; 2],
    /// How far apart the surfaces were there.
    pub gap: f64,
}

pub(super) struct Frame<'a> {
    pub scene: Scene<'a>,
    pub contacts: &'a mut Contacts,
    /// The minima that walks have reached. A second walk that ends at one is dropped.
    pub reached: &'a mut Keys,
    pub kept: &'a mut Vec<Tracked>,
    pub random: &'a mut Random,
}

impl<'a> Frame<'a> {
    /// Walks a pair to a local minimum of distance, on the levels that suit that distance.
    pub fn follow(&mut self, Tracked { side, mut points, .. }: Tracked) {
        let sheets = self.sheets(side);
        while points[0].level + points[1].level > 0 {
            let Some(minimum) = self.walk(sheets, points).filter(|&minimum| self.is_first_at(side, minimum))
            else {
                return;
            };
            let gap = sheets[0].place(minimum[0]).distance(sheets[1].place(minimum[1]));
            if gap > reach(sheets, minimum) + self.scene.thickness {
                return self.keep(Tracked { side, points: minimum, gap });
            }
            points = self.changed(sheets, minimum, Sheet::finer, 1.0).unwrap_or(minimum);
        }
        self.settle(side, points.map(|point| point.number));
    }

    /// A new pair anywhere.
    pub fn sow(&mut self) {
        let side = self.random.below(2);
        let [own, other] = self.sheets(side);
        let vertex = Point::finest(self.random.below(own.net.levels[0].points.len()) as u32);
        let (level, target) = (other.top(), own.place(vertex));
        let count = other.net.levels[level as usize].points.len();
        let draws = if count > MANY_PIECES && !self.scene.is_own { count.min(MOST_DRAWS) } else { DRAWS };
        let draws = (0..draws).map(|_| Point { level, number: self.random.below(count) as u32 });
        let distance = |&point: &Point| other.place(point).distance_squared(target);
        if let Some(start) = draws.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.home_in(side, [vertex, start]);
        }
    }

    /// A new pair some way from a tracked one, since one minimum of a coarse level can hide many of a fine one.
    pub fn sow_near(&mut self, tracked: Tracked) {
        let (turn, lift) = (self.random.below(2), self.random.below(3) as u32);
        let (side, level) = (tracked.side ^ turn, |at: usize| tracked.points[at].level + lift);
        let [own, other] = self.sheets(side);
        let mut point = own.on_level(tracked.points[turn], level(turn));
        loop {
            let neighbours = own.neighbours(point);
            point.number = *neighbours.get(self.random.below(neighbours.len() + 1)).unwrap_or(&point.number);
            let Some(finer) = own.finer(point) else { break };
            point = finer;
        }
        self.home_in(side, [point, other.on_level(tracked.points[1 - turn], level(1 - turn))]);
    }

    /// Keeps some of each region's contacts as pairs, to find it again however it moves.
    pub fn keep_contacts(&mut self) {
        let Contacts { found, regions, .. } = &*self.contacts;
        for (at, &start) in regions.iter().enumerate() {
            let region = &found[start..regions.get(at + 1).copied().unwrap_or(found.len())];
            for (pair, side) in region.iter().step_by(CONTACTS_PER_PAIR).zip([0, 1].into_iter().cycle()) {
                let points = [side, 1 - side]
                    .map(|side| Point::finest(self.scene.sheets[side].net.corners[pair[side] as usize][0]));
                self.kept.push(Tracked { side, points, gap: 0.0 });
            }
        }
    }

    /// Brings the second point towards a vertex that stays put, for as long as it may stand for something near.
    fn home_in(&mut self, side: usize, [vertex, mut point]: [Point; 2]) {
        let [own, other] = self.sheets(side);
        let target = own.place(vertex);
        let near = own.control(vertex).reach + self.scene.thickness;
        loop {
            // On its own surface the walk keeps clear of the vertex, where every walk would end.
            let home = own.on_level(vertex, if self.scene.is_own { point.level } else { 0 });
            while let Some(next) =
                other.step(point, target).filter(|&next| !self.are_neighbours([home, next]))
            {
                point = next;
            }
            let is_far = other.place(point).distance(target) > NEAR * other.control(point).reach + near;
            let is_blocked = self.scene.is_own && other.step(point, target).is_some();
            match other.finer(point) {
                Some(finer) if !is_far || is_blocked => point = finer,
                _ if is_blocked => return,
                _ => {
                    return self.follow(Tracked {
                        side,
                        points: [own.on_level(vertex, point.level), point],
                        gap: 0.0,
                    });
                }
            }
        }
    }

    /// `None` if the points meet on their own surface.
    fn walk(&self, sheets: [Sheet; 2], [mut a, mut b]: [Point; 2]) -> Option<[Point; 2]> {
        while !self.are_neighbours([a, b]) {
            let next_a = sheets[0].step(a, sheets[1].place(b));
            a = next_a.unwrap_or(a);
            let next_b = sheets[1].step(b, sheets[0].place(a));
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
        let ([own, other], mut vertex) = (self.sheets(side), Point::finest(vertex));
        let mut foot = other.foot(other.net.fans.row(corner)[0], own.place(vertex));
        loop {
            if self.scene.is_own && other.net.corners[foot.triangle as usize].contains(&vertex.number) {
                return;
            }
            let (place, gap) = (own.place(vertex), foot.offset.length_squared());
            let Some((next, advance)) =
                own.best_neighbour(vertex, 0.0, |next| (place - next).dot(foot.offset))
            else {
                break;
            };
            let next_foot = other.foot(foot.triangle, own.place(next));
            let has_crossed = -advance >= gap && next_foot.offset.dot(foot.offset) <= 0.0;
            if has_crossed && self.probe_edge(side, [vertex, next], [foot, next_foot]) {
                return;
            }
            if next_foot.offset.length_squared() >= gap || next_foot.offset.is_nan() {
                break;
            }
            (vertex, foot) = (next, next_foot);
        }
        let (points, gap) = ([vertex, Point::finest(foot.corner)], foot.offset.length());
        let is_near = gap <= PROBE * own.control(vertex).reach + self.scene.thickness;
        if !self.are_neighbours(points)
            && self.is_first_at(side, points)
            && !(is_near && self.probe(side, points))
        {
            self.keep(Tracked { side, points, gap });
        }
    }

    /// Looks for the contact where an edge passes through the other surface.
    fn probe_edge(&mut self, side: usize, ends: [Point; 2], feet: [Foot; 2]) -> bool {
        let nearer = usize::from(feet[1].offset.length_squared() < feet[0].offset.length_squared());
        let points = [ends[nearer], Point::finest(feet[nearer].corner)];
        !self.are_neighbours(points) && self.probe(side, points)
    }

    fn probe(&mut self, side: usize, points: [Point; 2]) -> bool {
        self.contacts.probe(&self.scene, [points[side].number, points[1 - side].number])
    }

    /// Keeps a pair for the next frame: coarser if it has parted, and not at all if it cannot be.
    fn keep(&mut self, mut tracked: Tracked) {
        let sheets = self.sheets(tracked.side);
        while tracked.gap > FAR * reach(sheets, tracked.points) + self.scene.thickness {
            let Some(points) = self.changed(sheets, tracked.points, Sheet::coarser, -1.0) else { return };
            tracked.points = points;
        }
        self.kept.push(tracked);
    }

    /// Changes the level of the point whose reach times `sign` is greater, or else the other's. Points
    /// of one surface stay on one level.
    fn changed(
        &self,
        sheets: [Sheet<'a>; 2],
        [a, b]: [Point; 2],
        change: fn(&Sheet<'a>, Point) -> Option<Point>,
        sign: f64,
    ) -> Option<[Point; 2]> {
        let (new_a, new_b) = (change(&sheets[0], a), change(&sheets[1], b));
        if self.scene.is_own {
            return Some([new_a?, new_b?]);
        }
        let (first, second) = (new_a.map(|a| [a, b]), new_b.map(|b| [a, b]));
        if sign * (sheets[0].control(a).reach - sheets[1].control(b).reach) > 0.0 {
            first.or(second)
        } else {
            second.or(first)
        }
    }

    fn is_first_at(&mut self, side: usize, [a, b]: [Point; 2]) -> bool {
        let key = |point: Point| u64::from(point.number) << 3 ^ u64::from(point.level);
        self.reached.insert((key(a) << 32 ^ key(b)) << 1 | (side as u64 & u64::from(!self.scene.is_own)))
    }

    #[inline]
    fn are_neighbours(&self, [a, b]: [Point; 2]) -> bool {
        self.scene.is_own && (a == b || self.scene.sheets[0].neighbours(a).contains(&b.number))
    }

    fn sheets(&self, side: usize) -> [Sheet<'a>; 2] {
        [self.scene.sheets[side], self.scene.sheets[1 - side]]
    }
}

fn reach(sheets: [Sheet; 2], [a, b]: [Point; 2]) -> f64 {
    sheets[0].control(a).reach + sheets[1].control(b).reach
}
