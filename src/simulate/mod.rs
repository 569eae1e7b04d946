//! Runs the hooks of a made-up call as Claude Code would. The tool call itself is never made.

mod launch;
mod payload;

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

pub use self::payload::{Payload, usual_call};
use crate::claude::{Answer, Decision, Ending, HandlerType, Hook, HookSet, Owner, Reason, Verdict};
use crate::host::Host;

/// What came of one call.
pub struct Trial<'a> {
    /// What the hooks were sent.
    pub payload: Value,
    pub runs: Vec<Run<'a>>,
    /// The other hooks of the event.
    pub skipped: Vec<(&'a Hook, Skip)>,
}

pub struct Run<'a> {
    pub hook: &'a Hook,
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    pub answer: Answer,
}

pub enum Skip {
    /// Claude Code would not run it either.
    DoesNotFire(Reason),
    /// It would fire, but needs a server or a model.
    NotACommand,
    /// Managed hooks go first, and one blocked the call.
    AlreadyBlocked,
}

/// What every hook of one call is started with.
struct Stage<'a> {
    set: &'a HookSet,
    payload: &'a Payload,
    /// Holds the transcript and the file that hooks may export variables to.
    scratch: &'a Path,
    /// Claude's current folder.
    folder: &'a Path,
    /// How many hooks share each core.
    crowding: u32,
}

pub fn run<'a>(set: &'a HookSet, mut payload: Payload, host: &Host) -> Result<Trial<'a>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    payload.complete(host, scratch.path())?;
    let folder = payload.json["cwd"].as_str().map(Path::new).filter(|folder| folder.is_dir());
    let folder = folder.unwrap_or(&host.start);

    let (mut firing, mut skipped) = (Vec::new(), Vec::new());
    for Verdict { hook, reason } in set.verdicts(Some(&payload.call)) {
        match reason {
            // Claude Code counts this as a failure to start, which `onFailure` can make a block.
            Some(Reason::NeedsPlugin(_)) => firing.push((hook, reason)),
            Some(reason) => skipped.push((hook, Skip::DoesNotFire(reason))),
            None if hook.kind() == Some(HandlerType::Command) => firing.push((hook, None)),
            None => skipped.push((hook, Skip::NotACommand)),
        }
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let crowding = firing.len().div_ceil(cores) as u32;
    let stage = Stage { set, payload: &payload, scratch: scratch.path(), folder, crowding };
    let goes_first =
        |hook| payload.call.event.name == "PreToolUse" && set.source(hook).owner == Owner::Managed;
    let (first, rest): (Vec<_>, Vec<_>) =
        firing.into_iter().partition(|(hook, _)| goes_first(hook));
    let mut runs = in_parallel(&stage, first);
    if runs.iter().any(|run| run.answer.decision == Decision::Block) {
        skipped.extend(rest.into_iter().map(|(hook, _)| (hook, Skip::AlreadyBlocked)));
    } else {
        runs.extend(in_parallel(&stage, rest));
    }
    Ok(Trial { payload: payload.json, runs, skipped })
}

/// Each hook comes with the reason that it cannot be started, if there is one.
fn in_parallel<'a>(stage: &Stage, hooks: Vec<(&'a Hook, Option<Reason>)>) -> Vec<Run<'a>> {
    thread::scope(|threads| {
        let start = |(hook, obstacle)| threads.spawn(move || launch::run(stage, hook, obstacle));
        let started: Vec<_> = hooks.into_iter().map(start).collect();
        let finish = |thread: thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        started.into_iter().map(finish).collect()
    })
}

impl Trial<'_> {
    pub fn decision(&self) -> Decision {
        self.answers().map(|answer| answer.decision).max().unwrap_or_default()
    }

    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.runs.iter().map(|run| &run.answer)
    }
}
