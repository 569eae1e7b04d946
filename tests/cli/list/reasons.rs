//! Why a hook does not run, whatever the call.

use serde_json::json;

use super::{PROJECT, USER, command, hooks, list, project_with, reason, settings, viewing};
use crate::support::Sandbox;

#[test]
fn a_duplicate_says_what_its_winner_loses() {
    let background = json!({"type": "command", "command": "true", "async": true});
    let sandbox = project_with(&settings("PreToolUse", "Bash|Edit", &[background]));
    sandbox.write_json(USER, &settings("PreToolUse", "Bash", &[command("true")]));
    list(&sandbox, &[]).says(
        "duplicate: the copy at .claude/settings.json:7 runs instead, and that one is `async`, \
         so it cannot block",
    );
}

#[test]
fn a_copy_that_matches_more_than_its_winner_still_runs() {
    let sandbox = project_with(&settings("PreToolUse", "Bash", &[command("true")]));
    sandbox.write_json(USER, &settings("PreToolUse", "Bash|Edit", &[command("true")]));
    list(&sandbox, &[]).says("2 of 2 hooks run.");
    list(&sandbox, &["--command", "ls"]).says("1 of 2 hooks fires.");
}

#[test]
fn every_misplaced_or_malformed_hook_appears_with_its_reason() {
    let group = json!([{"hooks": [command("true")]}]);
    let model_asked = json!({"type": "prompt", "prompt": "Well?"});
    let cases = [
        (json!({"Stop": group}), "`Stop` belongs directly inside `hooks`"),
        (json!({"stop": [command("true")]}), "not read from under `stop`"),
        (json!({"hooks": {"hooks": {"Stop": group}}}), "not read from under `hooks`"),
        (json!({"old": {"PreToolUse": group}}), "the whole file is ignored: hooks are not read"),
        (json!({"hooks": {"stop": group}}), "did you mean `Stop`?"),
        (json!({"hooks": {"Sunrise": group}}), "it may be newer than hookman"),
        (json!({"hooks": {"Stop": "true"}}), "must hold an array of groups"),
        (json!({"hooks": {"Stop": [command("true")]}}), "the entry is flat"),
        (json!({"hooks": {"Stop": [{"hooks": ["true"]}]}}), "must be an object with a `type`"),
        (json!({"hooks": [{"event": "Stop", "command": "true"}]}), "a key per event"),
        (json!({"hooks": {"Stop": group}, "cleanupPeriodDays": 0}), "a whole number of at least 1"),
        (
            json!({"hooks": {"Stop": group}, "statusLine": {"type": "command"}}),
            "`statusLine.command` is missing",
        ),
        (
            json!({"hooks": {"Stop": group}, "disableAllHooks": true}),
            "by `disableAllHooks` at .claude/",
        ),
        (settings("PreToolUse", "(", &[command("true")]), "not a valid regex"),
        (settings("SessionStart", "Bash", &[command("true")]), "`source` is `startup`, `resume`"),
        (settings("SessionEnd", "", &[model_asked]), "SessionEnd does not run `prompt` hooks"),
        (settings("Stop", "", &[command("${CLAUDE_PLUGIN_ROOT}/a")]), "only a plugin's hook"),
    ];
    for (settings, words) in cases {
        let reason = reason(&project_with(&settings), &[]);
        assert!(reason.contains(words), "{settings}: {reason}");
    }
}

#[test]
fn a_hook_under_a_repeated_key_is_shown_as_lost() {
    let sandbox = Sandbox::new();
    let first = &settings("Stop", "", &[command("true")])["hooks"];
    sandbox.write(PROJECT, format!("{{\"hooks\": {first},\n\"hooks\": {{}}}}"));
    assert_eq!(
        reason(&sandbox, &[]),
        "a key above it is repeated on line 2, and only the last one counts"
    );
}

#[test]
fn a_hook_that_fires_but_cannot_start_points_to_doctor() {
    let script = command("\"$CLAUDE_PROJECT_DIR\"/check.sh");
    let sandbox = project_with(&settings("PreToolUse", "Bash", &[script]));
    sandbox.write("project/check.sh", "#!/bin/sh\n");
    list(&sandbox, &["--command", "ls"])
        .says("cannot start:")
        .says("not executable; see `hookman doctor`");
    assert_eq!(hooks(&sandbox, &[])[0]["runs"], true);
    sandbox.chmod("project/check.sh", 0o755);
    list(&sandbox, &[]).omits("cannot start");
}

#[test]
fn the_last_line_counts_hooks_that_cannot_start() {
    let sandbox =
        project_with(&settings("Stop", "", &[command("\"$CLAUDE_PROJECT_DIR\"/gone.sh")]));
    viewing(&sandbox, &["list"]).says("1 of 1 hook runs, but 1 cannot start.");
}

#[test]
fn many_hooks_keep_their_order_and_their_own_obstacles() {
    let scripts: Vec<_> =
        (0..200).map(|number| format!("\"$CLAUDE_PROJECT_DIR\"/{number}.sh")).collect();
    let sandbox = project_with(&settings(
        "Stop",
        "",
        &scripts.iter().map(|it| command(it)).collect::<Vec<_>>(),
    ));
    (0..200)
        .step_by(3)
        .for_each(|number| sandbox.write_script(&format!("project/{number}.sh"), "#!/bin/sh\n"));
    let hooks = sandbox.listed();
    assert_eq!(hooks.len(), 200);
    for (number, hook) in hooks.iter().enumerate() {
        let obstacle = (number % 3 > 0).then(|| format!("`{number}.sh` does not exist"));
        assert_eq!(
            (hook["command"].as_str(), hook["cannot_start"].as_str()),
            (Some(&*scripts[number]), obstacle.as_deref())
        );
    }
}

#[test]
fn an_unquoted_path_with_a_space_cannot_start() {
    let sandbox = project_with(&settings("Stop", "", &[command("$CLAUDE_PROJECT_DIR/a.sh")]));
    sandbox.write_script("project/a.sh", "#!/bin/sh\n");
    viewing(&sandbox, &["list"])
        .says("cannot start: `$CLAUDE_PROJECT_DIR` is not in double quotes");
}
