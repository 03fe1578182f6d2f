// What every shader of a mesh shares: the directions at a point, the light that reaches it, and its pixel. The scene
// buffer holds premultiplied light and, in alpha, how much of the background still shows. That way an opaque surface
// has no alpha to store, and can spend it on coverage.

import package::common::frame::{frame, lights};
import package::common::material::{FADES, KEEPS_REFLECTIONS, Uvs, material, read_tangent_normal};
import package::common::math::{square, unit_or};
import package::common::mesh::Varyings;
import package::common::sun_shadow::sun_visibility;
import package::profile::{back_normal, falloff};

override HAS_SUN = false;
override HAS_SHADOW = false;
override HAS_LIGHTS = false;
override DEBUG = false;

// Just under the largest half float.
const BRIGHTEST = 65000.0;

// The directions at a point, on its front side. They are used as interpolated, which is how MikkTSpace maps are baked.
struct Axes {
    tangent: vec3f,
    bitangent: vec3f,
    normal: vec3f,
    // Of the triangle itself.
    flat: vec3f,
    to_eye: vec3f,
}

fn axes_of(in: Varyings, is_front: bool) -> Axes {
    var axes: Axes;
    axes.to_eye = unit_or(-in.relative * (1.0 - frame.orthographic), frame.back);
    // Which way the cross product points depends on the backend; the side in view faces the eye.
    let across = cross(unit_or(dpdy(in.relative), vec3f(0.0)), unit_or(dpdx(in.relative), vec3f(0.0)));
    let plane = unit_or(across, axes.to_eye);
    axes.flat = select(-plane, plane, (dot(plane, axes.to_eye) >= 0.0) == is_front);
    axes.normal = axes.flat;
    @if(NORMALS) {
        // Only extrapolation makes a normal longer than 1 (Vlachos, 2015).
        let given = select(in.normal, in.covered_normal, dot(in.normal, in.normal) > 1.01);
        axes.normal = select(axes.flat, given, dot(given, given) > 1e-12);
    }
    @if(TANGENTS) {
        axes.tangent = in.tangent.xyz;
        axes.bitangent = cross(axes.normal, axes.tangent) * select(1.0, -1.0, in.tangent.w < 0.0);
    }
    return axes;
}

// The normal before any normal map, on the side that the profile lights.
fn surface_normal(axes: Axes, is_front: bool) -> vec3f {
    return normalize(select(back_normal(vec3f(0.0), axes.normal), axes.normal, is_front));
}

fn mapped_normal(axes: Axes, uvs: Uvs, detail_mask: f32, is_front: bool) -> vec3f {
    var tilt = vec3f(0.0);
    var upright = axes.normal;
    @if(TANGENTS) {
        let mapped = read_tangent_normal(uvs, detail_mask);
        tilt = mapped.x * axes.tangent + mapped.y * axes.bitangent;
        upright *= mapped.z;
    }
    return unit_or(select(back_normal(tilt, upright), tilt + upright, is_front), surface_normal(axes, is_front));
}

// The triangle's own plane is what the shadow map holds, however its normals are bent. Where the side in view faces
// away from the sun, the smooth normal keeps the edge of the light from breaking into facets.
fn shadow_normal(flat_in_view: vec3f, rounded: vec3f) -> vec3f {
    let unlit_side = select(rounded, -flat_in_view, dot(flat_in_view, rounded) < 0.0);
    return select(unlit_side, flat_in_view, dot(flat_in_view, frame.to_sun) > 0.0);
}

// How much of the sun reaches a point.
fn sunlight_at(relative: vec3f, axes: Axes, is_front: bool) -> f32 {
    if HAS_SHADOW {
        let flat_in_view = select(-axes.flat, axes.flat, is_front);
        return sun_visibility(relative, shadow_normal(flat_in_view, surface_normal(axes, is_front)));
    }
    return 1.0;
}

// One of the other lights, as it arrives at a point.
struct Arriving {
    to_light: vec3f,
    color: vec3f,
    is_sun: bool,
}

fn arriving(index: u32, relative: vec3f) -> Arriving {
    let light = lights[index];
    let is_sun = light.is_sun != 0u;
    let offset = light.position - relative;
    let distance_squared = dot(offset, offset);
    let to_light = select(unit_or(offset, light.back), light.back, is_sun);
    let cone = square(saturate(dot(to_light, light.back) * light.cone_scale + light.cone_offset));
    let reaching = select(falloff(distance_squared, distance_squared * light.inverse_range_squared), 1.0, is_sun);
    return Arriving(to_light, light.color * (cone * reaching), is_sun);
}

// The scene buffer's value for premultiplied `light`, on a surface whose base colour has `alpha`.
fn pixel(light: vec4f, alpha: f32) -> vec4f {
    let color = min(light, vec4f(BRIGHTEST));
    @if(SOFT_CUTOUT) {
        // The share of the pixel that is above the cutoff, in whole samples so that no driver dithers it.
        let change = fwidth(alpha);
        let share = saturate((alpha - material.cutoff) / change + 0.5);
        return vec4f(color.rgb, round(4.0 * select(step(material.cutoff, alpha), share, change > 1e-3)) / 4.0);
    }
    @if(CUTOUT && !SOFT_CUTOUT) if alpha < material.cutoff {
        discard;
    }
    @if(GLASS) return vec4f(color.rgb, 1.0 - color.a);
    @if(!SOFT_CUTOUT && !GLASS) return vec4f(color.rgb, select(0.0, color.a, FADES || KEEPS_REFLECTIONS));
}
