//! Tool calls as the audit log records them.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use memchr::memmem::Finder;

use super::backwards::Backwards;
use super::{Period, Step};
use crate::audit::{self, Call, Folder, Kind, Outcome, Turn};
use crate::runtime::hook::Hook;
use crate::runtime::logger;
use crate::scope::Scope;

/// How far back the log is read, so that a long one costs no more than a short one.
const MOST_BYTES: usize = 1 << 20;
/// How long after a call's end the logger may have taken the time.
const LOGGER_DELAY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Logged {
    /// Newest first.
    pub steps: Vec<Step>,
    /// When the first of them began.
    pub began: Option<Timestamp>,
}

/// `began` is the start of the period, if the transcript gave it.
pub fn read(hook: &Hook, period: Period, began: Option<Timestamp>) -> Logged {
    let prompt_id = if period == Period::Turn { &*hook.payload.prompt_id } else { "" };
    let mut since = began.map(audit::written).unwrap_or_default();
    if period == Period::Turn && prompt_id.is_empty() {
        since = since.max(last_turn(hook).map(|turn| turn.time).unwrap_or_default());
    }
    let (mut logged, mut later_ids) = (Logged::default(), HashSet::new());
    visit_session(hook, Kind::Calls, &since, |line| {
        let Some(call) = Call::parse(line) else { return };
        let is_in_period =
            prompt_id.is_empty() || call.prompt_id.is_empty() || call.prompt_id == prompt_id;
        // The guard's question is no step of its own if the user then let the call run.
        let was_approved = call.outcome == Outcome::Asked && later_ids.contains(&*call.id);
        if call.session == hook.payload.session_id && is_in_period && !was_approved {
            let took = Duration::from_millis(call.duration_ms.unwrap_or(0)) + LOGGER_DELAY;
            logged.began =
                call.time.parse().ok().and_then(|end: Timestamp| end.checked_sub(took).ok());
            logged.steps.push(Step::new(&call.id, &call.tool, &call.input, call.outcome));
            later_ids.insert(call.id.into_owned());
        }
    });
    logged
}

/// The latest summary that was recorded for this session.
pub fn last_turn(hook: &Hook) -> Option<Turn> {
    let mut last = None;
    visit_session(hook, Kind::Turns, "", |line| {
        let is_ours = |turn: &Turn| turn.session == hook.payload.session_id;
        last = last.take().or_else(|| serde_json::from_slice(line).ok().filter(is_ours));
    });
    last
}

/// Shows `visit` the lines from `since` on that mention this session, newest first: those of the
/// project's log, then those of the user's.
fn visit_session(hook: &Hook, kind: Kind, since: &str, mut visit: impl FnMut(&[u8])) {
    let session = Finder::new(&hook.payload.session_id);
    let mut visit_folder = |folder: Folder| {
        let mut room = MOST_BYTES;
        for file in folder.files(kind).ok()?.iter().rev() {
            let mut lines = Backwards::open(&file.path)?;
            while let Some(line) = lines.previous() {
                let is_recent = audit::time_of(line).is_none_or(|time| time >= since.as_bytes());
                room = room.checked_sub(line.len() + 1).filter(|_| is_recent)?;
                if session.find(line).is_some() {
                    visit(line);
                }
            }
        }
        Some(())
    };
    for scope in [Scope::Project, Scope::User] {
        visit_folder(logger::folder(hook, scope));
    }
}
