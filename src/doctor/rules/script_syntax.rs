use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::trace::Language;

pub(super) static RULE: Rule = Rule {
    name: "script-syntax",
    summary: "A command or script has a syntax error",
    explanation: "A shell exits 2 on a syntax error, which is the code that blocks: under \
        `PreToolUse`, one missing `fi` refuses every matching call. Commands and sh and bash \
        scripts are parsed in full. Python and JavaScript are only checked for unclosed strings \
        and brackets, and Python for missing colons, so findings there are warnings.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    exam.runs().filter_map(|(entry, run)| report(exam, entry, run)).collect()
}

fn report(exam: &Exam, entry: &Entry, run: &Run) -> Option<Finding> {
    let unit = &run.unit;
    let (span, cause) = unit.trace.syntax_error.as_ref()?;
    let is_shell = unit.language == Language::Shell;
    let (subject, effect, help) = match (unit.script(), entry.caller(run)) {
        (Some(script), Some((_, launch))) => {
            let extension = script.path().extension().unwrap_or_default();
            let checker = match unit.language {
                Language::Python => "python3 -m py_compile",
                // Types and JSX are beyond the simple check.
                Language::JavaScript
                    if !["js", "mjs", "cjs", ""].iter().any(|it| extension == *it) =>
                {
                    return None;
                }
                Language::JavaScript => "node --check",
                _ => "bash -n",
            };
            let help = format!("correct it, and check the script with `{checker}`");
            (exam.shown(script.path()), entry.failure_of(launch, is_shell), help)
        }
        _ => (
            "the command".to_owned(),
            entry.failure(true),
            "correct it, or move it to a script".into(),
        ),
    };
    let message = format!("{subject} has a syntax error: {cause}");
    let finding = RULE.finding(Severity::error_if(is_shell), unit.place(span), message);
    let is_vital = (run.is_command() || run.is_started_by_command()) && run.is_needed;
    Some(finding.effect(effect).hazard(entry.index, effect.harm()).help(help).stops(if is_vital {
        entry.alone()
    } else {
        0..0
    }))
}
