//! What a stopped call is told.

use hookman::guard::RULES;
use serde_json::json;

use super::{Scene, reason, verdict};

#[test]
fn a_reason_names_the_rule_the_command_and_a_safer_way() {
    let scene = Scene::new();
    assert_eq!(
        reason(&scene.bash("npm test && sudo rm -rf dist ~/Documents")),
        "hookman guard, rule `delete-outside`: `sudo rm -rf dist @ROOT@/home/Documents` deletes \
         files outside the project (~/Documents). Move them aside instead, as in \
         `mv ../old ../old.bak`."
    );
    let read = scene.call("Read", &json!({"file_path": "/home/dev/app/.env"}));
    read.says("rule `read-secret`: this call reads a secret file (.env).");
    scene
        .bash("rm -rf $OUT/*")
        .says("`rm -rf …/*` deletes the wrong folder")
        .says("it would be /*");
}

#[test]
fn every_safer_way_passes() {
    let scene = Scene::new();
    let commands: Vec<_> =
        RULES.iter().flat_map(|rule| rule.safer.split('`').skip(1).step_by(2)).collect();
    assert!(commands.len() > 20);
    for command in commands {
        assert_eq!(verdict(&scene.bash(command)), "pass", "{command}");
    }
}

#[test]
fn only_a_real_request_for_help_passes() {
    Scene::new().expect(&[
        ("hookman remove -h", "pass"),
        ("hookman add --event Stop -- ls -h --help", "ask hook-config"),
        ("terraform destroy -refresh", "ask destroy-infrastructure"),
        ("dropdb -h db shop", "ask destroy-data"),
    ]);
}

#[test]
fn the_strictest_answer_wins() {
    Scene::new().expect(&[("git reset --hard; cat .env; rm -rf ~", "deny delete-system")]);
}

#[test]
fn a_reason_shows_no_secret_and_no_escape() {
    let mut scene = Scene::new();
    scene.sandbox.set_env("SHOP_NOTE", "hunter2");
    let command = "mysql --password=correct-horse -e 'DROP TABLE a\u{1b}[2J' $SHOP_NOTE";
    let reason = reason(&scene.bash(command));
    assert!(reason.contains("DROP TABLE"), "{reason}");
    for hidden in ["correct-horse", "hunter2", "\u{1b}"] {
        assert!(!reason.contains(hidden), "{reason}");
    }
}

#[test]
fn the_manual_lists_every_rule_with_its_answer() {
    let manual = include_str!("../../../docs/guard.md");
    for rule in RULES {
        let row = format!("| `{}` | {} |", rule.name, rule.default.name());
        assert!(manual.contains(&row), "docs/guard.md lacks {row}");
    }
}

#[test]
fn the_advice_to_stash_spares_hooks_that_are_not_committed() {
    let mut scene = Scene::new();
    scene.sandbox.write("home/app/.claude/settings.json", "{}");
    scene.sandbox.write("home/app/src/index.ts", "changed");
    let reason = reason(&scene.bash("git reset --hard"));
    let advice = reason.split('`').find(|part| part.starts_with("git stash")).unwrap();
    scene.sandbox.cd("home/app/src");
    scene
        .sandbox
        .git(&shlex::split(advice).unwrap().iter().skip(1).map(String::as_str).collect::<Vec<_>>());
    assert_eq!(scene.sandbox.git(&["status", "--short"]), "?? ../.claude/\n");
}
