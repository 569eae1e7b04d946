use super::{Check, Rule};
use crate::claude::FaultKind;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;

pub(super) static RULE: Rule = Rule {
    name: "invalid-setting",
    summary: "A setting unrelated to hooks has a value that voids the file",
    explanation: "Claude Code checks the type of most settings, and one wrong value, such as \
        `\"model\": 5` or a string where `permissions.allow` takes an array, makes it ignore the \
        whole file with its hooks. Unknown keys are harmless. In managed settings only the key is \
        lost.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.faults().filter_map(|(file, fault)| {
        let FaultKind::Setting { key, expected, missing } = &fault.kind else { return None };
        let help = match missing {
            true => format!("add `{key}`, as {expected}"),
            false => format!("make it {expected}, or remove the key"),
        };
        Some(file.report_whole(&RULE, fault, fault.kind.to_string()).help(help))
    });
    findings.collect()
}
