//! The guard template: a call in, an answer out. It never fails open.

use std::panic;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};

use super::{Answer, Hook, logger};
use crate::audit::Outcome;
use crate::guard::{self, Call, Decision};
use crate::scope::Scope;

/// The exit code with which Claude Code blocks a call and shows Claude the error.
const BLOCK: u8 = 2;

pub fn run(scope: Scope) -> ExitCode {
    let result = panic::catch_unwind(|| answer(scope));
    match result.unwrap_or_else(|_| Err(anyhow!("it hit a bug in hookman"))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            super::tell_user(&format!(
                "the guard stopped a call that it could not check: {error:#}"
            ));
            ExitCode::from(BLOCK)
        }
    }
}

fn answer(scope: Scope) -> Result<()> {
    let hook = Hook::receive(scope)?;
    let Hook { host, payload, project, .. } = &hook;
    ensure!(!payload.tool_name.is_empty(), "the hook's input names no tool");
    let mut folders: Vec<&Path> = vec![&project.root, &project.main];
    folders.extend(project.repository.iter().flat_map(|found| [&found.root, found.main_root()]));
    folders.dedup();
    let cwd = payload.cwd.as_ref().unwrap_or(&host.start);
    let call =
        Call { tool: &payload.tool_name, input: &payload.tool_input, cwd, project: &folders };
    let Some(verdict) = guard::judge(&call, host, scope, &project.start)? else {
        return Ok(());
    };
    let answer = Answer::Permission { decision: verdict.decision.name(), reason: verdict.reason };
    answer.send(&payload.hook_event_name)?;
    let outcome =
        if verdict.decision == Decision::Deny { Outcome::Stopped } else { Outcome::Asked };
    logger::record_stop(&hook, outcome, verdict.rule.info().name);
    Ok(())
}
