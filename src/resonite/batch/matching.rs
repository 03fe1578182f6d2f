//! Which of an avatar's slots and components in the world are those of a plan, and which are left over.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use crate::resonite::member::short_type;
use crate::resonite::plan::{MARK, Plan, Slot};
use crate::resonite::world::{World, WorldComponent, WorldSlot};

/// What a push may have put on a node's slot.
const OF_NODES: [&str; 3] = ["MeshRenderer", "SkinnedMeshRenderer", "DynamicBoneChain"];

pub fn tag_of(barcode: &str, key: &str) -> String {
    if key.is_empty() { format!("dh:{barcode}") } else { format!("dh:{barcode}#{key}") }
}

pub struct Matching<'a> {
    /// For each of the plan's slots.
    pub slots: Vec<Option<Found<'a>>>,
    /// Slots that the avatar no longer has, outermost only.
    pub stale: Vec<&'a WorldSlot>,
    /// Such slots that hold something of the user's.
    pub kept: Vec<&'a WorldSlot>,
    pub surplus: Vec<&'a WorldComponent>,
}

pub struct Found<'a> {
    pub slot: &'a WorldSlot,
    /// Its parent's id, if that is one of ours. If not, Resonite or the user has placed it.
    pub own_parent: Option<&'a str>,
    /// For each of the planned components.
    pub components: Vec<Option<&'a WorldComponent>>,
}

impl<'a> Matching<'a> {
    /// `world` is the avatar's tree, or empty. The components in `spoilt` are to be made anew.
    pub fn new(plan: &Plan, world: &'a World, spoilt: &HashSet<String>) -> Self {
        let (all, prefix) = (&world.slots, tag_of(&plan.barcode, "") + "#");
        let mut tagged: HashMap<&str, Vec<usize>> = HashMap::new();
        all.iter().enumerate().for_each(|(index, own)| tagged.entry(&own.tag).or_default().push(index));
        // A slot that is added below one of ours takes its tag, which none of ours does.
        let is_heir = |index: usize| all[index].parent.is_some_and(|above| all[above].tag == all[index].tag);
        let winner = |slot: &Slot| {
            let rank = |&own: &usize| (slot.parent.is_some() && all[own].name != slot.name, is_heir(own));
            tagged.remove(tag_of(&plan.barcode, &slot.key).as_str())?.into_iter().min_by_key(rank)
        };
        let winners = Vec::from_iter(plan.slots.iter().map(winner));
        let is_planned = HashSet::<_>::from_iter(winners.iter().flatten().copied());
        let is_stale = |index: usize| {
            all[index].tag.starts_with(&prefix) && tagged.contains_key(all[index].tag.as_str()) && !is_heir(index)
        };
        let is_ours = |index: usize| is_planned.contains(&index) || is_stale(index);

        // A planned slot is moved out from under a stale one, with all that it carries.
        let mut holds_foreign = vec![false; all.len()];
        for (index, above) in all.iter().enumerate().rev().filter_map(|(index, own)| Some((index, own.parent?))) {
            holds_foreign[above] |= !is_planned.contains(&index) && (holds_foreign[index] || !is_stale(index));
        }
        for index in (0..all.len()).filter(|&own| is_stale(own)) {
            let is_ours = |at: usize, own: &WorldComponent| {
                is_marked(own) || at == 0 && all[index].tag[prefix.len()..].starts_with(':')
            };
            if !all[index].components.iter().enumerate().all(|(at, own)| is_ours(at, own)) {
                let lineage = std::iter::successors(Some(index), |&own| all[own].parent);
                lineage.take_while(|&own| is_stale(own)).for_each(|own| holds_foreign[own] = true);
            }
        }
        let is_removed = |index: usize| is_stale(index) && !holds_foreign[index];
        let listed = |is_it: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..all.len()).filter(|&own| is_it(own)).map(|own| &all[own]))
        };
        let ids_of = |slot: &'a WorldSlot| slot.components.iter().map(|own| own.id.as_str()).chain([slot.id.as_str()]);
        let our_ids = HashSet::<_>::from_iter(listed(&is_ours).into_iter().flat_map(ids_of));

        // The slots that go take their chains with them, but only after other chains need those drives.
        let mut surplus =
            Vec::from_iter(listed(&is_stale).into_iter().flat_map(|own| &own.components).filter(|own| is_marked(own)));
        let handles = HashMap::<_, _>::from_iter(
            plan.slots.iter().zip(&winners).filter_map(|(slot, own)| Some((slot.handle(), all[(*own)?].id.as_str()))),
        );
        let find = |(planned, winner): (&Slot, &Option<usize>)| {
            let slot = &all[(*winner)?];
            let mut free =
                Vec::from_iter(slot.components.iter().filter(|own| {
                    !OF_NODES.contains(&own.kind.as_str()) || is_marked(own) || is_on_ours(own, &our_ids)
                }));
            free.sort_by_key(|own| !is_marked(own));
            let take = |wanted: &crate::resonite::plan::Component| {
                let identity = identity(&wanted.members).map(|own| handles.get(own).copied().unwrap_or(own));
                let is_it = |own: &&WorldComponent| {
                    own.kind == short_type(&wanted.component_type)
                        && self::identity(&own.members) == identity
                        && !spoilt.contains(&own.id)
                };
                free.iter().position(is_it).map(|at| free.remove(at))
            };
            let components = planned.components.iter().map(take).collect();
            surplus.extend(free.into_iter().filter(|own| is_marked(own) || spoilt.contains(&own.id)));
            Some(Found {
                slot,
                own_parent: slot.parent.filter(|&own| is_ours(own)).map(|own| all[own].id.as_str()),
                components,
            })
        };
        Self {
            slots: plan.slots.iter().zip(&winners).map(find).collect(),
            stale: listed(&|own| is_removed(own) && !all[own].parent.is_some_and(is_removed)),
            kept: listed(&|own| is_stale(own) && holds_foreign[own]),
            surplus,
        }
    }
}

