//! The shipped shaders against the values of Unity's own shader functions, evaluated in 64 bits on a CPU.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};
use palletview::color::{linear_from_srgb, srgb_from_linear};
use palletview::render::{FGD_TABLE, link_shader};
use palletview::{Profile, output};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::model::{Model, lit};
use crate::support::{Folder, renderer};

const UNITY: [Profile; 4] = [Profile::Builtin, Profile::BuiltinGamma, Profile::Urp, Profile::Hdrp];

#[derive(Deserialize)]
struct Case {
    albedo: [f32; 3],
    metallic: f32,
    smoothness: f32,
    occlusion: f32,
    #[serde(rename = "N")]
    normal: [f32; 3],
    #[serde(rename = "L")]
    to_light: [f32; 3],
    #[serde(rename = "V")]
    to_eye: [f32; 3],
    direct: [f32; 3],
    indirect: [f32; 3],
    indirect_occluded: [f32; 3],
    /// The relative tolerance of `direct`, which is ill-conditioned in 32 bits at the sharpest highlights.
    rtol: f32,
}

#[derive(Deserialize)]
struct ToneCase {
    #[serde(rename = "in")]
    input: [f32; 3],
    neutral: [f32; 3],
    aces: [f32; 3],
}

fn cases<T: DeserializeOwned>(set: &str) -> Vec<T> {
    let sets: Value = serde_json::from_str(include_str!("../data/unity-brdf-vectors.json")).unwrap();
    Vec::deserialize(&sets[set]).unwrap()
}

/// Runs `body` once for each four inputs `a` to `d`. It sets the four outputs `results`.
fn evaluate(profile: Profile, body: &str, inputs: &[[Vec4; 4]]) -> Vec<[Vec4; 4]> {
    let source = format!(
        "import package::common::brdf::{{Point, Response, SUN, read_fgd}};
         import package::common::tonemap::{{aces_hill, khronos_neutral, unity_aces, unity_neutral}};
         import package::profile::{{direct, indirect}};
         @group(0) @binding(0) var<storage, read_write> cases: array<array<vec4f, 4>>;
         @group(0) @binding(1) var fgd: texture_2d<f32>;
         fn total(response: Response) -> vec3f {{ return response.diffuse + response.specular; }}
         @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
             let a = cases[id.x][0]; let b = cases[id.x][1]; let c = cases[id.x][2]; let d = cases[id.x][3];
             let table = read_fgd(fgd, dot(b.xyz, d.xyz), 1.0 - b.w);
             var results: array<vec3f, 4>;
             {body}
             for (var i = 0; i < 4; i++) {{ cases[id.x][i] = vec4f(results[i], 0.0); }}
         }}"
    );
    let gpu = renderer().gpu().unwrap().clone();
    let device = &gpu.device;
    let source = wgpu::ShaderSource::Wgsl(link_shader(&source, profile).unwrap().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let contents = bytemuck::cast_slice(inputs);
    let buffer = |usage| device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let (storage, readable) = (
        buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
    );
    let table = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgb10a2Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let table = device
        .create_texture_with_data(&gpu.queue, &table, Default::default(), FGD_TABLE)
        .create_view(&Default::default());
    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: storage.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&table) },
    ];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(inputs.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&storage, 0, &readable, 0, None);
    gpu.queue.submit([encoder.finish()]);
    gpu.read_buffer(&readable, bytemuck::pod_collect_to_vec).unwrap()
}

#[track_caller]
fn assert_within(got: Vec3, want: [f32; 3], relative: f32, absolute: f32, case: impl std::fmt::Debug) {
    let want = Vec3::from(want);
    assert!((got - want).abs().cmple(absolute + relative * want.abs()).all(), "{case:?}: got {got}, want {want}");
}

#[test]
fn every_brdf_vector_is_matched() {
    let body = "var point = Point(b.xyz, d.xyz, a.rgb, a.w, 1.0 - b.w, 1.0, table, vec4f(vec3f(0.04), 1.0));
                results[0] = total(direct(point, c.xyz, SUN));
                results[1] = total(indirect(point, vec3f(1.0), vec3f(1.0)));
                point.occlusion = c.w;
                results[2] = total(indirect(point, vec3f(1.0), vec3f(1.0)));";
    for profile in UNITY {
        let cases: Vec<Case> = cases(&profile.to_string());
        assert_eq!(cases.len(), 120);
        let pack = |case: &Case| {
            [
                (case.albedo, case.metallic),
                (case.normal, case.smoothness),
                (case.to_light, case.occlusion),
                (case.to_eye, 0.0),
            ]
            .map(|(xyz, w)| Vec3::from(xyz).extend(w))
        };
        let results = evaluate(profile, body, &cases.iter().map(pack).collect::<Vec<_>>());
        for (index, (case, [direct, indirect, occluded, _])) in cases.iter().zip(results).enumerate() {
            assert_within(direct.truncate(), case.direct, case.rtol, 1e-6, (profile, index, "direct"));
            assert_within(indirect.truncate(), case.indirect, 1e-4, 1e-6, (profile, index, "indirect"));
            assert_within(occluded.truncate(), case.indirect_occluded, 1e-4, 1e-6, (profile, index, "occluded"));
        }
    }
}

