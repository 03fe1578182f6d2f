//! What the window remembers. Its size and its panels' are egui's to keep.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::engine::Gizmo;

const KEY: &str = "settings";
const MOST_RECENT: usize = 12;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub(super) left_tab: LeftTab,
    pub(super) right_tab: RightTab,
    pub(super) hides_panels: bool,
    pub(super) gizmos: HashSet<Gizmo>,
    /// Each as INPUT, from the latest.
    pub(super) recent: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LeftTab {
    #[default]
    Assets,
    Scene,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RightTab {
    #[default]
    Material,
    Avatar,
    Light,
    Problems,
    Stats,
}

impl Settings {
    pub(super) fn load(storage: &dyn eframe::Storage) -> Self {
        storage.get_string(KEY).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    pub(super) fn save(&self, storage: &mut dyn eframe::Storage) {
        storage.set_string(KEY, serde_json::json!(self).to_string());
    }

    pub(super) fn remember(&mut self, input: String) {
        self.recent.retain(|own| *own != input);
        self.recent.insert(0, input);
        self.recent.truncate(MOST_RECENT);
    }
}
