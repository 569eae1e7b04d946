use super::{Check, Rule};
use crate::claude::Subject;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};

pub(super) static RULE: Rule = Rule {
    name: "ignored-matcher",
    summary: "A matcher stands under an event that has nothing to match",
    explanation: "`Stop`, `UserPromptSubmit` and several other events ignore matchers, so the \
        hook runs every time, however narrow it looks. Matchers that say \"everything\" are not \
        reported.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.first_of_each_group().filter_map(|entry| {
        let event = entry.hook.event.filter(|event| event.subject == Subject::None)?;
        let text = entry
            .hook
            .matcher_text()
            .filter(|it| !matches!(it.trim(), "" | "*" | ".*" | "**" | ".+"))?;
        let place = entry.file.place(&entry.hook.written_matcher.as_ref()?.span);
        let finding = RULE
            .warning(place, format!("`{}` ignores its matcher", event.name))
            .effect(format!("the hook runs every time, not only for {}", quoted(text)))
            .help("remove the matcher, and have the command test its input");
        Some(finding)
    });
    findings.collect()
}
