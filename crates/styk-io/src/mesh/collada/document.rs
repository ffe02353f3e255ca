//! What holds for a whole COLLADA file: its ids, its unit and up-axis, and its budget of values.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::commas::Commas;
use crate::Cause;
use crate::error::Fault;
use crate::limits::Budget;
use crate::text::{Words, not_utf8, quoted};
use crate::xml::Element;

pub(super) struct Document<'a> {
    pub(super) metres: f64,
    pub(super) commas: Commas,
    pub(super) up_axis: &'a [u8],
    /// By name and id, since exporters give a node and its geometry one id. `None` if there are several.
    ids: HashMap<(&'a str, String), Option<&'a Element<'a>>>,
    /// The parent of each element, by offset, whose unit and up-axis have not been checked yet.
    unchecked: HashMap<usize, &'a Element<'a>>,
    budget: Budget,
}

impl<'a> Document<'a> {
    pub(super) fn new(root: &'a Element, budget: Budget) -> Result<Self, Fault> {
        let commas = Commas::of(root);
        let (metres, up_axis) = (unit(root, commas)?.unwrap_or(1.0), up_axis(root).unwrap_or(b"Y_UP"));
        let mut this =
            Self { metres, commas, up_axis, ids: HashMap::new(), unchecked: HashMap::new(), budget };
        for element in root.descendants() {
            if let Some(id) = element.get("id")? {
                let slot = this.ids.entry((element.name(), id.to_string()));
                let is_repeated = slot.and_modify(|found| *found = None).or_insert(Some(element)).is_none();
                // The two ids may differ in the bytes that were lost.
                if is_repeated && id.contains(char::REPLACEMENT_CHARACTER) {
                    return Err(element.fault(not_utf8(&format!("the id {}", quoted(id.as_bytes())))));
                }
            }
            this.unchecked.extend(element.children.iter().map(|child| (child.offset, element)));
        }
        Ok(this)
    }

    /// Refuses an element in another unit or with another up-axis. An `asset` holds for all within its owner.
    pub(super) fn check_frame(&mut self, mut owner: &'a Element<'a>) -> Result<(), Fault> {
        while let Some(parent) = self.unchecked.remove(&owner.offset) {
            let refusal = |name, advice| Err(owner.fault(Cause::feature(name, advice)));
            if unit(owner, self.commas)?.is_some_and(|metres| metres != self.metres) {
                return refusal("a second unit in one file", "export the model in one unit");
            } else if up_axis(owner).is_some_and(|axis| axis != self.up_axis) {
                return refusal("a second up-axis in one file", "export the model with one up-axis");
            }
            owner = parent;
        }
        Ok(())
    }

    /// Counts the work of reading an element once more.
    pub(super) fn spend(&mut self, element: &Element) -> Result<(), Fault> {
        element.check(self.budget.spend(element.bytes))
    }

    /// The element with one of these names at an address, or `Some(None)` if there are several.
    pub(super) fn look_up(&self, url: &str, names: &[&'static str]) -> Option<Option<&'a Element<'a>>> {
        let id = url.trim().strip_prefix('#').unwrap_or(url);
        let find = |id: &str| names.iter().find_map(|&name| self.ids.get(&(name, id.into())).copied());
        find(id).or_else(|| find(&percent_decode_str(id).decode_utf8_lossy()))
    }

    /// The element, with one of these names, that the attribute `key` of `from` points to.
    pub(super) fn follow(
        &self,
        from: &Element,
        key: &str,
        names: &[&'static str],
    ) -> Result<&'a Element<'a>, Fault> {
        let url = from.require(key)?;
        let (name, shown) = (names[0], quoted(url.as_bytes()));
        Err(from.fault(match self.look_up(&url, names) {
            Some(Some(element)) => return Ok(element),
            Some(None) => Cause::invalid(format_args!("more than one {name} has the id {shown}")),
            None if url.find('#').is_some_and(|at| at > 0) => Cause::feature(
                format!("the reference {shown} to another file"),
                "export the model as one file",
            ),
            None => Cause::invalid(format_args!("no {name} has the id {shown}")),
        }))
    }
}

/// The `input` child with this semantic.
pub(super) fn input<'a>(parent: &'a Element, semantic: &str) -> Result<&'a Element<'a>, Fault> {
    for input in parent.all("input") {
        if input.get("semantic")?.as_deref() == Some(semantic) {
            return Ok(input);
        }
    }
    Err(parent.lacks("input", semantic))
}

/// In metres.
fn unit(owner: &Element, commas: Commas) -> Result<Option<f64>, Fault> {
    let Some(unit) = owner.first("asset").and_then(|asset| asset.first("unit")) else { return Ok(None) };
    let text = unit.get("meter")?.unwrap_or("1".into());
    match unit.check(commas.to_points(text.as_bytes()).and_then(|text| Words(&text).exactly()))? {
        [metres] if metres > 0.0 => Ok(Some(metres)),
        _ => Err(unit.invalid("must be longer than 0 metres")),
    }
}

fn up_axis<'a>(owner: &'a Element) -> Option<&'a [u8]> {
    owner.first("asset")?.first("up_axis")?.words().next()
}
