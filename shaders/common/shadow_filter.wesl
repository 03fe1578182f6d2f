// Filters a shadow map with a tent five texels wide (Castaño, 2013), comparing each texel with the receiver's own plane.
//
// Such a filter is half lit at the very edge of a shadow, so it lets light in under every thin wall. The sealed one moves
// the whole penumbra to the lit side instead. That alone would draw a dark line along the foot of each sunlit wall, so
// it counts a texel only if the surface there, carried on to the point, passes in front of it.

import package::common::frame::{frame, point_sampler, shadow_pages};

struct Lookup {
    // In texels of the page, and a depth.
    at: vec3f,
    page: u32,
    // How the receiver's depth changes from texel to texel.
    slope: vec2f,
    // The depth of a step towards the light that is as long as a texel is wide.
    depth_per_texel: f32,
    // How many texels a pixel's centre can be from the samples that it shades.
    doubt: f32,
    // Across the map, down it, and towards the light.
    to_eye: vec3f,
}

// The share of the tent that a right-angled corner covers when it is as far from the point as rounding can put it.
const CORNER_SHARE = 0.08;
// A surface that is steeper than this to the light cannot be told from a gap between two.
const STEEPEST = 4.0;

// How far a point is lifted off its surface, in texels, so that the surface does not shadow itself.
fn lift(facing: f32) -> f32 {
    return 0.5 + 1.5 * sqrt(saturate(1.0 - facing * facing));
}

// Its weights add up to 12.
fn tent(offsets: vec4f) -> vec4f {
    let away = abs(offsets);
    return saturate(3.0 - away) + 2.0 * saturate(2.0 - away) + saturate(1.0 - away);
}

// The blocked weight of the tent among the four texels around `corner`.
fn blocked(lookup: Lookup, corner: vec2f, is_sealed: bool) -> f32 {
    let depths = textureGather(0, shadow_pages, point_sampler, corner * (1.0 / frame.shadow_page_side), lookup.page);
    let middle = corner - lookup.at.xy;
    let across = middle.x + vec4f(-0.5, 0.5, 0.5, -0.5);
    let down = middle.y + vec4f(0.5, 0.5, -0.5, -0.5);
    // Past the last caster, depth must not pass the 0 of an empty texel.
    let own = max(lookup.at.z + max(lookup.slope.x * across + lookup.slope.y * down, vec4f(0.0)), vec4f(0.0));
    let share = dot(select(vec4f(0.0), tent(across), depths > own), tent(down));
    if !is_sealed {
        return share;
    }
    let ahead = (depths - lookup.at.z) * (1.0 / lookup.depth_per_texel);
    let gradient = vec2f(dot(ahead, vec4f(-0.5, 0.5, 0.5, -0.5)), dot(ahead, vec4f(0.5, 0.5, -0.5, -0.5)));
    let steepness = dot(gradient, gradient);
    let ahead_of_point = dot(ahead, vec4f(0.25)) - dot(gradient, middle);
    // A point that is all but on that surface is on the same side of it as the eye.
    let size = sqrt(1.0 + steepness);
    let is_eye_behind = dot(gradient, lookup.to_eye.xy) - lookup.to_eye.z > -0.03 * size;
    let counts = steepness > STEEPEST * STEEPEST || ahead_of_point > select(0.0, -lookup.doubt * size, is_eye_behind);
    return select(0.0, share, counts);
}

fn blocked_row(lookup: Lookup, corner: vec2f, is_sealed: bool) -> f32 {
    let step = vec2f(2.0, 0.0);
    return blocked(lookup, corner - step, is_sealed) + blocked(lookup, corner, is_sealed) + blocked(lookup, corner + step, is_sealed);
}

// How much of the light arrives.
fn filter_shadow(lookup: Lookup, is_sealed: bool) -> f32 {
    let corner = round(lookup.at.xy);
    let step = vec2f(0.0, 2.0);
    let share = blocked_row(lookup, corner - step, is_sealed) + blocked_row(lookup, corner, is_sealed)
        + blocked_row(lookup, corner + step, is_sealed);
    // Rounding must not leave a trace of light in full shadow.
    return saturate(1.0 - share * (1.0 / (144.0 * select(0.9999, CORNER_SHARE, is_sealed))));
}
