//! Where hooks are installed: a scope of one project.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::catalog::Template;
use crate::git::Repository;
use crate::host::Host;
use crate::paths;
use crate::scope::Scope;

#[derive(Debug, Clone)]
pub struct Target<'a> {
    pub host: &'a Host,
    pub scope: Scope,
    pub project: PathBuf,
}

impl<'a> Target<'a> {
    /// Where an install into `scope` goes from the start folder.
    pub fn new(host: &'a Host, scope: Scope) -> Self {
        let start = &host.start;
        let is_own_project = host.start_was_named || start.join(".claude").is_dir();
        let repository = host.repository_of(start);
        let project = match &repository {
            Some(repository) if !is_own_project || *start == repository.root => match scope {
                // Every worktree loads the main checkout's local settings, and they outlive it.
                Scope::Local => repository.main_root(),
                Scope::User | Scope::Project => &repository.root,
            },
            _ => start,
        };
        Self { host, scope, project: project.to_owned() }
    }

    /// The target of one scope or, with none named, of each that has files of its own.
    pub fn chosen(host: &'a Host, named: Option<Scope>) -> Vec<Self> {
        let scopes =
            Scope::ALL.into_iter().filter(|&scope| named.is_none_or(|named| named == scope));
        let targets = scopes.map(|scope| Self::new(host, scope));
        targets.filter(|target| !target.is_user_in_disguise()).collect()
    }

    /// The target that a settings file, or the file of disabled hooks beside it, belongs to.
    pub fn of_file(host: &'a Host, scope: Scope, file: &Path) -> Self {
        match file.ancestors().nth(2) {
            Some(project) if scope != Scope::User => {
                Self { host, scope, project: project.to_owned() }
            }
            _ => Self::new(host, scope),
        }
    }

    pub fn ensure_usable(&self) -> Result<()> {
        ensure!(
            !self.is_user_in_disguise(),
            "this is your home folder, whose settings apply to every project; \
             use `--scope user`, or go to a project"
        );
        Ok(())
    }

    fn is_user_in_disguise(&self) -> bool {
        self.scope == Scope::Project && paths::is_same(&self.folder(), &self.host.config_dir)
    }

    pub fn repository(&self) -> Option<Repository> {
        Repository::discover(&self.project)
    }

    pub fn folder(&self) -> PathBuf {
        self.scope.folder(self.host, &self.project)
    }

    pub fn settings_file(&self) -> PathBuf {
        self.scope.settings_file(self.host, &self.project)
    }

    pub fn disabled_file(&self) -> PathBuf {
        self.scope.disabled_file(self.host, &self.project)
    }

    pub fn options_file(&self) -> PathBuf {
        self.scope.options_file(self.host, &self.project)
    }

    pub fn scripts_folder(&self) -> PathBuf {
        self.scope.scripts_folder(self.host, &self.project)
    }

    pub fn script_file(&self, template: &Template) -> Result<PathBuf> {
        if !template.is_git_hook() {
            return Ok(self.scripts_folder().join(format!("{}.sh", template.name)));
        }
        let name = template.name;
        let repository = self
            .repository()
            .with_context(|| format!("`{name}` is a git hook, and this is not a git repository"))?;
        let folder = repository.hooks_folder()?;
        let is_inside =
            folder.starts_with(&repository.root) || folder.starts_with(&repository.common_dir);
        match (!is_inside && repository.has_global_hooks_path(), self.scope == Scope::User) {
            (true, false) => bail!(
                "your global `core.hooksPath` would run `{name}` in every repository; if you want that, add `--scope user`"
            ),
            (false, true) => bail!(
                "`{name}` is a git hook, so it belongs to one repository; leave out `--scope user`"
            ),
            _ => Ok(folder.join("pre-commit")),
        }
    }
}
