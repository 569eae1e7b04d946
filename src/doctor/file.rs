//! One source of hooks as rules see it: places in it, edits to it, and what its faults cost.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::criteria::is_criterion;
use super::finding::{Finding, Place, Repair};
use super::{Rule, Severity};
use crate::claude::{Fault, FaultKind, Hook, Loss, Owner, Source, SourceKind};
use crate::edit::Splice;
use crate::edit::json::Editor;
use crate::json::{Member, Node};
use crate::scope::Scope;
use crate::text::{Document, Span, count, series};

pub(super) struct File<'a> {
    pub source: &'a Source,
    pub document: Arc<Document>,
    pub owner: Option<Arc<str>>,
    /// Claude Code's objections, and those that it would have once flat entries were nested.
    pub faults: Vec<Fault>,
    /// In written order.
    pub hooks: Vec<&'a Hook>,
    /// The index of its first hook among the examination's entries.
    first_entry: usize,
    editor: OnceLock<Option<Editor<'a>>>,
    real_path: OnceLock<Option<PathBuf>>,
}

/// A value, or a key with its value, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub parent: &'a Node,
    pub index: usize,
    pub node: &'a Node,
}

impl<'a> File<'a> {
    pub fn new(source: &'a Source, mut hooks: Vec<&'a Hook>, first_entry: usize) -> Self {
        hooks.sort_by_key(|hook| hook.handler.span.start);
        let blank = || Arc::new(Document::decode(&source.path, b""));
        let owner = match &source.owner {
            Owner::Managed => Some("your administrator".into()),
            Owner::Plugin(plugin) => Some(format!("the plugin `{}`", plugin.id).into()),
            Owner::Scope(_) | Owner::Flag => None,
        };
        let document = source.document.clone().unwrap_or_else(blank);
        Self {
            source,
            document,
            owner,
            faults: source
                .faults
                .iter()
                .cloned()
                .chain(hooks.iter().flat_map(|hook| hidden_faults(hook)))
                .collect(),
            hooks,
            first_entry,
            editor: OnceLock::new(),
            real_path: OnceLock::new(),
        }
    }

    /// Its path with links resolved, which is how git knows it.
    pub fn real_path(&self) -> Option<&Path> {
        self.real_path.get_or_init(|| dunce::canonicalize(&self.source.path).ok()).as_deref()
    }

    pub fn place(&self, span: &Span) -> Place {
        Place { document: self.document.clone(), span: span.clone(), owner: self.owner.clone() }
    }

    /// Whether teammates get this file through git.
    pub fn is_shared(&self) -> bool {
        self.source.scope() == Some(Scope::Project)
    }

    pub fn is_frontmatter(&self) -> bool {
        matches!(self.source.kind, SourceKind::Skill(_) | SourceKind::Agent(_))
    }

