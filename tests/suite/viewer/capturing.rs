//! A screenshot, a copied command and an added shot all give the picture that is on screen.

use super::*;

fn run_copied(folder: &Folder, lines: &str) {
    for line in lines.lines() {
        let output = folder.command("", None).args(&shlex::split(line).unwrap()[1..]).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{line}: {output:?}");
    }
}

fn read(folder: &Folder, name: &str) -> RgbaImage {
    image::open(folder.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_shaken_playing_avatar_is_reproduced_by_its_command() {
    let folder = Folder::new();
    let mut viewer = Viewer::sized("demo:avatar".as_ref(), "--animation walk --time 0.2", [800.0, 420.0]);
    viewer.click("Scene");
    viewer.drag(viewer.place(0.5, 0.5), viewer.place(0.8, 0.6), Modifiers::NONE);
    let still = viewer.picture();
    viewer.0.key_press(Key::Space);
    viewer.until("it played", |own| own.picture() != still);
    let (from, to) = (viewer.place(0.5, 0.5), viewer.place(0.9, 0.5));
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::COMMAND,
    };
    for event in [button(from, true), egui::Event::PointerMoved(to), button(to, false)] {
        viewer.0.event_modifiers(event, Modifiers::COMMAND);
    }
    viewer.0.step();
    run_copied(&folder, &viewer.copied_command());
    assert!(read(&folder, "avatar.png") == viewer.picture());
}

#[test]
fn comparisons_are_reproduced_and_a_shot_joins_a_suite() {
    let folder = workspace();
    let suite = "// Mine.\n{ \"defaults\": { \"size\": \"8x8\", \"ground\": true, \"matrix\": { \"seed\": [1] } },\n  \"shots\": [\n  ] }";
    folder.write("p/shots.jsonc", suite);
    let mut viewer = Viewer::sized(&folder.path("p"), "--view front", [1280.0, 420.0]);
    viewer.click("Heat map");
    run_copied(&folder, &viewer.copied_command());
    assert!(viewer.shows("FLIP") && read(&folder, "wall-heat.png") == viewer.picture());

    viewer.click("Wipe");
    viewer.press(Modifiers::NONE, Key::F12);
    viewer.enter("Path or name", folder.path("wipe.png").to_str().unwrap());
    run_copied(&folder, &viewer.copied_command());
    let wipe = read(&folder, "wipe.png");
    for (share, profile) in [(0.2, "builtin"), (0.5, "urp"), (0.85, "hdrp")] {
        let at = ((share * wipe.width() as f32) as u32, wipe.height() / 2);
        assert_eq!(wipe[at], read(&folder, &format!("wall-{profile}.png"))[at]);
    }

    viewer.click("Side by side");
    for _ in 0..2 {
        viewer.press(Modifiers::COMMAND, Key::T);
        viewer.enter("Path or name", "all three");
    }
    assert!(viewer.shows("is called `all three` already") && text(&folder, "p/shots.jsonc").starts_with(&suite[..60]));
    folder.run("test p --bless").expect(0, &["1 blessed"]);
    assert!(read(&folder, "p/goldens/all three.png") == viewer.picture());
}
