//! What git must ignore, or leave unconverted, for a scope's hooks.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Installation, Target};
use crate::edit::{History, Plan, lines, resolve_links};
use crate::scope::Scope;

const LOGS: &str = ".claude/logs/hookman/";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const LOCAL_OPTIONS: &str = ".claude/hookman.local.json";
const LOCAL_DISABLED: &str = ".claude/hookman.disabled.local.json";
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

/// Takes hookman's lines out again once `target` has no template left, except those that still
/// hide a file of hookman's making.
pub fn release(plan: &mut Plan, target: &Target) -> Result<()> {
    if !Installation::in_settings(plan, target)?.is_empty() {
        return Ok(());
    }
    for rules in rules(target) {
        let mut unwanted = Vec::new();
        for name in rules.names {
            if !is_still_needed(plan, target, name)? {
                unwanted.push(rules.line(name));
            }
        }
        rewrite(plan, &rules.file, |text| lines::remove(text, &unwanted, &rules.lines()))?;
    }
    Ok(())
}

/// The folder of logs ignores itself.
fn is_still_needed(plan: &mut Plan, target: &Target, name: &str) -> Result<bool> {
    let file = target.project.join(name);
    if !name.ends_with(".json") || plan.read(&file)?.is_none() {
        return Ok(false);
    }
    let file = resolve_links(&file)?;
    let mut steps = History::of(target.host).records()?.flatten().flat_map(|record| record.steps);
    Ok(name != LOCAL_SETTINGS
        || target.scope == Scope::Local && steps.any(|step| step.path == file && step.creates()))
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
    let repository = target.repository().filter(|_| target.scope == Scope::Local)?;
    let inside = target.project.strip_prefix(&repository.root).ok()?;
    let folders = inside.iter().map(|name| literal_pattern(&name.to_string_lossy()) + "/");
    Some(Rules {
        file: repository.common_dir.join("info/exclude"),
        prefix: format!("/{}", folders.collect::<String>()),
        names: &[LOGS, LOCAL_SETTINGS, LOCAL_OPTIONS, LOCAL_DISABLED, LOCAL_SCRIPTS],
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
    let index = target
        .repository()
        .filter(|_| file.exists())
        .map(|repository| repository.tracked(std::slice::from_ref(&file)));
    if index.is_some_and(|index| index.is_ok_and(|index| !index.is_empty())) {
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
