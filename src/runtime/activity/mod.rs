//! What Claude did in a turn or a session, from its transcript, the audit log and git.
//!
//! The transcript has every call of the main agent, the log adds those of subagents, and git
//! adds the files that commands changed. Any of the three may be missing.

mod backwards;
mod describe;
mod test_runs;
mod transcript;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::backwards::Backwards;
pub use self::describe::list_files;
use super::changes::{self, Untracked};
use super::hook::Hook;
use super::logger;
use crate::audit::{self, Call, Folder, Kind, Outcome, Subject, Turn};
use crate::claude::tool;
use crate::scope::Scope;

/// How far back the log is read, so that a long one costs no more than a short one.
const MOST_LOG_BYTES: usize = 1 << 20;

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
    has_subagents: bool,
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

    fn is_subagent(&self) -> bool {
        tool::current_name(&self.tool) == "Agent"
    }
}

impl Activity {
    pub fn read(hook: &Hook, period: Period) -> Self {
        let path = hook.payload.transcript_path.as_deref().unwrap_or(Path::new(""));
        let transcript = transcript::read(path, period, &hook.payload.prompt_id);
        let (logged, first_logged) = logged_steps(hook, period, transcript.began);
        let has_subagents = !logged.is_empty();
        let mut steps = merged(transcript.steps, logged);
        steps.reverse();

        let mut changed: Vec<_> =
            steps.iter().filter_map(Step::edited).map(Path::to_owned).collect();
        let may_write = |step: &Step| {
            step.ran()
                && (step.command.is_some() || step.is_subagent() || step.tool.starts_with("mcp__"))
        };
        if let Some(began) = transcript.began.or(first_logged)
            && steps.iter().any(may_write)
        {
            changed.extend(changed_since(hook, began));
        }
        let mut seen = HashSet::new();
        changed.retain(|file| seen.insert(file.clone()));
        Self { steps, changed, is_certain: transcript.has_messages, has_subagents }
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

/// The period's calls in the log, newest first, and when the first of them began.
fn logged_steps(
    hook: &Hook,
    period: Period,
    began: Option<Timestamp>,
) -> (Vec<Step>, Option<Timestamp>) {
    let payload = &hook.payload;
    let mut since = began.map(audit::written).unwrap_or_default();
    if period == Period::Turn && payload.prompt_id.is_empty() {
        since = since.max(last_turn(hook).map(|turn| turn.time).unwrap_or_default());
    }
    let (mut steps, mut first) = (Vec::<Step>::new(), None);
    let mut ran = HashSet::new();
    visit_recent(hook, Kind::Calls, |line| {
        let Some(call) = Call::parse(line) else { return true };
        let is_earlier_turn = period == Period::Turn
            && !payload.prompt_id.is_empty()
            && !call.prompt_id.is_empty()
            && call.prompt_id != payload.prompt_id;
        // The guard's question is no step of its own if the user then let the call run.
        let was_approved = call.outcome == Outcome::Asked && ran.contains(&*call.id);
        let is_recent = *call.time >= *since;
        if is_recent && call.session == payload.session_id && !is_earlier_turn && !was_approved {
            let duration = std::time::Duration::from_millis(call.duration_ms.unwrap_or(0) + 1000);
            first =
                call.time.parse().ok().and_then(|end: Timestamp| end.checked_sub(duration).ok());
            steps.push(Step::new(&call.id, &call.tool, &call.input, call.outcome));
            ran.insert(call.id.into_owned());
        }
        is_recent
    });
    (steps, first)
}

/// The latest summary that was recorded for this session.
pub fn last_turn(hook: &Hook) -> Option<Turn> {
    let mut last = None;
    visit_recent(hook, Kind::Turns, |line| {
        let turn = serde_json::from_slice(line).ok();
        last = last.take().or(turn.filter(|turn: &Turn| turn.session == hook.payload.session_id));
        last.is_none()
    });
    last
}

/// Shows `visit` the last lines of the project's log and then the user's, newest first, each for
/// as long as it returns true.
fn visit_recent(hook: &Hook, kind: Kind, mut visit: impl FnMut(&[u8]) -> bool) {
    let mut visit_folder = |folder: Folder| {
        let mut room = MOST_LOG_BYTES;
        for file in folder.files(kind).ok()?.iter().rev() {
            let mut lines = Backwards::open(&file.path)?;
            while let Some(line) = lines.previous() {
                room = room.checked_sub(line.len() + 1).filter(|_| visit(line))?;
            }
        }
        Some(())
    };
    for scope in [Scope::Project, Scope::User] {
        visit_folder(logger::folder(hook, scope));
    }
}

/// The files, not ignored by git, that were written or removed after `began`.
fn changed_since(hook: &Hook, began: Timestamp) -> Vec<PathBuf> {
    let Some(repository) = &hook.project.repository else { return Vec::new() };
    let status = changes::status(repository, Untracked::Files);
    let uncommitted = status.into_iter().flat_map(|status| status.files).map(|file| file.path);
    let committed = changes::committed_since(repository, began).unwrap_or_default();
    // A file that is gone left its time on the nearest folder that is not.
    let is_new = |path: &PathBuf| {
        let nearest = path.ancestors().find_map(|path| path.symlink_metadata().ok());
        let time = nearest.and_then(|metadata| Timestamp::try_from(metadata.modified().ok()?).ok());
        time.is_some_and(|time| time >= began)
    };
    uncommitted.chain(committed).filter(is_new).collect()
}
