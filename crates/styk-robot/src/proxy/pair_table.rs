//! Joint-pair tables: the gap between two pieces that at most two revolute joints separate, over those two angles.
//!
//! Such neighbours are near in every configuration, so bounding spheres never cull them. A joint narrows their gap
//! by at most its change of angle times a lever arm, so the gap at the nearest node of a grid gives a lower bound.
//! Nodes are measured on first use. Each depends on the robot alone, so no answer depends on earlier queries.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use styk_kernel::math::Sphere;

use crate::kinematics::{Chain, Drive, Frame, Rigid, nearest_integer};
use crate::proxy::{LinkProxy, Posed};

/// The nodes in a whole turn of one joint.
const NODES: usize = 64;
const SPACING: f64 = TAU / NODES as f64;

/// Gaps are stored in units, of which this many are what both joints can close between two nodes.
const UNITS_PER_NODE: f64 = 32.0;

/// Angles of more nodes than this are not looked up. Below it they are reduced to within far less than a unit.
const FARTHEST: f64 = 1e9;

/// A time interval that passes more nodes than this is not looked up.
const LONGEST: f64 = 1024.0;

/// Where nothing is proven, a motion is followed in steps of this many nodes.
const SKIP: f64 = 1.0;

/// A proxy, its frame and its pose in that.
pub(crate) type Member<'a> = (&'a Arc<LinkProxy>, usize, Rigid);

pub(crate) struct PairTable {
    proxies: [Arc<LinkProxy>; 2],
    offsets: [Rigid; 2],
    /// The joints from each piece up to their common ancestor. If there is only one, the second is fixed.
    joints: [Joint; 2],
    unit: f64,
    /// A node is 0 until it is measured, and then the gap in units, rounded down, plus 1.
    nodes: Box<[AtomicU8]>,
}

#[derive(Clone, Copy)]
struct Joint {
    number: usize,
    frame: Frame,
    side: usize,
    /// The farthest that the joint moves any point of its piece between two nodes.
    stride: f64,
}

impl PairTable {
    /// `None` unless one or two joints, which turn, are between the pieces.
    pub fn new(chain: &Chain, members: [Member; 2]) -> Option<Self> {
        let [mut a, mut b] = members.map(|(_, frame, _)| frame);
        let mut spheres = members.map(|(proxy, _, offset)| Sphere {
            center: offset.apply(proxy.sphere().center),
            ..proxy.sphere()
        });
        let mut joints = [Joint { number: 0, frame: Frame::fixed(Rigid::IDENTITY), side: 0, stride: 0.0 }; 2];
        let mut free = joints.iter_mut();
        while a != b {
            let (side, lower) = if a > b { (0, &mut a) } else { (1, &mut b) };
            let frame = Some(chain.frames[*lower]).filter(|frame| frame.drive == Drive::Turn)?;
            spheres[side] = frame.range(spheres[side]);
            *free.next()? = Joint { number: *lower, frame, side, stride: spheres[side].radius * SPACING };
            *lower = frame.parent;
        }
        let unit = (joints[0].stride + joints[1].stride) / UNITS_PER_NODE;
        let may_meet = spheres[0].center.distance(spheres[1].center) < spheres[0].radius + spheres[1].radius;
        // One unit is given up to rounding, which it must far exceed.
        (may_meet && unit > 1e-9 * chain.reach).then(|| Self {
            proxies: members.map(|(proxy, ..)| proxy.clone()),
            offsets: members.map(|(.., offset)| offset),
            joints,
            unit,
            nodes: (0..NODES * NODES).map(|_| AtomicU8::new(0)).collect(),
        })
    }

    /// The frames whose values the other methods take, in the robot's own chain.
    pub fn frames(&self) -> [usize; 2] {
        self.joints.map(|joint| joint.number)
    }

    /// A lower bound on the gap. One that is not positive says nothing.
    #[inline]
    pub fn gap(&self, angles: [f64; 2]) -> f64 {
        let [u, v] = [angles[0] * (1.0 / SPACING), angles[1] * (1.0 / SPACING)];
        if u.abs() + v.abs() > FARTHEST {
            return 0.0;
        }
        let (row, column) = (nearest_integer::modulo(u, NODES), nearest_integer::modulo(v, NODES));
        let units = match self.nodes[row * NODES + column].load(Ordering::Relaxed) {
            0 => self.measure([row, column]),
            known => known,
        };
        let loss = |steps: f64, joint: &Joint| nearest_integer::excess(steps).abs() * joint.stride;
        (f64::from(units) - 2.0) * self.unit - loss(u, &self.joints[0]) - loss(v, &self.joints[1])
    }

