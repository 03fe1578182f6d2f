// A floor that shows nothing but the shadow on it, so that it suits any background.

import package::common::frame::frame;
import package::common::sun_shadow::sun_visibility;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = select(frame.ground_corners.xy, frame.ground_corners.zw, vec2(index >= 2u, (index & 1u) == 1u));
    let relative = vec3f(corner.x, frame.ground_height, corner.y) - frame.eye;
    return Varyings(frame.clip_from_relative * vec4f(relative, 1.0), relative);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let lost = frame.ground_sun_share * (1.0 - sun_visibility(in.relative, vec3f(0.0, 1.0, 0.0)));
    @if(GAMMA) return vec4f(0.0, 0.0, 0.0, 1.0 - pow(max(1.0 - lost, 1e-9), 1.0 / 2.2));
    @if(!GAMMA) return vec4f(0.0, 0.0, 0.0, lost);
}
