//! Finding a repository, and asking git about it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::parallel::Memo;
use crate::process::{self, Finished, Running};
use crate::{document, platform};

const TIMEOUT: Duration = Duration::from_secs(20);

/// Those of the options before a subcommand that take a value.
pub const VALUED_OPTIONS: &str = "C c git-dir work-tree namespace config-env";

/// Makes `git status` print what `changes` reads.
pub const STATUS: [&str; 4] = ["status", "--porcelain", "-z", "--no-renames"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    /// The top of this working tree.
    pub root: PathBuf,
    /// This working tree's own state: `HEAD`, the index.
    pub git_dir: PathBuf,
    /// What all worktrees share: config, hooks, `info/exclude`.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The repository around `folder`. Starts no process, so hooks can afford it.
    pub fn discover(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(root: &Path) -> Option<Self> {
        let marker = root.join(".git");
        let (git_dir, common_dir) = if marker.metadata().ok()?.is_dir() {
            (marker.clone(), marker)
        } else {
            let git_dir = follow_pointer(&marker, "gitdir:")?;
            let common_dir = follow_pointer(&git_dir.join("commondir"), "");
            (git_dir.clone(), common_dir.unwrap_or(git_dir))
        };
        let root = root.to_owned();
        Some(Self { root, git_dir, common_dir })
    }

    /// The main checkout's top, which differs from `root` in a linked worktree.
    pub fn main_root(&self) -> &Path {
        match self.common_dir.parent() {
            Some(parent)
                if self.git_dir != self.common_dir && self.common_dir.ends_with(".git") =>
            {
                parent
            }
            _ => &self.root,
        }
    }

    /// git at the root, kept from starting the repository's hooks and monitor or taking locks.
    pub fn command(&self) -> Command {
        let mut git = self.monitored_command();
        git.args(["-c", "core.fsmonitor=false"]);
        git
    }

    /// As `command`, but with any file monitor, which spares `git status` a look at every file.
    /// The monitor may be a program of the repository's, so this is only for a running hook.
    pub fn monitored_command(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.root)
            .args(["-c", "core.hooksPath=/dev/null"])
            .env("GIT_OPTIONAL_LOCKS", "0");
        git
    }

    /// Runs git and returns what it printed.
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        answer(self.command().args(args), b"", &[0])
    }

    /// Where git looks for its own hooks, which `core.hooksPath` can change.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        // Each scope asks, and the answer does not change while hookman runs.
        static KNOWN: LazyLock<Memo<PathBuf, Result<Vec<u8>, String>>> =
            LazyLock::new(Memo::default);
        let ask = || {
            self.as_configured(["rev-parse", "--git-path", "hooks"])
                .map_err(|error| format!("{error:#}"))
        };
        Ok(self
            .absolute(KNOWN.get_or(&self.root, ask).map_err(anyhow::Error::msg)?.trim_ascii_end()))
    }

    /// Whether `core.hooksPath` is set for more than this repository.
    pub fn has_global_hooks_path(&self) -> bool {
        let setting = self.as_configured(["config", "--show-scope", "core.hooksPath"]);
        setting
            .is_ok_and(|setting| setting.starts_with(b"global") || setting.starts_with(b"system"))
    }

    /// For questions about the settings that `command` overrides.
    fn as_configured(&self, args: [&str; 3]) -> Result<Vec<u8>> {
        answer(Command::new("git").current_dir(&self.root).args(args), b"", &[0])
    }

    /// Those of `paths` that git would leave out of a commit; a tracked file is never ignored.
    pub fn ignored(&self, paths: &[PathBuf]) -> Result<HashSet<PathBuf>> {
        let mut input = Vec::new();
        for path in self.relative(paths) {
            // The prefix keeps a leading colon from being read as pathspec magic.
            input.extend([b"./", path.as_os_str().as_encoded_bytes(), b"\0"].concat());
        }
        if input.is_empty() {
            return Ok(HashSet::new());
        }
        let mut git = self.command();
        let output = answer(git.args(["check-ignore", "-z", "--stdin"]), &input, &[0, 1])?;
        Ok(records(&output).map(|name| self.absolute(name)).collect())
    }

    /// For each of `paths` that is in the index, whether it has the run bit there.
    pub fn tracked(&self, paths: &[PathBuf]) -> Result<HashMap<PathBuf, bool>> {
        if self.relative(paths).next().is_none() {
            return Ok(HashMap::new());
        }
        let output = self.index_entries(paths)?;
        let entries = records(&output).filter_map(|record| {
            let name = &record[memchr::memchr(b'\t', record)? + 1..];
            Some((self.absolute(name), !record.starts_with(b"100644")))
        });
        Ok(entries.collect())
    }

    /// Those of `paths` that differ from the last commit, or are new and not ignored.
    pub fn uncommitted(&self, paths: &[PathBuf]) -> Result<HashSet<PathBuf>> {
        let mut git = self.command();
        git.arg("--literal-pathspecs").args(STATUS).args(["-uall", "--"]);
        let output = answer(git.args(self.relative(paths)), b"", &[0])?;
        Ok(changes(&output).map(|(_, name)| self.absolute(name)).collect())
    }

    /// A file's bytes in the last commit.
    pub fn committed(&self, file: &Path) -> Option<Vec<u8>> {
        let name =
            file.strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        self.run(["cat-file", "blob", &format!("HEAD:{name}")]).ok()
    }

    /// Sets a tracked file's run bit in the index. `--chmod` would stage its content too.
    pub fn set_run_bit(&self, path: &Path, executable: bool) -> Result<()> {
        let mut entry = self.index_entries(&[path.to_owned()])?;
        let mode = entry.get_mut(..6).context("git does not track the file")?;
        mode.copy_from_slice(if executable { b"100755" } else { b"100644" });
        answer(self.command().args(["update-index", "-z", "--index-info"]), &entry, &[0])?;
        Ok(())
    }

    /// Records of the form `MODE HASH STAGE<tab>NAME`.
    fn index_entries(&self, paths: &[PathBuf]) -> Result<Vec<u8>> {
        let mut git = self.command();
        git.args(["--literal-pathspecs", "ls-files", "--stage", "-z", "--"]);
        answer(git.args(self.relative(paths)), b"", &[0])
    }

    fn relative<'a>(&self, paths: &'a [PathBuf]) -> impl Iterator<Item = &'a Path> {
        paths.iter().filter_map(|path| path.strip_prefix(&self.root).ok())
    }

    /// A name that git printed, as a full path.
    pub fn absolute(&self, name: &[u8]) -> PathBuf {
        let name = name.strip_prefix(b"./").unwrap_or(name);
        self.root.join(platform::path_from_bytes(name))
    }
}

