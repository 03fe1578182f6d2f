//! The command line, one file a command.

mod bench;
mod diff;
mod info;
mod render;
mod test;
mod view;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::{Code, Diagnostic, Result};

const EXAMPLES: &str = "Examples:
  palletview                                             Open the demo pallet in a window
  palletview render model.glb --profile all -o out.png   Built-in, URP and HDRP side by side
  palletview info model.glb --profile urp                The properties that URP's shader gets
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
    /// Describe the posed scene; needs no GPU
    Info(info::Args),
    /// Time loading, frames and each pass
    Bench(bench::Args),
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
    let result = match cli.command {
        None => view::run(cli.view),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Test(args)) => test::run(args),
        Some(Command::Diff(args)) => diff::run(&args),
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

/// Writes a line to standard error. If that is closed there is nobody left to tell.
fn tell(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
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
