//! The `gltf` profile, which draws the semantic material in full.

use glam::{Affine2, Vec3};

use super::surface::{CUTOUT_QUEUE, OPAQUE_QUEUE, TRANSPARENT_QUEUE};
use super::{Blend, Faces, Maps, PropertyTable, Remap, Slot, Surface};
use crate::scene::{AlphaMode, Channel, Finish, Lane, Material, Sampling, Shading, Texture};
use crate::texels::Encoding;

pub fn surface(material: &Material) -> Surface {
    let surface = physical_surface(material);
    if material.shading != Shading::Toon {
        return surface;
    }
    let (toon, mut maps) = (&material.toon, Maps::default());
    for slot in [Slot::Base, Slot::Normal, Slot::Emission, Slot::Matcap] {
        maps.0[slot as usize] = surface.maps.get(slot).cloned();
    }
    maps.bind(Slot::Shade, toon.shade_map.as_ref(), Encoding::Srgb);
    maps.bind(Slot::Rim, toon.rim_map.as_ref(), Encoding::Srgb);
    maps.bind_lanes(Slot::ShadingShift, red(&toon.shading_shift_map));
    maps.bind_lanes(Slot::OutlineWidth, red(&toon.outline_width_map).filter(|_| toon.has_outline()));
    maps.bind_lanes(Slot::UvAnimationMask, red(&toon.uv_animation_mask).filter(|_| toon.moves()));
    Surface { maps, uses_vertex_colors: false, toon: Some(toon.clone()), ..surface }
}

fn red(map: &Option<Texture>) -> Option<(Vec<Lane>, Sampling)> {
    map.as_ref().map(|map| (vec![map.lane(Channel::Red)], map.sampling))
}

fn physical_surface(material: &Material) -> Surface {
    let (mut maps, finish) = (Maps::default(), &material.finish);
    for (slot, map, encoding) in [
        (Slot::Base, &material.base_color_map, Encoding::Srgb),
        (Slot::Normal, &material.normal_map, Encoding::Linear),
        (Slot::Emission, &material.emission_map, Encoding::Srgb),
        (Slot::DetailColor, &material.detail_color_map, Encoding::Srgb),
        (Slot::DetailNormal, &material.detail_normal_map, Encoding::Linear),
        (Slot::Matcap, &material.matcap, Encoding::Srgb),
        (Slot::Specular, &finish.specular_map, Encoding::Srgb),
        (Slot::CoatNormal, &finish.coat_normal_map, Encoding::Linear),
        (Slot::Sheen, &finish.sheen_map, Encoding::Srgb),
    ] {
        maps.bind(slot, map.as_ref(), encoding);
    }
    for (slot, map) in [
        (Slot::Occlusion, &material.occlusion_map),
        (Slot::Height, &material.height_map),
        (Slot::DetailMask, &material.detail_mask_map),
        (Slot::MatcapMask, &material.matcap_mask_map),
    ] {
        maps.bind_lanes(slot, red(map));
    }
    for (slot, map) in [(Slot::Transmission, &finish.transmission_map), (Slot::Coat, &finish.coat_map)] {
        maps.bind_lanes(slot, map.as_ref().map(|map| (map.lanes[..2].to_vec(), map.sampling)));
    }
    let mask = material.metallic_map.as_ref().or(material.roughness_map.as_ref());
    maps.bind_lanes(
        Slot::Mask,
        mask.map(|first| ([&material.metallic_map, &material.roughness_map].map(scalar_lane).into(), first.sampling)),
    );

    let is_glass = material.refracts();
    let is_solid_in_places = finish.transmission_map.as_ref().is_some_and(|map| map.lanes[0].source.is_some())
        || material.metallic_map.is_some() && material.metallic > 0.5;
    let is_clear = finish.transmission * (1.0 - material.metallic * f32::from(material.metallic_map.is_none())) > 0.5;
    Surface {
        unlit: material.shading == Shading::Unlit,
        maps,
        base_color: material.base_color,
        uses_vertex_colors: true,
        metallic: Remap::scale(material.metallic),
        // The map holds roughness.
        smoothness: Remap { at_zero: 1.0, at_one: 1.0 - material.roughness },
        occlusion: Remap::strength(material.occlusion_strength),
        normal_scale: material.normal_scale,
        emission: material.emission,
        parallax: material.parallax,
        detail_from_base: Affine2::from_scale(material.detail_uv_scale),
        detail_scales: Vec3::ONE,
        matcap_multiplies: material.matcap_multiplies,
        ior: material.ior,
        finish: finish.clone(),
        toon: None,
        cutoff: material.alpha_mode.cutoff(),
        soft_cutout: !is_glass,
        blend: match material.alpha_mode {
            _ if is_glass => Blend::Refract,
            AlphaMode::Blend => Blend::Fade,
            _ => Blend::Opaque,
        },
        fades_glass: material.shading == Shading::Lit && material.alpha_mode == AlphaMode::Blend,
        faces: if material.double_sided { Faces::Both } else { Faces::Front },
        queue: queue(material),
        casts_shadows: material.shading != Shading::Glass && (!is_clear || is_solid_in_places),
        receives_shadows: true,
    }
}

