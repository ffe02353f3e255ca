//! Builds the three adaptive layouts: a cell is split until it can be a leaf.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::FieldLayout;
use super::cell::{Cell, MAX_CUTS};
use super::domain::Domain;
use super::features::Features;
use super::listing::Listing;
use super::options::Progress;
use super::piece::{Fit, Piece};
use super::records::{self, MAX_LEVELS, MESH};
use super::tangent::Tangent;
use crate::math::{Plane, Vec3};
use crate::solid::{Solid, nearest};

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
    /// Only a Voronoi field has them.
    features: Option<Features>,
}

/// A cell, and what is known of its parent.
struct Job {
    cell: Cell,
    /// In a Voronoi field, the features that can be nearest, and a lower bound on the distance from the centre.
    candidates: Vec<u32>,
    clearance: f64,
    /// The sign of the distance throughout.
    sign: Option<f64>,
    /// The cut that made it followed a crease, and so need not have made it narrower.
    on_crease: bool,
}

/// The words of one record, and its children.
type Step = (Vec<u32>, Vec<Job>);

impl<'a> Subdivision<'a> {
    pub fn new(solid: Solid<'a>, domain: &'a Domain, layout: FieldLayout, tolerance: f64) -> Self {
        let features = (layout == FieldLayout::Voronoi).then(|| Features::new(solid.surface, domain));
        Self { solid, domain, layout, allowance: domain.allowance(tolerance), features }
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
        let candidates = self.features.as_ref().map_or(Vec::new(), Features::all);
        Job { cell: Cell::cuboid(half), candidates, clearance: 0.0, sign: None, on_crease: false }
    }

    fn step(&self, job: &Job) -> Step {
        self.try_step(job).unwrap_or_else(|| (vec![MESH], Vec::new()))
    }

    /// `None` leaves the cell to the mesh.
    fn try_step(&self, job: &Job) -> Option<Step> {
        let (cell, domain) = (&job.cell, self.domain);
        if self.layout != FieldLayout::Bsp && !domain.meets(cell.center, cell.corners[7].x) {
            return None;
        }
        let (center, radius) = (domain.in_mesh(cell.center), (cell.radius + domain.slack) * domain.scale);
        let continuous = job.sign.is_some() || self.solid.is_continuous(center, radius);
        if let Some(features) = &self.features {
            return self.list(features, job, continuous);
        }
        let (piece, sign) = match continuous {
            true => self.fit(job),
            false if cell.radius <= HOLE_SIZE.max(self.allowance) => return None,
            false => (Err(None), None),
        };
        let crease = match piece {
            Ok(piece) => return Some((records::piece(piece), Vec::new())),
            Err(crease) => crease.filter(|_| !job.on_crease),
        };
        let (plane, cells) = self.split(cell, crease)?;
        let child =
            |cell| Job { cell, candidates: Vec::new(), clearance: 0.0, sign, on_crease: crease.is_some() };
        Some((records::split(plane), cells.into_iter().map(child).collect()))
    }

    /// As [`Fit::piece`], and the sign if it is the same throughout.
    fn fit(&self, job: &Job) -> (Result<Piece, Option<Plane>>, Option<f64>) {
        let (&Self { solid, domain, allowance, .. }, cell) = (self, &job.cell);
        let center = domain.in_mesh(cell.center);
        let (distance, gradient, triangle) = match job.sign {
            Some(sign) => {
                let (foot, triangle) = nearest(solid.surface, center, f64::INFINITY);
                (sign * foot.distance, None, triangle)
            }
            None => {
                let found = solid.signed_distance(center);
                (found.distance, Some(found.gradient), found.triangle)
            }
        };
        let nearest = Tangent::new(solid.surface, domain, triangle, cell.center);
        let central = (distance / domain.scale, gradient.unwrap_or(nearest.slope * distance.signum()));
        let is_free = distance.abs() - solid.face_error() > (cell.radius + 2.0 * domain.slack) * domain.scale;
        let sign = job.sign.or(is_free.then_some(distance.signum()));
        let wants_crease = self.layout == FieldLayout::Bsp && !job.on_crease;
        (Fit { solid, domain, cell, nearest, central, wants_crease, allowance }.piece(sign.is_some()), sign)
    }

    fn list(&self, features: &Features, job: &Job, continuous: bool) -> Option<Step> {
        let (&Self { solid, domain, allowance, .. }, cube) = (self, &job.cell);
        let is_free = continuous && job.clearance > cube.radius;
        let sign = job.sign.or_else(|| is_free.then(|| solid.sign(domain.in_mesh(cube.center))));
        let listing = Listing { solid, domain, features, allowance };
        let candidates = match listing.leaf(cube, &job.candidates, sign, continuous) {
            Ok(record) => return Some((record, Vec::new())),
            Err(candidates) => candidates,
        };
        let child = |(octant, cell)| Job {
            cell,
            candidates: candidates.of_octant(octant),
            clearance: candidates.clearances[octant],
            sign,
            on_crease: false,
        };
        Some((records::split(None), self.split(cube, None)?.1.into_iter().enumerate().map(child).collect()))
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
