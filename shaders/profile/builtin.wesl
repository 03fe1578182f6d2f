// Unity's Built-in Standard shader, in its high-quality variant. GAMMA is a project in the Gamma colour space.

import package::common::brdf::{
    DETAIL_GAIN, Point, Response, burley_diffuse, ggx_distribution, mirror_ray, schlick_fresnel, unity_normal_xy,
    unity_reflectance, whiteout,
};
import package::common::math::{PI, pow5, square};

@if(GAMMA) const DIELECTRIC_F0 = 0.220916301;
@if(!GAMMA) const DIELECTRIC_F0 = 0.04;

fn tangent_normal(texel: vec4f, scale: f32) -> vec3f {
    let slope = scale * unity_normal_xy(texel);
    return vec3f(slope, sqrt(1.0 - saturate(dot(slope, slope))));
}

fn detail_normal(normal: vec3f, detail: vec3f) -> vec3f {
    return whiteout(normal, detail);
}

fn detail_color(surface: vec4f, texel: vec4f, scales: vec2f) -> vec4f {
    @if(GAMMA) return surface * vec4f(2.0 * texel.rgb, 1.0);
    @if(!GAMMA) return surface * vec4f(DETAIL_GAIN * texel.rgb, 1.0);
}

// Standard always culls back faces.
fn back_normal(tilt: vec3f, upright: vec3f) -> vec3f {
    return tilt + upright;
}

// It depends only on the share of the range, so a longer range brightens a lamp.
fn falloff(distance_squared: f32, reach: f32) -> f32 {
    return saturate((1.0 - reach) / 0.36) / (1.0 + 25.0 * reach);
}

fn alpha_of(point: Point) -> f32 {
    return max(square(point.perceptual_roughness), 0.002);
}

// Unity's Exponential mode, which goes by view depth.
fn fog_depth(ray: vec3f, start_y: f32, view_depth_m: f32) -> f32 {
    return view_depth_m;
}

fn direct(point: Point, to_light: vec3f, is_sun: bool) -> Response {
    let colors = unity_reflectance(point, DIELECTRIC_F0);
    let between = to_light + point.to_eye;
    let half = between * inverseSqrt(max(dot(between, between), 0.001));
    let n_dot_l = saturate(dot(point.normal, to_light));
    let n_dot_v = abs(dot(point.normal, point.to_eye));
    let l_dot_h = saturate(dot(to_light, half));
    let alpha = alpha_of(point);

    let diffuse = burley_diffuse(0.5 + 2.0 * square(l_dot_h) * point.perceptual_roughness, n_dot_l, n_dot_v);
    let visibility = 0.5 / (n_dot_l * mix(n_dot_v, 1.0, alpha) + n_dot_v * mix(n_dot_l, 1.0, alpha) + 1e-5);
    // Diffuse is not divided by π, so specular is multiplied by it.
    var lobe = PI * ggx_distribution(saturate(dot(point.normal, half)), alpha, 1e-7) * visibility;
    @if(GAMMA) {
        lobe = sqrt(max(lobe, 1e-4));
    }
    // A black metal has no highlight at all.
    let fresnel = schlick_fresnel(colors.f0, l_dot_h) * f32(any(colors.f0 != vec3f(0.0)));
    return Response(colors.diffuse * (diffuse * n_dot_l), fresnel * (lobe * n_dot_l));
}

fn reflection_ray(point: Point) -> vec3f {
    return mirror_ray(point);
}

fn indirect(point: Point, ambient: vec3f, reflection: vec3f) -> Response {
    let colors = unity_reflectance(point, DIELECTRIC_F0);
    @if(GAMMA) let reduction = 1.0 - 0.28 * alpha_of(point) * point.perceptual_roughness;
    @if(!GAMMA) let reduction = 1.0 / (square(alpha_of(point)) + 1.0);
    let fresnel = mix(colors.f0, vec3f(colors.grazing), pow5(1.0 - abs(dot(point.normal, point.to_eye))));
    return Response(colors.diffuse * ambient * point.occlusion, fresnel * reflection * (reduction * point.occlusion));
}

// What is reflected cannot pass through, so a metal is opaque at any alpha.
fn transparent(point: Point, light: Response, emission: vec3f, alpha: f32) -> vec4f {
    let share = unity_reflectance(point, DIELECTRIC_F0).diffuse_share;
    return vec4f(light.diffuse * alpha + light.specular + emission, 1.0 - share + alpha * share);
}
