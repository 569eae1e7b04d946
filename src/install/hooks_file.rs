//! Adding handlers to a file in the settings' shape, and taking them out.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::entry::Entry;
use crate::document::Document;
use crate::edit::json::{Editor, Fragment};
use crate::edit::{Plan, Splice, splice};
use crate::json::{self, Node};
use crate::text::Span;

/// Past any index: insert at the end.
pub const LAST: usize = usize::MAX;

/// Where a handler stands: its event's place among the events, and so on down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub event: usize,
    pub group: usize,
    /// `None` for a flat entry, which is its own handler.
    pub handler: Option<usize>,
}

/// A settings file, or a file of disabled hooks, being edited.
pub struct HooksFile {
    path: PathBuf,
    pub text: String,
    pub root: Node,
}

impl HooksFile {
    pub fn open(plan: &mut Plan, path: &Path) -> Result<Self> {
        match plan.read(path)? {
            Some(document) if !document.text.trim().is_empty() => Self::parse(&document),
            _ => Self::parse(&Document::decode(path, b"{}\n")),
        }
    }

    pub fn parse(document: &Document) -> Result<Self> {
        let Document { path, text, .. } = document;
        let refusal = |span: &Span, cause: &str| {
            let line = document.line(span.start);
            anyhow!(
                "{}:{line}: {cause}; nothing was changed, and `hookman doctor` says more",
                path.display()
            )
        };
        let parsed = json::strict_fault(text).map_or_else(|| json::parse(text), Err);
        let root = match parsed.map_err(|fault| refusal(&fault.span, &fault.message))? {
            Some(root) if root.is_object() => root,
            _ => bail!(refusal(&(0..0), "the file does not hold a JSON object")),
        };
        if let Some(hooks) = root.get("hooks").filter(|hooks| !hooks.is_object()) {
            bail!(refusal(&hooks.span, "`hooks` must be an object with a key per event"));
        }
        Ok(Self { path: path.clone(), text: text.clone(), root })
    }

    pub fn save(&self, plan: &mut Plan) -> Result<()> {
        let is_untouched_blank =
            self.root.members().is_empty() && plan.read_text(&self.path)?.trim().is_empty();
        if is_untouched_blank { Ok(()) } else { plan.write(&self.path, &self.text) }
    }

    /// Like `save`, but a file with nothing left in it goes.
    pub fn save_or_delete(&self, plan: &mut Plan) -> Result<()> {
        if self.root.members().is_empty() && !self.path.is_symlink() {
            return plan.delete(&self.path);
        }
        self.save(plan)
    }

    /// In written order. Those under an event that a later key repeats are included.
    pub fn entries(&self) -> Vec<(Place, Entry)> {
        let mut entries = Vec::new();
        for (event, member) in
            self.root.get("hooks").into_iter().flat_map(Node::members).enumerate()
        {
            for (group, node) in member.value.items().iter().enumerate() {
                let found = Entry::all_in(&member.key, &node.to_value()).into_iter();
                entries
                    .extend(found.map(|(handler, entry)| (Place { event, group, handler }, entry)));
            }
        }
        entries
    }

    /// The group at a place that `entries` gave.
    pub fn group(&self, place: Place) -> &Node {
        &self.hooks().members()[place.event].value.items()[place.group]
    }

    /// The handler at a place that `entries` gave.
    pub fn handler(&self, place: Place) -> &Node {
        let group = self.group(place);
        let listed = place.handler.zip(group.get("hooks"));
        listed.map_or(group, |(index, handlers)| &handlers.items()[index])
    }

    fn hooks(&self) -> &Node {
        self.root.get("hooks").unwrap_or(&self.root)
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        self.insert_group(&entry.event, [LAST; 3], (&entry.to_group()).into())
    }

    /// Inserts a group, and `hooks` and the event's list if they are missing, each at its index.
    pub fn insert_group(
        &mut self,
        event: &str,
        indices: [usize; 3],
        group: Fragment,
    ) -> Result<()> {
        let [hooks_index, event_index, group_index] = indices;
        if self.root.get("hooks").is_none() {
            self.edit(|editor, file| {
                editor.insert_member(&file.root, hooks_index, "hooks", &json!({}))
            });
        }
        match self.hooks().get(event) {
            None => self.edit(|editor, file| {
                editor.insert_member(file.hooks(), event_index, event, &json!([]))
            }),
            Some(groups) if groups.is_array() => {}
            Some(other) => {
                let line = self.text[..other.span.start].lines().count();
                bail!(
                    "{}:{line}: `{event}` must hold an array of groups; nothing was changed",
                    self.path.display()
                );
            }
        }
        self.edit(|editor, file| {
            editor.insert_item(file.hooks().get(event).unwrap_or(&file.root), group_index, group)
        });
        Ok(())
    }

    /// Takes a handler out, along with each container that would be left empty.
    pub fn remove(&mut self, place: Place) {
        self.edit(|editor, file| {
            let (root, hooks) = (&file.root, file.hooks());
            let event = &hooks.members()[place.event];
            // Removing a repeated key would bring the earlier one to life.
            let is_repeated = |object: &Node, key: &str| {
                object.members().iter().filter(|member| member.key == key).count() > 1
            };
            match place.handler.zip(file.group(place).get("hooks")) {
                Some((index, handlers)) if handlers.items().len() > 1 => {
                    editor.remove(handlers, index)
                }
                _ if event.value.items().len() > 1 || is_repeated(hooks, &event.key) => {
                    editor.remove(&event.value, place.group)
                }
                _ if hooks.members().len() > 1 || is_repeated(root, "hooks") => {
                    editor.remove(hooks, place.event)
                }
                _ => editor.remove(root, file.hooks_index()),
            }
        });
    }

    pub fn hooks_index(&self) -> usize {
        self.root.members().iter().rposition(|member| member.key == "hooks").unwrap_or(LAST)
    }

    pub fn edit(&mut self, change: impl FnOnce(&Editor, &Self) -> Splice) {
        let change = change(&Editor::new(&self.text, &self.root), self);
        self.text = splice(&self.text, [change]);
        let root = json::parse(&self.text).ok().flatten();
        self.root = root.expect("the editor keeps JSON well formed");
    }
}
