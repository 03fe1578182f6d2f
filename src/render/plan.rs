//! What a frame will draw, worked out before the device is needed.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Output;
use super::geometry::Vertices;
use super::layout::Instances;
use super::materials::{MaterialKey, Materials};
use super::pass::shadow::{ShadowCache, ShadowJob};
use super::pass::water::PoolPlan;
use super::pass::{backdrop, forward, halve};
use super::pipelines::PipelineKey;
use super::shader::{Interface, Switches};
use super::tables::Tables;
use super::view::{Tile, View};
use crate::profile::{Blend, Profile, WaterLook};

use crate::scene::Bounds;
use crate::stage::{Batch, Frame, Panel, Run, SeenPool};

pub struct PanelPlan<'a> {
    pub panel: Panel,
    pub tables: Tables<'a>,
    pub shadows: Vec<ShadowJob>,
    pub tiles: Vec<TilePlan<'a>>,
}

pub struct TilePlan<'a> {
    pub tile: Tile,
    pub pools: Vec<PoolPlan<'a>>,
    pub main: ViewPlan<'a>,
}

/// The draws of one view, in order.
pub struct ViewPlan<'a> {
    pub view: View<'a>,
    pub opaque: Vec<MeshDraw>,
    /// The sky and the floor: behind whatever blends, and hidden by whatever does not.
    pub backdrops: Vec<backdrop::Backdrop>,
    pub blended: Vec<MeshDraw>,
}

#[derive(Clone)]
pub struct MeshDraw {
    pub pipeline: PipelineKey,
    pub material: MaterialKey,
    pub vertices: Vertices,
    pub instances: Range<u32>,
}

/// What the device must hold before the plans can be recorded.
#[derive(Default)]
pub struct Needs {
    pub instances: Instances,
    pub vertices: HashSet<Vertices>,
    pub pipelines: HashSet<PipelineKey>,
}

/// Plans one panel.
pub struct Planner<'a, 'b> {
    pub frame: &'b Frame<'a>,
    pub profile: Profile,
    pub output: Output,
    /// What any lit surface of this panel must allow for. They do not change as the camera moves, so that flying
    /// through a map builds no pipeline twice.
    pub lighting: Switches,
    pub materials: &'b mut Materials,
    pub needs: &'b mut Needs,
}

impl<'a> Planner<'a, '_> {
    pub fn panel(&mut self, panel: Panel, shadows: &mut ShadowCache) -> PanelPlan<'a> {
        let frame = self.frame;
        let look = |seen: &SeenPool<'a>| self.profile.water_look(&seen.pool.material, frame.shot.water);
        let with_depth =
            frame.pools.iter().filter_map(|seen| Some((*seen, look(seen).filter(|look| *look != WaterLook::Lit)?)));
        let mut pools: Vec<_> = with_depth.collect();
        let flat = pools.split_off(pools.len().min(SeenPool::MOST));
        let media = pools.iter().filter(|(_, look)| *look == WaterLook::Medium && frame.shot.debug.is_none());
        let around_eye = media.clone().find(|(seen, _)| seen.holds_eye).map(|(seen, _)| (seen.pool, 1.0));
        let (tables, shadows) = (Tables::new(frame, self.profile, media.map(|(seen, _)| *seen)), shadows.plan(self));
        let plan_tile = |tile: Tile| {
            let view = View {
                medium: around_eye,
                ..View::new(frame.viewpoint, Tile::panel_size(frame), tile.corner.as_vec2(), tile.size)
            };
            let runs = self
                .find(|own| view.frustum.touches(own))
                .into_iter()
                .chain(flat.iter().flat_map(|(seen, _)| seen.runs()))
                .collect();
            let backdrops = backdrop::plan(frame, self.profile, self.lighting, around_eye.is_some());
            self.needs.pipelines.extend(backdrops.iter().map(|backdrop| backdrop.pipeline.clone()));
            let main = ViewPlan { backdrops, ..self.view(view, runs) };
            TilePlan { tile, pools: pools.iter().flat_map(|&(seen, look)| self.pool(seen, look, tile)).collect(), main }
        };
        PanelPlan { panel, tables, shadows, tiles: Tile::all(frame).map(plan_tile).collect() }
    }

    /// What a view sees, less the water that is drawn by its pool.
    pub fn find(&self, touches: impl Fn(Bounds) -> bool) -> Vec<Run<'a>> {
        let mut runs = self.frame.stage.posed.find(touches);
        runs.retain(|Run { batch: Batch { item, .. }, .. }| {
            item.is_seen
                && self
                    .profile
                    .water_look(&item.material, self.frame.shot.water)
                    .is_none_or(|look| look == WaterLook::Lit)
        });
        runs
    }

    pub fn view(&mut self, view: View<'a>, runs: Vec<Run<'a>>) -> ViewPlan<'a> {
        let (mut opaque, mut blended) = (Vec::new(), Vec::new());
        for alike in group_alike(&runs) {
            let batch = alike[0].batch;
            let surface = self.materials.surface(&(batch.item.material.clone(), self.profile));
            let (queue, is_opaque) = (surface.queue, surface.blend == Blend::Opaque);
            let pipelines = forward::pipelines(self.frame, (self.profile, self.output, self.lighting), surface, batch);
            self.needs.pipelines.extend(surface.is_frosted().then(halve::pipeline));
            let (draws, all) = self.draws(&alike, pipelines);
            if is_opaque {
                opaque.extend(draws.into_iter().map(|draw| (queue, draw)));
                continue;
            }
            let placements = alike.iter().flat_map(|run| run.placements.iter().map(|own| (run.batch, own)));
            for ((batch, placement), slot) in placements.zip(all) {
                let depth = view.viewpoint.depth_of(placement.world_from_mesh.transform_point3(batch.bounds.center()));
                let rank = (queue, depth, placement.order);
                blended.extend(draws.iter().map(|draw| (rank, MeshDraw { instances: slot..slot + 1, ..draw.clone() })));
            }
        }
        opaque.sort_by_key(|(queue, _)| *queue);
        // By queue, then far to near, then as the scene lists them.
        blended.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        let opaque = opaque.into_iter().map(|(_, draw)| draw).collect();
        ViewPlan { view, opaque, backdrops: Vec::new(), blended: blended.into_iter().map(|(_, draw)| draw).collect() }
    }

    /// Lists the placements of runs that are alike as instances, and draws them all with each pipeline.
    pub fn draws(
        &mut self,
        alike: &[&Run<'a>],
        pipelines: impl IntoIterator<Item = PipelineKey>,
    ) -> (Vec<MeshDraw>, Range<u32>) {
        let (item, vertices) = (&alike[0].batch.item, Vertices::of(alike[0]));
        let first = self.needs.instances.list.len() as u32;
        alike.iter().for_each(|run| self.needs.instances.add(run));
        self.needs.vertices.insert(vertices.clone());
        let (instances, material) =
            (first..self.needs.instances.list.len() as u32, (item.material.clone(), self.profile));
        let morphs = item.geometry.morph_targets.iter().any(|target| !target.deltas.is_empty());
        let draw = |mut pipeline: PipelineKey| {
            pipeline.variant.interface.set(Interface::SKINNED, item.joints.is_some());
            pipeline.switches.set(Switches::MORPHS, item.joints.is_some() && morphs);
            self.needs.pipelines.insert(pipeline.clone());
            MeshDraw { pipeline, material: material.clone(), vertices: vertices.clone(), instances: instances.clone() }
        };
        (pipelines.into_iter().map(draw).collect(), instances)
    }
}

