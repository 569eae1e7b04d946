//! `--file`: whether a call was about a file, a folder or a glob.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::audit::Call;
use crate::paths::without_dots;

pub struct FileFilter {
    /// As written, if there is no such file from here: then any that ends so will do.
    ending: Option<PathBuf>,
    /// The path from the start folder, in the main checkout.
    full: PathBuf,
    /// Of whole paths: from the start folder, or ending in what was written.
    globs: Option<GlobSet>,
}

impl FileFilter {
    pub fn new(written: &str, start: &Path) -> Result<Self> {
        let full = without_dots(&start.join(written));
        // Brackets are common in file names, so they alone make no pattern.
        let globs = written.contains(['*', '?']).then(|| globs(written, start)).transpose();
        Ok(Self {
            ending: (!full.exists()).then(|| written.trim_start_matches("./").into()),
            full: dunce::canonicalize(&full).unwrap_or(full),
            globs: globs.context("`--file` is not a valid glob")?,
        })
    }

    pub fn concerns(&self, call: &Call) -> bool {
        let command = call.input.command().unwrap_or_default();
        let words = command.split(|c: char| c.is_whitespace() || "'\"<>|;&()=".contains(c));
        let quoted = command.split(['\'', '"']).skip(1).step_by(2);
        let folder = if call.cwd.is_empty() { &call.project } else { &call.cwd };
        // A program or a search term is a word too, and a glob such as `src/**` would take it.
        let is_named =
            |word: &&str| !word.is_empty() && (self.globs.is_none() || word.contains(['.', '/']));
        call.file().is_some_and(|file| self.matches(&call.project, file))
            || words.chain(quoted).filter(is_named).any(|word| self.matches(folder, word))
    }

    pub fn matches(&self, folder: &str, file: &str) -> bool {
        let file = without_dots(&Path::new(folder).join(file));
        match &self.globs {
            Some(globs) => globs.is_match(&file),
            None => {
                file.starts_with(&self.full)
                    || self.ending.as_ref().is_some_and(|it| file.ends_with(it))
            }
        }
    }
}

fn globs(written: &str, start: &Path) -> Result<GlobSet, globset::Error> {
    let from_start =
        without_dots(&Path::new(&globset::escape(&start.to_string_lossy())).join(written));
    let mut globs = GlobSetBuilder::new();
    globs.add(Glob::new(&from_start.to_string_lossy())?);
    if !written.starts_with(['.', '/']) {
        globs.add(Glob::new(&format!("**/{written}"))?);
    }
    globs.build()
}
