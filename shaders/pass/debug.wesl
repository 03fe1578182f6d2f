// The --debug views, numbered as `DebugView` lists them.

import package::common::brdf::Point;
import package::common::frame::frame;
import package::common::math::linear_from_srgb;

// The value is data that will be encoded for display, so it is decoded first to reach the file as it is.
override DEBUG_IS_DATA = false;

fn as_linear(working: vec3f) -> vec3f {
    @if(GAMMA) return linear_from_srgb(working);
    @if(!GAMMA) return working;
}

fn debug_value(point: Point, emission: vec3f, uv: vec2f, relative: vec3f, sunlight: f32) -> vec3f {
    let span = frame.depth_span_m;
    let facing = 0.3 + 0.7 * abs(dot(point.normal, point.to_eye));
    // For a wireframe, the UVs are barycentric coordinates.
    let corners = vec3f(uv, 1.0 - uv.x - uv.y);
    let pixels = corners / max(sqrt(dpdx(corners) * dpdx(corners) + dpdy(corners) * dpdy(corners)), vec3f(1e-9));
    let off_edge = saturate(min(pixels.x, min(pixels.y, pixels.z)) + 0.1);
    switch frame.debug_view {
        case 0u: { return as_linear(point.color); }
        case 1u: { return as_linear(emission); }
        case 2u: { return 0.5 * point.normal + 0.5; }
        case 3u: { return vec3f(point.metallic); }
        case 4u: { return vec3f(point.perceptual_roughness); }
        case 5u: { return vec3f(point.occlusion); }
        case 6u: { return vec3f(fract(uv), 0.0); }
        case 7u: { return vec3f(saturate((span.y + dot(relative, frame.back)) / max(span.y - span.x, 1e-9))); }
        case 8u: { return vec3f(sunlight); }
        case 9u: { return point.color * facing; }
        default: { return mix(vec3f(0.01, 0.02, 0.04), vec3f(0.62 * facing), off_edge); }
    }
}

fn debug_color(point: Point, emission: vec3f, uv: vec2f, relative: vec3f, sunlight: f32) -> vec4f {
    let value = debug_value(point, emission, uv, relative, sunlight);
    return vec4f(select(value, linear_from_srgb(value), DEBUG_IS_DATA), 1.0);
}
