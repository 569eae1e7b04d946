//! Which project a hook is running in.

use std::path::{Path, PathBuf};

use crate::git::Repository;
use crate::host::Host;
use crate::redact;
use crate::scope::Scope;

#[derive(Debug)]
pub struct Project {
    /// Where Claude Code was started.
    pub start: PathBuf,
    /// The project's folder in the checkout where Claude is working now.
    pub root: PathBuf,
    /// The same folder in the main checkout, which outlives any worktree.
    pub main: PathBuf,
    /// The checkout where Claude is working now.
    pub repository: Option<Repository>,
}

impl Project {
    /// Starts no process. `cwd` is the payload's.
    pub fn locate(host: &Host, scope: Scope, cwd: Option<&Path>) -> Self {
        let cwd = cwd.unwrap_or(&host.start);
        Self::started_in(host, scope, host.var("CLAUDE_PROJECT_DIR").map_or(cwd, Path::new), cwd)
    }

    pub fn started_in(host: &Host, scope: Scope, start: &Path, cwd: &Path) -> Self {
        let start = dunce::canonicalize(start).unwrap_or_else(|_| start.to_owned());
        let Some(started_in) = host.repository_of(&start) else {
            return Self { root: start.clone(), main: start.clone(), start, repository: None };
        };
        // Local and user hooks also load in a subfolder that is no project of its own.
        let is_own_project = match scope {
            Scope::Local => {
                scope.scripts_folder(host, &start).exists()
                    || Scope::Project.options_file(host, &start).exists()
            }
            Scope::User | Scope::Project => start.join(".claude").exists(),
        };
        let package = start.strip_prefix(&started_in.root).ok().filter(|_| is_own_project);
        let within = |top: &Path| top.iter().chain(package.into_iter().flatten()).collect();
        let repository = Repository::discover(cwd)
            .filter(|here| here.common_dir == started_in.common_dir)
            .unwrap_or(started_in);
        let (root, main) = (within(&repository.root), within(repository.main_root()));
        Self { start, root, main, repository: Some(repository) }
    }

    /// A file's path inside the project, in this checkout or the main one.
    pub fn relative<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        file.strip_prefix(&self.root).or_else(|_| file.strip_prefix(&self.main)).ok()
    }

    /// `file` by its real path, if it reaches the project through a link.
    pub fn behind_links(&self, file: &Path) -> PathBuf {
        let real = self.relative(file).is_none().then(|| crate::paths::follow_links(file));
        real.filter(|real| self.relative(real).is_some()).unwrap_or_else(|| file.to_owned())
    }

    /// A path as the user knows it, masked and safe to print.
    pub fn display(&self, file: &Path) -> String {
        let name = self.relative(file).unwrap_or(file).to_string_lossy();
        redact::shown(&name)
    }

    /// `folder` and those above it whose config can apply to it: up to the top of its own
    /// checkout, or of the project where there is no git.
    pub fn packages_around<'a>(
        &self,
        folder: &'a Path,
    ) -> impl Iterator<Item = &'a Path> + use<'a> {
        let is_top = |above: &Path| {
            above.join(".git").exists() || (self.repository.is_none() && above == self.root)
        };
        folder.ancestors().take(folder.ancestors().position(is_top).map_or(0, |top| top + 1))
    }
}
