use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Repair};
use crate::doctor::index::{Index, Standing};
use crate::document::Document;
use crate::redact;
use crate::scope::Scope;

pub(super) static RULE: Rule = Rule {
    name: "not-ignored",
    summary: "Personal settings or logs could be committed",
    explanation: "`.claude/settings.local.json` and `.claude/hookman.local.json` are one person's, \
        and `.claude/logs/hookman/` records what Claude did. git should ignore all three. Local \
        settings that are merely not ignored yet get a note, unless they hold a secret.",
    fix: Some("adds the three to `.gitignore`. A file that is already committed is left to you."),
    check: Check::WithGit(check),
};

/// The personal files that exist, with links resolved; one log stands for them all.
pub(in crate::doctor) fn personal_files(exam: &Exam) -> Vec<PathBuf> {
    let (host, start) = (exam.host, &exam.host.start);
    let logs = fs::read_dir(start.join(".claude/logs/hookman")).into_iter().flatten().flatten();
    let log = logs.map(|entry| entry.path()).find(|path| path.extension().is_some());
    let files = [Scope::Local.settings_file(host, start), Scope::Local.options_file(host, start)];
    files
        .into_iter()
        .chain(log)
        .filter(|file| exam.disk.exists(file))
        .filter_map(|file| exam.disk.real_path(&file))
        .collect()
}

fn check(exam: &Exam, index: &Index) -> Vec<Finding> {
    personal_files(exam).iter().filter_map(|path| report(exam, index, path)).collect()
}

fn report(exam: &Exam, index: &Index, path: &Path) -> Option<Finding> {
    let standing = index.standing(path).filter(|standing| *standing != Standing::Ignored)?;
    let mut local = exam.files.iter().filter(|file| file.source.scope() == Some(Scope::Local));
    let settings = local.find(|file| file.real_path() == Some(path));
    let is_sensitive = settings.is_none_or(|file| !redact::secrets(&file.document.text).is_empty());
    let place = Place { document: Arc::new(Document::decode(path, b"")), span: 0..0, owner: None };
    let shown = exam.shown(path);
    Some(match standing {
        Standing::Tracked { .. } => {
            let typed = exam.typed(path);
            RULE.warning(place, format!("{shown} is personal, but is committed"))
                .effect("everyone who clones the project gets it")
                .help(format!("run `git rm --cached {typed}`, and add it to `.gitignore`"))
        }
        _ => {
            let severity = if is_sensitive { Severity::Warning } else { Severity::Note };
            RULE.finding(severity, place, format!("git does not ignore {shown}"))
                .effect("`git add .` would share it with everyone")
                .help("add it to `.gitignore`")
                .repair(path.starts_with(exam.host.start.join(".claude")).then_some(Repair::Ignore))
        }
    })
}
