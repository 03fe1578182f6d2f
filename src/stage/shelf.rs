//! Loads assets to be drawn, keeping what the next one, or the next load of the same one, can use again.

use std::collections::HashMap;

use glam::Vec3;

use super::asset::FilteredSky;
use super::{Asset, Input};
use crate::avatar::ShapePolicy;
use crate::diagnostic::{Diagnostics, Result};
use crate::import::Tangents;
use crate::pallet::Cache;
use crate::scene::{Shared, Sky};
use crate::source::{Edit, File};

#[derive(Default)]
pub struct Shelf {
    cache: Cache,
    tangents: Tangents,
    /// The last map's sky and ambient light, and what they became.
    sky: Option<(Option<Sky>, Option<Vec3>, FilteredSky)>,
}

impl Shelf {
    pub fn load(&mut self, input: &Input, policy: ShapePolicy) -> Result<Shared<Asset>> {
        let mut diagnostics = Diagnostics::default();
        let model = input.read(&mut self.cache, false, &mut diagnostics)?;
        let mut asset = Asset::new(input, model, diagnostics).with_shapes(policy);
        // A plain model's geometry is never met again.
        let mut own = Tangents::default();
        if input.home.is_some() { &mut self.tangents } else { &mut own }.add_missing(&mut asset.scene);
        if let Some(map) = &asset.scene.map {
            self.sky.take_if(|(sky, ambient, _)| (&*sky, *ambient) != (&map.sky, map.ambient));
            asset.sky = self.sky.get_or_insert_with(|| (map.sky.clone(), map.ambient, asset.sky.clone())).2.clone();
        }
        Ok(Shared::new(asset))
    }

    /// Has the next load read these files again.
    pub fn forget(&mut self, is_changed: impl Fn(&File) -> bool) {
        self.sky.take_if(|(sky, ..)| matches!(sky, Some(Sky::Panorama(file)) if is_changed(file)));
        self.cache.forget(is_changed);
    }

    /// Has definitions read as if these edits had been saved.
    pub fn set_unsaved(&mut self, edits: HashMap<File, Vec<Edit>>) {
        self.cache.unsaved = edits;
    }
}
