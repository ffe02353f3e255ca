//! A check of parts that slide or turn: its options, and how far they get.

use std::str::FromStr;

use serde::Serialize;
use styk::clash::{Axis, Motion, Stop};

use super::filter::composed;
use super::{Finding, Part, Selector, rounding};
use crate::text::quoted;
use crate::{Error, Length, Result, Unit};

const DIGITS: usize = 7;

/// Parts that move together, for [`Check::movement`](super::Check::movement).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// A selector that matches no part is an error.
    pub parts: Vec<Selector>,
    /// How far they go.
    pub travel: Travel,
    /// The line that they slide along or turn about.
    pub axis: Direction,
    /// A point of the axis, in the report's unit. A turn needs it unless the axis is a part's.
    pub through: Option<[f64; 3]>,
}

/// The amount of a [`Movement`]. A negative one goes the other way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Travel {
    /// Along the axis.
    Slide(Length),
    /// In degrees, counter-clockwise when the axis points at the eye.
    Turn(f64),
}

/// The axis of a [`Movement`]. Text converts to it as `--axis` does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Direction {
    /// Of any length but 0.
    Vector([f64; 3]),
    /// `x`, `y`, `z`, or the name of a round part that has [an axis](Axis::of).
    Named(String),
}

/// How far a [`Movement`] got. It serializes as in the JSON report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// `free`, `clash` or `undecided`.
    pub verdict: &'static str,
    /// `slide` or `turn`. The amounts are in the report's unit for the first, and in degrees for the second.
    pub kind: &'static str,
    /// The unit direction of the axis.
    pub axis: [f64; 3],
    /// For a turn, a point of the axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<[f64; 3]>,
    /// The amount that was asked for.
    pub travel: f64,
    /// The amount that is proven free.
    pub free_until: f64,
    /// The amount at which the report has the parts: that of the clash, or else `free_until`.
    pub at: f64,
    /// Unless it is free, the two parts that clash, or else those for which the proof ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<[String; 2]>,
}

impl From<&str> for Direction {
    fn from(text: &str) -> Self {
        Movement::point(text).map_or_else(|_| Self::Named(text.into()), Self::Vector)
    }
}

impl Travel {
    /// A slide from text such as `-25mm`.
    pub fn slide(text: &str) -> Result<Self, String> {
        let (sign, size) = text.trim().strip_prefix('-').map_or((1.0, text), |size| (-1.0, size));
        Length::from_str(size).map(|length| Self::Slide(Length { value: sign * length.value, ..length }))
    }
}

impl Movement {
    /// With no point to go `through`.
    pub fn new(
        parts: impl IntoIterator<Item = impl Into<Selector>>,
        travel: Travel,
        axis: Direction,
    ) -> Self {
        Self { parts: parts.into_iter().map(Into::into).collect(), travel, axis, through: None }
    }

    /// A point from text such as `10,0,-2.5`.
    pub fn point(text: &str) -> Result<[f64; 3], String> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
        numbers
            .and_then(|all| all.try_into().ok())
            .ok_or_else(|| "expected three numbers, such as 10,0,-2.5".into())
    }

    /// The motion, and its outcome if nothing stops it.
    pub(super) fn plan(&self, parts: &[Part], unit: Option<Unit>) -> Result<(Motion, Outcome)> {
        let (direction, own) = self.line(parts)?;
        let axis = glam::DVec3::from(direction).try_normalize();
        let axis = axis.ok_or_else(|| {
            Error::invalid("--axis needs a direction, of finite numbers that are not all 0")
        })?;
        let (kind, travel, through, motion) = match self.travel {
            Travel::Slide(length) => {
                length.in_unit(unit).map(|it| ("slide", it, None, Motion::slide(axis * it)))?
            }
            Travel::Turn(degrees) => {
                let needs = "--turn needs --through X,Y,Z, or a round part as its --axis";
                let point = self.through.or(own).ok_or_else(|| Error::invalid(needs))?;
                ("turn", degrees, Some(point), Motion::turn(point, axis, degrees.to_radians()))
            }
        };
        let motion = motion.map_err(|cause| Error::invalid(format_args!("--{kind}: {cause}")))?;
        let axis = (axis + 0.0).to_array();
        Ok((
            motion,
            Outcome {
                verdict: "free",
                kind,
                axis,
                through,
                travel,
                free_until: travel,
                at: travel,
                parts: None,
            },
        ))
    }

    /// Its direction, and a point of it if it is a part's.
    fn line(&self, parts: &[Part]) -> Result<([f64; 3], Option<[f64; 3]>)> {
        let name = match &self.axis {
            Direction::Vector(vector) => return Ok((*vector, None)),
            Direction::Named(name) => composed(name),
        };
        let refusal =
            |cause| Err(Error::invalid(format_args!("--axis: {} {cause}", quoted(name.as_bytes()))));
        let letter = ["x", "y", "z"].iter().position(|it| it.eq_ignore_ascii_case(&name));
        match (letter, parts.iter().position(|part| composed(&part.name) == name)) {
            (Some(letter), None) => Ok((glam::DVec3::AXES[letter].to_array(), None)),
            (None, Some(part)) => {
                match Axis::of(&parts[part].shape, parts[part].pose, rounding::of_parts(parts)[part]) {
                    Some(axis) => Ok((axis.direction, Some(axis.point))),
                    None => refusal("is not round about one axis; give a direction, such as 0,0,1"),
                }
            }
            (Some(_), Some(_)) => refusal("is also a part's name; give a direction, such as 0,0,1"),
            (None, None) => refusal("is no part's name, nor x, y, z or a direction such as 0,0,1"),
        }
    }
}

