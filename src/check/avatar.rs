//! What is wrong with an avatar's rig, face and springs, though its stored pose draws whole.

use std::collections::{BTreeSet, HashSet};

use crate::avatar::{Skeleton, eyelid_mesh, face_report};
use crate::diagnostic::{Code, Diagnostic, Severity, suggest};
use crate::scene::{BLINK, Bone, Rig, Scene, find_expression};
use crate::stage::Asset;

pub fn check(Asset { scene, input, .. }: &Asset) -> Vec<Diagnostic> {
    let is_definition = input.file.has_extension("dh-avatar");
    let mut found = idle_colliders(scene);
    found.extend(lone_corrections(scene));
    match &scene.rig {
        Some(rig) if is_definition || !rig.is_guessed() => {
            let place = |fault: Diagnostic| rig.place.iter().fold(fault, Diagnostic::at);
            found.extend(rig_faults(scene, rig, input.home.is_some()).into_iter().map(place));
            found.extend(face_faults(scene, is_definition));
        }
        None if is_definition && !scene.nodes.is_empty() => found.push(Diagnostic::note(
            Code::NotHumanoid,
            "this avatar has no rig, and no bones with a humanoid's names or places",
            "if it is a humanoid, name its bones in a .dh-rig and set that with dh.set-rig",
        )),
        _ => {}
    }
    found.extend(face_report(scene).map(|line| Diagnostic::note(Code::Face, line, "a .dh-rig can name others")));
    found
}

fn rig_faults(scene: &Scene, rig: &Rig, is_in_pallet: bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let (lacked, can_move) = (rig.bones.missing(Bone::is_required), Skeleton::of(scene).is_some());
    if !lacked.is_empty() {
        let message = format!("the rig lacks {}, so DigitalHeaven would refuse it as a humanoid", lacked.join(", "));
        let fault = Diagnostic::error(Code::Rig, message, "map each of the 17 required bones to a node");
        let is_authors_fault = rig.place.is_some() && !(rig.is_vrm && can_move);
        found
            .push(Diagnostic { severity: if is_authors_fault { Severity::Error } else { Severity::Warning }, ..fault });
    } else if !can_move {
        let message = "the rig's bones do not span a body: some are in one place, or are scaled to nothing";
        found.push(Diagnostic::error(Code::Rig, message, "check which node each bone names"));
    }
    if rig.place.is_none() && is_in_pallet {
        let message = "no rig is set: palletview has found the bones itself, and DigitalHeaven will not";
        found.push(Diagnostic::note(Code::Rig, message, "set a .dh-rig with dh.set-rig; `import` writes one"));
    }
    for (bone, node) in rig.bones.iter() {
        let name = &scene.nodes[node].name;
        let above = rig.bones.above(bone).filter(|&above| !scene.lineage(node).any(|own| own == above));
        if let Some(above) = above.map(|above| &scene.nodes[above].name) {
            let message =
                format!("{} is `{name}`, which does not hang under `{above}` as Unity needs it to", bone.name());
            found.push(Diagnostic::warning(Code::Rig, message, "check which node it names, or re-parent that node"));
        }
        if scene.meshes().any(|(other, _)| other != node && scene.nodes[other].name == *name) {
            let message = format!("a mesh has the name of the bone `{name}`, which can make Unity's rig Generic");
            found.push(Diagnostic::warning(Code::Rig, message, "rename the mesh"));
        }
    }
    found
}

fn face_faults(scene: &Scene, is_definition: bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let blink = find_expression(&scene.expressions, BLINK).map(|index| &scene.expressions[index]);
    if blink.is_none_or(|blink| blink.is_empty()) && scene.shape_names().next().is_some() {
        let remedy = format!("name one under `eyelids.blink` in its rig; {}", suggest(BLINK, scene.shape_names()));
        found.push(Diagnostic::warning(Code::Face, "it has no shape to blink with", remedy));
    }
    if is_definition && scene.rest_expression.is_none() && scene.expressions.iter().any(|own| own.place.is_some()) {
        let message = "it has expressions and no rest face, so it returns to its authored weights";
        found.push(Diagnostic::note(Code::Face, message, "name one with `restExpression`"));
    }
    let moved: HashSet<_> = scene.expressions.iter().flat_map(|own| &own.shapes).map(|bind| &bind.name).collect();
    let lids = blink.iter().flat_map(|blink| &blink.shapes).filter(|bind| bind.mesh.is_none());
    let (lids, lid_mesh) = (lids.map(|bind| &bind.name).collect::<HashSet<_>>(), eyelid_mesh(scene));
    for (node, mesh) in scene.meshes() {
        let name = &scene.nodes[node].name;
        for shape in mesh.shapes.iter().filter(|shape| shape.weight != 0.0) {
            let outcome = match (moved.contains(&shape.name), shape.is_set) {
                (true, _) => "an expression that moves it takes that away",
                (false, false) => "that may be a pose left in the model",
                (false, true) => continue,
            };
            let message = format!("the shape `{}` of `{name}` rests at {}: {outcome}", shape.name, shape.weight);
            let remedy = "rest it at 0, or put it in the rest face; set a body shape with dh.renderer";
            found.push(Diagnostic::warning(Code::Face, message, remedy));
        }
        if Some(node) != lid_mesh && mesh.shapes.iter().any(|shape| lids.contains(&shape.name)) {
            let message = format!("`{name}` blinks here, but Built-in, URP and HDRP hosts move only the eyelid mesh");
            found.push(Diagnostic::note(Code::PipelineLoss, message, "join it to that mesh"));
        }
    }
    found
}

fn lone_corrections(scene: &Scene) -> Vec<Diagnostic> {
    let names: BTreeSet<_> = scene.shape_names().map(String::as_str).collect();
    let lone = names.iter().filter_map(|name| name.strip_suffix("_mid")).filter(|whole| !names.contains(whole));
    let warn = |whole| {
        let message = format!("the shape `{whole}_mid` corrects `{whole}`, which no mesh has");
        Diagnostic::warning(Code::Face, message, "rename one of the two, or remove the correction")
    };
    lone.map(warn).collect()
}

fn idle_colliders(scene: &Scene) -> Vec<Diagnostic> {
    let listed: HashSet<_> = scene.springs.iter().flat_map(|chain| &chain.colliders).flatten().collect();
    let idle = scene.colliders.iter().filter(|own| !listed.contains(&own.name) && Bone::named(&own.name).is_none());
    let note = |name, place| {
        let message = format!("no chain lists the collider `{name}`, so it does nothing");
        Diagnostic::note(Code::IdleCollider, message, "add its name to a chain's `colliders`").at(place)
    };
    idle.filter_map(|collider| Some(note(&collider.name, collider.place.as_ref()?))).collect()
}
