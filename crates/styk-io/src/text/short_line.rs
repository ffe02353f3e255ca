//! The three numbers of a short line. One vector test finds where all their digits end, so that no number waits for
//! the length of the one before, and then each has a lane.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u8x32, u16x16, u32x8, u64x4};

use super::number::TENS;

/// A place in a line. Each method gives `None` for what it does not expect, and for what lies beyond 64 bytes.
pub(crate) struct ShortLine<'a, S> {
    simd: S,
    bytes: &'a [u8; 80],
    /// A bit for each byte from `at` on that is no digit.
    stops: u64,
    at: usize,
}

impl<'a, S: Simd> ShortLine<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, text: &'a [u8]) -> Option<Self> {
        let (bytes, mut digits) = (text.first_chunk::<80>()?, 0);
        for start in [0, 32] {
            // Subtraction wraps.
            let values = u8x32::from_slice(simd, &bytes[start..start + 32]) - u8x32::splat(simd, b'0');
            digits |= values.simd_le(u8x32::splat(simd, 9)).to_bitmask() << start;
        }
        Some(Self { simd, bytes, stops: !digits, at: 0 })
    }

    /// Each is a space and up to 8 digits. Any groups of digits after slashes are passed over.
    #[inline(always)]
    pub(crate) fn indices(&mut self) -> Option<[u32; 3]> {
        let digits = [self.index()?, self.index()?, self.index()?, 0];
        let [a, b, c, _] = self.values(digits).into();
        Some([a as u32, b as u32, c as u32])
    }

    /// Each is a space, maybe a minus, and up to 7 and 8 digits around a point. Only the division rounds.
    #[inline(always)]
    pub(crate) fn point(&mut self) -> Option<[f64; 3]> {
        let (x, y, z) = (self.decimal()?, self.decimal()?, self.decimal()?);
        let (wholes, decimals) = (self.doubles([x.0, y.0, z.0, 0]), self.doubles([x.1, y.1, z.1, 0]));
        let scales = f64x4::simd_from(self.simd, [x.2, y.2, z.2, 1.0]);
        let [x, y, z, _] = ((wholes * scales.abs() + decimals) / scales).into();
        Some([x, y, z])
    }

    /// The length of the line with its end, if that comes next.
    #[inline(always)]
    pub(crate) fn end(&self) -> Option<usize> {
        match self.bytes[self.at..] {
            [b'\n', ..] => Some(self.at + 1),
            [b'\r', b'\n', ..] => Some(self.at + 2),
            _ => None,
        }
    }

    #[inline(always)]
    fn index(&mut self) -> Option<u64> {
        self.expect(b' ')?;
        let digits = self.digits(8)?.0;
        while self.bytes[self.at] == b'/' && self.at < 64 {
            self.advance();
        }
        Some(digits)
    }

    /// The digits before and after the point, and the signed power of ten that divides all of them.
    #[inline(always)]
    fn decimal(&mut self) -> Option<(u64, u64, f64)> {
        self.expect(b' ')?;
        let sign = u64::from(self.bytes[self.at + 1] == b'-');
        self.stops &= self.stops.wrapping_sub(sign);
        self.at += sign as usize;
        let whole = self.digits(7)?.0;
        self.expect(b'.')?;
        let (decimals, count) = self.digits(8)?;
        Some((whole, decimals, f64::from_bits(TENS[count].to_bits() | sign << 63)))
    }

    #[inline(always)]
    fn expect(&self, byte: u8) -> Option<()> {
        (self.bytes[self.at] == byte).then_some(())
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.stops &= self.stops.wrapping_sub(1);
        self.at = self.stops.trailing_zeros() as usize;
    }

    /// The digits after this byte, as the last of eight bytes that start with zeros; and their count.
    #[inline(always)]
    fn digits(&mut self, most: usize) -> Option<(u64, usize)> {
        let start = self.at + 1;
        self.advance();
        let count = self.at.wrapping_sub(start);
        if count.wrapping_sub(1) >= most {
            return None;
        }
        Some((u64::from_le_bytes(*self.bytes[start..].first_chunk()?) << (64 - 8 * count), count))
    }

    /// Joins the digits by twos, fours and eights.
    #[inline(always)]
    fn values(&self, digits: [u64; 4]) -> u64x4<S> {
        let simd = self.simd;
        let ones: u16x16<S> = u64x4::simd_from(simd, digits).bitcast();
        let twos = ((ones & u16x16::splat(simd, 0x0F0F)) * u16x16::splat(simd, 10 << 8 | 1)) >> 8;
        let fours = (twos.bitcast::<u32x8<S>>() * u32x8::splat(simd, 100 << 16 | 1)) >> 16;
        let fours: u64x4<S> = fours.bitcast();
        (fours & u64x4::splat(simd, 0xFFFF)) * u64x4::splat(simd, 10_000) + (fours >> 32)
    }

    #[inline(always)]
    fn doubles(&self, digits: [u64; 4]) -> f64x4<S> {
        // From here on, a double's last bits count in ones.
        let offset = f64x4::splat(self.simd, (1_u64 << 52) as f64);
        (self.values(digits) | offset.bitcast::<u64x4<S>>()).bitcast::<f64x4<S>>() - offset
    }
}
