//! The heading of a column: a name, and perhaps a unit, as in `elbow (deg)`.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Angle,
    Length,
    Time,
}

/// With its size in radians, metres or seconds.
pub type Unit = (Quantity, f64);

const UNITS: &[(&[&str], Quantity, f64)] = &[
    (&["rad", "radian", "radians"], Quantity::Angle, 1.0),
    (&["deg", "degree", "degrees", "°"], Quantity::Angle, PI / 180.0),
    (&["m"], Quantity::Length, 1.0),
    (&["cm"], Quantity::Length, 1e-2),
    (&["mm"], Quantity::Length, 1e-3),
    (&["s", "sec", "seconds"], Quantity::Time, 1.0),
    (&["ms"], Quantity::Time, 1e-3),
];

const TIMES: &[&str] = &["t", "time", "timestamp", "time_from_start", "seconds", "time_s", "time_sec"];

pub fn unit_named(name: &str) -> Option<Unit> {
    let is_named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name.trim()));
    UNITS.iter().find(|unit| is_named(unit.0)).map(|unit| (unit.1, unit.2))
}

/// What turns a joint's values into radians or metres. `degrees` is for angles that state no unit.
pub fn factor(unit: Option<Unit>, joint: &str, is_angle: bool, degrees: bool) -> Result<f64, String> {
    match (unit, is_angle) {
        (None, true) if degrees => Ok(PI / 180.0),
        (None, _) => Ok(1.0),
        (Some((Quantity::Angle, size)), true) | (Some((Quantity::Length, size)), false) => Ok(size),
        (_, true) => Err(format!("joint `{joint}` turns, so its unit is rad or deg")),
        (_, false) => Err(format!("joint `{joint}` slides, so its unit is m, cm or mm")),
    }
}

/// Brackets that hold no known unit are part of the name.
pub fn split_unit(heading: &str) -> (&str, Option<Unit>) {
    let split = heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let known = split.and_then(|(name, unit)| Some((name.trim_end(), Some(unit_named(unit)?))));
    known.unwrap_or((heading, None))
}

/// Names that are typed differ in case, and in spaces for underscores.
pub fn is_alike(a: &str, b: &str) -> bool {
    let plain = |c: char| if c.is_whitespace() { '_' } else { c }.to_lowercase();
    a.chars().flat_map(plain).eq(b.chars().flat_map(plain))
}

pub fn is_time(name: &str) -> bool {
    TIMES.iter().any(|time| is_alike(name, time))
}
