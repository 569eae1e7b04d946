//! `hookman remove`, `disable`, `enable` and `move`, which choose their hooks alike.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::change::{self, Consent};
use super::completing::Completing;
use super::{prompt, style, vet};
use crate::claude::{HookSet, Inputs, SourceKind};
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Installation, Target};
use crate::redact;
use crate::scope::Scope;

/// For a hook's event and matcher, in the list to choose from.
const TRIGGER_WIDTH: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// A template's name, or a hook's id from `hookman list`; with none, choose from a list
    #[arg(value_name = "HOOK", value_parser = Completing::TEMPLATES, hide_possible_values = true)]
    hooks: Vec<String>,

    /// The scope to look in, for a template that is in several
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    consent: Consent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Remove,
    Disable,
    Enable,
    Move(Scope),
}

impl Verb {
    fn name(self) -> &'static str {
        match self {
            Self::Remove => "remove",
            Self::Disable => "disable",
            Self::Enable => "enable",
            Self::Move(_) => "move",
        }
    }

    /// Whether it would do anything to a hook.
    fn applies_to(self, scope: Scope, is_disabled: bool) -> bool {
        match self {
            Self::Remove => true,
            Self::Disable => !is_disabled,
            Self::Enable => is_disabled,
            Self::Move(to) => to != scope,
        }
    }
}

pub fn run(verb: Verb, args: &Args, host: &Host) -> Result<ExitCode> {
    let names =
        if args.hooks.is_empty() { pick(verb, args.scope, host)? } else { args.hooks.clone() };
    if names.is_empty() {
        return Ok(change::cancelled().into());
    }
    let title = format!("{} {}", verb.name(), names.join(" "));
    let build = || install::finish(host, plan(verb, &names, args.scope, host)?);
    Ok(change::propose(&mut style::stdout(), host, args.consent, &title, build)?.into())
}

fn plan(verb: Verb, names: &[String], scope: Option<Scope>, host: &Host) -> Result<Plan> {
    let mut plan = Plan::default();
    let relevant = |found: &Installation| verb.applies_to(found.target.scope, found.is_disabled());
    let choices = install::select(&mut plan, host, names, scope, relevant)?;
    match verb {
        Verb::Remove => install::remove(&mut plan, &choices)?,
        Verb::Disable => install::disable(&mut plan, &choices)?,
        Verb::Enable => {
            install::enable(&mut plan, &choices)?;
            install::ensure_accepted(&mut plan, choices.iter().map(|choice| choice.target()))?;
        }
        Verb::Move(scope) => {
            let to = Target::new(host, scope);
            install::move_to(&mut plan, &choices, &to)?;
            install::ensure_accepted(&mut plan, [&to])?;
            vet::note_findings(&mut plan, &to);
        }
    }
    Ok(plan)
}

fn pick(verb: Verb, wanted: Option<Scope>, host: &Host) -> Result<Vec<String>> {
    let name = verb.name();
    ensure!(
        prompt::is_possible(),
        "name a template or a hook to {name}; `hookman list` shows each hook's id"
    );
    let set = HookSet::load(host, &Inputs::default());
    let mut hooks: Vec<_> =
        set.hooks.iter().filter(|hook| install::is_manageable(&set, hook)).collect();
    hooks.retain(|hook| {
        let source = &set.sources[hook.source];
        let applies = |scope| {
            wanted.is_none_or(|wanted| wanted == scope)
                && verb.applies_to(scope, source.kind == SourceKind::Disabled)
        };
        source.scope().is_some_and(applies)
    });
    ensure!(!hooks.is_empty(), "there is no hook to {name}");
    let triggers = hooks
        .iter()
        .map(|hook| format!("{} {}", hook.event_name, hook.matcher_text().unwrap_or_default()));
    let triggers: Vec<_> =
        triggers.map(|it| style::start_of(&redact::shown(&it), TRIGGER_WIDTH)).collect();
    let width = triggers.iter().map(|it| it.chars().count()).max().unwrap_or_default();
    let rows = hooks.iter().zip(&triggers).map(|(hook, trigger)| {
        let lead = format!("{} {:<7} {trigger:<width$} ", hook.id, set.source(hook).scope_name());
        let room = prompt::row_width().saturating_sub(lead.chars().count());
        // The script's name comes last.
        (lead + &style::end_of(&redact::shown(&hook.action()), room), false)
    });
    let ticked = prompt::tick(&format!("Which hooks do you want to {name}?"), rows)?;
    ensure!(
        ticked != Some(Vec::new()),
        "no hook was ticked; tick with the space bar, then press Enter"
    );
    Ok(ticked.into_iter().flatten().map(|index| hooks[index].id.clone()).collect())
}
