//! MToon materials of both versions.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::typed;
use crate::color::map_rgb;
use crate::diagnostic::Result;
use crate::import::gltf::extensions::{MTOON, VRM_0};
use crate::import::gltf::material::Reader;
use crate::scene::{AlphaMode, Channel, Material, Outline, Shading, Texture, Toon, UvTransform};

/// `material` with the file's MToon settings for it laid over it, if there are any.
pub fn with_toon(reader: &Reader<'_>, index: usize, material: Material) -> Result<Material> {
    let document = &reader.gltf.document;
    let own = document.materials[index].extensions.as_ref().and_then(|all| all.others.get(MTOON));
    let listed = document.extensions.get(VRM_0).map(|vrm| &vrm["materialProperties"][index]);
    let legacy = listed.and_then(|json| json["shader"].as_str()?.strip_prefix("VRM/Unlit"));
    let mut material = match (own, listed.filter(|json| json["shader"] == "VRM/MToon")) {
        (_, Some(json)) => read_0(reader, &typed(json, "materialProperties")?, material)?,
        (Some(json), _) => read_1(reader, json, material)?,
        (None, None) => return Ok(if let Some(kind) = legacy { legacy_unlit(kind, material) } else { material }),
    };
    // MToon has neither, and glTF's defaults would make Unity's stand-in for it a metal.
    (material.metallic, material.roughness) = (0.0, 1.0);
    (material.metallic_map, material.roughness_map, material.occlusion_map) = (None, None, None);
    Ok(Material { shading: Shading::Toon, ..material })
}

/// The first exporters wrote no `KHR_materials_unlit`. `kind` is what follows `VRM/Unlit` in the shader's name.
fn legacy_unlit(kind: &str, material: Material) -> Material {
    let alpha_mode = match kind {
        "Transparent" | "TransparentZWrite" => AlphaMode::Blend,
        "Cutout" => AlphaMode::Mask { cutoff: material.alpha_mode.cutoff().unwrap_or(0.5) },
        _ => material.alpha_mode,
    };
    Material { shading: Shading::Unlit, alpha_mode, ..material }
}

fn read_1(reader: &Reader<'_>, json: &Value, material: Material) -> Result<Material> {
    let default = Toon::default();
    let number = |key: &str, default: f32| json[key].as_f64().map_or(default, |number| number as f32);
    let color = |key: &str, default: Vec3| {
        let channels: Option<Vec<f32>> = Deserialize::deserialize(&json[key]).ok();
        channels.and_then(|channels| channels.first_chunk().copied()).map_or(default, Vec3::from).max(Vec3::ZERO)
    };
    let map = |key: &str| {
        let info = &json[key];
        let (uv_set, extensions) = (info["texCoord"].as_u64().unwrap_or(0) as u32, info["extensions"].as_object());
        info["index"].as_u64().map(|index| reader.texture(index as usize, uv_set, extensions)).transpose()
    };
    let channel = |key, channel| map(key).map(|map| map.map(|map| map.only(channel)));
    let toon = Toon {
        shade_color: color("shadeColorFactor", default.shade_color),
        shade_map: map("shadeMultiplyTexture")?,
        shading_shift: number("shadingShiftFactor", default.shading_shift),
        shading_shift_map: channel("shadingShiftTexture", Channel::Red)?,
        shading_shift_scale: json["shadingShiftTexture"]["scale"].as_f64().map_or(1.0, |scale| scale as f32),
        toony: number("shadingToonyFactor", default.toony).clamp(0.0, 1.0),
        gi_equalization: number("giEqualizationFactor", default.gi_equalization).clamp(0.0, 1.0),
        matcap_color: color("matcapFactor", default.matcap_color),
        rim_color: color("parametricRimColorFactor", default.rim_color),
        rim_map: map("rimMultiplyTexture")?,
        rim_power: number("parametricRimFresnelPowerFactor", default.rim_power).max(0.0),
        rim_lift: number("parametricRimLiftFactor", default.rim_lift),
        rim_lighting_mix: number("rimLightingMixFactor", default.rim_lighting_mix).clamp(0.0, 1.0),
        outline: match json["outlineWidthMode"].as_str() {
            Some("worldCoordinates") => Outline::Metres,
            Some("screenCoordinates") => Outline::ScreenHeights,
            _ => Outline::None,
        },
        outline_width: number("outlineWidthFactor", default.outline_width).max(0.0),
        outline_width_map: channel("outlineWidthMultiplyTexture", Channel::Green)?,
        outline_color: color("outlineColorFactor", default.outline_color),
        outline_lighting_mix: number("outlineLightingMixFactor", default.outline_lighting_mix).clamp(0.0, 1.0),
        uv_scroll: Vec2::new(
            number("uvAnimationScrollXSpeedFactor", 0.0),
            number("uvAnimationScrollYSpeedFactor", 0.0),
        ),
        uv_rotation: number("uvAnimationRotationSpeedFactor", 0.0),
        uv_animation_mask: channel("uvAnimationMaskTexture", Channel::Blue)?,
        writes_depth: json["transparentWithZWrite"] == true,
        queue_offset: number("renderQueueOffsetNumber", 0.0).clamp(-9.0, 9.0) as i32,
    };
    Ok(Material { toon, matcap: map("matcapTexture")?, ..material })
}

