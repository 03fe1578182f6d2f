// Fills what nothing covers with the environment.

import package::common::environment::sky;
import package::common::frame::{frame, screen_corner};
import package::common::math::srgb_from_linear;
import package::common::veil::{veil, water_veil};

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
    let direction = normalize(in.direction);
    let radiance = min(sky(direction), vec3f(65000.0));
    @if(GAMMA) let color = srgb_from_linear(radiance);
    @if(!GAMMA) let color = radiance;
    // Only HDRP fogs its sky, as far as its fog reaches.
    @if(UNITY && FGD) let between = veil(direction * 5000.0);
    @if(!UNITY || !FGD) let between = water_veil(direction * 1e6);
    return vec4f(color * between.passed + between.added, 0.0);
}
