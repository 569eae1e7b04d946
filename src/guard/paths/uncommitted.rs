//! Whether a folder holds work that git could not give back. The one place where the guard starts
//! a process.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use crate::git::Repository;
use crate::guard::judge::Judge;
use crate::guard::{Decision, Rule};
use crate::{git, process};

/// Well inside the hook's own timeout.
const GIT_TIMEOUT: Duration = Duration::from_secs(3);
/// Past this many repositories, the rest are taken to hold work.
const MAX_REPOSITORIES: usize = 2;

/// A recursive delete inside the project. `**` in its path is a search at any depth.
pub struct Deletion {
    pub path: PathBuf,
    pub command: Rc<str>,
}

impl Judge<'_> {
    pub fn find_uncommitted_work(&mut self) {
        if self.policy.decision(Rule::DeleteUncommitted) == Decision::Off {
            return;
        }
        let mut pending = std::mem::take(&mut self.deletions);
        pending.retain(|each| {
            is_search(&each.path) || has_entries(&each.path) || is_nested_history(&each.path)
        });
        for asked in 0.. {
            let Some(first) = pending.first() else { return };
            self.command = first.command.clone();
            let first = first.path.clone();
            let repository = Repository::discover(&first).filter(|_| !is_nested_history(&first));
            let Some(repository) =
                repository.filter(|found| found.root != first && asked < MAX_REPOSITORIES)
            else {
                return self.flag_path(Rule::DeleteUncommitted, &first);
            };
            let is_here = |each: &Deletion| {
                Repository::discover(&each.path).as_ref() == Some(&repository)
                    && each.path != repository.root
            };
            let here: Vec<_> = pending.extract_if(.., |each| is_here(each)).collect();
            match first_change(&repository, &here) {
                Ok(None) => {}
                Ok(Some(changed)) => {
                    let owner = here.iter().find(|each| changed.starts_with(&each.path));
                    self.command = owner.unwrap_or(&here[0]).command.clone();
                    return self.flag_path(Rule::DeleteUncommitted, &changed);
                }
                Err(cause) => return self.flag_with(Rule::DeleteUncommitted, cause.to_owned()),
            }
        }
    }
}

fn is_search(path: &Path) -> bool {
    path.iter().any(|name| name == "**")
}

fn has_entries(path: &Path) -> bool {
    !path.is_symlink() && path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether `path` is the `.git` of a folder that is already there, rather than one just cloned.
fn is_nested_history(path: &Path) -> bool {
    path.ends_with(".git")
        && path.parent().is_some_and(|folder| folder.exists() || is_search(folder))
}

/// The first file under `deletions` that is changed or untracked.
fn first_change(
    repository: &Repository,
    deletions: &[Deletion],
) -> Result<Option<PathBuf>, &'static str> {
    let mut git = repository.command();
    git.args(git::STATUS).args(["--untracked-files=all", "--"]);
    for inside in deletions.iter().filter_map(|each| each.path.strip_prefix(&repository.root).ok())
    {
        let text = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if is_search(inside) {
            git.args([format!(":(glob){text}"), format!(":(glob){text}/**")]);
        } else {
            git.arg(format!(":(literal){text}"));
        }
    }
    let done = process::run(&mut git, b"", GIT_TIMEOUT).ok().filter(process::Finished::succeeded);
    let output = done.ok_or("git could not say whether there is any")?.stdout;
    // What is already deleted is no loss.
    let changes = git::changes(&output).filter(|(letters, _)| !matches!(letters, b" D" | b"D "));
    let mut paths = changes.map(|(_, name)| repository.absolute(name));
    Ok(paths.find(|path| !is_litter(path.strip_prefix(&repository.root).unwrap_or(path))))
}

/// Caches and build output are no work, even where nobody told git to ignore them.
fn is_litter(path: &Path) -> bool {
    super::names::is_generated(&super::places::lowered(path))
}
