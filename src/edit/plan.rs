//! Changes that are decided but not yet made.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::step::{Action, Step, mode_of};
use crate::document;
use crate::document::Document;
use crate::git::Repository;
use crate::paths::resolve_links;

const NEW_FILE_MODE: u32 = 0o666;
const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// A view of the disk with changes laid over it: what is written here is read back from here.
///
/// Files are written in the order of their last write and deleted after that, so that a builder
/// decides what is true when a run is cut short.
#[derive(Debug, Default, Clone)]
pub struct Plan {
    /// Every file read or written; one only read must still be unchanged at the end.
    steps: Vec<Step>,
    /// The resolved path of each path that was given.
    resolved: BTreeMap<PathBuf, PathBuf>,
    /// Folders to remove if they end up empty.
    pub spare_folders: Vec<PathBuf>,
    notes: Vec<String>,
    /// For each folder that git was asked about, which of its tracked files have the run bit there.
    run_bits: BTreeMap<PathBuf, HashMap<PathBuf, bool>>,
}

impl Plan {
    pub(super) fn from_steps(steps: Vec<Step>, spare_folders: Vec<PathBuf>) -> Self {
        Self { steps, spare_folders, ..Self::default() }
    }

    /// The file as planned so far.
    pub fn read(&mut self, path: &Path) -> Result<Option<Document>> {
        Ok(self.content(path)?.0.as_ref().map(|bytes| Document::decode(path, bytes)))
    }

    /// The file's text as planned so far; empty if there is no file.
    pub fn read_text(&mut self, path: &Path) -> Result<String> {
        Ok(self.read(path)?.map(|document| document.text).unwrap_or_default())
    }

    /// Replaces a file's text, keeping its encoding, mode and links.
    pub fn write(&mut self, path: &Path, text: &str) -> Result<()> {
        let bytes = match self.read(path)? {
            Some(old) if old.text == text => return Ok(()),
            Some(old) if old.is_lossy => {
                let saved = self.content(path)?.0.as_deref().unwrap_or_default();
                with_stray_bytes(&old, saved, text).with_context(|| {
                    let line = old.line(old.text.find(UNDECODED).unwrap_or_default());
                    format!(
                        "{}:{line}: this is not UTF-8, and the edit would damage it",
                        path.display()
                    )
                })?
            }
            Some(old) => old.encode(text),
            None => text.into(),
        };
        self.write_bytes(path, Some(bytes))
    }

    /// Replaces a file's bytes; `None` deletes it.
    pub fn write_bytes(&mut self, path: &Path, bytes: Option<Vec<u8>>) -> Result<()> {
        self.amend(path, bytes)?;
        let index = self.content_index(path)?;
        self.steps[index..].rotate_left(1);
        Ok(())
    }

    /// Like `write_bytes`, but the file keeps its turn.
    pub fn amend(&mut self, path: &Path, bytes: Option<Vec<u8>>) -> Result<()> {
        *self.content(path)?.0 = bytes;
        Ok(())
    }

    pub fn delete(&mut self, path: &Path) -> Result<()> {
        self.write_bytes(path, None)
    }

    /// If this plan creates `path`, it gets the mode of `model`.
    pub fn copy_mode(&mut self, model: &Path, path: &Path) -> Result<()> {
        mode_of(model).map_or(Ok(()), |mode| self.set_new_mode(path, mode | 0o200))
    }

    fn set_new_mode(&mut self, path: &Path, mode: u32) -> Result<()> {
        if !path.exists() {
            *self.content(path)?.1 = mode;
        }
        Ok(())
    }

    /// Gives the run bit to everyone who may read the file.
    pub fn make_executable(&mut self, path: &Path) -> Result<()> {
        let Ok(before) = mode_of(path) else {
            return self.set_new_mode(path, 0o777);
        };
        if before & 0o100 != 0 {
            return Ok(());
        }
        self.push_once(path, Action::Mode { before, after: before | 0o100 | (before & 0o044) >> 2 })
    }

    /// Whether git has the file as 100644. Without git there is no index to mend.
    pub fn lacks_run_bit_in(&mut self, repository: &Repository, path: &Path) -> bool {
        let folder = path.parent().filter(|folder| *folder != repository.root).unwrap_or(path);
        let ask =
            |folder: &PathBuf| repository.tracked(std::slice::from_ref(folder)).unwrap_or_default();
        self.run_bits.entry(folder.to_owned()).or_insert_with_key(ask).get(path) == Some(&false)
    }

    /// Changes a tracked file from 100644 to 100755 in git's index, staging nothing else.
    pub fn make_executable_in_git(&mut self, path: &Path) -> Result<()> {
        self.push_once(path, Action::IndexRunBit { after: true })
    }

