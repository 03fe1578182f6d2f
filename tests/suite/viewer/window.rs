//! The real window, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::*;
use crate::support::{Driver, drivers};

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// From the screen that Xvfb keeps in an XWD file.
fn screen_color(folder: &Folder, at: Pos2) -> [u8; 3] {
    let bytes = fs::read(folder.path("Xvfb_screen0")).unwrap();
    let field = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]) as usize;
    let (header, row_bytes, palette) = (field(0), field(12), 12 * field(19));
    let pixel = &bytes[header + palette + at.y as usize * row_bytes + 4 * at.x as usize..];
    [pixel[2], pixel[1], pixel[0]]
}

#[test]
fn the_window_opens_selects_edits_saves_reloads_and_quits() {
    drivers().into_iter().for_each(work_in_a_window);
}

fn work_in_a_window(driver: Driver) {
    let folder = workspace();
    // The same layout, with no window, says where things are.
    let mut plan = Viewer::open(&folder.path("p"), FLAT);
    plan.click_picture(0.5, 0.5);
    let (wall, field) = (plan.place(0.5, 0.5), plan.node("Tint hex").rect().center());

    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24", "-fbdir"]).arg(folder.path(""));
    let mut server =
        Killed(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |words: &str| {
        Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &display).output().unwrap().status.success()
    };
    let mut command = folder.command(&format!("p {FLAT}"), driver);
    command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("XDG_DATA_HOME", folder.path("data"));
    let mut window = Killed(command.spawn().unwrap());
    let shows = |color| eventually(&format!("the wall was {color:?}"), || screen_color(&folder, wall) == color);
    let click =
        |at: Pos2| assert!(xdotool(&format!("mousemove {} {} sleep 0.3 click 1 sleep 0.3", at.x as u32, at.y as u32)));

    shows([255, 0, 0]);
    assert!(xdotool("search --name ^wall.-.palletview windowfocus"));
    click(wall);
    let row = |x: u16| screen_color(&folder, egui::pos2(wall.x + f32::from(x), wall.y));
    eventually("the wall was outlined", || {
        (0..150).map(row).any(|[r, g, b]| r > 240 && (140..170).contains(&g) && b < 70)
    });
    click(field);
    assert!(xdotool("key ctrl+a type 0000ff") && xdotool("key Return"));
    shows([0, 0, 255]);
    eventually("the title showed the edit", || xdotool(r"search --name ^wall\*"));
    assert!(xdotool("key ctrl+s"));
    eventually("the edit was saved", || text(&folder, "p/paint.dh-mat") == RED.replace("ff0000", "0000ff"));
    folder.write("p/paint.dh-mat", RED.replace("ff0000", "ffff00"));
    shows([255, 255, 0]);

    for size in ["800 400", "1280 720"] {
        assert!(xdotool(&format!("search --name palletview windowsize {size} sleep 0.3")));
    }
    assert!(xdotool("search --name palletview windowunmap --sync windowmap --sync windowfocus --sync"));
    folder.write("p/paint.dh-mat", RED);
    shows([255, 0, 0]);
    assert!(xdotool("key ctrl+q"));
    eventually("it quit", || window.0.try_wait().unwrap().is_some());
    assert!(window.0.wait().unwrap().success() && text(&folder, "data/palletview/app.ron").contains("wall.dh-obj"));
}
