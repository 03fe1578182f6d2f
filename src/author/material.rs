//! A semantic material as a `.dh-mat`, with only the keys that differ from the defaults.

use glam::{Vec2, Vec3, Vec4};
use serde_json::{Map, Value, json};

use super::json::{color, number, without_defaults};
use super::{Draft, slug, toon};
use crate::import::image_extension;
use crate::pallet::{TextureFilter, TextureWrap, sampler_of};
use crate::scene::{AlphaMode, Channel, ImageData, Material, Sampler, Shading, Texture, Toon};

const FILTERS: [(TextureFilter, &str); 3] =
    [(TextureFilter::Trilinear, "trilinear"), (TextureFilter::Bilinear, "bilinear"), (TextureFilter::Point, "point")];
const WRAPS: [(TextureWrap, &str); 3] =
    [(TextureWrap::Repeat, "repeat"), (TextureWrap::Clamp, "clamp"), (TextureWrap::Mirror, "mirror")];

impl Draft {
    /// Gives the new file's path, or why the format cannot express the material.
    pub(super) fn add_material(&mut self, material: &Material) -> Result<String, String> {
        if let Some(layer) = material.finish.layers().next() {
            return Err(format!("a .dh-mat has no {layer}"));
        }
        let Toon { shade_color, matcap_color, rim_color, outline_color, .. } = material.toon;
        if material
            .base_color
            .truncate()
            .max(shade_color)
            .max(matcap_color)
            .max(rim_color)
            .max(outline_color)
            .max_element()
            > 1.0
        {
            return Err("one of its colours is brighter than white".to_owned());
        }
        let transform = material
            .maps()
            .find(|(key, _)| *key != "matcap")
            .map(|(_, map)| map.sampling.transform)
            .unwrap_or_default();
        for (key, map) in material.maps() {
            let obstacle = match map.plain() {
                None => "is packed from several images",
                Some((image, _)) if matches!(image.data, ImageData::Unavailable(_)) => "cannot be read",
                _ if key == "matcap" && spell(map.sampling.sampler).is_some() => continue,
                _ if map.sampling.uv_set != 0 => "is not on the first UV set",
                _ if map.sampling.transform.rotation_rad != 0.0 => "is rotated",
                _ if map.sampling.transform != transform || transform != material.base_uv_transform => {
                    "has a UV transform of its own"
                }
                _ if spell(map.sampling.sampler).is_none() => "has a filter or wrap mode that a .dh-tex lacks",
                _ => continue,
            };
            return Err(format!("its {key} map {obstacle}"));
        }

        let stem = slug(&material.name, "material");
        let [metallic, roughness] =
            [&material.metallic_map, &material.roughness_map].map(|map| map.as_ref().and_then(Texture::plain));
        let is_packed = matches!((metallic, roughness), (Some((a, Some(Channel::Blue))), Some((b, Some(Channel::Green)))) if a == b);
        let mut textures = Map::new();
        for (key, map) in material.maps() {
            match key {
                "roughness" if is_packed => None,
                "metallic" if is_packed => textures.insert(
                    "metallicRoughness".to_owned(),
                    self.reference(map, &stem, "metallicRoughness", false).into(),
                ),
                _ => textures.insert(key.to_owned(), self.reference(map, &stem, key, true).into()),
            };
        }

        let intensity = material.emission.max_element().max(1.0);
        let properties = without_defaults([
            ("metallic", number(material.metallic), number(f32::from(material.metallic_map.is_some()))),
            ("roughness", number(material.roughness), json!(1)),
            ("normalScale", number(material.normal_scale), json!(1)),
            ("occlusionStrength", number(material.occlusion_strength), json!(1)),
            ("emissiveIntensity", number(intensity), json!(1)),
        ]);
        let alpha_mode = match material.alpha_mode {
            AlphaMode::Opaque => "opaque",
            AlphaMode::Mask { .. } => "mask",
            AlphaMode::Blend => "blend",
        };
        let pair = |pair: Vec2| json!(pair.to_array().map(number));
        let definition = without_defaults([
            ("name", json!(material.name), Value::Null),
            ("shader", json!(format!("{:?}", material.shading).to_lowercase()), json!("lit")),
            ("tint", color(material.base_color), color(Vec4::ONE)),
            (
                "emissiveColor",
                color((material.emission / intensity).extend(1.0)),
                color(Vec3::splat(material.emission_map.is_some().into()).extend(1.0)),
            ),
            ("textures", textures.into(), json!({})),
            ("properties", properties, json!({})),
            ("alphaMode", json!(alpha_mode), if material.base_color.w < 1.0 { Value::Null } else { json!("opaque") }),
            ("alphaCutoff", number(material.alpha_mode.cutoff().unwrap_or(0.5)), json!(0.5)),
            ("doubleSided", json!(material.double_sided), json!(false)),
            ("uvScale", pair(transform.scale), pair(Vec2::ONE)),
            ("uvOffset", pair(transform.offset), pair(Vec2::ZERO)),
            (
                "toon",
                if material.shading == Shading::Toon { toon::block(&material.toon) } else { json!({}) },
                json!({}),
            ),
        ]);
        Ok(self.add_json("materials/", &stem, "dh-mat", &definition))
    }

    /// The reference to a plain texture, after adding its image and any recipe that its sampler needs.
    fn reference(&mut self, map: &Texture, material: &str, key: &str, with_channel: bool) -> String {
        let (image, channel) = map.plain().expect("only plain textures are written");
        let role: String = key
            .chars()
            .flat_map(|c| [c.is_uppercase().then_some('-'), Some(c.to_ascii_lowercase())])
            .flatten()
            .collect();
        let stem = format!("{material}-{role}");
        if let (false, ImageData::Embedded { bytes, .. }) = (self.images.contains_key(image), &image.data) {
            let path = self.add("textures/", &stem, image_extension(bytes), bytes.clone());
            self.images.insert(image.clone(), path);
        }
        let mut path = self.images[image].clone();
        if let Some((filter, wrap)) = spell(map.sampling.sampler).filter(|_| map.sampling.sampler != Sampler::default())
        {
            let recipe = without_defaults([
                ("source", json!(path), Value::Null),
                ("filter", json!(filter), Value::Null),
                ("wrap", json!(wrap), Value::Null),
                ("mipmaps", json!(map.sampling.sampler.mipmap.is_some()), json!(true)),
            ]);
            path = self.add_json("textures/", &stem, "dh-tex", &recipe);
        }
        channel.filter(|_| with_channel).map(|channel| format!("{path}@{}", channel.letter())).unwrap_or(path)
    }
}

/// The filter and wrap mode that give a sampler, but for whether it has mipmaps.
fn spell(sampler: Sampler) -> Option<(&'static str, &'static str)> {
    let mut pairs = FILTERS.into_iter().flat_map(|filter| WRAPS.map(|wrap| (filter, wrap)));
    let found = pairs.find(|(filter, wrap)| {
        let own = sampler_of(Sampler::default(), Some(filter.0), Some(wrap.0));
        Sampler { mipmap: sampler.mipmap.and(own.mipmap), ..own } == sampler
    });
    found.map(|(filter, wrap)| (filter.1, wrap.1))
}
