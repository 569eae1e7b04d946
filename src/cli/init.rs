//! `hookman init`: choose templates and install them.

use std::process::ExitCode;

use anyhow::Result;

use super::change::{self, Consent};
use super::{installed, prompt};
use crate::catalog::{TEMPLATES, Template};
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{Installation, Target};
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
    let wanted = if prompt::is_possible() && !args.consent.yes {
        ask(host, args.scope)?
    } else {
        let defaults = TEMPLATES.iter().filter(|template| template.is_default);
        Some(defaults.map(|template| (template, args.scope.unwrap_or(Scope::Project))).collect())
    };
    match wanted {
        Some(wanted) => installed::install(host, args.consent, "init", &wanted),
        None => Ok(change::cancelled().into()),
    }
}

type Wanted = Vec<(&'static Template, Scope)>;

/// The answers start from what is installed, so that accepting them twice changes nothing.
fn ask(host: &Host, scope: Option<Scope>) -> Result<Option<Wanted>> {
    let mut present = Installation::all(&mut Plan::default(), &Target::chosen(host, scope))?;
    present.retain(|found| scope.is_some() || found.target.scope != Scope::User);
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
    if scope.is_some() || chosen.is_empty() {
        return Ok(
            scope.map(|scope| chosen.into_iter().map(|template| (template, scope)).collect())
        );
    }

    let rows =
        chosen.iter().map(|&template| (row(template), scope_of(template) != Some(Scope::Local)));
    let shared = prompt::tick("Share which with your team? The rest stay personal", rows)?;
    Ok(shared.map(|shared| {
        let scope = |index| if shared.contains(&index) { Scope::Project } else { Scope::Local };
        chosen.into_iter().enumerate().map(|(index, template)| (template, scope(index))).collect()
    }))
}

fn row(template: &Template) -> String {
    format!("{:<14} {}", template.name, template.summary)
}
