//! An activity in a few lines that a person takes in at a glance.

use std::path::PathBuf;

use super::{Activity, Step, test_runs, writes};
use crate::redact;
use crate::runtime::commands;
use crate::runtime::project::Project;
use crate::text::printable;
use crate::wording::count;

const MOST_FILES: usize = 6;
const MOST_CALLS: usize = 3;
const MOST_COMMAND_BYTES: usize = 60;

impl Activity {
    /// Masked, and safe to print.
    pub fn describe(&self, project: &Project) -> String {
        let commands: Vec<_> =
            self.steps.iter().filter(|step| step.ran() && step.command.is_some()).collect();
        let failed: Vec<_> = self.steps.iter().filter(|step| step.outcome.is_failure()).collect();
        let stopped: Vec<_> = self.steps.iter().filter(|step| !step.ran()).collect();

        let mut lines = vec![count(self.steps.len(), "tool call")];
        if !self.changed.is_empty() {
            let files = list_files(project, &self.changed);
            lines.push(format!("Changed {}: {files}", count(self.changed.len(), "file")));
        }
        let groups = [
            (format!("Ran {}", count(commands.len(), "command")), commands),
            (format!("{} failed", count(failed.len(), "call")), failed),
            (format!("{} stopped", count(stopped.len(), "call")), stopped),
        ];
        for (heading, steps) in groups.into_iter().filter(|(_, steps)| !steps.is_empty()) {
            let names = steps.iter().map(|step| step.name(project));
            lines.push(format!("{heading}: {}", some_of(names, MOST_CALLS)));
        }
        lines.extend(self.untested(project).map(str::to_owned));
        lines.join("\n")
    }

    fn untested(&self, project: &Project) -> Option<&'static str> {
        let is_source =
            |file: &&PathBuf| test_runs::is_source(file) && project.relative(file).is_some();
        let sources: Vec<_> = self.changed.iter().filter(is_source).collect();
        let is_blind = !self.is_logged && self.steps.iter().any(Step::is_subagent);
        if is_blind || sources.is_empty() {
            return None;
        }
        let mut is_edited_since = false;
        for step in self.steps.iter().rev() {
            is_edited_since |=
                step.edited().is_some_and(|file| sources.contains(&&project.behind_links(file)));
            for run in
                commands::invocations(step.command_that_ran().unwrap_or_default()).iter().rev()
            {
                if test_runs::is_test_run(run) {
                    return is_edited_since.then_some("Source was edited after the last test run");
                }
                is_edited_since |= sources.iter().any(|file| writes::edits(run, file));
            }
        }
        Some("Source was edited and no tests were run")
    }
}

impl Step {
    fn name(&self, project: &Project) -> String {
        match (&self.command, &self.file) {
            (Some(command), _) => {
                let command = redact::excerpt(command.trim(), MOST_COMMAND_BYTES);
                let cut = command.split_once('\n').map(|(first, _)| format!("{first}…"));
                format!("`{}`", printable(&cut.unwrap_or(command)))
            }
            (None, Some(file)) => format!("{} {}", printable(&self.tool), project.display(file)),
            (None, None) => printable(&self.tool).into_owned(),
        }
    }
}

pub fn list_files(project: &Project, files: &[PathBuf]) -> String {
    some_of(files.iter().map(|file| project.display(file)), MOST_FILES)
}

fn some_of(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let left_out = names.len().saturating_sub(most);
    let listed = names.take(most).collect::<Vec<_>>().join(", ");
    if left_out == 0 { listed } else { format!("{listed} and {left_out} more") }
}
