//! The public signed distance field.

use std::fmt;
use std::sync::Arc;

use super::{Body, Class, Geometry, Mesh, Placed, Shape};
use crate::bvh::in_space_order;
use crate::error::Result;
use crate::math::{Pose, check_point, lower, prefetch};
use crate::sdf::{
    DEFAULT_FIELD_MEMORY, FETCHED_TOGETHER, FIELD_MAGIC, FieldLayout, Options, Sample, Sampler, Sdf, Table,
};
use crate::solid::SharedMesh;

/// The signed distance to a solid mesh, tabulated to a tolerance. It is negative inside.
///
/// A field is a shape too. Cloning is cheap and shares the table.
///
/// ```
/// use styk::{Field, Mesh};
///
/// let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// let field = Field::new(&mesh, 0.02)?;
/// let found = field.lookup([0.2, 0.2, 0.1])?;
/// assert!(found.lower <= -0.1 && -0.1 <= found.upper && found.upper - found.lower <= 0.04);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "SDF", alias = "signed distance field")]
pub struct Field(pub(crate) Arc<Sdf>);

/// What a [`Field`] knows of one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lookup {
    /// The signed distance, to within the field's tolerance.
    pub value: f64,
    /// The unit direction in which the value rises.
    pub gradient: [f64; 3],
    /// The true distance is at least this, all rounding included.
    pub lower: f64,
    /// The true distance is at most this. Near a hole in the mesh the bounds allow either sign.
    pub upper: f64,
}

impl Lookup {
    #[inline]
    fn new(sample: Sample) -> Self {
        let Sample { value, gradient, upper, .. } = sample;
        Self { value, gradient: lower(gradient), lower: sample.lower, upper }
    }
}

impl Field {
    /// The first bytes of a saved field.
    pub const MAGIC: [u8; 8] = FIELD_MAGIC;

    /// The bytes that the cells may take unless [`FieldBuilder::memory_limit`] says otherwise: 1 GiB.
    pub const DEFAULT_MEMORY_LIMIT: usize = DEFAULT_FIELD_MEMORY;

    /// Builds the field of what a mesh encloses, as an octree, on all of rayon's threads.
    ///
    /// A tolerance that needs more than [`Self::DEFAULT_MEMORY_LIMIT`] is refused, with one that fits.
    pub fn new(mesh: &Mesh, tolerance: f64) -> Result<Self> {
        Self::builder(tolerance).build(mesh)
    }

    /// [`Self::new`] with options.
    pub fn builder<'a>(tolerance: f64) -> FieldBuilder<'a> {
        let (layout, memory_limit) = (FieldLayout::default(), Self::DEFAULT_MEMORY_LIMIT);
        FieldBuilder(Options { layout, tolerance, memory_limit, progress: &|_| () })
    }

    /// The distance at any point of the mesh's frame. It fails if the point is out of range.
    #[inline]
    pub fn lookup(&self, point: impl Into<[f64; 3]>) -> Result<Lookup> {
        Ok(Lookup::new(self.sampler().sample(check_point("point", point.into())?)))
    }

    /// [`Self::lookup`] for each point, on all of rayon's threads. It waits less for memory, so it is
    /// faster on one thread too.
    pub fn lookup_batch(&self, points: &[[f64; 3]]) -> Result<Vec<Lookup>> {
        let (sampler, blank) =
            (self.sampler(), Lookup { value: 0.0, gradient: [0.0; 3], lower: 0.0, upper: 0.0 });
        in_space_order(points, blank, |points, order, lookups| {
            for group in order.chunks(FETCHED_TOGETHER) {
                group.iter().for_each(|&at| prefetch(&lookups[at]));
                sampler.table.fetch(std::array::from_fn(|at| points[group[at.min(group.len() - 1)]].into()));
                group.iter().for_each(|&at| lookups[at] = Lookup::new(sampler.sample(points[at].into())));
            }
            Ok(())
        })
    }

    /// The layout, as given.
    pub fn layout(&self) -> FieldLayout {
        self.0.table.layout
    }

    /// The tolerance, as given.
    pub fn tolerance(&self) -> f64 {
        self.0.table.tolerance
    }

    /// The solid mesh that the field was built from.
    pub fn to_mesh(&self) -> Mesh {
        Mesh { shared: SharedMesh::Own(self.0.mesh.clone()), is_solid: true, is_hollow: false }
    }

    /// Whether the mesh has holes. Across them the sign jumps, and lookups are slow and their bounds wide.
    pub fn has_holes(&self) -> bool {
        !self.sampler().solid.is_closed()
    }

    /// The lowest and the highest corner of the box that is tabulated. Outside it the mesh answers.
    pub fn sampled_box(&self) -> [[f64; 3]; 2] {
        self.0.table.sampled_box().map(lower)
    }

    /// The memory that the field holds, its mesh included.
    pub fn memory_bytes(&self) -> usize {
        self.0.mesh.memory_bytes() + self.0.table.memory_bytes()
    }

    /// The field and its mesh in the file format, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.table.to_bytes(&self.0.mesh)
    }

    /// Reads what [`Self::to_bytes`] wrote. It refuses bytes that are cut short, damaged or newer.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Sdf::from_bytes(bytes).map(|sdf| Self(Arc::new(sdf)))
    }

    /// The field at a pose, ready for a query.
    #[inline]
    pub fn at(&self, pose: Pose<3>) -> Body<'_, 3> {
        Body(Placed { class: Class::Sdf(&self.0), pose: pose.isometry() })
    }

    #[inline(always)]
    fn sampler(&self) -> Sampler<'_> {
        self.0.sampler()
    }
}

impl From<Field> for Shape<3> {
    fn from(field: Field) -> Self {
        Self(Geometry::Field(field))
    }
}

impl<'a> From<&'a Field> for Body<'a, 3> {
    #[inline]
    fn from(field: &'a Field) -> Self {
        field.at(Pose::IDENTITY)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({} of {:?} to {})", self.layout(), self.to_mesh(), self.tolerance())
    }
}

/// The options of a [`Field`]'s build.
#[derive(Clone, Copy)]
#[must_use]
pub struct FieldBuilder<'a>(Options<'a>);

impl<'a> FieldBuilder<'a> {
    /// How space is divided. The default is [`FieldLayout::Octree`].
    pub fn layout(self, layout: FieldLayout) -> Self {
        Self(Options { layout, ..self.0 })
    }

    /// The bytes that the cells may take, held to between 4 KiB and 16 GiB. The mesh comes on top.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self(Options { memory_limit: bytes, ..self.0 })
    }

    /// Reports the fraction that is done, from any thread, so not quite in rising order.
    pub fn progress(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self(Options { progress, ..self.0 })
    }

    /// The bytes that the cells would take: exact for a grid, and otherwise from a sample of them.
    pub fn estimate_bytes(self, mesh: &Mesh) -> Result<f64> {
        Table::estimate_bytes(&mesh.shared, self.0)
    }

    /// Builds the field. The result is the same at every thread count.
    pub fn build(self, mesh: &Mesh) -> Result<Field> {
        let table = Table::build(&mesh.shared, self.0)?;
        Ok(Field(Arc::new(Sdf { mesh: Arc::clone(&mesh.shared), table })))
    }
}

impl fmt::Debug for FieldBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldBuilder({} to {} in {} bytes)", self.0.layout, self.0.tolerance, self.0.memory_limit)
    }
}
