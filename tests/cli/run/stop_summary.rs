use serde_json::{Value, json};

use super::{LOGS, TOKEN, command, edit, hook, install, is_silent, records, with};
use crate::support::{Run, Sandbox};

/// A transcript in Claude Code's format. Each call is its tool, its input and how it ended.
fn write_transcript(sandbox: &Sandbox, calls: &[(&str, Value, &str)]) {
    let now = jiff::Timestamp::now().to_string();
    let user = |prompt: &str, content: Value| json!({"type": "user", "promptId": prompt, "timestamp": now, "message": {"content": content}});
    let earlier = [("Bash", json!({"command": "an earlier turn's"}), "ok")];
    let resent = json!({"type": "tool_use", "id": "older", "name": "Bash", "input": {}});
    let quoted = json!({"type": "api-request-blob", "message": {"content": [resent]}});
    let mut rows = Vec::new();
    for (prompt, calls) in [("prompt-0", &earlier[..]), ("prompt-1", calls)] {
        rows.extend([user(prompt, json!("go")), quoted.clone()]);
        for (number, (tool, input, end)) in calls.iter().enumerate() {
            let id = format!("{prompt}-{number}");
            let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
            rows.push(json!({"type": "assistant", "message": {"content": [block]}}));
            let result = json!({"type": "tool_result", "tool_use_id": id, "is_error": *end != "ok", "content": "x".repeat(70_000)});
            let denial = (*end == "stopped").then_some("permission-rule");
            rows.push(with(user(prompt, json!([result])), json!({"toolDenialKind": denial})));
        }
    }
    sandbox.write(
        "transcript",
        rows.iter().map(|row| format!("{}\n", sandbox.rooted(row))).collect::<String>(),
    );
}

fn stop(sandbox: &Sandbox, fields: Value) -> Run {
    let payload = json!({"hook_event_name": "Stop", "transcript_path": "@ROOT@/transcript"});
    hook(sandbox, "stop-summary", &with(payload, fields)).exits(0)
}

fn summary(sandbox: &Sandbox) -> String {
    stop(sandbox, json!({})).json()["systemMessage"].as_str().unwrap().to_owned()
}

fn bash<'a>(text: &str, end: &'a str) -> (&'a str, Value, &'a str) {
    ("Bash", json!({"command": text}), end)
}

fn write(file: &str) -> (&'static str, Value, &'static str) {
    ("Write", json!({"file_path": format!("@ROOT@/project/{file}")}), "ok")
}

#[test]
fn tells_and_records_what_the_turn_did() {
    let sandbox = Sandbox::new();
    let calls = [
        write("a.rs"),
        write("a.rs"),
        bash(&format!("deploy {TOKEN}"), "failed"),
        bash("rm -rf /", "stopped"),
    ];
    write_transcript(&sandbox, &calls);
    let expected = "This turn: 4 tool calls\nChanged 1 file: a.rs\nRan 1 command: `deploy ***`\n\
        1 call failed: `deploy ***`\n1 call stopped: `rm -rf /`\nSource was edited and no tests were run";
    assert_eq!(summary(&sandbox), expected);
    assert_eq!(records(&sandbox, LOGS, "turns")[0]["summary"], expected);
    sandbox
        .hookman(&["log", "--turns", "--file", "a.rs"])
        .says("4 tool calls Changed 1 file: a.rs");
    is_silent(stop(&sandbox, json!({"stop_hook_active": true})));
}

#[test]
fn is_silent_after_a_turn_with_no_call() {
    let sandbox = Sandbox::new();
    write_transcript(&sandbox, &[]);
    is_silent(stop(&sandbox, json!({})));
    is_silent(stop(&sandbox, json!({"prompt_id": null})));
    assert!(!sandbox.exists(LOGS));
}

#[test]
fn knows_a_test_run() {
    let sandbox = Sandbox::new();
    let warns = |calls: &[_]| {
        write_transcript(&sandbox, calls);
        summary(&sandbox).lines().find(|line| line.starts_with("Source")).map(str::to_owned)
    };
    for text in [
        "cd a && cargo +nightly test",
        "uv run pytest -q",
        "npm run test:unit",
        "python -m unittest",
        "./run-tests.sh",
    ] {
        assert_eq!(warns(&[write("a.py"), bash(text, "failed")]), None, "{text}");
    }
    for text in [
        "echo cargo test",
        "test -f a",
        "npm install jest",
        "python3 -m pip install pytest",
        "python3 -m py_compile tests/test_a.py",
        "cat tests/a.py",
        "cargo check --tests",
    ] {
        assert!(warns(&[write("a.py"), bash(text, "ok")]).is_some(), "{text}");
    }
    assert_eq!(
        warns(&[bash("pytest", "ok"), write("a.py")]).unwrap(),
        "Source was edited after the last test run"
    );
    assert_eq!(warns(&[write("README.md")]), None);
}

