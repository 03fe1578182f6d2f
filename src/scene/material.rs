use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::{Finish, Texture, Toon, UvTransform, Water};
use crate::diagnostic::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    Lit,
    Unlit,
    /// Clear and refracting, coloured by the base colour.
    Glass,
    /// MToon.
    Toon,
    Water,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// Alpha below the cutoff is cut away.
    Mask {
        cutoff: f32,
    },
    Blend,
}

impl AlphaMode {
    pub fn cutoff(self) -> Option<f32> {
        if let Self::Mask { cutoff } = self { Some(cutoff) } else { None }
    }
}

/// A semantic material: what the author meant, before any pipeline has its say. Colours are linear, and each factor
/// multiplies its map. The default is a white, fully rough dielectric.
#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// Default: lit.
    pub shading: Shading,
    /// Default: opaque white.
    pub base_color: Vec4,
    pub base_color_map: Option<Texture>,
    /// The transform of the base map, kept even where there is none: Unity applies it to every map.
    pub base_uv_transform: UvTransform,
    /// Default: 0.
    pub metallic: f32,
    pub metallic_map: Option<Texture>,
    /// Perceptual roughness. Default: 1.
    pub roughness: f32,
    /// Sampled wherever `metallic_map` is, when there are both.
    pub roughness_map: Option<Texture>,
    /// Tangent space, green up.
    pub normal_map: Option<Texture>,
    /// Default: 1.
    pub normal_scale: f32,
    pub occlusion_map: Option<Texture>,
    /// Default: 1.
    pub occlusion_strength: f32,
    /// Default: black.
    pub emission: Vec3,
    pub emission_map: Option<Texture>,
    /// Default: opaque.
    pub alpha_mode: AlphaMode,
    /// Default: false.
    pub double_sided: bool,
    /// The index of refraction of glass and of what `finish` transmits. Default: 1.5.
    pub ior: f32,
    pub height_map: Option<Texture>,
    /// How far the height map shifts the other maps, in UVs. Default: 0.02.
    pub parallax: f32,
    /// Multiplies the base colour; sRGB 0.5 changes nothing.
    pub detail_color_map: Option<Texture>,
    pub detail_normal_map: Option<Texture>,
    pub detail_mask_map: Option<Texture>,
    /// How often the detail maps repeat within the base map. Default: 1.
    pub detail_uv_scale: Vec2,
    /// A picture of a lit ball, looked up by the normal as the camera sees it.
    pub matcap: Option<Texture>,
    pub matcap_mask_map: Option<Texture>,
    /// Default: false, which adds it.
    pub matcap_multiplies: bool,
    /// Read only under [`Shading::Lit`].
    pub finish: Finish,
    /// Read only under [`Shading::Toon`].
    pub toon: Toon,
    /// Read only under [`Shading::Water`].
    pub water: Water,
    pub unity: UnityOverride,
    /// The file that defines the material.
    pub file: Option<String>,
    /// Where each key of its definition was set, such as `properties.metallic`.
    pub origins: BTreeMap<String, Place>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: "default".to_owned(),
            shading: Shading::Lit,
            base_color: Vec4::ONE,
            base_color_map: None,
            base_uv_transform: UvTransform::IDENTITY,
            metallic: 0.0,
            metallic_map: None,
            roughness: 1.0,
            roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emission: Vec3::ZERO,
            emission_map: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            ior: 1.5,
            height_map: None,
            parallax: 0.02,
            detail_color_map: None,
            detail_normal_map: None,
            detail_mask_map: None,
            detail_uv_scale: Vec2::ONE,
            matcap: None,
            matcap_mask_map: None,
            matcap_multiplies: false,
            finish: Finish::default(),
            toon: Toon::default(),
            water: Water::default(),
            unity: UnityOverride::default(),
            file: None,
            origins: BTreeMap::new(),
        }
    }
}

