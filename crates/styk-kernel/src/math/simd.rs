//! The choice of instruction set, and vectors with a coordinate in each lane.
//!
//! Every function that takes a `Simd` token is `#[inline(always)]`, up to a `vectorized!`: a
//! function left out of line is compiled without the wide instructions. Closures passed to library
//! code (`map`, `from_fn`) may stay out of line, so kernels use plain loops. Nothing here fuses a
//! multiplication with an addition, so every level computes the same bits.

use std::sync::LazyLock;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, f32x4, f32x8, f64x4, mask32x4, mask64x4, u32x4, u32x8, u64x4};

pub use super::quad::*;

use super::{Triple, Vec3};

/// The lanes of a node or a leaf.
pub const LANES: usize = 8;
pub const LANE_NUMBERS: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
pub const LANE_FLAGS: [u32; LANES] = [1, 2, 4, 8, 16, 32, 64, 128];

static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("STYK_SIMD") {
    Some(choice) if choice == "baseline" => Level::baseline(),
    #[cfg(target_arch = "x86_64")]
    Some(choice) if choice == "avx2" => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
    _ => Level::new(),
});

#[inline(always)]
pub fn level() -> Level {
    *LEVEL
}

/// The vector instructions in use: `avx512`, `avx2`, `sse2`, `neon`, `simd128` or `scalar`.
///
/// They are chosen at run time. Setting the environment variable `STYK_SIMD` to `baseline` keeps to
/// those that the build may assume, and `avx2` to those. Results are the same either way.
pub fn simd_level() -> &'static str {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if level().as_avx2().is_some() {
        return if level().as_avx512().is_some() { "avx512" } else { "avx2" };
    }
    let baselines = [
        (cfg!(target_feature = "sse2"), "sse2"),
        (cfg!(target_feature = "neon"), "neon"),
        (cfg!(target_feature = "simd128"), "simd128"),
    ];
    baselines.into_iter().find(|&(present, _)| present).map_or("scalar", |(_, name)| name)
}

/// Evaluates an expression with the best token. On x86-64 that makes two copies, AVX2 and SSE2,
/// where `fearless_simd::dispatch!` would make four. With `wide` it makes a third for AVX-512, whose
/// 32 registers pay only in kernels that run out of 16.
#[macro_export]
macro_rules! vectorized {
    (wide $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match $crate::math::simd::level().as_avx512() {
            Some($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            None => $crate::vectorized!($simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::vectorized!($simd => $body);
        result
    }};
    ($simd:ident => $body:expr) => {{
        let level = $crate::math::simd::level();
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (_, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}
pub use vectorized;

/// Eight points in registers.
pub type Vec3x8<S> = Triple<f32x8<S>>;

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self::new(f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z))
    }

    /// The coordinate axes in all lanes.
    #[inline(always)]
    pub fn axes(simd: S) -> [Self; 3] {
        [
            Self::splat(simd, [1.0, 0.0, 0.0]),
            Self::splat(simd, [0.0, 1.0, 0.0]),
            Self::splat(simd, [0.0, 0.0, 1.0]),
        ]
    }

    /// From a row of x, y, z and padding for each lane.
    #[inline(always)]
    pub fn of_rows(simd: S, row: impl Fn(usize) -> [f32; 4]) -> Self {
        Self::of_full_rows(simd, row).0
    }

    /// The same, from the first eight rows of a list.
    #[inline(always)]
    pub fn of_array(simd: S, rows: &[[f32; 4]]) -> Self {
        Self::of_rows(
            simd,
            #[inline(always)]
            |lane| rows[lane],
        )
    }

    /// As [`Self::of_rows`], with the rows' fourth numbers.
    #[inline(always)]
    pub fn of_full_rows(simd: S, row: impl Fn(usize) -> [f32; 4]) -> (Self, f32x8<S>) {
        let mut halves = [[f32x4::splat(simd, 0.0); 4]; 2];
        for (half, lane) in halves.iter_mut().zip([0, 4]) {
            let (a, b) = (f32x4::simd_from(simd, row(lane)), f32x4::simd_from(simd, row(lane + 1)));
            let (c, d) = (f32x4::simd_from(simd, row(lane + 2)), f32x4::simd_from(simd, row(lane + 3)));
            let (xy, zw) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
            *half =
                [xy[0].zip_low(xy[1]), xy[0].zip_high(xy[1]), zw[0].zip_low(zw[1]), zw[0].zip_high(zw[1])];
        }
        let [low, high] = halves;
        let points = Self::new(low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]));
        (points, low[3].combine(high[3]))
    }

    /// One lane in all lanes.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        Self::splat(self.x.simd, [self.x[lane % LANES], self.y[lane % LANES], self.z[lane % LANES]])
    }

    /// Lane `i` takes lane `lanes[i]`, modulo eight.
    #[inline(always)]
    pub fn permuted(&self, lanes: u32x8<S>) -> Self {
        Self::new(permuted(self.x, lanes), permuted(self.y, lanes), permuted(self.z, lanes))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    #[inline(always)]
    pub fn largest(self) -> f32x8<S> {
        self.x.max(self.y).max(self.z)
    }

    /// The squared length of the positive coordinates alone.
    #[inline(always)]
    pub fn positive_squared(self) -> f32x8<S> {
        let positive = Self::new(self.x.max(0.0), self.y.max(0.0), self.z.max(0.0));
        positive.dot(positive)
    }
}