/// The records of `-z` output.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// Each file's two status letters, and its name.
pub fn changes(output: &[u8]) -> impl Iterator<Item = ([u8; 2], &[u8])> {
    records(output).filter_map(|record| Some((*record.first_chunk()?, record.get(3..)?)))
}

/// The folder named in one of git's one-line files, which may be relative to that file.
fn follow_pointer(file: &Path, label: &str) -> Option<PathBuf> {
    let bytes = document::read_bytes(file).ok()??;
    let target = platform::path_from_bytes(bytes.strip_prefix(label.as_bytes())?.trim_ascii());
    dunce::canonicalize(file.parent()?.join(target)).ok()
}

fn answer(git: &mut Command, input: &[u8], good_codes: &[i32]) -> Result<Vec<u8>> {
    output_of(process::run(git, input, TIMEOUT), good_codes)
}

fn output_of(done: io::Result<Finished>, good_codes: &[i32]) -> Result<Vec<u8>> {
    let done = done.context("cannot run `git`")?;
    match done.code() {
        Some(code) if good_codes.contains(&code) => Ok(done.stdout),
        _ if done.timed_out() => bail!("`git` gave no answer in {} seconds", TIMEOUT.as_secs()),
        _ => bail!("`git` failed: {}", String::from_utf8_lossy(&done.stderr).trim()),
    }
}

/// A git that works on its answer while the caller does something else.
pub struct Question(io::Result<Running>);

impl Question {
    pub fn ask(git: &mut Command) -> Self {
        Self(Running::start(git))
    }

    pub fn answer(self) -> Result<Vec<u8>> {
        output_of(self.0.and_then(|git| git.finish(TIMEOUT)), &[0])
    }
}
