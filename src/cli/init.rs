//! `hookman init`: choose templates and install them.

use std::process::ExitCode;

use anyhow::Result;

use super::change::{self, Consent};
use super::{installed, prompt};
use crate::catalog::{TEMPLATES, Template};
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Choice, Installation, Target};
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman init                      choose from a list
  hookman init --yes                share guard, formatter, logger and stop-summary
  hookman init --yes --scope local  the same four, for you alone";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Who gets the hooks [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    if args.consent.yes || !prompt::is_possible() {
        let defaults = TEMPLATES.iter().filter(|template| template.is_default);
        let wanted: Wanted =
            defaults.map(|template| (template, args.scope.unwrap_or(Scope::Project))).collect();
        return installed::install(host, args.consent, "init", &wanted, |_| Ok(()));
    }
    Target::new(host, args.scope.unwrap_or(Scope::Project)).ensure_usable()?;
    let mut present = Installation::all(&mut Plan::default(), &Target::chosen(host, args.scope))?;
    present.retain(|found| args.scope.is_some() || found.target.scope != Scope::User);
    let Some(wanted) = ask(&present, args.scope)? else { return Ok(change::cancelled().into()) };
    installed::install(host, args.consent, "init", &wanted, |plan| {
        follow_answers(plan, &present, &wanted)
    })
}

/// Removes what was unticked, and moves what changed between shared and personal.
fn follow_answers(plan: &mut Plan, present: &[Installation], wanted: &Wanted) -> Result<()> {
    for found in present {
        let Installation { template, target, .. } = found;
        let is_in = |scope| {
            present.iter().any(|other| other.template == *template && other.target.scope == scope)
        };
        match wanted.iter().find(|(other, _)| other == template) {
            None => {
                plan.note(format!("this removes `{}`", template.name));
                install::uninstall(plan, found)?;
            }
            Some(&(_, scope)) if is_in(scope) || template.is_git_hook() => {}
            Some(&(_, scope)) => install::move_to(
                plan,
                &[Choice::Template(found.clone())],
                &Target::new(target.host, scope),
            )?,
        }
    }
    Ok(())
}

type Wanted = Vec<(&'static Template, Scope)>;

/// The answers start from what is installed, so that accepting them twice changes nothing.
fn ask(present: &[Installation], scope: Option<Scope>) -> Result<Option<Wanted>> {
    let scope_of = |template| {
        present.iter().find(|found| found.template == template).map(|found| found.target.scope)
    };

    let mut offered: Vec<_> = TEMPLATES.iter().collect();
    offered.retain(|template| !template.is_git_hook() || scope != Some(Scope::User));
    let rows = offered.iter().map(|&template| {
        let is_ticked =
            if present.is_empty() { template.is_default } else { scope_of(template).is_some() };
        (row(template), is_ticked)
    });
    let Some(ticked) = prompt::tick("Which hooks do you want?", rows)? else { return Ok(None) };
    let chosen: Vec<_> = ticked.into_iter().map(|index| offered[index]).collect();
    if let Some(scope) = scope.or(chosen.is_empty().then_some(Scope::Project)) {
        return Ok(Some(chosen.into_iter().map(|template| (template, scope)).collect()));
    }

    // Notifications and a record of prompts are each person's own choice.
    let is_personal = |template: &Template| matches!(template.name, "notify" | "prompt-log");
    let is_shared =
        |template| scope_of(template).map_or(!is_personal(template), |scope| scope != Scope::Local);
    let rows = chosen.iter().map(|&template| (row(template), is_shared(template)));
    let shared = prompt::tick("Share which? The rest stay personal", rows)?;
    Ok(shared.map(|shared| {
        let scope = |index| if shared.contains(&index) { Scope::Project } else { Scope::Local };
        chosen.into_iter().enumerate().map(|(index, template)| (template, scope(index))).collect()
    }))
}

fn row(template: &Template) -> String {
    format!("{:<14} {}", template.name, template.summary)
}
