use super::{Check, Rule};
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::json::{Kind, Node};

pub(super) static RULE: Rule = Rule {
    name: "timeout-unit",
    summary: "A timeout looks like milliseconds",
    explanation: "`timeout` is in seconds, so `30000` lets a stuck hook hold Claude up for over \
        eight hours. Round thousands are reported; durations such as 900, 1800 and 3600 are not.",
    fix: Some("divides the number by 1000."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.entries.iter().filter_map(|entry| {
        let node = entry.hook.handler.get("timeout")?;
        let written = node.as_f64().filter(|&timeout| looks_like_milliseconds(timeout))?;
        let meant = seconds(written / 1000.0);
        let wait = match written / 60.0 {
            minutes @ ..120.0 => format!("{minutes:.0} minutes"),
            minutes => format!("{:.0} hours", minutes / 60.0),
        };
        let finding = RULE
            .warning(entry.file.place(&node.span), "`timeout` is in seconds, not milliseconds")
            .effect(format!("a stuck hook is left to run for {wait}"))
            .help(format!("did you mean `{meant}`?"));
        // A second division would be a guess at a third unit.
        let is_settled = !looks_like_milliseconds(written / 1000.0);
        Some(finding.repair(entry.file.replace(node, &meant).filter(|_| is_settled)))
    });
    findings.collect()
}

/// As JSON, without a fraction if it has none.
pub(super) fn seconds(number: f64) -> serde_json::Value {
    Node { span: 0..0, kind: Kind::Number(number) }.to_value()
}

fn looks_like_milliseconds(timeout: f64) -> bool {
    let is_round = timeout >= 1000.0 && timeout % 500.0 == 0.0;
    is_round || timeout >= 10_000.0 && timeout % 3600.0 != 0.0
}
