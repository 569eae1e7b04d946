//! What people mean by the matchers and patterns that they write, in Claude Code's terms.

use super::file::File;
use super::finding::{Repair, quoted};
use super::globs::{command_globs, file_globs};
use crate::claude::tool;
use crate::json::Node;
use crate::shell::listed;
use crate::wording;
use crate::wording::{nearest, series};

/// More copies of a handler than this would be worse than the fault.
pub(super) const MAX_RULES: usize = 16;

/// Names for Claude Code's tools that tutorials and other agents use, in lower case.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("Bash", "shell terminal runcommand runshellcommand executecommand execute bashcommand"),
    ("Edit", "editfile fileedit strreplace strreplaceeditor update"),
    ("Write", "writefile filewrite createfile create"),
    ("Read", "readfile fileread view"),
    ("WebFetch", "fetch"),
    ("MultiEdit", "multiedit"),
];

/// Whether a call could be to a tool of this name.
pub(super) fn is_tool(name: &str) -> bool {
    name.starts_with("mcp__") && !tool::is_mcp_server(name)
        || tool::known_names().any(|known| known == name)
}

/// The tool, or the pattern for an MCP server's tools, that a name evidently stands for.
pub(super) fn meant_tool(name: &str) -> Option<String> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        let server = rest.trim_end_matches('_');
        let is_whole = server.contains("__") || rest.contains(['.', '*']);
        return Some(if is_whole { name.to_owned() } else { format!("mcp__{server}__.*") })
            .filter(|_| !server.is_empty());
    }
    if name.contains(|c: char| !c.is_alphanumeric() && !"_- ".contains(c)) {
        return None;
    }
    let letters = wording::letters(name);
    let bare = letters.strip_suffix("tool").unwrap_or(&letters);
    let known = tool::known_names()
        .find(|known| known.eq_ignore_ascii_case(&letters) || known.eq_ignore_ascii_case(bare));
    let other = || OTHER_NAMES.iter().find(|(_, names)| listed(names, bare)).map(|(tool, _)| *tool);
    known.or_else(other).or_else(|| nearest(name, tool::known_names())).map(str::to_owned)
}

/// A matcher, and the `if` rules of which one must hold.
pub(super) struct Narrowing {
    matcher: String,
    rules: Vec<String>,
}

impl Narrowing {
    pub fn new(tools: Vec<String>, rules: Vec<String>) -> Self {
        let mut tools = distinct(tools);
        // One pattern turns the whole matcher into a regex, in which `Edit` finds `NotebookEdit`.
        if tools.iter().any(|name| name.contains('*')) {
            let names = tools.iter_mut().filter(|name| !name.contains('*'));
            names.for_each(|name| *name = format!("^{name}$"));
        }
        let matcher = if tools.is_empty() { "*".into() } else { tools.join("|") };
        Self { matcher, rules: distinct(rules) }
    }

    /// A matcher that is to be written just so.
    pub fn matcher(matcher: String) -> Self {
        Self { matcher, rules: Vec::new() }
    }

    pub fn advice(&self) -> String {
        let matcher = quoted(&self.matcher);
        match self.rules.as_slice() {
            [] => format!("did you mean {matcher}?"),
            [rule] => {
                format!("match {matcher}, and give the handler the `if` rule {}", quoted(rule))
            }
            rules => format!(
                "match {matcher}, with a handler for each of the `if` rules {}",
                series(rules.iter().take(MAX_RULES).map(|rule| quoted(rule)))
            ),
        }
    }

    pub fn repair(&self, file: &File, group: &Node) -> Option<Repair> {
        let (matcher, value) = (group.get("matcher")?, self.matcher.as_str().into());
        let Some((first, others)) = self.rules.split_first() else {
            return file.replace(matcher, &value);
        };
        let handlers =
            group.get("hooks").filter(|hooks| hooks.is_array() && others.len() < MAX_RULES)?;
        file.edit(|editor| {
            let mut splices = vec![editor.replace(matcher, &value)];
            for (index, handler) in handlers.items().iter().enumerate() {
                // A handler takes one rule, and has no way to say "both".
                if !handler.is_object() || handler.get("if").is_some() {
                    return None;
                }
                splices.push(editor.insert_member(
                    handler,
                    usize::MAX,
                    "if",
                    &first.as_str().into(),
                ));
                for rule in others {
                    let mut copy = handler.to_value();
                    copy["if"] = rule.as_str().into();
                    splices.push(editor.insert_item(handlers, index + 1, &copy));
                }
            }
            Some(splices)
        })
    }
}

fn distinct(items: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// Reads `Bash(git *)|Edit(*.ts)` as tools, each with its pattern; `Read` alone has none.
pub(super) fn rules_in(text: &str) -> Option<Vec<(&str, Option<&str>)>> {
    let mut rules = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let end = rest.find(['(', '|', ',']).unwrap_or(rest.len());
        let (name, mut pattern) = (rest[..end].trim(), None);
        rest = &rest[end..];
        if rest.starts_with('(') {
            let mut depth = 0;
            let close = rest.find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            })?;
            (pattern, rest) = (Some(&rest[1..close]), rest[close + 1..].trim_start());
        }
        if name.is_empty() || !rest.is_empty() && !rest.starts_with(['|', ',']) {
            return None;
        }
        rules.push((name, pattern));
        rest = rest.trim_start_matches(['|', ',', ' ']);
    }
    Some(rules)
}

/// The tools and the `if` rules that such a list stands for. `is_regex` picks out the patterns for
/// commands that were written as one.
pub(super) fn as_filters(
    rules: &[(&str, Option<&str>)],
    is_regex: impl Fn(&str) -> bool,
) -> Option<(Vec<String>, Vec<String>)> {
    let (mut tools, mut filters) = (Vec::new(), Vec::new());
    for &(name, pattern) in rules {
        let name = meant_tool(name)?;
        let patterns = match pattern {
            None => Vec::new(),
            Some(glob) if tool::file_field(&name).is_some() && glob.contains(['{', '|', '$']) => {
                file_globs(glob)?
            }
            Some(regex) if tool::takes_command(&name) && is_regex(regex) => command_globs(regex)?,
            Some(pattern) => vec![pattern.to_owned()],
        };
        filters.extend(pattern.is_none().then(|| name.clone()));
        filters.extend(patterns.iter().map(|pattern| format!("{name}({pattern})")));
        tools.push(name);
    }
    Some((tools, filters))
}
