//! What Claude did in a turn or a session, from its transcript, the audit log and git.
//!
//! The transcript has every call of the main agent, the log adds those of subagents, and git
//! adds the files that commands changed. Any of the three may be missing.

mod backwards;
mod describe;
mod logged;
mod test_runs;
mod transcript;
mod writes;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

pub use self::describe::list_files;
pub use self::logged::last_turn;
use super::changes::{self, Untracked};
use super::hook::Hook;
use crate::audit::{Outcome, Subject};
use crate::claude::tool;
use crate::platform;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Period {
    Turn,
    Session,
}

/// One tool call.
#[derive(Debug)]
pub struct Step {
    id: String,
    tool: String,
    command: Option<String>,
    file: Option<PathBuf>,
    outcome: Outcome,
}

pub struct Activity {
    /// Oldest first.
    pub steps: Vec<Step>,
    pub changed: Vec<PathBuf>,
    /// Whether the transcript could be read, so that no steps means that there were none.
    pub is_certain: bool,
    /// Whether the log had a part, so that subagents' calls are among the steps.
    is_logged: bool,
}

impl Step {
    fn new(id: &str, tool: &str, input: &Subject, outcome: Outcome) -> Self {
        Self {
            id: id.to_owned(),
            tool: tool.to_owned(),
            command: input.command().filter(|_| tool::takes_command(tool)).map(str::to_owned),
            file: input.file().map(PathBuf::from),
            outcome,
        }
    }

    fn ran(&self) -> bool {
        !self.outcome.is_stop()
    }

    fn edited(&self) -> Option<&Path> {
        let edits = matches!(&*self.tool, "Edit" | "MultiEdit" | "Write" | "NotebookEdit");
        self.file.as_deref().filter(|_| edits && self.outcome == Outcome::Ok)
    }

    fn command_that_ran(&self) -> Option<&str> {
        self.command.as_deref().filter(|_| self.ran())
    }

    /// Whether it may have changed files without saying which.
    fn may_write(&self) -> bool {
        self.command_that_ran().is_some_and(writes::may_write)
            || self.ran() && (self.is_subagent() || self.tool.starts_with("mcp__"))
    }

    fn is_subagent(&self) -> bool {
        tool::current_name(&self.tool) == "Agent"
    }
}

impl Activity {
    pub fn read(hook: &Hook, period: Period) -> Self {
        let path = hook.payload.transcript_path.as_deref().unwrap_or(Path::new(""));
        let transcript = transcript::read(path, period, &hook.payload.prompt_id);
        let logged = logged::read(hook, period, transcript.began);
        let is_logged = !logged.steps.is_empty();
        let mut steps = merged(transcript.steps, logged.steps);
        steps.reverse();

        let mut changed: Vec<_> = steps
            .iter()
            .filter_map(Step::edited)
            .map(|file| hook.project.behind_links(file))
            .collect();
        if let Some(began) = transcript.began.or(logged.began)
            && steps.iter().any(Step::may_write)
        {
            changed.extend(changed_since(hook, began, &steps));
        }
        let mut seen = HashSet::new();
        changed.retain(|file| seen.insert(file.clone()));
        Self { steps, changed, is_certain: transcript.has_messages, is_logged }
    }
}

/// Both lists are newest first. A call that only the log has keeps its place among the others.
fn merged(told: Vec<Step>, logged: Vec<Step>) -> Vec<Step> {
    let mut ahead: HashSet<_> = told.iter().map(|step| step.id.clone()).collect();
    let (mut steps, mut told, mut passed) = (Vec::new(), told.into_iter(), HashSet::new());
    for step in logged {
        if ahead.contains(&step.id) {
            while ahead.contains(&step.id)
                && let Some(next) = told.next()
            {
                passed.extend(ahead.take(&next.id));
                steps.push(next);
            }
        } else if !passed.contains(&step.id) {
            steps.push(step);
        }
    }
    steps.extend(told);
    steps
}

/// The files, not ignored by git, that were written, renamed or removed after `began`.
fn changed_since(hook: &Hook, began: Timestamp, steps: &[Step]) -> Vec<PathBuf> {
    let Some(repository) = &hook.project.repository else { return Vec::new() };
    let committed = changes::committed_since(repository, began);
    let status = changes::status(repository, Untracked::Files);
    let uncommitted = status.into_iter().flat_map(|status| status.files).map(|file| file.path);

    // A file that is gone left its time on a folder, but so does any new file beside it.
    let removed_any =
        LazyCell::new(|| steps.iter().filter_map(Step::command_that_ran).any(writes::removes));
    let is_new = |path: &PathBuf| {
        let folders = path.ancestors().skip(1).take_while(|_| *removed_any);
        let nearest =
            std::iter::once(&**path).chain(folders).find_map(|path| path.symlink_metadata().ok());
        let time = nearest
            .and_then(|metadata| Timestamp::try_from(platform::last_change(&metadata)?).ok());
        time.is_some_and(|time| time >= began)
    };
    uncommitted.chain(committed()).filter(is_new).collect()
}
