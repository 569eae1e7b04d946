//! `hookman run`: each template, given the payloads that Claude Code sends.

mod check;
mod commit_review;
mod context;
mod formatter;
mod gate;
mod logger;
mod notify;
mod prompt_log;
mod scopes;
mod stop_summary;
mod webhook;

use std::fs;

use serde_json::{Value, json};

use crate::support::{HOOKMAN, Run, Sandbox};

pub const LOGS: &str = "project/.claude/logs/hookman";
pub const USER_LOGS: &str = "home/.local/share/hookman/logs";

/// Made up, and in two halves so that secret scanners leave this file alone.
pub const TOKEN: &str = concat!("ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");

/// Runs a template as Claude Code would, with the fields that every payload has added.
pub fn hook(sandbox: &Sandbox, words: &str, fields: &Value) -> Run {
    let mut payload =
        json!({"session_id": "session-1", "prompt_id": "prompt-1", "cwd": sandbox.start});
    payload.as_object_mut().unwrap().extend(sandbox.rooted(fields).as_object().unwrap().clone());
    let mut command = sandbox.command(HOOKMAN);
    if !sandbox.env.iter().any(|(name, _)| name == "CLAUDE_PROJECT_DIR") {
        command.env("CLAUDE_PROJECT_DIR", sandbox.path("project"));
    }
    sandbox.run(command.arg("run").args(words.split(' ')), payload.to_string())
}

pub fn call(event: &str, tool: &str, input: Value) -> Value {
    let id = format!("toolu_{}", fastrand::u64(..));
    json!({"hook_event_name": event, "tool_name": tool, "tool_input": input, "tool_use_id": id})
}

pub fn command(event: &str, command: &str) -> Value {
    call(event, "Bash", json!({"command": command}))
}

/// The payload after Claude has written a file, named from the sandbox's root.
pub fn edit(file: &str) -> Value {
    call("PostToolUse", "Write", json!({"file_path": format!("@ROOT@/{file}"), "content": "text"}))
}

pub fn with(mut payload: Value, fields: Value) -> Value {
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload
}

pub fn set_options(sandbox: &Sandbox, options: Value) {
    sandbox.write_json("project/.claude/hookman.json", &options);
}

pub fn install(sandbox: &Sandbox, template: &str, scope: &str) {
    sandbox.hookman(&["add", template, "--scope", scope, "--yes"]).exits(0);
}

/// Every record in the files of one kind, such as `calls`.
pub fn records(sandbox: &Sandbox, folder: &str, kind: &str) -> Vec<Value> {
    let files = fs::read_dir(sandbox.path(folder)).into_iter().flatten().map(Result::unwrap);
    let files = files.filter(|file| file.file_name().to_str().unwrap().starts_with(kind));
    let text: String = files.map(|file| fs::read_to_string(file.path()).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn is_silent(run: Run) {
    let run = run.exits(0);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", ""));
}

/// What a hook that did not block gave Claude to read.
#[track_caller]
pub fn context_of(run: Run) -> String {
    run.exits(0).json()["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

#[test]
fn a_mistake_never_blocks() {
    let sandbox = Sandbox::new();
    sandbox.hookman(&["run"]).exits(1).says("name a template to run");
    sandbox.hookman(&["run", "loger"]).exits(1).says("there is no template `loger`");
    sandbox.hookman(&["run", "logger", "--scope", "all"]).exits(1).says("not `all`");
    for name in
        ["check", "context", "formatter", "gate", "logger", "notify", "prompt-log", "stop-summary"]
    {
        let run = sandbox.run(sandbox.command(HOOKMAN).args(["run", name]), "{\"tool_name\":");
        run.exits(1).says("the hook's input is not what Claude Code sends");
    }
}

#[test]
fn a_test_call_leaves_no_record() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("HOOKMAN_TEST", "1");
    is_silent(hook(&sandbox, "logger", &command("PostToolUse", "ls")));
    is_silent(hook(
        &sandbox,
        "prompt-log",
        &json!({"hook_event_name": "UserPromptSubmit", "prompt": "hi"}),
    ));
    assert!(!sandbox.exists(LOGS));
}
