// Looks a point up in the sun's cascades.

import package::common::frame::{Cascade, frame, pixel_m, toward_eye};
import package::common::shadow_filter::{Lookup, filter_shadow, lift};

// The sun's maps are cascades, and are read with the sealed filter.
override SEALED = false;

// Each cascade fades into the next over the last of its reach.
const FADE = 0.12;

fn in_light(vector: vec3f) -> vec3f {
    return vec3f(dot(vector, frame.shadow_right), dot(vector, frame.shadow_up), dot(vector, frame.to_sun));
}

fn covers(cascade: Cascade, offset: vec2f, border_texels: f32) -> bool {
    return max(abs(offset.x), abs(offset.y)) < (frame.cascade_side / 2.0 - border_texels) * cascade.texel_m;
}

fn visibility_in(index: u32, point: vec3f, normal: vec3f, relative: vec3f) -> f32 {
    let cascade = frame.cascades[index];
    let lifted = point - cascade.center + normal * (lift(normal.z) * cascade.texel_m);
    let flip = vec2f(1.0, -1.0);
    let at = vec3f(lifted.xy * flip / cascade.texel_m + frame.cascade_side / 2.0, lifted.z / cascade.depth_m + 0.5);
    let depth_per_texel = cascade.texel_m / cascade.depth_m;
    let slope = -normal.xy * flip / max(normal.z, 0.01) * depth_per_texel;
    let doubt = 0.1 + 0.7 * pixel_m(relative) / cascade.texel_m;
    let to_eye = in_light(toward_eye(relative)) * vec3f(flip, 1.0);
    let lit = filter_shadow(Lookup(at, index, slope, depth_per_texel, doubt, to_eye), SEALED);
    return select(1.0, lit, covers(cascade, lifted.xy, 3.0));
}

// How much of the sun reaches a point. `normal` is the surface's own, on the side that is being lit.
fn sun_visibility(relative: vec3f, normal: vec3f) -> f32 {
    let point = in_light(relative);
    if !SEALED {
        return visibility_in(0u, point, in_light(normal), relative);
    }
    // What water shows can be out of the camera's view, and so out of the cascade for its depth.
    let depth_m = dot(frame.camera_plane, vec4f(relative, 1.0));
    var first = frame.cascade_count;
    var fade = 0.0;
    for (var index = frame.cascade_count; index > 0u; index--) {
        let cascade = frame.cascades[index - 1u];
        let is_last = index == frame.cascade_count;
        let is_inside = covers(cascade, point.xy - cascade.center.xy, 5.0);
        if is_last || (is_inside && depth_m < cascade.end_m) {
            first = index - 1u;
            fade = select(saturate(1.0 + (depth_m / cascade.end_m - 1.0) / FADE), 0.0, is_last);
        }
    }
    var lit = 1.0;
    // A loop, since a software rasteriser runs both sides of a branch.
    for (var index = first; index < min(first + select(1u, 2u, fade > 0.0), frame.cascade_count); index++) {
        lit = mix(lit, visibility_in(index, point, in_light(normal), relative), select(fade, 1.0, index == first));
    }
    return lit;
}
