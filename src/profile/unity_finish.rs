//! What Unity's Lit shaders can take of a glTF finish: a specular setup, HDRP's coat, and transmission as alpha.

use glam::{Vec3, Vec4};

use super::gltf::scalar_lane;
use super::unity_names::{Names, decode, encode};
use super::{Maps, Pipeline, PropertyTable, Slot};
use crate::color::map_rgb;
use crate::scene::{AlphaMode, Channel, Finish, Lane, Material, Texture};
use crate::texels::Encoding;

const BUILTIN_SHADER: &str = "Standard (Specular setup)";
const HDRP_SPECULAR_COLOR: f32 = 4.0;
/// The root of HDRP's fixed 0.01.
const HDRP_COAT_ROUGHNESS: f32 = 0.1;
/// How much of its alpha a wholly transmitting surface loses. What is left keeps its tint in sight.
const CLEAREST: f32 = 0.8;

/// Whether its transmission is drawn as alpha. A cutout has another use for that.
pub fn is_see_through(material: &Material) -> bool {
    material.finish.transmission > 0.0 && material.alpha_mode.cutoff().is_none()
}

/// Lays a finish over the table of a lit material.
pub fn set(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    let finish = &material.finish;
    if finish.is_specular_setup {
        set_specular(table, material, pipeline, names);
    }
    if finish.coat > 0.0 && pipeline == Pipeline::Hdrp {
        table.set("_CoatMask", finish.coat);
        table.set_texture("_CoatMaskMap", finish.coat_map.as_ref().map(|map| map.only(Channel::Red)));
    }
    if is_see_through(material) {
        set_alpha(table, material, names);
    }
}

/// One lane holds one map: the base map's own alpha comes first, then the transmission map, then the metal map.
fn set_alpha(table: &mut PropertyTable, material: &Material, names: &Names) {
    let Material { finish, base_color_map: base, metallic_map, .. } = material;
    let blends = material.alpha_mode == AlphaMode::Blend;
    let not_metal = scalar_lane(metallic_map).times(material.metallic).inverted();
    let plain_share = if metallic_map.is_some() { 1.0 } else { not_metal.offset };
    let mapped = scalar_lane(&finish.transmission_map);
    let share = match mapped.source {
        _ if blends && base.is_some() => Lane::constant(plain_share),
        Some(_) => mapped.times(plain_share),
        None => not_metal,
    };
    let alpha = share.times(CLEAREST * finish.transmission).inverted();
    let (factor, lane) = match (&alpha.source, base) {
        (Some(_), _) => (1.0, alpha),
        (None, Some(base)) if blends => (alpha.offset, base.lane(Channel::Alpha)),
        (None, _) => (alpha.offset, Lane::constant(1.0)),
    };
    let own_alpha = if blends { material.base_color.w } else { 1.0 };
    table.set(names.base_color, map_rgb(material.base_color, encode).with_w(own_alpha * factor));
    let color = |channel| base.as_ref().map_or(Lane::constant(1.0), |map| map.lane(channel));
    let first = [base, &finish.transmission_map, metallic_map].into_iter().flatten().next();
    let first = first.filter(|_| base.is_some() || lane.source.is_some());
    let lanes = [color(Channel::Red), color(Channel::Green), color(Channel::Blue), lane];
    table.set_texture(names.base_map, first.map(|first| Texture { lanes, sampling: first.sampling }));
}

fn set_specular(table: &mut PropertyTable, material: &Material, pipeline: Pipeline, names: &Names) {
    let (color, map) = (material.finish.reflectance.map(encode), &material.finish.specular_map);
    match pipeline {
        Pipeline::Hdrp => {
            table.set("_MaterialID", HDRP_SPECULAR_COLOR);
            table.set("_SpecularColor", color.extend(1.0));
            return table.set_texture("_SpecularColorMap", map.clone());
        }
        Pipeline::Urp => table.set("_WorkflowMode", 0.0),
        Pipeline::Builtin => BUILTIN_SHADER.clone_into(&mut table.shader),
    }
    table.set("_SpecColor", color.extend(1.0));
    // These two ignore the colour where there is a map, and keep smoothness in the map's alpha.
    if let Some((map, metal)) = map.as_ref().zip(table.texture(names.mask_map.property)) {
        let tinted = |index: usize| map.lanes[index].clone().times(color[index]);
        let lanes = [tinted(0), tinted(1), tinted(2), metal.lane(Channel::Alpha)];
        table.set("_SpecGlossMap", Texture { lanes, sampling: map.sampling });
        table.properties.remove(names.mask_map.property);
    }
}

pub fn is_specular_setup(table: &PropertyTable, pipeline: Pipeline) -> bool {
    match pipeline {
        Pipeline::Builtin => table.shader == BUILTIN_SHADER,
        Pipeline::Urp => table.number("_WorkflowMode") == Some(0.0),
        Pipeline::Hdrp => table.number("_MaterialID") == Some(HDRP_SPECULAR_COLOR),
    }
}

/// The finish that a table gives, with its maps bound. `texture` reads one of the table's.
pub fn read(
    table: &PropertyTable,
    (pipeline, is_gamma): (Pipeline, bool),
    texture: impl Fn(&str) -> Option<Texture>,
    maps: &mut Maps,
) -> Finish {
    let (mut finish, is_hdrp) = (Finish::default(), pipeline == Pipeline::Hdrp);
    if is_specular_setup(table, pipeline) {
        let map = texture(if is_hdrp { "_SpecularColorMap" } else { "_SpecGlossMap" });
        let color = match (is_hdrp, &map) {
            (true, _) => table.vector("_SpecularColor").map_or(Vec3::ONE, Vec4::truncate),
            (false, Some(_)) => Vec3::ONE,
            (false, None) => table.vector("_SpecColor").map_or(Vec3::splat(0.2), Vec4::truncate),
        };
        (finish.reflectance, finish.is_specular_setup) = (if is_gamma { color } else { color.map(decode) }, true);
        maps.bind(Slot::Specular, map.as_ref(), if is_gamma { Encoding::Linear } else { Encoding::Srgb });
    }
    if let Some(coat) = table.number("_CoatMask").filter(|coat| is_hdrp && *coat > 0.0) {
        (finish.coat, finish.coat_roughness) = (coat.min(1.0), HDRP_COAT_ROUGHNESS);
        let map = texture("_CoatMaskMap");
        maps.bind_lanes(Slot::Coat, map.map(|map| (vec![map.lane(Channel::Red), Lane::constant(1.0)], map.sampling)));
    }
    finish
}
