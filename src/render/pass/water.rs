//! Water. What lies beyond a pool's surface and what it mirrors are drawn first, each into a texture of its own that
//! holds only that side of the scene, so refraction cannot pick up something in front. The surface is then opaque.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use wgpu::BindingResource::TextureView;

use super::forward::{self, scene_target};
use super::{Recorder, depth_state};
use crate::profile::{Blend, Template, WaterLook};
use crate::render::layout::VertexLayout;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{MeshDraw, Planner, ViewPlan};
use crate::render::refraction::Refraction;
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::uniforms::{FrameUniforms, WaterUniforms, light_in_pool, light_on_water, working};
use crate::render::view::{Tile, View};
use crate::scene::{Shared, Water};
use crate::stage::{Pool, Run, SeenPool};

pub struct PoolPlan<'a> {
    pub surface: Vec<MeshDraw>,
    /// With the draws that give its depth.
    beyond: (ViewPlan<'a>, Vec<MeshDraw>),
    mirror: Option<ViewPlan<'a>>,
    uniforms: PoolUniforms,
}

#[derive(Clone, Copy, PartialEq)]
enum Faces {
    All,
    /// Drawn over the rest, since what they show is not bent by the top.
    Sides,
}

/// `Pool` in `shaders/common/beyond.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PoolUniforms {
    water: WaterUniforms,
    beyond_from_relative: Mat4,
    relative_from_beyond: Mat4,
    mirror_from_relative: Mat4,
    rows: [Vec4; 7],
}

