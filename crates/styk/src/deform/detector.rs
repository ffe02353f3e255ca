//! The public continuous queries, and their options.

use super::Motion;
use super::advance::Difference;
use super::candidates::Bodies;
use super::impact::{Impact, Impacts};
use crate::bvh::Extent;
use crate::error::{Result, check_length};
use crate::math::{Vec3, check_point};

/// The default tolerance, as a share of the size.
const TOLERANCE: f64 = 1e-6;

/// Finds contacts between vertices and faces, and between edges, that move on straight lines.
///
/// No contact is missed, and no time is after the true one. Elements that start in contact give time 0.
/// A pass closer than 1e-13 of the distances between the two elements' corners may count as a contact.
/// In a polyline, segments stand for faces.
///
/// ```
/// let face = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let at = |z| [[0.25, 0.25, z], face[0], face[1], face[2]];
/// let time = styk::deform::Detector::new().thickness(0.5)?.vertex_face(at(1.0), at(-1.0))?.unwrap();
/// assert!(0.249_999 < time && time <= 0.25);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
#[doc(alias("CCD", "continuous collision detection", "time of impact"))]
pub struct Detector {
    thickness: f64,
    tolerance: Option<f64>,
}

impl Detector {
    /// No thickness, and the default tolerance.
    pub fn new() -> Self {
        Self::default()
    }

    /// Elements touch once they are this near. Within one body, keep it below the shortest edge and the
    /// least height of a triangle, or neighbours touch from the start.
    pub fn thickness(self, thickness: f64) -> Result<Self> {
        Ok(Self { thickness: check_length("thickness", thickness)?, ..self })
    }

    /// The most that the gap at a reported time may exceed the thickness by, rounding aside.
    ///
    /// The default is 1e-6 of the longest side of the smaller body's box at the start. With 0, times are as
    /// late as can be proven, which leaves the caller no room for rounding.
    pub fn tolerance(self, tolerance: f64) -> Result<Self> {
        Ok(Self { tolerance: Some(check_length("tolerance", tolerance)?), ..self })
    }

    /// The first contact of a body with itself, between elements that share no vertex. The step is safe up to its time.
    ///
    /// Vertices that start and end in one place, as along an unwelded seam, are one vertex.
    #[doc(alias("self collision"))]
    pub fn first<const D: usize>(&self, motion: &Motion<D>) -> Option<Impact> {
        self.impacts(motion, None).first()
    }

    /// The first contact of every such pair, sorted by time.
    pub fn all<const D: usize>(&self, motion: &Motion<D>) -> Vec<Impact> {
        self.impacts(motion, None).all()
    }

    /// The first contact of one body with another.
    pub fn first_between<const D: usize>(&self, a: &Motion<D>, b: &Motion<D>) -> Option<Impact> {
        self.impacts(a, Some(b)).first()
    }

    /// The first contact of every pair of an element of each, sorted by time.
    pub fn all_between<const D: usize>(&self, a: &Motion<D>, b: &Motion<D>) -> Vec<Impact> {
        self.impacts(a, Some(b)).all()
    }

    /// When a vertex first touches a triangle, if it does. The vertex comes first among the points.
    pub fn vertex_face<const D: usize>(
        &self,
        start: [impl Into<[f64; D]>; 4],
        end: [impl Into<[f64; D]>; 4],
    ) -> Result<Option<f64>> {
        Ok(self.pair([checked("start point", start)?, checked("end point", end)?], false))
    }

    /// When two edges first touch, if they do. The points are one edge and then the other.
    pub fn edge_edge<const D: usize>(
        &self,
        start: [impl Into<[f64; D]>; 4],
        end: [impl Into<[f64; D]>; 4],
    ) -> Result<Option<f64>> {
        Ok(self.pair([checked("start point", start)?, checked("end point", end)?], true))
    }

    fn pair(&self, points: [[Vec3; 4]; 2], are_edges: bool) -> Option<f64> {
        let (a, b) = points[0].split_at(1 + usize::from(are_edges));
        let size = |element: &[Vec3]| 2.0 * Extent::of(element.iter().copied()).half.max_element();
        let tolerance = self.tolerance.unwrap_or_else(|| TOLERANCE * size(a).max(size(b)));
        Difference::new(points, are_edges).first_contact(self.thickness, tolerance, 1.0)
    }

    fn impacts<'a, const D: usize>(
        &self,
        first: &'a Motion<D>,
        second: Option<&'a Motion<D>>,
    ) -> Impacts<'a> {
        let bodies =
            Bodies { first: first.moving(), second: second.map(Motion::moving), reach: self.thickness };
        let (own, other) = (bodies.first.size(), bodies.second.unwrap_or(bodies.first).size());
        let size = if own.min(other) > 0.0 { own.min(other) } else { own.max(other) };
        Impacts { bodies, tolerance: self.tolerance.unwrap_or(TOLERANCE * size) }
    }
}

fn checked<const D: usize>(name: &'static str, points: [impl Into<[f64; D]>; 4]) -> Result<[Vec3; 4]> {
    let mut lifted = [Vec3::ZERO; 4];
    for (index, point) in points.into_iter().enumerate() {
        lifted[index] = check_point((name, index), point.into())?;
    }
    Ok(lifted)
}
