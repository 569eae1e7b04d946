//! Claude Code's records of marketplaces and of what was installed from them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::record;
use crate::claude::{Owner, Source};
use crate::json::Node;

/// `installed_plugins.json`: each plugin's installs, by id.
#[derive(Default, Deserialize)]
pub(super) struct Installed {
    plugins: HashMap<String, Installs>,
}

/// The first version of the file had one install for each plugin.
#[derive(Deserialize)]
#[serde(untagged)]
enum Installs {
    Many(Vec<Install>),
    One(Install),
}

impl Installed {
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.plugins.keys().map(String::as_str)
    }

    pub fn of(&self, id: &str) -> &[Install] {
        match self.plugins.get(id) {
            Some(Installs::Many(installs)) => installs,
            Some(Installs::One(install)) => std::slice::from_ref(install),
            None => &[],
        }
    }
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
    /// Where it came from, as managed settings would name it.
    pub origin: Value,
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
            origin: location.source.clone(),
        })
    }

    pub fn listing(&self, name: &str) -> Option<Listing<'_>> {
        let (index, entry) = self.entries.get(name)?;
        Some(Listing { marketplace: self, index: *index, entry })
    }
}

/// A plugin's entry in its marketplace.
pub(super) struct Listing<'a> {
    pub marketplace: &'a Marketplace,
    pub index: usize,
    pub entry: &'a Entry,
}

impl Listing<'_> {
    /// Where a plugin of a directory marketplace runs from, installed or not.
    pub fn source_folder(&self) -> Option<PathBuf> {
        let folder = self.marketplace.folder.as_ref()?.join(self.entry.source.as_str()?);
        Some(folder.components().collect())
    }
}

/// Whether managed settings certainly forbid plugins from `origin`. An entry that names origins by
/// a pattern is given the benefit of the doubt.
pub(super) fn is_barred(origin: &Value, settings: &[Source]) -> bool {
    let list = |keys: &[&str]| {
        let managed = settings.iter().rev().filter(|source| source.owner == Owner::Managed);
        let mut lists =
            managed.flat_map(|source| keys.iter().filter_map(|key| source.setting(key)));
        lists
            .find(|list| list.is_array())
            .map(|list| list.items().iter().map(Node::to_value).collect::<Vec<_>>())
    };
    let names_origin = |entry: &Value| {
        entry
            .as_object()
            .is_some_and(|fields| fields.iter().all(|(key, value)| origin[key] == *value))
    };
    let is_pattern =
        |entry: &Value| entry.to_string().contains("Pattern") || entry.to_string().contains('*');
    let allowed = list(&["strictKnownMarketplaces", "allowedMarketplaces"]);
    list(&["blockedMarketplaces"]).is_some_and(|blocked| blocked.iter().any(names_origin))
        || allowed
            .is_some_and(|allowed| !allowed.iter().any(|it| names_origin(it) || is_pattern(it)))
}
