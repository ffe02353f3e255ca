//! The triangles of a Voronoi field, laid out for its lookups.
//!
//! A lookup's time goes mostly into waiting for memory. So each triangle has its own copy of its
//! corners, and neighbours lie together, whatever their order in the mesh. The lists in memory hold
//! these places where a file's hold triangle numbers.

use fearless_simd::f64x2;

use super::domain::Domain;
use super::list::{GROUP, renumber};
use crate::math::simd::*;
use crate::math::{Triple, Vec3, prefetch};
use crate::solid::{Rule, SolidMesh};

/// How many triangles are measured at once.
pub(super) const TOGETHER: usize = 4;

pub(super) struct Corners {
    /// In unit coordinates. Each faces away from the material.
    triangles: Vec<[f64; 9]>,
    /// The mesh's number for the triangle in each place.
    numbers: Vec<u32>,
    /// Whether the winding numbers in the lists are those of these triangles. In a file of version 1, another
    /// of several faces that coincide may have counted.
    pub are_counted: bool,
}

impl Corners {
    /// Turns the triangle numbers in the words into places.
    pub fn new(mesh: &SolidMesh, domain: &Domain, words: &mut [u32]) -> Self {
        const UNPLACED: u32 = u32::MAX;
        let solid = mesh.prepared();
        let are_counted = mesh.rule == Rule::Winding || solid.report().non_manifold_edges == 0;
        let count = solid.surface.triangles.len();
        let (mut numbers, mut places) = (Vec::with_capacity(count), vec![UNPLACED; count]);
        for &number in solid.surface.leaves.numbers() {
            if places[number as usize] == UNPLACED {
                places[number as usize] = numbers.len() as u32;
                numbers.push(number);
            }
        }
        renumber(words, |number| places[number as usize]);
        let corners_of = |&number: &u32| {
            let [a, b, c] = solid.surface.triangle(number).map(|corner| domain.in_units(corner));
            let [b, c] = if solid.weight(number) < 0 { [c, b] } else { [b, c] };
            [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z]
        };
        Self { triangles: numbers.iter().map(corners_of).collect(), numbers, are_counted }
    }

    /// The words with triangle numbers again.
    pub fn numbered(&self, words: &[u32]) -> Vec<u32> {
        let mut words = words.to_vec();
        renumber(&mut words, |place| self.numbers[place as usize]);
        words
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.triangles[..]) + size_of_val(&self.numbers[..])
    }

    /// Starts to load a group's triangles. It notes their places, the last one until a vector is full,
    /// and gives their count.
    #[inline(always)]
    pub fn fetch(&self, group: impl Iterator<Item = u32>, places: &mut [u32; GROUP + TOGETHER]) -> usize {
        let mut count = 0;
        for place in group {
            prefetch(&self.triangles[place as usize]);
            places[count..count + TOGETHER].fill(place);
            count += 1;
        }
        count
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, places: &[u32; TOGETHER]) -> [Triple<f64x4<S>>; 3] {
        let row = |lane: usize| &self.triangles[places[lane] as usize];
        let rows = [row(0), row(1), row(2), row(3)];
        let ([ax, ay], [az, bx]) = (columns(simd, rows, 0), columns(simd, rows, 2));
        let ([by, bz], [cx, cy], [_, cz]) =
            (columns(simd, rows, 4), columns(simd, rows, 6), columns(simd, rows, 7));
        [Triple::new(ax, ay, az), Triple::new(bx, by, bz), Triple::new(cx, cy, cz)]
    }

    pub fn of(&self, place: u32) -> [Vec3; 3] {
        [0, 3, 6].map(|at| Vec3::from_slice(&self.triangles[place as usize][at..]))
    }
}

/// Columns `at` and `at + 1` of four rows.
#[inline(always)]
fn columns<S: Simd>(simd: S, rows: [&[f64; 9]; TOGETHER], at: usize) -> [f64x4<S>; 2] {
    let [a, b, c, d] = rows;
    let (a, b) = (f64x2::from_slice(simd, &a[at..at + 2]), f64x2::from_slice(simd, &b[at..at + 2]));
    let (c, d) = (f64x2::from_slice(simd, &c[at..at + 2]), f64x2::from_slice(simd, &d[at..at + 2]));
    [a.zip_low(b).combine(c.zip_low(d)), a.zip_high(b).combine(c.zip_high(d))]
}
