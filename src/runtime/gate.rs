//! The gate template: the project's checks must pass before Claude commits or pushes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::Answer;
use super::commands::{self, Invocation};
use super::hook::Hook;
use super::project::Project;
use super::sections::{Section, seconds};
use super::{logger, task};
use crate::audit::Outcome;
use crate::git::Repository;
use crate::redact;
use crate::shell::{Argument, Arguments};

const DEFAULT_SECONDS: u32 = 300;
/// Less than the settings entry's timeout, past which Claude Code would let the call through.
const MOST_SECONDS: u32 = 590;

/// Checks that must pass before Claude commits or pushes.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GateOptions {
    /// Shell commands, run in order in the project's folder until one fails: `["npm test"]`.
    commands: Vec<String>,
    /// What they come before. Default: `["commit", "push"]`.
    before: Option<Vec<Action>>,
    /// Seconds allowed for all of them, at most 590. Default: 300.
    timeout: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Commit,
    Push,
}

impl Section for GateOptions {
    const NAME: &str = "gate";

    fn merge(&mut self, mut later: Self) {
        later.commands.retain(|command| !self.commands.contains(command));
        self.commands.extend(later.commands);
        self.before = later.before.or(self.before.take());
        self.timeout = later.timeout.or(self.timeout);
    }
}

pub fn run(hook: &Hook) -> Result<Answer> {
    let command = hook.payload.tool_input["command"].as_str().unwrap_or_default();
    if !(command.contains("commit") || command.contains("push")) {
        return Ok(Answer::Nothing);
    }
    let invocations = commands::invocations(command);
    let actions: Vec<_> = invocations.iter().filter_map(|each| gated(hook, each)).collect();
    if actions.is_empty() {
        return Ok(Answer::Nothing);
    }
    let options: GateOptions = match hook.options() {
        Ok(options) => options,
        Err(error) => return Ok(refuse(hook, &format!("its options are broken: {error}"))),
    };
    let is_chosen =
        |action: &Action| options.before.as_ref().is_none_or(|all| all.contains(action));
    let Some((_, project)) = actions.iter().find(|(action, _)| is_chosen(action)) else {
        return Ok(Answer::Nothing);
    };
    if options.commands.is_empty() {
        let file = hook.host.display(&hook.scope.options_file(&hook.host, &hook.project.root));
        let message = format!("hookman gate checked nothing: add `gate.commands` to {file}");
        return Ok(Answer::Message(message));
    }
    Ok(match first_failure(hook, project, &options) {
        Some(failure) => refuse(hook, &failure),
        None => Answer::Nothing,
    })
}

fn first_failure(hook: &Hook, project: &Project, options: &GateOptions) -> Option<String> {
    let deadline = Instant::now() + seconds(options.timeout, DEFAULT_SECONDS, MOST_SECONDS);
    options.commands.iter().find_map(|written| {
        let left: Duration = deadline.saturating_duration_since(Instant::now());
        let how = task::run_check(&hook.host, project, written, None, left).err()?;
        Some(format!("`{written}` {how}"))
    })
}

fn refuse(hook: &Hook, why: &str) -> Answer {
    logger::record_stop(hook, Outcome::Stopped, GateOptions::NAME);
    let reason = format!(
        "hookman gate stopped this command, and no part of it ran, so make any repair in a call of its own: {why}"
    );
    Answer::Permission { decision: "deny", reason: redact::mask(&reason).into_owned() }
}

/// The commit or push that `invocation` makes in this repository, and the checkout it is made in.
fn gated(hook: &Hook, invocation: &Invocation) -> Option<(Action, Project)> {
    let (action, folder) = git_action(invocation)?;
    let folder = match folder.strip_prefix("~") {
        Ok(inside) => hook.host.home.join(inside),
        Err(_) => hook.payload.cwd.as_ref().unwrap_or(&hook.host.start).join(folder),
    };
    let folder = dunce::canonicalize(&folder).unwrap_or(folder);
    let project = Project::locate(&hook.host, hook.scope, Some(&folder));
    let ours = project.repository.as_ref().map(|repository| &repository.root);
    let is_ours = match Repository::discover(&folder) {
        Some(target) if ours.is_some() => ours == Some(&target.root),
        _ => folder.starts_with(&project.root),
    };
    is_ours.then_some((action, project))
}

fn git_action(invocation: &Invocation) -> Option<(Action, PathBuf)> {
    let words = invocation.words.get(1..).filter(|_| invocation.program() == "git")?;
    let mut folder = invocation.folder.clone();
    let mut arguments = Arguments::new(words, crate::git::VALUED_OPTIONS);
    let (index, action) = loop {
        match arguments.next()? {
            (_, Argument::Option { name: "C", value: Some(value) }) if !value.contains('$') => {
                folder = if value.starts_with('~') { value.into() } else { folder.join(value) };
            }
            (index, Argument::Operand("commit")) => break (index, Action::Commit),
            (index, Argument::Operand("push")) => break (index, Action::Push),
            (_, Argument::Operand(_)) => return None,
            _ => {}
        }
    };
    let mut rest = Arguments::new(&words[index + 1..], "m message F file C c o push-option");
    let sends_nothing = rest.any(|(_, argument)| {
        match argument {
            Argument::Option { name: "dry-run" | "help" | "h", .. } => true,
            // To `commit`, `-n` is `--no-verify`.
            Argument::Option { name: "n" | "d" | "delete", .. } => action == Action::Push,
            _ => false,
        }
    });
    (!sends_nothing || words.iter().any(|word| word == "--no-dry-run")).then_some((action, folder))
}
