//! The kinds of convex shape, each defined by its support function.

use std::sync::Arc;

use super::Hull;
use crate::math::simd::{Simd, vectorized};
use crate::math::{Aabb, ROUNDING_UNITS, Stamp, Vec3, cuboid_corner, max, max_norm, unit};

/// A squared length below this is negligible beside any search direction that GJK keeps.
const NEGLIGIBLE_SQUARED: f64 = 1e-300;

/// The default accuracies, as fractions of a shape's size.
const POLYTOPE_ACCURACY: f64 = 1e-9;
const CURVED_ACCURACY: f64 = 1e-6;

/// A convex set in its own frame, before it is grown by a radius.
#[derive(Clone)]
pub enum Core {
    /// Half extents, any of which may be zero: the core of a capsule is a cuboid too.
    Cuboid(Vec3),
    /// The origin.
    Point,
    /// A segment repeats its second end.
    Triangle([Vec3; 3]),
    /// A triangle and all to a depth below it along an axis. Only height fields make these, as their parts.
    Prism {
        top: [Vec3; 3],
        axis: u8,
        depth: f64,
    },
    Hull(Arc<Hull>),
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Cone {
        radius: f64,
        half_height: f64,
    },
    /// The radii are `proportions` times `largest`.
    Ellipsoid {
        proportions: Vec3,
        largest: f64,
    },
    Custom(Arc<Custom>),
}

/// A shape known only by a function from a unit direction to a farthest point.
pub struct Custom {
    pub support: Box<dyn Fn(Vec3) -> Vec3 + Send + Sync>,
    pub curved: bool,
    /// How many shapes a Minkowski sum adds up, and in how many levels; 1 and 0 for any other.
    pub terms: usize,
    pub nesting: usize,
}

impl Custom {
    /// Cold, and given registers, so that searches on other cores do not prepare for the call.
    #[cold]
    #[inline(never)]
    fn farthest(&self, x: f64, y: f64, z: f64) -> Vec3 {
        (self.support)(unit(Vec3::new(x, y, z)).unwrap_or(Vec3::X))
    }
}

impl Core {
    /// A farthest point along `direction`, which may have any length, and its feature number.
    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, direction: Vec3) -> (Vec3, u32) {
        match self {
            Self::Point => (Vec3::ZERO, 0),
            Self::Cuboid(half) => (half.copysign(direction), direction.is_negative_bitmask()),
            Self::Triangle(corners) => farthest_corner(corners, direction),
            Self::Prism { top, axis, depth } => {
                let ((point, corner), up) = (farthest_corner(top, direction), Vec3::AXES[usize::from(*axis)]);
                if up.dot(direction) < 0.0 { (point - up * *depth, corner + 3) } else { (point, corner) }
            }
            Self::Hull(hull) => hull.support(simd, direction),
            &Self::Cylinder { radius, half_height } => {
                (rim(radius, half_height.copysign(direction.z), direction), 0)
            }
            &Self::Cone { radius, half_height } => {
                let (apex, rim) = (Vec3::new(0.0, 0.0, half_height), rim(radius, -half_height, direction));
                (if rim.dot(direction) > half_height * direction.z { rim } else { apex }, 0)
            }
            &Self::Ellipsoid { proportions, largest } => {
                let stretched = proportions * direction;
                (proportions * stretched * (largest * inverse_length(stretched.length_squared())), 0)
            }
            Self::Custom(custom) => (custom.farthest(direction.x, direction.y, direction.z), 0),
        }
    }

    /// [`Self::support`] for callers outside a SIMD kernel. The direction must not be tiny.
    pub fn farthest(&self, direction: Vec3) -> (Vec3, u32) {
        vectorized!(simd => self.support(simd, direction))
    }

    /// The point with a feature number; `None` if the core has no such vertex.
    #[inline(always)]
    pub fn vertex(&self, feature: u32) -> Option<Vec3> {
        match self {
            Self::Point => Some(Vec3::ZERO),
            Self::Cuboid(half) => Some(cuboid_corner(*half, feature.into())),
            Self::Triangle(corners) => corners.get(feature as usize).copied(),
            Self::Prism { top, axis, depth } => {
                let drop = Vec3::AXES[usize::from(*axis)] * *depth * f64::from(feature / 3);
                (feature < 6).then(|| top[feature as usize % 3] - drop)
            }
            Self::Hull(hull) => hull.polytope.vertices().get(feature as usize).copied(),
            _ => None,
        }
    }

    #[inline]
    fn inner_radius(&self, center: Vec3) -> f64 {
        match self {
            Self::Point | Self::Cone { .. } => 0.0,
            Self::Cuboid(half) => half.min_element(),
            Self::Cylinder { radius, half_height } => radius.min(*half_height),
            Self::Ellipsoid { proportions, largest } => proportions.min_element() * largest,
            Self::Hull(hull) => hull.inner_radius(center),
            Self::Triangle(_) | Self::Prism { .. } | Self::Custom(_) => f64::NEG_INFINITY,
        }
    }

    pub fn is_curved(&self) -> bool {
        match self {
            Self::Point | Self::Cuboid(_) | Self::Triangle(_) | Self::Prism { .. } | Self::Hull(_) => false,
            Self::Cylinder { .. } | Self::Cone { .. } | Self::Ellipsoid { .. } => true,
            Self::Custom(custom) => custom.curved,
        }
    }
}

