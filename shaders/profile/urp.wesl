// Unity's Universal Render Pipeline/Lit, at desktop precision.

import package::common::brdf::{Point, Response, mirror_ray, range_window, unity_normal_xy, unity_reflectance};
import package::common::math::{square, unit_or};

const DIELECTRIC_F0 = 0.04;

fn tangent_normal(texel: vec4f, scale: f32) -> vec3f {
    let slope = unity_normal_xy(texel);
    return vec3f(scale * slope, sqrt(1.0 - saturate(dot(slope, slope))));
}

// Reoriented normal mapping (Barré-Brisebois and Hill, 2012).
fn detail_normal(normal: vec3f, detail: vec3f) -> vec3f {
    let lifted = normal + vec3f(0.0, 0.0, 1.0);
    let turned = normalize(detail) * vec3f(-1.0, -1.0, 1.0);
    return lifted * (dot(lifted, turned) / lifted.z) - turned;
}

fn detail_color(surface: vec4f, texel: vec4f, scales: vec2f) -> vec4f {
    return surface * vec4f(1.0 + scales.x * (2.0 * texel.rgb - 1.0), 1.0);
}

// URP does not turn the normal, so a back face is lit as its front is.
fn back_normal(tilt: vec3f, upright: vec3f) -> vec3f {
    return tilt + upright;
}

fn falloff(distance_squared: f32, reach: f32) -> f32 {
    return square(range_window(reach)) / max(distance_squared, 6.1e-5);
}

fn alpha_of(point: Point) -> f32 {
    return max(square(point.perceptual_roughness), 1.0 / 128.0);
}

// Unity's Exponential mode, which goes by view depth.
fn fog_depth(ray: vec3f, start_y: f32, view_depth_m: f32) -> f32 {
    return view_depth_m;
}

fn direct(point: Point, to_light: vec3f, is_sun: bool) -> Response {
    let colors = unity_reflectance(point, DIELECTRIC_F0);
    let half = unit_or(to_light + point.to_eye, vec3f(0.0));
    let n_dot_l = saturate(dot(point.normal, to_light));
    let n_dot_h = saturate(dot(point.normal, half));
    let l_dot_h = saturate(dot(to_light, half));
    let alpha = alpha_of(point);
    // Distribution, visibility and Fresnel in one term (Zioma, 2015), so highlights keep the colour of F0.
    let bracket = square(n_dot_h) * (square(alpha) - 1.0) + 1.00001;
    let lobe = square(alpha) / (square(bracket) * max(0.1, square(l_dot_h)) * (4.0 * alpha + 2.0));
    return Response(colors.diffuse * n_dot_l, colors.f0 * (lobe * n_dot_l));
}

fn reflection_ray(point: Point) -> vec3f {
    return mirror_ray(point);
}

fn indirect(point: Point, ambient: vec3f, reflection: vec3f) -> Response {
    let colors = unity_reflectance(point, DIELECTRIC_F0);
    let grazing = square(square(1.0 - saturate(dot(point.normal, point.to_eye))));
    let fresnel = mix(colors.f0, vec3f(colors.grazing), grazing) / (square(alpha_of(point)) + 1.0);
    return Response(colors.diffuse * ambient * point.occlusion, fresnel * reflection * point.occlusion);
}

fn transparent(point: Point, light: Response, emission: vec3f, alpha: f32) -> vec4f {
    return vec4f(light.diffuse * alpha + light.specular + emission, alpha);
}
