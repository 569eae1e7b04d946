//! A hook with all the code that it runs.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::file::File;
use super::trace::{Anchor, Fallback, Launch, Value};
use super::unit::Unit;
use crate::claude::{Block, Hook};
use crate::host::Host;
use crate::shell::listed;

pub(super) struct Entry<'a> {
    pub index: usize,
    pub hook: &'a Hook,
    pub file: Arc<File<'a>>,
    pub environment: Arc<Environment<'a>>,
    /// The command first, then each script that it leads to; none for other kinds of handler.
    pub runs: Vec<Run<'a>>,
}

pub(super) struct Run<'a> {
    pub unit: Arc<Unit<'a>>,
    /// For a script, the run that starts it and which of that one's launches does.
    pub caller: Option<(usize, usize)>,
    /// It is reached on the main path, and no failure of it is expected.
    pub is_needed: bool,
}

/// The variables that the hooks of one source start with.
pub(super) struct Environment<'a> {
    pub host: &'a Host,
    /// What Claude Code adds to its own environment.
    pub added: BTreeMap<String, OsString>,
}

impl Environment<'_> {
    pub fn variable(&self, name: &str) -> Option<Value> {
        let value = match (name, self.added.get(name)) {
            (_, Some(value)) => value,
            ("CLAUDE_CONFIG_DIR", _) => self.host.config_dir.as_os_str(),
            ("HOME", _) => self.host.home.as_os_str(),
            // `doctor` may itself be running under a hook or a plugin.
            (
                "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA" | "CLAUDE_ENV_FILE" | "OLDPWD" | "_",
                _,
            ) => return None,
            _ => self.host.var(name)?,
        };
        let anchor = if name == "CLAUDE_PROJECT_DIR" { Anchor::Project } else { Anchor::Computed };
        Some(Value { text: value.to_str()?.to_owned(), anchor })
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.added.contains_key(name) || self.variable(name).is_some()
    }

    /// The folder of the hook's plugin or skill.
    pub fn plugin_root(&self) -> Option<&Path> {
        self.added.get("CLAUDE_PLUGIN_ROOT").map(Path::new)
    }

    /// `PATH`. It is only ever searched: nothing is run from it.
    pub fn search_path(&self) -> &OsStr {
        let setting = self.added.get("PATH").map(OsString::as_os_str);
        setting.or(self.host.var("PATH")).unwrap_or_default()
    }
}

impl Run<'_> {
    pub fn is_command(&self) -> bool {
        self.caller.is_none()
    }

    pub fn is_started_by_command(&self) -> bool {
        matches!(self.caller, Some((0, _)))
    }
}

impl<'a> Entry<'a> {
    pub fn command(&self) -> Option<&Unit<'a>> {
        self.runs.first().map(|run| &*run.unit)
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit<'a>> + Clone {
        self.runs.iter().map(|run| &*run.unit)
    }

    /// The launch that starts a script, and the code that it is in.
    pub fn caller(&self, run: &Run) -> Option<(&Unit<'a>, &Launch)> {
        let (caller, launch) = run.caller?;
        let unit = &*self.runs[caller].unit;
        Some((unit, &unit.trace.launches[launch]))
    }

    pub fn is_on(&self, events: &str) -> bool {
        self.hook.event.is_some_and(|event| listed(events, event.name))
    }

    /// This entry, as what a finding stops.
    pub fn alone(&self) -> Range<usize> {
        self.index..self.index + 1
    }

    /// This entry, if it comes to nothing without `launch`.
    pub fn if_it_needs(&self, run: &Run, launch: &Launch) -> Range<usize> {
        let is_vital = run.is_command() && launch.flow.condition.is_main_path();
        if is_vital { self.alone() } else { 0..0 }
    }

    /// What happens when `launch` fails; `exits_2` if it does so with that code.
    pub fn failure_of(&self, launch: &Launch, exits_2: bool) -> Failure {
        match launch.flow.fallback {
            Fallback::Blocks => self.failure(true),
            _ if launch.flow.status_lost => Failure::Skipped,
            _ => self.failure(exits_2),
        }
    }

    /// What happens when the hook as a whole fails.
    pub fn failure(&self, exits_2: bool) -> Failure {
        let event = self.hook.event.filter(|_| !self.hook.is_async());
        match event.map(|event| (event.block, event.is_gate())) {
            Some((Block::Stops(result), is_gate)) if exits_2 || self.hook.blocks_on_failure() => {
                Failure::Blocks { exits_2, result: (!is_gate).then_some(result) }
            }
            Some((Block::Stops(_), true)) => Failure::Open,
            _ => Failure::Plain,
        }
    }
}

/// What a failure leads to. It displays as a finding's effect.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    /// The rest of the hook goes on.
    Skipped,
    /// A guard lets the call through.
    Open,
    /// With this result, unless it is simply a call that is blocked.
    Blocks {
        exits_2: bool,
        result: Option<&'static str>,
    },
    Plain,
}

impl Failure {
    pub fn harm(self) -> Option<&'static str> {
        matches!(self, Self::Blocks { .. }).then_some("fails in a way that blocks")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Skipped => f.write_str("that step fails each time it is reached"),
            Self::Open => f.write_str("the hook fails open: matching calls go ahead unchecked"),
            Self::Plain => f.write_str("the hook fails each time it fires"),
            Self::Blocks { exits_2, result } => {
                f.write_str(if exits_2 { "it exits 2" } else { "it has `onFailure: block`" })?;
                match result {
                    Some(result) => write!(f, ", so each time {result}"),
                    None => f.write_str(", which blocks every matching call"),
                }
            }
        }
    }
}
