//! How a file's numbers were written: in single precision, or cut to so many digits.

use std::collections::HashSet;

use glam::DVec3;

use crate::MeshData;

/// The relative error of a position in single precision: two roundings, for each of two surfaces.
const SINGLE_SHARE: f64 = 2.5e-7;

/// Two faces whose corners are rounded to a grid can be √3 steps out of line.
pub(super) const STEPS_APART: f64 = 2.0;

/// A number of at most this many digits was chosen, and is not the outcome of rounding.
const CHOSEN_DIGITS: f64 = 5.0;

/// Numbers shorter than these show no cut. Single precision holds any short decimal as well as a long one, so
/// there it takes more decimals.
const FEWEST_DECIMALS: i32 = 3;
const FEWEST_DECIMALS_IN_SINGLE: i32 = 5;
const FEWEST_DIGITS: i32 = 6;

/// A length shows where a file was cut if this many different numbers have it.
const FEWEST_LONGEST: usize = 4;
/// A part speaks against its file only with this many, which must also be most of its numbers.
const FEWEST_OF_A_PART: usize = 12;

/// One program writes all its numbers alike, so a sample is enough.
const SAMPLED_OF_A_FILE: usize = 512;
const SAMPLED_OF_A_PART: usize = 16;

/// How some numbers were written.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub is_single: bool,
    decimals: Option<i32>,
    significant: Option<i32>,
    /// The greatest exponent at which `significant` was seen.
    highest: i32,
}

impl Notation {
    pub fn of_file(geometries: &[MeshData]) -> Self {
        Sample::new(geometries, SAMPLED_OF_A_FILE).notation(|longest, _| longest >= FEWEST_LONGEST)
    }

    /// What the mesh's own numbers show, or else as much of the file's notation as they keep to.
    pub fn of_part(mesh: &MeshData, file: Self) -> Self {
        let sample = Sample::new(std::slice::from_ref(mesh), SAMPLED_OF_A_PART);
        let own = sample.notation(|longest, all| longest >= FEWEST_OF_A_PART && 2 * longest > all);
        let kept = |cut: Option<i32>, length: fn(&Digits) -> i32| {
            cut.filter(|&cut| sample.slanted.iter().all(|number| length(number) <= cut))
        };
        Self {
            is_single: own.is_single && (file.is_single || sample.slanted.len() >= FEWEST_OF_A_PART),
            decimals: own.decimals.or(kept(file.decimals, Digits::decimals)),
            significant: own.significant.or(kept(file.significant, |number| number.significant)),
            highest: own.highest.max(file.highest),
        }
    }

    /// The error of any number, from a fixed count of decimals.
    pub fn absolute_error(self) -> f64 {
        STEPS_APART * self.decimals.map_or(0.0, step)
    }

    /// At least the other errors of a number, as a share of its size.
    pub fn relative_error(self) -> f64 {
        let single = if self.is_single { SINGLE_SHARE } else { 0.0 };
        self.significant.map_or(single, |count| single.max(STEPS_APART * step(count - 1)))
    }

    /// The error of `x` from single precision.
    pub fn single_error(self, x: f64) -> f64 {
        if !self.is_single {
            return 0.0;
        }
        chosen(x).map_or(SINGLE_SHARE * x.abs(), |meant| 2.0 * (x - meant).abs())
    }

    /// The error of a number as large as `x` from the count of significant digits.
    pub fn cut_error(self, x: f64) -> f64 {
        let decimals = |count| count - 1 - Digits::of(x).exponent.min(self.highest);
        STEPS_APART * self.significant.filter(|_| x != 0.0).map(decimals).map_or(0.0, step)
    }

    /// The error of a number that is no vertex, and may have been written in another way.
    pub fn error_of_other(self, x: f64) -> f64 {
        let length = Digits::of_stored(x, is_f32(x)).significant;
        let is_cut = self.significant.is_some_and(|count| length <= count) && chosen(x).is_none();
        self.single_error(x).max(if is_cut { self.cut_error(x) } else { 0.0 })
    }
}

