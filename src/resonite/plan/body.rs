//! The `BipedRig`, and the anchors by which Resonite's avatar creator places a wearer.

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use super::{Component, Planner, ROOT};
use crate::resonite::member::{axes, reference, switch, typed};
use crate::scene::{Bone, Side, upright};

/// Resonite's name for a bone. Its thumb starts at the metacarpal, one joint before Unity's names do.
fn body_node(bone: Bone) -> String {
    let renamed = [
        ("ThumbProximal", "Thumb_Metacarpal"),
        ("ThumbIntermediate", "Thumb_Proximal"),
        ("ThumbDistal", "Thumb_Distal"),
        ("Index", "IndexFinger_"),
        ("Middle", "MiddleFinger_"),
        ("Ring", "RingFinger_"),
        ("Little", "Pinky_"),
    ];
    renamed.into_iter().fold(bone.name().to_owned(), |name, (from, to)| name.replace(from, to))
}

/// At `position`, with +Z along `forward` and +Y towards the sky.
fn facing(position: Vec3, forward: Vec3) -> Affine3A {
    Affine3A::from_mat3_translation(upright(forward.normalize_or(Vec3::Z)), position)
}

impl Planner<'_> {
    /// Gives the avatar creator's arguments.
    pub(super) fn add_body(&mut self) -> Value {
        let (scene, settings) = (self.scene, self.settings);
        let bones = scene.rig.iter().flat_map(|rig| rig.bones.iter()).filter(|(bone, _)| *bone != Bone::Root);
        let bones = Value::from_iter(
            bones.map(|(bone, node)| (body_node(bone), reference(self.slots[self.node_slots[node]].handle()))),
        );
        let members = [
            ("ForwardAxis", typed("float3?", axes(Vec3::Z.as_ref()))),
            ("Bones", json!({ "$type": "dictionary<enum>", "elements": bones })),
        ];
        let rig = self.add_component(ROOT, Component::new("BipedRig", members));

        let anchors = self.add_slot(":anchors", "Anchors", Some(ROOT));
        let given = scene.rig.as_ref().and_then(|own| own.view_offset);
        let given = given.map(|own| self.space.world(scene.world_from(scene.bone(Bone::Head)).transform_point3(own)));
        let between_eyes =
            self.at(Bone::LeftEye).zip(self.at(Bone::RightEye)).map(|(left, right)| left.midpoint(right));
        let view = given.or(between_eyes);
        self.note(
            view.is_none(),
            "there are no eye bones and no view position, so the viewpoint is at the head bone",
            "give the rig a view position",
        );
        let level = [
            ("viewpoint", "Viewpoint", view.or(self.at(Bone::Head))),
            ("leftFoot", "Left Foot", self.at(Bone::LeftFoot)),
            ("rightFoot", "Right Foot", self.at(Bone::RightFoot)),
            ("hips", "Hips", self.at(Bone::Hips)),
        ];
        let [view, left_foot, right_foot, hips] =
            level.map(|(role, name, at)| Some(self.add_anchor(role, name, anchors, Affine3A::from_translation(at?))));
        let [left_hand, right_hand] = Side::BOTH.map(|side| self.add_hand(side, anchors));
        let slot =
            |own: Option<usize>| json!({ "$type": "reference", "targetID": own.map(|own| self.slots[own].handle()) });
        json!({
            "biped": { "$type": "reference", "targetID": rig },
            "headReference": slot(view),
            "leftHandReference": slot(left_hand),
            "rightHandReference": slot(right_hand),
            "leftFootReference": slot(left_foot),
            "rightFootReference": slot(right_foot),
            "hipsReference": slot(hips),
            "setupEyes": switch(settings.setup_eyes),
            "setupProtection": switch(settings.setup_protection),
            "setupVolumeMeter": switch(settings.setup_volume_meter),
            "setupFaceTracking": switch(settings.setup_face_tracking),
        })
    }

    /// In the root's space.
    fn at(&self, bone: Bone) -> Option<Vec3> {
        Some(self.space.world(self.scene.world_from(Some(self.scene.bone(bone)?)).translation.into()))
    }

    fn add_anchor(&mut self, role: &str, name: &str, parent: usize, place: Affine3A) -> usize {
        let slot = self.add_slot(&format!(":anchor/{role}"), name, Some(parent));
        (self.slots[slot].position, self.slots[slot].rotation) =
            (place.translation.into(), Quat::from_affine3a(&place).normalize().into());
        slot
    }

    fn add_hand(&mut self, side: Side, anchors: usize) -> Option<usize> {
        let (wrist, role) = (self.at(Bone::LeftHand.on(side))?, format!("{side:?}").to_lowercase() + "Hand");
        let hand = facing(wrist, wrist - self.at(Bone::LeftUpperArm.on(side))?);
        let slot = self.add_anchor(&role, &format!("{side:?} Hand"), anchors, hand);

        let [_, fingers @ ..] = Bone::fingers(side).map(|joints| joints.map(|bone| self.at(bone)));
        let [_, middle, last] = fingers[0];
        let tooltip =
            middle.zip(last).map(|(middle, last)| hand.inverse() * facing(last + (last - middle), last - middle));
        let spans = Vec::from_iter(fingers.iter().filter_map(|&[first, _, last]| first.zip(last)));
        let sums = spans.iter().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        let grabber = sums
            .map(|(first, last)| hand.inverse() * facing(last.lerp(first, 0.65) / spans.len() as f32, last - first));
        let shelf = grabber.map(|own| own * Affine3A::from_translation(Vec3::new(0.0, 0.04, -0.03)));
        for (name, fitted, usual) in [
            ("Tooltip", tooltip, [0.0, 0.0, 0.15]),
            ("Grabber", grabber, [0.0, -0.02, 0.05]),
            ("Shelf", shelf, [0.0, 0.02, 0.02]),
        ] {
            self.add_anchor(
                &format!("{role}/{}", name.to_lowercase()),
                name,
                slot,
                fitted.unwrap_or(Affine3A::from_translation(usual.into())),
            );
        }
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thumb_moves_down_one_joint() {
        let [thumb, index, .., little] = Bone::fingers(Side::Right).map(|own| own.map(body_node));
        assert_eq!(thumb, ["RightThumb_Metacarpal", "RightThumb_Proximal", "RightThumb_Distal"]);
        assert_eq!([&index[1], &little[2]], ["RightIndexFinger_Intermediate", "RightPinky_Distal"]);
    }
}
