//! `hookman undo`: take back the last change.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use jiff::tz::TimeZone;

use super::change::{self, Consent, Outcome};
use super::style::{self, GOOD};
use crate::edit::{History, Writer};
use crate::host::Host;
use crate::install::ignore;
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman undo            take back the last change; again for the one before
  hookman undo --dry-run  see what that would be";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Consider only changes to your user settings, or only those made in this project
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let history = History::of(host);
    let record = history.last_here(args.scope)?;
    let mut reversal = record.reversal()?;
    ignore::note_exposed(&mut reversal, host)?;
    let time = record.time.parse().map(|time| TimeZone::system().to_datetime(time));
    let time =
        time.map_or(record.time.clone(), |time| time.strftime("%H:%M on %Y-%m-%d").to_string());
    reversal.note(format!("undoing `hookman {}`, run at {time}", record.title));
    let outcome = change::review(&mut style::stdout(), host, args.consent, &reversal)?;
    let is_settled = outcome == Outcome::NothingToDo && !args.consent.dry_run;
    if outcome == Outcome::Applied || is_settled {
        let writer = Writer::acquire(host)?;
        ensure!(
            history.last_here(args.scope)? == record,
            "another hookman wrote in the meantime; run the command again"
        );
        writer.revert(&reversal, &record)?;
    }
    if outcome == Outcome::Applied {
        style::remark(GOOD, "done", &format!("undid `hookman {}`", record.title));
    }
    Ok(outcome.into())
}
