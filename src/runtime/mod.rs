//! What the installed hooks do: `hookman run NAME [--scope SCOPE]`, a file or folder per template.
//!
//! Claude Code reads exit code 2 as "block", so only a template's verdict may block. Any other
//! failure exits 1, which Claude Code shows to the user and passes over.

mod activity;
mod answer;
mod changes;
mod check;
mod commands;
mod commit_review;
mod context;
mod file_note;
mod formatter;
mod gate;
mod globs;
mod guard;
mod hook;
mod logger;
mod manifest;
mod notify;
mod payload;
mod project;
mod prompt_log;
mod proposals;
mod scopes;
mod sections;
mod stdin;
mod stop_summary;
mod task;
mod worktree;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use self::answer::Answer;
pub use self::formatter::{FoundFormatter, formatters_in, json_indentation};
use self::hook::Hook;
pub use self::proposals::propose_options;
pub use self::sections::{TemplateOptions, faults_in};
use crate::redact;
use crate::scope::Scope;

/// Runs the template that `args`, the words after `run`, name.
pub fn run(args: &[OsString]) -> ExitCode {
    dispatch(args).unwrap_or_else(|error| {
        tell_user(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn dispatch(args: &[OsString]) -> Result<ExitCode> {
    let args: Vec<_> = args.iter().map(|arg| arg.to_str().unwrap_or_default()).collect();
    let Some((&name, flags)) = args.split_first() else {
        bail!("name a template to run; `hookman templates` lists them");
    };
    let scope = scope_in(flags)?;
    if flags.contains(&"--probe") {
        // How `init` proves that a script reaches hookman.
        writeln!(std::io::stdout(), "hookman {}", env!("CARGO_PKG_VERSION"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let template: fn(&Hook) -> Result<Answer> = match name {
        "guard" => return Ok(guard::run(scope)),
        "commit-review" => return Ok(commit_review::run(scope)),
        "notify" if flags.contains(&notify::DELIVER_FLAG) => {
            return notify::deliver().map(|()| ExitCode::SUCCESS);
        }
        "check" if flags.contains(&"--async") => |hook| check::run(hook, true),
        "check" => |hook| check::run(hook, false),
        "context" => context::run,
        "formatter" => formatter::run,
        "gate" => gate::run,
        "logger" => logger::run,
        "notify" => notify::run,
        "prompt-log" => prompt_log::run,
        "stop-summary" => stop_summary::run,
        _ => bail!("there is no template `{name}`; `hookman templates` lists them"),
    };
    let hook = Hook::receive(scope)?;
    if !scopes::is_outranked(&hook, name) {
        template(&hook).context(name.to_owned())?.send(&hook.payload.hook_event_name)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Flags that this hookman does not know are passed over: a teammate's newer one wrote them.
fn scope_in(flags: &[&str]) -> Result<Scope> {
    let spaced = flags.iter().position(|&flag| flag == "--scope").map(|at| flags.get(at + 1));
    let joined = || flags.iter().find_map(|flag| flag.strip_prefix("--scope="));
    match spaced.map(|name| name.copied().unwrap_or_default()).or_else(joined) {
        Some(name) => Scope::from_name(name)
            .with_context(|| format!("`--scope` takes `user`, `project` or `local`, not `{name}`")),
        None => Ok(Scope::Project),
    }
}

fn tell_user(message: &str) {
    // With standard error closed there is nobody left to tell.
    writeln!(std::io::stderr(), "hookman: {}", redact::shown(message)).ok();
}
