// The layers that glTF's material extensions put around a profile's own response: a specular colour, transmission, a
// sheen over those, and a clear coat over all.

import package::common::brdf::{HAS_SPECULAR, PLAIN_SPECULAR, Point, Response, read_fgd};
import package::common::environment::{ambient, reflection};
import package::common::frame::fgd_table;
import package::common::material::{HAS_TRANSMISSION, Uvs, material, transform_uv};
// Their maps are bound in place of some that such a material never has.
import package::common::material::{
    matcap_map as specular_map, matcap_sampler as specular_sampler,
    height_map as transmission_map, height_sampler as transmission_sampler,
    matcap_mask_map as coat_map, matcap_mask_sampler as coat_sampler,
    detail_normal_map as coat_normal_map, detail_normal_sampler as coat_normal_sampler,
    detail_color_map as sheen_map, detail_color_sampler as sheen_sampler,
};
import package::common::math::{PI, largest, square, unit_or};
import package::common::surface::{Axes, tilted_normal};
import package::profile::{direct, indirect, reflection_ray, tangent_normal};

override HAS_SPECULAR_MAP = false;
override HAS_TRANSMISSION_MAP = false;
override HAS_COAT = false;
override HAS_COAT_MAP = false;
override HAS_COAT_NORMAL_MAP = false;
override HAS_SHEEN = false;
override HAS_SHEEN_MAP = false;

// The layers at one point.
struct Finish {
    transmission: f32,
    // A share of the mesh's thickness.
    depth: f32,
    sheen: vec3f,
    sheen_roughness: f32,
    sheen_albedo: f32,
    coat_cover: f32,
    // A black non-metal.
    coat: Point,
    // The share of light that gets past the coat, and that of the base's own that gets past the sheen too.
    past_coat: f32,
    past_both: f32,
}

// `map` counts from 0, in the order of `Slot::OF_FINISH`.
fn finish_uv(map: u32, uvs: Uvs) -> vec2f {
    let leader = material.uv_transforms[6u + map].offset.z;
    let of_first_three = select(select(uvs.base, uvs.mask, leader > 0.5), uvs.occlusion, leader > 1.5);
    return transform_uv(6u + map, select(select(of_first_three, uvs.normal, leader > 2.5), uvs.emission, leader > 3.5));
}

fn read_specular(uvs: Uvs) -> vec4f {
    var specular = vec4f(material.finish.reflectance, material.finish.specular);
    if HAS_SPECULAR_MAP {
        specular *= textureSample(specular_map, specular_sampler, finish_uv(0u, uvs));
    }
    return select(PLAIN_SPECULAR, saturate(specular), HAS_SPECULAR);
}

// How much of an even light a white sheen returns: a fit to the integral of `sheen_lobe`, with an RMS error of 0.01.
fn sheen_albedo(n_dot_v: f32, roughness: f32) -> f32 {
    let constant = 0.118 / roughness - 0.068 - roughness * (0.438 + 1.315 * sqrt(n_dot_v));
    let linear = 2.016 * roughness - 0.753 - 0.857 / roughness;
    return saturate(exp(constant + n_dot_v * (linear - n_dot_v * (0.47 + 0.127 / square(roughness)))));
}

// The "Charlie" distribution (Estevez and Kulla, 2017) with the visibility of Neubelt and Pettineo (2013), and the cosine.
fn sheen_lobe(point: Point, to_light: vec3f, roughness: f32) -> f32 {
    let n_dot_l = saturate(dot(point.normal, to_light));
    let n_dot_v = abs(dot(point.normal, point.to_eye));
    let sine_squared = max(1.0 - square(dot(point.normal, unit_or(to_light + point.to_eye, point.normal))), 1e-6);
    let power = 1.0 / square(roughness);
    let distribution = (2.0 + power) * pow(sine_squared, power / 2.0) / (2.0 * PI);
    // The lobe is brightest at the terminator, which would show as a hard line.
    let softened = n_dot_l * smoothstep(0.0, 0.25, n_dot_l);
    return distribution * softened / max(4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v), 1e-4);
}

