//! What a surface asks of its shader and its vertex buffers.

use super::layout::VertexLayout;
use super::shader::{Interface, Switches};
use crate::profile::{Blend, Slot, Surface};
use crate::scene::Geometry;

const SLOT_SWITCHES: [Switches; 21] = [
    Switches::HAS_BASE_MAP,
    Switches::HAS_MASK_MAP,
    Switches::HAS_OCCLUSION_MAP,
    Switches::HAS_NORMAL_MAP,
    Switches::HAS_EMISSION_MAP,
    Switches::HAS_HEIGHT_MAP,
    Switches::HAS_DETAIL_COLOR,
    Switches::HAS_DETAIL_NORMAL,
    Switches::HAS_DETAIL_MASK,
    Switches::HAS_MATCAP,
    Switches::HAS_MATCAP_MASK,
    Switches::HAS_OUTLINE_WIDTH_MAP,
    Switches::HAS_SHADE_MAP,
    Switches::HAS_RIM_MAP,
    Switches::HAS_UV_ANIMATION_MASK,
    Switches::HAS_SHADING_SHIFT_MAP,
    Switches::HAS_SPECULAR_MAP,
    Switches::HAS_TRANSMISSION_MAP,
    Switches::HAS_COAT_MAP,
    Switches::HAS_COAT_NORMAL_MAP,
    Switches::HAS_SHEEN_MAP,
];

/// What a shader needs in order to read a surface's maps and colours on a geometry, and to blend it.
pub fn material_inputs(surface: &Surface, geometry: &Geometry, shows_uvs: bool) -> (Interface, Switches, VertexLayout) {
    let placements = surface.placements();
    let has_uvs = !geometry.uv_sets.is_empty() && (shows_uvs || surface.maps.0.iter().any(Option::is_some));
    let mut interface = Interface::empty();
    interface.set(Interface::COLORS, surface.uses_vertex_colors && !geometry.colors.is_empty());
    interface.set(Interface::UVS, has_uvs);
    interface.set(Interface::SEPARATE_UVS, has_uvs && placements.iter().any(|placement| *placement != placements[0]));

    let present = SLOT_SWITCHES.into_iter().zip(&surface.maps.0).filter(|(_, map)| map.is_some());
    let mut switches: Switches = present.map(|(switch, _)| switch).collect();
    switches.set(
        Switches::MASK_HOLDS_OCCLUSION,
        surface.maps.get(Slot::Mask).is_some_and(|map| map.recipe.lanes.len() == 4),
    );
    switches.set(Switches::HAS_SPECULAR, surface.finish.has_specular());
    switches.set(Switches::HAS_TRANSMISSION, surface.finish.transmission > 0.0);
    switches.set(Switches::IS_FROSTED, surface.is_frosted());
    switches.set(Switches::HAS_COAT, surface.finish.coat > 0.0);
    switches.set(Switches::HAS_SHEEN, surface.finish.has_sheen());
    switches
        .set(Switches::FADES, surface.blend == Blend::Fade || surface.blend == Blend::Refract && surface.fades_glass);
    switches.set(Switches::KEEPS_REFLECTIONS, surface.blend == Blend::Transparent);
    let layout =
        if has_uvs { VertexLayout::new(geometry, placements.map(|(set, _)| set)) } else { VertexLayout::default() };
    (interface, switches, layout)
}
