//! Lines that show what cannot be seen: bones, springs, colliders, limits, gaze, lights and prop boxes.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use eframe::egui::Color32;
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::Request;
use crate::animate::{Pose, all_colliders};
use crate::scene::{Bone, Bounds, Collider, ColliderShape, LightKind, Scene, Shared};
use crate::stage::{Asset, PlacedLight, Stage, Viewpoint};
use crate::viewer::document::Target;
use crate::viewer::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Gizmo {
    Skeleton,
    Chains,
    Colliders,
    Limits,
    Gaze,
    Lights,
    PropBoxes,
}

impl Gizmo {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Skeleton, "Skeleton"),
        (Self::Chains, "Chains"),
        (Self::Colliders, "Colliders"),
        (Self::Limits, "Limits"),
        (Self::Gaze, "Gaze"),
        (Self::Lights, "Lights"),
        (Self::PropBoxes, "Prop boxes"),
    ];

    pub fn color(self) -> Color32 {
        let [r, g, b] = match self {
            Self::Skeleton => [240, 240, 245],
            Self::Chains => [255, 224, 80],
            Self::Colliders => [90, 215, 255],
            Self::Limits => [255, 130, 200],
            Self::Gaze => [130, 255, 150],
            Self::Lights => [255, 240, 170],
            Self::PropBoxes => [190, 160, 255],
        };
        Color32::from_rgb(r, g, b)
    }
}

/// Points of the world, joined in order.
pub struct Line {
    pub points: Vec<Vec3>,
    pub color: Color32,
}

/// Fitting colliders is slow, so those of each of an asset's scenes are kept.
#[derive(Default)]
pub struct Gizmos(Option<(Shared<Asset>, Vec<Vec<Collider>>)>);

struct Pen<'a> {
    lines: Vec<Line>,
    color: Color32,
    viewpoint: &'a Viewpoint,
}

impl Gizmos {
    /// With `marks_selection`, that gets its axes.
    pub fn lines(
        &mut self,
        stage: &Stage,
        request: &Request,
        viewpoint: &Viewpoint,
        marks_selection: bool,
    ) -> Vec<Line> {
        let (scene, pose) = (&stage.asset.scene, &stage.posed.stance.pose);
        let mut pen = Pen { lines: Vec::new(), color: Color32::WHITE, viewpoint };
        self.0.take_if(|(asset, _)| *asset != stage.asset);
        for gizmo in Gizmo::ALL.map(|(own, _)| own).into_iter().filter(|own| request.gizmos.contains(own)) {
            let placed = stage
                .player
                .entities()
                .filter_map(|(_, own)| own)
                .map(|own| (own.object, &own.stance.pose, own.world_from_pose));
            for (object, pose, place) in [(scene, pose, Affine3A::IDENTITY)].into_iter().chain(placed) {
                let world = |node: usize| place * pose.world_from_node[node];
                pen.color = gizmo.color();
                match gizmo {
                    Gizmo::Skeleton => pen.skeleton(object, world),
                    Gizmo::Chains => {
                        pen.chains(object, world, if std::ptr::eq(object, scene) { &request.chains } else { &[] })
                    }
                    Gizmo::Limits => pen.limits(object, world),
                    Gizmo::Gaze => pen.gaze(object, world),
                    Gizmo::Colliders => {
                        let fitted = || (stage.asset.clone(), scene.with_objects().map(all_colliders).collect());
                        let mut lists = scene.with_objects().zip(&self.0.get_or_insert_with(fitted).1);
                        lists
                            .find(|(own, _)| std::ptr::eq(*own, object))
                            .into_iter()
                            .for_each(|(_, list)| pen.colliders(object, list, world));
                    }
                    Gizmo::Lights | Gizmo::PropBoxes => {}
                }
            }
            match (gizmo, &scene.map) {
                (Gizmo::Lights, _) => stage.posed.lights.iter().for_each(|light| pen.light(light)),
                (Gizmo::PropBoxes, None) => {
                    scene.prop_size.into_iter().for_each(|size| pen.cuboid(Affine3A::IDENTITY, size))
                }
                (Gizmo::PropBoxes, Some(map)) => {
                    for own in stage.player.entities().filter_map(|(entity, _)| map.prop_box(&map.entities[entity])) {
                        pen.cuboid(Affine3A::from_rotation_translation(own.rotation, own.center), own.size);
                    }
                }
                _ => {}
            }
        }
        request
            .selection
            .first()
            .filter(|_| marks_selection)
            .into_iter()
            .for_each(|own| pen.axes(place_of(*own, scene, pose)));
        pen.lines
    }
}

