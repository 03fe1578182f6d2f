//! A semantic material into a pipeline's property table, as DigitalHeaven's Unity loader does it.

use super::gltf::scalar_lane;
use super::unity_modes::{self, Mode};
use super::unity_names::{Names, encode, scale_offset_from};
use super::{Pipeline, PropertyTable, unity_finish};
use crate::color::map_rgb;
use crate::scene::{AlphaMode, Channel, Lane, Material, Shading, Texture, UvTransform};

/// The table on the pipeline's own shader, with the material's override laid over it.
pub fn build(material: &Material, pipeline: Pipeline) -> PropertyTable {
    let named = material.unity.shader.as_ref().map(|(name, _)| name);
    let unlit = named.map_or(material.shading == Shading::Unlit, |name| name == Names::of(pipeline, true).unlit_shader);
    let names = Names::of(pipeline, unlit);
    let mut table = PropertyTable::new(if unlit { names.unlit_shader } else { names.lit_shader });
    table.set(names.base_color, map_rgb(material.base_color, encode));
    table.set(&names.scale_offset(), scale_offset_from(material.base_uv_transform));
    table.set_texture(names.base_map, material.base_color_map.clone());
    table.set(names.cutoff, material.alpha_mode.cutoff().unwrap_or(0.5));
    if !unlit {
        set_metal(&mut table, material, pipeline, names);
        set_relief(&mut table, material, pipeline, names);
        set_detail(&mut table, material, pipeline);
        unity_finish::set(&mut table, material, pipeline, names);
        // Built-in declares an ordinary colour; the other two declare an HDR one, which is linear.
        let emission = if pipeline == Pipeline::Builtin { material.emission.map(encode) } else { material.emission };
        table.set(names.emission_color, emission.extend(1.0));
        table.set_texture(names.emission_map, material.emission_map.clone());
    }

    let overrides = material.unity.properties.iter().map(|(name, (value, _))| (name.clone(), value.clone()));
    let overrides = PropertyTable { properties: overrides.collect(), ..PropertyTable::new("") };
    let mode = overrides.number("_Mode").map(Mode::from_number).unwrap_or(match material.alpha_mode {
        _ if material.shading == Shading::Glass || unity_finish::is_see_through(material) => Mode::Transparent,
        AlphaMode::Opaque => Mode::Opaque,
        AlphaMode::Mask { .. } => Mode::Cutout,
        // An unlit surface has no reflections to keep.
        AlphaMode::Blend if unlit => Mode::Fade,
        AlphaMode::Blend => Mode::Transparent,
    });
    unity_modes::choose(&mut table, pipeline, mode, material.double_sided);
    table.properties.extend(overrides.properties);
    unity_modes::derive(&mut table, pipeline, names);
    table
}

/// The shader that the material's override names, if it is not one of the pipeline's own.
pub fn custom_shader(material: &Material, pipeline: Pipeline) -> Option<&str> {
    let Names { lit_shader, unlit_shader, .. } = Names::of(pipeline, false);
    material
        .unity
        .shader
        .as_ref()
        .map(|(name, _)| name.as_str())
        .filter(|name| ![lit_shader, unlit_shader].contains(&name))
}

/// The table that a game's own shader gets: its metal map is left as DigitalHeaven packs it, for the game to convert.
pub fn build_for_game(material: &Material, pipeline: Pipeline, shader: &str) -> PropertyTable {
    let (mut table, names) = (build(material, pipeline), Names::of(pipeline, false));
    let is_free = |name: &str| !material.unity.properties.contains_key(name);
    if let Some(first) =
        material.metallic_map.as_ref().or(material.roughness_map.as_ref()).filter(|_| is_free(names.mask_map.property))
    {
        let lanes = [
            Lane::constant(1.0),
            scalar_lane(&material.roughness_map),
            scalar_lane(&material.metallic_map),
            Lane::constant(1.0),
        ];
        table.set(names.mask_map.property, Texture { lanes, sampling: first.sampling });
        let scalars = [("_Metallic", material.metallic), (names.smoothness, 1.0 - material.roughness)];
        scalars.into_iter().filter(|(name, _)| is_free(name)).for_each(|(name, number)| table.set(name, number));
    }
    PropertyTable { shader: shader.to_owned(), ..table }
}

