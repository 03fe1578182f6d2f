use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Color, Loose, Reference};
use crate::source::Located;

/// A material (`.dh-mat`).
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MaterialDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The parent, merged key by key. `null` removes one of its keys.
    pub inherits: Option<Reference>,
    /// ◆ Default: `lit`.
    pub shader: Option<Located<Shader>>,
    pub textures: Option<Textures>,
    pub properties: Option<Properties>,
    /// Multiplies the base colour.
    pub tint: Option<Color>,
    /// Default: `blend` if the tint's alpha is below 1, else `opaque`.
    pub alpha_mode: Option<AlphaMode>,
    /// Default: 0.5.
    pub alpha_cutoff: Option<Located<f32>>,
    /// ◆ Default: white beside an emissive map, else black.
    pub emissive_color: Option<Color>,
    /// ◆ Whether back faces are drawn.
    pub double_sided: Option<bool>,
    /// ◆ For every map.
    pub uv_scale: Option<[f32; 2]>,
    /// ◆ For every map, with V down the image.
    pub uv_offset: Option<[f32; 2]>,
    /// ◆ How often the detail maps repeat within the base map.
    pub detail_uv_scale: Option<[f32; 2]>,
    /// ◆ Default: `add`.
    pub matcap_blend: Option<MatcapBlend>,
    /// ◆ MToon's parameters.
    pub toon: Option<ToonDefinition>,
    /// ◆ Makes it water.
    pub water: Option<WaterDefinition>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shader {
    Lit,
    Unlit,
    Glass,
    Toon,
    Water,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AlphaMode {
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatcapBlend {
    Add,
    Multiply,
}

/// Images or `.dh-tex` recipes. Ending one in `@r`, `@g`, `@b` or `@a` gives that channel as a grey image.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Textures {
    pub base_color: Option<Reference>,
    /// Green is up.
    pub normal: Option<Reference>,
    /// Roughness in green and metallic in blue.
    pub metallic_roughness: Option<Reference>,
    pub metallic: Option<Reference>,
    pub roughness: Option<Reference>,
    /// Unity reads green, so end a packed map in `@r`.
    pub occlusion: Option<Reference>,
    pub emissive: Option<Reference>,
    /// ◆ For parallax; 0.5 is level.
    pub height: Option<Reference>,
    /// ◆ Multiplies the base colour; sRGB 0.5 changes nothing.
    pub detail_color: Option<Reference>,
    /// ◆ Laid over the normal map.
    pub detail_normal: Option<Reference>,
    /// ◆ Where the detail maps show.
    pub detail_mask: Option<Reference>,
    /// ◆ A picture of a lit ball.
    pub matcap: Option<Reference>,
    /// ◆ Where the matcap shows.
    pub matcap_mask: Option<Reference>,
    /// ◆ The colour of a toon material's shaded side.
    pub shade: Option<Reference>,
    /// ◆ Moves the edge of a toon material's shade.
    pub shading_shift: Option<Reference>,
    /// ◆ Multiplies a toon material's rim and matcap.
    pub rim: Option<Reference>,
    /// ◆ Multiplies the width of a toon material's outline.
    pub outline_width: Option<Reference>,
    /// ◆ Multiplies the speed of a toon material's UVs.
    pub uv_animation_mask: Option<Reference>,
}

/// Each key is MToon's, which may also end in `Factor`. Colours are sRGB, as everywhere in a pallet.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ToonDefinition {
    /// Multiplies `textures.shade`. Default: white beside that map, else the base colour, darker.
    #[serde(alias = "shadeColorFactor")]
    pub shade_color: Option<Color>,
    /// Added to n·l. Default: 0.
    #[serde(alias = "shadingShiftFactor")]
    pub shading_shift: Option<f32>,
    /// Multiplies `textures.shadingShift`. Default: 1.
    pub shading_shift_scale: Option<f32>,
    /// 1 is a hard edge between light and shade. Default: 0.9.
    #[serde(alias = "shadingToonyFactor")]
    pub shading_toony: Option<Located<f32>>,
    /// How much the ambient light is evened out. Default: 0.9.
    #[serde(alias = "giEqualizationFactor")]
    pub gi_equalization: Option<Located<f32>>,
    /// Multiplies `textures.matcap`. Default: white.
    #[serde(alias = "matcapFactor")]
    pub matcap: Option<Color>,
    /// Default: black.
    #[serde(alias = "parametricRimColorFactor")]
    pub parametric_rim_color: Option<Color>,
    /// Default: 5.
    #[serde(alias = "parametricRimFresnelPowerFactor")]
    pub parametric_rim_fresnel_power: Option<Located<f32>>,
    /// Default: 0.
    #[serde(alias = "parametricRimLiftFactor")]
    pub parametric_rim_lift: Option<f32>,
    /// Default: 1.
    #[serde(alias = "rimLightingMixFactor")]
    pub rim_lighting_mix: Option<Located<f32>>,
    /// Default: `worldCoordinates`.
    pub outline_width_mode: Option<OutlineMode>,
    /// In metres, or in heights of the picture. Default: 0.
    #[serde(alias = "outlineWidthFactor")]
    pub outline_width: Option<Located<f32>>,
    /// Default: black.
    #[serde(alias = "outlineColorFactor")]
    pub outline_color: Option<Color>,
    /// Default: 1.
    #[serde(alias = "outlineLightingMixFactor")]
    pub outline_lighting_mix: Option<Located<f32>>,
    /// UVs a second.
    #[serde(alias = "uvAnimationScrollXSpeedFactor")]
    pub uv_animation_scroll_x_speed: Option<f32>,
    /// UVs a second.
    #[serde(alias = "uvAnimationScrollYSpeedFactor")]
    pub uv_animation_scroll_y_speed: Option<f32>,
    /// Radians a second.
    #[serde(alias = "uvAnimationRotationSpeedFactor")]
    pub uv_animation_rotation_speed: Option<f32>,
    /// Whether a blended surface hides what is drawn behind it later.
    pub transparent_with_z_write: Option<bool>,
    /// Orders blended surfaces: lower ones are drawn first.
    pub render_queue_offset_number: Option<i16>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WaterDefinition {
    /// ◆ The colour that white light has after `hueDepthMeters`. Default: a pale blue-green.
    pub hue: Option<Color>,
    /// ◆ Default: 1.
    pub hue_depth_meters: Option<Located<f32>>,
    /// ◆ From 0, which is clear, to 1. Default: 0.
    pub scatter: Option<Located<f32>>,
    /// ◆ Default: white.
    pub sediment_color: Option<Color>,
    /// Default: white.
    pub foam_color: Option<Color>,
    /// Foam lies where the water is shallower than this. Default: 0.15.
    pub foam_width_meters: Option<Located<f32>>,
    /// ◆ 0 is a flat mirror. Default: 0.04.
    pub wave_height_meters: Option<Located<f32>>,
    /// ◆ Of the longest waves. Default: 2.
    pub wave_length_meters: Option<Located<f32>>,
    /// ◆ How sharp the crests are, from 0 to 1. Default: 0.3.
    pub chop: Option<Located<f32>>,
    /// ◆ `[x,z]` in m/s. Default: still.
    pub flow: Option<[f32; 2]>,
    /// ◆ 1 neither bends nor reflects. Default: 1.333.
    pub ior: Option<Located<f32>>,
    /// ◆ 20 over the Abbe number; real water has 0.36. Default: 0.
    pub dispersion: Option<Located<f32>>,
    /// ◆ How strongly the waves gather sunlight on the bed. Default: 0.5.
    pub caustics: Option<Located<f32>>,
    /// ◆ The thickness of a film of oil. Default: 0.
    pub thin_film_nanometers: Option<Located<f32>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum OutlineMode {
    None,
    WorldCoordinates,
    ScreenCoordinates,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Properties {
    /// Multiplies its map. Default: 0, or 1 beside a map.
    pub metallic: Option<Located<f32>>,
    /// Multiplies its map. Default: 1.
    pub roughness: Option<Located<f32>>,
    /// One minus roughness. Whichever is written further down the inheritance wins.
    pub smoothness: Option<Located<f32>>,
    /// ◆ Default: 1.
    pub normal_scale: Option<f32>,
    /// ◆ Default: 1.
    pub occlusion_strength: Option<Located<f32>>,
    /// ◆ Default: 1.
    pub emissive_intensity: Option<Located<f32>>,
    /// ◆ How far the height map shifts the others, in UVs. Default: 0.02.
    pub parallax: Option<f32>,
    /// ◆ The index of refraction of glass. Default: 1.5.
    pub ior: Option<Located<f32>>,
}

/// A texture recipe (`.dh-tex`), usable wherever an image is. It has exactly one of `source` and `pack`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TextureDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    pub inherits: Option<Reference>,
    /// An image or another recipe.
    pub source: Option<Reference>,
    pub pack: Option<Pack>,
    /// `[width, height]`. A 0 keeps the aspect.
    pub size: Option<Located<[u32; 2]>>,
    pub filter: Option<TextureFilter>,
    pub wrap: Option<TextureWrap>,
    /// ◆ With `false`, only the full-size image is read. Default: `true`.
    pub mipmaps: Option<bool>,
}

/// Each channel is an image reference or a number from 0 to 1. A missing one is 0, or 1 for alpha.
#[derive(Deserialize, JsonSchema)]
pub struct Pack {
    pub r: Option<Located<Loose>>,
    pub g: Option<Located<Loose>>,
    pub b: Option<Located<Loose>>,
    pub a: Option<Located<Loose>>,
}

/// `NAME.png.dh-tex-settings`, for the image beside it.
#[derive(Deserialize, JsonSchema)]
pub struct TextureSettings {
    pub filter: Option<TextureFilter>,
    /// ◆ Default: `repeat`.
    pub wrap: Option<TextureWrap>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TextureFilter {
    Point,
    Bilinear,
    Trilinear,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TextureWrap {
    Repeat,
    Clamp,
    Mirror,
}

/// `platforms/unity/<a material's path>.jsonc`. It acts in the Unity profiles only.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UnityOverrideDefinition {
    /// ◆ The shader's name in Unity.
    pub shader: Option<Located<String>>,
    /// ◆ Raw shader properties: numbers, colours, vectors or image references. `_Mode` is `opaque`, `cutout`, `fade` or
    /// `transparent`.
    pub properties: BTreeMap<String, Option<Located<Loose>>>,
}

/// The values of `_Mode`, in Unity's order.
pub const UNITY_MODES: [&str; 4] = ["opaque", "cutout", "fade", "transparent"];
