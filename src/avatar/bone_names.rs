//! Finds the standard bones by the names that Mixamo, Unreal, Rigify, VRoid, Blender, Biped and MMD give them.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::bone_places::Places;
use crate::scene::{Bone, PerBone, Scene, Side};

/// Words that say nothing of which bone it is.
const FILLER: [&str; 16] = [
    "mixamorig",
    "def",
    "j",
    "bip",
    "c",
    "cc",
    "base",
    "armature",
    "b",
    "bone",
    "joint",
    "jnt",
    "adj",
    "f",
    "bind",
    "m",
];

/// The words for each bone, the surest first. Within a limb they are tried from the end inwards, since what `leg` or
/// `shoulder` means depends on what else is there.
const LIMBS: [(Bone, &[&str]); 9] = [
    (Bone::LeftToes, &["toes", "toe", "ball", "つま先"]),
    (Bone::LeftFoot, &["foot", "ankle", "足首"]),
    (Bone::LeftLowerLeg, &["lowerleg", "leglower", "calf", "shin", "knee", "ひざ", "leg"]),
    (Bone::LeftUpperLeg, &["upperleg", "legupper", "upleg", "thigh", "足", "leg", "hip"]),
    (Bone::LeftHand, &["hand", "wrist", "手首"]),
    (Bone::LeftLowerArm, &["lowerarm", "armlower", "forearm", "elbow", "ひじ"]),
    (Bone::LeftUpperArm, &["upperarm", "armupper", "uparm", "arm", "腕", "shldr", "shoulder"]),
    (Bone::LeftShoulder, &["shoulder", "clavicle", "collar", "肩"]),
    (Bone::LeftEye, &["eye", "faceeye", "eyeball", "目"]),
];
const FINGERS: [&[&str]; 5] = [
    &["thumb", "親指"],
    &["index", "人指"],
    &["middle", "mid", "中指"],
    &["ring", "薬指"],
    &["little", "pinky", "小指"],
];

/// A node that could be a bone, with its name reduced to a side and one word: `mixamorig:LeftUpLeg` is a left `upleg`.
struct Candidate {
    node: usize,
    side: Option<Side>,
    word: String,
}

/// The bones of the scene's humanoid, if it has one that stands upright and has every essential bone.
pub fn guess_bones(scene: &Scene) -> Option<PerBone<usize>> {
    let skins = scene.meshes().filter_map(|(_, mesh)| mesh.skin.as_ref());
    let joints: HashSet<usize> = skins.flat_map(|skin| skin.joints.iter().copied()).collect();
    let candidates = candidates(scene, &joints);
    let named = |side: Option<Side>, words: &[&str], bones: &PerBone<usize>| {
        let is_free = |node: usize| bones.iter().all(|(_, taken)| taken != node);
        words.iter().find_map(|word| {
            let mut alike = candidates.iter().filter(|own| own.side == side && own.word == *word);
            alike.find(|own| is_free(own.node)).map(|own| own.node)
        })
    };
    let mut bones = PerBone::default();
    for side in Side::BOTH {
        for (bone, words) in LIMBS {
            bones[bone.on(side)] = named(Some(side), words, &bones);
        }
    }
    // Rigify numbers its spine from the hips to the head.
    let spine: Vec<_> = candidates.iter().filter(|own| own.word == "spine").map(|own| own.node).collect();
    bones[Bone::Head] = named(None, &["head", "頭"], &bones).or(spine.get(4..).and_then(<[_]>::last).copied());
    bones[Bone::Neck] = named(None, &["neck", "首"], &bones);
    bones[Bone::Jaw] = named(None, &["jaw", "jawroot"], &bones);

    let places = Places::new(scene, &joints);
    places.fill_limbs_and_head(&mut bones)?;
    let hips = ["hips", "hip", "pelvis", "腰"].into_iter().filter_map(|word| named(None, &[word], &bones));
    let hips: Vec<_> = hips.collect();
    places.fill_trunk(&mut bones, &hips, spine.first().copied())?;

    for side in Side::BOTH {
        for (finger, words) in Bone::fingers(side).into_iter().zip(FINGERS) {
            let hand = places.at(bones[Bone::LeftHand.on(side)]?);
            let reach = 1.5 * hand.distance(places.at(bones[Bone::LeftLowerArm.on(side)]?));
            let own = candidates.iter().filter(|own| own.side == Some(side) && is_finger(&own.word, words));
            let own = own.map(|own| own.node).filter(|&node| places.at(node).distance(hand) < reach);
            finger.into_iter().zip(own).for_each(|(bone, node)| bones[bone] = Some(node));
        }
    }
    let at = |bone| bones[bone].map(|node| places.at(node));
    let feet = at(Bone::LeftFoot)?.midpoint(at(Bone::RightFoot)?);
    // A fox has all these bones too, but its spine lies across its legs.
    let is_upright = Vec3::angle_between(at(Bone::Head)? - at(Bone::Hips)?, at(Bone::Hips)? - feet) < 1.0;
    let distinct: HashSet<_> = bones.iter().map(|(_, node)| node).collect();
    let is_whole = bones.missing(Bone::is_essential).is_empty() && distinct.len() == bones.iter().count();
    (is_upright && is_whole).then_some(bones)
}

