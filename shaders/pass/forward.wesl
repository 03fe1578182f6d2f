// Shades a mesh into the scene buffer, which holds premultiplied light and, in alpha, how much of the background
// still shows. That way an opaque surface has no alpha to store, and can spend it on coverage.

import package::common::brdf::{Point, Response, SUN, read_fgd};
import package::common::environment::{ambient, reflection};
import package::common::frame::{fgd_table, frame, lights};
import package::common::glass::through_glass;
import package::common::material::{
    FADES, KEEPS_REFLECTIONS, Uvs, material, read_base_color, read_detail_mask, read_emission, read_masks,
    read_tangent_normal, shift_by_height, uvs_of, with_detail, with_matcap,
};
import package::common::math::{square, unit_or};
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::sun_shadow::sun_visibility;
import package::pass::debug::debug_color;
import package::profile::{back_normal, direct, falloff, indirect, reflection_ray, transparent};

override UNLIT = false;
override HAS_SUN = false;
override HAS_SHADOW = false;
override HAS_LIGHTS = false;
override DEBUG = false;

// Just under the largest half float.
const BRIGHTEST = 65000.0;

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in, frame.clip_from_relative);
}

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

fn point_of(axes: Axes, uvs: Uvs, base_color: vec3f, is_front: bool) -> Point {
    let detail_mask = read_detail_mask(uvs);
    var tilt = vec3f(0.0);
    var upright = axes.normal;
    @if(TANGENTS) {
        let mapped = read_tangent_normal(uvs, detail_mask);
        tilt = mapped.x * axes.tangent + mapped.y * axes.bitangent;
        upright *= mapped.z;
    }
    let normal = unit_or(select(back_normal(tilt, upright), tilt + upright, is_front), surface_normal(axes, is_front));

    let masks = read_masks(uvs);
    let detailed = max(with_detail(vec4f(base_color, masks.y), uvs, detail_mask), vec4f(0.0));
    var point = Point(normal, axes.to_eye, detailed.rgb, masks.x, 1.0 - detailed.w, masks.z, vec3f(0.0));
    @if(FGD) {
        point.fgd = read_fgd(fgd_table, dot(normal, axes.to_eye), point.perceptual_roughness);
    }
    return point;
}

// The triangle's own plane is what the shadow map holds, however its normals are bent. Where the side in view faces
// away from the sun, the smooth normal keeps the edge of the light from breaking into facets.
fn shadow_normal(flat_in_view: vec3f, rounded: vec3f) -> vec3f {
    let unlit_side = select(rounded, -flat_in_view, dot(flat_in_view, rounded) < 0.0);
    return select(unlit_side, flat_in_view, dot(flat_in_view, frame.to_sun) > 0.0);
}

fn add(sum: Response, response: Response, color: vec3f) -> Response {
    return Response(sum.diffuse + response.diffuse * color, sum.specular + response.specular * color);
}

fn illuminate(point: Point, relative: vec3f, sunlight: f32) -> Response {
    var sum = indirect(point, ambient(point.normal), reflection(reflection_ray(point), point.perceptual_roughness));
    if HAS_SUN {
        sum = add(sum, direct(point, frame.to_sun, SUN), frame.sun_color * sunlight);
    }
    if HAS_LIGHTS {
        for (var index = 0u; index < frame.light_count; index++) {
            let light = lights[index];
            let is_sun = light.is_sun != 0u;
            let offset = light.position - relative;
            let distance_squared = dot(offset, offset);
            let to_light = select(unit_or(offset, light.back), light.back, is_sun);
            let cone = square(saturate(dot(to_light, light.back) * light.cone_scale + light.cone_offset));
            let reaching = select(falloff(distance_squared, distance_squared * light.inverse_range_squared), 1.0, is_sun);
            sum = add(sum, direct(point, to_light, is_sun), light.color * (cone * reaching));
        }
    }
    return sum;
}

fn shade(in: Varyings, axes: Axes, uvs: Uvs, base: vec4f, is_front: bool) -> vec4f {
    let point = point_of(axes, uvs, base.rgb, is_front);
    let emission = read_emission(uvs);
    var sunlight = 1.0;
    if HAS_SHADOW {
        let flat_in_view = select(-axes.flat, axes.flat, is_front);
        sunlight = sun_visibility(in.relative, shadow_normal(flat_in_view, surface_normal(axes, is_front)));
    }
    if DEBUG {
        return debug_color(point, emission, uvs.base, in.relative, sunlight);
    }

    var lit = point;
    @if(GLASS) {
        // A white metal's light, of which Fresnel takes a share.
        lit.color = vec3f(1.0);
        lit.metallic = 1.0;
    }
    var light = Response(point.color, vec3f(0.0));
    if !UNLIT {
        light = illuminate(lit, in.relative, sunlight);
    }
    let alpha = saturate(base.a);
    var color = vec4f(light.diffuse + light.specular + emission, 1.0) * select(1.0, alpha, FADES);
    if KEEPS_REFLECTIONS {
        color = transparent(point, light, emission, alpha);
    }
    @if(GLASS) {
        color = through_glass(point, in.relative, in.thickness_m, material.ior, light.specular) + vec4f(emission, 0.0);
    }
    return with_matcap(color, point.normal, point.to_eye, uvs);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let axes = axes_of(in, is_front);
    let eye_in_tangent_space = axes.to_eye * mat3x3f(axes.tangent, axes.bitangent, axes.normal);
    let uvs = shift_by_height(uvs_of(in), eye_in_tangent_space);
    let base = read_base_color(in, uvs);
    let color = min(shade(in, axes, uvs, base, is_front), vec4f(BRIGHTEST));
    @if(SOFT_CUTOUT) {
        // The share of the pixel that is above the cutoff, in whole samples so that no driver dithers it.
        let change = fwidth(base.a);
        let share = saturate((base.a - material.cutoff) / change + 0.5);
        return vec4f(color.rgb, round(4.0 * select(step(material.cutoff, base.a), share, change > 1e-3)) / 4.0);
    }
    @if(CUTOUT && !SOFT_CUTOUT) if base.a < material.cutoff {
        discard;
    }
    @if(GLASS) return vec4f(color.rgb, 1.0 - color.a);
    @if(!SOFT_CUTOUT && !GLASS) return vec4f(color.rgb, select(0.0, color.a, FADES || KEEPS_REFLECTIONS));
}
