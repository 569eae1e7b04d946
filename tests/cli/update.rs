//! `hookman update`.

use crate::support::Sandbox;
use crate::support::settings::{LOCAL, PROJECT};

const SCRIPT: &str = "project/.claude/hooks/context.sh";

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agree("add context").exits(0);
    sandbox
}

/// Rewrites the install as a hookman with another script and timeout would have made it.
fn make_older(sandbox: &Sandbox) {
    let digest = |text: &str| format!("{:08x}", hookman::text::digest(text) >> 32);
    let entry = r#"SessionStart {"hooks":[{"command":"@COMMAND@","timeout":7,"type":"command"}]}"#;
    let body = "exec hookman run context\n";
    let digests = [digest(&format!("#!/bin/sh\n{body}")), digest(&format!("{entry}\n"))].join(" ");
    sandbox.write(
        SCRIPT,
        format!("#!/bin/sh\n# Installed by hookman: context project {digests}\n{body}"),
    );
    let mut settings = sandbox.read_json(PROJECT);
    settings["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] = 7.into();
    sandbox.write_json(PROJECT, &settings);
}

#[test]
fn an_older_script_and_its_entries_are_refreshed() {
    let sandbox = installed();
    let current = sandbox.files();
    make_older(&sandbox);
    sandbox.hookman(&["templates"]).says("project (outdated)");
    sandbox.agree("update").exits(0);
    assert_eq!(sandbox.files(), current);
    sandbox.agree("update").exits(0).says("nothing to change");
}

#[test]
fn a_disabled_template_is_refreshed_and_stays_off() {
    let sandbox = installed();
    let current = sandbox.read_json(PROJECT);
    make_older(&sandbox);
    sandbox.agree("disable context").exits(0);
    sandbox.agree("update").exits(0);
    assert_eq!(sandbox.hook("context")["runs"], false);
    sandbox.agree("enable context").exits(0);
    assert_eq!(sandbox.read_json(PROJECT), current);
}

#[test]
fn edits_are_kept_unless_forced() {
    let sandbox = installed();
    let current = sandbox.files();
    sandbox.write(SCRIPT, sandbox.read(SCRIPT) + "# mine\n");
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace("\"timeout\": ", "\"timeout\": 1"));
    let edited = sandbox.files();
    for command in ["update", "add context"] {
        sandbox
            .agree(command)
            .exits(0)
            .says("your edits to `.claude/hooks/context.sh` are kept")
            .says("your edits to the entries");
        assert_eq!(sandbox.files(), edited);
    }
    sandbox.agree("update --force").exits(0);
    assert_eq!(sandbox.files(), current);
}

#[test]
fn a_damaged_script_is_mended() {
    let damages: [fn(&Sandbox); 3] = [
        |sandbox| sandbox.write(SCRIPT, sandbox.read(SCRIPT).replace('\n', "\r\n")),
        |sandbox| sandbox.chmod(SCRIPT, sandbox.mode(SCRIPT) & 0o666),
        |sandbox| std::fs::remove_file(sandbox.path(SCRIPT)).unwrap(),
    ];
    for damage in damages {
        let sandbox = installed();
        let current = sandbox.files();
        damage(&sandbox);
        sandbox.agree("update").exits(0);
        assert_eq!(sandbox.files(), current);
    }
}

#[test]
fn local_entries_follow_a_moved_project() {
    let mut sandbox = Sandbox::new();
    sandbox.agree("add context --scope local").exits(0);
    assert!(sandbox.exists(LOCAL));
    std::fs::rename(sandbox.path("project"), sandbox.path("renamed")).unwrap();
    sandbox.cd("renamed");
    sandbox.agree("update").exits(0);
    assert_eq!(
        sandbox.hook("context")["command"],
        "'@ROOT@/renamed/.claude/hooks/local/context.sh'"
    );
}
