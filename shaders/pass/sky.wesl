// Fills what nothing covers with the environment.

import package::common::environment::sky;
import package::common::frame::{frame, screen_corner};
import package::common::math::srgb_from_linear;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = screen_corner(index);
    let on_near_plane = frame.relative_from_clip * vec4f(corner, 1.0, 1.0);
    return Varyings(vec4f(corner, 0.0, 1.0), mix(on_near_plane.xyz, -frame.back, frame.orthographic));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let radiance = min(sky(normalize(in.direction)), vec3f(65000.0));
    @if(GAMMA) return vec4f(srgb_from_linear(radiance), 0.0);
    @if(!GAMMA) return vec4f(radiance, 0.0);
}
