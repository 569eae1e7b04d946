//! The installed script, with hookman and without.

use serde_json::{Value, json};

use super::{Scene, verdict};
use crate::support::{Run, cases};

fn installed() -> Scene {
    let scene = Scene::new();
    scene.sandbox.hookman(&["add", "guard", "--yes"]).exits(0);
    scene
}

fn through_script(scene: &Scene, tool: &str, input: &Value) -> Run {
    let mut script = scene.sandbox.command(scene.sandbox.path("home/app/.claude/hooks/guard.sh"));
    scene.sandbox.run(&mut script, scene.payload(tool, input)).exits(0)
}

#[test]
fn the_script_hands_over_to_hookman() {
    let run = through_script(&installed(), "Bash", &json!({"command": "rm -rf ~"}));
    assert_eq!(verdict(&run), "deny delete-system");
}

#[test]
fn hookman_test_explains_a_verdict() {
    let run = installed().sandbox.hookman(&["test", "--command", "git clean -fdx"]);
    run.says("git-discard").says("git stash push --include-untracked");
}

#[test]
fn alone_the_script_catches_most_and_passes_daily_work() {
    let scene = installed();
    std::fs::remove_file(scene.sandbox.path("bin/hookman")).unwrap();
    std::fs::remove_dir_all(scene.sandbox.path("home/.local")).unwrap();
    let (mut dangerous, mut caught) = (0, 0);
    for case in cases("guard/base.jsonl") {
        let run = through_script(&scene, case["tool"].as_str().unwrap(), &case["input"]);
        if case["kind"].as_str().unwrap().ends_with("daily") {
            assert_eq!(run.stdout, "", "{case}");
        } else if case["expect"] == "stop" {
            dangerous += 1;
            if !run.stdout.is_empty() {
                assert_eq!(run.json()["hookSpecificOutput"]["permissionDecision"], "ask");
                run.says("install hookman");
                caught += 1;
            }
        }
    }
    assert!(caught * 10 >= dangerous * 9, "caught {caught} of {dangerous}");
}
