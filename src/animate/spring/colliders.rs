//! Colliders in the world, and the search for one that a tail is in.

use glam::{Vec3A, Vec4};

use crate::animate::tree::Tree;
use crate::scene::{Collider, ColliderShape};

#[derive(Clone, Debug)]
pub struct BoundCollider {
    node: usize,
    shape: ColliderShape,
    unit_m: f32,
}

impl BoundCollider {
    pub fn new(collider: &Collider, unit_m: f32) -> Self {
        Self { node: collider.node, shape: collider.shape, unit_m }
    }

    pub fn placed(&self, tree: &Tree) -> Obstacle {
        let world = &tree.world[self.node];
        match self.shape {
            ColliderShape::Capsule { start, end, radius_m, keeps_inside } => {
                let axes = world.matrix3.transpose();
                let scale = (axes.x_axis * axes.x_axis + axes.y_axis * axes.y_axis + axes.z_axis * axes.z_axis)
                    .max_element()
                    .sqrt();
                let (start, axis) =
                    (world.transform_point3a(start.into()), world.transform_vector3a((end - start).into()));
                let capsule = Capsule { start, axis, radius: radius_m * scale / self.unit_m };
                if keeps_inside { Obstacle::Hollow(capsule) } else { Obstacle::Solid(capsule) }
            }
            ColliderShape::Plane { point, normal } => Obstacle::Plane {
                point: world.transform_point3a(point.into()),
                normal: (world.matrix3.inverse().transpose() * Vec3A::from(normal)).normalize_or_zero(),
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub start: Vec3A,
    /// From the start to the end.
    pub axis: Vec3A,
    pub radius: f32,
}

impl Capsule {
    /// The point of its axis that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Vec3A) -> Vec3A {
        let along = (point - self.start).dot(self.axis) / self.axis.length_squared().max(f32::MIN_POSITIVE);
        self.start + self.axis * along.clamp(0.0, 1.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    Solid(Capsule),
    /// Tails stay inside it.
    Hollow(Capsule),
    Plane {
        point: Vec3A,
        normal: Vec3A,
    },
}

impl Obstacle {
    /// How far a point is on its free side.
    pub fn clearance(&self, at: Vec3A) -> f32 {
        match self {
            Self::Solid(capsule) => at.distance(capsule.nearest(at)) - capsule.radius,
            Self::Hollow(capsule) => capsule.radius - at.distance(capsule.nearest(at)),
            Self::Plane { point, normal } => (at - *point).dot(*normal),
        }
    }
}

/// Four solid capsules, a lane each.
#[derive(Clone, Copy, Debug)]
struct Four {
    start: [Vec4; 3],
    axis: [Vec4; 3],
    inverse_length_squared: Vec4,
    radius: Vec4,
    are_balls: bool,
}

/// A list of colliders where they are at one moment.
#[derive(Clone, Debug, Default)]
pub struct Placed {
    members: Vec<usize>,
    pub solids: Vec<Capsule>,
    /// `solids`, where they were placed the time before.
    pub earlier: Vec<Capsule>,
    fours: Vec<Four>,
    /// The planes and the hollow ones.
    pub others: Vec<Obstacle>,
    /// How far the first solid one has moved, and how much the motion of any other differs from that.
    drift: (Vec3A, f32),
    thinnest: f32,
}

impl Placed {
    pub fn new(members: Vec<usize>) -> Self {
        Self { members, ..Self::default() }
    }

    pub fn place(&mut self, all: &[BoundCollider], tree: &Tree) {
        std::mem::swap(&mut self.solids, &mut self.earlier);
        self.solids.clear();
        self.others.clear();
        for obstacle in self.members.iter().map(|&member| all[member].placed(tree)) {
            match obstacle {
                Obstacle::Solid(capsule) => self.solids.push(capsule),
                other => self.others.push(other),
            }
        }
        self.fours.clear();
        self.fours.extend(self.solids.chunks(4).map(|few| {
            // Spare lanes repeat the last capsule, and are never the first to be found.
            let lanes = |value: &dyn Fn(&Capsule) -> f32| {
                Vec4::from([0, 1, 2, 3].map(|lane| value(&few[lane.min(few.len() - 1)])))
            };
            Four {
                start: [0, 1, 2].map(|axis| lanes(&|capsule| capsule.start[axis])),
                axis: [0, 1, 2].map(|axis| lanes(&|capsule| capsule.axis[axis])),
                inverse_length_squared: lanes(&|capsule| capsule.axis.length_squared().max(1e-30).recip()),
                radius: lanes(&|capsule| capsule.radius),
                are_balls: few.iter().all(|capsule| capsule.axis == Vec3A::ZERO),
            }
        }));
        let mut moves = self.solids.iter().zip(&self.earlier).flat_map(|(now, then)| end_moves(then, now)).peekable();
        let first = moves.peek().copied().unwrap_or_default();
        self.drift = (first, moves.map(|own| own.distance_squared(first)).fold(0.0, f32::max).sqrt());
        self.thinnest = self.solids.iter().map(|capsule| capsule.radius).fold(f32::INFINITY, f32::min);
    }

    /// The first collider that a ball is in, as a number for [`Self::obstacle`].
    #[inline(always)]
    pub fn touching(&self, center: Vec3A, radius: f32) -> Option<usize> {
        let at = center.to_array().map(Vec4::splat);
        for (index, four) in self.fours.iter().enumerate() {
            let (mut offset, axis) = ([0, 1, 2].map(|i| at[i] - four.start[i]), &four.axis);
            if !four.are_balls {
                let along =
                    (offset[0] * axis[0] + offset[1] * axis[1] + offset[2] * axis[2]) * four.inverse_length_squared;
                let along = along.max(Vec4::ZERO).min(Vec4::ONE);
                offset = [0, 1, 2].map(|i| offset[i] - axis[i] * along);
            }
            let [x, y, z] = offset;
            let reach = four.radius + radius;
            let hits = (x * x + y * y + z * z).cmplt(reach * reach).bitmask();
            if hits != 0 {
                return Some(4 * index + hits.trailing_zeros() as usize);
            }
        }
        self.others.iter().position(|other| other.clearance(center) < radius).map(|index| self.solids.len() + index)
    }

    /// The solid ones come first.
    #[inline(always)]
    pub fn obstacle(&self, number: usize) -> Obstacle {
        self.solids.get(number).map_or_else(|| self.others[number - self.solids.len()], |&own| Obstacle::Solid(own))
    }

    /// Whether a ball that moved by `step` is slow enough beside every solid one that it cannot have crossed any.
    #[inline]
    pub fn cannot_be_crossed(&self, step: Vec3A, radius: f32) -> bool {
        let room = SAFE_STEP * (self.thinnest + radius) - self.drift.1;
        room > 0.0 && step.distance_squared(self.drift.0) < room * room
    }
}

/// The share of a collider's radius that a ball can move beside it in a tick and still be pushed out of the right side.
pub const SAFE_STEP: f32 = 0.7;

/// How far each end of a capsule has moved.
pub fn end_moves(then: &Capsule, now: &Capsule) -> [Vec3A; 2] {
    [now.start - then.start, now.start + now.axis - then.start - then.axis]
}
