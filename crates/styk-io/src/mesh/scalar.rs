//! The binary number types of PLY and glTF.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Single,
    Double,
}

impl Scalar {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Signed(bytes) | Self::Unsigned(bytes) => bytes,
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    /// The number that has just these bytes.
    #[inline]
    pub(crate) fn value(self, bytes: &[u8], is_big_endian: bool) -> f64 {
        let next = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if is_big_endian { bytes.iter().fold(0, next) } else { bytes.iter().rfold(0, next) };
        match self {
            Self::Signed(bytes) => ((bits << (64 - 8 * bytes)) as i64 >> (64 - 8 * bytes)) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    /// What stands for 1 in a normalised integer.
    pub(crate) fn full_scale(self) -> f64 {
        match self {
            Self::Signed(bytes) => (i64::MAX >> (64 - 8 * bytes)) as f64,
            Self::Unsigned(bytes) => (u64::MAX >> (64 - 8 * bytes)) as f64,
            Self::Single | Self::Double => 1.0,
        }
    }
}
