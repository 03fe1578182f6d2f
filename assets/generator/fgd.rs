//! HDRP's pre-integrated table. Its first columns are numerically fragile, so it is built in 64 bits.

use std::f64::consts::TAU;

use glam::DVec3;

const SIDE: u32 = 64;
const SAMPLES: u32 = 4096;

/// Rows of `Rgb10a2Unorm` texels: roughness runs down, and the square root of n·v across.
pub fn table() -> Vec<u8> {
    let texel = |index: u32| {
        let [across, down] = [index % SIDE, index / SIDE].map(|step| f64::from(step) / f64::from(SIDE - 1));
        let means = integrate((across * across).max(2f64.powi(-24)), down) - DVec3::new(0.0, 0.0, 0.5);
        let [a, b, c] = means.to_array().map(|mean| (mean.clamp(0.0, 1.0) * 1023.0).round() as u32);
        (a | b << 10 | c << 20).to_le_bytes()
    };
    (0..SIDE * SIDE).flat_map(texel).collect()
}

/// The GGX lobe's albedo with and without Schlick's weight, and the mean of Burley's diffuse term.
fn integrate(n_dot_v: f64, perceptual_roughness: f64) -> DVec3 {
    let alpha_squared = perceptual_roughness.powi(4);
    let view = DVec3::new((1.0 - n_dot_v * n_dot_v).sqrt(), 0.0, n_dot_v);
    let masking = |cosine: f64| (cosine * cosine * (1.0 - alpha_squared) + alpha_squared).sqrt();
    let sample = |index: u32| {
        // Hammersley points.
        let (u, turn) = (f64::from(index) / f64::from(SAMPLES), TAU * f64::from(index.reverse_bits()) / 2f64.powi(32));
        let on_sphere = |z: f64| (glam::DVec2::from_angle(turn) * (1.0 - z * z).max(0.0).sqrt()).extend(z);

        let half = on_sphere(((1.0 - u) / (1.0 + (alpha_squared - 1.0) * u)).sqrt());
        let v_dot_h = view.dot(half).clamp(0.0, 1.0);
        let n_dot_l = 2.0 * v_dot_h * half.z - n_dot_v;
        let visibility = 0.5 / (n_dot_l * masking(n_dot_v) + n_dot_v * masking(n_dot_l));
        let weight = if n_dot_l > 0.0 { 4.0 * visibility * n_dot_l * v_dot_h / half.z } else { 0.0 };

        let light = (DVec3::Z + on_sphere(1.0 - 2.0 * u)).normalize();
        let f90 = 0.5 + perceptual_roughness * (1.0 + light.dot(view));
        let rim = |cosine: f64| 1.0 + (f90 - 1.0) * (1.0 - cosine).powi(5);
        DVec3::new(weight * (1.0 - v_dot_h).powi(5), weight, rim(light.z) * rim(n_dot_v) / 1.03571)
    };
    (0..SAMPLES).map(sample).sum::<DVec3>() / f64::from(SAMPLES)
}
