use serde_json::{Map, Value, json};

use super::{Check, Rule};
use crate::claude::{Fault, FaultKind, HandlerType, tool};
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::{Finding, Repair};
use crate::doctor::{Severity, criteria};
use crate::json::Node;
use crate::shell::listed;

pub(super) static RULE: Rule = Rule {
    name: "flat-schema",
    summary: "A command stands where a group of handlers belongs",
    explanation: r#"An event holds groups, and each group holds its handlers in a `hooks` array. Many tutorials leave that level out. Such an entry never runs, and under `PreToolUse` it makes Claude Code ignore the whole file. The shape is:

```json
"PreToolUse": [
  {
    "matcher": "Bash",
    "hooks": [{ "type": "command", "command": "./check.sh" }]
  }
]
```"#,
    fix: Some(
        "nests the entry, unless it has a field such as `condition` or `\"enabled\": false` that \
        Claude Code would not honour.",
    ),
    check: Check::Files(check),
};

const HELP: &str = r#"nest it: `"hooks": [{"type": "command", "command": ...}]`"#;

/// Invented fields that hold a hook back. Claude Code would run it regardless.
const CONDITIONS: &str = "condition conditions when filter filters unless only except exclude";

fn check(exam: &Exam) -> Vec<Finding> {
    exam.faults().filter_map(|(file, fault)| report(file, fault)).collect()
}

/// Whether a fault is this rule's, or follows from one that is.
pub(super) fn covers(file: &File, fault: &Fault) -> bool {
    let node = file.find(&fault.span).map(|found| found.node);
    let is_flat_object = fault.kind == FaultKind::EventNotArray && node.is_some_and(is_flat);
    is_flat_object
        || is_in_list(file, fault)
        || node.is_some_and(|node| shape(fault, node).is_some())
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let node = file.find(&fault.span)?.node;
    let (message, help) = shape(fault, node).filter(|_| !is_in_list(file, fault))?;
    let finding = file.report(&RULE, fault, message).help(help).repair(repair(file, fault, node));
    if fault.kind != FaultKind::FlatEntry {
        return Some(finding);
    }
    let field = node.member(HandlerType::of(node)?.main_field());
    let finding =
        Finding { place: file.place(&field.map_or(fault.span.clone(), |it| it.span())), ..finding };
    if node.get("hooks").is_none() {
        return Some(finding);
    }
    let finding = finding.effect("only the handlers inside `hooks` run").stops(0..0);
    let message = "this handler is beside the group's `hooks`, not in it".into();
    Some(
        Finding { message, severity: Severity::Warning, ..finding }
            .help("move it into `hooks`, or remove it"),
    )
}

fn shape(fault: &Fault, node: &Node) -> Option<(&'static str, &'static str)> {
    let as_group = r#"write `[{"hooks": [{"type": "command", "command": ...}]}]` under the event"#;
    Some(match fault.kind {
        FaultKind::FlatEntry => ("this entry is flat: its handler is not in a `hooks` array", HELP),
        FaultKind::GroupNotObject | FaultKind::EventNotArray if node.as_str().is_some() => {
            ("a bare command stands where a group belongs", as_group)
        }
        FaultKind::EventNotArray if is_by_tool(node) => {
            ("an event holds an array of groups, not a table of tools", as_group)
        }
        FaultKind::HooksNotObject if is_list_of_events(node) => {
            ("`hooks` is a list, but must be an object with a key per event", as_group)
        }
        _ => return None,
    })
}

fn repair(file: &File, fault: &Fault, node: &Node) -> Option<Repair> {
    let value = node.to_value();
    let nested = match fault.kind {
        FaultKind::HooksNotObject => by_event(value.as_array()?)?,
        FaultKind::EventNotArray if node.is_object() => {
            let group = |(tool, command): (&String, &Value)| {
                nest(&json!({"matcher": tool, "command": command}))
            };
            value.as_object()?.iter().map(group).collect::<Option<_>>()?
        }
        FaultKind::EventNotArray => json!([nest(&value)?]),
        _ => nest(&value)?,
    };
    file.replace(node, &nested)
}