fn read_finish(point: Point, axes: Axes, uvs: Uvs, is_front: bool) -> Finish {
    var finish: Finish;
    finish.past_coat = 1.0;
    finish.past_both = 1.0;
    if HAS_TRANSMISSION {
        var texel = vec2f(1.0);
        if HAS_TRANSMISSION_MAP {
            texel = textureSample(transmission_map, transmission_sampler, finish_uv(1u, uvs)).rg;
        }
        finish.transmission = material.finish.transmission * texel.r;
        finish.depth = texel.g;
    }
    if HAS_COAT {
        var values = vec2f(material.finish.coat, material.finish.coat_roughness);
        if HAS_COAT_MAP {
            values *= textureSample(coat_map, coat_sampler, finish_uv(2u, uvs)).rg;
        }
        var mapped = vec3f(0.0, 0.0, 1.0);
        if HAS_COAT_NORMAL_MAP {
            let texel = textureSample(coat_normal_map, coat_normal_sampler, finish_uv(3u, uvs));
            mapped = tangent_normal(texel, material.finish.coat_normal_scale);
        }
        let normal = tilted_normal(axes, mapped, is_front);
        let n_dot_v = dot(normal, point.to_eye);
        let fgd = read_fgd(fgd_table, n_dot_v, values.y);
        finish.coat = Point(normal, point.to_eye, vec3f(0.0), 0.0, values.y, point.occlusion, fgd, PLAIN_SPECULAR);
        finish.coat_cover = values.x;
        finish.past_coat = 1.0 - values.x * mix(fgd.x, fgd.y, PLAIN_SPECULAR.r);
        finish.past_both = finish.past_coat;
    }
    if HAS_SHEEN {
        var values = material.finish.sheen;
        if HAS_SHEEN_MAP {
            values *= textureSample(sheen_map, sheen_sampler, finish_uv(4u, uvs));
        }
        finish.sheen = values.rgb;
        // The fit holds from here up.
        finish.sheen_roughness = max(values.a, 0.1);
        finish.sheen_albedo = sheen_albedo(abs(dot(point.normal, point.to_eye)), finish.sheen_roughness);
        finish.past_both *= 1.0 - largest(values.rgb) * finish.sheen_albedo;
    }
    return finish;
}

fn layered(base: Response, finish: Finish, sheen: vec3f, coat: vec3f) -> Response {
    let over = finish.past_coat * finish.sheen * sheen + finish.coat_cover * coat;
    return Response(base.diffuse * (finish.past_both * (1.0 - finish.transmission)), base.specular * finish.past_both + over);
}

// As the profile's `direct`, with the layers.
fn finished_direct(point: Point, finish: Finish, to_light: vec3f, is_sun: bool) -> Response {
    var sheen = 0.0;
    var coat = vec3f(0.0);
    if HAS_SHEEN {
        sheen = sheen_lobe(point, to_light, finish.sheen_roughness);
    }
    if HAS_COAT {
        coat = direct(finish.coat, to_light, is_sun).specular;
    }
    return layered(direct(point, to_light, is_sun), finish, vec3f(sheen), coat);
}

// The response to the environment, with the layers.
fn finished_indirect(point: Point, finish: Finish) -> Response {
    let around = ambient(point.normal);
    var coat = vec3f(0.0);
    if HAS_COAT {
        coat = indirect(finish.coat, around, reflection(reflection_ray(finish.coat), finish.coat.perceptual_roughness)).specular;
    }
    let base = indirect(point, around, reflection(reflection_ray(point), point.perceptual_roughness));
    // Fibres scatter so widely that they are lit as a matte surface is.
    return layered(base, finish, around * (finish.sheen_albedo * point.occlusion), coat);
}

// The share of what is behind a point that comes through it, before any is absorbed.
fn transmitted(point: Point, finish: Finish) -> vec3f {
    let reflected = point.specular.w * mix(point.fgd.x, point.fgd.y, largest(point.specular.rgb));
    return saturate(point.color) * (finish.transmission * (1.0 - point.metallic) * (1.0 - reflected) * finish.past_both);
}
