// Looks a point up in the sun's cascades.

import package::common::frame::{frame, pixel_m, toward_eye};
import package::common::shadow_filter::{Lookup, filter_shadow, lift};

// The sun's maps are cascades, and are read with the sealed filter.
override SEALED = false;

// Each cascade fades into the next over the last of its reach.
const FADE = 0.12;
// As in `src/stage/shadow/sun.rs`.
const GROWTH = 2.5;

fn in_light(vector: vec3f) -> vec3f {
    return vec3f(dot(vector, frame.shadow_right), dot(vector, frame.shadow_up), dot(vector, frame.to_sun));
}

// How much of the sun one cascade lets through, and whether it covers the point.
fn visibility_in(index: u32, point: vec3f, normal: vec3f, relative: vec3f) -> vec2f {
    let cascade = frame.cascades[index];
    let lifted = point - cascade.center + normal * (lift(normal.z) * cascade.texel_m);
    let flip = vec2f(1.0, -1.0);
    let at = vec3f(lifted.xy * flip / cascade.texel_m + frame.cascade_side / 2.0, lifted.z / cascade.depth_m + 0.5);
    let depth_per_texel = cascade.texel_m / cascade.depth_m;
    let slope = -normal.xy * flip / max(normal.z, 0.01) * depth_per_texel;
    let doubt = 0.1 + 0.7 * pixel_m(relative) / cascade.texel_m;
    let to_eye = in_light(toward_eye(relative)) * vec3f(flip, 1.0);
    let lit = filter_shadow(Lookup(at, index, slope, depth_per_texel, doubt, to_eye), SEALED);
    return vec2f(lit, f32(max(abs(lifted.x), abs(lifted.y)) < (frame.cascade_side / 2.0 - 3.0) * cascade.texel_m));
}

// How much of the sun reaches a point. `normal` is the surface's own, on the side that is being lit.
fn sun_visibility(relative: vec3f, normal: vec3f) -> f32 {
    let point = in_light(relative);
    if !SEALED {
        let only = visibility_in(0u, point, in_light(normal), relative);
        return mix(1.0, only.x, only.y);
    }
    let rung = max(log(max(dot(frame.camera_plane, vec4f(relative, 1.0)), 1e-9) / frame.cascades[0].end_m) / log(GROWTH) + 1.0, 0.0);
    var lit = 1.0;
    var left = 1.0;
    var share = saturate((1.0 - fract(rung)) / FADE);
    // What water shows can be out of the camera's view, and so out of the cascade for its depth.
    var index = min(u32(rung), frame.cascade_count - 1u);
    if frame.cascade_count > 0u {
        loop {
            let own = visibility_in(index, point, in_light(normal), relative);
            let used = own.y * select(share, 1.0, index + 1u == frame.cascade_count);
            lit -= left * used * (1.0 - own.x);
            left *= 1.0 - used;
            share = 1.0;
            continuing {
                index++;
                break if (index >= frame.cascade_count) | !(left > 0.0);
            }
        }
    }
    return select(0.0, lit, lit > 1e-5);
}
