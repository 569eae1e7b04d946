//! Which project a hook is running in.

use std::path::{Path, PathBuf};

use crate::git::Repository;
use crate::host::Host;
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
        let start = host.var("CLAUDE_PROJECT_DIR").map_or(cwd, Path::new).to_owned();
        // A repository of dotfiles does not make the whole home folder one project.
        let is_project = |found: &Repository| found.root != host.home || start == host.home;
        let Some(started_in) = Repository::discover(&start).filter(is_project) else {
            return Self { root: start.clone(), main: start.clone(), start, repository: None };
        };
        let is_own_project = match scope {
            Scope::Local => scope.scripts_folder(host, &start).exists(),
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
}
