//! A clinker-built dinghy. Its bow points along +Z, and the origin is at the waterline.

use glam::{Vec3, vec3};

use super::mesh::Mesh;
use super::palette::Paint;
use super::shapes::{beam, post, tube};

const STATIONS: usize = 10;

/// `along` runs from the stern to the bow, and `up` from the port gunwale (−1) by the keel to the other (1).
fn hull(along: f32, up: f32) -> Vec3 {
    let half_beam = 0.58 * (1.0 - ((along - 0.38) / 0.62).abs().powf(2.3));
    let sheer = 0.3 + 0.55 * (along - 0.35).powi(2);
    let (out, down) = (1.35 * up).sin_cos();
    let rise = (1.0 - down) / 0.78;
    vec3(half_beam * out, -0.14 + (sheer + 0.14) * rise, (along - 0.5) * (2.2 + 0.4 * rise))
}

pub fn boat() -> Mesh {
    let station = |index: usize| index as f32 / STATIONS as f32;
    let mut boat = Mesh::default();
    for side in [-1.0, 1.0] {
        let strakes = [(0.0, 0.55, Paint::Brick), (0.55, 0.72, Paint::Brick), (0.72, 0.87, Paint::Brick)];
        for (from, to, paint) in strakes.into_iter().chain([(0.87, 1.0, Paint::Cream)]) {
            let point = |x, y: usize| hull(station(if side < 0.0 { x } else { STATIONS - x }), side * [from, to][y]);
            let strake = Mesh::sheet(STATIONS, 1, point);
            boat.add(strake.clone().reversed().painted(Paint::Plank, 0.3, 0.7));
            boat.add(strake.painted(paint, 0.8, 0.45));
        }
        boat.add(tube(6, STATIONS, Vec3::Y, |t| (hull(t, side), 0.032)).painted(Paint::Timber, 0.7, 0.9));
    }
    let transom = Mesh::sheet(1, 4, |x, y| hull(0.0, (1.0 - 2.0 * x as f32) * y as f32 / 4.0));
    // The floor lies above the waterline, so that the sea does not show inside.
    let floor = Mesh::sheet(1, STATIONS, |x, y| hull(station(y), 0.68 - 1.36 * x as f32));
    boat.add(transom.backed().with(floor).painted(Paint::Timber, 0.7, 0.9));
    for along in [0.08, 0.42, 0.74] {
        boat.add(beam(hull(along, -0.88), hull(along, 0.88), 0.22, 0.035).scaled(0.84, 1.0, 1.0).painted(
            Paint::Plank,
            0.8,
            1.0,
        ));
    }
    let stem = beam(hull(1.0, 0.3), hull(1.0, 1.1), 0.06, 0.07);
    let taffrail = beam(hull(0.0, -1.0), hull(0.0, 1.0), 0.06, 0.06);
    let (grip, throat) = (vec3(0.2, 0.26, 0.6), vec3(-0.25, 0.37, -1.1));
    let oar = beam(grip, throat, 0.035, 0.035).with(beam(throat, grip.lerp(throat, 1.25), 0.13, 0.02));
    boat.with(stem.with(taffrail).painted(Paint::Timber, 0.7, 0.9)).with(oar.painted(Paint::Cream, 0.2, 0.5))
}

/// A mast and sails to stand in the boat.
pub fn rig() -> Mesh {
    let sail = |tack: Vec3, clew: Vec3, head: Vec3| {
        Mesh::sheet(4, 4, |x, y| {
            let (aft, up) = (x as f32 / 4.0, y as f32 / 4.0);
            tack.lerp(clew, aft).lerp(head, up) + Vec3::X * aft * (1.0 - aft) * (1.0 - up * up)
        })
    };
    let main = sail(vec3(0.0, 0.7, 0.35), vec3(0.3, 0.75, -1.3), vec3(0.0, 3.2, 0.35)).painted(Paint::Cream, 0.8, 1.0);
    let jib = sail(vec3(0.0, 0.6, 1.35), vec3(0.2, 0.7, 0.45), vec3(0.0, 2.8, 0.42)).painted(Paint::Mustard, 0.5, 0.9);
    main.with(jib).backed().with(post(0.035, 3.35).painted(Paint::Timber, 0.6, 0.9).at(0.0, 0.0, 0.38))
}
