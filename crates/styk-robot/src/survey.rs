//! Which pairs of links never touch, and which always do: what an SRDF lists.
//!
//! Random configurations find the pairs that sometimes touch. For each other pair, branch and bound over the box of
//! the joint limits tries to prove that it never does.

use std::f64::consts::PI;

use rayon::prelude::*;

use crate::error::check_count;
use crate::kinematics::{Drive, Frame, Rigid};
use crate::model::{Prepared, PreparedCollider};
use crate::proxy::Posed;
use crate::{Link, MAX_VALUE, Result, Robot};

/// The work grows with its square.
const MOST_LINKS: usize = 1024;

/// Samples are posed in batches of this many, which all pairs share.
const BATCH: usize = 256;

/// The most tests of a box of joint values in the proof for one pair of links.
const MOST_BOXES: usize = 4000;

/// That of a checker with the default tolerance.
const ACCURACY: f64 = 2.5e-7;

/// A proof is not helped by knowing a gap more closely than this share of the motion that it must exceed.
const PROOF_ACCURACY: f64 = 1.0 / 64.0;

/// How two links stand to each other within the joint limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// They are the neighbours of a joint, and the description lets them touch.
    Adjacent,
    /// They touch in every sample.
    Always,
    /// They are proven never to touch.
    NeverProven,
    /// They touch in no sample, but there is no proof.
    NeverSampled,
    /// They touch in some configurations and not in others, or a joint between them slides without limits.
    Sometimes,
}

/// What [`Robot::survey`] finds for two links that have colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurveyedPair {
    /// Their names, in the description's order.
    pub links: [String; 2],
    /// How they stand to each other.
    pub relation: Relation,
    /// Whether they touch when all values are 0, which may be beyond the limits.
    pub touches_at_zero: bool,
}

impl Robot {
    /// Sorts every pair of links that have colliders, from so many random configurations and then by proof. Neighbours
    /// that the description tests are sorted like any other pair. The result is the same on every run.
    #[doc(alias("SRDF", "allowed collision matrix", "setup assistant"))]
    pub fn survey(&self, samples: usize) -> Result<Vec<SurveyedPair>> {
        let survey = Survey::new(self);
        let links = Vec::from_iter(self.0.colliders.chunk_by(|a, b| a.link == b.link));
        check_count("links with colliders to survey", links.len(), MOST_LINKS)?;
        let pairs = (0..links.len()).flat_map(|a| (a + 1..links.len()).map(move |b| [a, b]));
        let mut pairs = Vec::from_iter(pairs.map(|pair| Pair::new(&self.0, pair.map(|link| links[link]))));
        let samples = samples.max(1);
        for first in (0..samples).step_by(BATCH) {
            let batch = Vec::from_iter((first..samples.min(first + BATCH)).map(|at| survey.sample(at)));
            pairs.par_iter_mut().for_each(|pair| pair.observe(&batch));
        }
        let zero = survey.posed(&vec![0.0; self.variables().len()]);
        let result = |pair: &Pair| SurveyedPair {
            links: pair.links.map(|colliders| self.description().links[colliders[0].link].name.clone()),
            relation: survey.relation(pair),
            touches_at_zero: pair.touches(&zero),
        };
        Ok(pairs.par_iter().with_max_len(1).map(result).collect())
    }
}

/// The frames in one configuration, and a bound on the rounding of a gap.
struct Placed {
    frames: Vec<Rigid>,
    rounding: f64,
}

impl Placed {
    /// `false` is proven, and so is that neither gets in through a hole by nearing the other that much.
    fn are_within(&self, pair: [&PreparedCollider; 2], distance: f64) -> bool {
        let poses = pair.map(|it| self.frames[it.placement.frame] * it.placement.offset);
        let [a, b] = pair.map(|it| it.proxy.sphere());
        let gap = poses[0].apply(a.center).distance(poses[1].apply(b.center)) - a.radius - b.radius;
        let limit = distance + self.rounding;
        gap <= limit && {
            let posed = Posed { proxies: pair.map(|it| &*it.proxy), poses: &poses.map(|pose| pose.pose()) };
            let accuracy = ACCURACY.max(PROOF_ACCURACY * distance);
            let bodies = [0, 1].map(|side| posed.proxies[side].shape().at(posed.poses[side]));
            posed.are_within(limit, accuracy)
                || (distance > 0.0
                    && styk::holes::may_enter(bodies, limit)
                    && posed.hulls_are_within(limit, accuracy))
        }
    }
}

