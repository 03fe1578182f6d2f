// Reads the environment. `src/environment/atlas.rs` describes the atlas.

import package::common::frame::{environment_atlas, environment_sampler, frame};
import package::common::math::PI;

// Off where the radiance is the same in every direction.
override HAS_PANORAMA = false;
// The atlas has only a red channel.
override GREY_PANORAMA = false;
// The first harmonic lights every surface, whatever the panorama.
override FLAT_AMBIENT = false;

const IRRADIANCE_LEVEL = 7;

fn panorama_uv(direction: vec3f) -> vec2f {
    // atan2 is undefined straight up and down.
    let x = select(direction.x, 1e-9, abs(direction.x) < 1e-9);
    return vec2f(0.5 + atan2(direction.z, x) / (2.0 * PI), atan2(length(vec2f(x, direction.z)), direction.y) / PI);
}

fn read_level(level: i32, uv: vec2f) -> vec3f {
    let halvings = min(level, 3);
    let width = 1024 >> u32(halvings);
    let left = 1024 - 2 * width + 128 * (level - halvings) + 2 * (level - 1);
    let corner = select(vec2f(f32(left), 0.0), vec2f(0.0, 258.0), level == 0);
    let size = select(f32(width) * vec2f(1.0, 0.5), frame.sharp_size, level == 0);
    let at = (corner + 1.0 + uv * size) * (1.0 / vec2f(textureDimensions(environment_atlas)));
    let texel = textureSampleLevel(environment_atlas, environment_sampler, at, 0.0);
    return select(texel.rgb, texel.rrr, GREY_PANORAMA);
}

// In a Gamma project the shader works on encoded light.
fn working(linear: vec3f) -> vec3f {
    @if(GAMMA) return max(1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, vec3f(0.0));
    @if(!GAMMA) return linear;
}

fn sky(direction: vec3f) -> vec3f {
    if HAS_PANORAMA {
        return read_level(0, panorama_uv(direction));
    }
    return frame.harmonics[0].rgb;
}

// The mean radiance over a GGX lobe around `direction`.
fn reflection(direction: vec3f, perceptual_roughness: f32) -> vec3f {
    if HAS_PANORAMA {
        let level = 6.0 * perceptual_roughness * (1.7 - 0.7 * perceptual_roughness);
        let finer = min(i32(level), 5);
        let uv = panorama_uv(direction);
        return working(mix(read_level(finer, uv), read_level(finer + 1, uv), level - f32(finer)));
    }
    return working(frame.harmonics[0].rgb);
}

// Irradiance over π. Unity has only the harmonics, which blur a bright sun.
fn ambient(n: vec3f) -> vec3f {
    if HAS_PANORAMA && !FLAT_AMBIENT {
        @if(!UNITY) return read_level(IRRADIANCE_LEVEL, panorama_uv(n));
        @if(UNITY) {
            let linear = frame.harmonics[1] * n.x + frame.harmonics[2] * n.y + frame.harmonics[3] * n.z;
            let mixed = frame.harmonics[4] * (n.x * n.y) + frame.harmonics[5] * (n.y * n.z) + frame.harmonics[7] * (n.z * n.x);
            let squares = frame.harmonics[6] * (n.z * n.z) + frame.harmonics[8] * (n.x * n.x - n.y * n.y);
            return working(max((frame.harmonics[0] + linear + mixed + squares).rgb, vec3f(0.0)));
        }
    }
    return working(frame.harmonics[0].rgb);
}
