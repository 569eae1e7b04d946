//! What `~/.claude.json` says about the start folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::git::Repository;
use crate::host::Host;

pub struct Trust {
    /// The trust dialog was accepted for this project, or outside git for a folder above.
    pub covers_start: bool,
    /// The file, if someone has put hooks in it.
    pub(super) file_with_hooks: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    projects: HashMap<PathBuf, Project>,
    hooks: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    has_trust_dialog_accepted: bool,
}

impl Trust {
    pub(super) fn read(host: &Host, repository: Option<&Repository>) -> Self {
        let is_moved = host.var("CLAUDE_CONFIG_DIR").is_some();
        let file = if is_moved { &host.config_dir } else { &host.home }.join(".claude.json");
        let state: State = super::record(&file).unwrap_or_default();
        let is_trusted = |folder: &Path| {
            state.projects.get(folder).is_some_and(|project| project.has_trust_dialog_accepted)
        };
        // Trust in a folder does not reach into a repository below it.
        let is_within = |folder: &&Path| repository.is_none_or(|it| folder.starts_with(&it.root));
        let covers_start = host.start.ancestors().take_while(is_within).any(is_trusted)
            || repository.is_some_and(|repository| is_trusted(repository.main_root()));
        Self { covers_start, file_with_hooks: state.hooks.map(|_| file) }
    }
}
