// MToon 1.0, and with OUTLINE its outline: the back faces of the mesh, pushed out along its normals.

import package::common::brdf::{PLAIN_SPECULAR, Point};
import package::common::environment::ambient;
import package::common::frame::{frame, pixel_m};
import package::common::lamps::{arriving, lights_near};
import package::common::material::{
    FADES, HAS_BASE_MAP, HAS_MATCAP, Uvs, base_map, base_sampler, material, read_emission, read_matcap, transform_uv, uvs_of,
};
// A toon material's own maps are bound in place of some that it never has.
import package::common::material::{
    height_map as outline_width_map, height_sampler as outline_width_sampler,
    detail_color_map as shade_map, detail_color_sampler as shade_sampler,
    detail_normal_map as rim_map, detail_normal_sampler as rim_sampler,
    detail_mask_map as uv_animation_mask, detail_mask_sampler as uv_animation_sampler,
    matcap_mask_map as shading_shift_map, matcap_mask_sampler as shading_shift_sampler,
};
import package::common::math::PI;
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::surface::{
    DEBUG, HAS_LIGHTS, HAS_SUN, axes_of, lit_receiver, mapped_normal, pixel, sun_color_at, sunlight_at,
};
import package::pass::debug::debug_color;

override HAS_OUTLINE_WIDTH_MAP = false;
override HAS_SHADE_MAP = false;
override HAS_RIM_MAP = false;
override HAS_UV_ANIMATION_MASK = false;
override HAS_SHADING_SHIFT_MAP = false;
// The shade map is the base map, as it usually is, so one read serves both.
override SHADE_IS_BASE = false;
override MOVES_UVS = false;

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out = place_vertex(in, frame.clip_from_relative);
    @if(OUTLINE) {
        let view_height_m = pixel_m(out.relative) * frame.rows;
        var width_m = dot(material.toon.outline_widths, vec2f(1.0, view_height_m));
        if HAS_OUTLINE_WIDTH_MAP {
            width_m *= textureSampleLevel(outline_width_map, outline_width_sampler, uvs_of(out).base, 0.0).r;
        }
        out.clip += frame.clip_from_relative * vec4f(out.normal * width_m, 0.0);
    }
    return out;
}

// UVs move before their map's own transform, so that is undone and done again.
fn moved(map: u32, uv: vec2f, time_s: f32) -> vec2f {
    let transform = material.uv_transforms[map];
    let axes = transform.axes;
    let area = axes.x * axes.w - axes.y * axes.z;
    let own = mat2x2f(axes.w, -axes.y, -axes.z, axes.x) * (uv - transform.offset.xy) / select(area, 1.0, area == 0.0);
    let angle = material.toon.uv_rotation * time_s;
    let turned = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle)) * (own - 0.5) + 0.5;
    return transform_uv(map, turned + material.toon.uv_scroll * time_s);
}

fn animated(uvs: Uvs) -> Uvs {
    if MOVES_UVS {
        var time_s = frame.time_s;
        if HAS_UV_ANIMATION_MASK {
            time_s *= textureSample(uv_animation_mask, uv_animation_sampler, uvs.base).r;
        }
        return Uvs(moved(0u, uvs.base, time_s), uvs.mask, uvs.occlusion, moved(3u, uvs.normal, time_s), moved(4u, uvs.emission, time_s));
    }
    return uvs;
}

// 1 on the lit side and 0 in the shade. A hard edge is still a pixel wide.
fn lit_share(shifted_n_dot_l: f32, least_width: f32) -> f32 {
    return saturate(shifted_n_dot_l / max(2.0 * (1.0 - material.toon.toony), least_width) + 0.5);
}

fn rim(normal: vec3f, to_eye: vec3f, uv: vec2f) -> vec3f {
    let grazing = saturate(1.0 - dot(normal, to_eye) + material.toon.rim_lift);
    var color = material.toon.rim_color * pow(max(grazing, 1e-9), max(material.toon.rim_power, 1e-5));
    if HAS_MATCAP {
        color += material.toon.matcap_color * read_matcap(normal, to_eye);
    }
    if HAS_RIM_MAP {
        color *= textureSample(rim_map, rim_sampler, uv).rgb;
    }
    return color;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) faces_eye: bool) -> @location(0) vec4f {
    let axes = axes_of(in, faces_eye);
    // An outline is lit as the surface that it was pushed out from.
    @if(OUTLINE) let is_front = true;
    @if(!OUTLINE) let is_front = faces_eye;
    let uvs = animated(uvs_of(in));
    var texel = vec4f(1.0);
    if HAS_BASE_MAP {
        texel = textureSample(base_map, base_sampler, uvs.base);
    }
    let base = material.base_color * texel;
    var shade = material.toon.shade_color;
    if SHADE_IS_BASE {
        shade *= texel.rgb;
    } else if HAS_SHADE_MAP {
        shade *= textureSample(shade_map, shade_sampler, uvs.base).rgb;
    }
    var shift = material.toon.shading_shift;
    if HAS_SHADING_SHIFT_MAP {
        shift += material.toon.shading_shift_scale * textureSample(shading_shift_map, shading_shift_sampler, uvs.base).r;
    }
    let normal = mapped_normal(axes, uvs, 1.0, is_front);
    let receiver = lit_receiver(in.relative, axes, is_front);
    let sunlight = sunlight_at(receiver);
    let emission = read_emission(uvs);
    if DEBUG {
        let point = Point(normal, axes.to_eye, base.rgb, 0.0, 1.0, 1.0, vec3f(0.0), PLAIN_SPECULAR);
        return pixel(debug_color(point, emission, uvs.base, in.relative, sunlight), base.a, in.relative);
    }

    let edge_width = length(fwidth(normal)) + 1e-5;
    var lighting = mix(ambient(normal), frame.even_ambient.rgb, material.toon.gi_equalization);
    var color = base.rgb * lighting;
    if HAS_SUN {
        let share = lit_share(dot(normal, frame.to_sun) + shift, edge_width) * sunlight;
        let sun = sun_color_at(in.relative) / PI;
        color += sun * mix(shade, base.rgb, share);
        lighting += sun;
    }
    if HAS_LIGHTS {
        let nearby = lights_near(in.relative);
        var index = 0u;
        if nearby.count > 0u {
            loop {
                let light = arriving(nearby, index, in.relative, receiver);
                color += light.color / PI * mix(shade, base.rgb, lit_share(dot(normal, light.to_light) + shift, edge_width));
                lighting += light.color / PI;
                continuing {
                    index++;
                    break if index >= nearby.count;
                }
            }
        }
    }
    color += emission + rim(normal, axes.to_eye, uvs.base) * mix(vec3f(1.0), lighting, material.toon.rim_lighting_mix);
    @if(OUTLINE) {
        color = material.toon.outline_color * mix(vec3f(1.0), color, material.toon.outline_lighting_mix);
    }
    return pixel(vec4f(color, 1.0) * select(1.0, saturate(base.a), FADES), base.a, in.relative);
}
