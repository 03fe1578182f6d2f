//! An avatar's rig, springs, expressions and licence as definitions.

use serde_json::{Map, Value, json};

use super::Draft;
use super::json::{number, vector, without_defaults};
use super::targets::Targets;
use crate::diagnostic::{Code, Diagnostic};
use crate::scene::{
    BLINK, Bone, Collider, ColliderShape, Expression, Layer, Override, Rig, Scene, SpringChain, SpringJoint, VOWELS,
    find_expression,
};

const LICENCE_FILE: &str = "LICENSE.txt";

impl Draft {
    /// Writes the rig, and gives the patch that sets it.
    pub(super) fn add_rig(&mut self, scene: &Scene, targets: &Targets<'_>, stem: &str) -> Option<Value> {
        let rig = scene.rig.as_ref()?;
        let (definition, armature) = self.unless_it_stays("the rig", rig_definition(scene, rig, targets))?;
        let path = self.add_json("", stem, "dh-rig", &definition);
        Some(without_defaults([
            ("$type", json!("dh.set-rig"), Value::Null),
            ("target", json!(armature), Value::Null),
            ("path", json!(path), Value::Null),
        ]))
    }

    /// Each replaces the model's own collider of that name, or its own chain on those bones.
    pub(super) fn springs(&mut self, scene: &Scene, targets: &Targets<'_>) -> Vec<Value> {
        let colliders = scene.colliders.iter().map(|own| ("a collider", collider(own, targets)));
        let chains = scene.springs.iter().map(|own| ("a spring", chain(scene, own, targets)));
        colliders.chain(chains).filter_map(|(subject, written)| self.unless_it_stays(subject, written)).collect()
    }

    pub(super) fn expressions(&mut self, scene: &Scene) -> Map<String, Value> {
        let own = scene.expressions.iter().filter(|own| !own.is_guessed && !own.shapes.is_empty());
        let write = |own: &Expression| {
            Some((
                own.name.clone(),
                self.unless_it_stays(format_args!("expression `{}`", own.name), expression(scene, own))?,
            ))
        };
        own.filter_map(write).collect()
    }

    /// Writes the model's terms beside it, and gives its authors.
    pub(super) fn pass_on_licence(&mut self, scene: &Scene, model: &str) -> String {
        let Some(licence) = scene.licences.first().filter(|licence| !licence.terms.is_empty()) else {
            return String::new();
        };
        let terms: String = licence.terms.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
        let text = format!(
            "This pallet is made from {model}, and is under that model's terms. As its VRM metadata states them:\n\n{terms}"
        );
        self.files.insert(LICENCE_FILE.to_owned(), text.into());
        let message = format!("the pallet is under this model's licence, whose terms are in {LICENCE_FILE}");
        self.diagnostics.push(Diagnostic::note(Code::Licence, message, "read them before you change or share it"));
        licence.authors.join(", ")
    }
}

/// The `.dh-rig`, and the armature if one node holds every bone.
fn rig_definition<'a>(scene: &Scene, rig: &Rig, targets: &'a Targets<'_>) -> Result<(Value, Option<&'a str>), String> {
    let bones = rig.bones.iter().map(|(bone, node)| Ok((bone.name().to_owned(), json!(targets.of(node)?))));
    let bones: Map<_, _> = bones.collect::<Result<_, String>>()?;
    let holds_all = |top: &usize| rig.bones.iter().all(|(_, node)| scene.lineage(node).any(|above| above == *top));
    let armature = rig.bones[Bone::Hips].and_then(|hips| scene.lineage(hips).last()).filter(holds_all);

    // A rig can say only that a shape is shown whole.
    let shapes = |name: &str| -> Vec<&str> {
        let found = find_expression(&scene.expressions, name).map(|index| &scene.expressions[index]);
        let whole =
            found.filter(|own| expression(scene, own).is_ok() && own.shapes.iter().all(|bind| bind.weight == 1.0));
        let mut names: Vec<_> = whole.iter().flat_map(|own| &own.shapes).map(|bind| bind.name.as_str()).collect();
        names.dedup();
        names
    };
    let lid = |name| (name, one_or_many(shapes(name).into_iter().map(Value::from).collect()), json!([]));
    let visemes = VOWELS.into_iter().filter_map(|vowel| Some((vowel, <[_; 1]>::try_from(shapes(vowel)).ok()?[0])));
    let view = rig.view_offset.map(|offset| vector(scene.world_from(rig.bones[Bone::Head]).transform_point3(offset)));
    let definition = without_defaults([
        ("bones", bones.into(), Value::Null),
        ("viewPosition", json!(view), Value::Null),
        ("visemes", visemes.collect(), json!({})),
        ("eyelids", without_defaults([BLINK, "lookUp", "lookDown"].map(lid)), json!({})),
    ]);
    Ok((definition, armature.map(|armature| targets.of(armature)).transpose()?))
}

