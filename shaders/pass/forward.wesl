// Shades a mesh as its profile does.

import package::common::brdf::{Point, Response, SUN, read_fgd};
import package::common::finish::{Finish, finished_direct, finished_indirect, read_finish, read_specular, transmitted};
import package::common::frame::{fgd_table, frame};
import package::common::glass::{over_seen, seen_through_volume, through_glass};
import package::common::lamps::{Receiver, arriving, lights_near};
import package::common::material::{
    FADES, HAS_TRANSMISSION, KEEPS_REFLECTIONS, Uvs, material, read_base_color, read_detail_mask, read_emission, read_masks,
    shift_by_height, uvs_of, with_detail, with_matcap,
};
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::surface::{
    Axes, DEBUG, HAS_LIGHTS, HAS_SUN, axes_of, lit_receiver, mapped_normal, pixel, sun_color_at, sunlight_at,
};
import package::pass::debug::debug_color;
import package::profile::transparent;

override UNLIT = false;

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in, frame.clip_from_relative);
}

fn point_of(axes: Axes, uvs: Uvs, base_color: vec3f, is_front: bool) -> Point {
    let detail_mask = read_detail_mask(uvs);
    let normal = mapped_normal(axes, uvs, detail_mask, is_front);
    let masks = read_masks(uvs);
    let detailed = max(with_detail(vec4f(base_color, masks.y), uvs, detail_mask), vec4f(0.0));
    var point = Point(normal, axes.to_eye, detailed.rgb, masks.x, 1.0 - detailed.w, masks.z, vec3f(0.0), read_specular(uvs));
    @if(FGD) {
        point.fgd = read_fgd(fgd_table, dot(normal, axes.to_eye), point.perceptual_roughness);
    }
    return point;
}

fn add(sum: Response, response: Response, color: vec3f) -> Response {
    return Response(sum.diffuse + response.diffuse * color, sum.specular + response.specular * color);
}

fn illuminate(point: Point, finish: Finish, relative: vec3f, receiver: Receiver, sunlight: f32) -> Response {
    var sum = finished_indirect(point, finish);
    if HAS_SUN {
        sum = add(sum, finished_direct(point, finish, frame.to_sun, SUN), sun_color_at(relative) * sunlight);
    }
    if HAS_LIGHTS {
        let nearby = lights_near(relative);
        var index = 0u;
        if nearby.count > 0u {
            loop {
                let light = arriving(nearby, index, relative, receiver);
                sum = add(sum, finished_direct(point, finish, light.to_light, light.is_sun), light.color);
                continuing {
                    index++;
                    break if index >= nearby.count;
                }
            }
        }
    }
    return sum;
}

fn shade(in: Varyings, axes: Axes, uvs: Uvs, base: vec4f, is_front: bool) -> vec4f {
    let point = point_of(axes, uvs, base.rgb, is_front);
    let finish = read_finish(point, axes, uvs, is_front);
    let emission = read_emission(uvs) * finish.past_coat;
    let receiver = lit_receiver(in.relative, axes, is_front);
    let sunlight = sunlight_at(receiver);
    if DEBUG {
        return debug_color(point, emission, uvs.base, in.relative, sunlight);
    }

    var lit = point;
    @if(GLASS) if !HAS_TRANSMISSION {
        // A white metal's light, of which Fresnel takes a share.
        lit.color = vec3f(1.0);
        lit.metallic = 1.0;
    }
    var light = Response(point.color, vec3f(0.0));
    if !UNLIT {
        light = illuminate(lit, finish, in.relative, receiver, sunlight);
    }
    let alpha = saturate(base.a);
    var color = vec4f(light.diffuse + light.specular + emission, 1.0) * select(1.0, alpha, FADES);
    if KEEPS_REFLECTIONS {
        color = transparent(point, light, emission, alpha);
    }
    @if(GLASS) if HAS_TRANSMISSION {
        let path_m = in.thickness_m * finish.depth;
        let passed = transmitted(point, finish) * exp(-material.finish.absorption * path_m);
        let seen = seen_through_volume(point, in.relative, path_m * color.a, material.ior);
        color = over_seen(color.rgb, mix(vec3f(1.0), passed, color.a), seen, in.relative);
    } else {
        color = through_glass(point, in.relative, in.thickness_m, material.ior, light.specular, emission);
    }
    return with_matcap(color, point.normal, point.to_eye, uvs);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let axes = axes_of(in, is_front);
    let eye_in_tangent_space = axes.to_eye * mat3x3f(axes.tangent, axes.bitangent, axes.normal);
    let uvs = shift_by_height(uvs_of(in), eye_in_tangent_space);
    let base = read_base_color(in, uvs);
    return pixel(shade(in, axes, uvs, base, is_front), base.a, in.relative);
}
