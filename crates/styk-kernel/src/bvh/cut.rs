//! Where to cut a set of items in two, found over bins (Wald, "On fast Construction of SAH-based Bounding
//! Volume Hierarchies", 2007).

use fearless_simd::{f32x4, i32x4};

use super::{Build, Item, Recipe};
use crate::math::simd::*;

/// Up to this many items get eight bins along each axis, and more get sixteen.
const FEW_ITEMS: usize = 32;

/// So few leaves mostly end in one node, where their order is of no account.
const FEW_TO_ORDER: usize = 4;

/// A sample has at least this many items, and at least one in so many.
const LEAST_SAMPLE: usize = 128;
const LONGEST_STRIDE: usize = 8;

/// A sample has missed something that matters if the box of all items has this many times the area of its own.
const UNSEEN_AREA: f32 = 1.5;

/// Where the larger child is the same for many cuts, this share of the summed cost decides.
const TIE_BREAK: f32 = 1e-3;

/// Reorders the items into two parts. Gives the length of the first, and the area of the whole.
#[inline(always)]
pub(super) fn split<S: Simd>(simd: S, items: &mut [Item], recipe: Recipe) -> (usize, f32) {
    let has_single_leaves = recipe.leaf_bits == 0;
    if has_single_leaves && items.len() <= FEW_TO_ORDER {
        return (items.len() / 2, area_of(simd, items));
    }
    // The whole set has its turn if a sample fails.
    let strides: &[usize] = match (items.len() / LEAST_SAMPLE).min(LONGEST_STRIDE) {
        _ if recipe.build == Build::Median || has_single_leaves && items.len() <= LANES => &[],
        0 | 1 => &[1],
        stride => &[stride, 1],
    };
    for &stride in strides {
        let sample = sample(items, stride);
        let cut = match sample.len() {
            ..=FEW_ITEMS => cheapest_cut::<S, 8>(simd, sample, recipe),
            _ => cheapest_cut::<S, 16>(simd, sample, recipe),
        };
        let Some(cut) = cut else { continue };
        let (middle, area) = partition(simd, items, &cut);
        if stride == 1 || area <= UNSEEN_AREA * cut.area {
            return (middle, area);
        }
    }
    halve(simd, items, recipe.leaf_bits)
}

/// Moves one item from each run of `stride` to the front. Its place in the run varies, or a regular grid
/// could be sampled along one line.
#[inline(always)]
fn sample(items: &mut [Item], stride: usize) -> &[Item] {
    if stride == 1 {
        return items;
    }
    let count = items.len() / stride;
    for run in 0..count {
        let golden_fraction = (run as u32).wrapping_mul(0x9e37_79b9) >> 16;
        items.swap(run, run * stride + ((golden_fraction as usize * stride) >> 16));
    }
    &items[..count]
}

/// Cuts across the longest side at the median, rounded to whole leaves.
#[inline(always)]
fn halve<S: Simd>(simd: S, items: &mut [Item], leaf_bits: u32) -> (usize, f32) {
    let [x, y, z, _] = *centers(simd, items).1;
    let axis = if x >= y && x >= z { 0 } else { 2 - usize::from(y >= z) };
    let middle = (items.len() / 2).next_multiple_of(1 << leaf_bits);
    let order = |a: &Item, b: &Item| a.middle_along(axis).total_cmp(&b.middle_along(axis));
    items.select_nth_unstable_by(middle, |a, b| order(a, b).then(a.number().cmp(&b.number())));
    (middle, area_of(simd, items))
}

#[inline(always)]
fn area_of<S: Simd>(simd: S, items: &[Item]) -> f32 {
    let mut merged = items[0].load(simd);
    for item in items {
        merged = merged.min(item.load(simd));
    }
    area(merged)
}

/// The low corner and the sides of the box about the items' [`Item::middle`]s.
#[inline(always)]
fn centers<S: Simd>(simd: S, items: &[Item]) -> (f32x4<S>, f32x4<S>) {
    let (mut low, mut high) = (items[0].middle(simd), items[0].middle(simd));
    for item in items {
        (low, high) = (low.min(item.middle(simd)), high.max(item.middle(simd)));
    }
    (low, high - low)
}

struct Cut {
    axis: usize,
    low: f32,
    bins_per_length: f32,
    /// The first bin of the second part.
    bin: f32,
    /// Of all the items that chose it.
    area: f32,
}

