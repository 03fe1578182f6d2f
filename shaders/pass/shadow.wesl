// Draws a caster's depth from a light. A solid caster needs no fragment stage.

import package::common::brdf::{Point, Response};
import package::common::frame::frame;
import package::common::material::{FADES, KEEPS_REFLECTIONS, material, read_base_color, read_masks, uvs_of};
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::sun_shadow::SEALED;
import package::profile::transparent;

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in, frame.clip_from_relative);
}

// Bayer's 4 × 4 thresholds, which the shadow filter smooths into a partial shadow.
fn dither_threshold(texel: vec2u) -> f32 {
    let crossed = texel.x ^ texel.y;
    let rank = ((crossed & 1u) << 3u) | ((texel.y & 1u) << 2u) | (crossed & 2u) | ((texel.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}

@fragment
fn fragment(in: Varyings) {
    var alpha = read_base_color(in, uvs_of(in)).a;
    if KEEPS_REFLECTIONS {
        // As opaque to the sun as to the eye.
        var point: Point;
        point.metallic = read_masks(uvs_of(in)).x;
        alpha = transparent(point, Response(), vec3f(0.0), alpha).a;
    }
    // The sealed filter would make any dither solid.
    let threshold = select(dither_threshold(vec2u(in.clip.xy)), 0.75, SEALED);
    if alpha < select(material.cutoff, threshold, FADES || KEEPS_REFLECTIONS) {
        discard;
    }
}
