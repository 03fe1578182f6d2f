//! Every fault of an input, and what each Unity pipeline will lose, with no GPU.

use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity};
use crate::import::decode_image;
use crate::pallet::{Cache, Kind, Pallet};
use crate::profile::{Profile, losses};
use crate::scene::{Image, Scene, Shared};
use crate::shot::Shot;
use crate::stage::{Asset, Contents, Input, Posed};

/// Errors first, then warnings, then notes. `checked` is called after each input.
pub fn check(contents: &Contents, checked: impl Fn()) -> Diagnostics {
    let mut found = Diagnostics::default();
    found.extend(contents.faults.iter().cloned());
    for (pallet, workspace) in &contents.pallets {
        found.extend(workspace.diagnostics.iter().chain(pallet.diagnostics.iter()).cloned());
        found.extend(pallet.dependency_faults(workspace));
        found.extend(stray_overrides(pallet));
    }
    let (mut cache, mut decoded) = (Cache::default(), HashSet::new());
    for input in &contents.inputs {
        let mut diagnostics = Diagnostics::default();
        match input.read(&mut cache, true, &mut diagnostics) {
            Ok(model) => check_asset(&Asset::new(input, model, diagnostics), &mut decoded, &mut found),
            Err(error) => found.extend(diagnostics.iter().cloned().chain([soften_rig(input, error)])),
        }
        checked();
    }
    let mut list = found.to_vec();
    list.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    list.into_iter().collect()
}

/// A rig changes no picture of a stored pose, so that it is not read is no fault.
fn soften_rig(input: &Input, error: Diagnostic) -> Diagnostic {
    let is_unread_rig = input.kind() == Some(Kind::Rig) && error.code == Code::Unsupported;
    Diagnostic { severity: if is_unread_rig { Severity::Note } else { error.severity }, ..error }
}

fn check_asset(asset: &Asset, decoded: &mut HashSet<Shared<Image>>, found: &mut Diagnostics) {
    let Asset { scene, input, .. } = asset;
    found.extend(asset.diagnostics.iter().cloned());
    let images: Vec<_> = scene.images().filter(|image| decoded.insert((*image).clone())).collect();
    found.extend(images.par_iter().filter_map(|image| decode_image(image).err()).collect::<Vec<_>>());
    // An embedded image keeps its whole model in memory.
    let in_use: HashSet<_> = scene.images().collect();
    decoded.retain(|image| in_use.contains(image) || !image.is_embedded());

    match Posed::new(scene, &Shot::default()) {
        Ok(posed) => found.extend(posed.diagnostics.into_iter().map(|fault| fault.in_file(input))),
        Err(error) => found.push(error.in_file(input)),
    }
    let is_white = |color: &Vec4| color.abs_diff_eq(Vec4::ONE, 0.005);
    let mut is_colored = HashMap::new();
    for part in scene.parts() {
        *is_colored.entry(&part.material).or_default() |= !part.geometry.colors.iter().all(is_white);
    }
    for material in scene.materials() {
        found.extend(Profile::ALL.into_iter().filter_map(|profile| profile.substitution(material)));
        found.extend(losses(material, is_colored[material]).into_iter().map(|note| note.in_file(input)));
    }
    found.extend(shape_losses(scene).map(|note| note.in_file(input)));
}

fn shape_losses(scene: &Scene) -> impl Iterator<Item = Diagnostic> {
    scene.nodes.iter().filter_map(|node| {
        let mesh = node.mesh.as_ref()?;
        let mut deltas = mesh
            .parts
            .iter()
            .filter(|part| !part.geometry.normals.is_empty())
            .flat_map(|part| part.geometry.morph_targets.iter().flatten());
        deltas.find(|delta| delta.position != Vec3::ZERO || delta.normal != Vec3::ZERO)?;
        let message =
            format!("mesh `{}`: Built-in, URP and HDRP hosts recompute the normals of its blend shapes", node.name);
        Some(Diagnostic::note(
            Code::PipelineLoss,
            message,
            "expect the shading of edited normals to shift as a shape is applied",
        ))
    })
}

/// Unity overrides that no definition has the path of, and that therefore do nothing.
fn stray_overrides(pallet: &Pallet) -> Vec<Diagnostic> {
    let files = pallet.files().unwrap_or_default();
    let bare = |path: &str| path.rsplit_once('.').map_or(path, |(bare, _)| bare).to_lowercase();
    let materials: HashSet<_> =
        files.iter().filter(|file| file.has_extension("dh-mat")).map(|file| bare(file.path())).collect();
    let stray = files.iter().filter(|file| file.has_extension("jsonc")).filter_map(|file| {
        let wanted =
            bare(file.path()).strip_prefix("platforms/unity/").filter(|path| !materials.contains(*path))?.to_owned();
        let mut known: Vec<_> = materials.iter().collect();
        known.sort();
        let message = format!("this override does nothing: there is no material `{wanted}.dh-mat`");
        Some(Diagnostic::warning(Code::MissingFile, message, crate::diagnostic::suggest(&wanted, known)).in_file(file))
    });
    stray.collect()
}
