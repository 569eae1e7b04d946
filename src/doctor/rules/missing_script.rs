use std::fs;
use std::path::{Path, PathBuf};

use super::{Check, Rule, machine_path};
use crate::catalog::Template;
use crate::claude::SourceKind;
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair};
use crate::doctor::follow::is_installed;
use crate::doctor::trace::{Anchor, Fallback, Launch, Via};
use crate::edit::Plan;
use crate::install::{Installation, Target};
use crate::scope::Scope;
use crate::wording::nearest;

pub(super) static RULE: Rule = Rule {
    name: "missing-script",
    summary: "A script that a hook runs does not exist",
    explanation: "A missing script usually fails open: the call goes ahead and the guard is not \
        there. Behind `python3` or dash it is worse, since those exit 2 and so block every \
        matching call. A script that the command first tests for, or has an alternative to, is \
        not reported.",
    fix: Some(
        "puts back the script of one of hookman's templates, and follows a project that moved.",
    ),
    check: Check::Files(check),
};

/// How many names of a folder are compared with the missing one.
const MAX_NEIGHBOURS: usize = 256;

fn check(exam: &Exam) -> Vec<Finding> {
    exam.launches().filter_map(|(entry, run, launch)| report(exam, entry, run, launch)).collect()
}

fn report(exam: &Exam, entry: &Entry, run: &Run, launch: &Launch) -> Option<Finding> {
    let path = launch.path.as_ref().filter(|_| is_missing(exam, entry, run, launch))?;
    let shown = exam.shown(path);
    let message = match exam.disk.exists(path) {
        true => format!("{shown} is not a file"),
        false if path.is_symlink() => format!("{shown} is a link to nothing"),
        false => format!("{shown} does not exist"),
    };
    // The user's own hooks run in every project, and only some may have the script.
    let is_per_project = entry.file.source.scope() == Some(Scope::User)
        && matches!(launch.anchor, Anchor::Project | Anchor::Drifting);
    let neighbour = neighbour(exam, path);
    let severity = match launch.flow.fallback {
        Fallback::Ignored if neighbour.is_none() => Severity::Note,
        _ => Severity::error_if(run.is_command() && !is_per_project),
    };
    let failure = entry.failure_of(launch, exam.exits_2_without(run, launch));
    let finding = RULE.finding(severity, run.unit.place(&launch.span), message).effect(failure);
    let finding = match reinstallation(exam, entry, path) {
        Some(repair) => {
            finding.help("run `hookman update`, which puts it back").repair(Some(repair))
        }
        None => finding
            .help(help(exam, launch, neighbour, is_per_project))
            .hazard(entry.index, failure.harm()),
    };
    Some(finding.stops(entry.if_it_needs(run, launch)))
}

/// For a template whose script was deleted, or whose project has moved.
fn reinstallation(exam: &Exam, entry: &Entry, script: &Path) -> Option<Repair> {
    let (template, source) = (Template::named(script.file_stem()?.to_str()?)?, entry.file.source);
    let scope = source
        .scope()
        .filter(|_| source.kind == SourceKind::Settings && source.rejection().is_none())?;
    let target = Target::of_file(exam.host, scope, &source.path);
    let found = Installation::of(&mut Plan::default(), &target, template).ok()?;
    let is_it = script
        .ends_with(found.script_file.strip_prefix(&target.project).unwrap_or(&found.script_file));
    (is_it && found.is_active() && !template.is_git_hook()).then(|| Repair::Update {
        template,
        scope,
        settings: source.path.clone(),
    })
}

fn is_missing(exam: &Exam, entry: &Entry, run: &Run, launch: &Launch) -> bool {
    let is_another_rules = || {
        launch.via == Via::Direct && launch.path.as_deref().is_some_and(is_installed)
            || run.is_command() && exam.meant_anchor(entry, launch).is_some()
            || run.is_command() && machine_path::is_elsewhere(exam, entry, launch)
    };
    // `. file` also searches `PATH`.
    let may_be_elsewhere = launch.via == Via::Source && !launch.name.contains('/');
    exam.is_absent(entry, launch)
        && !may_be_elsewhere
        && !is_another_rules()
        && exam.counts_on(entry, run, launch)
        && !exam.may_be_made(run, launch)
}

fn help(exam: &Exam, launch: &Launch, neighbour: Option<PathBuf>, is_per_project: bool) -> String {
    let is_above =
        |path: &Path| !path.starts_with(&exam.host.start) && path.starts_with(exam.root());
    match neighbour {
        _ if launch.name.starts_with('$') => {
            "use double quotes: in single ones a variable is not expanded".into()
        }
        _ if launch.name.starts_with('~') => {
            "write `\"$HOME\"`: in quotes, `~` is not expanded".into()
        }
        Some(other) if is_above(&other) => format!(
            "`CLAUDE_PROJECT_DIR` is the folder Claude Code starts in; from here the script is {}",
            exam.shown(&other)
        ),
        Some(other) => format!("did you mean {}?", exam.shown(&other)),
        None if is_per_project => "test for it first: `[ ! -x SCRIPT ] || SCRIPT`".into(),
        None => "restore the script, correct the path, or remove the hook".into(),
    }
}

/// A file that the missing one may be a slip for.
fn neighbour(exam: &Exam, path: &Path) -> Option<PathBuf> {
    let (host, name) = (exam.host, path.file_name()?);
    let from_root = path.strip_prefix(&host.start).ok().map(|inside| exam.root().join(inside));
    let folders = [
        host.start.join(".claude/hooks"),
        host.start.join(".claude"),
        host.start.join("scripts"),
        host.config_dir.join("hooks"),
    ];
    let mut moved = from_root.into_iter().chain(folders.map(|folder| folder.join(name)));
    moved.find(|other| exam.disk.is_file(other)).or_else(|| {
        let folder = path.parent()?;
        let entries = fs::read_dir(folder).ok()?.take(MAX_NEIGHBOURS).flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_unstable();
        let others = names.iter().map(String::as_str).filter(|other| name != *other);
        let same_stem =
            others.clone().find(|other| Path::new(other).file_stem() == path.file_stem());
        same_stem.or_else(|| nearest(name.to_str()?, others)).map(|other| folder.join(other))
    })
}
