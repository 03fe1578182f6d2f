//! Convolves a panorama with a lobe, by quadrature: a small bright sun gives no noise and loses no energy.
//!
//! A GGX lobe has a sharp peak and a long, smooth tail. It is split into rings, each twice as wide as the last, and each
//! ring is applied to a copy of the panorama just fine enough for it. All texels of a row share their weights.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3A;
use rayon::prelude::*;

use super::Panorama;

pub const FINEST_WIDTH: usize = 512;
const COARSEST_WIDTH: usize = 64;

/// The chord out to which a level's ring reaches. More texels are more exact, and are cheap on the coarser levels.
fn reach(level: &Panorama) -> f32 {
    let texels = if level.width == FINEST_WIDTH { 4.0 } else { 7.0 };
    texels * TAU / level.width as f32
}

/// A panorama at halving sizes, finest first.
pub struct Pyramid(Vec<Panorama>);

impl Pyramid {
    pub fn new(panorama: &Panorama) -> Self {
        let finest = panorama.averaged(panorama.width.next_power_of_two().clamp(COARSEST_WIDTH, FINEST_WIDTH));
        let halve = |level: &Panorama| (level.width > COARSEST_WIDTH).then(|| level.averaged(level.width / 2));
        Self(std::iter::successors(Some(finest), halve).collect())
    }

    fn no_wider_than(&self, width: usize) -> &[Panorama] {
        &self.0[self.0.partition_point(|level| level.width > width)..]
    }

    pub fn finest(&self) -> &Panorama {
        &self.0[0]
    }

    /// The mean radiance around each direction, weighted by `lobe` of the cosine of the angle from that direction.
    pub fn convolve(&self, width: usize, lobe: impl Fn(f32) -> f32 + Sync) -> Panorama {
        let levels = self.no_wider_than(width);
        let ring = |index: usize| {
            let inner = index.checked_sub(1).map_or(0.0, |finer| reach(&levels[finer]));
            Ring { inner, outer: if index + 1 == levels.len() { f32::INFINITY } else { reach(&levels[index]) } }
        };
        let energies: Vec<f32> = (0..levels.len()).map(|index| ring(index).energy(&lobe)).collect();
        let total: f32 = energies.iter().sum();

        let coarsest_first = levels.iter().enumerate().rev();
        let filtered = coarsest_first.map(|(index, level)| ring(index).apply(level, &lobe, energies[index] / total));
        let add = |coarse: Panorama, mut fine: Panorama| {
            fine.texels.iter_mut().zip(coarse.doubled().texels).for_each(|(texel, tail)| *texel += tail);
            fine
        };
        let mut sum = filtered.reduce(add).expect("a pyramid has a coarsest level");
        while sum.width < width {
            sum = sum.doubled();
        }
        sum
    }
}

/// The GGX lobe seen along the normal, D × Vis × n·l up to a constant, as Karis (2013) and HDRP prefilter with.
pub fn ggx_lobe(perceptual_roughness: f32) -> impl Fn(f32) -> f32 + Sync {
    let alpha_squared = perceptual_roughness.powi(4);
    move |n_dot_l| {
        let n_dot_h_squared = (1.0 + n_dot_l) / 2.0;
        let distribution = (n_dot_h_squared * (alpha_squared - 1.0) + 1.0).powi(-2);
        distribution * n_dot_l / (n_dot_l + (n_dot_l * n_dot_l * (1.0 - alpha_squared) + alpha_squared).sqrt())
    }
}

/// A lobe with its peak flattened out to the chord `inner`, less the lobe flattened out to `outer`. Such rings are
/// smooth and add up to the lobe, as in multilevel summation (Skeel et al., 2002).
struct Ring {
    inner: f32,
    outer: f32,
}

impl Ring {
    fn weight(&self, cosine: f32, lobe: impl Fn(f32) -> f32) -> f32 {
        let chord_squared = (2.0 - 2.0 * cosine).max(0.0);
        let flattened = |reach: f32| match reach * reach {
            f32::INFINITY => 0.0,
            edge if chord_squared < edge => lobe(1.0 - (chord_squared + edge).powi(2) / (8.0 * edge)),
            _ => lobe(cosine),
        };
        flattened(self.inner) - flattened(self.outer)
    }

