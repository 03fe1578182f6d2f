// A `Surface` of `src/profile/surface.rs`, and the reading of its maps.

import package::common::frame::frame;
import package::common::mesh::Varyings;
import package::profile::{detail_color, detail_normal, tangent_normal};

// A map that is off is bound to a blank that is never read.
override HAS_BASE_MAP = false;
override HAS_MASK_MAP = false;
override HAS_OCCLUSION_MAP = false;
override HAS_EMISSION_MAP = false;
override HAS_NORMAL_MAP = false;
override HAS_HEIGHT_MAP = false;
override HAS_DETAIL_COLOR = false;
override HAS_DETAIL_NORMAL = false;
override HAS_DETAIL_MASK = false;
override HAS_MATCAP = false;
override HAS_MATCAP_MASK = false;
override HAS_TRANSMISSION = false;
override MASK_HOLDS_OCCLUSION = false;
// How the surface blends. With neither it is opaque.
override FADES = false;
override KEEPS_REFLECTIONS = false;

struct UvTransform {
    // The two columns of the linear part.
    axes: vec4f,
    // In z, which of the first five maps one of the finish's follows.
    offset: vec4f,
}

// As `src/scene/finish.rs` describes them.
struct FinishFactors {
    reflectance: vec3f,
    specular: f32,
    absorption: vec3f,
    transmission: f32,
    sheen: vec4f,
    thickness: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal_scale: f32,
}

// MToon's numbers, as `src/scene/toon.rs` describes them.
struct Toon {
    shade_color: vec3f,
    toony: f32,
    matcap_color: vec3f,
    gi_equalization: f32,
    rim_color: vec3f,
    rim_lighting_mix: f32,
    outline_color: vec3f,
    outline_lighting_mix: f32,
    shading_shift: f32,
    shading_shift_scale: f32,
    rim_power: f32,
    rim_lift: f32,
    // In metres, and in heights of the picture.
    outline_widths: vec2f,
    uv_scroll: vec2f,
    uv_rotation: f32,
}

struct Material {
    base_color: vec4f,
    emission: vec3f,
    cutoff: f32,
    // Metallic, smoothness and occlusion where their maps are 0, and where they are 1.
    at_zero: vec3f,
    normal_scale: f32,
    at_one: vec3f,
    parallax: f32,
    // The strengths of the detail colour, normal and smoothness.
    detail_scales: vec3f,
    matcap_multiplies: f32,
    ior: f32,
    // Base, mask, occlusion, normal and emission; then from the base map's UVs to the detail maps'; then the finish's.
    uv_transforms: array<UvTransform, 11>,
    toon: Toon,
    finish: FinishFactors,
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
@group(1) @binding(11) var height_map: texture_2d<f32>;
@group(1) @binding(12) var height_sampler: sampler;
@group(1) @binding(13) var detail_color_map: texture_2d<f32>;
@group(1) @binding(14) var detail_color_sampler: sampler;
@group(1) @binding(15) var detail_normal_map: texture_2d<f32>;
@group(1) @binding(16) var detail_normal_sampler: sampler;
@group(1) @binding(17) var detail_mask_map: texture_2d<f32>;
@group(1) @binding(18) var detail_mask_sampler: sampler;
@group(1) @binding(19) var matcap_map: texture_2d<f32>;
@group(1) @binding(20) var matcap_sampler: sampler;
@group(1) @binding(21) var matcap_mask_map: texture_2d<f32>;
@group(1) @binding(22) var matcap_mask_sampler: sampler;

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

// Unity's one step of parallax. `to_eye` is in tangent space, where V runs up the image.
fn shift_by_height(uvs: Uvs, to_eye: vec3f) -> Uvs {
    if HAS_HEIGHT_MAP {
        let height = textureSample(height_map, height_sampler, uvs.base).r;
        let by = material.parallax * (height - 0.5) * vec2f(to_eye.x, -to_eye.y) / (abs(to_eye.z) + 0.42);
        return Uvs(uvs.base + by, uvs.mask + by, uvs.occlusion + by, uvs.normal + by, uvs.emission + by);
    }
    return uvs;
}

fn read_base_color(in: Varyings, uvs: Uvs) -> vec4f {
    var color = material.base_color;
    @if(COLORS) {
        color *= in.color;
    }
    if HAS_BASE_MAP {
        color *= textureSample(base_map, base_sampler, uvs.base);
    }
    return color;
}

// Metallic, smoothness and occlusion.
fn read_masks(uvs: Uvs) -> vec3f {
    var values = vec3f(1.0);
    if HAS_MASK_MAP {
        let texel = textureSample(mask_map, mask_sampler, uvs.mask);
        values = vec3f(texel.rg, select(1.0, texel.b, MASK_HOLDS_OCCLUSION));
    }
    if HAS_OCCLUSION_MAP {
        values.z = textureSample(occlusion_map, occlusion_sampler, uvs.occlusion).r;
    }
    return saturate(mix(material.at_zero, material.at_one, values));
}

fn read_detail_mask(uvs: Uvs) -> f32 {
    if HAS_DETAIL_MASK {
        return textureSample(detail_mask_map, detail_mask_sampler, uvs.base).r;
    }
    return 1.0;
}

// The shading normal in tangent space.
fn read_tangent_normal(uvs: Uvs, detail_mask: f32) -> vec3f {
    var normal = vec3f(0.0, 0.0, 1.0);
    if HAS_NORMAL_MAP {
        normal = tangent_normal(textureSample(normal_map, normal_sampler, uvs.normal), material.normal_scale);
    }
    if HAS_DETAIL_NORMAL {
        let texel = textureSample(detail_normal_map, detail_normal_sampler, transform_uv(5u, uvs.base));
        normal = mix(normal, detail_normal(normal, tangent_normal(texel, material.detail_scales.y)), detail_mask);
    }
    return normal;
}

// A colour, and in w a smoothness, with the detail map laid over them.
fn with_detail(surface: vec4f, uvs: Uvs, detail_mask: f32) -> vec4f {
    if HAS_DETAIL_COLOR {
        let texel = textureSample(detail_color_map, detail_color_sampler, transform_uv(5u, uvs.base));
        return mix(surface, detail_color(surface, texel, material.detail_scales.xz), detail_mask);
    }
    return surface;
}

fn read_emission(uvs: Uvs) -> vec3f {
    if HAS_EMISSION_MAP {
        return material.emission * textureSample(emission_map, emission_sampler, uvs.emission).rgb;
    }
    return material.emission;
}

fn read_matcap(normal: vec3f, to_eye: vec3f) -> vec3f {
    // Axes that face this pixel's ray, so that the matcap does not slide towards the edge of the picture.
    let right = normalize(cross(frame.up, to_eye));
    let uv = 0.5 + 0.495 * vec2f(dot(normal, right), -dot(normal, cross(to_eye, right)));
    return textureSample(matcap_map, matcap_sampler, uv).rgb;
}

// Premultiplied light with the matcap added or multiplied in.
fn with_matcap(light: vec4f, normal: vec3f, to_eye: vec3f, uvs: Uvs) -> vec4f {
    if HAS_MATCAP {
        let matcap = read_matcap(normal, to_eye);
        var mask = 1.0;
        if HAS_MATCAP_MASK {
            mask = textureSample(matcap_mask_map, matcap_mask_sampler, uvs.base).r;
        }
        let blended = mix(light.rgb + matcap * light.a, light.rgb * matcap, material.matcap_multiplies);
        return vec4f(mix(light.rgb, blended, mask), light.a);
    }
    return light;
}
