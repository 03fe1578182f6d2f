//! Values as ResoniteLink spells a component's members.

use glam::{Quat, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::author::number;
use crate::color::{map_rgb, srgb_from_linear};

/// `[FrooxEngine]FrooxEngine.Name`, for a type's name in any of its spellings.
pub fn full_type(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("[FrooxEngine]FrooxEngine.{}", short_type(name)) }
}

/// A type's name without its assembly or its first namespace.
pub fn short_type(name: &str) -> &str {
    let name = name.strip_prefix('[').and_then(|own| own.split_once(']')).map_or(name, |(_, rest)| rest);
    name.strip_prefix("FrooxEngine.").unwrap_or(name)
}

pub fn typed(kind: &str, value: impl Into<Value>) -> Value {
    json!({ "$type": kind, "value": value.into() })
}

pub fn float(value: f32) -> Value {
    typed("float", number(value + 0.0))
}

pub fn switch(value: bool) -> Value {
    typed("bool", value)
}

pub fn text(value: &str) -> Value {
    typed("string", value)
}

pub fn choice(name: &str) -> Value {
    typed("enum", name)
}

/// A vector or a quaternion, with no type.
pub fn axes(numbers: &[f32]) -> Value {
    ["x", "y", "z", "w"].into_iter().zip(numbers.iter().map(|own| number(own + 0.0))).collect()
}

pub fn float2(value: Vec2) -> Value {
    typed("float2", axes(value.as_ref()))
}

pub fn float3(value: Vec3) -> Value {
    typed("float3", axes(value.as_ref()))
}

pub fn rotation(value: Quat) -> Value {
    typed("floatQ", axes(&value.to_array()))
}

/// One that is brighter than white stays linear.
pub fn color(linear: Vec4) -> Value {
    let is_bright = linear.max_element() > 1.0;
    let [r, g, b, a] =
        if is_bright { linear } else { map_rgb(linear, srgb_from_linear).min(Vec4::ONE) }.to_array().map(number);
    typed("colorX", json!({ "r": r, "g": g, "b": b, "a": a, "profile": if is_bright { "Linear" } else { "sRGB" } }))
}

pub fn reference(target: impl Into<Value>) -> Value {
    json!({ "$type": "reference", "targetId": target.into() })
}

pub fn list(elements: impl IntoIterator<Item = Value>) -> Value {
    json!({ "$type": "list", "elements": Vec::from_iter(elements) })
}

/// An override's value as a member. One that Resonite could not parse would fail a whole batch, so it is `None`.
pub fn from_written(value: Value) -> Option<Value> {
    let member = match value {
        Value::Number(_) => typed("float", value),
        Value::Bool(_) => typed("bool", value),
        other => other,
    };
    is_well_formed(&member).then_some(member)
}

fn is_well_formed(member: &Value) -> bool {
    let (kind, value) = (member["$type"].as_str().unwrap_or_default(), &member["value"]);
    let has = |keys: &str| keys.matches(char::is_alphabetic).all(|key| value[key].is_number());
    let is_empty = value.is_null() && (kind.ends_with('?') || matches!(kind, "string" | "Uri"));
    match kind.strip_suffix('?').unwrap_or(kind) {
        "float" | "double" => is_empty || value.is_number(),
        "int" => is_empty || value.as_i64().is_some_and(|own| i32::try_from(own).is_ok()),
        "long" => is_empty || value.is_i64(),
        "bool" => is_empty || value.is_boolean(),
        "string" | "Uri" | "enum" => is_empty || value.is_string(),
        "float2" | "int2" => is_empty || has("xy"),
        "float3" | "int3" => is_empty || has("xyz"),
        "float4" | "floatQ" => is_empty || has("xyzw"),
        "color" | "colorX" => is_empty || has("rgba"),
        "reference" => matches!(member.get("targetId"), Some(Value::Null | Value::String(_))),
        "list" => member["elements"].as_array().is_some_and(|own| own.iter().all(is_well_formed)),
        "syncObject" => member["members"].as_object().is_some_and(|own| own.values().all(is_well_formed)),
        _ => false,
    }
}
