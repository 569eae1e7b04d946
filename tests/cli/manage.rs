//! `hookman remove`, `disable`, `enable` and `move`.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::settings::{LOCAL, PROJECT, lived_in, spellings};

fn with_hooks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &lived_in());
    sandbox
}

fn commands(sandbox: &Sandbox) -> Vec<String> {
    sandbox.listed().iter().map(|hook| hook["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn remove_takes_only_what_is_named() {
    let sandbox = with_hooks();
    let ids = ["mark a", "mark c", "mark e"].map(|words| sandbox.id(words));
    sandbox.agree(&format!("remove {} {} {}", ids[0], ids[1], &ids[2][..4])).exits(0);
    assert_eq!(commands(&sandbox), ["mark b", "mark d"]);
    assert_eq!(sandbox.read_json(PROJECT)["hooks"].get("SessionEnd"), None);
}

#[test]
fn removing_the_last_hook_does_not_wake_a_repeated_key() {
    let sandbox = Sandbox::new();
    let event = |name| {
        format!(r#""Stop": [{{"hooks": [{{"type": "command", "command": "mark {name}"}}]}}]"#)
    };
    sandbox.write(PROJECT, format!(r#"{{"hooks": {{{}, {}}}}}"#, event("old"), event("new")));
    sandbox.agree(&format!("remove {}", sandbox.id("mark new"))).exits(0);
    assert_eq!(sandbox.hook("mark old")["runs"], false);
}

#[test]
fn a_template_goes_with_its_script_by_name_or_by_its_last_id() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    sandbox.agree(&format!("remove logger {}", sandbox.id("guard"))).exits(0);
    assert!(
        !sandbox.exists("project/.claude/hooks/logger.sh")
            && !sandbox.exists("project/.claude/hooks/guard.sh")
    );
    assert_eq!(commands(&sandbox).len(), 2);
}

#[test]
fn an_unclear_choice_is_explained() {
    let sandbox = with_hooks();
    sandbox.agree("add logger").exits(0);
    sandbox.agree("add logger --scope user").exits(0);
    sandbox.write("project/.claude/skills/s/SKILL.md", "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: mark skill\n---\n");
    let before = sandbox.disk();
    for (words, message) in [
        ("remove", "name a template or a hook to remove"),
        ("remove loger", "did you mean `logger`?"),
        ("remove ffffff", "`hookman list` shows each hook's id"),
        ("disable guard", "`guard` is not installed here"),
        (&format!("remove {} --scope user", sandbox.id("mark a")), "is in the project scope"),
        ("remove logger", "in the user and project scopes; say which with `--scope`"),
        (
            &format!("remove {}", sandbox.id("mark skill")),
            "edits only user, project and local settings",
        ),
    ] {
        sandbox.agree(words).exits(2).says(message);
    }
    assert_eq!(sandbox.disk(), before);
}

#[test]
fn a_disabled_hook_leaves_the_settings_and_stays_listed() {
    let sandbox = with_hooks();
    let id = sandbox.id("mark b");
    sandbox.agree(&format!("disable {id}")).exits(0);
    assert!(!sandbox.read(PROJECT).contains("mark b"));
    let hook = sandbox.hook("mark b");
    assert_eq!((&hook["id"], &hook["runs"]), (&json!(id), &json!(false)));
    sandbox.agree(&format!("disable {id}")).exits(0).says("already disabled");
}

#[test]
fn a_hook_comes_back_byte_for_byte_even_in_a_fresh_clone() {
    let sandbox = Sandbox::new();
    // The spelling on one spaced line has padding inside brackets, which only undo data restores.
    for original in spellings(&lived_in()).iter().filter(|bytes| !bytes.starts_with(b"{ ")) {
        sandbox.write(PROJECT, original);
        let before = sandbox.files();
        for chosen in ["a", "b", "c", "d", "e", "ac", "abcde"] {
            let ids: Vec<_> =
                chosen.chars().map(|name| sandbox.id(&format!("mark {name}"))).collect();
            sandbox.agree(&format!("disable {}", ids.join(" "))).exits(0);
            sandbox.forget_history();
            sandbox.agree(&format!("enable {}", ids.join(" "))).exits(0);
            assert_eq!(sandbox.files(), before, "{chosen}");
        }
    }
}

#[test]
fn hooks_come_back_in_place_in_any_order() {
    let sandbox = with_hooks();
    let before = sandbox.files();
    let ids = ["mark a", "mark b", "mark c", "mark d"].map(|words| sandbox.id(words));
    for (verb, order) in [("disable", [1, 0, 3, 2]), ("enable", [0, 3, 1, 2])] {
        for index in order {
            sandbox.agree(&format!("{verb} {}", ids[index])).exits(0);
        }
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_group_is_put_together_again_one_by_one_in_a_fresh_clone() {
    let sandbox = with_hooks();
    let before = sandbox.files();
    let ids = ["mark a", "mark b", "mark c"].map(|words| sandbox.id(words));
    for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
        for verb in ["disable", "enable"] {
            for index in order {
                sandbox.agree(&format!("{verb} {}", ids[index])).exits(0);
                sandbox.forget_history();
            }
        }
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn a_hook_comes_back_after_other_edits() {
    let sandbox = with_hooks();
    let id = sandbox.id("mark b");
    sandbox.agree(&format!("disable {id}")).exits(0);
    sandbox.write_json(PROJECT, &json!({ "model": "opus" }));
    sandbox.agree(&format!("enable {id}")).exits(0);
    let hook = sandbox.hook("mark b");
    assert_eq!((&hook["matcher"], &hook["runs"]), (&json!("Bash"), &json!(true)));
    assert_eq!(sandbox.read_json(PROJECT)["model"], "opus");
}

#[test]
fn a_hook_that_would_void_the_settings_is_not_enabled() {
    let sandbox = Sandbox::new();
    sandbox
        .write_json(PROJECT, &json!({ "hooks": { "PreToolUse": [{ "command": "mark flat" }] } }));
    let id = sandbox.id("mark flat");
    sandbox.agree(&format!("disable {id}")).exits(0);
    sandbox.agree(&format!("enable {id}")).exits(2).says("would ignore this whole file");
}

#[test]
fn a_disabled_template_stays_off_through_init_and_out_of_git_if_local() {
    let sandbox = Sandbox::new();
    sandbox.agree("init --scope local").exits(0);
    sandbox.agree("disable logger").exits(0);
    sandbox.agree("init --scope local").exits(0).says("`hookman enable logger` turns it on");
    assert!(!sandbox.read(LOCAL).contains("logger"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_template_moves_with_its_edits() {
    let sandbox = Sandbox::new();
    sandbox.agree("add context").exits(0);
    let script = "project/.claude/hooks/context.sh";
    sandbox.write(script, sandbox.read(script) + "# mine\n");
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace("\"timeout\": ", "\"timeout\": 7"));
    let (timeout, before) = (
        sandbox.read_json(PROJECT)["hooks"]["SessionStart"][0]["hooks"][0]["timeout"].clone(),
        sandbox.files(),
    );

    sandbox.agree("move context --to local").exits(0);
    let moved = sandbox.read("project/.claude/hooks/local/context.sh");
    assert!(moved.contains("--scope local") && moved.ends_with("# mine\n"), "{moved}");
    assert_eq!(
        sandbox.read_json(LOCAL)["hooks"]["SessionStart"][0]["hooks"][0]["timeout"],
        timeout
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    sandbox.agree("move context --to user").exits(0);
    sandbox.agree("move context --to project").exits(0);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_moved_hook_still_finds_its_script() {
    let sandbox = Sandbox::new();
    sandbox.write_script("project/a.sh", "#!/bin/sh\n");
    sandbox
        .hookman(&["add", "-y", "--event", "Stop", "--", "./a.sh", "$CLAUDE_PROJECT_DIR"])
        .exits(0);
    sandbox.agree(&format!("move {} --to user", sandbox.id("a.sh"))).exits(0);
    let hook = sandbox.hook("a.sh");
    assert_eq!(hook["command"], "'@ROOT@/project/a.sh' \"$CLAUDE_PROJECT_DIR\"");
    assert_eq!((sandbox.listed().len(), &hook["scope"]), (1, &json!("user")));
}

#[test]
fn a_moved_exec_form_hook_still_finds_its_script() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.py", "");
    let handler =
        json!({ "type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/a.py"] });
    sandbox.write_json(PROJECT, &json!({ "hooks": { "Stop": [{ "hooks": [handler] }] } }));
    for (scope, script) in
        [("local", "@ROOT@/project/a.py"), ("project", "${CLAUDE_PROJECT_DIR}/a.py")]
    {
        sandbox.agree(&format!("move {} --to {scope}", sandbox.id("sh"))).exits(0);
        assert_eq!(sandbox.hook("sh")["args"], json!([script]));
    }
}

#[test]
fn a_move_between_two_names_of_one_file_loses_nothing() {
    let sandbox = with_hooks();
    sandbox.link("home/.claude/settings.json", sandbox.path(PROJECT));
    let before = sandbox.files();
    sandbox
        .agree(&format!("move {} --to project", sandbox.id("mark a")))
        .exits(0)
        .says("nothing to change");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_gate_that_becomes_shared_takes_its_commands_along() {
    let sandbox = Sandbox::new();
    sandbox.write("project/Cargo.toml", "[package]\nname = \"a\"\n");
    sandbox.agree("add gate --scope local").exits(0);
    sandbox.agree("move gate --to project").exits(0);
    assert!(sandbox.read("project/.claude/hookman.json").contains("cargo test"));
    assert!(!sandbox.exists("project/.claude/hookman.local.json"));
}

#[test]
fn a_disabled_hook_is_as_private_as_its_settings() {
    let sandbox = with_hooks();
    sandbox.chmod(PROJECT, 0o600);
    sandbox.write("project/.gitignore", "settings.json\n");
    sandbox.agree(&format!("disable {}", sandbox.id("mark a"))).exits(0);
    assert_eq!(sandbox.mode("project/.claude/hookman.disabled.json"), 0o600);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? .gitignore\n");
}
