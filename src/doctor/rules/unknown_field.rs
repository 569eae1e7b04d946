use super::{Check, Rule, flat_schema, timeout_unit};
use crate::claude::{Fault, FaultKind, HandlerType, SourceKind, VERIFIED_RELEASE};
use crate::doctor::criteria;
use crate::doctor::exam::Exam;
use crate::doctor::file::{File, Found};
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::json::{Member, Node};
use crate::shell::listed;
use crate::wording::nearest;

pub(super) static RULE: Rule = Rule {
    name: "unknown-field",
    summary: "A group or handler has a field that Claude Code ignores",
    explanation: "An unknown field has no effect, so a hook with `\"enabled\": false` runs, and \
        one with a misspelt `matcher` runs for every tool. `timeout` and `if` count only on a \
        handler, `matcher` only on a group, and `once` only in a skill. A field may also be newer \
        than hookman, so this is a warning. Labels such as `description` or `_comment` are not \
        reported.",
    fix: Some("corrects a misspelt field, and moves a handler's field down from its group."),
    check: Check::Files(check),
};

/// Other names for fields.
const SYNONYMS: &[(&str, &str)] = &[
    ("command", "cmd run script exec path"),
    ("hooks", "hook handlers commands actions"),
    ("matcher", "match matchers matches"),
    ("args", "arguments argv"),
    ("async", "background run_in_background runInBackground"),
    ("timeout", "timeout_seconds timeoutSeconds timeoutSec"),
    ("url", "endpoint uri"),
];

fn check(exam: &Exam) -> Vec<Finding> {
    let unknown = exam.faults().filter_map(|(file, fault)| report(file, fault));
    let ignored = exam.entries.iter().filter_map(|entry| {
        let once =
            entry.hook.handler.member("once").filter(|it| it.value.as_bool() == Some(true))?;
        let is_honoured = matches!(entry.file.source.kind, SourceKind::Skill(_));
        (!is_honoured).then(|| {
            RULE.warning(
                entry.file.place(&once.key_span),
                "`once` counts only in a skill's frontmatter",
            )
            .effect("the hook runs every time")
            .help("remove it, and have the script remember that it ran")
        })
    });
    unknown.chain(ignored).collect()
}

/// A key that stands in for the comments that JSON lacks.
pub(super) fn is_annotation(key: &str) -> bool {
    key.starts_with(['_', '$', '#', '/'])
        || listed("description name comment comments note notes id title label", key)
}

/// The member that is evidently meant to be `field`, which `object` lacks.
pub(super) fn misspelling_of<'a>(object: &'a Node, field: &str) -> Option<&'a Member> {
    let synonyms = SYNONYMS.iter().find(|(name, _)| *name == field).map_or("", |(_, names)| names);
    let is_meant =
        |member: &&Member| listed(synonyms, &member.key) || nearest(&member.key, [field]).is_some();
    object.members().iter().find(is_meant).filter(|_| object.get(field).is_none())
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let FaultKind::UnknownField(name) = &fault.kind else { return None };
    let found = file
        .find(&fault.span)
        .filter(|_| !is_annotation(name) && !flat_schema::covers(file, fault))?;
    let (member, shown) = (found.member()?, quoted(name));
    let kind = HandlerType::of(found.parent).filter(|_| found.parent.get("hooks").is_none());
    let warning =
        |message: String| RULE.warning(file.place(&fault.span), message).effect(effect(name));
    let is_a_handlers = HandlerType::ALL.iter().any(|kind| kind.fields().any(|it| it.name == name));
    Some(match (meant_field(found.parent, member, kind), kind) {
        (_, Some(_)) if listed("timeout_ms timeoutMs", name) => {
            warning(format!("{shown} is not a field"))
                .help("use `timeout`, in seconds")
                .repair(in_seconds(file, found, member))
        }
        // The required field is missing, which `invalid-entry` reports with this as its cause.
        (Some((_, true)), _) => return None,
        (Some((field, false)), _) => warning(format!("{shown} is not a field"))
            .effect(effect(field))
            .help(format!("did you mean `{field}`?"))
            .repair(file.rename(member, field)),
        (None, None) if is_a_handlers => {
            warning(format!("{shown} belongs on a handler, not on its group"))
                .help("move it into each handler in `hooks`")
                .repair(move_down(file, found, member))
        }
        (None, Some(_)) if name == "matcher" => {
            warning("`matcher` belongs on the group, not on a handler".into())
                .help("move it up, beside `hooks`")
        }
        (None, Some(kind)) if is_a_handlers => {
            // Without its main field, the handler's `type` is the mistake.
            found.parent.get(kind.main_field())?;
            warning(format!("a `{}` handler has no {shown}", kind.name())).help("remove it")
        }
        _ => warning(format!("{shown} is not a field in Claude Code {VERIFIED_RELEASE}"))
            .help(format!("unless it is newer than hookman, {}", advice(name))),
    })
}

/// The field that `member` is a slip for, and whether it is required. No `kind` means a group.
fn meant_field(
    object: &Node,
    member: &Member,
    kind: Option<HandlerType>,
) -> Option<(&'static str, bool)> {
    let fields = match kind {
        Some(kind) => kind.fields().map(|field| (field.name, field.required)).collect(),
        None => vec![("matcher", false), ("hooks", true)],
    };
    fields.into_iter().find(|(field, _)| misspelling_of(object, field) == Some(member))
}

fn effect(field: &str) -> &'static str {
    match field {
        "enabled" | "disabled" => "it switches nothing off: the hook runs either way",
        "if" | "condition" | "conditions" | "when" => "the hook runs without this condition",
        _ if criteria::is_criterion(field) => "it does not narrow when the hook runs",
        _ if field.starts_with("timeout") => "the default timeout applies",
        _ => "it has no effect",
    }
}

fn advice(field: &str) -> &'static str {
    match field {
        "enabled" | "disabled" => "remove it; `hookman disable` switches a hook off",
        "blocking" | "block" => "remove it; a hook blocks by exiting 2",
        "cwd" | "workingDirectory" => "start the command with `cd`",
        "env" => "set variables in the top-level `env`, or in the command",
        "condition" | "conditions" | "when" => "use `if` with a permission rule",
        _ if criteria::is_criterion(field) => "use `matcher` and `if`",
        _ if field.starts_with("timeout") => "use `timeout`, in seconds",
        _ => "remove it",
    }
}

fn in_seconds(file: &File, found: Found, member: &Member) -> Option<Repair> {
    let milliseconds =
        member.value.as_f64().filter(|it| *it > 0.0 && found.parent.get("timeout").is_none())?;
    let seconds = timeout_unit::seconds(milliseconds / 1000.0);
    file.edit(|editor| {
        Some(vec![editor.rename(member, "timeout"), editor.replace(&member.value, &seconds)])
    })
}

fn move_down(file: &File, found: Found, member: &Member) -> Option<Repair> {
    file.edit(|editor| {
        let mut splices = vec![editor.remove(found.parent, found.index)];
        for handler in found.parent.get("hooks")?.items() {
            let field =
                HandlerType::of(handler)?.fields().find(|field| field.name == member.key)?;
            if !field.expect.accepts(&member.value) {
                return None;
            }
            if handler.get(field.name).is_none() {
                let value = member.value.to_value();
                splices.push(editor.insert_member(handler, usize::MAX, field.name, &value));
            }
        }
        Some(splices)
    })
}
