//! `hookman uninstall`: remove every template.

use std::process::ExitCode;

use anyhow::Result;

use super::change::{self, Consent};
use super::style;
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Installation, Target};
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman uninstall               remove this project's templates
  hookman uninstall --scope user  remove those that apply to every project";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scope to clear [default: project and local]
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let outcome = change::propose(&mut style::stdout(), host, args.consent, "uninstall", || {
        let mut plan = Plan::default();
        let (cleared, spared): (Vec<_>, Vec<_>) = Target::chosen(host, args.scope)
            .into_iter()
            .partition(|target| args.scope.is_some() || target.scope != Scope::User);
        for found in Installation::all(&mut plan, &cleared)? {
            install::uninstall(&mut plan, &found)?;
        }
        for target in &cleared {
            if plan.read(&target.disabled_file())?.is_some() {
                let file = host.display(&target.disabled_file());
                plan.note(format!(
                    "hooks of your own stay disabled in `{file}`; `hookman enable` brings them back"
                ));
            }
        }
        if Installation::all(&mut Plan::default(), &spared).is_ok_and(|found| !found.is_empty()) {
            plan.note(
                "templates in the user scope stay; `hookman uninstall --scope user` removes them",
            );
        }
        if plan.is_empty()
            && let Some(hint) = install::hint_at_enclosing(host)
        {
            plan.note(hint);
        }
        install::finish(host, plan)
    })?;
    Ok(outcome.into())
}
