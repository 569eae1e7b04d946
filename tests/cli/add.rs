//! `hookman add` and `hookman templates`.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::settings::PROJECT;

const SCRIPT: &str = "#!/bin/sh\nmark \"ran:$1\"\n";

fn add(sandbox: &Sandbox, scope: &str, command: &[&str]) -> crate::support::Run {
    sandbox.hookman(
        &[&["add", "-y", "--scope", scope, "--event", "PostToolUse", "--"], command].concat(),
    )
}

#[test]
fn a_script_gets_a_portable_path_and_its_run_bit() {
    for (scope, file, expected) in [
        ("project", "project/my hooks/a.sh", "\"$CLAUDE_PROJECT_DIR\"/'my hooks/a.sh'"),
        ("local", "project/a.sh", "'@ROOT@/project/a.sh'"),
        ("user", "home/.claude/hooks/a.sh", "\"${CLAUDE_CONFIG_DIR:-$HOME/.claude}\"/hooks/a.sh"),
        ("user", "home/bin/a", "\"$HOME\"/bin/a"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, SCRIPT);
        add(&sandbox, scope, &[&format!("../{file}")]).exits(0);
        assert_eq!(sandbox.listed()[0]["command"], expected);
        assert_eq!(sandbox.mode(file) & 0o100, 0o100);
    }
}

#[test]
fn arguments_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("project/it's $(here).sh", SCRIPT);
    add(&sandbox, "project", &["./it's $(here).sh", "a;b $HOME"]).exits(0);
    let command =
        sandbox.read_json(PROJECT)["hooks"]["PostToolUse"][0]["hooks"][0]["command"].clone();
    let mut shell = sandbox.command("sh");
    shell
        .args(["-c", command.as_str().unwrap()])
        .current_dir("/")
        .env("CLAUDE_PROJECT_DIR", sandbox.path("project"));
    sandbox.run(&mut shell, "").exits(0);
    assert_eq!(sandbox.read("fired"), "ran:a;b $HOME\n");
}

#[test]
fn scripts_are_anchored_wherever_they_stand() {
    for (typed, expected) in [
        (&["sh", "a.sh"][..], "sh \"$CLAUDE_PROJECT_DIR\"/a.sh"),
        (&["sh a.sh || exit 2"], "sh \"$CLAUDE_PROJECT_DIR\"/a.sh || exit 2"),
        (&["sh", "$CLAUDE_PROJECT_DIR/a.sh"], "sh \"$CLAUDE_PROJECT_DIR\"/a.sh"),
        (&["sh $CLAUDE_PROJECT_DIR/a.sh"], "sh \"$CLAUDE_PROJECT_DIR\"/a.sh"),
        (&["echo", "a.sh"], "echo a.sh"),
        (
            &["A=b c", "sh", "a.sh", "&&", "true", "A=b"],
            "A='b c' sh \"$CLAUDE_PROJECT_DIR\"/a.sh && true 'A=b'",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("project/a.sh", SCRIPT);
        add(&sandbox, "project", typed).exits(0);
        assert_eq!(sandbox.listed()[0]["command"], expected);
        assert_eq!(sandbox.mode("project/a.sh") & 0o111, 0, "an interpreter needs no run bit");
    }
}

#[test]
fn a_committed_script_gets_its_run_bit_in_git_and_nothing_else_is_staged() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.sh", SCRIPT);
    sandbox.commit_all();
    sandbox.write("project/a.sh", format!("{SCRIPT}# unstaged\n"));
    add(&sandbox, "project", &["a.sh"]).exits(0);
    assert!(sandbox.git(&["ls-files", "--stage", "a.sh"]).starts_with("100755"));
    assert_eq!(sandbox.git(&["show", ":a.sh"]), SCRIPT);
    sandbox.agree("undo").exits(0);
    assert!(sandbox.git(&["ls-files", "--stage", "a.sh"]).starts_with("100644"));
}

#[test]
fn the_entry_holds_what_was_asked_once() {
    let sandbox = Sandbox::new();
    let args = [
        "add",
        "-y",
        "--event",
        "PreToolUse",
        "--matcher",
        "Bash",
        "--if",
        "Bash(git *)",
        "--timeout",
        "5",
        "--",
        "mark",
        "a",
    ];
    sandbox.hookman(&args).exits(0);
    sandbox.hookman(&args).exits(0).says("already in the project scope");
    let handler =
        json!({ "type": "command", "command": "mark a", "if": "Bash(git *)", "timeout": 5 });
    let expected =
        json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [handler] }] } });
    assert_eq!(sandbox.read_json(PROJECT), expected);
}