impl Matching<'_> {
    /// The first bone of the world's rig that this plan would replace. Resonite's IK is tied to the slots that it was set up on.
    pub fn replaced_bone<'a>(&self, plan: &'a Plan) -> Option<&'a str> {
        let at = plan.slots[0].components.iter().position(|own| short_type(&own.component_type) == "BipedRig")?;
        let before = &self.slots[0].as_ref()?.components[at]?.members.get("Bones")?["elements"];
        let id_of = |handle: &Value| {
            plan.slots
                .iter()
                .zip(&self.slots)
                .find(|(own, _)| *handle == own.handle())?
                .1
                .as_ref()
                .map(|own| own.slot.id.as_str())
        };
        let mut bones = plan.slots[0].components[at].members["Bones"]["elements"].as_object()?.iter();
        let replaced = bones.find(|(name, own)| {
            before[*name]["targetId"].as_str().is_some_and(|old| Some(old) != id_of(&own["targetId"]))
        });
        replaced.map(|(name, _)| name.as_str())
    }
}

fn bones(members: &Map<String, Value>) -> impl Iterator<Item = &str> {
    let elements = members.get("Bones").and_then(|own| own["elements"].as_array()).into_iter().flatten();
    elements.filter_map(|own| own["members"]["BoneSlot"]["targetId"].as_str())
}

/// What tells a component from others of its type on a slot: a variable's name, or a chain's first bone.
fn identity(members: &Map<String, Value>) -> Option<&str> {
    ["VariableName", "SpaceName"]
        .iter()
        .find_map(|name| members.get(*name)?["value"].as_str())
        .or_else(|| bones(members).next())
}

fn is_marked(component: &WorldComponent) -> bool {
    OF_NODES.contains(&component.kind.as_str())
        && component.members.get("UpdateOrder").is_some_and(|own| own["value"] == MARK)
}

/// Whether it is a renderer of our mesh or a chain of our bones. DigitalHeaven's own pushes have no mark.
fn is_on_ours(component: &WorldComponent, our_ids: &HashSet<&str>) -> bool {
    let mesh = component.members.get("Mesh").and_then(|own| own["targetId"].as_str());
    OF_NODES.contains(&component.kind.as_str())
        && mesh.into_iter().chain(bones(&component.members)).all(|id| our_ids.contains(id))
}
