//! A file's unit and up-axis, which an `asset` within it must not contradict.

use std::collections::HashSet;

use super::document::Element;
use crate::Cause;
use crate::error::Fault;

pub(super) struct Frame<'a> {
    pub(super) metres: f64,
    up_axis: &'a [u8],
    /// The elements whose unit and up-axis are known to be the file's.
    checked: HashSet<usize>,
}

impl<'a> Frame<'a> {
    pub(super) fn of(top: Element<'a>) -> Result<Self, Fault> {
        let (metres, up_axis) = (unit(top)?.unwrap_or(1.0), up_axis(top).unwrap_or(b"Y_UP"));
        Ok(Self { metres, up_axis, checked: HashSet::new() })
    }

    /// An `asset` holds for all that is within its owner.
    pub(super) fn check(&mut self, element: Element) -> Result<(), Fault> {
        let owners = std::iter::successors(Some(element), |owner| owner.parent());
        for owner in owners.take_while(|owner| self.checked.insert(owner.index)) {
            let refusal = |name, advice| Err(owner.fault(Cause::feature(name, advice)));
            if unit(owner)?.is_some_and(|metres| metres != self.metres) {
                return refusal("a second unit in one file", "export the model in one unit");
            } else if up_axis(owner).is_some_and(|axis| axis != self.up_axis) {
                return refusal("a second up-axis in one file", "export the model with one up-axis");
            }
        }
        Ok(())
    }
}

/// In metres.
fn unit(owner: Element) -> Result<Option<f64>, Fault> {
    let Some(unit) = owner.first("asset").and_then(|asset| asset.first("unit")) else { return Ok(None) };
    match unit.number("meter")?.unwrap_or(1.0) {
        metres if metres > 0.0 => Ok(Some(metres)),
        _ => Err(unit.fault(Cause::invalid("a unit must be longer than 0 metres"))),
    }
}

fn up_axis(owner: Element<'_>) -> Option<&[u8]> {
    owner.first("asset")?.first("up_axis")?.words().next()
}
