//! The options that pick from a fixed list.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::profile::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    #[value(alias = "true")]
    On,
    #[value(alias = "false")]
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToneMap {
    /// The profile's own: pbr-neutral for gltf, aces for hdrp, and none for the others
    Auto,
    /// Clip at white
    None,
    /// Unity's Neutral
    Neutral,
    /// Unity's ACES
    Aces,
    /// Khronos PBR Neutral
    PbrNeutral,
    /// Stephen Hill's ACES fit, shown with a 2.2 gamma
    AcesHill,
}

impl ToneMap {
    /// The curve that `profile` is shown with.
    #[must_use]
    pub fn for_profile(self, profile: Profile) -> Self {
        match (self, profile) {
            (Self::Auto, Profile::Gltf) => Self::PbrNeutral,
            (Self::Auto, Profile::Hdrp) => Self::Aces,
            (Self::Auto, _) => Self::None,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Antialiasing {
    None,
    Msaa4,
}

impl Antialiasing {
    pub fn samples(self) -> u32 {
        match self {
            Self::None => 1,
            Self::Msaa4 => 4,
        }
    }
}

/// Each value's position here is its number in `shaders/pass/debug.wesl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DebugView {
    BaseColor,
    Emission,
    Normal,
    Metallic,
    Roughness,
    Occlusion,
    Uv,
    Depth,
    Shadow,
    Weights,
    Wireframe,
}

impl DebugView {
    /// Whether it shows the meshes themselves, whatever their materials and the profile.
    pub fn is_diagram(self) -> bool {
        matches!(self, Self::Weights | Self::Wireframe)
    }

    /// Colours are encoded for display; other values are stored as they are.
    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emission) || self.is_diagram()
    }
}
