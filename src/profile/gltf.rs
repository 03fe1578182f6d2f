//! The `gltf` profile, which draws the semantic material in full.

use super::surface::{CUTOUT_QUEUE, OPAQUE_QUEUE, TRANSPARENT_QUEUE};
use super::{Blend, Map, PropertyTable, Remap, Surface};
use crate::scene::{AlphaMode, Channel, Material, Shading, Texture};
use crate::texels::{Encoding, Lane};

pub fn surface(material: &Material) -> Surface {
    let mask_map = material.metallic_map.as_ref().or(material.roughness_map.as_ref()).map(|first| {
        Map::data(vec![scalar_lane(&material.metallic_map), scalar_lane(&material.roughness_map)], first.sampling)
    });
    Surface {
        unlit: material.shading == Shading::Unlit,
        base_color: material.base_color,
        base_map: material
            .base_color_map
            .as_ref()
            .map(|map| Map::color(Lane::all_of(map), Encoding::Srgb, map.sampling)),
        uses_vertex_colors: true,
        metallic: Remap::scale(material.metallic),
        // The map holds roughness.
        smoothness: Remap { at_zero: 1.0, at_one: 1.0 - material.roughness },
        mask_map,
        occlusion: Remap::strength(material.occlusion_strength),
        occlusion_map: material
            .occlusion_map
            .as_ref()
            .map(|map| Map::data(vec![Lane::of(map, Channel::Red)], map.sampling)),
        normal_scale: material.normal_scale,
        normal_map: material.normal_map.as_ref().map(|map| Map::normal(Lane::all_of(map), map.sampling)),
        emission: material.emission,
        emission_map: material
            .emission_map
            .as_ref()
            .map(|map| Map::emission(Lane::all_of(map), Encoding::Srgb, map.sampling)),
        cutoff: material.alpha_mode.cutoff(),
        soft_cutout: true,
        blend: if material.alpha_mode == AlphaMode::Blend { Blend::Fade } else { Blend::Opaque },
        double_sided: material.double_sided,
        queue: queue(material.alpha_mode),
        casts_shadows: true,
        receives_shadows: true,
    }
}

/// A one-channel map's value, or 1 where there is no map.
pub fn scalar_lane(map: &Option<Texture>) -> Lane {
    map.as_ref().map_or(Lane::constant(1.0), |map| Lane::of(map, Channel::Red))
}

pub fn queue(alpha_mode: AlphaMode) -> i32 {
    match alpha_mode {
        AlphaMode::Opaque => OPAQUE_QUEUE,
        AlphaMode::Mask { .. } => CUTOUT_QUEUE,
        AlphaMode::Blend => TRANSPARENT_QUEUE,
    }
}

/// The semantic values under the names that a `.dh-mat` uses, but with colours linear.
pub fn properties(material: &Material) -> PropertyTable {
    let shader = if material.shading == Shading::Unlit { "unlit" } else { "lit" };
    let mut table = PropertyTable::new(shader, queue(material.alpha_mode));
    table.set("tint", material.base_color);
    table.set("emissiveColor", material.emission.extend(1.0));
    table.set_numbers([
        ("metallic", material.metallic),
        ("roughness", material.roughness),
        ("normalScale", material.normal_scale),
        ("occlusionStrength", material.occlusion_strength),
        ("doubleSided", f32::from(material.double_sided)),
    ]);
    if let Some(cutoff) = material.alpha_mode.cutoff() {
        table.set("alphaCutoff", cutoff);
    }
    for (name, map) in [
        ("textures.baseColor", &material.base_color_map),
        ("textures.metallic", &material.metallic_map),
        ("textures.roughness", &material.roughness_map),
        ("textures.normal", &material.normal_map),
        ("textures.occlusion", &material.occlusion_map),
        ("textures.emissive", &material.emission_map),
    ] {
        map.iter().for_each(|map| table.set(name, map));
    }
    table
}
