use glam::Vec3;

use super::Texture;

/// What glTF's material extensions add to metal and roughness. Colours are linear, and each factor multiplies its map.
/// The default adds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// What a non-metal reflects head on. Default: 0.04.
    pub reflectance: Vec3,
    /// Scales a non-metal's reflection at every angle. Default: 1.
    pub specular: f32,
    /// `reflectance` in RGB and `specular` in alpha.
    pub specular_map: Option<Texture>,
    /// The material was made with a specular colour in place of metallic, as Unity's specular setup has it.
    pub is_specular_setup: bool,
    /// The share of the diffuse light that passes through instead.
    pub transmission: f32,
    /// In the mesh's units. At 0 it is a thin wall, which bends nothing.
    pub thickness: f32,
    /// `transmission` in red and `thickness` in green.
    pub transmission_map: Option<Texture>,
    /// Beer and Lambert's coefficient, per metre.
    pub absorption: Vec3,
    /// How much of it a clear coat covers.
    pub coat: f32,
    pub coat_roughness: f32,
    /// `coat` in red and `coat_roughness` in green.
    pub coat_map: Option<Texture>,
    pub coat_normal_map: Option<Texture>,
    /// Default: 1.
    pub coat_normal_scale: f32,
    /// The colour of a cloth's fibres. Default: black.
    pub sheen: Vec3,
    pub sheen_roughness: f32,
    /// `sheen` in RGB and `sheen_roughness` in alpha.
    pub sheen_map: Option<Texture>,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            reflectance: Self::PLAIN_REFLECTANCE,
            specular: 1.0,
            specular_map: None,
            is_specular_setup: false,
            transmission: 0.0,
            thickness: 0.0,
            transmission_map: None,
            absorption: Vec3::ZERO,
            coat: 0.0,
            coat_roughness: 0.0,
            coat_map: None,
            coat_normal_map: None,
            coat_normal_scale: 1.0,
            sheen: Vec3::ZERO,
            sheen_roughness: 0.0,
            sheen_map: None,
        }
    }
}

impl Finish {
    const PLAIN_REFLECTANCE: Vec3 = Vec3::splat(0.04);

    /// Whether a non-metal reflects otherwise than with an index of 1.5.
    pub fn has_specular(&self) -> bool {
        let is_plain = self.reflectance.abs_diff_eq(Self::PLAIN_REFLECTANCE, 1e-4) && self.specular == 1.0;
        !is_plain || self.specular_map.is_some() || self.is_specular_setup
    }

    pub fn has_sheen(&self) -> bool {
        self.sheen != Vec3::ZERO
    }

    /// The name of each layer that it adds.
    pub fn layers(&self) -> impl Iterator<Item = &'static str> {
        let layers = [
            ("specular colour", self.has_specular()),
            ("transmission", self.transmission > 0.0),
            ("clear coat", self.coat > 0.0),
            ("sheen", self.has_sheen()),
        ];
        layers.into_iter().filter_map(|(name, is_there)| is_there.then_some(name))
    }
}
