use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair};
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

const BASH_SHEBANG: &str = "#!/usr/bin/env bash";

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
    let (help, repair) = match (&unit.origin, entry.caller(run)) {
        (Origin::Script(_), Some((caller, launch)))
            if let Via::Interpreter(_, span) = &launch.via =>
        {
            let repair = caller.edit_command(&entry.file, vec![Splice::new(span.clone(), "bash")]);
            ("run the script with `bash` rather than `sh`".to_owned(), repair)
        }
        (Origin::Script(script), Some((_, launch))) if launch.via == Via::Direct => {
            let splice = match &script.shebang {
                Some(shebang) if shebang.arguments.is_empty() => {
                    Some(Splice::new(shebang.span.clone(), BASH_SHEBANG))
                }
                Some(_) => None,
                None => Some(Splice::new(0..0, format!("{BASH_SHEBANG}\n"))),
            };
            let splice = splice.filter(|_| exam.may_change(entry, script.path()));
            let repair = splice.map(|splice| Repair::Edit(script.document.clone(), vec![splice]));
            (format!("start the script with `{BASH_SHEBANG}`"), repair)
        }
        (Origin::Command(node), _) if !is_in_quoted_sh(entry) => {
            let wrapped = format!("bash -c '{}'", unit.text.replace('\'', r"'\''"));
            (
                "wrap the command in `bash -c '...'`".to_owned(),
                entry.file.replace(node, &wrapped.into()),
            )
        }
        _ => ("use `bash` rather than `sh`".to_owned(), None),
    };
    let effect = match exam.sh_is_dash() {
        true => "`sh` is dash here, which fails on it or reads it differently",
        false => "it fails where `sh` is dash, as on Debian and Ubuntu",
    };
    let message = format!("{} needs bash, but this runs under `sh`", first.construct);
    let finding =
        RULE.finding(Severity::error_if(exam.sh_is_dash()), unit.place(&first.span), message);
    let stops = if exam.sh_is_dash() { entry.alone() } else { 0..0 };
    Some(
        finding
            .effect(effect)
            .help(help)
            .repair(repair.filter(|_| exam.finds_program(entry, "bash")))
            .stops(stops),
    )
}

fn is_in_quoted_sh(entry: &Entry) -> bool {
    let mut launches = entry.command().into_iter().flat_map(|unit| &unit.trace.launches);
    launches.any(|launch| launch.runs_quoted_code() && !launch.name.ends_with("bash"))
}
