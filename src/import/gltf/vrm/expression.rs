//! A VRM's expressions.

use glam::{BVec2, Vec2, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::mtoon::{linear_0, uv_transform_0};
use super::{Index, Reader, typed};
use crate::scene::{Expression, MaterialBind, MaterialColor, MaterialTarget, Override, Scene, ShapeBind};

/// The presets of 0.x that 1.0 renamed.
const RENAMED: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// Each colour's name in 1.0, and its property in 0.x.
const COLORS: [(MaterialColor, &str, &str); 6] = [
    (MaterialColor::Base, "color", "_Color"),
    (MaterialColor::Emission, "emissionColor", "_EmissionColor"),
    (MaterialColor::Shade, "shadeColor", "_ShadeColor"),
    (MaterialColor::Matcap, "matcapColor", "_MatcapColor"),
    (MaterialColor::Rim, "rimColor", "_RimColor"),
    (MaterialColor::Outline, "outlineColor", "_OutlineColor"),
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Expression1 {
    morph_target_binds: Vec<MorphBind>,
    material_color_binds: Vec<ColorBind>,
    texture_transform_binds: Vec<TransformBind>,
    is_binary: bool,
    override_blink: String,
    override_look_at: String,
    override_mouth: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Expression0 {
    name: String,
    preset_name: String,
    is_binary: bool,
    binds: Vec<MorphBind>,
    material_values: Vec<MaterialValue>,
}

#[derive(Deserialize)]
struct MorphBind {
    /// A node in 1.0, and a mesh in 0.x.
    #[serde(alias = "mesh")]
    node: Index,
    index: Index,
    #[serde(default)]
    weight: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ColorBind {
    material: usize,
    #[serde(rename = "type")]
    kind: String,
    target_value: [f32; 4],
}

#[derive(Deserialize)]
struct TransformBind {
    material: usize,
    scale: Option<[f32; 2]>,
    #[serde(default)]
    offset: [f32; 2],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MaterialValue {
    material_name: String,
    property_name: String,
    target_value: [f32; 4],
}

impl Reader<'_> {
    pub(super) fn expressions_1(&mut self, vrm: &Value, material_names: &[String]) {
        let groups = ["preset", "custom"].map(|group| vrm["expressions"][group].as_object());
        for (name, json) in groups.into_iter().flatten().flatten() {
            let Some(json): Option<Expression1> = self.diagnostics.ok(typed(json, name)) else { continue };
            let colors = json.material_color_binds.iter().filter_map(|bind| {
                let (color, ..) = COLORS.into_iter().find(|(_, name, _)| *name == bind.kind)?;
                Some((bind.material, MaterialTarget::Color(color, bind.target_value.into())))
            });
            let uvs = json.texture_transform_binds.iter().map(|bind| {
                let (scale, offset) = (bind.scale.map_or(Vec2::ONE, Vec2::from), bind.offset.into());
                (bind.material, MaterialTarget::Uv { scale, offset })
            });
            let mut expression = Expression { name: name.clone(), is_binary: json.is_binary, ..Expression::default() };
            for (index, target) in colors.chain(uvs) {
                match material_names.get(index).cloned() {
                    Some(material) => expression.materials.push(MaterialBind { material, target }),
                    None => self.leave_out(format!("expression `{name}` is without material {index}: there is none")),
                }
            }
            for bind in &json.morph_target_binds {
                expression.shapes.extend(self.shape_bind(name, self.known_node(bind.node), bind.index, bind.weight));
            }
            let overrides = [&json.override_blink, &json.override_look_at, &json.override_mouth];
            expression.overrides = overrides.map(|kind| match kind.as_str() {
                "block" => Override::Block,
                "blend" => Override::Blend,
                _ => Override::None,
            });
            self.scene.expressions.push(expression);
        }
    }

    pub(super) fn expressions_0(&mut self, vrm: &Value) {
        let groups: Vec<Expression0> = self.part(&vrm["blendShapeMaster"], "blendShapeGroups").unwrap_or_default();
        for group in groups {
            let preset = group.preset_name.to_lowercase();
            let name = match RENAMED.into_iter().find(|(old, _)| *old == preset) {
                Some((_, new)) => new.to_owned(),
                None if ["", "unknown"].contains(&preset.as_str()) => group.name.clone(),
                None => preset,
            };
            let mut shapes = Vec::new();
            for bind in group.binds.iter().filter(|bind| bind.node >= 0 && bind.index >= 0) {
                for node in self.nodes_of_mesh(bind.node) {
                    shapes.extend(self.shape_bind(&name, Some(node), bind.index, bind.weight / 100.0));
                }
            }
            let materials =
                group.material_values.into_iter().filter_map(|value| material_bind_0(value, self.scene)).collect();
            let (alias, is_binary) = (Some(group.name), group.is_binary);
            self.scene.expressions.push(Expression {
                name,
                alias,
                shapes,
                materials,
                is_binary,
                ..Expression::default()
            });
        }
    }

    fn shape_bind(&mut self, expression: &str, node: Option<usize>, index: Index, weight: f32) -> Option<ShapeBind> {
        let mesh = node.and_then(|node| self.scene.nodes[node].mesh.as_ref());
        let name = mesh.and_then(|mesh| Some(mesh.shapes.get(usize::try_from(index).ok()?)?.name.clone()));
        if name.is_none() {
            self.leave_out(format!("expression `{expression}` is without morph target {index}: its mesh has none"));
        }
        Some(ShapeBind { mesh: node, name: name?, weight: weight.clamp(-10.0, 10.0) })
    }
}

fn material_bind_0(value: MaterialValue, scene: &Scene) -> Option<MaterialBind> {
    let target = if let Some(axis) = value.property_name.strip_prefix("_MainTex_ST") {
        let [scale_x, scale_y, x, y] = value.target_value;
        let wanted = uv_transform_0([x, y, scale_x, scale_y]);
        // `_S` and `_T` leave the other axis as the material has it.
        let moves = BVec2::new(axis != "_T", axis != "_S");
        let material = scene.parts().map(|part| &part.material).find(|own| own.name == value.material_name);
        let own = material.map_or(wanted, |material| material.base_uv_transform);
        MaterialTarget::Uv {
            scale: Vec2::select(moves, wanted.scale, own.scale),
            offset: Vec2::select(moves, wanted.offset, own.offset),
        }
    } else {
        let (color, ..) = COLORS.into_iter().find(|(.., property)| *property == value.property_name)?;
        MaterialTarget::Color(color, linear_0(Vec4::from(value.target_value)))
    };
    Some(MaterialBind { material: value.material_name, target })
}
