// Filters the sun's shadow map.

import package::common::frame::{frame, shadow_map, shadow_sampler};

// Three bilinear reads along one axis that together weigh texels by a tent five texels wide (Castaño, 2013).
struct Taps {
    offsets: vec3f,
    weights: vec3f,
}

// `part` is how far the point is past the texel centre before it. Offsets are in texels from the point.
fn tent_taps(part: f32) -> Taps {
    let weights = vec3f(4.0 - 3.0 * part, 7.0, 1.0 + 3.0 * part);
    let offsets = vec3f(3.0 - 2.0 * part, 3.0 + part, part) / weights + vec3f(-2.0, 0.0, 2.0) - part;
    return Taps(offsets, weights / 12.0);
}

fn compare(at: vec3f, slope: vec2f, offset: vec2f) -> f32 {
    // Follow the receiver's own plane where it rises towards the sun, so that it does not shadow itself. Past the
    // last caster, depth must not pass the 1 of an empty texel.
    let depth = min(at.z + min(dot(slope, offset), 0.0), 1.0);
    return textureSampleCompareLevel(shadow_map, shadow_sampler, (at.xy + offset) / frame.shadow_resolution, depth);
}

fn compare_row(at: vec3f, slope: vec2f, across: Taps, down: f32) -> f32 {
    return across.weights.x * compare(at, slope, vec2f(across.offsets.x, down))
        + across.weights.y * compare(at, slope, vec2f(across.offsets.y, down))
        + across.weights.z * compare(at, slope, vec2f(across.offsets.z, down));
}

// How much of the sun reaches a point. `normal` is the surface's own, on the side that is being lit.
fn sun_visibility(relative: vec3f, normal: vec3f) -> f32 {
    let facing = dot(normal, frame.to_sun);
    // A bilinear comparison reaches 1.4 texels, over which the surface climbs by the tangent of this angle.
    let sine = sqrt(saturate(1.0 - facing * facing));
    let lifted = relative + (normal * (1.5 * sine) + frame.to_sun * 0.5) * frame.shadow_texel_m;
    let clip = (frame.shadow_clip_from_relative * vec4f(lifted, 1.0)).xyz;
    let at = vec3f((clip.xy * vec2f(0.5, -0.5) + 0.5) * frame.shadow_resolution, clip.z);

    let tilt = vec2f(dot(normal, frame.shadow_right), -dot(normal, frame.shadow_up));
    let slope = tilt / max(facing, 0.01) * (frame.shadow_texel_m / frame.shadow_depth_m);
    let part = fract(at.xy + 0.5);
    let across = tent_taps(part.x);
    let down = tent_taps(part.y);
    let lit = down.weights.x * compare_row(at, slope, across, down.offsets.x)
        + down.weights.y * compare_row(at, slope, across, down.offsets.y)
        + down.weights.z * compare_row(at, slope, across, down.offsets.z);
    // Rounding must not leave a trace of shadow in the open.
    return min(lit * 1.00001, 1.0);
}
