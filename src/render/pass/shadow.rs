//! The shadow maps. Nothing is culled, so that a one-sided wall stops light from either side.
//!
//! A map is kept until its view or its casters change. Where only some casters move, the rest are kept in a second copy,
//! from which just the texels around the moving ones are put back.

use std::collections::HashMap;

use glam::{UVec2, Vec2};

use super::{Recorder, depth_state};
use crate::profile::{Blend, Profile, Surface};
use crate::render::inputs::material_inputs;
use crate::render::layout::VertexLayout;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{MeshDraw, Planner, group_alike};
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::uniforms::FrameUniforms;
use crate::scene::{AlphaMode, Bounds, Geometry, Material, Shared, Topology};
use crate::stage::{Layer, Run, ShadowView};

/// A corner and a size, in texels of a page.
type Patch = (UVec2, UVec2);

pub struct ShadowJob {
    view: ShadowView,
    /// It draws into the copy that holds only what does not move.
    is_for_copy: bool,
    start: Start,
    draws: Vec<MeshDraw>,
}

#[derive(Clone, Copy)]
enum Start {
    ClearPage,
    Wipe(Patch),
    Restore(Patch),
    /// Another job has just cleared its page.
    Cleared,
}

/// What the maps on the device hold.
#[derive(Default)]
pub struct ShadowCache {
    /// The side of a page, and how many there are.
    pub shape: (u32, u32),
    pub has_copy: bool,
    drawn: HashMap<(u32, UVec2), Drawn>,
}

struct Drawn {
    view: ShadowView,
    /// The layers that it saw: those that do not move, and those that do.
    layers: [Vec<Shared<Layer>>; 2],
    /// If any caster could be different in another.
    profile: Option<Profile>,
    is_copied: bool,
}

impl ShadowCache {
    pub fn plan<'a>(&mut self, planner: &mut Planner<'a, '_>) -> Vec<ShadowJob> {
        let (shadows, posed) = (&planner.frame.shadows, &planner.frame.stage.posed);
        if !shadows.views.is_empty() && (shadows.page_side != self.shape.0 || shadows.page_count() > self.shape.1) {
            *self = Self { shape: (shadows.page_side, shadows.page_count()), ..Self::default() };
        }
        let (mut before, mut jobs) = (std::mem::take(&mut self.drawn), Vec::new());
        for page in shadows.views.chunk_by(|a, b| a.page == b.page) {
            let (first_job, mut is_all_new) = (jobs.len(), true);
            for &view in page {
                let seen = |moves| {
                    posed.layers.iter().filter(move |layer| layer.moves == moves && view.frustum.touches(layer.bounds))
                };
                let layers = [false, true].map(|moves| seen(moves).cloned().collect::<Vec<_>>());
                let is_current = |old: &Drawn| {
                    old.view == view
                        && old.layers[0] == layers[0]
                        && old.profile.is_none_or(|own| own == planner.profile)
                };
                let old = before.remove(&(view.page, view.corner)).filter(is_current);
                let mut drawn = Drawn {
                    view,
                    layers,
                    profile: old.as_ref().and_then(|old| old.profile),
                    is_copied: old.as_ref().is_some_and(|old| old.is_copied),
                };
                let mut job = |is_for_copy, start, layers: &mut dyn Iterator<Item = &'a Shared<Layer>>| {
                    let runs: Vec<_> = layers
                        .flat_map(|layer| layer.find(|own| view.frustum.touches(own)))
                        .filter(|run| run.batch.item.casts_shadow)
                        .collect();
                    let differs = runs.iter().any(|run| !casts_alike_everywhere(&run.batch.item.material));
                    drawn.profile = drawn.profile.or(differs.then_some(planner.profile));
                    let casts = |surface: &Surface| surface.casts_shadows;
                    jobs.push(ShadowJob {
                        view,
                        is_for_copy,
                        start,
                        draws: planner.depth_draws(
                            &runs,
                            if view.is_sealed { Switches::SEALED } else { Switches::empty() },
                            casts,
                        ),
                    });
                };
                let whole = Start::Wipe((view.corner, UVec2::splat(view.side)));
                match &old {
                    None => job(false, whole, &mut seen(false).chain(seen(true))),
                    Some(old) if old.layers[1] == drawn.layers[1] => {}
                    Some(old) => {
                        if !std::mem::replace(&mut drawn.is_copied, true) {
                            job(true, whole, &mut seen(false));
                        }
                        let moved =
                            patch(&view, old.layers[1].iter().chain(&drawn.layers[1]).map(|layer| layer.bounds));
                        job(false, Start::Restore(moved), &mut seen(true));
                        self.has_copy = true;
                    }
                }
                is_all_new &= old.is_none();
                self.drawn.insert((view.page, view.corner), drawn);
            }
            for (index, job) in jobs[first_job..].iter_mut().enumerate().filter(|_| is_all_new) {
                job.start = if index == 0 { Start::ClearPage } else { Start::Cleared };
            }
        }
        planner
            .needs
            .pipelines
            .extend(jobs.iter().filter_map(|job| job.start.pipeline()).map(|(pipeline, _)| pipeline));
        jobs.sort_by_key(|job| !job.is_for_copy);
        jobs
    }
}

