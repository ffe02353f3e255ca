//! Whether sheets cross where their flat pieces only touch: at a joint, or along a stretch that they share.
//!
//! They do not if each pair of pieces has a separating plane, such that the planes of the pairs through any one
//! point have a direction in common. Those directions blend into a slight bending that parts the sheets. The planes
//! are chosen from point to point across each patch of contact, so a side once taken is kept. That search can
//! fail at a twisted corner, so a closed sheet has the last word: it is crossed only by what leaves it on both [sides](super::sides).

use std::ops::Range;

use super::probe::{OBLIQUE, Probe, corners, directions, highest, nudges, shifted};
use super::program::{Constraint, Program};
use super::sides::{is_within_side, sides_taken};
use crate::convex::Convex;
use crate::math::{Isometry, Pool, Scratch, Vec3, min, unit};
use crate::shape::{Class, Placed};

/// A patch is started again, from the point that could not be freed, so many times.
const MOST_STARTS: usize = 4;

/// Planes have no direction in common if it takes a longer move than this to get 1 beyond them all.
const LONGEST_MOVE: f64 = 1e5;

/// No more planes than this are added for the pairs through one point.
const MOST_ADDED: usize = 48;

thread_local!(static LISTS: Pool<Lists> = const { Pool::new(Vec::new()) });

/// Two flat pieces that touch.
struct Touch {
    pieces: [(Convex, Isometry); 2],
    /// The normal of their separating plane, once it is chosen.
    plane: Option<Vec3>,
}

impl Touch {
    fn placed(&self) -> [Placed<'_>; 2] {
        self.pieces.each_ref().map(|(convex, pose)| Placed { class: Class::Convex(convex), pose: *pose })
    }
}

#[derive(Default)]
struct Lists {
    touches: Vec<Touch>,
    /// The points of contact, each with a direction that frees a neighbour once one is known.
    spots: Vec<(Vec3, Option<Vec3>)>,
    /// Which touch goes through which spot, sorted as `[spot, touch]` and as `[touch, spot]`.
    by_spot: Vec<[usize; 2]>,
    by_touch: Vec<[usize; 2]>,
    /// The spots of the current patch, and the planes that are tried for the current spot.
    patch: Vec<usize>,
    planes: Vec<Vec3>,
}

pub(super) struct Sheets {
    probe: Probe,
    lists: Scratch<Lists>,
}

impl Sheets {
    pub fn new(probe: Probe) -> Self {
        let mut lists = Scratch::borrow(&LISTS);
        lists.touches.clear();
        lists.spots.clear();
        Self { probe, lists }
    }

    /// Takes in two flat pieces that touch at a point.
    pub fn add(&mut self, [a, b]: [&Placed; 2], point: Vec3) {
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { return };
        let probe = self.probe;
        for (convex, piece, opposite) in [(own, a, b), (other, b, a)] {
            let points = corners(convex).map(|corner| piece.pose.apply(corner));
            let shared = points.filter(|&it| probe.holds(opposite, it, probe.seam));
            self.lists.spots.extend(shared.map(|it| (it, None)));
        }
        self.lists.spots.push((point, None));
        let pieces = [(own.clone(), a.pose), (other.clone(), b.pose)];
        self.lists.touches.push(Touch { pieces, plane: None });
    }

    pub fn cross(mut self, bodies: [&Placed; 2]) -> bool {
        let (probe, lists) = (self.probe, &mut *self.lists);
        lists.link(probe);
        let is_stuck = (0..lists.spots.len()).any(|spot| {
            let mut start = Some((spot, Vec3::X)).filter(|_| lists.spots[spot].1.is_none());
            for _ in 0..MOST_STARTS {
                start = start.and_then(|(spot, guess)| lists.free_patch(probe, spot, guess).err());
            }
            start.is_some()
        });
        is_stuck && !lists.keep_to_their_sides(probe, bodies)
    }
}

impl Lists {
    /// Finds the spots that each touch goes through.
    fn link(&mut self, probe: Probe) {
        let height = |spot: &(Vec3, _)| spot.0.dot(OBLIQUE);
        self.spots.sort_unstable_by(|a, b| height(a).total_cmp(&height(b)));
        self.spots.dedup_by(|a, b| a.0.distance(b.0) <= probe.seam / 4.0);
        self.by_touch.clear();
        for (number, touch) in self.touches.iter().enumerate() {
            let pieces = touch.placed();
            let top = |direction: Vec3| {
                pieces.iter().filter_map(|it| highest(it, direction)).fold(f64::INFINITY, min) + probe.seam
            };
            let [high, low] = [1.0, -1.0].map(|sign| Vec3::from(Vec3::AXES.map(|it| sign * top(it * sign))));
            let [first, end] =
                [-top(-OBLIQUE), top(OBLIQUE)].map(|at| self.spots.partition_point(|it| height(it) < at));
            let is_on = |point: Vec3| {
                point.clamp(low, high.max(low)) == point
                    && pieces.iter().all(|it| probe.holds(it, point, probe.seam))
            };
            self.by_touch.extend((first..end).filter(|&it| is_on(self.spots[it].0)).map(|it| [number, it]));
        }
        self.by_spot.clear();
        self.by_spot.extend(self.by_touch.iter().map(|&[touch, spot]| [spot, touch]));
        self.by_spot.sort_unstable();
    }

