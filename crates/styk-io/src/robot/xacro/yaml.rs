//! `load_yaml`: YAML 1.1 as PyYAML reads it, with xacro's tags for units. Serde cannot see tags, so this
//! takes the parser's events.

use std::collections::HashMap;
use std::f64::consts::PI;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::Xacro;
use super::scopes::Scope;
use super::value::Value;
use crate::error::Fault;
use crate::limits::EXPRESSION_DEPTH;
use crate::{Cause, Place};

const UNITS: [(&str, f64); 6] = [
    ("radians", 1.0),
    ("degrees", PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("foot", 0.3048),
    ("inches", 0.0254),
];

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Value>,
    line: usize,
}

impl Xacro<'_> {
    pub(super) fn load_yaml(&mut self, address: &str) -> Result<Value, Cause> {
        let path = self.find(address)?;
        let text = crate::text::read_to_string(&path).map_err(|error| Cause::Included(Box::new(error)))?;
        self.meter.spend(text.len())?;
        let mut reader = Reader { parser: Parser::new_from_str(&text), anchors: HashMap::new(), line: 1 };
        let value = self.yaml_value(&mut reader, 0).map(|value| value.unwrap_or(Value::None));
        value.map_err(|cause| Fault::in_included(cause.at(Place::Line(reader.line as u64)), &path))
    }

    /// `None` at the end of a list, a mapping or the file.
    fn yaml_value(&mut self, reader: &mut Reader, depth: u64) -> Result<Option<Value>, Cause> {
        EXPRESSION_DEPTH.check(depth)?;
        let (value, anchor) = loop {
            let Some((event, span)) = reader.parser.next().transpose().map_err(Cause::invalid)? else {
                return Ok(None);
            };
            reader.line = span.start.line();
            break match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                Event::Alias { anchor_id: anchor, .. } => (
                    reader.anchors.get(&anchor).cloned().ok_or(Cause::invalid("an anchor holds itself"))?,
                    0,
                ),
                Event::Scalar { value, anchor_id, tag: Some(tag), .. } => {
                    (self.tagged(&value, &tag)?, anchor_id)
                }
                Event::Scalar { value, anchor_id, style: ScalarStyle::Plain { .. }, .. } => {
                    (plain(&value)?, anchor_id)
                }
                Event::Scalar { value, anchor_id, .. } => (Value::from(&*value), anchor_id),
                Event::SequenceStart { anchor_id: anchor, .. } => {
                    (Value::from_iter(self.yaml_items(reader, depth)?), anchor)
                }
                Event::MappingStart { anchor_id: anchor, .. } => {
                    (Value::dict(entries(&self.yaml_items(reader, depth)?), &mut self.meter)?, anchor)
                }
                _ => continue,
            };
        };
        value.weigh(&mut self.meter)?;
        reader.anchors.insert(anchor, value.clone());
        Ok(Some(value))
    }

    fn yaml_items(&mut self, reader: &mut Reader, depth: u64) -> Result<Vec<Value>, Cause> {
        std::iter::from_fn(|| self.yaml_value(reader, depth + 1).transpose()).collect()
    }

    fn tagged(&mut self, text: &str, tag: &Tag) -> Result<Value, Cause> {
        let unknown =
            || Cause::invalid(format_args!("the tag `!{:.48}` is not that of a unit", tag.suffix()));
        let (_, factor) = UNITS.into_iter().find(|(unit, _)| *unit == tag.suffix()).ok_or_else(unknown)?;
        let number = self.expression(text, Scope::TOP)?.as_float();
        Ok(Value::Float(number.ok_or(Cause::invalid("a unit needs a number"))? * factor))
    }
}

/// Keys and values take turns. What `<<` merges in comes first, so that the mapping's own entries replace it.
fn entries(items: &[Value]) -> Vec<(Value, Value)> {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks().0 {
        if *key != "<<".into() {
            own.push((key.clone(), value.clone()));
            continue;
        }
        let sources = if let Value::List(all) = value { all.borrow().clone() } else { vec![value.clone()] };
        for source in sources.iter().rev() {
            if let Value::Dict(entries) = source {
                merged.extend_from_slice(entries);
            }
        }
    }
    [merged, own].concat()
}

fn plain(text: &str) -> Result<Value, Cause> {
    let digits = text.trim_start_matches(['+', '-']);
    // PyYAML takes `1e-3` and `-.5` for text.
    let has_bare_exponent =
        digits.split_once(['e', 'E']).is_some_and(|(_, power)| !power.starts_with(['+', '-']));
    let is_float = digits.contains('.') && !has_bare_exponent && (text == digits || !digits.starts_with('.'));
    Ok(match (text, Value::number(text)) {
        ("" | "~" | "null" | "Null" | "NULL", _) => Value::None,
        ("true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON", _) => Value::Bool(true),
        ("false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF", _) => Value::Bool(false),
        (".inf" | "+.inf", _) => Value::Float(f64::INFINITY),
        ("-.inf", _) => Value::Float(f64::NEG_INFINITY),
        (_, Some(Value::Int(number))) if number.unsigned_abs() > 7 && digits.starts_with('0') => {
            return Err(Cause::invalid(format_args!(
                "`{text:.48}` may be octal; drop its zero, or put it in quotes"
            )));
        }
        (_, Some(number @ Value::Int(_))) => number,
        (_, Some(number)) if is_float => number,
        _ => text.into(),
    })
}
