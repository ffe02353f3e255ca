//! Poses of two bodies near first contact.

use std::f64::consts::TAU;

use anyhow::Result;
use fastrand::Rng;
use glam::{DQuat, DVec3};
use protocol::Arrays;

use crate::session::Session;

/// First contact is searched for by cutting its bracket into these numbers of sections in turn. The first
/// cut is fine because a mesh can pass in and out of contact.
const SECTIONS: [usize; 4] = [16, 6, 6, 6];

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

/// Body b coming from afar, straight at a's origin.
#[derive(Clone, Copy)]
pub struct Approach {
    pub a: Pose,
    pub rotation_b: DQuat,
    /// From a towards b.
    pub direction: DVec3,
}

/// Two bodies, each around its origin.
pub struct Scene {
    /// The job, without poses.
    pub shapes: Arrays,
    pub is_planar: bool,
    /// The sum of the bodies' radii.
    pub reach: f64,
}

/// An approach with the offsets just inside and just outside first contact.
pub struct Contact {
    approach: Approach,
    inside: f64,
    outside: f64,
}

impl Approach {
    pub fn random(scene: &Scene, random: &mut Rng) -> Self {
        let mut rotation = || match scene.is_planar {
            true => DQuat::from_rotation_z(TAU * random.f64()),
            false => DQuat::from_array(std::array::from_fn(|_| gaussian(random))).normalize(),
        };
        let position = rotation() * DVec3::X * scene.reach;
        Self {
            a: Pose { position, rotation: rotation() },
            rotation_b: rotation(),
            direction: rotation() * DVec3::X,
        }
    }

    fn at(&self, offset: f64) -> [Pose; 2] {
        [self.a, Pose { position: self.a.position + self.direction * offset, rotation: self.rotation_b }]
    }
}

impl Contact {
    /// The poses `shift` before first contact, or past it if negative, but never past a's origin.
    pub fn shifted(&self, shift: f64) -> [Pose; 2] {
        let offset = if shift < 0.0 { self.inside + shift } else { self.outside + shift };
        self.approach.at(offset.max(self.inside / 8.0))
    }
}

impl Scene {
    pub fn job(&self, poses: &[[Pose; 2]]) -> Arrays {
        let mut rows = Vec::new();
        for Pose { position, rotation } in poses.as_flattened() {
            if self.is_planar {
                rows.extend([position.x, position.y, 2.0 * rotation.z.atan2(rotation.w)]);
            } else {
                rows.extend(position.to_array().into_iter().chain(rotation.to_array()));
            }
        }
        self.shapes.clone().with("poses", rows)
    }

    /// Finds first contact from styk's yes-no answers, which the peers then check on the poses made from it.
    pub fn first_contacts(&self, session: &Session, approaches: Vec<Approach>) -> Result<Vec<Contact>> {
        let start = |approach| Contact { approach, inside: 0.0, outside: self.reach };
        let mut contacts: Vec<_> = approaches.into_iter().map(start).collect();
        for sections in SECTIONS {
            let cut = |contact: &Contact, number: usize| {
                contact.inside + (contact.outside - contact.inside) * number as f64 / sections as f64
            };
            let poses: Vec<_> = contacts
                .iter()
                .flat_map(|contact| {
                    (1..sections).map(move |number| contact.approach.at(cut(contact, number)))
                })
                .collect();
            let hits = session.ask_styk("intersect", &self.job(&poses), poses.len())?;
            for (contact, hits) in contacts.iter_mut().zip(hits.chunks(sections - 1)) {
                let last_hit = hits.iter().rposition(|&hit| hit == 1.0).map_or(0, |place| place + 1);
                (contact.inside, contact.outside) = (cut(contact, last_hit), cut(contact, last_hit + 1));
            }
        }
        Ok(contacts)
    }

    pub fn random_contacts(&self, session: &Session, count: usize) -> Result<Vec<Contact>> {
        let mut random = Rng::with_seed(1);
        self.first_contacts(session, (0..count).map(|_| Approach::random(self, &mut random)).collect())
    }
}

/// Which side of first contact the poses are on.
#[derive(Clone, Copy)]
pub enum Side {
    Apart,
    Overlapping,
    /// Half of each, in random order but one of each in every two, so that a prefix is a fair sample.
    Mixed,
}

/// Poses spread evenly over a band of offsets that reaches `band` from first contact.
pub fn near(contacts: &[Contact], side: Side, band: f64) -> Vec<[Pose; 2]> {
    let mut random = Rng::with_seed(2);
    let mut poses = Vec::new();
    for two in contacts.chunks(2) {
        let signs = match side {
            Side::Apart => [1.0; 2],
            Side::Overlapping => [-1.0; 2],
            Side::Mixed if random.bool() => [1.0, -1.0],
            Side::Mixed => [-1.0, 1.0],
        };
        poses
            .extend(two.iter().zip(signs).map(|(contact, sign)| contact.shifted(sign * band * random.f64())));
    }
    poses
}

pub fn radius(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.length()).fold(0.0, f64::max)
}

pub fn random_direction(random: &mut Rng) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| gaussian(random))).normalize()
}

/// Box and Muller's transform.
pub fn gaussian(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos()
}
