//! The command line, one file a command.

mod bench;
mod check;
mod completions;
mod diff;
#[cfg(feature = "resonite")]
mod export;
mod import;
mod info;
mod render;
mod schema;
mod signals;
mod test;
mod view;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::stage::OpenOptions;

const EXAMPLES: &str = "Examples:
  palletview                                             Open the demo pallet in a window
  palletview render model.glb --profile all -o out.png   Built-in, URP and HDRP side by side
  palletview info model.glb --profile urp                The properties that URP's shader gets
  palletview check my-workspace                          Faults, and what each pipeline will lose
  palletview import fox.fbx -o fox                       A source pallet to edit
  palletview test shots.jsonc                            Compare a suite's shots with their goldens

Exit codes: 0 success; 1 something differs or is missing from the picture; 2 bad usage or input; 3 no graphics adapter.";

#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
#[command(about = env!("CARGO_PKG_DESCRIPTION"))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Render to an image file, with no window or display
    Render(render::Args),
    /// Render a suite's shots and compare them with golden images
    Test(test::Args),
    /// Compare two images by the rule that `test` uses
    Diff(diff::Args),
    /// Report errors, warnings and what each Unity pipeline will lose; needs no GPU
    Check(check::Args),
    /// Describe the posed scene; needs no GPU
    Info(info::Args),
    /// Time loading, frames and each pass
    Bench(bench::Args),
    /// Write a source pallet from a glTF, VRM or FBX file
    Import(import::Args),
    /// Send an avatar to another platform
    #[cfg(feature = "resonite")]
    #[command(subcommand)]
    Export(export::Platform),
    /// Write JSON Schemas of the definition files, for editors
    Schema(schema::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

/// What a command reports on.
#[derive(clap::Args)]
struct Subject {
    /// A model file, a pallet or a workspace, a definition, a barcode, or demo
    input: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Finding {
    Nothing,
    /// Images differ, or a picture lacks something.
    Something,
}

impl Finding {
    fn when(found: bool) -> Self {
        if found { Self::Something } else { Self::Nothing }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.command {
        // A push winds down in its own way.
        #[cfg(feature = "resonite")]
        Some(Command::Export(_)) => {}
        _ => signals::stop_cleanly(),
    }
    let result = match cli.command {
        Some(Command::Completions(args)) => completions::run(&args),
        None => view::run(cli.view),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Test(args)) => test::run(&args),
        Some(Command::Diff(args)) => diff::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Import(args)) => import::run(&args),
        #[cfg(feature = "resonite")]
        Some(Command::Export(platform)) => export::run(&platform),
        Some(Command::Schema(args)) => schema::run(&args),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
    };
    match result.inspect_err(|error| tell(error)) {
        Ok(Finding::Nothing) => ExitCode::SUCCESS,
        Ok(Finding::Something) => ExitCode::from(1),
        Err(Diagnostic { code: Code::NoAdapter, .. }) => ExitCode::from(3),
        Err(_) => ExitCode::from(2),
    }
}

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is fixed");
    ProgressBar::new(steps as u64).with_style(style)
}

/// Writes a line to standard error. If that is closed there is nobody left to tell.
fn tell(line: impl Display) {
    // Standard error has no buffer of its own.
    _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes a line to standard output. A reader that has left, as `head` does, is no error.
fn print(line: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Diagnostic::error(
            Code::WriteFailed,
            format!("cannot write the output: {error}"),
            "check where it is sent",
        )),
        _ => Ok(()),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value).expect("reports have only string keys"))
}
