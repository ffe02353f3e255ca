//! `styk.pose`, and the rotation matrices of the ways to give a turn.

use pyo3::prelude::*;
use styk::Pose;

use crate::error::{Error, Result};
use crate::form::array;
use crate::input::Stack;
use crate::output::{Table, table_of};
use crate::plain::{self, Any, general};

/// The matrix that turns and then moves to `position`. Stacks broadcast, and give a stack of matrices.
///
/// The turn is at most one of: a quaternion of any length but zero, as `xyzw` or `wxyz`; a `rotation`, as a
/// matrix or from scipy; `rpy` about the fixed axes, as in URDF; or in the plane an `angle`. Angles are
/// radians.
#[pyfunction]
#[pyo3(signature = (position=None, *, xyzw=None, wxyz=None, rotation=None, rpy=None, angle=None))]
pub fn pose<'py>(
    py: Python<'py>,
    position: Option<&Any<'py>>,
    xyzw: Option<&Any<'py>>,
    wxyz: Option<&Any<'py>>,
    rotation: Option<&Any<'py>>,
    rpy: Option<&Any<'py>>,
    angle: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let found = || match [xyzw, wxyz, rotation, rpy, angle] {
        [None, None, None, None, None] => placed(py, position, Pose::<3>::IDENTITY.rotation())
            .or_else(|| placed(py, position, Pose::<2>::IDENTITY.rotation())),
        [Some(turn), None, None, None, None] => placed(py, position, of_xyzw(plain::point(turn)?).ok()?),
        [None, Some(turn), None, None, None] => placed(py, position, of_wxyz(plain::point(turn)?).ok()?),
        [None, None, Some(turn), None, None] => {
            let entries = plain::matrix(turn, 3).filter(|entries| plain::is_in_range(entries))?;
            placed::<3>(py, position, *entries.as_chunks().0.first_chunk()?)
        }
        [None, None, None, Some(turn), None] => placed(py, position, of_rpy(plain::point(turn)?).ok()?),
        [None, None, None, None, Some(turn)] => placed(py, position, of_angle([plain::number(turn)?]).ok()?),
        _ => None,
    };
    found().map_or_else(
        || general(py, "styk._poses", "stacked_pose", (position, xyzw, wxyz, rotation, rpy, angle)),
        Ok,
    )
}

#[inline]
fn placed<'py, const D: usize>(
    py: Python<'py>,
    position: Option<&Any>,
    rotation: [[f64; D]; D],
) -> Option<Any<'py>> {
    let (position, mut matrix) = (position.map_or(Some([0.0; D]), plain::point)?, [0.0; 16]);
    for (row, (turn, shift)) in matrix.chunks_mut(D + 1).zip(rotation.iter().zip(position)) {
        row[..D].copy_from_slice(turn);
        row[D] = shift;
    }
    matrix[D * (D + 2)] = 1.0;
    Some(array(py, &[D + 1; 2], &matrix[..(D + 1) * (D + 1)]))
}

type Rotation<const D: usize> = styk::Result<[[f64; D]; D]>;

#[inline]
fn of_xyzw(quaternion: [f64; 4]) -> Rotation<3> {
    Ok(Pose::from_quaternion_xyzw([0.0; 3], quaternion)?.rotation())
}

#[inline]
fn of_wxyz([w, x, y, z]: [f64; 4]) -> Rotation<3> {
    of_xyzw([x, y, z, w])
}

fn of_rpy(angles: [f64; 3]) -> Rotation<3> {
    Ok(Pose::from_rpy([0.0; 3], angles)?.rotation())
}

fn of_angle([angle]: [f64; 1]) -> Rotation<2> {
    Ok(Pose::from_angle([0.0; 2], angle)?.rotation())
}

/// The rows of a matrix for each turn, which is of the kind that `styk.pose` has this keyword for.
#[pyfunction]
pub fn rotations<'py>(py: Python<'py>, keyword: &str, turns: Stack) -> Result<Table<'py>> {
    fn each<'py, const N: usize, const D: usize>(
        py: Python<'py>,
        turns: &[f64],
        of: fn([f64; N]) -> Rotation<D>,
    ) -> Result<Table<'py>> {
        let matrices = turns.as_chunks().0.iter().map(|&turn| of(turn)).collect::<styk::Result<Vec<_>>>()?;
        Ok(table_of(py, D, matrices.into_flattened().into_flattened()))
    }
    let turns = turns.rows()?.values;
    match keyword {
        "xyzw" => each(py, turns, of_xyzw),
        "wxyz" => each(py, turns, of_wxyz),
        "rpy" => each(py, turns, of_rpy),
        "angle" => each(py, turns, of_angle),
        _ => Err(Error::value(format_args!("there is no turn named {keyword}"))),
    }
}
