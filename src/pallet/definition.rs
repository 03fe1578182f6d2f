//! The shape of each definition file. Every spelling of the format is here and nowhere else.
//!
//! A name marked ◆ is palletview's own, for a feature whose DigitalHeaven spelling is unpublished.

#![allow(dead_code, reason = "descriptive keys are declared so that they are checked and draw no warning")]

use std::collections::BTreeMap;

use glam::Vec4;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::color;
use crate::source::Located;

/// `dir/file.ext` from the pallet's root, or `pallet.id:dir/file.ext`.
pub type Reference = Located<String>;

/// `pallet.dh`
#[derive(Deserialize)]
pub struct Manifest {
    pub id: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub version: Option<String>,
    pub author: Option<String>,
    #[serde(default)]
    pub dependencies: BTreeMap<String, String>,
}

/// `.dh-obj`
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ObjectDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    pub inherits: Option<Reference>,
    pub patches: Vec<Patch>,
    pub components: Vec<Located<IgnoredAny>>,
    pub properties: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub enum Patch {
    #[serde(rename = "dh.import-model")]
    ImportModel {
        path: Reference,
        #[serde(rename = "as")]
        root_name: Option<String>,
    },
    #[serde(rename = "dh.set-material")]
    SetMaterial {
        target: Located<String>,
        #[serde(default)]
        slot: usize,
        path: Reference,
    },
}

/// `.dh-mat`
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MaterialDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    pub inherits: Option<Reference>,
    /// ◆
    pub shader: Option<Shader>,
    pub textures: Textures,
    pub properties: Properties,
    pub tint: Option<Color>,
    pub alpha_mode: Option<AlphaMode>,
    pub alpha_cutoff: Option<f32>,
    /// ◆
    pub emissive_color: Option<Color>,
    /// ◆
    pub double_sided: bool,
    /// ◆
    pub uv_scale: Option<[f32; 2]>,
    /// ◆
    pub uv_offset: [f32; 2],
    pub water: Option<Located<IgnoredAny>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shader {
    Lit,
    Unlit,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AlphaMode {
    Opaque,
    Mask,
    Blend,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Textures {
    pub base_color: Option<Reference>,
    pub normal: Option<Reference>,
    pub metallic_roughness: Option<Reference>,
    pub metallic: Option<Reference>,
    pub roughness: Option<Reference>,
    pub occlusion: Option<Reference>,
    pub emissive: Option<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Properties {
    pub metallic: Option<f32>,
    pub roughness: Option<Located<f32>>,
    pub smoothness: Option<Located<f32>>,
    /// ◆
    pub normal_scale: Option<f32>,
    /// ◆
    pub occlusion_strength: Option<f32>,
    /// ◆
    pub emissive_intensity: Option<f32>,
}

/// A colour, written sRGB-encoded and held linear.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Color(pub Vec4);

impl TryFrom<serde_json::Value> for Color {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let encoded = match Vec::<f32>::deserialize(&value).as_deref() {
            Ok(&[r, g, b]) => Some(Vec4::new(r, g, b, 1.0)),
            Ok(&[r, g, b, a]) => Some(Vec4::new(r, g, b, a)),
            _ => value.as_str().and_then(color::parse_hex),
        };
        let in_range = encoded.filter(|color| color.min_element() >= 0.0 && color.max_element() <= 1.0);
        let encoded =
            in_range.ok_or("a colour is [r,g,b] or [r,g,b,a] from 0 to 1, or \"#rrggbb\" or \"#rrggbbaa\"")?;
        Ok(Self(color::map_rgb(encoded, color::linear_from_srgb)))
    }
}
