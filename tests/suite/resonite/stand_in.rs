//! A stand-in for a Resonite session, on loopback. It keeps a real tree of slots and holds clients to the protocol.

use std::collections::{HashMap, HashSet};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tungstenite::Message;

pub struct StandIn {
    pub port: u16,
    world: Arc<Mutex<World>>,
}

#[derive(Default)]
pub struct World {
    /// As ResoniteLink spells them, without `children`.
    pub slots: Vec<Value>,
    /// Each request and its payload. Its URL is `local://` and its index.
    pub imports: Vec<(Value, Vec<u8>)>,
    /// The `$type` of each message.
    pub log: Vec<String>,
    pub creator_calls: usize,
    pub version: Option<&'static str>,
    /// The connection drops at the message with this index in `log`: before it is carried out, or after.
    pub cut: Option<(usize, bool)>,
    /// Any operation whose text has this in it.
    pub refuses: Option<&'static str>,
    pub is_mute: bool,
    used_ids: HashSet<String>,
}

type Answer = Result<Value, String>;

impl StandIn {
    pub fn start() -> Self {
        let (listener, mut world) = (TcpListener::bind("127.0.0.1:0").unwrap(), World::default());
        world.add_slot(&json!({ "id": "Root", "parent": { "targetId": null } })).unwrap();
        let user = world.add_plain("User", "Root", None);
        let turned = json!({ "x": 0, "y": 0.5f32.sqrt(), "z": 0, "w": 0.5f32.sqrt() });
        world.update_slot(&json!({ "id": user, "position": { "value": { "x": 1, "y": 0, "z": 2 } }, "rotation": { "value": turned } })).unwrap();
        world.add_component(&user, &json!({ "componentType": "FrooxEngine.UserRoot", "members": {} })).unwrap();
        let own = Self { port: listener.local_addr().unwrap().port(), world: Arc::new(Mutex::new(world)) };
        let world = own.world.clone();
        std::thread::spawn(move || listener.incoming().for_each(|stream| _ = serve(stream.unwrap(), &world)));
        own
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }
}

fn serve(stream: TcpStream, world: &Mutex<World>) -> Option<()> {
    let mut socket = tungstenite::accept(stream).ok()?;
    loop {
        let request: Value = serde_json::from_str(socket.read().ok()?.to_text().ok()?).ok()?;
        let kind = request["$type"].as_str()?;
        let payload = if kind.starts_with("import") {
            socket.read().ok().filter(Message::is_binary)?.into_data().to_vec()
        } else {
            Vec::new()
        };
        let mut world = world.lock().unwrap();
        let at = world.log.len();
        world.log.push(kind.to_owned());
        (world.cut != Some((at, false))).then_some(())?;
        let reply = world.reply(&request, payload);
        (world.cut != Some((at, true))).then_some(())?;
        socket.send(Message::text(r#"{"$type":"response","sourceMessageId":"unasked","success":false}"#)).ok()?;
        if !world.is_mute {
            socket.send(Message::text(reply.to_string())).ok()?;
        }
    }
}

/// Every value under `key`, however deep.
pub fn all_of<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let inner =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|own| own.values()));
    value.get(key).into_iter().chain(inner.flat_map(|own| all_of(own, key))).collect()
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| fault.to_owned())
}

pub fn payload_length(request: &Value) -> usize {
    let count = |value: &Value| value.as_u64().unwrap_or(u64::from(*value == true)) as usize;
    let list = |key: &str| request[key].as_array().into_iter().flatten();
    let flagged =
        3 * count(&request["hasNormals"]) + 4 * count(&request["hasTangents"]) + 4 * count(&request["hasColors"]);
    let shapes: usize = list("blendshapes")
        .map(|own| 3 + 3 * count(&own["hasNormalDeltas"]) + 3 * count(&own["hasTangentDeltas"]))
        .sum();
    let per_vertex = 3
        + flagged
        + list("uvChannelDimensions").map(count).sum::<usize>()
        + 2 * count(&request["boneWeightCount"])
        + shapes;
    let indices: usize = list("submeshes").map(|own| 3 * count(&own["triangleCount"])).sum();
    4 * (count(&request["vertexCount"]) * per_vertex + indices + count(&request["width"]) * count(&request["height"]))
}

