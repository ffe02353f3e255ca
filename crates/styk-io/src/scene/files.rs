//! Reads each mesh file, and builds each tree, hull and field over it, once in a run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use styk::{Field, FieldLayout, Layout, Mesh, Shape};
use styk_robot::Robot;

use super::{FieldOptions, holes_warning, mesh};
use crate::json::{Entries, Error, Key, Result};
use crate::{MeshData, Urdf};

/// A run that sweeps through scales or layouts would otherwise keep a tree for every line. The trees of one
/// file are dropped together once they hold this many triangles, but a few are always kept.
const KEPT_TRIANGLES: usize = 4 << 20;
const FEWEST_KEPT_SCALES: usize = 8;
const MOST_KEPT_SCALES: usize = 4096;

/// A run that sweeps through tolerances drops its fields together once there are this many.
const KEPT_FIELDS: usize = 64;

/// The files that bodies name. Each is read once, and its trees, hull and fields are built once.
///
/// Share it between plain threads only. A rayon worker that waits for a parallel build steals other jobs, and
/// one of those could wait for that same build.
#[derive(Debug)]
pub struct Files {
    folder: PathBuf,
    /// Spares a query the system calls that resolve its paths.
    by_spelling: Cache<PathBuf, Loaded>,
    /// By resolved path, and by the extension as spelled, since that picks the format.
    by_identity: Cache<(PathBuf, Option<OsString>), Loaded>,
    /// By the path and the options as spelled.
    fields: Cache<(PathBuf, Option<FieldLayout>, Option<u64>), Result<Field>>,
    saved_fields: Cache<PathBuf, crate::Result<Field>>,
    robots: Cache<Urdf, Result<Robot>>,
    warnings: Mutex<Vec<String>>,
}

type Loaded = crate::Result<Arc<File>>;

#[derive(Debug)]
struct File {
    data: MeshData,
    hull: OnceLock<Result<Shape<3>>>,
    by_options: Cache<(FieldLayout, u64), Result<Field>>,
    by_scale: Cache<([u64; 3], Layout, bool), Result<Mesh>>,
}

