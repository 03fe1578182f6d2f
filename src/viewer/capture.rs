//! The picture on screen as a file, as a `render` command and as a suite's shot.

use std::path::Path;

use image::RgbaImage;

use super::App;
use super::actions::Action;
use super::engine::{Compare, Picture};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::golden::{SUITE_FILE, add_shot};
use crate::output;
use crate::shot::Shot;
use crate::stage::{Input, OpenOptions};

/// Its spelling as INPUT in any folder.
pub fn from_anywhere(input: &Input) -> String {
    if input.file.disk_path().is_some() { absolute(&input.to_string()) } else { input.to_string() }
}

fn absolute(path: &str) -> String {
    std::path::absolute(path).map_or_else(|_| path.to_owned(), |own| own.display().to_string())
}

/// Its layers as the wipe shows them.
pub fn flattened(picture: &Picture, wipe: [f32; 2]) -> RgbaImage {
    let layers = &picture.drawing.layers;
    let (width, height) = layers[0].image.dimensions();
    let layer_at = |x: u32| wipe.iter().filter(|edge| x as f32 >= *edge * width as f32).count().min(layers.len() - 1);
    RgbaImage::from_fn(width, height, |x, y| layers[layer_at(x)].image[(x, y)])
}

/// Gives what to tell the user.
pub fn take(app: &App, action: &Action) -> Result<String> {
    let (Some(document), Some(picture), None) = (&app.document, &app.monitor.picture, &app.monitor.fault) else {
        return Err(Diagnostic::error(Code::Usage, "there is no picture", "open an asset, or mend what stops it"));
    };
    let profiles = picture.request.compare.profiles(&picture.shot);
    let [workspace, root] =
        [&document.options.workspace, &document.options.root].map(|own| std::path::absolute(own.as_ref()?).ok());
    let options = OpenOptions { workspace, root };
    match action {
        Action::Screenshot(path) => {
            output::protect_inputs(path, picture.request.asset.files.iter().filter_map(|own| own.disk_path()))?;
            output::save(&flattened(picture, app.view.wipe), path, &[]).map(|()| format!("Saved {}", path.display()))
        }
        Action::AddShot(name) => {
            let suite = document.folder().join(SUITE_FILE);
            add_shot(&suite, name, &document.input, &picture.shot, &profiles)?;
            let command = options.command(
                Some("test"),
                &suite.to_string_lossy(),
                &Shot::default(),
                &["--filter", name, "--bless"],
            );
            Ok(format!("Added `{name}` to {SUITE_FILE}. To write its golden:\n{command}"))
        }
        _ => {
            let (input, shot) = (from_anywhere(&document.input), picture.shot.clone().with_paths(absolute));
            let stem = output::safe_name(document.input.file.stem());
            let name = |shot: &Shot| match shot.profile.filter(|_| profiles.len() > 1) {
                Some(own) => format!("./{stem}-{}.png", own.list()[0]),
                None => format!("./{stem}.png"),
            };
            let shots = Vec::from_iter(profiles.iter().map(|&profile| Shot { profile, ..shot.clone() }));
            let mut lines = Vec::from_iter(
                shots.iter().map(|shot| options.command(Some("render"), &input, shot, &["-o", &name(shot)])),
            );
            if let (Compare::Heat(_), [first, second]) = (picture.request.compare, &shots[..]) {
                let last_words = [&name(second), "-o", &format!("./{stem}-heat.png")];
                lines.push(OpenOptions::default().command(Some("diff"), &name(first), &Shot::default(), &last_words));
            }
            app.window.copy_text(lines.join("\n"));
            Ok(format!("Copied the command{} for this view", if lines.len() > 1 { "s" } else { "" }))
        }
    }
}

/// The first of `stem.extension`, `stem-2.extension` and so on that `folder` lacks.
pub fn free_path(folder: &Path, stem: &str, extension: &str) -> String {
    let name = |copy| if copy == 1 { format!("{stem}{extension}") } else { format!("{stem}-{copy}{extension}") };
    (1..).map(|copy| folder.join(name(copy))).find(|path| !path.exists()).unwrap_or_default().display().to_string()
}
