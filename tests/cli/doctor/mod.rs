//! `hookman doctor`.

mod cases;
#[path = "../../support/doctor_cases.rs"]
mod fixtures;
mod formats;
mod safety;
mod usage;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn doctor(sandbox: &Sandbox, flags: &[&str]) -> Run {
    let managed = sandbox.path("managed");
    sandbox.hookman(&[&["doctor", "--managed-dir", managed.to_str().unwrap()], flags].concat())
}

fn findings(sandbox: &Sandbox) -> Vec<Value> {
    doctor(sandbox, &["--format", "json"]).json()["findings"].as_array().unwrap().clone()
}

const SETTINGS: &str = "project/.claude/settings.json";

/// A project with one command hook on Bash calls.
fn project_with(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let group = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": command}]});
    sandbox.write_json(SETTINGS, &json!({"hooks": {"PreToolUse": [group]}}));
    sandbox
}