/// Gathers the runs that differ only in their joints and shapes, since one call draws those. The groups keep the order of their first.
pub fn group_alike<'r, 'a>(runs: &'r [Run<'a>]) -> Vec<Vec<&'r Run<'a>>> {
    let (mut groups, mut known) = (Vec::<Vec<_>>::new(), HashMap::new());
    for run @ Run { batch: Batch { item, mirrored, .. }, .. } in runs {
        let likeness = item.joints.as_ref().map(|_| (&item.geometry, &item.deformed, &item.material, mirrored));
        let group = likeness.map_or(groups.len(), |own| *known.entry(own).or_insert(groups.len()));
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(run);
    }
    groups
}

/// See [`Planner::lighting`].
pub fn lighting(frame: &Frame<'_>, profile: Profile) -> Switches {
    let (posed, environment, shot) = (&frame.stage.posed, &frame.stage.environment, frame.shot);
    let mut pools = posed.layers.iter().flat_map(|layer| &layer.pools);
    let has_medium = pools.any(|pool| profile.water_look(&pool.material, shot.water) == Some(WaterLook::Medium));
    let lamps = || posed.lights.iter().filter(|own| !own.is_sun());
    let sun_casts = frame.sun.is_some_and(|sun| sun.light.casts_shadow);
    let is_map = frame.stage.asset.scene.map.is_some();
    let switches = [
        (Switches::HAS_PANORAMA, environment.atlas.is_some()),
        (Switches::GREY_PANORAMA, environment.atlas.as_ref().is_some_and(|atlas| atlas.is_grey)),
        (Switches::FLAT_AMBIENT, environment.atlas.is_some() && environment.is_flat),
        (Switches::HAS_SUN, frame.sun.is_some()),
        (Switches::HAS_SHADOW, frame.shadows.sun.is_some() || is_map && sun_casts),
        (Switches::SEALED, frame.shadows.sun.as_ref().map_or(is_map, |sun| sun.is_sealed)),
        (Switches::HAS_LIGHTS, !frame.other_lights.is_empty() || lamps().next().is_some()),
        (
            Switches::HAS_LAMP_SHADOWS,
            lamps().any(|lamp| lamp.light.casts_shadow) && shot.shadows == crate::shot::Switch::On,
        ),
        (Switches::HAS_FOG, frame.fog.is_some()),
        (Switches::HAS_WATER, has_medium && shot.debug.is_none()),
    ];
    switches.into_iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| switch).collect()
}

impl ViewPlan<'_> {
    pub fn has_frosted_glass(&self) -> bool {
        self.blended.iter().any(|draw| draw.pipeline.switches.contains(Switches::IS_FROSTED))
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
}
