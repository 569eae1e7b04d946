//! Finding and reading the files that hooks are written in.

mod frontmatter;
mod manifest;
mod marketplace;
mod plugins;
mod settings;
mod trust;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use super::{Fault, FaultKind, Owner, Plugin, Source, SourceKind};
use crate::document::Document;
use crate::git::Repository;
use crate::host::Host;
use crate::paths::resolve_links;

/// Where administrators put managed settings.
pub const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

/// Where to look, beyond what the host says.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// The file given to Claude Code as `--settings`.
    pub settings: Option<PathBuf>,
    /// Stands in for the system's folder of managed settings.
    pub managed_dir: Option<PathBuf>,
    /// Contents to read in place of the disk's; `None` for no file. A path may be the source's own,
    /// or that with its links resolved.
    pub replaced: HashMap<PathBuf, Option<Vec<u8>>>,
}

pub(super) struct Finder<'a> {
    host: &'a Host,
    inputs: &'a Inputs,
    repository: Option<Repository>,
    trust: OnceLock<trust::Trust>,
    /// The plugins that load, whose skills count too.
    active_plugins: Vec<Arc<Plugin>>,
}

impl<'a> Finder<'a> {
    pub fn new(host: &'a Host, inputs: &'a Inputs) -> Self {
        let repository = Repository::discover(&host.start);
        Self { host, inputs, repository, trust: OnceLock::new(), active_plugins: Vec::new() }
    }

    pub fn trust(&self) -> &trust::Trust {
        self.trust.get_or_init(|| trust::Trust::read(self.host, self.repository.as_ref()))
    }

    fn document(&self, path: &Path) -> io::Result<Option<Document>> {
        let replaced = &self.inputs.replaced;
        let resolved = || replaced.get(&resolve_links(path).ok()?);
        match replaced.get(path).or_else(|| (!replaced.is_empty()).then(resolved)?) {
            Some(bytes) => Ok(bytes.as_ref().map(|bytes| Document::decode(path, bytes))),
            None => Document::read(path),
        }
    }

    fn json_source(&self, kind: SourceKind, owner: Owner, path: PathBuf) -> Source {
        let mut source = Source::new(kind, owner, path);
        match self.document(&source.path) {
            Ok(document) => source.document = document.map(Arc::new),
            Err(error) => {
                let kind = match error.kind() {
                    io::ErrorKind::FileTooLarge if source.kind == SourceKind::Settings => {
                        FaultKind::TooLarge
                    }
                    _ => FaultKind::Unreadable(error.to_string()),
                };
                source.faults.push(Fault::new(kind, &(0..0), source.loss_if_unreadable()));
            }
        }
        source.parse_json();
        source
    }

    fn managed_dir(&self) -> PathBuf {
        self.inputs.managed_dir.clone().unwrap_or_else(|| MANAGED_FOLDER.into())
    }
}

/// Where Claude Code keeps its plugins and its records of them.
pub(super) fn plugins_folder(host: &Host) -> PathBuf {
    let moved = host.var("CLAUDE_CODE_PLUGIN_CACHE_DIR");
    moved.map_or_else(|| host.config_dir.join("plugins"), |folder| host.start.join(folder))
}

/// What a folder holds, by name, less hidden files.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort_unstable();
    paths
}

/// One of Claude Code's own records. One that cannot be read counts as absent.
fn record<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_str(&Document::read(path).ok()??.text).ok()
}
