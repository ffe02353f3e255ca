//! The features that can be nearest in each of eight equal cubes, one cube to a lane.
//!
//! A feature stays if its region reaches the cube, unless some point q of the mesh is nearer all over it. Measure
//! from the cube's centre, and let t be the feature's nearest point. At y in a cube of half-side h,
//! |y − t|² − |y − q|² ≥ |t|² − |q|² − 2h‖t − q‖₁. Another point of the feature, m from t, is nearer to y by at most
//! 2wm − m² in the square, where w is the cube's reach in that direction.

use std::ops::Range;

use super::features::{Features, Wall};
use crate::math::simd::*;
use crate::math::{Pool, Scratch, Vec3, cuboid_corner, prefetch};

/// More than single precision moves a point or a height within 4 unit lengths.
const DOUBT: f64 = 4e-6;

/// Features are measured so many at a time, and then compared with the nearest points found so far.
const BATCH: usize = 1024;

/// Eight cubes about a point. Bit `axis` of one's number is set on the upper side.
#[derive(Clone, Copy)]
pub(super) struct Octants {
    pub center: Vec3,
    /// From there to the centre of one, along each axis.
    pub offset: f64,
    /// Half the side of one.
    pub half: f64,
}

impl Octants {
    #[inline(always)]
    pub fn center_of(&self, octant: usize) -> Vec3 {
        self.center + cuboid_corner(Vec3::splat(self.offset), !octant as u64)
    }
}

/// Something's number, and a bit for each octant that needs it.
pub(super) type Marked = (u32, u8);

pub(super) struct Candidates {
    /// In rising order.
    features: Vec<Marked>,
    /// No triangle is nearer to each octant's centre than this.
    pub clearances: [f64; 8],
}

/// A feature as the centres of the octants see it.
#[derive(Clone, Copy, Default)]
struct Foot {
    offset: PointLanes,
    /// The squared distance, less the most that the rest of the feature gains. Infinite outside its region.
    level: [f32; LANES],
    number: u32,
}

thread_local! {
    static FEET: Pool<Vec<Foot>> = const { Pool::new(Vec::new()) };
    /// By triangle, the octants that list it. All are 0 between uses.
    static MARKS: Pool<Vec<u8>> = const { Pool::new(Vec::new()) };
}

impl Candidates {
    /// `numbers` must hold the candidates of all eight, in rising order. `slack` is the domain's.
    pub fn among(numbers: &[u32], features: &Features, octants: Octants, slack: f64) -> Self {
        let mut feet = Scratch::borrow(&FEET);
        feet.resize(BATCH, Foot::default());
        let (mut kept, doubt) =
            (Vec::with_capacity(numbers.len().min(BATCH)), DOUBT * octants.offset.max(1.0) + 2.0 * slack);
        let least = vectorized!(simd => {
            let mut sieve = Sieve::new(simd, octants, doubt);
            for batch in numbers.chunks(BATCH) {
                let count = sieve.measure(features, batch, &mut feet);
                sieve.keep(&feet[..count], &mut kept);
            }
            *sieve.least.sqrt()
        });
        Self { features: kept, clearances: least.map(|distance| f64::from(distance) - 2.0 * doubt) }
    }

    pub fn of_octant(&self, octant: usize) -> Vec<u32> {
        let (mut numbers, mut count) = (vec![0; self.features.len()], 0);
        for &(number, octants) in &self.features {
            numbers[count] = number;
            count += usize::from(octants >> octant & 1);
        }
        numbers.truncate(count);
        numbers
    }

