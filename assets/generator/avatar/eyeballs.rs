//! The eyeballs: true spheres about their bones, so that they can turn any way under the lids.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2};
use image::{Rgb, RgbImage};

use super::field::oval;
use super::head::{CENTER, EYE_CENTER, EYE_RADIUS_M};
use super::mesh::{Mesh, Vertex};
use super::palette::{Color, INK};
use super::weights::Weights;
use crate::paint::ease;

const TEXTURE_SIDE: u32 = 256;
/// The arc that the texture spans.
const TEXTURE_SPAN_M: f32 = 0.08;
/// The irises point a little less far outwards than the openings, which reads as looking straight ahead.
const IRIS_SPLAY_RAD: f32 = 0.285;
const IRIS_RADII: Vec2 = vec2(0.0275, 0.0335);
/// The paint is drawn this much enlarged, which sharpens its edges to about a texel.
const SHARPNESS: f32 = 3.0;

/// Both use one unmirrored texture, so that their catchlights agree on where the light is.
pub fn pair() -> Mesh {
    Mesh::merged([eyeball("LeftEye", 1.0), eyeball("RightEye", -1.0)])
}

fn eyeball(bone: &str, side: f32) -> Mesh {
    const POINTS: usize = 22;
    let center = CENTER + EYE_CENTER.with_x(side * EYE_CENTER.x);
    let vertex = |polar_rad: f32, point: usize| {
        let turn = Vec2::from_angle(TAU * point as f32 / POINTS as f32);
        let normal: Vec3 =
            Quat::from_rotation_y(side * IRIS_SPLAY_RAD) * (turn * polar_rad.sin()).extend(polar_rad.cos());
        let uv = 0.5 + turn * vec2(1.0, -1.0) * (polar_rad * EYE_RADIUS_M / TEXTURE_SPAN_M).min(0.49);
        let position = center + normal * EYE_RADIUS_M;
        Vertex { position, normal, uv, weights: Weights::rigid(bone), ..Vertex::default() }
    };
    let polar_angles = [PI, 1.6, 1.3, 1.05, 0.82, 0.6, 0.45, 0.3, 0.15, 0.0];
    Mesh::rings(polar_angles.map(|polar_rad| (0..POINTS).map(|point| vertex(polar_rad, point)).collect()).into())
}

pub fn texture() -> RgbImage {
    RgbImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / TEXTURE_SIDE as f32;
        Rgb(paint((uv - 0.5) * vec2(1.0, -1.0) * TEXTURE_SPAN_M).bytes())
    })
}

fn paint(at: Vec2) -> Color {
    let spot = |center: Vec2, radii: Vec2| SHARPNESS * oval(at, center, radii);
    let edge = spot(Vec2::ZERO, IRIS_RADII);
    let iris = Color::hex(0x14484a)
        .wash(Color::hex(0x2fa58c), ease(0.018, -0.012, at.y))
        .wash(Color::hex(0xb5ec9a), ease(0.008, -0.008, oval(at, vec2(0.0, -0.025), vec2(0.017, 0.009))))
        .wash(Color::hex(0x122b30), ease(-0.012, -0.003, edge));
    let catchlights =
        spot(vec2(-0.0095, 0.0135), vec2(0.0072, 0.008)).min(spot(vec2(0.011, -0.011), Vec2::splat(0.0034)));
    Color::hex(0xfffaf4)
        .fill(iris, edge)
        .fill(INK.wash(Color::hex(0x081418), 0.8), spot(vec2(0.0, 0.001), IRIS_RADII * 0.62))
        .fill(Color::hex(0xffffff), catchlights)
}
