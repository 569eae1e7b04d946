use super::{Check, Rule, machine_path};
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::follow::is_installed;
use crate::doctor::trace::{Fallback, Language, Launch, Via};

pub(super) static RULE: Rule = Rule {
    name: "missing-program",
    summary: "A program that a hook needs is not installed",
    explanation: "The program is not on the `PATH` that `doctor` runs with, or on the one that \
        the `env` setting gives, which is not expanded. Scripts are searched too: without `jq`, \
        most guards read an empty command and let everything through. A program that is tested \
        for with `command -v`, or is followed by `|| true` or an alternative, is not reported. \
        Claude Code may be started with another `PATH`, so this is a warning.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let missing =
        exam.launches().filter(|(entry, run, launch)| is_missing(exam, entry, run, launch));
    missing.map(|(entry, run, launch)| report(exam, entry, run, launch)).collect()
}

fn is_missing(exam: &Exam, entry: &Entry, run: &Run, launch: &Launch) -> bool {
    let is_program = launch.via == Via::Direct && launch.path.as_deref().is_none_or(is_installed);
    let is_unknowable = || {
        let is_function = entry.units().any(|unit| unit.trace.imports) && launch.name != "jq";
        let moves_path = entry.units().any(|unit| unit.trace.assigned.contains("PATH"));
        launch.path.is_none() && (is_function || moves_path)
            || run.unit.trace.adapts_to_machine && launch.name != "jq"
    };
    is_program
        && (launch.flow.fallback != Fallback::Ignored || launch.name == "jq")
        && exam.is_absent(entry, launch)
        && !is_unknowable()
        && exam.counts_on(entry, run, launch)
        && !exam.may_be_made(run, launch)
        && !machine_path::is_elsewhere(exam, entry, launch)
}

fn report(exam: &Exam, entry: &Entry, run: &Run, launch: &Launch) -> Finding {
    let (name, start) = (&launch.name, &exam.host.start);
    let nearby = ["node_modules/.bin", ".venv/bin", "vendor/bin", ".claude/hooks", "."];
    let nearby =
        nearby.iter().map(|folder| start.join(folder).join(name)).find(|it| exam.disk.is_file(it));
    let search_path = entry.environment.search_path().to_string_lossy();
    let help = match nearby.as_ref().and_then(|path| path.strip_prefix(start).ok()) {
        _ if launch.path.is_some() => "install it, or correct the path".to_owned(),
        _ if search_path.contains('$') => {
            "the `env` setting is not expanded: spell `PATH` out in full".into()
        }
        Some(path) => format!(
            "did you mean `{}`?",
            run.unit.spelling("CLAUDE_PROJECT_DIR", &path.to_string_lossy())
        ),
        None if name == "python" && exam.finds_program(entry, "python3") => {
            "did you mean `python3`?".into()
        }
        None if Language::of_file(name.as_ref()).is_some() => {
            "a script needs its path: only `PATH` is searched".into()
        }
        None => format!(
            "install it, or test for it first with {}",
            quoted(&format!("command -v {name}"))
        ),
    };
    let message = match &launch.path {
        Some(path) => format!("{} does not exist", exam.shown(path)),
        None => format!("{} is not on `PATH`", quoted(name)),
    };
    RULE.warning(run.unit.place(&launch.span), message)
        .effect(entry.failure_of(launch, false))
        .help(help)
        .stops(entry.if_it_needs(run, launch))
        .caused_by(name.clone())
}
