//! Gives equal points one number, in the order in which they come.
//!
//! A large table is mostly waited for, and `hashbrown` cannot fetch a bucket ahead of its use.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use hashbrown::DefaultHashBuilder;
use styk_kernel::math::prefetch;

use super::builder::Builder;
use crate::Cause;

/// So many buckets are on their way from memory at a time.
const AHEAD: usize = 16;

const TO_A_BUCKET: usize = 6;
const EACH_TAG: u64 = (1 << (8 * TO_A_BUCKET)) / 255;

/// They differ from run to run, so that no file can aim at one bucket.
static SEEDS: LazyLock<[u64; 4]> = LazyLock::new(|| {
    let random = DefaultHashBuilder::default();
    [0_u8, 1, 2, 3].map(|at| random.hash_one(at))
});

/// A point, in the form in which equal ones have equal bits, and its hash.
#[derive(Clone, Copy, Default)]
struct Key {
    bits: [u64; 3],
    hash: u64,
}

impl Key {
    #[inline(always)]
    fn new([x, y, z]: [f64; 3], [a, b, c, d]: &[u64; 4]) -> Self {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        // Adding zero turns -0 into +0.
        let [x, y, z] = [(x + 0.0).to_bits(), (y + 0.0).to_bits(), (z + 0.0).to_bits()];
        Self { bits: [x, y, z], hash: fold(fold(fold(x ^ a, y ^ b) ^ c, z ^ d), 0x9E37_79B9_7F4A_7C15) }
    }

    #[inline(always)]
    fn has(&self, [x, y, z]: [u64; 3]) -> bool {
        (self.bits[0] ^ x) | (self.bits[1] ^ y) | (self.bits[2] ^ z) == 0
    }

    /// Its top bit is set.
    #[inline(always)]
    fn tag(&self) -> u64 {
        self.hash & 0x7F | 0x80
    }

