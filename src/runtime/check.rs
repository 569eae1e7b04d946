//! The check template: after an edit, the project's lint or tests for that file.

use std::time::Instant;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::Answer;
use super::file_note::FileNote;
use super::globs::Globs;
use super::hook::Hook;
use super::sections::{Section, seconds};
use super::{formatter, task};

const DEFAULT_SECONDS: u32 = 60;
const DEFAULT_ASYNC_SECONDS: u32 = 300;
/// For all of a file's commands; with the formatter's time, less than the settings entry's.
const MOST_SECONDS: u32 = 540;

/// Commands to run after Claude edits a file. Claude is told only of failures.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CheckOptions {
    /// Each that matches runs, in order: `[{"files": "*.py", "run": "ruff check {file}"}]`. Add
    /// `"async": true` to a slow one.
    commands: Vec<Check>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Check {
    /// The files to check.
    files: Globs,
    /// A shell command; `{file}` is the edited file and `{dir}` its folder.
    run: String,
    /// Whether Claude works on while it runs, and hears of a failure later.
    #[serde(default, rename = "async")]
    is_async: bool,
    /// Seconds allowed. Default: 60, or 300 with `async`.
    timeout: Option<u32>,
}

impl Section for CheckOptions {
    const NAME: &str = "check";

    fn merge(&mut self, later: Self) {
        self.commands.extend(later.commands);
    }
}

/// The settings call this twice for each edit: once for Claude to wait on, once with `--async`.
pub fn run(hook: &Hook, is_async: bool) -> Result<Answer> {
    let Some(file) = hook.edited_file() else { return Ok(Answer::Nothing) };
    let mut checks = match hook.options::<CheckOptions>() {
        Ok(options) => options.commands,
        Err(_) if is_async => return Ok(Answer::Nothing),
        Err(error) => return Ok(Answer::Context(format!("hookman check did not run: {error}"))),
    };
    checks.retain(|check| check.is_async == is_async && check.files.matches(&file.relative));
    if checks.is_empty() {
        return Ok(Answer::Nothing);
    }
    formatter::finish_first(hook, &file);

    let call = hook.payload.tool_use_id.as_str();
    let subject = format!("{} {:?} ", hook.payload.session_id, file.path);
    let latest_edit = || FileNote::open(&hook.host, "checking", &file.path);
    if is_async {
        latest_edit().and_then(|note| note.replace(&(subject.clone() + call))).ok();
    }
    let deadline = Instant::now() + seconds(None, MOST_SECONDS, MOST_SECONDS);
    let default = if is_async { DEFAULT_ASYNC_SECONDS } else { DEFAULT_SECONDS };
    let (mut ran, mut failures) = (Vec::new(), Vec::new());
    for Check { run, timeout, .. } in &checks {
        if ran.contains(&run) {
            continue;
        }
        ran.push(run);
        let left = deadline.saturating_duration_since(Instant::now());
        let timeout = seconds(*timeout, default, MOST_SECONDS).min(left);
        if let Err(how) = task::run_check(&hook.host, &file.project, run, Some(&file.path), timeout)
        {
            failures.push(format!("After the edit to {file}, `{}` {how}", file.named_in(run)));
        }
    }
    // Claude has edited the file again by now, and that edit has a check of its own.
    let is_later = |note: FileNote| note.read().strip_prefix(&subject).is_some_and(|it| it != call);
    let is_outdated = is_async && latest_edit().is_ok_and(is_later);
    Ok(if failures.is_empty() || is_outdated {
        Answer::Nothing
    } else {
        Answer::Context(failures.join("\n\n"))
    })
}
