use serde_json::json;

use super::{TOKEN, context_of, hook, is_silent};
use crate::support::{Run, Sandbox};

fn start(sandbox: &Sandbox) -> Run {
    hook(sandbox, "context", &json!({"hook_event_name": "SessionStart", "source": "startup"}))
}

#[test]
fn states_the_branch_changes_and_commits() {
    let sandbox = Sandbox::new();
    assert_eq!(
        context_of(start(&sandbox)),
        "The current git branch is work, which has no commits yet.\nThere are no uncommitted changes."
    );
    sandbox.write("project/old.txt", "1");
    sandbox.commit_all();
    sandbox.git(&["branch", "base"]);
    sandbox.git(&["branch", "-q", "--set-upstream-to", "base"]);
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", &format!("Use {TOKEN}")]);
    sandbox.write("project/old.txt", "22");
    sandbox.write("project/new\nline", "");
    let context = context_of(start(&sandbox));
    let (state, commits) = context.split_once("\nRecent commits:\n").unwrap();
    assert_eq!(
        state,
        "The current git branch is work, which tracks base (ahead 1).\n\
         Uncommitted changes, in 2 files:\n- old.txt (modified)\n- new\\nline (untracked)"
    );
    assert!(commits.contains(" Use *** (") && commits.lines().count() == 2, "{commits}");
}

#[test]
fn asks_gits_file_monitor_if_one_is_set() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.txt", "1");
    sandbox.commit_all();
    sandbox.write_script("monitor", "#!/bin/sh\necho >../asked\nprintf 'token\\0a.txt\\0'\n");
    sandbox.git(&["config", "core.fsmonitor", "../monitor"]);
    sandbox.git(&["status"]);
    std::fs::remove_file(sandbox.path("asked")).unwrap();
    sandbox.write("project/a.txt", "22");
    assert!(context_of(start(&sandbox)).contains("- a.txt (modified)"));
    assert!(sandbox.exists("asked"));
}

#[test]
fn lists_only_the_first_of_many_files() {
    let sandbox = Sandbox::new();
    (0..25).for_each(|number| sandbox.write(&format!("project/{number}"), ""));
    assert!(context_of(start(&sandbox)).ends_with("- and 5 more"));
}

#[test]
fn says_nothing_outside_git() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.path("project/.git")).unwrap();
    is_silent(start(&sandbox));
}
