//! What git makes of a few files.
//!
//! git takes about as long as all the rest of an examination, so it is asked in the background,
//! and about the usual places before anything has been read.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::document::Document;
use crate::git::{self, Question, Repository};
use crate::host::Host;
use crate::parallel::Memo;

/// git tries every pathspec on every file, so beyond this many their folders are named instead.
const MAX_PATHSPECS: usize = 64;

/// What in `.claude` there is usually a question about.
const USUAL: [&str; 4] = ["hooks", "settings.local.json", "hookman.local.json", "logs/hookman"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Tracked {
        is_executable: bool,
    },
    /// Not added yet, and free to be.
    Untracked,
    Ignored,
}

/// Outside a repository, or without git, it knows nothing. Paths have their links resolved.
#[derive(Default)]
pub(super) struct Index {
    repository: Option<Repository>,
    /// Files and folders. What is in them and not in `listed` is ignored.
    asked: HashSet<PathBuf>,
    pending: Vec<Question>,
    listed: HashMap<PathBuf, Standing>,
    /// The last commit's text of files, fetched only when a script is not in git at all.
    committed: Memo<PathBuf, Arc<str>>,
}

impl Index {
    pub fn start(host: &Host) -> Self {
        let mut index = Self { repository: Repository::discover(&host.start), ..Self::default() };
        let folder = host.start.join(".claude");
        let mut usual: Vec<_> =
            USUAL.iter().map(|name| folder.join(name)).filter(|it| it.exists()).collect();
        if !usual.is_empty() {
            usual.push(folder.join("settings.json"));
            index.ask(usual);
        }
        index
    }

    /// Starts git on those of `paths` that it has not been asked about.
    pub fn ask(&mut self, paths: Vec<PathBuf>) {
        let Some(repository) = self.repository.clone() else { return };
        let is_new = |path: &PathBuf| path.starts_with(&repository.root) && !self.was_asked(path);
        let mut paths: HashSet<_> = paths.into_iter().filter(is_new).collect();
        if paths.len() > MAX_PATHSPECS {
            let folder = |file: &PathBuf| {
                file.parent().filter(|it| *it != repository.root).unwrap_or(file).to_owned()
            };
            paths = paths.iter().map(folder).collect();
        }
        if paths.is_empty() {
            return;
        }
        self.asked.extend(paths.iter().cloned());
        let list = "--literal-pathspecs ls-files -z -t --stage --others --exclude-standard --";
        let pathspecs = paths.iter().filter_map(|path| path.strip_prefix(&repository.root).ok());
        self.pending
            .push(Question::ask(repository.command().args(list.split(' ')).args(pathspecs)));
    }

    pub fn wait(&mut self) {
        for git in self.pending.drain(..) {
            let (Ok(output), Some(repository)) = (git.answer(), &self.repository) else {
                self.repository = None;
                continue;
            };
            let records = git::records(&output).filter_map(parse);
            self.listed
                .extend(records.map(|(name, standing)| (repository.absolute(name), standing)));
        }
    }

    fn was_asked(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.asked.contains(path))
    }

    /// Of a file that exists.
    pub fn standing(&self, file: &Path) -> Option<Standing> {
        let repository = self.repository.as_ref()?;
        let is_ignored = || self.was_asked(file) && !is_in_nested_repository(repository, file);
        self.listed.get(file).copied().or_else(|| is_ignored().then_some(Standing::Ignored))
    }

    /// Whether `file`, as last committed, holds `words`.
    pub fn is_committed_with(&self, file: &Path, words: &str) -> bool {
        let fetch =
            || Some(Document::decode(file, &self.repository.as_ref()?.committed(file)?).text);
        self.committed.get_or(file, || fetch().unwrap_or_default().into()).contains(words)
    }
}

/// git lists nothing from a submodule, or from its own folder.
fn is_in_nested_repository(repository: &Repository, file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != repository.root);
    folders.any(|folder| folder.ends_with(".git") || folder.join(".git").exists())
}

/// `? NAME`, or `H MODE HASH STAGE\tNAME`.
fn parse(record: &[u8]) -> Option<(&[u8], Standing)> {
    if let Some(name) = record.strip_prefix(b"? ") {
        return Some((name, Standing::Untracked));
    }
    let is_executable = !record.get(2..)?.starts_with(b"100644");
    Some((&record[memchr::memchr(b'\t', record)? + 1..], Standing::Tracked { is_executable }))
}
