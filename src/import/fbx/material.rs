//! FBX materials, through ufbx's reading of each exporter's as a PBR one, and their textures.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::vector;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::import::Context;
use crate::scene::{
    AlphaMode, Channel, Image, ImageData, Lane, Material, Sampler, Sampling, Shared, Texture, UvTransform, Wrap,
};
use crate::source::File;

pub fn read_materials(fbx: &ufbx::Scene, model: &File, context: &Context) -> Vec<Shared<Material>> {
    let mut reader = Reader { model, context, images: HashMap::new() };
    fbx.materials.iter().map(|material| Shared::new(reader.material(material))).collect()
}

struct Reader<'a> {
    model: &'a File,
    context: &'a Context,
    /// By the path that the FBX stores.
    images: HashMap<String, Shared<Image>>,
}

impl Reader<'_> {
    fn material(&mut self, source: &ufbx::Material) -> Material {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let number = |map: &ufbx::MaterialMap, default: f32| {
            Some(map.value_vec4.x as f32).filter(|x| map.has_value && x.is_finite()).unwrap_or(default)
        };
        let color = |map: &ufbx::MaterialMap, default| {
            let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
            if map.has_value { vector(ufbx::Vec3 { x, y, z }).max(Vec3::ZERO) } else { default }
        };
        let mut base_color_map = self.texture(&pbr.base_color);
        let emission_map = self.texture(&pbr.emission_color);
        let metallic_map = self.texture(&pbr.metalness).map(|map| map.only(Channel::Red));
        let glossiness_map = self
            .texture(&pbr.glossiness)
            .map(|map| Texture { lanes: map.only(Channel::Red).lanes.map(Lane::inverted), ..map });
        let roughness_map = self.texture(&pbr.roughness).map(|map| map.only(Channel::Red)).or(glossiness_map);

        // A texture stands in for its value; it does not multiply it.
        let opacity_map = [&pbr.opacity, &fbx.transparency_factor, &fbx.transparency_color]
            .into_iter()
            .find_map(|map| self.texture(map));
        let opacity = if opacity_map.is_some() { 1.0 } else { opacity(source) };
        let tint = if base_color_map.is_some() { Vec3::ONE } else { color(&pbr.base_color, Vec3::splat(0.8)) };
        let blends = opacity < 1.0 || opacity_map.is_some();
        if let Some(mask) =
            opacity_map.filter(|mask| base_color_map.as_ref().is_none_or(|base| base.lanes != mask.lanes))
        {
            let white = Texture { lanes: [1.0; 4].map(Lane::constant), sampling: mask.sampling };
            base_color_map.get_or_insert(white).lanes[3] = mask.lane(Channel::Red);
        }
        let glow = if emission_map.is_some() { Vec3::ONE } else { color(&pbr.emission_color, Vec3::ZERO) };
        Material {
            name: source.element.name.to_string(),
            base_color: tint.extend(opacity),
            base_uv_transform: base_color_map.as_ref().map_or(UvTransform::IDENTITY, |map| map.sampling.transform),
            base_color_map,
            metallic: if metallic_map.is_some() { 1.0 } else { number(&pbr.metalness, 0.0).clamp(0.0, 1.0) },
            metallic_map,
            roughness: if roughness_map.is_some() { 1.0 } else { number(&pbr.roughness, 1.0).clamp(0.0, 1.0) },
            roughness_map,
            normal_map: self.texture(&pbr.normal_map),
            occlusion_map: self.texture(&pbr.ambient_occlusion).map(|map| map.only(Channel::Red)),
            emission: glow * number(&pbr.emission_factor, 1.0).max(0.0),
            emission_map,
            alpha_mode: if blends { AlphaMode::Blend } else { AlphaMode::Opaque },
            // FBX does not say, and Blender shows both sides.
            double_sided: true,
            file: Some(self.model.to_string()),
            ..Material::default()
        }
    }

    fn texture(&mut self, map: &ufbx::MaterialMap) -> Option<Texture> {
        let source = map.texture.as_ref()?.file_textures.first()?;
        let stored = [&source.relative_filename, &source.absolute_filename, &source.filename]
            .into_iter()
            .find(|path| !path.is_empty());
        let stored = stored.map_or(&*source.element.name, |path| path);
        if !self.images.contains_key(stored) {
            self.images.insert(stored.to_owned(), self.image(source, stored));
        }
        let wrap = [source.wrap_u, source.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        // FBX counts V up the image.
        let [scale, offset] =
            [source.uv_transform.scale, source.uv_transform.translation].map(|v| vector(v).truncate());
        let transform = UvTransform { scale, rotation_rad: 0.0, offset: Vec2::new(offset.x, 1.0 - scale.y - offset.y) };
        Some(Texture::of(
            &self.images[stored],
            Sampling { uv_set: 0, transform, sampler: Sampler { wrap, ..Sampler::default() } },
        ))
    }

    fn image(&self, source: &ufbx::Texture, stored: &str) -> Shared<Image> {
        let name = stored.rsplit(['/', '\\']).next().unwrap_or(stored);
        let data = if source.content.is_empty() {
            match self.find(stored, name) {
                Ok(file) => return self.context.image(file),
                Err(error) => ImageData::Unavailable(error.in_file(self.model)),
            }
        } else {
            ImageData::Embedded { bytes: source.content.to_vec().into(), model: self.model.clone() }
        };
        Shared::new(Image { name: name.to_owned(), data })
    }

    /// The stored path is usually one from the author's machine, so the file is also sought by its name alone.
    fn find(&self, stored: &str, name: &str) -> Result<File> {
        if let Ok(file) = self.model.sibling(stored) {
            return Ok(file);
        }
        let source = self.model.source();
        let wanted = stored.replace('\\', "/").to_lowercase();
        let shared_ending = |file: &File| {
            file.path().to_lowercase().rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let mut found = source.files_named(name);
        found.sort_by_key(|file| std::cmp::Reverse(shared_ending(file)));
        let (message, remedy) = match &found[..] {
            [] => (
                format!("texture `{name}` does not exist in {source} (the FBX has `{stored}`)"),
                "put the file there, in any folder",
            ),
            [first, second, ..] if shared_ending(first) == shared_ending(second) => match self.model.sibling(name) {
                Ok(beside) => return Ok(beside),
                Err(_) => (
                    format!("texture `{name}` could be {first} or {second}"),
                    "rename one, or put the right one beside the model",
                ),
            },
            [file, ..] => return Ok(file.clone()),
        };
        Err(Diagnostic::error(Code::MissingFile, message, remedy))
    }
}

/// Exporters disagree on what transparency means; `Opacity`, where it is written, is the one that they all get right.
fn opacity(source: &ufbx::Material) -> f32 {
    let written = source.element.props.find_prop("Opacity").map(|prop| prop.value_vec4.x);
    let (factor, color) = (&source.fbx.transparency_factor, &source.fbx.transparency_color);
    let transparency = factor.value_vec4.x * if color.has_value { color.value_vec4.x } else { 1.0 };
    let opacity = source
        .pbr
        .opacity
        .has_value
        .then_some(source.pbr.opacity.value_vec4.x)
        .or(written)
        .unwrap_or(1.0 - transparency);
    // Nobody exports an invisible material on purpose.
    if opacity > 0.0 { opacity.min(1.0) as f32 } else { 1.0 }
}
