//! What git must ignore, or leave unconverted, for a scope's hooks.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Installation, Target};
use crate::edit::{History, Plan, Record, lines};
use crate::host::Host;
use crate::paths::resolve_links;
use crate::scope::Scope;

const LOGS: &str = ".claude/logs/hookman/";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const LOCAL_OPTIONS: &str = ".claude/hookman.local.json";
const LOCAL_DISABLED: &str = ".claude/hookman.disabled.local.json";
const DISABLED: &str = ".claude/hookman.disabled.json";
const LOCAL_SCRIPTS: &str = ".claude/hooks/local/";

/// With CRLF, as git would check them out on Windows, the scripts do not start.
const KEEP_LF: &str = ".claude/hooks/*.sh text eol=lf";

/// Lines that belong in one of git's files.
struct Rules {
    file: PathBuf,
    /// What stands before each name, when the file is not in the project's folder.
    prefix: String,
    names: &'static [&'static str],
}

impl Rules {
    fn line(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn lines(&self) -> Vec<String> {
        self.names.iter().map(|name| self.line(name)).collect()
    }

    fn add(&self, plan: &mut Plan) -> Result<()> {
        rewrite(plan, &self.file, |text| lines::add(text, &self.lines()))
    }
}

/// Everything that templates in `target` need of git.
pub(super) fn ensure(plan: &mut Plan, target: &Target) -> Result<()> {
    if target.scope == Scope::Local {
        refuse_if_committed(target)?;
    }
    if target.scope == Scope::Project && shared_ignores(&target.project).file.is_symlink() {
        plan.note("git does not read a `.gitignore` that is a link, so your personal files are not ignored");
    }
    rules(target).iter().try_for_each(|rules| rules.add(plan))
}

/// Keeps logs and personal files out of commits, for everyone on the project.
pub fn ensure_shared(plan: &mut Plan, project: &Path) -> Result<()> {
    shared_ignores(project).add(plan)
}

/// Keeps the local scope's files out of commits, without touching a committed file.
pub(super) fn ensure_personal(plan: &mut Plan, target: &Target) -> Result<()> {
    personal_ignores(target).map_or(Ok(()), |rules| rules.add(plan))
}

/// Where git ignores the project's settings, it must ignore the hooks taken out of them.
pub(super) fn hide_disabled_like_settings(plan: &mut Plan, target: &Target) -> Result<()> {
    let files = [target.settings_file(), target.disabled_file()];
    let repository = target.repository().filter(|_| target.scope == Scope::Project);
    let ignored =
        repository.and_then(|repository| repository.ignored(&files).ok()).unwrap_or_default();
    match excluding(target, &[DISABLED]) {
        Some(rules) if files.map(|file| ignored.contains(&file)) == [true, false] => {
            rules.add(plan)
        }
        _ => Ok(()),
    }
}

/// Says which personal files `plan` stops hiding from git.
pub fn note_exposed(plan: &mut Plan, host: &Host) -> Result<()> {
    for target in Target::chosen(host, None) {
        for rules in rules(&target) {
            let Some([now, planned]) = plan.texts(&rules.file) else { continue };
            for name in rules.names.iter().filter(|name| name.ends_with(".json")) {
                let line = rules.line(name);
                if now.contains(&line)
                    && !planned.contains(&line)
                    && plan.read(&target.project.join(name))?.is_some()
                {
                    plan.note(format!(
                        "`{name}` is no longer listed in `{}`, so take care not to commit it",
                        host.display(&rules.file)
                    ));
                }
            }
        }
    }
    Ok(())
}

/// Takes hookman's lines out again once `target` has no template left, except those that still
/// hide a personal file.
pub fn release(plan: &mut Plan, target: &Target) -> Result<()> {
    if !Installation::in_settings(plan, target)?.is_empty() {
        return Ok(());
    }
    for rules in rules(target) {
        let mut unwanted = Vec::new();
        for name in rules.names {
            if !is_still_needed(plan, target, &rules, name)? {
                unwanted.push(rules.line(name));
            }
        }
        rewrite(plan, &rules.file, |text| lines::remove(text, &unwanted, &rules.lines()))?;
    }
    Ok(())
}

/// A file that was there, unignored, before its line goes back to that. The logs ignore themselves.
fn is_still_needed(plan: &mut Plan, target: &Target, rules: &Rules, name: &str) -> Result<bool> {
    let file = target.project.join(name);
    if !name.ends_with(".json") || plan.read(&file)?.is_none() {
        return Ok(false);
    }
    let (real_file, real_rules, line) =
        (resolve_links(&file)?, resolve_links(&rules.file)?, rules.line(name));
    let has_line =
        |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).contains(&line);
    let added_line = |record: &Record| {
        record.versions(&real_rules).is_some_and(|versions| versions.map(has_line) == [false, true])
    };
    let addition = History::of(target.host).records()?.flatten().find(added_line);
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let was_there = match addition.as_ref().and_then(|record| record.versions(&real_file)) {
        Some([before, _]) => before.is_some(),
        None => {
            modified(&file)
                <= modified(addition.as_ref().map_or(&rules.file, |record| &record.file))
        }
    };
    Ok(!was_there && !is_tracked(target, &file))
}

