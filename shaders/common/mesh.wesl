// The vertex stage that the forward and shadow passes share. A variant carries only the attributes that it uses.

import package::common::frame::{frame, pose_rows};
import package::common::material::{HAS_TRANSMISSION, material, transform_uv};
import package::common::math::{largest, unit_or};
import package::common::veil::apparent;

// The vertex stage applies blend shapes before the skin.
override MORPHS = false;

struct Vertex {
    // The instance's matrix, by columns.
    @location(0) x_axis: vec3f,
    @location(1) y_axis: vec3f,
    @location(2) z_axis: vec3f,
    // In w, how thick the mesh is.
    @location(3) origin: vec4f,
    @location(4) position: vec3f,
    @if(NORMALS) @location(5) normal: vec3f,
    @if(TANGENTS) @location(6) tangent: vec4f,
    @if(COLORS) @location(7) color: vec4f,
    // Of the base map, or with no SEPARATE_UVS of every map.
    @if(UVS) @location(8) uv: vec2f,
    @if(SEPARATE_UVS) @location(9) mask_uv: vec2f,
    @if(SEPARATE_UVS) @location(10) occlusion_uv: vec2f,
    @if(SEPARATE_UVS) @location(11) normal_uv: vec2f,
    @if(SEPARATE_UVS) @location(12) emission_uv: vec2f,
    // In `pose_rows`: the first joint, and the start and end of the list of shapes.
    @if(SKINNED) @location(13) rows: vec3u,
    @if(SKINNED) @location(14) joints: vec4u,
    @if(SKINNED) @location(15) weights: vec4f,
    @if(SKINNED) @builtin(vertex_index) index: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @if(!DEPTH_ONLY) @location(0) relative: vec3f,
    @if(NORMALS) @location(1) normal: vec3f,
    @if(TANGENTS) @location(2) tangent: vec4f,
    @if(COLORS) @location(3) @interpolate(perspective, centroid) color: vec4f,
    @if(UVS) @location(4) uv: vec2f,
    @if(SEPARATE_UVS) @location(5) mask_uv: vec2f,
    @if(SEPARATE_UVS) @location(6) occlusion_uv: vec2f,
    @if(SEPARATE_UVS) @location(7) normal_uv: vec2f,
    @if(SEPARATE_UVS) @location(8) emission_uv: vec2f,
    // A pixel's centre can lie outside a sliver that covers one of its samples, and there `normal` runs wild.
    @if(NORMALS) @location(9) @interpolate(perspective, centroid) covered_normal: vec3f,
    @if(GLASS) @location(10) thickness_m: f32,
}

fn read_rows(index: u32) -> mat3x4f {
    // As `Instances::ROWS_ACROSS`.
    let at = vec2u(3u * (index & 511u), index >> 9u);
    return mat3x4f(
        textureLoad(pose_rows, at, 0),
        textureLoad(pose_rows, at + vec2u(1u, 0u), 0),
        textureLoad(pose_rows, at + vec2u(2u, 0u), 0),
    );
}

fn morphed(stored: Vertex) -> Vertex {
    var out = stored;
    @if(SKINNED) if MORPHS {
        for (var entry = stored.rows.y; entry < stored.rows.z; entry++) {
            // Its weight, where its deltas start, the first vertex that they move, and how many they are.
            let shape = read_rows(entry)[0];
            let offset = stored.index - u32(shape.z);
            let is_moved = offset < u32(shape.w);
            let by = read_rows(u32(shape.y) + select(0u, offset, is_moved)) * select(0.0, shape.x, is_moved);
            out.position += by[0].xyz;
            @if(NORMALS) {
                out.normal += by[1].xyz;
            }
            @if(TANGENTS) {
                out.tangent += by[2];
            }
        }
    }
    return out;
}

// Takes the mesh's space to the world's.
fn matrix_of(in: Vertex) -> mat4x3f {
    let placed = mat4x3f(in.x_axis, in.y_axis, in.z_axis, in.origin.xyz);
    @if(!SKINNED) return placed;
    @if(SKINNED) {
        // As `skin` in `src/animate/deform.rs`: a vertex with no weight follows the first joint.
        let given = max(in.weights, vec4f(0.0));
        let total = dot(given, vec4f(1.0));
        let shares = select(vec4f(1.0, 0.0, 0.0, 0.0), given / total, total > 0.0);
        let at = in.rows.x + select(vec4u(0u), in.joints, given > vec4f(0.0));
        let rows = read_rows(at.x) * shares.x + read_rows(at.y) * shares.y + read_rows(at.z) * shares.z
            + read_rows(at.w) * shares.w;
        return placed * transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
    }
}

fn place_vertex(stored: Vertex, clip_from_relative: mat4x4f) -> Varyings {
    let in = morphed(stored);
    let world_from_mesh = matrix_of(in);
    let linear = mat3x3f(world_from_mesh[0], world_from_mesh[1], world_from_mesh[2]);
    let relative = linear * in.position + (world_from_mesh[3] - frame.eye);
    var out: Varyings;
    out.clip = clip_from_relative * vec4f(apparent(relative), 1.0);
    @if(!DEPTH_ONLY) {
        out.relative = relative;
    }

    // Brought near unit scale, so that products of its axes neither vanish nor overflow.
    let axes = linear * (1.0 / largest(abs(linear[0]) + abs(linear[1]) + abs(linear[2])));
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    @if(NORMALS) {
        out.normal = unit_or(cofactors * in.normal * handedness, vec3f(0.0));
        out.covered_normal = out.normal;
    }
    @if(TANGENTS) {
        out.tangent = vec4f(unit_or(axes * in.tangent.xyz, vec3f(0.0)), in.tangent.w * handedness);
    }
    @if(GLASS) {
        let scale = (length(linear[0]) + length(linear[1]) + length(linear[2])) / 3.0;
        out.thickness_m = select(in.origin.w, scale * material.finish.thickness, HAS_TRANSMISSION);
    }
    @if(COLORS) {
        out.color = in.color;
    }
    @if(UVS) {
        out.uv = transform_uv(0u, in.uv);
    }
    @if(SEPARATE_UVS) {
        out.mask_uv = transform_uv(1u, in.mask_uv);
        out.occlusion_uv = transform_uv(2u, in.occlusion_uv);
        out.normal_uv = transform_uv(3u, in.normal_uv);
        out.emission_uv = transform_uv(4u, in.emission_uv);
    }
    return out;
}
