//! What stands inside the hut, in the hut's own space.

use glam::{Vec3, vec3};

use super::gear::bunting;
use super::hut::HALF_M;
use super::mesh::Mesh;
use super::palette::Paint;
use super::shapes::{ball, beam, block, lathe, quad};

pub fn furniture() -> Mesh {
    let stool = table(0.17, 0.3, Paint::Brick);
    let laid =
        table(0.45, 0.55, Paint::Plank).with(jar(Paint::Teal).at(0.12, 0.55, -0.15)).with(fruit().at(-0.1, 0.55, 0.1));
    let flags = bunting(vec3(-1.7, 2.15, 0.08 - HALF_M), vec3(1.7, 2.15, 0.08 - HALF_M), 0.18);
    [
        rug().at(0.15, 0.004, 0.0),
        laid.at(0.75, 0.0, -0.35),
        stool.clone().at(0.2, 0.0, 0.15),
        stool.at(1.15, 0.0, 0.3),
        bed().at(-1.25, 0.0, -0.85),
        shelf().at(0.65, 1.15, 0.12 - HALF_M),
        picture().at(-0.95, 1.3, 0.02 - HALF_M),
        flags,
    ]
    .into_iter()
    .collect()
}

fn table(radius: f32, height: f32, paint: Paint) -> Mesh {
    let edge = lathe(18, &[[0.0, -0.05], [radius - 0.01, -0.05], [radius, -0.02], [radius - 0.015, 0.0]]);
    let top = edge.with(lathe(18, &[[radius - 0.015, 0.0], [0.0, 0.0]])).edit(|v| v.uv.x = 0.5 + v.position.x);
    let leg = beam(vec3(0.0, 0.0, 0.85 * radius), vec3(0.0, height - 0.03, 0.5 * radius), 0.05, 0.05);
    top.painted(paint, 0.65, 0.65).at(0.0, height, 0.0).with(leg.painted(Paint::Timber, 0.5, 0.9).around(3))
}

fn jar(paint: Paint) -> Mesh {
    let outline = [[0.045, 0.0], [0.075, 0.06], [0.07, 0.12], [0.03, 0.17], [0.04, 0.21], [0.0, 0.19]];
    lathe(10, &outline).painted(paint, 0.3, 0.9)
}

fn fruit() -> Mesh {
    let bowl = lathe(12, &[[0.07, 0.0], [0.15, 0.06], [0.14, 0.06], [0.0, 0.02]]).painted(Paint::Cream, 0.5, 1.0);
    bowl.with(ball(8, 0.05).painted(Paint::Orange, 0.2, 0.7).at(0.0, 0.075, 0.056).around(3))
}

fn rug() -> Mesh {
    let ring = |(index, paint): (usize, Paint)| {
        lathe(24, &[index + 1, index].map(|edge| [0.18 * edge as f32, 0.0])).painted(paint, 0.45, 0.65)
    };
    [Paint::Straw, Paint::Cream, Paint::Straw, Paint::Straw, Paint::Cream, Paint::Brick]
        .into_iter()
        .enumerate()
        .map(ring)
        .collect()
}

fn bed() -> Mesh {
    let frame = block(0.9, 0.2, 1.7)
        .with(block(0.9, 0.7, 0.06).at(0.0, 0.0, -0.85))
        .with(block(0.9, 0.45, 0.06).at(0.0, 0.0, 0.85));
    let linen = block(0.82, 0.14, 1.6).at(0.0, 0.2, 0.0).with(ball(12, 0.1).scaled(3.0, 0.8, 1.8).at(0.0, 0.39, -0.6));
    let stripe = |index: usize| {
        let paint = [Paint::Navy, Paint::Mustard][index % 2];
        block(0.92, 0.22, 0.25).painted(paint, 0.6, 0.9).at(0.0, 0.15, 0.23 * index as f32 - 0.24)
    };
    frame
        .painted(Paint::Timber, 0.6, 1.0)
        .with(linen.painted(Paint::Cream, 0.8, 1.0))
        .with((0..5).map(stripe).collect())
}

fn shelf() -> Mesh {
    let board = beam(Vec3::X * -0.7, Vec3::X * 0.7, 0.22, 0.04).painted(Paint::Timber, 0.7, 0.9).at(0.0, -0.02, 0.0);
    let paints = [Paint::Brick, Paint::Navy, Paint::Mustard, Paint::Teal];
    let pair = |(index, paint): (usize, Paint)| {
        let book = block(0.055, 0.2 + 0.025 * (index * 2 % 3) as f32, 0.15).painted(paint, 0.4, 0.7);
        let size = 0.8 + 0.25 * (index % 2) as f32;
        book.at(0.06 * index as f32 - 0.58, 0.0, 0.0).with(jar(paint).scaled(size, size, size).at(
            0.55 - 0.21 * index as f32,
            0.0,
            0.0,
        ))
    };
    paints.into_iter().enumerate().map(pair).collect::<Mesh>().with(board)
}

/// A framed picture of a sail at sunset.
fn picture() -> Mesh {
    let patch = |corners: [[f32; 2]; 4], z: f32| quad(corners.map(|[x, y]| vec3(x, y, z)));
    let band = |low: f32, high: f32| patch([[-0.28, low], [0.28, low], [0.28, high], [-0.28, high]], 0.018);
    let sail =
        patch([[-0.12, -0.07], [0.04, -0.07], [0.02, 0.12], [0.02, 0.12]], 0.022).painted(Paint::Cream, 1.0, 1.0);
    let frame = block(0.66, 0.48, 0.03).painted(Paint::Timber, 0.5, 0.8).at(0.0, -0.24, 0.0);
    frame
        .with(band(-0.19, -0.04).painted(Paint::Teal, 0.2, 0.7))
        .with(band(-0.04, 0.19).painted(Paint::Orange, 1.0, 0.4))
        .with(sail)
}
