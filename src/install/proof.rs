//! Checking an install once it is written: do the scripts start, and will teammates get them?

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Installation;
use crate::edit::Writer;
use crate::git::Repository;
use crate::host::Host;
use crate::{document, platform, process};

const START_LIMIT: Duration = Duration::from_secs(10);

/// Notes where hookman is, for scripts that run without it on `PATH`. The place is fixed, since
/// such an environment also lacks the variables that could move it.
pub fn record_program(host: &Host) -> Result<()> {
    let file = host.home.join(".local/state/hookman/program");
    let program = std::env::current_exe().context("cannot tell where hookman itself is")?;
    // A package manager's link on `PATH` outlives the versioned file behind it.
    let link =
        on_path(host).filter(|found| dunce::canonicalize(found).is_ok_and(|real| real == program));
    let line = [link.unwrap_or(program).as_os_str().as_encoded_bytes(), b"\n"].concat();
    if document::read_bytes(&file).is_ok_and(|recorded| recorded.as_ref() == Some(&line)) {
        return Ok(());
    }
    Writer::acquire(host)?.keep_private(&file, &line)
}

pub fn on_path(host: &Host) -> Option<PathBuf> {
    which::which_in("hookman", host.var("PATH"), &host.start).ok()
}

/// Starts a script as Claude Code would, and returns the name and version of the hookman it finds.
pub fn start(found: &Installation) -> Result<String> {
    let project = &found.target.project;
    let mut shell = Command::new(platform::SHELL);
    shell.args(["-c", &format!("{} --probe", found.command()?)]).current_dir(project);
    shell
        .env("CLAUDE_PROJECT_DIR", project)
        .env("HOME", &found.target.host.home)
        .env_remove("HOOKMAN_SKIP");
    let done = process::run(&mut shell, b"", START_LIMIT).context("cannot run the shell")?;
    let answer = String::from_utf8_lossy(&done.stdout);
    let complaint = String::from_utf8_lossy(&done.stderr);
    ensure!(done.succeeded(), "{}", complaint.lines().next().unwrap_or("it failed without a word"));
    ensure!(answer.starts_with("hookman "), "it does not find hookman");
    Ok(answer.trim().to_owned())
}

/// What stands between shared files and a teammate's clone.
#[derive(Debug, Default)]
pub struct Sharing {
    pub ignored: Vec<PathBuf>,
    /// Scripts that `git add` would record as 100644, as it does where `core.fileMode` is off.
    pub without_run_bit: Vec<PathBuf>,
    /// Files with changes that are not committed yet.
    pub uncommitted: Vec<PathBuf>,
}

pub fn sharing(
    repository: &Repository,
    scripts: &[PathBuf],
    others: &[PathBuf],
) -> Result<Sharing> {
    let all = [others, scripts].concat();
    let among_all = |set: std::collections::HashSet<PathBuf>| {
        all.iter().filter(|file| set.contains(*file)).cloned().collect()
    };
    let trusts_disk = repository
        .run(["config", "--type=bool", "--default=true", "core.fileMode"])?
        .starts_with(b"true");
    let index = repository.tracked(scripts)?;
    let lacks_run_bit = |script: &&PathBuf| !trusts_disk && index.get(*script) != Some(&true);
    Ok(Sharing {
        ignored: among_all(repository.ignored(&all)?),
        without_run_bit: scripts.iter().filter(lacks_run_bit).cloned().collect(),
        uncommitted: among_all(repository.uncommitted(&all)?),
    })
}