    /// Gives, in order, the parts of a time interval in which the gap is not proven wider than `margin`.
    /// The angles change at these `rates`.
    pub fn unproven(
        &self,
        angles: impl Fn(f64) -> [f64; 2],
        rates: [f64; 2],
        [start, end]: [f64; 2],
        margin: f64,
        mut report: impl FnMut([f64; 2]),
    ) {
        let [u, v] = rates.map(|rate| rate.abs() / SPACING);
        if (u + v) * (end - start) > LONGEST || u + v > FARTHEST {
            return report([start, end]);
        }
        let speed = u * self.joints[0].stride + v * self.joints[1].stride;
        let (mut time, mut since) = (start, None);
        while time < end {
            let room = self.gap(angles(time)) - margin;
            if room > self.unit * if since.is_some() { 0.5 * UNITS_PER_NODE } else { 2.0 } {
                since.take().into_iter().for_each(|since| report([since, time]));
                time += room / speed;
            } else {
                since.get_or_insert(time);
                time += SKIP / (u + v);
            }
        }
        since.into_iter().for_each(|since| report([since, end]));
    }

    #[cold]
    fn measure(&self, node: [usize; 2]) -> u8 {
        let mut poses = self.offsets;
        for (joint, steps) in self.joints.iter().zip(node) {
            poses[joint.side] = joint.frame.at(steps as f64 * SPACING) * poses[joint.side];
        }
        let posed =
            Posed { proxies: [&self.proxies[0], &self.proxies[1]], poses: &poses.map(|pose| pose.pose()) };
        let most = f64::from(u8::MAX) * self.unit;
        // The distance between outer hulls that overlap is costly and of no use.
        let gap = match posed.hulls_are_within(0.0, self.unit) {
            true => 0.0,
            false => posed.hull_distance(most, self.unit).map_or(most, |gap| gap.lower),
        };
        let units = ((gap / self.unit) as u8).saturating_add(1);
        self.nodes[node[0] * NODES + node[1]].store(units, Ordering::Relaxed);
        units
    }
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, DVec3};
    use styk::Shape;
    use styk_oracle::Rng;

    use super::*;
    use crate::kinematics::{ROOT, Source};

    #[test]
    fn no_gap_is_overstated_at_rest_or_in_motion() {
        let (rng, mut proven) = (&mut Rng::new(3), 0);
        for _ in 0..60 {
            let [first, second, own, other] = [(); 4].map(|()| Rigid {
                rotation: DQuat::from_array(rng.direction::<4>()),
                translation: rng.point::<3>(0.5).into(),
            });
            let (mut chain, parent) = (Chain::default(), rng.pick(&[ROOT, 1]));
            for (parent, origin) in [(ROOT, first), (parent, second)] {
                let axis = DVec3::from(rng.direction::<3>());
                chain.frames.push(Frame::new(parent, origin, Drive::Turn, axis, Source::of(0)));
            }
            let proxy = Arc::new(LinkProxy::new(Shape::hull(rng.points::<3>(6, 0.3)).unwrap()).unwrap());
            let frame = rng.pick(&[ROOT, 1]);
            let Some(table) = PairTable::new(&chain, [(&proxy, frame, own), (&proxy, 2, other)]) else {
                continue;
            };
            let [from, rates] = [(); 2].map(|()| [0.0, rng.between(-9.0, 9.0), rng.between(-9.0, 9.0)]);
            let angles = |time: f64| table.frames().map(|at| from[at] + time * rates[at]);
            let (mut unproven, mut frames) = (Vec::new(), Vec::new());
            table.unproven(angles, table.frames().map(|at| rates[at]), [0.0, 1.0], 0.05, |it| {
                unproven.push(it)
            });
            for time in (0..=300).map(|step| f64::from(step) / 300.0) {
                chain.place(|at, _| from[at] + time * rates[at], &mut frames);
                let [a, b] = [frames[frame] * own, frames[2] * other].map(|it| proxy.shape().at(it.pose()));
                let gap = styk::distance(a, b).distance.max(0.0);
                let is_proven = !unproven.iter().any(|&[start, end]| (start..=end).contains(&time));
                assert!(table.gap(angles(time)) <= gap && (gap > 0.05 || !is_proven));
                proven += usize::from(is_proven);
            }
        }
        assert!(proven > 3000, "{proven}");
    }
}
