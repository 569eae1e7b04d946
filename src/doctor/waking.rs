//! Which dormant hooks the repairs would wake, and keeping asleep those that would do harm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::entry::Entry;
use super::exam::Exam;
use super::finding::Finding;

/// What a hook would do if it ran, that is worse than not running.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hazard {
    pub entry: usize,
    /// Completes "a hook that …".
    pub harm: &'static str,
}

/// For each entry, whether any of `findings` stops it.
fn stopped<'f>(exam: &Exam, findings: impl Iterator<Item = &'f Finding>) -> Vec<bool> {
    let mut steps = vec![0_isize; exam.entries.len() + 1];
    for finding in findings {
        steps[finding.stops.start] += 1;
        steps[finding.stops.end] -= 1;
    }
    let running_total = steps.into_iter().scan(0, |total, step| {
        *total += step;
        Some(*total > 0)
    });
    running_total.collect()
}

/// The entries that the repairs would have Claude Code start, though they may then still fail.
pub(super) fn woken<'e, 'a>(exam: &'e Exam<'a>, findings: &[Finding]) -> Vec<&'e Entry<'a>> {
    let lasts = |it: &&Finding| it.is_withheld || !it.is_fixable() && it.rule.is_about_settings();
    let for_now = stopped(exam, findings.iter().filter(|finding| finding.is_fixable()));
    let for_good = stopped(exam, findings.iter().filter(lasts));
    exam.entries.iter().filter(|entry| for_now[entry.index] && !for_good[entry.index]).collect()
}

/// For each file, how many of the hooks that Claude Code starts from it have a hazard.
pub(super) fn awake_hazards(exam: &Exam, findings: &[Finding]) -> BTreeMap<PathBuf, usize> {
    let asleep = stopped(exam, findings.iter().filter(|it| it.rule.is_about_settings()));
    let hazards: BTreeSet<_> = findings.iter().filter_map(|it| Some(it.hazard?.entry)).collect();
    let mut counts = BTreeMap::new();
    for entry in hazards.into_iter().filter(|&entry| !asleep[entry]) {
        *counts.entry(exam.entries[entry].file.source.path.clone()).or_default() += 1;
    }
    counts
}

/// For each hook that must not wake, leaves the narrowest of its obstacles in place.
pub(super) fn withhold_unsafe_repairs(exam: &Exam, findings: &mut [Finding]) {
    let hazards: Vec<_> = findings.iter().filter_map(|finding| finding.hazard).collect();
    if hazards.is_empty() {
        return;
    }
    let woken: Vec<_> = woken(exam, findings).iter().map(|entry| entry.index).collect();
    for Hazard { entry, harm } in hazards {
        if woken.binary_search(&entry).is_err() {
            continue;
        }
        let obstacles = findings.iter_mut().filter(|finding| {
            finding.stops.contains(&entry) && (finding.is_fixable() || finding.is_withheld)
        });
        let narrowest = obstacles.min_by_key(|finding| (finding.is_fixable(), finding.stops.len()));
        if let Some(finding) = narrowest.filter(|finding| finding.is_fixable()) {
            finding.withhold(harm);
        }
    }
}
