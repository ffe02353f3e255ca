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

/// The seal of axes other than the identity. It multiplies, since in a sum two round changes can cancel.
#[inline(always)]
fn hash(&[[a, b, c], [d, e, f], [g, h, i]]: &[[f64; 3]; 3]) -> u64 {
    /// A folded product. As numbers the keys are far above 1, so no entry of a rotation makes a factor 0.
    #[inline(always)]
    fn mix(x: f64, y: f64, keys: [u64; 2]) -> u64 {
        let product = u128::from(x.to_bits() ^ keys[0]) * u128::from(y.to_bits() ^ keys[1]);
        product as u64 ^ (product >> 64) as u64
    }
    mix(a, b, [0x6a09_e667_f3bc_c909, 0xfb67_ae85_84ca_a73b])
        ^ mix(c, d, [0x7c6e_f372_fe94_f82b, 0xe54f_f53a_5f1d_36f1])
        ^ mix(e, f, [0x510e_527f_ade6_82d1, 0xdb05_688c_2b3e_6c1f])
        ^ mix(g, h, [0x5f83_d9ab_fb41_bd6b, 0x5be0_cd19_137e_2179])
        ^ mix(i, 0.0, [0xcbbb_9d5d_c105_9ed9, 0x629a_292a_367c_d507])
}

#[inline(always)]
fn is_identity(axes: &[[f64; 3]; 3]) -> bool {
    let entries = axes.as_flattened().iter().zip(IDENTITY.as_flattened());
    entries.fold(0, |bits, (a, b)| bits | (a.to_bits() ^ b.to_bits())) == 0
}

/// The identity's is 0, so that C can write it as a constant.
fn seal(axes: &[[f64; 3]; 3]) -> u64 {
    if is_identity(axes) { 0 } else { hash(axes) }
}

#[inline(always)]
fn is_sealed(axes: &[[f64; 3]; 3], seal: u64) -> bool {
    if seal == 0 { is_identity(axes) } else { seal == hash(axes) }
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
        if is_in_range && is_sealed(&self.axes, self.seal) {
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
    fn no_two_matrices_of_round_numbers_share_a_seal() {
        for values in [[0.0, -0.0, 1.0, -1.0], [0.0, 0.5, 1.0, 2.0], [0.0, 1.0, -1.0, 1.0 / 256.0]] {
            let matrix = |number: usize| {
                [0, 3, 6].map(|row| [0, 1, 2].map(|column| values[(number >> (2 * (row + column))) % 4]))
            };
            let mut seals = Vec::from_iter((0..1 << 18).map(matrix).map(|axes| {
                assert!(is_sealed(&axes, seal(&axes)));
                assert_eq!(is_sealed(&axes, 0), seal(&axes) == 0);
                seal(&axes)
            }));
            seals.sort_unstable();
            assert!(seals.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
}
