//! A file that hooks may be written in.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::UTF_16BE;

use super::fault::MAX_SETTINGS_BYTES;
use super::{Fault, FaultKind, Loss, Reason};
use crate::document::Document;
use crate::json::{self, Kind, Member, Node};
use crate::scope::Scope;
use crate::text::Span;

#[derive(Debug, Clone)]
pub struct Source {
    pub kind: SourceKind,
    pub owner: Owner,
    pub path: PathBuf,
    /// `None` if the file is missing or unreadable.
    pub document: Option<Arc<Document>>,
    /// Read leniently, so it is there despite comments. Of frontmatter, only the `hooks` key.
    pub tree: Option<Node>,
    /// Every fault, not only the first.
    pub faults: Vec<Fault>,
    /// Why Claude Code does not read this file at all, whatever it holds.
    pub unread: Option<Reason>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SourceKind {
    Settings,
    /// Where `hookman disable` keeps hooks.
    Disabled,
    /// A file that people put hooks in, but that Claude Code never reads them from.
    Stray,
    /// A plugin's `hooks/hooks.json`, or a file that its manifest names.
    PluginHooks,
    /// A plugin's `plugin.json`.
    Manifest,
    /// A `marketplace.json`, whose entry at this index gives its plugin hooks.
    Marketplace(usize),
    /// The frontmatter of the skill or slash command of this name.
    Skill(String),
    /// The frontmatter of the agent of this name.
    Agent(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    Scope(Scope),
    /// The file given as `--settings`.
    Flag,
    Managed,
    Plugin(Arc<Plugin>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Plugin {
    /// `name@marketplace`.
    pub id: String,
    /// `CLAUDE_PLUGIN_ROOT`.
    pub root: PathBuf,
    /// Enabled by managed settings, so that it shares their privileges.
    pub is_forced: bool,
}

impl Source {
    pub(super) fn new(kind: SourceKind, owner: Owner, path: PathBuf) -> Self {
        Self { kind, owner, path, document: None, tree: None, faults: Vec::new(), unread: None }
    }

    pub fn exists(&self) -> bool {
        self.document.is_some() || !self.faults.is_empty()
    }

    /// The first fault for which Claude Code ignores the whole file, or worse.
    pub fn rejection(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.loses >= Loss::File)
    }

    /// The line that a span starts on.
    pub fn line(&self, span: &Span) -> usize {
        self.document.as_ref().map_or(1, |document| document.line(span.start))
    }

    /// One of its faults, with the line if it has one.
    pub fn describe(&self, fault: &Fault) -> String {
        match fault.span.end {
            0 => fault.kind.to_string(),
            _ => format!("{} (line {})", fault.kind, self.line(&fault.span)),
        }
    }

    /// The scope whose folder it is in, for files that are the user's or the project's own.
    pub fn scope(&self) -> Option<Scope> {
        match self.owner {
            Owner::Scope(scope) => Some(scope),
            _ => None,
        }
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        match &self.owner {
            Owner::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// `user`, `project`, `local`, `flag`, `managed`, `plugin`, `skill` or `agent`.
    pub fn scope_name(&self) -> &'static str {
        match (&self.kind, &self.owner) {
            (SourceKind::Skill(_), _) => "skill",
            (SourceKind::Agent(_), _) => "agent",
            (_, Owner::Scope(scope)) => scope.name(),
            (_, Owner::Flag) => "flag",
            (_, Owner::Managed) => "managed",
            (_, Owner::Plugin(_)) => "plugin",
        }
    }

    /// The name of its skill, agent or plugin.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            SourceKind::Skill(name) | SourceKind::Agent(name) => Some(name),
            _ => self.plugin().map(|plugin| plugin.id.as_str()),
        }
    }

    /// `project`, `plugin tool@shop`, `skill deploy`.
    pub fn label(&self) -> String {
        let scope = self.scope_name();
        self.name().map_or_else(|| scope.to_owned(), |name| format!("{scope} {name}"))
    }

    /// A top-level setting, if it is one that Claude Code applies.
    pub(super) fn setting(&self, key: &str) -> Option<&Node> {
        let applies = self.kind == SourceKind::Settings
            && self.unread.is_none()
            && self.rejection().is_none();
        self.tree.as_ref().filter(|_| applies)?.get(key)
    }

    /// Whether any of its settings is both valid and more than empty.
    pub(super) fn sets_anything(&self) -> bool {
        let hooks_are_lost = self.faults.iter().any(|fault| fault.loses == Loss::Hooks);
        let faulty: HashSet<_> = self
            .faults
            .iter()
            .filter_map(|fault| match &fault.kind {
                FaultKind::Setting { key, .. } => key.split(['.', '[']).next(),
                _ => None,
            })
            .collect();
        self.tree.iter().flat_map(Node::members).any(|Member { key, value, .. }| {
            let is_empty =
                value.kind == Kind::Null || value.is_object() && value.members().is_empty();
            !(is_empty || faulty.contains(key.as_str()) || key == "hooks" && hooks_are_lost)
        })
    }

    /// What is lost when the file cannot be read as JSON.
    pub(super) fn loss_if_unreadable(&self) -> Loss {
        match (&self.kind, &self.owner) {
            (SourceKind::Settings, Owner::Managed) => Loss::Everything,
            (SourceKind::Manifest, _) => Loss::Plugin,
            _ => Loss::File,
        }
    }

    /// What is lost to a malformed entry under an event that guards permissions.
    pub(super) fn loss_if_gate_is_broken(&self) -> Loss {
        match self.kind {
            SourceKind::PluginHooks | SourceKind::Marketplace(_) => Loss::Plugin,
            SourceKind::Settings if self.owner == Owner::Managed => Loss::Hooks,
            _ => self.loss_if_unreadable(),
        }
    }

    /// Reads the document as JSON.
    pub(super) fn parse_json(&mut self) {
        let Some(document) = &self.document else { return };
        // A blank file counts as `{}`.
        let is_blank = document.text.trim().is_empty();
        let mut faults = Vec::from_iter(self.saving_fault(document).map(|kind| (kind, 0..0)));
        if let Some(fault) = json::strict_fault(&document.text).filter(|_| !is_blank) {
            faults.push((FaultKind::Syntax(fault.message), fault.span));
        }
        match json::parse(&document.text) {
            Ok(Some(tree)) if !tree.is_object() => faults.push((FaultKind::NotAnObject, tree.span)),
            Ok(tree) => self.tree = tree,
            // Strict JSON that is past hookman's own limits, such as on nesting.
            Err(fault) if faults.is_empty() => {
                faults.push((FaultKind::Unreadable(fault.message), fault.span));
            }
            Err(_) => {}
        }
        let loses = self.loss_if_unreadable();
        self.faults.extend(faults.into_iter().map(|(kind, span)| Fault { kind, span, loses }));
    }

    fn saving_fault(&self, document: &Document) -> Option<FaultKind> {
        match self.kind {
            SourceKind::Settings if document.size > MAX_SETTINGS_BYTES => Some(FaultKind::TooLarge),
            SourceKind::Settings if document.encoding == UTF_16BE => {
                Some(FaultKind::Encoding("as big-endian UTF-16"))
            }
            SourceKind::PluginHooks if document.has_bom => {
                Some(FaultKind::Encoding("with a byte order mark"))
            }
            _ => None,
        }
    }
}