impl World {
    fn reply(&mut self, request: &Value, payload: Vec<u8>) -> Value {
        let (mut reply, fault) = self
            .carry_out(request, payload)
            .map_or_else(|fault| (json!({ "$type": "response" }), Some(fault)), |own| (own, None));
        (reply["sourceMessageId"], reply["success"], reply["errorInfo"]) =
            (request["messageId"].clone(), fault.is_none().into(), fault.into());
        reply
    }

    fn carry_out(&mut self, request: &Value, payload: Vec<u8>) -> Answer {
        let (kind, data, id) = (request["$type"].as_str().unwrap(), &request["data"], |key: &str| {
            request[key].as_str().unwrap_or_default()
        });
        if kind == "dataModelOperationBatch" {
            return Ok(
                json!({ "responses": Vec::from_iter(request["operations"].as_array().unwrap().iter().map(|own| self.reply(own, Vec::new()))) }),
            );
        }
        require(self.refuses.is_none_or(|own| !request.to_string().contains(own)), "the stand-in says no")?;
        let targets = Vec::from_iter(
            ["targetId", "targetID"].iter().flat_map(|key| all_of(request, key)).filter(|own| !own.is_null()),
        );
        let known = HashSet::<_>::from_iter(
            self.slots.iter().filter(|_| !targets.is_empty()).flat_map(|own| all_of(own, "id")),
        );
        require(targets.iter().all(|own| known.contains(own)), "a reference leads nowhere")?;
        match kind {
            "requestSessionData" => {
                return Ok(
                    json!({ "resoniteLinkVersion": self.version.unwrap_or("0.13.1.0"), "uniqueSessionId": "4" }),
                );
            }
            "importMeshRawData" | "importTexture2DRawData" => {
                require(payload.len() == payload_length(request), "the payload has the wrong length")?;
                self.imports.push((request.clone(), payload));
                return Ok(json!({ "assetURL": format!("local://{}", self.imports.len() - 1) }));
            }
            "getSlot" => {
                return Ok(json!({ "data": self.tree(id("slotId"), request["includeComponentData"] == true)? }));
            }
            "getComponent" => return Ok(json!({ "data": self.component(id("componentId"))? })),
            "addSlot" => _ = self.add_slot(data)?,
            "updateSlot" => self.update_slot(data)?,
            "removeSlot" => {
                let gone = self.tree(id("slotId"), false)?;
                self.slots.retain(|own| !all_of(&gone, "id").contains(&&own["id"]));
            }
            "addComponent" => self.add_component(id("containerSlotId"), data)?,
            "updateComponent" => {
                let mut members = self.component(data["id"].as_str().unwrap())?["members"].clone();
                data["members"]
                    .as_object()
                    .unwrap()
                    .iter()
                    .try_for_each(|(name, own)| self.write(&mut members[name], own))?;
                self.component(data["id"].as_str().unwrap())?["members"] = members;
            }
            "removeComponent" => {
                self.component(id("componentId"))?;
                self.slots.iter_mut().for_each(|own| {
                    own["components"].as_array_mut().unwrap().retain(|own| own["id"] != id("componentId"))
                });
            }
            "callStaticSyncMethod" => self.create_avatar(&request["arguments"])?,
            _ => return Err("an unknown message".to_owned()),
        }
        let drives = self
            .slots
            .iter()
            .filter(|_| !all_of(data, "_rotDrive").is_empty())
            .flat_map(|own| all_of(own, "_rotDrive"));
        let drives = Vec::from_iter(drives.map(|own| &own["targetId"]));
        require(HashSet::<_>::from_iter(&drives).len() == drives.len(), "a field has two drives").map(|()| json!({}))
    }

    fn claim(&mut self, wanted: &Value) -> Answer {
        let id = wanted.as_str().map_or_else(|| format!("Reso_{}", self.used_ids.len()), str::to_owned);
        require(self.used_ids.insert(id.clone()), "an id is in use").map(|()| id.into())
    }

