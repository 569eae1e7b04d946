//! The one way a command writes: show the diff, ask, apply.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::style::{self, ACCENT, COULD_NOT, GOOD, WARN};
use super::{diff, prompt};
use crate::edit::{History, Plan, Step, Writer};
use crate::host::Host;
use crate::wording::{count, series};

// The flags of every command that writes. clap would take a doc comment for the command's own.
#[derive(clap::Args, Debug, Default, Clone, Copy)]
pub struct Consent {
    /// Write without asking
    #[arg(long, short)]
    pub yes: bool,

    /// Show the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Write through committed links that lead out of the repository
    #[arg(long)]
    pub follow_links: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Applied,
    NothingToDo,
    DryRun,
    Declined,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        if outcome == Outcome::Declined { Self::from(COULD_NOT) } else { Self::SUCCESS }
    }
}

/// Shows the plan on `out`, and applies it if the user agrees. `title` names it for `undo`.
/// `build` is called again if another hookman changed the files while this one waited its turn.
pub fn propose(
    out: &mut impl Write,
    host: &Host,
    consent: Consent,
    title: &str,
    mut build: impl FnMut() -> Result<Plan>,
) -> Result<Outcome> {
    let may_write = !consent.dry_run && (consent.yes || prompt::is_possible());
    if may_write
        && History::of(host).unfinished().is_some()
        && let Some(title) = Writer::acquire(host)?.recover()?
    {
        style::remark(
            WARN,
            "warning",
            &format!("`hookman {title}` was cut short, so its changes were taken back"),
        );
    }
    let mut plan = build()?;
    let mut writer = None;
    if consent.yes && !consent.dry_run && !plan.is_empty() {
        writer = Some(Writer::acquire(host)?);
        if plan.changed_elsewhere()?.is_some() {
            plan = build()?;
        }
    }
    let outcome = review(out, host, consent, &plan)?;
    if outcome == Outcome::Applied {
        writer.map_or_else(|| Writer::acquire(host), Ok)?.apply(&plan, title)?;
        let done =
            format!("changed {}; `hookman undo` takes it back", count(files(&plan).len(), "file"));
        style::remark(GOOD, "done", &done);
    }
    Ok(outcome)
}

/// Shows a plan and finds out what is to become of it.
pub fn review(out: &mut impl Write, host: &Host, consent: Consent, plan: &Plan) -> Result<Outcome> {
    match diff::write(out, host, plan).and_then(|()| out.flush()) {
        // `--yes | head` still means yes; ending quietly here would pass for success.
        Err(error) if consent.yes && error.kind() == io::ErrorKind::BrokenPipe => {}
        other => other?,
    }
    for note in plan.notes() {
        style::remark(ACCENT, "note", note);
    }
    if plan.is_empty() {
        style::remark(GOOD, "done", "nothing to change");
        return Ok(Outcome::NothingToDo);
    }
    let escapes = if consent.follow_links { Vec::new() } else { plan.escapes() };
    for (link, lands) in &escapes {
        let (link, lands) = (host.display(link), host.display(lands));
        let warning =
            format!("the committed link `{link}` leads out of the repository, to `{lands}`");
        style::remark(WARN, "warning", &warning);
    }
    if consent.dry_run {
        style::remark(ACCENT, "dry run", "nothing was written");
        return Ok(Outcome::DryRun);
    }
    let agreed = match (escapes.is_empty(), consent.yes) {
        (true, true) => true,
        (true, false) => {
            // The top of a long diff has scrolled away by now.
            summarise(host, plan);
            ask("Apply these changes?", true, "--yes")?
        }
        (false, _) => ask("Write outside the repository?", false, "--yes --follow-links")?,
    };
    Ok(if agreed { Outcome::Applied } else { cancelled() })
}

fn summarise(host: &Host, plan: &Plan) {
    let verb = |step: &Step| match step {
        _ if step.creates() => "to create",
        _ if step.deletes() => "to delete",
        _ => "to change",
    };
    for label in ["to create", "to change", "to delete"] {
        let changes = plan.changes().filter(|(_, step)| verb(step) == label);
        let files: BTreeSet<_> = changes.map(|(file, _)| host.display(file)).collect();
        if !files.is_empty() {
            style::remark(ACCENT, label, &series(files));
        }
    }
}

fn files(plan: &Plan) -> BTreeSet<&Path> {
    plan.changes().map(|(given, _)| given).collect()
}

pub fn cancelled() -> Outcome {
    style::remark(WARN, "cancelled", "nothing was written");
    Outcome::Declined
}

fn ask(question: &str, default: bool, flags: &str) -> Result<bool> {
    if !prompt::is_possible() {
        bail!("nothing was written, as there is no terminal to ask in; add `{flags}` to go ahead");
    }
    prompt::confirm(question, default)
}
