//! The changes hookman has made for this user, kept so that they can be undone.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::step::{Step, stored_path};
use crate::git::Repository;
use crate::host::Host;
use crate::scope::Scope;

const FORMAT: u32 = 1;
/// The record of a change while it is being made. It gets its number when the change is complete.
const UNFINISHED: &str = "unfinished.json";
const RECORDS_KEPT: usize = 200;

/// One run of a command that wrote.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The command, such as `add notify`.
    pub title: String,
    pub time: String,
    /// Where it was run; `None` if it changed only the user's own settings, which apply everywhere.
    project: Option<Folder>,
    pub steps: Vec<Step>,
    pub created_folders: Vec<Folder>,
    #[serde(skip)]
    pub file: PathBuf,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder(#[serde(with = "stored_path")] pub PathBuf);

/// A folder of numbered records, private to its owner since settings hold keys.
pub struct History {
    pub(super) folder: PathBuf,
    project: PathBuf,
    config_dir: PathBuf,
}

impl History {
    pub fn of(host: &Host) -> Self {
        let repository = host.repository_of(&host.start);
        Self {
            folder: host.state_dir.join("history"),
            project: repository.map_or_else(|| host.start.clone(), |found| found.root),
            config_dir: host.config_dir.clone(),
        }
    }

    /// Newest first.
    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
        let finished = self.files()?.into_iter().rev().map(|(_, file)| Record::read(file));
        Ok(self.unfinished().map(Ok).into_iter().chain(finished))
    }

    /// The last change made in this project or to the user's own settings; with `scope`, in just one
    /// of the two.
    pub fn last_here(&self, scope: Option<Scope>) -> Result<Record> {
        let is_inside = |step: &Step| {
            Repository::discover(&step.path).is_some_and(|found| found.root == self.project)
        };
        let is_here = |record: &Record| match &record.project {
            None => scope.is_none_or(|scope| scope == Scope::User),
            Some(project) => {
                scope != Some(Scope::User)
                    && (project.0 == self.project || record.steps.iter().any(is_inside))
            }
        };
        let mut records = self.records()?;
        records
            .find(|record| record.as_ref().map_or(true, is_here))
            .context("there is nothing to undo here")?
    }

    /// The record of a change that is being made, or whose run was cut short.
    pub fn unfinished(&self) -> Option<Record> {
        Record::read(self.folder.join(UNFINISHED)).ok()
    }

    /// A record for changes about to be made.
    pub(super) fn draft(&self, title: &str, plan: &Plan, created: Vec<PathBuf>) -> Record {
        let is_users_own = plan.changes().all(|(given, _)| given.starts_with(&self.config_dir));
        Record {
            format: FORMAT,
            title: title.to_owned(),
            time: format!("{:.0}", jiff::Timestamp::now()),
            project: (!is_users_own).then(|| Folder(self.project.clone())),
            steps: plan.steps().cloned().collect(),
            created_folders: created.into_iter().map(Folder).collect(),
            file: self.folder.join(UNFINISHED),
        }
    }

    /// Numbers a record after all the others, and forgets the oldest.
    pub(super) fn keep(&self, record: &Record) -> Result<()> {
        let number = self.files()?.last().map_or(1, |(number, _)| number + 1);
        fs::rename(&record.file, self.folder.join(format!("{number:08}.json")))?;
        for (_, file) in self.files()?.iter().rev().skip(RECORDS_KEPT) {
            fs::remove_file(file)?;
        }
        Ok(())
    }

    /// Oldest first.
    fn files(&self) -> Result<Vec<(u64, PathBuf)>> {
        let entries = crate::document::unless_missing(fs::read_dir(&self.folder))
            .with_context(|| format!("cannot read `{}`", self.folder.display()))?;
        let numbered = entries.into_iter().flatten().flatten().filter_map(|entry| {
            Some((entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok()?, entry.path()))
        });
        let mut files: Vec<_> = numbered.collect();
        files.sort();
        Ok(files)
    }
}

impl Record {
    fn read(file: PathBuf) -> Result<Self> {
        let context = || format!("cannot read the undo data in `{}`", file.display());
        let record: Self = serde_json::from_slice(&fs::read(&file).with_context(context)?)
            .with_context(context)?;
        ensure!(record.format <= FORMAT, "{}: a newer hookman wrote it", context());
        Ok(Self { file, ..record })
    }

    /// The plan that takes this change back, or as much of it as was made.
    pub fn reversal(&self) -> Result<Plan> {
        let mut steps = Vec::new();
        for step in self.steps.iter().rev() {
            if step.reversed().is_ready()? {
                steps.push(step.reversed());
            } else if !step.is_ready()? {
                bail!(
                    "`{}` has changed since `hookman {}`, and undoing that would lose the newer change; take it back with `enable`, `remove` or the like, or find the earlier text in `{}`",
                    step.path.display(),
                    self.title,
                    self.file.display()
                );
            }
        }
        let folders = self.created_folders.iter().map(|folder| folder.0.clone());
        Ok(Plan::from_steps(steps, folders.collect()))
    }

    /// A file's bytes before and after this change.
    pub fn versions(&self, path: &Path) -> Option<[Option<&[u8]>; 2]> {
        self.steps.iter().find_map(|step| step.versions(path))
    }
}
