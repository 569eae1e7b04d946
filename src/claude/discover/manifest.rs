//! A plugin's own files: its manifest, and those that hold its hooks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Finder;
use crate::claude::{Fault, FaultKind, Loss, Owner, Plugin, Source, SourceKind};
use crate::json::Node;

impl Finder<'_> {
    /// Those that exist of the manifest, `hooks/hooks.json` and the files that the manifest names.
    pub(super) fn plugin_files(&self, plugin: &Arc<Plugin>) -> Vec<Source> {
        let read = |kind, path| self.json_source(kind, Owner::Plugin(plugin.clone()), path);
        let mut manifest = read(SourceKind::Manifest, manifest_path(&plugin.root));
        manifest.faults.extend(manifest.tree.iter().flat_map(manifest_faults));
        let named =
            manifest.tree.iter().flat_map(|tree| listed(tree, "hooks")).filter_map(Node::as_str);
        let mut seen = HashSet::new();
        let hook_files: Vec<_> = (std::iter::once("hooks/hooks.json").chain(named))
            .filter(|name| !name.contains(".."))
            .map(|name| plugin.root.join(name).components().collect::<PathBuf>())
            .filter(|path| seen.insert(path.clone()))
            .map(|path| with_checked_description(read(SourceKind::PluginHooks, path)))
            .collect();
        hook_files.into_iter().chain([manifest]).filter(Source::exists).collect()
    }
}

pub(super) fn manifest_path(root: &Path) -> PathBuf {
    root.join(".claude-plugin").join("plugin.json")
}

/// The value of a manifest's key, or its items if it is a list.
fn listed<'a>(manifest: &'a Node, key: &str) -> &'a [Node] {
    match manifest.get(key) {
        Some(list) if list.is_array() => list.items(),
        value => value.map_or(&[], std::slice::from_ref),
    }
}

fn wrong(key: &str, expected: &str, at: &Node, missing: bool, loses: Loss) -> Fault {
    let kind = FaultKind::Setting { key: key.into(), expected: expected.into(), missing };
    Fault::new(kind, &at.span, loses)
}

/// The mistakes in a manifest that keep its plugin from loading.
fn manifest_faults(manifest: &Node) -> Vec<Fault> {
    let mut faults = Vec::new();
    let name = manifest.get("name");
    if name.and_then(Node::as_str).is_none_or(|name| name.is_empty() || name.contains(' ')) {
        let at = name.unwrap_or(manifest);
        faults.push(wrong("name", "a name without spaces", at, name.is_none(), Loss::Plugin));
    }
    if let Some(version) = manifest.get("version").filter(|it| it.as_str().is_none()) {
        faults.push(wrong("version", "a string", version, false, Loss::Plugin));
    }
    for key in ["hooks", "commands", "agents", "skills"] {
        let is_valid = |it: &&Node| {
            it.is_object() || it.as_str().is_some_and(|path| path == "." || path.starts_with("./"))
        };
        let invalid = listed(manifest, key).iter().filter(|path| !is_valid(path));
        let expected = "a path that starts with `./`";
        faults.extend(invalid.map(|path| wrong(key, expected, path, false, Loss::Plugin)));
    }
    faults
}

fn with_checked_description(mut file: Source) -> Source {
    let description = file.tree.as_ref().and_then(|tree| tree.get("description"));
    let invalid = description.filter(|text| text.as_str().is_none());
    file.faults.extend(invalid.map(|at| wrong("description", "a string", at, false, Loss::File)));
    file
}

/// The ids of the plugins that must be enabled for the one with these files to load.
pub(super) fn dependencies<'a>(
    files: &'a [Source],
    shop: &'a str,
) -> impl Iterator<Item = String> + 'a {
    let manifests = files.iter().filter(|file| file.kind == SourceKind::Manifest);
    let named = manifests.flat_map(|file| &file.tree).flat_map(|tree| listed(tree, "dependencies"));
    named.filter_map(move |dependency| {
        let name = dependency.get("name").unwrap_or(dependency).as_str()?;
        let shop = dependency.get("marketplace").and_then(Node::as_str).unwrap_or(shop);
        Some(if name.contains('@') { name.to_owned() } else { format!("{name}@{shop}") })
    })
}
