//! The hut. Its door faces +Z, and the origin is the middle of its floor.

use glam::{Vec3, vec3};

use super::gear::{bunting, life_ring};
use super::mesh::Mesh;
use super::noise::Dice;
use super::palette::Paint;
use super::shapes::{beam, block, post, quad};

pub const HALF_M: f32 = 1.8;
const EAVES_M: f32 = 2.3;
const PEAK_M: f32 = 4.0;
const BOARDS: usize = 15;
/// The foot of a wall, the sill, the lintel and the eaves.
const LEVELS_M: [f32; 4] = [0.0, 0.85, 1.7, EAVES_M];
pub const LAMP: Vec3 = vec3(-0.1, 1.8, -0.3);
pub const PORCH_LAMP: Vec3 = vec3(-0.2, 1.55, HALF_M + 0.3);

/// The boards that it spans, and the level that it starts at: 0 for a door and 1 for a window.
type Opening = (std::ops::Range<usize>, usize);

pub fn hut() -> Mesh {
    let walls: [&[Opening]; 4] = [&[(2..6, 0), (9..13, 1)], &[(5..10, 1)], &[], &[(5..10, 1)]];
    let mut dice = Dice::new(12);
    let side = |(quarter, openings): (usize, &&[Opening])| {
        wall(openings, &mut dice).with(roof_side(&mut dice)).turned(Vec3::Y, 90.0 * quarter as f32)
    };
    let mut hut: Mesh = walls.iter().enumerate().map(side).collect();
    hut.add(post(0.13, 0.5).painted(Paint::Straw, 0.2, 0.8).at(0.0, PEAK_M, 0.0));
    hut.add(life_ring().at(1.25, 1.3, HALF_M + 0.06).turned(Vec3::Y, 90.0));
    let chain = beam(LAMP + Vec3::Y * 0.24, LAMP.with_y(PEAK_M - 0.3), 0.015, 0.015);
    let bracket = beam(PORCH_LAMP.with_z(HALF_M), PORCH_LAMP + Vec3::Z * 0.06, 0.04, 0.04).at(0.0, 0.26, 0.0);
    hut.with(chain.with(bracket).painted(Paint::Navy, 0.2, 0.3)).with(platform(&mut dice))
}

/// One sheet with no thickness, and its reverse for the inside: the hardest case for a shadow map.
fn wall(openings: &[Opening], dice: &mut Dice) -> Mesh {
    let point =
        |board: usize, level: usize| vec3(HALF_M * (2.0 * board as f32 / BOARDS as f32 - 1.0), LEVELS_M[level], HALF_M);
    let mut wall = post(0.1, EAVES_M + 1.4).painted(Paint::Timber, 0.4, 1.0).at(HALF_M, -1.5, HALF_M);
    for board in 0..BOARDS {
        let tone = 0.45 + 0.14 * (board % 2) as f32 + dice.spread(0.08);
        let is_open = |level| openings.iter().any(|(span, from)| span.contains(&board) && (*from..2).contains(&level));
        for level in (0..3).filter(|&level| !is_open(level)) {
            let sheet = Mesh::sheet(1, 1, |x, y| point(board + x, level + y));
            wall.add(sheet.clone().shaded(Paint::Teal, |vertex| tone + 0.12 * vertex.position.y));
            let inside = if level == 0 { Paint::Teal } else { Paint::Cream };
            wall.add(sheet.reversed().painted(inside, tone, tone));
        }
    }
    for (span, from) in openings {
        let [a, b, c, d] =
            [(span.start, *from), (span.end, *from), (span.end, 2), (span.start, 2)].map(|(x, y)| point(x, y));
        let ear = Vec3::X * 0.09;
        let mut trim = beam(a, d, 0.09, 0.08).with(beam(b, c, 0.09, 0.08)).with(beam(d - ear, c + ear, 0.11, 0.1));
        if *from > 0 {
            trim.add(beam(a - ear, b + ear, 0.2, 0.07));
            trim.add(beam(a.midpoint(b), c.midpoint(d), 0.04, 0.04).with(beam(
                a.midpoint(d),
                b.midpoint(c),
                0.03,
                0.04,
            )));
        }
        wall.add(trim.painted(Paint::Cream, 0.7, 0.9));
    }
    wall
}

