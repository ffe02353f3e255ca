//! Python's values, and how it prints them.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::scopes::Scope;
use crate::Cause;
use crate::limits::EXPRESSION_DEPTH;
use crate::robot::node::Meter;

/// What a value counts as against the limit on work, beside its text.
pub(super) const VALUE_BYTES: usize = 32;

#[derive(Clone)]
pub(super) enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    /// Only `pop` changes one, so none can hold itself.
    List(Rc<RefCell<Vec<Value>>>),
    Tuple(Rc<[Value]>),
    Dict(Rc<[(Value, Value)]>),
    /// That of an include.
    Namespace(Scope),
    /// A built-in function or module, by name.
    BuiltIn(Rc<str>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<T: IntoIterator<Item = Value>>(items: T) -> Self {
        Self::List(Rc::new(RefCell::new(items.into_iter().collect())))
    }
}

impl Value {
    /// A later entry replaces the value of an earlier one with its key.
    pub fn dict(entries: Vec<(Self, Self)>, meter: &mut Meter) -> Result<Self, Cause> {
        meter.spend(entries.len().saturating_pow(2))?;
        let mut unique: Vec<(Self, Self)> = Vec::new();
        for (key, value) in entries {
            match unique.iter_mut().find(|(known, _)| *known == key) {
                Some(entry) => entry.1 = value,
                None => unique.push((key, value)),
            }
        }
        Ok(Self::Dict(unique.into()))
    }

    /// How xacro reads the text of a property or a parameter.
    pub fn literal(self) -> Self {
        let Self::Text(text) = &self else { return self };
        match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Some(inside) => inside.into(),
            None => Self::number(text).or(self.as_flag().map(Self::Bool)).unwrap_or(self),
        }
    }

    pub fn number(text: &str) -> Option<Self> {
        text.trim().parse().map(Self::Int).or(text.trim().parse().map(Self::Float)).ok()
    }

    /// How xacro reads a condition.
    pub fn as_flag(&self) -> Option<bool> {
        let Self::Text(text) = self else { return Some(self.is_true()) };
        match &**text {
            "true" | "True" => Some(true),
            "false" | "False" => Some(false),
            text => Self::number(text).map(|number| number.is_true()),
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.borrow().is_empty(),
            Self::Tuple(items) => !items.is_empty(),
            Self::Dict(entries) => !entries.is_empty(),
            other => other.as_float() != Some(0.0),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = *self { Some(number) } else { self.as_int().map(|number| number as f64) }
    }

    /// What a loop over it gives.
    pub fn items(&self) -> Result<Vec<Self>, Cause> {
        match self {
            Self::Text(text) => Ok(text.chars().map(|c| c.to_string().into()).collect()),
            Self::List(items) => Ok(items.borrow().clone()),
            Self::Tuple(items) => Ok(items.to_vec()),
            Self::Dict(entries) => Ok(entries.iter().map(|(key, _)| key.clone()).collect()),
            other => Err(Cause::invalid(format_args!("{} has no items", other.brief()))),
        }
    }

    /// Pays for one pass over all of it, and bounds its depth.
    pub fn weigh(&self, meter: &mut Meter) -> Result<(), Cause> {
        self.weigh_at(meter, 0)
    }

    fn weigh_at(&self, meter: &mut Meter, depth: u64) -> Result<(), Cause> {
        EXPRESSION_DEPTH.check(depth)?;
        meter.spend(VALUE_BYTES + if let Self::Text(text) = self { text.len() } else { 0 })?;
        let mut inner = |value: &Self| value.weigh_at(meter, depth + 1);
        match self {
            Self::List(items) => items.borrow().iter().try_for_each(inner),
            Self::Tuple(items) => items.iter().try_for_each(inner),
            Self::Dict(entries) => {
                entries.iter().try_for_each(|(key, value)| inner(key).and_then(|()| inner(value)))
            }
            _ => Ok(()),
        }
    }

    /// For a message.
    pub fn brief(&self) -> String {
        format!("`{:.48}`", self.repr())
    }

    fn repr(&self) -> String {
        match self {
            Self::Text(text) if text.contains('\'') => format!("\"{text}\""),
            Self::Text(text) => format!("'{text}'"),
            other => other.to_string(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Text(a), Self::Text(b)) | (Self::BuiltIn(a), Self::BuiltIn(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) => a == b,
            (Self::Dict(a), Self::Dict(b)) => a.len() == b.len() && a.iter().all(|entry| b.contains(entry)),
            (Self::Namespace(a), Self::Namespace(b)) => a == b,
            _ => self.as_float().is_some_and(|number| Some(number) == other.as_float()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |items: &[Self]| Vec::from_iter(items.iter().map(Self::repr)).join(", ");
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            // Rust and Python both give the fewest digits, and change to an exponent at the same sizes.
            Self::Float(number) => match format!("{number:?}").to_lowercase() {
                text if text.contains('e') => {
                    let (digits, exponent) = text.split_once('e').unwrap_or_default();
                    write!(f, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
                }
                text => f.write_str(&text),
            },
            Self::Text(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", listed(&items.borrow())),
            Self::Tuple(items) => write!(f, "({}{})", listed(items), if items.len() == 1 { "," } else { "" }),
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{}: {}", key.repr(), value.repr()));
                write!(f, "{{{}}}", Vec::from_iter(entries).join(", "))
            }
            Self::Namespace(_) => f.write_str("<namespace>"),
            Self::BuiltIn(name) => write!(f, "<built-in {name}>"),
        }
    }
}
