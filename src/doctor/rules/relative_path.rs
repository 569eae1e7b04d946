use std::path::Path;

use super::{Check, Rule};
use crate::doctor::entry::{Entry, Failure, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Anchor, Launch};

pub(super) static RULE: Rule = Rule {
    name: "relative-path",
    summary: "A script is named by a relative path",
    explanation: "Hooks run in whatever folder Claude is in. `.claude/hooks/check.sh` works \
        until Claude runs `cd`, and from then on the hook fails, silently. A path is never \
        relative to the file it is written in, so a plugin's or a skill's script needs \
        `$CLAUDE_PLUGIN_ROOT`. Hooks that run only as a session starts are not reported.",
    fix: Some(
        "starts the path with `\"$CLAUDE_PROJECT_DIR\"`, or with the folder that holds the script.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let relative = exam
        .launches()
        .filter(|(_, run, launch)| run.is_command() && launch.anchor == Anchor::Drifting);
    let scripts = relative.filter_map(|(entry, run, launch)| report(exam, entry, run, launch));
    scripts.chain(exam.entries.iter().filter_map(|entry| relative_cd(exam, entry))).collect()
}

fn is_before_any_cd(entry: &Entry) -> bool {
    let is_later = |source| entry.hook.matcher.matches(source);
    entry.is_on("Setup")
        || entry.is_on("SessionStart") && !is_later("clear") && !is_later("compact")
}

fn relative_cd(exam: &Exam, entry: &Entry) -> Option<Finding> {
    let unit = entry.command().filter(|_| !is_before_any_cd(entry))?;
    let (span, folder) = unit.trace.relative_moves.first()?;
    let rest = folder.strip_prefix(&exam.host.start).ok()?.to_str()?;
    let finding = RULE
        .warning(unit.place(span), format!("{} is relative to wherever Claude is", quoted(rest)))
        .effect("once Claude has changed folder, this `cd` fails")
        .help(format!("write {}", quoted(&unit.spelling("CLAUDE_PROJECT_DIR", rest))));
    Some(finding.repair(unit.respell(&entry.file, span, "CLAUDE_PROJECT_DIR", rest)))
}

fn report(exam: &Exam, entry: &Entry, run: &Run, launch: &Launch) -> Option<Finding> {
    let (unit, path) = (&run.unit, launch.path.as_ref()?);
    let respelt = |finding: Finding, variable, rest: &Path| {
        let rest = rest.to_string_lossy().replace('\\', "/");
        // The test for it would go on looking in the wrong place.
        let repair = unit
            .respell(&entry.file, &launch.span, variable, &rest)
            .filter(|_| !unit.trace.probes(launch));
        finding.help(format!("write {}", quoted(&unit.spelling(variable, &rest)))).repair(repair)
    };
    let place = unit.place(&launch.span);
    if exam.is_absent(entry, launch) {
        let (variable, rest) = exam.meant_anchor(entry, launch)?;
        let message =
            format!("{} is sought in Claude's folder, not beside this file", quoted(&launch.name));
        let finding = RULE
            .error(place, message)
            .effect(entry.failure_of(launch, exam.exits_2_without(run, launch)));
        return Some(respelt(finding.stops(entry.if_it_needs(run, launch)), variable, &rest));
    }
    // Asking first whether the current folder has the script is a way of saying that it may not.
    if is_before_any_cd(entry) || unit.trace.probes(launch) && !entry.file.is_shared() {
        return None;
    }
    let exits_2 = exam.exits_2_without(run, launch);
    let finding =
        RULE.warning(place, format!("{} is relative to wherever Claude is", quoted(&launch.name)));
    let effect = match entry.failure_of(launch, exits_2) {
        Failure::Plain | Failure::Skipped => "after a `cd` the script is not found".to_owned(),
        effect => format!("after a `cd` the script is not found, and {effect}"),
    };
    Some(respelt(
        finding.effect(effect),
        "CLAUDE_PROJECT_DIR",
        path.strip_prefix(&exam.host.start).ok()?,
    ))
}
