//! An avatar that has been read and found fit to push, and the hash of all that decides what is pushed.

use std::collections::BTreeSet;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::settings::{Forced, Settings};
use crate::avatar::ShapePolicy;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::pallet::{Workspace, split_barcode};
use crate::scene::{Bone, Shared};
use crate::source::Source;
use crate::stage::{Asset, Input, OpenOptions, Shelf};

pub const EXPORTER: &str = concat!("palletview ", env!("CARGO_PKG_VERSION"), " ", env!("RESONITE_BRIDGE_HASH"));
/// What Resonite's avatar creator needs.
const NEEDED: [Bone; 5] = [Bone::Head, Bone::LeftHand, Bone::RightHand, Bone::LeftUpperArm, Bone::RightUpperArm];

pub struct Avatar {
    pub barcode: String,
    /// 16 hex digits.
    pub content_hash: String,
    /// What is wrong with its files and its settings.
    pub diagnostics: Diagnostics,
    pub(super) pallet_version: String,
    pub(super) asset: Shared<Asset>,
    pub(super) settings: Settings,
}

impl Avatar {
    pub fn read(input: &Input, forced: Forced) -> Result<Self> {
        let unreadable = |error| Diagnostic { code: Code::AvatarUnreadable, ..error };
        let asset = Shelf::default().load(input, ShapePolicy::All).map_err(unreadable)?;
        let (scene, mut diagnostics) = (&asset.scene, asset.diagnostics.clone());
        let is_lacking = scene.rig.is_none() || scene.meshes().next().is_none();
        if let Some(cause) = diagnostics.iter().find(|own| is_lacking && own.severity == Severity::Error) {
            return Err(unreadable(cause.clone()));
        }
        let refusal =
            |code, message: String| Diagnostic::error(code, message, "name its bones in a .dh-rig").in_file(input);
        let rig = scene.rig.as_ref().filter(|_| scene.map.is_none());
        let rig = rig.ok_or_else(|| refusal(Code::NotHumanoid, "this has no humanoid rig".to_owned()))?;
        let missing = rig.bones.missing(|bone| NEEDED.contains(&bone));
        if !missing.is_empty() {
            return Err(refusal(Code::MissingBones, format!("Resonite's avatar creator needs {}", missing.join(", "))));
        }

        let (barcode, settings) = (barcode_of(input), Settings::of(input, forced, &mut diagnostics));
        let pallet_version = input.home.as_ref().and_then(|(own, _)| own.version()).unwrap_or_default().to_owned();
        // By content and the path within a pallet, so that it is the same on every machine.
        let files = BTreeSet::from_iter(
            asset.files.iter().map(|file| (file.path(), file.read().ok().map(|own| xxh3_64(&own)))),
        );
        let all = serde_json::json!([barcode, pallet_version, EXPORTER, settings, files]);
        let content_hash = format!("{:016x}", xxh3_64(all.to_string().as_bytes()));
        Ok(Self { barcode, content_hash, diagnostics, pallet_version, asset, settings })
    }
}

/// A model that is in no pallet goes by a hash of its folder, since many are called `avatar.vrm`.
fn barcode_of(Input { file, home }: &Input) -> String {
    let folder = || xxh3_64(file.disk_path().unwrap_or_default().with_file_name("").as_os_str().as_encoded_bytes());
    match home {
        Some((pallet, _)) => format!("{}:{}", pallet.id(), file.path()),
        None => format!("local.{:08x}:{}", folder() as u32, file.name()),
    }
}

fn workspace(options: &OpenOptions) -> Result<Workspace> {
    let missing = Diagnostic::error(Code::WorkspaceMissing, "there is no workspace here", "give --workspace DIR");
    match &options.workspace {
        Some(root) => Source::folder(root)
            .map(|_| Workspace::at(root))
            .map_err(|error| Diagnostic { code: missing.code, ..error }),
        None => Workspace::current().ok_or(missing),
    }
}

/// As [`Input::one`], with the codes of a push.
pub fn find_avatar(path: &Path, options: &OpenOptions) -> Result<Input> {
    Input::one(path, options).or_else(|error| {
        let text = path.to_string_lossy();
        if options.workspace.is_some() || split_barcode(&text).is_some() && !Input::is_demo(&text) {
            workspace(options)?;
        }
        let is_absent = matches!(error.code, Code::MissingFile | Code::MissingPallet | Code::Usage);
        Err(Diagnostic { code: if is_absent { Code::AvatarNotFound } else { Code::AvatarUnreadable }, ..error })
    })
}

/// An avatar and its barcode.
type Listed = (String, Input);

/// The workspace's `.dh-avatar`s by barcode, and why any of its pallets cannot be opened.
pub fn list_avatars(options: &OpenOptions) -> Result<(Vec<Listed>, Vec<Diagnostic>)> {
    let workspace = std::sync::Arc::new(workspace(options)?);
    let ((pallets, faults), mut avatars) = (workspace.pallets(), Vec::new());
    for pallet in pallets {
        let files = pallet.files()?.into_iter().filter(|file| file.has_extension("dh-avatar"));
        let inputs = files.map(|file| Input { file, home: Some((pallet.clone(), workspace.clone())) });
        avatars.extend(inputs.map(|input| (barcode_of(&input), input)));
    }
    Ok((avatars, faults))
}
