//! Which dormant hooks the repairs would wake, and keeping asleep those that would do harm.

use std::ops::Range;

use super::entry::Entry;
use super::exam::Exam;
use super::finding::Finding;

/// For each entry, how many of `ranges` hold it.
fn coverage<'a>(exam: &Exam, ranges: impl Iterator<Item = &'a Range<usize>>) -> Vec<isize> {
    let mut steps = vec![0; exam.entries.len() + 1];
    for range in ranges {
        steps[range.start] += 1;
        steps[range.end] -= 1;
    }
    let running_total = steps.into_iter().scan(0, |total, step| {
        *total += step;
        Some(*total)
    });
    running_total.collect()
}

/// A program that is missing here may well be there when Claude Code runs the hook.
fn is_obstacle(finding: &Finding) -> bool {
    finding.rule.name != "missing-program"
}

/// The entries that some finding stops, and none would once the repairs are made.
pub(super) fn woken<'e, 'a>(exam: &'e Exam<'a>, findings: &[Finding]) -> Vec<&'e Entry<'a>> {
    let stopped = |is_fixable| {
        let obstacles =
            findings.iter().filter(|it| is_obstacle(it) && it.is_fixable() == is_fixable);
        coverage(exam, obstacles.map(|it| &it.stops))
    };
    let (for_now, for_good) = (stopped(true), stopped(false));
    let wakes = |entry: &&Entry| for_now[entry.index] > 0 && for_good[entry.index] == 0;
    exam.entries.iter().filter(wakes).collect()
}

/// For each hook that would wake with an empty argument, leaves the narrowest obstacle in place.
pub(super) fn withhold_unsafe_repairs(exam: &Exam, findings: &mut [Finding]) {
    let hazards: Vec<_> = findings.iter().filter_map(|finding| finding.hazard_in).collect();
    if hazards.is_empty() {
        return;
    }
    let woken: Vec<_> = woken(exam, findings).iter().map(|entry| entry.index).collect();
    for hazard in hazards.into_iter().filter(|hazard| woken.binary_search(hazard).is_ok()) {
        let obstacles =
            findings.iter_mut().filter(|it| is_obstacle(it) && it.stops.contains(&hazard));
        let narrowest = obstacles.min_by_key(|finding| (finding.stops.len(), finding.is_fixable()));
        if let Some(finding) = narrowest.filter(|finding| finding.is_fixable()) {
            finding.withhold(
                "it would wake a hook that runs with an empty argument: see `unknown-variable`",
            );
        }
    }
}
