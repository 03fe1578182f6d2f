// A `Surface` of `src/profile/surface.rs`, and the reading of its maps.

import package::common::mesh::Varyings;

// A map that is off is bound to a blank that is never read.
override HAS_BASE_MAP = false;
override HAS_MASK_MAP = false;
override HAS_OCCLUSION_MAP = false;
override HAS_EMISSION_MAP = false;
override MASK_HOLDS_OCCLUSION = false;
// How the surface blends. With neither it is opaque.
override FADES = false;
override KEEPS_REFLECTIONS = false;

struct UvTransform {
    // The two columns of the linear part.
    axes: vec4f,
    offset: vec4f,
}

struct Material {
    base_color: vec4f,
    emission: vec3f,
    cutoff: f32,
    // Metallic, smoothness and occlusion where their maps are 0, and where they are 1.
    at_zero: vec3f,
    normal_scale: f32,
    at_one: vec3f,
    // Base, mask, occlusion, normal and emission.
    uv_transforms: array<UvTransform, 5>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var mask_map: texture_2d<f32>;
@group(1) @binding(4) var mask_sampler: sampler;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var occlusion_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var emission_map: texture_2d<f32>;
@group(1) @binding(10) var emission_sampler: sampler;

fn transform_uv(map: u32, uv: vec2f) -> vec2f {
    let transform = material.uv_transforms[map];
    return transform.axes.xy * uv.x + transform.axes.zw * uv.y + transform.offset.xy;
}

struct Uvs {
    base: vec2f,
    mask: vec2f,
    occlusion: vec2f,
    normal: vec2f,
    emission: vec2f,
}

fn uvs_of(in: Varyings) -> Uvs {
    @if(SEPARATE_UVS) return Uvs(in.uv, in.mask_uv, in.occlusion_uv, in.normal_uv, in.emission_uv);
    @if(UVS && !SEPARATE_UVS) return Uvs(in.uv, in.uv, in.uv, in.uv, in.uv);
    @if(!UVS) return Uvs();
}

fn read_base_color(in: Varyings) -> vec4f {
    var color = material.base_color;
    @if(COLORS) {
        color *= in.color;
    }
    if HAS_BASE_MAP {
        color *= textureSample(base_map, base_sampler, uvs_of(in).base);
    }
    return color;
}

// Metallic, smoothness and occlusion.
fn read_masks(in: Varyings) -> vec3f {
    var values = vec3f(1.0);
    if HAS_MASK_MAP {
        let texel = textureSample(mask_map, mask_sampler, uvs_of(in).mask);
        values = vec3f(texel.rg, select(1.0, texel.b, MASK_HOLDS_OCCLUSION));
    }
    if HAS_OCCLUSION_MAP {
        values.z = textureSample(occlusion_map, occlusion_sampler, uvs_of(in).occlusion).r;
    }
    return saturate(mix(material.at_zero, material.at_one, values));
}

fn read_normal_map(in: Varyings) -> vec4f {
    return textureSample(normal_map, normal_sampler, uvs_of(in).normal);
}

fn read_emission(in: Varyings) -> vec3f {
    if HAS_EMISSION_MAP {
        return material.emission * textureSample(emission_map, emission_sampler, uvs_of(in).emission).rgb;
    }
    return material.emission;
}
