//! Plugins: which are enabled, where each runs from, and the files that hold its hooks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::marketplace::{Install, Installed, Location, Marketplace};
use super::{Finder, entries, is_same_folder, record};
use crate::claude::{Fault, FaultKind, Loss, Owner, Plugin, Reason, Source, SourceKind};
use crate::git::Repository;
use crate::json::Node;
use crate::scope::Scope;

const NOT_ENABLED: Reason = Reason::PluginUnused("is not enabled");

/// The merged `enabledPlugins`: whether each is on, and whether managed settings say so.
type Choices<'a> = HashMap<&'a str, (bool, bool)>;

impl Finder<'_> {
    pub fn plugins(&mut self, settings: &[Source]) -> Vec<Source> {
        let mut choices = Choices::new();
        for source in settings {
            for member in source.setting("enabledPlugins").map_or(&[][..], Node::members) {
                let is_on = member.value.as_bool() == Some(true);
                choices.insert(&member.key, (is_on, source.owner == Owner::Managed));
            }
        }
        let mut sources = self.marketplace_plugins(settings, &choices);
        sources.extend(self.skills_folder_plugins(&choices));
        sources
    }

    fn marketplace_plugins(&mut self, settings: &[Source], choices: &Choices) -> Vec<Source> {
        let folder = self.host.config_dir.join("plugins");
        let installed: Installed =
            record(&folder.join("installed_plugins.json")).unwrap_or_default();
        let ids = installed.plugins.keys().map(String::as_str).chain(choices.keys().copied());
        let locations = self.marketplace_locations(&folder, settings);
        let mut marketplaces = HashMap::new();
        let mut sources = Vec::new();
        for id in ids.collect::<BTreeSet<_>>() {
            let Some((name, shop)) = id.rsplit_once('@') else { continue };
            let read = || Marketplace::read(locations.get(shop)?, &self.host.start);
            let marketplace = marketplaces.entry(shop).or_insert_with(read).as_ref();
            let installs = installed.plugins.get(id).map_or(&[][..], Vec::as_slice);
            let listing = marketplace.and_then(|shop| Some((shop, shop.entry(name)?)));
            let here =
                listing.and_then(|(shop, (_, entry))| shop.source_folder(entry)).or_else(|| {
                    installs.iter().find(|it| self.applies(it)).map(|it| it.install_path.clone())
                });
            let (is_on, is_managed) = choices.get(id).copied().unwrap_or_default();
            let mut unread = match (is_on, listing, &here) {
                (_, _, None) => Some(Reason::PluginUnused("is installed for another project")),
                (false, ..) => Some(NOT_ENABLED),
                (_, None, _) => Some(Reason::PluginUnused("is not in any known marketplace")),
                _ => None,
            };
            let Some(root) = here.or(installs.first().map(|it| it.install_path.clone())) else {
                continue;
            };
            let plugin =
                Arc::new(Plugin { id: id.to_owned(), root, is_forced: is_on && is_managed });
            let mut files = self.plugin_files(&plugin);
            if let Some((shop, (index, entry))) = listing.filter(|it| it.1.1.hooks.is_object()) {
                let has_manifest = files.iter().any(|file| file.kind == SourceKind::Manifest);
                if has_manifest && entry.strict == Some(false) {
                    let conflict = "has both a manifest and `\"strict\": false` in its marketplace";
                    unread = unread.or(Some(Reason::PluginUnused(conflict)));
                }
                let replaced = Reason::PluginUnused("takes its hooks from its marketplace entry");
                for file in files.iter_mut().filter(|_| !has_manifest) {
                    file.unread = Some(replaced.clone());
                }
                let owner = Owner::Plugin(plugin.clone());
                files.push(self.json_source(
                    SourceKind::Marketplace(*index),
                    owner,
                    shop.file.clone(),
                ));
            }
            sources.extend(self.settle(plugin, files, unread));
        }
        sources
    }

    fn marketplace_locations(
        &self,
        folder: &Path,
        settings: &[Source],
    ) -> HashMap<String, Location> {
        let counts = |it: &&Source| self.trust().covers_start || it.scope() != Some(Scope::Project);
        let declared =
            settings.iter().filter(counts).filter_map(|it| it.setting("extraKnownMarketplaces"));
        let declared = declared.flat_map(Node::members).filter_map(|member| {
            Some((member.key.clone(), serde_json::from_value(member.value.to_value()).ok()?))
        });
        let known: Option<HashMap<_, _>> = record(&folder.join("known_marketplaces.json"));
        declared.chain(known.into_iter().flatten()).collect()
    }

    /// An install for one project counts anywhere in that repository.
    fn applies(&self, install: &Install) -> bool {
        install.project_path.as_deref().is_none_or(|project| {
            let repositories = Repository::discover(project).zip(self.repository.as_ref());
            is_same_folder(project, &self.host.start)
                || repositories.is_some_and(|(theirs, ours)| theirs.main_root() == ours.main_root())
        })
    }

    fn skills_folder_plugins(&mut self, choices: &Choices) -> Vec<Source> {
        let (mut sources, mut ids) = (Vec::new(), HashSet::new());
        for scope in [Scope::User, Scope::Project] {
            if scope == Scope::Project && self.holds_user_file(&self.host.start) {
                continue;
            }
            for root in entries(&scope.folder(self.host, &self.host.start).join("skills")) {
                let Some(manifest) = record::<serde_json::Value>(&manifest_path(&root)) else {
                    continue;
                };
                let id = format!("{}@skills-dir", manifest["name"].as_str().unwrap_or_default());
                let by_default = manifest["defaultEnabled"] != false;
                let unread = if !choices.get(id.as_str()).map_or(by_default, |choice| choice.0) {
                    Some(NOT_ENABLED)
                } else if !ids.insert(id.clone()) {
                    Some(Reason::PluginUnused("is hidden by another of the same name"))
                } else {
                    (scope == Scope::Project && !self.trust().covers_start)
                        .then_some(Reason::Untrusted)
                };
                let plugin = Arc::new(Plugin { id, root, is_forced: false });
                let files = self.plugin_files(&plugin);
                sources.extend(self.settle(plugin, files, unread));
            }
        }
        sources
    }

    /// Records whether a plugin loads, and drops its manifest if that has no bearing on hooks.
    fn settle(
        &mut self,
        plugin: Arc<Plugin>,
        mut files: Vec<Source>,
        unread: Option<Reason>,
    ) -> Vec<Source> {
        let has_hooks = |file: &Source| {
            file.kind != SourceKind::Manifest
                || file.tree.as_ref().is_some_and(|it| it.get("hooks").is_some())
        };
        let any_has_hooks = files.iter().any(has_hooks);
        files.retain(|file| has_hooks(file) || any_has_hooks && !file.faults.is_empty());
        for file in &mut files {
            file.unread = unread.clone().or(file.unread.take());
        }
        self.active_plugins.extend(unread.is_none().then_some(plugin));
        files
    }

    /// Those that exist of the manifest, `hooks/hooks.json` and the files that the manifest names.
    fn plugin_files(&self, plugin: &Arc<Plugin>) -> Vec<Source> {
        let read = |kind, path| self.json_source(kind, Owner::Plugin(plugin.clone()), path);
        let mut manifest = read(SourceKind::Manifest, manifest_path(&plugin.root));
        manifest.faults.extend(manifest.tree.iter().flat_map(manifest_faults));
        let named =
            manifest.tree.iter().flat_map(|tree| paths(tree, "hooks")).filter_map(Node::as_str);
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

fn manifest_path(root: &Path) -> PathBuf {
    root.join(".claude-plugin").join("plugin.json")
}

/// The value of a manifest's key, or its items if it is a list.
fn paths<'a>(manifest: &'a Node, key: &str) -> &'a [Node] {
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
        let invalid = paths(manifest, key).iter().filter(|path| !is_valid(path));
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
