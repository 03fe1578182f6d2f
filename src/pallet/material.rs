//! Material definitions into semantic materials.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};

use super::definition::{
    self, Loose, MatcapBlend, MaterialDefinition, Reference, Shader, UNITY_MODES, UnityOverrideDefinition,
};
use super::{Kind, Loader, schema};
use crate::diagnostic::{Code, Diagnostic, Place, Result, suggest};
use crate::scene::{
    AlphaMode, Channel, Material, Property, Sampling, Shading, Shared, Texture, UnityOverride, UvTransform,
};
use crate::source::{File, Json, Located};

impl Loader<'_> {
    /// The material that `path` names, or flat grey if that cannot be read.
    pub(super) fn material(&mut self, path: &Reference) -> Shared<Material> {
        let material = self.resolve_kind(path, Kind::Material).and_then(|file| self.read_material(&file));
        self.diagnostics.ok(material).unwrap_or_else(|| Shared::new(Material::unreadable(path.value.clone())))
    }

    pub(super) fn read_material(&mut self, file: &File) -> Result<Shared<Material>> {
        if !self.materials.contains_key(file) {
            let json = self.inherited(file, Kind::Material)?;
            let definition = json.read(self.diagnostics)?;
            let material = Material { unity: self.unity_override(file), ..self.interpret(definition, &json, file) };
            self.materials.insert(file.clone(), Shared::new(material));
        }
        Ok(self.materials[file].clone())
    }

    fn interpret(&mut self, definition: MaterialDefinition, json: &Json, file: &File) -> Material {
        let default = Material::default();
        let shading = shading(&definition);
        let (textures, properties) =
            (definition.textures.unwrap_or_default(), definition.properties.unwrap_or_default());
        let [scale, offset] = [(definition.uv_scale, Vec2::ONE), (definition.uv_offset, Vec2::ZERO)]
            .map(|(own, or)| own.map_or(or, Vec2::from));
        let transform = UvTransform { scale, rotation_rad: 0.0, offset };

        let [metallic, roughness, smoothness, occlusion_strength] =
            [properties.metallic, properties.roughness, properties.smoothness, properties.occlusion_strength]
                .map(|n| self.clamped(n, 0.0..=1.0));
        let (intensity, ior) =
            (self.clamped(properties.emissive_intensity, 0.0..=1e6), self.clamped(properties.ior, 1.0..=10.0));
        let cutoff = self.clamped(definition.alpha_cutoff, 0.0..=1.0);
        let smoothness = smoothness.map(|smoothness| 1.0 - smoothness);
        let roughness = if is_later(json, "properties", "smoothness", "roughness") {
            smoothness.or(roughness)
        } else {
            roughness.or(smoothness)
        };

        let mut texture = |reference: &Option<Reference>| {
            let texture = self.texture(reference.as_ref()?);
            Some(Texture { sampling: Sampling { transform, ..texture.sampling }, ..texture })
        };
        // A map of its own wins over the packed one, unless the packed one comes from further down the inheritance.
        let packed = texture(&textures.metallic_roughness);
        let mut scalar_map = |own: &Option<Reference>, key, channel| {
            let is_other_file = |a: &Reference| own.as_ref().is_some_and(|b| a.place.file.name != b.place.file.name);
            let is_replaced = textures.metallic_roughness.as_ref().is_some_and(is_other_file)
                && is_later(json, "textures", "metallicRoughness", key);
            let own = if is_replaced { None } else { texture(own) };
            own.map(|map| map.only(Channel::Red)).or_else(|| packed.as_ref().map(|map| map.only(channel)))
        };
        let metallic_map = scalar_map(&textures.metallic, "metallic", Channel::Blue);
        let roughness_map = scalar_map(&textures.roughness, "roughness", Channel::Green);
        let glow = if textures.emissive.is_some() { Vec3::ONE } else { Vec3::ZERO };
        let base_color = definition.tint.map_or(Vec4::ONE, |tint| tint.linear);
        let toon_maps = [
            &textures.shade,
            &textures.shading_shift,
            &textures.rim,
            &textures.outline_width,
            &textures.uv_animation_mask,
        ];
        let toon_maps = toon_maps.map(&mut texture);
        let material = Material {
            name: definition.name.unwrap_or_else(|| file.stem().to_owned()),
            shading,
            base_color,
            base_color_map: texture(&textures.base_color),
            base_uv_transform: transform,
            metallic: metallic.unwrap_or(f32::from(metallic_map.is_some())),
            metallic_map,
            roughness: roughness.unwrap_or(default.roughness),
            roughness_map,
            normal_map: texture(&textures.normal),
            normal_scale: properties.normal_scale.unwrap_or(default.normal_scale),
            occlusion_map: texture(&textures.occlusion),
            occlusion_strength: occlusion_strength.unwrap_or(default.occlusion_strength),
            emission: definition.emissive_color.map_or(glow, |color| color.linear.truncate())
                * intensity.unwrap_or(1.0),
            emission_map: texture(&textures.emissive),
            alpha_mode: match definition.alpha_mode {
                Some(definition::AlphaMode::Opaque) => AlphaMode::Opaque,
                Some(definition::AlphaMode::Mask) => AlphaMode::Mask { cutoff: cutoff.unwrap_or(0.5) },
                Some(definition::AlphaMode::Blend) => AlphaMode::Blend,
                None if base_color.w < 1.0 => AlphaMode::Blend,
                None => AlphaMode::Opaque,
            },
            double_sided: definition.double_sided.unwrap_or(default.double_sided),
            ior: ior.unwrap_or(default.ior),
            height_map: texture(&textures.height),
            parallax: properties.parallax.unwrap_or(default.parallax),
            detail_color_map: texture(&textures.detail_color),
            detail_normal_map: texture(&textures.detail_normal),
            detail_mask_map: texture(&textures.detail_mask),
            detail_uv_scale: definition.detail_uv_scale.map_or(default.detail_uv_scale, Vec2::from),
            matcap: texture(&textures.matcap),
            matcap_mask_map: texture(&textures.matcap_mask),
            matcap_multiplies: definition.matcap_blend == Some(MatcapBlend::Multiply),
            water: self.water(definition.water.unwrap_or_default()),
            file: Some(file.to_string()),
            origins: origins(json),
            ..default
        };
        if shading != Shading::Toon {
            return material;
        }
        Material { toon: self.toon(definition.toon.unwrap_or_default(), toon_maps, &material), ..material }
    }

    pub(super) fn clamped(&mut self, number: Option<Located<f32>>, range: RangeInclusive<f32>) -> Option<f32> {
        let Located { value, place } = number?;
        let clamped = value.clamp(*range.start(), *range.end());
        if clamped != value {
            let remedy = format!("give a number from {} to {}", range.start(), range.end());
            self.diagnostics.push(
                Diagnostic::warning(Code::BadValue, format!("{value} is out of range, so {clamped} is used"), remedy)
                    .at(&place),
            );
        }
        Some(clamped)
    }

    fn override_file(&mut self, material: &File) -> Option<Json> {
        let path = material.path().rsplit_once('.').map_or(material.path(), |(path, _)| path);
        let file = self.companion(material, &format!("platforms/unity/{path}.jsonc"))?;
        let json = self.diagnostics.ok(file.read_json())?;
        if self.is_thorough {
            self.diagnostics.extend(schema::own_keys(&json, &schema::schema_of::<UnityOverrideDefinition>()));
        }
        Some(json)
    }

    /// The workspace's override, then those of the material's ancestors, then its own.
    fn unity_override(&mut self, material: &File) -> UnityOverride {
        let own: Vec<_> = self.ancestry(material).iter().rev().filter_map(|file| self.override_file(file)).collect();
        let layers = self.workspace.platform("unity").cloned().into_iter().chain(own);
        let merged = layers.reduce(|mut lower, upper| {
            lower.merge(upper, &[]);
            lower
        });
        let definition = merged.map(|json| json.read::<UnityOverrideDefinition>(self.diagnostics));
        let definition = definition.and_then(|definition| self.diagnostics.ok(definition)).unwrap_or_default();
        let mut properties = BTreeMap::new();
        for (name, written) in definition.properties.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            let value = self.property(&name, &written).map_err(|error| error.at(&written.place));
            properties.extend(self.diagnostics.ok(value).map(|value| (name, (value, written.place))));
        }
        UnityOverride { shader: definition.shader.map(|Located { value, place }| (value, place)), properties }
    }

    fn property(&mut self, name: &str, Located { value, place }: &Located<Loose>) -> Result<Property> {
        match (value, value.vector()) {
            (Loose::Text(mode), _) if name == "_Mode" => {
                match UNITY_MODES.iter().position(|known| known.eq_ignore_ascii_case(mode)) {
                    Some(number) => Ok(Property::Number(number as f32)),
                    None => Err(Diagnostic::error(
                        Code::BadValue,
                        format!("`{mode}` is not a mode"),
                        suggest(mode, UNITY_MODES),
                    )),
                }
            }
            (_, Some(vector)) => Ok(Property::Vector(vector)),
            (Loose::Number(number), _) => Ok(Property::Number(*number)),
            (Loose::Switch(is_on), _) => Ok(Property::Number(f32::from(*is_on))),
            (Loose::Text(path), _) => {
                Ok(Property::Texture(Box::new(self.texture(&Located { value: path.clone(), place: place.clone() }))))
            }
            (Loose::List(_), _) => Err(Diagnostic::error(
                Code::BadValue,
                "a colour or a vector has three or four numbers",
                "correct this value",
            )),
        }
    }
}

fn shading(definition: &MaterialDefinition) -> Shading {
    match definition.shader.as_ref().map(|shader| shader.value) {
        _ if definition.water.is_some() => Shading::Water,
        Some(Shader::Water) => Shading::Water,
        None if definition.toon.is_some() => Shading::Toon,
        Some(Shader::Toon) => Shading::Toon,
        Some(Shader::Unlit) => Shading::Unlit,
        Some(Shader::Glass) => Shading::Glass,
        None | Some(Shader::Lit) => Shading::Lit,
    }
}

/// Whether `key` of a block was written after `other`, or further down the inheritance.
fn is_later(json: &Json, block: &str, key: &str, other: &str) -> bool {
    let position = |key: &str| json.get(block)?.members().iter().position(|member| member.key == key);
    position(key) > position(other)
}

fn origins(json: &Json) -> BTreeMap<String, Place> {
    let mut origins = BTreeMap::new();
    for member in json.members() {
        match member.value.members() {
            [] => _ = origins.insert(member.key.clone(), member.key_place.clone()),
            inner => origins
                .extend(inner.iter().map(|inner| (format!("{}.{}", member.key, inner.key), inner.key_place.clone()))),
        }
    }
    origins
}