    /// The integral over the hemisphere. Texels sample a narrow peak too coarsely to weigh it against the tail.
    fn energy(&self, lobe: impl Fn(f32) -> f32) -> f32 {
        const STEPS: usize = 128;
        let step = (1.1 * self.outer).min(FRAC_PI_2) / STEPS as f32;
        let angles = (0..STEPS).map(|i| ((i as f32 + 0.5) * step).sin_cos());
        angles.map(|(sine, cosine)| self.weight(cosine, &lobe) * sine * step).sum()
    }

    /// The ring's weighted mean around each texel, times `share`.
    fn apply(&self, source: &Panorama, lobe: &(impl Fn(f32) -> f32 + Sync), share: f32) -> Panorama {
        let Panorama { width, height, .. } = *source;
        let least_cosine = (1.0 - self.outer * self.outer / 2.0).max(0.0);
        let polar: Vec<_> = (0..height).map(|y| source.polar(y)).collect();
        let turns: Vec<f32> = (0..=width / 2).map(|step| (TAU * step as f32 / width as f32).cos()).collect();
        let mut result = Panorama::black(width, height);
        result.texels.par_chunks_mut(width).zip(&polar).for_each_init(Vec::new, |twice, (sums, &(sine, cosine))| {
            let mut total = 0.0;
            for (y, &(row_sine, row_cosine)) in polar.iter().enumerate() {
                let cosines = turns.iter().map(|turn| cosine * row_cosine + sine * row_sine * turn);
                for (step, between) in cosines.take_while(|&between| between > least_cosine).enumerate() {
                    if step == 0 {
                        // The row end to end, so that a shifted copy of it is one slice.
                        twice.clear();
                        (0..2).for_each(|_| twice.extend_from_slice(source.row(y)));
                    }
                    // Each step takes a texel to either side, but at no turn and at a half turn those are one texel.
                    let sides = if step == 0 || step == width / 2 { 0.5 } else { 1.0 };
                    let weight = self.weight(between, lobe) * row_sine * sides;
                    total += 2.0 * weight;
                    for (sum, (east, west)) in sums.iter_mut().zip(twice[step..].iter().zip(&twice[width - step..])) {
                        *sum += (*east + *west) * weight;
                    }
                }
            }
            let scale = if total > 0.0 { share / total } else { 0.0 };
            sums.iter_mut().for_each(|sum: &mut Vec3A| *sum *= scale);
        });
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sky(direction: Vec3A) -> Vec3A {
        let is_sun = direction.dot(Vec3A::new(0.48, 0.8, 0.36)) > 0.9995;
        Vec3A::new(0.5 + 0.4 * direction.y, 0.5 + 0.4 * direction.x, 0.3) + if is_sun { 2000.0 } else { 0.0 }
    }

    #[test]
    fn rings_agree_with_a_sum_over_every_texel() {
        let panorama = Panorama::from_fn(512, sky);
        let (pyramid, directions) = (Pyramid::new(&panorama), panorama.directions());
        for (roughness, width) in [(0.215, 256), (0.342, 128), (0.492, 128), (1.0, 128)] {
            let lobe = ggx_lobe(roughness);
            let filtered = pyramid.convolve(width, &lobe);
            let (mut error, mut size) = (0.0, 0.0);
            for index in (0..filtered.texels.len()).step_by(filtered.texels.len() / 150) {
                let around = filtered.directions()(index % width, index / width);
                let (mut sum, mut total) = (Vec3A::ZERO, 0.0);
                for (index, texel) in panorama.texels.iter().enumerate() {
                    let direction = directions(index % 512, index / 512);
                    let weight = lobe(direction.dot(around).max(0.0)) * direction.x.hypot(direction.z);
                    (sum, total) = (sum + *texel * weight, total + weight);
                }
                error += (filtered.texels[index] - sum / total).length();
                size += (sum / total).length();
            }
            assert!(error / size < 0.04, "roughness {roughness}: off by {}", error / size);
        }
    }

    #[test]
    fn a_uniform_sky_stays_uniform_at_any_source_size() {
        for source_width in [2, 100, 512] {
            let pyramid = Pyramid::new(&Panorama::from_fn(source_width, |_| Vec3A::ONE));
            let filtered = pyramid.convolve(FINEST_WIDTH, ggx_lobe(0.1));
            assert!(filtered.texels.iter().all(|texel| texel.abs_diff_eq(Vec3A::ONE, 1e-3)), "from {source_width}");
        }
    }
}
