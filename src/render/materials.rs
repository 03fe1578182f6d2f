//! Each material's surface in each profile, and its bind group.

use bytemuck::{Pod, Zeroable};
use foldhash::{HashMap, HashSet};
use glam::{Vec3, Vec4};
use wgpu::BindingResource;

use super::fixtures::Fixtures;
use super::gpu::Gpu;
use super::textures::{Textures, is_black};
use crate::profile::{Map, Profile, Slot, Surface};
use crate::scene::{Filter, Material, Outline, Sampler, Shared, Toon, Wrap};
use crate::stage::Posed;
use crate::texels::Recipe;

pub type MaterialKey = (Shared<Material>, Profile);

/// `Material` in `shaders/common/material.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    base_color: Vec4,
    emission: Vec3,
    cutoff: f32,
    at_zero: Vec3,
    normal_scale: f32,
    at_one: Vec3,
    parallax: f32,
    detail_scales: Vec3,
    matcap_multiplies: f32,
    ior: Vec4,
    uv_transforms: [[f32; 8]; 11],
    toon: [Vec4; 7],
    finish: [Vec4; 4],
}

#[derive(Default)]
pub struct Materials {
    surfaces: HashMap<MaterialKey, Surface>,
    bound: HashMap<MaterialKey, wgpu::BindGroup>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    is_black: HashMap<Recipe, bool>,
    /// How many surfaces were left the last time that any were forgotten.
    kept: usize,
}

impl Materials {
    pub fn surface(&mut self, key: &MaterialKey) -> &Surface {
        self.surfaces.entry(key.clone()).or_insert_with(|| {
            let mut surface = key.1.surface(&key.0);
            let mut adds_nothing =
                |map: &mut Map| *self.is_black.entry(map.recipe.clone()).or_insert_with_key(is_black);
            if surface.maps.0[Slot::Emission as usize].take_if(&mut adds_nothing).is_some() {
                surface.emission = Vec3::ZERO;
            }
            surface.maps.0[Slot::Matcap as usize].take_if(|map| !surface.matcap_multiplies && adds_nothing(map));
            surface
        })
    }

    /// Forgets each material that `posed` does not draw, such as one that an expression tinted for a single frame.
    pub fn keep_only(&mut self, posed: &Posed) {
        // That reads every batch, seen or not, so it waits until there may be something to forget.
        if self.surfaces.len() < 2 * self.kept + 16 {
            return;
        }
        let drawn: HashSet<_> =
            posed.layers.iter().flat_map(|layer| &layer.batches).map(|batch| &batch.item.material).collect();
        self.surfaces.retain(|(material, _), _| drawn.contains(material));
        self.bound.retain(|(material, _), _| drawn.contains(material));
        self.kept = self.surfaces.len();
    }

    /// The maps of the surfaces that have no bind group yet.
    pub fn unbound_maps(&self) -> impl Iterator<Item = &Map> {
        let unbound = self.surfaces.iter().filter(|(key, _)| !self.bound.contains_key(key));
        unbound.flat_map(|(_, surface)| &surface.maps.0).flatten()
    }

    /// Makes the missing bind groups, once `textures` holds their maps.
    pub fn bind(&mut self, gpu: &Gpu, fixtures: &Fixtures, textures: &Textures) {
        for (key, surface) in &self.surfaces {
            if self.bound.contains_key(key) {
                continue;
            }
            for sampler in surface.maps.0.iter().flatten().map(|map| map.sampling.sampler) {
                self.samplers.entry(sampler).or_insert_with(|| gpu.device.create_sampler(&describe_sampler(sampler)));
            }
            let buffer =
                gpu.filled_buffer("material", bytemuck::bytes_of(&uniforms(surface)), wgpu::BufferUsages::UNIFORM);
            let maps = surface.maps.by_binding().into_iter().flat_map(|map| {
                let bound = map.map(|map| (textures.get(&map.recipe), &self.samplers[&map.sampling.sampler]));
                let (view, sampler) = bound.unwrap_or((&fixtures.blank, &fixtures.bilinear));
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            self.bound.insert(
                key.clone(),
                gpu.bind(&fixtures.material_layout, [buffer.as_entire_binding()].into_iter().chain(maps)),
            );
        }
    }

    pub fn bind_group(&self, key: &MaterialKey) -> &wgpu::BindGroup {
        &self.bound[key]
    }
}

fn uniforms(surface: &Surface) -> Uniforms {
    let remaps = [surface.metallic, surface.smoothness, surface.occlusion];
    let (placements, finish) = (surface.placements(), &surface.finish);
    Uniforms {
        base_color: surface.base_color,
        emission: surface.emission,
        cutoff: surface.cutoff.unwrap_or(0.0),
        at_zero: remaps.map(|remap| remap.at_zero).into(),
        normal_scale: surface.normal_scale,
        at_one: remaps.map(|remap| remap.at_one).into(),
        parallax: surface.parallax,
        detail_scales: surface.detail_scales,
        matcap_multiplies: surface.matcap_multiplies.into(),
        ior: Vec4::splat(surface.ior),
        toon: surface.toon.as_ref().map(toon_uniforms).unwrap_or_default(),
        finish: [
            finish.reflectance.extend(finish.specular),
            finish.absorption.extend(finish.transmission),
            finish.sheen.extend(finish.sheen_roughness),
            Vec4::new(finish.thickness, finish.coat, finish.coat_roughness, finish.coat_normal_scale),
        ],
        uv_transforms: std::array::from_fn(|index| {
            let (leader, transform) = match index {
                0..5 => (0, placements[index].1.matrix()),
                5 => (0, surface.detail_from_base),
                _ => surface.leader_of(Slot::OF_FINISH[index - 6]),
            };
            let [a, b, c, d, x, y] = transform.to_cols_array();
            [a, b, c, d, x, y, leader as f32, 0.0]
        }),
    }
}

/// `Toon` in `shaders/common/material.wesl`.
fn toon_uniforms(toon: &Toon) -> [Vec4; 7] {
    let widths =
        [Outline::Metres, Outline::ScreenHeights].map(|unit| f32::from(toon.outline == unit) * toon.outline_width);
    [
        toon.shade_color.extend(toon.toony),
        toon.matcap_color.extend(toon.gi_equalization),
        toon.rim_color.extend(toon.rim_lighting_mix),
        toon.outline_color.extend(toon.outline_lighting_mix),
        Vec4::new(toon.shading_shift, toon.shading_shift_scale, toon.rim_power, toon.rim_lift),
        Vec4::new(widths[0], widths[1], toon.uv_scroll.x, toon.uv_scroll.y),
        Vec4::splat(toon.uv_rotation),
    ]
}

fn describe_sampler(sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let filter = |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: match sampler.mipmap {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // Vulkan's recipe for no mipmaps: at 0 the minifying filter would never be chosen.
        lod_max_clamp: if sampler.mipmap.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    }
}
