// The lights other than the sun: which of them can reach a point, and how each arrives there.

import package::common::frame::{Light, frame, lights, pixel_m, tables, toward_eye};
import package::common::math::{square, unit_or};
import package::common::shadow_filter::{Lookup, filter_shadow, lift};
import package::profile::falloff;

override HAS_LAMP_SHADOWS = false;

// `Light::kind`. A cube is a lamp whose shadow has six tiles.
const FAR_SUN = 1u;
const CUBE = 2u;

// Two runs of `tables`: the lights that reach everywhere, and those of one cell of the grid.
struct Nearby {
    count: u32,
    everywhere: vec2u,
    cell_start: u32,
}

fn lights_near(relative: vec3f) -> Nearby {
    let at = (relative - frame.grid_corner) * frame.grid_cells_per_m;
    let is_inside = all(at >= vec3f(0.0)) && all(at < vec3f(frame.grid_size));
    let cell = vec3u(select(vec3f(0.0), at, is_inside));
    let index = 1u + cell.x + frame.grid_size.x * (cell.y + frame.grid_size.y * cell.z);
    let everywhere = vec2u(tables[0], tables[1] - tables[0]);
    let start = tables[index];
    return Nearby(everywhere.y + select(0u, tables[index + 1u] - start, is_inside), everywhere, start);
}

struct Arriving {
    to_light: vec3f,
    color: vec3f,
    is_sun: bool,
}

// Where a surface asks the shadow maps about itself.
struct Receiver {
    point: vec3f,
    // Of its triangle, and of its smooth surface, both on the side in view.
    flat: vec3f,
    rounded: vec3f,
}

// The triangle's own plane is what a shadow map holds, however its normals are bent. Where that faces away from the
// light, the smooth normal keeps the edge of the light from breaking into facets.
fn shadow_normal(receiver: Receiver, to_light: vec3f) -> vec3f {
    return select(receiver.rounded, receiver.flat, dot(receiver.flat, to_light) > 0.0);
}

// The `index`th of the lights near a point.
fn arriving(nearby: Nearby, index: u32, relative: vec3f, receiver: Receiver) -> Arriving {
    let is_everywhere = index < nearby.everywhere.y;
    let light = lights[tables[index + select(nearby.cell_start - nearby.everywhere.y, nearby.everywhere.x, is_everywhere)]];
    let is_sun = light.kind == FAR_SUN;
    let offset = (light.position - frame.eye) - relative;
    let distance_squared = dot(offset, offset);
    let to_light = select(unit_or(offset, light.back), light.back, is_sun);
    let cone = square(saturate(dot(to_light, light.back) * light.cone_scale + light.cone_offset));
    var reaching = cone * select(falloff(distance_squared, distance_squared * light.inverse_range_squared), 1.0, is_sun);
    if HAS_LAMP_SHADOWS {
        if reaching * light.tile_side > 0.0 {
            reaching *= lamp_visibility(light, receiver.point, shadow_normal(receiver, to_light));
        }
    }
    return Arriving(to_light, light.color * reaching, is_sun);
}

fn lamp_visibility(light: Light, relative: vec3f, normal: vec3f) -> f32 {
    let offset = relative - (light.position - frame.eye);
    let lifted = offset + normal * (lift(dot(normal, normalize(offset))) * length(offset) / light.focal);
    let size = abs(lifted);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let along = vec3f(vec3u(axis) == vec3u(0u, 1u, 2u));
    let is_positive = dot(lifted, along) > 0.0;
    let back = select(light.back, select(along, -along, is_positive), light.kind == CUBE);
    let tile = tables[light.tiles + select(0u, 2u * axis + u32(is_positive), light.kind == CUBE)];

    // As `upright` in `src/scene/node.rs` has them, with y down the map.
    let right = unit_or(vec3f(back.z, 0.0, -back.x), vec3f(1.0, 0.0, 0.0));
    let axes = mat3x3f(right, cross(right, back), -back);
    let point = lifted * axes;
    let tilt = normal * axes;
    let ahead_m = max(point.z, light.near_m);
    let inside = clamp(point.xy / ahead_m * light.focal, vec2f(3.5 - light.tile_side / 2.0), vec2f(light.tile_side / 2.0 - 3.5));
    // Depth is a straight line in 1/z, which is itself a plane across the map.
    let range_m = inverseSqrt(light.inverse_range_squared);
    let depth_scale = light.near_m * range_m / (range_m - light.near_m);
    let at = vec3f(vec2f(vec2u(tile, tile >> 12u) & vec2u(4095u)) + light.tile_side / 2.0 + inside, depth_scale * (1.0 / ahead_m - 1.0 / range_m));
    let slope = depth_scale * tilt.xy / (light.focal * min(dot(tilt, point), -0.01 * ahead_m));
    let doubt = 0.1 + 0.7 * min(pixel_m(relative) * light.focal / ahead_m, 4.0);
    let eyewards = toward_eye(relative) * axes;
    let to_eye = vec3f(eyewards.xy - point.xy / ahead_m * eyewards.z, -eyewards.z);
    return filter_shadow(Lookup(at, tile >> 24u, slope, depth_scale / (ahead_m * light.focal), doubt, to_eye), true);
}
