//! The shape of each definition file. Every spelling of the format is here and nowhere else, and the JSON Schemas are
//! made from these types, so their doc comments are what authors read in their editors.
//!
//! A comment that starts with ◆ marks a name as palletview's own, for a feature whose DigitalHeaven spelling is
//! unpublished. `check` finds those names by the mark.

#![allow(dead_code, reason = "descriptive keys are declared so that they are checked and draw no warning")]

mod avatar;
mod map;
mod material;
mod object;
mod values;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::avatar::*;
pub use self::map::*;
pub use self::material::*;
pub use self::object::*;
pub use self::values::*;
use crate::source::Located;

/// `dir/file.ext` from the root of the pallet that wrote it, or `pallet.id:dir/file.ext`.
pub type Reference = Located<String>;

pub const INHERITS: &str = "inherits";
/// The lists that a child adds to, where it replaces any other.
pub const APPENDED: [&str; 3] = ["patches", "components", ENTITIES];

/// A pallet's manifest, `pallet.dh`.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Manifest {
    /// Reverse DNS, such as `com.example.fox`.
    pub id: Located<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    /// Such as `1.4.0`.
    pub version: Option<Located<String>>,
    pub author: Option<String>,
    /// The id of each pallet that this one refers to, and a range of versions such as `^1.4.0`.
    #[serde(default)]
    pub dependencies: BTreeMap<String, Located<String>>,
}

/// A workspace's settings, `dh-config.jsonc`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// More folders to look for pallets in.
    pub additional_pallet_paths: Vec<String>,
    /// Another folder whose `Source` and `Pallets` are searched.
    pub workspace_root: Option<String>,
    /// Another folder of pallets.
    pub pallets_directory: Option<String>,
    /// Overrides for everything in the workspace, by platform.
    pub platforms: BTreeMap<String, Unread>,
    pub build_directory: Option<Unread>,
    pub cache_directory: Option<Unread>,
    pub watch_debounce_ms: Option<Unread>,
    pub blender_path: Option<Unread>,
}
