//! The five kinds of handler, and the fields that each accepts.

use std::fmt;

use super::{FaultKind, url};
use crate::json::Node;
use crate::text::Span;
use crate::wording;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum HandlerType {
    Command,
    Http,
    McpTool,
    Prompt,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub expect: Expect,
    pub required: bool,
}

/// What a field must hold. It displays as "a string", "`true` or `false`".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Text,
    Texts,
    Flag,
    Seconds,
    Url,
    OneOf(&'static [&'static str]),
    Object,
    ObjectOfTexts,
    Anything,
}

const fn required(name: &'static str, expect: Expect) -> Field {
    Field { name, expect, required: true }
}

const fn optional(name: &'static str, expect: Expect) -> Field {
    Field { name, expect, required: false }
}

const TYPE: Field =
    required("type", Expect::OneOf(&["command", "http", "mcp_tool", "prompt", "agent"]));
const ON_FAILURE: Field = optional("onFailure", Expect::OneOf(&["continue", "block"]));
const COMMON: &[Field] = &[
    TYPE,
    optional("if", Expect::Text),
    optional("timeout", Expect::Seconds),
    optional("statusMessage", Expect::Text),
    optional("once", Expect::Flag),
];
const COMMAND: &[Field] = &[
    required("command", Expect::Text),
    optional("args", Expect::Texts),
    optional("shell", Expect::OneOf(&["bash", "powershell"])),
    optional("async", Expect::Flag),
    optional("asyncRewake", Expect::Flag),
    optional("rewakeMessage", Expect::Text),
    optional("rewakeSummary", Expect::Text),
    ON_FAILURE,
];
const HTTP: &[Field] = &[
    required("url", Expect::Url),
    optional("headers", Expect::ObjectOfTexts),
    optional("allowedEnvVars", Expect::Texts),
    ON_FAILURE,
];
const MCP_TOOL: &[Field] = &[
    required("server", Expect::Text),
    required("tool", Expect::Text),
    optional("input", Expect::Object),
    optional("onFailure", Expect::Anything),
];
const PROMPT: &[Field] = &[
    required("prompt", Expect::Text),
    optional("model", Expect::Text),
    optional("continueOnBlock", Expect::Flag),
];
const AGENT: &[Field] = &[required("prompt", Expect::Text), optional("model", Expect::Text)];

impl HandlerType {
    pub const ALL: [Self; 5] =
        [Self::Command, Self::Http, Self::McpTool, Self::Prompt, Self::Agent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Http => "http",
            Self::McpTool => "mcp_tool",
            Self::Prompt => "prompt",
            Self::Agent => "agent",
        }
    }

    /// Its own fields, the required ones first, then those that all handlers have.
    pub fn fields(self) -> impl Iterator<Item = &'static Field> + Clone {
        let own = match self {
            Self::Command => COMMAND,
            Self::Http => HTTP,
            Self::McpTool => MCP_TOOL,
            Self::Prompt => PROMPT,
            Self::Agent => AGENT,
        };
        own.iter().chain(COMMON)
    }

    /// The type that a handler declares or, failing that, evidently means.
    pub fn of(handler: &Node) -> Option<Self> {
        let declared = handler.get("type").and_then(Node::as_str);
        let declared = Self::ALL.into_iter().find(|kind| declared == Some(kind.name()));
        declared.or_else(|| Self::evident(handler))
    }

    /// The type whose main field a handler has, whatever it declares.
    pub fn evident(handler: &Node) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| handler.get(kind.main_field()).is_some())
    }

    /// The field that says what it does.
    pub fn main_field(self) -> &'static str {
        self.fields().next().map_or("", |field| field.name)
    }
}

/// Everything wrong with a handler.
pub(super) fn faults(handler: &Node) -> Vec<(FaultKind, Span)> {
    if !handler.is_object() {
        return vec![(FaultKind::HandlerNotObject, handler.span.clone())];
    }
    let Some(kind) = HandlerType::of(handler) else {
        return field_fault(handler, &TYPE).into_iter().collect();
    };
    let unknown = handler
        .members()
        .iter()
        .filter(|member| kind.fields().all(|field| field.name != member.key))
        .map(|member| (FaultKind::UnknownField(member.key.clone()), member.key_span.clone()));
    kind.fields().filter_map(|field| field_fault(handler, field)).chain(unknown).collect()
}

fn field_fault(handler: &Node, field: &'static Field) -> Option<(FaultKind, Span)> {
    match handler.get(field.name) {
        Some(value) if field.expect.accepts(value) => None,
        Some(value) => Some((FaultKind::WrongValue(field), value.span.clone())),
        None => field.required.then(|| (FaultKind::MissingField(field), handler.span.clone())),
    }
}

impl Expect {
    pub fn accepts(self, value: &Node) -> bool {
        let is_text = |node: &Node| node.as_str().is_some();
        match self {
            Self::Text => is_text(value),
            Self::Texts => value.is_array() && value.items().iter().all(is_text),
            Self::Flag => value.as_bool().is_some(),
            Self::Seconds => value.as_f64().is_some_and(|time| time > 0.0 && time.is_finite()),
            Self::Url => value.as_str().is_some_and(url::is_valid),
            Self::OneOf(choices) => value.as_str().is_some_and(|text| choices.contains(&text)),
            Self::Object => value.is_object(),
            Self::ObjectOfTexts => {
                value.is_object() && value.members().iter().all(|member| is_text(&member.value))
            }
            Self::Anything => true,
        }
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "a string",
            Self::Texts => "an array of strings",
            Self::Flag => "`true` or `false`",
            Self::Seconds => "a number of seconds above 0",
            Self::Url => "a full URL",
            Self::OneOf(choices) => {
                let quoted = choices.iter().map(|choice| format!("`\"{choice}\"`"));
                return f.write_str(&wording::alternatives(quoted));
            }
            Self::Object => "an object",
            Self::ObjectOfTexts => "an object of strings",
            Self::Anything => "anything",
        })
    }
}
