//! `hookman list`.

mod json;
mod text;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use super::view::{self, Format};
use crate::claude::{Call, Event, Hook, HookSet, Reason, Verdict};
use crate::doctor;
use crate::host::Host;

const EXAMPLES: &str = "\
Examples:
  hookman list
  hookman list --command 'git push'
  hookman list --event PostToolUse --tool Edit --file src/a.ts
  hookman list --event SessionStart --match resume --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    view: view::Args,

    #[command(flatten)]
    call: view::call::Args,
}

/// What was asked, and the answer for each hook.
struct Listing<'a> {
    set: &'a HookSet,
    event: Option<&'static Event>,
    call: Option<Call>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    hook: &'a Hook,
    /// Why Claude Code does not start it.
    reason: Option<Reason>,
    /// Why it fails when Claude Code does.
    cannot_start: Option<String>,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let (event, call) = (args.call.event, args.call.call(host)?);
    let loaded = args.view.load(host)?;
    let set = &loaded;
    let mut obstacles = doctor::obstacles(host, set);
    let row = |Verdict { hook, reason }| {
        let obstacle = obstacles[set.index_of(hook)].take();
        Row { hook, cannot_start: obstacle.filter(|_| reason.is_none()), reason }
    };
    let is_asked_for = |it: &Verdict| event.is_none_or(|event| it.hook.is_meant_for(event));
    let rows = set.verdicts(call.as_ref()).into_iter().filter(is_asked_for).map(row).collect();
    let listing = Listing { set, event, call, rows };
    let mut out = super::style::stdout();
    match args.format {
        Format::Text => text::write(&mut out, &listing, host)?,
        Format::Json => json::write(&mut out, &listing)?,
    }
    out.flush()?;
    crate::platform::leave_until_exit(loaded);
    Ok(ExitCode::SUCCESS)
}

impl Listing<'_> {
    /// How many hooks each source holds.
    fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.set.sources.len()];
        for hook in &self.set.hooks {
            counts[hook.source] += 1;
        }
        counts
    }
}