    /// The value or key at exactly this span.
    pub fn find(&self, span: &Span) -> Option<Found<'a>> {
        let mut parent = self.source.tree.as_ref()?;
        loop {
            let (items, members) = (parent.items(), parent.members());
            let started = items.partition_point(|item| item.span.start <= span.start)
                + members.partition_point(|member| member.key_span.start <= span.start);
            let index = started.checked_sub(1)?;
            let member = members.get(index);
            let node = member.map_or_else(|| &items[index], |member| &member.value);
            if node.span == *span || member.is_some_and(|member| member.key_span == *span) {
                return Some(Found { parent, index, node });
            }
            parent = node;
        }
    }

    /// A repair made of JSON edits. Frontmatter gets none.
    pub fn edit(&self, make: impl FnOnce(&Editor) -> Option<Vec<Splice>>) -> Option<Repair> {
        let editor = self.editor.get_or_init(|| {
            let tree = self.source.tree.as_ref().filter(|_| !self.is_frontmatter())?;
            Some(Editor::new(&self.source.document.as_ref()?.text, tree))
        });
        Some(Repair::Edit(self.document.clone(), make(editor.as_ref()?)?))
    }

    /// A repair that replaces one value.
    pub fn replace(&self, node: &Node, value: &Value) -> Option<Repair> {
        if self.is_frontmatter() {
            // A JSON scalar is a YAML scalar too.
            let is_scalar =
                !node.is_array() && !node.is_object() && !value.is_array() && !value.is_object();
            let written = &self.document.text[node.span.clone()];
            let is_whole = node
                .as_str()
                .is_none_or(|text| text == written || written.starts_with(['"', '\'']));
            let splice = Splice::new(node.span.clone(), value.to_string());
            return (is_scalar && is_whole && !written.is_empty())
                .then(|| Repair::Edit(self.document.clone(), vec![splice]));
        }
        // A value built from the node would have lost the first of a repeated key.
        self.edit(|editor| (!repeats_a_key(node)).then(|| vec![editor.replace(node, value)]))
    }

    /// A node's value, unless that would lose the first of a repeated key.
    pub fn whole_value(&self, node: &Node) -> Option<Value> {
        (!repeats_a_key(node)).then(|| node.to_value())
    }

    pub fn rename(&self, member: &Member, key: &str) -> Option<Repair> {
        if self.is_frontmatter() {
            let splice = Splice::new(member.key_span.clone(), key);
            return Some(Repair::Edit(self.document.clone(), vec![splice]));
        }
        self.edit(|editor| Some(vec![editor.rename(member, key)]))
    }

    /// The entries whose handlers start inside `span`.
    pub fn entries_in(&self, span: &Span) -> Range<usize> {
        let before = |offset| self.hooks.partition_point(|hook| hook.handler.span.start < offset);
        self.first_entry + before(span.start)..self.first_entry + before(span.end)
    }

    pub fn hooks_in(&self, span: &Span) -> &[&'a Hook] {
        let entries = self.entries_in(span);
        &self.hooks[entries.start - self.first_entry..entries.end - self.first_entry]
    }

    fn entries(&self) -> Range<usize> {
        self.first_entry..self.first_entry + self.hooks.len()
    }

    /// A finding for one of Claude Code's own objections, with all that it takes down.
    pub fn report(
        &self,
        rule: &'static Rule,
        fault: &Fault,
        message: impl Into<String>,
    ) -> Finding {
        let own = self.entries_at(fault);
        let stops = if fault.loses >= Loss::Hooks { self.entries() } else { own.clone() };
        let finding = rule.finding(Severity::Error, self.place(&fault.span), message);
        finding.effect(self.cost(fault.loses, own.len())).stops(stops)
    }

    /// The same for a fault that belongs to no hook, even if it stands inside one.
    pub fn report_whole(
        &self,
        rule: &'static Rule,
        fault: &Fault,
        message: impl Into<String>,
    ) -> Finding {
        self.report(rule, fault, message).effect(self.cost(fault.loses, 0))
    }

    /// The entries that a fault is in or above.
    fn entries_at(&self, fault: &Fault) -> Range<usize> {
        let Some(found) = self.find(&fault.span) else { return 0..0 };
        let below = self.entries_in(&found.node.span);
        if !below.is_empty() || fault.loses == Loss::Key {
            return below;
        }
        let is_in_entry = found.parent.get("hooks").is_some_and(Node::is_array)
            || self.entries_in(&found.parent.span).len() == 1
                && found.parent.get("hooks").is_none();
        if is_in_entry && found.parent.is_object() {
            self.entries_in(&found.parent.span)
        } else {
            below
        }
    }

    fn cost(&self, loss: Loss, own: usize) -> String {
        match loss {
            Loss::Everything => "Claude Code refuses to start".into(),
            Loss::Plugin => "Claude Code loads none of this plugin's hooks".into(),
            Loss::Hooks => "Claude Code ignores every hook in this file".into(),
            Loss::File if self.is_frontmatter() => {
                format!("Claude Code ignores every hook of this {}", self.source.scope_name())
            }
            Loss::File => self.cost_of_file(own),
            _ if own == 0 => "Claude Code ignores it".into(),
            _ => never_run(own),
        }
    }

    fn cost_of_file(&self, own: usize) -> String {
        let others = self.hooks.len() - own;
        let noun = if own == 0 { "hook" } else { "other hook" };
        let has = |key| self.source.tree.as_ref().is_some_and(|tree| tree.get(key).is_some());
        let lost = [
            (others > 0).then(|| count(others, noun)),
            has("permissions").then(|| "your permissions".to_owned()),
        ];
        let lost = series(lost.into_iter().flatten());
        let including = if lost.is_empty() { "" } else { ", including " };
        format!("Claude Code ignores this whole file{including}{lost}")
    }
}

impl<'a> Found<'a> {
    pub fn member(self) -> Option<&'a Member> {
        self.parent.members().get(self.index)
    }
}

/// Claude Code does not look at the fields of a flat entry, but one fault must not hide another.
fn hidden_faults(hook: &Hook) -> impl Iterator<Item = Fault> {
    let is_flat = hook.handler.span == hook.group_span && hook.handler.get("hooks").is_none();
    let members = hook.handler.members().iter().filter(move |_| is_flat);
    members.filter_map(|member| {
        let (kind, span, loses) = match hook.kind()?.fields().find(|field| field.name == member.key)
        {
            Some(field) if field.expect.accepts(&member.value) => return None,
            Some(field) => (FaultKind::WrongValue(field), &member.value.span, Loss::Handler),
            None if member.key == "event" || is_criterion(&member.key) => return None,
            None => (FaultKind::UnknownField(member.key.clone()), &member.key_span, Loss::Nothing),
        };
        Some(Fault { kind, span: span.clone(), loses })
    })
}

pub(super) fn never_run(hooks: usize) -> String {
    if hooks <= 1 {
        "this hook never runs".into()
    } else {
        format!("these {hooks} hooks never run")
    }
}

fn repeats_a_key(node: &Node) -> bool {
    let mut seen = HashSet::new();
    node.members().iter().any(|member| !seen.insert(&member.key) || repeats_a_key(&member.value))
        || node.items().iter().any(repeats_a_key)
}