fn is_tracked(target: &Target, file: &Path) -> bool {
    let repository = target.repository().filter(|_| file.exists());
    let index = repository.and_then(|repository| repository.tracked(&[file.to_owned()]).ok());
    index.is_some_and(|index| !index.is_empty())
}

fn rules(target: &Target) -> Vec<Rules> {
    match target.scope {
        Scope::User => Vec::new(),
        Scope::Local => personal_ignores(target).into_iter().collect(),
        Scope::Project => {
            let file = target.project.join(".gitattributes");
            vec![
                shared_ignores(&target.project),
                Rules { file, prefix: String::new(), names: &[KEEP_LF] },
            ]
        }
    }
}

fn shared_ignores(project: &Path) -> Rules {
    let names = &[LOGS, LOCAL_SETTINGS, LOCAL_OPTIONS];
    Rules { file: project.join(".gitignore"), prefix: String::new(), names }
}

fn personal_ignores(target: &Target) -> Option<Rules> {
    let names = &[LOGS, LOCAL_SETTINGS, LOCAL_OPTIONS, LOCAL_DISABLED, LOCAL_SCRIPTS];
    excluding(target, names).filter(|_| target.scope == Scope::Local)
}

/// Rules for this clone alone.
fn excluding(target: &Target, names: &'static [&'static str]) -> Option<Rules> {
    let repository = target.repository()?;
    let inside = target.project.strip_prefix(&repository.root).ok()?;
    let folders = inside.iter().map(|name| literal_pattern(&name.to_string_lossy()) + "/");
    Some(Rules {
        file: repository.common_dir.join("info/exclude"),
        prefix: format!("/{}", folders.collect::<String>()),
        names,
    })
}

fn literal_pattern(name: &str) -> String {
    let literal = |c: char| match c {
        '*' | '?' | '[' | '\\' => format!("\\{c}"),
        '\n' | '\r' | '\u{fffd}' => "*".to_owned(),
        _ => c.to_string(),
    };
    name.chars().map(literal).collect()
}

fn refuse_if_committed(target: &Target) -> Result<()> {
    let file = target.settings_file();
    if is_tracked(target, &file) {
        let name = target.host.display(&file);
        bail!(
            "`{name}` is committed, so a local install would not stay yours; run `git rm --cached {}` first",
            crate::shell::quote(&name)
        );
    }
    Ok(())
}

fn rewrite(plan: &mut Plan, file: &Path, change: impl FnOnce(&str) -> String) -> Result<()> {
    let before = plan.read_text(file)?;
    let after = change(&before);
    if after.is_empty() && !before.is_empty() && !file.is_symlink() {
        return plan.delete(file);
    }
    if after == before { Ok(()) } else { plan.write(file, &after) }
}
