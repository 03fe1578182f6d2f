// What water does to sunlight on its way down.

import package::common::frame::{frame, pixel_m, tables};
import package::common::fresnel::{dielectric_fresnel, refracted_cosine};
import package::common::waves::caustics_at;

const OUTLINE_CELLS = 256.0;

fn sunlight_under_water(relative: vec3f) -> vec3f {
    // The lowest surface over the point.
    var found = 0u;
    var sunk_m = 1e30;
    for (var index = 0u; index < frame.pool_count; index++) {
        let corners = frame.pools[index].corners;
        let below_m = frame.pools[index].level - relative.y;
        let cell = (relative.xz - corners.xy) / (corners.zw - corners.xy) * OUTLINE_CELLS;
        let at = vec2u(clamp(cell, vec2f(0.0), vec2f(OUTLINE_CELLS - 1.0)));
        let is_covered = ((tables[frame.pools[index].outline + 8u * at.y + (at.x >> 5u)] >> (at.x & 31u)) & 1u) == 1u;
        // Its walls lie on its very edge.
        let is_inside = all(abs(cell - OUTLINE_CELLS / 2.0) < vec2f(OUTLINE_CELLS / 2.0 + 0.1));
        if is_inside && is_covered && below_m > 0.0 && below_m < sunk_m && relative.y > frame.pools[index].floor {
            found = index;
            sunk_m = below_m;
        }
    }
    var passed = vec3f(1.0);
    // A loop, since a software rasteriser runs both sides of a branch.
    for (var index = found; index < found + u32(sunk_m < 1e30); index++) {
        let water = frame.pools[index];
        let cos_in = clamp(frame.to_sun.y, 1e-3, 1.0);
        let cos_out = refracted_cosine(cos_in, water.ior);
        let path_m = sunk_m / cos_out;
        let entry = relative.xz + frame.to_sun.xz * (path_m / water.ior);
        let count = select(0, 9, water.caustics * water.wave_height_m > 0.0);
        passed = exp(-water.extinction * path_m) * (1.0 - dielectric_fresnel(cos_in, cos_out, water.ior))
            * caustics_at(water, entry, path_m, 2.0 * pixel_m(relative), count);
    }
    return passed;
}
