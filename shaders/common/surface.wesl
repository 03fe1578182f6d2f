// What every shader of a mesh shares: the directions at a point, the light that reaches it, and its pixel. The scene
// buffer holds premultiplied light and, in alpha, how much of the background still shows. That way an opaque surface
// has no alpha to store, and can spend it on coverage.

import package::common::frame::{frame, pixel_m, sink, toward_eye};
import package::common::lamps::{Receiver, shadow_normal};
import package::common::material::{FADES, KEEPS_REFLECTIONS, Uvs, material, read_tangent_normal};
import package::common::math::unit_or;
import package::common::mesh::Varyings;
import package::common::submerged::sunlight_under_water;
import package::common::sun_shadow::{SEALED, sun_visibility};
import package::common::veil::{HAS_WATER, leaving, veil};
import package::profile::back_normal;

override HAS_SUN = false;
override HAS_SHADOW = false;
override HAS_LIGHTS = false;
override DEBUG = false;
// With MSAA, Mesa's software rasteriser never skips pixels that fail an early depth test, and then does not skip those that a
// triangle misses either. A shader that may write to memory is tested late, which brings the second kind of skip back.
override TESTS_DEPTH_LATE = false;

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
    // On the ray through the pixel's centre, a little nearer than any of the pixel's samples.
    nearest: vec3f,
}

fn axes_of(in: Varyings, is_front: bool) -> Axes {
    var axes: Axes;
    axes.to_eye = leaving(in.relative);
    // The centre can lie beyond a wall that hides the rest of the pixel, or far off a triangle that is seen edge on. One
    // over depth is a plane across the picture, so it stays true there.
    let depth_change = frame.orthographic * fwidth(dot(in.relative, frame.back));
    let nearest = in.relative * (in.clip.w / (in.clip.w + 0.7 * fwidth(in.clip.w))) + 0.7 * depth_change * frame.back;
    axes.nearest = nearest + toward_eye(nearest) * (2.0 * pixel_m(nearest));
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

// The shading normal for a vector in tangent space.
fn tilted_normal(axes: Axes, mapped: vec3f, is_front: bool) -> vec3f {
    var tilt = vec3f(0.0);
    var upright = axes.normal;
    @if(TANGENTS) {
        tilt = mapped.x * axes.tangent + mapped.y * axes.bitangent;
        upright *= mapped.z;
    }
    return unit_or(select(back_normal(tilt, upright), tilt + upright, is_front), surface_normal(axes, is_front));
}

fn mapped_normal(axes: Axes, uvs: Uvs, detail_mask: f32, is_front: bool) -> vec3f {
    @if(TANGENTS) return tilted_normal(axes, read_tangent_normal(uvs, detail_mask), is_front);
    @if(!TANGENTS) return tilted_normal(axes, vec3f(0.0, 0.0, 1.0), is_front);
}

// With `is_lit_as_front`, a back face asks about its front, unless that would let the sun through a wall.
fn receiver_of(relative: vec3f, axes: Axes, is_front: bool, is_lit_as_front: bool) -> Receiver {
    let side = select(-1.0, 1.0, is_front || (is_lit_as_front && !SEALED));
    let rounded = normalize(axes.normal);
    let point = select(relative, axes.nearest, SEALED);
    return Receiver(point, side * axes.flat, side * select(axes.flat, rounded, dot(rounded, axes.flat) >= 0.0));
}

// The receiver of a surface that its profile shades.
fn lit_receiver(relative: vec3f, axes: Axes, is_front: bool) -> Receiver {
    return receiver_of(relative, axes, is_front, back_normal(vec3f(0.0), vec3f(1.0)).x > 0.0);
}

// How much of the sun nothing solid stops.
fn sunlight_at(receiver: Receiver) -> f32 {
    if HAS_SHADOW {
        return sun_visibility(receiver.point, shadow_normal(receiver, frame.to_sun));
    }
    return 1.0;
}

// The sun's colour at a point, before shadows.
fn sun_color_at(relative: vec3f) -> vec3f {
    if HAS_WATER {
        return frame.sun_color * sunlight_under_water(relative, HAS_SHADOW);
    }
    return frame.sun_color;
}

// Premultiplied light as it reaches the eye.
fn veiled(light: vec4f, relative: vec3f) -> vec4f {
    let between = veil(relative);
    // Built-in and URP do not thin their fog on a surface that keeps its reflections.
    @if(UNITY && !FGD) let cover = select(light.a, 1.0, KEEPS_REFLECTIONS && all(frame.medium.extinction == vec3f(0.0)));
    @if(!UNITY || FGD) let cover = light.a;
    return vec4f(light.rgb * between.passed + between.added * cover, light.a);
}

// The scene buffer's value for premultiplied `light`, on a surface whose base colour has `alpha`.
fn pixel(light: vec4f, alpha: f32, relative: vec3f) -> vec4f {
    if TESTS_DEPTH_LATE {
        if relative.x > 3e38 {
            sink = 1u;
        }
    }
    @if(GLASS) let color = min(light, vec4f(BRIGHTEST));
    @if(!GLASS) let color = min(veiled(light, relative), vec4f(BRIGHTEST));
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