fn is_finger(word: &str, names: &[&str]) -> bool {
    let rest = ["hand", "finger", "proximal", "intermediate", "distal"]
        .iter()
        .fold(word.to_owned(), |word, part| word.replace(part, ""));
    // Only a thumb's first bone in the palm moves as a finger's does.
    names.contains(&if rest == "thumbmetacarpal" { "thumb" } else { rest.as_str() })
}

/// Joints come first, and otherwise they are in the scene's order, which has parents before their children.
fn candidates(scene: &Scene, joints: &HashSet<usize>) -> Vec<Candidate> {
    // Rigify's other bones are controls, which move nothing once they have left Blender.
    let has_deformers = joints.iter().filter(|&&joint| scene.nodes[joint].name.starts_with("DEF-")).count() >= 15;
    let mut nodes: Vec<_> = (0..scene.nodes.len()).collect();
    nodes.retain(|&index| {
        let node = &scene.nodes[index];
        let is_skinned = node.mesh.as_ref().is_some_and(|mesh| mesh.skin.is_some());
        !node.is_follower && !is_skinned && (!has_deformers || node.name.starts_with("DEF-"))
    });
    nodes.sort_by_key(|node| !joints.contains(node));
    let names: Vec<_> = nodes.iter().map(|&node| words(&scene.nodes[node].name)).collect();

    // A word that most bones have is the name of the character or of the rig.
    let voters = if joints.is_empty() { names.len() } else { joints.len() };
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for words in names.iter().take(voters) {
        words.iter().collect::<HashSet<_>>().into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    }
    let candidate = |(&node, words): (&usize, &Vec<String>)| {
        let mut candidate = Candidate { node, side: None, word: String::new() };
        for word in words.iter().map(String::as_str) {
            match word {
                "l" | "left" | "左" => candidate.side = Some(Side::Left),
                "r" | "right" | "右" => candidate.side = Some(Side::Right),
                _ if FILLER.contains(&word) || counts.get(word).is_some_and(|count| 4 * count > 3 * voters) => {}
                _ => candidate.word += word,
            }
        }
        candidate
    };
    nodes.iter().zip(&names).map(candidate).collect()
}

/// A name's words in lower case, without its namespace or its numbers.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (letters[index.saturating_sub(1)], letters.get(index + 1));
        let starts_word = letter.is_uppercase() && (before.is_lowercase() || after.is_some_and(|c| c.is_lowercase()));
        if starts_word || ['左', '右'].contains(&before) {
            spaced.push(' ');
        }
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
    }
    // `leftupperarm` has no capitals to be split at.
    let spaced = spaced.replace("left", " left ").replace("right", " right ");
    spaced.split_whitespace().map(str::to_owned).collect()
}