    /// Triangles that have among them each octant's candidates; `None` if that takes more than `most`.
    pub fn cover(&self, features: &Features, most: usize) -> Option<Vec<Marked>> {
        let [first_edge, first_face] = features.starts();
        let [vertices, edges, faces] = kinds(features, &self.features, |marked| marked.0);
        if faces.len() > most || vertices.len().max(edges.len()) > most.saturating_mul(3) {
            return None;
        }
        let (mut marks, mut listed) = (Scratch::borrow(&MARKS), Vec::with_capacity(self.features.len()));
        if marks.len() < features.faces.len() {
            marks.resize(features.faces.len(), 0);
        }
        for &(number, octants) in &self.features[faces] {
            marks[(number - first_face) as usize] = octants;
            listed.push((number - first_face, octants));
        }
        for &(number, octants) in &self.features[edges] {
            list(&features.edges[(number - first_edge) as usize].triangles, octants, &mut marks, &mut listed);
        }
        for &(number, octants) in &self.features[vertices] {
            list(&features.vertices[number as usize].triangles, octants, &mut marks, &mut listed);
        }
        listed.iter_mut().for_each(|entry| entry.1 = std::mem::take(&mut marks[entry.0 as usize]));
        (listed.len() <= most).then_some(listed)
    }
}

/// Makes each of the octants list one of the triangles: if it can, one that others already list.
#[inline(always)]
fn list<const N: usize>(triangles: &[u32; N], octants: u8, marks: &mut [u8], listed: &mut Vec<Marked>) {
    let mut missing = octants;
    triangles.iter().for_each(|&triangle| missing &= !marks[triangle as usize]);
    if missing != 0 {
        let known = triangles.iter().find(|&&triangle| marks[triangle as usize] != 0);
        listed.extend(known.is_none().then_some((triangles[0], 0)));
        marks[*known.unwrap_or(&triangles[0]) as usize] |= missing;
    }
}

/// Where the vertices, the edges and the faces are in a sorted list.
#[inline(always)]
fn kinds<T>(features: &Features, list: &[T], number: impl Fn(&T) -> u32) -> [Range<usize>; 3] {
    let [edges, faces] = features.starts().map(|start| list.partition_point(|item| number(item) < start));
    [0..edges, edges..faces, faces..list.len()]
}

/// Each number with its feature. Those of a large cube are far apart in memory, so they are asked for early.
#[inline(always)]
fn fetched<'a, T>(numbers: &'a [u32], all: &'a [T], first: u32) -> impl Iterator<Item = (u32, &'a T)> {
    const AHEAD: usize = 12;
    numbers.iter().enumerate().map(
        #[inline(always)]
        move |(at, &number)| {
            prefetch(&all[(numbers[(at + AHEAD).min(numbers.len() - 1)] - first) as usize]);
            (number, &all[(number - first) as usize])
        },
    )
}

struct Sieve<S: Simd> {
    simd: S,
    centers: Vec3x8<S>,
    half: f32,
    doubt: f32,
    /// The least squared distance of a feature in its region.
    least: f32x8<S>,
    /// The nearest point of the mesh so far, and its squared distance.
    nearest: (Vec3x8<S>, f32x8<S>),
}

impl<S: Simd> Sieve<S> {
    #[inline(always)]
    fn new(simd: S, octants: Octants, doubt: f64) -> Self {
        let mut centers = PointLanes::default();
        for octant in 0..LANES {
            centers.set(octant, narrow(octants.center_of(octant)));
        }
        let least = f32x8::splat(simd, f32::INFINITY);
        let (half, nearest) = ((octants.half + doubt) as f32, (Vec3x8::splat(simd, [0.0; 3]), least));
        Self { simd, centers: centers.load(simd), half, doubt: doubt as f32, least, nearest }
    }

