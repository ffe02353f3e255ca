//! A ROS message as `ros2 topic echo` or `rostopic echo` prints it.

use serde_json::Value;
use serde_saphyr::{Budget, NonFiniteFloatPolicy, Options};

/// Whether a line starts the list that every trajectory has.
pub fn is_message(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| line.trim_start().starts_with("joint_names:"))
}

/// The message as JSON.
pub fn to_json(text: &str) -> Result<String, String> {
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(text, options(text.len()))
        .map_err(|error| format!("not valid YAML: {error}"))?;
    let mut messages = Vec::from_iter(documents.into_iter().filter(|document| !document.is_null()));
    // A topic repeats its message to each new subscriber.
    messages.dedup();
    match &messages[..] {
        [message] if is_truncated(message) => {
            Err("a list ends in `...`; print it whole, with `ros2 topic echo --full-length`".into())
        }
        [message] => Ok(message.to_string()),
        _ => {
            Err(format!("expected one message, found {}; keep one, with `--once` or `-n 1`", messages.len()))
        }
    }
}

fn options(bytes: usize) -> Options {
    // The default budget would refuse a long trajectory. Aliases keep their own limits.
    let mut budget = Budget::default();
    budget.max_nodes += bytes;
    budget.max_events += 2 * bytes;
    budget.max_total_scalar_bytes += bytes;
    let mut options = Options::default();
    (options.budget, options.with_snippet) = (Some(budget), false);
    // `y` is a coordinate, and an effort may be `.nan`.
    (options.strict_booleans, options.non_finite_float_policy) = (true, NonFiniteFloatPolicy::AsString);
    options
}

fn is_truncated(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| item == "..." || is_truncated(item)),
        Value::Object(entries) => entries.values().any(is_truncated),
        _ => false,
    }
}
