//! Draws each asset of a pallet as URP would: `cargo run --release --example render-pallet -- [PALLET] [FOLDER]`.

use std::path::PathBuf;

use palletview::{Contents, OpenOptions, Renderer, Shot, Stager, output};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index, default: &str| std::env::args_os().nth(index).map_or(default.into(), PathBuf::from);
    let (pallet, folder) = (argument(1, "demo"), argument(2, "target/pictures"));
    let shot = Shot { size: "480x360".parse()?, profile: Some("urp".parse()?), ground: true, ..Shot::default() };

    // Both keep what one asset shares with the next.
    let (mut stager, mut renderer) = (Stager::default(), Renderer::start());
    for input in Contents::of(&pallet, &OpenOptions::default())?.assets() {
        let stage = stager.stage(&input, &shot)?;
        let path = folder.join(format!("{}.png", input.picture_name()));
        output::save(&renderer.render(&stage.frame(&shot)?)?, &path, &[])?;
        renderer.diagnostics(&stage).faults().for_each(|fault| eprintln!("{fault}"));
        println!("{}", path.display());
    }
    Ok(())
}