    /// A member keeps its first id. A list is edited and never replaced: an element that is new to it goes first.
    fn write(&mut self, member: &mut Value, new: &Value) -> Result<(), String> {
        let is_new = member["id"].is_null();
        require(
            is_new || new["id"].is_null() || new["id"] == member["id"],
            "One of the dictionaries already contains one of the elements",
        )?;
        if is_new {
            member["id"] = self.claim(&new["id"])?;
        }
        for (key, value) in new.as_object().unwrap() {
            match value {
                Value::Array(elements) if key == "elements" => {
                    let mut list = member[key].as_array().cloned().unwrap_or_default();
                    for element in elements {
                        require(element["id"].is_string(), "an element has no id")?;
                        let at = list.iter().position(|own| own["id"] == element["id"]).unwrap_or_else(|| {
                            let at = if is_new { list.len() } else { 0 };
                            list.insert(at, Value::Null);
                            at
                        });
                        self.write(&mut list[at], element)?;
                    }
                    member[key] = list.into();
                }
                Value::Object(inner) if key == "members" || key == "elements" => {
                    inner.iter().try_for_each(|(name, own)| self.write(&mut member[key][name], own))?
                }
                _ => member[key] = value.clone(),
            }
        }
        Ok(())
    }

    fn slot_mut(&mut self, id: &str) -> Result<&mut Value, String> {
        self.slots.iter_mut().find(|own| own["id"] == id).ok_or(format!("there is no slot {id}"))
    }

    pub fn component(&mut self, id: &str) -> Result<&mut Value, String> {
        let mut all = self.slots.iter_mut().flat_map(|own| own["components"].as_array_mut().unwrap());
        all.find(|own| own["id"] == id).ok_or(format!("there is no component {id}"))
    }

    fn add_slot(&mut self, data: &Value) -> Result<String, String> {
        let id = self.claim(&data["id"])?;
        let (zero, one) = (json!({ "x": 0, "y": 0, "z": 0 }), json!({ "x": 1, "y": 1, "z": 1 }));
        let mut slot = json!({ "id": id, "components": [] });
        let usual = [("position", zero), ("rotation", json!({ "x": 0, "y": 0, "z": 0, "w": 1 })), ("scale", one)];
        for (field, value) in
            usual.into_iter().chain(["parent", "name", "tag", "isActive"].map(|own| (own, Value::Null)))
        {
            self.write(&mut slot[field], data.get(field).unwrap_or(&json!({ "value": value })))?;
        }
        self.slots.push(slot);
        Ok(id.as_str().unwrap().to_owned())
    }

    pub fn add_plain(&mut self, name: &str, parent: &str, tag: Option<&Value>) -> String {
        self.add_slot(&json!({ "name": { "value": name }, "parent": { "targetId": parent }, "tag": { "value": tag } }))
            .unwrap()
    }

    pub fn update_slot(&mut self, data: &Value) -> Result<(), String> {
        let mut slot = self.slot_mut(data["id"].as_str().unwrap())?.clone();
        data.as_object()
            .unwrap()
            .iter()
            .filter(|(field, _)| *field != "id")
            .try_for_each(|(field, own)| self.write(&mut slot[field], own))?;
        *self.slot_mut(data["id"].as_str().unwrap())? = slot;
        Ok(())
    }

    pub fn add_component(&mut self, slot: &str, data: &Value) -> Result<(), String> {
        let mut component =
            json!({ "id": self.claim(&data["id"])?, "componentType": data["componentType"], "members": {} });
        data["members"]
            .as_object()
            .unwrap()
            .iter()
            .try_for_each(|(name, own)| self.write(&mut component["members"][name], own))?;
        self.slot_mut(slot)?["components"].as_array_mut().unwrap().push(component);
        Ok(())
    }