/// A Unity material, as 0.x stores it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Properties {
    render_queue: i32,
    float_properties: HashMap<String, f32>,
    vector_properties: HashMap<String, Vec<f32>>,
    texture_properties: HashMap<String, i64>,
    keyword_map: HashMap<String, bool>,
}

pub fn linear_0(color: Vec4) -> Vec4 {
    map_rgb(color.max(Vec4::ZERO), |channel| channel.powf(2.2))
}

/// From Unity's offset and scale, whose V runs up the image.
pub fn uv_transform_0([x, y, scale_x, scale_y]: [f32; 4]) -> UvTransform {
    UvTransform { scale: Vec2::new(scale_x, scale_y), rotation_rad: 0.0, offset: Vec2::new(x, 1.0 - scale_y - y) }
}

fn read_0(reader: &Reader<'_>, properties: &Properties, material: Material) -> Result<Material> {
    let number = |key: &str| properties.float_properties.get(key).copied();
    let share = |key: &str, default: f32| number(key).unwrap_or(default).clamp(0.0, 1.0);
    let vector = |key: &str| properties.vector_properties.get(key)?.first_chunk::<4>().copied();
    let color = |key: &str| vector(key).map(|color| linear_0(color.into()));
    let has = |keyword: &str| properties.keyword_map.get(keyword) == Some(&true);
    let transform = vector("_MainTex").map_or(UvTransform::IDENTITY, uv_transform_0);
    let map = |key: &str| -> Result<Option<Texture>> {
        let index = properties.texture_properties.get(key).and_then(|&index| usize::try_from(index).ok());
        let mut map = index.map(|index| reader.texture(index, 0, None)).transpose()?;
        map.iter_mut().for_each(|map| map.sampling.transform = transform);
        Ok(map)
    };
    let red = |key| map(key).map(|map| map.map(|map| map.only(Channel::Red)));

    let shade_shift = number("_ShadeShift").unwrap_or(0.0).clamp(-1.0, 1.0);
    let toony = share("_ShadeToony", 0.9) + (1.0 - share("_ShadeToony", 0.9)) * (1.0 + shade_shift) / 2.0;
    let mode = number("_BlendMode").unwrap_or(0.0);
    let (blends, cuts) = (has("_ALPHABLEND_ON") || mode >= 2.0, has("_ALPHATEST_ON") || mode == 1.0);
    let writes_depth = blends && number("_ZWrite") == Some(1.0);
    let first_queue = if writes_depth { 2501 } else { 3000 };
    let outline = match number("_OutlineWidthMode") {
        Some(1.0) => Outline::Metres,
        Some(2.0) => Outline::ScreenHeights,
        _ => Outline::None,
    };
    let toon = Toon {
        shade_color: color("_ShadeColor").map_or(Vec3::new(0.94, 0.63, 0.72), Vec4::truncate),
        shade_map: map("_ShadeTexture")?,
        shading_shift: toony - 1.0 - shade_shift,
        toony,
        gi_equalization: 1.0 - share("_IndirectLightIntensity", 0.1),
        rim_color: color("_RimColor").unwrap_or_default().truncate(),
        rim_map: map("_RimTexture")?,
        rim_power: number("_RimFresnelPower").unwrap_or(1.0).max(0.0),
        rim_lift: number("_RimLift").unwrap_or(0.0),
        rim_lighting_mix: share("_RimLightingMix", 0.0),
        outline,
        // On screen it is in hundredths of clip space, which is two screens high.
        outline_width: number("_OutlineWidth").unwrap_or(0.0).max(0.0)
            * if outline == Outline::ScreenHeights { 0.005 } else { 0.01 },
        outline_width_map: red("_OutlineWidthTexture")?,
        outline_color: color("_OutlineColor").unwrap_or_default().truncate(),
        outline_lighting_mix: if number("_OutlineColorMode") == Some(1.0) {
            share("_OutlineLightingMix", 1.0)
        } else {
            0.0
        },
        uv_scroll: Vec2::new(number("_UvAnimScrollX").unwrap_or(0.0), -number("_UvAnimScrollY").unwrap_or(0.0)),
        uv_rotation: number("_UvAnimRotation").unwrap_or(0.0) * std::f32::consts::TAU,
        uv_animation_mask: red("_UvAnimMaskTexture")?,
        writes_depth,
        queue_offset: if properties.render_queue > 2500 { properties.render_queue - first_queue } else { 0 },
        ..Toon::default()
    };
    Ok(Material {
        base_color: color("_Color").unwrap_or(material.base_color),
        base_color_map: map("_MainTex")?.or(material.base_color_map),
        base_uv_transform: transform,
        normal_map: map("_BumpMap")?,
        normal_scale: number("_BumpScale").unwrap_or(1.0),
        emission: color("_EmissionColor").unwrap_or_default().truncate(),
        emission_map: map("_EmissionMap")?,
        matcap: map("_SphereAdd")?,
        alpha_mode: match (blends, cuts) {
            (true, _) => AlphaMode::Blend,
            (_, true) => AlphaMode::Mask { cutoff: share("_Cutoff", 0.5) },
            _ => AlphaMode::Opaque,
        },
        double_sided: number("_CullMode").map_or(material.double_sided, |mode| mode == 0.0),
        toon,
        ..material
    })
}
