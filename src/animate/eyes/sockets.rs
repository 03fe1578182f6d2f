//! Turns a gaze's angles, in degrees to the left and downwards, into the rotations of eye bones and the weights of
//! expressions.

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A};

use crate::animate::motion::Acting;
use crate::animate::tree::Tree;
use crate::avatar::Skeleton;
use crate::scene::{Bone, Direction, Gaze, RangeMap, Scene, Side};

/// How far eyes with no limits turn sideways, and up or down.
const USUAL_REACH: Vec2 = Vec2::new(25.0, 20.0);

#[derive(Clone, Debug)]
pub struct Sockets {
    pub head: usize,
    /// The frame between the eyes, which faces +Z with +Y up when the avatar is at rest.
    pub head_from_gaze: Affine3A,
    /// The gaze at which the eyes stop following, by [`Direction`].
    reach_degrees: [f32; 4],
    eyes: Vec<Eye>,
    /// By [`Direction`]: how its expression follows the gaze.
    expressions: [Option<RangeMap>; 4],
    /// Those expressions move lids, and bones move the eyes.
    has_lids: bool,
}

#[derive(Clone, Debug)]
struct Eye {
    node: usize,
    rest: (Vec3, Quat, Vec3),
    /// By [`Direction`]: the axis, in the parent's space, and the degrees to turn about it for a gaze.
    turns: [(Vec3, RangeMap); 4],
}

impl Sockets {
    pub fn of(scene: &Scene) -> Option<Self> {
        let rig = scene.rig.as_ref()?;
        let (head, skeleton) = (rig.bones[Bone::Head]?, Skeleton::of(scene));
        let (rest, world_from_body) = skeleton.map_or_else(
            || (scene.world_from_nodes(), Mat3A::IDENTITY),
            |own| (own.world_from_node, own.world_from_body),
        );
        let bones = Side::BOTH.into_iter().filter_map(|side| Some((side, rig.bones[Bone::LeftEye.on(side)]?)));
        let between = bones.clone().map(|(_, eye)| rest[eye].translation).reduce(Vec3A::midpoint);
        let view = rig.view_offset.map(|offset| rest[head].transform_point3a(offset.into()));
        // A range map is tuned for the VRM's own point of view. Eyes that follow exactly aim from where they are.
        let origin = if matches!(rig.gaze, Gaze::Ranges { .. }) { view.or(between) } else { between.or(view) };
        let world_from_gaze =
            Affine3A { matrix3: world_from_body, translation: origin.unwrap_or(rest[head].translation) };

        let eye = |(side, node): (Side, usize)| {
            let parent = scene.nodes[node].parent.map_or(Mat3A::IDENTITY, |parent| rest[parent].matrix3);
            let parent_from_body = parent.inverse() * world_from_body;
            let rest = scene.nodes[node].transform.parts();
            let turns = Direction::ALL.map(|direction| {
                let axis = [Vec3::NEG_X, Vec3::X, Vec3::Y, Vec3::NEG_Y][direction as usize];
                let axis = (parent_from_body * axis * parent_from_body.determinant()).normalize_or(axis);
                match rig.gaze {
                    Gaze::Limits(ref poses) if let Some(pose) = poses[direction as usize][side as usize] => {
                        turn_to(pose, rest.1)
                    }
                    _ => (axis, range(&rig.gaze, direction, side)),
                }
            });
            Eye { node, rest, turns }
        };
        let turns_bones = !matches!(rig.gaze, Gaze::Ranges { turns_bones: false, .. });
        let eyes: Vec<_> = bones.filter(|_| turns_bones).map(eye).collect();
        let outer = |direction| {
            range(&rig.gaze, direction, if direction == Direction::Right { Side::Right } else { Side::Left })
        };
        let reach_degrees = Direction::ALL.map(|direction| {
            let own = eyes.iter().map(|eye| eye.turns[direction as usize].1.input_degrees).reduce(f32::max);
            own.unwrap_or(outer(direction).input_degrees)
        });
        let has_lids = !eyes.is_empty() && matches!(rig.gaze, Gaze::Limits(_));
        let expressions = Direction::ALL.map(|direction| {
            let whole = RangeMap { input_degrees: reach_degrees[direction as usize], output: 1.0 };
            match direction {
                _ if !turns_bones => Some(outer(direction)),
                Direction::Up | Direction::Down if has_lids => Some(whole),
                _ => eyes.is_empty().then_some(whole),
            }
        });
        Some(Self {
            head,
            head_from_gaze: rest[head].inverse() * world_from_gaze,
            reach_degrees,
            eyes,
            expressions,
            has_lids,
        })
    }

    /// How far the eyes can follow sideways, and up or down.
    pub fn reach(&self) -> Vec2 {
        let [up, down, left, right] = self.reach_degrees.map(f32::abs);
        Vec2::new(left.max(right), up.max(down))
    }

    /// Both eyes take the same angles, so a near target never crosses them.
    pub fn aim(&self, angles: Vec2, lid_follow: f32, tree: &mut Tree, acting: &mut Acting<'_>) {
        let sideways = (if angles.x > 0.0 { Direction::Left } else { Direction::Right }, angles.x.abs());
        let upright = (if angles.y > 0.0 { Direction::Down } else { Direction::Up }, angles.y.abs());
        for Eye { node, rest: (translation, rest, scale), turns } in &self.eyes {
            let [yaw, pitch] = [sideways, upright].map(|(direction, degrees)| {
                let (axis, range) = turns[direction as usize];
                Quat::from_axis_angle(axis, range.map(degrees).to_radians())
            });
            tree.local[*node] = Affine3A::from_scale_rotation_translation(*scale, yaw * pitch * *rest, *translation);
        }
        for (direction, degrees) in [sideways, upright] {
            let weight = self.expressions[direction as usize].map(|range| range.map(degrees));
            let share = if self.has_lids { lid_follow } else { 1.0 };
            acting.expressions.extend(weight.map(|weight| (direction.expression(), weight * share)));
        }
    }
}

fn range(gaze: &Gaze, direction: Direction, side: Side) -> RangeMap {
    let exact = |degrees| RangeMap { input_degrees: degrees, output: degrees };
    match (gaze, direction) {
        (Gaze::Limits(_), Direction::Up | Direction::Down) => exact(USUAL_REACH.y),
        (Gaze::Limits(_), _) => exact(USUAL_REACH.x),
        (Gaze::Ranges { up, .. }, Direction::Up) => *up,
        (Gaze::Ranges { down, .. }, Direction::Down) => *down,
        (Gaze::Ranges { outer, .. }, _) if (direction == Direction::Left) == (side == Side::Left) => *outer,
        (Gaze::Ranges { inner, .. }, _) => *inner,
    }
}

/// The turn from rest to a limit pose. No eye turns by 60°, so a pose that far from rest was written from rest.
fn turn_to(pose: Quat, rest: Quat) -> (Vec3, RangeMap) {
    let from_rest = pose.angle_between(rest) > 60f32.to_radians().max(pose.angle_between(Quat::IDENTITY));
    let turn = (if from_rest { rest * pose } else { pose } * rest.inverse()).normalize();
    let (axis, angle) = if turn.w < 0.0 { -turn } else { turn }.to_axis_angle();
    (axis, RangeMap { input_degrees: angle.to_degrees(), output: angle.to_degrees() })
}
