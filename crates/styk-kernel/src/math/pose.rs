//! The validated rigid pose of the public interface.

use std::fmt;

use super::{Isometry, Mat3, Vec3, check_point, lift, lower, max_norm};
use crate::error::{Error, Result, check_number};

/// How far the columns of a given matrix may be from orthonormal: enough for single precision
/// and for six printed digits, too little for any scale that is meant.
const RIGID_WITHIN: f64 = 1e-5;

/// A rotation followed by a translation, in 2 or 3 dimensions.
///
/// ```
/// use styk::Pose;
///
/// let quarter_turn = Pose::from_quaternion_xyzw([10.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0])?;
/// assert_eq!(quarter_turn.transform([1.0, 0.0, 0.0]), [10.0, 1.0, 0.0]);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Pose<const D: usize = 3>(Isometry);

impl<const D: usize> Pose<D> {
    #[doc(hidden)]
    #[inline(always)]
    pub const fn isometry(&self) -> Isometry {
        self.0
    }
}

impl Isometry {
    /// The same motion as a pose. It must come from one of that dimension, or be as valid.
    #[inline(always)]
    pub const fn to_pose<const D: usize>(self) -> Pose<D> {
        Pose(self)
    }
}

impl<const D: usize> Pose<D> {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self(Isometry::IDENTITY);

    /// A translation to `position`.
    #[inline]
    pub fn at(position: impl Into<[f64; D]>) -> Result<Self> {
        Self::IDENTITY.with_position(position)
    }

    /// The same rotation at another position.
    #[inline]
    pub fn with_position(self, position: impl Into<[f64; D]>) -> Result<Self> {
        Ok(Self(Isometry { translation: check_point("position", position.into())?, ..self.0 }))
    }

    /// A pose from a rotation matrix, given by rows.
    ///
    /// A matrix within 1e-5 of a rotation is corrected to one; any other is refused.
    pub fn from_rotation_rows(position: impl Into<[f64; D]>, rows: [[f64; D]; D]) -> Result<Self> {
        let mut transposed = Mat3::IDENTITY;
        for (index, row) in rows.into_iter().enumerate() {
            *transposed.col_mut(index) = check_point(("rotation row", index), row)?;
        }
        Self::turned(check_rotation(transposed.transpose())?).with_position(position)
    }

    /// Where the local origin goes.
    #[inline]
    pub fn position(&self) -> [f64; D] {
        lower(self.0.translation)
    }

    /// The rows of the rotation matrix.
    pub fn rotation(&self) -> [[f64; D]; D] {
        std::array::from_fn(|row| lower(self.0.rotation.row(row)))
    }

    /// A local point in the world. For a mesh's vertex, this is the point on which triangle tests are exact.
    #[inline]
    pub fn transform(&self, point: impl Into<[f64; D]>) -> [f64; D] {
        lower(self.0.apply(lift(point.into())))
    }

    /// The pose that undoes this one. It fails if its position is out of range.
    pub fn inverse(&self) -> Result<Self> {
        let inverse = self.0.inverse();
        Self(inverse).with_position(lower(inverse.translation))
    }

    /// The world pose of something that has the pose `local` in this one's frame.
    ///
    /// The rotation stays a rotation however long a chain grows. It fails if the position is out of range.
    pub fn compose(&self, local: &Self) -> Result<Self> {
        let rotation = rotation_of(quaternion_of(self.0.rotation * local.0.rotation));
        Self::turned(rotation).with_position(lower(self.0.apply(local.0.translation)))
    }

    #[inline]
    fn turned(rotation: Mat3) -> Self {
        Self(Isometry { rotation, translation: Vec3::ZERO })
    }
}

impl Pose<2> {
    /// A counter-clockwise turn by `angle` radians, at `position`.
    pub fn from_angle(position: impl Into<[f64; 2]>, angle: f64) -> Result<Self> {
        let (sin, cos) = libm::sincos(check_number("angle", angle)?);
        let rotation = Mat3::from_cols(Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z);
        Self::turned(rotation).with_position(position)
    }
}

