//! The public closest-point functions. What plain doubles cannot settle goes to the routines that GJK uses.

use super::simplex::Simplex;
use super::voronoi;
use crate::error::Result;
use crate::math::simd::LaneSet;
use crate::math::{ABOVE_UNDERFLOW, Vec3, check_point, lower, max_norm, norm};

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
    #[inline(always)]
    fn of(LaneSet(corners): LaneSet, dimension: usize) -> Self {
        const ALL: [Region; 16] = {
            let (mut all, mut set) = ([Region::Interior; 16], 1_usize);
            while set < 15 {
                let (first, last) = (set.trailing_zeros() as usize, set.ilog2() as usize);
                all[set] = match set.count_ones() {
                    1 => Region::Vertex(first),
                    2 => Region::Edge(first, last),
                    _ => Region::Face(first, (set & (set - 1)).trailing_zeros() as usize, last),
                };
                set += 1;
            }
            all
        };
        if dimension == 2 && corners == 0b111 { Self::Interior } else { ALL[corners as usize % 16] }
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
#[inline]
pub fn closest_on_segment<const D: usize>(
    point: impl Into<[f64; D]>,
    corners: [impl Into<[f64; D]>; 2],
) -> Result<Closest<D, 2>> {
    closest(point.into(), corners.map(Into::into), voronoi::on_segment)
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
#[inline]
pub fn closest_on_triangle<const D: usize>(
    point: impl Into<[f64; D]>,
    corners: [impl Into<[f64; D]>; 3],
) -> Result<Closest<D, 3>> {
    closest(point.into(), corners.map(Into::into), voronoi::on_triangle)
}

/// The point of a solid tetrahedron, which may have no volume, that is closest to `point`.
#[inline]
pub fn closest_on_tetrahedron(
    point: impl Into<[f64; 3]>,
    corners: [impl Into<[f64; 3]>; 4],
) -> Result<Closest<3, 4>> {
    closest(point.into(), corners.map(Into::into), voronoi::on_tetrahedron)
}

#[inline(always)]
fn closest<const D: usize, const N: usize>(
    point: [f64; D],
    corners: [[f64; D]; N],
    plainly: impl Fn(Vec3, [Vec3; N]) -> Option<[f64; N]>,
) -> Result<Closest<D, N>> {
    let point = check_point("point", point)?;
    let mut given = [point; N];
    for index in 0..N {
        given[index] = check_point(("corner", index), corners[index])?;
    }
    let Some(barycentric) = plainly(point, given) else { return Ok(precisely(point, given)) };
    let members = (0..N).fold(0, |members, corner| members | u32::from(barycentric[corner] > 0.0) << corner);
    // Measured from a corner of the feature, a corner comes out as it was given.
    let base = given[members.trailing_zeros() as usize % N];
    let closest = base + (0..N).map(|corner| (given[corner] - base) * barycentric[corner]).sum::<Vec3>();
    Ok(Closest::new(point, closest, barycentric, LaneSet(members)))
}

#[inline(never)]
fn precisely<const D: usize, const N: usize>(point: Vec3, corners: [Vec3; N]) -> Closest<D, N> {
    let given: [Vec3; 4] = std::array::from_fn(|corner| *corners.get(corner).unwrap_or(&point));
    // An exact scaling to about 1 keeps sixth powers in range.
    let offsets = given.map(|corner| corner - point);
    let exponent = libm::frexp(offsets.into_iter().map(max_norm).fold(0.0, f64::max)).1;
    let mut simplex = Simplex::new();
    simplex.fill_precisely(&offsets.map(|offset| offset * libm::scalbn(1.0, -exponent.max(-1000)))[..N]);
    let coordinates = simplex.coordinates();
    let barycentric = std::array::from_fn(|corner| coordinates[corner]);
    Closest::new(point, simplex.blend(coordinates, |at| given[at]), barycentric, simplex.members)
}

impl<const D: usize, const N: usize> Closest<D, N> {
    #[inline(always)]
    fn new(point: Vec3, closest: Vec3, barycentric: [f64; N], members: LaneSet) -> Self {
        let region = Region::of(members, D);
        let closest = if members.0.count_ones() as usize > D { point } else { closest };
        let squared = closest.distance_squared(point);
        let distance = if squared > ABOVE_UNDERFLOW { squared.sqrt() } else { norm(closest - point) };
        Self { point: lower(closest), distance, barycentric, region }
    }
}
