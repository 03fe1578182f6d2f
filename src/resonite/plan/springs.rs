//! Spring chains as `DynamicBoneChain`s. Each bone is in just one, since a field takes only one drive.

use glam::{Quat, Vec3};
use serde_json::json;

use super::{Component, Overridden, Planner};
use crate::resonite::member::{float, float3, list, reference, rotation, switch};
use crate::scene::{SpringChain, SpringJoint};

impl Planner<'_> {
    pub(super) fn add_springs(&mut self) {
        let (scene, paths) = (self.scene, self.scene.paths());
        if !self.settings.spring_bones || scene.springs.is_empty() {
            return;
        }
        let joints = || scene.springs.iter().flat_map(|own| &own.joints);
        for chain in scene.springs.iter().filter(|own| !own.joints.is_empty()) {
            let (first, root) = (chain.joints[0].node, chain.root.unwrap_or(chain.joints[0].node));
            let names = [first, root].map(|own| [paths[own].as_str(), &scene.nodes[own].name]);
            let overrides = self.override_of(Overridden::Spring, names.as_flattened()).fields;
            let parent = self.slots[self.node_slots[first]].parent.unwrap_or_default();
            self.add_component(parent, Component { overrides, ..self.chain(chain) });
        }
        let varies = |own: &SpringChain| {
            own.joints
                .array_windows()
                .any(|[a, b]| (a.stiffness, a.damping, a.gravity) != (b.stiffness, b.damping, b.gravity))
        };
        let remedy = "tune the chains under `springs`";
        self.note(
            joints().any(|own| own.max_angle_rad.is_some()),
            "DynamicBoneChain has no angle limits, so limited chains swing freer",
            remedy,
        );
        self.note(scene.springs.iter().any(varies), "rates that differ along a chain are averaged", remedy);
        self.note(scene.springs.iter().any(|own| own.center.is_some()), "a chain's `center` is not pushed", remedy);
        self.note(
            true,
            "spring colliders are not pushed, and the rates are not calibrated against Resonite's solver",
            remedy,
        );
    }

    fn chain(&self, SpringChain { joints, immobile, .. }: &SpringChain) -> Component {
        let mean = |value: fn(&SpringJoint) -> f32| float(joints.iter().map(value).sum::<f32>() / joints.len() as f32);
        let radius_m = joints.iter().map(|own| own.radius_m).fold(0.0, f32::max);
        let bone = |joint: &SpringJoint| {
            let slot = &self.slots[self.node_slots[joint.node]];
            let members = json!({
                "BoneSlot": reference(slot.handle()),
                "OrigPosition": float3(slot.position.into()),
                "OrigRotation": rotation(Quat::from_array(slot.rotation)),
                "RadiusModifier": float(if radius_m > 0.0 { joint.radius_m / radius_m } else { 1.0 }),
                "Collide": switch(true),
                "_posDrive": reference(format!("{}#position", slot.handle())),
                "_rotDrive": reference(format!("{}#rotation", slot.handle())),
            });
            json!({ "$type": "syncObject", "members": members })
        };
        let members = [
            super::mark(),
            ("Elasticity", mean(|own| own.stiffness)),
            ("Damping", mean(|own| own.damping)),
            ("Inertia", float(*immobile)),
            ("BaseBoneRadius", float(radius_m)),
            (
                "Gravity",
                float3(self.space.world(joints.iter().map(|own| own.gravity).sum::<Vec3>() / joints.len() as f32)),
            ),
            ("SimulateTerminalBones", switch(true)),
            ("Bones", list(joints.iter().map(bone))),
        ];
        Component::new("DynamicBoneChain", members)
    }
}
