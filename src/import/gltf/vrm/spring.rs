//! A VRM's springs, converted to the rates of our one solver.

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use super::{Index, Reader, UnityVector, typed};
use crate::scene::{Collider, ColliderShape, SpringChain, SpringJoint, spring_step};

/// VRM states no rate, and its avatars are tuned at this one.
const VRM_STEP_S: f32 = 1.0 / 60.0;
/// The tail that 0.x gives to the last bone of a chain.
const LEAF_TAIL_M: f32 = 0.07;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Joint {
    node: Option<Index>,
    hit_radius: f32,
    stiffness: Option<f32>,
    gravity_power: f32,
    gravity_dir: Option<[f32; 3]>,
    drag_force: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spring {
    joints: Vec<Joint>,
    collider_groups: Vec<usize>,
    center: Option<Index>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    colliders: Vec<usize>,
}

#[derive(Deserialize)]
struct Shapes {
    #[serde(alias = "capsule")]
    sphere: Option<Round>,
    plane: Option<Plane>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Round {
    offset: [f32; 3],
    tail: Option<[f32; 3]>,
    radius: f32,
    inside: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plane {
    offset: [f32; 3],
    normal: [f32; 3],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BoneGroup0 {
    #[serde(rename = "stiffiness")]
    stiffness: Option<f32>,
    gravity_power: f32,
    gravity_dir: Option<UnityVector>,
    drag_force: Option<f32>,
    hit_radius: f32,
    center: Option<Index>,
    bones: Vec<Index>,
    collider_groups: Vec<Index>,
}

#[derive(Deserialize)]
struct ColliderGroup0 {
    node: Index,
    #[serde(default)]
    colliders: Vec<Sphere0>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sphere0 {
    offset: UnityVector,
    radius: f32,
}

impl Joint {
    /// The joint whose step of 1/60 s is exactly VRM's. That step adds `stiffness·Δt` along the rest direction and then
    /// restores the bone's length, which divides everything else that it added by `1 + stiffness·Δt / length`.
    fn converted(&self, node: usize, tail: Vec3, unit_m: f32) -> Option<SpringJoint> {
        let length_m = Some(tail.length() * unit_m).filter(|length| length.is_normal())?;
        let pull = self.stiffness.unwrap_or(1.0).clamp(0.0, 1e6) * VRM_STEP_S / length_m;
        let kept = (1.0 - self.drag_force.unwrap_or(0.5).clamp(0.0, 1.0)) / (1.0 + pull);
        let damping = -kept.max(1e-3).ln() / VRM_STEP_S;
        let per_step = (1.0 + pull) * spring_step(damping, VRM_STEP_S).1;
        let gravity = self.gravity_dir.map_or(Vec3::NEG_Y, Vec3::from) * self.gravity_power;
        Some(SpringJoint {
            node,
            tail,
            stiffness: pull / per_step,
            damping,
            gravity: gravity * VRM_STEP_S / per_step,
            radius_m: self.hit_radius.max(0.0),
            max_angle_rad: None,
        })
    }
}

impl Reader<'_> {
    pub(super) fn springs_1(&mut self, extension: &Value) {
        let colliders = extension["colliders"].as_array().into_iter().flatten();
        let names: Vec<_> = colliders.map(|json| self.collider_1(json)).collect();
        let groups: Vec<Group> = self.part(extension, "colliderGroups").unwrap_or_default();
        let (springs, units_m) = (self.part::<Vec<Spring>>(extension, "springs"), self.scene.node_units_m());
        for (index, spring) in springs.into_iter().flatten().enumerate() {
            let user = format!("a joint of spring {index}");
            let nodes: Vec<_> =
                spring.joints.iter().filter_map(|joint| Some((joint, self.node(joint.node?, &user)?))).collect();
            let mut joints = Vec::new();
            for (&(joint, node), &(_, next)) in nodes.iter().zip(nodes.iter().skip(1)) {
                match self.scene.offset_below(node, next) {
                    Some(tail) => joints.extend(joint.converted(node, tail, units_m[node])),
                    None => self.leave_out(format!("{user} is left out: the next one is not below it")),
                }
            }
            let listed = spring.collider_groups.iter().filter_map(|&group| groups.get(group));
            let listed = listed.flat_map(|group| &group.colliders).filter_map(|&index| names.get(index)?.clone());
            self.scene.add_springs(vec![self.chain(joints, spring.center, listed.collect())]);
        }
    }

    fn collider_1(&mut self, json: &Value) -> Option<String> {
        let extended = json.pointer("/extensions/VRMC_springBone_extended_collider/shape");
        let shape = match self.diagnostics.ok(typed(extended.unwrap_or(&json["shape"]), "collider"))? {
            Shapes { sphere: Some(round), .. } => {
                let is_capsule = extended.unwrap_or(&json["shape"]).get("capsule").is_some();
                ColliderShape::Capsule {
                    start: round.offset.into(),
                    end: if is_capsule { round.tail.unwrap_or_default() } else { round.offset }.into(),
                    radius_m: round.radius.max(0.0),
                    keeps_inside: round.inside,
                }
            }
            Shapes { plane, .. } => {
                let Plane { offset, normal } = plane?;
                ColliderShape::Plane { point: offset.into(), normal: Vec3::from(normal).normalize_or(Vec3::Z) }
            }
        };
        self.add_collider(json["node"].as_i64().unwrap_or(-1), shape)
    }

    pub(super) fn springs_0(&mut self, vrm: &Value) {
        let animation = &vrm["secondaryAnimation"];
        let mut groups: Vec<Vec<String>> = Vec::new();
        for group in self.part::<Vec<ColliderGroup0>>(animation, "colliderGroups").into_iter().flatten() {
            let add = |sphere: &Sphere0| {
                let (start, radius_m) = (sphere.offset.local(), sphere.radius.max(0.0));
                self.add_collider(
                    group.node,
                    ColliderShape::Capsule { start, end: start, radius_m, keeps_inside: false },
                )
            };
            groups.push(group.colliders.iter().filter_map(add).collect());
        }
        let (children, units_m) = (self.scene.children(), self.scene.node_units_m());
        // A node that several groups reach is the last one's, so they are read from the end.
        let (mut is_taken, mut chains) = (vec![false; children.len()], Vec::new());
        for group in self.part::<Vec<BoneGroup0>>(animation, "boneGroups").into_iter().flatten().rev() {
            let mut own = Vec::new();
            let settings = Joint {
                node: None,
                hit_radius: group.hit_radius,
                stiffness: group.stiffness,
                gravity_power: group.gravity_power,
                gravity_dir: group.gravity_dir.map(|direction| direction.turned().into()),
                drag_force: group.drag_force.or(Some(0.4)),
            };
            let listed = group.collider_groups.iter().filter_map(|&index| groups.get(usize::try_from(index).ok()?));
            let listed: Vec<_> = listed.flatten().cloned().collect();
            let roots = group.bones.iter().filter(|&&bone| bone >= 0);
            let mut starts: Vec<_> = roots.filter_map(|&bone| self.node(bone, "a spring")).collect();
            // Every descendant swings, aiming at its first child; the other children start chains of their own.
            while let Some(start) = starts.pop() {
                let mut joints = Vec::new();
                let line = std::iter::successors(Some(start), |&node| children[node].first().copied());
                for node in line.take_while(|&node| !std::mem::replace(&mut is_taken[node], true)) {
                    let place = |node: usize| self.scene.nodes[node].transform.parts().0;
                    let leaf_tail = place(node).normalize_or_zero() * LEAF_TAIL_M / units_m[node];
                    let tail = children[node].first().map_or(leaf_tail, |&child| place(child));
                    joints.extend(settings.converted(node, tail, units_m[node]));
                    starts.extend(children[node].iter().skip(1));
                }
                own.extend((!joints.is_empty()).then(|| self.chain(joints, group.center, listed.clone())));
            }
            chains.push(own);
        }
        self.scene.add_springs(chains.into_iter().rev().flatten().collect());
    }

    fn chain(&self, joints: Vec<SpringJoint>, center: Option<Index>, colliders: Vec<String>) -> SpringChain {
        let center = center.and_then(|center| self.known_node(center));
        SpringChain { joints, center, colliders: Some(colliders), ..SpringChain::default() }
    }

    fn add_collider(&mut self, node: Index, shape: ColliderShape) -> Option<String> {
        let (node, name) = (self.node(node, "a collider")?, format!("Collider_{}", self.scene.colliders.len()));
        self.scene.colliders.push(Collider { name: name.clone(), node, shape, place: None });
        Some(name)
    }
}