/// A one-channel map's value, or 1 where there is no map.
pub fn scalar_lane(map: &Option<Texture>) -> Lane {
    map.as_ref().map_or(Lane::constant(1.0), |map| map.lane(Channel::Red))
}

fn queue(material: &Material) -> i32 {
    match material.alpha_mode {
        _ if material.refracts() => TRANSPARENT_QUEUE,
        AlphaMode::Opaque => OPAQUE_QUEUE,
        AlphaMode::Mask { .. } => CUTOUT_QUEUE,
        // What writes depth is blended before what does not.
        AlphaMode::Blend if material.toon.writes_depth => CUTOUT_QUEUE + 51 + material.toon.queue_offset,
        AlphaMode::Blend => TRANSPARENT_QUEUE + material.toon.queue_offset,
    }
}

/// The semantic values under the names that a `.dh-mat` uses, but with colours linear.
pub fn properties(material: &Material) -> PropertyTable {
    let mut table = PropertyTable::new(&format!("{:?}", material.shading).to_lowercase());
    table.queue = queue(material);
    table.set("tint", material.base_color);
    table.set("emissiveColor", material.emission.extend(1.0));
    table.set_numbers([
        ("metallic", material.metallic),
        ("roughness", material.roughness),
        ("normalScale", material.normal_scale),
        ("occlusionStrength", material.occlusion_strength),
        ("doubleSided", f32::from(material.double_sided)),
    ]);
    let ior = material.refracts().then_some(material.ior);
    let parallax = material.height_map.as_ref().map(|_| material.parallax);
    for (name, number) in [("alphaCutoff", material.alpha_mode.cutoff()), ("ior", ior), ("parallax", parallax)] {
        number.into_iter().for_each(|number| table.set(name, number));
    }
    if material.shading == Shading::Toon {
        let toon = &material.toon;
        for (name, color) in [
            ("shadeColor", toon.shade_color),
            ("parametricRimColor", toon.rim_color),
            ("outlineColor", toon.outline_color),
        ] {
            table.set(&format!("toon.{name}"), color.extend(1.0));
        }
        table.set_numbers([
            ("toon.shadingShift", toon.shading_shift),
            ("toon.shadingToony", toon.toony),
            ("toon.giEqualization", toon.gi_equalization),
            ("toon.outlineWidth", if toon.has_outline() { toon.outline_width } else { 0.0 }),
        ]);
    }
    set_finish(&mut table, &material.finish);
    material.maps().for_each(|(key, map)| table.set(&format!("textures.{key}"), map.clone()));
    table
}

fn set_finish(table: &mut PropertyTable, finish: &Finish) {
    if finish.has_specular() {
        table.set("reflectance", finish.reflectance.extend(finish.specular));
    }
    if finish.transmission > 0.0 {
        table.set_numbers([("transmission", finish.transmission), ("thickness", finish.thickness)]);
        table.set("absorption", finish.absorption.extend(0.0));
    }
    if finish.coat > 0.0 {
        table.set_numbers([("clearcoat", finish.coat), ("clearcoatRoughness", finish.coat_roughness)]);
    }
    if finish.has_sheen() {
        table.set("sheenColor", finish.sheen.extend(1.0));
        table.set("sheenRoughness", finish.sheen_roughness);
    }
}
