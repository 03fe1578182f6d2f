//! Every fault of an input, and what each Unity pipeline will lose, with no GPU.

mod avatar;
mod map;

use std::collections::{BTreeSet, HashSet};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, suggest};
use crate::import::decode_image;
use crate::pallet::{Cache, Pallet};
use crate::profile::{Profile, losses, water_loss};
use crate::scene::{Image, Material, Part, Scene, Shared};
use crate::shot::Shot;
use crate::stage::{Asset, Contents, Player};

/// Errors first, then warnings, then notes. `checked` is called after each input.
pub fn check(contents: &Contents, checked: impl Fn()) -> Diagnostics {
    let mut found = Diagnostics::default();
    found.extend(contents.faults.iter().cloned());
    for (pallet, workspace) in &contents.pallets {
        found.extend(workspace.diagnostics.iter().chain(pallet.diagnostics.iter()).cloned());
        found.extend(pallet.dependency_faults(workspace));
        found.extend(idle_files(pallet));
    }
    let (mut cache, mut decoded) = (Cache::default(), HashSet::new());
    for input in &contents.inputs {
        let mut diagnostics = Diagnostics::default();
        match input.read(&mut cache, true, &mut diagnostics) {
            Ok(model) => check_asset(&Shared::new(Asset::new(input, model, diagnostics)), &mut decoded, &mut found),
            Err(error) => found.extend(diagnostics.iter().cloned().chain([error])),
        }
        checked();
    }
    let (mut list, mut told) = (found.to_vec(), HashSet::new());
    // Each member of a cycle finds it, and all water loses the same.
    let is_told_once = |own: &Diagnostic| matches!(own.code, Code::Cycle | Code::WaterLoss);
    list.retain(|diagnostic| !is_told_once(diagnostic) || told.insert(diagnostic.message.clone()));
    list.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    list.into_iter().collect()
}

fn check_asset(asset: &Shared<Asset>, decoded: &mut HashSet<Shared<Image>>, found: &mut Diagnostics) {
    let Asset { scene, input, .. } = &**asset;
    found.extend(asset.diagnostics.iter().cloned());
    let images: Vec<_> = scene.images().filter(|image| decoded.insert((*image).clone())).collect();
    found.extend(images.par_iter().filter_map(|image| decode_image(image).err()).collect::<Vec<_>>());
    // An embedded image keeps its whole model in memory.
    let in_use: HashSet<_> = scene.images().collect();
    decoded.retain(|image| in_use.contains(image) || !image.is_embedded());

    let shot = Shot::default();
    match Player::new(asset.clone(), &shot)
        .and_then(|mut player| player.seek(&shot, 0.0).map(|posed| player.diagnostics(&posed)))
    {
        Ok(posing) => found.extend(posing.iter().cloned()),
        Err(error) => found.push(error.in_file(input)),
    }
    found.extend(review(asset));
}

/// What `check` says of an asset beyond the faults of loading and posing it.
pub fn review(asset: &Asset) -> Vec<Diagnostic> {
    let (Asset { scene, input, .. }, mut found) = (asset, Vec::new());
    let tinted = tinted_materials(scene.parts());
    for material in scene.materials() {
        found.extend(material_notes(material, tinted.contains(material)).map(|note| note.in_file(input)));
    }
    found.extend(
        shape_losses(scene).chain(avatar::check(asset)).chain(map::check(asset)).map(|note| note.in_file(input)),
    );
    found
}

/// The part of [`review`] that is about one material.
pub fn review_material(scene: &Scene, material: &Shared<Material>) -> Vec<Diagnostic> {
    material_notes(material, !tinted_materials(scene.parts().filter(|part| part.material == *material)).is_empty())
        .collect()
}

/// Those whose meshes have vertex colours.
fn tinted_materials<'a>(parts: impl Iterator<Item = &'a Part>) -> HashSet<&'a Shared<Material>> {
    let is_white = |color: &Vec4| color.abs_diff_eq(Vec4::ONE, 0.005);
    parts.filter(|part| !part.geometry.colors.iter().all(is_white)).map(|part| &part.material).collect()
}

fn material_notes(material: &Material, is_tinted: bool) -> impl Iterator<Item = Diagnostic> {
    let stand_ins = Profile::ALL.into_iter().filter_map(|profile| profile.substitution(material));
    stand_ins.chain(losses(material, is_tinted)).chain(water_loss(material))
}

fn shape_losses(scene: &Scene) -> impl Iterator<Item = Diagnostic> {
    scene.nodes.iter().filter_map(|node| {
        let mesh = node.mesh.as_ref()?;
        let mut deltas = mesh
            .parts
            .iter()
            .filter(|part| !part.geometry.normals.is_empty())
            .flat_map(|part| part.geometry.morph_targets.iter().flat_map(|target| &target.deltas));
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

/// Files that look meant for the pallet but that nothing will read: a misnamed definition, sidecar or override.
fn idle_files(pallet: &Pallet) -> Vec<Diagnostic> {
    const EXTENSIONS: [&str; 7] = ["dh-obj", "dh-avatar", "dh-mat", "dh-tex", "dh-tex-settings", "dh-rig", "dh-map"];
    let files = pallet.files().unwrap_or_default();
    let paths: BTreeSet<_> = files.iter().map(|file| file.path().to_lowercase()).collect();
    let materials: BTreeSet<_> = paths.iter().filter_map(|path| path.strip_suffix(".dh-mat")).collect();
    let fault = |path: &str| {
        let (bare, extension) = path.rsplit_once('.')?;
        match (bare.strip_prefix("platforms/unity/"), extension) {
            (Some(_), "json") => Some(("an override ends in `.jsonc`".to_owned(), "rename it".to_owned())),
            (Some(wanted), "jsonc") if !materials.contains(wanted) => {
                Some((format!("there is no material `{wanted}.dh-mat`"), suggest(wanted, &materials)))
            }
            (_, "dh-tex-settings") if !paths.contains(bare) => Some((
                format!("there is no image `{bare}`"),
                "name it after the whole of the image's name, as NAME.png.dh-tex-settings".to_owned(),
            )),
            _ if extension.starts_with("dh-") && !EXTENSIONS.contains(&extension) => {
                Some((format!("`.{extension}` is no kind of definition"), suggest(extension, EXTENSIONS)))
            }
            _ => None,
        }
    };
    let idle = files.iter().filter_map(|file| {
        let (cause, remedy) = fault(&file.path().to_lowercase())?;
        Some(Diagnostic::warning(Code::IdleFile, format!("this file does nothing: {cause}"), remedy).in_file(file))
    });
    idle.collect()
}