struct Pair<'a> {
    links: [&'a [PreparedCollider]; 2],
    is_adjacent: bool,
    /// The moving frames between each link and the last frame that carries both.
    sides: [Vec<(usize, &'a Frame)>; 2],
    /// Whether they were seen apart, and in contact.
    seen: [bool; 2],
}

impl<'a> Pair<'a> {
    fn new(robot: &'a Prepared, links: [&'a [PreparedCollider]; 2]) -> Self {
        let [a, b] = links.map(|colliders| colliders[0].placement.frame);
        let top = robot.chain.common_ancestor(a, b);
        let side = |frame| robot.chain.upwards(frame, top).filter(|it| it.1.drive != Drive::Fixed).collect();
        let [first, second] = links.map(|colliders| colliders[0].link);
        // MuJoCo tests a body against the floor and the walls of the world that it hangs from.
        let is_adjacent = robot.adjacent.binary_search(&[first, second]).is_ok()
            && (robot.allowed.contains(&[first, second]) || robot.allowed.contains(&[second, first]));
        Self { links, is_adjacent, sides: [side(a), side(b)], seen: [false; 2] }
    }

    fn colliders(&self) -> impl Iterator<Item = [&'a PreparedCollider; 2]> {
        let [first, second] = self.links;
        first.iter().flat_map(move |a| second.iter().map(move |b| [a, b]))
    }

    fn touches(&self, placed: &Placed) -> bool {
        self.colliders().any(|pair| placed.are_within(pair, 0.0))
    }

    fn observe(&mut self, batch: &[Placed]) {
        let is_rigid = self.sides.iter().all(Vec::is_empty);
        for placed in batch {
            if self.is_adjacent || self.seen == [true; 2] || (is_rigid && self.seen != [false; 2]) {
                return;
            }
            self.seen[usize::from(self.touches(placed))] = true;
        }
    }
}

/// For each value of a configuration, its middle and half its range.
#[derive(Clone)]
struct JointBox {
    middle: Vec<f64>,
    half: Vec<f64>,
}

struct Survey<'a> {
    robot: &'a Prepared,
    links: &'a [Link],
    whole: JointBox,
    /// By value, whether its range in `whole` gives all the poses that it can.
    is_covered: Vec<bool>,
}

impl<'a> Survey<'a> {
    fn new(robot: &'a Robot) -> Self {
        let mut is_periodic = vec![true; robot.variables().len()];
        for frame in robot.0.chain.frames.iter().filter(|frame| frame.drive != Drive::Fixed) {
            is_periodic[frame.source.variable] &=
                frame.drive == Drive::Turn && frame.source.multiplier.fract() == 0.0;
        }
        let (mut middle, mut half, mut is_covered) = (Vec::new(), Vec::new(), Vec::new());
        for (variable, is_periodic) in robot.variables().iter().zip(is_periodic) {
            let limits = variable.limits.filter(|&[lower, upper]| {
                lower.abs().max(upper.abs()) <= MAX_VALUE && !(is_periodic && upper - lower > 2.0 * PI)
            });
            let [lower, upper] = limits.unwrap_or([-PI, PI]);
            middle.push(lower.midpoint(upper));
            half.push(0.5 * (upper - lower));
            is_covered.push(limits.is_some() || is_periodic);
        }
        Self {
            robot: &robot.0,
            links: &robot.description().links,
            whole: JointBox { middle, half },
            is_covered,
        }
    }

