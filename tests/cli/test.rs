//! `hookman test`. What exit codes and output mean is in `conformance`.

use serde_json::{Value, json};
use snapbox::{assert_data_eq, str};

use crate::list::{PROJECT, command, project_with, settings, viewing};
use crate::support::{HOOKMAN, Run, Sandbox};

fn before_bash(handlers: &[Value]) -> Sandbox {
    project_with(&settings("PreToolUse", "Bash", handlers))
}

fn test(sandbox: &Sandbox, args: &[&str]) -> Run {
    viewing(sandbox, &[&["test"], args].concat())
}

#[test]
fn shows_each_hook_then_the_result() {
    let sandbox = project_with(&settings(
        "UserPromptSubmit",
        "",
        &[
            command("echo on branch main"),
            command("echo no secrets, please >&2; exit 1"),
            json!({"type": "prompt", "prompt": "Is it polite?"}),
        ],
    ));
    let run = test(&sandbox, &["--event", "UserPromptSubmit"]).exits(0);
    assert_data_eq!(
        run.stdout,
        str![[r#"
UserPromptSubmit  when you send a prompt

  ✓ echo on branch main
    a31b15  project  .claude/settings.json:7
    exit 0 in [..] ms: context added
    stdout │ on branch main

  ! echo no secrets, please >&2; exit 1
    c26db6  project  .claude/settings.json:11
    exit 1 in [..] ms: no decision
    stderr │ no secrets, please
    └ exit 1 is only an error, and Claude is not told: exit 2 to block, if that
      is meant

Not run
  ○ prompt: Is it polite?
    3fc368  project  .claude/settings.json:15
    └ it would fire, but `hookman test` runs only command hooks

Result: context added. Claude Code carries on.
  context │ on branch main
That leaves out 1 untried hook, which could decide otherwise.

"#]]
    );
}

#[test]
fn the_call_itself_is_never_made() {
    let sandbox = before_bash(&[command("true")]);
    test(&sandbox, &["--command", "touch made"]).exits(0).says("Result: no decision.");
    assert!(!sandbox.exists("project/made"));
}

#[test]
fn an_expectation_sets_the_exit_code() {
    let sandbox = before_bash(&[command("grep -q push && { echo no pushing >&2; exit 2; }; true")]);
    test(&sandbox, &["--command", "git push", "--expect", "block"])
        .exits(0)
        .says("reason │ no pushing");
    test(&sandbox, &["--command", "git push", "--expect", "pass"])
        .exits(1)
        .says("expected the call to pass, but the result is `blocked`");
    test(&sandbox, &["--command", "git log", "--expect", "pass"]).exits(0);
    test(&sandbox, &["--command", "git log", "--expect", "block"]).exits(1);
}

#[test]
fn a_block_after_the_tool_ran_is_no_block() {
    let sandbox = project_with(&settings("PostToolUse", "", &[command("exit 2")]));
    test(&sandbox, &["--event", "PostToolUse", "--file", "a.ts", "--expect", "block"])
        .exits(1)
        .says("The tool has already run");
}

#[test]
fn a_hook_gets_the_payload_folder_and_environment() {
    let show =
        r#"cat > payload; echo "$PWD|$CLAUDE_PROJECT_DIR|$COLOUR|$HOOKMAN_TEST|$HOME" > seen"#;
    let mut settings = settings("PostToolUse", "Write", &[command(show)]);
    settings["env"] = json!({"COLOUR": "$red", "HOME": "/elsewhere"});
    let sandbox = project_with(&settings);
    test(&sandbox, &["--event", "PostToolUse", "--tool", "Write", "--file", "src/a.ts"]).exits(0);
    let seen = sandbox.read("project/seen").replace(sandbox.root.to_str().unwrap(), "");
    assert_eq!(seen, "/project|/project|$red|1|/home\n");
    let payload = sandbox.read_json("project/payload");
    assert_eq!(payload["hook_event_name"], "PostToolUse");
    assert_eq!(
        payload["tool_input"],
        json!({"file_path": sandbox.path("project/src/a.ts"), "content": ""})
    );
}

#[test]
fn every_event_has_a_payload() {
    let sandbox = Sandbox::new();
    for event in &hookman::claude::EVENTS {
        sandbox.write_json(PROJECT, &settings(event.name, "", &[command("cat > payload")]));
        test(&sandbox, &["--event", event.name]).exits(0);
        let payload = sandbox.read_json("project/payload");
        assert_eq!(payload["hook_event_name"], event.name);
        assert!(payload["session_id"].is_string() && payload["cwd"].is_string());
    }
}

#[test]
fn a_payload_can_come_from_a_file_or_a_pipe() {
    let sandbox = before_bash(&[command("grep -q '\"command\":\"rm x\"' && exit 2")]);
    let payload = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm x"}});
    sandbox.write_json("project/call.json", &payload);
    test(&sandbox, &["--payload", "call.json", "--expect", "block"]).exits(0);
    let mut piped = sandbox.command(HOOKMAN);
    piped.args(["test", "--payload", "-", "--managed-dir", "../managed"]);
    sandbox.run(&mut piped, payload.to_string()).exits(0).says("Result: blocked.");
    sandbox.run(&mut piped, "{}").exits(2).says("it has no `hook_event_name`: add `--event`");
    sandbox.run(&mut piped, "{\n,").exits(2).says("at line 2");
}

#[test]
fn a_call_is_needed() {
    test(&Sandbox::new(), &[]).exits(2).says("say which call to try");
}

#[test]
fn hooks_run_side_by_side() {
    let meets = |own, other| {
        let wait = format!("touch {own}; until [ -e {other} ]; do sleep 0.01; done");
        json!({"type": "command", "command": wait, "timeout": 20})
    };
    let sandbox = before_bash(&[meets("a", "b"), meets("b", "a")]);
    test(&sandbox, &["--command", "ls"]).exits(0).omits("timed out");
}

#[test]
fn a_timeout_ends_all_that_the_hook_started() {
    // The reader sees the end of the FIFO only once the background child is gone.
    let hook = "exec 3<> held; sleep 600 & wait";
    let sandbox = before_bash(&[json!({"type": "command", "command": hook, "timeout": 0.5})]);
    sandbox.run(sandbox.command("mkfifo").arg("held"), "").exits(0);
    let fifo = sandbox.path("project/held");
    let (sender, closed) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::fs::read(fifo).is_ok()));
    test(&sandbox, &["--command", "ls"]).exits(0).says("it timed out");
    assert_eq!(closed.recv_timeout(std::time::Duration::from_secs(30)), Ok(true));
}

