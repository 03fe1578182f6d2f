// Glass and glTF's transmission, by looking up what is behind them on the screen.

import package::common::brdf::Point;
import package::common::frame::{behind, environment_sampler, frame};
import package::common::fresnel::{dielectric_fresnel, refracted_cosine, refracted_ray};
import package::common::math::{smallest, square};
import package::common::veil::veil;

// What is behind has mipmaps, and is blurred by the surface's roughness.
override IS_FROSTED = false;

// Four reads around a point, which hide the corners that one would show in a small level.
fn read_blurred(uv: vec2f, level: f32) -> vec4f {
    let along = 0.5 * min(level, 1.0) / vec2f(max(textureDimensions(behind) >> vec2u(u32(level)), vec2u(1u)));
    let across = along * vec2f(1.0, -1.0);
    return (textureSampleLevel(behind, environment_sampler, uv + along, level)
        + textureSampleLevel(behind, environment_sampler, uv - along, level)
        + textureSampleLevel(behind, environment_sampler, uv + across, level)
        + textureSampleLevel(behind, environment_sampler, uv - across, level)) / 4.0;
}

// The scene where a ray leaves the body, blurred over `spread` of the picture's height.
fn seen_at(exit: vec3f, spread: f32) -> vec4f {
    let clip = frame.clip_from_relative * vec4f(exit, 1.0);
    let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    if IS_FROSTED {
        let level = min(log2(max(spread * frame.rows, 1.0)), 12.0);
        return mix(read_blurred(uv, floor(level)), read_blurred(uv, floor(level) + 1.0), fract(level));
    }
    return textureSampleLevel(behind, environment_sampler, uv, 0.0);
}

// The premultiplied light of a surface that gives off `own` and lets `passed` of `seen` through.
fn over_seen(own: vec3f, passed: vec3f, seen: vec4f, relative: vec3f) -> vec4f {
    // One alpha cannot tint the background, so what passes in some channels but not in all is added as light.
    let tinted_background = (passed - smallest(passed)) * seen.a * frame.background.rgb;
    // What it shows has been veiled already.
    let between = veil(relative);
    let veiled = own * between.passed + (1.0 - passed) * between.added;
    return vec4f(veiled + passed * seen.rgb + tinted_background, 1.0 - smallest(passed) * seen.a);
}

// `mirrored` is what the glass would show if it reflected everything.
fn through_glass(point: Point, relative: vec3f, thickness_m: f32, ior: f32, mirrored: vec3f, emission: vec3f) -> vec4f {
    let cos_in = clamp(dot(point.normal, point.to_eye), 1e-3, 1.0);
    let cos_out = refracted_cosine(cos_in, ior);
    let fresnel = dielectric_fresnel(cos_in, cos_out, ior);
    // The bent ray crosses the body as it would a ball of that thickness.
    let bent = (cos_in / ior - cos_out) * point.normal - point.to_eye / ior;
    let seen = seen_at(relative + bent * (thickness_m * cos_out), 0.0);
    return over_seen(fresnel * mirrored + emission, (1.0 - fresnel) * saturate(point.color), seen, relative);
}

// What a transmitting surface shows of the scene, once the bent ray has gone `thickness_m`.
fn seen_through_volume(point: Point, relative: vec3f, thickness_m: f32, ior: f32) -> vec4f {
    // Facets scatter by their slope, and not at all where nothing bends.
    let spread = 0.2 * square(point.perceptual_roughness) * saturate(2.0 * ior - 2.0);
    return seen_at(relative + refracted_ray(point.to_eye, point.normal, ior) * thickness_m, spread);
}