pub fn place_of(target: Target, scene: &Scene, pose: &Pose) -> Affine3A {
    match target {
        Target::Node(node) => pose.world_from_node[node],
        Target::Entity(entity) => {
            scene.map.as_ref().map_or(Affine3A::IDENTITY, |map| map.entities[entity].world_from_entity)
        }
    }
}

fn origin(place: Affine3A) -> Vec3 {
    place.translation.into()
}

impl Pen<'_> {
    fn line(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.lines.push(Line { points: points.into_iter().collect(), color: self.color });
    }

    /// `angle_rad` of the way round from `from` towards `to`, which are radii at right angles.
    fn arc(&mut self, center: Vec3, [from, to]: [Vec3; 2], angle_rad: f32) {
        let at = |step: u8| glam::Vec2::from_angle(angle_rad * f32::from(step) / 24.0);
        self.line((0..=24).map(at).map(|at| center + from * at.x + to * at.y));
    }

    fn ring(&mut self, center: Vec3, normal: Vec3, radius_m: f32) {
        self.arc(
            center,
            <[Vec3; 2]>::from(normal.normalize_or(Vec3::Y).any_orthonormal_pair()).map(|own| own * radius_m),
            TAU,
        );
    }

    /// A length that looks this share of the picture's height at a point.
    fn share_m(&self, at: Vec3, share: f32) -> f32 {
        2.0 * share * self.viewpoint.half_extent(self.viewpoint.depth_of(at).abs()).y
    }

    fn dot(&mut self, at: Vec3) {
        self.ring(at, self.viewpoint.forward(), self.share_m(at, 0.003));
    }

    fn cone(&mut self, tip: Vec3, axis: Vec3, angle_rad: f32) {
        let (center, radius_m) = (tip + axis * angle_rad.cos(), axis.length() * angle_rad.sin());
        let (a, b) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
        self.ring(center, axis, radius_m);
        [a, b].into_iter().for_each(|side| self.line([center + side * radius_m, tip, center - side * radius_m]));
    }

    /// Its outline as the camera sees it.
    fn capsule(&mut self, start: Vec3, end: Vec3, radius_m: f32) {
        let toward = (start.midpoint(end) - self.viewpoint.eye).normalize_or(Vec3::Z);
        let along =
            (end - start).reject_from_normalized(toward).normalize_or(toward.any_orthonormal_vector()) * radius_m;
        let side = along.cross(toward);
        self.arc(end, [side, along], PI);
        self.arc(start, [side, -along], PI);
        [side, -side].into_iter().for_each(|side| self.line([start + side, end + side]));
    }

    fn cuboid(&mut self, place: Affine3A, size: Vec3) {
        let corners = Bounds { min: -size / 2.0, max: size / 2.0 }.corners().map(|own| place.transform_point3(own));
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis))).filter(|(from, to)| from != to);
        edges.for_each(|(from, to)| self.line([corners[from], corners[to]]));
    }

    fn axes(&mut self, place: Affine3A) {
        let (at, colors) = (
            origin(place),
            [Color32::from_rgb(255, 90, 90), Color32::from_rgb(120, 230, 90), Color32::from_rgb(90, 150, 255)],
        );
        for (axis, color) in Vec3::AXES.into_iter().zip(colors) {
            self.color = color;
            self.line([at, at + place.transform_vector3(axis).normalize_or_zero() * self.share_m(at, 0.07)]);
        }
        self.color = theme::SELECTED;
        self.dot(at);
    }

    fn skeleton(&mut self, scene: &Scene, world: impl Fn(usize) -> Affine3A) {
        let skinned = scene.meshes().flat_map(|(_, mesh)| &mesh.skin).flat_map(|skin| skin.joints.iter().copied());
        let bones =
            BTreeSet::from_iter(skinned.chain(scene.rig.iter().flat_map(|rig| rig.bones.iter()).map(|(_, node)| node)));
        for &bone in &bones {
            self.dot(origin(world(bone)));
            let above = scene.lineage(bone).skip(1).find(|own| bones.contains(own));
            above.into_iter().for_each(|above| self.line([above, bone].map(|own| origin(world(own)))));
        }
    }

    fn chains(&mut self, scene: &Scene, world: impl Fn(usize) -> Affine3A, chosen: &[usize]) {
        let units_m = if scene.springs.is_empty() { Vec::new() } else { scene.node_units_m() };
        for (index, joint) in
            scene.springs.iter().enumerate().flat_map(|(index, own)| own.joints.iter().map(move |joint| (index, joint)))
        {
            self.color = if chosen.contains(&index) { theme::SELECTED } else { Gizmo::Chains.color() };
            let (place, tail) = (world(joint.node), world(joint.node).transform_point3(joint.tail));
            self.line([origin(place), tail]);
            self.ring(
                tail,
                self.viewpoint.forward(),
                joint.radius_m * place.matrix3.x_axis.length() / units_m[joint.node],
            );
        }
    }

    fn limits(&mut self, scene: &Scene, world: impl Fn(usize) -> Affine3A) {
        for (joint, angle_rad) in
            scene.springs.iter().flat_map(|own| &own.joints).filter_map(|own| Some((own, own.max_angle_rad?)))
        {
            let node = &scene.nodes[joint.node];
            let at_rest = node.parent.map_or(Affine3A::IDENTITY, &world) * node.transform.matrix();
            self.cone(origin(world(joint.node)), at_rest.transform_vector3(joint.tail), angle_rad);
        }
    }

    fn colliders(&mut self, scene: &Scene, colliders: &[Collider], world: impl Fn(usize) -> Affine3A) {
        let units_m = if colliders.is_empty() { Vec::new() } else { scene.node_units_m() };
        for Collider { node, shape, .. } in colliders {
            let place = world(*node);
            match *shape {
                ColliderShape::Capsule { start, end, radius_m, .. } => {
                    let scale = place.matrix3.x_axis.length() / units_m[*node];
                    self.capsule(place.transform_point3(start), place.transform_point3(end), radius_m * scale);
                }
                ColliderShape::Plane { point, normal } => {
                    let (at, normal) =
                        (place.transform_point3(point), place.transform_vector3(normal).normalize_or_zero());
                    self.ring(at, normal, 0.2);
                    self.line([at, at + 0.1 * normal]);
                }
            }
        }
    }

    /// From the eyes, or from the head if shapes move those. In the stored pose each looks along +Z.
    fn gaze(&mut self, scene: &Scene, world: impl Fn(usize) -> Affine3A) {
        let eyes = Vec::from_iter([Bone::LeftEye, Bone::RightEye].into_iter().filter_map(|own| scene.bone(own)));
        for node in scene.bone(Bone::Head).filter(|_| eyes.is_empty()).into_iter().chain(eyes) {
            let ahead = (world(node) * scene.world_from(Some(node)).inverse()).transform_vector3(Vec3::Z * 0.5);
            self.line([origin(world(node)), origin(world(node)) + ahead]);
            self.dot(origin(world(node)) + ahead);
        }
    }

    fn light(&mut self, &PlacedLight { light, position, back }: &PlacedLight) {
        let (size_m, range_m) = (self.share_m(position, 0.015), light.range_m.unwrap_or(1.0));
        self.ring(position, self.viewpoint.forward(), size_m);
        match light.kind {
            LightKind::Sun => {
                self.line([position, position - back * 8.0 * size_m]);
                self.cone(position - back * 8.0 * size_m, back * 1.5 * size_m, 0.4);
            }
            LightKind::Point => Vec3::AXES.into_iter().for_each(|axis| self.ring(position, axis, range_m)),
            LightKind::Spot { outer_rad, .. } => self.cone(position, -back * range_m, outer_rad),
        }
    }
}
