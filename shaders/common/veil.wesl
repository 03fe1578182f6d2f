// What lies between the eye and a point: water, or each profile's fog.

import package::common::frame::{frame, toward_eye};
import package::common::math::square;
import package::profile::fog_depth;

override HAS_FOG = false;
override HAS_WATER = false;

// Light from the point arrives as `passed` times itself, plus `added`.
struct Veil {
    passed: vec3f,
    added: vec3f,
}

// The tangent of a ray's angle from the vertical in the air, and how much of that is left once it is in the water.
struct Bend {
    in_air: f32,
    shrink: f32,
}

fn bend_at(in_air: f32, ior: f32) -> Bend {
    return Bend(in_air, inverseSqrt(square(ior) + (square(ior) - 1.0) * square(in_air)));
}

// Of the ray from an eye above a level surface to a point under it: Snell's law by Newton's method, which rises to the
// root from the straight ray.
fn bend_of(relative: vec3f, level: f32, ior: f32) -> Bend {
    let sunk_m = max(level - relative.y, 0.0);
    let height_m = max(-level, 1e-6);
    let across_m = length(relative.xz);
    var in_air = across_m / (sunk_m + height_m);
    in_air += newton_step(bend_at(in_air, ior), across_m, sunk_m, height_m, ior);
    in_air += newton_step(bend_at(in_air, ior), across_m, sunk_m, height_m, ior);
    in_air += newton_step(bend_at(in_air, ior), across_m, sunk_m, height_m, ior);
    in_air += newton_step(bend_at(in_air, ior), across_m, sunk_m, height_m, ior);
    return bend_at(select(in_air, length(frame.back.xz) / max(abs(frame.back.y), 1e-6), frame.orthographic > 0.0), ior);
}

fn newton_step(bend: Bend, across_m: f32, sunk_m: f32, height_m: f32, ior: f32) -> f32 {
    let rate = sunk_m * square(ior * bend.shrink) * bend.shrink + height_m;
    return (across_m - bend.in_air * (sunk_m * bend.shrink + height_m)) / rate;
}

// Where a point appears to be. Above the surface it goes on in the same way, so that a triangle which crosses it is not bent.
fn apparent(relative: vec3f) -> vec3f {
    if HAS_WATER {
        let level = frame.medium.level;
        let y = level + (relative.y - level) * bend_of(relative, level, frame.medium.ior).shrink;
        return vec3f(relative.x, select(relative.y, y, frame.medium.ior > 1.0), relative.z);
    }
    return relative;
}

// The direction in which light leaves a point for the eye.
fn leaving(relative: vec3f) -> vec3f {
    let straight = toward_eye(relative);
    if HAS_WATER {
        let bend = bend_of(relative, frame.medium.level, frame.medium.ior);
        let across = straight.xz * (bend.in_air * bend.shrink / max(length(straight.xz), 1e-9));
        return select(straight, normalize(vec3f(across.x, 1.0, across.y)), frame.medium.ior > 1.0);
    }
    return straight;
}

// The length in water of the ray that reaches a point.
fn path_in_water(relative: vec3f, level: f32, ior: f32) -> f32 {
    let bend = bend_of(relative, level, ior);
    let from_above = max(level - relative.y, 0.0) * sqrt(1.0 + square(bend.in_air * bend.shrink));
    let from_within = length(relative) * select(level / relative.y, 1.0, relative.y <= level);
    return select(from_above, from_within, level >= 0.0 && frame.orthographic == 0.0);
}

fn water_veil(relative: vec3f) -> Veil {
    if HAS_WATER {
        let passed = exp(-frame.medium.extinction * min(path_in_water(relative, frame.medium.level, frame.medium.ior), 1e9));
        return Veil(passed, frame.medium.color * (1.0 - passed));
    }
    return Veil(vec3f(1.0), vec3f(0.0));
}

fn fog_passed(relative: vec3f) -> f32 {
    let depth_m = max(-dot(relative, frame.back), 0.0);
    let ray = -toward_eye(relative) * mix(length(relative), depth_m, frame.orthographic);
    return exp(-frame.fog_density * fog_depth(ray, frame.eye.y + relative.y - ray.y, max(depth_m - frame.near_m, 0.0)));
}

// A view has no fog while it is in water, so the two never need ordering.
fn veil(relative: vec3f) -> Veil {
    var all = water_veil(relative);
    if HAS_FOG {
        let passed = fog_passed(relative);
        all = Veil(all.passed * passed, all.added + frame.fog_color * (1.0 - passed));
    }
    return all;
}