#[inline(always)]
fn farthest_corner(corners: &[Vec3; 3], direction: Vec3) -> (Vec3, u32) {
    let (a, b, c) = (corners[0].dot(direction), corners[1].dot(direction), corners[2].dot(direction));
    let corner = std::hint::select_unpredictable(c > max(a, b), 2, usize::from(b > a));
    (corners[corner], corner as u32)
}

#[inline(always)]
fn rim(radius: f64, z: f64, direction: Vec3) -> Vec3 {
    let squared = direction.x * direction.x + direction.y * direction.y;
    (direction * radius * inverse_length(squared)).with_z(z)
}

/// The root and the division do not wait for each other.
#[inline(always)]
fn inverse_length(squared: f64) -> f64 {
    if squared > NEGLIGIBLE_SQUARED { squared.sqrt() * (1.0 / squared) } else { 0.0 }
}

/// A core grown by a ball.
#[derive(Clone)]
pub struct Convex {
    pub core: Core,
    pub radius: f64,
    /// The centre and half extents of the core's box.
    pub center: Vec3,
    pub half: Vec3,
    /// No point, radius included, is farther from the local origin. It sets the scale of rounding, so
    /// it is larger where the support function rounds more.
    pub reach: f64,
    /// The ball of this radius about `center` is inside the core. Minus infinity if none is known.
    pub inner_radius: f64,
    /// The core is a cuboid with at most one extent.
    pub is_segment: bool,
    /// The default accuracy as a fraction of the size.
    pub relative_accuracy: f64,
    /// It determines the shape, but for a triangle's corners.
    pub kind: Stamp,
}

impl Convex {
    pub fn new(core: Core) -> Self {
        let extreme = |sign: f64| {
            Vec3::from_array([0, 1, 2].map(|axis| core.farthest(Vec3::AXES[axis] * sign).0[axis]))
        };
        let (aabb, error) = match &core {
            Core::Hull(hull) => (Aabb::of(hull.polytope.vertices().iter().copied()), hull.support_error()),
            &(Core::Cylinder { radius, half_height } | Core::Cone { radius, half_height }) => {
                let high = Vec3::new(radius, radius, half_height);
                (Aabb { low: -high, high }, 0.0)
            }
            _ => (Aabb { low: extreme(-1.0), high: extreme(1.0) }, 0.0),
        };
        let convex = Self::in_box(core, aabb);
        Self { reach: convex.reach * (1.0 + error / ROUNDING_UNITS), ..convex }
    }

    #[inline]
    pub fn point() -> Self {
        Self::in_box(Core::Point, Aabb { low: Vec3::ZERO, high: Vec3::ZERO })
    }

    #[inline]
    pub fn cuboid(half: Vec3) -> Self {
        Self::in_box(Core::Cuboid(half), Aabb { low: -half, high: half })
    }

    #[inline]
    pub fn triangle(corners: [Vec3; 3]) -> Self {
        Self::in_box(Core::Triangle(corners), Aabb::of_triangle(&corners))
    }

    #[inline]
    pub fn prism(top: [Vec3; 3], axis: u8, depth: f64) -> Self {
        let Aabb { low, high } = Aabb::of_triangle(&top);
        let low = low - Vec3::AXES[usize::from(axis)] * depth;
        Self::in_box(Core::Prism { top, axis, depth }, Aabb { low, high })
    }

    #[inline(always)]
    fn in_box(core: Core, aabb: Aabb) -> Self {
        let (far_corner, half) = (aabb.high.max(-aabb.low), aabb.half());
        let sized = |kind: u8| Stamp::of_kind(kind).with(half.x, half.y).with(half.z, 0.0);
        Self {
            radius: 0.0,
            is_segment: matches!(core, Core::Cuboid(half) if half.cmpne(Vec3::ZERO).bitmask().count_ones() <= 1),
            inner_radius: core.inner_radius(aabb.center()),
            center: aabb.center(),
            half,
            reach: max(far_corner.length(), max_norm(far_corner)),
            relative_accuracy: if core.is_curved() { CURVED_ACCURACY } else { POLYTOPE_ACCURACY },
            kind: match core {
                Core::Cuboid(_) => sized(0),
                Core::Cylinder { .. } => sized(1),
                Core::Cone { .. } => sized(2),
                Core::Ellipsoid { .. } => sized(3),
                Core::Triangle(_) => Stamp::of_kind(6),
                Core::Point => Stamp::of_kind(4),
                // Only a query makes one, as a part of the ground.
                Core::Prism { .. } => Stamp::of_kind(5),
                Core::Hull(_) | Core::Custom(_) => Stamp::default(),
            },
            core,
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self {
            radius: self.radius + margin,
            reach: self.reach + margin,
            kind: self.kind.with(margin, 1.0),
            ..self
        }
    }

    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        let Core::Triangle(corners) = &self.core else { return self.kind };
        corners.iter().fold(self.kind, |stamp, corner| stamp.with(corner.x, corner.y).with(corner.z, 0.0))
    }

    /// The longest side of the shape's box.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        2.0 * (max_norm(self.half) + self.radius)
    }

    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        self.relative_accuracy == CURVED_ACCURACY
    }
}
