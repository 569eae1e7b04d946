//! Matchers on tool events.

use super::{Diagnosis, invalid};
use crate::claude::{Matcher, VERIFIED_RELEASE, tool};
use crate::doctor::Severity;
use crate::doctor::finding::quoted;
use crate::doctor::matching::{self, Narrowing, is_tool};

const USE_IF: &str = r#"match the tool, such as `Edit`, and give the handler `"if": "Edit(*.ts)"`"#;

pub(super) fn by_name(names: &[String]) -> Option<Diagnosis> {
    let is_partial = names.iter().any(|name| is_tool(name));
    // Beside live names, a retired tool or one that is covered anyway costs nothing.
    let adds_a_tool =
        |name| meant_by(name).is_some_and(|it| it.iter().any(|tool| !names.contains(tool)));
    let dead = names.iter().find(|name| !is_tool(name) && (!is_partial || adds_a_tool(name)))?;
    if dead == "MultiEdit" {
        let message = "the `MultiEdit` tool no longer exists".into();
        return Some(Diagnosis::new(Severity::Warning, message, "did you mean `Edit`?"));
    }
    let (is_certain, message) = why_dead(dead);
    let help = "unless the tool is newer than hookman, match one such as `Bash`; \
        a handler's `if` can look at the command";
    let corrected =
        names.iter().flat_map(|name| meant_by(name).unwrap_or_else(|| vec![name.clone()]));
    let narrowing = meant_by(dead).map(|_| Narrowing::new(corrected.collect(), Vec::new()));
    let diagnosis = Diagnosis::new(Severity::error_if(is_certain && !is_partial), message, help);
    Some(Diagnosis { is_partial, ..diagnosis.meaning(narrowing) })
}

/// One tool, or several with only spaces between them.
fn meant_by(name: &str) -> Option<Vec<String>> {
    let several = || name.split_whitespace().map(|it| is_tool(it).then(|| it.to_owned())).collect();
    matching::meant_tool(name).map(|tool| vec![tool]).or_else(several)
}

/// Whether no tool could ever have the name, and why none has.
fn why_dead(name: &str) -> (bool, String) {
    let shown = quoted(name);
    if tool::is_mcp_server(name) {
        (true, format!("{shown} names a server, but is compared with whole tool names"))
    } else if tool::respelt(name).is_some() {
        (true, format!("matchers are case-sensitive, and no tool is named {shown}"))
    } else if meant_by(name).is_some_and(|tools| tools.len() > 1) {
        (true, "names in a matcher are separated by `|`, not by spaces".into())
    } else {
        (name.contains(' '), format!("no tool is named {shown} in Claude Code {VERIFIED_RELEASE}"))
    }
}

pub(super) fn by_pattern(text: &str, matcher: &Matcher) -> Option<Diagnosis> {
    if let Some(diagnosis) = permission_rule(text, matcher) {
        return Some(diagnosis);
    }
    match matcher {
        Matcher::Invalid(cause) if text.contains("*.") => Some(invalid(cause, USE_IF)),
        Matcher::Invalid(cause) => {
            Some(invalid(cause, "write `.*` for any text, and escape what is meant literally"))
        }
        // A regex that finds no built-in tool may be meant for MCP tools, whose names are unknown.
        _ if text.contains("mcp") || text.contains("__") || finds_a_tool(matcher) => None,
        _ if is_about_input(text) => {
            let message = format!(
                "{} is tried against the tool's name, never a file or a command",
                quoted(text)
            );
            Some(Diagnosis::new(Severity::Error, message, USE_IF))
        }
        _ => miscased(text),
    }
}

fn finds_a_tool(matcher: &Matcher) -> bool {
    tool::BUILT_IN.iter().any(|name| matcher.matches(name))
}

/// `Bash(git *)`, or `Edit:*.ts`, in all or part of the matcher.
fn permission_rule(text: &str, matcher: &Matcher) -> Option<Diagnosis> {
    let text = with_brackets(text);
    let mut rules = matching::rules_in(&text)?;
    let dead = rules.iter().find_map(|(name, pattern)| {
        let rule = format!("{name}({})", (*pattern)?);
        let is_built_in = !name.starts_with("mcp__") && matching::meant_tool(name).is_some();
        (is_built_in && !finds_a_tool(&Matcher::parse(&rule, None))).then_some(rule)
    })?;
    let is_partial = finds_a_tool(matcher);
    rules.iter_mut().for_each(|(_, pattern)| _ = pattern.take_if(|pattern| *pattern == "*"));
    let is_regex = |pattern: &str| pattern.contains(".*") || pattern.contains('|');
    let narrowing = matching::as_filters(&rules, is_regex).map(|(tools, filters)| {
        let filters = if filters == tools { Vec::new() } else { filters };
        Narrowing::new(tools, filters)
    });
    let message =
        format!("{} is a permission rule, but a matcher sees only the tool's name", quoted(&dead));
    let diagnosis = Diagnosis::new(
        Severity::error_if(!is_partial),
        message,
        "move the rule to the handler's `if`",
    );
    Some(Diagnosis { is_partial, ..diagnosis.meaning(narrowing) })
}

/// `Edit:*.ts|*.tsx|Write:*.md` as `Edit(*.ts|*.tsx)|Write(*.md)`.
fn with_brackets(text: &str) -> String {
    if !text.split_once(':').is_some_and(|(name, _)| is_tool(name)) {
        return text.to_owned();
    }
    let mut rules: Vec<String> = Vec::new();
    for choice in text.split('|') {
        match (choice.split_once(':').filter(|(name, _)| is_tool(name)), rules.last_mut()) {
            (Some((name, pattern)), _) => rules.push(format!("{name}({pattern})")),
            (None, Some(last)) if !is_tool(choice) && last.ends_with(')') => {
                last.insert_str(last.len() - 1, &format!("|{choice}"))
            }
            (None, _) => rules.push(choice.to_owned()),
        }
    }
    rules.join("|")
}

/// Whether a regex looks for a file's extension, or for characters that no tool's name has.
fn is_about_input(regex: &str) -> bool {
    let regex = regex.replace("(?:", "(");
    let is_no_name = |choice: &str| {
        ["\\.", "\\s", " ", "/", ":", "==", "\""].iter().any(|it| choice.contains(it))
    };
    regex.split('|').all(is_no_name)
        || regex.trim_start_matches(".*").starts_with("\\.")
        || regex.strip_prefix('.').is_some_and(|it| it.chars().all(char::is_alphanumeric))
}

fn miscased(regex: &str) -> Option<Diagnosis> {
    let correct = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        [tool::respelt(word).unwrap_or(word), &piece[word.len()..]].concat()
    };
    let corrected: String =
        regex.split_inclusive(|c: char| !c.is_alphanumeric()).map(correct).collect();
    // `.*write.*` is as likely to be meant for `mcp__files__write`.
    (!regex.starts_with(".*") && finds_a_tool(&Matcher::parse(&corrected, None))).then(|| {
        let message =
            format!("matchers are case-sensitive, and {} matches no built-in tool", quoted(regex));
        Diagnosis::new(Severity::Warning, message, "").meaning(Some(Narrowing::matcher(corrected)))
    })
}