    fn tree(&self, id: &str, with_members: bool) -> Answer {
        let mut slot = self.slots.iter().find(|own| own["id"] == id).ok_or(format!("there is no slot {id}"))?.clone();
        slot["components"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .filter(|_| !with_members)
            .for_each(|own| own["members"] = Value::Null);
        let children = self
            .slots
            .iter()
            .filter(|own| own["parent"]["targetId"] == id)
            .map(|own| self.tree(own["id"].as_str().unwrap(), with_members));
        slot["children"] = Some(children.collect::<Result<Vec<_>, _>>()?).filter(|own| !own.is_empty()).into();
        Ok(slot)
    }

    /// The model goes under a `CenteredRoot` and each eye under a pivot, and the head gets an override of its own.
    fn create_avatar(&mut self, arguments: &Value) -> Result<(), String> {
        require(
            arguments.as_object().unwrap().len() == 11 && all_of(arguments, "targetId").is_empty(),
            "Method threw an exception",
        )?;
        self.creator_calls += 1;
        let rig = self.component(arguments["biped"]["targetID"].as_str().unwrap())?.clone();
        let root = self.slots.iter().find(|own| own["components"].as_array().unwrap().contains(&rig)).unwrap();
        let model = self
            .slots
            .iter()
            .find(|own| own["parent"]["targetId"] == root["id"] && own["name"]["value"] == "Model")
            .unwrap()["id"]
            .clone();
        let bone = |name: &str| rig["members"]["Bones"]["elements"][name]["targetId"].clone();
        for (id, name) in [(model, "CenteredRoot"), (bone("LeftEye"), "Eye Pivot"), (bone("RightEye"), "Eye Pivot")] {
            let Some(id) = id.as_str() else { continue };
            let moved = self.slot_mut(id)?.clone();
            let parent = self.slot_mut(moved["parent"]["targetId"].as_str().unwrap())?.clone();
            let between = self.add_plain(name, parent["id"].as_str().unwrap(), Some(&parent["tag"]["value"]));
            self.update_slot(&json!({ "id": between, "position": { "value": moved["position"]["value"] } }))?;
            self.update_slot(&json!({ "id": id, "parent": { "targetId": between }, "position": { "value": { "x": 0, "y": 0, "z": 0 } } }))?;
        }
        let members = json!({ "Context": { "$type": "enum", "value": "Mirror" } });
        self.add_component(
            bone("Head").as_str().unwrap(),
            &json!({ "componentType": "FrooxEngine.RenderTransformOverride", "members": members }),
        )
    }

    /// As saving and loading the world does.
    pub fn remint(&mut self) {
        fn rename(value: &mut Value, new: &HashMap<Value, Value>) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|own| rename(own, new)),
                Value::Object(members) => members.values_mut().for_each(|own| rename(own, new)),
                own => *own = new.get(own).unwrap_or(own).clone(),
            }
        }
        let old =
            Vec::from_iter(self.slots.iter().flat_map(|own| all_of(own, "id")).filter(|own| *own != "Root").cloned());
        let new = old.into_iter().map(|own| (own, self.claim(&Value::Null).unwrap())).collect();
        self.slots.iter_mut().for_each(|own| rename(own, &new));
    }

    /// The first with this name.
    #[track_caller]
    pub fn slot(&self, name: &str) -> Value {
        self.slots
            .iter()
            .find(|own| own["name"]["value"] == name)
            .unwrap_or_else(|| panic!("there is no slot `{name}`"))
            .clone()
    }

    /// The members of each component of a type.
    pub fn members(&self, kind: &str) -> Vec<Value> {
        let all = self.slots.iter().flat_map(|own| own["components"].as_array().unwrap());
        all.filter(|own| own["componentType"].as_str().unwrap().ends_with(&format!(".{kind}")))
            .map(|own| own["members"].clone())
            .collect()
    }

    pub fn hash(&self) -> Option<String> {
        let mut variables = self.members("DynamicValueVariable<string>").into_iter();
        Some(
            variables.find(|own| own["VariableName"]["value"] == "DigitalHeaven/contentHash")?["Value"]["value"]
                .as_str()?
                .to_owned(),
        )
    }
}
