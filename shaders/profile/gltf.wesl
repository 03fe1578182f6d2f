// The glTF 2.0 specification's appendix B for lights, and an energy-preserving split sum for the environment.

import package::common::brdf::{
    DETAIL_GAIN, Point, Response, ggx_distribution, mirror_ray, range_window, schlick_fresnel, smith_visibility, whiteout,
};
import package::common::math::{PI, largest, square, unit_or};

fn tangent_normal(texel: vec4f, scale: f32) -> vec3f {
    return (2.0 * texel.rgb - 1.0) * vec3f(scale, scale, 1.0);
}

fn detail_normal(normal: vec3f, detail: vec3f) -> vec3f {
    return whiteout(normal, detail);
}

fn detail_color(surface: vec4f, texel: vec4f, scales: vec2f) -> vec4f {
    return surface * vec4f(DETAIL_GAIN * texel.rgb, 1.0);
}

fn back_normal(tilt: vec3f, upright: vec3f) -> vec3f {
    return -tilt - upright;
}

fn falloff(distance_squared: f32, reach: f32) -> f32 {
    return range_window(reach) / max(distance_squared, 1e-8);
}

fn fog_depth(ray: vec3f, start_y: f32, view_depth_m: f32) -> f32 {
    return length(ray);
}

fn direct(point: Point, to_light: vec3f, is_sun: bool) -> Response {
    let half = unit_or(to_light + point.to_eye, point.normal);
    let n_dot_l = saturate(dot(point.normal, to_light));
    let n_dot_v = abs(dot(point.normal, point.to_eye));
    let v_dot_h = saturate(dot(point.to_eye, half));
    // A perfect mirror would show a point of light in no pixel at all.
    let alpha = max(square(point.perceptual_roughness), 0.002);
    let distribution = ggx_distribution(saturate(dot(point.normal, half)), alpha, 0.0);
    let lobe = distribution * smith_visibility(n_dot_l, n_dot_v, alpha, alpha);

    let dielectric = point.specular.w * schlick_fresnel(point.specular.rgb, v_dot_h);
    let fresnel = mix(dielectric, schlick_fresnel(point.color, v_dot_h), point.metallic);
    return Response(point.color * (1.0 - largest(dielectric)) * ((1.0 - point.metallic) * n_dot_l / PI), fresnel * (lobe * n_dot_l));
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers, 2014).
fn reflection_ray(point: Point) -> vec3f {
    let alpha = square(point.perceptual_roughness);
    return mix(point.normal, mirror_ray(point), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

// The shares of the environment that leave after one bounce among the microfacets, and after several.
struct Albedo {
    single: vec3f,
    multiple: vec3f,
}

// Fdez-Agüera (2019).
fn specular_albedo(f0: vec3f, fgd: vec3f) -> Albedo {
    let single = mix(vec3f(fgd.x), vec3f(fgd.y), f0);
    let lost = (1.0 - fgd.y) * (f0 + (1.0 - f0) / 21.0);
    return Albedo(single, single * lost / (1.0 - lost));
}

// Ambient occlusion is taken as a cone of open sky around the normal (Jimenez et al., 2016), and the lobe as another
// cone, whose overlap with it is a smooth step (Oat and Sander, 2007). The split sum has already left out what is below
// the horizon, so the overlap is measured against the whole hemisphere's. The roughest lobe is occluded as diffuse
// light is.
fn specular_occlusion(point: Point) -> f32 {
    let lean = acos(saturate(dot(normalize(reflection_ray(point)), point.normal)));
    let opening = acos(sqrt(1.0 - point.occlusion));
    let spread = acos(pow(0.1, square(square(point.perceptual_roughness)))) + 0.05;
    let open = smoothstep(-spread, spread, opening - lean) / smoothstep(-spread, spread, PI / 2.0 - lean);
    // A map that is nearly white is showing its compression, which must not put out a grazing reflection.
    let doubt = square(square(square(point.occlusion)));
    return mix(mix(saturate(open), 1.0, doubt), point.occlusion, point.perceptual_roughness);
}

fn indirect(point: Point, ambient: vec3f, reflection: vec3f) -> Response {
    let unscaled = specular_albedo(point.specular.rgb, point.fgd);
    let dielectric = Albedo(unscaled.single * point.specular.w, unscaled.multiple * point.specular.w);
    let metal = specular_albedo(saturate(point.color), point.fgd);
    let single = mix(dielectric.single, metal.single, point.metallic);
    let multiple = mix(dielectric.multiple, metal.multiple, point.metallic);
    let diffuse = point.color * (1.0 - point.metallic) * (1.0 - largest(dielectric.single + dielectric.multiple));

    let scattered = ambient * point.occlusion;
    return Response(diffuse * scattered, single * reflection * specular_occlusion(point) + multiple * scattered);
}

// In glTF alpha is coverage, so it fades everything.
fn transparent(point: Point, light: Response, emission: vec3f, alpha: f32) -> vec4f {
    return vec4f(light.diffuse + light.specular + emission, 1.0) * alpha;
}