    /// Whether one body is closed, and the other leaves it on one side at most.
    fn keep_to_their_sides(&self, probe: Probe, bodies: [&Placed; 2]) -> bool {
        let taken = [0, 1].map(|side| sides_taken(probe, bodies[1 - side], self.beside_spots(probe, side)));
        let is_hidden = |side: usize, inside: bool| {
            self.by_touch.iter().any(|&[touch, spot]| {
                let piece = &self.touches[touch].placed()[1 - side];
                is_within_side(probe, bodies[1 - side], piece, self.spots[spot].0, inside)
            })
        };
        let keeps = |side: usize| taken[side].is_some_and(|it| it == [false; 2] || !is_hidden(side, it[1]));
        !taken.contains(&Some([true; 2])) && (0..2).any(keeps)
    }

    /// Points of one body's pieces, a step from the spots that those go through, and their corners.
    fn beside_spots(&self, probe: Probe, side: usize) -> impl Iterator<Item = Vec3> {
        self.by_touch.iter().flat_map(move |&[touch, spot]| {
            let ((convex, pose), spot) = (&self.touches[touch].pieces[side], self.spots[spot].0);
            let piece = Placed { class: Class::Convex(convex), pose: *pose };
            let along = corners(convex).filter_map(move |it| Some(unit(pose.apply(it) - spot)? * probe.step));
            along
                .chain(nudges(probe.step, probe.planar))
                .filter_map(move |by| probe.nearest(&piece, spot + by))
                // At a grazing angle a step does not lead off the other sheet.
                .chain(corners(convex).map(move |it| pose.apply(it)))
        })
    }

    /// Chooses the planes of all that is linked to a spot. It fails with another spot and guess to start from.
    fn free_patch(&mut self, probe: Probe, start: usize, guess: Vec3) -> Result<(), (usize, Vec3)> {
        self.patch.clear();
        self.patch.push(start);
        self.spots[start].1 = Some(guess);
        let mut next = 0;
        while let Some(&spot) = self.patch.get(next) {
            let (guess, links) = (self.spots[spot].1.unwrap_or(guess), row(&self.by_spot, spot));
            let tilt = if probe.planar { OBLIQUE.with_z(0.0) } else { OBLIQUE } * 0.1;
            // At a sharp corner, the directions that free it are a cone too narrow for the fixed ones.
            let sides = [0, 1].map(|side| self.outwards(probe, links.clone(), side));
            let sides = sides.into_iter().flatten().flat_map(|it| [it, -it]);
            let mut guesses =
                [guess].into_iter().chain(sides).chain(directions(probe.planar).map(|it| it + tilt));
            // Seen from a first answer, the planes leave the most room to the neighbours.
            let found = guesses.find_map(|guess| {
                let first = self.direction(probe, links.clone(), guess)?;
                self.direction(probe, links.clone(), first)
            });
            let Some(direction) = found else {
                self.forget_patch();
                return Err((spot, -guess));
            };
            for (&[_, touch], &plane) in self.by_spot[links].iter().zip(&self.planes) {
                if self.touches[touch].plane.replace(plane).is_none() {
                    for &[_, neighbour] in &self.by_touch[row(&self.by_touch, touch)] {
                        if self.spots[neighbour].1.is_none() {
                            self.spots[neighbour].1 = Some(direction);
                            self.patch.push(neighbour);
                        }
                    }
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// A direction in front of all of one body's pieces through a spot, as they are wound.
    fn outwards(&self, probe: Probe, links: Range<usize>, side: usize) -> Option<Vec3> {
        let mut program = Program::new(1e-3);
        // A plane that is passed over is not kept, so later ones may undo it.
        for &[_, touch] in self.by_spot[links.clone()].iter().cycle().take(4 * links.len()) {
            let (convex, pose) = &self.touches[touch].pieces[side];
            let mut points = corners(convex);
            let (first, second) = (points.next()?, points.next()?);
            let (u, v) = (second - first, points.next().unwrap_or(second) - first);
            let normal = unit(pose.rotate(if probe.planar { (u + v).cross(Vec3::Z) } else { u.cross(v) }))?;
            let plane = Constraint { normal, offset: 1.0, ..Constraint::default() };
            if program.is_violated(&plane) {
                program.add(plane)?;
            }
        }
        unit(program.solution.translation)
    }

    fn forget_patch(&mut self) {
        for &spot in &self.patch {
            self.spots[spot].1 = None;
            for &[_, touch] in &self.by_spot[row(&self.by_spot, spot)] {
                self.touches[touch].plane = None;
            }
        }
    }

    /// A direction beyond the planes of the touches through a spot. Those not yet chosen are as `guess` sees them.
    fn direction(&mut self, probe: Probe, links: Range<usize>, guess: Vec3) -> Option<Vec3> {
        self.planes.clear();
        for &[_, touch] in &self.by_spot[links] {
            let [a, b] = self.touches[touch].placed();
            let seen = || Some(probe.gap(&a, &shifted(&b, guess * probe.step), f64::INFINITY)?.normal);
            self.planes.push(self.touches[touch].plane.or_else(seen)?);
        }
        let mut program = Program::new(1e-3);
        for _ in 0..MOST_ADDED {
            let mut planes =
                self.planes.iter().map(|&normal| Constraint { normal, offset: 1.0, ..Constraint::default() });
            let Some(plane) = planes.find(|it| program.is_violated(it)) else {
                return unit(program.solution.translation).or(Some(guess));
            };
            program.add(plane).filter(|()| program.solution.length() <= LONGEST_MOVE)?;
        }
        None
    }
}

/// Where the links that begin with a number are in a sorted list.
fn row(links: &[[usize; 2]], number: usize) -> Range<usize> {
    links.partition_point(|it| it[0] < number)..links.partition_point(|it| it[0] <= number)
}
