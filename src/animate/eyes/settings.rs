//! The tuning of the eyes, and the table from which a host builds its controls.

use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Diagnostic, Result, suggest};

pub struct EyeField {
    pub name: &'static str,
    pub description: &'static str,
    pub range: RangeInclusive<f32>,
    pub value: fn(&mut EyeSettings) -> &mut f32,
}

macro_rules! settings {
    ($(#[doc = $description:literal] $name:ident = $default:literal in $range:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct EyeSettings {
            $(#[doc = $description] pub $name: f32,)*
        }

        impl Default for EyeSettings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl EyeSettings {
            pub const FIELDS: &[EyeField] = &[$(EyeField {
                name: stringify!($name),
                description: $description.trim_ascii(),
                range: $range,
                value: |settings| &mut settings.$name,
            },)*];
        }
    };
}

settings! {
    /// The shortest time that the eyes stay on one thing.
    fixation_min_s = 0.6 in 0.05..=10.0,
    /// The longest.
    fixation_max_s = 2.4 in 0.05..=20.0,
    /// How much of their reach wandering eyes use.
    wander = 0.55 in 0.0..=1.0,
    /// How long the smallest saccade takes.
    saccade_s = 0.03 in 0.0..=0.5,
    /// How much longer it takes for each degree.
    saccade_s_per_degree = 0.0022 in 0.0..=0.02,
    /// How often the eyes choose a face when there is one.
    face_chance = 0.7 in 0.0..=1.0,
    /// How much likelier a face is to be chosen, and how much longer it is held, if it looks back.
    mutual_gaze = 1.7 in 1.0..=5.0,
    /// How far the eyes roam over a face.
    face_scan_degrees = 1.2 in 0.0..=10.0,
    /// How far from straight ahead a face is noticed.
    face_cone_degrees = 70.0 in 0.0..=180.0,
    /// How far away a head is offered as a face.
    face_range_m = 6.0 in 0.0..=100.0,
    /// How many of the nearest heads are offered.
    faces_offered = 4.0 in 0.0..=16.0,
    /// How nearly a head must point this way to be looking back.
    looks_back_degrees = 25.0 in 0.0..=90.0,
    /// The shortest time between blinks.
    blink_min_s = 2.0 in 0.2..=30.0,
    /// The longest.
    blink_max_s = 5.5 in 0.2..=60.0,
    /// How long the lids take to close.
    blink_close_s = 0.07 in 0.01..=1.0,
    /// How long they stay shut.
    blink_hold_s = 0.045 in 0.0..=1.0,
    /// How long they take to open.
    blink_open_s = 0.15 in 0.01..=1.0,
    /// How often a blink is followed by a second.
    double_blink_chance = 0.1 in 0.0..=1.0,
    /// How often a saccade of more than ten degrees brings a blink.
    saccade_blink_chance = 0.15 in 0.0..=1.0,
    /// How closely the lids follow the gaze up and down.
    lid_follow = 1.0 in 0.0..=1.0,
}

impl EyeSettings {
    /// Sets one of [`Self::FIELDS`].
    pub fn set(&mut self, name: &str, value: f32) -> Result<()> {
        let Some(EyeField { range, value: field, .. }) = Self::FIELDS.iter().find(|field| field.name == name) else {
            let remedy = suggest(name, Self::FIELDS.iter().map(|field| field.name));
            return Err(Diagnostic::error(Code::UnknownKey, format!("there is no eye setting `{name}`"), remedy));
        };
        if !range.contains(&value) {
            let remedy = format!("give a number from {} to {}", range.start(), range.end());
            return Err(Diagnostic::error(Code::BadValue, format!("{value} is out of range for `{name}`"), remedy));
        }
        *field(self) = value;
        Ok(())
    }
}
