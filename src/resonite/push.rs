//! The six steps of a push.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::batch::{Batch, Facts, Ids, Matching, tag_of};
use super::link::{Link, unexpected};
use super::member::full_type;
use super::plan::HASH_VARIABLE;
use super::world::{World, WorldComponent};
use super::{Avatar, Discovery, Plan};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};

const LINK_VERSION: [&str; 2] = ["0", "13"];
/// The content hash while an avatar that the creator has set up is being rewritten.
const UPDATING: &str = "updating";
/// Replies nest as deep as the world does, and parsing them recurses.
const STACK_BYTES: usize = 256 << 20;

pub struct PushOptions {
    /// With none, the session is discovered.
    pub port: Option<u16>,
    pub discovery: Discovery,
    /// Which of several pushes of the avatar to update.
    pub slot: Option<String>,
    pub is_new: bool,
    pub rebuilds: bool,
    /// For any one reply.
    pub wait: Duration,
}

impl Default for PushOptions {
    fn default() -> Self {
        Self {
            port: None,
            discovery: Discovery::default(),
            slot: None,
            is_new: false,
            rebuilds: false,
            wait: Duration::from_secs(60),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    FindSession = 1,
    FindAvatar,
    Read,
    Convert,
    Write,
    Done,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titles = [
            "Find the session",
            "Find the avatar in the world",
            "Read the avatar",
            "Convert it",
            "Write into the world",
            "Done",
        ];
        write!(f, "[{}/{}] {}", *self as usize, titles.len(), titles[*self as usize - 1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
}

pub struct Pushed {
    pub outcome: Outcome,
    pub root_id: String,
    pub uploads: usize,
    /// What was lost, skipped or left in place.
    pub notes: Diagnostics,
}

impl fmt::Display for Pushed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (root, uploads) = (crate::diagnostic::Printable(&self.root_id), self.uploads);
        match self.outcome {
            Outcome::Created => write!(f, "pushed as slot {root}; assets uploaded: {uploads}"),
            Outcome::Updated => write!(f, "updated slot {root} in place; assets uploaded: {uploads}"),
            Outcome::Unchanged => write!(f, "slot {root} is up to date: nothing to do"),
        }
    }
}

type Report<'a> = &'a (dyn Fn(Step, Option<&str>) + Sync);

/// `report` is told of each step as it starts, and then of its details.
pub fn push(avatar: &Avatar, options: &PushOptions, is_canceled: &AtomicBool, report: Report<'_>) -> Result<Pushed> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || steps(avatar, options, is_canceled, report));
        let fault =
            || Diagnostic::error(Code::Unexpected, "the push could not be run to its end", "push again to complete it");
        thread.ok().and_then(|own| own.join().ok()).ok_or_else(fault)?
    })
}

