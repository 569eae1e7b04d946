//! Plugins: which are enabled, and where each runs from.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::manifest::{dependencies, manifest_path};
use super::marketplace::{Install, Installed, Listing, Location, Marketplace, is_barred};
use super::{Finder, entries, record};
use crate::claude::{Owner, Plugin, Reason, Source, SourceKind};
use crate::git::Repository;
use crate::json::Node;
use crate::scope::Scope;
use crate::{parallel, paths};

const NOT_ENABLED: Reason = Reason::PluginUnused("is not enabled");
const ELSEWHERE: Reason = Reason::PluginUnused("is installed for another project");
const UNLISTED: Reason = Reason::PluginUnused("is not in any known marketplace");
const BARRED: Reason = Reason::PluginUnused("comes from a source that managed settings forbid");
const DEPENDENT: Reason = Reason::PluginUnused("depends on a plugin that is not enabled");
const HIDDEN: Reason =
    Reason::PluginUnused("has a name that another plugin, or managed settings, have taken");
const REPLACED: Reason = Reason::PluginUnused("takes its hooks from its marketplace entry");
const CONFLICT: Reason =
    Reason::PluginUnused("has both a manifest and `\"strict\": false` in its marketplace");

/// What the settings say about plugins.
struct Policy<'a> {
    settings: &'a [Source],
    /// The merged `enabledPlugins`: whether each is on, and whether managed settings say so.
    choices: HashMap<&'a str, (bool, bool)>,
    /// The plugin names that are spoken for, which a plugin in a skills folder cannot have.
    taken: HashSet<String>,
}

/// A plugin in a skills folder, which needs no marketplace.
struct SkillsPlugin {
    plugin: Arc<Plugin>,
    files: Vec<Source>,
    name: String,
    is_on_by_default: bool,
}

impl Policy<'_> {
    fn is_on(&self, id: &str) -> Option<bool> {
        self.choices.get(id).map(|&(is_on, _)| is_on)
    }
}

impl Finder<'_> {
    pub fn plugins(&mut self, settings: &[Source]) -> Vec<Source> {
        let mut policy = Policy { settings, choices: HashMap::new(), taken: HashSet::new() };
        for source in settings {
            for member in source.setting("enabledPlugins").map_or(&[][..], Node::members) {
                let is_on = member.value.as_bool() == Some(true);
                let is_managed = source.owner == Owner::Managed;
                policy.choices.insert(&member.key, (is_on, is_managed));
                policy
                    .taken
                    .extend(member.key.split('@').next().filter(|_| is_managed).map(str::to_owned));
            }
        }
        let mut sources = self.marketplace_plugins(&mut policy);
        sources.extend(self.skills_folder_plugins(&mut policy));
        sources
    }

    fn marketplace_plugins(&mut self, policy: &mut Policy) -> Vec<Source> {
        let folder = super::plugins_folder(self.host);
        let installed: Installed =
            record(&folder.join("installed_plugins.json")).unwrap_or_default();
        let ids = installed.ids().chain(policy.choices.keys().copied());
        let locations = self.marketplace_locations(&folder, policy.settings);
        let mut marketplaces = HashMap::new();
        let mut sources = Vec::new();
        for id in ids.collect::<BTreeSet<_>>() {
            let Some((name, shop)) = id.rsplit_once('@') else { continue };
            let read = || Marketplace::read(locations.get(shop)?, &self.host.start);
            let marketplace = marketplaces.entry(shop).or_insert_with(read).as_ref();
            let listing = marketplace.and_then(|marketplace| marketplace.listing(name));
            if listing.is_some() && installed.of(id).iter().any(|install| self.applies(install)) {
                policy.taken.insert(name.to_owned());
            }
            sources.extend(self.marketplace_plugin(id, listing, installed.of(id), policy));
        }
        sources
    }

    fn marketplace_plugin(
        &mut self,
        id: &str,
        listing: Option<Listing>,
        installs: &[Install],
        policy: &Policy,
    ) -> Vec<Source> {
        let installed_here =
            || Some(installs.iter().find(|it| self.applies(it))?.install_path.clone());
        let here = listing.as_ref().and_then(Listing::source_folder).or_else(installed_here);
        let mut unread = match &listing {
            _ if here.is_none() => Some(ELSEWHERE),
            _ if policy.is_on(id) != Some(true) => Some(NOT_ENABLED),
            None => Some(UNLISTED),
            Some(listing) => {
                is_barred(&listing.marketplace.origin, policy.settings).then_some(BARRED)
            }
        };
        let Some(root) = here.or(installs.first().map(|it| it.install_path.clone())) else {
            return Vec::new();
        };
        let is_forced = policy.choices.get(id) == Some(&(true, true));
        let plugin = Arc::new(Plugin { id: id.to_owned(), root, is_forced });
        let mut files = self.plugin_files(&plugin);
        let shop = id.rsplit('@').next().unwrap_or_default();
        if dependencies(&files, shop).any(|needed| policy.is_on(&needed) != Some(true)) {
            unread.get_or_insert(DEPENDENT);
        }
        if let Some(listing) = listing.filter(|listing| listing.entry.hooks.is_object()) {
            if !files.iter().any(|file| file.kind == SourceKind::Manifest) {
                files.iter_mut().for_each(|file| file.unread = Some(REPLACED));
            } else if listing.entry.strict == Some(false) {
                unread.get_or_insert(CONFLICT);
            }
            let (kind, owner) =
                (SourceKind::Marketplace(listing.index), Owner::Plugin(plugin.clone()));
            files.push(self.json_source(kind, owner, listing.marketplace.file.clone()));
        }
        self.settle(plugin, files, unread)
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
            paths::is_same(project, &self.host.start)
                || repositories.is_some_and(|(theirs, ours)| theirs.main_root() == ours.main_root())
        })
    }

    fn skills_folder_plugins(&mut self, policy: &mut Policy) -> Vec<Source> {
        let project = (!self.holds_user_file(&self.host.start)).then_some(Scope::Project);
        let mut sources = Vec::new();
        for scope in [Scope::User].into_iter().chain(project) {
            let skills = entries(&scope.folder(self.host, &self.host.start).join("skills"));
            let found = parallel::map(&skills, |root| self.skills_plugin(root));
            for SkillsPlugin { plugin, files, name, is_on_by_default } in
                found.into_iter().flatten()
            {
                let unread = if !policy.is_on(&plugin.id).unwrap_or(is_on_by_default) {
                    Some(NOT_ENABLED)
                } else if is_barred(&json!({"source": "skills-dir"}), policy.settings) {
                    Some(BARRED)
                } else if !policy.taken.insert(name) {
                    Some(HIDDEN)
                } else {
                    (scope == Scope::Project && !self.trust().covers_start)
                        .then_some(Reason::Untrusted)
                };
                sources.extend(self.settle(plugin, files, unread));
            }
        }
        sources
    }

    fn skills_plugin(&self, root: &Path) -> Option<SkillsPlugin> {
        let manifest = Some(manifest_path(root)).filter(|file| file.exists())?;
        let manifest: Value = record(&manifest).unwrap_or_default();
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        let name = manifest["name"].as_str().unwrap_or(&folder).to_owned();
        let plugin = Arc::new(Plugin {
            id: format!("{name}@skills-dir"),
            root: root.to_owned(),
            is_forced: false,
        });
        let is_on_by_default = manifest["defaultEnabled"] != false;
        Some(SkillsPlugin { files: self.plugin_files(&plugin), plugin, name, is_on_by_default })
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
}
