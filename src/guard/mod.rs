//! The guard: a tool call in, a verdict out. It stops a well-meaning agent's destructive slips,
//! and is no sandbox.
//!
//! `commands` follows a command line as a shell would, running nothing; `programs` knows what each
//! program does with its arguments; `paths` is the one policy on files, for every tool.

mod commands;
mod danger;
mod judge;
mod options;
mod paths;
mod pattern;
mod policy;
mod programs;
mod rules;
mod value;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

pub use self::danger::danger_pattern;
use self::judge::Judge;
pub use self::options::{Options, check_options};
pub use self::paths::is_secret_file;
use self::paths::{Access, Places};
use self::policy::Policy;
pub use self::rules::{Decision, RULES, Rule, RuleInfo};
use crate::host::Host;
use crate::scope::Scope;

/// A tool call, and where it is made.
pub struct Call<'a> {
    pub tool: &'a str,
    pub input: &'a Value,
    /// Claude's current folder.
    pub cwd: &'a Path,
    /// The project's folder, then any other checkouts or repository tops that are part of it.
    pub project: &'a [&'a Path],
}

/// Why a call is stopped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    pub rule: Rule,
    /// Never `Off`.
    pub decision: Decision,
    /// Names the rule and a safer way, with secrets masked.
    pub reason: String,
}

/// Judges `call` for a guard installed in `scope`, under the options found from `start`.
/// `None` is no objection; an error means that the call lacks what its tool needs.
pub fn judge(call: &Call<'_>, host: &Host, scope: Scope, start: &Path) -> Result<Option<Verdict>> {
    let (policy, fault) = Policy::load(host, scope, start);
    let places = Places::new(host, call.project);
    let mut judge = Judge::new(&policy, &places, call.cwd);
    let optional = |name: &str| call.input.get(name).and_then(Value::as_str);
    let field = |name: &str| {
        optional(name).with_context(|| format!("the {} call has no `{name}`", call.tool))
    };
    match call.tool {
        "Bash" => judge.command_line(field("command")?),
        "PowerShell" => judge.powershell_line(field("command")?),
        "Read" => judge.file_tool(field("file_path")?, Access::Read),
        "Edit" | "MultiEdit" | "Write" => judge.file_tool(field("file_path")?, Access::Write),
        "NotebookEdit" => judge.file_tool(field("notebook_path")?, Access::Write),
        "Grep" => {
            // Asking which of several files match shows nothing; aiming at one secret file is reading it.
            let shows_lines = optional("output_mode") == Some("content");
            judge.search_tool(
                optional("path").unwrap_or("."),
                optional("glob").filter(|_| shows_lines),
            );
        }
        _ => {}
    }
    let verdict = judge.verdict();
    Ok(match fault {
        Some(fault) if verdict.as_ref().is_none_or(|found| found.decision < Decision::Deny) => {
            let cause = format!("{}:{}: {}", host.display(&fault.path), fault.line, fault.cause);
            let earlier = verdict.map(|found| format!(" Also, {}", found.reason));
            let mut verdict = Rule::UnreadableOptions.verdict(Decision::Ask, "", &cause);
            verdict.reason.extend(earlier);
            Some(verdict)
        }
        _ => verdict,
    })
}