    /// Something the user should know before agreeing.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What will be done, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        let is_change = |step: &&Step| !matches!(&step.action, Action::Content { before, after, .. } if before == after);
        let changes = self.steps.iter().filter(is_change);
        changes.clone().filter(|step| !step.deletes()).chain(changes.filter(|step| step.deletes()))
    }

    pub fn is_empty(&self) -> bool {
        self.steps().next().is_none()
    }

    /// Each path as it was given, with the step that changes it.
    pub fn changes(&self) -> impl Iterator<Item = (&Path, &Step)> {
        self.steps().map(|step| {
            let given = self.resolved.iter().find(|(_, resolved)| **resolved == step.path);
            (given.map_or(&*step.path, |(given, _)| given), step)
        })
    }

    /// A file's text before and after, if this plan changes it.
    pub fn texts(&self, path: &Path) -> Option<[String; 2]> {
        let path = resolve_links(path).ok()?;
        let text = |bytes: Option<&[u8]>| Document::decode(&path, bytes.unwrap_or_default()).text;
        self.steps().find_map(|step| step.versions(&path)).map(|versions| versions.map(text))
    }

    /// The bytes that changed files will have, by each path that was given for them.
    pub fn contents(&self) -> impl Iterator<Item = (PathBuf, Option<Vec<u8>>)> {
        self.resolved.iter().filter_map(|(given, resolved)| {
            let [_, after] = self.steps().find_map(|step| step.versions(resolved))?;
            Some((given.clone(), after.map(<[u8]>::to_vec)))
        })
    }

    /// The first file that someone else has changed since this plan read it.
    pub fn changed_elsewhere(&self) -> Result<Option<&Path>> {
        for step in &self.steps {
            if !step.is_ready()? {
                return Ok(Some(&step.path));
            }
        }
        Ok(None)
    }

    /// Writes that a link committed to a repository leads out of its working tree, as
    /// (link, where the write lands). Such a link is its author's choice, not the user's.
    pub fn escapes(&self) -> Vec<(&Path, &Path)> {
        let changed =
            |(_, lands): &(&PathBuf, &PathBuf)| self.steps().any(|step| step.path == **lands);
        let mut escapes = Vec::new();
        for (given, lands) in self.resolved.iter().filter(changed) {
            let link = given.ancestors().find(|link| link.is_symlink() && leads_out(link, lands));
            escapes.extend(link.map(|link| (link, lands.as_path())));
        }
        escapes
    }

    fn push_once(&mut self, path: &Path, action: Action) -> Result<()> {
        let step = Step { path: self.resolve(path)?, action };
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
        Ok(())
    }

    /// A file's planned bytes, and the mode it would be created with.
    fn content(&mut self, path: &Path) -> Result<(&mut Option<Vec<u8>>, &mut u32)> {
        let index = self.content_index(path)?;
        match &mut self.steps[index].action {
            Action::Content { after, mode, .. } => Ok((after, mode)),
            _ => unreachable!("`content_index` finds only content steps"),
        }
    }

    fn content_index(&mut self, given: &Path) -> Result<usize> {
        let path = self.resolve(given)?;
        let is_it =
            |step: &Step| step.path == path && matches!(step.action, Action::Content { .. });
        if let Some(index) = self.steps.iter().position(is_it) {
            return Ok(index);
        }
        let before = document::read_bytes(&path)
            .with_context(|| format!("cannot read `{}`", given.display()))?;
        let mode = mode_of(&path).unwrap_or(NEW_FILE_MODE);
        self.steps
            .push(Step { path, action: Action::Content { after: before.clone(), before, mode } });
        Ok(self.steps.len() - 1)
    }

    fn resolve(&mut self, given: &Path) -> Result<PathBuf> {
        if !self.resolved.contains_key(given) {
            self.resolved.insert(given.to_owned(), resolve_links(given)?);
        }
        Ok(self.resolved[given].clone())
    }
}

/// Encodes `text`, an edit of `old`, with the bytes that were not UTF-8 back in their places.
fn with_stray_bytes(old: &Document, saved: &[u8], text: &str) -> Option<Vec<u8>> {
    let strays: Vec<_> = saved
        .utf8_chunks()
        .map(|chunk| chunk.invalid())
        .filter(|stray| !stray.is_empty())
        .collect();
    let text = String::from_utf8(old.encode(text)).ok()?;
    let pieces: Vec<_> = text.split(UNDECODED).map(str::as_bytes).collect();
    let all_kept =
        pieces.len() == strays.len() + 1 && old.text.matches(UNDECODED).count() == strays.len();
    let after_each = strays.into_iter().chain([&[][..]]);
    all_kept.then(|| {
        pieces.into_iter().zip(after_each).flat_map(<[_; 2]>::from).flatten().copied().collect()
    })
}

fn leads_out(link: &Path, lands: &Path) -> bool {
    let (Some(parent), Some(name)) = (link.parent(), link.file_name()) else {
        return false;
    };
    let Ok(folder) = resolve_links(parent) else {
        return true;
    };
    let Some(repository) = Repository::discover(&folder) else {
        return false;
    };
    let stays =
        lands.starts_with(&repository.root) && !lands.starts_with(repository.root.join(".git"));
    !stays && !repository.tracked(&[folder.join(name)]).is_ok_and(|found| found.is_empty())
}
