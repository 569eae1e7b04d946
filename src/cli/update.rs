//! `hookman update`: bring installed templates up to this hookman's.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::change::{self, Consent, Outcome};
use super::completing::Completing;
use super::style;
use crate::catalog::Template;
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Installation, Target, proof};
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman update                refresh every template, keeping your edits
  hookman update guard --force  go back to the guard as it is shipped";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The templates to update [default: all that are installed]
    #[arg(value_name = "TEMPLATE", value_parser = Completing::TEMPLATES, hide_possible_values = true)]
    templates: Vec<String>,

    /// Update only this scope
    #[arg(long)]
    scope: Option<Scope>,

    /// Overwrite scripts and entries that you have edited
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let named =
        args.templates.iter().map(|name| Template::typed(name)).collect::<Result<Vec<_>>>()?;
    let outcome = change::propose(&mut style::stdout(), host, args.consent, "update", || {
        let mut plan = Plan::default();
        let mut present = Installation::all(&mut plan, &Target::chosen(host, args.scope))?;
        for Template { name, .. } in &named {
            let is_present = present.iter().any(|found| found.template.name == *name);
            ensure!(is_present, "`{name}` is not installed; `hookman add {name}` installs it");
        }
        present.retain(|found| named.is_empty() || named.contains(&found.template));
        for found in &present {
            install::update(&mut plan, found, args.force)?;
        }
        Ok(plan)
    })?;
    if matches!(outcome, Outcome::Applied | Outcome::NothingToDo) {
        proof::record_program(host)?;
    }
    Ok(outcome.into())
}
