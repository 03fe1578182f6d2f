use std::path::PathBuf;

use super::Finding;
use crate::diagnostic::Result;
use crate::{output, pallet};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview schema -o schemas   One file for each kind of definition")]
pub struct Args {
    /// The folder to write <kind>.schema.json into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Finding> {
    for (name, schema) in pallet::schemas() {
        output::save_text(&format!("{schema:#}\n"), &args.output.join(format!("{name}.schema.json")))?;
    }
    Ok(Finding::Nothing)
}
