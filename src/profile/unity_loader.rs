//! A semantic material into a pipeline's property table, as DigitalHeaven's Unity loader does it.

use super::gltf::{queue, scalar_lane};
use super::unity_names::{Names, encode, scale_offset_from};
use super::{Pipeline, PropertyTable, TextureProperty};
use crate::color::map_rgb;
use crate::scene::{AlphaMode, Material, Shading};
use crate::texels::Lane;

pub fn build(material: &Material, pipeline: Pipeline) -> PropertyTable {
    let unlit = material.shading == Shading::Unlit;
    let names = Names::of(pipeline, unlit);
    let mut table =
        PropertyTable::new(if unlit { names.unlit_shader } else { names.lit_shader }, queue(material.alpha_mode));
    table.set(names.base_color, map_rgb(material.base_color, encode));
    table.set(&names.scale_offset(), scale_offset_from(material.base_uv_transform));
    material.base_color_map.iter().for_each(|map| table.set(names.base_map, map));
    if !unlit {
        set_metal(&mut table, material, pipeline, names);
        set_relief(&mut table, material, pipeline, names);
        set_emission(&mut table, material, pipeline, names);
    }
    set_modes(&mut table, material, pipeline, names);
    table
}

/// Unity's layout of a metallic map: metallic in red and smoothness in alpha, with the material's scalars baked in.
/// Green and blue are 1, for HDRP's occlusion and detail mask.
fn metallic_smoothness_map(material: &Material) -> Option<TextureProperty> {
    let sampler = material.metallic_map.as_ref().or(material.roughness_map.as_ref())?.sampling.sampler;
    let metallic = scalar_lane(&material.metallic_map).times(material.metallic);
    let smoothness = scalar_lane(&material.roughness_map).times(material.roughness).inverted();
    Some(TextureProperty { lanes: [metallic, Lane::constant(1.0), Lane::constant(1.0), smoothness], sampler })
}

fn set_metal(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    let Some(map) = metallic_smoothness_map(material) else {
        return table.set_numbers([("_Metallic", material.metallic), (names.smoothness, 1.0 - material.roughness)]);
    };
    table.set(names.mask_map.property, map);
    table.keywords.insert(names.mask_map.keyword);
    table.set_numbers([("_Metallic", 1.0), (names.smoothness, 1.0)]);
    if pipeline == Pipeline::Builtin {
        table.set("_GlossMapScale", 1.0);
    }
}

fn set_relief(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    if let Some(map) = &material.normal_map {
        table.set(names.normal_map.property, map);
        table.set(names.normal_scale, material.normal_scale);
        table.keywords.insert(names.normal_map.keyword);
        table.keywords.extend((pipeline == Pipeline::Hdrp).then_some("_NORMALMAP_TANGENT_SPACE"));
    }
    // The loader sets this in HDRP too, whose shader has no such property.
    if let Some(map) = &material.occlusion_map {
        table.set("_OcclusionMap", map);
        table.set("_OcclusionStrength", material.occlusion_strength);
        table.keywords.extend((pipeline == Pipeline::Urp).then_some("_OCCLUSIONMAP"));
    }
}

fn set_emission(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    // Built-in declares an ordinary colour; the other two declare an HDR one, which is linear.
    let color = if pipeline == Pipeline::Builtin { material.emission.map(encode) } else { material.emission };
    table.set(names.emission_color, color.extend(1.0));
    material.emission_map.iter().for_each(|map| table.set(names.emission_map, map));
    table.keywords.extend(match pipeline {
        Pipeline::Hdrp => material.emission_map.is_some().then_some("_EMISSIVE_COLOR_MAP"),
        _ => (color.max_element() > 0.0).then_some("_EMISSION"),
    });
}

/// Mode properties do nothing by themselves, so the keywords and blend state that Unity's editor derives are set too.
fn set_modes(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    const ZERO: f32 = 0.0;
    const ONE: f32 = 1.0;
    const SOURCE_ALPHA: f32 = 5.0;
    const ONE_MINUS_SOURCE_ALPHA: f32 = 10.0;
    let (cutoff, blends) = (material.alpha_mode.cutoff(), material.alpha_mode == AlphaMode::Blend);
    // An unlit surface has no reflections to keep.
    let keeps_specular = blends && material.shading == Shading::Lit;
    let (is_cut, is_blended) = (f32::from(cutoff.is_some()), f32::from(blends));
    let cull = if material.double_sided { 0.0 } else { 2.0 };

    table.set_numbers([
        (names.cutoff, cutoff.unwrap_or(0.5)),
        ("_SrcBlend", if blends && !keeps_specular && pipeline != Pipeline::Hdrp { SOURCE_ALPHA } else { ONE }),
        ("_DstBlend", if blends { ONE_MINUS_SOURCE_ALPHA } else { ZERO }),
        ("_ZWrite", 1.0 - is_blended),
    ]);
    table.keywords.extend(cutoff.map(|_| "_ALPHATEST_ON"));
    table.keywords.extend((keeps_specular && pipeline != Pipeline::Hdrp).then_some("_ALPHAPREMULTIPLY_ON"));
    table.keywords.extend((blends && pipeline != Pipeline::Builtin).then_some("_SURFACE_TYPE_TRANSPARENT"));
    match pipeline {
        Pipeline::Builtin => {
            table.set(
                "_Mode",
                if keeps_specular {
                    3.0
                } else if blends {
                    2.0
                } else {
                    is_cut
                },
            );
            table.keywords.extend((blends && !keeps_specular).then_some("_ALPHABLEND_ON"));
        }
        Pipeline::Urp => table.set_numbers([
            ("_Surface", is_blended),
            ("_Blend", 0.0),
            ("_BlendModePreserveSpecular", 1.0),
            ("_AlphaClip", is_cut),
            ("_AlphaToMask", is_cut),
            ("_Cull", cull),
        ]),
        Pipeline::Hdrp => {
            table.set_numbers([
                ("_SurfaceType", is_blended),
                ("_BlendMode", 0.0),
                ("_EnableBlendModePreserveSpecularLighting", 1.0),
                ("_AlphaCutoffEnable", is_cut),
                ("_DoubleSidedEnable", f32::from(material.double_sided)),
                ("_CullMode", cull),
                ("_CullModeForward", cull),
            ]);
            table.keywords.extend(material.double_sided.then_some("_DOUBLESIDED_ON"));
        }
    }
}
