// Tone mappers, from linear Rec. 709 after exposure to linear display light, before the final clamp.
// Matrices are written by rows, so the vector goes on their left.

import package::common::math::{largest, smallest, square};

fn hable_curve(x: vec3f) -> vec3f {
    // Unity's form less its constant 1/15, over one denominator so that dark values do not cancel.
    return x * (2.8 * x + 0.754) / (15.0 * (x * (0.2 * x + 0.29) + 0.0816));
}

// Unity's Neutral: Hable's filmic curve with white at 5.3.
fn unity_neutral(color: vec3f) -> vec3f {
    let white_scale = 1.0 / hable_curve(vec3f(5.3));
    return white_scale * hable_curve(white_scale * color);
}

// Stephen Hill's fit of the ACES reference and output transforms.
fn hill_curve(v: vec3f) -> vec3f {
    return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
}

fn aces_hill(color: vec3f) -> vec3f {
    let into_fit = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let out_of_fit = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    return hill_curve(color / 0.6 * into_fit) * out_of_fit;
}

// The ACES glow and red modifiers, in AP0.
fn aces_sweeten(color: vec3f) -> vec3f {
    let saturation = (max(largest(color), 1e-4) - max(smallest(color), 1e-4)) / max(largest(color), 0.01);
    let chroma = sqrt(max(dot(color, color - color.gbr), 0.0));
    let brightness = (color.r + color.g + color.b + 1.75 * chroma) / 3.0;
    let x = (saturation - 0.4) / 0.2;
    let glow = 0.025 * (1.0 + sign(x) * (1.0 - square(max(1.0 - abs(x) / 2.0, 0.0))));
    let lit = color * (1.0 + glow * saturate(0.08 / max(brightness, 1e-6) - 0.5));

    // Only hues within 67.5° of red matter, which keeps atan2 away from the origin and from its cut.
    let hue = degrees(atan2(sqrt(3.0) * (lit.g - lit.b), max(2.0 * lit.r - lit.g - lit.b, 1e-9)));
    let redness = square(smoothstep(0.0, 1.0, 1.0 - abs(hue) / 67.5)) * f32(2.0 * lit.r > lit.g + lit.b);
    return lit + vec3f(0.18 * saturation * (0.03 - lit.r) * redness, 0.0, 0.0);
}

fn desaturate_ap1(color: vec3f, kept: f32) -> vec3f {
    return mix(vec3f(dot(color, vec3f(0.272229, 0.674082, 0.0536895))), color, kept);
}

// Unity's ACES, as of Unity 2023.1.
fn unity_aces(color: vec3f) -> vec3f {
    let ap0_from_rec709 = mat3x3f(
        0.4397010, 0.3829780, 0.1773350,
        0.0897923, 0.8134230, 0.0967616,
        0.0175440, 0.1115440, 0.8707040,
    );
    let ap1_from_ap0 = mat3x3f(
        1.4514393161, -0.2365107469, -0.2149285693,
        -0.0765537734, 1.1762296998, -0.0996759264,
        0.0083161484, -0.0060324498, 0.9977163014,
    );
    let xyz_from_ap1 = mat3x3f(
        0.6624541811, 0.1340042065, 0.1561876870,
        0.2722287168, 0.6740817658, 0.0536895174,
        -0.0055746495, 0.0040607335, 1.0103391003,
    );
    let d65_from_d60 = mat3x3f(
        0.98722400, -0.00611327, 0.0159533,
        -0.00759836, 1.00186000, 0.0053302,
        0.00307257, -0.00509595, 1.0816800,
    );
    let rec709_from_xyz = mat3x3f(
        3.2409699419, -1.5373831776, -0.4986107603,
        -0.9692436363, 1.8759675015, 0.0415550574,
        0.0556300797, -0.2039769589, 1.0569715142,
    );
    let ap1 = max(aces_sweeten(color * ap0_from_rec709) * ap1_from_ap0, vec3f(0.0));
    let toned = hill_curve(desaturate_ap1(ap1, 0.96));
    // From a dark surround to a dim one: luminance to the power 0.9811, at the same chromaticity.
    let luminance = (toned * xyz_from_ap1).y;
    let dim = toned * select(0.0, pow(max(luminance, 1e-12), -0.0189), luminance > 0.0);
    return desaturate_ap1(dim, 0.93) * xyz_from_ap1 * d65_from_d60 * rec709_from_xyz;
}

// Khronos PBR Neutral: a base colour under even white light shows as itself, and highlights fade to white.
fn khronos_neutral(color: vec3f) -> vec3f {
    const F90 = 0.04;
    const KNEE = 0.8 - F90;
    const DESATURATION = 0.15;
    let least = smallest(color);
    let lowered = color - select(F90, least - square(least) * (0.25 / F90), least < 2.0 * F90);
    let peak = max(largest(lowered), KNEE);
    let compressed = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(compressed), lowered * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}
