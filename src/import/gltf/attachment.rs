//! What hangs on a node: its mesh with its skin and instances, its camera and its light.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};
use gltf::json;
use serde::Deserialize;

use super::accessor::Pick;
use super::document::{extension, lookup, malformed};
use super::node::{Visit, unit_rotation};
use super::{Gltf, extensions, mesh};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::scene::{Camera, Light, LightKind, Mesh, Node, Projection, Skin};

pub struct Attachments<'a> {
    gltf: &'a Gltf<'a>,
    meshes: Vec<Mesh>,
    /// How many joints each mesh's weights refer to.
    joints_needed: Vec<usize>,
    skins: Vec<Result<Skin>>,
    lights: Vec<PunctualLight>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: HashMap<String, usize>,
}

#[derive(Default, Deserialize)]
struct LightList {
    #[serde(default)]
    lights: Vec<PunctualLight>,
}

#[derive(Deserialize)]
struct LightIndex {
    light: usize,
}

#[derive(Deserialize)]
struct PunctualLight {
    #[serde(rename = "type")]
    kind: PunctualKind,
    color: Option<[f32; 3]>,
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Cone,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum PunctualKind {
    Directional,
    Point,
    Spot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cone {
    inner_cone_angle: f32,
    outer_cone_angle: Option<f32>,
}

impl<'a> Attachments<'a> {
    pub fn read(gltf: &'a Gltf<'a>, visits: &[Visit], diagnostics: &mut Diagnostics) -> Result<Self> {
        let document = &gltf.document;
        let meshes = mesh::read_meshes(gltf, visits, diagnostics)?;
        check_copies(gltf, visits, &meshes)?;
        let joints_needed = meshes
            .iter()
            .map(|mesh| mesh.parts.iter().map(|part| part.geometry.joints_needed()).max().unwrap_or(0))
            .collect();
        let mut scene_nodes = vec![0; document.nodes.len()];
        visits.iter().enumerate().for_each(|(node, visit)| scene_nodes[visit.source] = node);
        let skins = document.skins.iter().map(|skin| read_skin(gltf, skin, &scene_nodes)).collect();
        let lights: Option<LightList> =
            diagnostics.ok(extension(Some(&document.extensions), extensions::LIGHTS)).flatten();
        Ok(Self { gltf, meshes, joints_needed, skins, lights: lights.unwrap_or_default().lights })
    }

    pub fn attach(&self, json: &json::Node, node: &mut Node, diagnostics: &mut Diagnostics) {
        let mesh = json.mesh.map(|index| self.mesh(index.value(), json, diagnostics));
        node.mesh = mesh.and_then(|mesh| diagnostics.ok(mesh));
        node.camera = json.camera.and_then(|index| diagnostics.ok(self.camera(index.value())));
        node.light = diagnostics.ok(self.light(json)).flatten();
    }

    fn mesh(&self, index: usize, node: &json::Node, diagnostics: &mut Diagnostics) -> Result<Mesh> {
        let mut mesh = lookup(&self.meshes, index, "mesh")?.clone();
        mesh.shapes.iter_mut().zip(node.weights.iter().flatten()).for_each(|(shape, weight)| shape.weight = *weight);
        match (node.skin, self.joints_needed[index]) {
            (_, 0) => {}
            (Some(skin), needed) => mesh.skin = diagnostics.ok(self.skin(skin.value(), needed)),
            (None, _) => diagnostics.push(Diagnostic::warning(
                Code::BadModel,
                "its mesh has joint weights but the node has no skin, so it is drawn rigid",
                "give the node a skin if the mesh should deform",
            )),
        }
        let instancing = extension(node.extensions.as_ref().map(|all| &all.others), extensions::INSTANCING)?;
        mesh.instances = instancing.map(|instancing| self.instances(&instancing)).transpose()?.flatten();
        Ok(mesh)
    }

    fn skin(&self, index: usize, joints_needed: usize) -> Result<Skin> {
        let skin =
            lookup(&self.skins, index, "skin")?.clone().map_err(|error| error.about(format_args!("skin {index}")))?;
        if joints_needed > skin.joints.len() {
            let (joint, count) = (joints_needed - 1, skin.joints.len());
            return Err(malformed(format!(
                "a vertex is weighted to joint {joint}, but skin {index} has {count} joints"
            )));
        }
        Ok(skin)
    }

    fn instances(&self, instancing: &Instancing) -> Result<Option<Arc<[Affine3A]>>> {
        let accessor = |name| instancing.attributes.get(name).map(|&index| self.gltf.accessor(index)).transpose();
        let (translations, rotations, scales) = (accessor("TRANSLATION")?, accessor("ROTATION")?, accessor("SCALE")?);
        let counts = [&translations, &rotations, &scales].into_iter().flatten().map(|accessor| accessor.count);
        let Some(count) = counts.max() else { return Ok(None) };
        let all: Vec<u32> = (0..count as u32).collect();
        let pick = Pick::Only(&all);
        let translations = translations.map_or(Ok(vec![[0.0; 3]; count]), |accessor| accessor.read(pick))?;
        let rotations = rotations.map_or(Ok(vec![[0.0, 0.0, 0.0, 1.0]; count]), |accessor| accessor.read(pick))?;
        let scales = scales.map_or(Ok(vec![[1.0; 3]; count]), |accessor| accessor.read(pick))?;
        let place = |i: usize| {
            Affine3A::from_scale_rotation_translation(
                scales[i].into(),
                unit_rotation(rotations[i]),
                translations[i].into(),
            )
        };
        Ok(Some((0..count).map(place).collect()))
    }

    fn camera(&self, index: usize) -> Result<Camera> {
        let json = lookup(&self.gltf.document.cameras, index, "camera")?;
        let (projection, near_m, far_m) = match (&json.perspective, &json.orthographic) {
            (Some(lens), _) => (Projection::Perspective { vertical_fov_rad: lens.yfov }, lens.znear, lens.zfar),
            (_, Some(lens)) => {
                (Projection::Orthographic { half_height_m: lens.ymag.abs() }, lens.znear, Some(lens.zfar))
            }
            (None, None) => return Err(malformed(format!("camera {index} has no projection"))),
        };
        Ok(Camera { name: json.name.clone(), projection, near_m, far_m, focus_m: None })
    }

    fn light(&self, node: &json::Node) -> Result<Option<Light>> {
        let Some(LightIndex { light }) =
            extension(node.extensions.as_ref().map(|all| &all.others), extensions::LIGHTS)?
        else {
            return Ok(None);
        };
        let json = lookup(&self.lights, light, "light")?;
        let outer_rad = json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
        Ok(Some(Light {
            casts_shadow: matches!(json.kind, PunctualKind::Directional),
            kind: match json.kind {
                PunctualKind::Directional => LightKind::Sun,
                PunctualKind::Point => LightKind::Point,
                PunctualKind::Spot => {
                    LightKind::Spot { inner_rad: json.spot.inner_cone_angle.clamp(0.0, outer_rad), outer_rad }
                }
            },
            color: json.color.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO),
            intensity: json.intensity.unwrap_or(1.0).max(0.0) / PI,
            range_m: json.range.filter(|&range| range > 0.0),
        }))
    }
}

/// Each node gets a copy of its mesh's lists and of its instances, so those are counted before any is made.
fn check_copies(gltf: &Gltf<'_>, visits: &[Visit], meshes: &[Mesh]) -> Result<()> {
    let (mut placements, mut choices) = (0u64, 0);
    for node in visits.iter().filter(|visit| visit.shown).map(|visit| &gltf.document.nodes[visit.source]) {
        let Some(mesh) = node.mesh.and_then(|index| meshes.get(index.value())) else { continue };
        let instancing: Option<Instancing> =
            extension(node.extensions.as_ref().map(|all| &all.others), extensions::INSTANCING).unwrap_or_default();
        let accessors = instancing.iter().flat_map(|own| own.attributes.values());
        let copies = accessors.map(|&index| gltf.declared_count(index.try_into().ok().map(json::Index::new))).max();
        placements = placements.saturating_add(copies.unwrap_or(1).saturating_mul(mesh.parts.len().max(1) as u64));
        choices += (mesh.shapes.len() + mesh.variants.len()) as u64;
    }
    limits::PLACEMENTS.check(placements).and(limits::MODEL_CHOICES.check(choices))
}

fn read_skin(gltf: &Gltf<'_>, json: &json::Skin, scene_nodes: &[usize]) -> Result<Skin> {
    let joints = json.joints.iter().map(|joint| lookup(scene_nodes, joint.value(), "node").copied());
    let joints = joints.collect::<Result<Vec<_>>>()?;
    let matrices: Vec<[f32; 16]> = match json.inverse_bind_matrices {
        Some(accessor) => {
            let accessor = gltf.accessor(accessor.value())?;
            accessor.read(Pick::Only(&Vec::from_iter(0..accessor.count.min(joints.len()) as u32)))?
        }
        None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    if matrices.len() < joints.len() {
        return Err(malformed(format!("it has {} joints but {} inverse bind matrices", joints.len(), matrices.len())));
    }
    let joint_from_mesh = matrices.iter().map(|columns| Affine3A::from_mat4(Mat4::from_cols_array(columns))).collect();
    Ok(Skin { joints, joint_from_mesh })
}
