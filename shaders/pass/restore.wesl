// Empties part of a shadow map, or with its fragment stage puts back the casters that do not move.

import package::common::frame::{screen_corner, shadow_pages};

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) page: u32,
}

// Its three vertices are numbered from three times the page.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(vec4f(screen_corner(index % 3u), 0.0, 1.0), index / 3u);
}

@fragment
fn fragment(in: Varyings) -> @builtin(frag_depth) f32 {
    return textureLoad(shadow_pages, vec2i(in.clip.xy), in.page, 0).r;
}
