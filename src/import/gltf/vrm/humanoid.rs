//! A VRM's bones, gaze and first-person view.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use super::{Index, NodeReference, Reader, UnityVector};
use crate::scene::{Bone, FirstPerson, Gaze, RangeMap, Rig};

const DEFAULT_VIEW_OFFSET: Vec3 = Vec3::new(0.0, 0.06, 0.0);

#[derive(Deserialize)]
struct HumanBone {
    bone: String,
    node: Index,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LookAt {
    #[serde(rename = "type", alias = "lookAtTypeName")]
    kind: String,
    offset_from_head_bone: Option<[f32; 3]>,
    first_person_bone: Option<Index>,
    first_person_bone_offset: Option<UnityVector>,
    #[serde(alias = "lookAtHorizontalInner")]
    range_map_horizontal_inner: Range,
    #[serde(alias = "lookAtHorizontalOuter")]
    range_map_horizontal_outer: Range,
    #[serde(alias = "lookAtVerticalDown")]
    range_map_vertical_down: Range,
    #[serde(alias = "lookAtVerticalUp")]
    range_map_vertical_up: Range,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Range {
    #[serde(alias = "xRange")]
    input_max_value: Option<f32>,
    #[serde(alias = "yRange")]
    output_scale: Option<f32>,
}

#[derive(Deserialize)]
struct Annotation {
    /// A node in 1.0, and a mesh in 0.x.
    #[serde(alias = "mesh")]
    node: Index,
    #[serde(default, rename = "type", alias = "firstPersonFlag")]
    kind: String,
}

impl Reader<'_> {
    pub(super) fn humanoid_0(&mut self, vrm: &Value) {
        let bones: Vec<HumanBone> = self.part(&vrm["humanoid"], "humanBones").unwrap_or_default();
        self.set_bones(bones.into_iter().filter(|bone| bone.node >= 0).map(|bone| (bone.bone, bone.node)));
    }

    pub(super) fn humanoid_1(&mut self, vrm: &Value) {
        let bones: BTreeMap<String, NodeReference> = self.part(&vrm["humanoid"], "humanBones").unwrap_or_default();
        // 1.0 names the thumb's bones as an anatomist does, and Unity as it names a finger's.
        let as_unity =
            |name: String| name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
        self.set_bones(bones.into_iter().map(|(name, bone)| (as_unity(name), bone.node)));
    }

    fn set_bones(&mut self, bones: impl Iterator<Item = (String, Index)>) {
        let bones = bones.filter_map(|(name, node)| Some((Bone::named(&name)?, self.node(node, &name)?))).collect();
        self.scene.rig = Some(Rig { bones, is_vrm: true, ..Rig::default() });
    }

    pub(super) fn look_at_1(&mut self, vrm: &Value) {
        let Some(look_at) = self.part::<LookAt>(vrm, "lookAt") else { return };
        self.set_gaze(&look_at, look_at.offset_from_head_bone.map(Vec3::from), None);
    }

    pub(super) fn first_person_1(&mut self, vrm: &Value) {
        let annotations: Vec<Annotation> = self.part(&vrm["firstPerson"], "meshAnnotations").unwrap_or_default();
        annotations.iter().for_each(|annotation| self.annotate(self.known_node(annotation.node), &annotation.kind));
    }

    pub(super) fn first_person_0(&mut self, vrm: &Value) {
        if let Some(look_at) = self.part::<LookAt>(vrm, "firstPerson") {
            let bone = look_at.first_person_bone.and_then(|bone| self.known_node(bone));
            self.set_gaze(&look_at, look_at.first_person_bone_offset.map(UnityVector::local), bone);
        }
        let annotations: Vec<Annotation> = self.part(&vrm["firstPerson"], "meshAnnotations").unwrap_or_default();
        annotations.iter().for_each(|annotation| self.annotate(self.nodes_of_mesh(annotation.node), &annotation.kind));
    }

    /// `offset` is in the space of `bone`, or of the head.
    fn set_gaze(&mut self, look_at: &LookAt, offset: Option<Vec3>, bone: Option<usize>) {
        let head = self.scene.bone(Bone::Head);
        let world_from_head = self.scene.world_from(head);
        let view = match offset {
            Some(offset) => self.scene.world_from(bone.or(head)).transform_point3(offset),
            None => Vec3::from(world_from_head.translation) + DEFAULT_VIEW_OFFSET,
        };
        let turns_bones = !["expression", "BlendShape"].contains(&look_at.kind.as_str());
        let map = |range: Range| RangeMap {
            input_degrees: range.input_max_value.unwrap_or(90.0),
            output: range.output_scale.unwrap_or(if turns_bones { 10.0 } else { 1.0 }).clamp(-180.0, 180.0),
        };
        let Some(rig) = &mut self.scene.rig else { return };
        rig.view_offset = Some(world_from_head.inverse().transform_point3(view)).filter(|offset| offset.is_finite());
        rig.gaze = Gaze::Ranges {
            inner: map(look_at.range_map_horizontal_inner),
            outer: map(look_at.range_map_horizontal_outer),
            down: map(look_at.range_map_vertical_down),
            up: map(look_at.range_map_vertical_up),
            turns_bones,
        };
    }

    fn annotate(&mut self, nodes: impl IntoIterator<Item = usize>, kind: &str) {
        for node in nodes {
            let Some(mesh) = &mut self.scene.nodes[node].mesh else { continue };
            mesh.first_person = match kind.to_lowercase().as_str() {
                "both" => FirstPerson::Both,
                "thirdpersononly" => FirstPerson::OthersOnly,
                "firstpersononly" => FirstPerson::WearerOnly,
                _ => FirstPerson::Auto,
            };
        }
    }

    pub(super) fn face_drivers(&mut self, animation: &Value) {
        for group in ["preset", "custom"] {
            let drivers: BTreeMap<String, NodeReference> =
                self.part(&animation["expressions"], group).unwrap_or_default();
            for (name, driver) in drivers {
                let node = self.node(driver.node, &name);
                self.scene.face_drivers.expressions.extend(node.map(|node| (name, node)));
            }
        }
        self.scene.face_drivers.gaze = animation["lookAt"]["node"].as_i64().and_then(|node| self.node(node, "lookAt"));
    }
}
