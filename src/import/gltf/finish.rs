//! The material extensions that add to metal and roughness, or stand in place of them.

use glam::{Vec3, Vec4};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::extension;
use super::extensions;
use super::material::Reader;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::scene::{Channel, Finish, Lane, Material, Shading, Texture, UvTransform};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureInfo {
    index: usize,
    #[serde(default)]
    tex_coord: u32,
    scale: Option<f32>,
    extensions: Option<Map<String, Value>>,
}

/// The keys of all these extensions, which never clash.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Keys {
    ior: Option<f32>,
    specular_factor: Option<f32>,
    specular_texture: Option<TextureInfo>,
    specular_color_factor: Option<[f32; 3]>,
    specular_color_texture: Option<TextureInfo>,
    transmission_factor: f32,
    transmission_texture: Option<TextureInfo>,
    thickness_factor: f32,
    thickness_texture: Option<TextureInfo>,
    attenuation_distance: Option<f32>,
    attenuation_color: Option<[f32; 3]>,
    clearcoat_factor: f32,
    clearcoat_texture: Option<TextureInfo>,
    clearcoat_roughness_factor: f32,
    clearcoat_roughness_texture: Option<TextureInfo>,
    clearcoat_normal_texture: Option<TextureInfo>,
    sheen_color_factor: [f32; 3],
    sheen_color_texture: Option<TextureInfo>,
    sheen_roughness_factor: f32,
    sheen_roughness_texture: Option<TextureInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<TextureInfo>,
    specular_factor: Option<[f32; 3]>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<TextureInfo>,
}

pub fn with_finish(
    reader: &Reader<'_>,
    others: Option<&Map<String, Value>>,
    material: Material,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Material> {
    if material.shading != Shading::Lit {
        return Ok(material);
    }
    if let Some(own) = extension(others, extensions::SPECULAR_GLOSSINESS)? {
        return with_specular_glossiness(reader, &own, material);
    }
    let keys = |name| extension::<Keys>(others, name).map(Option::unwrap_or_default);
    let (specular, transmission, volume) =
        (keys(extensions::SPECULAR)?, keys(extensions::TRANSMISSION)?, keys(extensions::VOLUME)?);
    let (coat, sheen) = (keys(extensions::CLEARCOAT)?, keys(extensions::SHEEN)?);
    // 0 stands for an infinite index.
    let ior = keys(extensions::IOR)?.ior.map_or(1.5, |ior| if ior == 0.0 { 1e6 } else { ior.clamp(1.0, 1e6) });

    let mut pair = |layer: &str, is_used: bool, maps: [&Option<TextureInfo>; 2], split: usize| -> Result<_> {
        let [first, second] = maps.map(|info| texture(reader, info.as_ref().filter(|_| is_used)));
        let (first, second) = (first?, second?);
        let place = |map: &Texture| (map.sampling.uv_set, map.sampling.transform);
        if first.as_ref().zip(second.as_ref()).is_some_and(|(a, b)| place(a) != place(b)) {
            let message = format!("its two {layer} maps lie on different UVs, and both are drawn on the first one's");
            warnings.push(Diagnostic::warning(Code::Unsupported, message, "give them one UV set and one transform"));
        }
        Ok(packed(first, second, split))
    };
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let color = |value: Option<[f32; 3]>| value.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO);
    let (transmits, is_coated) = (transmission.transmission_factor > 0.0, coat.clearcoat_factor > 0.0);
    let sheen_color = color(Some(sheen.sheen_color_factor)).min(Vec3::ONE);
    let distance_m = volume.attenuation_distance.filter(|distance| *distance > 0.0).unwrap_or(f32::INFINITY);
    let finish = Finish {
        reflectance: ((ior - 1.0) / (ior + 1.0)).powi(2) * color(specular.specular_color_factor),
        specular: specular.specular_factor.map_or(1.0, unit),
        specular_map: pair("specular", true, [&specular.specular_color_texture, &specular.specular_texture], 3)?,
        is_specular_setup: false,
        transmission: unit(transmission.transmission_factor),
        thickness: volume.thickness_factor.max(0.0),
        transmission_map: pair(
            "transmission",
            transmits,
            [&transmission.transmission_texture, &volume.thickness_texture],
            1,
        )?,
        absorption: color(volume.attenuation_color)
            .map(|passed| (-passed.clamp(1e-6, 1.0).ln() / distance_m).min(1e12)),
        coat: unit(coat.clearcoat_factor),
        coat_roughness: unit(coat.clearcoat_roughness_factor),
        coat_map: pair("clear coat", is_coated, [&coat.clearcoat_texture, &coat.clearcoat_roughness_texture], 1)?,
        coat_normal_map: texture(reader, coat.clearcoat_normal_texture.as_ref().filter(|_| is_coated))?,
        coat_normal_scale: coat.clearcoat_normal_texture.and_then(|info| info.scale).unwrap_or(1.0),
        sheen: sheen_color,
        sheen_roughness: unit(sheen.sheen_roughness_factor),
        sheen_map: pair(
            "sheen",
            sheen_color != Vec3::ZERO,
            [&sheen.sheen_color_texture, &sheen.sheen_roughness_texture],
            3,
        )?,
    };
    Ok(Material { ior, finish, ..material })
}

/// It is a non-metal whose reflectance is the specular colour.
fn with_specular_glossiness(reader: &Reader<'_>, own: &SpecularGlossiness, material: Material) -> Result<Material> {
    let (diffuse, map) =
        (texture(reader, own.diffuse_texture.as_ref())?, texture(reader, own.specular_glossiness_texture.as_ref())?);
    let glossiness = own.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let roughness_of = |map: &Texture| Texture {
        lanes: Channel::ALL.map(|_| map.lane(Channel::Alpha).times(glossiness).inverted()),
        sampling: map.sampling,
    };
    Ok(Material {
        base_color: own.diffuse_factor.map_or(Vec4::ONE, Vec4::from).max(Vec4::ZERO),
        base_uv_transform: diffuse.as_ref().map_or(UvTransform::IDENTITY, |map| map.sampling.transform),
        base_color_map: diffuse,
        metallic: 0.0,
        metallic_map: None,
        roughness: if map.is_some() { 1.0 } else { 1.0 - glossiness },
        roughness_map: map.as_ref().map(roughness_of),
        finish: Finish {
            reflectance: own.specular_factor.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE),
            specular_map: packed(map, None, 3),
            is_specular_setup: true,
            ..Finish::default()
        },
        ..material
    })
}

fn texture(reader: &Reader<'_>, info: Option<&TextureInfo>) -> Result<Option<Texture>> {
    info.map(|info| reader.texture(info.index, info.tex_coord, info.extensions.as_ref())).transpose()
}

/// One texture with the channels of `first` before `split`, then that one of `second`, and white for what is left.
fn packed(first: Option<Texture>, second: Option<Texture>, split: usize) -> Option<Texture> {
    let sampling = first.as_ref().or(second.as_ref())?.sampling;
    let lane = |index: usize| {
        let source = if index < split { first.as_ref() } else { second.as_ref().filter(|_| index == split) };
        source.map_or(Lane::constant(1.0), |map| map.lanes[index].clone())
    };
    Some(Texture { lanes: std::array::from_fn(lane), sampling })
}
