//! The operations that turn what the world has of an avatar into a plan.

mod matching;

use std::collections::HashMap;

use glam::{Quat, Vec3};
use serde_json::{Map, Value, json};

pub use self::matching::{Matching, tag_of};
use super::member::{axes, short_type, text, typed};
use super::plan::{HASH_VARIABLE, Plan};
use super::world::WorldComponent;

/// Makes ids that no earlier push has used.
pub struct Ids {
    pub prefix: String,
    pub count: u64,
}

impl Ids {
    fn next(&mut self) -> String {
        self.count += 1;
        format!("{}{}", self.prefix, self.count)
    }
}

pub struct Operation {
    pub request: Value,
    /// What it is about, for a message.
    pub subject: String,
    /// Whether the push goes on if it is refused.
    pub is_optional: bool,
}

pub struct Batch {
    pub operations: Vec<Operation>,
    /// The id that each of the plan's handles stands for.
    ids: HashMap<String, String>,
    /// The id of the variable that holds the content hash.
    pub hash_variable: String,
    /// A component, one of its lists that has changed its length, and the ids of the elements that it should now have.
    pub resized: Vec<(String, String, Vec<Value>)>,
}

/// What a push has found out before it writes.
pub struct Facts<'a> {
    pub landing: (Vec3, Quat),
    /// By the index of its slot, the URL of each asset that was uploaded.
    pub urls: &'a HashMap<usize, String>,
    /// What the content hash reads until the push is done.
    pub unfinished: &'a str,
}

impl Batch {
    pub fn new(plan: &Plan, matching: &Matching<'_>, facts: &Facts<'_>, ids: &mut Ids) -> Self {
        let mut batch =
            Self { operations: Vec::new(), ids: HashMap::new(), hash_variable: String::new(), resized: Vec::new() };
        for (slot, found) in plan.slots.iter().zip(&matching.slots) {
            let mut name = |suffix: String, known: Option<&String>| {
                batch.ids.insert(slot.handle() + &suffix, known.cloned().unwrap_or_else(|| ids.next()))
            };
            name(String::new(), found.as_ref().map(|own| &own.slot.id));
            for (at, field) in ["#position", "#rotation"].into_iter().enumerate() {
                name(field.to_owned(), found.as_ref().and_then(|own| own.slot.field_ids[at].as_ref()));
            }
            (0..slot.components.len()).for_each(|at| {
                _ = name(format!("#{at}"), found.as_ref().and_then(|own| Some(&own.components[at]?.id)))
            });
        }
        let is_hash =
            |members: &Map<String, Value>| members.get("VariableName").is_some_and(|own| own["value"] == HASH_VARIABLE);
        let hash_at = plan.slots[0].components.iter().position(|own| is_hash(&own.members)).unwrap_or_default();
        batch.hash_variable = batch.ids[&format!("##{hash_at}")].clone();
        if matching.slots[0].as_ref().is_some_and(|own| own.components[hash_at].is_some()) {
            batch.push(batch.set_hash(facts.unfinished), "the content hash");
        }

        matching.surplus.iter().for_each(|own| {
            batch.push(json!({ "$type": "removeComponent", "componentId": own.id }), format!("an old {}", own.kind))
        });
        (0..plan.slots.len()).for_each(|index| batch.write_slot(plan, matching, facts, index));
        // Each comes after whatever it refers to.
        let mut components = Vec::from_iter(
            plan.slots.iter().enumerate().flat_map(|(index, own)| (0..own.components.len()).map(move |at| (index, at))),
        );
        components.sort_by_key(|&(index, at)| {
            match (&plan.slots[index], short_type(&plan.slots[index].components[at].component_type)) {
                (slot, _) if slot.parent.is_none() || slot.upload.is_some() => 0,
                (slot, _) if slot.key.starts_with(":asset/") => 1,
                (_, "RenderTransformOverride") => 3,
                _ => 2,
            }
        });
        for (index, at) in components {
            let (slot, found) = (&plan.slots[index], matching.slots[index].as_ref().and_then(|own| own.components[at]));
            let mut members = slot.components[at].members.clone();
            members.extend(facts.urls.get(&index).map(|url| ("URL".to_owned(), typed("Uri", url.as_str()))));
            members.extend(is_hash(&members).then(|| ("Value".to_owned(), text(facts.unfinished))));
            batch.write_component(slot, at, members, found, ids);
        }
        matching.stale.iter().for_each(|own| {
            batch.push(json!({ "$type": "removeSlot", "slotId": own.id }), format!("the old slot `{}`", own.name))
        });
        batch
    }

