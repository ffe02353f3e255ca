//! The public closest-point functions, on the routines that GJK uses.

use super::simplex::Simplex;
use crate::error::Result;
use crate::math::{check_point, lower, max_norm, norm};

/// The feature of a simplex that is closest to a point: the Voronoi region that holds the point.
///
/// Corners are numbered as given, and listed in rising order. On the border of two regions the
/// feature of fewer corners is named, as far as rounding can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::exhaustive_enums, reason = "a simplex has no other features")]
pub enum Region {
    /// A corner.
    Vertex(usize),
    /// The edge between two corners.
    Edge(usize, usize),
    /// The face between three corners, in 3D.
    Face(usize, usize, usize),
    /// The inside of a triangle in 2D or of a tetrahedron in 3D: the point is its own closest.
    Interior,
}

impl Region {
    fn of(simplex: &Simplex, dimension: usize) -> Self {
        let mut corners = simplex.members;
        match [corners.next(), corners.next(), corners.next(), corners.next()] {
            [Some(i), None, ..] => Self::Vertex(i),
            [Some(i), Some(j), None, _] => Self::Edge(i, j),
            [Some(i), Some(j), Some(k), None] if dimension == 3 => Self::Face(i, j, k),
            _ => Self::Interior,
        }
    }
}

/// The closest point on a simplex of `N` corners.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest<const D: usize, const N: usize> {
    /// The closest point.
    pub point: [f64; D],
    /// How far it is from the given point.
    pub distance: f64,
    /// Its barycentric coordinates: a weight for each corner, none negative, summing to 1.
    pub barycentric: [f64; N],
    /// The feature that it lies on.
    pub region: Region,
}

/// The point of a segment, which may have no length, that is closest to `point`.
pub fn closest_on_segment<const D: usize>(
    point: impl Into<[f64; D]>,
    corners: [impl Into<[f64; D]>; 2],
) -> Result<Closest<D, 2>> {
    closest(point.into(), corners.map(Into::into))
}

/// The point of a triangle, which may have no area, that is closest to `point`.
///
/// ```
/// use styk::{Region, closest_on_triangle};
///
/// let closest = closest_on_triangle([1.0, -2.0], [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]])?;
/// assert_eq!(closest.region, Region::Edge(0, 1));
/// assert_eq!(closest.barycentric, [0.75, 0.25, 0.0]);
/// # Ok::<(), styk::Error>(())
/// ```
pub fn closest_on_triangle<const D: usize>(
    point: impl Into<[f64; D]>,
    corners: [impl Into<[f64; D]>; 3],
) -> Result<Closest<D, 3>> {
    closest(point.into(), corners.map(Into::into))
}

/// The point of a solid tetrahedron, which may have no volume, that is closest to `point`.
pub fn closest_on_tetrahedron(
    point: impl Into<[f64; 3]>,
    corners: [impl Into<[f64; 3]>; 4],
) -> Result<Closest<3, 4>> {
    closest(point.into(), corners.map(Into::into))
}

fn closest<const D: usize, const N: usize>(point: [f64; D], corners: [[f64; D]; N]) -> Result<Closest<D, N>> {
    let point = check_point("point", point)?;
    let mut given = [point; 4];
    for (index, corner) in corners.into_iter().enumerate() {
        given[index] = check_point(("corner", index), corner)?;
    }
    // An exact scaling to about 1 keeps sixth powers in range.
    let offsets = given.map(|corner| corner - point);
    let exponent = libm::frexp(offsets.into_iter().map(max_norm).fold(0.0, f64::max)).1;
    let mut simplex = Simplex::new();
    simplex.fill_precisely(&offsets.map(|offset| offset * libm::scalbn(1.0, -exponent.max(-1000)))[..N]);
    let (coordinates, region) = (simplex.coordinates(), Region::of(&simplex, D));
    let closest = if region == Region::Interior { point } else { simplex.blend(coordinates, |at| given[at]) };
    let barycentric = std::array::from_fn(|corner| coordinates[corner]);
    Ok(Closest { point: lower(closest), distance: norm(closest - point), barycentric, region })
}