fn steps(avatar: &Avatar, options: &PushOptions, is_canceled: &AtomicBool, report: Report<'_>) -> Result<Pushed> {
    report(Step::FindSession, None);
    let (mut link, mut ids) = connect(options, is_canceled, report)?;

    report(Step::FindAvatar, None);
    let everything = read_tree(&mut link, "Root", false)?;
    let root_id = find_root(&everything, avatar, options)?;
    let mut world = root_id.map_or(Ok(World::default()), |id| read_tree(&mut link, id, true))?;
    let variables = world.slots.first().into_iter().flat_map(|own| &own.components);
    let hash = variables
        .filter(|own| own.text("VariableName") == Some(HASH_VARIABLE))
        .find_map(|own| own.text("Value"))
        .unwrap_or_default();
    report(
        Step::FindAvatar,
        Some(&root_id.map_or("it will be a new object".to_owned(), |id| format!("slot {id} has the hash `{hash}`"))),
    );
    if let Some(id) = root_id.filter(|_| hash == avatar.content_hash && !options.rebuilds) {
        report(Step::Done, None);
        return Ok(Pushed {
            outcome: Outcome::Unchanged,
            root_id: id.to_owned(),
            uploads: 0,
            notes: Diagnostics::default(),
        });
    }
    let is_set_up = !hash.is_empty() || bears_creators_work(&world, avatar);

    report(Step::Read, None);
    report(Step::Read, Some(&format!("{} has the hash {}", avatar.barcode, avatar.content_hash)));
    report(Step::Convert, None);
    let plan = Plan::new(avatar)?;
    let mut notes = plan.notes.clone();
    report(Step::Convert, Some(&format!("{} slots", plan.slots.len())));

    report(Step::Write, None);
    let matching = Matching::new(&plan, &world, &HashSet::new());
    if let Some(bone) = matching.replaced_bone(&plan).filter(|_| is_set_up) {
        let message =
            format!("the bone {bone} has another path now, and the avatar in the world is set up on the old one");
        return Err(Diagnostic::error(Code::Refused, message, "push it with --new"));
    }
    let urls = upload(&mut link, &plan, &matching, &mut notes, report)?;
    let facts = Facts { landing: everything.landing(), urls: &urls, unfinished: if is_set_up { UPDATING } else { "" } };
    let mut batch = write(&mut link, &plan, &matching, &facts, &mut ids, &mut notes)?;
    let spoilt = misshapen(&mut link, &batch)?;
    if batch.resized.iter().any(|(id, list, _)| list == "BlendShapeWeights" && !spoilt.contains(id)) {
        let message = "a mesh's blend shapes have changed, and Resonite drives them by their places in the list";
        notes.push(Diagnostic::warning(
            Code::Unsupported,
            message,
            "check the visemes and the blink, or push with --new",
        ));
    }
    if !spoilt.is_empty() {
        let message = format!(
            "Resonite did not resize the lists of {} of the avatar's components, so they were made anew",
            spoilt.len()
        );
        notes.push(Diagnostic::warning(
            Code::Unsupported,
            message,
            "wire up again whatever drove them, such as visemes",
        ));
        world = read_tree(&mut link, batch.root_id(), true)?;
        batch = write(&mut link, &plan, &Matching::new(&plan, &world, &spoilt), &facts, &mut ids, &mut notes)?;
    }
    if !is_set_up {
        report(Step::Write, Some("running the avatar creator"));
        let (kind, arguments) = (full_type("AvatarCreator"), batch.resolved(&plan.creator_arguments));
        link.call(json!({ "$type": "callStaticSyncMethod", "targetType": kind, "methodName": "CreateBipedAvatar", "arguments": arguments }), None)?;
    }
    link.call(batch.set_hash(&plan.content_hash), None)?;
    report(Step::Done, None);
    let outcome = if root_id.is_some() { Outcome::Updated } else { Outcome::Created };
    Ok(Pushed { outcome, root_id: batch.root_id().to_owned(), uploads: urls.len(), notes })
}

fn connect<'a>(options: &PushOptions, is_canceled: &'a AtomicBool, report: Report<'_>) -> Result<(Link<'a>, Ids)> {
    let port = options.port.map_or_else(|| options.discovery.port(is_canceled), Ok)?;
    let mut link = Link::connect(port, options.wait, is_canceled)?;
    let session = link.call(json!({ "$type": "requestSessionData" }), None)?;
    let version = session["resoniteLinkVersion"].as_str().ok_or_else(|| unexpected("no ResoniteLink version"))?;
    if !version.split('.').take(2).eq(LINK_VERSION) {
        let message =
            format!("the session speaks ResoniteLink {version}, and palletview speaks {}", LINK_VERSION.join("."));
        return Err(Diagnostic::error(Code::VersionMismatch, message, "update whichever is older"));
    }
    report(Step::FindSession, Some(&format!("ResoniteLink {version} on port {port}")));
    link.wait = options.wait;
    // Ids outlive a connection.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    Ok((
        link,
        Ids { prefix: format!("dh{}_{now:x}_", session["uniqueSessionId"].as_str().unwrap_or_default()), count: 0 },
    ))
}

fn read_tree(link: &mut Link<'_>, id: &str, with_members: bool) -> Result<World> {
    World::of(
        &link.call(
            json!({ "$type": "getSlot", "slotId": id, "depth": -1, "includeComponentData": with_members }),
            None,
        )?,
    )
}

fn find_root<'a>(world: &'a World, avatar: &Avatar, options: &PushOptions) -> Result<Option<&'a str>> {
    let ids = Vec::from_iter(world.outermost(&tag_of(&avatar.barcode, "")).into_iter().map(|own| own.id.as_str()));
    match (&options.slot, &ids[..]) {
        _ if options.is_new => Ok(None),
        (Some(wanted), _) => ids.iter().find(|own| *own == wanted).map(|own| Some(*own)).ok_or_else(|| {
            let remedy =
                if ids.is_empty() { "leave --slot out".to_owned() } else { format!("give one of {}", ids.join(", ")) };
            Diagnostic::error(Code::AvatarNotFound, format!("slot {wanted} is no push of {}", avatar.barcode), remedy)
        }),
        (None, [] | [_]) => Ok(ids.first().copied()),
        (None, _) => {
            let message = format!("the world holds {} pushes of {}: {}", ids.len(), avatar.barcode, ids.join(", "));
            Err(Diagnostic::error(Code::SeveralMatches, message, "choose one with --slot, or give --new"))
        }
    }
}

