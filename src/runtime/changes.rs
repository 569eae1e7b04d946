//! What git says is unfinished in a checkout.

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use crate::git::{self, Question, Repository};

pub struct Status {
    /// The first line of `git status --branch`.
    pub branch: String,
    pub files: Vec<Change>,
}

pub struct Change {
    pub path: PathBuf,
    pub state: &'static str,
}

/// How much `status` says of untracked files.
pub enum Untracked {
    Nothing,
    Folders,
    Files,
}

pub fn status(repository: &Repository, untracked: Untracked) -> Result<Status> {
    let untracked = match untracked {
        Untracked::Nothing => "--untracked-files=no",
        Untracked::Folders => "--untracked-files=normal",
        Untracked::Files => "--untracked-files=all",
    };
    let mut git = repository.monitored_command();
    git.args(git::STATUS).args([untracked, "--branch", "--ignore-submodules=dirty"]);
    let output = Question::ask(&mut git).answer()?;
    let mut changes = git::changes(&output);
    let branch = changes.next().map(|(_, name)| String::from_utf8_lossy(name).into_owned());
    let files =
        changes.map(|(code, name)| Change { path: repository.absolute(name), state: state(code) });
    Ok(Status { branch: branch.unwrap_or_default(), files: files.collect() })
}

fn state(code: [u8; 2]) -> &'static str {
    match &code {
        [b'U', _] | [_, b'U'] | b"AA" | b"DD" => "conflicted",
        [b'?', _] => "untracked",
        [b'D', _] | [_, b'D'] => "deleted",
        [b'A', _] => "added",
        [_, b' '] => "staged",
        _ => "modified",
    }
}

/// Starts git on the files in this branch's commits since `time`; the result waits for them.
pub fn committed_since(repository: &Repository, time: Timestamp) -> impl FnOnce() -> Vec<PathBuf> {
    let options = ["--format=", "--name-only", "-z", "--no-renames", "--no-show-signature"];
    let mut git = repository.command();
    let log = Question::ask(git.arg("log").arg(format!("--since={time:.0}")).args(options));
    move || {
        git::records(&log.answer().unwrap_or_default())
            .map(|name| repository.absolute(name))
            .collect()
    }
}

/// Likewise for the files that git lists as unmerged. It reads only the index.
pub fn unmerged(repository: &Repository) -> impl FnOnce() -> Vec<PathBuf> {
    let entries = Question::ask(repository.command().args(["ls-files", "--unmerged", "-z"]));
    move || {
        let output = entries.answer().unwrap_or_default();
        let names = git::records(&output)
            .filter_map(|record| record.splitn(2, |&byte| byte == b'\t').nth(1));
        names.map(|name| repository.absolute(name)).collect()
    }
}

/// The operation that git has begun and not finished, such as "merge".
pub fn operation(repository: &Repository) -> Option<&'static str> {
    let markers = [
        ("rebase-merge", "rebase"),
        ("rebase-apply", "rebase"),
        ("MERGE_HEAD", "merge"),
        ("CHERRY_PICK_HEAD", "cherry-pick"),
        ("REVERT_HEAD", "revert"),
    ];
    markers.iter().find(|(marker, _)| repository.git_dir.join(marker).exists()).map(|found| found.1)
}
