//! The arithmetic of a search: doubles in SIMD lanes, or double-doubles.

use crate::convex::Pair;
use crate::convex::difference::{Difference, Vertex};
use crate::math::Vec3;
use crate::math::simd::*;
use crate::primitive::simplex;

pub(super) trait Method {
    const PRECISE: bool;
    fn support(&self, direction: Vec3) -> Vertex;
    fn fill(&self, simplex: &mut simplex::Simplex, corners: &[Vec3]);
    fn push(&self, simplex: &mut simplex::Simplex, corner: Vec3) -> usize;
}

impl<S: Simd> Method for Difference<'_, S> {
    const PRECISE: bool = false;

    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vertex {
        self.lowest(direction)
    }

    #[inline(always)]
    fn fill(&self, simplex: &mut simplex::Simplex, corners: &[Vec3]) {
        simplex.fill::<S, f64x4<S>>(self.simd, corners);
    }

    #[inline(always)]
    fn push(&self, simplex: &mut simplex::Simplex, corner: Vec3) -> usize {
        simplex.push::<S, f64x4<S>>(self.simd, corner)
    }
}

pub(super) struct Precisely<'a>(pub &'a Pair<'a>);

impl Method for Precisely<'_> {
    const PRECISE: bool = true;

    fn support(&self, direction: Vec3) -> Vertex {
        self.0.lowest(direction)
    }

    fn fill(&self, simplex: &mut simplex::Simplex, corners: &[Vec3]) {
        simplex.fill_precisely(corners);
    }

    fn push(&self, simplex: &mut simplex::Simplex, corner: Vec3) -> usize {
        simplex.push_precisely(corner)
    }
}
