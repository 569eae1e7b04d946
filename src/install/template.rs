//! Installing, refreshing, moving and removing a template.
//!
//! Each writes in an order under which no settings ever name a script that is not there.

use std::path::Path;

use anyhow::{Result, bail};

use super::entry::Entry;
use super::installation::{Files, Installation, Script};
use super::script::{self, State};
use super::{Target, ignore, options};
use crate::catalog::{COMMAND, Template};
use crate::edit::Plan;
use crate::scope::Scope;

/// Installs whatever is missing or outdated of a template, and keeps what the user has changed.
pub fn install(plan: &mut Plan, target: &Target, template: &'static Template) -> Result<()> {
    let found = vacancy(plan, target, template)?;
    if !template.is_git_hook() {
        // First, so that a personal script is never there to be committed.
        ignore::ensure(plan, target)?;
    }
    if found.exists() {
        refresh(plan, &found, false)?;
    } else {
        write_script(plan, &found, &script::render(template, target.scope))?;
        options::propose(plan, target, template)?;
    }
    let found = Installation::of(plan, target, template)?;
    if found.is_disabled() {
        let name = template.name;
        plan.note(format!(
            "`{name}` is disabled in the {} scope; `hookman enable {name}` turns it on",
            target.scope
        ));
    }
    let mut missing = script::entries(template, COMMAND);
    missing.retain(|wanted| found.entries().all(|present| present.event != wanted.event));
    add_entries(plan, &found, &missing, &[])?;
    note_other_scopes(plan, target, template);
    Ok(())
}

/// Refreshes a template's script and entries. `force` overwrites the user's edits too.
pub fn update(plan: &mut Plan, found: &Installation, force: bool) -> Result<()> {
    // Read again: an earlier update in this plan may have moved its entries.
    let found = Installation::of(plan, &found.target, found.template)?;
    refresh(plan, &found, force)
}

fn refresh(plan: &mut Plan, found: &Installation, force: bool) -> Result<()> {
    let Installation { target, template, .. } = found;
    let overwrites = |state| state == State::Outdated || force && state == State::Edited;
    if overwrites(found.script_state()) {
        plan.write_bytes(&found.script_file, Some(script::render(template, target.scope).into()))?;
    }
    make_runnable(plan, target, &found.script_file)?;

    let entries_state = found.entries_state();
    if overwrites(entries_state) {
        let was_disabled = |entry: &Entry| {
            found.disabled.iter().any(|(_, old)| old.event == entry.event)
                || found.active.is_empty() && found.is_disabled()
        };
        let (disabled, active): (Vec<_>, Vec<_>) =
            script::entries(template, COMMAND).into_iter().partition(was_disabled);
        replace_entries(plan, found, &active, &disabled)?;
    } else if found.has_old_path {
        replace_entries(plan, found, &entries_of(&found.active), &entries_of(&found.disabled))?;
    }

    let script = format!("`{}`", target.host.display(&found.script_file));
    let entries = format!("the entries of `{}`", template.name);
    let edited_entries = entries_state == State::Edited && found.entries().next().is_some();
    for (is_edited, what) in
        [(found.script_state() == State::Edited, script), (edited_entries, entries)]
    {
        if is_edited && !force {
            plan.note(format!(
                "your edits to {what} are kept; `hookman update --force` overwrites them"
            ));
        }
    }
    Ok(())
}

/// Removes a template's entries and script.
pub fn uninstall(plan: &mut Plan, found: &Installation) -> Result<()> {
    if found.script_state() == State::Edited && found.reason_to_keep_script().is_none() {
        let script = found.target.host.display(&found.script_file);
        plan.note(format!("`{script}` holds edits of yours; `hookman undo` brings it back"));
    }
    remove_files(plan, found)
}

pub(super) fn remove_files(plan: &mut Plan, found: &Installation) -> Result<()> {
    let found = Installation::of(plan, &found.target, found.template)?;
    let files = without_entries(plan, &found)?;
    if !found.active.is_empty() {
        files.settings.save_or_delete(plan)?;
    }
    files.disabled.save_or_delete(plan)?;
    match found.reason_to_keep_script() {
        Some(reason) => plan
            .note(format!("`{}` stays: {reason}", found.target.host.display(&found.script_file))),
        None => plan.delete(&found.script_file)?,
    }
    ignore::release(plan, &found.target)
}

