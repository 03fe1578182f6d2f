//! The keys of a `.dh-mat` that the material panel edits, and each one's value in a material.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::author::number;
use crate::color::{hex, map_rgb, srgb_from_linear};
use crate::diagnostic::Diagnostics;
use crate::scene::{AlphaMode, Material, Outline, Shading};
use crate::source::Json;

pub enum Control {
    /// The slider's range, and the most that can be typed.
    Number(RangeInclusive<f32>, f32),
    Color {
        has_alpha: bool,
    },
    Switch,
    Choice(&'static [&'static str]),
    Pair,
}

pub struct Field {
    pub title: &'static str,
    pub key: &'static str,
    pub control: Control,
    /// As a definition would spell it.
    pub value: Value,
}

fn share(title: &'static str, key: &'static str, value: f32) -> Field {
    amount(title, key, value, 0.0..=1.0, 1.0)
}

fn amount(title: &'static str, key: &'static str, value: f32, range: RangeInclusive<f32>, most: f32) -> Field {
    Field { title, key, control: Control::Number(range, most), value: number(value) }
}

fn color(title: &'static str, key: &'static str, linear: Vec3) -> Field {
    Field {
        title,
        key,
        control: Control::Color { has_alpha: false },
        value: hex(map_rgb(linear.extend(1.0), srgb_from_linear)).into(),
    }
}

fn choice(title: &'static str, key: &'static str, names: &'static [&'static str], chosen: usize) -> Field {
    Field { title, key, control: Control::Choice(names), value: names[chosen].into() }
}

fn pair(title: &'static str, key: &'static str, value: Vec2) -> Field {
    Field { title, key, control: Control::Pair, value: json!(value.to_array().map(number)) }
}

/// Only those that change how it looks now.
pub fn of(material: &Material) -> Vec<Field> {
    let Material { shading, base_uv_transform: uv, .. } = *material;
    let has_water_block = material.origins.keys().any(|key| key.starts_with("water"));
    let shader = (!has_water_block)
        .then(|| choice("Shader", "shader", &["lit", "unlit", "glass", "toon", "water"], shading as usize));
    if shading == Shading::Water {
        return shader.into_iter().chain(water(material)).collect();
    }
    let (is_lit, is_shaded) = (matches!(shading, Shading::Lit | Shading::Glass), shading != Shading::Unlit);
    // A material holds only the product of these two.
    let intensity = written_intensity(material).unwrap_or(material.emission.max_element().max(1.0));
    let alpha_mode = match material.alpha_mode {
        AlphaMode::Opaque => 0,
        AlphaMode::Mask { .. } => 1,
        AlphaMode::Blend => 2,
    };
    let tint = hex(map_rgb(material.base_color, srgb_from_linear)).into();
    let has_detail = material.detail_color_map.is_some() || material.detail_normal_map.is_some();
    let fields = [
        (true, Field { title: "Tint", key: "tint", control: Control::Color { has_alpha: true }, value: tint }),
        (is_lit, share("Metallic", "properties.metallic", material.metallic)),
        (is_lit, finish(material)),
        (shading == Shading::Glass, amount("Refraction", "properties.ior", material.ior, 1.0..=2.5, 10.0)),
        (
            is_shaded && material.normal_map.is_some(),
            amount("Normal scale", "properties.normalScale", material.normal_scale, -2.0..=2.0, 100.0),
        ),
        (
            is_lit && material.occlusion_map.is_some(),
            share("Occlusion", "properties.occlusionStrength", material.occlusion_strength),
        ),
        (material.height_map.is_some(), amount("Parallax", "properties.parallax", material.parallax, 0.0..=0.1, 1.0)),
        (is_shaded, color("Emission", "emissiveColor", material.emission / intensity.max(f32::MIN_POSITIVE))),
        (is_shaded, amount("Intensity", "properties.emissiveIntensity", intensity, 0.0..=10.0, 1e6)),
        (true, choice("Alpha", "alphaMode", &["opaque", "mask", "blend"], alpha_mode)),
        (alpha_mode == 1, share("Cutoff", "alphaCutoff", material.alpha_mode.cutoff().unwrap_or_default())),
        (
            true,
            Field {
                title: "Double-sided",
                key: "doubleSided",
                control: Control::Switch,
                value: material.double_sided.into(),
            },
        ),
        (material.maps().next().is_some(), pair("UV scale", "uvScale", uv.scale)),
        (material.maps().next().is_some(), pair("UV offset", "uvOffset", uv.offset)),
        (has_detail, pair("Detail scale", "detailUvScale", material.detail_uv_scale)),
        (
            material.matcap.is_some(),
            choice("Matcap", "matcapBlend", &["add", "multiply"], material.matcap_multiplies.into()),
        ),
    ];
    let own = fields.into_iter().filter_map(|(applies, field)| applies.then_some(field));
    shader
        .into_iter()
        .chain(own)
        .chain((shading == Shading::Toon).then(|| toon(material)).into_iter().flatten())
        .collect()
}

