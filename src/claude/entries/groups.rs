//! The lower half of the walk: an event's groups, their matchers and their handlers.

use std::sync::Arc;

use super::{Above, MAX_REPEATED_BYTES, Reader};
use crate::claude::{Fault, FaultKind, HandlerType, Hook, Loss, Matcher, SourceKind, handler};
use crate::json::{Kind, Node};

/// A group's matcher, as written and as read.
type GroupMatcher = (Option<Arc<Node>>, Matcher);

impl<'a> Reader<'a> {
    /// An array of groups, or a lone one where the array should be.
    pub(super) fn groups(&mut self, node: &'a Node, above: &Above<'a>) {
        if node.as_str().is_some() {
            self.push(node, node, &(None, Matcher::All), above);
        } else if node.get("hooks").is_some() || HandlerType::of(node).is_some() {
            self.group(node, above);
        }
        node.items().iter().for_each(|group| self.group(group, above));
    }

    pub(super) fn group(&mut self, group: &'a Node, above: &Above<'a>) {
        let mut above = above.clone();
        if let Some(event) = group.get("event").filter(|_| above.event_name.is_empty()) {
            above.event_name = event.as_str().unwrap_or_default();
            above.event_span = event.span.clone();
        }
        if !group.is_object() {
            self.lose(&mut above, FaultKind::GroupNotObject, &group.span, Loss::Group);
            return self.groups(group, &above);
        }
        let is_flat = HandlerType::of(group).is_some();
        match group.get("hooks") {
            Some(hooks) if hooks.is_array() => {}
            None if is_flat => {
                self.lose(&mut above, FaultKind::FlatEntry, &group.span, Loss::Group)
            }
            hooks => {
                let span = &hooks.unwrap_or(group).span;
                self.lose(&mut above, FaultKind::HandlersNotArray, span, Loss::Group);
            }
        }
        let matcher = self.matcher(group, &mut above);
        if is_flat {
            let mut above = Above { is_gate: false, ..above.clone() };
            if group.get("hooks").is_some() {
                self.lose(&mut above, FaultKind::FlatEntry, &group.span, Loss::Handler);
            }
            self.push(group, group, &matcher, &above);
        }
        self.members(group, &above, |reader, member, above| match member.key.as_str() {
            "hooks" => reader.handlers(&member.value, group, &matcher, above),
            "matcher" => {}
            "hookman" if reader.source.kind == SourceKind::Disabled => {}
            _ if is_flat => {}
            key => {
                let unknown = FaultKind::UnknownField(key.to_owned());
                reader.note(above, Fault::new(unknown, &member.key_span, Loss::Nothing));
            }
        });
    }

    fn matcher(&mut self, group: &Node, above: &mut Above<'a>) -> GroupMatcher {
        let Some(written) = group.get("matcher") else { return (None, Matcher::All) };
        if written.as_str().is_none() {
            self.lose(above, FaultKind::MatcherNotString, &written.span, Loss::Group);
        }
        let matcher = Matcher::parse(written.as_str().unwrap_or_default(), self.event(above));
        if let Matcher::Invalid(cause) = &matcher {
            let invalid = FaultKind::InvalidRegex(cause.clone());
            let reason = self.note(above, Fault::new(invalid, &written.span, Loss::Group));
            above.lost = above.lost.take().or(reason);
        }
        (Some(Arc::new(written.clone())), matcher)
    }

    fn handlers(
        &mut self,
        list: &'a Node,
        group: &Node,
        matcher: &GroupMatcher,
        above: &Above<'a>,
    ) {
        let read = |reader: &mut Self, handler: &'a Node| {
            let mut above = above.clone();
            for (kind, span) in handler::faults(handler) {
                if matches!(kind, FaultKind::UnknownField(_)) {
                    reader.note(&above, Fault::new(kind, &span, Loss::Nothing));
                } else {
                    reader.lose(&mut above, kind, &span, Loss::Handler);
                }
            }
            reader.push(handler, group, matcher, &above);
        };
        match list.kind {
            Kind::Object(_) | Kind::String(_) => read(self, list),
            _ => list.items().iter().for_each(|handler| read(self, handler)),
        }
    }

    fn push(&mut self, handler: &Node, group: &Node, matcher: &GroupMatcher, above: &Above<'a>) {
        self.repeated += above.event_name.len();
        self.repeated += matcher.0.as_ref().map_or(0, |written| written.span.len());
        if self.repeated > MAX_REPEATED_BYTES {
            return;
        }
        self.hooks.push(Hook {
            id: String::new(),
            source: self.index,
            event_name: above.event_name.to_owned(),
            event: self.event(above),
            event_span: above.event_span.clone(),
            group_span: group.span.clone(),
            written_matcher: matcher.0.clone(),
            matcher: matcher.1.clone(),
            handler: handler.clone(),
            unloaded: above.lost.clone(),
            switched_off: None,
        });
    }
}
