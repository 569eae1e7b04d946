//! Running a project's tools, and telling Claude how one failed.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::project::Project;
use super::worktree;
use crate::host::Host;
use crate::process::{self, Finished};
use crate::{platform, redact, wording};

/// Where package managers put a project's own tools.
const TOOL_FOLDERS: &[&str] = &[
    "node_modules/.bin",
    "vendor/bin",
    if cfg!(windows) { ".venv/Scripts" } else { ".venv/bin" },
    if cfg!(windows) { "venv/Scripts" } else { "venv/bin" },
];
const REPORTED_LINES: usize = 40;
/// Claude Code takes 10,000 characters from a hook, and several tools may fail at once.
const REPORTED_BYTES: usize = 3000;

/// `PATH` for work in `folder`: the nearest package's tools first, the user's last.
pub fn search_path(host: &Host, project: &Project, folder: &Path) -> OsString {
    // A new worktree has nothing installed, so the main checkout's tools stand in.
    let in_main = folder.strip_prefix(&project.root).ok().map(|inside| project.main.join(inside));
    let in_main = in_main.filter(|_| project.main != project.root);
    let packages = std::iter::once(folder)
        .chain(in_main.as_deref())
        .flat_map(|folder| project.packages_around(folder));
    let own = packages.flat_map(|package| TOOL_FOLDERS.iter().map(|tools| package.join(tools)));
    let users = host.var("PATH").into_iter().flat_map(std::env::split_paths);
    let can_be_listed = |folder: &PathBuf| std::env::join_paths([folder]).is_ok();
    let folders = own.filter(|tools| tools.is_dir()).chain(users).filter(can_be_listed);
    std::env::join_paths(folders).unwrap_or_default()
}

/// A command from the options, run by the shell in the project's folder.
///
/// `{file}` and `{dir}` become parameters of the shell, so a file's name is never read as code.
pub fn shell_command(
    host: &Host,
    project: &Project,
    written: &str,
    file: Option<&Path>,
) -> Command {
    let folder = file.and_then(Path::parent).unwrap_or(&project.root);
    let mut command = Command::new(platform::SHELL);
    // With one stream, the end of the output is what a person would have seen last.
    command.arg("-c").arg(format!("exec 2>&1; {}", with_parameters(written))).arg("sh");
    command.args(file).arg(folder).current_dir(&project.root);
    command.env("PATH", search_path(host, project, folder));
    command
}

/// Runs a check from the options.
pub fn run_check(
    host: &Host,
    project: &Project,
    written: &str,
    file: Option<&Path>,
    timeout: Duration,
) -> Result<(), String> {
    let mut command = shell_command(host, project, written, file);
    // Test runners such as vitest would otherwise wait for the next change.
    command.env("CI", host.var("CI").unwrap_or("true".as_ref()));
    command.envs(worktree::python_path(host, project).map(|path| ("PYTHONPATH", path)));
    run(&mut command, b"", timeout).map(drop).map_err(|how| how + &worktree::caveat(project))
}

/// As `shell_command`, but without the shell. `None` unless `written` is a program and plain words.
pub fn plain_command(
    host: &Host,
    project: &Project,
    written: &str,
    file: &Path,
) -> Option<Command> {
    let folder = file.parent()?;
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+,@".contains(c);
    let word = |word| match word {
        "{file}" => Some(file.as_os_str()),
        "{dir}" => Some(folder.as_os_str()),
        _ => str::chars(word).all(is_plain).then(|| word.as_ref()),
    };
    let words = written.split(' ').filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(word).collect::<Option<_>>()?;
    let (name, arguments) = words.split_first()?;
    let path = search_path(host, project, folder);
    let mut command = Command::new(which::which_in(name, Some(&path), &project.root).ok()?);
    command.args(arguments).current_dir(&project.root).env("PATH", path).env("PWD", &project.root);
    Some(command)
}

fn with_parameters(written: &str) -> String {
    let (mut script, mut rest, mut quote) = (String::new(), written, None);
    while let Some(next) = rest.chars().next() {
        let placeholders = [("{file}", 1), ("{dir}", 2)];
        if let Some((name, number)) = placeholders.iter().find(|(name, _)| rest.starts_with(name)) {
            // Closes whatever quote is open, and opens it again.
            let quote = quote.map(String::from).unwrap_or_default();
            script.push_str(&format!("{quote}\"${{{number}}}\"{quote}"));
            rest = &rest[name.len()..];
            continue;
        }
        let escapes = next == '\\' && quote != Some('\'');
        let (taken, after) = rest.split_at(rest.ceil_char_boundary(1 + usize::from(escapes)));
        match next {
            '\'' | '"' if quote.is_none() => quote = Some(next),
            _ if quote == Some(next) => quote = None,
            _ => {}
        }
        script.push_str(taken);
        rest = after;
    }
    script
}

/// Runs a tool. The error says how it failed, in words that follow its name.
pub fn run(command: &mut Command, input: &[u8], timeout: Duration) -> Result<Finished, String> {
    judge(attempt(command, input, timeout), timeout)
}

/// The first half of `run`, which fails only if the tool cannot start.
pub fn attempt(command: &mut Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    process::run(command.env("NO_COLOR", "1"), input, timeout)
}

pub fn judge(attempt: io::Result<Finished>, timeout: Duration) -> Result<Finished, String> {
    let done = attempt.map_err(|error| format!("could not start: {error}"))?;
    let how = match done.code() {
        Some(0) => return Ok(done),
        Some(code) => format!("failed with exit code {code}"),
        None if done.timed_out() => {
            format!(
                "timed out after {}",
                wording::count(timeout.as_secs_f64().ceil() as usize, "second")
            )
        }
        None => "was ended by a signal".to_owned(),
    };
    match end_of_output(&[done.stdout, done.stderr].concat()).as_str() {
        "" => Err(how),
        output => Err(format!("{how}:\n{output}")),
    }
}

fn end_of_output(output: &[u8]) -> String {
    // More is masked than is shown, so that a secret which the cut falls in is still known.
    let end = String::from_utf8_lossy(&output[output.len().saturating_sub(4 * REPORTED_BYTES)..]);
    let plain = anstream::adapter::strip_str(&end).to_string();
    let masked = redact::mask(plain.trim());
    let by_lines = masked.rmatch_indices('\n').nth(REPORTED_LINES - 1).map_or(0, |(at, _)| at + 1);
    match by_lines.max(masked.ceil_char_boundary(masked.len().saturating_sub(REPORTED_BYTES))) {
        0 => masked.into_owned(),
        start => format!("{}…\n{}", first_error(output, &masked[start..]), &masked[start..]),
    }
}

/// A compiler's first error, where its warnings have pushed that out of `shown`.
fn first_error(output: &[u8], shown: &str) -> String {
    const LINES: usize = 8;
    let plain = anstream::adapter::strip_bytes(output).into_vec();
    let plain = String::from_utf8_lossy(&plain);
    let lines = plain.split_inclusive('\n').skip_while(|line| !line.starts_with("error"));
    let error: String = lines.take(LINES).take_while(|line| !line.trim().is_empty()).collect();
    let error = redact::excerpt(&error, REPORTED_BYTES / 4);
    if shown.contains(error.trim_end_matches('…').trim()) { String::new() } else { error }
}
