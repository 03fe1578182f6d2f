use std::path::PathBuf;

use super::{Finding, print, print_json};
use crate::diagnostic::Result;
use crate::golden::{Tolerance, compare, heat_map, read_picture};
use crate::output;

#[derive(clap::Args)]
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
    let (a, b) = rayon::join(|| read_picture(&args.a), || read_picture(&args.b));
    let (a, b) = (a?, b?);
    let comparison = compare(&a, &b);
    if let Some(path) = &args.output {
        output::protect_inputs(path, [args.a.clone(), args.b.clone()])?;
        output::save(&heat_map(&a, &b, Tolerance::default()), path, &[])?;
    }
    if args.json {
        print_json(&comparison)?;
    } else {
        print(format_args!("{}: {comparison}", if comparison.pass { "same" } else { "different" }))?;
    }
    Ok(Finding::when(!comparison.pass))
}
