//! The broken and healthy projects under `fixtures/doctor`.

use serde_json::Value;

use crate::support::{Sandbox, cases};

pub fn all() -> Vec<Value> {
    [cases("doctor/cases.jsonl"), cases("doctor/more.jsonl")].concat()
}

pub fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

/// Lays a case out, runs its `git` commands, and puts the programs that it `needs` on `PATH`.
pub fn lay_out(case: &Value) -> Sandbox {
    let sandbox = Sandbox::from_case(case);
    for command in case["git"].as_array().into_iter().flatten() {
        sandbox.git(&texts(command));
    }
    for program in texts(&case["needs"]) {
        // `doctor` only looks for them, so where one is not installed any file will do.
        if which::which_in(program, Some("/usr/bin:/bin"), "/").is_err() {
            sandbox.write_script(&format!("bin/{program}"), "#!/bin/sh\nexit 127\n");
        }
    }
    sandbox
}
