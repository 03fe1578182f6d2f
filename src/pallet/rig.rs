//! Rigs and expressions, laid over those that the model brought.

use std::collections::BTreeMap;

use super::definition::{BlinkPolicy, ExpressionDefinition, EyeLimits, EyePose, Reference, RigDefinition, Target};
use super::object::{check_weight, find_parent};
use super::{Kind, Loader};
use crate::avatar::guess_bones;
use crate::diagnostic::{Code, Diagnostic, Place, Result, suggest};
use crate::scene::{Bone, Expression, Eyelids, Gaze, Layer, Override, PerBone, Scene, ShapeBind};
use crate::source::{File, Located};

impl Loader<'_> {
    pub(super) fn read_rig(&mut self, file: &File) -> Result<RigDefinition> {
        let definition: RigDefinition = self.inherited(file, Kind::Rig)?.read(self.diagnostics)?;
        for (key, node) in definition.bones.iter().filter(|(key, _)| Bone::named(key).is_none()) {
            let remedy = format!("{}; any other belongs in `customBones`", suggest(key, Bone::ALL.map(Bone::name)));
            let warning = Diagnostic::warning(Code::UnknownKey, format!("`{key}` is not a standard bone"), remedy);
            self.diagnostics.extend(node.as_ref().map(|node| warning.at(&node.place)));
        }
        Ok(definition)
    }

    pub(super) fn set_rig(
        &mut self,
        scene: &mut Scene,
        target: Option<&Target>,
        path: &Reference,
        place: &Place,
    ) -> Result<()> {
        let file = self.resolve_kind(path, Kind::Rig)?;
        let definition = self.read_rig(&file).map_err(|error| error.at(&path.place))?;
        let armature = target.map(|target| find_parent(scene, target)).transpose()?;
        let mut find = |name: &Option<Target>| {
            let name = name.as_ref()?;
            self.diagnostics.ok(scene.find_bone(&name.value, armature).map_err(|error| error.at(&name.place)))
        };
        let named = definition.bones.iter().filter_map(|(key, node)| Some((Bone::named(key)?, find(node)?)));
        let bones: PerBone<usize> = named.collect();
        let custom_bones =
            definition.custom_bones.iter().filter_map(|(key, node)| Some((key.clone(), find(node)?))).collect();
        let mut owners = BTreeMap::new();
        for (bone, node) in bones.iter() {
            if let Some(other) = owners.insert(node, bone) {
                let message = format!("`{}` is both {} and {}", scene.nodes[node].name, other.name(), bone.name());
                return Err(
                    Diagnostic::error(Code::BadTarget, message, "give each bone a node of its own").in_file(&file)
                );
            }
        }

        let mut rig = scene.rig.take().unwrap_or_default();
        (rig.custom_bones, rig.place) = (custom_bones, Some(place.clone()));
        if !definition.bones.is_empty() {
            rig.bones = bones;
        } else if rig.bones == PerBone::default() {
            rig.bones = guess_bones(scene).unwrap_or_default();
        }
        if let Some(view) = definition.view_position {
            let offset = scene.world_from(rig.bones[Bone::Head]).inverse().transform_point3(view.into());
            rig.view_offset = Some(offset).filter(|offset| offset.is_finite());
        }
        rig.visemes.extend(definition.visemes.into_iter().filter_map(|(key, shape)| Some((key, shape?.value))));
        if let Some(lids) = definition.eyelids {
            let mesh = lids.mesh.map(|mesh| scene.find_mesh(&mesh.value).map_err(|error| error.at(&mesh.place)));
            let mesh = mesh.and_then(|mesh| self.diagnostics.ok(mesh));
            let [blink, look_up, look_down] = [lids.blink, lids.look_up, lids.look_down].map(Vec::from);
            rig.eyelids = Eyelids { mesh, blink, look_up, look_down };
        }
        if let Some(EyeLimits { up, down, left, right }) = definition.eye_rotation_limits {
            rig.gaze = Gaze::Limits(Box::new([up, down, left, right].map(|pose| match pose {
                Some(EyePose::Both(both)) => [Some(both.0); 2],
                Some(EyePose::Each { left, right }) => [left, right].map(|own| own.map(|own| own.0)),
                None => [None; 2],
            })));
        }
        scene.rig = Some(rig);
        Ok(())
    }

    /// One that the model has already gets these shapes, and keeps what a definition cannot say.
    pub(super) fn set_expression(&mut self, scene: &mut Scene, name: String, written: Located<ExpressionDefinition>) {
        let index = scene.expressions.iter().position(|own| own.name == name).unwrap_or_else(|| {
            scene.expressions.push(Expression { name, ..Expression::default() });
            scene.expressions.len() - 1
        });
        let expression = &mut scene.expressions[index];
        let bind = |(name, weight): (String, Option<Located<f32>>)| {
            Some(ShapeBind { mesh: None, name, weight: self.diagnostics.ok(check_weight(&weight?))? })
        };
        expression.shapes = written.value.shapes.into_iter().filter_map(bind).collect();
        expression.place = Some(written.place);
        let blink = &mut expression.overrides[Layer::Blink as usize];
        *blink = match (written.value.blink, *blink) {
            (Some(BlinkPolicy::Allow), _) => Override::None,
            (Some(BlinkPolicy::Suppress), Override::None) => Override::Blend,
            (_, own) => own,
        };
    }
}
