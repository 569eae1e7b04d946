//! Files as people save them, and files that a stranger made to hurt.

use serde_json::json;

use super::{PROJECT, command, hooks, list, project_with, reason, settings};
use crate::support::{Sandbox, encode};

#[test]
fn every_way_of_saving_gives_the_same_hooks() {
    let sandbox = project_with(&settings("Stop", "", &[command("echo 完了 ✅")]));
    let (clean, expected) = (sandbox.read(PROJECT), hooks(&sandbox, &[]));
    let windows = clean.replace('\n', "\r\n").replace("  ", "\t");
    for (text, encoding) in
        [(&*windows, "utf-8"), (clean.trim(), "utf-8-sig"), (&windows, "utf-16")]
    {
        sandbox.write(PROJECT, encode(text, Some(encoding)));
        assert_eq!(hooks(&sandbox, &[]), expected, "{encoding}");
    }
}

#[test]
fn what_is_not_a_small_regular_file_is_refused() {
    let refusal = |make: &dyn Fn(&Sandbox), words| {
        let sandbox = Sandbox::new();
        sandbox.write("project/.claude/.keep", "");
        make(&sandbox);
        list(&sandbox, &[]).exits(0).says(words);
    };
    let fifo = |it: &Sandbox| drop(it.run(it.command("mkfifo").arg(it.path(PROJECT)), "").exits(0));
    refusal(&fifo, "it is not a regular file");
    refusal(&|it| it.link(PROJECT, "/dev/zero"), "it is not a regular file");
    refusal(&|it| it.link(PROJECT, "settings.json"), "symbolic links");
    refusal(&|it| it.write(PROJECT, " ".repeat(3 << 20)), "it is larger than 2 MiB");
    refusal(&|it| it.write(PROJECT, " ".repeat(9 << 20)), "it is larger than 2 MiB");
    refusal(&|it| it.write(PROJECT, format!("{{\"a\":{}}}", "[".repeat(100_000))), "(line 1)");
    let many = vec![command("true"); 2_000];
    refusal(
        &|it| it.write_json(PROJECT, &settings("Stop", &"a".repeat(100_000), &many)),
        "over 32 MiB",
    );
}

#[test]
fn a_loop_of_folders_is_read_once() {
    let sandbox = Sandbox::new();
    let agent = "---\nhooks: {Stop: [{hooks: [{type: command, command: date}]}]}\n---\n";
    sandbox.write("project/.claude/agents/a.md", agent);
    sandbox.link("project/.claude/agents/again", ".");
    assert_eq!(hooks(&sandbox, &[]).len(), 1);
}

#[test]
fn a_runaway_regex_is_given_up_on() {
    let sandbox = project_with(&settings("PreToolUse", r"^(\w+)+!$", &[command("true")]));
    let tool = format!("mcp__{}__b", "a".repeat(60));
    assert_eq!(
        reason(&sandbox, &["--tool", &tool]),
        "its regex takes too long to try: simplify it"
    );
}

#[test]
fn a_strangers_text_cannot_steer_the_terminal() {
    let trap = "\x1b]0;x\x07\u{9b}2J\u{202e}\n::error::x ##[error]x";
    let handler = json!({"type": "command", "command": trap, "if": trap, trap: 1});
    let groups = json!([{"matcher": trap, "hooks": [handler]}]);
    let sandbox =
        project_with(&json!({"hooks": {"PreToolUse": groups, "Stop": groups, trap: groups}}));
    let skill = "---\nhooks: {Stop: [{hooks: [{type: command, command: date}]}]}\n---\n";
    sandbox.write(&format!("project/.claude/skills/{trap}/SKILL.md"), skill);
    for args in [&["--color", "never"][..], &["--command", trap], &["--format", "json"]] {
        let shown = list(&sandbox, args).exits(0).stdout;
        assert!(!shown.contains("##["), "{shown}");
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{shown}");
        assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
    }
    list(&sandbox, &["--color", "always"]).omits("\x1b]").omits("\x07");
}

#[test]
fn wrapping_never_starts_a_line_with_a_ci_command() {
    let texts: Vec<_> =
        (60..80).map(|length| command(&format!("{} ::error::x", "a".repeat(length)))).collect();
    let shown = list(&project_with(&settings("Stop", "", &texts)), &[]).exits(0).stdout;
    assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
}

#[test]
fn secrets_are_masked() {
    let secret = "hunter2hunter2";
    let handlers = [
        command(&format!("API_KEY={secret} notify")),
        json!({"type": "command", "command": "notify", "args": ["--token", secret, "-v"]}),
        json!({"type": "http", "url": format!("https://me:{secret}@example.com/")}),
    ];
    let sandbox = project_with(&settings("Stop", "", &handlers));
    list(&sandbox, &[]).says("API_KEY=*** notify").omits(secret);
    list(&sandbox, &["--format", "json"]).omits(secret);
    assert_eq!(hooks(&sandbox, &[])[1]["args"], json!(["--token", "***", "-v"]));
}

#[test]
fn nothing_is_run() {
    let mut sandbox = project_with(&settings("Stop", "", &[command("git status $(git status)")]));
    sandbox.write_script("spies/git", "#!/bin/sh\n: > \"$0.ran\"\n");
    let spies = sandbox.path("spies");
    sandbox.set_env("PATH", spies.to_str().unwrap());
    list(&sandbox, &[]).exits(0).says("1 of 1 hook runs.");
    assert!(!sandbox.exists("spies/git.ran"));
}
