//! Walks a source's tree, collecting its hooks and what is wrong with them.

mod groups;

use super::{Event, Fault, FaultKind, Hook, Loss, Owner, Reason, Source, SourceKind, parked};
use crate::json::{Kind, Member, Node};
use crate::text::Span;

/// Every hook is shown with what stands above it, so a small file could make endless output.
const MAX_REPEATED_BYTES: usize = 32 << 20;

/// Adds the faults of `source`'s entries to it, and returns its hooks.
pub(super) fn read(source: &mut Source, index: usize) -> Vec<Hook> {
    let mut faults = std::mem::take(&mut source.faults);
    let mut reader = Reader { source, index, faults: &mut faults, hooks: Vec::new(), repeated: 0 };
    if let Some(tree) = &source.tree {
        reader.file(tree);
    }
    let Reader { mut hooks, repeated, .. } = reader;
    if repeated > MAX_REPEATED_BYTES {
        let cause = format!(
            "its matchers and event names come to over {} MiB, counted once for each hook",
            MAX_REPEATED_BYTES >> 20
        );
        faults = vec![Fault::new(FaultKind::Unreadable(cause), &(0..0), Loss::File)];
        hooks.clear();
    }
    source.faults = faults;
    hooks
}

struct Reader<'a> {
    source: &'a Source,
    index: usize,
    faults: &'a mut Vec<Fault>,
    hooks: Vec<Hook>,
    /// The bytes of event names and matchers above the hooks so far.
    repeated: usize,
}

/// What stands above the part being read.
#[derive(Clone, Default)]
struct Above<'a> {
    event_name: &'a str,
    event_span: Span,
    /// Whether a malformed entry here voids the file.
    is_gate: bool,
    /// Why everything here is already lost.
    lost: Option<Reason>,
}

impl<'a> Reader<'a> {
    fn file(&mut self, tree: &'a Node) {
        if let SourceKind::Marketplace(entry) = self.source.kind {
            let entry = tree.get("plugins").and_then(|plugins| plugins.items().get(entry));
            return self.members(entry.unwrap_or(tree), &Above::default(), Self::plugin_key);
        }
        let read =
            if self.source.kind == SourceKind::Manifest { Self::plugin_key } else { Self::key };
        self.members(tree, &Above::default(), read);
    }

    /// A top-level key of settings, a hooks file or frontmatter.
    fn key(&mut self, member: &'a Member, above: &Above<'a>) {
        if member.key == "hooks" {
            return self.events(&member.value, above);
        }
        let is_fatal = self.source.owner != Owner::Managed && parked::could_be_guard(member);
        if is_fatal || parked::holds_hooks(member, parked::DEPTH) {
            self.misplaced(member, above, is_fatal);
        }
    }

    /// A plugin's `hooks` is a table of events, a path, or a list of either.
    fn plugin_key(&mut self, member: &'a Member, above: &Above<'a>) {
        if member.key == "hooks" {
            let tables = std::iter::once(&member.value).chain(member.value.items());
            tables.filter(|table| table.is_object()).for_each(|table| self.events(table, above));
        }
    }

    fn events(&mut self, node: &'a Node, above: &Above<'a>) {
        if node.is_object() && !parked::is_group(node) {
            return self.members(node, above, Self::event_key);
        }
        if node.kind != Kind::Null {
            let is_gate = node.is_object() || node.items().iter().any(Node::is_object);
            let mut above = Above { is_gate, event_span: node.span.clone(), ..above.clone() };
            self.lose(&mut above, FaultKind::HooksNotObject, &node.span, Loss::Key);
            self.groups(node, &above);
        }
    }

    fn event_key(&mut self, member: &'a Member, above: &Above<'a>) {
        let event = Event::named(&member.key);
        let hides_guard = parked::event_hides_guard(member);
        let is_table = member.value.members().iter().any(parked::is_event_with_entries);
        if is_table {
            return self.misplaced(member, above, hides_guard);
        }
        let mut above = Above { is_gate: hides_guard, ..above.under(member) };
        if event.is_none() {
            let unknown = FaultKind::UnknownEvent(member.key.clone());
            self.lose(&mut above, unknown, &member.key_span, Loss::Key);
            if member.value.as_str().is_some() && Event::nearest(&member.key).is_none() {
                return;
            }
        } else if hides_guard {
            let misplaced = FaultKind::Misplaced(member.key.clone());
            self.lose(&mut above, misplaced, &member.key_span, Loss::Key);
        }
        above.is_gate = event.is_some_and(Event::is_gate);
        self.event_value(&member.value, above);
    }

    fn event_value(&mut self, value: &'a Node, mut above: Above<'a>) {
        if !value.is_array() && value.kind != Kind::Null {
            self.lose(&mut above, FaultKind::EventNotArray, &value.span, Loss::Key);
        }
        self.groups(value, &above);
    }

    fn misplaced(&mut self, member: &'a Member, above: &Above<'a>, is_fatal: bool) {
        let mut above = Above { is_gate: is_fatal, ..above.clone() };
        let misplaced = FaultKind::Misplaced(member.key.clone());
        self.lose(&mut above, misplaced, &member.key_span, Loss::Key);
        above.event_span = member.key_span.clone();
        above.is_gate = false;
        self.search_member(member, &above);
    }

    fn search_member(&mut self, member: &'a Member, above: &Above<'a>) {
        let is_near_event = member.value.is_array() && Event::nearest(&member.key).is_some();
        if is_near_event && !member.value.items().is_empty() {
            self.event_value(&member.value, above.under(member));
        } else if !parked::is_opaque(&member.key) {
            self.search(&member.value, above);
        }
    }

    /// Finds the hooks in a value that should hold none.
    fn search(&mut self, node: &'a Node, above: &Above<'a>) {
        if parked::is_group(node) {
            return self.group(node, above);
        }
        node.items().iter().for_each(|item| self.search(item, above));
        self.members(node, above, Self::search_member);
    }

    fn event(&self, above: &Above) -> Option<&'static Event> {
        match (&self.source.kind, above.event_name) {
            (SourceKind::Agent(_), "Stop") => Event::named("SubagentStop"),
            (_, name) => Event::named(name),
        }
    }

    /// Records a fault that loses what is below it, or the whole file if that guards permissions.
    fn lose(&mut self, above: &mut Above, kind: FaultKind, span: &Span, least: Loss) {
        let loses = if above.is_gate { self.source.loss_if_gate_is_broken() } else { least };
        let reason = self.note(above, Fault::new(kind, span, loses));
        above.lost = above.lost.take().or(reason);
    }

    fn note(&mut self, above: &Above, fault: Fault) -> Option<Reason> {
        // Claude Code never sees the earlier value of a repeated key, so nothing in it is a fault.
        if matches!(above.lost, Some(Reason::RepeatedKey(_))) {
            return None;
        }
        self.faults.push(fault);
        Some(Reason::Fault { source: self.index, fault: self.faults.len() - 1 })
    }

    fn members(
        &mut self,
        object: &'a Node,
        above: &Above<'a>,
        mut read: impl FnMut(&mut Self, &'a Member, &Above<'a>),
    ) {
        for (member, last) in object.members().iter().zip(object.last_of_each_key()) {
            let winner = &object.members()[last].key_span;
            let mut above = above.clone();
            if *winner != member.key_span {
                above.lost = Some(Reason::RepeatedKey(winner.clone()));
            }
            read(self, member, &above);
        }
    }
}

impl<'a> Above<'a> {
    fn under(&self, event: &'a Member) -> Self {
        Self { event_name: &event.key, event_span: event.key_span.clone(), ..self.clone() }
    }
}
