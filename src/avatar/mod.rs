//! What is worked out about an avatar from its scene alone: its bones and face where no rig names them, the size of
//! its body, and regions of its meshes.

mod body;
mod bone_names;
mod bone_places;
mod face;
mod policy;
pub mod region;
mod skeleton;

use std::collections::HashSet;

pub use self::body::{FITTED_BONES, fit_colliders};
pub use self::bone_names::guess_bones;
pub use self::face::{eyelid_mesh, face_report};
pub use self::policy::ShapePolicy;
pub use self::skeleton::Skeleton;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, suggest};
use crate::scene::{Bone, Rig, Scene};

/// Finishes a scene whose whole tree is built: guesses what no rig has said, and checks the names that
/// only now can be found.
pub fn complete(scene: &mut Scene, diagnostics: &mut Diagnostics) {
    if scene.rig.is_none() {
        scene.rig = guess_bones(scene).map(|bones| Rig { bones, ..Rig::default() });
    }
    face::complete(scene);
    diagnostics.extend(face::faults(scene));

    let authored = scene.colliders.iter().map(|collider| collider.name.as_str());
    // An accessory may list its wearer's, so these names are good even with no body.
    let known: Vec<_> = authored.chain(FITTED_BONES.map(Bone::name)).collect();
    let is_known: HashSet<_> = known.iter().copied().collect();
    for (chain, place) in scene.springs.iter().filter_map(|chain| Some((chain, chain.place.as_ref()?))) {
        for name in chain.colliders.iter().flatten().filter(|name| !is_known.contains(name.as_str())) {
            let message = format!("there is no collider `{name}`");
            diagnostics.push(Diagnostic::error(Code::BadTarget, message, suggest(name, &known)).at(place));
        }
    }
}
