use super::{Check, Rule};
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;

pub(super) static RULE: Rule = Rule {
    name: "unsupported-handler",
    summary: "An event does not run handlers of this type",
    explanation: "`prompt` and `agent` handlers run only on events where a model's verdict can \
        count, such as `PreToolUse` and `Stop`. `SessionStart` and `Setup` also skip `http` \
        handlers. `command` handlers run everywhere.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.entries.iter().filter_map(|entry| {
        let (event, kind) = (entry.hook.event?, entry.hook.kind()?);
        let declared = entry.hook.handler.get("type").filter(|_| !event.supports(kind))?;
        let message = format!("`{}` does not run `{}` handlers", event.name, kind.name());
        let help = match (event.name, kind.name()) {
            (_, "http") => "use a `command` handler that calls `curl`",
            ("SessionStart", _) => "use a `command` handler: what it prints is given to Claude",
            _ => "use a `command` handler, or another event",
        };
        let finding = RULE.error(entry.file.place(&declared.span), message);
        Some(finding.effect("this hook never runs").help(help).stops(entry.alone()))
    });
    findings.collect()
}
