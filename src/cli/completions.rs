use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Finding, print};
use crate::diagnostic::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview completions bash > ~/.local/share/bash-completion/completions/palletview
  palletview completions zsh > ~/.zfunc/_palletview
  palletview completions fish > ~/.config/fish/completions/palletview.fish
  palletview completions powershell | Out-String | Invoke-Expression")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Finding> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "palletview", &mut script);
    print(String::from_utf8_lossy(&script).trim_end()).map(|()| Finding::Nothing)
}
