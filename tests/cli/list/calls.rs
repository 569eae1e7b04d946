//! `list` for a call.

use serde_json::json;
use snapbox::{assert_data_eq, str};

use super::{command, hooks, list, project_with, reason, settings};
use crate::support::Sandbox;

fn filtered(matcher: &str, rule: &str) -> Sandbox {
    let handler = json!({"type": "command", "command": "true", "if": rule});
    project_with(&settings("PreToolUse", matcher, &[handler]))
}

#[test]
fn shows_what_fires_and_why_the_rest_does_not() {
    let on_push = json!({"type": "command", "command": "echo push", "if": "Bash(git push *)"});
    let sandbox = project_with(&json!({"hooks": {
        "PreToolUse": [
            {"matcher": "Edit", "hooks": [command("echo edit")]},
            {"matcher": "Bash", "hooks": [on_push]},
        ],
        "Stop": [{"hooks": [command("echo stop")]}],
    }}));
    assert_data_eq!(
        list(&sandbox, &["--command", "git push"]).exits(0).stdout,
        str![[r#"
PreToolUse  Bash: git push

Fires
  Bash, if Bash(git push *)
    ✓ echo push
      a651d8  project  .claude/settings.json:16

Does not fire
  Edit
    ○ echo edit
      e3627e  project  .claude/settings.json:7
      └ matcher `Edit` does not match `Bash`

Files
  user     ~/.claude/settings.json           not found
  project  .claude/settings.json             3 hooks
  local    .claude/settings.local.json       not found
  managed  ../managed/managed-settings.json  not found

1 of 2 hooks fires.
This folder is not trusted yet: `claude` runs no hook here until you accept its
trust dialog. `claude -p` does not ask.

"#]]
    );
}

#[test]
fn a_matcher_that_misses_is_explained() {
    let cases = [
        ("bash", "Bash", "matcher `bash` is case-sensitive: the tool is `Bash`"),
        ("Edit|Write", "Bash", "matcher `Edit|Write` does not match `Bash`"),
        ("Wirte", "Write", "matcher `Wirte` does not match `Write`: is `Wirte` a typo?"),
        ("Edit Write", "Edit", "matcher `Edit Write` is read as one name: separate names with `|`"),
        (
            "mcp__db",
            "mcp__db__query",
            "matcher `mcp__db` must be a whole tool name: write `mcp__db__.*`",
        ),
        (
            "Bash(git *)",
            "Bash",
            "a matcher sees only the tool's name: write `Bash`, and put `Bash(git *)` in `if`",
        ),
    ];
    for (matcher, tool, words) in cases {
        let sandbox = project_with(&settings("PreToolUse", matcher, &[command("true")]));
        assert_eq!(reason(&sandbox, &["--tool", tool]), words);
    }
}

#[test]
fn a_filter_that_misses_is_explained() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("Bash(git *)", &["--command", "ls"], "does not match this command"),
        ("Edit(*.ts)", &["--file", "a.py"], "does not match this file"),
        ("Edit(*.ts)", &["--tool", "Write", "--file", "a.ts"], "is for `Edit`, not `Write`"),
        ("Bash(git *)", &["--tool", "Bash"], "depends on the call's `command`"),
        ("bash(git *)", &["--command", "git log"], "case-sensitive: the tool is `Bash`"),
        ("git *", &["--command", "git log"], "takes one rule, such as `Bash(git *)`"),
        ("Agent(Explore)", &["--tool", "Agent"], "cannot look into"),
    ];
    for (rule, call, words) in cases {
        let reason = reason(&filtered("*", rule), call);
        assert!(reason.contains(words), "{rule}: {reason}");
    }
    assert!(reason(&filtered("Edit", "Bash"), &[]).contains("a tool that the matcher leaves out"));
}

#[test]
fn a_file_is_taken_from_the_start_folder() {
    let sandbox = filtered("Edit", "Edit(src/**)");
    assert_eq!(hooks(&sandbox, &["--tool", "Edit", "--file", "lib/../src/a.ts"])[0]["runs"], true);
    assert_eq!(hooks(&sandbox, &["--tool", "Edit", "--file", "lib/src/a.ts"])[0]["runs"], false);
}

#[test]
fn an_event_alone_lists_all_that_could_fire_on_it() {
    let sandbox = project_with(&settings("SessionStart", "resume", &[command("true")]));
    assert_eq!(hooks(&sandbox, &["--event", "SessionStart"])[0]["runs"], true);
    assert_eq!(hooks(&sandbox, &["--event", "SessionStart", "--match", "clear"])[0]["runs"], false);
    list(&sandbox, &["--event", "Stop"]).says("No Stop hooks.");
}

#[test]
fn a_misspelt_event_is_shown_with_the_one_it_means() {
    let sandbox = project_with(&settings("preToolUse", "Bash", &[command("true")]));
    assert!(reason(&sandbox, &["--command", "ls"]).contains("did you mean `PreToolUse`?"));
}

#[test]
fn a_call_that_makes_no_sense_is_refused() {
    let cases: [(&[&str], &str); 7] = [
        (&["--event", "PreTooluse"], "did you mean `PreToolUse`?"),
        (&["--event", "Sunrise"], "it may be newer than hookman"),
        (&["--tool", "bash"], "did you mean `--tool Bash`?"),
        (&["--tool", "Edit", "--command", "ls"], "`Edit` takes no command"),
        (&["--tool", "Edit", "--input", "[]"], "`--input` is not a JSON object"),
        (&["--event", "Stop", "--command", "ls"], "Stop is not about a tool call"),
        (&["--settings", "gone.json"], "`gone.json`, which does not exist"),
    ];
    let sandbox = Sandbox::new();
    for (args, words) in cases {
        list(&sandbox, args).exits(2).says(words);
    }
}
