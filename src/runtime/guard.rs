//! The guard template.

use std::process::ExitCode;

use crate::scope::Scope;

pub fn run(_: Scope) -> ExitCode {
    super::tell_user("the guard is not built yet");
    ExitCode::from(2)
}
