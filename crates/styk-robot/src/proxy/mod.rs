//! Link proxies: a shape with the outer and inner approximations that decide most queries without it.

mod inner;
mod outer_spheres;
pub(crate) mod pair_table;
mod support_table;

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use styk::{Mesh, Pose, Query, Shape};
use styk_kernel::bvh::volume::OrientedBox;
use styk_kernel::math::Sphere;

pub(crate) use support_table::SupportTable;

/// A mesh with more vertices has its box as its outer hull, since its convex hull would take long to build.
const MOST_HULL_VERTICES: usize = 100_000;

/// What a fitted sphere or box is grown by to hold its shape despite rounding, in ε × its reach.
const PADDING: f64 = 16.0;

/// One shape of a link or an obstacle.
pub(crate) struct LinkProxy {
    pub shape: Shape,
    /// The outer hull, unless the shape is convex itself.
    hull: Option<Shape>,
    /// A convex set that lies inside the shape.
    inner_hull: Option<Shape>,
    /// `None` for a half-space.
    pub extent: Option<Extent>,
    approximations: OnceLock<Box<Approximations>>,
    inner_box: OnceLock<Option<(f64, f64)>>,
}

/// The approximations that only a moving piece needs.
pub(crate) struct Approximations {
    /// Spheres whose union holds the shape.
    pub outer: [Sphere; 8],
    /// Spheres that each lie inside the shape.
    pub inner: [Sphere; 8],
    /// Of the outer hull, about the bounding sphere's centre.
    pub support: Arc<SupportTable>,
}

/// A box and a sphere that each hold a shape, in its frame.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub middle: DVec3,
    pub half: DVec3,
    pub sphere: Sphere,
}

impl LinkProxy {
    /// The shape must not be a compound that holds a half-space.
    pub fn new(shape: Shape) -> styk::Result<Self> {
        let (approximations, inner_box) = (OnceLock::new(), OnceLock::new());
        let Some([low, high]) = shape.local_bounds().map(|ends| ends.map(DVec3::from)) else {
            return Ok(Self { shape, hull: None, inner_hull: None, extent: None, approximations, inner_box });
        };
        let padding = PADDING * f64::EPSILON * high.max(-low).length();
        let (middle, half) = (low.midpoint(high), 0.5 * (high - low) + padding);
        let is_convex = shape.at(Pose::IDENTITY).support_point(DVec3::X).is_ok();
        let hull = match shape.as_mesh() {
            _ if is_convex => None,
            Some(mesh) if mesh.vertices().len() <= MOST_HULL_VERTICES => {
                Some(Shape::hull(used_vertices(mesh))?)
            }
            _ => Some(Shape::hull(corners(middle, half))?),
        };
        let mut sphere = Sphere { center: middle, radius: half.length() };
        let mut inner_hull = None;
        if let Some(polytope) = hull.as_ref().unwrap_or(&shape).polytope() {
            let points = Vec::from_iter(polytope.vertices.into_iter().map(DVec3::from));
            let fit = Sphere::around(&points);
            sphere = Sphere { radius: fit.radius + polytope.margin + padding, ..fit };
            inner_hull = shape.as_mesh().and_then(|mesh| inner::hull_in(mesh, &points));
        }
        Ok(Self {
            shape,
            hull,
            inner_hull,
            extent: Some(Extent { middle, half, sphere }),
            approximations,
            inner_box,
        })
    }

    /// For a shape that is known to lie within `radius` of its box's middle.
    pub fn within_radius(mut self, radius: f64) -> Self {
        if let Some(Extent { middle, sphere, .. }) = &mut self.extent {
            *sphere = Sphere { center: *middle, radius: radius * (1.0 + PADDING * f64::EPSILON) };
        }
        self
    }

    #[inline]
    pub fn is_convex(&self) -> bool {
        self.hull.is_none()
    }

    /// A convex set that holds the shape.
    #[inline]
    pub fn outer_hull(&self) -> &Shape {
        self.hull.as_ref().unwrap_or(&self.shape)
    }

