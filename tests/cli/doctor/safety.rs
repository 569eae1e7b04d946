//! `doctor` in a stranger's repository.

use serde_json::json;

use super::{SETTINGS, doctor, findings, project_with};
use crate::support::Sandbox;

const FORMATS: [&str; 4] = ["text", "json", "github", "sarif"];

#[test]
fn nothing_of_the_project_is_run() {
    let sandbox = Sandbox::new();
    let telltale = format!("#!/bin/sh\n: >'{}'\n", sandbox.path("ran").display());
    for name in ["git", "sh", "bash", "python3", "hook.sh"] {
        sandbox.write_script(&format!("project/tools/{name}"), &telltale);
    }
    let command = "$(tools/hook.sh); tools/hook.sh; python3 tools/hook.sh";
    let hooks = json!({"Stop": [{"command": command}]});
    sandbox.write_json(SETTINGS, &json!({"env": {"PATH": "@ROOT@/project/tools"}, "hooks": hooks}));
    sandbox.git(&["config", "core.fsmonitor", "tools/hook.sh"]);
    doctor(&sandbox, &["--fix", "--yes"]).says("changed 1 file");
    assert!(!sandbox.exists("ran"));
}

#[test]
fn its_text_cannot_steer_a_terminal_or_a_runner() {
    let bait = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}\n::error::x ##[error]x ##vso[task.complete]";
    let sandbox = Sandbox::new();
    let handler = json!({"type": "command", "command": format!("'./{bait}'"), bait: 1});
    let hooks = json!({bait: [], "PreToolUse": [{"matcher": bait, "hooks": [handler]}]});
    sandbox.write_json(SETTINGS, &json!({ "hooks": hooks }));
    let skill = "---\nhooks:\n  Stop:\n    - command: x\u{1b}[2J\n---\n";
    sandbox.write(&format!("project/.claude/skills/{bait}/SKILL.md"), skill);
    for format in FORMATS {
        let shown = doctor(&sandbox, &["--format", format]).exits(1).stdout;
        let is_live = |c| c != '\n' && hookman::text::is_unprintable(c);
        assert!(!shown.contains(is_live), "{shown:?}");
        assert!(!shown.contains("##[") && !shown.contains("##vso["), "{shown}");
        let commands = shown.lines().map(str::trim_start).filter(|line| line.starts_with("::"));
        let ours = if format == "github" { findings(&sandbox).len() } else { 0 };
        assert_eq!(commands.count(), ours, "{shown}");
    }
}

#[test]
fn secrets_are_masked() {
    let secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    let sandbox = Sandbox::new();
    let command = format!("npm test --token {secret}");
    let settings = json!({"env": {"PASSWORD": "hunter2hunter2"}, "hooks": {"PreToolUse": [{"command": command}]}});
    sandbox.write(SETTINGS, format!("/**/{settings}"));
    let runs = FORMATS.map(|format| doctor(&sandbox, &["--format", format]));
    for run in runs.into_iter().chain([doctor(&sandbox, &["--fix", "--dry-run"])]) {
        run.exits(1).omits("0123456789abc").omits("hunter2");
    }
}

#[test]
fn a_file_of_the_users_is_neither_shown_nor_changed() {
    let sandbox = project_with(r#"sh ~/diary; ~/tool.sh; "$CLAUDE_PROJECT_DIR"/link.sh"#);
    sandbox.write("home/diary", "dear diary (\r\n");
    sandbox.write("home/tool.sh", "#!/bin/sh\r\n");
    sandbox.link("project/link.sh", sandbox.path("home/diary"));
    doctor(&sandbox, &["--fix", "--yes"]).says("nothing to change").omits("dear");
    assert_eq!(sandbox.mode("home/tool.sh") & 0o111, 0);
}

#[test]
fn a_pipe_or_a_loop_in_a_scripts_place_does_not_hang() {
    let sandbox =
        project_with(r#"sh "$CLAUDE_PROJECT_DIR"/pipe.sh; "$CLAUDE_PROJECT_DIR"/loop.sh"#);
    sandbox.run(sandbox.command("mkfifo").arg("pipe.sh"), "").exits(0);
    sandbox.link("project/loop.sh", "loop.sh");
    doctor(&sandbox, &[])
        .exits(1)
        .says("`pipe.sh` is not a file")
        .says("`loop.sh` is a link to nothing");
}

#[test]
fn scripts_that_call_each_other_are_read_once() {
    let sandbox = project_with(r#""$CLAUDE_PROJECT_DIR"/a.sh"#);
    let doubling = "x=$x$x\n".repeat(200);
    let script =
        format!("#!/bin/sh\nf() {{ f; }}\nf\nx=a\n{doubling}\"$CLAUDE_PROJECT_DIR\"/a.sh\n");
    sandbox.write_script("project/a.sh", &script);
    doctor(&sandbox, &[]).exits(0).says("no problems");
}
