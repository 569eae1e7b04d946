//! What is known, and what has been found, while one call is judged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::paths::{Deletion, Places};
use super::policy::Policy;
use super::programs::Effect;
use super::value::Stream;
use super::{Decision, Rule, Verdict};
use crate::shell::Command;

/// How much work one call may cost, in commands judged and paths looked up.
const MAX_STEPS: usize = 20_000;
/// How much expanded or parsed text counts as one step.
const BYTES_PER_STEP: usize = 1024;
/// For whatever else is slow, such as a disk. With git's time, it is inside the hook's timeout.
const MAX_TIME: Duration = Duration::from_secs(3);

pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub places: &'a Places<'a>,
    pub shell: Shell,
    pub findings: Vec<Finding>,
    /// Folders whose fate depends on what git says, which is asked once, at the end.
    pub deletions: Vec<Deletion>,
    /// What the call has written so far, in case it goes on to run it.
    pub written: BTreeMap<PathBuf, Stream>,
    /// The command being judged, as a reason quotes it.
    pub command: Rc<str>,
    /// How many commands, functions and `sh -c` texts enclose that one.
    pub depth: usize,
    pub effect: Effect,
    steps: usize,
    started: Instant,
}

/// What a subshell copies and cannot change for its parent.
#[derive(Clone, Default)]
pub struct Shell {
    pub cwd: Rc<str>,
    pub previous_cwd: Rc<str>,
    /// A variable holds several values when it is an array, or `@`.
    pub variables: Rc<BTreeMap<Rc<str>, Rc<[String]>>>,
    pub functions: Rc<BTreeMap<Rc<str>, Rc<Command>>>,
    /// On another machine or in a container, whose disk cannot be seen.
    pub elsewhere: bool,
    /// Under `set -u`.
    pub refuses_unset: bool,
    /// A secret file has been sourced.
    pub holds_secrets: bool,
    pub is_powershell: bool,
    /// The last file whose existence was tested, as in `[ -f .env ] ||`.
    pub tested_file: Option<Rc<Path>>,
}

pub struct Finding {
    pub rule: Rule,
    pub command: Rc<str>,
    pub detail: String,
}

impl<'a> Judge<'a> {
    pub fn new(policy: &'a Policy, places: &'a Places<'a>, cwd: &Path) -> Self {
        Self {
            policy,
            places,
            shell: Shell { cwd: cwd.to_string_lossy().into(), ..Shell::default() },
            findings: Vec::new(),
            deletions: Vec::new(),
            written: BTreeMap::new(),
            command: Rc::default(),
            depth: 0,
            effect: Effect::None,
            steps: 0,
            started: Instant::now(),
        }
    }

    pub fn flag(&mut self, rule: Rule) {
        self.flag_with(rule, String::new());
    }

    pub fn flag_path(&mut self, rule: Rule, path: &Path) {
        self.flag_with(rule, self.places.host.display(path));
    }

    pub fn flag_with(&mut self, rule: Rule, detail: String) {
        self.findings.push(Finding { rule, command: self.command.clone(), detail });
    }

    /// Counts one step and `bytes` of text. Once this is false the call is stopped, and the caller
    /// must do no more.
    pub fn spend(&mut self, bytes: usize) -> bool {
        if self.steps > MAX_STEPS {
            return false;
        }
        self.steps = self.steps.saturating_add(1 + bytes / BYTES_PER_STEP);
        if self.steps > MAX_STEPS {
            self.flag_with(Rule::OverLimit, format!("it takes more than {MAX_STEPS} steps"));
        } else if self.started.elapsed() > MAX_TIME {
            self.steps = usize::MAX;
            self.flag_with(Rule::OverLimit, format!("it takes more than {MAX_TIME:?}"));
        }
        self.steps <= MAX_STEPS
    }

    /// Runs `judge` with a copy of the shell's state.
    pub fn in_subshell<T>(&mut self, judge: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shell.clone();
        let result = judge(self);
        self.shell = outer;
        result
    }

    /// The strictest answer among the findings.
    pub fn verdict(mut self) -> Option<Verdict> {
        self.find_uncommitted_work();
        let rank =
            |found: &&Finding| (std::cmp::Reverse(self.policy.decision(found.rule)), found.rule);
        let worst = self.findings.iter().min_by_key(rank)?;
        let decision = self.policy.decision(worst.rule);
        (decision != Decision::Off)
            .then(|| worst.rule.verdict(decision, &worst.command, &worst.detail))
    }
}
