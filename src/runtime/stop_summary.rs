//! The stop-summary template: tells the user what a turn did.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::activity::{self, Activity, Period, list_files};
use super::answer::Answer;
use super::changes::{self, Untracked};
use super::hook::Hook;
use super::{logger, scopes, tell_user};
use crate::audit::{self, Kind, Turn};
use crate::document;

pub fn run(hook: &Hook) -> Result<Answer> {
    let Hook { payload, project, .. } = hook;
    let unmerged = project.repository.as_ref().map(changes::unmerged);
    let activity = Activity::read(hook, Period::Turn);
    if activity.steps.is_empty() && activity.is_certain {
        return Ok(Answer::Nothing);
    }
    let conflicts = conflicts(hook, &activity, unmerged.map(|files| files()).unwrap_or_default());
    if !conflicts.is_empty() && !payload.stop_hook_active {
        return Ok(Answer::Block(format!(
            "Merge conflicts are unresolved in {}. If they are part of your task, resolve them and \
             `git add` each file. Otherwise leave them, and tell the user that they remain.",
            list_files(project, &conflicts)
        )));
    }
    let mut summary = match activity.steps.is_empty() {
        false => format!("This turn: {}", activity.describe(project)),
        true => uncommitted(hook).unwrap_or_default(),
    };
    if !conflicts.is_empty() {
        summary += &format!("\nUnresolved merge conflicts: {}", list_files(project, &conflicts));
    }
    let turn = Turn {
        time: audit::now(),
        session: payload.session_id.clone(),
        summary: summary.trim_start().to_owned(),
        files: activity.changed.iter().map(|file| project.display(file)).collect(),
        prompt_id: payload.prompt_id.clone(),
        project: project.main.to_string_lossy().into_owned(),
    };
    if turn.summary.is_empty() || is_repeat(hook, &turn, &activity) {
        return Ok(Answer::Nothing);
    }
    // The user is better served by the summary than by an error in its place.
    logger::record(hook, hook.scope, Kind::Turns, &turn, None)
        .unwrap_or_else(|error| tell_user(&format!("{error:#}")));
    Ok(Answer::Message(turn.summary))
}

/// Whether the user has just been told this: another hook may have sent Claude back for nothing.
fn is_repeat(hook: &Hook, turn: &Turn, activity: &Activity) -> bool {
    let is_same_turn = |last: &Turn| last.prompt_id == turn.prompt_id || activity.steps.is_empty();
    (hook.payload.stop_hook_active || activity.steps.is_empty())
        && activity::last_turn(hook)
            .is_some_and(|last| is_same_turn(&last) && last.summary == turn.summary)
}

/// What is left to say when there is neither a transcript nor a logger.
fn uncommitted(hook: &Hook) -> Option<String> {
    if scopes::working_scope(hook, "logger").is_some() {
        return None;
    }
    let status = changes::status(hook.project.repository.as_ref()?, Untracked::Nothing).ok()?;
    let files: Vec<_> = status.files.into_iter().map(|file| file.path).collect();
    (!files.is_empty())
        .then(|| format!("Uncommitted changes: {}", list_files(&hook.project, &files)))
}

/// Unmerged files, and during a merge those that were added with their markers still in.
fn conflicts(hook: &Hook, activity: &Activity, mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    if hook.project.repository.as_ref().and_then(changes::operation).is_some() {
        files.extend(activity.changed.iter().filter(|file| has_markers(file)).cloned());
    }
    files.sort();
    files.dedup();
    files
}

fn has_markers(file: &Path) -> bool {
    let bytes = document::read_bytes(file).ok().flatten().unwrap_or_default();
    let mut lines = bytes.split(|&byte| byte == b'\n');
    ["<<<<<<< ", "=======", ">>>>>>> "]
        .iter()
        .all(|marker| lines.any(|line| line.starts_with(marker.as_bytes())))
}
