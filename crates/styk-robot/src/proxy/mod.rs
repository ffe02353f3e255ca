//! Link proxies: a shape with the outer and inner approximations that decide most queries without it.

mod cluster;
mod inner;
mod outer_spheres;
pub(crate) mod pair_table;
mod posed;
mod support_table;

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use styk::{Mesh, Pose, Shape};
use styk_kernel::bvh::volume::OrientedBox;
use styk_kernel::math::Sphere;

pub(crate) use cluster::{Cluster, Sample};
pub(crate) use posed::Posed;
pub(crate) use support_table::{ExtremePoints, SupportTable};

/// A mesh with more vertices has its box as its outer hull, since its convex hull would take long to build.
const MOST_HULL_VERTICES: usize = 100_000;

/// What a fitted sphere or box is grown by to hold its shape despite rounding, in ε × its reach.
const PADDING: f64 = 16.0;

/// One shape of a link or an obstacle.
pub(crate) struct LinkProxy {
    form: Form,
    /// `None` for a half-space.
    pub extent: Option<Extent>,
    approximations: OnceLock<Box<Approximations>>,
    inner_box: OnceLock<Option<(f64, f64)>>,
}

/// What is built later is built when a query first needs it, so no answer depends on earlier queries.
enum Form {
    /// Or a half-space.
    Convex(Shape),
    Hulled(Box<Hulled>),
    Deferred(Box<Deferred>),
    Cluster(Box<Clustered>),
}

/// A shape that is not convex, between two that are.
struct Hulled {
    shape: Shape,
    outer: OnceLock<Shape>,
    inner: OnceLock<Option<Shape>>,
}

/// An attached shape that is not convex. Attaching takes no pass over its vertices, and only motions and distances
/// need its hull.
struct Deferred {
    given: Shape,
    shape: OnceLock<Shape>,
    outer: OnceLock<Shape>,
}

/// A cluster in its box. It gets a tree only if a link comes near.
struct Clustered {
    cluster: Cluster,
    shape: OnceLock<Shape>,
    outer: Shape,
}

/// The approximations that only a moving piece needs.
pub(crate) struct Approximations {
    /// Spheres whose union holds the shape.
    pub outer: [Sphere; 8],
    /// Spheres that each lie inside the shape. Those that are missing have a radius of minus infinity.
    pub inner: [Sphere; 8],
    /// Of a convex set that holds the shape, about the bounding sphere's centre.
    pub support: Arc<SupportTable>,
    /// Of the shape itself, about the same centre.
    pub extremes: Option<Arc<ExtremePoints>>,
}

/// A box and a sphere that each hold a shape, in its frame.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub middle: DVec3,
    pub half: DVec3,
    pub sphere: Sphere,
}

impl Extent {
    fn of_box([low, high]: [DVec3; 2]) -> Self {
        let (middle, half) = (low.midpoint(high), 0.5 * (high - low) + padding(high.max(-low).length()));
        Self { middle, half, sphere: Sphere { center: middle, radius: half.length() } }
    }

    /// It checks that the corners are in range, since a hull may be built on them later.
    fn of(shape: &Shape) -> styk::Result<Option<Self>> {
        let Some(ends) = shape.local_bounds() else { return Ok(None) };
        let extent = Self::of_box(ends.map(DVec3::from));
        Pose::at(extent.middle.abs() + extent.half).map(|_: Pose| Some(extent))
    }

    /// With a sphere that is fitted to the points, grown by `margin`.
    fn fitted(self, (points, margin): (Vec<DVec3>, f64)) -> Self {
        let (fit, reach) = (Sphere::around(&points), (self.middle.abs() + self.half).length());
        Self { sphere: Sphere { radius: fit.radius + margin + padding(reach), ..fit }, ..self }
    }
}

impl LinkProxy {
    /// The shape must not be a compound that holds a half-space.
    pub fn new(shape: Shape) -> styk::Result<Self> {
        let Some(extent) = Extent::of(&shape)? else { return Ok(Self::of(Form::Convex(shape), None)) };
        let vertices =
            vertices_of(&shape).or_else(|| Some((used_vertices(hulled_mesh(&shape)?).collect(), 0.0)));
        let form = match is_convex(&shape) {
            true => Form::Convex(shape),
            false => Form::Hulled(Box::new(Hulled { shape, outer: OnceLock::new(), inner: OnceLock::new() })),
        };
        Ok(Self::of(form, Some(vertices.map_or(extent, |vertices| extent.fitted(vertices)))))
    }

