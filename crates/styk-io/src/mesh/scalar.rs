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

    /// The number whose bytes are given from the most significant on.
    #[inline]
    pub(crate) fn value<'a>(self, bytes: impl Iterator<Item = &'a u8>) -> f64 {
        let bits = bytes.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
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
