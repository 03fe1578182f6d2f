// Draws a level of the scene's mipmaps from the one before, through a tent four texels wide.

import package::common::frame::{behind, environment_sampler, screen_corner};

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = screen_corner(index);
    return Varyings(vec4f(corner, 0.0, 1.0), corner * vec2f(0.5, -0.5) + 0.5);
}

fn read(uv: vec2f) -> vec4f {
    return textureSampleLevel(behind, environment_sampler, uv, 0.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let along = 0.75 / vec2f(textureDimensions(behind));
    let across = along * vec2f(1.0, -1.0);
    return (read(in.uv + along) + read(in.uv - along) + read(in.uv + across) + read(in.uv - across)) / 4.0;
}