impl Outcome {
    /// Enters what stopped the motion. It returns the time at which the report is to have the parts.
    pub(super) fn enter(&mut self, stop: Option<Stop>, parts: &[Part]) -> f64 {
        let Some(Stop { free_until, parts: pair, clash, .. }) = stop else { return 1.0 };
        let (verdict, time, pair) =
            clash.map_or(("undecided", free_until, pair), |(time, it)| ("clash", time, it.parts));
        [self.free_until, self.at] = [free_until, time].map(|time| time * self.travel + 0.0);
        (self.verdict, self.parts) = (verdict, Some(pair.map(|part| parts[part].name.clone())));
        time
    }

    /// The proof and the check at rest must agree. Where they do not, nothing is decided.
    pub(super) fn reconcile(&mut self, findings: &[Finding]) {
        match (self.verdict, findings.iter().find(|finding| finding.fails())) {
            ("clash", None) => self.verdict = "undecided",
            ("free", Some(fault)) => {
                (self.verdict, self.free_until, self.parts) = ("undecided", 0.0, Some(fault.parts.clone()))
            }
            _ => {}
        }
    }

    pub(super) fn is_undecided(&self) -> bool {
        self.verdict == "undecided"
    }

    /// What moved, and how.
    pub(super) fn describe(&self, movement: &Movement, unit: Option<Unit>) -> String {
        let names = Vec::from_iter(movement.parts.iter().map(Selector::text)).join(", ");
        let (travel, axis) = (self.amount(self.travel, unit), point_text(self.axis));
        let line = self
            .through
            .map_or(format!("along {axis}"), |it| format!("about {axis} through {}", point_text(it)));
        format!("checked against the parts at rest: a {} of {names} by {travel} {line}", self.kind)
    }

    pub(super) fn sentence(&self, unit: Option<Unit>) -> String {
        let (free, at) = (self.amount(self.free_until, unit), self.amount(self.at, unit));
        let pair = self.parts.as_ref().map(|[a, b]| format!("{a} and {b}")).unwrap_or_default();
        match self.verdict {
            "free" => "free all the way; the findings are those at the end".into(),
            "clash" if self.at == 0.0 => format!("{pair} clash before anything moves"),
            "clash" => format!("free up to {free}; {pair} clash at {at}, and the findings are those there"),
            _ => format!(
                "free up to {free}, and undecided from there: {pair} could be proven neither free nor to clash"
            ),
        }
    }

    fn amount(&self, amount: f64, unit: Option<Unit>) -> String {
        let suffix =
            if self.through.is_some() { Some("°".into()) } else { unit.map(|it| format!(" {}", it.symbol)) };
        format!("{}{}", rounded(amount, amount), suffix.unwrap_or_default())
    }
}

fn point_text(point: [f64; 3]) -> String {
    let [x, y, z] = point.map(|x| rounded(x, glam::DVec3::from(point).abs().max_element()));
    format!("({x}, {y}, {z})")
}

/// To the decimals that give `size` its digits.
fn rounded(number: f64, size: f64) -> f64 {
    let decimals = (DIGITS as f64 - size.abs().log10().ceil()).clamp(0.0, 15.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}
