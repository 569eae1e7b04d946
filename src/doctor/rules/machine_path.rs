use std::path::{Path, PathBuf};

use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Anchor, Launch, is_absolute};
use crate::text::Span;

pub(super) static RULE: Rule = Rule {
    name: "machine-path",
    summary: "A shared hook names a path that exists on one machine",
    explanation: "The project's settings go to every teammate, but `/Users/NAME/app/check.sh` does \
        not. Paths into the checkout or into someone's home folder are reported; system paths \
        such as `/usr/bin/python3` are not, and neither are your user and local settings.",
    fix: Some(
        "starts the path with `\"$CLAUDE_PROJECT_DIR\"` or `\"$HOME\"`, if the file is found there.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut found = Vec::new();
    for entry in exam.entries.iter().filter(|entry| is_shared(entry)) {
        let Some(trace) = entry.command().map(|unit| &unit.trace) else { continue };
        let launches = trace.launches.iter().filter(|launch| is_personal(exam, entry, launch));
        found
            .extend(launches.filter_map(|launch| {
                report(exam, entry, &launch.span, &launch.name, Some(launch))
            }));
        let paths = trace.paths.iter().filter(|(_, path)| is_one_machines(exam, path));
        found.extend(paths.filter_map(|(span, path)| report(exam, entry, span, path, None)));
    }
    found
}

fn is_shared(entry: &Entry) -> bool {
    entry.file.is_shared() || entry.file.source.plugin().is_some()
}

/// Whether a launch names another machine's folder, which explains why nothing is there.
pub(super) fn is_elsewhere(exam: &Exam, entry: &Entry, launch: &Launch) -> bool {
    is_personal(exam, entry, launch) && !Path::new(&launch.name).starts_with(&exam.host.start)
}

fn is_personal(exam: &Exam, entry: &Entry, launch: &Launch) -> bool {
    is_shared(entry) && launch.anchor == Anchor::Written && is_one_machines(exam, &launch.name)
}

fn is_one_machines(exam: &Exam, path: &str) -> bool {
    let homes = ["/Users/", "/home/", "/mnt/c/Users/", "/c/Users/"];
    let is_below = |folder: &Path| folder.parent().is_some() && Path::new(path).starts_with(folder);
    is_absolute(path)
        && !path.starts_with("/home/linuxbrew/")
        && !path.starts_with("/Users/Shared/")
        && (is_below(exam.root())
            || is_below(&exam.host.home)
            || homes.iter().any(|home| path.starts_with(home))
            || !path.starts_with('/')
                && !path.contains("Program Files")
                && !path.contains("Windows"))
}

fn report(
    exam: &Exam,
    entry: &Entry,
    span: &Span,
    path: &str,
    launch: Option<&Launch>,
) -> Option<Finding> {
    let unit = entry.command()?;
    let absent = launch.filter(|launch| {
        is_elsewhere(exam, entry, launch)
            && exam.is_absent(entry, launch)
            && !unit.trace.probes(launch)
    });
    let message = format!("{} is a path on one machine", quoted(path));
    let mut finding = RULE.finding(Severity::error_if(absent.is_some()), unit.place(span), message);
    finding = match absent {
        Some(launch) => finding
            .effect(format!(
                "it does not exist here, so {}",
                entry.failure_of(launch, exam.exits_2_without(&entry.runs[0], launch))
            ))
            .stops(entry.if_it_needs(&entry.runs[0], launch)),
        None => finding.effect("the hook breaks for everyone else who gets this file"),
    };
    Some(match portable(exam, entry, path) {
        Some((variable, rest)) => {
            let rest = rest.to_string_lossy().replace('\\', "/");
            let help = format!("write {}", quoted(&unit.spelling(variable, &rest)));
            finding.help(help).repair(unit.respell(&entry.file, span, variable, &rest))
        }
        None => finding.help("put the file in the project and start its path with `\"$CLAUDE_PROJECT_DIR\"`, or move the hook to your local settings"),
    })
}

fn portable(exam: &Exam, entry: &Entry, path: &str) -> Option<(&'static str, PathBuf)> {
    let (host, path) = (exam.host, Path::new(path));
    let (variable, folder) = match entry.file.source.plugin() {
        Some(plugin) => ("CLAUDE_PLUGIN_ROOT", &plugin.root),
        None => ("CLAUDE_PROJECT_DIR", &host.start),
    };
    if let Ok(rest) = path.strip_prefix(folder) {
        return Some((variable, rest.to_owned()));
    }
    if let Ok(rest) = path.strip_prefix(&host.home)
        && (exam.disk.exists(path) || path.parent().is_some_and(|it| exam.disk.exists(it)))
    {
        return Some(("HOME", rest.to_owned()));
    }
    // Someone else's checkout: the longest ending of the path that is a file here too.
    let names: Vec<_> = path.iter().collect();
    let mut endings =
        (1..names.len().saturating_sub(1)).map(|from| names[from..].iter().collect::<PathBuf>());
    endings.find(|rest| exam.disk.is_file(&folder.join(rest))).map(|rest| (variable, rest))
}
