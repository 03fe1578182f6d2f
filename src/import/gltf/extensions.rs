//! Which extensions are read, and what to say about the others.

use super::document::Document;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};

pub const BASISU: &str = "KHR_texture_basisu";
pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const LIGHTS: &str = "KHR_lights_punctual";
pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const UNLIT: &str = "KHR_materials_unlit";
pub const WEBP: &str = "EXT_texture_webp";
const QUANTIZATION: &str = "KHR_mesh_quantization";

pub const CLEARCOAT: &str = "KHR_materials_clearcoat";
pub const IOR: &str = "KHR_materials_ior";
pub const SHEEN: &str = "KHR_materials_sheen";
pub const SPECULAR: &str = "KHR_materials_specular";
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub const TRANSMISSION: &str = "KHR_materials_transmission";
pub const VARIANTS: &str = "KHR_materials_variants";
pub const VOLUME: &str = "KHR_materials_volume";

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const VRM_0: &str = "VRM";
pub const VRM_1: &str = "VRMC_vrm";
pub const VRM_ANIMATION: &str = "VRMC_vrm_animation";
pub const MTOON: &str = "VRMC_materials_mtoon";
pub const HDR_EMISSION: &str = "VRMC_materials_hdr_emissiveMultiplier";
pub const NODE_CONSTRAINT: &str = "VRMC_node_constraint";
pub const SPRING_BONE: &str = "VRMC_springBone";
const EXTENDED_COLLIDER: &str = "VRMC_springBone_extended_collider";

const SUPPORTED: &[&str] = &[
    BASISU,
    DRACO,
    CLEARCOAT,
    IOR,
    SHEEN,
    SPECULAR,
    SPECULAR_GLOSSINESS,
    TRANSMISSION,
    VARIANTS,
    VOLUME,
    EMISSIVE_STRENGTH,
    INSTANCING,
    LIGHTS,
    TEXTURE_TRANSFORM,
    UNLIT,
    WEBP,
    QUANTIZATION,
    MESHOPT[0],
    MESHOPT[1],
    VRM_0,
    VRM_1,
    VRM_ANIMATION,
    MTOON,
    HDR_EMISSION,
    NODE_CONSTRAINT,
    SPRING_BONE,
    EXTENDED_COLLIDER,
];

/// Refuses a file that requires an extension we lack, and warns of optional ones that would change its look.
pub fn check(document: &Document, diagnostics: &mut Diagnostics) -> Result<()> {
    let is_foreign = |name: &&String| !SUPPORTED.contains(&name.as_str());
    let required: Vec<_> = document.extensions_required.iter().filter(is_foreign).map(String::as_str).collect();
    if !required.is_empty() {
        return Err(unsupported("the file", &required.join(", ")));
    }
    let changes_look = |name: &&String| {
        ["_materials_", "_lights_", "_visibility", "_animation_"].iter().any(|part| name.contains(part))
    };
    let ignored = document.extensions_used.iter().filter(is_foreign).filter(changes_look);
    let ignored: Vec<_> = ignored.map(String::as_str).collect();
    if !ignored.is_empty() {
        let message = format!("drawn without {}, which palletview does not read", ignored.join(", "));
        diagnostics.push(Diagnostic::warning(Code::Unsupported, message, "expect what core glTF gives instead"));
    }
    Ok(())
}

/// Says that `subject` cannot be read without the extensions in `names`.
pub fn unsupported(subject: &str, names: &str) -> Diagnostic {
    let remedy = if names.contains("_texture_") {
        "export the model with PNG, JPEG, WebP or KTX2 textures"
    } else {
        "export the model without that extension"
    };
    Diagnostic::error(Code::Unsupported, format!("{subject} needs {names}, which palletview does not read"), remedy)
}
