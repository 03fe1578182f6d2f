//! The overlay that lists every key and gesture.

use eframe::egui::{self, RichText, Ui};

use crate::viewer::actions::{self, Command};
use crate::viewer::theme;

const GESTURES: [(&str, &str); 9] = [
    ("Orbit, or look about a map", "Drag"),
    ("Orbit in a map", "Alt+drag"),
    ("Pan", "Right-drag"),
    ("Zoom to the pointer", "Scroll"),
    ("Fly", "W A S D"),
    ("Sink and rise", "Q E"),
    ("Select", "Click"),
    ("Select and frame", "Double-click"),
    ("Shake an avatar", "Ctrl+drag"),
];

/// Says whether it was closed.
pub fn help(ui: &mut Ui) -> bool {
    let keyed = |commands: Vec<Command>| {
        let line = |own: Command| Some((own.title.trim_end_matches('…'), ui.ctx().format_shortcut(&own.keys?)));
        Vec::from_iter(commands.into_iter().filter_map(line))
    };
    let files = actions::file().into_iter().flatten().chain(actions::edit()).collect();
    let columns = [
        vec![
            ("In the picture", GESTURES.map(|(title, keys)| (title, keys.to_owned())).into()),
            ("Camera", keyed(actions::cameras())),
        ],
        vec![("Profiles", keyed(actions::looks())), ("Scene", keyed(actions::scene()))],
        vec![("Files", keyed(files)), ("Time", keyed(actions::time()))],
    ];
    let (_, is_closed) =
        egui::Sides::new().show(ui, |ui| ui.heading("Keys and mouse"), |ui| ui.button("Close").clicked());
    egui::ScrollArea::vertical().min_scrolled_height(ui.ctx().content_rect().height() - 130.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(32.0, 1.0);
        ui.columns(columns.len(), |uis| {
            for (ui, (heading, lines)) in
                columns.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |group| (index, group)))
            {
                let ui = &mut uis[ui];
                ui.add_space(10.0);
                ui.label(RichText::new(*heading).color(theme::ACCENT));
                ui.add_space(3.0);
                for (title, keys) in lines {
                    egui::Sides::new().spacing(4.0).shrink_left().truncate().show(
                        ui,
                        |ui| ui.label(*title),
                        |ui| ui.weak(keys),
                    );
                }
            }
        });
    });
    is_closed || ui.input(|input| input.key_pressed(egui::Key::F1))
}
