use serde_json::{Value, json};

use super::{Check, Rule, flat_schema, timeout_unit, unknown_field};
use crate::claude::{Event, Expect, Fault, FaultKind, Field, HandlerType};
use crate::doctor::exam::Exam;
use crate::doctor::file::{File, Found};
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::json::{Kind, Node};
use crate::shell::listed;
use crate::wording::nearest;

pub(super) static RULE: Rule = Rule {
    name: "invalid-entry",
    summary: "A group or handler lacks a field, or has one of the wrong type",
    explanation: "Every handler needs a `type` and that type's main field. `timeout` is a number \
        above 0, `async` is `true` or `false`, `matcher` is a string, and events and `hooks` hold \
        arrays. Under `PreToolUse`, `PermissionRequest` and `PreSkillShellCommand` a malformed \
        entry makes Claude Code ignore the whole file; elsewhere, only that entry.",
    fix: Some(
        "adds an evident `type`, converts values such as `\"30\"` and `\"true\"`, corrects \
        misspelt fields, drops nulls and adds missing arrays.",
    ),
    check: Check::Files(check),
};

type Advice = (String, Option<Repair>);

fn check(exam: &Exam) -> Vec<Finding> {
    exam.faults().filter_map(|(file, fault)| report(file, fault)).collect()
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let found = file.find(&fault.span).filter(|_| !flat_schema::covers(file, fault))?;
    let node = found.node;
    let (help, repair) = match &fault.kind {
        FaultKind::HooksNotObject => {
            let is_empty = node.kind == Kind::Array(Vec::new());
            let help = r#"put each group under its event: `"hooks": {"PreToolUse": [...]}`"#;
            (help.into(), is_empty.then(|| file.replace(node, &json!({}))).flatten())
        }
        // What an event that hookman does not know should hold is anyone's guess.
        FaultKind::EventNotArray if Event::nearest(&found.member()?.key).is_none() => return None,
        FaultKind::EventNotArray => in_array(file, node, node.get("hooks").is_some()),
        FaultKind::GroupNotObject => (r#"write `{"matcher": ..., "hooks": [...]}`"#.into(), None),
        FaultKind::HandlersNotArray if found.member().is_some_and(|it| it.key == "hooks") => {
            in_array(file, node, node.is_object() || node.as_str().is_some())
        }
        FaultKind::HandlersNotArray => missing(file, node, "hooks"),
        FaultKind::MatcherNotString if node.is_object() => return None,
        FaultKind::MatcherNotString => matcher(file, found),
        FaultKind::HandlerNotObject => {
            let handler = node.as_str().map(|text| json!({"type": "command", "command": text}));
            let repair = handler.and_then(|handler| file.replace(node, &handler));
            (r#"write `{"type": "command", "command": ...}`"#.into(), repair)
        }
        FaultKind::MissingField(field) => missing(file, node, field.name),
        FaultKind::WrongValue(field) => wrong_value(file, found, field),
        _ => return None,
    };
    Some(file.report(&RULE, fault, fault.kind.to_string()).help(help).repair(repair))
}

fn in_array(file: &File, node: &Node, is_an_item: bool) -> Advice {
    let repair = is_an_item.then(|| file.replace(node, &json!([node.to_value()])));
    ("put it in an array: `[ ... ]`".into(), repair.flatten())
}

fn matcher(file: &File, found: Found) -> Advice {
    let names: Option<Vec<_>> = found.node.items().iter().map(Node::as_str).collect();
    match names.filter(|names| !names.is_empty()).map(|names| names.join("|")) {
        Some(joined) => {
            (format!("write {}", quoted(&joined)), file.replace(found.node, &joined.into()))
        }
        None => {
            let repair = (found.node.kind == Kind::Null).then(|| remove(file, found));
            (
                "name the tools in a string, or leave `matcher` out to match all".into(),
                repair.flatten(),
            )
        }
    }
}

fn missing(file: &File, object: &Node, field: &str) -> Advice {
    if let Some(member) = unknown_field::misspelling_of(object, field) {
        return (
            format!("rename {} to `{field}`", quoted(&member.key)),
            file.rename(member, field),
        );
    }
    let kind = HandlerType::evident(object);
    match (field, kind) {
        ("type", Some(kind)) => {
            let name = kind.name();
            let add = file
                .edit(|editor| Some(vec![editor.insert_member(object, 0, field, &name.into())]));
            (format!(r#"add `"type": "{name}"`"#), add)
        }
        ("type", None) => (r#"add `"type": "command"` and a `command`"#.into(), None),
        (_, Some(kind)) => {
            (format!(r#"add `{field}`, or make the `type` `"{}"`"#, kind.name()), None)
        }
        _ => (format!("add `{field}`"), None),
    }
}

fn wrong_value(file: &File, found: Found, field: &Field) -> Advice {
    let node = found.node;
    if let Some(value) = meant_value(found, field) {
        return (format!("write {}", quoted(&value.to_string())), file.replace(node, &value));
    }
    match (field.name, &node.kind) {
        (name, Kind::Null) if !field.required => (format!("remove `{name}`"), remove(file, found)),
        ("timeout", Kind::Number(0.0)) => (
            "remove it to get the default; there is no way to wait for ever".into(),
            remove(file, found),
        ),
        ("if", Kind::Array(_)) => ("write one handler for each rule".into(), None),
        ("command", Kind::Array(_)) => {
            ("name the program in `command`, and put the rest in `args`".into(), None)
        }
        _ => (format!("make it {}", field.expect), None),
    }
}

fn meant_value(found: Found, field: &Field) -> Option<Value> {
    let value = found.node.to_value();
    match (field.expect, &value) {
        (Expect::Seconds, Value::String(text)) => seconds(text),
        (Expect::Flag, _) => {
            match value.as_str().map_or(value.to_string(), str::to_lowercase).as_str() {
                "true" | "yes" | "1" => Some(true.into()),
                "false" | "no" | "0" => Some(false.into()),
                _ => None,
            }
        }
        (Expect::OneOf(choices), Value::String(text)) => {
            let is_command = field.name == "type"
                && listed("shell bash sh script cmd exec", &text.to_lowercase())
                && found.parent.get("command").is_some();
            nearest(text, choices.iter().copied())
                .or(is_command.then_some("command"))
                .map(Value::from)
        }
        (Expect::Text, Value::Array(items)) if items.len() == 1 && items[0].is_string() => {
            Some(items[0].clone())
        }
        (Expect::Text, Value::Number(number)) if !field.required => Some(number.to_string().into()),
        (Expect::Texts, Value::String(text)) if !text.contains(' ') => Some(json!([text])),
        (Expect::Texts, Value::Array(items)) => items
            .iter()
            .map(|item| match item {
                Value::String(_) => Some(item.clone()),
                Value::Number(_) | Value::Bool(_) => Some(item.to_string().into()),
                _ => None,
            })
            .collect(),
        _ => None,
    }
}

/// Reads `"30"`, `"30s"`, `"500ms"` or `"2m"`.
fn seconds(text: &str) -> Option<Value> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let scale = match &text[number.len()..] {
        "" | "s" | "sec" | "seconds" => 1.0,
        "ms" => 0.001,
        "m" | "min" | "minutes" => 60.0,
        _ => return None,
    };
    let seconds = number.trim().parse::<f64>().ok()? * scale;
    (seconds > 0.0 && seconds.is_finite()).then(|| timeout_unit::seconds(seconds))
}

fn remove(file: &File, found: Found) -> Option<Repair> {
    file.edit(|editor| Some(vec![editor.remove(found.parent, found.index)]))
}
