use std::path::PathBuf;

use super::Finding;
use crate::diagnostic::Result;
use crate::shot::Shot;
use crate::stage::OpenOptions;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What to open in a window: a model file, a pallet or a workspace, a definition, a barcode, or demo
    #[arg(default_value = "demo")]
    input: PathBuf,
    #[command(flatten)]
    open: OpenOptions,
    #[command(flatten)]
    shot: Shot,
}

#[cfg(feature = "viewer")]
pub fn run(args: Args) -> Result<Finding> {
    let mut launch = crate::viewer::Launch::new(&args.input, args.open, args.shot)?;
    launch.report = |diagnostic| super::tell(diagnostic);
    crate::viewer::show(launch).map(|()| Finding::Nothing)
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: Args) -> Result<Finding> {
    let remedy = "use `palletview render`, or build with the `viewer` feature";
    Err(crate::Diagnostic::error(crate::Code::Usage, "this build has no window", remedy))
}
