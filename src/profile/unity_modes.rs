//! Unity's mode properties do nothing by themselves: its editor turns them into keywords, blend factors and a queue,
//! and a loader has to do the same.

use super::surface::{CUTOUT_QUEUE, OPAQUE_QUEUE, TRANSPARENT_QUEUE};
use super::unity_names::Names;
use super::{Pipeline, PropertyTable, unity_finish};

/// Standard's `_Mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Opaque,
    Cutout,
    Fade,
    Transparent,
}

impl Mode {
    pub fn from_number(number: f32) -> Self {
        [Self::Opaque, Self::Cutout, Self::Fade, Self::Transparent][(number as usize).min(3)]
    }
}

/// A pipeline's names for its transparency, cutout and preserve-specular switches. Built-in has only `_Mode`.
fn switches(pipeline: Pipeline) -> Option<[&'static str; 3]> {
    match pipeline {
        Pipeline::Builtin => None,
        Pipeline::Urp => Some(["_Surface", "_AlphaClip", "_BlendModePreserveSpecular"]),
        Pipeline::Hdrp => Some(["_SurfaceType", "_AlphaCutoffEnable", "_EnableBlendModePreserveSpecularLighting"]),
    }
}

/// Sets the mode properties.
pub fn choose(table: &mut PropertyTable, pipeline: Pipeline, mode: Mode, double_sided: bool) {
    let values = [matches!(mode, Mode::Fade | Mode::Transparent), mode == Mode::Cutout, mode != Mode::Fade];
    switches(pipeline).into_iter().flatten().zip(values).for_each(|(name, is_on)| table.set(name, f32::from(is_on)));
    match pipeline {
        Pipeline::Builtin => table.set("_Mode", f32::from(mode as u8)),
        Pipeline::Urp => table.set_numbers([("_Blend", 0.0), ("_Cull", if double_sided { 0.0 } else { 2.0 })]),
        Pipeline::Hdrp => {
            table.set_numbers([("_BlendMode", 0.0), ("_CullMode", 2.0), ("_DoubleSidedEnable", double_sided.into())])
        }
    }
}

/// Sets whatever follows from the mode properties and from which maps are there.
pub fn derive(table: &mut PropertyTable, pipeline: Pipeline, names: &Names) {
    const ZERO: f32 = 0.0;
    const ONE: f32 = 1.0;
    const SOURCE_ALPHA: f32 = 5.0;
    const ONE_MINUS_SOURCE_ALPHA: f32 = 10.0;
    let mode = Mode::from_number(table.number("_Mode").unwrap_or(0.0));
    let by_mode = [matches!(mode, Mode::Fade | Mode::Transparent), mode == Mode::Cutout, mode == Mode::Transparent];
    let [blends, cuts, preserves] = switches(pipeline).map_or(by_mode, |names| names.map(|name| table.is_on(name)));
    let [is_builtin, is_urp, is_hdrp] = [Pipeline::Builtin, Pipeline::Urp, Pipeline::Hdrp].map(|one| one == pipeline);
    let is_two_sided = is_hdrp && table.is_on("_DoubleSidedEnable");

    table.set_numbers([
        ("_SrcBlend", if blends && !preserves && !is_hdrp { SOURCE_ALPHA } else { ONE }),
        ("_DstBlend", if blends { ONE_MINUS_SOURCE_ALPHA } else { ZERO }),
        ("_ZWrite", f32::from(!blends)),
    ]);
    let cull = if is_two_sided { 0.0 } else { table.number("_CullMode").unwrap_or(2.0) };
    match pipeline {
        Pipeline::Builtin => {}
        Pipeline::Urp => table.set("_AlphaToMask", f32::from(cuts && !blends)),
        Pipeline::Hdrp => table.set_numbers([("_CullMode", cull), ("_CullModeForward", cull)]),
    }
    let offset =
        table.number(if is_hdrp { "_TransparentSortPriority" } else { "_QueueOffset" }).filter(|_| !is_builtin);
    let queue = if blends {
        TRANSPARENT_QUEUE
    } else if cuts {
        CUTOUT_QUEUE
    } else {
        OPAQUE_QUEUE
    };
    table.queue = queue + offset.unwrap_or(0.0).clamp(-100.0, 100.0) as i32;

    let has = |map: &str| table.texture(map).is_some();
    let glows = table.vector(names.emission_color).is_some_and(|color| color.truncate().max_element() > 0.0);
    let is_specular = unity_finish::is_specular_setup(table, pipeline);
    let keywords = [
        ("_SPECULAR_SETUP", is_urp && is_specular),
        ("_SPECGLOSSMAP", is_builtin && is_specular && has("_SpecGlossMap")),
        ("_METALLICSPECGLOSSMAP", is_urp && is_specular && has("_SpecGlossMap")),
        ("_MATERIAL_FEATURE_SPECULAR_COLOR", is_hdrp && is_specular),
        ("_SPECULARCOLORMAP", is_hdrp && is_specular && has("_SpecularColorMap")),
        ("_MATERIAL_FEATURE_CLEAR_COAT", is_hdrp && table.is_on("_CoatMask")),
        ("_ALPHATEST_ON", cuts),
        ("_ALPHABLEND_ON", is_builtin && blends && !preserves),
        ("_ALPHAPREMULTIPLY_ON", !is_hdrp && blends && preserves),
        ("_SURFACE_TYPE_TRANSPARENT", !is_builtin && blends),
        ("_DOUBLESIDED_ON", is_two_sided),
        (names.mask_map.keyword, has(names.mask_map.property)),
        (names.normal_map.keyword, has(names.normal_map.property)),
        ("_NORMALMAP_TANGENT_SPACE", is_hdrp && has(names.normal_map.property)),
        ("_OCCLUSIONMAP", is_urp && has("_OcclusionMap")),
        ("_PARALLAXMAP", !is_hdrp && has("_ParallaxMap")),
        ("_DETAIL_MULX2", !is_hdrp && (has("_DetailAlbedoMap") || has("_DetailNormalMap"))),
        ("_DETAIL_MAP", is_hdrp && has("_DetailMap")),
        ("_EMISSION", !is_hdrp && glows),
        ("_EMISSIVE_COLOR_MAP", is_hdrp && has(names.emission_map)),
        ("_RECEIVE_SHADOWS_OFF", is_urp && table.number("_ReceiveShadows") == Some(0.0)),
    ];
    table.keywords = keywords.into_iter().filter_map(|(keyword, is_on)| is_on.then_some(keyword)).collect();
}
