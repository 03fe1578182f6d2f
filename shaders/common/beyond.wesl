// What is seen through a pool's surface and in it. Each was drawn in a pass of its own, with only what lies on its side.

import package::common::frame::{Water, environment_sampler, toward_eye};
import package::common::veil::bend_at;

// `PoolUniforms` in `src/render/pass/water.rs`.
struct Pool {
    water: Water,
    beyond_from_relative: mat4x4f,
    relative_from_beyond: mat4x4f,
    mirror_from_relative: mat4x4f,
    least: vec3f,
    is_closed: f32,
    greatest: vec3f,
    // Whether the eye is on the water's side.
    is_under: f32,
    // The light that it has from the sky, and from the sky and the sun unless it is all in shade.
    sky_light: vec3f,
    has_mirror: f32,
    open_light: vec3f,
    // Whether the pass beyond has refracted each thing and dimmed it by its own depth, as it can under a level surface.
    is_veiled: f32,
    // The `template` look's.
    shallow: vec4f,
    deep: vec4f,
    template_depth_m: f32,
}

@group(1) @binding(0) var<uniform> pool: Pool;
@group(1) @binding(1) var beyond_light: texture_2d<f32>;
@group(1) @binding(2) var beyond_depth: texture_2d<f32>;
@group(1) @binding(3) var mirror_light: texture_2d<f32>;

const ENDLESS_M = 1e6;

// What one pixel of the pass beyond shows.
struct Sight {
    uv: vec2f,
    // Where it really is.
    point: vec3f,
    is_found: bool,
}

fn uv_of(clip: vec4f) -> vec2f {
    return clip.xy / max(clip.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
}

fn sight_at(uv: vec2f) -> Sight {
    let size = vec2f(textureDimensions(beyond_depth));
    let texel = clamp(floor(uv * size), vec2f(0.0), size - 1.0);
    let depth = textureLoad(beyond_depth, vec2i(texel), 0).r;
    let point = pool.relative_from_beyond * vec4f(((texel + 0.5) / size - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
    let shown = point.xyz / max(point.w, 1e-30);
    let to_eye = toward_eye(shown);
    let shrink = select(1.0, bend_at(length(to_eye.xz) / max(to_eye.y, 1e-6), pool.water.ior).shrink, pool.is_veiled > 0.0);
    return Sight(uv, vec3f(shown.x, pool.water.level + (shown.y - pool.water.level) / shrink, shown.z), depth > 0.0);
}

fn straight_sight(surface: vec3f) -> Sight {
    return sight_at(uv_of(pool.beyond_from_relative * vec4f(surface, 1.0)));
}

// How far under the surface's own plane a sight is. `normal` faces the eye.
fn sunk_m(sight: Sight, surface: vec3f, normal: vec3f) -> f32 {
    return select(ENDLESS_M, dot(surface - sight.point, normal), sight.is_found);
}

// How far the picture shifts where light is turned by `turn` beyond what the pass itself allowed for. The shift stops
// growing with depth, so that the edge of a fish does not tear away from the bed behind it.
fn shift_by(surface: vec3f, turn: vec3f, depth_m: f32) -> vec2f {
    const MOST_M = 0.9;
    let start = pool.beyond_from_relative * vec4f(surface, 1.0);
    let along_m = MOST_M * (1.0 - exp(-max(depth_m, 0.0) / (0.5 * MOST_M)));
    let shifted = surface + (turn - toward_eye(surface)) * along_m;
    return uv_of(pool.beyond_from_relative * vec4f(shifted, 1.0)) - uv_of(start);
}

// Premultiplied light, and how much of what is behind it all still shows.
fn light_beyond(uv: vec2f) -> vec4f {
    return textureSampleLevel(beyond_light, environment_sampler, uv, 0.0);
}

fn light_mirrored(point: vec3f) -> vec4f {
    return textureSampleLevel(mirror_light, environment_sampler, uv_of(pool.mirror_from_relative * vec4f(point, 1.0)), 0.0);
}

// How far a ray goes before it leaves a closed pool's box.
fn exit_m(surface: vec3f, ray: vec3f) -> f32 {
    let to_walls = abs(select(pool.least, pool.greatest, ray > vec3f(0.0)) - surface) / max(abs(ray), vec3f(1e-9));
    return select(ENDLESS_M, min(to_walls.x, min(to_walls.y, to_walls.z)), pool.is_closed > 0.0);
}
