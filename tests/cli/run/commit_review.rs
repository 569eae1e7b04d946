use serde_json::json;

use super::{TOKEN, set_options};
use crate::support::{Run, Sandbox};

/// Reviews a staged file with a `claude` that notes its arguments and input, then runs `script`.
fn review(sandbox: &Sandbox, script: &str) -> Run {
    sandbox.write_script(
        "bin/claude",
        &format!("#!/bin/sh\necho \"$*\" >../asked\ncat >>../asked\n{script}\n"),
    );
    sandbox.write("project/a.txt", format!("staged {TOKEN}\n"));
    sandbox.git(&["add", "a.txt"]);
    sandbox.write("project/a.txt", "not yet added\n");
    sandbox.hookman(&["run", "commit-review"])
}

#[test]
fn claude_gets_the_staged_diff_masked_and_no_tools() {
    let sandbox = Sandbox::new();
    set_options(
        &sandbox,
        json!({"commit-review": {"model": "haiku", "instructions": "Mind the SQL."}}),
    );
    review(&sandbox, "echo 'VERDICT: PASS'").exits(0);
    let asked = sandbox.read("asked");
    for part in
        ["-p --tools  ", "disableAllHooks", "--model=haiku", "Mind the SQL.", "+staged ***\n"]
    {
        assert!(asked.contains(part), "no `{part}` in {asked}");
    }
    assert!(!asked.contains("not yet added"));
}

#[test]
fn the_last_verdict_decides() {
    let answer = "printf 'VERDICT: PASS is in a.txt\\033[2J\\n**Verdict: BLOCK**\\n'";
    let run = review(&Sandbox::new(), answer).exits(1).says("is in a.txt").omits("\x1b");
    run.says("Claude's review stopped this commit").says("HOOKMAN_SKIP=commit-review");
}

#[test]
fn without_a_verdict_the_commit_goes_through() {
    let sandbox = Sandbox::new();
    set_options(&sandbox, json!({"commit-review": {"timeout": 1}}));
    for (script, notice) in [
        ("echo Not logged in; exit 1", "`claude` failed with exit code 1: Not logged in"),
        ("echo Hello", "Claude gave no verdict"),
        ("sleep 30", "`claude` timed out after 1 second"),
    ] {
        review(&sandbox, script).exits(0).says(&format!("committing without a review: {notice}"));
    }
}

#[test]
fn without_claude_code_the_commit_goes_through() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PATH", sandbox.path("bin").to_str().unwrap());
    sandbox.hookman(&["run", "commit-review"]).exits(0).omits("review");
    sandbox.write("project/a.txt", "text");
    sandbox.git(&["add", "a.txt"]);
    sandbox
        .hookman(&["run", "commit-review"])
        .exits(0)
        .says("Claude Code (`claude`) is not on `PATH`");
}
