//! The three looks of water: the medium itself, a game's stylised template, and the pipeline's Lit.

use clap::ValueEnum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::surface::TRANSPARENT_QUEUE;
use super::unity_names::encode;
use super::{Profile, PropertyTable};
use crate::scene::{AlphaMode, Material, Shading, Water};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WaterLook {
    /// medium in the gltf profile, and lit in a Unity one
    #[default]
    Auto,
    /// A body that absorbs, scatters, refracts and reflects
    Medium,
    /// A game's own stylised water, with the values that DigitalHeaven gives it
    Template,
    /// The pipeline's transparent Lit, which has no depth
    Lit,
}

impl Profile {
    /// The look that a material has here, which is never `Auto`. `None` if it is not water, or names a Unity shader.
    pub fn water_look(self, material: &Material, wanted: WaterLook) -> Option<WaterLook> {
        let is_unity = self.pipeline().is_some();
        (material.shading == Shading::Water && !(is_unity && material.unity.shader.is_some())).then_some(match wanted {
            WaterLook::Auto if is_unity => WaterLook::Lit,
            WaterLook::Auto => WaterLook::Medium,
            chosen => chosen,
        })
    }

    /// As [`Self::properties`], with water in the look that was asked for.
    pub fn properties_with(self, material: &Material, water: WaterLook) -> PropertyTable {
        match self.water_look(material, water) {
            None => self.table(material),
            Some(WaterLook::Lit) => self.table(&as_lit(material)),
            Some(WaterLook::Template) => template(material, self),
            Some(WaterLook::Auto | WaterLook::Medium) => medium(&material.water),
        }
    }
}

/// DigitalHeaven's fallback: the medium as it looks through two metres.
pub fn as_lit(material: &Material) -> Material {
    let (water, opacity) = (&material.water, material.water.opacity(2.0));
    Material {
        name: material.name.clone(),
        base_color: water.hue.lerp(water.deep(), opacity).extend(opacity),
        roughness: 0.05,
        alpha_mode: AlphaMode::Blend,
        double_sided: material.double_sided,
        unity: material.unity.clone(),
        ..Material::default()
    }
}

/// Under the names that Stylized Water 2 gives them.
fn template(material: &Material, profile: Profile) -> PropertyTable {
    let (water, mut table) = (&material.water, PropertyTable::new("Stylized Water"));
    table.queue = TRANSPARENT_QUEUE;
    for (name, color, alpha) in [
        ("_BaseColor", water.deep(), 1.0),
        ("_DeepColor", water.deep(), 1.0),
        ("_ShallowColor", water.hue, water.opacity(1.0)),
        ("_FoamColor", water.foam_color, 1.0),
        ("_IntersectionColor", water.foam_color, f32::from(water.foam_width_m > 0.0)),
    ] {
        table.set(name, Vec3::map(color, encode).extend(alpha));
    }
    table.set_numbers([("_DepthVertical", water.visibility_m()), ("_WaveHeight", 0.0)]);
    let overrides = material.unity.properties.iter().filter(|_| profile.pipeline().is_some());
    table.properties.extend(overrides.map(|(name, (value, _))| (name.clone(), value.clone())));
    table
}

/// Under the names that a `.dh-mat` uses, with colours linear, and with what follows from them.
fn medium(water: &Water) -> PropertyTable {
    let mut table = PropertyTable::new("water");
    table.queue = TRANSPARENT_QUEUE;
    for (name, color) in [
        ("water.hue", water.hue),
        ("water.sedimentColor", water.sediment_color),
        ("water.foamColor", water.foam_color),
        ("extinction", water.extinction()),
        ("deep", water.deep()),
    ] {
        table.set(name, color.extend(1.0));
    }
    table.set("water.flow", water.flow.extend(0.0).extend(0.0));
    table.set_numbers([
        ("water.hueDepthMeters", water.hue_depth_m),
        ("water.scatter", water.scatter),
        ("water.foamWidthMeters", water.foam_width_m),
        ("water.waveHeightMeters", water.wave_height_m),
        ("water.waveLengthMeters", water.wave_length_m),
        ("water.chop", water.chop),
        ("water.ior", water.ior),
        ("water.dispersion", water.dispersion),
        ("water.caustics", water.caustics),
        ("water.thinFilmNanometers", water.thin_film_nm),
    ]);
    table
}

/// What the template's shader reads of its table, in linear light.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    pub shallow: glam::Vec4,
    pub deep: glam::Vec4,
    pub shoreline: glam::Vec4,
    pub depth_m: f32,
}

impl Template {
    pub fn of(material: &Material, profile: Profile) -> Self {
        let table = template(material, profile);
        let color = |name| crate::color::map_rgb(table.vector(name).unwrap_or_default(), super::unity_names::decode);
        Self {
            shallow: color("_ShallowColor"),
            deep: color("_BaseColor"),
            shoreline: color("_IntersectionColor"),
            depth_m: table.number("_DepthVertical").unwrap_or(1.0).max(1e-3),
        }
    }
}
