//! The functions and methods that an expression can call. None reaches beyond the robot's files.

use std::f64::consts::{E, PI, TAU};

use super::value::{VALUE_BYTES, Value};
use super::{Xacro, operators};
use crate::Cause;
use crate::robot::node::Meter;
use crate::text::printable;

type OfOne = fn(f64) -> f64;

const OF_ONE: &[(&str, OfOne)] = &[
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log2", libm::log2),
    ("log10", libm::log10),
    ("sqrt", f64::sqrt),
    ("fabs", f64::abs),
    ("radians", |degrees| degrees * (PI / 180.0)),
    ("degrees", |radians| radians * (180.0 / PI)),
];

type OfTwo = fn(f64, f64) -> f64;

const OF_TWO: &[(&str, OfTwo)] = &[
    ("atan2", libm::atan2),
    ("hypot", libm::hypot),
    ("pow", libm::pow),
    ("fmod", libm::fmod),
    ("copysign", f64::copysign),
];

const TO_WHOLE: &[(&str, OfOne)] = &[
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("trunc", f64::trunc),
    ("int", f64::trunc),
    ("round", f64::round_ties_even),
];

const OTHERS: &str = "math python xacro abs all any bool dict enumerate float isinstance len list map max min range \
    reversed sorted str sum tuple zip abs_filename arg dotify error fatal load_yaml message print_location tokenize warning";

/// The modules `math`, `python` and `xacro` share one set of names.
pub(super) fn built_in(name: &str) -> Option<Value> {
    let constants = [("pi", PI), ("e", E), ("tau", TAU), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    let is_function = entry(OF_ONE, name).or(entry(TO_WHOLE, name)).is_some()
        || entry(OF_TWO, name).is_some()
        || OTHERS.split(' ').any(|other| other == name);
    entry(&constants, name).map(Value::Float).or(is_function.then(|| Value::BuiltIn(name.into())))
}

fn entry<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

pub(super) fn refusal(name: &str, arguments: &[Value]) -> Cause {
    let arguments = Value::Tuple(arguments.into()).brief();
    Cause::invalid(format_args!("styk cannot work out `{name:.48}` of {arguments}"))
}

impl Xacro<'_> {
    pub(super) fn function(
        &mut self,
        name: &str,
        arguments: &[Value],
        keywords: Vec<(Value, Value)>,
    ) -> Result<Value, Cause> {
        let words = || Vec::from_iter(arguments.iter().map(Value::to_string)).join(" ");
        Ok(match (name, arguments) {
            ("dict", []) => Value::dict(keywords, &mut self.meter)?,
            ("dict", [Value::Dict(entries)]) => {
                Value::dict([entries.to_vec(), keywords].concat(), &mut self.meter)?
            }
            ("message" | "print_location", _) => "".into(),
            ("warning" | "error", _) => {
                self.warnings.insert(format!("xacro: {}", printable(&words())));
                "".into()
            }
            ("fatal", _) => return Err(Cause::invalid(words())),
            _ if !keywords.is_empty() => return Err(refusal(name, arguments)),
            ("arg", [Value::Text(name)]) => self.argument(name)?.into(),
            ("load_yaml", [Value::Text(address)]) => self.load_yaml(address)?,
            ("abs_filename", [Value::Text(address)]) if address.contains("://") => arguments[0].clone(),
            ("abs_filename", [Value::Text(path)]) => std::path::absolute(self.folder().join(&**path))
                .map_err(Cause::invalid)?
                .display()
                .to_string()
                .into(),
            ("map", [Value::BuiltIn(name), items]) if &**name != "map" => {
                let items = items.items()?.into_iter().map(|item| self.function(name, &[item], Vec::new()));
                items.collect::<Result<_, _>>()?
            }
            ("range", _) => range(arguments, &mut self.meter)?,
            _ => of_numbers(name, arguments)
                .or_else(|| of_others(name, arguments))
                .ok_or_else(|| refusal(name, arguments))?,
        })
    }
}

fn range(arguments: &[Value], meter: &mut Meter) -> Result<Value, Cause> {
    let (start, end, step) = match Option::<Vec<_>>::from_iter(arguments.iter().map(Value::as_int)).as_deref()
    {
        Some(&[end]) => (0, end, 1),
        Some(&[start, end]) => (start, end, 1),
        Some(&[start, end, step]) if step != 0 => (start, end, step),
        _ => return Err(refusal("range", arguments)),
    };
    let numbers = std::iter::successors(Some(start), |at| at.checked_add(step));
    let numbers = numbers.take_while(|&at| if step > 0 { at < end } else { at > end });
    numbers.map(|at| meter.spend(VALUE_BYTES).map(|()| Value::Int(at))).collect()
}

fn of_numbers(name: &str, arguments: &[Value]) -> Option<Value> {
    let finite = |number: f64| number.is_finite().then_some(Value::Float(number));
    match (name, &Option::<Vec<_>>::from_iter(arguments.iter().map(Value::as_float))?[..]) {
        ("float", &[x]) => Some(Value::Float(x)),
        ("abs", &[x]) => operators::unary(if x.is_sign_negative() { "-" } else { "+" }, &arguments[0]).ok(),
        ("round", &[x, digits]) if (0.0..100.0).contains(&digits) => match arguments[0] {
            Value::Float(_) => Some(Value::Float(format!("{x:.*}", digits as usize).parse().ok()?)),
            _ => Some(arguments[0].clone()),
        },
        ("log", &[x, base]) => finite(libm::log(x) / libm::log(base)),
        (_, &[x]) => match entry(TO_WHOLE, name) {
            Some(round) => (x.abs() < i64::MAX as f64).then(|| Value::Int(round(x) as i64)),
            None => finite(entry(OF_ONE, name)?(x)),
        },
        (_, &[x, y]) => finite(entry(OF_TWO, name)?(x, y)),
        _ => None,
    }
}

