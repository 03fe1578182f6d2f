//! Strews rocks, plants and sea life wherever each belongs.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::island::{HEADLANDS, Site};
use super::layout::{HUT, JETTY, LIGHTHOUSE, Layout, Spot};
use super::noise::{Dice, noise};

const COVE: Vec2 = vec2(-6.0, -8.0);

pub fn scatter(layout: &mut Layout) {
    cliffs(layout);
    boulders(layout);
    woods(layout);
    beach(layout);
    reef(layout);
}

/// Up to `count` sites in a disc, at least `gap_m` apart, that suit and are clear of the buildings.
fn sites(
    dice: &mut Dice,
    (middle, radius): (Vec2, f32),
    count: usize,
    gap_m: f32,
    suits: impl Fn(&Site) -> bool,
) -> Vec<Site> {
    let mut found = Vec::<Site>::new();
    for _ in 0..200 * count {
        let site = Site::new(middle + dice.in_disc(radius));
        let on_jetty = JETTY.frame().inverse().transform_point3(site.ground());
        let is_built_on = site.at.distance(HUT.point(Vec3::Z * 0.8).xz()) < 3.4
            || site.at.distance(LIGHTHOUSE.0.xz()) < 2.5
            || (on_jetty.x.abs() < 1.3 && (-2.0..7.0).contains(&on_jetty.z));
        if suits(&site) && !is_built_on && found.iter().all(|other| other.at.distance(site.at) > gap_m) {
            found.push(site);
        }
        if found.len() == count {
            break;
        }
    }
    found
}

fn grow(layout: &mut Layout, dice: &mut Dice, stem: &str, site: &Site, scale: f32) {
    layout.stand(stem, Spot(site.ground() - Vec3::Y * 0.02 * scale, dice.spread(180.0)), scale);
}

fn rock(layout: &mut Layout, dice: &mut Dice, site: &Site, size: f32) {
    let rotation = vec3(dice.spread(14.0), dice.spread(180.0), dice.spread(14.0));
    layout.put(
        "rock",
        site.ground() + Vec3::Y * 0.06 * size,
        rotation,
        vec3(dice.range(0.9, 1.4), dice.range(0.7, 1.15), 1.0) * size,
    );
    layout.footprints.push((site.at, 0.55 * size));
}

fn cliffs(layout: &mut Layout) {
    let dice = &mut Dice::new(30);
    for (middle, count) in HEADLANDS.into_iter().zip([22, 14]) {
        // Only the side that the cove sees.
        let is_seen = |site: &Site| (site.at - middle).dot((vec2(14.0, -8.0) - middle).normalize()) > -4.0;
        for site in sites(dice, (middle, 17.0), count, 1.9, |site| (0.0..2.8).contains(&site.inland_m) && is_seen(site))
        {
            let height = (1.6 + 2.6 * site.rocky) * (0.45 + 0.27 * site.inland_m + dice.spread(0.1));
            let width = (2.4 + 2.0 * site.rocky) * dice.range(0.85, 1.15);
            layout.put(
                "crag",
                site.ground().with_y(0.0),
                vec3(dice.spread(5.0), dice.spread(70.0), dice.spread(5.0)),
                vec3(width, height, width),
            );
        }
        for site in sites(dice, (middle, 19.0), 10, 1.5, |site| (-3.0..-0.3).contains(&site.inland_m) && is_seen(site))
        {
            let size = dice.range(1.2, 2.6);
            rock(layout, dice, &site, size);
        }
    }
}