fn written_intensity(material: &Material) -> Option<f32> {
    let file = &material.origins.get("properties.emissiveIntensity")?.file;
    let json = Json::parse(file.contents.as_bytes(), &file.name).ok()?;
    json.get("properties")?.get("emissiveIntensity")?.read(&mut Diagnostics::default()).ok()
}

/// Roughness or smoothness: whichever the material's own file writes last, and else the one that it inherits.
fn finish(material: &Material) -> Field {
    let rank = |key| material.origins.get(key).map(|own| (Some(&own.file.name) == material.file.as_ref(), own.offset));
    if rank("properties.smoothness") > rank("properties.roughness") {
        share("Smoothness", "properties.smoothness", 1.0 - material.roughness)
    } else {
        share("Roughness", "properties.roughness", material.roughness)
    }
}

fn toon(Material { toon, matcap, .. }: &Material) -> impl Iterator<Item = Field> {
    let modes = &["none", "worldCoordinates", "screenCoordinates"];
    let fields = [
        color("Shade", "toon.shadeColor", toon.shade_color),
        amount("Shade shift", "toon.shadingShift", toon.shading_shift, -1.0..=1.0, 1.0),
        share("Shade edge", "toon.shadingToony", toon.toony),
        share("Even ambient", "toon.giEqualization", toon.gi_equalization),
        color("Rim", "toon.parametricRimColor", toon.rim_color),
        amount("Rim power", "toon.parametricRimFresnelPower", toon.rim_power, 0.0..=20.0, 1e6),
        share("Rim lift", "toon.parametricRimLift", toon.rim_lift),
        share("Rim lighting", "toon.rimLightingMix", toon.rim_lighting_mix),
        choice("Outline", "toon.outlineWidthMode", modes, toon.outline as usize),
    ];
    let outline = [
        amount("Outline width", "toon.outlineWidth", toon.outline_width, 0.0..=0.02, 1e3),
        color("Outline colour", "toon.outlineColor", toon.outline_color),
        share("Outline light", "toon.outlineLightingMix", toon.outline_lighting_mix),
    ];
    let matcap = matcap.as_ref().map(|_| color("Matcap tint", "toon.matcap", toon.matcap_color));
    fields.into_iter().chain(outline.into_iter().filter(|_| toon.outline != Outline::None)).chain(matcap)
}

fn water(Material { water, .. }: &Material) -> [Field; 14] {
    [
        color("Hue", "water.hue", water.hue),
        amount("Hue depth", "water.hueDepthMeters", water.hue_depth_m, 0.01..=100.0, 1e6),
        share("Scatter", "water.scatter", water.scatter),
        color("Sediment", "water.sedimentColor", water.sediment_color),
        color("Foam", "water.foamColor", water.foam_color),
        amount("Foam width", "water.foamWidthMeters", water.foam_width_m, 0.0..=2.0, 1e3),
        amount("Wave height", "water.waveHeightMeters", water.wave_height_m, 0.0..=1.0, 100.0),
        amount("Wave length", "water.waveLengthMeters", water.wave_length_m, 0.05..=100.0, 1e4),
        share("Chop", "water.chop", water.chop),
        pair("Flow", "water.flow", water.flow),
        amount("Refraction", "water.ior", water.ior, 1.0..=2.0, 3.0),
        amount("Dispersion", "water.dispersion", water.dispersion, 0.0..=2.0, 10.0),
        amount("Caustics", "water.caustics", water.caustics, 0.0..=2.0, 2.0),
        amount("Oil film", "water.thinFilmNanometers", water.thin_film_nm, 0.0..=1000.0, 5000.0),
    ]
}
