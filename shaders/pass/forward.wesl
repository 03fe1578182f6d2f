// Shades a mesh into the scene buffer, which holds premultiplied light and, in alpha, how much of the background
// still shows. That way an opaque surface has no alpha to store, and can spend it on coverage.

import package::common::brdf::{Point, Response, SUN, read_fgd};
import package::common::environment::{ambient, reflection};
import package::common::frame::{fgd_table, frame, lights};
import package::common::material::{
    FADES, KEEPS_REFLECTIONS, material, read_base_color, read_emission, read_masks, read_normal_map, uvs_of,
};
import package::common::math::{square, unit_or};
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::sun_shadow::sun_visibility;
import package::pass::debug::debug_color;
import package::profile::{back_normal, direct, falloff, indirect, reflection_ray, tangent_normal, transparent};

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

struct Normals {
    shading: vec3f,
    // Without the normal map, on the side that the profile lights.
    surface: vec3f,
}

fn read_normals(in: Varyings, to_eye: vec3f, is_front: bool) -> Normals {
    // Which way the cross product points depends on the backend; the side in view faces the eye.
    let plane = unit_or(cross(unit_or(dpdy(in.relative), vec3f(0.0)), unit_or(dpdx(in.relative), vec3f(0.0))), to_eye);
    let flat = select(-plane, plane, (dot(plane, to_eye) >= 0.0) == is_front);
    // Only extrapolation makes a normal longer than 1 (Vlachos, 2015).
    @if(NORMALS) let given = select(in.normal, in.covered_normal, dot(in.normal, in.normal) > 1.01);
    @if(NORMALS) let interpolated = select(flat, given, dot(given, given) > 1e-12);
    @if(!NORMALS) let interpolated = flat;

    var tilt = vec3f(0.0);
    var upright = interpolated;
    @if(TANGENTS) {
        // The frame is used as interpolated, which is how MikkTSpace maps are baked.
        let mapped = tangent_normal(read_normal_map(in), material.normal_scale);
        let bitangent = cross(interpolated, in.tangent.xyz) * select(1.0, -1.0, in.tangent.w < 0.0);
        tilt = mapped.x * in.tangent.xyz + mapped.y * bitangent;
        upright *= mapped.z;
    }
    let surface = normalize(select(back_normal(vec3f(0.0), interpolated), interpolated, is_front));
    return Normals(unit_or(select(back_normal(tilt, upright), tilt + upright, is_front), surface), surface);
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

fn shade(in: Varyings, base: vec4f, is_front: bool) -> vec4f {
    let to_eye = unit_or(-in.relative * (1.0 - frame.orthographic), frame.back);
    let normals = read_normals(in, to_eye, is_front);
    let masks = read_masks(in);
    let emission = read_emission(in);
    let color = max(base.rgb, vec3f(0.0));
    var point = Point(normals.shading, normals.surface, to_eye, color, masks.x, 1.0 - masks.y, masks.z, vec3f(0.0));
    @if(FGD) {
        point.fgd = read_fgd(fgd_table, dot(point.normal, to_eye), point.perceptual_roughness);
    }
    var sunlight = 1.0;
    if HAS_SHADOW {
        sunlight = sun_visibility(in.relative, normals.surface);
    }
    if DEBUG {
        return debug_color(point, emission, uvs_of(in).base, in.relative, sunlight);
    }

    var light = Response(point.color, vec3f(0.0));
    if !UNLIT {
        light = illuminate(point, in.relative, sunlight);
    }
    let alpha = saturate(base.a);
    if KEEPS_REFLECTIONS {
        return transparent(point, light, emission, alpha);
    }
    return vec4f(light.diffuse + light.specular + emission, 1.0) * select(1.0, alpha, FADES);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = read_base_color(in);
    let color = min(shade(in, base, is_front), vec4f(BRIGHTEST));
    @if(SOFT_CUTOUT) {
        // The share of the pixel that is above the cutoff, in whole samples so that no driver dithers it.
        let change = fwidth(base.a);
        let share = saturate((base.a - material.cutoff) / change + 0.5);
        return vec4f(color.rgb, round(4.0 * select(step(material.cutoff, base.a), share, change > 1e-3)) / 4.0);
    }
    @if(CUTOUT && !SOFT_CUTOUT) if base.a < material.cutoff {
        discard;
    }
    @if(!SOFT_CUTOUT) return vec4f(color.rgb, select(0.0, color.a, FADES || KEEPS_REFLECTIONS));
}