impl<'a> Planner<'a, '_> {
    /// Nothing if none of its surface is in the tile. A tank's top and sides each show a view of their own.
    pub fn pool(&mut self, seen: SeenPool<'a>, look: WaterLook, tile: Tile) -> Vec<PoolPlan<'a>> {
        let Some(whole) = self.faces(seen, look, tile, Faces::All) else { return Vec::new() };
        let (viewpoint, bounds) = (self.frame.viewpoint, seen.pool.bounds);
        let is_beside = viewpoint.is_orthographic()
            || viewpoint.eye.xz().clamp(bounds.min.xz(), bounds.max.xz()) != viewpoint.eye.xz();
        let needs_sides = seen.pool.is_closed && is_beside && whole.beyond.0.view.medium.is_some();
        [whole].into_iter().chain(needs_sides.then(|| self.faces(seen, look, tile, Faces::Sides)).flatten()).collect()
    }

    fn faces(&mut self, seen: SeenPool<'a>, look: WaterLook, tile: Tile, faces: Faces) -> Option<PoolPlan<'a>> {
        let (frame, profile, pool) = (self.frame, self.profile, seen.pool);
        let (viewpoint, panel, scene) = (frame.viewpoint, Tile::panel_size(frame), frame.stage.posed.bounds);
        let (eye, level_y, is_medium) = (viewpoint.eye, pool.bounds.max.y, look == WaterLook::Medium);
        let is_above = if viewpoint.is_orthographic() { viewpoint.forward().y < 0.0 } else { eye.y >= level_y };
        let is_under = seen.holds_eye || !is_above && pool.is_level && !pool.is_closed;
        let template = Template::of(&pool.material, profile);
        let water = if is_medium { pool.material.water } else { template_water(&template) };

        let margin = if water.wave_height_m > 0.0 { (0.03 * panel.y as f32).ceil() } else { 2.0 };
        let of_tile = View::new(viewpoint, panel, tile.corner.as_vec2(), tile.size);
        let (corner, size) = of_tile.pixels_of(pool.bounds, margin)?;
        let corner = corner + tile.corner.as_vec2();
        let mut beyond = View::new(viewpoint, panel, corner, size);
        if is_above || is_under && pool.is_level {
            beyond = beyond.beyond(level_y, scene);
        }
        let has_level_face = is_medium && pool.is_level && faces == Faces::All;
        let is_veiled = has_level_face && is_above;
        (beyond.medium, beyond.is_in_air) = (is_veiled.then_some((pool, water.ior)), is_under);
        let runs = match beyond.medium {
            _ if frame.shot.debug.is_some() => Vec::new(),
            Some((_, ior)) if ior > 1.0 => self.refracted(&beyond, level_y, ior),
            _ => self.find(|own| beyond.frustum.touches(own)),
        };
        let depths =
            self.depth_draws(&runs, self.lighting & Switches::HAS_WATER, |surface| surface.blend == Blend::Opaque);

        let reflects = water.ior > 1.0 || water.thin_film_nm > 0.0;
        let mirror = (has_level_face && reflects && (is_above || is_under) && frame.shot.debug.is_none()).then(|| {
            let flipped = corner.with_x(panel.x as f32 - corner.x - size.x as f32);
            let mut view = View::new(viewpoint.mirrored(level_y), panel, flipped, size).beyond(level_y, scene);
            // Waves hide what half the pixels lose.
            view.size /= if water.wave_height_m > 0.0 { 2 } else { 1 };
            view.medium = is_under.then_some((pool, 1.0));
            let runs = self.find(|own| view.frustum.touches(own));
            self.view(view, runs)
        });

        let ([sky_light, _], open_light) = (light_on_water(frame, profile), light_in_pool(frame, pool, profile));
        let color = |color: Vec4| working(color.truncate(), profile).extend(color.w);
        let uniforms = PoolUniforms {
            water: WaterUniforms::new(pool, &water, eye, profile),
            beyond_from_relative: beyond.frustum.clip_from_relative,
            relative_from_beyond: beyond.frustum.clip_from_relative.as_dmat4().inverse().as_mat4(),
            mirror_from_relative: mirror.as_ref().map_or(Mat4::IDENTITY, |ViewPlan { view, .. }| {
                view.uncut * Mat4::from_translation(eye - view.frustum.eye)
            }),
            rows: [
                (pool.bounds.min - eye).extend(pool.is_closed.into()),
                (pool.bounds.max - eye).extend(is_under.into()),
                sky_light.extend(mirror.is_some().into()),
                open_light.extend(is_veiled.into()),
                color(template.shallow),
                color(template.deep),
                Vec4::splat(template.depth_m),
            ],
        };
        let surface = seen.runs().flat_map(|run| self.surface_draw(&run, pool, &water, is_medium, faces)).collect();
        Some(PoolPlan { surface, beyond: (self.view(beyond, runs), depths), mirror, uniforms })
    }

    /// What appears in a view through a level surface, with any triangles that are too large for that split.
    fn refracted(&self, view: &View<'a>, level_y: f32, ior: f32) -> Vec<Run<'a>> {
        let pixel = 2.0 * view.viewpoint.half_extent(1.0).y / self.frame.shot.size.height as f32;
        let refraction = Refraction { frustum: view.frustum, level_y, ior, tolerance: 0.4 * pixel };
        let refine = |Run { batch, mut placements, .. }: Run<'a>| {
            // Parallel rays all bend alike, and a skin has no large triangles.
            let may_bend =
                !view.viewpoint.is_orthographic() && batch.item.deformed.is_none() && batch.item.joints.is_none();
            let mut runs = Vec::new();
            placements.retain(|&own| {
                let cut = may_bend
                    .then(|| refraction.refine(&batch.item.geometry, batch.bounds, own.world_from_mesh))
                    .flatten();
                let is_whole = cut.is_none();
                runs.extend(cut.filter(|cut| !cut.indices.is_empty()).map(|cut| Run {
                    batch,
                    cut: Some(Shared::new(cut)),
                    placements: vec![own],
                }));
                is_whole
            });
            runs.into_iter().chain((!placements.is_empty()).then_some(Run { batch, cut: None, placements }))
        };
        self.find(|own| refraction.touches(own)).into_par_iter().flat_map_iter(refine).collect()
    }

    fn surface_draw(
        &mut self,
        run: &Run<'a>,
        pool: &Pool,
        water: &Water,
        is_medium: bool,
        faces: Faces,
    ) -> Vec<MeshDraw> {
        let (batch, shot) = (run.batch, self.frame.shot);
        let mut switches = self.lighting | forward::debug_switches(shot, self.output);
        switches.set(Switches::TEMPLATE, !is_medium);
        switches.set(Switches::HAS_DISPERSION, water.dispersion > 0.0);
        switches.set(Switches::ONLY_SIDES, faces == Faces::Sides);
        switches.set(Switches::HAS_FILM, water.thin_film_nm > 0.0);
        switches.set(Switches::HAS_FOAM, water.foam_width_m > 0.0);
        let is_curved = !pool.is_level && !batch.item.geometry.normals.is_empty();
        let interface = if is_curved { Interface::NORMALS } else { Interface::empty() };
        let pipeline = PipelineKey {
            variant: Variant { program: Program::Water, profile: self.profile, interface },
            switches,
            vertices: Some(VertexLayout::default()),
            primitive: wgpu::PrimitiveState { front_face: forward::front_face(batch), ..Default::default() },
            depth: depth_state(wgpu::CompareFunction::GreaterEqual, true),
            color: scene_target(None),
            has_fragment_stage: true,
            samples: shot.aa.samples(),
        };
        self.draws(&[run], [pipeline]).0
    }
}

/// A template has its own ripples and its own width of foam.
fn template_water(template: &Template) -> Water {
    let foam_width_m = Water::default().foam_width_m * template.shoreline.w;
    Water {
        foam_color: template.shoreline.truncate(),
        foam_width_m,
        wave_height_m: 0.02,
        wave_length_m: 1.5,
        ..Water::default()
    }
}

/// Draws what the `index`th pool of a tile shows, and gives the bind group for its surface.
pub fn record(recorder: &mut Recorder<'_>, index: usize, plan: &PoolPlan<'_>) -> wgpu::BindGroup {
    let (gpu, fixtures, samples) = (recorder.gpu, recorder.fixtures, recorder.frame.shot.aa.samples());
    let (beyond, depths) = &plan.beyond;
    let mut draw = |name, slot: usize, view: &ViewPlan<'_>| {
        let canvas = recorder.targets.canvas(gpu, 1 + 2 * index + slot, view, samples, false);
        forward::record(recorder, name, view, &[], &canvas);
        canvas.light().clone()
    };
    let (light, mirror) = (draw("refraction", 0, beyond), plan.mirror.as_ref().map(|view| draw("reflection", 1, view)));

    // Not every adapter can read a depth buffer that has several samples.
    let depth = recorder.targets.depth(gpu, index, beyond.view.size);
    let mut pass = recorder.begin("refraction", None, Some((&depth, true)));
    pass.set_bind_group(
        0,
        &recorder.frame_group(
            &FrameUniforms::new(recorder.frame, recorder.plan.panel.profile, &beyond.view, &recorder.plan.tables),
            None,
            None,
        ),
        &[],
    );
    recorder.draw_meshes(&mut pass, depths, None);
    drop(pass);

    let uniforms = gpu.filled_buffer("pool", bytemuck::bytes_of(&plan.uniforms), wgpu::BufferUsages::UNIFORM);
    let textures = [&light, &depth, mirror.as_ref().unwrap_or(&fixtures.blank)].map(TextureView);
    gpu.bind(&fixtures.pool_layout, [uniforms.as_entire_binding()].into_iter().chain(textures))
}
