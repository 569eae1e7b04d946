//! Claude Code's records of marketplaces and of what was installed from them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::record;

/// `installed_plugins.json`: each plugin's installs, by id.
#[derive(Default, Deserialize)]
pub(super) struct Installed {
    pub plugins: BTreeMap<String, Vec<Install>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Install {
    pub install_path: PathBuf,
    /// Set for the project and local scopes.
    pub project_path: Option<PathBuf>,
}

/// An entry of `known_marketplaces.json`, or of the `extraKnownMarketplaces` setting.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Location {
    source: Value,
    install_location: Option<PathBuf>,
}

pub(super) struct Marketplace {
    pub file: PathBuf,
    /// Set when its plugins run from where they are, not from a copy.
    folder: Option<PathBuf>,
    /// By name, each with its index in the file.
    entries: HashMap<String, (usize, Entry)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    name: String,
    source: Value,
    pub hooks: Value,
    pub strict: Option<bool>,
}

#[derive(Deserialize)]
struct Catalog {
    plugins: Vec<Entry>,
}

impl Marketplace {
    /// `base` is what a relative path in `location` starts from.
    pub fn read(location: &Location, base: &Path) -> Option<Self> {
        let declared = location.source["path"].as_str().map(|path| base.join(path));
        let is_local = matches!(location.source["source"].as_str(), Some("directory" | "file"));
        let place = location.install_location.clone().or(declared.filter(|_| is_local))?;
        let file = if place.is_dir() {
            place.join(".claude-plugin").join("marketplace.json")
        } else {
            place
        };
        let catalog: Catalog = record(&file)?;
        let entries = catalog.plugins.into_iter().enumerate();
        Some(Self {
            entries: entries.map(|(index, entry)| (entry.name.clone(), (index, entry))).collect(),
            folder: file.ancestors().nth(2).filter(|_| is_local).map(Path::to_owned),
            file,
        })
    }

    pub fn entry(&self, name: &str) -> Option<&(usize, Entry)> {
        self.entries.get(name)
    }

    /// Where a plugin of a directory marketplace runs from, installed or not.
    pub fn source_folder(&self, entry: &Entry) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?.join(entry.source.as_str()?);
        Some(folder.components().collect())
    }
}
