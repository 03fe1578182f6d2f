use std::path::PathBuf;

use super::Finding;
use crate::diagnostic::Result;
use crate::shot::Shot;
use crate::stage::{Input, OpenOptions};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What to open in a window: a model file, a pallet, a definition, a barcode, or demo
    #[arg(default_value = "demo")]
    input: PathBuf,
    #[command(flatten)]
    open: OpenOptions,
    #[command(flatten)]
    shot: Shot,
}

pub fn run(args: Args) -> Result<Finding> {
    let input = Input::one(&args.input, &args.open)?;
    show(&input, args.shot).map(|()| Finding::Nothing)
}

#[cfg(feature = "viewer")]
fn show(input: &Input, shot: Shot) -> Result<()> {
    crate::viewer::show(input, shot, |diagnostic| super::tell(diagnostic))
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Input, _: Shot) -> Result<()> {
    let remedy = "use `palletview render`, or build with the `viewer` feature";
    Err(crate::Diagnostic::error(crate::Code::Usage, "this build has no window", remedy))
}
