use glam::{Vec3, Vec4};

use super::{Texture, UvTransform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    Lit,
    Unlit,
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
        }
    }
}

impl Material {
    /// What is drawn in place of a material that cannot be read: flat grey.
    pub fn unreadable(name: String) -> Self {
        Self { name, base_color: Vec4::new(0.214, 0.214, 0.214, 1.0), ..Self::default() }
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        let Self { base_color_map, metallic_map, roughness_map, normal_map, occlusion_map, emission_map, .. } = self;
        [base_color_map, metallic_map, roughness_map, normal_map, occlusion_map, emission_map].into_iter().flatten()
    }
}
