//! Poses as plain structs.
//!
//! Checking and correcting a rotation costs more than a fast query. So the functions that make a pose do it once,
//! and leave a hash of the result beside it.

use styk::Pose;
use styk_kernel::math::{Isometry, Mat3, Vec3};

use crate::input::numbers;
use crate::output::one;
use crate::status::{Error, Result, styk_status};

/// A rotation and then a translation. Start from STYK_AT, STYK_IDENTITY or a styk_pose_from_ function.
///
/// Any field may be written. Axes that were written by hand are checked in each call, as by
/// styk_pose_from_rotation, which takes longer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_pose {
    /// Where the local x, y and z axes point: the columns of the rotation matrix.
    pub axes: [[f64; 3]; 3],
    /// Tells styk that it has checked these very axes.
    pub seal: u64,
    pub position: [f64; 3],
}

const IDENTITY: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// A change of any one number changes it. That of the identity is 0, so that C can write it as a constant.
#[inline(always)]
fn seal(axes: &[[f64; 3]; 3]) -> u64 {
    #[inline(always)]
    fn mix(hash: u64, turn: u32, word: u64) -> u64 {
        hash.rotate_left(turn).wrapping_add(word)
    }
    #[inline(always)]
    fn hash(axes: &[[f64; 3]; 3]) -> u64 {
        let row = |[x, y, z]: [f64; 3]| mix(mix(x.to_bits(), 23, y.to_bits()), 23, z.to_bits());
        mix(mix(row(axes[0]), 5, row(axes[1])), 5, row(axes[2]))
    }
    hash(axes) ^ hash(&IDENTITY)
}

/// A pose that has been checked. It is only a reference, so that a query copies the numbers once.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a>(&'a styk_pose);

impl Checked<'_> {
    #[inline(always)]
    pub fn is(self, other: Checked) -> bool {
        std::ptr::eq(self.0, other.0)
    }

    #[inline(always)]
    pub fn pose(self) -> Pose {
        Isometry {
            rotation: Mat3::from_cols_array_2d(&self.0.axes),
            translation: Vec3::from(self.0.position),
        }
        .to_pose()
    }
}

impl styk_pose {
    /// Every call refuses it.
    pub(crate) const FAILED: Self = Self { axes: [[f64::NAN; 3]; 3], seal: 0, position: [f64::NAN; 3] };

    pub(crate) fn of(pose: Pose) -> Self {
        let axes = pose.isometry().rotation.to_cols_array_2d();
        Self { axes, seal: seal(&axes), position: pose.position() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, name: &str) -> Result<Pose> {
        Ok(self.checked(name, &mut None)?.pose())
    }

    /// `spare` holds the corrected pose, if this one has no seal.
    #[inline(always)]
    pub(crate) fn checked<'a>(&'a self, name: &str, spare: &'a mut Option<Self>) -> Result<Checked<'a>> {
        // The sum is NaN if one is. A position that only the sum puts out of range takes the slow way.
        let [x, y, z] = self.position;
        let is_in_range = x.abs() + y.abs() + z.abs() <= styk::MAX_COORDINATE;
        if is_in_range && self.seal == seal(&self.axes) {
            Ok(Checked(self))
        } else {
            self.corrected(name, spare)
        }
    }

    #[cold]
    fn corrected<'a>(&self, name: &str, spare: &'a mut Option<Self>) -> Result<Checked<'a>> {
        let rows = Mat3::from_cols_array_2d(&self.axes).transpose().to_cols_array_2d();
        let pose =
            Pose::from_rotation_rows(self.position, rows).map_err(|cause| Error::argument(name, cause))?;
        Ok(Checked(spare.insert(Self::of(pose))))
    }
}

/// A pose from `position[3]` and the quaternion `xyzw[4]`, which may have any length but zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_pose_from_quaternion(
    position: *const f64,
    xyzw: *const f64,
    pose: *mut styk_pose,
) -> styk_status {
    unsafe { make(position, pose, |at| Ok(Pose::from_quaternion_xyzw(at, numbers::<4>("xyzw", xyzw)?)?)) }
}

/// A pose from `position[3]` and `rpy[3]`: roll about x, pitch about y and yaw about z, all fixed, as in URDF.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_pose_from_rpy(
    position: *const f64,
    rpy: *const f64,
    pose: *mut styk_pose,
) -> styk_status {
    unsafe { make(position, pose, |at| Ok(Pose::from_rpy(at, numbers::<3>("rpy", rpy)?)?)) }
}

/// A pose from `position[3]` and `rows[9]`. A matrix within 1e-5 of a rotation is corrected; any other is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_pose_from_rotation(
    position: *const f64,
    rows: *const f64,
    pose: *mut styk_pose,
) -> styk_status {
    unsafe {
        make(position, pose, |at| {
            let [a, b, c, d, e, f, g, h, i] = numbers("rows", rows)?;
            Ok(Pose::from_rotation_rows(at, [[a, b, c], [d, e, f], [g, h, i]])?)
        })
    }
}

#[inline(always)]
unsafe fn make(
    position: *const f64,
    out: *mut styk_pose,
    turn: impl FnOnce([f64; 3]) -> Result<Pose>,
) -> styk_status {
    unsafe {
        one(out, &styk_pose::FAILED, |out| out.put(styk_pose::of(turn(numbers("position", position)?)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_matrix_of_round_numbers_has_the_seal_of_the_identity() {
        const VALUES: [f64; 5] = [0.0, 1.0, -1.0, 2.0, f64::NAN];
        let matrix = |number: usize| {
            [0, 3, 6].map(|row| [0, 1, 2].map(|column| VALUES[number / 5usize.pow(row + column) % 5]))
        };
        let sealed = Vec::from_iter((0..5usize.pow(9)).map(matrix).filter(|rows| seal(rows) == 0));
        assert_eq!(sealed, [IDENTITY]);
    }
}