    fn posed(&self, values: &[f64]) -> Placed {
        let mut frames = Vec::new();
        self.robot.chain.place(|_, frame| frame.value(values), &mut frames);
        Placed { frames, rounding: self.robot.chain.rounding(values, values) }
    }

    /// Links meet most often when joints are at their stops, so a fifth of the values are put there.
    fn sample(&self, number: usize) -> Placed {
        let JointBox { middle, half } = &self.whole;
        let share = |at: usize| (1.25 * uniform((number * middle.len() + at) as u64)).clamp(-1.0, 1.0);
        self.posed(&Vec::from_iter((0..middle.len()).map(|at| middle[at] + half[at] * share(at))))
    }

    fn relation(&self, pair: &Pair) -> Relation {
        let is_covered = pair.sides.iter().flatten().all(|(_, frame)| self.is_covered[frame.source.variable]);
        // What always stands on the world's floor can still meet its walls.
        let has_world = pair.links.iter().any(|it| self.links[it[0].link].is_world);
        match pair.seen {
            _ if pair.is_adjacent => Relation::Adjacent,
            [false, true] if is_covered && !has_world => Relation::Always,
            [true, false] if is_covered => self.prove(pair),
            _ => Relation::Sometimes,
        }
    }

    /// Breadth first, so that a proof that runs out of work has still looked for a contact all over the box.
    fn prove(&self, pair: &Pair) -> Relation {
        let whole = pair.colliders().map(|colliders| (colliders, self.whole.clone()));
        let mut pending = std::collections::VecDeque::from_iter(whole);
        for _ in 0..MOST_BOXES + pending.len() {
            let Some((colliders, mut part)) = pending.pop_front() else { break };
            let placed = self.posed(&part.middle);
            let motions = self.motions(pair, colliders, &part, &placed);
            // The factor covers the rounding of the sum, and of the ends of the box.
            if !placed.are_within(colliders, motions.iter().sum::<f64>() * (1.0 + 1e-9) + placed.rounding) {
                continue;
            }
            let widest = (0..motions.len()).max_by(|&a, &b| motions[a].total_cmp(&motions[b]));
            let Some(widest) = widest.filter(|_| !placed.are_within(colliders, 0.0)) else {
                return Relation::Sometimes;
            };
            part.half[widest] *= 0.5;
            for sign in [-1.0, 1.0] {
                let mut half = part.clone();
                half.middle[widest] += sign * part.half[widest];
                pending.push_back((colliders, half));
            }
        }
        if pending.is_empty() { Relation::NeverProven } else { Relation::NeverSampled }
    }

    /// By value, how much it can narrow the gap from that in the middle of the box.
    ///
    /// Any point of the box is reached by moving one joint at a time, those nearer to the root first. When a joint's
    /// turn comes, all below it are still in the middle, so the collider is as far from its axis as it is there. It
    /// then moves by at most that radius times the angle.
    fn motions(
        &self,
        pair: &Pair,
        colliders: [&PreparedCollider; 2],
        part: &JointBox,
        placed: &Placed,
    ) -> Vec<f64> {
        let mut motions = vec![0.0; part.half.len()];
        for (side, collider) in pair.sides.iter().zip(colliders) {
            let (sphere, placement) = (collider.proxy.sphere(), collider.placement);
            let center = (placed.frames[placement.frame] * placement.offset).apply(sphere.center);
            for &(number, Frame { drive, axis, source, .. }) in side {
                let joint = placed.frames[number];
                let radius = joint.rotate(*axis).cross(center - joint.translation).length() + sphere.radius;
                let lever = if *drive == Drive::Turn { radius + placed.rounding } else { 1.0 };
                motions[source.variable] += lever * source.multiplier.abs() * part.half[source.variable];
            }
        }
        motions
    }
}

/// The number at this place in a fixed random sequence, from −1 to 1 (SplitMix64).
fn uniform(place: u64) -> f64 {
    let mut bits = place.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits ^ (bits >> 31)) as i64 as f64 / i64::MAX as f64
}
