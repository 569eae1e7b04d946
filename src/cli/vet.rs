//! Asking `doctor` about a hook before it is written.

use anyhow::{Result, bail};

use crate::claude::Inputs;
use crate::doctor::{self, Finding, Severity};
use crate::edit::Plan;
use crate::install::Target;

/// Refuses a plan that brings a new error, and notes each new warning.
pub fn vet(plan: &mut Plan, target: &Target) -> Result<()> {
    let host = target.host.started_in(&target.project);
    let planned = Inputs { replaced: plan.contents().collect(), ..Inputs::default() };
    let mut findings = doctor::examine(&host, &planned).findings;
    findings.retain(|finding| finding.severity > Severity::Note);
    if findings.is_empty() {
        return Ok(());
    }
    for old in doctor::examine(&host, &Inputs::default()).findings {
        let is_same = |new: &Finding| new.rule.name == old.rule.name && new.message == old.message;
        if let Some(index) = findings.iter().position(is_same) {
            findings.remove(index);
        }
    }
    for Finding { rule, severity, message, effect, help, .. } in findings {
        let account = format!("{message} ({})\n{effect}\n{help}", rule.name);
        match severity {
            // `doctor` sees planned text, but only the run bits that are on disk already.
            _ if rule.name == "not-executable" => {}
            Severity::Error => bail!("this hook would not work, so nothing was changed: {account}"),
            Severity::Warning | Severity::Note => plan.note(account),
        }
    }
    Ok(())
}
