//! What git makes of a few files, from one run of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::git::{self, Repository};
use crate::text::Document;

/// git tries every pathspec on every file, so beyond this many their folders are named instead.
const MAX_PATHSPECS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Tracked {
        is_executable: bool,
    },
    /// Not added yet, and free to be.
    Untracked,
    Ignored,
}

#[derive(Default)]
pub(super) struct Index {
    repository: Option<Repository>,
    standings: HashMap<PathBuf, Standing>,
    /// The last commit's text of files, fetched only when a script is not in git at all.
    committed: RefCell<HashMap<PathBuf, String>>,
}

impl Index {
    /// Asks about files that exist, named with links resolved. Without git nothing is known.
    pub fn read(repository: &Repository, mut files: Vec<PathBuf>) -> Self {
        files.sort_unstable();
        files.dedup();
        files.retain(|file| belongs_to(repository, file));
        let mut pathspecs: Vec<_> =
            files.iter().filter_map(|file| file.strip_prefix(&repository.root).ok()).collect();
        if pathspecs.is_empty() {
            return Self::default();
        }
        if pathspecs.len() > MAX_PATHSPECS {
            for pathspec in &mut pathspecs {
                *pathspec = pathspec.parent().filter(|it| *it != Path::new("")).unwrap_or(pathspec);
            }
            pathspecs.dedup();
        }
        let list = "--literal-pathspecs ls-files -z -t --stage --others --exclude-standard --";
        let pathspecs = pathspecs.into_iter().map(Path::as_os_str);
        let Ok(output) = repository.run(list.split(' ').map(OsStr::new).chain(pathspecs)) else {
            return Self::default();
        };
        let mut index: HashMap<_, _> =
            files.into_iter().map(|it| (it, Standing::Ignored)).collect();
        for (name, standing) in git::records(&output).filter_map(parse) {
            index.insert(repository.absolute(name), standing);
        }
        Self {
            repository: Some(repository.clone()),
            standings: index,
            committed: RefCell::default(),
        }
    }

    pub fn standing(&self, file: &Path) -> Option<Standing> {
        self.standings.get(file).copied()
    }

    /// Whether `file`, as last committed, holds `words`.
    pub fn is_committed_with(&self, file: &Path, words: &str) -> bool {
        let fetch = || {
            let repository = self.repository.as_ref()?;
            let name = file.strip_prefix(&repository.root).ok()?.to_str()?.replace('\\', "/");
            let bytes = repository.run(["cat-file", "blob", &format!("HEAD:{name}")]).ok()?;
            Some(Document::decode(file, &bytes).text)
        };
        let mut committed = self.committed.borrow_mut();
        committed
            .entry(file.to_owned())
            .or_insert_with(|| fetch().unwrap_or_default())
            .contains(words)
    }
}

/// Whether a file is in this working tree, and not in a submodule or in git's own folder.
fn belongs_to(repository: &Repository, file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != repository.root);
    file.starts_with(&repository.root)
        && !folders.any(|folder| folder.ends_with(".git") || folder.join(".git").exists())
}

/// `? NAME`, or `H MODE HASH STAGE\tNAME`.
fn parse(record: &[u8]) -> Option<(&[u8], Standing)> {
    if let Some(name) = record.strip_prefix(b"? ") {
        return Some((name, Standing::Untracked));
    }
    let is_executable = !record.get(2..)?.starts_with(b"100644");
    Some((&record[memchr::memchr(b'\t', record)? + 1..], Standing::Tracked { is_executable }))
}
