//! `hookman test`.

mod json;
mod text;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::style::{self, BAD, DIM};
use super::view::{self, Format};
use crate::claude::{Answer, Decision, Hook, HookSet};
use crate::document::{Document, MAX_FILE_BYTES};
use crate::host::Host;
use crate::simulate::{self, Payload, Skip, Trial};

const EXAMPLES: &str = "\
The hooks really run; the tool call does not.

Examples:
  hookman test --command 'git push --force' --expect block
  hookman test --event PostToolUse --tool Edit --file src/a.ts
  echo '{\"prompt\": \"hi\"}' | hookman test --event UserPromptSubmit --payload -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Exit 1 unless the hooks stop the call (block or ask), or let it pass
    #[arg(long, value_enum, value_name = "OUTCOME")]
    expect: Option<Expectation>,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    view: view::Args,

    #[command(flatten)]
    call: view::call::Args,

    /// Read the call from this JSON file (`-`: stdin); missing fields are made up
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tool", "command", "file", "input", "subject"])]
    payload: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Expectation {
    #[value(alias = "ask", alias = "deny")]
    Block,
    #[value(alias = "allow")]
    Pass,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let payload = payload(args, host)?;
    let call = payload.call.clone();
    let set = &args.view.load(host)?;
    let trial = with_patience(|| simulate::run(set, payload, host))?;
    let mut out = style::stdout();
    let printed = match args.format {
        Format::Text => text::write(&mut out, set, &call, &trial, host).map_err(Into::into),
        Format::Json => json::write(&mut out, set, &trial),
    };
    let printed = printed.and_then(|()| Ok(out.flush()?));

    // A closed pipe must not turn a failed check into a success.
    let is_stopped = matches!(trial.decision(), Decision::Block | Decision::Ask | Decision::Defer);
    let wanted = match args.expect {
        Some(Expectation::Block) if !is_stopped => "be blocked",
        Some(Expectation::Pass) if is_stopped => "pass",
        _ => return printed.map(|()| ExitCode::SUCCESS),
    };
    let complaint =
        format!("expected the call to {wanted}, but the result is `{}`", result(&trial));
    style::remark(BAD, "failed", &complaint);
    Ok(ExitCode::FAILURE)
}

/// Says what is going on if `work` takes long, as a hook that hangs does.
fn with_patience<T>(work: impl FnOnce() -> T) -> T {
    let (_working, done) = mpsc::channel::<()>();
    thread::spawn(move || {
        if done.recv_timeout(Duration::from_secs(5)) == Err(RecvTimeoutError::Timeout) {
            let note =
                "a hook is still running, until its `timeout` or for ten minutes; Ctrl-C ends it";
            style::remark(DIM, "waiting", note);
        }
    });
    work()
}

fn payload(args: &Args, host: &Host) -> Result<Payload> {
    if let Some(path) = &args.payload {
        let read = || Payload::of_json(read_json(path, host)?, args.call.event, host);
        return read().with_context(|| format!("cannot use `--payload {}`", path.display()));
    }
    match args.call.call(host)?.or(args.call.event.map(simulate::usual_call)) {
        Some(call) => Ok(Payload::of_call(call, host)),
        None => {
            bail!("say which call to try: `hookman test --command 'git push'`, or `--event Stop`")
        }
    }
}

/// The file may be a pipe, since the user named it.
fn read_json(path: &Path, host: &Host) -> Result<serde_json::Value> {
    let reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(std::fs::File::open(host.start.join(path))?),
    };
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        bail!("it is larger than {} MiB", MAX_FILE_BYTES >> 20);
    }
    Ok(serde_json::from_str(&Document::decode(path, &bytes).text)?)
}

/// The hooks' combined result, in a word or two.
fn result(trial: &Trial) -> &'static str {
    outcome(trial.decision(), trial.answers().any(|answer| answer.context.is_some()))
}

fn own_result(answer: &Answer) -> &'static str {
    outcome(answer.decision, answer.context.is_some())
}

fn outcome(decision: Decision, adds_context: bool) -> &'static str {
    match decision {
        Decision::Block => "blocked",
        Decision::Feedback => "feedback",
        Decision::Defer => "deferred",
        Decision::Ask => "ask",
        Decision::Allow => "allowed",
        Decision::None if adds_context => "context added",
        Decision::None => "no decision",
    }
}

fn explain_skip(set: &HookSet, (hook, skip): &(&Hook, Skip)) -> String {
    match skip {
        Skip::DoesNotFire(reason) => set.explain(hook, reason),
        Skip::NotACommand => "it would fire, but `hookman test` runs only command hooks".into(),
        Skip::AlreadyBlocked => "managed hooks run first, and one blocked the call".into(),
    }
}
