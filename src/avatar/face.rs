//! Finds the shapes for blinks, gaze and visemes, and turns them into expressions.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::diagnostic::{Code, Diagnostic, suggest};
use crate::scene::{BLINK, Bone, Direction, Expression, Eyelids, Gaze, Layer, Scene, VOWELS, find_expression};

/// For each expression, the shapes that can make it, as [`simplified`] spells them; `+` joins those that work together.
/// They are VRChat's, ARKit's, VRoid's, MMD's and the VALID library's.
const USUAL_SHAPES: [(&str, &str); 12] = [
    (
        BLINK,
        "blink eyeblink eyeblinkleft+eyeblinkright eyeblinkl+eyeblinkr blinkleft+blinkright blinkl+blinkr eyesclosed eyesclose fcleyeclose eyeclose まばたき leyecloseh+reyecloseh",
    ),
    ("blinkLeft", "eyeblinkleft eyeblinkl blinkleft blinkl fcleyeclosel ウィンク２ leyecloseh"),
    ("blinkRight", "eyeblinkright eyeblinkr blinkright blinkr fcleyecloser ウィンク２右 reyecloseh"),
    ("lookUp", "lookup lookingup eyeslookup eyelookupleft+eyelookupright eyelookupl+eyelookupr"),
    ("lookDown", "lookdown lookingdown eyeslookdown eyelookdownleft+eyelookdownright eyelookdownl+eyelookdownr"),
    ("lookLeft", "lookleft eyelookoutleft+eyelookinright eyelookoutl+eyelookinr"),
    ("lookRight", "lookright eyelookinleft+eyelookoutright eyelookinl+eyelookoutr"),
    ("aa", "vaa visemeaa aa fclmtha あ a ah lipa moutha aeaah+taeaah jawopen mouthopen"),
    ("ih", "vih visemeih visemei ih fclmthi い i lipi mouthi tdih+ttdih"),
    ("ou", "vou visemeou visemeu ou fclmthu う u lipu mouthu uwuh+tuwuh mouthpucker"),
    ("ee", "ve vee visemee ee fclmthe え e lipe mouthe axeh+taxeh"),
    ("oh", "voh visemeoh visemeo oh fclmtho お o lipo moutho aoah+taoah mouthfunnel"),
];

