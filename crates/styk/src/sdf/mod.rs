//! Signed distance fields: tables that answer for a solid faster than its tree, with proven bounds.
//!
//! A field is a solid mesh with a table. So it is a shape in every query, and its triangles
//! answer outside the sampled box and where the sign may jump.

mod candidates;
mod cell;
mod corners;
mod domain;
mod features;
mod file;
mod grid;
mod list;
mod listing;
mod options;
mod piece;
mod records;
mod sampling;
mod shortcuts;
mod subdivide;
mod tangent;
mod voronoi;

use std::sync::Arc;

pub use file::FIELD_MAGIC;
pub(crate) use options::Options;
pub use options::{DEFAULT_FIELD_MEMORY, FieldLayout};
pub(crate) use shortcuts::FETCHED_TOGETHER;

use crate::error::{Result, check_count};
use crate::math::simd::vectorized;
use crate::math::{Vec3, max_norm, rounding};
use crate::mesh::Surface;
use crate::solid::{SignedDistance, Solid, SolidMesh};
use corners::Corners;
use domain::Domain;
use grid::Grid;
use list::List;
use options::Plan;
use records::Place;
use shortcuts::Shortcuts;
use voronoi::ListSearch;

/// The signed distance at a point, in the field's own frame.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
    /// A unit vector.
    pub gradient: Vec3,
}

impl Sample {
    #[inline(always)]
    fn new(value: f64, error: f64, gradient: Vec3) -> Self {
        Self { value, lower: value - error, upper: value + error, gradient }
    }
}

pub(crate) struct Table {
    pub layout: FieldLayout,
    pub tolerance: f64,
    domain: Domain,
    /// Those of a Voronoi field end in a [`list::GROUP`] of zeros, which is not saved.
    words: Vec<u32>,
    index: Index,
}

/// What finds a point's words. It is worked out from them, and is not saved.
enum Index {
    Grid(Grid),
    Octree(Shortcuts),
    Bsp,
    Voronoi(Shortcuts, Corners),
}

impl Table {
    pub fn build(mesh: &SolidMesh, options: Options) -> Result<Self> {
        let plan = Plan::new(mesh, options)?;
        Ok(Self::new(mesh, options.layout, options.tolerance, plan.domain, plan.words()?))
    }

    pub fn estimate_bytes(mesh: &SolidMesh, options: Options) -> Result<f64> {
        Plan::new(mesh, options)?.bytes()
    }

    fn new(
        mesh: &SolidMesh,
        layout: FieldLayout,
        tolerance: f64,
        domain: Domain,
        mut words: Vec<u32>,
    ) -> Self {
        let index = match layout {
            FieldLayout::Grid => Index::Grid(Grid::new(&domain, tolerance)),
            FieldLayout::Octree => Index::Octree(Shortcuts::new(&words)),
            FieldLayout::Bsp => Index::Bsp,
            FieldLayout::Voronoi => {
                let corners = Corners::new(mesh, &domain, &mut words);
                words.reserve_exact(list::GROUP);
                words.extend([0; list::GROUP]);
                Index::Voronoi(Shortcuts::new(&words), corners)
            }
        };
        Self { layout, tolerance, domain, words, index }
    }

    /// Brings the cells of these points into the cache.
    pub fn fetch(&self, points: [Vec3; FETCHED_TOGETHER]) {
        if let Index::Octree(shortcuts) | Index::Voronoi(shortcuts, _) = &self.index {
            shortcuts.fetch(&self.words, points.map(|point| Place::of(self.domain.in_units(point))));
        }
    }

    /// The lowest and the highest corner of the sampled box.
    pub fn sampled_box(&self) -> [Vec3; 2] {
        [self.domain.center - self.domain.half, self.domain.center + self.domain.half]
    }

    pub fn memory_bytes(&self) -> usize {
        let index = match &self.index {
            Index::Grid(_) | Index::Bsp => 0,
            Index::Octree(shortcuts) => shortcuts.memory_bytes(),
            Index::Voronoi(shortcuts, corners) => shortcuts.memory_bytes() + corners.memory_bytes(),
        };
        size_of::<Self>() + 4 * self.words.capacity() + index
    }
}

fn check_size(surface: &Surface, layout: FieldLayout) -> Result<()> {
    match layout {
        FieldLayout::Voronoi => {
            check_count("triangles for a Voronoi field", surface.triangles.len(), 0, list::MAX_TRIANGLES)
        }
        _ => Ok(()),
    }
}

/// A solid mesh and its table.
pub(crate) struct Sdf {
    pub mesh: Arc<SolidMesh>,
    pub table: Table,
}

impl Sdf {
    #[inline(always)]
    pub fn sampler(&self) -> Sampler<'_> {
        Sampler { solid: self.mesh.prepared(), table: &self.table }
    }
}

/// A field, ready for lookups.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub solid: Solid<'a>,
    pub table: &'a Table,
}

impl Sampler<'_> {
    #[inline]
    pub fn sample(&self, point: Vec3) -> Sample {
        self.tabulated(point).unwrap_or_else(|| self.exact(point))
    }

    /// The solid's own answer. Within the tolerance of a jump, its bounds allow either sign.
    pub fn exact(&self, point: Vec3) -> Sample {
        let SignedDistance { distance: value, gradient, .. } = self.solid.signed_distance(point);
        let error = rounding(max_norm(point) + self.solid.surface.extent.reach) + self.solid.face_error();
        let sample = Sample::new(value, error, gradient);
        match self.solid.is_continuous(point, self.table.tolerance) {
            true => sample,
            false => Sample { lower: -value.abs() - error, upper: value.abs() + error, ..sample },
        }
    }

    /// A lower bound on the distance in a ball, given the sample at its centre.
    pub fn least_in_ball(&self, center: Vec3, sample: &Sample, radius: f64) -> f64 {
        match self.solid.is_continuous(center, radius) {
            true => sample.lower - radius,
            false => sample.lower.min(-sample.upper) - radius,
        }
    }

    #[inline]
    pub fn tabulated(&self, point: Vec3) -> Option<Sample> {
        let (domain, words) = (&self.table.domain, &self.table.words[..]);
        let unit = domain.contains(point).then(|| domain.in_units(point))?;
        let (value, slope, error) = match &self.table.index {
            Index::Grid(grid) => grid.interpolate(words, unit)?,
            Index::Octree(shortcuts) => records::evaluate(shortcuts.leaf(words, Place::of(unit)), unit)?,
            Index::Bsp => records::evaluate(records::bsp_leaf(words, unit), unit)?,
            Index::Voronoi(shortcuts, corners) => {
                let search = ListSearch { solid: self.solid, domain, corners };
                let place = Place::of(unit);
                let record = shortcuts.leaf(words, place);
                return vectorized!(simd => search.sample(simd, List::read(record, place)?, point, unit));
            }
        };
        let error = (error + 4.0 * domain.slack) * domain.scale + self.solid.face_error();
        Some(Sample::new(value * domain.scale, error, slope.try_normalize()?))
    }
}