/// Unity's layout, which Resonite shares, has metallic in red and smoothness in alpha, with the material's scalars
/// baked in. Green and blue are HDRP's occlusion and detail mask. `None` if there is no map to pack.
pub fn packed_metal(material: &Material, detail_mask: &Option<Texture>) -> Option<Texture> {
    let first = [&material.metallic_map, &material.roughness_map, detail_mask].into_iter().flatten().next()?;
    let metallic = scalar_lane(&material.metallic_map).times(material.metallic);
    let smoothness = scalar_lane(&material.roughness_map).times(material.roughness).inverted();
    Some(Texture {
        lanes: [metallic, Lane::constant(1.0), scalar_lane(detail_mask), smoothness],
        sampling: first.sampling,
    })
}

fn set_metal(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    let detail_mask = material.detail_mask_map.clone().filter(|_| pipeline == Pipeline::Hdrp);
    let Some(packed) = packed_metal(material, &detail_mask) else {
        return table.set_numbers([("_Metallic", material.metallic), (names.smoothness, 1.0 - material.roughness)]);
    };
    table.set(names.mask_map.property, packed);
    table.set_numbers([("_Metallic", 1.0), (names.smoothness, 1.0)]);
    if pipeline == Pipeline::Builtin {
        table.set("_GlossMapScale", 1.0);
    }
}

fn set_relief(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    let height = material.height_map.as_ref().map(|map| map.only(Channel::Red));
    for (map, texture, scale, number) in [
        (names.normal_map.property, &material.normal_map, names.normal_scale, material.normal_scale),
        // The loader sets this in HDRP too, whose shader has no such property.
        ("_OcclusionMap", &material.occlusion_map, "_OcclusionStrength", material.occlusion_strength),
        ("_ParallaxMap", &height.filter(|_| pipeline != Pipeline::Hdrp), "_Parallax", material.parallax),
    ] {
        if let Some(texture) = texture {
            table.set(map, texture.clone());
            table.set(scale, number);
        }
    }
}

fn set_detail(table: &mut PropertyTable, material: &Material, pipeline: Pipeline) {
    let (color, normal) = (&material.detail_color_map, &material.detail_normal_map);
    let Some(first) = color.as_ref().or(normal.as_ref()) else { return };
    // Built-in tiles its detail over the raw UVs, and the others over the base map's.
    let under = if pipeline == Pipeline::Builtin { material.base_uv_transform } else { UvTransform::IDENTITY };
    let scale = material.detail_uv_scale;
    let tiling =
        scale_offset_from(UvTransform { scale: under.scale * scale, rotation_rad: 0.0, offset: under.offset * scale });
    if pipeline == Pipeline::Hdrp {
        let lane = |map: &Option<Texture>, channel| map.as_ref().map_or(Lane::constant(0.5), |map| map.lane(channel));
        // One map holds a grey albedo, the normal's y, smoothness, and the normal's x.
        let lanes = [
            lane(color, Channel::Green),
            lane(normal, Channel::Green),
            Lane::constant(0.5),
            lane(normal, Channel::Red),
        ];
        table.set("_DetailMap", Texture { lanes, sampling: first.sampling });
        return table.set("_DetailMap_ST", tiling);
    }
    table.set_texture("_DetailAlbedoMap", color.clone());
    table.set_texture("_DetailNormalMap", normal.clone());
    table.set("_DetailAlbedoMap_ST", tiling);
    // The shaders read the mask's alpha.
    let in_alpha =
        |mask: &Texture| Texture { lanes: [Channel::Red; 4].map(|red| mask.lane(red)), sampling: mask.sampling };
    table.set_texture("_DetailMask", material.detail_mask_map.as_ref().map(in_alpha));
}