    #[inline(always)]
    fn place_among(&self, count: usize) -> usize {
        ((u128::from(self.hash) * count as u128) >> 64) as usize
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket {
    /// A byte for each vertex, and then zeros.
    tags: u64,
    vertices: [u32; TO_A_BUCKET],
}

impl Bucket {
    #[inline(always)]
    fn len(&self) -> usize {
        (!self.tags & EACH_TAG << 7 | 1 << (8 * TO_A_BUCKET)).trailing_zeros() as usize / 8
    }
}

/// A mesh whose vertices all differ.
pub(crate) struct Welded {
    pub(crate) mesh: Builder,
    /// A full one overflows into the next. They are at most three quarters full.
    buckets: Vec<Bucket>,
}

impl Default for Welded {
    fn default() -> Self {
        Self::for_triangles(0)
    }
}

impl Welded {
    /// Makes room for a closed surface, which has half as many vertices as triangles.
    pub(crate) fn for_triangles(count: usize) -> Self {
        let mesh = Builder::with_room(count / 2 + count / 64, count);
        Self { mesh, buckets: vec![Bucket::default(); count / TO_A_BUCKET + 8] }
    }

    /// The number of the vertex at `point`, which is added if it is the first there.
    pub(crate) fn vertex(&mut self, point: [f64; 3]) -> Result<u32, Cause> {
        self.number(&Key::new(point, &SEEDS))
    }

    /// Adds a run of a patch's triangles. The runs must come in order, from the first.
    pub(crate) fn join(&mut self, patch: &mut Patch, run: Range<Mark>) -> Result<(), Cause> {
        let Patch { keys, triangles, numbers, .. } = patch;
        let keys = &keys[run.start.keys..run.end.keys];
        for (at, key) in keys.iter().enumerate() {
            if let Some(later) = keys.get(at + AHEAD) {
                prefetch(&self.buckets[later.place_among(self.buckets.len())]);
            }
            numbers.push(self.number(key)?);
        }
        let number = |corner: u32| numbers[corner as usize];
        let triangles = triangles[run.start.triangles..run.end.triangles].iter();
        self.mesh.triangles(triangles.map(|&[a, b, c]| [number(a), number(b), number(c)]));
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, key: &Key) -> Result<u32, Cause> {
        let mut at = key.place_among(self.buckets.len());
        loop {
            let bucket = &self.buckets[at];
            // The top bit of each byte that has the key's tag, and maybe of some vertices after such a one.
            let differences = bucket.tags ^ (EACH_TAG * key.tag());
            let mut alike = differences.wrapping_sub(EACH_TAG) & !differences & EACH_TAG << 7;
            while alike != 0 {
                let vertex = bucket.vertices[alike.trailing_zeros() as usize / 8];
                let [x, y, z] = self.mesh.points()[vertex as usize];
                if key.has([x.to_bits(), y.to_bits(), z.to_bits()]) {
                    return Ok(vertex);
                }
                alike &= alike - 1;
            }
            if bucket.len() < TO_A_BUCKET {
                break;
            }
            at = self.after(at);
        }
        let [x, y, z] = key.bits;
        let vertex = self.mesh.vertex([f64::from_bits(x), f64::from_bits(y), f64::from_bits(z)])?;
        self.insert(at, key, vertex);
        if 4 * self.mesh.vertex_count() > 3 * TO_A_BUCKET * self.buckets.len() {
            self.grow();
        }
        Ok(vertex)
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    #[inline(always)]
    fn insert(&mut self, mut at: usize, key: &Key, vertex: u32) {
        while self.buckets[at].len() == TO_A_BUCKET {
            at = self.after(at);
        }
        let (place, bucket) = (self.buckets[at].len(), &mut self.buckets[at]);
        bucket.vertices[place] = vertex;
        bucket.tags |= key.tag() << (8 * place);
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![Bucket::default(); 3 * self.buckets.len()];
        for vertex in 0..self.mesh.vertex_count() {
            let key = Key::new(self.mesh.points()[vertex], &SEEDS);
            self.insert(key.place_among(self.buckets.len()), &key, vertex as u32);
        }
    }
}

/// A piece of a file, in which most repeats of a point have been found. Those need no search of the whole.
#[derive(Default)]
pub(crate) struct Patch {
    /// The first `count` are in use.
    keys: Vec<Key>,
    count: usize,
    triangles: Vec<[u32; 3]>,
    /// By hash, the latest key, or else the first.
    recent: Vec<u32>,
    seeds: [u64; 4],
    /// The numbers in the whole of the keys that have been joined to it.
    numbers: Vec<u32>,
}

/// How much a patch held.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    keys: usize,
    triangles: usize,
}

impl Patch {
    /// Empties it for about this many triangles.
    pub(crate) fn empty_for(&mut self, triangles: usize) {
        (self.count, self.seeds) = (0, *SEEDS);
        self.triangles.clear();
        self.numbers.clear();
        self.recent.clear();
        self.recent.resize(2 * triangles + 1, 0);
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { keys: self.count, triangles: self.triangles.len() }
    }

    /// Takes no branch on whether a corner is new, which no processor could predict.
    #[inline(always)]
    pub(crate) fn triangle(&mut self, corners: [[f64; 3]; 3]) {
        if self.keys.len() < self.count + 3 {
            self.keys.resize(2 * self.count + 3, Key::default());
        }
        let (keys, recent, mut count) = (&mut self.keys[..], &mut self.recent[..], self.count as u32);
        let mut triangle = [0; 3];
        for (number, corner) in triangle.iter_mut().zip(corners) {
            let key = Key::new(corner, &self.seeds);
            let latest = &mut recent[key.place_among(recent.len())];
            keys[count as usize] = key;
            *number = select_unpredictable(key.has(keys[*latest as usize].bits), *latest, count);
            *latest = *number;
            count += u32::from(*number == count);
        }
        self.count = count as usize;
        self.triangles.push(triangle);
    }
}