/// For a push that was cut off between the avatar creator and the hash.
fn bears_creators_work(world: &World, avatar: &Avatar) -> bool {
    let is_its = |own: &WorldComponent| {
        ["AvatarRoot", "VRIK", "VRIKAvatar"].contains(&own.kind.rsplit('.').next().unwrap_or_default())
    };
    let (root_tag, ours) =
        (tag_of(&avatar.barcode, ""), || world.slots.iter().filter(|own| own.tag.starts_with("dh:")));
    ours().any(|own| own.components.iter().any(is_its))
        || ours().skip(1).any(|own| own.name == "CenteredRoot" && own.tag == root_tag)
}

/// Imports the assets that the world lacks. Gives their URLs, by the index of their slots.
fn upload(
    link: &mut Link<'_>,
    plan: &Plan,
    matching: &Matching<'_>,
    notes: &mut Diagnostics,
    report: Report<'_>,
) -> Result<HashMap<usize, String>> {
    let has_url = |index: usize| {
        matching.slots[index]
            .iter()
            .any(|own| own.components[0].and_then(|own| own.text("URL")).is_some_and(|url| !url.is_empty()))
    };
    let assets = plan.slots.iter().enumerate().filter_map(|(index, own)| Some((index, own.upload.as_ref()?)));
    let (missing, mut urls) = (Vec::from_iter(assets.filter(|(index, _)| !has_url(*index))), HashMap::new());
    for (index, upload) in &missing {
        report(
            Step::Write,
            Some(&format!("uploading {} of {}: {}", urls.len() + 1, missing.len(), plan.slots[*index].name)),
        );
        let (request, payload) = upload.encode(notes);
        let reply = link.call(request, Some(payload)).map_err(|error| error.about(&plan.slots[*index].name))?;
        urls.insert(*index, reply["assetURL"].as_str().ok_or_else(|| unexpected("no URL for an asset"))?.to_owned());
    }
    Ok(urls)
}

fn write(
    link: &mut Link<'_>,
    plan: &Plan,
    matching: &Matching<'_>,
    facts: &Facts<'_>,
    ids: &mut Ids,
    notes: &mut Diagnostics,
) -> Result<Batch> {
    let batch = Batch::new(plan, matching, facts, ids);
    let numbered = |(index, own): (usize, &super::batch::Operation)| {
        let mut request = own.request.clone();
        request["messageId"] = format!("{}op{index}", ids.prefix).into();
        request
    };
    let reply = link.call(json!({ "$type": "dataModelOperationBatch", "operations": Vec::from_iter(batch.operations.iter().enumerate().map(numbered)) }), None)?;
    let responses = reply["responses"].as_array().filter(|own| own.len() == batch.operations.len());
    for (operation, response) in
        batch.operations.iter().zip(responses.ok_or_else(|| unexpected("too few replies to a batch"))?)
    {
        match Link::refusal(response, &operation.subject) {
            Some(fault) if operation.is_optional => notes.push(Diagnostic {
                severity: Severity::Warning,
                remedy: "it is skipped; check the override".to_owned(),
                ..fault
            }),
            Some(fault) => return Err(fault),
            None => {}
        }
    }
    for slot in &matching.kept {
        let message = format!(
            "the avatar no longer has `{}`, but something of yours is on it or below it, so it is left in place",
            slot.name
        );
        notes.push(Diagnostic::warning(Code::BadTarget, message, "move that elsewhere, and push with --rebuild"));
    }
    Ok(batch)
}

/// The components whose lists did not come out as they were sent.
fn misshapen(link: &mut Link<'_>, batch: &Batch) -> Result<HashSet<String>> {
    let mut spoilt = HashSet::new();
    for (id, list, wanted) in &batch.resized {
        let reply = link.call(json!({ "$type": "getComponent", "componentId": id }), None)?;
        let elements = reply["data"]["members"][list]["elements"].as_array().into_iter().flatten();
        spoilt.extend((!elements.map(|own: &Value| &own["id"]).eq(wanted)).then(|| id.clone()));
    }
    Ok(spoilt)
}
