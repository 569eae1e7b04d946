//! What may be deleted.

use std::path::{Path, PathBuf};

use super::{Access, Deletion, Place, names};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::value::{EMPTIABLE, UNKNOWN, filled};
use crate::shell::listed;

/// Globs that leave next to nothing in a folder.
const EVERYTHING: &str = "* ** .* *.* .[!.]* .[^.]* .??* ..?* ?*";

/// One thing that a command deletes.
struct Target {
    path: PathBuf,
    /// It may be a folder, and what is in it goes too.
    is_tree: bool,
}

impl Judge<'_> {
    /// Judges the deletion of what `word` names.
    pub fn delete(&mut self, word: &str, recursive: bool) {
        if word.is_empty() {
            return;
        }
        let has_gap = word.contains(EMPTIABLE) || self.shell.cwd.contains(EMPTIABLE);
        if has_gap && (recursive || word.contains('*')) {
            self.delete_if_empty(word);
        }
        let word = filled(word);
        let (folder, is_emptied) = without_everything(&word);
        let goes_through = is_emptied || folder.ends_with(['/', '.']);
        for path in self.candidates(folder) {
            let target = Target {
                path: self.deleted(&path, goes_through),
                is_tree: recursive || is_emptied || word.contains("**"),
            };
            self.delete_target(target);
        }
    }

    /// Judges moving `word` away, which loses nothing but can break as much.
    pub fn displace(&mut self, word: &str) {
        for path in self.candidates(word) {
            let target = Target { path: self.deleted(&path, false), is_tree: true };
            if let Some(rule @ (Rule::DeleteSystem | Rule::DeleteProject)) =
                self.deletion_rule(&target)
                && target.path.exists()
            {
                self.flag_path(rule, &target.path);
            }
            self.change_entry(&target.path);
        }
    }

    /// Deleting a link leaves what it points to, unless the path `goes_through` it.
    fn deleted(&self, path: &Path, goes_through: bool) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !goes_through => self.resolve(parent).join(name),
            _ => self.resolve(path),
        }
    }

    fn delete_if_empty(&mut self, word: &str) {
        let word = word.replace(EMPTIABLE, "");
        let cwd = self.shell.cwd.replace(EMPTIABLE, "");
        let path = self.places.absolute(&cwd, without_everything(&word).0);
        let target = Target { path: self.resolve(&path), is_tree: true };
        let is_disaster = |rule| rule != Rule::DeleteUncommitted;
        // With no operand left, nothing is deleted.
        if !word.is_empty()
            && self.deletion_rule(&target).is_some_and(is_disaster)
            && !self.is_stopped_anyway(&target)
        {
            let shown = self.places.host.display(&self.places.absolute(&cwd, &word));
            let shown = if shown == "*" { "./*" } else { &shown };
            self.flag_with(Rule::DeleteUnsetVariable, format!("it would be {shown}"));
        }
    }

    /// Whether the variable hardly matters, as in `~/Documents/old-$N`: what is left without it is
    /// an ordinary path outside the project, which the user may well approve.
    fn is_stopped_anyway(&self, target: &Target) -> bool {
        let is_in_home = self.places.names(&target.path).first().is_some_and(|name| name == "~");
        is_in_home && self.places.place(&target.path) == Place::Outside
    }

    fn delete_target(&mut self, target: Target) {
        if !self.spend(0) || self.places.any_covers(&self.policy.exempt_paths, &target.path) {
            return;
        }
        match self.deletion_rule(&target) {
            Some(Rule::DeleteUncommitted) => {
                self.delete_secrets_in(&target.path);
                self.deletions
                    .push(Deletion { path: target.path.clone(), command: self.command.clone() });
            }
            Some(rule) => self.flag_path(rule, &target.path),
            None => {}
        }
        self.change_entry(&target.path);
    }

    /// git says nothing of an ignored `.env`, of which there may be no other copy.
    fn delete_secrets_in(&mut self, folder: &Path) {
        let entries =
            folder.read_dir().into_iter().filter(|_| !folder.is_symlink()).flatten().flatten();
        let is_env = |entry: &std::fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(b".env") && entry.path().is_file()
        };
        entries.filter(is_env).for_each(|entry| self.change_entry(&entry.path()));
    }

    /// Applies the rules on writing to a name that goes away, not to where it may link.
    fn change_entry(&mut self, path: &Path) {
        if self.places.any_lies_in(&self.policy.protected_paths, path) {
            self.flag_path(Rule::ProtectedPath, path);
        }
        if self.places.any_lies_in(&self.policy.read_only_paths, path) {
            self.flag_path(Rule::ReadOnlyPath, path);
        }
        if path.is_symlink() {
            self.apply_rules(path, Access::Write);
        } else {
            self.access_path(path, Access::Write);
        }
    }

    /// `DeleteUncommitted` here means only that git must be asked.
    fn deletion_rule(&self, Target { path, is_tree }: &Target) -> Option<Rule> {
        let names = self.places.names(path);
        let is_unseen = self.shell.elsewhere;
        match self.places.place(path) {
            Place::Temporary => None,
            Place::System if *is_tree && !path.ends_with(UNKNOWN.to_string()) => {
                Some(Rule::DeleteSystem)
            }
            Place::Project if *is_tree => Some(Rule::DeleteProject),
            Place::Inside if names::is_history(&names) && names[0] == ".git" => {
                Some(Rule::DeleteProject)
            }
            Place::Inside if names::is_hook_config(&names) => None,
            Place::Inside => {
                (*is_tree && !names::is_generated(&names)).then_some(Rule::DeleteUncommitted)
            }
            _ if is_unseen && (!is_tree || names::is_generated(&names)) => None,
            _ => (!names::is_cache(&names)).then_some(Rule::DeleteOutside),
        }
    }
}

/// The folder that `word` empties, if it ends in a glob for everything; else `word`.
fn without_everything(word: &str) -> (&str, bool) {
    let mut folder = word;
    loop {
        let trimmed = folder.trim_end_matches('/');
        let name_start = trimmed.rfind('/').map_or(0, |slash| slash + 1);
        if !listed(EVERYTHING, &trimmed[name_start..]) && !trimmed[name_start..].starts_with("!(") {
            return (folder, folder.len() < word.len());
        }
        folder = &trimmed[..name_start];
    }
}