    pub fn of_obstacle(shape: Shape) -> styk::Result<Self> {
        Self::new(solid_if_closed(shape))
    }

    /// It is approximated by its box alone, which takes the same short time for any shape.
    pub fn of_attached(given: Shape) -> styk::Result<Self> {
        let extent = Extent::of(&given)?;
        let proxy = match extent {
            Some(_) if !is_convex(&given) => {
                let deferred = Deferred { given, shape: OnceLock::new(), outer: OnceLock::new() };
                Self::of(Form::Deferred(Box::new(deferred)), extent)
            }
            _ => Self::of(Form::Convex(given), extent),
        };
        if let Some(extent) = extent {
            proxy.approximations.get_or_init(|| Box::new(Approximations::of_box(extent)));
        }
        Ok(proxy)
    }

    /// In the frame of its box.
    pub fn of_cluster(cluster: Cluster) -> Self {
        let extent = Extent::of_box([-cluster.half, cluster.half]);
        let outer = Shape::cuboid(extent.half).expect("`MAX_VALUE` keeps a cluster in range");
        Self::of(Form::Cluster(Box::new(Clustered { cluster, shape: OnceLock::new(), outer })), Some(extent))
    }

    fn of(form: Form, extent: Option<Extent>) -> Self {
        Self { form, extent, approximations: OnceLock::new(), inner_box: OnceLock::new() }
    }

    /// For a shape that is known to lie within `radius` of its box's middle.
    pub fn within_radius(mut self, radius: f64) -> Self {
        if let Some(Extent { middle, sphere, .. }) = &mut self.extent {
            *sphere = Sphere { center: *middle, radius: radius + padding(radius) };
        }
        self
    }

    #[inline]
    pub fn is_convex(&self) -> bool {
        matches!(self.form, Form::Convex(_))
    }

    #[inline]
    fn is_cluster(&self) -> bool {
        matches!(self.form, Form::Cluster(_))
    }

    /// Whether an obstacle or an attached shape is a surface only because it has large holes.
    pub fn is_open(&self) -> bool {
        !self.is_cluster() && self.shape().as_mesh().is_some_and(is_unspecified)
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        match &self.form {
            Form::Convex(shape) => shape,
            Form::Hulled(it) => &it.shape,
            Form::Deferred(it) => get_or_build(&it.shape, || solid_if_closed(it.given.clone())),
            Form::Cluster(it) => get_or_build(&it.shape, || it.cluster.shape()),
        }
    }

    /// A convex set that holds the shape.
    #[inline]
    pub fn outer_hull(&self) -> &Shape {
        match &self.form {
            Form::Convex(shape) => shape,
            Form::Hulled(it) => get_or_build(&it.outer, || self.hull_of(&it.shape)),
            Form::Deferred(it) => get_or_build(&it.outer, || self.hull_of(&it.given)),
            Form::Cluster(it) => &it.outer,
        }
    }

    #[cold]
    fn hull_of(&self, shape: &Shape) -> Shape {
        let hull = match (hulled_mesh(shape), self.extent) {
            (Some(mesh), _) => Shape::hull(used_vertices(mesh)).ok(),
            (None, extent) => extent.and_then(|it| Shape::hull(corners(it.middle, it.half)).ok()),
        };
        hull.expect("its box is in range")
    }

    /// A convex set that lies inside the shape.
    #[inline]
    fn inner_hull(&self) -> Option<&Shape> {
        match &self.form {
            Form::Convex(shape) => Some(shape),
            Form::Hulled(it) => {
                let build = || inner::hull_in(it.shape.as_mesh()?, &vertices_of(self.outer_hull())?.0);
                get_or_build(&it.inner, build).as_ref()
            }
            Form::Deferred(_) | Form::Cluster(_) => None,
        }
    }

    /// A half-space has a sphere of no size.
    #[inline]
    pub fn sphere(&self) -> Sphere {
        self.extent.map(|extent| extent.sphere).unwrap_or_default()
    }

