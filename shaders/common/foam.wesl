// Foam along a shore.

import package::common::frame::{Water, frame};
import package::common::math::PI;
import package::common::waves::upstream;

// Whole numbers only, so that every driver makes the same pattern.
fn hash(cell: vec2i) -> f32 {
    let mixed = (bitcast<u32>(cell.x) * 1597334677u) ^ (bitcast<u32>(cell.y) * 3812015801u);
    return f32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 8u) / 16777216.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = vec2i(floor(at));
    let part = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let near = mix(hash(cell), hash(cell + vec2i(1, 0)), part.x);
    return mix(near, mix(hash(cell + vec2i(0, 1)), hash(cell + vec2i(1, 1)), part.x), part.y);
}

// How much of a pixel is foam, where the water is `depth_m` deep: solid at the shore, then a lace that laps in and out.
fn foam_cover(water: Water, relative: vec2f, depth_m: f32, footprint_m: f32) -> f32 {
    let at = upstream(water, relative);
    let drift = 0.12 * frame.time_s;
    let broad = noise(0.9 * at + 0.5 * drift);
    let cells = mat2x2f(5.2, 3.9, -3.9, 5.2) * at + 3.0 * broad;
    let lace = abs(2.0 * noise(cells + drift) - 1.0) * 0.7 + 0.3 * noise(3.1 * cells.yx - drift);
    let lap = 0.8 + 0.2 * sin(2.0 * PI * (fract(0.22 * frame.time_s) + 1.2 * broad));
    let nearness = saturate(1.0 - depth_m / max(water.foam_width_m * lap, 1e-9));
    // From afar the lace is only its mean.
    let blur = saturate(5.0 * footprint_m);
    let cover = saturate((1.05 * nearness * nearness - mix(lace, 0.42, blur)) / mix(0.14, 0.9, blur) + 0.5);
    // It thins into bubbles, and fades where it has run up the shore.
    let thickness = mix(0.55 + 0.45 * saturate(2.2 * (nearness - lace)), 0.85, blur) * saturate(0.35 + 14.0 * (1.0 - nearness));
    return select(0.0, cover * thickness * saturate(5.0 * nearness), water.foam_width_m > 0.0);
}
