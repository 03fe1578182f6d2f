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

// The length in water of the ray that reaches a point, bent where it crosses a level surface.
fn path_in_water(relative: vec3f, level: f32, ior: f32) -> f32 {
    let sunk_m = max(level - relative.y, 0.0);
    if frame.orthographic > 0.0 {
        return sunk_m * inverseSqrt(max(1.0 - (1.0 - square(frame.back.y)) / square(ior), 1e-6));
    }
    if level >= 0.0 {
        return length(relative) * select(level / relative.y, 1.0, relative.y <= level);
    }
    // Snell's law, by Newton's method on the tangent of the ray in the air. It rises to the root from the straight ray's.
    let across_m = length(relative.xz);
    var in_air = across_m / (sunk_m - level);
    var shrink = 1.0;
    for (var step = 0; step < 4; step++) {
        shrink = inverseSqrt(square(ior) + (square(ior) - 1.0) * square(in_air));
        in_air += (across_m - in_air * (sunk_m * shrink - level)) / (sunk_m * square(ior * shrink) * shrink - level);
    }
    return sunk_m * sqrt(1.0 + square(in_air) / (square(ior) + (square(ior) - 1.0) * square(in_air)));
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