fn of_others(name: &str, arguments: &[Value]) -> Option<Value> {
    let pair = |(a, b)| Value::Tuple([a, b].into());
    Some(match (name, arguments) {
        ("str", [value]) => value.to_string().into(),
        ("bool", [value]) => Value::Bool(value.is_true()),
        ("int", [Value::Text(text)]) => Value::Int(text.trim().parse().ok()?),
        ("float", [Value::Text(text)]) => Value::Float(text.trim().parse().ok()?),
        ("dotify", [value @ Value::Dict(_)]) => value.clone(),
        ("tokenize", [Value::Text(text)]) => {
            text.split([',', ';', ' ']).filter(|it| !it.is_empty()).map(Value::from).collect()
        }
        ("isinstance", [value, Value::BuiltIn(kind)]) => Value::Bool(matches!(
            (value, &**kind),
            (Value::Text(_), "str")
                | (Value::Bool(_), "bool" | "int")
                | (Value::Int(_), "int")
                | (Value::Float(_), "float")
                | (Value::List(_), "list")
                | (Value::Tuple(_), "tuple")
                | (Value::Dict(_), "dict")
        )),
        ("list", []) => Value::from_iter([]),
        ("zip", [a, b]) => a.items().ok()?.into_iter().zip(b.items().ok()?).map(pair).collect(),
        ("enumerate", [all]) => (0..).map(Value::Int).zip(all.items().ok()?).map(pair).collect(),
        ("min" | "max", [_, _, ..]) => of_items(name, arguments.to_vec())?,
        (_, [all]) => of_items(name, all.items().ok()?)?,
        _ => return None,
    })
}

fn of_items(name: &str, mut items: Vec<Value>) -> Option<Value> {
    let order = |a: &Value, b: &Value| operators::order(a, b).unwrap_or(std::cmp::Ordering::Equal);
    let is_ordered = items.iter().all(|item| operators::order(item, &items[0]).is_ok());
    Some(match name {
        "len" => Value::Int(items.len() as i64),
        "list" => items.into_iter().collect(),
        "tuple" => Value::Tuple(items.into()),
        "reversed" => items.into_iter().rev().collect(),
        "all" => Value::Bool(items.iter().all(Value::is_true)),
        "any" => Value::Bool(items.iter().any(Value::is_true)),
        "sum" => items.iter().try_fold(Value::Int(0), |sum, item| operators::arithmetic("+", &sum, item))?,
        "min" if is_ordered => items.into_iter().min_by(order)?,
        "max" if is_ordered => items.into_iter().rev().max_by(order)?,
        "sorted" if is_ordered => {
            items.sort_by(order);
            items.into_iter().collect()
        }
        _ => return None,
    })
}

pub(super) fn method(
    owner: &Value,
    name: &str,
    arguments: &[Value],
    meter: &mut Meter,
) -> Result<Value, Cause> {
    let value = match (owner, name, arguments) {
        (Value::Text(text), ..) => {
            // Joining and replacing repeat one text for each part of another.
            let lengths = arguments.iter().map(|argument| argument.to_string().len());
            meter.spend((text.len() + 1).saturating_mul(lengths.sum()))?;
            of_text(text, name, arguments)
        }
        (Value::Dict(entries), "get", [key, default @ ..]) => {
            let found = entries.iter().find(|(known, _)| known == key).map(|(_, value)| value);
            Some(found.or(default.first()).cloned().unwrap_or(Value::None))
        }
        (Value::Dict(_), "keys", []) => Some(owner.items()?.into_iter().collect()),
        (Value::Dict(entries), "values", []) => {
            Some(entries.iter().map(|(_, value)| value.clone()).collect())
        }
        (Value::Dict(entries), "items", []) => {
            Some(entries.iter().cloned().map(|(key, value)| Value::Tuple([key, value].into())).collect())
        }
        (Value::List(items), "index", [item]) => {
            items.borrow().iter().position(|it| it == item).map(|at| Value::Int(at as i64))
        }
        (Value::List(items), "pop", [] | [_]) => {
            let at = operators::place(arguments.first().unwrap_or(&Value::Int(-1)), items.borrow().len());
            at.map(|at| items.borrow_mut().remove(at))
        }
        _ => None,
    };
    value.ok_or_else(|| refusal(name, arguments))
}

fn of_text(text: &str, name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("lower", []) => text.to_lowercase().into(),
        ("upper", []) => text.to_uppercase().into(),
        ("strip", []) => text.trim().into(),
        ("strip", [Value::Text(signs)]) => text.trim_matches(|c| signs.contains(c)).into(),
        ("lstrip", [Value::Text(signs)]) => text.trim_start_matches(|c| signs.contains(c)).into(),
        ("rstrip", [Value::Text(signs)]) => text.trim_end_matches(|c| signs.contains(c)).into(),
        ("split", []) => text.split_whitespace().map(Value::from).collect(),
        ("split", [Value::Text(sign)]) if !sign.is_empty() => text.split(&**sign).map(Value::from).collect(),
        ("startswith", [Value::Text(part)]) => Value::Bool(text.starts_with(&**part)),
        ("endswith", [Value::Text(part)]) => Value::Bool(text.ends_with(&**part)),
        ("find", [Value::Text(part)]) => {
            Value::Int(text.find(&**part).map_or(-1, |at| text[..at].chars().count() as i64))
        }
        ("replace", [Value::Text(old), Value::Text(new)]) => text.replace(&**old, new).into(),
        ("join", [parts]) => {
            Vec::from_iter(parts.items().ok()?.iter().map(Value::to_string)).join(text).into()
        }
        _ => return None,
    })
}