/// Lane `i` takes lane `lanes[i]`, modulo eight.
#[inline(always)]
pub fn permuted<S: Simd>(values: f32x8<S>, lanes: u32x8<S>) -> f32x8<S> {
    let simd = values.simd;
    // The portable shuffle moves bytes, and takes four instructions where this takes one.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use fearless_simd::Avx2;
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute(avx2: Avx2, values: f32x8<Avx2>, lanes: u32x8<Avx2>) -> f32x8<Avx2> {
                std::arch::x86_64::_mm256_permutevar8x32_ps(values.into(), lanes.into()).simd_into(avx2)
            }
        );
        return (*permute(avx2, (*values).simd_into(avx2), (*lanes).simd_into(avx2))).simd_into(simd);
    }
    let mut chosen = [0.0; LANES];
    for lane in 0..LANES {
        chosen[lane] = values[lanes[lane] as usize % LANES];
    }
    chosen.simd_into(simd)
}

/// Eight points in memory, by coordinate.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct PointLanes(pub [[f32; LANES]; 3]);

impl PointLanes {
    #[inline(always)]
    pub fn of(points: [[f32; 3]; LANES]) -> Self {
        let mut lanes = Self::default();
        for lane in 0..LANES {
            lanes.set(lane, points[lane]);
        }
        lanes
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        let [x, y, z] = self.0;
        Triple::new(x.simd_into(simd), y.simd_into(simd), z.simd_into(simd))
    }

    /// The corners of eight triangles, or the axes of eight boxes.
    #[inline(always)]
    pub fn load_three<S: Simd>([a, b, c]: &[Self; 3], simd: S) -> [Vec3x8<S>; 3] {
        [a.load(simd), b.load(simd), c.load(simd)]
    }

    #[inline(always)]
    pub fn store<S: Simd>(points: Vec3x8<S>) -> Self {
        Self([*points.x, *points.y, *points.z])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 3] {
        [self.0[0][lane % LANES], self.0[1][lane % LANES], self.0[2][lane % LANES]]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: [f32; 3]) {
        for axis in 0..3 {
            self.0[axis][lane % LANES] = point[axis];
        }
    }
}

#[inline(always)]
pub fn narrow(v: Vec3) -> [f32; 3] {
    [v.x as f32, v.y as f32, v.z as f32]
}

#[inline(always)]
pub fn widen([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

/// A set of lanes, which iterates from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneSet(pub u32);

impl LaneSet {
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    #[inline(always)]
    pub fn of<S: Simd>(mask: impl SimdMask<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }

    /// Those of the lanes in which `mask` is set.
    #[inline(always)]
    pub fn and<S: Simd>(self, mask: impl SimdMask<S>) -> Self {
        Self(self.0 & Self::of(mask).0)
    }

    /// The mask of the lanes that are not in the set.
    #[inline(always)]
    pub fn others<S: Simd>(self, simd: S) -> fearless_simd::mask32x8<S> {
        (u32x8::simd_from(simd, LANE_FLAGS) & self.0).simd_eq(0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The values of its lanes, moved to the first lanes in their order.
    #[inline(always)]
    pub fn packed<S: Simd>(self, values: u32x8<S>) -> u32x8<S> {
        /// For each set, its lanes' numbers in four bits each.
        static NUMBERS: [u32; 1 << LANES] = {
            let (mut numbers, mut set) = ([0; 1 << LANES], 1_usize);
            while set < numbers.len() {
                numbers[set] = numbers[set & (set - 1)] << 4 | set.trailing_zeros();
                set += 1;
            }
            numbers
        };
        let shifts = u32x8::simd_from(values.simd, LANE_NUMBERS) * 4;
        let lanes = u32x8::splat(values.simd, NUMBERS[self.0 as usize % NUMBERS.len()]) >> shifts;
        permuted(f32x8::from_bits(values), lanes).to_bits()
    }

    /// Removes the lane with the least of the `values`, the lowest of equals.
    #[inline(always)]
    pub fn take_least(&mut self, values: &[f32; LANES]) -> Option<usize> {
        let mut rest = *self;
        let first = rest.next()?;
        let least = rest.fold(first, |least, lane| if values[lane] < values[least] { lane } else { least });
        self.0 &= !(1 << least);
        Some(least)
    }

    /// Bit 8i + j is set for each lane i of `self` and j of `other`.
    #[inline(always)]
    pub fn times(self, other: Self) -> u64 {
        const ONES: u64 = 0x0101_0101_0101_0101;
        debug_assert!((self.0 | other.0) >> LANES == 0, "each set fits a byte");
        let own_bit_in_each_byte = (u64::from(self.0) * ONES) & 0x8040_2010_0804_0201;
        ((own_bit_in_each_byte + 0x7f * ONES) >> 7 & ONES) * u64::from(other.0)
    }

    #[inline(always)]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane % LANES)
    }
}
