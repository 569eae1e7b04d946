//! One handler as it is written, with the event and matcher above it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Event, HandlerType, Matcher, Reason, Source, Switch};
use crate::json::Node;
use crate::text::{self, Span};

#[derive(Debug, Clone)]
pub struct Hook {
    /// Six hex digits that outlast reformatting, edits elsewhere and being disabled.
    pub id: String,
    /// An index into `HookSet::sources`. All spans are in that source's document.
    pub source: usize,
    /// As written; empty for a group that stands under no event.
    pub event_name: String,
    /// The event that raises it: an agent's `Stop` is `SubagentStop`.
    pub event: Option<&'static Event>,
    pub event_span: Span,
    pub group_span: Span,
    /// The value of the group's `matcher`, of any type.
    pub written_matcher: Option<Arc<Node>>,
    pub matcher: Matcher,
    /// For a flat entry this is the group itself, and it may be a bare string.
    pub handler: Node,
    /// Why Claude Code does not load it. `HookSet::verdicts` adds matching and duplicates.
    pub unloaded: Option<Reason>,
    /// The setting that turns it off, even if `unloaded` names an earlier reason.
    pub switched_off: Option<Switch>,
}

impl Hook {
    /// The type it declares or, in a malformed handler, evidently means.
    pub fn kind(&self) -> Option<HandlerType> {
        HandlerType::of(&self.handler).or(self.handler.as_str().map(|_| HandlerType::Command))
    }

    /// The event that it stands under, or whose name that is a near miss of.
    pub fn meant_event(&self) -> Option<&'static Event> {
        self.event.or_else(|| Event::nearest(&self.event_name))
    }

    pub fn is_meant_for(&self, event: &Event) -> bool {
        self.meant_event().is_some_and(|it| it.name == event.name)
    }

    /// A field of the handler, if it is a string.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.handler.get(field)?.as_str()
    }

    pub fn matcher_text(&self) -> Option<&str> {
        self.written_matcher.as_ref()?.as_str()
    }

    /// The `command` of a command hook.
    pub fn command(&self) -> Option<&str> {
        let command = self.text("command").or(self.handler.as_str());
        command.filter(|_| self.kind() == Some(HandlerType::Command))
    }

    /// `Some` means the exec form: no shell reads the command.
    pub fn args(&self) -> Option<Vec<&str>> {
        let args = self.handler.get("args").filter(|args| args.is_array())?;
        Some(args.items().iter().filter_map(Node::as_str).collect())
    }

    /// The `if` rule; an empty one counts as none.
    pub fn filter(&self) -> Option<&str> {
        self.text("if").filter(|rule| !rule.is_empty())
    }

    /// In seconds.
    pub fn timeout(&self) -> Option<f64> {
        self.handler.get("timeout")?.as_f64()
    }

    /// Whether it runs in the background, where it cannot block.
    pub fn is_async(&self) -> bool {
        let is_set = |field| self.handler.get(field).and_then(Node::as_bool) == Some(true);
        is_set("async") || is_set("asyncRewake")
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.text("onFailure") == Some("block")
    }

    /// What it does, unmasked: the command and its arguments, the URL, the MCP tool or the prompt.
    pub fn action(&self) -> String {
        let text = |field| self.text(field).unwrap_or_default();
        match self.kind() {
            Some(HandlerType::Command) => {
                let args = self.args().into_iter().flatten().map(crate::shell::quote);
                let command = self.command().unwrap_or_default().to_owned();
                args.fold(command, |line, argument| line + " " + &argument)
            }
            Some(HandlerType::Http) => text("url").to_owned(),
            Some(HandlerType::McpTool) => format!("{} {}", text("server"), text("tool")),
            Some(HandlerType::Prompt | HandlerType::Agent) => text("prompt").to_owned(),
            None => self.handler.to_value().to_string(),
        }
    }
}

/// Gives each hook an id drawn from what it is and whose it is, never from where it stands.
pub(super) fn assign_ids(hooks: &mut [Hook], sources: &[Source]) {
    let mut copies: HashMap<u64, u64> = HashMap::with_capacity(hooks.len());
    let mut taken = HashSet::with_capacity(hooks.len());
    for hook in hooks {
        let (owner, action) = (sources[hook.source].label(), hook.action());
        let (matcher, filter) = (hook.matcher_text(), hook.filter());
        let parts =
            [&owner, &hook.event_name, matcher.unwrap_or(""), filter.unwrap_or(""), &action];
        let digest = text::digest(&parts.join("\0"));
        let copy = copies.entry(digest).or_default();
        hook.id = loop {
            let id = text::digest(&format!("{copy} {digest}")) >> 40;
            *copy += 1;
            if taken.insert(id) {
                break format!("{id:06x}");
            }
        };
    }
}