macro_rules! maps {
    ($material:ident, $borrow:ident) => {
        [
            ("baseColor", $material.base_color_map.$borrow()),
            ("metallic", $material.metallic_map.$borrow()),
            ("roughness", $material.roughness_map.$borrow()),
            ("normal", $material.normal_map.$borrow()),
            ("occlusion", $material.occlusion_map.$borrow()),
            ("emissive", $material.emission_map.$borrow()),
            ("height", $material.height_map.$borrow()),
            ("detailColor", $material.detail_color_map.$borrow()),
            ("detailNormal", $material.detail_normal_map.$borrow()),
            ("detailMask", $material.detail_mask_map.$borrow()),
            ("matcap", $material.matcap.$borrow()),
            ("matcapMask", $material.matcap_mask_map.$borrow()),
            ("shade", $material.toon.shade_map.$borrow()),
            ("shadingShift", $material.toon.shading_shift_map.$borrow()),
            ("rim", $material.toon.rim_map.$borrow()),
            ("outlineWidth", $material.toon.outline_width_map.$borrow()),
            ("uvAnimationMask", $material.toon.uv_animation_mask.$borrow()),
            ("specular", $material.finish.specular_map.$borrow()),
            ("transmission", $material.finish.transmission_map.$borrow()),
            ("clearcoat", $material.finish.coat_map.$borrow()),
            ("clearcoatNormal", $material.finish.coat_normal_map.$borrow()),
            ("sheen", $material.finish.sheen_map.$borrow()),
        ]
    };
}

impl Material {
    /// What is drawn in place of a material that cannot be read: flat grey.
    pub fn unreadable(name: String) -> Self {
        Self { name, base_color: Vec4::new(0.214, 0.214, 0.214, 1.0), ..Self::default() }
    }

    /// Whether it looks different from one moment to the next.
    pub fn moves(&self) -> bool {
        self.toon.moves() || self.shading == Shading::Water && self.water.moves()
    }

    /// Whether the `gltf` profile shows the scene through it.
    pub fn refracts(&self) -> bool {
        self.shading == Shading::Glass || self.shading == Shading::Lit && self.finish.transmission > 0.0
    }

    /// Each map, by its key under `textures` in a definition.
    pub fn maps(&self) -> impl Iterator<Item = (&'static str, &Texture)> {
        maps!(self, as_ref).into_iter().filter_map(|(key, map)| Some((key, map?)))
    }

    pub fn maps_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut Texture)> {
        maps!(self, as_mut).into_iter().filter_map(|(key, map)| Some((key, map?)))
    }

    /// The maps, and the textures of the Unity override.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.maps().map(|(_, map)| map).chain(self.unity.properties.values().filter_map(|(value, _)| value.texture()))
    }

    /// The UV set whose tangents the material needs, if it needs any.
    pub fn tangent_uv_set(&self) -> Option<usize> {
        let shows_normals = self.shading != Shading::Unlit || self.matcap.is_some() || self.unity.shader.is_some();
        let bumps = [&self.normal_map, &self.detail_normal_map, &self.finish.coat_normal_map];
        let bumps = bumps.into_iter().flatten().filter(|_| shows_normals);
        let own = bumps.chain(&self.height_map);
        let overriding = self.unity.properties.values().filter_map(|(value, _)| value.texture());
        own.chain(overriding).next().map(|map| map.sampling.uv_set)
    }

    /// Places a message about the material at the first of `keys` that its definition sets.
    pub fn locate(&self, diagnostic: Diagnostic, keys: &[&str]) -> Diagnostic {
        match (keys.iter().find_map(|key| self.origins.get(*key)), &self.file) {
            (Some(place), _) => diagnostic.at(place),
            (None, Some(file)) => diagnostic.in_file(file),
            (None, None) => diagnostic,
        }
    }
}

/// What a pallet sets on the Unity material directly.
#[derive(Clone, Debug, Default)]
pub struct UnityOverride {
    pub shader: Option<(String, Place)>,
    pub properties: BTreeMap<String, (Property, Place)>,
}

/// The value of a shader property.
#[derive(Clone, Debug)]
pub enum Property {
    Number(f32),
    /// A colour, in the encoding that the shader declares for it, or a scale and offset.
    Vector(Vec4),
    Texture(Box<Texture>),
}

impl Property {
    pub fn texture(&self) -> Option<&Texture> {
        if let Self::Texture(texture) = self { Some(texture) } else { None }
    }
}
