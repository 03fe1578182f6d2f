//! A shot to and from a suite's JSON, and back into a command line. A suite spells each value as the command line does,
//! or a vector as a list.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{
    Background, EnvironmentChoice, ExpressionCue, EyeSetting, LookAt, Profiles, ShapeWeight, Shot, Size, Sun, Switch,
    Vector, View,
};
use crate::color;

impl Shot {
    /// Every option, by its key in a suite.
    pub fn options(&self) -> Map<String, Value> {
        // By way of text, which spells each 32-bit number in its own few digits.
        serde_json::to_string(self).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
    }

    /// Those of [`Self::options`] that differ from the defaults.
    pub fn given_options(&self) -> Map<String, Value> {
        let defaults = Self::default().options();
        self.options().into_iter().filter(|(key, value)| defaults[key] != *value).collect()
    }

    /// The words that give this shot on the command line.
    pub fn arguments(&self) -> Vec<String> {
        let of_option = |(key, value): (String, Value)| {
            let letters = key.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase()));
            let flag = format!("--{}", String::from_iter(letters));
            match value {
                Value::Bool(_) => vec![flag],
                Value::Array(items) if items.iter().all(Value::is_string) => {
                    items.iter().map(|item| format!("{flag}={}", spelled(item))).collect()
                }
                value => vec![format!("{flag}={}", spelled(&value))],
            }
        };
        self.given_options().into_iter().flat_map(of_option).collect()
    }
}

/// A suite's value as the command line would spell it.
fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(spelled).collect::<Vec<_>>().join(","),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}

macro_rules! deserialize_as_spelled {
    ($($option:ty),*) => {$(
        impl<'de> Deserialize<'de> for $option {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                spelled(&Value::deserialize(deserializer)?).parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

deserialize_as_spelled!(Size, Vector, Profiles, View, Sun, EnvironmentChoice, Background, Switch, LookAt);

/// A repeatable option: one value, a list of them, or an object whose members are spelled `key=value`.
pub(super) fn repeated<'de, D: Deserializer<'de>, T: FromStr<Err: fmt::Display>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let texts = match Value::deserialize(deserializer)? {
        Value::Array(items) => items.iter().map(spelled).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| format!("{key}={}", spelled(value))).collect(),
        one => vec![spelled(&one)],
    };
    texts.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

macro_rules! serialize_as {
    ($($option:ty { $($value:pat => $written:expr,)* })*) => {$(
        impl Serialize for $option {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { $($value => $written.serialize(serializer),)* }
            }
        }
    )*};
}

serialize_as! {
    Size { size => size.to_string(), }
    Vector { Self(vector) => vector.to_array(), }
    View { view => view.name(), }
    Switch { Self::On => "on", Self::Off => "off", }
    Profiles { Self::All => "all", Self::One(profile) => profile.to_string(), }
    Sun { Self::None => "none", Self::Toward(direction) => direction.to_array(), }
    LookAt { Self::None => "none", Self::Camera => "camera", Self::Auto => "auto", Self::Point(at) => at.to_array(), }
    EnvironmentChoice {
        Self::Auto => "auto",
        Self::Studio => "studio",
        Self::Uniform(glam::Vec3::ZERO) => "none",
        Self::Uniform(radiance) => radiance.to_array(),
        Self::File(path) => path.to_string_lossy(),
    }
    Background {
        Self::Auto => "auto",
        Self::Sky => "sky",
        Self::Transparent => "transparent",
        Self::Color(encoded) => color::hex(encoded.extend(1.0)),
    }
    ShapeWeight { Self { name, weight } => format!("{name}={weight}"), }
    EyeSetting { Self { name, value } => format!("{name}={value}"), }
    ExpressionCue {
        Self { name, start_s: None, .. } => name,
        Self { name, start_s: Some(start_s), hold_s: None } => format!("{name}@{start_s}"),
        Self { name, start_s: Some(start_s), hold_s: Some(hold_s) } => format!("{name}@{start_s}+{hold_s}"),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn a_shot_reads_back_from_its_arguments_and_from_its_options() {
        let line = "palletview --size 3x4 --profile all --view Cam --eye -0.1,2,3e-7 --sun 0,-1,0 --shadows off --env none \
            --background #10a0ff --ground --tonemap aces-hill --exposure -0.3 --aa none --water lit --animation a#b \
            --time 1.1 --expression Joy@1+2 --expression aa --shape a=b=0.25 --look-at 1,2,3 --eye-setting wander=0.1 \
            --dead --seed 18446744073709551615 --blend-shapes referenced --hide a,b --hide=-c --only d --debug weights";
        let shot = Shot::parse_from(line.split_whitespace());
        assert_eq!(Shot::parse_from(["palletview".to_owned()].into_iter().chain(shot.arguments())), shot);
        assert_eq!(serde_json::from_value::<Shot>(shot.given_options().into()).unwrap(), shot);
        assert_eq!(Shot::default().arguments(), [""; 0]);
    }
}
