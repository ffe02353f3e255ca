//! What a user asks of a build, and whether it fits in memory.

use super::domain::{Domain, TOLERANCE_SHARE};
use super::grid::Grid;
use super::listing::finest_side;
use super::sampling::samples;
use super::subdivide::Subdivision;
use crate::bvh::Layout;
use crate::choice;
use crate::error::{self, Error, Result, check_length};
use crate::mesh::Surface;
use crate::solid::{Solid, SolidMesh};

choice! {
    // The order is that of the numbers in a file.
    /// How a [`Field`](crate::Field) divides space.
    FieldLayout {
        /// Evenly spaced samples, interpolated. It is the largest, and its value is continuous.
        Grid = "grid",
        /// Cubes that each hold a linear piece, small only where the distance bends.
        #[default]
        Octree = "octree",
        /// Linear pieces between planes that follow the distance's creases.
        Bsp = "bsp",
        /// Cubes that each list the triangles that can be nearest in them. It is exact, and the
        /// tolerance is only the size below which cubes are not split.
        Voronoi = "voronoi",
    }
}

/// The memory that a field's cells may take unless its builder says otherwise: 1 GiB.
pub const DEFAULT_FIELD_MEMORY: usize = 1 << 30;

/// The coarsest field of any layout fits in the one, and 32 bits number the words of the other.
const MEMORY_LIMITS: [u64; 2] = [1 << 12, (1 << 34) - 4];

/// Takes the fraction that is done.
pub(crate) type Progress<'a> = &'a (dyn Fn(f64) + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub layout: FieldLayout,
    pub tolerance: f64,
    pub memory_limit: usize,
    pub progress: Progress<'a>,
}

/// A build that has not begun.
pub(super) struct Plan<'a> {
    solid: Solid<'a>,
    /// The surface under a new default tree, if its own could change the cells.
    rebuilt: Option<Surface>,
    pub domain: Domain,
    options: Options<'a>,
    limit: usize,
}

impl<'a> Plan<'a> {
    pub fn new(mesh: &'a SolidMesh, options: Options<'a>) -> Result<Self> {
        check_length("tolerance", options.tolerance)?;
        super::check_size(&mesh.surface, options.layout)?;
        let limit = (options.memory_limit as u64).clamp(MEMORY_LIMITS[0], MEMORY_LIMITS[1]) as usize;
        let has_own_tree = mesh.surface.has_deformed() || mesh.surface.layout != Layout::new();
        let uses_boxes = matches!(options.layout, FieldLayout::Octree | FieldLayout::Bsp);
        let rebuilt = (has_own_tree && uses_boxes).then(|| mesh.surface.rebuilt(Layout::new(), true));
        Ok(Self {
            solid: mesh.prepared(),
            rebuilt,
            domain: Domain::around(&mesh.surface.extent),
            options,
            limit,
        })
    }

    /// The cells, unless they would not fit.
    pub fn words(&self) -> Result<Vec<u32>> {
        let Options { layout, tolerance, progress, .. } = self.options;
        if !self.is_surely_small() {
            let bytes = self.bytes()?;
            if bytes > self.limit as f64 {
                return Err(self.refusal(bytes));
            }
        }
        if layout == FieldLayout::Grid {
            return Ok(samples(&Grid::new(&self.domain, tolerance), self.solid, &self.domain, progress));
        }
        let words = self.subdivision(tolerance).words(self.limit / 4, progress);
        words.ok_or_else(|| self.refusal(self.limit as f64))
    }

    /// The size of the cells: exact for a grid, otherwise an estimate.
    pub fn bytes(&self) -> Result<f64> {
        let (tolerance, finest) = (self.options.tolerance, self.finest_tolerance());
        if tolerance < finest {
            let bytes = self.bytes_at(finest);
            let fits = if self.has_room(bytes) { rounded_up(finest) } else { self.coarser(finest, bytes) };
            return Err(error::tolerance_too_fine(tolerance, fits));
        }
        Ok(self.bytes_at(tolerance))
    }

    fn finest_tolerance(&self) -> f64 {
        self.domain.finest_tolerance(self.options.layout)
    }

    /// Whether an estimate would cost much of what the build does, and all but surely pass.
    fn is_surely_small(&self) -> bool {
        const BYTES_PER_SMALLEST_CUBE: f64 = 64.0;
        let cubes = 2.0 / self.domain.allowance(self.options.tolerance);
        self.options.tolerance >= self.finest_tolerance()
            && self.options.layout != FieldLayout::Grid
            && BYTES_PER_SMALLEST_CUBE * cubes * cubes * cubes <= self.limit as f64
    }

    fn subdivision(&self, tolerance: f64) -> Subdivision<'_> {
        let solid = self.rebuilt.as_ref().map_or(self.solid, |surface| self.solid.on(surface));
        Subdivision::new(solid, &self.domain, self.options.layout, tolerance)
    }

    fn bytes_at(&self, tolerance: f64) -> f64 {
        4.0 * match self.options.layout {
            FieldLayout::Grid => Grid::new(&self.domain, tolerance).samples(),
            _ => self.subdivision(tolerance).estimate(),
        }
    }

    /// The size to aim for. An estimate is given room to be wrong.
    fn target(&self) -> f64 {
        self.limit as f64 * if self.options.layout == FieldLayout::Grid { 1.0 } else { 0.5 }
    }

    fn has_room(&self, bytes: f64) -> bool {
        bytes <= self.target()
    }

    fn refusal(&self, bytes: f64) -> Error {
        let tolerance = self.options.tolerance;
        error::field_too_large(tolerance, bytes, self.limit, self.coarser(tolerance, bytes))
    }

    /// A tolerance that fits. Memory goes as the inverse cube of it in a grid, and else as the square.
    fn coarser(&self, mut tolerance: f64, mut bytes: f64) -> f64 {
        const LEAST_STEP: f64 = 1.05;
        if self.options.layout == FieldLayout::Voronoi {
            let side = finest_side(self.solid.surface.triangles.len());
            tolerance = tolerance.max(side * self.domain.scale / TOLERANCE_SHARE);
        }
        let root = if self.options.layout == FieldLayout::Grid { libm::cbrt } else { libm::sqrt };
        loop {
            tolerance = rounded_up(tolerance * root(bytes / self.target()).max(1.0) * LEAST_STEP);
            bytes = self.bytes_at(tolerance);
            if self.has_room(bytes) || tolerance > 8.0 * self.domain.scale {
                return tolerance;
            }
        }
    }
}

/// A number of two significant digits that is a little larger.
fn rounded_up(number: f64) -> f64 {
    format!("{:.1e}", 1.06 * number).parse().unwrap_or(number)
}
