//! Values and files as a person would write them.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::color::{map_rgb, srgb_from_linear};
use crate::source::on_one_line;

pub fn without_defaults<const N: usize>(members: [(&str, Value, Value); N]) -> Value {
    members.into_iter().filter(|(_, value, default)| value != default).map(|(key, value, _)| (key, value)).collect()
}

/// The shortest spelling that reads back as the same number, with no point in a whole one.
pub fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or_default()
}

pub fn color(linear: Vec4) -> Value {
    json!(map_rgb(linear, srgb_from_linear).to_array().map(|channel| number((channel * 1e4).round() / 1e4)))
}

pub fn vector(vector: Vec3) -> Value {
    json!((vector + 0.0).to_array().map(number))
}

/// JSON as a person lays it out: a line for each key and each patch, with vectors and patches on one line.
pub fn tidy(json: &Value) -> String {
    fn block(value: &Value, indent: &str) -> String {
        let inner = format!("{indent}  ");
        let (lines, [open, close]): (Vec<_>, _) = match value {
            Value::Object(members) => (
                members.iter().map(|(key, value)| format!("{inner}{}: {}", json!(key), block(value, &inner))).collect(),
                ['{', '}'],
            ),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                (items.iter().map(|item| format!("{inner}{}", on_one_line(item))).collect(), ['[', ']'])
            }
            other => return on_one_line(other),
        };
        format!("{open}\n{}\n{indent}{close}", lines.join(",\n"))
    }
    block(json, "") + "\n"
}
