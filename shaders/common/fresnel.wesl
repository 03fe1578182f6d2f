// Light at a boundary between clear media. `ior` is the far side's index over the near side's.

import package::common::math::{PI, square};

// 0 where it is all reflected.
fn refracted_cosine(cos_in: f32, ior: f32) -> f32 {
    return sqrt(max(1.0 - (1.0 - square(cos_in)) / square(ior), 0.0));
}

fn refracted_ray(to_eye: vec3f, normal: vec3f, ior: f32) -> vec3f {
    let cos_in = dot(normal, to_eye);
    return (cos_in / ior - refracted_cosine(cos_in, ior)) * normal - to_eye / ior;
}

// The reflected amplitudes, polarised across and along the plane of incidence.
fn amplitudes(cos_in: f32, cos_out: f32, ior: f32) -> vec2f {
    return vec2f(cos_in - ior * cos_out, ior * cos_in - cos_out) / vec2f(cos_in + ior * cos_out, ior * cos_in + cos_out);
}

// Fresnel's equations for unpolarised light.
fn dielectric_fresnel(cos_in: f32, cos_out: f32, ior: f32) -> f32 {
    let both = amplitudes(cos_in, cos_out, ior);
    return dot(both, both) / 2.0;
}

// The same under a film of oil, by Airy's sum at one wavelength for each channel.
fn film_fresnel(cos_in: f32, ior: f32, thickness_nm: f32) -> vec3f {
    const FILM_IOR = 1.5;
    let cos_film = refracted_cosine(cos_in, FILM_IOR);
    let upper = amplitudes(cos_in, cos_film, FILM_IOR);
    let lower = amplitudes(cos_film, refracted_cosine(cos_in, ior), ior / FILM_IOR);
    let beat = 2.0 * cos(4.0 * PI * FILM_IOR * thickness_nm * cos_film / vec3f(630.0, 532.0, 465.0));
    let both = upper * lower;
    let apart = upper * upper + lower * lower;
    return 0.5 * (apart.x + both.x * beat) / (1.0 + square(both.x) + both.x * beat)
        + 0.5 * (apart.y + both.y * beat) / (1.0 + square(both.y) + both.y * beat);
}
