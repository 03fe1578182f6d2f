//! What a frame will draw, worked out before the device is needed.

use std::ops::Range;

use glam::{Mat4, UVec2};

use super::Output;
use super::geometry::VertexLayout;
use super::materials::{MaterialKey, Materials};
use super::pass::{backdrop, forward, shadow};
use super::pipelines::PipelineKey;
use super::shader::{Interface, Switches};
use crate::profile::{Blend, Slot, Surface};
use crate::scene::Geometry;
use crate::stage::{Frame, Panel};

/// The draws of one panel, in order.
pub struct PanelPlan {
    pub panel: Panel,
    pub casters: Vec<MeshDraw>,
    pub opaque: Vec<MeshDraw>,
    /// The sky and the floor: behind whatever blends, and hidden by whatever does not.
    pub backdrops: Vec<backdrop::Backdrop>,
    pub blended: Vec<MeshDraw>,
}

#[derive(Clone)]
pub struct MeshDraw {
    pub pipeline: PipelineKey,
    pub material: MaterialKey,
    pub batch: usize,
    pub placements: Range<u32>,
}

impl PanelPlan {
    pub fn new(frame: &Frame<'_>, panel: Panel, output: Output, materials: &mut Materials) -> Self {
        let (mut casters, mut opaque, mut blended) = (Vec::new(), Vec::new(), Vec::new());
        for (index, batch) in frame.stage.posed.batches.iter().enumerate() {
            let material = (batch.material.clone(), panel.profile);
            let surface = materials.surface(&material);
            let draw =
                |pipeline, placements| MeshDraw { pipeline, material: material.clone(), batch: index, placements };
            let all = 0..batch.placements.len() as u32;
            let caster = frame
                .shadow
                .filter(|_| batch.casts_shadow)
                .and_then(|_| shadow::pipeline(panel.profile, surface, &batch.geometry));
            casters.extend(caster.map(|pipeline| draw(pipeline, all.clone())));
            if !batch.is_seen {
                continue;
            }
            let pipelines = forward::pipelines(frame, panel.profile, output, surface, batch);
            if surface.blend == Blend::Opaque {
                opaque.extend(pipelines.into_iter().map(|pipeline| (surface.queue, draw(pipeline, all.clone()))));
                continue;
            }
            for (placement, slot) in batch.placements.iter().zip(0..) {
                let depth = frame.viewpoint.depth_of(placement.world_from_mesh.transform_point3(batch.bounds.center()));
                let rank = (surface.queue, depth, placement.order);
                blended.extend(pipelines.iter().map(|pipeline| (rank, draw(pipeline.clone(), slot..slot + 1))));
            }
        }
        opaque.sort_by_key(|(queue, _)| *queue);
        // By queue, then far to near, then as the scene lists them.
        blended.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        Self {
            panel,
            casters,
            opaque: opaque.into_iter().map(|(_, draw)| draw).collect(),
            backdrops: backdrop::plan(frame, panel.profile),
            blended: blended.into_iter().map(|(_, draw)| draw).collect(),
        }
    }

    /// The indices in `blended` of the glass before which the scene so far is copied: the farthest, and the nearest
    /// few. Glass between those does not show through other glass.
    pub fn captures(&self) -> Vec<usize> {
        const NEAREST: usize = 7;
        let is_glass = |index: &usize| self.blended[*index].pipeline.variant.interface.contains(Interface::GLASS);
        let mut captures: Vec<_> = (0..self.blended.len()).filter(is_glass).collect();
        if captures.len() > NEAREST {
            captures.drain(1..captures.len() - NEAREST);
        }
        captures
    }

    pub fn pipelines(&self) -> impl Iterator<Item = &PipelineKey> {
        let meshes = self.casters.iter().chain(&self.opaque).chain(&self.blended).map(|draw| &draw.pipeline);
        meshes.chain(self.backdrops.iter().map(|backdrop| &backdrop.pipeline))
    }
}

const SLOT_SWITCHES: [Switches; 16] = [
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
    switches.set(Switches::FADES, surface.blend == Blend::Fade);
    switches.set(Switches::KEEPS_REFLECTIONS, surface.blend == Blend::Transparent);
    let layout =
        if has_uvs { VertexLayout::new(geometry, placements.map(|(set, _)| set)) } else { VertexLayout::default() };
    (interface, switches, layout)
}

/// A part of a panel that is drawn at once. Tiles bound the memory of a large picture, and all have one size, so the
/// last ones reach past the panel.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    const LONGEST_SIDE: u32 = 4096;

    pub fn panel_size(frame: &Frame<'_>) -> UVec2 {
        UVec2::new(frame.panel_width, frame.shot.size.height)
    }

    pub fn size(frame: &Frame<'_>) -> UVec2 {
        Self::panel_size(frame).map(|side| side.div_ceil(side.div_ceil(Self::LONGEST_SIDE)))
    }

    pub fn all(frame: &Frame<'_>) -> impl Iterator<Item = Self> {
        let (panel, size) = (Self::panel_size(frame), Self::size(frame));
        let row = move |y| (0..panel.x).step_by(size.x as usize).map(move |x| Self { corner: UVec2::new(x, y), size });
        (0..panel.y).step_by(size.y as usize).flat_map(row)
    }

    /// Stretches the tile's part of the panel's clip space over the whole of it.
    pub fn clip_from_panel(self, frame: &Frame<'_>) -> Mat4 {
        let (panel, size) = (Self::panel_size(frame).as_vec2(), self.size.as_vec2());
        let shift = (panel - 2.0 * self.corner.as_vec2() - size) / size;
        Mat4::from_translation(shift.with_y(-shift.y).extend(0.0)) * Mat4::from_scale((panel / size).extend(1.0))
    }
}
