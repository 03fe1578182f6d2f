// Glass, by looking up what is behind it on the screen.

import package::common::brdf::Point;
import package::common::frame::{behind, environment_sampler, frame};
import package::common::fresnel::{dielectric_fresnel, refracted_cosine};
import package::common::math::smallest;
import package::common::veil::veil;

// The premultiplied light of a glass surface. `mirrored` is what it would show if it reflected everything.
fn through_glass(point: Point, relative: vec3f, thickness_m: f32, ior: f32, mirrored: vec3f, emission: vec3f) -> vec4f {
    let cos_in = clamp(dot(point.normal, point.to_eye), 1e-3, 1.0);
    let cos_out = refracted_cosine(cos_in, ior);
    let fresnel = dielectric_fresnel(cos_in, cos_out, ior);

    // The bent ray crosses the body as it would a ball of that thickness.
    let bent = (cos_in / ior - cos_out) * point.normal - point.to_eye / ior;
    let exit = frame.clip_from_relative * vec4f(relative + bent * (thickness_m * cos_out), 1.0);
    let seen = textureSampleLevel(behind, environment_sampler, exit.xy / exit.w * vec2f(0.5, -0.5) + 0.5, 0.0);

    // One alpha cannot tint the background, so what passes in some channels but not in all is added as light.
    let passed = (1.0 - fresnel) * saturate(point.color);
    let tinted_background = (passed - smallest(passed)) * seen.a * frame.background.rgb;
    // What it shows has been veiled already.
    let between = veil(relative);
    let own = (fresnel * mirrored + emission) * between.passed + (1.0 - passed) * between.added;
    return vec4f(own + passed * seen.rgb + tinted_background, 1.0 - smallest(passed) * seen.a);
}
