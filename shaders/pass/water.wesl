// The surface of water: the medium, or with TEMPLATE a game's stylised stand-in for it. It is opaque, since it draws
// what lies beyond it itself.

import package::common::beyond::{
    Sight, exit_m, light_beyond, light_mirrored, pool, shift_by, sight_at, straight_sight, sunk_m,
};
import package::common::brdf::{PLAIN_SPECULAR, Point, ggx_distribution, smith_visibility};
import package::common::environment::reflection;
import package::common::foam::foam_cover;
import package::common::frame::frame;
import package::common::fresnel::{dielectric_fresnel, film_fresnel, refracted_cosine, refracted_ray};
import package::common::lamps::{arriving, lights_near};
import package::common::math::{PI, square, unit_or};
import package::common::mesh::{Varyings, Vertex, place_vertex};
import package::common::surface::{DEBUG, HAS_LIGHTS, HAS_SUN, axes_of, pixel, receiver_of, sunlight_at};
import package::common::veil::path_in_water;
import package::common::waves::waves_at;
import package::pass::debug::debug_color;

override TEMPLATE = false;
override HAS_DISPERSION = false;
override HAS_FILM = false;
override HAS_FOAM = false;
override ONLY_SIDES = false;

// The roughness of flat water, which spreads the sun to about its own size.
const LEAST_ALPHA = 0.012;

// A point of the surface, from the side that the eye is on.
struct Face {
    at: vec3f,
    to_eye: vec3f,
    // Without the waves, and with them.
    calm: vec3f,
    normal: vec3f,
    alpha: f32,
    // The far side's index over the near side's.
    ior: f32,
    film_nm: f32,
}

// What the sun and the lamps give a point.
struct Lit {
    // As it would show on a white matte surface.
    falling: vec3f,
    glints: vec3f,
    // On foam, whose bubbles face every way.
    on_foam: vec3f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in, frame.clip_from_relative);
}

fn reflectance(face: Face, cosine: f32) -> vec3f {
    if HAS_FILM {
        if face.ior >= 1.0 {
            return film_fresnel(cosine, face.ior, face.film_nm);
        }
    }
    return vec3f(dielectric_fresnel(cosine, refracted_cosine(cosine, face.ior), face.ior));
}

fn add_light(sum: Lit, face: Face, to_light: vec3f, color: vec3f) -> Lit {
    let half = unit_or(to_light + face.to_eye, face.normal);
    let n_dot_l = saturate(dot(face.normal, to_light));
    let lobe = ggx_distribution(saturate(dot(face.normal, half)), face.alpha, 0.0)
        * smith_visibility(n_dot_l, dot(face.normal, face.to_eye), face.alpha, face.alpha);
    let glint = reflectance(face, max(dot(face.to_eye, half), 1e-3)) * (PI * lobe * n_dot_l);
    let shown = color / frame.white;
    let facing = saturate(dot(face.calm, to_light) * (1.0 - 2.0 * pool.is_under));
    return Lit(sum.falling + shown * facing, sum.glints + shown * glint, sum.on_foam + shown * sqrt(facing));
}

// What is behind everything, along a ray that has left the water.
fn backdrop(ray: vec3f) -> vec3f {
    return select(reflection(ray, 0.0), frame.background.rgb, frame.background.a > 0.0 && pool.is_under == 0.0);
}

// The light that comes out through the surface: behind·T(d) + deep·light·(1 − T(d)).
fn transmitted(face: Face, straight: Sight, light: vec3f) -> vec3f {
    let ray = refracted_ray(face.to_eye, face.normal, face.ior);
    let drawn = select(-face.to_eye, refracted_ray(face.to_eye, face.calm, face.ior), pool.is_veiled > 0.0 && face.calm.y > 0.99);
    let straight_m = sunk_m(straight, face.at, face.calm);
    let shift = shift_by(face.at, ray - drawn, straight_m);
    var sight = sight_at(straight.uv + shift);
    // What is much nearer the surface than this pixel's own sight is in front of where the ray goes.
    let share = saturate(2.0 * sunk_m(sight, face.at, face.calm) / clamp(straight_m, 1e-4, 1.0));
    sight = sight_at(straight.uv + shift * share);
    let path_m = clamp(sunk_m(sight, face.at, face.calm) / max(-dot(ray, face.calm), 0.05), 0.0, exit_m(face.at, ray));
    var seen = light_beyond(sight.uv);
    if HAS_DISPERSION {
        // As KHR_materials_dispersion spreads the index.
        let blue = refracted_ray(face.to_eye, face.normal, face.ior + (face.ior - 1.0) * 0.025 * pool.water.dispersion);
        let spread = shift_by(face.at, (blue - ray) * max(path_m * f32(sight.is_found), 1.0), path_m);
        seen = vec4f(light_beyond(sight.uv - spread).r, seen.g, light_beyond(sight.uv + spread).b, seen.a);
    }
    if pool.is_under > 0.0 {
        return seen.rgb + seen.a * backdrop(ray);
    }
    // The pass beyond knew neither the waves nor the shadows, so what it took off is corrected to this ray's own.
    let extinction = pool.water.extinction;
    let assumed = pool.water.deep * pool.open_light;
    let veiled_m = pool.is_veiled * path_in_water(sight.point, pool.water.level, pool.water.ior);
    let rest = exp(min(-extinction * select(0.0, path_m - veiled_m, sight.is_found), vec3f(3.0)));
    let through = pool.is_closed * exp(-extinction * exit_m(face.at, ray));
    let things = (seen.rgb - (1.0 - seen.a) * assumed) * rest + seen.a * (backdrop(ray) - assumed) * through;
    let relit = pool.water.deep * (light - pool.open_light) * (1.0 - exp(-extinction * path_m));
    return max(assumed + things + relit, vec3f(0.0));
}

