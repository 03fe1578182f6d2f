// From the scene buffer to the picture: tone-maps each sample, averages them, and puts the background behind.

import package::common::frame::screen_corner;
import package::common::math::{largest, linear_from_srgb, srgb_from_linear};
import package::common::tonemap::{aces_hill, khronos_neutral, unity_aces, unity_neutral};

// The tone mapper. With none of these, light is clipped at white.
override NEUTRAL = false;
override ACES = false;
override PBR_NEUTRAL = false;
override ACES_HILL = false;
// Linear light is written as it is.
override RAW = false;

struct Settings {
    // sRGB-encoded and premultiplied.
    background: vec4f,
    // Where this tile starts in the picture.
    corner: vec2i,
    exposure: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@if(MULTISAMPLED && !PEELED) @group(0) @binding(1) var scene: texture_multisampled_2d<f32>;
// Layer N is the mean of a pixel's samples without the first N.
@if(PEELED) @group(0) @binding(1) var scene: texture_2d_array<f32>;
@if(!MULTISAMPLED) @group(0) @binding(1) var scene: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

fn tone_map(color: vec3f) -> vec3f {
    if NEUTRAL {
        return unity_neutral(color);
    } else if ACES {
        return unity_aces(color);
    } else if PBR_NEUTRAL {
        return khronos_neutral(color);
    } else if ACES_HILL {
        return aces_hill(color);
    }
    return color;
}

fn encode(display: vec3f) -> vec3f {
    if ACES_HILL {
        return pow(max(display, vec3f(1e-12)), vec3f(1.0 / 2.2));
    }
    return srgb_from_linear(display);
}

fn decode(encoded: vec3f) -> vec3f {
    if ACES_HILL {
        return pow(max(encoded, vec3f(1e-12)), vec3f(2.2));
    }
    return linear_from_srgb(encoded);
}

// The scene buffer holds one minus alpha.
fn read_sample(texel: vec2i, index: i32) -> vec4f {
    @if(!PEELED) let stored = textureLoad(scene, texel, index);
    @if(PEELED) let later = textureLoad(scene, texel, min(index + 1, 3), 0) * f32(index < 3);
    @if(PEELED) let stored = 4.0 * (textureLoad(scene, texel, index, 0) - later);
    return vec4f(stored.rgb, 1.0 - stored.a);
}

// One premultiplied sample as the display shows it, in the space in which the profile blends.
fn develop(sample: vec4f) -> vec4f {
    if RAW {
        return sample;
    }
    // A curve bends the colour of what covers the sample, not that colour thinned by its alpha. Light beyond the
    // alpha, such as a reflection on glass, counts as more cover where there is a background to add it to.
    let cover = max(max(sample.a, min(largest(sample.rgb), 1.0) * settings.background.a), 1e-6);
    let color = max(sample.rgb, vec3f(0.0)) * (1.0 / cover);
    @if(GAMMA) let shown = encode(saturate(tone_map(linear_from_srgb(color) * settings.exposure)));
    @if(!GAMMA) let shown = saturate(tone_map(color * settings.exposure));
    return vec4f(shown * cover, sample.a);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy) - settings.corner;
    var mean = develop(read_sample(texel, 0));
    @if(MULTISAMPLED) {
        mean += develop(read_sample(texel, 1)) + develop(read_sample(texel, 2));
        mean = (mean + develop(read_sample(texel, 3))) / 4.0;
    }

    @if(GAMMA) let background = settings.background;
    @if(!GAMMA) let background = vec4f(decode(settings.background.rgb), settings.background.a);
    let pixel = mean + background * (1.0 - mean.a);
    let straight = pixel.rgb * (1.0 / max(pixel.a, 1e-6));
    if RAW {
        @if(GAMMA) return vec4f(linear_from_srgb(straight) * max(pixel.a, 1e-6), pixel.a);
        @if(!GAMMA) return pixel;
    }
    @if(GAMMA) return vec4f(saturate(straight), pixel.a);
    @if(!GAMMA) return vec4f(encode(saturate(straight)), pixel.a);
}
