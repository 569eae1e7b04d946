//! `hookman doctor`.

mod cases;
#[path = "../../support/doctor_cases.rs"]
mod fixtures;

use serde_json::Value;

use crate::support::{Run, Sandbox};

fn doctor(sandbox: &Sandbox, flags: &[&str]) -> Run {
    let managed = sandbox.path("managed");
    sandbox.hookman(&[&["doctor", "--managed-dir", managed.to_str().unwrap()], flags].concat())
}

fn findings(sandbox: &Sandbox) -> Vec<Value> {
    doctor(sandbox, &["--format", "json"]).json()["findings"].as_array().unwrap().clone()
}
