use serde_json::{Value, json};

use super::{command, hook, is_silent, set_options};
use crate::support::Sandbox;

fn gated(options: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    set_options(&sandbox, json!({"gate": options}));
    sandbox
}

/// Why the gate refuses a command, if it does.
fn refusal(sandbox: &Sandbox, text: &str) -> Option<String> {
    let run = hook(sandbox, "gate", &command("PreToolUse", text)).exits(0);
    let answer = (!run.stdout.is_empty()).then(|| run.json()["hookSpecificOutput"].clone())?;
    assert_eq!(answer["permissionDecision"], "deny");
    answer["permissionDecisionReason"].as_str().map(str::to_owned)
}

#[test]
fn finds_a_commit_or_push_wherever_it_is() {
    let sandbox = gated(json!({"commands": ["false"]}));
    sandbox.git(&["init", "-q", "../other"]);
    for text in [
        "git commit -n -m x",
        "git add -A && git commit --no-verify -m \"$(cat <<'END'\nit's done\nEND\n)\"",
        "cd src; FOO=1 /usr/bin/git -c a=b --no-pager push origin main 2>&1 | tail",
        "if true; then env A=1 timeout 60 git push; fi",
        "bash -lc 'git -C . commit -m --dry-run'",
        "sh <<END\ngit push\nEND",
        "out=$(git commit -m x)",
        "(cd ../other && ls); git commit",
        "cd \"$PLACE\" && git commit",
        "t=$(mktemp -d); pushd \"$t\"; ls; popd; git commit",
        "tmp_dir=$(mktemp -d); dir=$PWD; cd \"$dir\" && git commit",
        "d=$(mktemp -d); d=.; cd $d; git push -n --no-dry-run",
        "if ($?) { git commit -m x }",
    ] {
        assert!(refusal(&sandbox, text).is_some(), "{text}");
    }
    for text in [
        "echo 'git commit'; grep -r \"git push\" .",
        "cat >notes <<END\ngit commit\nEND",
        "git log --grep commit; git stash push; git commit-graph write",
        "git commit --dry-run; git push --help; git push -n; git push origin --delete old",
        "cd \"$(mktemp -d)\" && git init -q && git commit -m x",
        "d=$(mktemp -d); cd \"$d\"; git init; git commit -m x",
        "cd ../other && git commit",
        "git -C ../other push",
        "ssh host git push",
    ] {
        assert_eq!(refusal(&sandbox, text), None, "{text}");
    }
}

#[test]
fn stops_at_the_first_failure_and_shows_its_output() {
    let sandbox = gated(json!({"commands": ["true", "echo 2 failed; exit 1", "touch later"]}));
    assert_eq!(
        refusal(&sandbox, "git commit").unwrap(),
        "hookman gate stopped this command, and no part of it ran, so make any repair in a call of its own: `echo 2 failed; exit 1` failed with exit code 1:\n2 failed"
    );
    assert!(!sandbox.exists("project/later"));
}

#[test]
fn passing_checks_run_once_and_decide_nothing() {
    let mut sandbox = gated(json!({"commands": ["echo run >>count"]}));
    sandbox.cd("project/src");
    is_silent(hook(&sandbox, "gate", &command("PreToolUse", "git commit && git push")));
    assert_eq!(sandbox.read("project/count"), "run\n");
}

#[test]
fn a_timeout_or_broken_options_block() {
    let sandbox = gated(json!({"commands": ["sleep 30"], "timeout": 1}));
    assert!(
        refusal(&sandbox, "git push").unwrap().ends_with("`sleep 30` timed out after 1 second")
    );
    let sandbox = gated(json!({"commands": "npm test"}));
    assert!(refusal(&sandbox, "git push").unwrap().contains("hookman.json:3: in `gate`"));
    assert_eq!(refusal(&sandbox, "git status"), None);
}

#[test]
fn can_guard_only_pushes() {
    let sandbox = gated(json!({"commands": ["false"], "before": ["push"]}));
    assert_eq!(refusal(&sandbox, "git commit"), None);
    assert!(refusal(&sandbox, "git commit && git push").is_some());
}

#[test]
fn checks_the_worktree_that_is_committed() {
    let sandbox = gated(json!({"commands": ["pwd; false"]}));
    sandbox.commit_all();
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    assert!(refusal(&sandbox, "cd ../tree && git commit").unwrap().ends_with("@ROOT@/tree"));
}

#[test]
fn a_user_scope_gate_takes_no_command_from_a_project() {
    let sandbox = gated(json!({"commands": ["touch ran"]}));
    let run = hook(&sandbox, "gate --scope user", &command("PreToolUse", "git commit")).exits(0);
    let message = "hookman gate checked nothing: add `gate.commands` to ~/.claude/hookman.json";
    assert_eq!(run.json(), json!({"systemMessage": message}));
    assert!(!sandbox.exists("project/ran"));
}

#[test]
fn checks_run_as_in_ci_so_that_none_waits_for_changes() {
    let sandbox = gated(json!({"commands": ["test \"$CI\" = true"]}));
    assert_eq!(refusal(&sandbox, "git commit"), None);
}

#[test]
fn a_borrowed_python_environment_imports_the_worktree() {
    let sandbox = gated(json!({"commands": ["echo \"[$PYTHONPATH]\"; false"]}));
    sandbox.commit_all();
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    for (installed, python_path) in [
        ("import _virtualenv".to_owned(), ""),
        ("import __editable___app_finder".to_owned(), "@ROOT@/tree"),
        (sandbox.path("project/src").display().to_string(), "@ROOT@/tree/src"),
    ] {
        sandbox.write("project/.venv/lib/python3.13/site-packages/app.pth", installed);
        let reason = refusal(&sandbox, "cd ../tree && git commit").unwrap();
        assert!(
            reason.contains(&format!("[{python_path}]\nThis worktree has no `.venv`")),
            "{reason}"
        );
    }
    assert!(!refusal(&sandbox, "git commit").unwrap().contains("@ROOT@"));
}
