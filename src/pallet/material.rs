//! Material definitions into semantic materials.

use glam::{Vec2, Vec3, Vec4};

use super::Loader;
use super::definition::{self, MaterialDefinition, Properties, Reference, Shader};
use crate::diagnostic::Result;
use crate::scene::{
    self, AlphaMode, Channel, Image, ImageData, Material, Mesh, Node, Part, Sampling, Scene, Shading, Shared, Texture,
    UvTransform,
};
use crate::source::{File, Located};

impl Loader<'_> {
    /// A ball of the material, one metre across.
    pub(super) fn material_preview(&mut self, file: &File) -> Result<Scene> {
        let part = Part { geometry: Shared::new(scene::sphere(0.5, 48)), material: self.read_material(file)? };
        let mesh = Mesh { parts: vec![part], ..Mesh::default() };
        Ok(Scene { nodes: vec![Node { name: "Preview".to_owned(), mesh: Some(mesh), ..Node::default() }] })
    }

    /// The material that `path` names, or flat grey if that cannot be read.
    pub(super) fn material(&mut self, path: &Reference) -> Shared<Material> {
        let material = self.resolve(path).and_then(|file| self.read_material(&file));
        self.diagnostics.ok(material).unwrap_or_else(|| Shared::new(Material::unreadable(path.value.clone())))
    }

    fn read_material(&mut self, file: &File) -> Result<Shared<Material>> {
        if let Some(material) = self.materials.get(file.path()) {
            return Ok(material.clone());
        }
        let definition = file.read_json()?.read(self.diagnostics)?;
        let material = Shared::new(self.interpret(definition, file));
        self.files.push(file.clone());
        self.materials.insert(file.path().to_owned(), material.clone());
        Ok(material)
    }

    fn interpret(&mut self, definition: MaterialDefinition, file: &File) -> Material {
        self.refuse("inherits", definition.inherits.as_ref());
        self.refuse("water", definition.water.as_ref());
        let MaterialDefinition { textures, properties, .. } = &definition;
        let scale = definition.uv_scale.map_or(Vec2::ONE, Vec2::from);
        let transform = UvTransform { scale, rotation_rad: 0.0, offset: definition.uv_offset.into() };
        let mut texture = |reference: &Option<Reference>| Some(self.texture(reference.as_ref()?, transform));

        let packed = texture(&textures.metallic_roughness);
        let unpacked = |channel| packed.clone().map(|map| Texture { channel: map.channel.or(Some(channel)), ..map });
        let metallic_map = texture(&textures.metallic).or_else(|| unpacked(Channel::Blue));
        let emission_map = texture(&textures.emissive);
        let glow = if emission_map.is_some() { Vec3::ONE } else { Vec3::ZERO };
        let glow = definition.emissive_color.map_or(glow, |color| color.0.truncate());
        let base_color = definition.tint.map_or(Vec4::ONE, |tint| tint.0);
        Material {
            name: definition.name.clone().unwrap_or_else(|| file.stem().to_owned()),
            shading: match definition.shader {
                None | Some(Shader::Lit) => Shading::Lit,
                Some(Shader::Unlit) => Shading::Unlit,
            },
            base_color,
            base_color_map: texture(&textures.base_color),
            base_uv_transform: transform,
            metallic: properties.metallic.unwrap_or(if metallic_map.is_some() { 1.0 } else { 0.0 }).clamp(0.0, 1.0),
            metallic_map,
            roughness: roughness(properties).clamp(0.0, 1.0),
            roughness_map: texture(&textures.roughness).or_else(|| unpacked(Channel::Green)),
            normal_map: texture(&textures.normal),
            normal_scale: properties.normal_scale.unwrap_or(1.0),
            occlusion_map: texture(&textures.occlusion),
            occlusion_strength: properties.occlusion_strength.unwrap_or(1.0).clamp(0.0, 1.0),
            emission: glow * properties.emissive_intensity.unwrap_or(1.0).max(0.0),
            emission_map,
            alpha_mode: match definition.alpha_mode {
                Some(definition::AlphaMode::Opaque) => AlphaMode::Opaque,
                Some(definition::AlphaMode::Mask) => AlphaMode::Mask { cutoff: definition.alpha_cutoff.unwrap_or(0.5) },
                Some(definition::AlphaMode::Blend) => AlphaMode::Blend,
                None if base_color.w < 1.0 => AlphaMode::Blend,
                None => AlphaMode::Opaque,
            },
            double_sided: definition.double_sided,
        }
    }

    fn texture(&mut self, reference: &Reference, transform: UvTransform) -> Texture {
        let (path, channel) = split_channel(&reference.value);
        let image = match self.resolve(&Located { value: path.to_owned(), place: reference.place.clone() }) {
            Ok(file) => {
                let name = file.path().to_owned();
                let known = self.images.entry(name.clone());
                known.or_insert_with(|| Shared::new(Image { name, data: ImageData::File(file) })).clone()
            }
            Err(reason) => Shared::new(Image { name: path.to_owned(), data: ImageData::Unavailable(reason) }),
        };
        Texture { image, channel, sampling: Sampling { transform, ..Sampling::default() } }
    }
}

/// Roughness and smoothness are one value; the one written last wins.
fn roughness(properties: &Properties) -> f32 {
    let written = |number: &Located<f32>| (number.place.line, number.place.column);
    match (&properties.roughness, &properties.smoothness) {
        (Some(rough), Some(smooth)) if written(rough) > written(smooth) => rough.value,
        (_, Some(smooth)) => 1.0 - smooth.value,
        (Some(rough), None) => rough.value,
        (None, None) => 1.0,
    }
}

/// Splits `mask.png@g` into the path and the channel.
fn split_channel(reference: &str) -> (&str, Option<Channel>) {
    let split = reference.rsplit_once('@').and_then(|(path, suffix)| {
        let channel =
            Channel::ALL.into_iter().find(|channel| suffix.eq_ignore_ascii_case(&channel.letter().to_string()))?;
        Some((path, Some(channel)))
    });
    split.unwrap_or((reference, None))
}
