use serde_json::Value;

use super::{Check, Rule, flat_schema};
use crate::claude::{Fault, FaultKind, Subject};
use crate::doctor::criteria;
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::Finding;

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

fn check(exam: &Exam) -> Vec<Finding> {
    exam.faults().filter_map(|(file, fault)| report(file, fault)).collect()
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let found = file.find(&fault.span).filter(|_| fault.kind == FaultKind::MatcherNotString)?;
    let Value::Object(written) = found.node.to_value() else { return None };
    let event = file.hooks_in(&found.parent.span).first().and_then(|hook| hook.event);
    let is_about_tools = event.is_none_or(|event| event.subject == Subject::Tool);
    let narrowing = criteria::convert(&written).filter(|_| is_about_tools || written.is_empty());
    let help = match &narrowing {
        Some(narrowing) => narrowing.advice(),
        None if is_about_tools => {
            r#"name the tool in a string, and narrow it with `"if": "Bash(git commit*)"` on the handler"#.into()
        }
        None => "write a string, or remove the `matcher`".into(),
    };
    let repair = narrowing.and_then(|narrowing| {
        if flat_schema::is_flat(found.parent) {
            return file.replace(found.parent, &flat_schema::nest(&found.parent.to_value())?);
        }
        narrowing.repair(file, found.parent)
    });
    Some(
        file.report(&RULE, fault, "`matcher` must be a string, not an object")
            .help(help)
            .repair(repair),
    )
}
