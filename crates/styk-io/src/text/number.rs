//! Numbers at the start of a text. Those that exporters commonly write are read eight digits at a time.

/// These are exact as doubles.
pub(super) const TENS: [f64; 23] = {
    let (mut tens, mut at) = ([1.0; 23], 1);
    while at < tens.len() {
        tens[at] = 10.0 * tens[at - 1];
        at += 1;
    }
    tens
};

const WHOLE_TENS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

const EACH_BYTE: u64 = u64::MAX / 255;

/// The nearest double, and the length of its text.
#[inline(always)]
pub(crate) fn leading_number(text: &[u8]) -> Option<(f64, usize)> {
    if let Some(start) = text.first_chunk()
        && let Some(found) = short_number(start)
    {
        return Some(found);
    }
    any_number(text)
}

#[inline(never)]
fn any_number(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}

/// Up to 15 digits make an exact double, so one operation with an exact power of ten rounds correctly (Clinger).
#[inline(always)]
fn short_number(text: &[u8; 40]) -> Option<(f64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (mut value, whole) = leading_digits(text[sign..].first_chunk()?);
    if !(1..8).contains(&whole) {
        return None;
    }
    let (mut end, mut decimals) = (sign + whole, 0);
    if text[end] == b'.' {
        let (first, count) = leading_digits(text[end + 1..].first_chunk()?);
        (value, end, decimals) = (value * WHOLE_TENS[count] + first, end + 1 + count, count);
        if count == 8 {
            let (second, count) = leading_digits(text[end..].first_chunk()?);
            if whole + count > 7 {
                return None;
            }
            (value, end, decimals) = (value * WHOLE_TENS[count] + second, end + count, 8 + count);
        }
    }
    let value = value as i64 as f64;
    let size = match text[end..] {
        [b'e' | b'E', sign @ (b'+' | b'-'), tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..=b' ', ..] => {
            let exponent = isize::from(10 * (tens - b'0') + (ones - b'0'));
            let power = (if sign == b'-' { -exponent } else { exponent }) - decimals as isize;
            let ten = TENS.get(power.unsigned_abs())?;
            end += 4;
            if power < 0 { value / ten } else { value * ten }
        }
        [..=b' ', ..] => value / TENS[decimals],
        _ => return None,
    };
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), end))
}

/// The value of the digits that the bytes start with, and how many there are.
#[inline(always)]
pub(crate) fn leading_digits(bytes: &[u8; 8]) -> (u64, usize) {
    let values = u64::from_le_bytes(*bytes) ^ (EACH_BYTE * u64::from(b'0'));
    // Only a byte that is no digit can carry, and only into those after it.
    let others = (values | values.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let count = others.trailing_zeros() / 8;
    let ones = values.unbounded_shl(64 - 8 * count);
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}
