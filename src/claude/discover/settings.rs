//! The settings files, and those that look like settings but are not read.

use std::path::{Path, PathBuf};

use super::{Finder, entries};
use crate::claude::{Loss, Owner, Reason, Source, SourceKind, keys};
use crate::json::{Kind, Node};
use crate::scope::Scope;
use crate::{paths, platform};

/// Where in a `.claude` folder people put hooks in vain.
const STRAY_NAMES: [&str; 6] = [
    "hooks.json",
    "hooks/hooks.json",
    "hooks/settings.json",
    "setting.json",
    "settings.jsonc",
    "config.json",
];

impl Finder<'_> {
    /// By rising precedence.
    pub fn settings(&self) -> Vec<Source> {
        let own = self
            .scopes()
            .into_iter()
            .map(|(scope, project)| (Owner::Scope(scope), scope.settings_file(self.host, project)));
        let flag = self.inputs.settings.iter().map(|path| (Owner::Flag, path.clone()));
        let folder = self.managed_dir();
        let drop_ins = entries(&folder.join("managed-settings.d")).into_iter();
        let drop_ins = drop_ins.filter(|path| path.extension() == Some("json".as_ref()));
        let managed = std::iter::once(folder.join("managed-settings.json")).chain(drop_ins);
        let files = own.chain(flag).chain(managed.map(|path| (Owner::Managed, path)));
        files.map(|(owner, path)| self.settings_source(owner, path)).collect()
    }

    /// The files that exist and may hold hooks, but do not count from here.
    pub fn unread(&self) -> Vec<Source> {
        let (host, scopes) = (self.host, self.scopes());
        let mut sources = Vec::new();
        let mut add = |mut source: Source, reason| {
            source.unread = Some(reason);
            sources.extend(source.exists().then_some(source));
        };
        for &(scope, project) in &scopes {
            let path = scope.disabled_file(host, project);
            add(
                self.json_source(SourceKind::Disabled, Owner::Scope(scope), path),
                Reason::Disabled,
            );
        }
        let root = self.repository.as_ref().map(|repository| &*repository.root);
        if let Some(root) = root.filter(|root| *root != host.start && !self.holds_user_file(root)) {
            for scope in [Scope::Project, Scope::Local] {
                if !scopes.contains(&(scope, root)) {
                    let path = scope.settings_file(host, root);
                    let source = self.settings_source(Owner::Scope(scope), path);
                    add(source, Reason::StartsElsewhere(root.to_owned()));
                }
            }
        }
        for (scope, path, reason) in self.strays() {
            let source = self.json_source(SourceKind::Stray, Owner::Scope(scope), path);
            // Such a file may belong to some other tool, in a format of its own.
            if source.tree.is_some() {
                add(Source { faults: Vec::new(), ..source }, reason);
            }
        }
        sources
    }

    fn strays(&self) -> Vec<(Scope, PathBuf, Reason)> {
        let host = self.host;
        let mut strays = Vec::new();
        for (scope, project) in self.scopes().into_iter().filter(|it| it.0 != Scope::Local) {
            let folder = scope.folder(host, project);
            strays.extend(STRAY_NAMES.map(|name| (scope, folder.join(name), Reason::NeverRead)));
        }
        let state = self.trust().file_with_hooks.clone();
        strays.extend(state.map(|file| (Scope::User, file, Reason::NeverRead)));
        if !paths::is_same(&host.start, &host.home) {
            let file = Scope::Local.settings_file(host, &host.home);
            strays.push((Scope::User, file, Reason::StartsElsewhere(host.home.clone())));
            strays.push((Scope::Project, host.start.join(".claude.json"), Reason::NeverRead));
        }
        strays
    }

    /// The scopes that are read, each with the folder it belongs to.
    fn scopes(&self) -> Vec<(Scope, &Path)> {
        let start = &*self.host.start;
        let mut scopes = vec![(Scope::User, start)];
        if !self.holds_user_file(start) {
            scopes.push((Scope::Project, start));
        }
        scopes.push((Scope::Local, start));
        scopes.extend(self.shared_local_root().map(|root| (Scope::Local, root)));
        scopes
    }

    /// Whether a folder's project settings are really the user's, as in the home folder.
    pub(super) fn holds_user_file(&self, folder: &Path) -> bool {
        paths::is_same(&folder.join(".claude"), &self.host.config_dir)
    }

    /// The main checkout, whose local settings also apply in its subfolders and worktrees.
    fn shared_local_root(&self) -> Option<&Path> {
        let root = self.repository.as_ref()?.main_root();
        let is_shared = !cfg!(windows)
            && root != self.host.start
            && !paths::is_same(root, &self.host.home)
            && root.metadata().is_ok_and(|metadata| platform::is_owned_by_us(&metadata));
        is_shared.then_some(root)
    }

    fn settings_source(&self, owner: Owner, path: PathBuf) -> Source {
        let loses = if owner == Owner::Managed { Loss::Key } else { Loss::File };
        let mut source = self.json_source(SourceKind::Settings, owner, path);
        source.faults.extend(source.tree.iter().flat_map(|tree| keys::faults(tree, loses)));
        // Claude Code will not start without a sandbox that it was asked for on the command line.
        let sandbox = source.tree.as_ref().and_then(|tree| tree.get("sandbox"));
        let is_malformed = |it: &&Node| !it.is_object() && it.kind != Kind::Null;
        if let Some(sandbox) = sandbox.filter(is_malformed).filter(|_| source.owner == Owner::Flag)
        {
            let faults = source.faults.iter_mut().filter(|fault| fault.span == sandbox.span);
            faults.for_each(|fault| fault.loses = Loss::Everything);
        }
        source
    }
}
