//! An avatar as Resonite's slots, components and assets.
//!
//! A reference names a slot by its key, as `#Armature/Hips`; or its Nth component, as `#Armature/Hips#0`; or a field,
//! as `#Armature/Hips#position`. The root's key is empty.

mod body;
mod material;
mod mesh;
mod space;
mod springs;
mod texture;

use std::collections::{HashMap, HashSet};

use glam::{Quat, Vec3};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use self::mesh::RawMesh;
use self::space::Space;
use self::texture::RawTexture;
use super::avatar::{Avatar, EXPORTER};
use super::member::{self, full_type, list, reference};
use super::settings::{Override, Settings};
use crate::animate::{Animator, Motion};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::scene::{Material, Scene, Shared, Transform};

pub const VARIABLE_SPACE: &str = "DigitalHeaven";
pub const HASH_VARIABLE: &str = "DigitalHeaven/contentHash";
/// The `UpdateOrder` of each pushed renderer and chain, by which an update tells it from one that the user has added.
pub const MARK: i64 = 68;
const ROOT: usize = 0;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub barcode: String,
    pub content_hash: String,
    pub(super) settings: Settings,
    /// Each after its parent.
    pub(super) slots: Vec<Slot>,
    /// Of `AvatarCreator.CreateBipedAvatar`.
    pub(super) creator_arguments: Value,
    /// What is lost.
    pub notes: Diagnostics,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    pub key: String,
    pub name: String,
    /// An index among the slots.
    pub parent: Option<usize>,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub is_active: bool,
    pub components: Vec<Component>,
    /// What its first component's `URL` is to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<Upload>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Component {
    pub component_type: String,
    pub members: Map<String, Value>,
    /// The user's own members. Each is sent alone, so that one that Resonite refuses fails nothing else.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub overrides: Map<String, Value>,
}

/// Its bytes are made only if they are needed.
pub enum Upload {
    Mesh(RawMesh),
    Texture(RawTexture),
}

impl Upload {
    /// The request and its payload.
    pub fn encode(&self, faults: &mut Diagnostics) -> (Value, Vec<u8>) {
        match self {
            Self::Mesh(mesh) => (mesh.request(), mesh.payload()),
            Self::Texture(texture) => texture.encode(faults),
        }
    }
}

impl Serialize for Upload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Mesh(mesh) => mesh.request(),
            Self::Texture(texture) => texture.description(),
        }
        .serialize(serializer)
    }
}

impl Component {
    fn new<'a>(name: &str, members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let members = members.into_iter().map(|(name, own)| (name.to_owned(), own)).collect();
        Self { component_type: full_type(name), members, overrides: Map::new() }
    }
}

fn asset_key(identity: &Value) -> String {
    format!(":asset/{:016x}", xxhash_rust::xxh3::xxh3_64(identity.to_string().as_bytes()))
}

fn mark() -> (&'static str, Value) {
    ("UpdateOrder", member::typed("int", MARK))
}

impl Slot {
    /// How a reference names it.
    pub fn handle(&self) -> String {
        format!("#{}", self.key)
    }
}

#[derive(Clone, Copy)]
enum Overridden {
    Material,
    Spring,
}

struct Planner<'a> {
    scene: &'a Scene,
    settings: &'a Settings,
    space: Space,
    slots: Vec<Slot>,
    keys: HashMap<String, usize>,
    /// The slot of each node.
    node_slots: Vec<usize>,
    assets: usize,
    materials: HashMap<Shared<Material>, String>,
    /// Every name by which an override could have found something, for each [`Overridden`].
    override_names: [HashSet<String>; 2],
    notes: Diagnostics,
}

impl Plan {
    pub fn new(avatar: &Avatar) -> Result<Self> {
        let Avatar { barcode, content_hash, settings, asset, .. } = avatar;
        let scene = &asset.scene;
        let (slots, keys, node_slots, materials, override_names, notes) = Default::default();
        let mut planner = Planner {
            scene,
            settings,
            space: Space::of(scene),
            slots,
            keys,
            node_slots,
            assets: 1,
            materials,
            override_names,
            notes,
        };
        planner.add_slot("", asset.input.file.stem(), None);
        planner.assets = planner.add_slot(":assets", "Assets", Some(ROOT));
        planner.mark_root(avatar);
        let head_hide = planner.add_nodes();
        let weights = Animator::new(scene, Motion::default(), 0)?.pose().shape_weights;
        let renderers = Vec::from_iter(
            (0..scene.nodes.len())
                .filter_map(|node| Some((node, planner.add_renderer(node, &weights[node], &asset.files)?))),
        );
        head_hide.into_iter().for_each(|slot| planner.hide_head(slot, &renderers));
        planner.add_springs();
        let creator_arguments = planner.add_body();
        planner.note_the_rest();
        let notes = planner.notes.iter().map(|own| own.clone().in_file(&asset.input)).collect();
        Ok(Self {
            barcode: barcode.clone(),
            content_hash: content_hash.clone(),
            settings: settings.clone(),
            slots: planner.slots,
            creator_arguments,
            notes,
        })
    }
}

