//! Points and sizes of the public interface, checked and lifted into space.

use super::{MAX_COORDINATE, Vec3, lift};
use crate::error::{Place, Result, check_length, check_number};

#[inline]
pub fn check_point<const D: usize>(place: impl Into<Place> + Copy, point: [f64; D]) -> Result<Vec3> {
    for value in point {
        check_number(place, value)?;
    }
    Ok(lift(point))
}

pub fn check_lengths<const D: usize>(place: &'static str, lengths: [f64; D]) -> Result<Vec3> {
    for value in lengths {
        check_length(place, value)?;
    }
    Ok(lift(lengths).abs())
}

pub fn check_points<const D: usize>(
    points: impl IntoIterator<Item = impl Into<[f64; D]>>,
) -> Result<Vec<Vec3>> {
    let points = Vec::from_iter(points.into_iter().map(|point| lift(point.into())));
    if !points.iter().fold(true, |valid, point| valid & point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all())
    {
        for (index, point) in points.iter().enumerate() {
            check_point(("point", index), point.to_array())?;
        }
    }
    Ok(points)
}
