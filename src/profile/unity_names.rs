//! What Unity's three lit shaders call the properties that they have in common, and how Unity stores colours.

use glam::{Vec2, Vec4};

use super::Pipeline;
use crate::color;
use crate::scene::UvTransform;

pub struct Names {
    pub lit_shader: &'static str,
    pub unlit_shader: &'static str,
    pub base_map: &'static str,
    pub base_color: &'static str,
    pub smoothness: &'static str,
    pub mask_map: Switched,
    pub normal_map: Switched,
    pub normal_scale: &'static str,
    pub emission_map: &'static str,
    pub emission_color: &'static str,
    pub cutoff: &'static str,
    /// Standard has none: it always culls back faces.
    pub cull: Option<&'static str>,
}

/// A map that the shader ignores unless its keyword is on.
pub struct Switched {
    pub property: &'static str,
    pub keyword: &'static str,
}

const BUILTIN: Names = Names {
    lit_shader: "Standard",
    unlit_shader: "Unlit/Texture",
    base_map: "_MainTex",
    base_color: "_Color",
    smoothness: "_Glossiness",
    mask_map: Switched { property: "_MetallicGlossMap", keyword: "_METALLICGLOSSMAP" },
    normal_map: Switched { property: "_BumpMap", keyword: "_NORMALMAP" },
    normal_scale: "_BumpScale",
    emission_map: "_EmissionMap",
    emission_color: "_EmissionColor",
    cutoff: "_Cutoff",
    cull: None,
};

const URP: Names = Names {
    lit_shader: "Universal Render Pipeline/Lit",
    unlit_shader: "Universal Render Pipeline/Unlit",
    base_map: "_BaseMap",
    base_color: "_BaseColor",
    smoothness: "_Smoothness",
    mask_map: Switched { property: "_MetallicGlossMap", keyword: "_METALLICSPECGLOSSMAP" },
    cull: Some("_Cull"),
    ..BUILTIN
};

const HDRP: Names = Names {
    lit_shader: "HDRP/Lit",
    unlit_shader: "HDRP/Unlit",
    base_map: "_BaseColorMap",
    mask_map: Switched { property: "_MaskMap", keyword: "_MASKMAP" },
    normal_map: Switched { property: "_NormalMap", keyword: "_NORMALMAP" },
    normal_scale: "_NormalScale",
    emission_map: "_EmissiveColorMap",
    emission_color: "_EmissiveColor",
    cutoff: "_AlphaCutoff",
    cull: Some("_CullModeForward"),
    ..URP
};

const HDRP_UNLIT: Names = Names { base_map: "_UnlitColorMap", base_color: "_UnlitColor", ..HDRP };

impl Names {
    pub const ALL: [Self; 4] = [BUILTIN, URP, HDRP, HDRP_UNLIT];

    pub fn of(pipeline: Pipeline, unlit: bool) -> &'static Self {
        match pipeline {
            Pipeline::Builtin => &BUILTIN,
            Pipeline::Urp => &URP,
            Pipeline::Hdrp if unlit => &HDRP_UNLIT,
            Pipeline::Hdrp => &HDRP,
        }
    }

    pub fn scale_offset(&self) -> String {
        format!("{}_ST", self.base_map)
    }
}

/// Unity's decoding of an ordinary colour property: sRGB up to 1, and a plain power above.
pub fn decode(encoded: f32) -> f32 {
    if encoded > 1.0 { encoded.powf(2.2) } else { color::linear_from_srgb(encoded) }
}

pub fn encode(linear: f32) -> f32 {
    if linear >= 1.0 { linear.powf(1.0 / 2.2) } else { color::srgb_from_linear(linear) }
}

/// A transform as a Unity `_ST` vector, whose V runs up the image. It has no room for a rotation.
pub fn scale_offset_from(UvTransform { scale, offset, .. }: UvTransform) -> Vec4 {
    Vec4::new(scale.x, scale.y, offset.x, 1.0 - scale.y - offset.y)
}

pub fn transform_from(st: Vec4) -> UvTransform {
    UvTransform { scale: Vec2::new(st.x, st.y), rotation_rad: 0.0, offset: Vec2::new(st.z, 1.0 - st.y - st.w) }
}
