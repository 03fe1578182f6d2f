// What water does to sunlight on its way down.

import package::common::frame::{frame, pixel_m, tables};
import package::common::fresnel::{dielectric_fresnel, refracted_cosine};
import package::common::waves::caustics_at;

const OUTLINE_CELLS = 256.0;

fn is_over_pool(index: u32, at: vec2f) -> bool {
    let corners = frame.pools[index].corners;
    let cell = (at - corners.xy) / (corners.zw - corners.xy) * OUTLINE_CELLS;
    let bit = vec2u(clamp(cell, vec2f(0.0), vec2f(OUTLINE_CELLS - 1.0)));
    let is_covered = ((tables[frame.pools[index].outline + 8u * bit.y + (bit.x >> 5u)] >> (bit.x & 31u)) & 1u) == 1u;
    // Its walls lie on its very edge.
    return is_covered && all(abs(cell - OUTLINE_CELLS / 2.0) < vec2f(OUTLINE_CELLS / 2.0 + 0.1));
}

// `has_shadows` says that banks and walls stop the light which does not come through the surface.
fn sunlight_under_water(relative: vec3f, has_shadows: bool) -> vec3f {
    // The lowest surface over the point.
    var found = 0u;
    var sunk_m = 1e30;
    for (var index = 0u; index < frame.pool_count; index++) {
        let below_m = frame.pools[index].level - relative.y;
        let floor = frame.pools[index].floor;
        // A sheet has no floor, so dry ground under a raised one is known by light that reaches it past the sheet's edge.
        let aside = frame.to_sun.xz * select(0.0, below_m / max(frame.to_sun.y, 0.05), has_shadows && floor < -1e30);
        let is_wet = is_over_pool(index, relative.xz) && is_over_pool(index, relative.xz + aside);
        if is_wet && below_m > 0.0 && below_m < sunk_m && relative.y > floor {
            found = index;
            sunk_m = below_m;
        }
    }
    var passed = vec3f(1.0);
    if sunk_m < 1e30 {
        let water = frame.pools[found];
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