fn expression(scene: &Scene, expression: &Expression) -> Result<Value, String> {
    let mut shapes = Map::new();
    for bind in &expression.shapes {
        // A definition's shape moves every mesh that has it, so the model's binds must do that too.
        for (node, _) in scene.meshes().filter(|(_, mesh)| mesh.has_shape(&bind.name)) {
            let alike =
                expression.shapes.iter().filter(|own| own.name == bind.name && own.mesh.is_none_or(|own| own == node));
            if alike.map(|own| own.weight).sum::<f32>() != bind.weight || !(0.0..=1.0).contains(&bind.weight) {
                return Err(format!("it does not move `{}` by one weight from 0 to 1 on every mesh", bind.name));
            }
        }
        shapes.insert(bind.name.clone(), number(bind.weight));
    }
    let blink = if expression.overrides[Layer::Blink as usize] == Override::None { "allow" } else { "suppress" };
    Ok(without_defaults([("shapes", shapes.into(), Value::Null), ("blink", json!(blink), json!("allow"))]))
}

fn collider(collider: &Collider, targets: &Targets<'_>) -> Result<Value, String> {
    let (shape, start, end, radius, inside) = match collider.shape {
        ColliderShape::Plane { point, normal } => ("plane", point, Some(point + normal), None, false),
        ColliderShape::Capsule { start, end, radius_m, keeps_inside } => {
            let end = Some(end).filter(|end| *end != start);
            (end.map_or("sphere", |_| "capsule"), start, end, Some(radius_m), keeps_inside)
        }
    };
    Ok(without_defaults([
        ("$type", json!("dh.springCollider"), Value::Null),
        ("name", json!(collider.name), Value::Null),
        ("target", json!(targets.of(collider.node)?), Value::Null),
        ("shape", json!(shape), Value::Null),
        ("start", vector(start), json!([0, 0, 0])),
        ("end", json!(end.map(vector)), Value::Null),
        ("radius", json!(radius.map(number)), Value::Null),
        ("inside", json!(inside), json!(false)),
    ]))
}

/// The component that replaces each of a scene's chains with one just like it, or why there can be none.
pub fn spring_components(scene: &Scene) -> Vec<Result<Value, String>> {
    let targets = Targets::new(scene);
    scene.springs.iter().map(|own| chain(scene, own, &targets)).collect()
}

fn chain(scene: &Scene, chain: &SpringChain, targets: &Targets<'_>) -> Result<Value, String> {
    if chain.joints.array_windows().any(|[joint, next]| scene.offset_below(joint.node, next.node) != Some(joint.tail)) {
        return Err("its joints do not follow each other".to_owned());
    }
    let joints: Vec<_> = chain.joints.iter().map(|joint| targets.of(joint.node)).collect::<Result<_, _>>()?;
    let each = |value: fn(&SpringJoint) -> Value| {
        let mut values: Vec<_> = chain.joints.iter().map(value).collect();
        // The last value stands for any deeper joints.
        while values.last_chunk().is_some_and(|[before, last]| before == last) {
            values.pop();
        }
        one_or_many(values)
    };
    Ok(without_defaults([
        ("$type", json!("dh.springBone"), Value::Null),
        ("target", json!(joints.first()), Value::Null),
        ("joints", json!(joints.get(1..)), Value::Null),
        ("endpointPosition", json!(chain.joints.last().map(|joint| vector(joint.tail))), Value::Null),
        ("stiffness", each(|joint| number(joint.stiffness)), Value::Null),
        ("damping", each(|joint| number(joint.damping + 0.0)), Value::Null),
        ("gravity", each(|joint| vector(joint.gravity)), json!([0, 0, 0])),
        ("radius", each(|joint| number(joint.radius_m)), Value::Null),
        ("maxAngle", each(|joint| number(joint.max_angle_rad.map_or(180.0, f32::to_degrees))), json!(180)),
        ("immobile", number(chain.immobile), json!(0)),
        ("center", json!(chain.center.map(|center| targets.of(center)).transpose()?), Value::Null),
        ("colliders", json!(chain.colliders), Value::Null),
    ]))
}

fn one_or_many(values: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(values).map_or_else(Value::from, |[one]| one)
}
