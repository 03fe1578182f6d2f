//! Signed distance fields, in metres and negative inside: the clay that the avatar is sculpted from.

use glam::{Vec2, Vec3};

pub type Field = fn(Vec3) -> f32;

/// The union, with a fillet. The blend is cubic, because a quadratic one shows its edge in highlights.
pub fn join(a: f32, b: f32, fillet_m: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / fillet_m).max(0.0);
    a.min(b) - overlap.powi(3) * fillet_m / 6.0
}

/// The intersection, with a rounded edge.
pub fn clip(a: f32, b: f32, rounding_m: f32) -> f32 {
    -join(-a, -b, rounding_m)
}

/// Reflects the right side onto the left, so that one shape makes a pair.
pub fn fold(p: Vec3) -> Vec3 {
    p.with_x(p.x.abs())
}

pub fn ellipsoid(p: Vec3, center: Vec3, radii: Vec3) -> f32 {
    let unit = (p - center) / radii;
    let slope = (unit.normalize_or(Vec3::X) / radii).length();
    (unit.length() - 1.0) / slope
}

pub fn oval(p: Vec2, center: Vec2, radii: Vec2) -> f32 {
    ellipsoid(p.extend(0.0), center.extend(0.0), radii.extend(1.0))
}

pub fn rounded_box(p: Vec3, center: Vec3, half_size: Vec3, rounding_m: f32) -> f32 {
    let beyond = (p - center).abs() - half_size + rounding_m;
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - rounding_m
}

pub fn rounded_rectangle(p: Vec2, center: Vec2, half_size: Vec2, rounding_m: f32) -> f32 {
    rounded_box(p.extend(0.0), center.extend(0.0), half_size.extend(1.0), rounding_m)
}

/// The hull of two balls.
pub fn cone(p: Vec3, (start, start_radius): (Vec3, f32), (end, end_radius): (Vec3, f32)) -> f32 {
    let (axis, length) = (end - start).normalize_and_length();
    let taper = ((end_radius - start_radius) / length).clamp(-0.99, 0.99);
    let along = (p - start).dot(axis);
    let aside = (p - start - axis * along).length();
    let touch = (along + aside * taper / (1.0 - taper * taper).sqrt()).clamp(0.0, length);
    p.distance(start + axis * touch) - start_radius - taper * touch
}

pub fn gradient(field: Field, p: Vec3) -> Vec3 {
    const STEP_M: f32 = 0.001;
    Vec3::from(Vec3::AXES.map(|axis| field(p + axis * STEP_M) - field(p - axis * STEP_M))) / (2.0 * STEP_M)
}

/// A smooth tube of varying thickness: a limb, a tail or a lock of fur.
pub struct Strand {
    balls: Vec<(Vec3, f32)>,
    center: Vec3,
    reach_m: f32,
}

impl Strand {
    /// Each control point is x, y, z and a radius. The strand meets the first and last, and is drawn to the others.
    pub fn new(controls: &[[f32; 4]]) -> Self {
        let mut points: Vec<_> = controls.iter().copied().map(glam::Vec4::from).collect();
        for _ in 0..3 {
            let cuts = points.windows(2).flat_map(|pair| [0.25, 0.75].map(|t| pair[0].lerp(pair[1], t)));
            let inner = cuts.skip(1).take(2 * points.len() - 4);
            points = points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect();
        }
        let balls: Vec<_> = points.iter().map(|point| (point.truncate(), point.w)).collect();
        let center = balls[0].0.midpoint(balls[balls.len() - 1].0);
        let reach_m = balls.iter().map(|(at, radius)| at.distance(center) + radius).fold(0.0, f32::max);
        Self { balls, center, reach_m }
    }

    pub fn distance(&self, p: Vec3) -> f32 {
        // The nearest point is on one of the cones that meet at the nearest ball.
        let to_balls = self.balls.iter().map(|(center, radius)| p.distance(*center) - radius).enumerate();
        let nearest = to_balls.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        let cones = self.balls[nearest.saturating_sub(1)..].windows(2).take(2);
        cones.map(|pair| cone(p, pair[0], pair[1])).fold(f32::MAX, f32::min)
    }
}

/// Joins strands to a body whose distance is `body`, skipping those too far away to matter.
pub fn join_strands(body: f32, strands: &[Strand], p: Vec3, fillet_m: f32) -> f32 {
    strands.iter().fold(body, |body, strand| {
        let is_near = p.distance(strand.center) - strand.reach_m < body + fillet_m;
        if is_near { join(body, strand.distance(p), fillet_m) } else { body }
    })
}
