use super::{Check, Rule, flat_schema};
use crate::claude::{Event, Matcher, Subject, VERIFIED_RELEASE, tool};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::file::never_run;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::matching::{self, Narrowing};
use crate::text::{alternatives, nearest};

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
    let (text, event) =
        (hook.matcher_text()?, hook.event.or_else(|| Event::nearest(&hook.event_name))?);
    let diagnosis = match (event.subject, &hook.matcher) {
        (Subject::None, _) | (_, Matcher::All) => None,
        (Subject::Tool, Matcher::Names(names)) => tool_names(names),
        (Subject::Tool, pattern) => tool_pattern(text, pattern),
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

pub(super) fn is_tool(name: &str) -> bool {
    let is_mcp =
        name.strip_prefix("mcp__").is_some_and(|it| it.trim_end_matches('_').contains("__"));
    is_mcp || tool::known_names().any(|known| known == name)
}

fn tool_names(names: &[String]) -> Option<Diagnosis> {
    let is_partial = names.iter().any(|name| is_tool(name));
    let meant = |name: &String| -> Option<Vec<String>> {
        let each =
            || name.split_whitespace().map(|word| is_tool(word).then(|| word.to_owned())).collect();
        matching::meant_tool(name).map(|tool| vec![tool]).or_else(each)
    };
    // Beside live names, a retired tool or one that is covered anyway costs nothing.
    let is_lost = |name: &&String| {
        let adds_a_tool = |tools: Vec<String>| tools.iter().any(|it| !names.contains(it));
        !is_tool(name) && (!is_partial || meant(name).is_some_and(adds_a_tool))
    };
    let dead = names.iter().find(is_lost)?;
    let shown = quoted(dead);
    let (is_certain, message) = match meant(dead).as_deref() {
        _ if dead == "MultiEdit" => {
            let message = "the `MultiEdit` tool no longer exists".into();
            return Some(Diagnosis::new(Severity::Warning, message, "did you mean `Edit`?"));
        }
        Some([_]) if dead.starts_with("mcp__") => {
            (true, format!("{shown} names a server, but is compared with whole tool names"))
        }
        Some([tool]) if tool.eq_ignore_ascii_case(dead) => {
            (true, format!("matchers are case-sensitive, and no tool is named {shown}"))
        }
        Some([_, _, ..]) => (true, "names in a matcher are separated by `|`, not by spaces".into()),
        _ => (
            dead.contains(' '),
            format!("no tool is named {shown} in Claude Code {VERIFIED_RELEASE}"),
        ),
    };
    let help = r#"unless the tool is newer than hookman, match one such as `Bash`; a handler's `if` can look at the command"#;
    let corrected = names.iter().flat_map(|name| meant(name).unwrap_or_else(|| vec![name.clone()]));
    let narrowing = meant(dead).map(|_| Narrowing::new(corrected.collect(), Vec::new()));
    let diagnosis = Diagnosis::new(Severity::error_if(is_certain && !is_partial), message, help);
    Some(Diagnosis { is_partial, ..diagnosis.meaning(narrowing) })
}

fn tool_pattern(text: &str, matcher: &Matcher) -> Option<Diagnosis> {
    let matches_a_tool =
        |matcher: &Matcher| tool::BUILT_IN.iter().any(|name| matcher.matches(name));
    let is_partial = matches_a_tool(matcher);
    let in_brackets = match text.split_once(':') {
        Some((name, pattern)) if is_tool(name) => format!("{name}({pattern})"),
        _ => text.to_owned(),
    };
    if let Some(rules) = matching::rules_in(&in_brackets)
        && let Some((name, Some(pattern))) = rules.iter().find(|(name, pattern)| {
            let is_dead =
                |pattern| !matches_a_tool(&Matcher::parse(&format!("{name}({pattern})"), None));
            !name.starts_with("mcp__")
                && matching::meant_tool(name).is_some()
                && pattern.is_some_and(is_dead)
        })
    {
        let rule = quoted(&format!("{name}({pattern})"));
        let message =
            format!("{rule} is a permission rule, but a matcher sees only the tool's name");
        let diagnosis = Diagnosis::new(
            Severity::error_if(!is_partial),
            message,
            "move the rule to the handler's `if`",
        );
        return Some(Diagnosis { is_partial, ..diagnosis.meaning(as_filters(&rules)) });
    }
    let use_if = r#"match the tool, such as `Edit`, and give the handler `"if": "Edit(*.ts)"`"#;
    if let Matcher::Invalid(cause) = matcher {
        let is_glob = text.contains("*.");
        return Some(invalid(
            cause,
            if is_glob {
                use_if
            } else {
                "write `.*` for any text, and escape what is meant literally"
            },
        ));
    }
    if is_partial {
        return None;
    }
    // A regex that finds no built-in tool may be meant for MCP tools, whose names are unknown.
    let cannot_be_a_name = |choice: &str| {
        ["\\.", "\\s", " ", "/", ":", "==", "\""]
            .iter()
            .any(|it| choice.replace("(?:", "(").contains(it))
    };
    let shown = quoted(text);
    if !text.contains("mcp")
        && (text.split('|').all(cannot_be_a_name)
            || text.strip_prefix('.').is_some_and(|it| it.chars().all(char::is_alphanumeric))
            || text.starts_with("\\.")
            || text.starts_with(".*\\."))
    {
        let message =
            format!("{shown} is tried against the tool's name, never a file or a command");
        return Some(Diagnosis::new(Severity::Error, message, use_if));
    }
    let corrected = with_tool_case(text);
    let is_miscased = !text.contains("__")
        && !text.starts_with(".*")
        && matches_a_tool(&Matcher::parse(&corrected, None));
    is_miscased.then(|| {
        let message = format!("matchers are case-sensitive, and {shown} matches no built-in tool");
        Diagnosis::new(Severity::Warning, message, "").meaning(Some(Narrowing::matcher(corrected)))
    })
}

fn with_tool_case(regex: &str) -> String {
    let pieces = regex.split_inclusive(|c: char| !c.is_alphanumeric());
    let correct = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let tool = tool::known_names().find(|name| name.eq_ignore_ascii_case(word));
        format!("{}{}", tool.unwrap_or(word), &piece[word.len()..])
    };
    pieces.map(correct).collect()
}

fn as_filters(rules: &[(&str, Option<&str>)]) -> Option<Narrowing> {
    let (mut tools, mut filters) = (Vec::new(), Vec::new());
    for (name, pattern) in rules {
        let name = matching::meant_tool(name)?;
        let patterns = match pattern.filter(|pattern| *pattern != "*") {
            None => Vec::new(),
            Some(pattern) if tool::file_field(&name).is_some() => matching::file_globs(pattern)?,
            Some(pattern) if pattern.contains(".*") || pattern.contains('|') => {
                matching::command_globs(&format!("^{}", pattern.replace('|', "|^")))?
            }
            Some(pattern) => vec![pattern.to_owned()],
        };
        filters.extend(patterns.is_empty().then(|| name.clone()));
        filters.extend(patterns.iter().map(|pattern| format!("{name}({pattern})")));
        tools.push(name);
    }
    let narrows = filters != tools;
    Some(Narrowing::new(tools, if narrows { filters } else { Vec::new() }))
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
    let is_core_tool = |name: &String| crate::shell::listed("Edit Write Read MultiEdit Task", name);
    names.iter().all(is_core_tool).then(|| {
        let message = format!("`{}` matches its `{field}`, not a tool", event.name);
        Diagnosis::new(Severity::Warning, message, "remove the matcher, or use a tool event")
    })
}
