//! The parts of an assembly, with compounds unfolded and meshes solid, and the pairs of pieces that may be close.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::surfaces::{Design, Reading};
use super::touch::{Rounding, Scale};
use crate::error::{self, Error, Result};
use crate::math::{Isometry, MAX_COORDINATE, Pose, Vec3, max, norm};
use crate::scene::Scene;
use crate::shape::{Geometry, Mesh, Placed, Shape};

/// A mesh, a convex shape or a half-space.
pub(super) struct Piece {
    geometry: Geometry,
    pub pose: Isometry,
    /// Only a mesh has one.
    pub design: Option<Arc<Design>>,
    pub part: usize,
}

impl Piece {
    pub fn placed(&self) -> Placed<'_> {
        let class = self.design.as_ref().map_or_else(|| self.geometry.class(), |design| design.mesh.class());
        Placed { class, pose: self.pose }
    }

    /// How far its true surface can be from its facets.
    pub fn deviation(&self) -> f64 {
        self.design.as_ref().map_or(0.0, |design| design.deviation)
    }

    /// As [`Design::bulge`].
    pub fn bulge(&self) -> f64 {
        self.design.as_ref().map_or(0.0, |design| design.bulge)
    }

    pub fn read_as(&self, reading: Reading) -> Self {
        let design = self.design.as_ref().map(|design| design.read_as(reading));
        Self { geometry: self.geometry.clone(), design, ..*self }
    }
}

pub(super) struct Pieces {
    /// In the order of their parts.
    pub all: Vec<Piece>,
    /// One for each part.
    pub scales: Vec<Scale>,
}

/// Two pieces whose boxes are close, and their parts, the lower first.
pub(super) struct Candidate {
    pub parts: [usize; 2],
    pub pieces: [usize; 2],
}

impl Pieces {
    pub fn new(
        parts: &[(Shape, Pose)],
        roundings: &[Rounding],
        is_faceted: bool,
        cancel: &AtomicBool,
    ) -> Result<Self> {
        let rounding = |part: usize| roundings.get(part).copied().unwrap_or(Rounding::SINGLE);
        let (mut all, mut meshes, mut numbers, mut uses) =
            (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
        for (part, (shape, pose)) in parts.iter().enumerate() {
            shape.0.each_piece(&pose.isometry(), &mut |geometry, &pose| {
                uses.push(geometry.mesh().map(|mesh| {
                    *numbers.entry(Arc::as_ptr(&mesh.shared)).or_insert_with(|| {
                        meshes.push((mesh, rounding(part)));
                        meshes.len() - 1
                    })
                }));
                all.push(Piece { geometry: geometry.clone(), pose, design: None, part });
                Ok(())
            })?;
        }
        let prepare = |(mesh, rounding): (Mesh, Rounding)| {
            let own = Rounding::SINGLE.length(mesh.vertices(), mesh.surface().extent.reach);
            let length = rounding.length(mesh.vertices(), mesh.surface().extent.reach);
            let reading = if is_faceted { Reading::Facets } else { Reading::FreeForm };
            (!cancel.load(Ordering::Relaxed)).then(|| (Arc::new(Design::new(mesh, length, reading)), own))
        };
        let designs: Option<Vec<_>> = meshes.into_par_iter().with_max_len(1).map(prepare).collect();
        let designs = designs.ok_or(Error::Cancelled)?;
        let mut lengths = Vec::from_iter((0..parts.len()).map(|part| rounding(part).length(&[], 0.0)));
        for (piece, number) in all.iter_mut().zip(uses) {
            let Some((design, own)) = number.map(|number| &designs[number]) else { continue };
            let unmeasured = if rounding(piece.part) == Rounding::SINGLE { *own } else { 0.0 };
            lengths[piece.part] = max(lengths[piece.part], max(unmeasured, design.crack));
            piece.design = Some(design.clone());
        }
        let scale = |(part, (shape, pose)): (usize, &(Shape, Pose))| {
            let class = shape.0.class();
            let radius = class.bounds().map_or(0.0, |bounds| bounds.half.length() + bounds.radius);
            Scale::new(
                radius,
                class.reach() + norm(pose.isometry().translation),
                rounding(part),
                lengths[part],
            )
        };
        let mut scales = Vec::from_iter(parts.iter().enumerate().map(scale));
        for piece in all.iter().filter(|piece| piece.deviation() > 0.0) {
            scales[piece.part] = scales[piece.part].curved();
        }
        Ok(Self { scales, all })
    }

    pub fn count(&self, part: usize) -> usize {
        self.all.partition_point(|piece| piece.part <= part)
            - self.all.partition_point(|piece| piece.part < part)
    }

    pub fn of(&self, candidate: &Candidate) -> [&Piece; 2] {
        candidate.pieces.map(|piece| &self.all[piece])
    }

    /// It fails on two half-spaces, whose overlap has neither a depth nor a place.
    pub fn check_bounded(&self, pairs: &[Candidate]) -> Result<()> {
        if pairs.iter().any(|pair| self.of(pair).iter().all(|piece| piece.placed().class.bounds().is_none()))
        {
            let needs = "one bounded part in each pair: make all half-spaces one compound";
            return Err(error::wrong_shape("a clash check", needs));
        }
        Ok(())
    }

    /// In order.
    pub fn candidates(
        &self,
        distance: f64,
        accepts: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Candidate>> {
        let mut scene = Scene::new();
        for piece in &self.all {
            let margin = (piece.deviation() + piece.bulge() + self.scales[piece.part].margin())
                .min(MAX_COORDINATE / 4.0);
            let (proxy, center) = match piece.placed().class.bounds() {
                Some(bounds) => (Shape::cuboid(bounds.half + bounds.radius + margin)?, bounds.center),
                None => (Shape(piece.geometry.clone()).with_margin(margin)?, Vec3::ZERO),
            };
            scene
                .insert(proxy, Isometry { translation: piece.pose.apply(center), ..piece.pose }.to_pose())?;
        }
        let all = scene.candidate_pairs(distance)?.into_iter().map(|ids| ids.map(|id| id.index()));
        let all = all.map(|pieces| Candidate { parts: pieces.map(|piece| self.all[piece].part), pieces });
        let mut wanted =
            Vec::from_iter(all.filter(|&Candidate { parts: [a, b], .. }| a != b && accepts(a, b)));
        self.check_bounded(&wanted)?;
        wanted.sort_unstable_by_key(|pair| (pair.parts, pair.pieces));
        Ok(wanted)
    }
}