/// In lower case, without punctuation or a prefix such as `vrc.` or `blendShape1.`.
fn simplified(name: &str) -> String {
    let own = name.split_once('.').map(|(_, own)| own).filter(|own| own.len() > 1).unwrap_or(name);
    own.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a Unity host could pick this shape to move a mouth with.
pub(super) fn is_mouth_shape(name: &str) -> bool {
    let name = simplified(name);
    let vowels = USUAL_SHAPES.iter().filter(|(expression, _)| VOWELS.contains(expression));
    let viseme = ["viseme", "v"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
    Expression::of_shapes(viseme, [], None).layer() == Layer::Mouth
        || vowels.flat_map(|(_, choices)| choices.split([' ', '+'])).any(|usual| usual == name)
}

/// Gives the scene an expression for each eyelid and viseme of its rig, and for each usual shape that nothing else has
/// spoken for. An expression that a definition wrote stays as it is, and a model's own gives way only to the rig.
pub(super) fn complete(scene: &mut Scene) {
    let mut found = Vec::new();
    if let Some(rig) = &scene.rig {
        let Eyelids { mesh, blink, look_up, look_down } = &rig.eyelids;
        let lids = [(BLINK, blink), (Direction::Up.expression(), look_up), (Direction::Down.expression(), look_down)];
        found.extend(lids.map(|(name, shapes)| Expression::of_shapes(name, shapes, *mesh)));
        found.extend(rig.visemes.iter().map(|(name, shape)| Expression::of_shapes(name, [shape], None)));
    }
    let mut by_simple_name: HashMap<String, BTreeSet<&String>> = HashMap::new();
    scene.shape_names().for_each(|name| _ = by_simple_name.entry(simplified(name)).or_default().insert(name));
    for (name, choices) in USUAL_SHAPES {
        let whole = |choice: &str| choice.split('+').map(|part| by_simple_name.get(part)).collect::<Option<Vec<_>>>();
        let shapes = choices.split(' ').find_map(whole).into_iter().flatten().flatten().copied();
        let mut usual = Expression::of_shapes(name, shapes, None);
        usual.is_guessed = true;
        found.push(usual);
    }
    for expression in found.into_iter().filter(|expression| !expression.is_empty()) {
        let same = find_expression(&scene.expressions, &expression.name);
        match same
            .filter(|&own| scene.expressions[own].layer() == expression.layer())
            .map(|own| &mut scene.expressions[own])
        {
            Some(own)
                if own.is_empty()
                    || own.place.is_none() && !expression.is_guessed && !own.has_shapes_of(&expression) =>
            {
                (own.shapes, own.is_guessed) = (expression.shapes, expression.is_guessed);
            }
            Some(_) => {}
            None => scene.expressions.push(expression),
        }
    }
    // ARKit's gaze shapes turn the eyeballs as well as the lids, which eye bones would then do a second time.
    if let (Some(mesh), Some(_)) = (eyelid_mesh(scene), scene.bone(Bone::LeftEye)) {
        let gazes = scene.expressions.iter_mut().filter(|own| own.is_guessed && own.layer() == Layer::Look);
        gazes.flat_map(|gaze| &mut gaze.shapes).for_each(|bind| bind.mesh = Some(mesh));
    }
}

/// The shapes that definitions name and the face lacks, and a rest face that is not there.
pub(super) fn faults(scene: &Scene) -> Vec<Diagnostic> {
    let (names, mut faults) = (scene.shape_names().collect::<HashSet<_>>(), Vec::new());
    for expression in &scene.expressions {
        let Some(place) = expression.place.as_ref().or(scene.rig.as_ref().and_then(|rig| rig.place.as_ref())) else {
            continue;
        };
        for bind in &expression.shapes {
            let lack = match bind.mesh.map(|mesh| &scene.nodes[mesh]) {
                Some(node) if node.mesh.as_ref().is_none_or(|mesh| !mesh.has_shape(&bind.name)) => {
                    format!("`{}` lacks", node.name)
                }
                None if !names.contains(&bind.name) => "no mesh has".to_owned(),
                _ => continue,
            };
            let message = format!("`{}` moves the shape `{}`, which {lack}", expression.name, bind.name);
            faults.push(Diagnostic::warning(Code::Face, message, near_shapes(scene, bind.mesh, &bind.name)).at(place));
        }
    }
    if let Some(rest) =
        scene.rest_expression.as_ref().filter(|rest| find_expression(&scene.expressions, &rest.value).is_none())
    {
        let remedy = suggest(&rest.value, scene.expressions.iter().map(|expression| &expression.name));
        faults.push(
            Diagnostic::error(Code::Face, format!("the rest face `{}` is no expression", rest.value), remedy)
                .at(&rest.place),
        );
    }
    faults
}

/// The names of the shapes that close the lids and that move them with the gaze.
fn lid_shapes(scene: &Scene) -> impl Iterator<Item = (&'static str, &String)> + Clone {
    [BLINK, Direction::Up.expression(), Direction::Down.expression()].into_iter().flat_map(|name| {
        let expression = find_expression(&scene.expressions, name).map(|index| &scene.expressions[index]);
        expression.into_iter().flat_map(|expression| &expression.shapes).map(move |bind| (name, &bind.name))
    })
}

/// The mesh that the rig names for its eyelids, else the one that has the most of their shapes, skinned if any is.
pub fn eyelid_mesh(scene: &Scene) -> Option<usize> {
    let ranked = scene.meshes().filter_map(|(node, mesh)| {
        let carried = lid_shapes(scene).filter(|(_, name)| mesh.has_shape(name)).count();
        let vertices: usize = mesh.parts.iter().map(|part| part.geometry.positions.len()).sum();
        (carried > 0).then_some(((mesh.skin.is_some(), carried, vertices), node))
    });
    scene.rig.as_ref().and_then(|rig| rig.eyelids.mesh).or_else(|| Some(ranked.max()?.1))
}

/// A remedy for a shape that is not on `mesh`, or with none on any.
fn near_shapes(scene: &Scene, mesh: Option<usize>, wanted: &str) -> String {
    let meshes = scene.meshes().filter(|(node, _)| mesh.is_none_or(|mesh| mesh == *node));
    suggest(wanted, meshes.flat_map(|(_, mesh)| &mesh.shapes).map(|shape| &shape.name).collect::<BTreeSet<_>>())
}

/// One line on an avatar's face: its eye bones or why they stay still, and its eyelid shapes with their mesh.
pub fn face_report(scene: &Scene) -> Option<String> {
    let rig = scene.rig.as_ref()?;
    let has = |name| find_expression(&scene.expressions, name).is_some_and(|own| !scene.expressions[own].is_empty());
    let bones = [Bone::LeftEye, Bone::RightEye].into_iter().filter_map(|eye| rig.bones[eye]);
    let bones: Vec<_> = bones.map(|node| format!("`{}`", scene.nodes[node].name)).collect();
    let turns_bones = !bones.is_empty() && !matches!(rig.gaze, Gaze::Ranges { turns_bones: false, .. });
    let eyes = match rig.bones[Bone::Head] {
        None => "the eyes stay still: the rig has no Head".to_owned(),
        _ if turns_bones => format!("the eyes turn on {}", bones.join(" and ")),
        _ if Direction::ALL.map(Direction::expression).into_iter().any(has) => "the eyes look by shapes".to_owned(),
        _ if rig.is_guessed() => "the eyes stay still: no bone or shape is named for them".to_owned(),
        _ => "the eyes stay still: the rig has no LeftEye or RightEye".to_owned(),
    };
    let mesh = eyelid_mesh(scene);
    let describe = |(role, name): (&str, &String)| {
        let is_there = mesh.and_then(|mesh| scene.nodes[mesh].mesh.as_ref()).is_some_and(|mesh| mesh.has_shape(name));
        let lack = if is_there { String::new() } else { format!(" (missing; {})", near_shapes(scene, mesh, name)) };
        format!("{role} `{name}`{lack}")
    };
    let shapes: Vec<_> = lid_shapes(scene).map(describe).collect();
    let lids = match mesh {
        _ if shapes.is_empty() && has(BLINK) => "it blinks by its materials".to_owned(),
        _ if shapes.is_empty() => "it has no eyelid shapes".to_owned(),
        Some(mesh) => format!("eyelids on `{}`: {}", scene.nodes[mesh].name, shapes.join(", ")),
        None => format!("eyelids on no mesh: {}", shapes.join(", ")),
    };
    Some(format!("{eyes}; {lids}"))
}
