//! The formatter template: the edited file, through the formatter that its project uses.

mod black;
mod detect;
mod ruff;
mod rustfmt;
mod table;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::detect::{FoundFormatter, formatters_in, json_indentation};
use super::answer::Answer;
use super::check::CheckOptions;
use super::file_note::FileNote;
use super::globs::Globs;
use super::hook::{EditedFile, Hook};
use super::payload::Payload;
use super::project::Project;
use super::sections::{Section, seconds};
use super::{scopes, task};
use crate::host::Host;
use crate::scope::Scope;

const DEFAULT_SECONDS: u32 = 20;
/// Less than the settings entry's timeout.
const MOST_SECONDS: u32 = 55;
/// Folders of other people's code.
const NOT_OURS: &[&str] = &[".git", "node_modules", ".venv", "site-packages"];

/// Formatting each file that Claude edits.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FormatterOptions {
    /// Your own, of which the first that matches replaces any built-in one:
    /// `[{"files": "*.sql", "run": "sqlfluff fix {file}"}]`.
    commands: Vec<OwnFormatter>,
    /// Files to leave as Claude wrote them: `["generated/", "*.snap"]`.
    exclude: Globs,
    /// Seconds allowed, at most 55. Default: 20.
    timeout: Option<u32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct OwnFormatter {
    /// The files to format.
    files: Globs,
    /// A shell command that rewrites `{file}`, which comes last if it is not named.
    run: String,
}

impl Section for FormatterOptions {
    const NAME: &str = "formatter";

    fn merge(&mut self, later: Self) {
        self.commands.splice(..0, later.commands);
        self.exclude.extend(later.exclude);
        self.timeout = later.timeout.or(self.timeout);
    }
}

pub fn run(hook: &Hook) -> Result<Answer> {
    let Some(file) = hook.edited_file() else { return Ok(Answer::Nothing) };
    let result = match scopes::is_installed(hook, CheckOptions::NAME) {
        true => format_once(hook, hook.scope, &file),
        false => format(hook, hook.scope, &file),
    };
    Ok(match result {
        Ok(()) => Answer::Nothing,
        Err(why) => {
            Answer::Context(format!("The edit to {file} was saved but not formatted: {why}"))
        }
    })
}

/// Returns once this edit has been formatted, if it is going to be.
///
/// Hooks start together, so the formatter may not have begun; then its work is done here.
pub fn finish_first(hook: &Hook, file: &EditedFile) {
    if let Some(scope) = scopes::working_scope(hook, FormatterOptions::NAME) {
        // A failure is the formatter's own to report.
        format_once(hook, scope, file).ok();
    }
}

/// Formats under a lock, unless another hook of this call has already tried.
fn format_once(hook: &Hook, scope: Scope, file: &EditedFile) -> Result<(), String> {
    let stamp = || {
        let state = file.state();
        // Every call of `hookman test` has the same id, but a transcript of its own.
        let Payload { tool_use_id, transcript_path, .. } = &hook.payload;
        format!("{tool_use_id} {transcript_path:?} {:?} {state:?}\n", file.path)
    };
    // A state folder that cannot be written must not keep the file from being formatted.
    let Ok(note) = FileNote::open(&hook.host, "formatting", &file.path) else {
        return format(hook, scope, file);
    };
    match note.read().strip_prefix(&stamp()) {
        Some("") => return Ok(()),
        Some(failure) => return Err(failure.to_owned()),
        None => {}
    }
    let result = format(hook, scope, file);
    let record = stamp() + result.as_ref().err().map_or("", String::as_str);
    note.replace(&record).ok();
    result
}

fn format(hook: &Hook, scope: Scope, file: &EditedFile) -> Result<(), String> {
    let (host, project) = (&hook.host, &file.project);
    let options =
        FormatterOptions::load(host, scope, &project.root).map_err(|error| error.to_string())?;
    let is_foreign = file.relative.iter().any(|part| NOT_OURS.iter().any(|name| part == *name));
    if is_foreign || options.exclude.matches(&file.relative) {
        return Ok(());
    }
    let timeout = seconds(options.timeout, DEFAULT_SECONDS, MOST_SECONDS);
    if let Some(own) = options.commands.iter().find(|own| own.files.matches(&file.relative)) {
        return run_own(host, file, &own.run, timeout)
            .map_err(|how| format!("`{}` {how}", own.run));
    }
    let Some(found) = detect::for_file(host, project, &file.path) else { return Ok(()) };
    run_built_in(project, &found, &file.path, timeout)
        .map_err(|how| format!("`{}` {how}", found.name()))
}

fn run_own(host: &Host, file: &EditedFile, run: &str, timeout: Duration) -> Result<(), String> {
    let EditedFile { project, path, .. } = file;
    let names_file = run.contains("{file}") || run.contains("{dir}");
    let written = format!("{}{}", run.trim_end(), if names_file { "" } else { " {file}" });
    // A shell costs as much as a quick formatter, but only it starts a script that has no shebang.
    let attempt = |mut command| task::attempt(&mut command, b"", timeout);
    let direct =
        task::plain_command(host, project, &written, path).map(attempt).filter(Result::is_ok);
    let in_shell = || attempt(task::shell_command(host, project, &written, Some(path)));
    task::judge(direct.unwrap_or_else(in_shell), timeout).map(drop)
}

fn run_built_in(
    project: &Project,
    found: &FoundFormatter,
    file: &Path,
    timeout: Duration,
) -> Result<(), String> {
    let Some(program) = &found.program else { return Ok(()) };
    let mut command = Command::new(program);
    if found.name() == table::RUSTFMT {
        return rustfmt::format(command, project, file, timeout);
    }
    if found.name() == table::RUFF && ruff::only_lints(project, found, file, timeout) {
        return Ok(());
    }
    if found.name() == table::BLACK {
        command.args(black::exclusions(&found.folder));
    }
    command.current_dir(&found.folder);
    if let (Some(name), Some(folder)) = (found.formatter.ignore_file, file.parent()) {
        honour_ignore_files(&mut command, project, folder, name);
    }
    task::run(command.args(found.formatter.arguments).arg(file), b"", timeout).map(drop)
}

/// prettier reads only the ignore files of the folder it runs in, unless it is told of others.
fn honour_ignore_files(command: &mut Command, project: &Project, folder: &Path, name: &str) {
    let holders: Vec<_> =
        project.packages_around(folder).filter(|it| it.join(name).is_file()).collect();
    let [nearest, outer @ ..] = &holders[..] else { return };
    command.current_dir(nearest);
    if !outer.is_empty() {
        // Before version 3 only the last one counts.
        let files = [nearest.join(".gitignore")]
            .into_iter()
            .chain(holders.iter().rev().map(|it| it.join(name)));
        command.args(files.flat_map(|file| ["--ignore-path".into(), file]));
    }
}
