//! A texture as `importTexture2DRawData` and its `StaticTexture2D`.

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Component, Planner, Upload};
use crate::diagnostic::Diagnostics;
use crate::resonite::member::{choice, reference, switch, typed};
use crate::scene::{Filter, ImageData, Lane, Texture};
use crate::texels::{Encoding, Recipe, bake_alone};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Color,
    Normal,
    Mask,
}

pub struct RawTexture {
    texture: Texture,
    role: Role,
    most_side: u32,
}

impl RawTexture {
    fn profile(&self) -> &'static str {
        if self.role == Role::Color { "sRGB" } else { "Linear" }
    }

    /// Its size is not known until it is decoded.
    pub fn description(&self) -> Value {
        json!({ "$type": "importTexture2DRawData", "colorProfile": self.profile(), "source": self.texture.to_string(), "maxSize": self.most_side })
    }

    /// Of the images as they are stored, so that one that is in the world already is never decoded.
    fn hash(&self) -> u64 {
        let of_lane = |Lane { source, scale, offset, resize }: &Lane| {
            let source = source.as_ref().map(|(image, channel)| match &image.data {
                ImageData::Embedded { bytes, .. } => (Some(xxh3_64(bytes)), *channel),
                ImageData::File(file) => (file.read().ok().map(|own| xxh3_64(&own)), *channel),
                ImageData::Unavailable(_) => (None, *channel),
            });
            format!("{source:?} {scale} {offset} {resize:?}")
        };
        xxh3_64(
            json!([self.texture.lanes.each_ref().map(of_lane), self.profile(), self.most_side]).to_string().as_bytes(),
        )
    }

    pub fn encode(&self, faults: &mut Diagnostics) -> (Value, Vec<u8>) {
        let encoding = if self.role == Role::Color { Encoding::Srgb } else { Encoding::Linear };
        let stand_in = if self.role == Role::Normal { [128, 128, 255, 255] } else { [255; 4] };
        let (mut level, own_faults) =
            bake_alone(&Recipe { lanes: self.texture.lanes.to_vec(), encoding, stand_in, has_mipmaps: false });
        faults.extend(own_faults.iter().cloned());
        // Halving averages in linear light, so it goes as far as it can.
        while let Some(half) = (level.size[0].max(level.size[1]) / 2 >= self.most_side).then(|| level.halved()) {
            level = half;
        }
        let shrink = (f64::from(self.most_side) / f64::from(level.size[0].max(level.size[1]))).min(1.0);
        let [width, height] = level.size.map(|side| ((f64::from(side) * shrink).round() as u32).max(1));
        let whole = RgbaImage::from_raw(level.size[0], level.size[1], level.bytes).unwrap_or_default();
        let image = if shrink < 1.0 { resize(&whole, width, height, FilterType::Triangle) } else { whole };
        (
            json!({ "$type": "importTexture2DRawData", "width": width, "height": height, "colorProfile": self.profile() }),
            image.into_raw(),
        )
    }
}

impl Planner<'_> {
    /// A reference to its provider. One to nothing clears whatever an earlier push put there.
    pub(super) fn texture_or_none(&mut self, texture: Option<&Texture>, role: Role) -> Value {
        let Some(texture) = texture else { return reference(Value::Null) };
        let sampler = texture.sampling.sampler;
        let raw = RawTexture { texture: texture.clone(), role, most_side: self.settings.max_texture_size.get() };
        let [wrap_u, wrap_v] = sampler.wrap.map(|own| choice(&format!("{own:?}")));
        let members = [
            ("IsNormalMap", switch(role == Role::Normal)),
            ("WrapModeU", wrap_u),
            ("WrapModeV", wrap_v),
            ("FilterMode", typed("enum?", (sampler.magnify == Filter::Nearest).then_some("Point"))),
            ("PreferredProfile", typed("enum?", raw.profile())),
        ];
        let (name, hash) = (texture.lanes.iter().find_map(Lane::image).map_or("Texture", |own| &own.name), raw.hash());
        reference(self.add_asset(name, Component::new("StaticTexture2D", members), Upload::Texture(raw), hash))
    }
}
