//! The state of a search, and what is kept of it for the next.

use super::{End, Outcome};
use crate::convex::Pair;
use crate::convex::difference::Vertex;
use crate::math::simd::{Simd, f64x4};
use crate::math::{Real, Vec3};
use crate::primitive::simplex;

/// What one query leaves for the next on the same pair of convex shapes.
///
/// Keep one for each pair and pass it to `Query::warm_start`. It only
/// saves steps: one that is stale, or from other shapes, still gives a right answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStart {
    pub(in crate::convex) features: [[u32; 2]; 4],
    pub(in crate::convex) len: usize,
    /// From a towards b, in a's frame; zero if unknown.
    pub(in crate::convex) direction: Vec3,
    /// The faces that lay on each other.
    pub(in crate::convex) faces: Option<[u32; 2]>,
    /// Whether their contact is worth trying as a footprint.
    pub(in crate::convex) has_footprint: bool,
}

#[doc(hidden)]
impl WarmStart {
    #[inline(always)]
    pub fn has_footprint(&self) -> bool {
        self.has_footprint
    }

    #[inline(always)]
    pub fn forget_footprint(&mut self) {
        self.has_footprint = false;
    }
}

/// A simplex of the difference that knows where its corners come from.
pub struct Simplex {
    pub(super) shape: simplex::Simplex,
    on_a: [Vec3; 4],
    features: [[u32; 2]; 4],
    /// The nearest point and the point of a's core that it comes from, once a search has ended with them.
    pub(super) witness: Option<(Vec3, Vec3)>,
}

impl Simplex {
    #[inline(always)]
    pub fn new() -> Self {
        Self { shape: simplex::Simplex::new(), on_a: [Vec3::ZERO; 4], features: [[0; 2]; 4], witness: None }
    }

    /// The corners of the nearest feature.
    #[inline(always)]
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.shape.members.map(|place| Vertex {
            point: self.shape.corner(place),
            on_a: self.on_a[place % 4],
            features: self.features[place % 4],
        })
    }

    /// The nearest point of the simplex, and the point of a's core that it comes from.
    #[inline(always)]
    pub fn witness(&self) -> (Vec3, Vec3) {
        if let Some(witness) = self.witness {
            return witness;
        }
        let (shape, coordinates) = (&self.shape, self.shape.coordinates());
        (
            shape.blend(coordinates, |place| shape.corner(place)),
            shape.blend(coordinates, |place| self.on_a[place]),
        )
    }

    #[inline(always)]
    pub(in crate::convex) fn remember(&self, end: &End) -> WarmStart {
        let mut warm = WarmStart { direction: end.normal, ..WarmStart::default() };
        if end.outcome != Outcome::Beyond {
            for place in 0..4 {
                warm.features[warm.len % 4] = self.features[place];
                warm.len += usize::from(self.shape.members.contains(place));
            }
        }
        warm
    }

    #[inline(always)]
    pub(super) fn note(&mut self, place: usize, vertex: &Vertex) {
        (self.on_a[place % 4], self.features[place % 4]) = (vertex.on_a, vertex.features);
    }

    /// Fills the simplex from remembered features, if the cores have them.
    #[inline(always)]
    pub(super) fn recall<S: Simd, T: Real<f64x4<S>>>(
        &mut self,
        simd: S,
        pair: &Pair,
        start: &WarmStart,
    ) -> Option<()> {
        let (mut points, features) = ([Vec3::ZERO; 4], start.features.get(..start.len)?);
        features.first()?;
        for (place, &features) in features.iter().enumerate() {
            let vertex = pair.vertex(features)?;
            self.note(place, &vertex);
            points[place] = vertex.point;
        }
        self.shape.fill::<S, T>(simd, &points[..features.len()]);
        if let Some(place) = self.shape.vacate_last_place() {
            (self.on_a[place], self.features[place]) = (self.on_a[3], self.features[3]);
        }
        Some(())
    }
}
