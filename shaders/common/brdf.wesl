// What the profiles share. Each file in profile/ gives the same functions, and `package::profile` names the one in use:
//
//   tangent_normal     a normal map's texel as a vector in tangent space
//   detail_normal      that vector with a detail normal laid over it
//   detail_color       a colour and smoothness with a detail texel laid over them
//   back_normal        the shading normal of a back face
//   falloff            a lamp's light at a distance
//   fog_depth          how many metres of fog at its stated density a ray meets, from its height and its view depth
//   direct             the response to one light of colour 1, cosine included
//   reflection_ray     the direction in which the environment is read
//   indirect           the response to the environment
//   transparent        the premultiplied colour of a surface that keeps its reflections

import package::common::math::{PI, largest, pow5, square};

// A non-metal has a reflectance of its own. In Unity's pipelines that is the specular setup.
override HAS_SPECULAR = false;

const PLAIN_SPECULAR = vec4f(0.04, 0.04, 0.04, 1.0);

// A point of a surface, ready to be lit.
struct Point {
    normal: vec3f,
    to_eye: vec3f,
    color: vec3f,
    metallic: f32,
    perceptual_roughness: f32,
    occlusion: f32,
    // From `read_fgd`, in the profiles that use the table.
    fgd: vec3f,
    // What a non-metal reflects head on, and in w a scale for its reflection at every angle.
    specular: vec4f,
}

struct Response {
    diffuse: vec3f,
    specular: vec3f,
}

// For `direct`, which is told whether its light is a sun: HDRP gives suns and lamps different sizes.
const SUN = true;

// Trowbridge and Reitz (1975), as in Walter et al. (2007). `floor` is Built-in's guard, which also caps its highlight.
fn ggx_distribution(n_dot_h: f32, alpha: f32, floor: f32) -> f32 {
    let alpha_squared = square(alpha);
    // n·h²(α² − 1) + 1, arranged so that a tiny α is not lost to rounding.
    let bracket = (1.0 - n_dot_h) * (1.0 + n_dot_h) + square(n_dot_h) * alpha_squared;
    return alpha_squared / (PI * (square(bracket) + floor));
}

// Height-correlated Smith masking over 4 n·l n·v (Heitz, 2014). HDRP widens only the light's side.
fn smith_visibility(n_dot_l: f32, n_dot_v: f32, view_alpha: f32, light_alpha: f32) -> f32 {
    let view = n_dot_l * sqrt(mix(square(n_dot_v), 1.0, square(view_alpha)));
    let light = n_dot_v * sqrt(mix(square(n_dot_l), 1.0, square(light_alpha)));
    return 0.5 / max(view + light, 1e-12);
}

// Schlick (1994).
fn schlick_fresnel(f0: vec3f, cosine: f32) -> vec3f {
    return f0 + (1.0 - f0) * pow5(1.0 - cosine);
}

// Burley (2012), without the 1/π.
fn burley_diffuse(f90: f32, n_dot_l: f32, n_dot_v: f32) -> f32 {
    return (1.0 + (f90 - 1.0) * pow5(1.0 - n_dot_l)) * (1.0 + (f90 - 1.0) * pow5(1.0 - n_dot_v));
}

// Takes the inverse square smoothly to zero at a lamp's range (Karis, 2013). `reach` is (distance / range)².
fn range_window(reach: f32) -> f32 {
    return saturate(1.0 - square(reach));
}

fn mirror_ray(point: Point) -> vec3f {
    return reflect(-point.to_eye, point.normal);
}

// A Unity normal map's slope: x is red times alpha, so that both of its encodings work, and blue is ignored.
fn unity_normal_xy(texel: vec4f) -> vec2f {
    return 2.0 * vec2f(texel.r * texel.a, texel.g) - 1.0;
}

// Whiteout blending (Oat, 2007): the slopes add and the heights multiply.
fn whiteout(normal: vec3f, detail: vec3f) -> vec3f {
    return normalize(vec3f(normal.xy + detail.xy, normal.z * detail.z + 1e-6));
}

// The inverse of 0.5^2.2, by which a detail colour of sRGB 0.5 changes nothing.
const DETAIL_GAIN = 4.5947938;

// The colours of Built-in's and URP's metallic workflow.
struct Reflectance {
    diffuse: vec3f,
    f0: vec3f,
    // One minus the reflectivity.
    diffuse_share: f32,
    grazing: f32,
}

fn unity_reflectance(point: Point, dielectric_f0: f32) -> Reflectance {
    let dielectric = select(vec3f(dielectric_f0), point.specular.rgb, HAS_SPECULAR);
    let share = (1.0 - largest(dielectric)) * (1.0 - point.metallic);
    let f0 = mix(dielectric, point.color, point.metallic);
    return Reflectance(point.color * share, f0, share, saturate(2.0 - point.perceptual_roughness - share));
}

// HDRP's table of integrals over the hemisphere. x: the GGX lobe's albedo weighted by Schlick's (1 − v·h)⁵;
// y: its albedo with Fresnel 1; z: the mean of Burley's diffuse term.
fn read_fgd(table: texture_2d<f32>, n_dot_v: f32, perceptual_roughness: f32) -> vec3f {
    // Interpolated here, as a sampler's weights have too few bits.
    let at = 63.0 * saturate(vec2f(sqrt(max(n_dot_v, 1e-4)), perceptual_roughness));
    let corner = min(vec2i(at), vec2i(62));
    let part = at - vec2f(corner);
    let low = mix(textureLoad(table, corner, 0), textureLoad(table, corner + vec2i(1, 0), 0), part.x);
    let high = mix(textureLoad(table, corner + vec2i(0, 1), 0), textureLoad(table, corner + 1, 0), part.x);
    return mix(low, high, part.y).rgb + vec3f(0.0, 0.0, 0.5);
}