impl Planner<'_> {
    /// A key that is taken gets a number.
    fn add_slot(&mut self, key: &str, name: &str, parent: Option<usize>) -> usize {
        let mut keys = (1..).map(|copy| if copy == 1 { key.to_owned() } else { format!("{key}~{copy}") });
        let key = keys.find(|own| !self.keys.contains_key(own)).unwrap_or_default();
        self.keys.insert(key.clone(), self.slots.len());
        let (position, rotation, scale) = ([0.0; 3], Quat::IDENTITY.into(), [1.0; 3]);
        self.slots.push(Slot {
            key,
            name: name.to_owned(),
            parent,
            position,
            rotation,
            scale,
            is_active: true,
            components: Vec::new(),
            upload: None,
        });
        self.slots.len() - 1
    }

    /// Gives its handle.
    fn add_component(&mut self, slot: usize, component: Component) -> String {
        let slot = &mut self.slots[slot];
        slot.components.push(component);
        format!("{}#{}", slot.handle(), slot.components.len() - 1)
    }

    /// Gives its provider's handle. Equal assets share a slot, whose key is a hash of them.
    fn add_asset(&mut self, name: &str, provider: Component, upload: Upload, hash: u64) -> String {
        let key = asset_key(&json!([provider, hash]));
        if !self.keys.contains_key(&key) {
            let slot = self.add_slot(&key, name, Some(self.assets));
            self.slots[slot].upload = Some(upload);
            self.add_component(slot, provider);
        }
        format!("#{key}#0")
    }

    fn note(&mut self, applies: bool, loss: impl Into<String>, remedy: &str) {
        self.notes.extend(applies.then(|| Diagnostic::note(Code::PipelineLoss, loss, remedy)));
    }

    /// The hash starts empty, and a push fills it in last.
    fn mark_root(&mut self, Avatar { barcode, pallet_version, .. }: &Avatar) {
        self.add_component(ROOT, Component::new("DynamicVariableSpace", [("SpaceName", member::text(VARIABLE_SPACE))]));
        for (name, value) in [
            ("barcode", barcode.as_str()),
            ("palletVersion", pallet_version),
            ("contentHash", ""),
            ("exporter", EXPORTER),
        ] {
            let members =
                [("VariableName", member::text(&format!("{VARIABLE_SPACE}/{name}"))), ("Value", member::text(value))];
            self.add_component(ROOT, Component::new("DynamicValueVariable<string>", members));
        }
    }

    /// Gives the head hide's slot, if there is one.
    fn add_nodes(&mut self) -> Option<usize> {
        let (scene, model, mut head_hide) = (self.scene, self.add_slot(":model", "Model", Some(ROOT)), None);
        self.slots[model].rotation = self.space.remaining_turn.into();
        for (index, (node, path)) in scene.nodes.iter().zip(scene.paths()).enumerate() {
            let mut parent = node.parent.map_or(model, |own| self.node_slots[own]);
            if self.settings.hide_head && scene.bone(crate::scene::Bone::Head) == Some(index) {
                parent = *head_hide.insert(self.add_slot(":headHide", "Head Hide", Some(parent)));
            }
            let (position, rotation, scale) = self.space.transform(node.transform);
            let (slot, is_worn) =
                (self.add_slot(&path, &node.name, Some(parent)), node.role.as_ref().is_none_or(|own| own == "default"));
            let own = &mut self.slots[slot];
            (own.position, own.rotation, own.scale, own.is_active) =
                (position.into(), rotation.into(), scale.into(), is_worn);
            self.node_slots.push(slot);
            self.note(
                !is_worn,
                format!("`{}` is worn only in another role, so it is inactive", node.name),
                "make its slot active to wear it",
            );
            let (translation, rotation, scale) = node.transform.parts();
            let shears = !Transform::Parts { translation, rotation, scale }
                .matrix()
                .abs_diff_eq(node.transform.matrix(), 1e-3 * scale.abs().max_element());
            self.note(
                shears,
                format!("`{}` shears, which a slot cannot", node.name),
                "apply its transform in the model",
            );
        }
        head_hide
    }

    /// Gives its handle.
    fn add_renderer(&mut self, node: usize, weights: &[f32], files: &[crate::source::File]) -> Option<String> {
        let (scene, name) = (self.scene, &self.scene.nodes[node].name);
        let mesh = scene.nodes[node].mesh.as_ref()?;
        let raw = RawMesh::new(scene, node, self.space);
        RawMesh::losses(mesh)
            .for_each(|loss| self.note(true, format!("mesh `{name}`: {loss}"), "check it in Resonite"));
        let raw = raw?;
        let materials = Vec::from_iter(raw.parts().map(|part| reference(self.material(part, files))));
        let bones = Vec::from_iter(raw.bones().map(|own| reference(self.slots[self.node_slots[own]].handle())));
        let is_skinned = !bones.is_empty() || !weights.is_empty();
        let hash = raw.hash();
        let provider = self.add_asset(name, Component::new("StaticMesh", []), Upload::Mesh(raw), hash);
        let shared = [
            mark(),
            ("Enabled", member::switch(!mesh.is_disabled)),
            ("Mesh", reference(provider)),
            ("Materials", list(materials)),
            ("ShadowCastMode", member::choice(if mesh.casts_no_shadow { "Off" } else { "On" })),
        ];
        let of_skin = [("Bones", list(bones)), ("BlendShapeWeights", list(weights.iter().copied().map(member::float)))];
        let members = shared.into_iter().chain(of_skin.into_iter().filter(|_| is_skinned));
        Some(self.add_component(
            self.node_slots[node],
            Component::new(if is_skinned { "SkinnedMeshRenderer" } else { "MeshRenderer" }, members),
        ))
    }

    /// `renderers` has each one's node and handle.
    fn hide_head(&mut self, slot: usize, renderers: &[(usize, String)]) {
        let in_head = self.scene.subtrees(self.scene.bone(crate::scene::Bone::Head));
        let skins = renderers
            .iter()
            .filter_map(|(node, handle)| Some((self.scene.nodes[*node].mesh.as_ref()?.skin.as_ref()?, handle)));
        let touched = skins
            .filter(|(skin, _)| skin.joints.iter().any(|&joint| in_head[joint]))
            .map(|(_, handle)| reference(handle.as_str()));
        let members = [
            ("Context", member::choice("UserView")),
            ("ScaleOverride", member::typed("float3?", member::axes(Vec3::ZERO.as_ref()))),
            ("SkinnedMeshRenderers", list(touched)),
        ];
        self.add_component(slot, Component::new("RenderTransformOverride", members));
    }

    fn override_of(&mut self, kind: Overridden, names: &[&str]) -> Override {
        self.override_names[kind as usize].extend(names.iter().map(|own| (*own).to_owned()));
        Override::merged([&self.settings.materials, &self.settings.springs][kind as usize], names)
    }

    fn note_the_rest(&mut self) {
        let (scene, settings) = (self.scene, self.settings);
        self.note(
            !scene.constraints.is_empty(),
            "node constraints are not pushed",
            "rebuild them in Resonite if they matter",
        );
        self.note(!scene.clips.is_empty(), "animation clips are not pushed", "Resonite moves the avatar by IK");
        let has_faces = scene.expressions.iter().any(|own| own.layer() == crate::scene::Layer::Mood && !own.is_empty());
        self.note(has_faces, "named expressions are not pushed", "drive their blend shapes in Resonite");
        let has_gear = scene.nodes.iter().any(|own| own.light.is_some() || own.camera.is_some());
        self.note(has_gear, "lights and cameras are not pushed", "add them in Resonite");
        let lists = [
            ("material", &settings.materials[..]),
            ("spring chain", if settings.spring_bones { &settings.springs } else { &[] }),
        ];
        for ((kind, overrides), names) in lists.into_iter().zip(&self.override_names) {
            let names = Vec::from_iter(std::collections::BTreeSet::from_iter(names.iter().map(String::as_str)));
            let warn = |own: &Override| {
                let message = format!("an override names the {kind} `{}`, which this avatar lacks", own.name);
                Diagnostic::warning(Code::BadTarget, message, crate::diagnostic::suggest(&own.name, &names))
            };
            self.notes.extend(overrides.iter().filter(|own| !own.goes_by(&names)).map(warn));
        }
    }
}
