//! All that a menu, a key or a dialog can ask for.

use std::path::PathBuf;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};

use super::catalog::Found;
use super::dialogs::Purpose;
use super::engine::Compare;
use crate::diagnostic::Diagnostic;
use crate::profile::Profile;
use crate::shot::{Profiles, View};
use crate::stage::Input;

#[derive(Clone)]
pub enum Action {
    /// With the system's dialog.
    Browse(Purpose),
    /// With a field to type in, and what to put in that.
    Prompt(Purpose, Option<String>),
    /// Any INPUT, an environment or a motion.
    Open(PathBuf),
    Enter(Box<Found>),
    Pick(Input),
    /// Play the motion in this file.
    Retarget(PathBuf),
    Reload,
    Close,
    Quit,
    /// And then do this.
    Save(Option<Box<Self>>),
    /// Save into files that have changed on disk.
    Merge(Option<Box<Self>>),
    /// Go on, whatever is not saved.
    Anyway(Box<Self>),
    Discard,
    Undo,
    Redo,
    Import(PathBuf),
    AdoptMaterial,
    /// Into Resonite, on this port or else in the one session that is heard.
    Push(Option<u16>),
    Screenshot(PathBuf),
    CopyCommand,
    AddShot(String),
    Show(Profiles),
    Compare(Compare),
    LookFrom(View),
    Frame,
    Hide,
    Isolate,
    ShowAll,
    Deselect,
    Play,
    /// By this many frames.
    Step(f32),
    ToggleSkeleton,
    TogglePanels,
    Help,
    Tell(Result<String, Diagnostic>),
}

pub struct Command {
    pub title: &'static str,
    pub keys: Option<KeyboardShortcut>,
    pub action: Action,
}

pub const HEAT: Compare = Compare::Heat([Profile::Builtin, Profile::Urp]);

fn command(title: &'static str, keys: impl Into<Option<(Modifiers, Key)>>, action: Action) -> Command {
    Command { title, keys: keys.into().map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key)), action }
}

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

/// In the groups of their menu.
pub fn file() -> [Vec<Command>; 4] {
    [
        vec![
            command("Open…", (CTRL, Key::O), Action::Browse(Purpose::Open)),
            command("Open a folder…", (CTRL | Modifiers::SHIFT, Key::O), Action::Browse(Purpose::OpenFolder)),
            command("Open a path or barcode…", (CTRL, Key::L), Action::Prompt(Purpose::Open, None)),
        ],
        vec![
            command("Reload", (BARE, Key::F5), Action::Reload),
            command("Import as a pallet…", (CTRL, Key::I), Action::Prompt(Purpose::Import, None)),
            command("Push to Resonite…", (CTRL, Key::P), Action::Prompt(Purpose::Port, None)),
            command("Save edits", (CTRL, Key::S), Action::Save(None)),
        ],
        vec![
            command("Save a screenshot…", (BARE, Key::F12), Action::Prompt(Purpose::Screenshot, None)),
            command("Copy as a render command", (CTRL, Key::R), Action::CopyCommand),
            command("Add to shots.jsonc…", (CTRL, Key::T), Action::Prompt(Purpose::Shot, None)),
        ],
        vec![command("Close", (CTRL, Key::W), Action::Close), command("Quit", (CTRL, Key::Q), Action::Quit)],
    ]
}

pub fn edit() -> Vec<Command> {
    vec![
        command("Undo", (CTRL, Key::Z), Action::Undo),
        command("Redo", (CTRL | Modifiers::SHIFT, Key::Z), Action::Redo),
        command("Discard edits", None, Action::Discard),
    ]
}

pub fn scene() -> Vec<Command> {
    vec![
        command("Frame the selection", (BARE, Key::F), Action::Frame),
        command("Hide the selection", (BARE, Key::H), Action::Hide),
        command("Isolate the selection", (BARE, Key::I), Action::Isolate),
        command("Show everything", (Modifiers::SHIFT, Key::H), Action::ShowAll),
        command("Select nothing", (BARE, Key::Escape), Action::Deselect),
        command("Skeleton and chains", (BARE, Key::G), Action::ToggleSkeleton),
        command("Side panels", (BARE, Key::T), Action::TogglePanels),
        command("Keys and mouse", (BARE, Key::F1), Action::Help),
    ]
}

pub fn looks() -> Vec<Command> {
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
    let alone = Profile::ALL
        .into_iter()
        .zip(keys)
        .map(|(own, key)| command(own.title(), (BARE, key), Action::Show(Profiles::One(own))));
    let together = [
        command("Side by side", (BARE, Key::Num6), Action::Show(Profiles::All)),
        command("Wipe", (BARE, Key::Num7), Action::Compare(Compare::Wipe)),
        command("Heat map", (BARE, Key::Num8), Action::Compare(HEAT)),
    ];
    alone.chain(together).collect()
}

pub fn cameras() -> Vec<Command> {
    let views = [
        ("Front", Key::Num1, View::Front),
        ("Back", Key::Num2, View::Back),
        ("Left", Key::Num3, View::Left),
        ("Right", Key::Num4, View::Right),
        ("Top", Key::Num5, View::Top),
        ("Three-quarter", Key::Num6, View::ThreeQuarter),
        ("Face", Key::Num7, View::Face),
        ("First person", Key::Num8, View::FirstPerson),
    ];
    let views = views.map(|(title, key, view)| command(title, (Modifiers::ALT, key), Action::LookFrom(view)));
    [command("Default view", (BARE, Key::Home), Action::LookFrom(View::Auto))].into_iter().chain(views).collect()
}

pub fn time() -> Vec<Command> {
    vec![
        command("Play or pause", (BARE, Key::Space), Action::Play),
        command("One frame back", (BARE, Key::Comma), Action::Step(-1.0)),
        command("One frame on", (BARE, Key::Period), Action::Step(1.0)),
    ]
}

/// What this frame's keys ask for. A key that means something to the field or the menu that has it is left to that.
pub fn pressed(window: &egui::Context) -> Vec<Action> {
    let (is_typing, is_in_control) =
        (window.text_edit_focused(), window.egui_wants_keyboard_input() || egui::Popup::is_any_open(window));
    let is_free = |keys: &KeyboardShortcut| match keys.logical_key {
        Key::Z | Key::Y => !is_typing,
        Key::Space | Key::Escape | Key::Home => !is_in_control,
        key => !is_typing || keys.modifiers.command || matches!(key, Key::F1 | Key::F5 | Key::F12),
    };
    let on_windows = vec![command("Redo", (CTRL, Key::Y), Action::Redo)];
    let mut all =
        Vec::from_iter(file().into_iter().chain([edit(), scene(), looks(), cameras(), time(), on_windows]).flatten());
    // A shortcut also matches with Shift or Alt held, so those that ask for them go first.
    all.sort_by_key(|own| own.keys.is_none_or(|keys| !keys.modifiers.shift && !keys.modifiers.alt));
    let is_pressed = |own: &Command| {
        own.keys.filter(is_free).is_some_and(|keys| window.input_mut(|input| input.consume_shortcut(&keys)))
    };
    all.into_iter().filter(is_pressed).map(|own| own.action).collect()
}
