//! The `guard` section of `hookman.json`.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::Scene;

#[test]
fn any_rule_can_deny_ask_or_be_off() {
    let rules =
        json!({"git-discard": "deny", "wipe-disk": "ask", "read-secret": "off", "newer": "ask"});
    Scene::with_options(&json!({"rules": rules, "newerKey": 1})).expect(&[
        ("git reset --hard", "deny git-discard"),
        ("mkfs.ext4 /dev/sdb", "ask wipe-disk"),
        ("cat .env", "pass"),
        ("cat .env && git push -f", "ask git-force-push"),
    ]);
}

#[test]
fn paths_can_be_protected_or_exempt() {
    let scene = Scene::with_options(&json!({
        "protectPaths": ["db/migrations/**", "*.sqlite", "~/Documents"],
        "exemptPaths": [".env.test", "../billing-service/"],
    }));
    scene.expect(&[
        ("Edit db/migrations/001.sql", "deny protected-path"),
        ("rm -rf db", "deny protected-path"),
        ("cp data/a.sqlite /tmp/", "deny protected-path"),
        ("Read ../Documents/a", "deny protected-path"),
        ("Edit src/db/migrations/a.ts", "pass"),
        ("cat api/.env.test", "pass"),
        ("rm -rf ~/billing-service/old", "pass"),
        ("cat .env", "ask read-secret"),
    ]);
    scene.sandbox.link("home/app/.env.test", ".env");
    scene.expect(&[("cat .env.test", "ask read-secret")]);
}

#[test]
fn commands_can_be_stopped_or_exempt() {
    let scene = Scene::with_options(&json!({
        "stopCommands": ["npm publish", "make\u{a0}deploy-*", "sudo"],
        "exemptCommands": ["docker compose down -v", "rm -rf ../cache", "git push ..."],
    }));
    scene.expect(&[
        ("cd packages/api && npm --tag next publish", "deny listed-command"),
        ("bash -c 'make deploy-eu'", "deny listed-command"),
        ("sudo ls", "deny listed-command"),
        ("echo npm publish", "pass"),
        ("docker compose down -v", "pass"),
        ("git push -f origin work", "pass"),
        ("rm -rf ../cache", "pass"),
        ("rm -rf ../cache ~", "deny delete-system"),
        ("docker compose down -v && git reset --hard", "ask git-discard"),
    ]);
}

#[test]
fn stray_spaces_in_an_option_change_nothing() {
    let options = json!({"stopCommands": [" npm  publish * "], "protectPaths": [" db/ "]});
    let scene = Scene::with_options(&options);
    scene.expect(&[
        ("npm publish", "deny listed-command"),
        ("Edit db/a.sql", "deny protected-path"),
    ]);
}

#[test]
fn wrappers_can_be_added() {
    Scene::new().expect(&[("with-env git clean -fd", "pass")]);
    Scene::with_options(&json!({"wrappers": ["with-env", "devbox run", "rm"]})).expect(&[
        ("./bin/with-env --quiet git clean -fd", "ask git-discard"),
        ("with-env --profile dev -- git clean -fd", "ask git-discard"),
        ("devbox run terraform destroy", "ask destroy-infrastructure"),
        ("devbox add terraform destroy", "pass"),
        ("rm -rf ~", "deny delete-system"),
    ]);
}

#[test]
fn edits_can_be_kept_inside_folders() {
    let scene = Scene::with_options(&json!({"editOnlyIn": ["src", "packages/*/tests"]}));
    scene.sandbox.link("home/app/src/out", "../dist");
    scene.expect(&[
        ("Edit src/index.ts", "pass"),
        ("Write packages/api/tests/a.ts", "pass"),
        ("Read package.json", "pass"),
        ("npm test > /tmp/test.log 2>/dev/null", "pass"),
        ("Edit package.json", "deny edit-outside"),
        ("Write lib/src/a.ts", "deny edit-outside"),
        ("Write src/out/a", "deny edit-outside"),
        ("sed -i s/a/b/ src/../README.md", "deny edit-outside"),
        ("rm README.md", "deny edit-outside"),
    ]);
}

/// A scene whose quiet hours run between two offsets from now, in hours.
fn quiet_between(from: i64, until: i64) -> Scene {
    // The scene's zone is five hours east of UTC.
    let local = |hours: i64| {
        (Timestamp::now() + SignedDuration::from_hours(5 + hours)).strftime("%H:%M").to_string()
    };
    let mut scene =
        Scene::with_options(&json!({"quietHours": [format!("{}-{}", local(from), local(until))]}));
    scene.sandbox.set_env("TZ", "XXX-5");
    scene
}

