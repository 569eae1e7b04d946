use super::{Check, Rule};
use crate::claude::{Filter, Matcher, Subject, tool};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Repair, quoted};
use crate::doctor::matching::{self, is_tool};
use crate::wording::series;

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
    exam.entries
        .iter()
        .filter_map(|entry| report(entry).or_else(|| leaves_out_write(entry)))
        .collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let (text, event) = (entry.hook.filter()?, entry.hook.event?);
    let place = entry.file.place(&entry.hook.handler.get("if")?.span);
    let finding = if event.subject != Subject::Tool {
        RULE.error(place, format!("`{}` has no tool call for `if` to test", event.name))
            .help("remove `if`, and test in the command")
    } else {
        match meant_rules(text) {
            None => not_a_rule(place, text),
            Some(meant) if meant != [text] => {
                miswritten(place, text, &meant).repair(split(entry, &meant))
            }
            Some(_) => out_of_reach(place, entry, Filter::parse(text))?,
        }
    };
    Some(finding.effect("this hook never runs").stops(entry.alone()))
}

/// A rule for `Edit` under a matcher that also asks for `Write`, which no rule of the group has.
fn leaves_out_write(entry: &Entry) -> Option<Finding> {
    let pattern =
        Some(Filter::parse(entry.hook.filter()?)).filter(|it| it.tool == "Edit")?.pattern?;
    let Matcher::Names(names) = &entry.hook.matcher else { return None };
    let mut siblings = entry.file.hooks_in(&entry.hook.group_span).iter();
    let is_left_out = names.iter().any(|name| name == "Write")
        && !siblings.any(|hook| hook.filter().is_some_and(|rule| rule.starts_with("Write")));
    let place = entry.file.place(&entry.hook.handler.get("if")?.span);
    let finding = RULE.finding(Severity::Note, place, "a rule for `Edit` does not cover `Write`");
    is_left_out.then(|| {
        finding
            .effect("the hook does not run for a new file")
            .help(format!("add a second handler, with {}", quoted(&format!("Write({pattern})"))))
    })
}

fn not_a_rule(place: Place, text: &str) -> Finding {
    let name = Filter::parse(text).tool;
    let may_be_new =
        name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
    let message = format!("{} is not a permission rule for any known tool", quoted(text));
    RULE.finding(Severity::error_if(!may_be_new), place, message)
        .help("write a tool's name, then a pattern in brackets: `Bash(git *)`, `Edit(*.ts)`")
}

fn miswritten(place: Place, text: &str, meant: &[String]) -> Finding {
    let rules = series(meant.iter().map(|rule| quoted(rule)));
    match meant {
        [_] => RULE
            .error(place, format!("{} matches no call", quoted(text)))
            .help(format!("did you mean {rules}?")),
        _ => RULE
            .error(place, "`if` holds one rule with one pattern")
            .help(format!("write a handler for each of {rules}")),
    }
}

/// A sound rule that no call which gets this far can satisfy.
fn out_of_reach(place: Place, entry: &Entry, filter: Filter) -> Option<Finding> {
    let (name, matcher) = (tool::current_name(filter.tool), &entry.hook.matcher);
    if filter.pattern.is_some() && !filter.tool_takes_pattern() {
        let finding =
            RULE.error(place, format!("`if` cannot look into a call of {}", quoted(name)));
        return Some(finding.help("remove `if`, and have the command test its input"));
    }
    if matcher.reaches(name) {
        return None;
    }
    // A matcher that lets nothing through is `dead-matcher`'s.
    let is_live = tool::BUILT_IN.iter().any(|tool| matcher.matches(tool))
        || matches!(matcher, Matcher::Names(names) if names.iter().any(|it| is_tool(it)));
    let matcher = quoted(entry.hook.matcher_text()?);
    let message =
        format!("this rule is for {}, which the matcher {matcher} excludes", quoted(name));
    is_live.then(|| RULE.error(place, message).help("name the same tool in both"))
}

/// The rules that `text` is, or evidently stands for.
fn meant_rules(text: &str) -> Option<Vec<String>> {
    if text.starts_with("mcp__") {
        return Some(vec![text.to_owned()]).filter(|_| !tool::is_mcp_server(text));
    }
    let is_regex = |pattern: &str| pattern.starts_with('^');
    let (tools, rules) = matching::as_filters(&matching::rules_in(text)?, is_regex)?;
    Some(rules).filter(|rules| !rules.is_empty() && tools.iter().all(|name| is_tool(name)))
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