/// The first half of a move: installs `found` in another scope just as it is, edits and all.
pub(super) fn copy(plan: &mut Plan, found: &Installation, to: &Target) -> Result<()> {
    let Installation { target: from, template, .. } = found;
    if template.is_git_hook() {
        bail!("`{}` is a git hook, which has no scope to move to", template.name);
    }
    let there = vacancy(plan, to, template)?;
    if there.exists() {
        let name = template.name;
        bail!(
            "`{name}` is already in the {} scope; `hookman remove {name} --scope {}` drops this copy",
            to.scope,
            from.scope
        );
    }
    let text = match found.script_state() {
        State::Edited => script::rescope(
            &plan.read_text(&found.script_file)?,
            template.name,
            from.scope,
            to.scope,
        ),
        State::Current | State::Outdated => script::render(template, to.scope),
    };
    ignore::ensure(plan, to)?;
    write_script(plan, &there, &text)?;
    if to.scope == Scope::User {
        plan.note(match template.name {
            "guard" => {
                "a project's `hookman.json` can only make a guard in the user scope stricter"
            }
            _ => "a template in the user scope reads only your own `hookman.json`, not a project's",
        });
    }
    options::carry(plan, template, from, to)?;
    add_entries(plan, &there, &entries_of(&found.active), &entries_of(&found.disabled))
}

/// What is where a template would go, unless that is someone else's.
fn vacancy<'a>(
    plan: &mut Plan,
    target: &Target<'a>,
    template: &'static Template,
) -> Result<Installation<'a>> {
    target.ensure_usable()?;
    let found = Installation::of(plan, target, template)?;
    let file = found.script_file.display();
    match found.script {
        Script::Foreign if template.is_git_hook() => {
            // husky generates the hooks in `.husky/_`, which run the user's from the folder above.
            let own = file.to_string().replace(".husky/_/", ".husky/");
            bail!(
                "{file}:1: git already has a pre-commit hook, and hookman never replaces one; add \
                 this line near the top of `{own}`:\n! command -v hookman >/dev/null || hookman run {} || exit",
                template.name
            )
        }
        Script::Foreign => bail!(
            "{file}:1: hookman did not write this script and will not overwrite it; nothing was \
             changed. Rename it, or install `{}` in another scope",
            template.name
        ),
        Script::Missing | Script::Ours(_) => Ok(found),
    }
}

fn write_script(plan: &mut Plan, found: &Installation, text: &str) -> Result<()> {
    plan.write_bytes(&found.script_file, Some(text.into()))?;
    make_runnable(plan, &found.target, &found.script_file)
}

/// Gives a script its run bit here and, where it is committed, for teammates.
pub fn make_runnable(plan: &mut Plan, target: &Target, script: &Path) -> Result<()> {
    plan.make_executable(script)?;
    let repository = target.repository().filter(|_| target.scope == Scope::Project);
    if repository.is_some_and(|repository| plan.lacks_run_bit_in(&repository, script)) {
        plan.make_executable_in_git(script)?;
    }
    Ok(())
}

fn add_entries(
    plan: &mut Plan,
    found: &Installation,
    active: &[Entry],
    disabled: &[Entry],
) -> Result<()> {
    let files = Files::open(plan, &found.target)?;
    save_with(plan, found, files, active, disabled)
}

fn replace_entries(
    plan: &mut Plan,
    found: &Installation,
    active: &[Entry],
    disabled: &[Entry],
) -> Result<()> {
    let files = without_entries(plan, found)?;
    save_with(plan, found, files, active, disabled)
}

fn save_with(
    plan: &mut Plan,
    found: &Installation,
    mut files: Files,
    active: &[Entry],
    disabled: &[Entry],
) -> Result<()> {
    for entry in active {
        files.settings.add(&found.concrete(entry)?)?;
    }
    for entry in disabled {
        files.disabled.add(&found.concrete(entry)?)?;
    }
    files.settings.save(plan)?;
    files.disabled.save_or_delete(plan)
}

fn without_entries(plan: &mut Plan, found: &Installation) -> Result<Files> {
    let mut files = Files::open(plan, &found.target)?;
    // From the end, so that the other places stay true.
    found.active.iter().rev().for_each(|(place, _)| files.settings.remove(*place));
    found.disabled.iter().rev().for_each(|(place, _)| files.disabled.remove(*place));
    Ok(files)
}

fn entries_of<T>(placed: &[(T, Entry)]) -> Vec<Entry> {
    placed.iter().map(|(_, entry)| entry.clone()).collect()
}

fn note_other_scopes(plan: &mut Plan, target: &Target, template: &'static Template) {
    for other in
        Target::chosen(target.host, None).iter().filter(|other| other.scope != target.scope)
    {
        // A fault in another scope's files does not stand in this install's way.
        let found = Installation::of(&mut Plan::default(), other, template);
        if found.is_ok_and(|found| found.is_active()) {
            let outcome = match template.name {
                "guard" => "both judge each call, and the stricter answer stands",
                _ => "installed in both, it still does its work once",
            };
            plan.note(format!(
                "`{}` is already active from the {} scope; {outcome}",
                template.name, other.scope
            ));
        }
    }
}