/// The short decimal that `x` is, or is the single-precision form of.
pub(super) fn chosen(x: f64) -> Option<f64> {
    if x == 0.0 {
        return Some(x);
    }
    let decimals = CHOSEN_DIGITS - 1.0 - libm::log10(x.abs()).floor();
    let power = libm::exp10(decimals.abs());
    let short = if decimals < 0.0 { (x / power).round() * power } else { (x * power).round() / power };
    (short as f32 == x as f32).then_some(short)
}

/// Whether it is a single-precision number, or one rounded to fewer digits, with a tenth of one to spare for ties.
pub(super) fn may_be_single(x: f64) -> bool {
    is_f32(x) || (f64::from(x as f32) - x).abs() <= 0.6 * step(Digits::of(x).decimals())
}

fn is_f32(x: f64) -> bool {
    f64::from(x as f32) == x
}

fn step(decimals: i32) -> f64 {
    libm::exp10((-decimals).into())
}

/// The numbers of some triangles.
struct Sample {
    may_be_single: bool,
    is_f32: bool,
    /// Each size once. Flush faces that are square to an axis are rounded alike, and their places are often
    /// chosen by hand, so only the other faces show a cut.
    slanted: Vec<Digits>,
}

impl Sample {
    fn new(geometries: &[MeshData], most: usize) -> Self {
        let count: usize = geometries.iter().map(|mesh| mesh.triangles.len()).sum();
        let all = geometries.iter().flat_map(|mesh| mesh.triangles.iter().map(move |it| (mesh, it)));
        let corners = |(mesh, it): (&MeshData, &[u32; 3])| it.map(|at| mesh.vertices[at as usize].into());
        let triangles: Vec<[DVec3; 3]> = all.step_by(1 + count / most).map(corners).collect();
        let numbers = || triangles.as_flattened().iter().flat_map(DVec3::to_array);
        let is_f32 = numbers().all(is_f32);
        let slanted = triangles.iter().filter(|[a, b, c]| !(a.cmpeq(*b) & a.cmpeq(*c)).any());
        let sizes: HashSet<_> =
            slanted.flatten().flat_map(DVec3::to_array).map(|x| x.abs().to_bits()).collect();
        Self {
            may_be_single: numbers().all(may_be_single),
            is_f32,
            slanted: sizes.into_iter().map(|bits| Digits::of_stored(f64::from_bits(bits), is_f32)).collect(),
        }
    }

    /// `is_shown` gets how many numbers have the greatest length, and how many there are.
    fn notation(&self, is_shown: impl Fn(usize, usize) -> bool) -> Notation {
        let cut = |length: fn(&Digits) -> i32, fewest: i32| {
            let most = self.slanted.iter().map(length).max().filter(|&most| most >= fewest)?;
            let longest = self.slanted.iter().filter(|number| length(number) == most).count();
            is_shown(longest, self.slanted.len()).then_some(most)
        };
        let fewest_decimals = if self.is_f32 { FEWEST_DECIMALS_IN_SINGLE } else { FEWEST_DECIMALS };
        // Single precision itself takes up to nine digits.
        let is_cut = |count: &i32| !self.is_f32 || *count <= FEWEST_DIGITS + 1;
        Notation {
            is_single: self.may_be_single,
            decimals: cut(Digits::decimals, fewest_decimals),
            significant: cut(|number| number.significant, FEWEST_DIGITS).filter(is_cut),
            highest: self.slanted.iter().map(|number| number.exponent).max().unwrap_or(i32::MIN / 2),
        }
    }
}

/// The shortest decimal form of a number.
struct Digits {
    significant: i32,
    /// The power of ten of the first.
    exponent: i32,
}

impl Digits {
    fn of(x: f64) -> Self {
        Self::of_stored(x, false)
    }

    /// A decimal that was stored in single precision shows its digits only when it is printed as such.
    fn of_stored(x: f64, is_f32: bool) -> Self {
        let text = if is_f32 { format!("{:e}", x as f32) } else { format!("{x:e}") };
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let significant = digits.bytes().filter(u8::is_ascii_digit).count() as i32;
        Self { significant, exponent: exponent.parse().unwrap_or(0) }
    }

    fn decimals(&self) -> i32 {
        self.significant - 1 - self.exponent
    }
}
