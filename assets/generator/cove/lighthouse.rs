//! The lighthouse on the far headland.

use glam::Vec3;

use super::mesh::Mesh;
use super::palette::Paint;
use super::shapes::{ball, block, lathe};

const GALLERY_M: f32 = 3.6;

pub fn tower() -> Mesh {
    let band = |index: usize| {
        let heights = [index, index + 1].map(|edge| if edge == 0 { -2.0 } else { GALLERY_M * edge as f32 / 5.0 });
        lathe(16, &heights.map(|y| [0.95 - 0.09 * y, y])).painted([Paint::Cream, Paint::Brick][index % 2], 0.7, 0.8)
    };
    let gallery = lathe(16, &[[0.6, -0.2], [0.92, 0.0], [0.92, 0.1], [0.0, 0.1]])
        .with(lathe(16, &[[0.88, 0.42], [0.88, 0.48]]).backed());
    let rails = block(0.04, 0.45, 0.04).at(0.0, 0.0, 0.88).with(block(0.06, 0.9, 0.06).at(0.0, 0.0, 0.46)).around(6);
    let roof = lathe(16, &[[0.0, 0.88], [0.7, 0.88], [0.35, 1.25], [0.0, 1.45]]).with(ball(6, 0.1).at(0.0, 1.5, 0.0));
    let top = gallery.with(rails).painted(Paint::Navy, 0.4, 0.6).with(roof.painted(Paint::Brick, 0.3, 0.7));
    let window = block(0.22, 0.36, 0.1).painted(Paint::Navy, 0.3, 0.5).at(0.0, 1.6, 0.77).turned(Vec3::Y, 15.0);
    (0..5).map(band).collect::<Mesh>().with(top.at(0.0, GALLERY_M, 0.0)).with(window)
}

pub fn glass() -> Mesh {
    lathe(12, &[[0.44, GALLERY_M], [0.44, GALLERY_M + 0.9]])
}
