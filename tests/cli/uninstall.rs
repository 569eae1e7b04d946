//! `hookman uninstall`.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::settings::{LOCAL, PROJECT, USER, lived_in, spellings};

#[test]
fn a_fresh_clone_gets_its_bytes_back() {
    let ignores: [&[u8]; 5] =
        [b"target\n", b"target", b"a\r\n\r\n", b"# caf\xe9\n", b".claude/settings.local.json\n"];
    let originals = [spellings(&lived_in()), spellings(&json!({ "model": "opus" }))].concat();
    for (original, ignore) in originals.iter().zip(ignores.iter().cycle()) {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT, original);
        sandbox.write("project/.gitignore", ignore);
        let before = sandbox.files();
        sandbox.agree("init").exits(0);
        sandbox.forget_history();
        sandbox.agree("uninstall").exits(0);
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn files_and_folders_of_hookmans_making_go() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    sandbox.agree("init").exits(0);
    sandbox.forget_history();
    sandbox.agree("uninstall").exits(0);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn what_was_there_but_empty_stays_in_every_scope() {
    for (scope, file) in [("project", PROJECT), ("local", LOCAL), ("user", USER)] {
        for original in
            ["", "{}", "{\n}\n", "{\"hooks\": {}}", "{\n  \"hooks\": { \"Stop\": [ ] }\n}\n"]
        {
            let sandbox = Sandbox::new();
            sandbox.write(file, original);
            sandbox.write("project/.gitattributes", "");
            std::fs::create_dir(sandbox.path(file).with_file_name("hooks")).unwrap();
            let before = sandbox.files();
            sandbox.agree(&format!("init --scope {scope}")).exits(0);
            sandbox.agree(&format!("add notify --scope {scope}")).exits(0);
            sandbox.agree(&format!("uninstall --scope {scope}")).exits(0);
            assert_eq!(sandbox.files(), before, "{scope}: {original}");
        }
    }
}

#[test]
fn what_users_added_since_stays() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    sandbox.agree("add context --scope user").exits(0);
    sandbox.agree("disable logger").exits(0);
    let mut settings = sandbox.read_json(PROJECT);
    let mine = json!({ "type": "command", "command": "mark guard.sh" });
    settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(mine.clone());
    sandbox.write_json(PROJECT, &settings);
    sandbox.write("project/.gitignore", sandbox.read("project/.gitignore") + "dist\n");
    let kept = ["hookman.json", "hookman.local.json", "logs/hookman/a.jsonl", "hooks/mine.sh"]
        .map(|name| format!("project/.claude/{name}"));
    kept.iter().for_each(|name| sandbox.write(name, "{}"));

    sandbox.agree("uninstall").exits(0).says("templates in the user scope stay");
    assert_eq!(sandbox.read_json(PROJECT), json!({ "hooks": { "Stop": [{ "hooks": [mine] }] } }));
    assert!(kept.iter().all(|name| sandbox.exists(name)));
    assert!(!sandbox.exists("project/.claude/hookman.disabled.json"));
    assert_eq!(
        sandbox.read("project/.gitignore"),
        "# Claude Code hooks (hookman)\n.claude/hookman.local.json\ndist\n"
    );
}

#[test]
fn a_script_of_the_same_name_is_not_hookmans() {
    let sandbox = Sandbox::new();
    sandbox.agree("add logger").exits(0);
    sandbox.write_script("project/.claude/hooks/logger.sh", "#!/bin/sh\n");
    let before = sandbox.files();
    sandbox.agree("uninstall").exits(0).says("nothing to change");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_users_hook_that_names_a_script_keeps_it() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    for command in ["wc .claude/hooks/guard.sh", ".claude/hooks/logger.sh; echo mine"] {
        sandbox.hookman(&["add", "-y", "--event", "SessionStart", "--", command]).exits(0);
    }
    sandbox
        .agree("uninstall")
        .exits(0)
        .says("`.claude/hooks/guard.sh` stays: a hook of your own uses it");
    assert_eq!(sandbox.listed().len(), 2);
    assert!(sandbox.exists("project/.claude/hooks/logger.sh"));
}

#[test]
fn a_script_shared_through_a_link_stays() {
    for (link, target) in
        [("hooks/guard.sh", "../../../.claude/hooks/guard.sh"), ("hooks", "../../.claude/hooks")]
    {
        let mut sandbox = Sandbox::new();
        sandbox.agree("add guard").exits(0);
        sandbox.link(&format!("project/web/.claude/{link}"), target);
        sandbox.cd("project/web");
        sandbox.agree("add guard").exits(0);
        sandbox.agree("uninstall").exits(0).says("stays: it is reached through a link");
        assert!(sandbox.exists("project/.claude/hooks/guard.sh"));
    }
}

#[test]
fn personal_settings_made_since_stay_ignored() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    sandbox.write(LOCAL, "{}");
    sandbox.agree("undo --dry-run").says("take care not to commit it");
    sandbox.agree("uninstall").exits(0);
    sandbox.git(&["check-ignore", ".claude/settings.local.json"]);
}

#[test]
fn templates_in_a_folder_above_are_pointed_to() {
    let mut sandbox = Sandbox::new();
    sandbox.agree("add guard").exits(0);
    sandbox.write("project/web/.claude/settings.json", "{}");
    sandbox.cd("project/web");
    sandbox.agree("uninstall").exits(0).says("`-C ..` acts on those");
}
