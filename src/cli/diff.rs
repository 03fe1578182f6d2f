use std::path::PathBuf;

use super::{Finding, print, print_json};
use crate::diagnostic::Result;
use crate::golden::{Flip, compare_files, read_picture};
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview diff old.png new.png -o heat.png   Exit with 1 if they differ, and show where")]
pub struct Args {
    /// The expected image
    a: PathBuf,
    /// The image to judge
    b: PathBuf,
    /// Write a picture of where they differ
    #[arg(short, long, value_name = "HEATMAP")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Finding> {
    let comparison = compare_files(&args.a, &args.b)?;
    let mut json = serde_json::json!(comparison);
    if let Some(path) = &args.output {
        output::protect_inputs(path, [args.a.clone(), args.b.clone()])?;
        let (a, b) = rayon::join(|| read_picture(&args.a), || read_picture(&args.b));
        let flip = Flip::of(&a?, &b?);
        output::save(&flip.heat_map, path, &[])?;
        json["flip"] = flip.score.into();
    }
    if args.json {
        print_json(&json)?;
    } else {
        print(format_args!("{}: {comparison}", if comparison.pass { "same" } else { "different" }))?;
    }
    Ok(Finding::when(!comparison.pass))
}
