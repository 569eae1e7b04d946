//! The context template: where the repository stands as a session starts.

use anyhow::Result;

use super::answer::Answer;
use super::changes::{self, Untracked};
use super::hook::Hook;
use crate::git::Question;
use crate::{redact, text, wording};

const MOST_FILES: usize = 20;
const MOST_LINE_BYTES: usize = 200;

/// States facts and gives no orders, which Claude would distrust from a hook.
pub fn run(hook: &Hook) -> Result<Answer> {
    let Some(repository) = &hook.project.repository else { return Ok(Answer::Nothing) };
    let options = ["log", "-5", "--no-show-signature", "--format=- %h %s (%cr)"];
    let log = Question::ask(repository.command().args(options));
    let status = changes::status(repository, Untracked::Folders)?;
    let mut facts = vec![branch(&status.branch)];
    facts.extend(changes::operation(repository).map(|name| format!("A {name} is in progress.")));
    match status.files.len() {
        0 => facts.push("There are no uncommitted changes.".to_owned()),
        all => {
            facts.push(format!("Uncommitted changes, in {}:", wording::count(all, "file")));
            facts.extend(status.files.iter().take(MOST_FILES).map(|file| {
                let name = file.path.strip_prefix(&repository.root).unwrap_or(&file.path);
                format!("- {} ({})", name.display(), file.state)
            }));
            facts.extend((all > MOST_FILES).then(|| format!("- and {} more", all - MOST_FILES)));
        }
    }
    facts.extend(recent_commits(log));
    let safe =
        |fact: &String| text::printable(&redact::excerpt(fact, MOST_LINE_BYTES)).into_owned();
    Ok(Answer::Context(facts.iter().map(safe).collect::<Vec<_>>().join("\n")))
}

/// Words the first line of `git status --branch`, such as `main...origin/main [ahead 2]`.
fn branch(header: &str) -> String {
    if let Some(name) = header.strip_prefix("No commits yet on ") {
        return format!("The current git branch is {name}, which has no commits yet.");
    }
    let (names, distance) =
        header.trim_end_matches(']').split_once(" [").unwrap_or((header, "level"));
    match names.split_once("...") {
        Some((name, upstream)) => {
            format!("The current git branch is {name}, which tracks {upstream} ({distance}).")
        }
        None if header == "HEAD (no branch)" => {
            "No git branch is checked out: HEAD is detached.".to_owned()
        }
        None => format!("The current git branch is {names}."),
    }
}

fn recent_commits(log: Question) -> Vec<String> {
    // git fails here on a branch with no commits.
    let Ok(log) = log.answer() else { return Vec::new() };
    format!("Recent commits:\n{}", String::from_utf8_lossy(&log))
        .lines()
        .map(str::to_owned)
        .collect()
}
