//! The surfaces of a CAD model that a mesh's triangles stand for.

use std::ops::Range;

use crate::math::Vec3;

/// The surface of a face of a CAD model, in the frame of its mesh. See
/// [`Mesh::with_true_surfaces`](crate::Mesh::with_true_surfaces).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TrueSurface {
    /// Each triangle is as it was designed, however narrow.
    Plane,
    /// A cone, or a cylinder.
    Cone {
        /// A point of the axis.
        origin: [f64; 3],
        /// Its unit direction.
        axis: [f64; 3],
        /// The radius at the origin.
        radius: f64,
        /// What the radius gains for each unit along the axis: 0 for a cylinder.
        slope: f64,
    },
    /// A torus, or a sphere.
    Torus {
        /// The centre.
        origin: [f64; 3],
        /// The unit direction of the axis.
        axis: [f64; 3],
        /// The radius of the middle of the tube: 0 for a sphere.
        major: f64,
        /// The radius of the tube.
        minor: f64,
    },
}

/// Runs of triangles that are each on one surface.
pub(crate) type TrueSurfaces = Vec<(Range<u32>, TrueSurface)>;

impl TrueSurface {
    /// The surface of a mesh whose vertices `place` has moved, turned, mirrored or evenly scaled.
    #[must_use]
    pub fn moved(mut self, place: &dyn Fn([f64; 3]) -> [f64; 3]) -> Self {
        let carry = |origin: &mut [f64; 3], axis: &mut [f64; 3]| {
            let (from, to) = (place(*origin), place((Vec3::from(*origin) + Vec3::from(*axis)).into()));
            let step = Vec3::from(to) - Vec3::from(from);
            (*origin, *axis) = (from, step.normalize_or_zero().into());
            step.length()
        };
        match &mut self {
            Self::Plane => {}
            Self::Cone { origin, axis, radius, .. } => *radius *= carry(origin, axis),
            Self::Torus { origin, axis, major, minor } => {
                let factor = carry(origin, axis);
                (*major, *minor) = (*major * factor, *minor * factor);
            }
        }
        self
    }
}

/// The runs of a mesh that is made of some of these triangles, in the given order.
pub(crate) fn selected(runs: &TrueSurfaces, triangles: impl Iterator<Item = u32>) -> TrueSurfaces {
    let mut kept = TrueSurfaces::new();
    for (new, old) in (0..).zip(triangles) {
        let run = runs.get(runs.partition_point(|it| it.0.end <= old)).filter(|it| it.0.contains(&old));
        match (run, kept.last_mut()) {
            (Some(run), Some(last)) if last.0.end == new && last.1 == run.1 => last.0.end += 1,
            (Some(run), _) => kept.push((new..new + 1, run.1)),
            (None, _) => {}
        }
    }
    kept
}
