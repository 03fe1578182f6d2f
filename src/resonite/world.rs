//! A tree of slots as Resonite reported it.

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Map, Value};

use super::link::unexpected;
use super::member::short_type;
use crate::diagnostic::Result;

#[derive(Default)]
pub struct World {
    /// Each is followed by all that are under it.
    pub slots: Vec<WorldSlot>,
}

pub struct WorldSlot {
    pub id: String,
    pub name: String,
    pub tag: String,
    pub parent: Option<usize>,
    /// The first slot that is not under it.
    pub end: usize,
    pub world_from_slot: Affine3A,
    /// The ids of its position and its rotation.
    pub field_ids: [Option<String>; 2],
    pub components: Vec<WorldComponent>,
}

pub struct WorldComponent {
    pub id: String,
    /// Such as `MeshRenderer`.
    pub kind: String,
    pub members: Map<String, Value>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl WorldComponent {
    pub fn of(data: &Value) -> Self {
        let members = data["members"].as_object().cloned().unwrap_or_default();
        Self { id: text(&data["id"]), kind: short_type(&text(&data["componentType"])).to_owned(), members }
    }

    /// The value of a string member.
    pub fn text(&self, member: &str) -> Option<&str> {
        self.members.get(member)?["value"].as_str()
    }
}

impl World {
    /// From a `slotData` reply.
    pub fn of(reply: &Value) -> Result<Self> {
        let (mut slots, mut waiting) = (Vec::<WorldSlot>::new(), vec![(&reply["data"], None)]);
        while let Some((data, parent)) = waiting.pop() {
            let id = data["id"].as_str().ok_or_else(|| unexpected("a slot with no id"))?.to_owned();
            let numbers = |field: &str, usual: [f32; 4]| {
                let axes = ["x", "y", "z", "w"].map(|axis| data[field]["value"][axis].as_f64());
                glam::Vec4::from(std::array::from_fn(|at| axes[at].map_or(usual[at], |own| own as f32)))
            };
            let rotation = Quat::from_vec4(numbers("rotation", Quat::IDENTITY.into()));
            let own = Affine3A::from_scale_rotation_translation(
                numbers("scale", [1.0; 4]).truncate(),
                rotation,
                numbers("position", [0.0; 4]).truncate(),
            );
            waiting.extend(
                data["children"].as_array().into_iter().flatten().rev().map(|child| (child, Some(slots.len()))),
            );
            slots.push(WorldSlot {
                id,
                name: text(&data["name"]["value"]),
                tag: text(&data["tag"]["value"]),
                parent,
                end: slots.len() + 1,
                world_from_slot: parent.map_or(own, |above: usize| slots[above].world_from_slot * own),
                field_ids: ["position", "rotation"].map(|field| data[field]["id"].as_str().map(str::to_owned)),
                components: data["components"].as_array().into_iter().flatten().map(WorldComponent::of).collect(),
            });
        }
        for index in (0..slots.len()).rev() {
            if let WorldSlot { parent: Some(parent), end, .. } = slots[index] {
                slots[parent].end = slots[parent].end.max(end);
            }
        }
        Ok(Self { slots })
    }

    /// The slots with a tag that have no such slot above them. Those that Resonite adds below take the same tag.
    pub(super) fn outermost(&self, tag: &str) -> Vec<&WorldSlot> {
        let next = |from: usize| self.slots[from..].iter().find(|own| own.tag == tag);
        std::iter::successors(next(0), |own| next(own.end)).collect()
    }

    /// A place 1.5 m in front of the first user, facing them, under the top slot.
    pub(super) fn landing(&self) -> (Vec3, Quat) {
        let user = self.slots.iter().find(|own| own.components.iter().any(|own| own.kind == "UserRoot"));
        let place =
            user.map(|own| self.slots[0].world_from_slot.inverse() * own.world_from_slot).filter(Affine3A::is_finite);
        place.map_or((Vec3::ZERO, Quat::IDENTITY), |place| {
            let forward = place.transform_vector3(Vec3::Z).with_y(0.0).normalize_or(Vec3::Z);
            (Vec3::from(place.translation) + 1.5 * forward, Quat::from_rotation_y((-forward.x).atan2(-forward.z)))
        })
    }
}
