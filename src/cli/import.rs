use std::path::PathBuf;

use super::{Finding, tell};
use crate::author::Draft;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::stage::{Input, OpenOptions};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview import fox.fbx -o fox --id com.example.fox   A pallet that draws as the model does")]
pub struct Args {
    /// A .glb, .gltf, .vrm or .fbx file
    model: PathBuf,
    /// The folder to write the pallet into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The pallet's id, such as com.example.fox [default: local.<the model's name>]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    open: OpenOptions,
}

pub fn run(args: &Args) -> Result<Finding> {
    let input = Input::one(&args.model, &args.open)?;
    if input.home.is_some() {
        let error = Diagnostic::error(Code::Usage, "this is a pallet already", "name a .glb, .gltf, .vrm or .fbx file");
        return Err(error.in_file(args.model.display()));
    }
    let asset = input.load()?;
    let draft = Draft::of_model(&asset, args.id.as_deref())?;
    draft.write(&args.output)?;
    asset.diagnostics.faults().chain(draft.diagnostics.iter()).for_each(tell);
    tell(format_args!("wrote {} files to {}", draft.files.len(), args.output.display()));
    Ok(Finding::when(asset.diagnostics.has_errors()))
}
