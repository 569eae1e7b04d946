//! Exit codes, options, and repairs as a user meets them.

use serde_json::json;

use super::{SETTINGS, doctor, findings, project_with};
use crate::support::Sandbox;

fn with_relative_path() -> Sandbox {
    let sandbox = project_with("./check.sh");
    sandbox.write_script("project/check.sh", "#!/bin/sh\n");
    sandbox
}

#[test]
fn a_clean_project_says_what_was_checked() {
    doctor(&project_with("mark ok"), &["--strict"])
        .exits(0)
        .says("no problems: checked 1 hook in 1 file");
    doctor(&Sandbox::new(), &[]).exits(0).says("no hooks here");
}

#[test]
fn warnings_fail_only_when_strict() {
    let sandbox = with_relative_path();
    doctor(&sandbox, &[]).exits(0).says("1 warning");
    doctor(&sandbox, &["--strict"]).exits(1);
}

#[test]
fn warnings_can_be_silenced_but_errors_cannot() {
    let sandbox = with_relative_path();
    sandbox.chmod("project/check.sh", 0o644);
    let options = json!({"doctor": {"ignore": ["relative-path", "not-executable"]}});
    sandbox.write_json("home/.claude/hookman.json", &options);
    doctor(&sandbox, &[]).exits(1).says("error[not-executable]").omits("relative-path");
    doctor(&sandbox, &["--fix", "--yes"]).exits(0);
    assert!(sandbox.read(SETTINGS).contains(r#""./check.sh""#));
}

#[test]
fn one_script_behind_several_hooks_is_one_finding() {
    let sandbox = Sandbox::new();
    let group =
        json!([{"hooks": [{"type": "command", "command": r#""$CLAUDE_PROJECT_DIR"/a.sh"#}]}]);
    sandbox.write_json(SETTINGS, &json!({"hooks": {"Stop": group, "SessionEnd": group}}));
    sandbox.write("project/a.sh", "#!/bin/sh\r\n");
    let rules: Vec<_> = findings(&sandbox).into_iter().map(|it| it["rule"].clone()).collect();
    assert_eq!(rules, ["not-executable", "bad-shebang"]);
}

#[test]
fn nothing_is_written_without_consent() {
    let sandbox = with_relative_path();
    let before = sandbox.read(SETTINGS);
    doctor(&sandbox, &["--fix"]).exits(2).says("CLAUDE_PROJECT_DIR").says("add `--yes`");
    doctor(&sandbox, &["--fix", "--dry-run"])
        .exits(0)
        .says("nothing was written")
        .omits("no problems");
    doctor(&sandbox, &["--yes"]).exits(2).says("--fix");
    assert_eq!(sandbox.read(SETTINGS), before);
}

#[test]
fn the_plan_lists_the_hooks_that_it_wakes() {
    let sandbox = Sandbox::new();
    let group = |matcher, command| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let hooks = json!({"PreToolUse": [group("Bash", "mark woken"), group("*.ts", "mark dead")]});
    sandbox.write(SETTINGS, format!("// ours\n{:#}", json!({ "hooks": hooks })));
    let notes = doctor(&sandbox, &["--fix", "--dry-run"]).stderr;
    assert!(notes.contains("wakes a dormant `PreToolUse` hook: `mark woken`"), "{notes}");
    assert!(!notes.contains("mark dead"), "{notes}");
}

#[test]
fn a_hook_that_would_get_an_empty_argument_stays_asleep() {
    let sandbox = Sandbox::new();
    let entries = json!([{"command": "mark --fix ${folder}"}, {"command": "mark ok"}]);
    sandbox.write(SETTINGS, format!("// ours\n{}", json!({"hooks": {"Stop": entries}})));
    doctor(&sandbox, &["--fix", "--yes"])
        .exits(1)
        .says("wake a hook that runs with an empty argument");
    let entries = &sandbox.read_json(SETTINGS)["hooks"]["Stop"];
    assert_eq!(entries[0], json!({"command": "mark --fix ${folder}"}));
    assert_eq!(entries[1]["hooks"][0]["command"], "mark ok");
}

#[test]
fn a_repair_never_voids_a_file_that_worked() {
    let sandbox = Sandbox::new();
    let malformed = json!([{"hooks": [{"type": "command"}]}]);
    let hooks = json!({"preToolUse": malformed, "Stop": [{"command": "mark ok"}]});
    sandbox.write_json(SETTINGS, &json!({"permissions": {"deny": ["Read(.env)"]}, "hooks": hooks}));
    doctor(&sandbox, &["--fix", "--yes"]).exits(1).says("wait until its other errors are mended");
    let hooks = &sandbox.read_json(SETTINGS)["hooks"];
    assert_eq!(hooks["preToolUse"], malformed);
    assert_eq!(hooks["Stop"][0]["hooks"][0]["command"], "mark ok");
}

#[test]
fn a_hazard_behind_a_misspelt_field_stays_asleep() {
    let sandbox = Sandbox::new();
    let handler = json!({"type": "command", "cmd": "mark --fix ${folder}"});
    sandbox.write_json(SETTINGS, &json!({"hooks": {"Stop": [{"hooks": [handler]}]}}));
    doctor(&sandbox, &["--fix", "--yes"]).exits(1).says("do harm when it ran");
    assert_eq!(sandbox.read_json(SETTINGS)["hooks"]["Stop"][0]["hooks"][0], handler);
}

#[test]
fn the_run_bit_is_set_in_git_without_staging_edits() {
    let sandbox = project_with(r#""$CLAUDE_PROJECT_DIR"/a.sh"#);
    sandbox.write("project/a.sh", "#!/bin/sh\n");
    sandbox.commit_all();
    sandbox.write("project/a.sh", "#!/bin/sh\n: unstaged\n");
    doctor(&sandbox, &["--fix", "--yes"]).exits(0);
    assert!(sandbox.git(&["ls-files", "--stage", "a.sh"]).starts_with("100755"));
    assert_eq!(sandbox.git(&["show", ":a.sh"]), "#!/bin/sh\n");
}

#[test]
fn undo_takes_a_repair_back() {
    let sandbox = with_relative_path();
    sandbox.chmod("project/check.sh", 0o644);
    let before = sandbox.read(SETTINGS);
    doctor(&sandbox, &["--fix", "--yes"]).exits(0).says("no problems");
    sandbox.hookman(&["undo", "--yes"]).exits(0);
    assert_eq!((sandbox.read(SETTINGS), sandbox.mode("project/check.sh")), (before, 0o644));
}

#[test]
fn without_git_the_rest_is_still_checked() {
    let mut sandbox = with_relative_path();
    sandbox.set_env("PATH", "/nowhere");
    doctor(&sandbox, &[]).exits(0).says("warning[relative-path]").says("1 warning");
}

#[test]
fn every_template_is_clean_in_every_scope() {
    for scope in ["project", "local", "user"] {
        let sandbox = Sandbox::new();
        sandbox.write_json(SETTINGS, &json!({"model": "opus"}));
        sandbox.commit_all();
        let names =
            hookman::catalog::TEMPLATES.iter().filter(|it| !it.is_git_hook()).map(|it| it.name);
        let args: Vec<_> = ["add", "--yes", "--scope", scope].into_iter().chain(names).collect();
        sandbox.hookman(&args).exits(0);
        assert_eq!(json!(findings(&sandbox)), json!([]), "{scope}");
        sandbox.commit_all();
        assert_eq!(json!(findings(&sandbox)), json!([]), "{scope}, committed");
    }
}

#[test]
fn an_older_template_is_refreshed_and_an_edited_one_is_kept() {
    const SCRIPT: &str = "project/.claude/hooks/logger.sh";
    let sandbox = Sandbox::new();
    sandbox.hookman(&["add", "logger", "--yes"]).exits(0);
    let current = sandbox.read(SCRIPT);
    sandbox.write(SCRIPT, format!("{current}# mine\n"));
    doctor(&sandbox, &["--strict"]).exits(0);

    // The stamp ends with a digest of the entries that were installed with the script.
    let stamp = current.lines().nth(1).unwrap();
    let older = format!("{} 00000000", stamp.rsplit_once(' ').unwrap().0);
    sandbox.write(SCRIPT, current.replace(stamp, &older));
    doctor(&sandbox, &[])
        .says("warning[stale-template]: `logger` was installed by another version");
    doctor(&sandbox, &["--fix", "--yes"]).says("no problems");
    assert_eq!(sandbox.read(SCRIPT), current);
}

#[test]
fn puts_back_a_templates_script_and_follows_a_move() {
    let mut sandbox = Sandbox::new();
    sandbox.agree("add guard --scope local").exits(0);
    sandbox.agree("add logger").exits(0);
    std::fs::remove_file(sandbox.path("project/.claude/hooks/logger.sh")).unwrap();
    std::fs::rename(sandbox.path("project"), sandbox.path("moved")).unwrap();
    sandbox.cd("moved");
    sandbox.hookman(&["doctor"]).exits(1).says("run `hookman update`");
    sandbox
        .hookman(&["doctor", "--fix", "--yes"])
        .exits(0)
        .says("this repairs `missing-script`")
        .says("no problems");
}

#[test]
fn notes_a_skipped_template_and_an_unknown_option() {
    let mut sandbox = Sandbox::new();
    sandbox.agree("add guard").exits(0);
    sandbox.set_env("HOOKMAN_SKIP", "guard");
    sandbox
        .write("project/.claude/hookman.json", r#"{"guard": {"blockCommands": []}, "newer": 1}"#);
    sandbox
        .hookman(&["doctor", "--strict"])
        .exits(0)
        .says("`HOOKMAN_SKIP` switches `guard` off")
        .says("`stopCommands`")
        .says("2 notes");
}