#[test]
fn what_would_not_work_is_refused() {
    for (words, message) in [
        ("add gaurd", "did you mean `guard`?"),
        ("add --event pretooluse -- true", "did you mean `PreToolUse`?"),
        ("add --event PreCommit -- true", "It has Setup, SessionStart"),
        ("add --event Stop -- ", "is empty"),
        ("add --event Stop -- ./absent.sh", "missing-script"),
        ("add --event PreToolUse --matcher bash -- true", "dead-matcher"),
        ("add --event PreToolUse --matcher *.ts -- true", "dead-matcher"),
        ("add --event Stop --if Bash -- true", "dead-filter"),
        ("add commit-review --scope user", "belongs to one repository"),
    ] {
        let sandbox = Sandbox::new();
        let before = sandbox.disk();
        sandbox.agree(words).exits(2).says(message);
        assert_eq!(sandbox.disk(), before);
    }
}

#[test]
fn a_template_in_another_scope_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.agree("add logger --scope user").exits(0);
    sandbox.agree("add logger").exits(0).says("already active from the user scope");
    sandbox.hookman(&["templates"]).says("with secrets masked installed: user, project");
}

#[test]
fn commands_are_proposed_from_the_project_beside_its_options() {
    let sandbox = Sandbox::new();
    sandbox.write("project/Cargo.toml", "[package]\nname = \"a\"\n");
    sandbox.write("project/.claude/hookman.json", "// ours\n{\n  \"logger\": {}, // why\n}\n");
    sandbox.agree("add gate").exits(0).says("a guess from this project's files");
    let options = sandbox.read("project/.claude/hookman.json");
    assert!(
        ["// ours", "// why", "\"commands\": [\"cargo"].iter().all(|kept| options.contains(kept)),
        "{options}"
    );
    sandbox.agree("remove gate").exits(0);
    sandbox.agree("add gate").exits(0);
    assert_eq!(sandbox.read("project/.claude/hookman.json"), options);
}

#[test]
fn commit_review_respects_the_hooks_path_and_an_existing_hook() {
    let sandbox = Sandbox::new();
    sandbox.git(&["config", "core.hooksPath", ".githooks"]);
    sandbox.agree("add commit-review").exits(0);
    assert!(sandbox.read("project/.githooks/pre-commit").contains("run commit-review"));
    sandbox.agree("uninstall").exits(0);
    assert!(!sandbox.exists("project/.githooks"));

    sandbox.write_script("project/.githooks/pre-commit", SCRIPT);
    sandbox.agree("add commit-review").exits(2).says("never replaces one");
    sandbox.agree("uninstall").exits(0);
    assert_eq!(sandbox.read("project/.githooks/pre-commit"), SCRIPT);
}

#[test]
fn a_template_is_shown_in_full() {
    let shown = Sandbox::new().hookman(&["templates", "logger"]).exits(0);
    shown
        .says("not installed")
        .says("run logger --scope project")
        .says("\"PostToolUseFailure\"")
        .says("Options, under \"logger\"");
}

#[test]
fn a_user_hook_for_each_projects_own_script_stays_so() {
    let sandbox = Sandbox::new();
    sandbox.write_script("project/a.sh", SCRIPT);
    let command = "[ ! -x \"$CLAUDE_PROJECT_DIR\"/a.sh ] || \"$CLAUDE_PROJECT_DIR\"/a.sh";
    add(&sandbox, "user", &[command]).exits(0);
    assert_eq!(sandbox.listed()[0]["command"], command);
}

#[test]
fn a_global_hooks_path_is_the_user_scope() {
    let sandbox = Sandbox::new();
    sandbox.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    sandbox.agree("add commit-review").exits(2).says("in every repository");
    sandbox.agree("add commit-review --scope user").exits(0);
    sandbox.agree("uninstall").exits(0);
    assert!(sandbox.exists("home/hooks/pre-commit"));
}

#[test]
fn a_hook_can_run_in_the_background() {
    let sandbox = Sandbox::new();
    sandbox.hookman(&["add", "--yes", "--event", "Stop", "--async", "--", "true"]).exits(0);
    assert_eq!(sandbox.listed()[0]["async"], true);
}

#[test]
fn adding_a_disabled_template_claims_no_success() {
    let sandbox = Sandbox::new();
    sandbox.agree("add guard").exits(0);
    sandbox.agree("disable guard").exits(0);
    sandbox.agree("add guard").says("`hookman enable guard`").omits("✓").omits("git add");
}

#[test]
fn only_checks_that_end_and_change_nothing_are_proposed() {
    let sandbox = Sandbox::new();
    let scripts =
        r#"{"scripts": {"lint": "eslint --fix .", "typecheck": "tsc", "test": "jest --watchAll"}}"#;
    sandbox.write("project/package.json", scripts);
    sandbox.agree("add gate").exits(0).says("`gate` will run `npm run typecheck`, a guess");
}

#[test]
fn says_that_a_rule_for_edit_leaves_out_write() {
    let flags = "add --event PostToolUse --matcher Edit|Write --if Edit(*.ts) --yes -- true";
    Sandbox::new().hookman(&flags.split(' ').collect::<Vec<_>>()).exits(0).says("`Write(*.ts)`");
}
