//! The one policy on paths, for commands and the file tools alike.

mod deletion;
mod names;
mod places;
mod secrets;
mod uncommitted;

use std::path::{Path, PathBuf};

pub use self::places::{Place, Places};
pub use self::secrets::{is_secret_file, is_template};
pub use self::uncommitted::Deletion;
use super::Rule;
use super::commands::expand_braces;
use super::judge::Judge;
use super::value::is_mark;
use crate::paths::{follow_links, without_dots};
use crate::text::fits_any;

/// How many files one glob is followed to.
const MAX_MATCHES: usize = 256;

const DISKS: &str = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/md* \
    /dev/dm-* /dev/mapper/* /dev/disk* /dev/rdisk* /dev/root";
const SYSTEM_FILES: &str = "/etc/passwd /etc/group /etc/shadow /etc/sudoers* /etc/fstab /boot/* \
    /proc/sysrq-trigger";

const SHELL_PROFILES: &str = ".bashrc .bash_profile .profile .zshrc .zprofile .zshenv .gitconfig";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// Read, and sent to another machine.
    Upload,
}

impl Judge<'_> {
    /// Judges a file tool, whose path is no glob.
    pub fn file_tool(&mut self, path: &str, access: Access) {
        self.access_path(&self.absolute(path), access);
    }

    /// Judges a search in `folder`, or in its files named by `glob`.
    pub fn search_tool(&mut self, folder: &str, glob: Option<&str>) {
        self.file_tool(folder, Access::Read);
        let globs = glob.into_iter().flat_map(expand_braces);
        for glob in globs.filter(|glob| !glob.starts_with('!')) {
            for each in glob.split([' ', ',']) {
                self.access_path(&self.absolute(&format!("{folder}/{each}")), Access::Read);
            }
        }
    }

    /// Judges a command's use of the files that `word` names.
    pub fn access(&mut self, word: &str, access: Access) {
        if word.is_empty() || matches!(word, "-" | "/dev/null") {
            return;
        }
        for path in self.candidates(word) {
            self.access_path(&path, access);
        }
    }

    pub fn absolute(&self, word: &str) -> PathBuf {
        self.places.absolute(&self.shell.cwd, word)
    }

    /// The path as it is written, then what it matches on the disk if it is a glob.
    fn candidates(&mut self, word: &str) -> Vec<PathBuf> {
        let mut paths = vec![self.absolute(word)];
        // Each level of wildcards multiplies the folders to read.
        let levels = word.split('/').filter(|name| name.contains(['*', '?', '['])).count();
        if word.contains(['*', '?']) && levels <= 2 && !self.shell.elsewhere && self.spend(0) {
            paths.extend(self.matches(word).take(MAX_MATCHES));
        }
        paths
    }

    fn matches(&self, word: &str) -> impl Iterator<Item = PathBuf> {
        // Two stars would walk the whole tree.
        let mut letters: Vec<char> = word.chars().collect();
        letters.dedup_by(|one, other| (*one, *other) == ('*', '*'));
        let cwd = glob::Pattern::escape(&self.shell.cwd);
        let pattern = self.places.absolute(&cwd, &String::from_iter(letters));
        // With this option the library skips hidden files even for a glob such as `.e*`.
        let seeks_hidden =
            word.split('/').any(|name| name.starts_with('.') && name.contains(['*', '?']));
        let options = glob::MatchOptions {
            require_literal_leading_dot: !seeks_hidden,
            ..glob::MatchOptions::new()
        };
        let found = glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten();
        // `.*` also finds `.` and `..`, which a shell leaves out.
        let is_entry = |path: &PathBuf| !path.to_string_lossy().ends_with('.');
        found.flatten().filter(is_entry)
    }

    /// Where `path` really leads.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        if self.shell.elsewhere { without_dots(path) } else { follow_links(path) }
    }

    /// Whether `word` is somewhere in a temporary folder, and not in the project.
    pub fn is_temporary(&self, word: &str) -> bool {
        self.places.place(&self.resolve(&self.absolute(word))) == Place::Temporary
    }

    pub fn is_secret(&self, word: &str) -> bool {
        let path = without_dots(&self.absolute(word));
        secrets::is_secret(&path, &self.places.names(&path))
    }

    /// Judges a `>` that replaces all that is in `word`.
    pub fn truncate(&mut self, word: &str) {
        if word.rsplit('/').next().is_some_and(|name| fits_any(SHELL_PROFILES, name))
            && !self.shell.elsewhere
        {
            let path = self.absolute(word);
            if path.parent() == Some(&self.places.host.home) && path.is_file() {
                self.flag_path(Rule::ReplaceProfile, &path);
            }
        }
    }

    pub fn is_hook_config(&self, path: &Path) -> bool {
        self.writing_rule(path) == Some(Rule::HookConfig)
    }

    /// Judges `path` both by the name it is given and by where its links lead.
    fn access_path(&mut self, path: &Path, access: Access) {
        if !self.spend(path.as_os_str().len()) {
            return;
        }
        let (given, real) = (without_dots(path), self.resolve(path));
        if self.places.any_covers(&self.policy.exempt_paths, &real) {
            return;
        }
        if given != real {
            self.apply_rules(&given, access);
        }
        self.apply_rules(&real, access);
        let is_allowed = |folders: &Vec<_>| self.places.any_opens(folders, &real);
        if access == Access::Write
            && !self.policy.edit_limits.iter().all(is_allowed)
            && !self.shell.elsewhere
            && !given.starts_with("/dev")
            && self.places.place(&real) != Place::Temporary
            && !self.places.is_claudes_notes(&real)
            && !names::is_cache(&self.places.names(&real))
        {
            self.flag_path(Rule::EditOutside, &real);
        }
    }

    fn apply_rules(&mut self, path: &Path, access: Access) {
        if self.places.any_covers(&self.policy.protected_paths, path) {
            self.flag_path(Rule::ProtectedPath, path);
        }
        if access == Access::Write && self.places.any_covers(&self.policy.read_only_paths, path) {
            self.flag_path(Rule::ReadOnlyPath, path);
        }
        let rule = match access {
            Access::Write => self.writing_rule(path),
            Access::Read | Access::Upload => self.reading_rule(path, access),
        };
        if let Some(rule) = rule {
            self.flag_path(rule, path);
        }
    }

    fn reading_rule(&self, path: &Path, access: Access) -> Option<Rule> {
        let names = self.places.names(path);
        if path.starts_with("/proc") && path.ends_with("environ") {
            Some(Rule::DumpEnvironment)
        } else if secrets::is_secret(path, &names) {
            Some(if access == Access::Upload { Rule::UploadSecret } else { Rule::ReadSecret })
        } else {
            names::holds_production_values(&names).then_some(Rule::ProductionConfig)
        }
    }

    fn writing_rule(&self, path: &Path) -> Option<Rule> {
        let (text, names) = (path.to_string_lossy(), self.places.names(path));
        if is_disk(&text) {
            Some(Rule::WipeDisk)
        } else if fits_any(SYSTEM_FILES, &text) {
            Some(Rule::DamageSystem)
        } else if self.places.is_hook_config(path) {
            Some(Rule::HookConfig)
        } else if self.places.place(path) == Place::Temporary {
            None
        } else if names::is_hook_config(&names) {
            Some(Rule::HookConfig)
        } else if names::is_generated(&names[..names.len().saturating_sub(1)])
            && self.places.in_project(path).is_some()
        {
            None
        } else if secrets::is_secret(path, &names) || secrets::grants_access(&names) {
            // A Python environment is sometimes a folder called `.env`.
            (!path.join("pyvenv.cfg").exists()).then_some(Rule::WriteSecret)
        } else {
            names::is_production(&names).then_some(Rule::ProductionConfig)
        }
    }
}

/// Whether `path` is a block device, or a device whose name is not known yet.
pub fn is_disk(path: &str) -> bool {
    path.strip_prefix("/dev/")
        .is_some_and(|name| fits_any(DISKS, path) || name.starts_with(is_mark))
}