/// A ceiling that meets the wall exactly, under courses of loose thatch.
fn roof_side(dice: &mut Dice) -> Mesh {
    let slope =
        |across: f32, down: f32| vec3(across * down * HALF_M, PEAK_M + (EAVES_M - PEAK_M) * down, down * HALF_M);
    let ceiling = quad([slope(-1.0, 1.0), slope(1.0, 1.0), slope(1.0, 0.0), slope(-1.0, 0.0)]);
    let mut roof = ceiling.painted(Paint::Straw, 0.35, 0.1).backed();
    for (foot, head) in [(slope(1.0, 1.0), slope(0.0, 0.0)), (slope(0.0, 1.0), slope(0.0, 0.0))] {
        roof.add(beam(foot, head, 0.08, 0.08).at(0.0, -0.06, 0.0).painted(Paint::Timber, 0.4, 0.6));
    }
    roof.add(beam(slope(-1.0, 1.0), slope(1.0, 1.0), 0.1, 0.12).at(0.0, -0.06, 0.0).painted(Paint::Timber, 0.4, 0.6));
    for course in 0..5 {
        let (top, bottom) = (0.245 * course as f32, 0.245 * course as f32 + 0.33);
        let tufts = 4 + 4 * course;
        let hem: Vec<_> = (0..=2 * tufts).map(|x| bottom - dice.range(0.02, 0.06) * ((x + 1) % 2) as f32).collect();
        let tones: Vec<_> = hem.iter().map(|_| dice.range(0.7, 1.0)).collect();
        let point =
            |x: usize, y: usize| slope(x as f32 / tufts as f32 - 1.0, [hem[x], top][y]) + Vec3::Y * [0.24, 0.08][y];
        let thatch = Mesh::sheet(2 * tufts, 1, point).edit(|vertex| {
            let x = (vertex.uv.x * 2.0 * tufts as f32).round() as usize;
            vertex.uv =
                Paint::Straw.uv(glam::vec2((x % 2) as f32 * 0.4 + tones[x] - 0.5, tones[x] - 0.6 * vertex.uv.y));
        });
        roof.add(if course == 4 { thatch.backed() } else { thatch });
    }
    roof
}

/// The floor, which runs out into a porch with a rail and steps.
fn platform(dice: &mut Dice) -> Mesh {
    const FRONT_M: f32 = HALF_M + 1.15;
    let mut platform =
        block(2.0 * HALF_M, 0.16, HALF_M + FRONT_M - 0.1).painted(Paint::Timber, 0.2, 0.4).at(0.0, -0.19, 0.55);
    for index in 0..14 {
        let (x, tone) = (0.27 * (index as f32 - 6.5), dice.range(0.35, 0.8));
        let plank = beam(vec3(x, -0.025, -HALF_M - 0.05), vec3(x, -0.025, FRONT_M + dice.spread(0.04)), 0.26, 0.05);
        platform.add(plank.painted(Paint::Plank, tone, tone + 0.1));
    }
    for step in [1.0, 2.0, 3.0, 4.0] {
        let tread = beam(vec3(-1.45, 0.0, 0.0), vec3(-0.25, 0.0, 0.0), 0.28, 0.09).painted(Paint::Plank, 0.5, 0.7);
        platform.add(tread.at(0.0, -0.04 - 0.17 * step, FRONT_M - 0.12 + 0.25 * step));
    }
    let rail_z = FRONT_M - 0.1;
    for x in [-1.72, -0.1, 0.8, 1.72] {
        platform.add(post(0.06, 2.1).painted(Paint::Timber, 0.4, 1.0).at(x, -1.45, rail_z));
    }
    let [left, corner, wall] = [vec3(-0.1, 0.55, rail_z), vec3(1.72, 0.55, rail_z), vec3(1.76, 0.55, HALF_M)];
    platform.add(beam(left, corner, 0.06, 0.06).with(beam(corner, wall, 0.06, 0.06)).painted(Paint::Cream, 0.6, 0.8));
    platform.with(bunting(left, corner, 0.1).at(0.0, -0.03, 0.07))
}
