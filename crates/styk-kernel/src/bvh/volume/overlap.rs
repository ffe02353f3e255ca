//! Numbers that describe how two boxes with surface in them overlap. They have no unit, and do not
//! depend on which box comes first.

use super::Boxes;
use crate::math::Triple;
use crate::math::simd::*;

pub const FEATURES: usize = 12;

/// Boxes are grown by this share of their size, so that flat ones have a volume and an inside.
const PAD: f32 = 1e-3;

/// Keeps the ratios finite for a box that is a point or a surface of no area, in units of the pair's size.
const TINY: f32 = 1e-9;

/// In proportion to the volume of a box with these half extents; for a flat box, to its area.
#[inline(always)]
pub fn padded_volume([x, y, z]: [f32; 3]) -> f32 {
    let pad = PAD * (x + y + z);
    (x + pad) * (y + pad) * (z + pad)
}

/// Boxes, and the square root of the area of surface in each.
#[derive(Clone, Copy)]
pub struct Filled<S: Simd> {
    pub boxes: Boxes<S>,
    pub root_area: f32x8<S>,
}

/// The overlap as seen along the axes of one box.
struct Side<S: Simd> {
    /// The least depth along an axis, as a share of the depth if the centres met.
    depth: f32x8<S>,
    /// How far the other box comes out on both sides along the best axis, as such a share.
    through: f32x8<S>,
    /// The volume of the overlap's box, and its share of the own box's.
    volume: f32x8<S>,
    share: f32x8<S>,
    /// The own box's largest face, and the ratio of its least extent to its greatest.
    face: f32x8<S>,
    thickness: f32x8<S>,
}

impl<S: Simd> Side<S> {
    /// `reach` is the other box's half extent along each own axis.
    #[inline(always)]
    fn new(half: Vec3x8<S>, reach: Vec3x8<S>, offset: Vec3x8<S>) -> Self {
        let (offset, both, inner) = (offset.abs(), half + reach, half.min(reach));
        let depths = (both - offset).max(Vec3x8::splat(half.x.simd, [PAD; 3]));
        let (widths, per_both) = (depths.min(inner + inner), inverse(both));
        let (volume, own) = (widths.x * widths.y * widths.z, half.x * half.y * half.z * 8.0);
        Self {
            depth: least(times(depths, per_both)),
            through: times(reach - offset - half, per_both).largest(),
            volume,
            share: volume / own,
            face: own / (least(half) * 2.0),
            thickness: least(half) / half.largest(),
        }
    }
}

impl<S: Simd> Filled<S> {
    /// What the odds of a crossing are worked out from. Both sets of boxes are in one frame.
    #[inline(always)]
    pub fn features(&self, other: &Self) -> [f32x8<S>; FEATURES] {
        let (a, b, simd) = (&self.boxes, &other.boxes, self.root_area.simd);
        let girths = [a.half.x + a.half.y + a.half.z, b.half.x + b.half.y + b.half.z];
        let per_size = f32x8::splat(simd, 1.0) / (girths[0] + girths[1] + f32::MIN_POSITIVE);
        let pad = Vec3x8::splat(simd, [PAD; 3]);
        let (half_a, half_b) = (a.half * per_size + pad, b.half * per_size + pad);
        // Rounding can let tiny boxes through that are many times their size apart.
        let (high, low) = (Vec3x8::splat(simd, [2.0; 3]), Vec3x8::splat(simd, [-2.0; 3]));
        let offset = ((b.center - a.center) * per_size).min(high).max(low);

        let turned = [b.axes[0].along(&a.axes), b.axes[1].along(&a.axes), b.axes[2].along(&a.axes)];
        let cosines = [turned[0].abs(), turned[1].abs(), turned[2].abs()];
        let own = Side::new(half_a, half_b.combine(&cosines), offset.along(&a.axes));
        let far = Side::new(half_b, half_a.along(&cosines), offset.along(&b.axes));
        let edges_b = [turned[0] * half_b.x, turned[1] * half_b.y, turned[2] * half_b.z];
        let apart = mahalanobis(half_a, &edges_b, offset.along(&a.axes));

        let (root_a, root_b) = (self.root_area * per_size, other.root_area * per_size);
        let areas = log2(root_a * root_a + TINY) + log2(root_b * root_b + TINY);
        let (depth, shares) = (own.depth.min(far.depth), log2(own.share * far.share));
        [
            f32x8::splat(simd, 1.0),
            // Surfaces of areas S and T, strewn in a volume V, cross along a length of about ST/V.
            // This is that length in units of V's side.
            areas + shares - log2(own.volume.min(far.volume)) * (4.0 / 3.0),
            shares,
            areas - log2(own.face * far.face),
            depth,
            log2(depth),
            own.through.min(far.through),
            own.through.max(far.through),
            apart,
            apart * apart,
            log2(own.thickness * far.thickness),
            log2(girths[0].min(girths[1]) * per_size + PAD),
        ]
    }
}

/// The offset's length in the metric of the summed second moments of an aligned box and a turned one,
/// up to 3. Unlike the depths, it knows that the corners of a box are mostly empty.
#[inline(always)]
fn mahalanobis<S: Simd>(half: Vec3x8<S>, [p, q, r]: &[Vec3x8<S>; 3], offset: Vec3x8<S>) -> f32x8<S> {
    let (x, y, z) = (Triple::new(p.x, q.x, r.x), Triple::new(p.y, q.y, r.y), Triple::new(p.z, q.z, r.z));
    // The factors L D Lᵀ of the matrix. No pivot is below the aligned box's own part.
    let own = times(half, half);
    let (first, xy, xz) = (own.x + x.dot(x), x.dot(y), x.dot(z));
    let (y_on_x, z_on_x) = (xy / first, xz / first);
    let (second, yz) = (own.y + (y.dot(y) - y_on_x * xy).max(0.0), y.dot(z) - z_on_x * xy);
    let z_on_y = yz / second;
    let third = own.z + (z.dot(z) - z_on_x * xz - z_on_y * yz).max(0.0);
    let v = offset.y - y_on_x * offset.x;
    let w = offset.z - z_on_x * offset.x - z_on_y * v;
    (offset.x * offset.x / first + v * v / second + w * w / third).sqrt().min(3.0)
}

/// Within 0.09 of the logarithm of a positive number: its bits, read as an integer.
#[inline(always)]
fn log2<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    x.bitcast::<fearless_simd::i32x8<S>>().to_float::<f32x8<S>>() * (1.0 / (1 << 23) as f32) - 127.0
}

#[inline(always)]
fn times<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    Triple::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

#[inline(always)]
fn inverse<S: Simd>(v: Vec3x8<S>) -> Vec3x8<S> {
    let one = f32x8::splat(v.x.simd, 1.0);
    Triple::new(one / v.x, one / v.y, one / v.z)
}

#[inline(always)]
fn least<S: Simd>(v: Vec3x8<S>) -> f32x8<S> {
    v.x.min(v.y).min(v.z)
}
