//! What git says is unfinished in a checkout.

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use crate::git::{self, Repository};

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
    let options = ["--porcelain", "-z", "--branch", "--no-renames", "--ignore-submodules=dirty"];
    let output = repository.run(["status", untracked].iter().chain(&options))?;
    let mut records = git::records(&output).filter_map(|record| record.split_at_checked(3));
    let branch = records.next().map(|(_, name)| String::from_utf8_lossy(name).into_owned());
    let files =
        records.map(|(code, name)| Change { path: repository.absolute(name), state: state(code) });
    Ok(Status { branch: branch.unwrap_or_default(), files: files.collect() })
}

fn state(code: &[u8]) -> &'static str {
    match code {
        [b'U', ..] | [_, b'U', _] | b"AA " | b"DD " => "conflicted",
        [b'?', ..] => "untracked",
        [b'D', ..] | [_, b'D', _] => "deleted",
        [b'A', ..] => "added",
        [_, b' ', _] => "staged",
        _ => "modified",
    }
}

/// The files in this branch's commits since `time`.
pub fn committed_since(repository: &Repository, time: Timestamp) -> Result<Vec<PathBuf>> {
    let since = format!("--since={time:.0}");
    let options = ["--format=", "--name-only", "-z", "--no-renames", "--no-show-signature"];
    let output = repository.run(["log", &since].iter().chain(&options))?;
    Ok(git::records(&output).map(|name| repository.absolute(name)).collect())
}

/// The files that git lists as unmerged. Reads only the index.
pub fn unmerged(repository: &Repository) -> Result<Vec<PathBuf>> {
    let output = repository.run(["ls-files", "--unmerged", "-z"])?;
    let names =
        git::records(&output).filter_map(|record| record.splitn(2, |&byte| byte == b'\t').nth(1));
    let mut files: Vec<_> = names.map(|name| repository.absolute(name)).collect();
    files.dedup();
    Ok(files)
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