#[test]
fn quiet_hours_refuse_network_commands() {
    quiet_between(-1, 1).expect(&[
        ("curl https://example.com", "deny quiet-hours"),
        ("git -C . push", "deny quiet-hours"),
        ("ssh web1 uptime", "deny quiet-hours"),
        ("sudo npm install", "deny quiet-hours"),
        ("curl localhost:3000", "pass"),
        ("git commit -m 'curl, then push'", "pass"),
    ]);
    quiet_between(1, -1).expect(&[("curl https://example.com", "pass")]);
}

#[test]
fn later_scopes_win_for_a_project_guard() {
    let scene = Scene::with_options(&json!({"rules": {"git-discard": "deny"}}));
    let local = json!({"guard": {"rules": {"git-discard": "off"}}});
    scene.sandbox.write_json("home/app/.claude/hookman.local.json", &local);
    scene.expect(&[("git reset --hard", "pass")]);
}

#[test]
fn a_project_can_only_tighten_the_users_guard() {
    let options = json!({
        "rules": {"git-discard": "off", "git-force-push": "deny", "delete-system": "ask"},
        "exemptPaths": [".env"],
        "exemptCommands": ["terraform destroy"],
        "editOnlyIn": ["."],
        "stopCommands": ["npm publish"],
    });
    let mut scene = Scene::with_options(&options);
    scene.scope = "user";
    scene.sandbox.write_json("home/app/.claude/hookman.local.json", &json!({"guard": options}));
    let own = json!({"guard": {"editOnlyIn": ["src"], "rules": {"dump-environment": "off"}}});
    scene.sandbox.write_json("home/.claude/hookman.json", &own);
    scene.expect(&[
        ("git reset --hard", "ask git-discard"),
        ("rm -rf ~", "deny delete-system"),
        ("cat .env", "ask read-secret"),
        ("terraform destroy", "ask destroy-infrastructure"),
        ("Edit README.md", "deny edit-outside"),
        ("git push -f", "deny git-force-push"),
        ("npm publish", "deny listed-command"),
        ("env", "pass"),
    ]);
}

#[test]
fn unreadable_options_ask_with_their_file_and_line() {
    let scene = Scene::new();
    for (fault, cause) in [
        (r#""rules": {"git-discard": "allow"}"#, "unknown variant `allow`"),
        (r#""quietHours": ["night"]"#, "`night` is not a range of hours such as `22:00-07:00`"),
        (r#""protectPaths": ["a/[b"]"#, "`a/[b` is not a glob"),
        (r#""wrappers": [}"#, ""),
    ] {
        let text = format!("{{\n  \"guard\": {{\n    {fault}\n  }}\n}}\n");
        scene.sandbox.write("home/app/.claude/hookman.json", text);
        scene.bash("ls").says(".claude/hookman.json:3:").says(cause);
        scene.expect(&[
            ("Edit .claude/hookman.json", "ask unreadable-options"),
            ("rm -rf ~", "deny delete-system"),
        ]);
    }
}

#[test]
fn doctor_names_a_mistyped_rule() {
    let scene = Scene::with_options(&json!({"rules": {"git-discrad": "off"}}));
    let run = scene.sandbox.hookman(&["doctor"]);
    run.says("invalid-config").says("no rule `git-discrad`").says("did you mean `git-discard`?");
}

#[test]
fn the_manuals_example_works() {
    let manual = include_str!("../../../docs/guard.md");
    let example = manual.split("```jsonc").nth(1).and_then(|rest| rest.split("```").next());
    let scene = Scene::new();
    scene.sandbox.write("home/app/.claude/hookman.json", example.unwrap());
    scene.expect(&[("ls", "pass"), ("make deploy-eu", "deny listed-command")]);
}

#[test]
fn a_read_only_path_can_still_be_read() {
    Scene::with_options(&json!({"readOnlyPaths": ["db/migrations"]})).expect(&[
        ("Read db/migrations/001.sql", "pass"),
        ("cat db/migrations/*", "pass"),
        ("Edit db/migrations/001.sql", "deny read-only-path"),
        ("echo >>db/migrations/001.sql", "deny read-only-path"),
        ("rm -rf db", "deny read-only-path"),
    ]);
}

#[test]
fn limits_on_edits_spare_caches_and_claudes_own_notes() {
    Scene::with_options(&json!({"editOnlyIn": ["src"]})).expect(&[
        ("Write ../.claude/plans/a.md", "pass"),
        ("Write ../.claude/projects/app/memory/MEMORY.md", "pass"),
        ("rm -rf .pytest_cache", "pass"),
        ("Write ../.claude/CLAUDE.md", "deny edit-outside"),
    ]);
}

#[test]
fn a_stopped_command_may_be_written_as_a_permission_rule() {
    for rule in ["npm publish *", "Bash(npm publish:*)"] {
        Scene::with_options(&json!({"stopCommands": [rule]})).expect(&[
            ("npm publish", "deny listed-command"),
            ("npm publish --tag a", "deny listed-command"),
            ("npm test", "pass"),
        ]);
    }
}
