//! Installing templates, for `init` and `add`.

use std::process::ExitCode;

use anyhow::Result;

use super::change::{self, Consent, Outcome};
use super::checkup;
use super::style::{self, ACCENT};
use crate::catalog::Template;
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Installation, Target, proof};
use crate::scope::Scope;

/// `prepare` makes any other change that belongs in the same plan.
pub fn install(
    host: &Host,
    consent: Consent,
    title: &str,
    wanted: &[(&'static Template, Scope)],
    prepare: impl Fn(&mut Plan) -> Result<()>,
) -> Result<ExitCode> {
    let wanted: Vec<_> =
        wanted.iter().map(|&(template, scope)| (template, Target::new(host, scope))).collect();
    if let Some((_, target)) = wanted.iter().find(|(_, target)| target.scope != Scope::User) {
        announce(target);
    }
    let mut out = style::stdout();
    let outcome = change::propose(&mut out, host, consent, title, || {
        let mut plan = Plan::default();
        prepare(&mut plan)?;
        let removes = !plan.is_empty();
        for (template, target) in &wanted {
            install::install(&mut plan, target, template)?;
        }
        if let Some((_, shared)) = wanted.iter().find(|(_, target)| target.scope == Scope::Project)
        {
            install::indent_new_files(&mut plan, shared)?;
        }
        let in_settings = wanted.iter().filter(|(template, _)| !template.is_git_hook());
        install::ensure_accepted(&mut plan, in_settings.map(|(_, target)| target))?;
        if removes { install::finish(host, plan) } else { Ok(plan) }
    })?;
    if matches!(outcome, Outcome::Applied | Outcome::NothingToDo) {
        proof::record_program(host)?;
        let mut disk = Plan::default();
        let found =
            wanted.iter().map(|(template, target)| Installation::of(&mut disk, target, template));
        let mut found = found.collect::<Result<Vec<_>>>()?;
        // A note has said that a disabled one stays off, and there is nothing of it to prove.
        found.retain(Installation::is_active);
        checkup::report(&mut out, host, &found)?;
    }
    Ok(outcome.into())
}

/// Says where an install goes, if that is not the current folder.
pub fn announce(target: &Target) {
    if target.scope != Scope::User && target.project != target.host.start {
        let root = target.host.display(&target.project);
        let is_above = target.host.start.starts_with(&target.project);
        let place = if is_above { "at the repository's root" } else { "in the main checkout" };
        let hint =
            if is_above { "`-C .` installs here" } else { "every worktree loads its local hooks" };
        style::remark(ACCENT, "note", &format!("installing {place}, `{root}`; {hint}"));
    }
}
