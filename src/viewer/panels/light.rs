//! The controls of the light, the environment, the lens and water.

use eframe::egui::{self, Ui};
use glam::Vec3;

use crate::color::{linear_from_srgb, map_rgb, srgb_from_linear};
use crate::scene::{Projection, Shading};
use crate::shot::{Background, EnvironmentChoice, Shot, Sun, Switch};
use crate::viewer::App;
use crate::viewer::actions::Action;
use crate::viewer::dialogs::Purpose;
use crate::viewer::settings::RightTab;
use crate::viewer::widgets::{self, choice, file_name, row, section, slider, slider_within, spelled};

pub fn show(app: &mut App, ui: &mut Ui) {
    let (loaded, shot, picture) = (app.loaded(), &mut app.view.shot, app.monitor.picture.as_ref());
    section(ui, "Sun", "", true, |ui| sun(ui, shot, picture.and_then(|own| own.toward_sun)));
    section(ui, "Environment", "", true, |ui| {
        app.actions.extend(environment(ui, &mut shot.env));
        let color = if let Background::Color(own) = shot.background { own } else { Vec3::splat(0.2) };
        let choices = [
            (Background::Auto, "Default"),
            (Background::Sky, "Sky"),
            (Background::Transparent, "Transparent"),
            (Background::Color(color), "A colour"),
        ];
        row(ui, "Background", "", |ui| choice(ui, "Background", &mut shot.background, choices));
        if let Background::Color(color) = &mut shot.background {
            let mut own = color.extend(1.0);
            row(ui, "", "", |ui| widgets::color(ui, "Background colour", &mut own, false))
                .then(|| *color = own.truncate());
        }
        row(ui, "Ground", "A floor that catches the shadow", |ui| {
            ui.add(egui::Checkbox::without_text(&mut shot.ground)).accessible_name("Ground")
        });
    });
    section(ui, "Lens", "", true, |ui| {
        row(ui, "Tone map", "auto is the profile's own", |ui| choice(ui, "Tone map", &mut shot.tonemap, spelled()));
        row(ui, "Exposure", "In stops", |ui| {
            slider_within(ui, "Exposure", &mut shot.exposure, -6.0..=6.0, -64.0..=64.0)
        });
        let drawn = picture.and_then(|own| {
            if let Projection::Perspective { vertical_fov_rad } = own.viewpoint.projection {
                Some(vertical_fov_rad.to_degrees())
            } else {
                None
            }
        });
        let mut fov = shot.fov.or(drawn).unwrap_or(35.0);
        row(ui, "Field of view", "Vertical, in degrees", |ui| slider(ui, "Field of view", &mut fov, 5.0..=120.0))
            .then(|| shot.fov = Some(fov));
        row(ui, "Anti-aliasing", "", |ui| choice(ui, "Anti-aliasing", &mut shot.aa, spelled()));
    });
    section(ui, "Water", "", true, |ui| {
        let meaning = "medium absorbs and refracts; template is a game's stylised water; lit is what a Unity host draws without one";
        row(ui, "Look", meaning, |ui| choice(ui, "Water look", &mut shot.water, spelled()));
        let materials = loaded.iter().flat_map(|own| own.materials.iter().enumerate());
        for (index, material) in materials.filter(|(_, own)| own.shading == Shading::Water) {
            if row(ui, "", "", |ui| ui.add(egui::Button::new(format!("Tune {}", material.name)).truncate()).clicked()) {
                (app.view.material, app.settings.right_tab) = (index, RightTab::Material);
            }
        }
    });
    ui.add_space(6.0);
    if ui.button("Reset the light and lens").clicked() {
        let Shot { sun, sun_intensity, shadows, env, background, ground, tonemap, exposure, fov, aa, water, .. } =
            Shot::default();
        *shot = Shot {
            sun,
            sun_intensity,
            shadows,
            env,
            background,
            ground,
            tonemap,
            exposure,
            fov,
            aa,
            water,
            ..shot.clone()
        };
    }
}

fn sun(ui: &mut Ui, shot: &mut Shot, drawn: Option<Vec3>) {
    let toward = if let Some(Sun::Toward(own)) = shot.sun { own } else { drawn.unwrap_or(Vec3::ONE) };
    let choices =
        [(None, "The scene's, or a key light"), (Some(Sun::Toward(toward)), "Placed here"), (Some(Sun::None), "None")];
    row(ui, "Source", "", |ui| choice(ui, "Sun source", &mut shot.sun, choices));
    ui.add_enabled_ui(shot.sun != Some(Sun::None), |ui| {
        let [mut around, mut up] =
            [toward.x.atan2(toward.z), toward.normalize().y.clamp(-1.0, 1.0).asin()].map(f32::to_degrees);
        let is_turned = row(ui, "Direction", "Degrees from +Z towards +X", |ui| {
            slider(ui, "Direction", &mut around, -180.0..=180.0)
        });
        if row(ui, "Height", "Degrees above the horizon", |ui| slider(ui, "Height", &mut up, -89.0..=89.0)) || is_turned
        {
            let [around, up] = [around, up].map(|own| glam::Vec2::from_angle(own.to_radians()));
            shot.sun = Some(Sun::Toward(Vec3::new(around.y * up.x, up.y, around.x * up.x)));
        }
        row(ui, "Intensity", "At 1, white that faces the sun shows 1", |ui| {
            slider_within(ui, "Sun intensity", &mut shot.sun_intensity, 0.0..=5.0, 0.0..=1e6)
        });
    });
    let mut has_shadows = shot.shadows == Switch::On;
    row(ui, "Shadows", "", |ui| ui.add(egui::Checkbox::without_text(&mut has_shadows)).accessible_name("Shadows"));
    shot.shadows = if has_shadows { Switch::On } else { Switch::Off };
}

fn environment(ui: &mut Ui, env: &mut EnvironmentChoice) -> Option<Action> {
    use EnvironmentChoice::{Auto, File, Studio, Uniform};
    let radiance = if let Uniform(own) = *env
        && own != Vec3::ZERO
    {
        own
    } else {
        Vec3::splat(0.5)
    };
    let current =
        if let File(path) = &*env { Some((env.clone(), file_name(&path.to_string_lossy()).to_owned())) } else { None };
    let fixed = [
        (Auto, "The map's, or the studio"),
        (Studio, "Studio"),
        (Uniform(Vec3::ZERO), "None"),
        (Uniform(radiance), "One colour"),
    ];
    let choices = fixed
        .into_iter()
        .map(|(own, title)| (own, title.to_owned()))
        .chain(current)
        .map(|(own, title)| (Some(own), title));
    let mut chosen = Some(env.clone());
    row(ui, "Light", "Light from all around", |ui| {
        choice(ui, "Environment light", &mut chosen, choices.chain([(None, "From a file…".to_owned())]))
    });
    let Some(chosen) = chosen else { return Some(Action::Browse(Purpose::Environment)) };
    *env = chosen;
    if *env == Uniform(radiance) {
        let mut encoded = map_rgb(radiance.extend(1.0), srgb_from_linear);
        row(ui, "", "", |ui| widgets::color(ui, "Light colour", &mut encoded, false))
            .then(|| *env = Uniform(map_rgb(encoded, linear_from_srgb).truncate()));
    }
    None
}
