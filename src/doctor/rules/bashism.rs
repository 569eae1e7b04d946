use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair};
use crate::doctor::script::Script;
use crate::doctor::trace::Via;
use crate::doctor::unit::Origin;
use crate::edit::Splice;

pub(super) static RULE: Rule = Rule {
    name: "bashism",
    summary: "Bash syntax is handed to `sh`",
    explanation: "A hook's command goes to `/bin/sh`, even with `\"shell\": \"bash\"`. On Debian \
        and Ubuntu that is dash, where `[[`, `source`, `<<<`, arrays and `&>` fail or mean \
        something else. The same goes for a script that starts with `#!/bin/sh` or is run as \
        `sh script`. It is an error where `/bin/sh` is dash, and a warning elsewhere.",
    fix: Some("wraps the command in `bash -c`, or has bash run the script."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    exam.runs().filter_map(|(entry, run)| report(exam, entry, run)).collect()
}

fn report(exam: &Exam, entry: &Entry, run: &Run) -> Option<Finding> {
    let unit = &run.unit;
    let first = unit.trace.bashisms.first().filter(|_| unit.is_under_sh)?;
    // A script that looks at which shell it is in knows what it is doing.
    if unit.text.contains("BASH_VERSION") {
        return None;
    }
    let (severity, effect, stops) = match exam.sh_is_dash() {
        true => (
            Severity::Error,
            "`sh` is dash here, which fails on it or reads it differently",
            entry.alone(),
        ),
        false => (Severity::Warning, "it fails where `sh` is dash, as on Debian and Ubuntu", 0..0),
    };
    let (help, repair) = hand_to_bash(exam, entry, run);
    let message = format!("{} needs bash, but this runs under `sh`", first.construct);
    let finding =
        RULE.finding(severity, unit.place(&first.span), message).effect(effect).help(help);
    Some(finding.repair(repair.filter(|_| exam.finds_program(entry, "bash"))).stops(stops))
}

fn hand_to_bash(exam: &Exam, entry: &Entry, run: &Run) -> (&'static str, Option<Repair>) {
    let caller = entry.caller(run).map(|(caller, launch)| (caller, &launch.via));
    match (&run.unit.origin, caller) {
        (_, Some((caller, Via::Interpreter(_, span)))) => {
            let repair = caller.edit_command(&entry.file, vec![Splice::new(span.clone(), "bash")]);
            ("run the script with `bash` rather than `sh`", repair)
        }
        (Origin::Script(script), Some((_, Via::Direct))) => {
            let repair = bash_shebang(script).filter(|_| exam.may_change(entry, script.path()));
            ("start the script with `#!/usr/bin/env bash`", repair)
        }
        (Origin::Command(node), _) if !is_in_quoted_sh(entry) => {
            let wrapped = format!("bash -c '{}'", run.unit.text.replace('\'', r"'\''"));
            ("wrap the command in `bash -c '...'`", entry.file.replace(node, &wrapped.into()))
        }
        _ => ("use `bash` rather than `sh`", None),
    }
}

fn bash_shebang(script: &Script) -> Option<Repair> {
    const LINE: &str = "#!/usr/bin/env bash";
    let splice = match &script.shebang {
        // `env` would not pass its options on.
        Some(shebang) if shebang.arguments.iter().any(|word| word.starts_with('-')) => return None,
        Some(shebang) => Splice::new(shebang.span.clone(), LINE),
        None => Splice::new(0..0, format!("{LINE}\n")),
    };
    Some(Repair::Edit(script.document.clone(), vec![splice]))
}

fn is_in_quoted_sh(entry: &Entry) -> bool {
    let mut launches = entry.command().into_iter().flat_map(|unit| &unit.trace.launches);
    launches.any(|launch| launch.runs_quoted_code() && !launch.name.ends_with("bash"))
}
