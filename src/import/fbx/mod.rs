//! FBX through ufbx, with the nodes and material slots that Blender's import and glTF export would give.

mod clip;
mod hierarchy;
mod material;
mod mesh;

use glam::{Affine3A, DAffine3, DMat3, DVec3, Quat, Vec3};

use super::{Context, Model};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::scene::{Camera, Projection, Scene};
use crate::source::File;

pub(super) fn import(file: &File, bytes: &[u8], context: &Context, diagnostics: &mut Diagnostics) -> Result<Model> {
    let fbx = ufbx::load_memory(bytes, load_options()).map_err(|error| {
        let code = if matches!(error.type_, ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::NodeDepthLimit) {
            Code::TooLarge
        } else {
            Code::BadModel
        };
        let cause = format!("{} {}", error.description, error.info());
        Diagnostic::error(
            code,
            format!("cannot read the FBX: {}", cause.trim().to_lowercase()),
            "export the model again",
        )
    })?;
    let hierarchy::Hierarchy { mut nodes, index_of, turns } = hierarchy::read(&fbx);
    let materials = material::read_materials(&fbx, file, context);
    let meshes = mesh::Meshes::read(&fbx, materials, context)?;
    for source in &fbx.nodes {
        let Some(index) = index_of[source.element.typed_id as usize] else { continue };
        nodes[index].mesh = meshes.of_node(source, &index_of, &turns);
        nodes[index].camera = source.camera.as_deref().map(camera);
    }
    let clips = clip::read_clips(&fbx, &index_of, &turns, diagnostics);
    let mut scene = Scene { nodes, clips, ..Scene::default() };
    scene.reorder(None);
    Ok(Model { scene, files: vec![file.clone()] })
}

fn bounded(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn load_options() -> ufbx::LoadOpts<'static> {
    ufbx::LoadOpts {
        temp_allocator: bounded(limits::FILE_BYTES.most as usize),
        result_allocator: bounded(limits::FILE_BYTES.most as usize),
        node_depth_limit: limits::NODE_DEPTH.most as u32,
        file_format: ufbx::FileFormat::Fbx,
        // As in Blender, the top nodes take the change of axes and units, and bones keep their own numbers.
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        // Neither adds a node, which would change paths.
        geometry_transform_handling: ufbx::GeometryTransformHandling::Preserve,
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        generate_missing_normals: true,
        ..Default::default()
    }
}

fn camera(source: &ufbx::Camera) -> Camera {
    let projection = match source.projection_mode {
        ufbx::ProjectionMode::Perspective => {
            Projection::Perspective { vertical_fov_rad: source.field_of_view_deg.y.to_radians() as f32 }
        }
        ufbx::ProjectionMode::Orthographic => {
            Projection::Orthographic { half_height_m: source.orthographic_size.y as f32 / 2.0 }
        }
    };
    // Exporters disagree on the units of the clipping planes, so the stage picks its own.
    Camera { name: None, projection, near_m: 0.0, far_m: None, focus_m: None }
}

fn vector(v: ufbx::Vec3) -> Vec3 {
    Some(DVec3::new(v.x, v.y, v.z).as_vec3()).filter(|v| v.is_finite()).unwrap_or_default()
}

fn rotation(q: ufbx::Quat) -> Quat {
    Quat::from_vec4(glam::DVec4::new(q.x, q.y, q.z, q.w).as_vec4().normalize_or(glam::Vec4::W))
}

fn matrix(m: &ufbx::Matrix) -> Affine3A {
    let linear = DMat3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22]);
    DAffine3::from_mat3_translation(linear, DVec3::new(m.m03, m.m13, m.m23)).as_affine3a()
}
