// Unity's HDRP/Lit: the Standard material type, forward, with Specular Fade off and exposure fixed at 1.

import package::common::brdf::{
    HAS_SPECULAR, Point, Response, burley_diffuse, ggx_distribution, mirror_ray, range_window, schlick_fresnel,
    smith_visibility, unity_normal_xy,
};
import package::common::math::{PI, largest, square};

const SUN_DIAMETER_DEGREES = 0.5;
const LAMP_RADIUS_M = 0.025;
const FOG_HEIGHT_M = 0.144765 * 50.0;

fn tangent_normal(texel: vec4f, scale: f32) -> vec3f {
    let slope = unity_normal_xy(texel);
    return vec3f(scale * slope * inverseSqrt(max(1.0 - dot(slope, slope), 1.0 / 128.0)), 1.0);
}

fn detail_normal(normal: vec3f, detail: vec3f) -> vec3f {
    return vec3f(normal.xy + detail.xy, 1.0);
}

fn detail_color(surface: vec4f, texel: vec4f, scales: vec2f) -> vec4f {
    // Each is pushed towards 0 or 1 as its detail leaves the middle; smoothness comes in the texel's alpha.
    let push = 2.0 * texel.ra - 1.0;
    let amount = saturate(abs(push) * scales);
    let root = mix(sqrt(max(surface.rgb, vec3f(0.0))), vec3f(step(0.0, push.x)), square(amount.x));
    return vec4f(saturate(root * root), mix(surface.w, step(0.0, push.y), amount.y));
}

// The default mode, Mirror.
fn back_normal(tilt: vec3f, upright: vec3f) -> vec3f {
    return tilt - upright;
}

fn falloff(distance_squared: f32, reach: f32) -> f32 {
    return square(range_window(reach)) / max(distance_squared + square(LAMP_RADIUS_M), 1e-4);
}

fn f0_of(point: Point) -> vec3f {
    return mix(point.specular.rgb, point.color, point.metallic);
}

fn diffuse_of(point: Point) -> vec3f {
    return point.color * (1.0 - select(point.metallic, largest(point.specular.rgb), HAS_SPECULAR));
}

// Puts back the energy that single scattering loses (Turquin, 2019).
fn multiple_scattering_gain(point: Point) -> vec3f {
    return 1.0 + f0_of(point) * (1.0 / point.fgd.y - 1.0);
}

// A light's size limits how sharp its highlight can be.
fn least_alpha(is_sun: bool) -> f32 {
    let sun = 1.35 / (1.0 + square(1.15 * (0.0315 * SUN_DIAMETER_DEGREES + 0.4))) - 0.11;
    let lamp = 1.1725 / (1.01 + square(LAMP_RADIUS_M + 0.1)) - 0.15;
    return square(1.0 - saturate(select(lamp, sun, is_sun)));
}

// The integral of height fog's density from y = 0 up to `y`. It is even below 0, and a thousandth of that at 50 m.
fn fog_column(y: f32) -> f32 {
    return min(y, 0.0) + FOG_HEIGHT_M * (1.0 - exp(-max(y, 0.0) / FOG_HEIGHT_M));
}

fn fog_depth(ray: vec3f, start_y: f32, view_depth_m: f32) -> f32 {
    let level = exp(-max(start_y + 0.5 * ray.y, 0.0) / FOG_HEIGHT_M);
    return length(ray) * select((fog_column(start_y + ray.y) - fog_column(start_y)) / ray.y, level, abs(ray.y) < 0.1);
}

fn direct(point: Point, to_light: vec3f, is_sun: bool) -> Response {
    let n_dot_l = saturate(dot(point.normal, to_light));
    let facing = dot(point.normal, point.to_eye);
    let n_dot_v = max(facing, 1e-4);
    let l_dot_v = dot(to_light, point.to_eye);
    let inverse_length = inverseSqrt(max(2.0 + 2.0 * l_dot_v, exp2(-24.0)));
    let n_dot_h = saturate((n_dot_l + facing) * inverse_length);
    let l_dot_h = saturate((1.0 + l_dot_v) * inverse_length);
    let own_alpha = square(point.perceptual_roughness);
    let alpha = max(own_alpha, least_alpha(is_sun));

    let f90 = 0.5 + point.perceptual_roughness * (1.0 + l_dot_v);
    let diffuse = burley_diffuse(f90, n_dot_l, n_dot_v) / (1.03571 * PI);
    let lobe = ggx_distribution(n_dot_h, alpha, 1e-30) * smith_visibility(n_dot_l, n_dot_v, own_alpha, alpha);
    let specular = multiple_scattering_gain(point) * schlick_fresnel(f0_of(point), l_dot_h);
    return Response(diffuse_of(point) * (diffuse * n_dot_l), specular * (lobe * n_dot_l));
}

// A rough lobe leans towards the normal, except at the very roughest, where that would look too flat.
fn reflection_ray(point: Point) -> vec3f {
    let alpha = square(point.perceptual_roughness);
    let n_dot_v = max(dot(point.normal, point.to_eye), 1e-4);
    let gloss = 1.0 - alpha;
    let kept = (sqrt(gloss) + alpha) * saturate(square(gloss) + gloss * square(n_dot_v));
    let mirror = mirror_ray(point);
    return mix(mix(point.normal, mirror, kept), mirror, smoothstep(0.0, 1.0, square(alpha)));
}

// Specular occlusion from ambient occlusion (Lagarde and de Rousiers, 2014).
fn lagarde_specular_occlusion(n_dot_v: f32, occlusion: f32, alpha: f32) -> f32 {
    return saturate(pow(n_dot_v + occlusion, exp2(-16.0 * alpha - 1.0)) - 1.0 + occlusion);
}

// Occlusion lightened and tinted by light that bounces within it (Jimenez et al., 2016).
fn multiple_bounce(x: f32, albedo: vec3f) -> vec3f {
    let cubic = ((2.0404 * albedo - 0.3324) * x + (0.6417 - 4.7951 * albedo)) * x + (2.7552 * albedo + 0.6903);
    return max(vec3f(x), cubic * x);
}

fn indirect(point: Point, ambient: vec3f, reflection: vec3f) -> Response {
    let f0 = f0_of(point);
    let diffuse = diffuse_of(point);
    let n_dot_v = max(dot(point.normal, point.to_eye), 1e-4);
    let unblocked = lagarde_specular_occlusion(n_dot_v, point.occlusion, square(point.perceptual_roughness));
    let specular = mix(vec3f(point.fgd.x), vec3f(point.fgd.y), f0) * multiple_scattering_gain(point);
    return Response(
        ambient * point.fgd.z * diffuse * multiple_bounce(point.occlusion, diffuse),
        reflection * specular * multiple_bounce(unblocked, f0),
    );
}

// Unlike the other two, HDRP fades emission with the surface.
fn transparent(point: Point, light: Response, emission: vec3f, alpha: f32) -> vec4f {
    return vec4f((light.diffuse + emission) * alpha + light.specular, alpha);
}
