//! Python's operators.

use std::cmp::Ordering;

use super::value::{VALUE_BYTES, Value};
use crate::Cause;
use crate::robot::node::Meter;

pub(super) fn unary(operator: &str, value: &Value) -> Result<Value, Cause> {
    match operator {
        "not" => Some(Value::Bool(!value.is_true())),
        _ => arithmetic("*", &Value::Int(if operator == "-" { -1 } else { 1 }), value),
    }
    .ok_or_else(|| Cause::invalid(format_args!("{} cannot have a sign", value.brief())))
}

pub(super) fn binary(operator: &str, a: &Value, b: &Value, meter: &mut Meter) -> Result<Value, Cause> {
    match (operator, a, b) {
        ("+", Value::Text(a), Value::Text(b)) => Ok(format!("{a}{b}").into()),
        ("+", Value::List(_), Value::List(_)) => Ok(a.items()?.into_iter().chain(b.items()?).collect()),
        ("*", many @ (Value::Text(_) | Value::List(_)), Value::Int(count))
        | ("*", Value::Int(count), many @ (Value::Text(_) | Value::List(_))) => {
            let count = (*count).max(0) as usize;
            (0..count).try_for_each(|_| many.weigh(meter))?;
            match many {
                Value::Text(text) => Ok(text.repeat(count).into()),
                _ => Ok(std::iter::repeat_n(many.items()?, count).flatten().collect()),
            }
        }
        _ => arithmetic(operator, a, b).ok_or_else(|| undefined(operator, a, b)),
    }
}

fn undefined(operator: &str, a: &Value, b: &Value) -> Cause {
    Cause::invalid(format_args!("{} {operator} {} cannot be worked out", a.brief(), b.brief()))
}

/// `None` for a division by zero, or a whole number beyond 64 bits.
pub(super) fn arithmetic(operator: &str, a: &Value, b: &Value) -> Option<Value> {
    if let Some((a, b)) =
        a.as_int().zip(b.as_int()).filter(|&(_, b)| operator != "/" && (operator != "**" || b >= 0))
    {
        // Python's remainder has the sign of the divisor.
        let remainder = || a.checked_rem(b)?.checked_add(b)?.checked_rem(b);
        return Some(Value::Int(match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "%" => remainder(),
            "//" => a.checked_sub(remainder()?)?.checked_div(b),
            _ => a.checked_pow(b.try_into().ok()?),
        }?));
    }
    let (a, b) = (a.as_float()?, b.as_float()?);
    let remainder = || if a % b != 0.0 && (a < 0.0) != (b < 0.0) { a % b + b } else { (a % b).copysign(b) };
    Some(Value::Float(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "**" => Some(libm::pow(a, b)).filter(|power| power.is_finite())?,
        _ if b == 0.0 => return None,
        "/" => a / b,
        "%" => remainder(),
        _ => ((a - remainder()) / b).round(),
    }))
}

pub(super) fn compare(operator: &str, a: &Value, b: &Value) -> Result<bool, Cause> {
    let is_same = || a == b && std::mem::discriminant(a) == std::mem::discriminant(b);
    Ok(match (operator, a, b) {
        ("==", ..) => a == b,
        ("!=", ..) => a != b,
        ("is", ..) => is_same(),
        ("is not", ..) => !is_same(),
        ("not in", ..) => !compare("in", a, b)?,
        ("in", Value::Text(part), Value::Text(text)) => text.contains(&**part),
        ("in", _, Value::Text(_)) => return Err(undefined(operator, a, b)),
        ("in", ..) => b.items()?.contains(a),
        ("<", ..) => order(a, b)?.is_lt(),
        ("<=", ..) => order(a, b)?.is_le(),
        (">", ..) => order(a, b)?.is_gt(),
        _ => order(a, b)?.is_ge(),
    })
}

pub(super) fn order(a: &Value, b: &Value) -> Result<Ordering, Cause> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => a.as_float().zip(b.as_float()).and_then(|(a, b)| a.partial_cmp(&b)),
    }
    .ok_or_else(|| undefined("<", a, b))
}

pub(super) fn index(owner: &Value, key: &Value, meter: &mut Meter) -> Result<Value, Cause> {
    let found = if let Value::Dict(entries) = owner {
        meter.spend(entries.len())?;
        entries.iter().find(|(known, _)| known == key).map(|(_, value)| value.clone())
    } else {
        let items = owner.items()?;
        meter.spend(items.len() * VALUE_BYTES)?;
        place(key, items.len()).map(|at| items[at].clone())
    };
    found.ok_or_else(|| Cause::invalid(format_args!("{} has no entry {}", owner.brief(), key.brief())))
}

/// A negative index counts from the end.
pub(super) fn place(index: &Value, length: usize) -> Option<usize> {
    usize::try_from(from_start(index.as_int()?, length)).ok().filter(|&at| at < length)
}

fn from_start(index: i64, length: usize) -> i64 {
    if index < 0 { index + length as i64 } else { index }
}

pub(super) fn slice(owner: &Value, [start, end]: [&Value; 2]) -> Result<Value, Cause> {
    let items = owner.items()?;
    let at = |index: &Value, default| match (index, index.as_int()) {
        (Value::None, _) => Ok(default),
        (_, Some(index)) => Ok(from_start(index, items.len()).clamp(0, items.len() as i64) as usize),
        _ => Err(Cause::invalid(format_args!("{} is no index", index.brief()))),
    };
    let part = items.get(at(start, 0)?..at(end, items.len())?).unwrap_or_default();
    Ok(match owner {
        Value::Text(_) => String::from_iter(part.iter().map(Value::to_string)).into(),
        Value::Tuple(_) => Value::Tuple(part.into()),
        _ => part.iter().cloned().collect(),
    })
}
