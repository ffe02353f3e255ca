//! Builds the three adaptive layouts: a cell is split until it can be a leaf.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::FieldLayout;
use super::candidates::Candidates;
use super::cell::{Cell, MAX_CUTS};
use super::domain::Domain;
use super::features::Features;
use super::listing::Listing;
use super::options::Progress;
use super::piece::Fit;
use super::records::{self, MAX_LEVELS, MESH};
use crate::math::{Plane, Vec3};
use crate::primitive::Triangle;
use crate::solid::Solid;

/// A cell in which the sign may jump is left to the mesh once its radius, or a Voronoi cube's side, is this small.
pub(super) const HOLE_SIZE: f64 = 1.0 / 32.0;

/// The whole build in units of progress. Subtrees of one unit run on one thread.
const UNITS: usize = 4096;

/// How many cells of each level an estimate visits.
const SAMPLE: usize = 2048;

pub(super) struct Subdivision<'a> {
    solid: Solid<'a>,
    domain: &'a Domain,
    layout: FieldLayout,
    allowance: f64,
    /// The candidates: the mesh's triangles or, for a Voronoi field, its features.
    triangles: Vec<Triangle>,
    features: Option<Features>,
}

/// A cell, and what is known of its parent.
struct Job {
    cell: Cell,
    candidates: Arc<[u32]>,
    /// The sign of the distance throughout.
    sign: Option<f64>,
    /// The cut that made it followed a crease, and so need not have made it narrower.
    on_crease: bool,
}

/// The words of one record, and its children.
type Step = (Vec<u32>, Vec<Job>);

impl<'a> Subdivision<'a> {
    pub fn new(solid: Solid<'a>, domain: &'a Domain, layout: FieldLayout, tolerance: f64) -> Self {
        let surface = solid.surface;
        let in_units = |number| Triangle(surface.triangle(number).map(|corner| domain.in_units(corner)));
        let features = (layout == FieldLayout::Voronoi).then(|| Features::new(surface, domain));
        let triangles = match &features {
            Some(features) => features.shapes(),
            None => (0..surface.triangles.len() as u32).map(in_units).collect(),
        };
        Self { solid, domain, layout, allowance: domain.allowance(tolerance), triangles, features }
    }

    /// `None` as soon as there are more than `limit` words.
    pub fn words(&self, limit: usize, progress: Progress) -> Option<Vec<u32>> {
        let run = Run { subdivision: self, limit, words: 0.into(), units: 0.into(), progress };
        run.shared(&self.root(), UNITS)
    }

    /// About how many words there will be, from a weighted sample of each level (Knuth, 1975).
    pub fn estimate(&self) -> f64 {
        let (mut jobs, mut weight, mut words) = (vec![self.root()], 1.0, 0.0);
        while !jobs.is_empty() {
            let steps: Vec<Step> = jobs.par_iter().map(|job| self.step(job)).collect();
            words += weight * steps.iter().map(|(record, _)| record.len()).sum::<usize>() as f64;
            jobs = steps.into_iter().flat_map(|(_, children)| children).collect();
            let count = jobs.len();
            if count > SAMPLE {
                // Multiples of the golden ratio spread evenly over parents and over children.
                let (mut phase, kept) = (0u32, ((SAMPLE as u64) << 32) / count as u64);
                jobs.retain(|_| {
                    phase = phase.wrapping_add(0x9e37_79b9);
                    u64::from(phase) < kept
                });
                weight *= count as f64 / jobs.len() as f64;
            }
        }
        words
    }

    fn root(&self) -> Job {
        let half = if self.layout == FieldLayout::Bsp { self.domain.unit_half() } else { Vec3::ONE };
        let candidates = (0..self.triangles.len() as u32).collect();
        Job { cell: Cell::cuboid(half), candidates, sign: None, on_crease: false }
    }

    fn step(&self, job: &Job) -> Step {
        self.try_step(job).unwrap_or_else(|| (vec![MESH], Vec::new()))
    }