    /// Notes the features whose regions reach an octant, and counts them.
    #[inline(always)]
    fn measure(&mut self, features: &Features, numbers: &[u32], feet: &mut [Foot]) -> usize {
        let (simd, half, mut count) = (self.simd, self.half, 0);
        let ([first_edge, first_face], [vertices, edges, faces]) =
            (features.starts(), kinds(features, numbers, |&number| number));
        for (number, vertex) in fetched(&numbers[vertices], &features.vertices, 0) {
            let offset = self.centers - Vec3x8::splat(simd, vertex.point);
            let mut height = f32x8::splat(simd, 0.0);
            for normal in vertex.normals {
                height = height.max(offset.dot(Vec3x8::splat(simd, normal)));
            }
            self.offer(offset, offset.dot(offset));
            count += self.note(&mut feet[count], number, offset, height.simd_le(half), 0.0);
        }
        for (number, edge) in fetched(&numbers[edges], &features.edges, first_edge) {
            let (from_start, [x, y, z]) = (self.centers - Vec3x8::splat(simd, edge.start), edge.direction);
            let (direction, reach) =
                (Vec3x8::splat(simd, edge.direction), half * (x.abs() + y.abs() + z.abs()));
            let along = from_start.dot(direction);
            let within = along.max(0.0).min(edge.length);
            let (offset, step) = (from_start - direction * within, reach.min(edge.length));
            let height = self.height(edge.walls[0]).max(self.height(edge.walls[1]));
            let reaches = height.simd_le(half) & (along - within).abs().simd_le(reach);
            self.offer(offset, offset.dot(offset));
            count += self.note(&mut feet[count], number, offset, reaches, step * (2.0 * reach - step));
        }
        for (number, face) in fetched(&numbers[faces], &features.faces, first_face) {
            let ([a, b, c], [d, e], [x, y, z, _]) = (face.sides, face.ends, face.plane);
            let height = self
                .height(a)
                .max(self.height(b))
                .max(self.height(c).max(self.height(d)))
                .max(self.height(e));
            let rise = self.height(face.plane);
            let offset = Vec3x8::splat(simd, [x, y, z]) * rise;
            self.offer(
                offset,
                height.simd_lt(-self.doubt).select(rise * rise, f32x8::splat(simd, f32::INFINITY)),
            );
            count += self.note(&mut feet[count], number, offset, height.simd_le(half), 3.0 * half * half);
        }
        count
    }

    #[inline(always)]
    fn height(&self, [x, y, z, offset]: Wall) -> f32x8<S> {
        self.centers.dot(Vec3x8::splat(self.simd, [x, y, z])) - offset
    }

    /// Takes in a point of the mesh.
    #[inline(always)]
    fn offer(&mut self, offset: Vec3x8<S>, squared: f32x8<S>) {
        let (nearest, least) = self.nearest;
        self.nearest = (Vec3x8::select(squared.simd_lt(least), offset, nearest), squared.min(least));
    }

    /// 1 if the feature reaches any octant.
    #[inline(always)]
    fn note(
        &mut self,
        foot: &mut Foot,
        number: u32,
        offset: Vec3x8<S>,
        reaches: fearless_simd::mask32x8<S>,
        gain: f32,
    ) -> usize {
        let squared = reaches.select(offset.dot(offset), f32x8::splat(self.simd, f32::INFINITY));
        self.least = self.least.min(squared);
        *foot = Foot { offset: PointLanes::store(offset), level: *(squared - gain), number };
        usize::from(reaches.to_bitmask() != 0)
    }

    #[inline(always)]
    fn keep(&self, feet: &[Foot], kept: &mut Vec<Marked>) {
        let (simd, (nearest, squared)) = (self.simd, self.nearest);
        // A feature that counts is within twice the cube's radius of being the nearest.
        let error = (squared.sqrt() + (6.0 * self.half + self.doubt)) * (4.0 * self.doubt);
        let (top, mut count) = ((squared + error).min(f32::MAX), kept.len());
        kept.resize(count + feet.len(), (0, 0));
        for foot in feet {
            let apart = (foot.offset.load(simd) - nearest).abs();
            let level =
                f32x8::simd_from(simd, foot.level) - (apart.x + apart.y + apart.z) * (2.0 * self.half);
            let octants = level.simd_le(top).to_bitmask() as u8;
            kept[count] = (foot.number, octants);
            count += usize::from(octants != 0);
        }
        kept.truncate(count);
    }
}
