//! Finds every way in which hooks are broken, and repairs what it can.
//!
//! An examination gathers the facts once: each source, each hook, and a trace of the code that the
//! hook runs. Each rule reads those facts and returns findings, some with a repair. Nothing of the
//! project's is ever run.

mod absence;
mod answer;
mod criteria;
mod disk;
mod entry;
mod exam;
mod exec_form;
mod fallout;
mod file;
mod finding;
mod follow;
mod globs;
mod index;
mod manual;
mod matching;
mod repair;
mod rules;
pub mod schema;
mod script;
mod trace;
mod unit;
mod waking;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use self::exam::Exam;
pub use self::finding::{Finding, Place, Severity};
use self::follow::Depth;
use self::index::Index;
pub use self::manual::manual;
pub use self::repair::plan_repairs;
use self::rules::Check;
pub use self::rules::{RULES, Rule};
use crate::claude::{HookSet, Inputs};
use crate::host::Host;
use crate::{parallel, platform};

/// What `hookman doctor` reports.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Rules whose warnings and notes are left out, such as `relative-path`. Errors always show.
    pub ignore: Vec<String>,
}

pub struct Report {
    /// By file, then position.
    pub findings: Vec<Finding>,
    /// How many hooks were examined, and in how many files.
    pub hooks: usize,
    pub files: usize,
}

/// Examines the hooks that Claude Code would load, with the files as `inputs` has them.
pub fn examine(host: &Host, inputs: &Inputs) -> Report {
    let mut index = Index::start(host);
    let set = HookSet::load(host, inputs);
    let exam = Exam::new(host, &set, &inputs.replaced, Depth::Behaviour);
    let mut findings = without_repeats(diagnose(&exam, &mut index));
    findings.sort_by(|a, b| {
        (a.place.path(), a.place.span.start).cmp(&(b.place.path(), b.place.span.start))
    });
    let files = exam.files.iter().filter(|file| !file.hooks.is_empty()).count();
    let hooks = exam.entries.len();
    platform::leave_until_exit(exam);
    platform::leave_until_exit(set);
    Report { findings, hooks, files }
}

/// For each of `set.hooks`, why it cannot start, if it cannot. Starts no process.
pub fn obstacles(host: &Host, set: &HookSet) -> Vec<Option<String>> {
    let (planned, index) = (HashMap::new(), Index::default());
    let exam = Exam::new(host, set, &planned, Depth::Syntax);
    let findings = apply(&rules::OBSTACLES, &exam, &index).into_iter();
    let mut obstacles = vec![None; set.hooks.len()];
    for finding in findings.filter(|finding| finding.severity > Severity::Note) {
        for entry in &exam.entries[finding.stops] {
            if let Some(index) = set.hooks.element_offset(entry.hook) {
                obstacles[index].get_or_insert_with(|| finding.message.clone());
            }
        }
    }
    platform::leave_until_exit(exam);
    obstacles
}

/// Every finding that is not silenced, in the order of the rules; a script's once for each hook.
fn diagnose(exam: &Exam, index: &mut Index) -> Vec<Finding> {
    index.ask(exam.files_for_git());
    let (later, sooner): (Vec<_>, Vec<_>) =
        Rule::all().partition(|rule| matches!(rule.check, Check::WithGit(_)));
    let mut findings = apply(&sooner, exam, index);
    index.wait();
    findings.extend(apply(&later, exam, index));

    let sections =
        exam.options().iter().flatten().filter_map(|layer| layer.section("doctor").ok()?);
    let ignored: HashSet<_> = sections.flat_map(|options: Options| options.ignore).collect();
    findings.retain(|it| it.severity == Severity::Error || !ignored.contains(it.rule.name));
    for finding in findings.iter_mut().filter(|finding| finding.place.owner.is_some()) {
        finding.repair = None;
    }
    waking::withhold_unsafe_repairs(exam, &mut findings);
    findings
}

fn apply(rules: &[&Rule], exam: &Exam, index: &Index) -> Vec<Finding> {
    parallel::map(rules, |rule| rule.check.run(exam, index)).into_iter().flatten().collect()
}

/// One cause gives one finding: the most severe, and of those the first.
fn without_repeats(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let mut seen = HashSet::new();
    findings.retain(|finding| {
        let (place, rule) = (&finding.place, finding.rule.name);
        let here = || format!("{:?} {:?} {}", place.path(), place.span, finding.message);
        seen.insert((rule, finding.cause.clone().unwrap_or_else(here)))
    });
    findings
}
