//! Asking `doctor` about a hook before it is written.

use anyhow::{Result, ensure};

use crate::claude::Inputs;
use crate::doctor::{self, Finding, Severity};
use crate::edit::Plan;
use crate::install::Target;

/// Refuses a plan that brings a new error, and notes each new warning.
pub fn refuse_errors(plan: &mut Plan, target: &Target) -> Result<()> {
    for finding in new_findings(plan, target) {
        let account = account(&finding);
        ensure!(
            finding.severity < Severity::Error,
            "this hook would not work, so nothing was changed: {account}"
        );
        plan.note(account);
    }
    Ok(())
}

/// Notes all that is new. A hook that is broken already may still be moved.
pub fn note_findings(plan: &mut Plan, target: &Target) {
    new_findings(plan, target).iter().for_each(|finding| plan.note(account(finding)));
}

fn account(Finding { rule, message, effect, help, .. }: &Finding) -> String {
    format!("{message} ({})\n{effect}\n{help}", rule.name)
}

fn new_findings(plan: &Plan, target: &Target) -> Vec<Finding> {
    let host = target.host.started_in(&target.project);
    let planned = Inputs { replaced: plan.contents().collect(), ..Inputs::default() };
    let mut findings = doctor::examine(&host, &planned).findings;
    // `doctor` sees planned text, but only the run bits that are on disk already.
    findings.retain(|finding| {
        (finding.severity > Severity::Note || finding.rule.name == "dead-filter")
            && finding.rule.name != "not-executable"
    });
    if findings.is_empty() {
        return findings;
    }
    for old in doctor::examine(&host, &Inputs::default()).findings {
        let is_same = |new: &Finding| new.rule.name == old.rule.name && new.message == old.message;
        if let Some(index) = findings.iter().position(is_same) {
            findings.remove(index);
        }
    }
    findings
}
