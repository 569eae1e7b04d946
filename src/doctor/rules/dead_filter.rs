use super::{Check, Rule, dead_matcher};
use crate::claude::{Filter, Matcher, Subject, tool};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::doctor::matching;
use crate::text::series;

pub(super) static RULE: Rule = Rule {
    name: "dead-filter",
    summary: "A handler's `if` can never be true",
    explanation: "`if` holds exactly one permission rule, such as `Bash(git *)` or `Edit(*.ts)`, \
        and only tool events test it: anywhere else the hook never runs. It has no `|`, `&&` or \
        `{a,b}`, its tool's name is case-sensitive, and that tool must be one that the group's \
        matcher lets through. A rule for `Edit` does not cover `Write`.",
    fix: Some("corrects the tool's name, and gives each of several rules its own handler."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    exam.entries.iter().filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let (text, event) = (entry.hook.filter()?, entry.hook.event?);
    let place = entry.file.place(&entry.hook.handler.get("if")?.span);
    let dead = |severity, message: String| {
        let finding = RULE.finding(severity, place.clone(), message);
        finding.effect("this hook never runs").stops(entry.alone())
    };
    if event.subject != Subject::Tool {
        let message = format!("`{}` has no tool call for `if` to test", event.name);
        return Some(dead(Severity::Error, message).help("remove `if`, and test in the command"));
    }
    let shown = quoted(text);
    let Some(meant) = meant_rules(text) else {
        let name = text.split('(').next().unwrap_or_default();
        let may_be_new = name.starts_with(char::is_uppercase)
            && name.chars().all(char::is_alphanumeric)
            && matching::rules_in(text).is_some();
        let help = "write a tool's name, then a pattern in brackets: `Bash(git *)`, `Edit(*.ts)`";
        let message = format!("{shown} is not a permission rule for any known tool");
        return Some(dead(Severity::error_if(!may_be_new), message).help(help));
    };
    if meant != [text] {
        let (message, help) = match meant.as_slice() {
            [rule] => {
                (format!("{shown} matches no call"), format!("did you mean {}?", quoted(rule)))
            }
            rules => (
                "`if` holds one rule with one pattern".to_owned(),
                format!(
                    "write a handler for each of {}",
                    series(rules.iter().map(|it| quoted(it)))
                ),
            ),
        };
        return Some(dead(Severity::Error, message).help(help).repair(split(entry, &meant)));
    }
    let filter = Filter::parse(text);
    let name = tool::current_name(filter.tool);
    if filter.pattern.is_some() && !filter.tool_takes_pattern() {
        let finding =
            dead(Severity::Error, format!("`if` cannot look into a call of {}", quoted(name)));
        return Some(finding.help("remove `if`, and have the command test its input"));
    }
    let matcher = &entry.hook.matcher;
    // A matcher that lets nothing through is `dead-matcher`'s.
    let is_live = tool::BUILT_IN.iter().any(|tool| matcher.matches(tool))
        || matches!(matcher, Matcher::Names(names) if names.iter().any(|it| dead_matcher::is_tool(it)));
    (is_live
        && !name.starts_with("mcp__")
        && !matcher.matches(name)
        && !(name == "Bash" && matcher.matches("Monitor")))
    .then(|| {
        let matcher = quoted(entry.hook.matcher_text().unwrap_or_default());
        dead(
            Severity::Error,
            format!("this rule is for `{name}`, which the matcher {matcher} excludes"),
        )
        .help("name the same tool in both")
    })
}

/// The rules that `text` is, or evidently stands for.
fn meant_rules(text: &str) -> Option<Vec<String>> {
    if text.starts_with("mcp__") {
        return Some(vec![text.to_owned()]);
    }
    let mut rules = Vec::new();
    for (name, pattern) in matching::rules_in(text)? {
        let name = matching::meant_tool(name).filter(|name| dead_matcher::is_tool(name))?;
        let patterns = match pattern {
            Some(pattern) if tool::file_field(&name).is_some() && pattern.contains(['{', '|']) => {
                matching::file_globs(pattern)?
            }
            Some(regex) if tool::takes_command(&name) && regex.starts_with('^') => {
                matching::command_globs(regex)?
            }
            Some(pattern) => vec![pattern.to_owned()],
            None => Vec::new(),
        };
        rules.extend(patterns.is_empty().then(|| name.clone()));
        rules.extend(patterns.iter().map(|pattern| format!("{name}({pattern})")));
    }
    Some(rules).filter(|rules| !rules.is_empty())
}

fn split(entry: &Entry, rules: &[String]) -> Option<Repair> {
    let (file, handler) = (&entry.file, &entry.hook.handler);
    let (first, others) = rules.split_first()?;
    let (node, first) = (handler.get("if")?, first.as_str().into());
    if others.is_empty() {
        return file.replace(node, &first);
    }
    let found = file.find(&handler.span).filter(|found| found.parent.is_array())?;
    file.edit(|editor| {
        let copies = others.iter().map(|rule| {
            let mut copy = handler.to_value();
            copy["if"] = rule.as_str().into();
            editor.insert_item(found.parent, found.index + 1, &copy)
        });
        Some(std::iter::once(editor.replace(node, &first)).chain(copies).collect())
    })
}