impl Pose<3> {
    /// A pose from a quaternion of any length but zero, with the scalar part last.
    #[inline]
    pub fn from_quaternion_xyzw(
        position: impl Into<[f64; 3]>,
        quaternion: impl Into<[f64; 4]>,
    ) -> Result<Self> {
        Self::turned(rotation_of(check_quaternion(quaternion.into())?)).with_position(position)
    }

    /// Roll about x, then pitch about y, then yaw about z, all fixed axes, as in URDF.
    pub fn from_rpy(position: impl Into<[f64; 3]>, rpy: impl Into<[f64; 3]>) -> Result<Self> {
        let half_angles = check_point("rpy", rpy.into())? / 2.0;
        let [(sr, cr), (sp, cp), (sy, cy)] = half_angles.to_array().map(libm::sincos);
        let quaternion = [
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
            cr * cp * cy + sr * sp * sy,
        ];
        Self::from_quaternion_xyzw(position, quaternion)
    }
}

impl<const D: usize> Default for Pose<D> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<const D: usize> fmt::Debug for Pose<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose")
            .field("position", &self.position())
            .field("rotation", &self.rotation())
            .finish()
    }
}

/// The quaternion, scaled exactly so that its squares do not underflow.
#[inline]
fn check_quaternion(quaternion: [f64; 4]) -> Result<[f64; 4]> {
    let mut largest: f64 = 0.0;
    for value in quaternion {
        largest = largest.max(check_number("quaternion", value)?.abs());
    }
    match largest {
        0.0 => Err(Error::Zero { place: "quaternion".into() }),
        ..1e-100 => Ok(quaternion.map(|x| libm::scalbn(x, 700))),
        _ => Ok(quaternion),
    }
}

fn check_rotation(matrix: Mat3) -> Result<Mat3> {
    let error = matrix.transpose() * matrix - Mat3::IDENTITY;
    if (0..3).any(|column| max_norm(error.col(column)) > RIGID_WITHIN) {
        return Err(Error::NotRigid { cause: "it scales or shears" });
    }
    if matrix.determinant() < 0.0 {
        return Err(Error::NotRigid { cause: "it mirrors" });
    }
    Ok(rotation_of(quaternion_of(matrix)))
}

/// Dividing by the squared length takes no root, so quarter turns come out exact.
#[inline]
pub fn rotation_of([x, y, z, w]: [f64; 4]) -> Mat3 {
    let half_square = 0.5 * ((x * x + y * y) + (z * z + w * w));
    let column = |a: f64, b: f64, c: f64| Vec3::new(a, b, c) / half_square;
    Mat3::from_cols(
        column(-(y * y + z * z), x * y + z * w, x * z - y * w) + Vec3::X,
        column(x * y - z * w, -(x * x + z * z), y * z + x * w) + Vec3::Y,
        column(x * z + y * w, y * z - x * w, -(x * x + y * y)) + Vec3::Z,
    )
}

/// The axis, times the angle, of the shortest turn from one rotation to another.
pub fn turn_between(from: &Mat3, to: &Mat3) -> Vec3 {
    let [x, y, z, w] = quaternion_of(*to * from.transpose());
    let vector = if w < 0.0 { -Vec3::new(x, y, z) } else { Vec3::new(x, y, z) };
    super::unit(vector).map_or(Vec3::ZERO, |axis| axis * (2.0 * libm::atan2(axis.dot(vector), w.abs())))
}

/// A multiple of the rotation's quaternion q: the row of 4qqᵀ with the largest diagonal entry.
fn quaternion_of(m: Mat3) -> [f64; 4] {
    let (x, y, z) = (m.x_axis, m.y_axis, m.z_axis);
    let rows = [
        [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
        [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
        [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
        [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
    ];
    rows[(1..4).fold(0, |best, i| if rows[i][i] > rows[best][best] { i } else { best })]
}
