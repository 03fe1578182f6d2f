// Empties some of every pixel's four samples. Alpha picks them, since naga cannot write `sample_mask` in GLSL.

import package::common::frame::screen_corner;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) count: u32,
}

// Its three vertices are numbered from three times the count.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(vec4f(screen_corner(index % 3u), 0.0, 1.0), index / 3u);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, f32(in.count) / 4.0);
}