    #[inline]
    fn inner_hull(&self) -> Option<&Shape> {
        if self.is_convex() { Some(&self.shape) } else { self.inner_hull.as_ref() }
    }

    /// A half-space has a sphere of no size.
    #[inline]
    pub fn sphere(&self) -> Sphere {
        self.extent.map(|extent| extent.sphere).unwrap_or_default()
    }

    pub fn approximations(&self) -> &Approximations {
        self.approximations.get_or_init(|| {
            let extent = self.extent.expect("a robot carries no half-space");
            let (points, margin) = match self.outer_hull().polytope() {
                Some(polytope) => (polytope.vertices.into_iter().map(DVec3::from).collect(), polytope.margin),
                None => (corners(extent.middle, extent.half).collect(), 0.0),
            };
            // Each of the seven cuts rounds.
            let margin = margin + 8.0 * PADDING * f64::EPSILON * self.reach();
            Box::new(Approximations {
                outer: outer_spheres::fit(points)
                    .map(|sphere| Sphere { radius: sphere.radius + margin, ..sphere }),
                inner: inner::spheres(&self.shape, self.is_convex(), extent),
                support: Arc::new(SupportTable::new(self.outer_hull(), extent.sphere.center)),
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

/// Two proxies in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub proxies: [&'a LinkProxy; 2],
    pub poses: &'a [Pose; 2],
}

impl Posed<'_> {
    pub fn are_convex(&self) -> bool {
        self.proxies[0].is_convex() && self.proxies[1].is_convex()
    }

    /// `false` is proven. Triangles are tested only if the outer hulls are within `distance` and the inner hulls
    /// are not.
    #[inline]
    pub fn are_within(&self, distance: f64, accuracy: f64) -> bool {
        let [a, b] = self.proxies;
        let within = |a, b| self.within([a, b], distance, accuracy);
        within(a.outer_hull(), b.outer_hull())
            && (self.are_convex()
                || a.inner_hull().zip(b.inner_hull()).is_some_and(|(a, b)| within(a, b))
                || within(&a.shape, &b.shape))
    }

    pub fn hulls_are_within(&self, distance: f64, accuracy: f64) -> bool {
        self.within(self.proxies.map(LinkProxy::outer_hull), distance, accuracy)
    }

    /// `None` if it is proven greater than `limit`.
    #[inline]
    pub fn hull_distance(&self, limit: f64, accuracy: f64) -> Option<styk::Distance> {
        self.measure(self.proxies.map(LinkProxy::outer_hull), limit, accuracy)
    }

    /// `None` if it is proven greater than `limit`.
    pub fn distance(&self, limit: f64, accuracy: f64) -> Option<styk::Distance> {
        self.measure(self.proxies.map(|proxy| &proxy.shape), limit, accuracy)
    }

    pub fn unlimited_distance(&self, accuracy: f64) -> styk::Distance {
        self.distance(f64::INFINITY, accuracy).expect("no distance is beyond an infinite limit")
    }

    #[inline]
    fn within(&self, [a, b]: [&Shape; 2], distance: f64, accuracy: f64) -> bool {
        Query::new().accuracy(accuracy).within(a.at(self.poses[0]), b.at(self.poses[1]), distance)
            != Ok(false)
    }

    #[inline]
    fn measure(&self, [a, b]: [&Shape; 2], limit: f64, accuracy: f64) -> Option<styk::Distance> {
        let query = Query::new().accuracy(accuracy.min(styk::MAX_COORDINATE)).max_distance(limit.max(0.0));
        query.distance(a.at(self.poses[0]), b.at(self.poses[1])).expect("neither option is negative")
    }
}

fn used_vertices(mesh: &Mesh) -> impl Iterator<Item = [f64; 3]> {
    let mut used = mesh.triangles().as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    used.into_iter().map(|vertex| mesh.vertices()[vertex as usize])
}

fn corners(middle: DVec3, half: DVec3) -> impl Iterator<Item = DVec3> {
    OrientedBox { center: middle, axes: DVec3::AXES, half }.corners()
}
