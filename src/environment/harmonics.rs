//! Second-order spherical harmonics of irradiance (Ramamoorthi and Hanrahan, 2001), as Unity's ambient probe.

use glam::{Vec3, Vec3A};

use super::Panorama;

/// The factors of 1, x, y, z, xy, yz, z², zx and x² − y² that give irradiance over π.
pub fn project(panorama: &Panorama) -> [Vec3; 9] {
    // For each basis polynomial: 4π times its squared normalisation, times its band's cosine factor (1, 2/3, 1/4).
    const FACTORS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];
    let directions = panorama.directions();
    let (mut sums, mut total) = ([Vec3A::ZERO; 9], 0.0);
    for row in 0..panorama.height {
        let solid_angle = panorama.polar(row).0;
        for (column, &radiance) in panorama.row(row).iter().enumerate() {
            let [x, y, z] = directions(column, row).to_array();
            let basis = [1.0, x, y, z, x * y, y * z, 3.0 * z * z - 1.0, z * x, x * x - y * y];
            sums.iter_mut().zip(basis).for_each(|(sum, basis)| *sum += radiance * (basis * solid_angle));
            total += solid_angle;
        }
    }
    let mut factors: [Vec3; 9] = std::array::from_fn(|i| (sums[i] * FACTORS[i] / total).into());
    // 3z² − 1 is spread over the constant and z².
    factors[0] -= factors[6];
    factors[6] *= 3.0;
    factors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_band_is_scaled_by_its_cosine_factor() {
        let factors = project(&Panorama::from_fn(128, |d| Vec3A::new(1.0, 1.0 + d.y, 1.0 + d.z * d.x)));
        let mut expected = [Vec3::ZERO; 9];
        (expected[0], expected[2].y, expected[7].z) = (Vec3::ONE, 2.0 / 3.0, 0.25);
        for (got, expected) in factors.into_iter().zip(expected) {
            assert!(got.abs_diff_eq(expected, 1e-3), "{got} is not {expected}");
        }
    }
}