/// `None` if all the centres fall in one bin.
#[inline(always)]
fn cheapest_cut<S: Simd, const BINS: usize>(simd: S, items: &[Item], recipe: Recipe) -> Option<Cut> {
    /// The low bits of a cost are replaced by its axis and bin, so that one minimum finds the cut.
    const PLACE: u32 = 63;
    const { assert!(3 * BINS as u32 <= PLACE) };
    let (low, sides) = centers(simd, items);
    let bins_per_length = f32x4::splat(simd, 0.999 * BINS as f32) / (sides + 1e-30);
    // An empty side has an enormous area.
    let empty = f32x8::splat(simd, 1e10);
    let (mut boxes, mut counts) = ([[empty; BINS]; 3], [[0u32; BINS]; 3]);
    for item in items {
        let bins = *((item.middle(simd) - low) * bins_per_length).to_int::<i32x4<S>>();
        for axis in 0..3 {
            let bin = bins[axis] as usize % BINS;
            boxes[axis][bin] = boxes[axis][bin].min(item.load(simd));
            counts[axis][bin] += 1;
        }
    }
    let (mut cheapest, mut whole) = (u32x8::splat(simd, u32::MAX), empty);
    for axis in 0..3 {
        // Entry `bin` is for the cut that follows that bin.
        let (mut firsts, mut seconds, mut second, mut count) = ([[0.0; 4]; BINS], [[0.0; 4]; BINS], empty, 0);
        whole = empty;
        for bin in 0..BINS {
            (whole, count) = (whole.min(boxes[axis][bin]), count + counts[axis][bin]);
            (firsts[bin], seconds[BINS - 1 - bin], counts[axis][bin]) =
                (*sides_of(whole), *sides_of(second), count);
            second = second.min(boxes[axis][BINS - 1 - bin]);
        }
        for (group, &counts) in counts[axis].as_chunks::<LANES>().0.iter().enumerate() {
            let (start, counts, all) =
                (group * LANES, u32x8::simd_from(simd, counts), u32x8::splat(simd, count));
            let (first, second) = (areas(simd, &firsts[start..]), areas(simd, &seconds[start..]));
            let mut cost = first * leaves(counts, recipe) + second * leaves(all - counts, recipe);
            if recipe.build == Build::LargestChild {
                cost = first.max(second) * leaves(all, recipe) + cost * TIE_BREAK;
            }
            let places = u32x8::simd_from(simd, LANE_NUMBERS) + (axis * BINS + start) as u32;
            cheapest = cheapest.min(cost.to_bits() & !PLACE | places);
        }
    }
    let cheapest = cheapest.reduce_min();
    let (axis, bin) = ((cheapest & PLACE) as usize / BINS % 4, (cheapest & PLACE) as usize % BINS + 1);
    let cut = Cut {
        axis,
        low: low[axis],
        bins_per_length: bins_per_length[axis],
        bin: bin as f32,
        area: area(whole),
    };
    (f32::from_bits(cheapest) < 1e19).then_some(cut)
}

/// How many leaves these numbers of items fill, and at least one.
#[inline(always)]
fn leaves<S: Simd>(items: u32x8<S>, Recipe { leaf_bits, .. }: Recipe) -> f32x8<S> {
    ((items + ((1 << leaf_bits) - 1)) >> leaf_bits).max(1).bitcast::<fearless_simd::i32x8<S>>().to_float()
}

/// Swapping every item, whichever side it goes to, leaves no branch to mispredict.
#[inline(always)]
fn partition<S: Simd>(simd: S, items: &mut [Item], cut: &Cut) -> (usize, f32) {
    let (mut middle, mut merged) = (0, items[0].load(simd));
    for index in 0..items.len() {
        let goes_first = (items[index].middle_along(cut.axis) - cut.low) * cut.bins_per_length < cut.bin;
        merged = merged.min(items[index].load(simd));
        items.swap(index, middle);
        middle += usize::from(goes_first);
    }
    (middle, area(merged))
}

/// With a trace of length added, so that boxes along one line can be compared.
#[inline(always)]
fn sides_of<S: Simd>(merged: f32x8<S>) -> f32x4<S> {
    let (low, negated_high) = merged.split();
    f32x4::splat(low.simd, 1e-7) - (low + negated_high)
}

/// Half the surface area.
#[inline(always)]
pub(super) fn area<S: Simd>(merged: f32x8<S>) -> f32 {
    let [x, y, z, _] = *sides_of(merged);
    x * y + z * (x + y)
}

/// The same, from the first eight rows of sides.
#[inline(always)]
fn areas<S: Simd>(simd: S, sides: &[[f32; 4]]) -> f32x8<S> {
    let Vec3x8 { x, y, z } = Vec3x8::of_array(simd, sides);
    x * y + z * (x + y)
}
