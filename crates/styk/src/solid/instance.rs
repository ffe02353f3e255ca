//! Scaled instances of a mesh. Each is a reference to it until its triangles are asked for, and equal scales are one.
//!
//! A built instance is a mesh like any other, so no query knows of scales, and exact tests stay exact.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use super::SolidMesh;
use crate::bvh::Extent;
use crate::error::Result;
use crate::math::{Aabb, MAX_COORDINATE, Mat3, Vec3, max_norm};
use crate::mesh::check_coordinates;

/// The geometry that the clones of a mesh share. Dereferencing it builds an instance.
#[derive(Clone)]
pub(crate) enum SharedMesh {
    Own(Arc<SolidMesh>),
    Scaled(Arc<Instance>),
}

pub(crate) struct Instance {
    built: OnceLock<Arc<SolidMesh>>,
    /// It is let go once the instance is built.
    source: Mutex<Option<Arc<SolidMesh>>>,
    factors: Vec3,
    /// These two are as they will be in the built mesh.
    extent: Extent,
    is_one_sided: bool,
}

/// What a mesh knows of its instances. A copy is made only to be changed, so it knows none.
#[derive(Default)]
pub(super) struct Instances(Mutex<Option<Box<Register>>>);

impl Clone for Instances {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct Register {
    by_factors: HashMap<[u64; 3], Weak<Instance>>,
    /// The box round the triangles.
    aabb: Aabb,
    /// The largest size of each coordinate, among unused vertices too.
    farthest: Vec3,
}

/// No lock here is held over a half-made change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedMesh {
    pub fn new(mesh: SolidMesh) -> Self {
        Self::Own(Arc::new(mesh))
    }

    /// The mesh under a linear map, which may mirror. Only one that shears is built at once.
    pub fn stretched(&self, matrix: Mat3) -> Result<Self> {
        let factors = Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
        let is_plain = Mat3::from_diagonal(factors) == matrix;
        if let Some(instance) = is_plain.then(|| Instance::of(self, factors)).flatten() {
            return Ok(Self::Scaled(instance));
        }
        let vertices = self.stretched_vertices(matrix);
        check_coordinates(&vertices)?;
        Ok(Self::new(self.with_stretched(vertices, matrix)))
    }

    /// `None` for an instance that nothing has needed yet.
    pub fn if_built(&self) -> Option<&SolidMesh> {
        match self {
            Self::Own(mesh) => Some(mesh),
            Self::Scaled(instance) => instance.built.get().map(|mesh| &**mesh),
        }
    }

    /// It builds nothing.
    pub fn extent(&self) -> &Extent {
        match self {
            Self::Own(mesh) => &mesh.surface.extent,
            Self::Scaled(instance) => &instance.extent,
        }
    }

    /// It builds nothing.
    pub fn is_one_sided(&self) -> bool {
        match self {
            Self::Own(mesh) => mesh.surface.is_one_sided,
            Self::Scaled(instance) => instance.is_one_sided,
        }
    }

    /// The same for all that share the geometry. It builds nothing.
    pub fn address(&self) -> usize {
        match self {
            Self::Own(mesh) => Arc::as_ptr(mesh).addr(),
            Self::Scaled(instance) => Arc::as_ptr(instance).addr(),
        }
    }

    /// It builds nothing.
    pub fn memory_bytes(&self) -> usize {
        self.if_built().map_or(size_of::<Instance>(), SolidMesh::memory_bytes)
    }

    /// The mesh, to change it. Clones and instances keep the old one.
    pub fn make_mut(&mut self) -> &mut SolidMesh {
        if let Self::Scaled(instance) = self {
            *self = Self::Own(instance.built().clone());
        }
        let Self::Own(mesh) = self else { unreachable!("an instance has been replaced") };
        let mesh = Arc::make_mut(mesh);
        mesh.instances = Instances::default();
        mesh
    }
}

impl Deref for SharedMesh {
    type Target = Arc<SolidMesh>;

    #[inline(always)]
    fn deref(&self) -> &Arc<SolidMesh> {
        match self {
            Self::Own(mesh) => mesh,
            Self::Scaled(instance) => instance.built(),
        }
    }
}

impl Instance {
    /// `None` if a vertex would be out of range.
    fn of(source: &Arc<SolidMesh>, factors: Vec3) -> Option<Arc<Self>> {
        let mut register = lock(&source.instances.0);
        let Register { by_factors, aabb, farthest } = &mut **register.get_or_insert_with(|| {
            let (vertices, triangles) = (&source.surface.vertices, &source.surface.triangles);
            let aabb = Aabb::of(triangles.as_flattened().iter().map(|&at| vertices[at as usize].into()));
            let farthest = vertices.iter().fold(Vec3::ZERO, |most, &at| most.max(Vec3::from(at).abs()));
            Box::new(Register { by_factors: HashMap::new(), aabb, farthest })
        });
        let key = factors.to_array().map(f64::to_bits);
        if let Some(known) = by_factors.get(&key).and_then(Weak::upgrade) {
            return Some(known);
        }
        if max_norm(*farthest * factors) > MAX_COORDINATE {
            return None;
        }
        // Rounding keeps the order of products, so this is the box of the scaled vertices.
        let extent = Extent::of([aabb.low, aabb.high].map(|corner| corner * factors + 0.0));
        let (is_one_sided, source) = (source.surface.is_one_sided, Mutex::new(Some(source.clone())));
        let instance = Arc::new(Self { built: OnceLock::new(), source, factors, extent, is_one_sided });
        if by_factors.len() == by_factors.capacity() {
            by_factors.retain(|_, instance| instance.strong_count() > 0);
            by_factors.reserve(by_factors.len());
        }
        by_factors.insert(key, Arc::downgrade(&instance));
        Some(instance)
    }

    /// Other threads wait while it is built, so that never involves rayon.
    #[inline(never)]
    fn built(&self) -> &Arc<SolidMesh> {
        self.built.get_or_init(|| {
            let source = lock(&self.source).take().expect("an instance is built once");
            let matrix = Mat3::from_diagonal(self.factors);
            Arc::new(source.with_stretched(source.stretched_vertices(matrix), matrix))
        })
    }
}

impl SolidMesh {
    fn stretched_vertices(&self, matrix: Mat3) -> Vec<[f64; 3]> {
        self.surface.vertices.iter().map(|&at| (matrix * Vec3::from(at) + 0.0).into()).collect()
    }

    /// The vertices must be valid, and those of [`Self::stretched_vertices`].
    fn with_stretched(&self, vertices: Vec<[f64; 3]>, matrix: Mat3) -> Self {
        let place = |point: [f64; 3]| (matrix * Vec3::from(point) + 0.0).into();
        let runs = self.true_surfaces.iter().map(|(run, surface)| (run.clone(), surface.moved(&place)));
        let surface = self.surface.with_vertices(vertices, mirrors(matrix));
        Self { true_surfaces: runs.collect(), ..Self::new(surface, self.rule) }
    }
}

/// Whether an invertible map turns left into right. Each column is scaled first, so that the determinant cannot underflow.
pub(crate) fn mirrors(matrix: Mat3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis) / max_norm(matrix.col(axis)));
    Mat3::from_cols(x, y, z).determinant() < 0.0
}
