//! Units of length: of files, of options and of the report.

use std::str::FromStr;

use crate::text::quoted;
use crate::{Error, Result};

/// A unit of length. It is parsed from `um`, `mm`, `cm`, `m`, `in` or `ft`, or from its name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// Such as `mm`.
    pub symbol: &'static str,
    /// Such as `millimetre`.
    pub word: &'static str,
    /// Its length in metres.
    pub metres: f64,
}

/// Each with its symbol first, and then its word.
const UNITS: &[(f64, &[&str])] = &[
    (1e-6, &["um", "micrometre", "µm", "μm", "micron", "micrometer"]),
    (1e-3, &["mm", "millimetre", "millimeter"]),
    (1e-2, &["cm", "centimetre", "centimeter"]),
    (1.0, &["m", "metre", "meter"]),
    (0.0254, &["in", "inch", "inches"]),
    (0.3048, &["ft", "foot", "feet"]),
];

impl Unit {
    pub(crate) const METRE: Self = Self { symbol: "m", word: "metre", metres: 1.0 };

    fn all() -> impl Iterator<Item = (Self, &'static [&'static str])> {
        UNITS.iter().map(|&(metres, names)| (Self { symbol: names[0], word: names[1], metres }, names))
    }

    /// The unit of this length, if it is one of the known.
    pub fn of_metres(metres: f64) -> Option<Self> {
        Self::all().map(|(unit, _)| unit).find(|unit| unit.is(metres))
    }

    /// The symbol of the unit of this length, or else the length, as `0.1 m`.
    pub(crate) fn name(metres: f64) -> String {
        Self::of_metres(metres).map_or_else(|| format!("{metres} m"), |unit| unit.symbol.into())
    }

    /// A file may state its unit in single precision.
    pub(super) fn is(self, metres: f64) -> bool {
        (metres / self.metres - 1.0).abs() <= f32::EPSILON.into()
    }

    /// What a length in one unit is multiplied by to be in another; 1 unless both are known.
    pub(crate) fn factor(from: Option<Self>, to: Option<Self>) -> f64 {
        from.zip(to).map_or(1.0, |(from, to)| from.metres / to.metres)
    }
}

impl<'a> serde::Deserialize<'a> for Unit {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for Unit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let is_named =
            |names: &[&str]| names.iter().any(|&it| name == it || name.strip_suffix('s') == Some(it));
        let found = Self::all().find(|(_, names)| is_named(names)).map(|(unit, _)| unit);
        found.ok_or_else(|| format!("{} is no unit; use um, mm, cm, m, in or ft", quoted(text.as_bytes())))
    }
}

/// A number and perhaps its unit. It comes from an `f64`, or is parsed from text such as `0.5mm`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The number.
    pub value: f64,
    /// `None` stands for the unit of whatever the length is applied to.
    pub unit: Option<Unit>,
}

impl Length {
    /// The number in `unit`. It fails if the length has a unit and `unit` is unknown.
    pub(crate) fn in_unit(self, unit: Option<Unit>) -> Result<f64> {
        if let (Some(own), None) = (self.unit, unit) {
            let length = format!("{} {}", self.value, own.symbol);
            return Err(Error::invalid(format_args!(
                "{length} cannot be used until --unit names the files' unit"
            )));
        }
        Ok(self.value * Unit::factor(self.unit, unit))
    }
}

impl From<f64> for Length {
    fn from(value: f64) -> Self {
        Self { value, unit: None }
    }
}

impl<'a> serde::Deserialize<'a> for Length {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "expected a length, such as \"0.5mm\"")]
        enum Written {
            Number(f64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string(),
            Written::Text(text) => text,
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.trim_end().trim_end_matches(char::is_alphabetic).len());
        let value = number.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
        let value = value.ok_or("expected 0 or more, with a decimal point, such as 0.5 or 0.5mm")?;
        Ok(Self { value, unit: (!unit.trim().is_empty()).then(|| unit.parse()).transpose()? })
    }
}
