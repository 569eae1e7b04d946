//! Carrying out a plan, so that every file is whole, old or new, wherever the run stops.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::history::{History, Record};
use super::plan::Plan;
use super::step::{Action, Step};
use crate::host::Host;
use crate::platform;

/// The right to write: one hookman at a time holds it for each user.
pub struct Writer {
    history: History,
    _lock: File,
}

impl Writer {
    /// Waits for any other hookman to finish writing.
    pub fn acquire(host: &Host) -> Result<Self> {
        let history = History::of(host);
        let lock = platform::create_private_folder(&history.folder)
            .and_then(|()| {
                platform::file_options(0o600)
                    .create(true)
                    .append(true)
                    .read(true)
                    .open(host.state_dir.join("lock"))
            })
            .and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot keep undo data in `{}`", host.state_dir.display()))?;
        // A run that was killed may have left files staged.
        if let Some(Ok(last)) = history.records()?.next() {
            discard_staged(&last.steps);
        }
        Ok(Self { history, _lock: lock })
    }

    /// Makes the changes, and records them under `title` for `undo`.
    pub fn apply(&self, plan: &Plan, title: &str) -> Result<()> {
        self.recover()?;
        refuse_if_stale(plan)?;
        let record = self.history.draft(title, plan, missing_folders(plan));
        // Recorded first, so that half a change can be taken back.
        replace_file(&record.file, &serde_json::to_vec(&record)?, 0o600)
            .with_context(|| format!("cannot write `{}`", record.file.display()))?;
        if let Err(error) = stage_all(plan) {
            fs::remove_file(&record.file)?;
            return Err(error);
        }
        if let Err(error) = commit_all(plan) {
            return Err(error.context(match self.recover() {
                Ok(Some(_)) => "nothing was changed",
                _ => "only part of the change was made, which `hookman undo` takes back",
            }));
        }
        self.history.keep(&record)
    }

    /// Takes back a change that was cut short, and returns its title. One that turns out to be
    /// complete, or whose files have been edited since, stands.
    pub fn recover(&self) -> Result<Option<String>> {
        let Some(record) = self.history.unfinished() else { return Ok(None) };
        match record.reversal() {
            Ok(reversal) if reversal.steps().count() < record.steps.len() => {
                self.revert(&reversal, &record)?;
                Ok(Some(record.title))
            }
            _ => self.history.keep(&record).map(|()| None),
        }
    }

    /// Carries out a record's `reversal`, and forgets the record.
    pub fn revert(&self, reversal: &Plan, record: &Record) -> Result<()> {
        stage_all(reversal)?;
        commit_all(reversal)
            .context("only part of the change was undone; run `hookman undo` again")?;
        Ok(fs::remove_file(&record.file)?)
    }

    /// Replaces one of hookman's own files, which is no part of any plan.
    pub fn keep_private(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let folder = path.parent().map_or(Ok(()), platform::create_private_folder);
        folder
            .and_then(|()| replace_file(path, bytes, 0o600))
            .with_context(|| format!("cannot write `{}`", path.display()))
    }
}

fn refuse_if_stale(plan: &Plan) -> Result<()> {
    match plan.changed_elsewhere()? {
        Some(path) => bail!(
            "`{}` changed after the diff was made, so nothing was written; run the command again",
            path.display()
        ),
        None => Ok(()),
    }
}

/// Writes every new content beside its file. A full disk or a read-only folder shows up here,
/// before any file has changed.
fn stage_all(plan: &Plan) -> Result<()> {
    let created = missing_folders(plan);
    let staged = plan.steps().try_for_each(|step| {
        let Action::Content { after, mode, .. } = &step.action else { return Ok(()) };
        let folder = step.path.parent().map_or(Ok(()), fs::create_dir_all);
        // A deletion stages an empty file, to learn that the folder can be changed.
        folder
            .and_then(|()| stage(&step.path, after.as_deref().unwrap_or_default(), *mode))
            .with_context(|| format!("nothing was changed: cannot write `{}`", step.path.display()))
    });
    staged.and_then(|()| refuse_if_stale(plan)).inspect_err(|_| {
        discard_staged(plan.steps());
        remove_empty(&created);
    })
}

fn commit_all(plan: &Plan) -> Result<()> {
    let done = plan.steps().try_for_each(|step| {
        commit(step).with_context(|| format!("cannot change `{}`", step.path.display()))
    });
    discard_staged(plan.steps());
    remove_empty(&plan.spare_folders);
    done
}

fn commit(step: &Step) -> Result<()> {
    let path = &step.path;
    match step.action {
        Action::Content { after: Some(_), .. } => replace_with_staged(path)?,
        Action::Content { after: None, .. } => {
            fs::remove_file(staging_path(path))?;
            fs::remove_file(path)?;
        }
        Action::Mode { after, .. } => platform::set_mode(path, after)?,
        Action::IndexRunBit { after } => step.repository()?.set_run_bit(path, after)?,
    }
    Ok(())
}

fn replace_file(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    stage(path, bytes, mode).and_then(|()| replace_with_staged(path)).inspect_err(|_| {
        fs::remove_file(staging_path(path)).ok();
    })
}

fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let staging = staging_path(path);
    fs::remove_file(&staging).ok();
    let mut file = platform::file_options(mode).write(true).create_new(true).open(&staging)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// The mode is taken at the last moment, since an earlier step may have changed it.
fn replace_with_staged(path: &Path) -> io::Result<()> {
    let staging = staging_path(path);
    if let Ok(original) = path.metadata() {
        // Only root can give a file away, and only root needs to.
        platform::copy_owner(&original, &staging).ok();
        fs::set_permissions(&staging, original.permissions())?;
    }
    fs::rename(staging, path)
}

/// A fixed name, which the lock makes safe, so that what a killed run left can be found.
fn staging_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".hookman-new".as_ref()]);
    path.with_file_name(name)
}

fn discard_staged<'a>(steps: impl IntoIterator<Item = &'a Step>) {
    for step in steps {
        fs::remove_file(staging_path(&step.path)).ok();
    }
}

fn missing_folders(plan: &Plan) -> Vec<PathBuf> {
    let folders = plan
        .steps()
        .flat_map(|step| step.path.ancestors().skip(1).take_while(|folder| !folder.exists()));
    folders.collect::<BTreeSet<_>>().into_iter().map(Path::to_owned).collect()
}

/// Innermost first; one that holds anything stays.
fn remove_empty(folders: &[PathBuf]) {
    for folder in folders.iter().collect::<BTreeSet<_>>().into_iter().rev() {
        fs::remove_dir(folder).ok();
    }
}
