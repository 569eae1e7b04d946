//! Whether something that a hook starts is absent, and whether the hook was counting on it.

use std::path::{Path, PathBuf};

use super::entry::{Entry, Run};
use super::exam::Exam;
use super::follow::is_generated;
use super::trace::{Anchor, Condition, Fallback, Language, Launch, Via};
use crate::scope::Scope;
use crate::shell::{is_shell, listed};

/// Programs that may make a file which the same command then runs.
const MAKERS: &str =
    "make cargo npm pnpm yarn tsc esbuild cc gcc pip curl wget cp mv tee ln virtualenv";

impl Exam<'_> {
    pub fn is_absent(&self, entry: &Entry, launch: &Launch) -> bool {
        let Some(path) = &launch.path else { return !self.finds_program(entry, &launch.name) };
        match &launch.via {
            Via::Interpreter(program, _) if !is_shell(program) => {
                !self.disk.exists(path) && !self.disk.exists(&path.with_added_extension("js"))
            }
            _ => !self.disk.is_file(path),
        }
    }

    pub fn finds_program(&self, entry: &Entry, name: &str) -> bool {
        let in_plugin = |root: &Path| self.disk.is_file(&root.join("bin").join(name));
        self.disk.has_program(name, entry.environment.search_path())
            || entry.environment.plugin_root().is_some_and(in_plugin)
    }

    /// Whether the hook has no other plan for when `launch` is absent.
    pub fn counts_on(&self, entry: &Entry, run: &Run, launch: &Launch) -> bool {
        let trace = &run.unit.trace;
        let is_last_resort = || {
            let mut tried = std::iter::successors(launch.flow.instead_of, |&it| {
                trace.launches[it].flow.instead_of
            });
            launch.flow.instead_of.is_some()
                && tried.all(|it| self.is_absent(entry, &trace.launches[it]))
        };
        let is_in_command = run.is_command();
        let is_reached = launch.flow.condition.is_main_path()
            || is_in_command
                && (launch.path.is_some() || launch.flow.condition == Condition::Pattern)
            || launch.name == "jq"
            || is_last_resort();
        run.is_needed
            && is_reached
            && launch.flow.fallback != Fallback::Alternative
            && !entry.units().any(|unit| unit.trace.probes(launch))
    }

    /// Whether what would read the script exits 2 when there is none.
    pub fn exits_2_without(&self, run: &Run, launch: &Launch) -> bool {
        match &launch.via {
            Via::Interpreter(program, _) if listed("sh dash", program) => self.sh_is_dash(),
            Via::Interpreter(program, _) => Language::of_program(program) == Language::Python,
            Via::Source => run.unit.is_under_sh && self.sh_is_dash(),
            Via::Direct => false,
        }
    }

    /// Whether an earlier step of the same code may create the file.
    pub fn may_be_made(&self, run: &Run, launch: &Launch) -> bool {
        let Some(path) = &launch.path else { return false };
        let trace = &run.unit.trace;
        let mut earlier =
            trace.launches.iter().take_while(|other| other.span.start < launch.span.start);
        let makes = |other: &Launch| {
            let names_it = other.arguments.iter().any(|word| word.ends_with(&launch.name));
            other.via == Via::Direct
                && (listed(MAKERS, &other.name)
                    || other.arguments.iter().any(|it| listed("build venv", it)))
                && (names_it || is_generated(path, &self.host.start))
        };
        earlier.any(makes) || trace.paths.iter().any(|(_, written)| Path::new(written) == path)
    }

    /// For a relative path that is absent, the variable whose folder does hold it, and the rest.
    pub fn meant_anchor(&self, entry: &Entry, launch: &Launch) -> Option<(&'static str, PathBuf)> {
        let relative = launch.path.as_ref()?.strip_prefix(&self.host.start).ok();
        let relative = relative.filter(|_| launch.anchor == Anchor::Drifting)?;
        let (host, source) = (self.host, entry.file.source);
        let beside_file = source.path.parent()?;
        let folders = [entry.environment.plugin_root(), Some(beside_file), Some(&*host.home)];
        let is_users = source.scope() == Some(Scope::User);
        let mut files = folders
            .into_iter()
            .take(if is_users { 3 } else { 2 })
            .flatten()
            .map(|it| it.join(relative));
        let file = files.find(|file| self.disk.is_file(file))?;
        let anchors = [
            ("CLAUDE_PLUGIN_ROOT", entry.environment.plugin_root()),
            ("CLAUDE_PROJECT_DIR", Some(&*host.start).filter(|_| !is_users)),
            ("HOME", Some(&*host.home)),
        ];
        anchors
            .into_iter()
            .find_map(|(name, folder)| Some((name, file.strip_prefix(folder?).ok()?.to_owned())))
    }
}
