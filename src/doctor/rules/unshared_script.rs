use super::{Check, Rule};
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::index::{Index, Standing};
use crate::doctor::trace::Fallback;

pub(super) static RULE: Rule = Rule {
    name: "unshared-script",
    summary: "Teammates get a hook, but not its script",
    explanation: "The project's settings run a script that git ignores, or that was left out of \
        the commit which added the hook. It works for you, and is a `missing-script` for everyone \
        else. So is a script in your home folder. Installed and built files, such as those \
        under `node_modules` or `dist`, are not reported.",
    fix: None,
    check: Check::WithGit(check),
};

fn check(exam: &Exam, index: &Index) -> Vec<Finding> {
    let shared = exam.runs().filter(|(entry, run)| entry.file.is_shared() && run.is_needed);
    shared.filter_map(|(entry, run)| report(exam, index, entry, run)).collect()
}

fn report(exam: &Exam, index: &Index, entry: &Entry, run: &Run) -> Option<Finding> {
    let (script, (caller, launch)) = (run.unit.script()?, entry.caller(run)?);
    let settings = entry.file.real_path()?;
    let settings_standing = index.standing(settings).filter(|it| *it != Standing::Ignored)?;
    if caller.trace.probes(launch) || launch.flow.fallback == Fallback::Ignored {
        return None;
    }
    let shown = exam.shown(script.path());
    let name = script.path().file_name()?.to_str()?;
    let is_in_home =
        !script.real_path.starts_with(exam.root()) && script.path().starts_with(&exam.host.home);
    let is_left_out =
        || settings_standing != Standing::Untracked && index.is_committed_with(settings, name);
    let (message, help) = match index.standing(&script.real_path) {
        Some(Standing::Ignored) => (
            format!("git ignores {shown}"),
            "take it out of the ignore rules (`git check-ignore -v` names the rule), or move the hook to your local settings",
        ),
        Some(Standing::Untracked) if is_left_out() => {
            (format!("this hook is committed, but {shown} is not"), "add the script with `git add`")
        }
        None if is_in_home && run.is_started_by_command() => (
            format!("{shown} is outside the repository"),
            "move the script into the project, or the hook to your user settings",
        ),
        _ => return None,
    };
    let finding = RULE.warning(caller.place(&launch.span), message).help(help);
    Some(finding.effect("teammates get the hook without its script").caused_by(shown))
}