impl Files {
    /// Relative paths start from `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            by_spelling: Cache::new(usize::MAX),
            by_identity: Cache::new(usize::MAX),
            fields: Cache::new(KEPT_FIELDS),
            saved_fields: Cache::new(usize::MAX),
            robots: Cache::new(usize::MAX),
            warnings: Mutex::default(),
        }
    }

    /// What has been found odd since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn mesh(&self, path: &Path, scale: [f64; 3], layout: Layout, solid: bool) -> Result<Mesh> {
        let file = self.file(path)?;
        let build = || Ok(mesh::scaled(&file.data, scale, layout, solid)?);
        file.by_scale.get((scale.map(f64::to_bits), layout, solid), build)
    }

    /// The unit of a mesh file's vertices, if it states one.
    pub(super) fn metres_per_unit(&self, path: &Path) -> Option<f64> {
        self.file(path).ok()?.data.metres_per_unit
    }

    /// The convex hull of the file's faces: vertices that no face uses are no part of the model.
    pub(super) fn hull(&self, path: &Path) -> Result<Shape<3>> {
        let file = self.file(path)?;
        file.hull.get_or_init(|| Shape::hull(used_vertices(&file.data)).map_err(Error::new)).clone()
    }

    /// A saved field, or that of a mesh file.
    pub(super) fn field(&self, path: &Path, options: FieldOptions) -> Result<Field> {
        let key = (path.to_owned(), options.layout, options.tolerance.map(f64::to_bits));
        self.fields.get(key, || match crate::is_field_file(self.folder.join(path)) {
            true => options.check_unused().and_then(|()| self.saved_field(self.folder.join(path))),
            false => {
                let mesh = self.mesh(path, [1.0; 3], Layout::new(), true)?;
                let (layout, tolerance) = options.resolve(&mesh);
                let build = || {
                    let field = Field::builder(tolerance).layout(layout).build(&mesh)?;
                    self.warnings
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .extend(holes_warning(&field, path));
                    Ok(field)
                };
                self.file(path)?.by_options.get((layout, tolerance.to_bits()), build)
            }
        })
    }

    /// A robot's files, as a query names them. In place of a path there may be the file's text.
    pub fn robot_files(&self, robot: &str, srdf: Option<&str>, packages: &[PathBuf]) -> Urdf {
        let is_text = |text: &str| text.trim_start().starts_with('<');
        let files = match is_text(robot) {
            true => Urdf::from_text(robot, &self.folder),
            false => Urdf::new(self.folder.join(robot)),
        };
        let files = match srdf {
            Some(text) if is_text(text) => files.srdf_text(text),
            Some(path) => files.srdf(self.folder.join(path)),
            None => files,
        };
        packages.iter().fold(files, |files, folder| files.package_path(self.folder.join(folder)))
    }

    /// The robot of these files, read with the keys `xacro_args`, `collada_unit`, `gltf_up` and `lock`.
    pub fn robot(
        &self,
        mut files: Urdf,
        xacro_args: &Key<Entries<String>>,
        [collada_unit, gltf_up]: [&Key<String>; 2],
        lock: &Key<Entries<f64>>,
    ) -> Result<Robot> {
        for (name, value) in xacro_args.value.iter().flat_map(|all| &all.entries) {
            files = files.xacro_arg(name, value);
        }
        if let Some(unit) = collada_unit.optional(|name| Ok(name.parse()?))? {
            files = files.collada_unit(unit);
        }
        if let Some(up) = gltf_up.optional(|name| Ok(name.parse()?))? {
            files = files.gltf_up(up);
        }
        for (joint, value) in lock.value.iter().flat_map(|all| &all.entries) {
            files = files.lock(joint, *value);
        }
        self.robots.get(files.clone(), || files.load().map_err(Error::new))
    }

    /// The file that a query or a scene means by this path.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.folder.join(path)
    }

    fn saved_field(&self, path: PathBuf) -> Result<Field> {
        let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
        self.saved_fields.get(resolved, || crate::load_field(&path)).map_err(|error| as_spelled(error, path))
    }

    fn file(&self, path: &Path) -> Result<Arc<File>> {
        let path = self.folder.join(path);
        let loaded = self.by_spelling.get(path.clone(), || {
            let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
            self.by_identity.get((resolved, path.extension().map(ToOwned::to_owned)), || load(&path))
        });
        loaded.map_err(|error| as_spelled(error, path))
    }
}

/// Which spelling came first depends on the threads, and the message must not.
fn as_spelled(mut error: crate::Error, path: PathBuf) -> Error {
    error.path = path;
    Error::new(error)
}

fn load(path: &Path) -> Loaded {
    let data = crate::read_mesh(path)?;
    let scales = (KEPT_TRIANGLES / data.triangles.len()).clamp(FEWEST_KEPT_SCALES, MOST_KEPT_SCALES);
    Ok(Arc::new(File {
        data,
        hull: OnceLock::new(),
        by_options: Cache::new(KEPT_FIELDS),
        by_scale: Cache::new(scales),
    }))
}

fn used_vertices(data: &MeshData) -> impl Iterator<Item = [f64; 3]> {
    let mut is_used = vec![false; data.vertices.len()];
    for &corner in data.triangles.as_flattened() {
        is_used[corner as usize] = true;
    }
    data.vertices.iter().zip(is_used).filter_map(|(&vertex, is_used)| is_used.then_some(vertex))
}

/// Values made on first need. It starts afresh when it would exceed its capacity.
#[derive(Debug)]
struct Cache<K, V> {
    slots: Mutex<HashMap<K, Arc<OnceLock<V>>>>,
    capacity: usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    fn new(capacity: usize) -> Self {
        Self { slots: Mutex::default(), capacity }
    }

    /// Waits if another thread is making the value.
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() == self.capacity && !slots.contains_key(&key) {
            slots.clear();
        }
        let slot = Arc::clone(slots.entry(key).or_default());
        drop(slots);
        slot.get_or_init(make).clone()
    }
}