/// Rocks lie in families: a large one, and smaller ones about it.
fn boulders(layout: &mut Layout) {
    let dice = &mut Dice::new(31);
    let families = [
        (-2.9, 2.6, 1.0),
        (-4.6, -14.5, 1.5),
        (-1.5, -20.0, 2.0),
        (-7.5, -19.0, 1.2),
        (-8.8, -0.5, 1.0),
        (-2.5, 10.0, 1.6),
        (-5.9, 3.6, 0.6),
        (0.9, 2.4, 0.7),
        (4.4, -1.8, 1.1),
        (1.6, -5.5, 1.0),
        (6.5, 0.5, 1.2),
        (2.5, -10.0, 1.4),
        (-14.5, -5.0, 1.8),
    ];
    for (x, z, size) in families {
        rock(layout, dice, &Site::new(vec2(x, z)), size);
        for share in [0.55, 0.36, 0.24, 0.16] {
            let at = vec2(x, z) + Vec2::from_angle(dice.spread(3.2)) * size * dice.range(0.65, 1.15);
            rock(layout, dice, &Site::new(at), size * share);
        }
    }
}

fn woods(layout: &mut Layout) {
    let dice = &mut Dice::new(32);
    let is_cove_side = |site: &Site| site.at.x > -27.0 && (-48.0..27.0).contains(&site.at.y);
    for site in
        sites(dice, (vec2(-6.0, -12.0), 42.0), 20, 4.0, |site| (0.5..9.0).contains(&site.turf_m) && is_cove_side(site))
    {
        let scale = dice.range(0.75, 1.2) - 0.25 * site.rocky;
        grow(layout, dice, "palm", &site, scale);
    }
    for site in sites(dice, (vec2(-6.0, -12.0), 44.0), 120, 1.6, |site| {
        (0.6..12.0).contains(&site.turf_m) && is_cove_side(site)
    }) {
        let scale = dice.range(1.1, 2.3) + 0.22 * site.turf_m;
        grow(layout, dice, "bush", &site, scale);
        layout.footprints.push((site.at, 0.55 * scale));
    }
    for site in sites(dice, (COVE, 16.0), 8, 2.0, |site| (-0.5..1.0).contains(&site.turf_m)) {
        let scale = dice.range(0.9, 1.5);
        grow(layout, dice, "fern", &site, scale);
    }
}

fn beach(layout: &mut Layout) {
    let dice = &mut Dice::new(33);
    let is_dune = |site: &Site| (-1.2 - 3.0 * noise(site.at / 1.5)..1.0).contains(&site.turf_m);
    for site in sites(dice, (COVE, 18.0), 150, 0.3, is_dune) {
        let scale = dice.range(0.8, 1.6);
        grow(layout, dice, "grass", &site, scale);
    }
    for (stem, count) in [("shell", 32), ("starfish", 12)] {
        for site in sites(dice, (vec2(-4.0, 1.0), 6.0), count, 0.7, |site| (-5.0..3.5).contains(&site.inland_m)) {
            let rotation =
                glam::Quat::from_rotation_arc(Vec3::Y, site.normal()) * glam::Quat::from_rotation_y(dice.spread(3.1));
            let (y, x, z) = rotation.to_euler(glam::EulerRot::YXZ);
            layout.put(
                stem,
                site.ground() + Vec3::Y * 0.008,
                vec3(x, y, z).map(f32::to_degrees),
                Vec3::splat(dice.range(0.8, 1.3)),
            );
        }
    }
}

fn reef(layout: &mut Layout) {
    let dice = &mut Dice::new(34);
    let garden = (vec2(3.5, -2.0), 8.0);
    let is_bed = |site: &Site| (-4.0..-1.0).contains(&site.height_m) && noise(site.at / 1.6) > 0.2;
    for site in sites(dice, garden, 40, 0.4, is_bed) {
        let scale = (-site.height_m * dice.range(0.35, 0.65)).min(1.5);
        grow(layout, dice, "seaweed", &site, scale);
    }
    for site in sites(dice, garden, 14, 0.7, is_bed) {
        let scale = dice.range(0.7, 1.4);
        grow(layout, dice, "coral", &site, scale);
    }
    for (middle, heading) in [(vec3(3.6, -0.9, -0.4), -60.0), (vec3(2.9, -0.65, 1.2), 130.0)] {
        for _ in 0..8 {
            let position = middle + vec3(dice.spread(0.7), dice.spread(0.22), dice.spread(0.8));
            layout.stand("fish", Spot(position, heading + dice.spread(15.0)), dice.range(0.7, 1.0));
        }
    }
}
