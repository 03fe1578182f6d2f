// The shape of water: a sum of sines that travel as deep-water waves do, each shorter than the last.

import package::common::frame::{Water, frame};
import package::common::math::{PI, square};

const WAVE_COUNT = 16;
const SHORTENING = 1.23;
// Turns by the golden angle, so that no two waves line up.
const TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
const GRAVITY = 9.81;

struct Waves {
    slope: vec2f,
    // From about −1 to 1.
    height: f32,
    // The variance of the slopes of the waves that are too small to draw.
    lost: f32,
}

// Where the water at a point was when the clock started.
fn upstream(water: Water, relative: vec2f) -> vec2f {
    return relative + frame.eye.xz - water.flow * frame.time_s;
}

// In turns, so that a sine is as exact far from the origin as near it.
fn phase(direction: vec2f, per_m: f32, at: vec2f, index: i32) -> f32 {
    let travelled = fract(sqrt(GRAVITY * per_m / (2.0 * PI)) * frame.time_s);
    return 2.0 * PI * fract(dot(direction, at) * per_m - travelled + 0.381966 * f32(index * index));
}

// `step_x` and `step_y` are how far the next pixels are.
fn waves_at(water: Water, relative: vec2f, step_x: vec2f, step_y: vec2f) -> Waves {
    var waves: Waves;
    var at = upstream(water, relative);
    // Long, slow bends in the crests hide the pattern where only the longest waves are left.
    let bends = 2.0 * PI * fract(mat2x2f(0.043, -0.071, 0.059, 0.031) * at / water.wave_length_m);
    at += 0.9 * water.wave_length_m * sin(bends + 1.5 * sin(bends.yx));
    var direction = vec2f(0.8, 0.6);
    var per_m = 1.0 / water.wave_length_m;
    var steepness = min(0.62 * PI * water.wave_height_m * per_m, 0.3);
    var share = 0.4;
    let sharpness = 1.4 * water.chop;
    for (var index = 0; index < select(0, WAVE_COUNT, water.wave_height_m > 0.0); index++) {
        let angle = phase(direction, per_m, at, index);
        let rise = cos(angle) * exp(sharpness * (sin(angle) - 0.15 * sharpness));
        // A wave fades out as it shrinks from five pixels to two.
        let kept = saturate((0.5 - per_m * length(vec2f(dot(direction, step_x), dot(direction, step_y)))) / 0.3);
        waves.slope += direction * (steepness * kept * rise);
        waves.height += share * kept * sin(angle);
        waves.lost += 0.5 * square(steepness) * (1.0 - square(kept));
        // Each drags the shorter ones towards its crests, which also keeps them from forming a grid.
        at += direction * ((0.03 + 0.07 * water.chop) * kept * rise / per_m);
        direction = TURN * direction;
        per_m *= SHORTENING;
        steepness *= 0.94;
        share *= 0.8;
    }
    return waves;
}

// The slope and the curvature of ripples that are all curved alike.
struct Ripples {
    slope: vec2f,
    curvature: vec3f,
}

fn ripples_at(at: vec2f, first_per_m: f32, count: i32) -> Ripples {
    var ripples: Ripples;
    var direction = vec2f(0.8, 0.6);
    var per_m = first_per_m;
    for (var index = 0; index < count; index++) {
        // At their true speed they would only flicker.
        let angle = phase(direction, per_m / 16.0, 16.0 * at, index);
        ripples.slope += direction * (cos(angle) / (2.0 * PI * per_m));
        ripples.curvature += sin(angle) * vec3f(direction * direction, direction.x * direction.y);
        direction = TURN * direction;
        per_m *= 1.09;
    }
    return ripples;
}

// How ripples gather sunlight that has gone `path_m` from `entry`, with a mean of about 1. One step back along the
// slope finds where it really entered, and its brightness is one over how much the way down has spread it.
fn caustics_at(water: Water, entry: vec2f, path_m: f32, blur_m: f32, count: i32) -> vec3f {
    let at = upstream(water, entry);
    let per_m = 3.2 / water.wave_length_m;
    let bending = 1200.0 * (1.0 - 1.0 / water.ior) * path_m * water.wave_height_m / square(water.wave_length_m);
    let depth = 0.36 * (1.0 - exp(-bending));
    let curvature = ripples_at(at - depth * ripples_at(at, per_m, count).slope, per_m, count).curvature;
    let focus = depth * (1.0 + 0.1 * water.dispersion * vec3f(-1.0, 0.0, 1.0));
    let area = (1.0 - focus * curvature.x) * (1.0 - focus * curvature.y) - focus * focus * square(curvature.z);
    let gathered = inverseSqrt(area * area + 0.02) / (0.99 + 1.3 * focus * focus);
    let sharpness = saturate(1.5 - 5.0 * blur_m * per_m) / (1.0 + square(path_m / (5.0 * water.wave_length_m)));
    return max(mix(vec3f(1.0), gathered, water.caustics * sharpness), vec3f(0.0));
}
