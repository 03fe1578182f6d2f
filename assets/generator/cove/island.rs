//! The lie of the land. Points are `[x, z]`, the sea is at height 0, and the cove opens towards +X.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};

use super::noise::{billows, noise};
use crate::paint::ease;

pub const DEEPEST_M: f32 = 12.0;
/// The middles of the two headlands.
pub const HEADLANDS: [Vec2; 2] = [vec2(-3.0, -45.0), vec2(11.0, 25.0)];

const COAST: [[f32; 2]; 20] = [
    [-14.0, -56.0],
    [-1.0, -53.0],
    [5.0, -46.0],
    [2.0, -38.0],
    [-4.0, -32.0],
    [-7.0, -24.0],
    [-6.0, -16.0],
    [-5.0, -9.0],
    [-5.5, -2.0],
    [-4.5, 5.0],
    [-2.0, 12.0],
    [3.0, 16.0],
    [11.0, 16.0],
    [18.0, 20.0],
    [16.0, 31.0],
    [0.0, 40.0],
    [-30.0, 40.0],
    [-56.0, 10.0],
    [-58.0, -30.0],
    [-38.0, -58.0],
];

/// The coast with its corners cut off, three times over.
static SHORE: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
    let cut = |points: Vec<Vec2>| edges(&points).flat_map(|(a, b)| [a.lerp(b, 0.25), a.lerp(b, 0.75)]).collect();
    cut(cut(cut(COAST.map(Vec2::from).to_vec())))
});

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// What there is at one point.
#[derive(Clone, Copy)]
pub struct Site {
    pub at: Vec2,
    /// From the shore, and negative at sea.
    pub inland_m: f32,
    pub height_m: f32,
    /// 1 on a headland, and 0 on the beach.
    pub rocky: f32,
    /// How far inside the edge of the turf.
    pub turf_m: f32,
}

impl Site {
    pub fn new(at: Vec2) -> Self {
        let (mut nearest, mut side) = (f32::MAX, -1.0);
        for (a, b) in edges(&SHORE) {
            let along = ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            nearest = nearest.min(at.distance_squared(a.lerp(b, along)));
            if (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x) {
                side = -side;
            }
        }
        let inland_m = side * nearest.sqrt() + 0.45 * noise(at / 2.8);
        let rocky = HEADLANDS.iter().map(|middle| ease(19.0, 11.0, at.distance(*middle))).sum::<f32>();

        let shelf =
            if inland_m > 0.0 { 0.9 * (1.0 - (-inland_m / 6.0).exp()) } else { (0.15 + 0.25 * rocky) * inland_m };
        let drop = ease(-7.0, -21.0, inland_m) * 6.0 + 0.25 * ease(-2.0, -8.0, inland_m) * billows(at / 3.0);
        let hills = ease(8.0, 26.0, inland_m) * (4.5 + 2.5 * billows(at / 16.0));
        let cliffs = rocky * 3.6 * ease(0.5, 4.0, inland_m);
        let height_m = (shelf - drop + hills + cliffs).max(-DEEPEST_M);
        let turf_m = inland_m - 7.0 + 4.0 * rocky + 1.3 * billows(at / 2.5);
        Self { at, inland_m, height_m, rocky, turf_m }
    }

    pub fn ground(&self) -> Vec3 {
        vec3(self.at.x, self.height_m, self.at.y)
    }

    pub fn normal(&self) -> Vec3 {
        let rise = |step: Vec2| Self::new(self.at + step).height_m - Self::new(self.at - step).height_m;
        vec3(-rise(Vec2::X * 0.25), 0.5, -rise(Vec2::Y * 0.25)).normalize()
    }
}
