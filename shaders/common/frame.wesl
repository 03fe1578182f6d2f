// What every draw of one view shares. Positions are offsets from its eye, along the world's axes.

import package::common::math::unit_or;

struct Frame {
    clip_from_relative: mat4x4f,
    // For rays: it ignores any cut along the water.
    relative_from_clip: mat4x4f,
    eye: vec3f,
    time_s: f32,
    // The camera's +Z.
    back: vec3f,
    orthographic: f32,
    up: vec3f,
    debug_view: u32,
    to_sun: vec3f,
    // How much of the floor's light comes from the sun.
    ground_sun_share: f32,
    sun_color: vec3f,
    // A light's colour when a white matte surface that faces it shows 1.
    white: f32,
    // The floor's least x and z, then its greatest.
    ground_corners: vec4f,
    // Of the unfiltered level of the environment's atlas.
    sharp_size: vec2f,
    // The least and greatest depth of the scene.
    depth_span_m: vec2f,
    ground_height: f32,
    rows: f32,
    // Linear, and black where the background is not a plain colour.
    background: vec4f,
    // How tall the picture is at the eye, and one metre in front of it.
    view_height_m: vec2f,
    near_m: f32,
    pool_count: u32,
    // Gives a point's depth from the picture's own camera, even in a reflection.
    camera_plane: vec4f,
    fog_color: vec3f,
    fog_density: f32,
    shadow_right: vec3f,
    shadow_page_side: f32,
    shadow_up: vec3f,
    cascade_side: f32,
    grid_corner: vec3f,
    grid_cells_per_m: f32,
    grid_size: vec3u,
    cascade_count: u32,
    // The water that this view looks through. Its extinction is 0 if there is none.
    medium: Medium,
    // The mean of the ambient light on a surface that faces up and on one that faces down.
    even_ambient: vec4f,
    harmonics: array<vec4f, 9>,
    cascades: array<Cascade, 8>,
    pools: array<Water, 16>,
}

struct Medium {
    extinction: vec3f,
    level: f32,
    // What it settles to, under the light that it has in the open.
    color: vec3f,
    ior: f32,
}

struct Cascade {
    // Along the light's axes.
    center: vec3f,
    texel_m: f32,
    depth_m: f32,
    end_m: f32,
}

// One body of `src/scene/water.rs`.
struct Water {
    extinction: vec3f,
    ior: f32,
    deep: vec3f,
    level: f32,
    // Its least x and z, then its greatest.
    corners: vec4f,
    foam_color: vec3f,
    foam_width_m: f32,
    flow: vec2f,
    wave_height_m: f32,
    wave_length_m: f32,
    chop: f32,
    dispersion: f32,
    caustics: f32,
    thin_film_nm: f32,
    floor: f32,
    // Where the bits of its outline start in `tables`.
    outline: u32,
}

// A light other than the frame's sun.
struct Light {
    // In the world.
    position: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    cone_scale: f32,
    back: vec3f,
    cone_offset: f32,
    kind: u32,
    // Where its shadow's tiles are listed in `tables`.
    tiles: u32,
    // The side of a tile, or 0 with no shadow; and texels for a slope of 1.
    tile_side: f32,
    focal: f32,
    near_m: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> lights: array<Light>;
@group(0) @binding(2) var fgd_table: texture_2d<f32>;
@group(0) @binding(3) var environment_atlas: texture_2d<f32>;
@group(0) @binding(4) var environment_sampler: sampler;
// Depths, 1 nearest the light.
@group(0) @binding(5) var shadow_pages: texture_2d_array<f32>;
@group(0) @binding(6) var point_sampler: sampler;
// A copy of the scene buffer so far, for glass.
@group(0) @binding(7) var behind: texture_2d<f32>;
// `src/render/tables.rs` lays these out.
@group(0) @binding(8) var<storage> tables: array<u32>;
// For the poses that the vertex stage applies, in threes of texels: the rows of a joint's matrix, an entry of a list of blend
// shapes, or what a shape adds to a vertex's position, normal and tangent. Without a GPU, a texture is read far faster than a buffer.
@group(0) @binding(9) var pose_rows: texture_2d<f32>;
// Nothing reads it, and only `TESTS_DEPTH_LATE` has it.
@group(0) @binding(10) var<storage, read_write> sink: u32;

// One triangle that covers the whole target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

// How tall a pixel is at a point.
fn pixel_m(relative: vec3f) -> f32 {
    return mix(frame.view_height_m.x, frame.view_height_m.y, -dot(relative, frame.back)) / frame.rows;
}

fn toward_eye(relative: vec3f) -> vec3f {
    return unit_or(-relative * (1.0 - frame.orthographic), frame.back);
}
