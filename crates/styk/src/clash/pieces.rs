//! The parts of an assembly, with compounds unfolded and meshes solid, and the pairs of pieces that may be close.

use crate::error::{self, Result};
use crate::shape::Placed;
use crate::{BodyId, Mesh, Pose, Scene, Shape};

pub(super) struct Pieces {
    scene: Scene,
    /// The part of each piece, in rising order.
    owners: Vec<usize>,
}

/// Two pieces whose boxes are close, and their parts, the lower first.
pub(super) struct Candidate {
    pub parts: [usize; 2],
    pub pieces: [BodyId; 2],
}

impl Pieces {
    pub fn new(parts: &[(Shape, Pose)]) -> Result<Self> {
        let (mut scene, mut owners) = (Scene::new(), Vec::new());
        for (part, (shape, pose)) in parts.iter().enumerate() {
            shape.0.each_piece(&pose.isometry(), &mut |piece, pose| {
                owners.push(part);
                let solid = |mesh| Mesh { is_solid: true, is_hollow: false, ..mesh }.into();
                scene
                    .insert(piece.mesh().map_or_else(|| Shape(piece.clone()), solid), pose.to_pose())
                    .map(drop)
            })?;
        }
        Ok(Self { scene, owners })
    }

    pub fn count(&self, part: usize) -> usize {
        self.owners.partition_point(|&owner| owner <= part)
            - self.owners.partition_point(|&owner| owner < part)
    }

    pub fn of(&self, candidate: &Candidate) -> [Placed<'_>; 2] {
        candidate.pieces.map(|id| self.scene.body(id).expect("no piece is removed").0)
    }

    /// In order. It fails on two half-spaces, whose overlap has neither a depth nor a place.
    pub fn candidates(
        &self,
        distance: f64,
        accepts: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Candidate>> {
        let candidate =
            |pieces: [BodyId; 2]| Candidate { parts: pieces.map(|id| self.owners[id.index()]), pieces };
        let all = self.scene.candidate_pairs(distance)?.into_iter().map(candidate);
        let mut wanted =
            Vec::from_iter(all.filter(|&Candidate { parts: [a, b], .. }| a != b && accepts(a, b)));
        if wanted.iter().any(|pair| self.of(pair).iter().all(|piece| piece.class.bounds().is_none())) {
            let needs = "one bounded part in each pair: make all half-spaces one compound";
            return Err(error::wrong_shape("a clash check", needs));
        }
        wanted.sort_unstable_by_key(|pair| (pair.parts, pair.pieces.map(BodyId::index)));
        Ok(wanted)
    }
}