fn tone_map(colors: impl Iterator<Item = Vec3>) -> Vec<[Vec3; 4]> {
    let body = "results = array(unity_neutral(a.rgb), unity_aces(a.rgb), khronos_neutral(a.rgb), aces_hill(a.rgb));";
    let inputs: Vec<_> = colors.map(|color| [color.extend(0.0); 4]).collect();
    evaluate(Profile::Gltf, body, &inputs).into_iter().map(|results| results.map(Vec4::truncate)).collect()
}

#[test]
fn every_tone_map_vector_is_matched() {
    let cases: Vec<ToneCase> = cases("tonemap");
    assert_eq!(cases.len(), 40);
    for (case, [neutral, aces, ..]) in cases.iter().zip(tone_map(cases.iter().map(|case| case.input.into()))) {
        assert_within(neutral, case.neutral, 1e-4, 1e-5, (case.input, "neutral"));
        assert_within(aces, case.aces, 1e-4, 1e-5, (case.input, "aces"));
    }
}

#[test]
fn the_other_tone_mappers_follow_their_equations() {
    let results = tone_map([Vec3::new(0.7, 0.3, 0.1), Vec3::ONE, Vec3::splat(0.6)].into_iter());
    assert_within(results[0][2], [0.66, 0.26, 0.06], 1e-5, 0.0, "below its knee PBR Neutral only takes off F90");
    assert_within(results[1][2], [1.0 - 0.24 * 0.24 / 0.44; 3], 1e-5, 0.0, "PBR Neutral of white");
    assert_within(results[2][3], [1.024_488 / 1.654_761; 3], 1e-4, 0.0, "Hill's fit of 1");
}

#[test]
fn a_rendered_quad_read_from_exr_is_within_two_percent() {
    let path = &Folder::new();
    let path = &path.path("quad.exr");
    for profile in UNITY {
        let faces_eye = |case: &Case| Vec3::from(case.normal).dot(case.to_eye.into()) > 0.02;
        let cases: Vec<Case> =
            cases::<Case>(&profile.to_string()).into_iter().filter(|c| c.smoothness <= 0.8 && faces_eye(c)).collect();
        assert!(cases.len() > 50, "only {} cases", cases.len());
        for (index, case) in cases.iter().enumerate() {
            // The vectors hold what the shader works on, so Unity's decoding is undone first.
            let albedo = if profile.is_gamma() { case.albedo.map(linear_from_srgb) } else { case.albedo };
            let metallic = if profile == Profile::Builtin { srgb_from_linear(case.metallic) } else { case.metallic };
            let mut model = Model::default();
            let rotation = Quat::from_rotation_arc(Vec3::Z, case.normal.into()).to_array();
            model.add_quad(
                lit(Vec3::from(albedo).extend(1.0).into(), metallic, 1.0 - case.smoothness),
                json!({ "rotation": rotation }),
            );

            let list = |[x, y, z]: [f32; 3]| format!("{x},{y},{z}");
            let view = format!("--profile {profile} --size 9x9 --fov 0.2 --eye {}", list(case.to_eye));
            let sun_strength = if profile == Profile::Hdrp { PI } else { 1.0 };
            let lights = [
                (format!("--sun {}", list(case.to_light)), case.direct, sun_strength),
                ("--env 1,1,1".to_owned(), case.indirect, 1.0),
            ];
            for (light, want, strength) in lights {
                output::save_exr(&model.light(&format!("{view} {light}")).image, path).unwrap();
                let got = Vec3::from(image::open(path).unwrap().into_rgb32f()[(4, 4)].0) / strength;
                let got = if profile.is_gamma() { got.map(srgb_from_linear) } else { got };
                assert_within(got, want, 0.02, 1e-5, (profile, index, light));
            }
        }
    }
}
