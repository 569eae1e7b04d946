use serde_json::{Map, Value};

use super::{Check, Rule};
use crate::claude::{Fault, FaultKind, Subject, tool};
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::matching::{self, Narrowing};
use crate::shell::listed;

pub(super) static RULE: Rule = Rule {
    name: "object-matcher",
    summary: "A matcher is an object",
    explanation: r#"Some tutorials show a matcher with `tool_name`, `command_pattern` or `file_paths`. Claude Code takes only a string, which it tries against the tool's name. To look at the command or the file, give the handler an `if` rule:

```json
{
  "matcher": "Bash",
  "hooks": [{ "type": "command", "if": "Bash(git commit*)", "command": "./check.sh" }]
}
```"#,
    fix: Some(
        "turns the object into a matcher and `if` rules, with a copy of the handler for each \
        rule. A pattern that `if` cannot express is left to you.",
    ),
    check: Check::Files(check),
};

const TOOL_KEYS: &str = "matcher match tool_name tool_names toolName tool tools";
const COMMAND_KEYS: &str = "command_pattern command_patterns commandPattern command_regex";
const FILE_KEYS: &str = "file_paths file_path filePaths filePath file_pattern file_patterns \
    filePattern filePatterns path_pattern paths path files glob";

fn check(exam: &Exam) -> Vec<Finding> {
    exam.faults().filter_map(|(file, fault)| report(file, fault)).collect()
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let found = file.find(&fault.span).filter(|_| fault.kind == FaultKind::MatcherNotString)?;
    let Value::Object(criteria) = found.node.to_value() else { return None };
    let event = file.hooks_in(&found.parent.span).first().and_then(|hook| hook.event);
    let is_about_tools = event.is_none_or(|event| event.subject == Subject::Tool);
    let narrowing = convert(&criteria).filter(|_| is_about_tools || criteria.is_empty());
    let help = match &narrowing {
        Some(narrowing) => narrowing.advice(),
        None if is_about_tools => {
            r#"name the tool in a string, and narrow it with `"if": "Bash(git commit*)"` on the handler"#.into()
        }
        None => format!("write a string, or remove the {}", quoted("matcher")),
    };
    let repair = narrowing.and_then(|narrowing| {
        if super::flat_schema::is_flat(found.parent) {
            return file
                .replace(found.parent, &super::flat_schema::nest(&found.parent.to_value())?);
        }
        narrowing.repair(file, found.parent)
    });
    Some(
        file.report(&RULE, fault, "`matcher` must be a string, not an object")
            .help(help)
            .repair(repair),
    )
}

/// Whether a key is one that people invent to say which calls a hook is for.
pub(super) fn is_criterion(key: &str) -> bool {
    [TOOL_KEYS, COMMAND_KEYS, FILE_KEYS, "pattern"].iter().any(|keys| listed(keys, key))
}

/// What an object matcher means, if all of it can be said in Claude Code's terms.
pub(super) fn convert(criteria: &Map<String, Value>) -> Option<Narrowing> {
    let (mut tools, mut commands, mut files, mut either) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (key, value) in criteria {
        let list = match key {
            _ if listed(TOOL_KEYS, key) => &mut tools,
            _ if listed(COMMAND_KEYS, key) || key == "command" => &mut commands,
            _ if listed(FILE_KEYS, key) => &mut files,
            _ if key == "pattern" => &mut either,
            _ => return None,
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        list.extend(values.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?);
    }
    let names = tools.iter().flat_map(|tools| tools.split(['|', ','])).map(str::trim);
    let names = names.filter(|name| !matches!(*name, "" | "*" | ".*"));
    let mut tools: Vec<_> = names.map(matching::meant_tool).collect::<Option<_>>()?;
    match tools.first() {
        Some(first) if tool::takes_command(first) => commands.append(&mut either),
        Some(_) => files.append(&mut either),
        None if !either.is_empty() => return None,
        None => {
            tools.extend(commands.first().map(|_| "Bash".to_owned()));
            tools.extend(
                files.first().into_iter().flat_map(|_| ["Edit", "Write"].map(String::from)),
            );
        }
    }
    let mut rules = Vec::new();
    for name in tools.iter().filter(|name| *name != "MultiEdit") {
        let patterns = match name {
            _ if commands.is_empty() && files.is_empty() => continue,
            _ if tool::takes_command(name) => expand(&commands, matching::command_globs)?,
            _ if tool::file_field(name).is_some() => expand(&files, matching::file_globs)?,
            _ => return None,
        };
        rules.extend(patterns.iter().map(|pattern| format!("{name}({pattern})")));
    }
    Some(Narrowing::new(tools, rules))
}

fn expand(patterns: &[&str], globs: fn(&str) -> Option<Vec<String>>) -> Option<Vec<String>> {
    let expanded: Option<Vec<_>> = patterns.iter().map(|pattern| globs(pattern)).collect();
    Some(expanded?.concat()).filter(|globs| !globs.is_empty())
}
