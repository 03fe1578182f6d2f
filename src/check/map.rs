//! What a Unity host leaves out of a map.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::scene::{EntityKind, Sky};
use crate::stage::Asset;

pub fn check(asset: &Asset) -> Vec<Diagnostic> {
    let Some(map) = &asset.scene.map else { return Vec::new() };
    let mut found = Vec::from_iter(matches!(map.sky, Some(Sky::Panorama(_))).then(|| asset.sky().1.clone()).flatten());
    if let Some(place) = &map.lightmaps {
        let message = "the map asks for lightmaps, which neither palletview nor Unity hosts apply";
        found.push(
            Diagnostic::note(Code::PipelineLoss, message, "light it with its lights and ambient alone").at(place),
        );
    }
    let instances = map.entities.iter().filter(|own| matches!(own.kind, EntityKind::Instance { .. }));
    let parented: Vec<_> = instances.filter_map(|own| Some((&own.name, own.parent.as_ref()?))).collect();
    if let Some((_, parent)) = parented.first() {
        let message =
            format!("Unity hosts skip an instance that has a parent: {}", listed(parented.iter().map(|own| own.0)));
        found.push(
            Diagnostic::note(Code::PipelineLoss, message, "place it in the world, with no `parent`").at(&parent.place),
        );
    }
    let meshes =
        map.objects.iter().flat_map(|object| object.meshes().map(|(node, mesh)| (&object.nodes[node].name, mesh)));
    let unbound: BTreeSet<_> = meshes
        .filter(|(_, mesh)| mesh.parts.iter().any(|part| part.material.origins.is_empty()))
        .map(|(name, _)| name)
        .collect();
    if !unbound.is_empty() {
        let message = format!(
            "Unity hosts give a placed object's unbound sub-mesh a plain default material: {}",
            listed(unbound.into_iter())
        );
        found.push(Diagnostic::note(Code::PipelineLoss, message, "give each slot a material with dh.set-material"));
    }
    found
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    const SHOWN: usize = 8;
    let more = names.len().checked_sub(SHOWN).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    names.take(SHOWN).map(|name| format!("`{name}`")).chain(more).collect::<Vec<_>>().join(", ")
}