    pub fn set_hash(&self, hash: &str) -> Value {
        json!({ "$type": "updateComponent", "data": { "id": self.hash_variable, "members": { "Value": text(hash) } } })
    }

    pub fn root_id(&self) -> &str {
        &self.ids["#"]
    }

    /// With each handle in it replaced by its id.
    pub fn resolved(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|own| self.resolved(own)).collect(),
            Value::Object(members) => {
                let id = |key: &str, own: &Value| {
                    self.ids.get(own.as_str().filter(|_| key.eq_ignore_ascii_case("targetId"))?).map(|id| json!(id))
                };
                members
                    .iter()
                    .map(|(key, own)| (key.clone(), id(key, own).unwrap_or_else(|| self.resolved(own))))
                    .collect()
            }
            other => other.clone(),
        }
    }

    fn push(&mut self, request: Value, subject: impl Into<String>) {
        self.operations.push(Operation { request, subject: subject.into(), is_optional: false });
    }

    fn write_slot(&mut self, plan: &Plan, matching: &Matching<'_>, facts: &Facts<'_>, index: usize) {
        let (slot, found) = (&plan.slots[index], matching.slots[index].as_ref());
        if found.is_some_and(|own| own.own_parent.is_none()) {
            return;
        }
        let (position, rotation) = if slot.parent.is_some() {
            (slot.position, slot.rotation)
        } else {
            (facts.landing.0.into(), facts.landing.1.into())
        };
        let parent = slot.parent.map_or("Root", |own| &self.ids[&plan.slots[own].handle()]);
        let mut data = json!({ "id": self.ids[&slot.handle()], "scale": { "value": axes(&slot.scale) } });
        for (at, (field, value)) in
            [("position", axes(&position)), ("rotation", axes(&rotation))].into_iter().enumerate()
        {
            data[field] = json!({ "value": value });
            // A member keeps the first id that it is given.
            if found.is_none_or(|own| own.slot.field_ids[at].is_none()) {
                data[field]["id"] = json!(self.ids[&format!("{}#{field}", slot.handle())]);
            }
        }
        if found.is_none_or(|own| own.own_parent != Some(parent)) {
            data["parent"] = json!({ "targetId": parent });
        }
        if found.is_none() {
            data["isActive"] = json!({ "value": slot.is_active });
            (data["name"], data["tag"]) =
                (json!({ "value": slot.name }), json!({ "value": tag_of(&plan.barcode, &slot.key) }));
        }
        self.push(
            json!({ "$type": if found.is_some() { "updateSlot" } else { "addSlot" }, "data": data }),
            format!("the slot `{}`", slot.name),
        );
    }

    fn write_component(
        &mut self,
        slot: &super::plan::Slot,
        at: usize,
        members: Map<String, Value>,
        found: Option<&WorldComponent>,
        ids: &mut Ids,
    ) {
        let (component, id) = (&slot.components[at], self.ids[&format!("{}#{at}", slot.handle())].clone());
        let subject = format!("the {} of `{}`", short_type(&component.component_type), slot.name);
        let mut prepared = |batch: &mut Self, name: &String, member: &Value| {
            let (mut member, before) = (batch.resolved(member), found.and_then(|own| own.members.get(name)));
            if let Some(elements) = member.get_mut("elements").and_then(Value::as_array_mut) {
                // An update edits a list by its elements' ids, and cannot be trusted to add or remove one.
                let old = before.and_then(|own| own["elements"].as_array()).map_or(&[][..], Vec::as_slice);
                elements.iter_mut().enumerate().for_each(|(at, own)| {
                    own["id"] = old.get(at).and_then(|own| own.get("id")).cloned().unwrap_or_else(|| ids.next().into())
                });
                if found.is_some() && old.len() != elements.len() {
                    batch.resized.push((
                        id.clone(),
                        name.clone(),
                        elements.iter().map(|own| own["id"].clone()).collect(),
                    ));
                }
                if found.is_none() {
                    member["id"] = ids.next().into();
                }
            }
            (name.clone(), member)
        };
        let update = |members: Value| json!({ "$type": "updateComponent", "data": { "id": id, "members": members } });
        let members = Value::from_iter(members.iter().map(|(name, own)| prepared(self, name, own)));
        let request = match found {
            Some(_) => update(members),
            None => {
                let data = json!({ "id": id, "componentType": component.component_type, "members": members });
                json!({ "$type": "addComponent", "containerSlotId": self.ids[&slot.handle()], "data": data })
            }
        };
        self.push(request, &subject);
        for (name, member) in &component.overrides {
            let request = update(Value::from_iter([(name.clone(), self.resolved(member))]));
            self.operations.push(Operation { request, subject: format!("`{name}` on {subject}"), is_optional: true });
        }
    }
}
