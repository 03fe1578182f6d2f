//! Gives a pallet a material of its own in place of a dependency's.

use serde_json::json;

use super::json::tidy;
use super::slug;
use super::targets::Targets;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pallet::Pallet;
use crate::scene::{Material, Shared};
use crate::source::{Edit, File, Step};
use crate::stage::Asset;

pub struct Adoption {
    /// A free one, from the pallet's root.
    pub path: String,
    /// A material that inherits everything.
    pub text: String,
    /// The patches that put it on the asset.
    pub edits: Vec<Edit>,
}

/// `file` defines `material`.
pub fn adopt_material(asset: &Asset, material: &Shared<Material>, file: &File) -> Result<Adoption> {
    let (scene, own) = (&asset.scene, &asset.input.file);
    let stem = slug(file.stem(), "material");
    let mut paths = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}-{copy}") });
    let path = paths
        .find_map(|name| Some(format!("materials/{name}.dh-mat")).filter(|path| own.source().find(path).is_none()));
    let (path, targets) = (path.unwrap_or_default(), Targets::new(scene));
    let refusal =
        |cause: String| Diagnostic::error(Code::BadTarget, cause, "open the object that has the mesh").in_file(own);
    let mut edits = Vec::new();
    for (node, mesh) in scene.meshes() {
        for slot in (0..mesh.parts.len()).filter(|&slot| mesh.parts[slot].material == *material) {
            let target = targets.of(node).map_err(refusal)?;
            let patch = json!({ "$type": "dh.set-material", "target": target, "slot": slot, "path": path });
            edits.push(Edit {
                path: vec![Step::Key("patches".to_owned()), Step::Item(patch.clone())],
                value: Some(patch),
            });
        }
    }
    if edits.is_empty() {
        return Err(refusal(format!("only the objects that this map places use `{}`", material.name)));
    }
    let parent = format!("{}:{}", Pallet::open(file.source().clone())?.id(), file.path());
    Ok(Adoption { path, text: tidy(&json!({ "name": material.name, "inherits": parent })), edits })
}
