//! An asset's spring chains as the components that tune them.

use crate::author::spring_components;
use crate::diagnostic::{Diagnostics, Place};
use crate::source::{File, Json, Step};
use crate::stage::Asset;

pub struct SpringGroup {
    pub name: String,
    /// Indices into the scene's chains.
    pub chains: Vec<usize>,
    /// Its component and the file for it: where the open pallet wrote it, or else the open definition, where a copy
    /// replaces the model's chain or the dependency's. If there can be none, why.
    pub component: Result<(File, Step), String>,
}

impl SpringGroup {
    pub fn all(Asset { scene, input, files, .. }: &Asset) -> Vec<Self> {
        let own_root = input.file.source().disk_path();
        let mut parsed: Option<Json> = None;
        let mut written = |place: &Place| {
            let is_it = |file: &&File| file.to_string() == place.file.name && file.source().disk_path() == own_root;
            let file = files.iter().find(is_it)?;
            parsed = parsed.take().filter(|own| own.place.file.name == place.file.name);
            parsed = parsed.take().or_else(|| Json::parse(place.file.contents.as_bytes(), &place.file.name).ok());
            let component =
                parsed.as_ref()?.get("components")?.items().iter().find(|own| own.place.offset == place.offset)?;
            Some((file.clone(), Step::Existing(component.read(&mut Diagnostics::default()).ok()?)))
        };
        let mut groups: Vec<Self> = Vec::new();
        for (index, (chain, copy)) in scene.springs.iter().zip(spring_components(scene)).enumerate() {
            let component = chain
                .place
                .as_ref()
                .and_then(&mut written)
                .map_or_else(|| copy.map(|own| (input.file.clone(), Step::Item(own))), Ok);
            if let Some(same) = groups.iter_mut().find(|own| component.is_ok() && own.component == component) {
                same.chains.push(index);
                continue;
            }
            let first = chain.joints.first().map(|joint| scene.nodes[joint.node].name.as_str());
            let target =
                component.as_ref().ok().and_then(|(_, own)| own.item()?["target"].as_str()?.rsplit('/').next());
            groups.push(Self { name: target.or(first).unwrap_or_default().to_owned(), chains: vec![index], component });
        }
        // Tuning a chain moves it to the end of the scene's list.
        groups.sort_by_key(|group| {
            group.chains.iter().flat_map(|&own| &scene.springs[own].joints).map(|joint| joint.node).min()
        });
        groups
    }

    /// The way to one of its component's keys.
    pub fn path(component: &Step, key: &str) -> Vec<Step> {
        vec![Step::Key("components".to_owned()), component.clone(), Step::Key(key.to_owned())]
    }
}