#[test]
fn a_slow_guard_is_called_out() {
    test(&before_bash(&[command("sleep 0.15")]), &["--command", "ls"]).says("slower than 100 ms");
}

#[test]
fn a_managed_block_spares_the_other_hooks() {
    let sandbox = before_bash(&[command("touch ran")]);
    sandbox.write_json(
        "managed/managed-settings.json",
        &settings("PreToolUse", "", &[command("exit 2")]),
    );
    test(&sandbox, &["--command", "ls"]).says("managed hooks run first, and one blocked the call");
    assert!(!sandbox.exists("project/ran"));
}

#[test]
fn output_is_masked_tamed_and_cut() {
    let mut settings =
        settings("Stop", "", &[command(r#"printf '%s\033[2J\n' "$API_KEY"; seq 100"#)]);
    settings["env"] = json!({"API_KEY": "hunter2hunter2"});
    let sandbox = project_with(&settings);
    test(&sandbox, &["--event", "Stop", "--color", "always"])
        .says(r"***\u{1b}[2J")
        .says("and 89 more lines")
        .omits("hunter2");
    test(&sandbox, &["--event", "Stop", "--format", "json"]).omits("hunter2");
}

#[test]
fn a_file_too_broken_to_list_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, "{\n\"hooks\": {");
    test(&sandbox, &["--command", "ls"])
        .says("No hook of `.claude/settings.json` runs:")
        .says("(line 2)");
}

#[test]
fn names_answers_that_do_less_than_they_seem_to() {
    let specific = |fields| {
        format!(r#"echo '{{"hookSpecificOutput": {{"hookEventName": "PreToolUse", {fields}}}}}'"#)
    };
    for (script, warning) in [
        ("echo use pnpm; exit 2".to_owned(), "Claude is shown only stderr"),
        ("echo 'Traceback (most recent call last):' >&2; exit 1".to_owned(), "it crashed"),
        (r#"echo '{"block": true}'"#.to_owned(), "knows no field of this JSON"),
        (
            specific(r#""permissionDecision": "deny", "reason": "no""#),
            "name it `permissionDecisionReason`",
        ),
        (specific(r#""updatedInput": {"timeout": 5}"#), "without `command` the call fails"),
    ] {
        test(&before_bash(&[command(&script)]), &["--command", "ls"])
            .says(warning)
            .omits("exit 2 to block");
    }
}

#[test]
fn a_hook_that_is_meant_to_take_its_time_is_not_called_slow() {
    let gate = json!({"type": "command", "command": "sleep 0.2", "timeout": 600});
    test(&before_bash(&[gate]), &["--command", "ls"]).omits("slower than");
}
