//! One source of hooks as rules see it: places in it, and edits to it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::criteria::is_criterion;
use super::finding::{Place, Repair};
use crate::claude::{Fault, FaultKind, Hook, Loss, Owner, Source, SourceKind};
use crate::document::Document;
use crate::edit::Splice;
use crate::edit::json::Editor;
use crate::json::{Member, Node};
use crate::scope::Scope;
use crate::text::Span;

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
        self.edit(|editor| (!loses_a_value(node)).then(|| vec![editor.replace(node, value)]))
    }

    /// A node's value, unless that would lose the first of a repeated key.
    pub fn whole_value(&self, node: &Node) -> Option<Value> {
        (!loses_a_value(node)).then(|| node.to_value())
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

    pub fn entries(&self) -> Range<usize> {
        self.first_entry..self.first_entry + self.hooks.len()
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

fn loses_a_value(node: &Node) -> bool {
    let mut inside = node.members().iter().map(|member| &member.value).chain(node.items());
    node.repeats_a_key() || inside.any(loses_a_value)
}
