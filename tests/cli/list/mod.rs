//! `hookman list`.

mod calls;
mod input;
mod reasons;
mod sources;

use serde_json::{Value, json};
use snapbox::{assert_data_eq, str};

use crate::support::{Run, Sandbox};

pub const USER: &str = "home/.claude/settings.json";
pub const PROJECT: &str = "project/.claude/settings.json";
pub const LOCAL: &str = "project/.claude/settings.local.json";

pub fn command(text: &str) -> Value {
    json!({"type": "command", "command": text})
}

/// Settings with one group.
pub fn settings(event: &str, matcher: &str, handlers: &[Value]) -> Value {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": handlers}]}})
}

pub fn project_with(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, settings);
    sandbox
}

/// Runs a command with the sandbox's managed settings in place of the machine's.
pub fn viewing(sandbox: &Sandbox, args: &[&str]) -> Run {
    let managed = sandbox.path("project/../managed");
    sandbox.hookman(&[args, &["--managed-dir", managed.to_str().unwrap()]].concat())
}

fn list(sandbox: &Sandbox, args: &[&str]) -> Run {
    viewing(sandbox, &[&["list"], args].concat())
}

fn hooks(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let report = list(sandbox, &[&["--format", "json"], args].concat()).exits(0).json();
    report["hooks"].as_array().unwrap().clone()
}

/// Why the only hook does not run.
#[track_caller]
fn reason(sandbox: &Sandbox, args: &[&str]) -> String {
    let [hook] = &hooks(sandbox, args)[..] else { panic!("not exactly one hook") };
    assert_eq!(hook["runs"], false, "{hook}");
    hook["reason"].as_str().unwrap().to_owned()
}

#[test]
fn shows_hooks_by_event_and_matcher() {
    let guard = json!({"type": "command", "command": "true", "timeout": 5, "onFailure": "block"});
    let sandbox = project_with(&json!({"hooks": {
        "Stop": [{"hooks": [command("echo done"), {"type": "prompt", "prompt": "All tested?"}]}],
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [guard]},
            {"matcher": "edit", "hooks": [command("echo edited")]},
        ],
    }}));
    sandbox.write_json(USER, &settings("Stop", "", &[command("echo done")]));
    sandbox.write(
        LOCAL,
        format!("// mine\n{}", settings("SessionStart", "startup", &[command("date")])),
    );
    assert_data_eq!(
        list(&sandbox, &[]).exits(0).stdout,
        str![[r#"
SessionStart  when a session starts
  startup
    ✗ date
      ef39fd  local    .claude/settings.local.json:2
      └ the whole file is ignored: comments are not allowed (line 1)

PreToolUse  before a tool call
  Bash
    ✓ true
      c84971  project  .claude/settings.json:21  timeout 5s  blocks on failure
  edit
    ✗ echo edited
      41ca0b  project  .claude/settings.json:32
      └ matcher `edit` is case-sensitive: the tool is `Edit`

Stop  when Claude finishes a turn
  always
    ○ echo done
      6e94fb  user     ~/.claude/settings.json:7
      └ duplicate: the copy at .claude/settings.json:6 runs instead
    ✓ echo done
      fb77eb  project  .claude/settings.json:6
    ✓ prompt: All tested?
      e63fa1  project  .claude/settings.json:10

Files
  user     ~/.claude/settings.json           1 hook
  project  .claude/settings.json             4 hooks
  local    .claude/settings.local.json       ignored
           └ comments are not allowed (line 1)
  managed  ../managed/managed-settings.json  not found

3 of 6 hooks run. `hookman doctor` says how to repair what is broken.
This folder is not trusted yet: `claude` runs no hook here until you accept its
trust dialog. `claude -p` does not ask.

"#]]
    );
}

#[test]
fn names_the_files_when_there_are_no_hooks() {
    assert_data_eq!(
        list(&Sandbox::new(), &[]).exits(0).stdout,
        str![[r#"
Files
  user     ~/.claude/settings.json           not found
  project  .claude/settings.json             not found
  local    .claude/settings.local.json       not found
  managed  ../managed/managed-settings.json  not found

No hooks. `hookman init` installs some good ones.

"#]]
    );
}

#[test]
fn json_has_the_promised_fields() {
    let exec_form = json!({"type": "command", "command": "echo", "args": ["a b"]});
    let sandbox = project_with(&settings("PreToolUse", "Bash", &[exec_form]));
    assert_data_eq!(
        list(&sandbox, &["--format", "json"]).exits(0).stdout,
        str![[r#"
{
  "sources": [
    {
      "scope": "user",
      "name": null,
      "file": "@ROOT@/home/.claude/settings.json",
      "status": "missing",
      "reason": null,
      "hooks": 0
    },
    {
      "scope": "project",
      "name": null,
      "file": "@ROOT@/project/.claude/settings.json",
      "status": "loaded",
      "reason": null,
      "hooks": 1
    },
    {
      "scope": "local",
      "name": null,
      "file": "@ROOT@/project/.claude/settings.local.json",
      "status": "missing",
      "reason": null,
      "hooks": 0
    },
    {
      "scope": "managed",
      "name": null,
      "file": "@ROOT@/project/../managed/managed-settings.json",
      "status": "missing",
      "reason": null,
      "hooks": 0
    }
  ],
  "hooks": [
    {
      "id": "9b9ab7",
      "event": "PreToolUse",
      "matcher": "Bash",
      "if": null,
      "type": "command",
      "command": "echo",
      "args": [
        "a b"
      ],
      "action": "echo 'a b'",
      "timeout": null,
      "async": false,
      "scope": "project",
      "name": null,
      "file": "@ROOT@/project/.claude/settings.json",
      "line": 7,
      "runs": true,
      "reason": null,
      "cannot_start": null
    }
  ],
  "trusted": false
}

"#]]
    );
}

#[test]
fn long_lines_fit_eighty_columns() {
    let long = format!("echo {} {}", "word ".repeat(200), "x".repeat(300));
    let sandbox = project_with(&settings("PreToolUse", &"Bash|".repeat(40), &[command(&long)]));
    let shown = list(&sandbox, &[]).exits(0).says("…").stdout;
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    assert_eq!(hooks(&sandbox, &[])[0]["command"], long);
}

#[test]
fn colour_is_used_only_when_asked_for_or_on_a_terminal() {
    let sandbox = project_with(&settings("Stop", "", &[command("true")]));
    list(&sandbox, &[]).omits("\x1b");
    list(&sandbox, &["--color", "always"]).says("\x1b[32m✓");
}

#[test]
fn ids_survive_other_edits_and_tell_copies_apart() {
    let ids = |sandbox: &Sandbox| -> Vec<_> {
        hooks(sandbox, &[]).iter().map(|it| it["id"].clone()).collect()
    };
    let sandbox = project_with(&settings("Stop", "", &[command("a"), command("a")]));
    let before = ids(&sandbox);
    assert_ne!(before[0], before[1]);
    let slower = json!({"timeout": 9, "command": "a", "type": "command"});
    sandbox.write(PROJECT, settings("Stop", "", &[command("b"), slower, command("a")]).to_string());
    assert_eq!(ids(&sandbox)[1..], before);
}