    pub fn has_approximations(&self) -> bool {
        self.approximations.get().is_some()
    }

    pub fn approximations(&self) -> &Approximations {
        self.approximations.get_or_init(|| {
            let extent = self.extent.expect("a robot carries no half-space");
            let (points, margin) = vertices_of(self.outer_hull())
                .unwrap_or_else(|| (corners(extent.middle, extent.half).collect(), 0.0));
            // Each of the seven cuts rounds.
            let margin = margin + 8.0 * padding(self.reach());
            Box::new(Approximations {
                outer: outer_spheres::fit(points)
                    .map(|sphere| Sphere { radius: sphere.radius + margin, ..sphere }),
                inner: inner::spheres(self.shape(), self.is_convex(), extent),
                support: Arc::new(SupportTable::new(self.outer_hull(), extent.sphere.center)),
                extremes: (self.is_convex() || hulled_mesh(self.shape()).is_some())
                    .then(|| ExtremePoints::new(self.outer_hull(), extent.sphere.center).map(Arc::new))
                    .flatten(),
            })
        })
    }

    /// A factor that shrinks the extent's box into the shape, and the distance by which it may still stick out.
    pub fn inner_box(&self) -> Option<(f64, f64)> {
        *self.inner_box.get_or_init(|| inner::box_in(self.inner_hull()?, self.extent?))
    }

    /// How far from its origin a bounded shape goes.
    pub fn reach(&self) -> f64 {
        self.sphere().center.length() + self.sphere().radius
    }
}

impl Approximations {
    /// The extent's sphere must be about the middle of its box.
    fn of_box(Extent { middle, half, .. }: Extent) -> Self {
        let margin = 8.0 * padding(middle.length() + half.length());
        Self {
            outer: outer_spheres::of_box(middle, half).map(|it| Sphere { radius: it.radius + margin, ..it }),
            inner: [Sphere { center: middle, radius: f64::NEG_INFINITY }; 8],
            support: Arc::new(SupportTable::of_box(half)),
            extremes: None,
        }
    }
}

/// No thread waits for another. A build may use rayon, whose waiting workers take up other queries, and one of
/// those could wait for that same build.
#[inline]
fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let built = build();
        cell.get_or_init(|| built)
    })
}

fn padding(reach: f64) -> f64 {
    PADDING * f64::EPSILON * reach
}

fn is_convex(shape: &Shape) -> bool {
    shape.at(Pose::IDENTITY).support_point(DVec3::X).is_ok()
}

/// Whether the user has said neither that its inside counts nor that it does not.
fn is_unspecified(mesh: &Mesh) -> bool {
    !mesh.is_solid() && !mesh.is_hollow()
}

/// Otherwise a link that is buried in it would count as free. Cracks and small holes make no difference.
fn solid_if_closed(shape: Shape) -> Shape {
    match shape.as_mesh() {
        Some(mesh)
            if is_unspecified(mesh) && (mesh.report().closed || styk::holes::is_nearly_closed(mesh)) =>
        {
            mesh.clone().solid().into()
        }
        _ => shape,
    }
}

/// The mesh, if its outer hull is that of its vertices.
fn hulled_mesh(shape: &Shape) -> Option<&Mesh> {
    shape.as_mesh().filter(|mesh| mesh.vertices().len() <= MOST_HULL_VERTICES)
}

/// The vertices of a convex shape with flat sides, and the margin round them.
fn vertices_of(convex: &Shape) -> Option<(Vec<DVec3>, f64)> {
    let polytope = convex.polytope()?;
    Some((polytope.vertices.into_iter().map(DVec3::from).collect(), polytope.margin))
}

fn used_vertices(mesh: &Mesh) -> impl Iterator<Item = DVec3> {
    let mut is_used = vec![false; mesh.vertices().len()];
    mesh.triangles().as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    mesh.vertices().iter().zip(is_used).filter_map(|(&vertex, is_used)| is_used.then_some(vertex.into()))
}

fn corners(middle: DVec3, half: DVec3) -> impl Iterator<Item = DVec3> {
    OrientedBox { center: middle, axes: DVec3::AXES, half }.corners()
}