#[test]
fn counts_files_that_a_command_changed_and_not_older_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("project/docs/gone.txt", "");
    sandbox.commit_all();
    sandbox.write("project/before.txt", "");
    write_transcript(&sandbox, &[bash("./generate && rm docs/*", "ok")]);
    // File times come from a clock that ticks every few milliseconds.
    std::thread::sleep(std::time::Duration::from_millis(30));
    sandbox.write("project/made.txt", "");
    std::fs::remove_file(sandbox.path("project/docs/gone.txt")).unwrap();
    assert!(summary(&sandbox).contains("Changed 2 files: docs/gone.txt, made.txt\n"));

    write_transcript(&sandbox, &[bash("./generate", "ok")]);
    std::thread::sleep(std::time::Duration::from_millis(30));
    sandbox.write("project/docs/new.txt", "");
    assert!(summary(&sandbox).contains("Changed 1 file: docs/new.txt\n"));
}

#[test]
fn the_log_adds_subagents_calls_and_stands_in_for_a_transcript() {
    let sandbox = Sandbox::new();
    write_transcript(&sandbox, &[bash("ls", "ok"), ("Agent", json!({}), "ok")]);
    for payload in [
        with(command("PostToolUse", "ls"), json!({"tool_use_id": "prompt-1-0"})),
        with(command("PostToolUse", "another session's"), json!({"session_id": "other"})),
        edit("project/a.md"),
    ] {
        is_silent(hook(&sandbox, "logger", &payload));
    }
    let rest = "tool calls\nChanged 1 file: a.md\nRan 1 command: `ls`";
    assert_eq!(summary(&sandbox), format!("This turn: 3 {rest}"));
    std::fs::remove_file(sandbox.path("transcript")).unwrap();
    assert_eq!(summary(&sandbox), format!("This turn: 2 {rest}"));
    is_silent(stop(&sandbox, json!({"prompt_id": "prompt-2"})));
}

#[test]
fn with_no_transcript_and_no_logger_it_names_new_uncommitted_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.txt", "1");
    sandbox.commit_all();
    sandbox.write("project/a.txt", "22");
    assert_eq!(summary(&sandbox), "Uncommitted changes: a.txt");
    is_silent(stop(&sandbox, json!({"prompt_id": "prompt-2"})));
    sandbox.write("project/b.txt", "");
    install(&sandbox, "logger", "project");
    is_silent(stop(&sandbox, json!({"prompt_id": "prompt-3"})));
}

#[test]
fn sends_claude_back_once_for_conflicts() {
    let sandbox = Sandbox::new();
    sandbox.commit_all();
    for branch in ["one", "two"] {
        sandbox.git(&["checkout", "-q", "-b", branch, "work"]);
        sandbox.write("project/a.txt", branch);
        sandbox.commit_all();
    }
    let merge = ["-c", "user.name=test", "-c", "user.email=test@example.com", "merge", "one"];
    sandbox.run(sandbox.command("git").args(merge), "").exits(1);
    write_transcript(&sandbox, &[write("a.txt")]);
    assert_eq!(
        stop(&sandbox, json!({})).says("conflicts are unresolved in a.txt").json()["decision"],
        "block"
    );
    stop(&sandbox, json!({"stop_hook_active": true}))
        .omits("block")
        .says("Unresolved merge conflicts: a.txt");

    sandbox.git(&["add", "a.txt"]);
    stop(&sandbox, json!({})).says("conflicts are unresolved in a.txt");
    sandbox.write("project/a.txt", "both");
    stop(&sandbox, json!({})).omits("conflict");
}

#[test]
fn sees_a_rename_and_a_commands_edit_after_the_tests() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.py", "");
    sandbox.commit_all();
    for (commands, is_untested) in [
        ("pytest; sed -i s/a/b/ b.py", true),
        ("pytest && echo >>b.py", true),
        ("pytest; cp ../old.py b.py", true),
        ("pytest; cp b.py ../backup/", false),
        ("pytest; ruff check b.py", false),
    ] {
        write_transcript(&sandbox, &[bash("mv a.py b.py", "ok"), bash(commands, "ok")]);
        std::thread::sleep(std::time::Duration::from_millis(30));
        sandbox.git(&["mv", "a.py", "b.py"]);
        let summary = summary(&sandbox);
        assert!(summary.contains("Changed 2 files: a.py, b.py"), "{summary}");
        assert_eq!(summary.ends_with("edited after the last test run"), is_untested, "{commands}");
        sandbox.git(&["mv", "b.py", "a.py"]);
    }
}

#[test]
fn git_looks_at_the_files_only_if_a_command_could_have_changed_one() {
    let sandbox = Sandbox::new();
    let real = sandbox.path("bin/git").read_link().unwrap();
    std::fs::remove_file(sandbox.path("bin/git")).unwrap();
    sandbox.write_script(
        "bin/git",
        &format!("#!/bin/sh\necho \"$*\" >>../asked\nexec '{}' \"$@\"\n", real.display()),
    );
    let asks_status = |text| {
        sandbox.write("asked", "");
        write_transcript(&sandbox, &[write("a.md"), bash(text, "ok")]);
        summary(&sandbox);
        sandbox.read("asked").contains(" status ")
    };
    for text in [
        "cd src && rg -n a 2>/dev/null | head -5",
        "git -C . diff; sed -n 1,9p a; find . -name a | xargs wc -l",
    ] {
        assert!(!asks_status(text), "{text}");
    }
    for text in [
        "make",
        "cat a >b",
        "sed -ni 1p a",
        "git stash",
        "find . -delete",
        "ls $(./build)",
        "ls | xargs rm",
        "script/test",
        "hatch run test",
    ] {
        assert!(asks_status(text), "{text}");
    }
}