fn casts_alike_everywhere(material: &Material) -> bool {
    let is_solid = material.alpha_mode == AlphaMode::Opaque && !material.refracts();
    is_solid && material.unity.properties.is_empty() && material.unity.shader.is_none()
}

/// The texels of a view that some boxes can touch.
fn patch(view: &ShadowView, boxes: impl Iterator<Item = Bounds>) -> Patch {
    let seen = boxes.map(|bounds| view.frustum.project(bounds)).fold(Bounds::EMPTY, Bounds::union);
    // A box that holds a lamp's whole view has no face in it.
    let seen = if seen.is_empty() { Bounds::around([glam::Vec3::ONE, glam::Vec3::NEG_ONE]) } else { seen };
    let texel = |x: f32, y: f32, margin: f32| {
        ((Vec2::new(x, -y) + 1.0) / 2.0 * view.side as f32 + margin).as_uvec2().min(UVec2::splat(view.side))
    };
    let corner = texel(seen.min.x, seen.max.y, -2.0);
    (view.corner + corner, texel(seen.max.x, seen.min.y, 3.0) - corner)
}

impl Start {
    fn pipeline(self) -> Option<(PipelineKey, Patch)> {
        let (Self::Wipe(patch) | Self::Restore(patch)) = self else { return None };
        let variant = Variant { program: Program::Restore, profile: Profile::Gltf, interface: Interface::empty() };
        let key = PipelineKey {
            depth: depth_state(wgpu::CompareFunction::Always, true),
            has_fragment_stage: matches!(self, Self::Restore(_)),
            ..PipelineKey::full_screen(variant)
        };
        Some((key, patch))
    }
}

impl<'a> Planner<'a, '_> {
    /// Draws the depth of those of `runs` whose surface is `wanted`. Of `switches`, only those of a sealed map and of water count.
    pub fn depth_draws(
        &mut self,
        runs: &[Run<'a>],
        switches: Switches,
        wanted: impl Fn(&Surface) -> bool,
    ) -> Vec<MeshDraw> {
        let draw = |alike: Vec<&Run<'a>>| {
            let (item, profile) = (&alike[0].batch.item, self.profile);
            let surface = self.materials.surface(&(item.material.clone(), profile));
            let is_drawn = item.geometry.topology == Topology::Triangles && wanted(surface);
            let mut pipeline =
                is_drawn.then(|| pipeline(profile, surface, &item.geometry, switches.contains(Switches::SEALED)))?;
            pipeline.switches |= switches & Switches::HAS_WATER;
            self.draws(&alike, [pipeline]).0.pop()
        };
        group_alike(runs).into_iter().filter_map(draw).collect()
    }
}

fn pipeline(profile: Profile, surface: &Surface, geometry: &Geometry, is_sealed: bool) -> PipelineKey {
    let has_holes = surface.cutoff.is_some() || surface.blend != Blend::Opaque;
    // Every solid caster shares one pipeline, whatever its profile.
    let (profile, (interface, mut switches, vertices)) = if has_holes {
        (profile, material_inputs(surface, geometry, false))
    } else {
        (Profile::Gltf, (Interface::empty(), Switches::empty(), VertexLayout::default()))
    };
    switches &= Switches::HAS_BASE_MAP | Switches::HAS_MASK_MAP | Switches::FADES | Switches::KEEPS_REFLECTIONS;
    switches.set(Switches::SEALED, is_sealed && surface.blend != Blend::Opaque);
    PipelineKey {
        variant: Variant { program: Program::Shadow, profile, interface: interface | Interface::DEPTH_ONLY },
        switches,
        vertices: Some(vertices),
        primitive: wgpu::PrimitiveState::default(),
        depth: depth_state(wgpu::CompareFunction::Greater, true),
        color: None,
        has_fragment_stage: has_holes,
        samples: 1,
    }
}

/// `copy` holds only the casters that do not move.
pub fn record(recorder: &mut Recorder<'_>, copy: Option<&wgpu::TextureView>) {
    let plan = recorder.plan;
    for jobs in plan.shadows.chunk_by(|a, b| (a.is_for_copy, a.view.page) == (b.is_for_copy, b.view.page)) {
        let (page, is_for_copy) = (jobs[0].view.page, jobs[0].is_for_copy);
        let Some(pages) = (if is_for_copy { copy } else { recorder.shadow_pages.as_ref() }) else { continue };
        let target = super::layer_of(pages, page);
        let mut pass = recorder.begin("shadow", None, Some((&target, matches!(jobs[0].start, Start::ClearPage))));
        for ShadowJob { view, start, draws, .. } in jobs {
            let group =
                recorder.frame_group(&FrameUniforms::of_depth(&view.frustum), copy.filter(|_| !is_for_copy), None);
            let ShadowView { corner, side, .. } = *view;
            pass.set_bind_group(0, &group, &[]);
            pass.set_viewport(corner.x as f32, corner.y as f32, side as f32, side as f32, 0.0, 1.0);
            if let Some((pipeline, (corner, size))) = start.pipeline() {
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                pass.set_pipeline(recorder.pipelines.get(&pipeline));
                pass.draw(3 * page..3 * page + 3, 0..1);
            }
            pass.set_scissor_rect(corner.x, corner.y, side, side);
            recorder.draw_meshes(&mut pass, draws, None);
        }
    }
}
