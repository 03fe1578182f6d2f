// What every draw of a panel shares. Positions are offsets from the eye, along the world's axes.

struct Frame {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    shadow_clip_from_relative: mat4x4f,
    eye: vec3f,
    light_count: u32,
    // The camera's +Z.
    back: vec3f,
    orthographic: f32,
    to_sun: vec3f,
    shadow_texel_m: f32,
    sun_color: vec3f,
    shadow_depth_m: f32,
    shadow_right: vec3f,
    shadow_resolution: f32,
    shadow_up: vec3f,
    // How much of the floor's light comes from the sun.
    ground_sun_share: f32,
    // The floor's least x and z, then its greatest.
    ground_corners: vec4f,
    // The size of the environment's atlas, then of its unfiltered level.
    atlas_sizes: vec4f,
    // The least and greatest depth of the scene.
    depth_span_m: vec2f,
    ground_height: f32,
    debug_view: u32,
    // Linear, and black where the background is not a plain colour.
    background: vec4f,
    up: vec3f,
    time_s: f32,
    // How tall the picture is at the eye, and one metre in front of it.
    view_height_m: vec2f,
    harmonics: array<vec4f, 9>,
}

// A light other than the shadow-casting sun.
struct Light {
    position: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    cone_scale: f32,
    back: vec3f,
    cone_offset: f32,
    is_sun: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> lights: array<Light>;
@group(0) @binding(2) var fgd_table: texture_2d<f32>;
@group(0) @binding(3) var environment_atlas: texture_2d<f32>;
@group(0) @binding(4) var environment_sampler: sampler;
@group(0) @binding(5) var shadow_map: texture_depth_2d;
@group(0) @binding(6) var shadow_sampler: sampler_comparison;
// A copy of the scene buffer so far, for glass.
@group(0) @binding(7) var behind: texture_2d<f32>;

// One triangle that covers the whole target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}
