// Glass, by looking up what is behind it on the screen.

import package::common::brdf::Point;
import package::common::frame::{behind, environment_sampler, frame};
import package::common::math::{smallest, square};

// Fresnel's equations for unpolarised light entering a dielectric.
fn dielectric_fresnel(cos_in: f32, cos_out: f32, ior: f32) -> f32 {
    let perpendicular = (cos_in - ior * cos_out) / (cos_in + ior * cos_out);
    let parallel = (ior * cos_in - cos_out) / (ior * cos_in + cos_out);
    return (square(perpendicular) + square(parallel)) / 2.0;
}

// The premultiplied light of a glass surface. `mirrored` is what it would show if it reflected everything.
fn through_glass(point: Point, relative: vec3f, thickness_m: f32, ior: f32, mirrored: vec3f) -> vec4f {
    let cos_in = clamp(dot(point.normal, point.to_eye), 1e-3, 1.0);
    let cos_out = sqrt(1.0 - (1.0 - square(cos_in)) / square(ior));
    let fresnel = dielectric_fresnel(cos_in, cos_out, ior);

    // The bent ray crosses the body as it would a ball of that thickness.
    let bent = (cos_in / ior - cos_out) * point.normal - point.to_eye / ior;
    let exit = frame.clip_from_relative * vec4f(relative + bent * (thickness_m * cos_out), 1.0);
    let seen = textureSampleLevel(behind, environment_sampler, exit.xy / exit.w * vec2f(0.5, -0.5) + 0.5, 0.0);

    // One alpha cannot tint the background, so what passes in some channels but not in all is added as light.
    let passed = (1.0 - fresnel) * saturate(point.color);
    let tinted_background = (passed - smallest(passed)) * seen.a * frame.background.rgb;
    return vec4f(fresnel * mirrored + passed * seen.rgb + tinted_background, 1.0 - smallest(passed) * seen.a);
}