    /// `None` leaves the cell to the mesh.
    fn try_step(&self, job: &Job) -> Option<Step> {
        let (cell, domain) = (&job.cell, self.domain);
        if self.layout != FieldLayout::Bsp && !domain.meets(cell) {
            return None;
        }
        let candidates = Candidates::among(&job.candidates, &self.triangles, cell, domain.slack)?;
        let (center, radius) = (domain.in_mesh(cell.center), (cell.radius + domain.slack) * domain.scale);
        let continuous = job.sign.is_some() || self.solid.is_continuous(center, radius);
        let is_free = continuous && candidates.clearance > cell.radius;
        let sign = job.sign.or_else(|| is_free.then(|| self.solid.sign(center)));
        let leaf = match &self.features {
            Some(features) => self.listing(features).leaf(cell, &candidates, sign, continuous).ok_or(None),
            _ if continuous => self.fit(cell, &candidates).piece(sign).map(records::piece),
            _ if cell.radius <= HOLE_SIZE.max(self.allowance) => return None,
            _ => Err(None),
        };
        let crease = match leaf {
            Ok(record) => return Some((record, Vec::new())),
            Err(crease) => crease.filter(|_| !job.on_crease),
        };
        let (plane, cells) = self.split(cell, crease)?;
        let inherited: [Arc<[u32]>; 8] = match &self.features {
            Some(features) => features.by_octant(candidates.numbers(), cell).map(Arc::from),
            None => {
                let all: Arc<[u32]> = candidates.numbers().collect();
                [(); 8].map(|()| all.clone())
            }
        };
        let child = |(cell, candidates)| Job { cell, candidates, sign, on_crease: crease.is_some() };
        Some((records::split(plane), cells.into_iter().zip(inherited).map(child).collect()))
    }

    fn fit<'f>(&'f self, cell: &'f Cell, candidates: &'f Candidates) -> Fit<'f> {
        let &Self { solid, domain, allowance, .. } = self;
        Fit { solid, domain, triangles: &self.triangles, cell, candidates, allowance }
    }

    fn listing<'f>(&'f self, features: &'f Features) -> Listing<'f> {
        let &Self { solid, domain, allowance, .. } = self;
        Listing { solid, domain, features, shapes: &self.triangles, allowance }
    }

    fn split(&self, cell: &Cell, crease: Option<Plane>) -> Option<(Option<Plane>, Vec<Cell>)> {
        if self.layout != FieldLayout::Bsp {
            return (cell.depth < MAX_LEVELS).then(|| (None, cell.octants()));
        }
        let plane = (cell.depth < MAX_CUTS).then(|| crease.unwrap_or_else(|| cell.bisector()))?;
        // The cells are cut by the plane that a lookup reads back.
        let plane = Plane::from_f32(plane.to_f32());
        Some((Some(plane), cell.halves(plane)?))
    }
}

struct Run<'a> {
    subdivision: &'a Subdivision<'a>,
    limit: usize,
    words: AtomicUsize,
    units: AtomicUsize,
    progress: Progress<'a>,
}

impl Run<'_> {
    fn step(&self, job: &Job) -> Option<Step> {
        let step = self.subdivision.step(job);
        (self.words.fetch_add(step.0.len(), Relaxed) + step.0.len() <= self.limit).then_some(step)
    }

    /// A subtree that stands for so many units of progress, on all threads.
    fn shared(&self, job: &Job, units: usize) -> Option<Vec<u32>> {
        if units == 1 {
            let mut words = Vec::new();
            self.append(job, &mut words)?;
            self.report(units);
            return Some(words);
        }
        let (mut words, children) = self.step(job)?;
        let subtrees = children.par_iter().map(|child| self.shared(child, units / children.len()));
        let subtrees: Vec<Vec<u32>> = subtrees.collect::<Option<_>>()?;
        words.reserve_exact(subtrees.iter().map(Vec::len).sum());
        for (child, subtree) in subtrees.into_iter().enumerate() {
            link(&mut words, 0, child);
            words.extend(subtree);
        }
        if children.is_empty() {
            self.report(units);
        }
        Some(words)
    }

    fn append(&self, job: &Job, words: &mut Vec<u32>) -> Option<()> {
        let (start, (record, children)) = (words.len(), self.step(job)?);
        words.extend(record);
        children.iter().enumerate().try_for_each(|(child, job)| {
            link(words, start, child);
            self.append(job, words)
        })
    }

    fn report(&self, units: usize) {
        (self.progress)((self.units.fetch_add(units, Relaxed) + units) as f64 / UNITS as f64);
    }
}

/// Notes in the split at `start` that a child begins at the end of the words.
fn link(words: &mut [u32], start: usize, child: usize) {
    if child > 0 {
        words[start + child] = (words.len() - start) as u32;
    }
}
