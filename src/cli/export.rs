use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Finding, print, print_json, tell};
use crate::diagnostic::{Diagnostic, Printable, Result, Severity};
use crate::resonite::{Avatar, Forced, LitMaterial, Plan, PushOptions, find_avatar, list_avatars, push};
use crate::shot::Switch;
use crate::stage::OpenOptions;

#[derive(clap::Subcommand)]
pub enum Platform {
    /// Push an avatar into the Resonite world that you host, or update it there
    #[command(after_help = "Examples:
  palletview export resonite                                  List the workspace's avatars and their hashes
  palletview export resonite com.example.fox:fox.dh-avatar    Push it into the one session on this machine
  palletview export resonite fox.vrm --dry-run                Print what would be pushed")]
    Resonite(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// The avatar: a barcode, a definition, a pallet or a model file. With none, the workspace's avatars are listed
    input: Option<PathBuf>,
    /// The session's ResoniteLink port [default: that of the one session that announces itself within 11 seconds]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Which to update, if the world holds several pushes of the avatar
    #[arg(long, value_name = "ID")]
    slot: Option<String>,
    /// Push a new object even if the world holds this avatar
    #[arg(long, value_name = "on", num_args = 0..=1, default_missing_value = "on", conflicts_with = "slot")]
    new: Option<String>,
    /// What a lit material becomes, over the setting litMaterial
    #[arg(long)]
    lit: Option<LitMaterial>,
    /// Whether spring chains are pushed, over the setting springBones
    #[arg(long)]
    spring_bones: Option<Switch>,
    /// Whether the wearer's head is hidden from them, over the setting hideHead
    #[arg(long)]
    hide_head: Option<Switch>,
    /// Rewrite the avatar even if its content hash matches
    #[arg(long)]
    rebuild: bool,
    /// Print the plan as JSON, and connect to nothing
    #[arg(long)]
    dry_run: bool,
    /// Print each step's details and every note
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    open: OpenOptions,
}

pub fn run(Platform::Resonite(args): &Platform) -> Result<Finding> {
    static IS_CANCELED: AtomicBool = AtomicBool::new(false);
    let is_on = |switch: Option<Switch>| switch.map(|own| own == Switch::On);
    let forced =
        Forced { lit_material: args.lit, spring_bones: is_on(args.spring_bones), hide_head: is_on(args.hide_head) };
    // `--new` needs no value, so the word after it may be INPUT.
    let (switch, word) = args
        .new
        .as_ref()
        .map_or((None, None), |own| own.parse().map_or((Some(Switch::On), Some(own.into())), |own| (Some(own), None)));
    let Some(path) = &args.input.clone().or(word) else { return list(&args.open, forced) };
    let avatar = Avatar::read(&find_avatar(path, &args.open)?, forced)?;
    avatar.diagnostics.faults().for_each(tell);
    let notes = if args.dry_run {
        let plan = Plan::new(&avatar)?;
        print_json(&plan).map(|()| plan.notes)?
    } else {
        // Where no handler can be set, Ctrl-C still ends the process.
        _ = ctrlc::set_handler(|| IS_CANCELED.store(true, Ordering::Relaxed));
        let is_new = is_on(switch).unwrap_or(false);
        let options = PushOptions {
            port: args.port,
            slot: args.slot.clone(),
            is_new,
            rebuilds: args.rebuild,
            ..PushOptions::default()
        };
        let pushed = push(&avatar, &options, &IS_CANCELED, &|step, detail| match detail {
            None => tell(step),
            Some(detail) if args.verbose => tell(format_args!("      {}", Printable(detail))),
            Some(_) => {}
        })?;
        print(format_args!("{}: {pushed}", Printable(&avatar.barcode))).map(|()| pushed.notes)?
    };
    let (shown, hidden): (Vec<&Diagnostic>, Vec<_>) =
        notes.iter().partition(|own| args.verbose || own.severity > Severity::Note);
    shown.into_iter().for_each(tell);
    if !hidden.is_empty() {
        tell(format_args!("notes on what does not carry over: {}; --verbose prints them", hidden.len()));
    }
    Ok(Finding::when(avatar.diagnostics.has_errors() || notes.has_errors()))
}

fn list(options: &OpenOptions, forced: Forced) -> Result<Finding> {
    let (avatars, mut faults) = list_avatars(options)?;
    if avatars.is_empty() {
        tell("the workspace has no .dh-avatar");
    }
    for (barcode, input) in avatars {
        let hash = Avatar::read(&input, forced).map(|own| own.content_hash).map_err(|fault| faults.push(fault));
        print(format_args!("{}  {}", Printable(&barcode), hash.as_deref().unwrap_or("cannot be pushed")))?;
    }
    faults.iter().for_each(tell);
    Ok(Finding::when(!faults.is_empty()))
}
