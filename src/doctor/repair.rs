//! Turns repairs into one plan.
//!
//! Repairs are made in passes, each on the text that the last one left: a flat entry is nested,
//! then its matcher is corrected, then its path. Nothing is written until the plan is applied.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::entry::Entry;
use super::exam::Exam;
use super::finding::{Finding, Repair, quoted};
use super::follow::Depth;
use super::index::Index;
use super::{diagnose, waking};
use crate::claude::{HookSet, Inputs};
use crate::document::Document;
use crate::edit::{self, Plan, Splice};
use crate::host::Host;
use crate::install::{self, Installation, Target};
use crate::paths;
use crate::shell::listed;
use crate::wording::series;

/// Far more than any file needs; it only bounds a mistake in a rule.
const MAX_PASSES: usize = 64;

/// Repairs that show Claude Code entries which it has not been reading.
const EXPOSING: &str = "duplicate-key misplaced-hooks invalid-entry unknown-event unknown-field";

pub fn plan_repairs(host: &Host, inputs: &Inputs) -> Result<Plan> {
    let mut index = Index::start(host);
    let (plan, harmed) = settle(host, inputs, &mut index, &[])?;
    if harmed.is_empty() {
        return Ok(plan);
    }
    let (mut plan, _) = settle(host, inputs, &mut index, &harmed)?;
    for file in harmed {
        plan.note(format!(
            "some repairs to `{}` wait until its other errors are mended: they would bring a \
            faulty entry into force, which would void the file or do harm when it ran",
            host.display(&file)
        ));
    }
    Ok(plan)
}

/// Repairs until nothing is left, exposing nothing in the `fragile` files. Also returns the files
/// that end up worse than they were, through a fault that only a repair brought to light.
fn settle(
    host: &Host,
    inputs: &Inputs,
    index: &mut Index,
    fragile: &[PathBuf],
) -> Result<(Plan, Vec<PathBuf>)> {
    let mut plan = Plan::default();
    let (mut at_first, mut mended) = (None, BTreeSet::new());
    for _ in 0..MAX_PASSES {
        let inputs = Inputs { replaced: plan.contents().collect(), ..inputs.clone() };
        let set = HookSet::load(host, &inputs);
        let exam = Exam::new(host, &set, &inputs.replaced, Depth::Behaviour);
        let mut findings = diagnose(&exam, index);
        for finding in
            findings.iter_mut().filter(|it| fragile.iter().any(|file| file == it.place.path()))
        {
            finding.repair.take_if(|_| listed(EXPOSING, finding.rule.name));
        }
        let before = at_first.get_or_insert_with(|| {
            let woken = waking::woken(&exam, &findings).into_iter();
            woken
                .filter(|entry| entry.hook.switched_off.is_none())
                .for_each(|it| plan.note(wakes(&exam, it)));
            Health::of(&exam, &findings)
        });
        mended.extend(findings.iter().filter(|it| it.is_fixable()).map(|it| it.rule.name));
        if !edit_files(&mut plan, &findings)? {
            if !mended.is_empty() {
                plan.note(format!(
                    "this repairs {}",
                    series(mended.iter().map(|rule| format!("`{rule}`")))
                ));
            }
            let mut repairs = findings.iter().flat_map(|finding| &finding.repair);
            repairs.try_for_each(|repair| finish(&mut plan, host, repair))?;
            return Ok((plan, Health::of(&exam, &findings).worse_than(before)));
        }
    }
    bail!("the repairs do not settle, so nothing was changed; please make them by hand")
}

struct Health {
    rejected: BTreeSet<PathBuf>,
    hazards: BTreeMap<PathBuf, usize>,
}

impl Health {
    fn of(exam: &Exam, findings: &[Finding]) -> Self {
        let rejected = exam.set.sources.iter().filter(|source| source.rejection().is_some());
        let rejected = rejected.map(|source| source.path.clone()).collect();
        Self { rejected, hazards: waking::awake_hazards(exam, findings) }
    }

    fn worse_than(&self, before: &Self) -> Vec<PathBuf> {
        let more =
            self.hazards.iter().filter(|(file, count)| Some(*count) > before.hazards.get(*file));
        self.rejected
            .difference(&before.rejected)
            .chain(more.map(|(file, _)| file))
            .cloned()
            .collect()
    }
}

fn wakes(exam: &Exam, entry: &Entry) -> String {
    let hook = entry.hook;
    let place = exam.set.place(entry.file.source, &hook.handler.span);
    format!("this wakes a dormant `{}` hook: {} ({place})", hook.event_name, quoted(&hook.action()))
}

/// Makes every edit that does not touch an earlier one; returns whether there was any.
fn edit_files(plan: &mut Plan, findings: &[Finding]) -> Result<bool> {
    let mut files: BTreeMap<&Path, (&Document, Edits)> = BTreeMap::new();
    for finding in findings {
        if let Some(Repair::Edit(document, splices)) = &finding.repair {
            files.entry(&document.path).or_insert((document, Edits::default())).1.add(splices);
        }
    }
    let mut written = Vec::new();
    for (path, (document, edits)) in files {
        // Through a link, one file can have two names; the second waits for the next pass.
        let real_path = paths::resolve_links(path)?;
        if !written.contains(&real_path) {
            let is_unchanged = plan.read_text(path)? == document.text;
            ensure!(
                is_unchanged,
                "`{}` changed while it was being read; run the command again",
                path.display()
            );
            plan.write(path, &edit::splice(&document.text, edits.splices))?;
            written.push(real_path);
        }
    }
    Ok(!written.is_empty())
}

#[derive(Default)]
struct Edits {
    splices: Vec<Splice>,
    /// The end of each span that is taken, by its start.
    taken: BTreeMap<usize, usize>,
}

impl Edits {
    fn add(&mut self, splices: &[Splice]) {
        let touches = |splice: &Splice| {
            let before = self.taken.range(..=splice.span.end).next_back();
            before.is_some_and(|(_, &end)| end >= splice.span.start)
        };
        if !splices.iter().any(touches) {
            for splice in splices {
                let end = self.taken.entry(splice.span.start).or_default();
                *end = splice.span.end.max(*end);
            }
            self.splices.extend_from_slice(splices);
        }
    }
}

/// Makes a repair that is not an edit, once the text has settled.
fn finish(plan: &mut Plan, host: &Host, repair: &Repair) -> Result<()> {
    match repair {
        Repair::Edit(..) => Ok(()),
        Repair::RunBit { path, in_git } => {
            plan.make_executable(path)?;
            if *in_git { plan.make_executable_in_git(path) } else { Ok(()) }
        }
        Repair::Ignore => install::ignore::ensure_shared(plan, &host.start),
        Repair::Update { template, scope, settings } => {
            let found = Installation::of(plan, &Target::of_file(host, *scope, settings), template)?;
            install::update(plan, &found, false)
        }
    }
}
