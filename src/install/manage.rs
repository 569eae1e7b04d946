//! Adding, removing, disabling and moving hooks, whoever wrote them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::entry::Entry;
use super::hooks_file::{HooksFile, Place};
use super::installation::Files;
use super::selection::{Choice, OneHook};
use super::{Installation, Target, ignore, park, paths, template};
use crate::edit::Plan;
use crate::paths::resolve_links;
use crate::redact;
use crate::scope::Scope;

/// Adds a hook of the user's own, unless it is there already.
pub fn add_own(plan: &mut Plan, target: &Target, entry: &Entry) -> Result<()> {
    add_to(plan, target, entry, false)
}

fn add_to(plan: &mut Plan, target: &Target, entry: &Entry, as_disabled: bool) -> Result<()> {
    target.ensure_usable()?;
    let Files { settings, disabled } = Files::open(plan, target)?;
    let holds = |file: &HooksFile| file.entries().iter().any(|(_, other)| other == entry);
    if holds(&disabled) && !as_disabled {
        plan.note("the same hook is disabled in this scope; `hookman list` shows its id");
    }
    let mut file = if as_disabled { disabled } else { settings };
    if holds(&file) {
        plan.note(format!("this hook is already in the {} scope", target.scope));
        return Ok(());
    }
    if target.scope == Scope::Project && !redact::secrets(&entry.handler.to_string()).is_empty() {
        plan.note("this hook seems to hold a secret, and the project scope is committed");
    }
    ignore::ensure_personal(plan, target)?;
    file.add(entry)?;
    file.save(plan)
}

pub fn remove(plan: &mut Plan, choices: &[Choice]) -> Result<()> {
    // Single hooks go first, while they still stand where they were chosen.
    for hook in choices.iter().filter_map(Choice::one_hook) {
        let owner = hook.template(plan)?;
        match owner.filter(|owner| owner.entries().count() == 1) {
            Some(last_of) => template::uninstall(plan, &last_of)?,
            None => remove_one(plan, hook)?,
        }
    }
    choices
        .iter()
        .filter_map(Choice::template)
        .try_for_each(|found| template::uninstall(plan, found))
}

fn remove_one(plan: &mut Plan, hook: &OneHook) -> Result<()> {
    let (mut file, place, _) = hook.locate(plan)?;
    file.remove(place);
    if hook.is_disabled {
        file.save_or_delete(plan)?
    } else {
        file.save(plan)?
    }
    if hook.target.scope == Scope::Local {
        ignore::release(plan, &hook.target)?;
    }
    Ok(())
}

/// The file that gains a hook is written first, here and in `enable`.
pub fn disable(plan: &mut Plan, choices: &[Choice]) -> Result<()> {
    for (target, placed) in gather(plan, choices, false)? {
        let Files { mut settings, mut disabled } = Files::open(plan, target)?;
        for (place, entry) in placed.iter().rev() {
            park::park(&mut settings, &mut disabled, *place, entry)?;
        }
        // The hook may hold a secret, so its new file is as private as the settings.
        ignore::ensure_personal(plan, target)?;
        ignore::hide_disabled_like_settings(plan, target)?;
        plan.copy_mode(&target.settings_file(), &target.disabled_file())?;
        disabled.save(plan)?;
        settings.save(plan)?;
    }
    Ok(())
}

pub fn enable(plan: &mut Plan, choices: &[Choice]) -> Result<()> {
    for (target, placed) in gather(plan, choices, true)? {
        let Files { mut settings, mut disabled } = Files::open(plan, target)?;
        let returning =
            placed.iter().rev().map(|(place, entry)| park::take(&mut disabled, *place, entry));
        park::restore(&mut settings, returning.collect())?;
        settings.save(plan)?;
        disabled.save_or_delete(plan)?;
    }
    Ok(())
}

/// Entries of one file. Taken out from the end, the others stay in their places.
type Placed = BTreeMap<Place, Entry>;

/// The chosen entries in each target's settings, or among its disabled hooks.
fn gather<'c, 'a>(
    plan: &mut Plan,
    choices: &'c [Choice<'a>],
    among_disabled: bool,
) -> Result<Vec<(&'c Target<'a>, Placed)>> {
    let mut by_file = BTreeMap::new();
    for choice in choices {
        let (target, placed) = (choice.target(), choice.entries(plan, among_disabled)?);
        if placed.is_empty() {
            let state = if among_disabled { "enabled" } else { "disabled" };
            plan.note(format!("`{}` is already {state}", choice.name()));
        } else {
            by_file
                .entry(target.settings_file())
                .or_insert((target, Placed::new()))
                .1
                .extend(placed);
        }
    }
    Ok(by_file.into_values().collect())
}

/// Everything arrives before anything leaves, so that a run cut short loses no hook.
pub fn move_to(plan: &mut Plan, choices: &[Choice], to: &Target) -> Result<()> {
    let mut templates: Vec<Installation> = Vec::new();
    let mut hooks = Vec::new();
    for choice in choices {
        if resolve_links(&choice.target().settings_file())? == resolve_links(&to.settings_file())? {
            plan.note(format!("`{}` is already in the {} scope", choice.name(), to.scope));
            continue;
        }
        match choice {
            Choice::Template(found) => templates.push(found.clone()),
            // A template's entries share its script, so they move together.
            Choice::Hook(hook) => match hook.template(plan)? {
                Some(owner) => templates.push(owner),
                None => hooks.push(hook),
            },
        }
    }
    templates.sort_by(|one, other| one.script_file.cmp(&other.script_file));
    templates.dedup_by(|one, other| one.script_file == other.script_file);

    templates.iter().try_for_each(|found| template::copy(plan, found, to))?;
    for hook in hooks.iter().rev() {
        let (_, place, entry) = hook.locate(plan)?;
        ensure!(
            place.handler.is_some(),
            "`{}` is a flat entry; `hookman doctor --fix` repairs it",
            hook.id
        );
        for file in [to.settings_file(), to.disabled_file()] {
            plan.copy_mode(&hook.target.settings_file(), &file)?;
        }
        add_to(plan, to, &paths::relocate(&entry, &hook.target, to)?, hook.is_disabled)?;
    }
    hooks.iter().try_for_each(|hook| remove_one(plan, hook))?;
    templates.iter().try_for_each(|found| template::remove_files(plan, found))
}
