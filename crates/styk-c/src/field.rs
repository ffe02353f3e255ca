//! Signed distance fields, which are shapes too.

use styk::{Field, Lookup};

use crate::input::{check_reserved, numbers, triples};
use crate::output::{batch, handle, one};
use crate::shape::{Stored, styk_shape};
use crate::status::{Error, Result, styk_status, warn};

/// The options of a field's build.
#[repr(C)]
pub struct styk_field_options {
    /// The bytes that the cells may take. The default is 1 GiB.
    pub memory_limit: usize,
    pub reserved: [u64; 4],
}

/// What a field knows of a point. After an error, the three lengths are minus infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_lookup {
    /// The signed distance, to within the field's tolerance. It is negative inside.
    pub value: f64,
    /// The true distance is at least this, all rounding included.
    pub lower: f64,
    /// The true distance is at most this.
    pub upper: f64,
    /// The unit direction in which the value rises.
    pub gradient: [f64; 3],
    pub reserved: [u64; 2],
}

impl styk_lookup {
    const FAILED: Self = Self {
        value: f64::NEG_INFINITY,
        lower: f64::NEG_INFINITY,
        upper: f64::NEG_INFINITY,
        gradient: [0.0; 3],
        reserved: [0; 2],
    };

    #[inline(always)]
    fn of(Lookup { value, lower, upper, gradient, .. }: Lookup) -> Self {
        Self { value, lower, upper, gradient, reserved: [0; 2] }
    }
}

pub(crate) fn stored(field: Field) -> Stored {
    Stored { shape: field.clone().into(), field: Some(field) }
}

#[inline(always)]
pub(crate) fn with_field<R>(field: styk_shape, work: impl FnOnce(&Field) -> Result<R>) -> Result<R> {
    let no_field = || Error::argument("field", "the shape is no field");
    field.handle("field").read(|it| work(it.field.as_ref().ok_or_else(no_field)?))
}

/// The signed distance field of what a mesh encloses, built on all cores. It is a shape: free it as one.
/// It warns if the mesh has holes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_field_new(
    mesh: styk_shape,
    tolerance: f64,
    options: Option<&styk_field_options>,
    field: *mut styk_shape,
) -> styk_status {
    unsafe {
        handle(field, || {
            let mut builder = Field::builder(tolerance);
            if let Some(options) = options {
                check_reserved(&options.reserved)?;
                if options.memory_limit != 0 {
                    builder = builder.memory_limit(options.memory_limit);
                }
            }
            let shape = mesh.cloned("mesh")?;
            let mesh = shape.as_mesh().ok_or_else(|| Error::argument("mesh", "the shape is no mesh"))?;
            let built = builder.build(mesh)?;
            #[cfg(feature = "io")]
            warn(styk_io::scene::holes_warning(&built, "the mesh".as_ref()));
            #[cfg(not(feature = "io"))]
            warn(built.has_holes().then_some("the mesh has holes"));
            Ok(stored(built))
        })
    }
}

/// The signed distance at `point[3]`, in the frame of the field's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_field_lookup(
    field: styk_shape,
    point: *const f64,
    lookup: *mut styk_lookup,
) -> styk_status {
    unsafe {
        one(lookup, &styk_lookup::FAILED, |out| {
            with_field(field, |field| out.put(styk_lookup::of(field.lookup(numbers::<3>("point", point)?)?)))
        })
    }
}

/// styk_field_lookup for `points[3 * count]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_field_lookup_batch(
    field: styk_shape,
    points: *const f64,
    count: usize,
    lookups: *mut styk_lookup,
) -> styk_status {
    unsafe {
        batch(lookups, count, &styk_lookup::FAILED, || {
            let points = triples("points", points, count)?;
            Ok(with_field(field, |field| Ok(field.lookup_batch(points)?))?.into_iter().map(styk_lookup::of))
        })
    }
}