pub(super) fn is_flat(group: &Node) -> bool {
    group.get("hooks").is_none() && HandlerType::of(group).is_some()
}

fn is_by_tool(node: &Node) -> bool {
    let is_tool = |name: &str| name == "*" || tool::known_names().any(|known| known == name);
    let mut members = node.members().iter();
    !node.members().is_empty()
        && members
            .all(|member| member.value.as_str().is_some() && member.key.split('|').all(is_tool))
}

fn is_list_of_events(node: &Node) -> bool {
    !node.items().is_empty() && node.items().iter().all(|item| item.get("event").is_some())
}

/// Inside a list of entries that each name their event, which is reported as a whole.
fn is_in_list(file: &File, fault: &Fault) -> bool {
    let hooks = file.source.tree.as_ref().and_then(|tree| tree.get("hooks"));
    hooks.is_some_and(|hooks| {
        hooks.span.start < fault.span.start
            && fault.span.end < hooks.span.end
            && hooks.items().first().is_some_and(|item| item.get("event").is_some())
    })
}

fn by_event(entries: &[Value]) -> Option<Value> {
    let mut events = Map::new();
    for entry in entries {
        let mut entry = entry.clone();
        let event = entry.as_object_mut()?.shift_remove("event")?;
        let group = if entry.get("hooks").is_some() { entry } else { nest(&entry)? };
        events.entry(event.as_str()?).or_insert(json!([])).as_array_mut()?.push(group);
    }
    Some(events.into())
}

/// The group that a flat entry or a bare command stands for.
pub(super) fn nest(entry: &Value) -> Option<Value> {
    if let Some(command) = entry.as_str() {
        let handler = json!({"type": "command", "command": command});
        return (!command.trim().is_empty()).then(|| json!({"hooks": [handler]}));
    }
    let mut handler = entry.as_object()?.clone();
    if let Some(handlers) = handler.shift_remove("hooks") {
        return without_stray_copy(handler, handlers);
    }
    if is_held_back(&handler) {
        return None;
    }
    let mut group = Map::new();
    group.extend(take_matcher(&mut handler)?.map(|matcher| ("matcher".to_owned(), matcher)));
    if !handler.contains_key("type") && handler.contains_key("command") {
        handler.shift_insert(0, "type".into(), "command".into());
    }
    group.insert("hooks".into(), json!([handler]));
    Some(group.into())
}

fn is_held_back(handler: &Map<String, Value>) -> bool {
    handler.keys().any(|key| listed(CONDITIONS, key))
        || handler.get("enabled") == Some(&json!(false))
        || handler.get("disabled") == Some(&json!(true))
}

/// Takes out `matcher`, with the invented fields that say the same. `None` if those cannot be kept.
fn take_matcher(handler: &mut Map<String, Value>) -> Option<Option<Value>> {
    let matcher = handler.shift_remove("matcher");
    let is_narrowing =
        |key: &String| criteria::is_criterion(key) && !handler.contains_key("server");
    let keys: Vec<_> = handler.keys().filter(|key| is_narrowing(key)).cloned().collect();
    if keys.is_empty() {
        return Some(matcher);
    }
    let mut criteria = match matcher {
        Some(Value::Object(criteria)) => criteria,
        other => other.map(|tools| ("matcher".to_owned(), tools)).into_iter().collect(),
    };
    criteria.extend(keys.iter().filter_map(|key| handler.shift_remove_entry(key)));
    criteria::convert(&criteria)?;
    Some(Some(criteria.into()))
}

/// Drops a group's own handler fields if a handler inside it already says the same.
fn without_stray_copy(mut group: Map<String, Value>, handlers: Value) -> Option<Value> {
    let matcher = group.shift_remove("matcher");
    let says_the_same =
        |handler: &Value| group.iter().all(|(key, value)| handler.get(key) == Some(value));
    handlers.as_array()?.iter().any(says_the_same).then(|| match matcher {
        Some(matcher) => json!({"matcher": matcher, "hooks": handlers}),
        None => json!({"hooks": handlers}),
    })
}
