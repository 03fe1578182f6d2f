// What is seen through a pool's surface and in it. Each was drawn in a pass of its own, with only what lies on its side.

import package::common::frame::{Water, environment_sampler};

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
    // The light that it has from the sky, and from the sky and the sun in the open.
    sky_light: vec3f,
    has_mirror: f32,
    open_light: vec3f,
    // Whether the pass beyond has dimmed each thing by its own depth, as it can under a level surface.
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
    return Sight(uv, point.xyz / max(point.w, 1e-30), depth > 0.0);
}

fn straight_sight(surface: vec3f) -> Sight {
    return sight_at(uv_of(pool.beyond_from_relative * vec4f(surface, 1.0)));
}

// How far under the surface's own plane a sight is. `normal` faces the eye.
fn sunk_m(sight: Sight, surface: vec3f, normal: vec3f) -> f32 {
    return select(ENDLESS_M, dot(surface - sight.point, normal), sight.is_found);
}

// Where a point shows, pulled back smoothly towards `start` if it is near the edge of what was drawn or past it.
fn uv_within(start: vec2f, point: vec3f) -> vec2f {
    let offset = uv_of(pool.beyond_from_relative * vec4f(point, 1.0)) - start;
    let room = max(select(start, 1.0 - start, offset > vec2f(0.0)), vec2f(1e-4));
    let used = min(abs(offset) / room, vec2f(1e3));
    let most = max(used.x, used.y);
    return start + offset * inverseSqrt(sqrt(1.0 + most * most * most * most));
}

// Follows the bent ray until it is as deep as what it shows: in growing steps, and then by false position. It starts
// near, since the straight ray says little about a shelving bed that is seen from low down.
fn bent_sight(straight: Sight, surface: vec3f, normal: vec3f, ray: vec3f, farthest_m: f32) -> Sight {
    let descent = max(-dot(ray, normal), 0.05);
    var sight = straight;
    // A length along the ray, and how much farther it then had to go.
    var short = vec2f(0.0, max(sunk_m(straight, surface, normal), 0.0) / descent);
    var long = vec2f(0.0);
    var path_m = min(min(short.y, 0.08 * length(surface) + 0.3), farthest_m);
    for (var step = 0; step < 8; step++) {
        let tried = sight_at(uv_within(straight.uv, surface + ray * path_m));
        let left_m = sunk_m(tried, surface, normal) / descent - path_m;
        // Only a surface that is not level can have something in front of it here.
        if left_m >= -path_m {
            sight = tried;
        }
        if abs(left_m) < 0.02 * path_m + 1e-4 || (left_m > 0.0 && path_m >= farthest_m) {
            break;
        }
        short = select(short, vec2f(path_m, left_m), left_m > 0.0);
        long = select(vec2f(path_m, left_m), long, left_m > 0.0);
        let onwards_m = min(clamp(path_m + left_m, 1.25 * path_m, 2.3 * path_m), farthest_m);
        path_m = select(onwards_m, mix(short.x, long.x, clamp(short.y / (short.y - long.y), 0.1, 0.8)), long.x > 0.0);
    }
    return sight;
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
