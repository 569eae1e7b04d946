mod tools;

use super::{Check, Rule, flat_schema};
use crate::claude::{Event, Matcher, Subject};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::fallout::never_run;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::matching::{Narrowing, is_tool};
use crate::shell::listed;
use crate::wording::{alternatives, nearest};

pub(super) static RULE: Rule = Rule {
    name: "dead-matcher",
    summary: "A matcher can never match",
    explanation: "On tool events a matcher is tried against the tool's name alone. Letters, \
        digits, `_`, `-`, `,` and `|` make a case-sensitive list of exact names; anything else is \
        a JavaScript regex. So `bash`, `Bash(git *)`, `*.ts` and `mcp__memory` never match. \
        Commands and files are narrowed by a handler's `if`. Other events match their own values, \
        such as `startup` for `SessionStart`.",
    fix: Some(
        "corrects the case or spelling of a name, moves a permission rule into `if`, and adds \
        `__.*` to an MCP server's name.",
    ),
    check: Check::Files(check),
};

/// Why a matcher, or a part of it, is dead.
struct Diagnosis {
    severity: Severity,
    message: String,
    help: String,
    meant: Option<Narrowing>,
    /// Other names in it do match.
    is_partial: bool,
}

impl Diagnosis {
    fn new(severity: Severity, message: String, help: impl Into<String>) -> Self {
        Self { severity, message, help: help.into(), meant: None, is_partial: false }
    }

    fn meaning(self, meant: Option<Narrowing>) -> Self {
        Self { help: meant.as_ref().map_or(self.help, Narrowing::advice), meant, ..self }
    }
}

fn check(exam: &Exam) -> Vec<Finding> {
    exam.first_of_each_group().filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let (hook, file) = (entry.hook, &entry.file);
    let (text, event) = (hook.matcher_text()?, hook.meant_event()?);
    let diagnosis = match (event.subject, &hook.matcher) {
        (Subject::None, _) | (_, Matcher::All) => None,
        (Subject::Tool, Matcher::Names(names)) => tools::by_name(names),
        (Subject::Tool, pattern) => tools::by_pattern(text, pattern),
        (_, Matcher::Invalid(cause)) => Some(invalid(cause, "escape what is meant literally")),
        (Subject::OneOf(_, values), matcher) => listed_values(event, values, text, matcher),
        // The list is open, but grows only with Claude Code itself.
        (Subject::Any("notification_type", values), matcher) => {
            listed_values(event, values, text, matcher)
                .map(|it| Diagnosis { severity: Severity::Warning, ..it })
        }
        (Subject::Any(field, _), matcher) => open_values(event, field, matcher),
    }?;
    let group = file.find(&hook.group_span)?.node;
    let repair = diagnosis.meant.and_then(|meant| match meant.repair(file, group) {
        None if flat_schema::is_flat(group) => {
            file.replace(group, &flat_schema::nest(&group.to_value())?)
        }
        repair => repair,
    });
    let place = file.place(&hook.written_matcher.as_ref()?.span);
    let finding = RULE.finding(diagnosis.severity, place, diagnosis.message);
    let finding = finding.help(diagnosis.help).repair(repair);
    let stopped = file.entries_in(&hook.group_span);
    Some(match diagnosis.is_partial {
        true => finding.effect("the group fires only for its other names"),
        false => finding.effect(never_run(stopped.len())).stops(stopped),
    })
}

fn invalid(cause: &str, help: &str) -> Diagnosis {
    Diagnosis::new(Severity::Error, format!("the matcher is not a valid regex: {cause}"), help)
}

fn listed_values(
    event: &Event,
    values: &[&'static str],
    text: &str,
    matcher: &Matcher,
) -> Option<Diagnosis> {
    let is_partial = values.iter().any(|value| matcher.matches(value));
    let meant = |name: &str| {
        let mut longer =
            values.iter().copied().filter(|value| value.starts_with(&format!("{name}_")));
        nearest(name, values.iter().copied()).or(longer.next().filter(|_| longer.next().is_none()))
    };
    let names = if let Matcher::Names(names) = matcher { &**names } else { &[] };
    let slip = names.iter().find(|name| !values.contains(&name.as_str()) && meant(name).is_some());
    if is_partial && slip.is_none() {
        return None;
    }
    let message = format!("`{}` never matches {}", event.name, quoted(slip.map_or(text, |it| it)));
    let help =
        format!("it matches {}", alternatives(values.iter().map(|value| format!("`{value}`"))));
    let corrected = names.iter().map(|name| meant(name).unwrap_or(name).to_owned());
    let narrowing = slip.map(|_| Narrowing::new(corrected.collect(), Vec::new()));
    let is_certain = !is_partial && (slip.is_some() || names.iter().any(|name| is_tool(name)));
    let diagnosis = Diagnosis::new(Severity::error_if(is_certain), message, help);
    Some(Diagnosis { is_partial, ..diagnosis.meaning(narrowing) })
}

/// Agents, servers and commands can have any name, but hardly those of the tools that edit files.
fn open_values(event: &Event, field: &str, matcher: &Matcher) -> Option<Diagnosis> {
    let Matcher::Names(names) = matcher else { return None };
    let is_core_tool = |name: &String| listed("Edit Write Read MultiEdit Task", name);
    names.iter().all(is_core_tool).then(|| {
        let message = format!("`{}` matches its `{field}`, not a tool", event.name);
        Diagnosis::new(Severity::Warning, message, "remove the matcher, or use a tool event")
    })
}
