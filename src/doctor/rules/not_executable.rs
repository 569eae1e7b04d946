use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair};
use crate::doctor::index::{Index, Standing};
use crate::doctor::trace::{Launch, Via};

pub(super) static RULE: Rule = Rule {
    name: "not-executable",
    summary: "A script lacks its run bit, on disk or in git",
    explanation: "Without the run bit the shell exits 126, which does not block: a guard lets \
        everything through. A script that git has as mode 100644 works for you and fails in every \
        fresh clone. Behind an interpreter, as in `bash script.sh`, the mode does not matter.",
    fix: Some("sets the run bit, in git's index too, without staging anything else."),
    check: Check::WithGit(check),
};

fn check(exam: &Exam, index: &Index) -> Vec<Finding> {
    let direct = exam.launches().filter(|(.., launch)| launch.via == Via::Direct);
    direct.filter_map(|(entry, run, launch)| report(exam, index, entry, run, launch)).collect()
}

fn report(
    exam: &Exam,
    index: &Index,
    entry: &Entry,
    run: &Run,
    launch: &Launch,
) -> Option<Finding> {
    let path = launch.path.as_ref()?;
    let on_disk = exam.disk.lacks_run_bit(path);
    let standing = exam.disk.script(path).and_then(|script| index.standing(&script.real_path));
    let in_git = standing == Some(Standing::Tracked { is_executable: false });
    let launches = &run.unit.trace.launches;
    let is_handled = || {
        launches.iter().any(|other| {
            other.name == "chmod" || other.path == launch.path && other.via != Via::Direct
        })
    };
    if !on_disk && !in_git || is_handled() {
        return None;
    }
    let typed = exam.typed(path);
    let (chmod, stage) =
        (format!("chmod +x {typed}"), format!("git update-index --chmod=+x {typed}"));
    let (shown, place) = (exam.shown(path), run.unit.place(&launch.span));
    let finding = match on_disk {
        true if run.unit.trace.probes(launch) => RULE
            .warning(place, format!("{shown} is not executable"))
            .effect("the test before it fails, so it is silently skipped")
            .stops(entry.alone()),
        true => RULE
            .finding(Severity::error_if(run.is_needed), place, format!("{shown} is not executable"))
            .effect(entry.failure_of(launch, false))
            .stops(entry.if_it_needs(run, launch)),
        false => RULE
            .finding(
                Severity::error_if(entry.file.is_shared()),
                place,
                format!("{shown} is committed without its run bit"),
            )
            .effect("it works here, and fails in every fresh clone"),
    };
    let help = match (on_disk, in_git) {
        (true, true) => format!("run `{chmod}` and `{stage}`"),
        (true, false) => format!("run `{chmod}`"),
        _ => format!("run `{stage}`, and commit"),
    };
    let repair =
        exam.may_change(entry, path).then(|| Repair::RunBit { path: path.clone(), in_git });
    Some(finding.help(help).repair(repair).caused_by(shown))
}
