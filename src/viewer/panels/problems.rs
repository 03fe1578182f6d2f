//! All that `check` and the renderer say of the open asset.

use eframe::egui::Ui;

use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::viewer::App;
use crate::viewer::widgets::{self, hint, section};

const MOST_OF_A_KIND: usize = 100;

/// The worst first.
pub fn all(app: &App) -> Vec<Diagnostic> {
    let read = app.document.iter().flat_map(|own| own.faults.iter().chain(&own.review));
    let drawn = app.monitor.picture.iter().flat_map(|own| own.diagnostics.iter()).chain(&app.monitor.fault);
    let mut all = Diagnostics::from_iter(read.chain(drawn).cloned()).to_vec();
    all.sort_by_key(|own| std::cmp::Reverse(own.severity));
    all
}

pub fn show(all: &[Diagnostic], ui: &mut Ui) {
    if all.first().is_none_or(|own| own.severity == Severity::Note) {
        hint(ui, "No errors and no warnings.");
    }
    for kind in all.chunk_by(|a, b| a.severity == b.severity) {
        section(ui, &format!("{:?}s", kind[0].severity), kind.len().to_string(), true, |ui| {
            kind.iter().take(MOST_OF_A_KIND).for_each(|own| widgets::diagnostic(ui, own));
            if kind.len() > MOST_OF_A_KIND {
                hint(ui, "`palletview check` lists the rest.");
            }
        });
    }
}
