//! The logger template: a line in the audit log for every tool call.

mod input;

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answer::Answer;
use super::hook::Hook;
use super::scopes;
use super::sections::Section;
use crate::audit::{self, Call, Folder, Kind, Outcome};
use crate::scope::Scope;

const DEFAULT_KEEP_DAYS: u16 = 30;

/// The audit log.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LoggerOptions {
    /// How many days of calls, summaries and prompts to keep; 0 keeps them all. Default: 30.
    keep_days: Option<u16>,
}

impl Section for LoggerOptions {
    const NAME: &str = "logger";

    fn merge(&mut self, later: Self) {
        self.keep_days = later.keep_days.or(self.keep_days);
    }
}

pub fn run(hook: &Hook) -> Result<Answer> {
    let payload = &hook.payload;
    let outcome = match payload.hook_event_name.as_str() {
        "PostToolUse" => Outcome::Ok,
        "PostToolUseFailure" if payload.is_interrupt => Outcome::Interrupted,
        "PostToolUseFailure" => Outcome::Failed,
        "PermissionDenied" => Outcome::Stopped,
        _ => return Ok(Answer::Nothing),
    };
    let rule = if outcome == Outcome::Stopped { "auto-mode" } else { "" };
    record(hook, hook.scope, Kind::Calls, &call(hook, outcome, rule), None)?;
    Ok(Answer::Nothing)
}

/// Logs a call that another template stopped, since Claude Code raises no event for one.
pub fn record_stop(hook: &Hook, outcome: Outcome, rule: &str) {
    let Some(scope) = scopes::working_scope(hook, LoggerOptions::NAME) else { return };
    // Guards in two scopes both stop the call, and it is still one call.
    let mark = audit::id_mark(&hook.payload.tool_use_id);
    // The verdict must get through, and the logger reports a broken log at the next call.
    record(hook, scope, Kind::Calls, &call(hook, outcome, rule), mark.as_deref()).ok();
}

/// Where a template in `scope` logs.
pub fn folder(hook: &Hook, scope: Scope) -> Folder {
    match scope {
        Scope::User => Folder::of_user(&hook.host),
        Scope::Project | Scope::Local => Folder::of_project(&hook.project.main),
    }
}

/// Appends a record, unless a recent one holds `mark`. The day's first also drops old files.
pub fn record(
    hook: &Hook,
    scope: Scope,
    kind: Kind,
    record: &impl Serialize,
    mark: Option<&str>,
) -> Result<()> {
    if hook.is_test() {
        return Ok(());
    }
    let folder = folder(hook, scope);
    let failure = || format!("cannot write to `{}`", folder.path().display());
    if folder.append_once(kind, &serde_json::to_string(record)?, mark).with_context(failure)? {
        let options = LoggerOptions::load(&hook.host, scope, &hook.project.root)?;
        match options.keep_days.unwrap_or(DEFAULT_KEEP_DAYS) {
            0 => {}
            days => folder.keep_only(days).with_context(failure)?,
        }
    }
    Ok(())
}

fn call<'a>(hook: &'a Hook, outcome: Outcome, rule: &'a str) -> Call<'a, Value> {
    let Hook { payload, project, .. } = hook;
    let unless_same = |path: &'a Path, usual: &Path| match path == usual {
        true => Cow::default(),
        false => path.to_string_lossy(),
    };
    Call {
        time: audit::now().into(),
        session: payload.session_id.as_str().into(),
        tool: payload.tool_name.as_str().into(),
        input: input::for_log(&payload.tool_input),
        outcome,
        duration_ms: payload.duration_ms.map(|milliseconds| milliseconds.round() as u64),
        exit_code: exit_code(&payload.error),
        background: payload.is_background(),
        rule: rule.into(),
        agent: payload.agent_type.as_str().into(),
        id: payload.tool_use_id.as_str().into(),
        prompt_id: payload.prompt_id.as_str().into(),
        project: project.main.to_string_lossy(),
        worktree: unless_same(&project.root, &project.main),
        cwd: unless_same(payload.cwd.as_deref().unwrap_or(&project.root), &project.root),
    }
}

/// The rest of an error is the tool's output, which is never logged.
fn exit_code(error: &str) -> Option<i32> {
    error.lines().next()?.strip_prefix("Exit code ")?.parse().ok()
}
