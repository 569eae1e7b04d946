//! What `doctor --fix` writes, under the real Claude Code.

#[path = "../support/doctor_cases.rs"]
mod fixtures;

use serde_json::{Value, json};

use crate::harness::{Claude, bash, call, fired};
use crate::support::Sandbox;

const SETTINGS: &str = "project/.claude/settings.json";

fn repair(sandbox: &Sandbox) -> crate::support::Run {
    let managed = sandbox.path("managed");
    sandbox.hookman(&["doctor", "--fix", "--yes", "--managed-dir", managed.to_str().unwrap()])
}

#[test]
fn every_repaired_hook_fires() {
    let stays_silent = |case: &Value| {
        let sandbox = fixtures::lay_out(case);
        repair(&sandbox);
        !fired(&sandbox, case).iter().any(|name| name == "ok")
    };
    let repairable = fixtures::all().into_iter().filter(|case| case["fix"] == true);
    let silent: Value = repairable.filter(stays_silent).map(|case| case["name"].clone()).collect();
    assert_eq!(silent, json!([]));
}

#[test]
fn an_object_matcher_fires_for_its_command_alone() {
    let sandbox = Sandbox::new();
    let matcher = json!({"tool_name": "bash", "command_pattern": "git (status|log)"});
    let entry = json!({"matcher": matcher, "command": "mark ok"});
    sandbox.write_json(SETTINGS, &json!({"hooks": {"PreToolUse": [entry]}}));
    repair(&sandbox).exits(0);
    Claude::new(&sandbox).run(&[bash("echo hi"), bash("git branch")]);
    assert!(!sandbox.exists("fired"));
    Claude::new(&sandbox).run(&[bash("cd . && git status --short")]);
    assert_eq!(sandbox.read("fired"), "ok\n");
}

#[test]
fn a_file_name_reaches_the_command_as_one_argument() {
    // A command is rewritten with whichever of these is installed.
    for reader in ["jq", "python3", "node"] {
        let mut sandbox = Sandbox::new();
        let installed = which::which_in(reader, Some("/usr/bin:/usr/local/bin"), "/");
        sandbox
            .link(&format!("bin/{reader}"), installed.unwrap_or_else(|_| panic!("needs {reader}")));
        sandbox.write_script("bin/format", "#!/bin/sh\nprintf '%s|' \"$@\" >\"$HOME/formatted\"\n");
        let entry = json!({"matcher": "Write", "command": "format --write ${file_path}"});
        sandbox.write_json(SETTINGS, &json!({"hooks": {"PostToolUse": [entry]}}));
        let (usual, bare) = (sandbox.env.clone(), sandbox.path("bin"));
        sandbox.set_env("PATH", bare.to_str().unwrap());
        repair(&sandbox).exits(0).says(reader);
        sandbox.env = usual;

        let file = sandbox.path("project/it's a $(file) *.ts");
        Claude::new(&sandbox).run(&[call("Write", json!({"file_path": file, "content": "x"}))]);
        assert_eq!(sandbox.read("home/formatted"), format!("--write|{}|", file.display()));
    }
}
