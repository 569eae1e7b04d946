//! A hook's standard output: text, or one JSON object that has to be valid as a whole.

use serde_json::Value;

use super::Slip;
use crate::claude::{Event, Expect};
use crate::json::{self, Node};

pub(super) enum Output<'a> {
    Text(&'a str),
    Json(Value),
    /// It looks like JSON but is not accepted, so none of it counts.
    Invalid,
    /// Its first line is `{"async": true}`.
    Background,
}

const TOP_LEVEL: &[(&str, Expect)] = &[
    ("continue", Expect::Flag),
    ("suppressOutput", Expect::Flag),
    ("stopReason", Expect::Text),
    ("decision", Expect::OneOf(&["approve", "block"])),
    ("reason", Expect::Text),
    ("systemMessage", Expect::Text),
    ("terminalSequence", Expect::Text),
    ("hookSpecificOutput", Expect::Object),
];
const FOR_ANY_EVENT: &[(&str, Expect)] = &[("additionalContext", Expect::Text)];
const FOR_PERMISSIONS: &[(&str, Expect)] = &[
    ("permissionDecision", Expect::OneOf(&["allow", "deny", "ask", "defer"])),
    ("permissionDecisionReason", Expect::Text),
    ("updatedInput", Expect::Object),
];

impl<'a> Output<'a> {
    pub fn read(stdout: &'a str, event: &Event, slips: &mut Vec<Slip>) -> Self {
        let text = stdout.trim_start_matches('\u{feff}').trim();
        if text.lines().next().and_then(object).is_some_and(|first| first["async"] == true) {
            return Self::Background;
        }
        if !(text.starts_with('{') && text.ends_with('}')) {
            slips.extend(buried_json(text));
            return Self::Text(text);
        }
        let (Some(value), Ok(Some(tree))) = (object(text), json::parse(text)) else {
            let cause = json::strict_fault(text).map(|fault| fault.message);
            slips.push(Slip::NotJson(cause.unwrap_or_default()));
            return Self::Invalid;
        };
        if let Some(slip) = invalidity(&tree, event) {
            slips.push(slip);
            return Self::Invalid;
        }
        slips.extend(ignored_parts(&value, event));
        Self::Json(value)
    }

    /// Whether Claude Code counts the hook as failed for it.
    pub fn is_failure(&self, event: &Event) -> bool {
        match self {
            Self::Invalid => true,
            Self::Json(json) => other_event(json, event).is_some(),
            Self::Text(_) | Self::Background => false,
        }
    }
}

fn object(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(Value::is_object)
}

/// Whether text holds a JSON object that was evidently meant as a hook's answer.
pub(super) fn holds_answer(text: &str) -> bool {
    let inner = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let candidates = inner.into_iter().chain(text.lines().filter(|line| line.starts_with('{')));
    let is_answer = |json: Value| TOP_LEVEL.iter().any(|(key, _)| json.get(key).is_some());
    candidates.filter_map(object).any(is_answer)
}

fn buried_json(text: &str) -> Option<Slip> {
    let slip = if text.starts_with('{') { Slip::TextAfterJson } else { Slip::TextBeforeJson };
    holds_answer(text).then_some(slip)
}

fn invalidity(tree: &Node, event: &Event) -> Option<Slip> {
    let wrong_field = |object: &Node, fields: &[(&'static str, Expect)]| {
        let is_wrong = |(name, expect): &&(&str, Expect)| {
            object.get(name).is_some_and(|it| !expect.accepts(it))
        };
        fields.iter().find(is_wrong).map(|&(name, expect)| Slip::WrongValue(name, expect))
    };
    wrong_field(tree, TOP_LEVEL).or_else(|| {
        let specific = tree.get("hookSpecificOutput")?;
        match specific.get("hookEventName").and_then(Node::as_str).and_then(Event::named) {
            None => Some(Slip::NoEventName(event.name)),
            Some(named) if named.name.starts_with("Pre") => {
                wrong_field(specific, FOR_PERMISSIONS).or(wrong_field(specific, FOR_ANY_EVENT))
            }
            Some(_) => wrong_field(specific, FOR_ANY_EVENT),
        }
    })
}

fn other_event<'a>(json: &'a Value, event: &Event) -> Option<&'a str> {
    json["hookSpecificOutput"]["hookEventName"].as_str().filter(|name| *name != event.name)
}

fn ignored_parts(json: &Value, event: &Event) -> Vec<Slip> {
    let nested = FOR_PERMISSIONS.iter().chain(FOR_ANY_EVENT).map(|(name, _)| *name);
    let mut slips: Vec<_> =
        nested.filter(|name| json.get(name).is_some()).take(1).map(Slip::TopLevel).collect();
    if other_event(json, event).is_some() {
        slips.push(Slip::OtherEvent(event.name));
    } else if json["hookSpecificOutput"].get("permissionDecision").is_some()
        && !event.name.starts_with("Pre")
    {
        slips.push(Slip::NoPermissionDecision(event.name));
    }
    let specific = &json["hookSpecificOutput"];
    if specific["permissionDecision"] == "deny"
        && specific.get("reason").is_some()
        && specific.get("permissionDecisionReason").is_none()
    {
        slips.push(Slip::ReasonMisnamed);
    }
    let has_fields = json.as_object().is_some_and(|fields| !fields.is_empty());
    if slips.is_empty() && has_fields && !TOP_LEVEL.iter().any(|(name, _)| json.get(name).is_some())
    {
        slips.push(Slip::NoKnownField);
    }
    slips
}