// A colour that deepens with depth, laid over what is straight behind.
fn stylised(face: Face, straight: Sight, light: vec3f) -> vec3f {
    // From below there is no water behind the surface.
    let depth_m = min(sunk_m(straight, face.at, face.calm), exit_m(face.at, -face.calm)) * (1.0 - pool.is_under);
    let body = mix(pool.deep, pool.shallow, pow(0.05, max(depth_m, 0.0) / pool.template_depth_m));
    let seen = light_beyond(straight.uv);
    return mix(seen.rgb + seen.a * backdrop(-face.to_eye), body.rgb * light, saturate(body.a));
}

fn mirrored(face: Face, depth_m: f32) -> vec3f {
    let bounced = reflect(-face.to_eye, face.normal);
    // A ray that a wave sends into the water comes out of the next one.
    let ray = bounced - 2.0 * min(dot(bounced, face.calm), 0.0) * face.calm;
    let sky = select(reflection(ray, sqrt(face.alpha - LEAST_ALPHA)), pool.water.deep * pool.open_light, pool.is_under > 0.0);
    // What is mirrored is taken to be a little way off, and at the shore to touch the water.
    let seen = light_mirrored(face.at + ray * (min(0.25 * length(face.at), 3.0) * saturate(0.1 + 3.0 * depth_m)));
    return select(sky, seen.rgb + seen.a * sky, pool.has_mirror > 0.0 && abs(face.calm.y) > 0.99);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let axes = axes_of(in, is_front);
    let receiver = receiver_of(in.relative, axes, is_front, false);
    let step_x = dpdx(in.relative.xz);
    let step_y = dpdy(in.relative.xz);
    let waves = waves_at(pool.water, in.relative.xz, step_x, step_y);
    let calm = receiver.rounded;
    if ONLY_SIDES {
        if calm.y > 0.99 {
            discard;
        }
    }
    let tilt = -vec3f(waves.slope.x, 0.0, waves.slope.y) * select(1.0, -1.0, calm.y < -0.5);
    var normal = normalize(calm + tilt - calm * dot(calm, tilt));
    // The far side of a wave is hidden by its near one.
    normal = normalize(normal + axes.to_eye * max(0.4 * dot(calm, axes.to_eye) + 1e-3 - dot(normal, axes.to_eye), 0.0));
    let ior = select(pool.water.ior, 1.0 / pool.water.ior, pool.is_under > 0.0 && !TEMPLATE);
    let film_nm = pool.water.thin_film_nm * (1.0 + 0.2 * waves.height);
    let face = Face(in.relative, axes.to_eye, calm, normal, min(LEAST_ALPHA + sqrt(waves.lost), 1.0), ior, film_nm);

    var upper = receiver;
    upper.flat *= 1.0 - 2.0 * pool.is_under;
    upper.rounded *= 1.0 - 2.0 * pool.is_under;
    let sunlight = sunlight_at(upper);
    if DEBUG {
        let point = Point(normal, axes.to_eye, exp(-pool.water.extinction), 0.0, sqrt(face.alpha), 1.0, vec3f(0.0), PLAIN_SPECULAR);
        return pixel(debug_color(point, vec3f(0.0), vec2f(0.0), in.relative, sunlight), 1.0, in.relative);
    }
    var lit = Lit(pool.sky_light, vec3f(0.0), pool.sky_light);
    if HAS_SUN {
        lit = add_light(lit, face, frame.to_sun, frame.sun_color * sunlight);
    }
    if HAS_LIGHTS {
        let nearby = lights_near(in.relative);
        var index = 0u;
        if nearby.count > 0u {
            loop {
                let light = arriving(nearby, index, in.relative, upper);
                lit = add_light(lit, face, light.to_light, light.color);
                continuing {
                    index++;
                    break if index >= nearby.count;
                }
            }
        }
    }

    let straight = straight_sight(in.relative);
    let depth_m = max(sunk_m(straight, in.relative, calm), 0.0);
    var body: vec3f;
    if TEMPLATE {
        body = stylised(face, straight, lit.falling);
    } else {
        body = transmitted(face, straight, lit.falling);
    }
    var color = mix(body, mirrored(face, depth_m), reflectance(face, clamp(dot(normal, axes.to_eye), 1e-3, 1.0))) + lit.glints;
    if HAS_FOAM {
        let cover = foam_cover(pool.water, in.relative.xz, depth_m, sqrt(length(step_x) * length(step_y)));
        color = mix(color, pool.water.foam_color * lit.on_foam, cover * saturate(calm.y));
    }
    return pixel(vec4f(color, 1.0), 1.0, in.relative);
}
